"""Set the checkout up if need be, then do one thing in it. Needs only Python 3.11 or later, Node and git.

python3 scripts/dev.py demo     run an example that crashes, and explain it
python3 scripts/dev.py test     run all tests; further arguments go to pytest
python3 scripts/dev.py setup    only install
python3 scripts/dev.py lock     write requirements.lock again from pyproject.toml
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def npm(*arguments: str) -> None:
    run(shutil.which("npm") or sys.exit("npm was not found. Install Node 20 or later."), *arguments)


def when_changed(stamp: Path, inputs: list[str], install: Callable[[], None]) -> None:
    digest = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in inputs)).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        install()
        stamp.write_text(digest)


def set_up_python(*requirements: str, stamp: str) -> None:
    def install() -> None:
        print("Installing into .venv ...", file=sys.stderr)
        if not PYTHON.exists():
            run(sys.executable, "-m", "venv", ENVIRONMENT)
        run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements, "--editable", ".")

    when_changed(ENVIRONMENT / stamp, ["pyproject.toml", "requirements.lock"], install)


def set_up() -> None:
    set_up_python("--requirement", "requirements.lock", stamp="installed-for-tests")
    when_changed(ROOT / "node_modules/.installed", ["package-lock.json"], lambda: npm("ci", "--no-audit", "--no-fund"))


def demo() -> None:
    set_up_python("--constraint", "requirements.lock", stamp="installed-for-demo")
    # The example is meant to crash, so its exit status is not ours.
    subprocess.run([PYTHON, "-m", "tracewhy", "run", "--", PYTHON, "checkout.py"], cwd=ROOT / "examples/near-miss-key")


def test() -> None:
    set_up()
    npm("test")
    run(PYTHON, "-m", "pytest", "-q", "-n", "auto", *sys.argv[2:])


def lock() -> None:
    options = ["--universal", "--python-version", "3.11", "--all-extras", "--group", "dev", "--no-header", "--quiet"]
    run(PYTHON, "-m", "uv", "pip", "compile", "pyproject.toml", *options, "--no-annotate", "-o", "requirements.lock")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tracewhy needs Python 3.11 or later.")
    tasks = {"demo": demo, "test": test, "setup": set_up, "lock": lock}
    tasks.get(sys.argv[1] if sys.argv[1:] else "", lambda: sys.exit(__doc__))()
