"""Whether time and memory grow in step with the size of a frame's file, however its lines are broken.

    python benchmarks/big_file.py [--functions N]

Each layout is explained at N and at four times N functions, with an empty cache. POSIX only.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SCRIPT_TRACE = "TypeError: Cannot read properties of undefined (reading 'k')\n    at f5 (/srv/app/m.js:{}:9)\n"
PYTHON_TRACE = "Traceback (most recent call last):\n  File \"/srv/app/m.py\", line {}, in f5\nKeyError: 'k'\n"


def functions(number: int, per_line: int) -> str:
    return "".join(f"function f{n}(x){{return x.k}};" + "\n" * ((n + 1) % per_line == 0) for n in range(number))


LAYOUTS: dict[str, tuple[str, int, Callable[[int], str]]] = {  # the file, the frame's line, and the text
    "one function a line": ("m.js", 6, lambda number: functions(number, 1)),
    "40 functions a line": ("m.js", 1, lambda number: functions(number, 40)),
    "one line": ("m.js", 1, lambda number: functions(number, number)),
    "one line, wrapped": ("m.js", 1, lambda number: f"(function(){{{functions(number, number + 1)}}})()"),
    "one line, one name": ("m.js", 1, lambda number: "(function(){function f5(x){return x.k}})();" * number),
    "one long function": ("m.js", 3, lambda number: "function f5(x){\n" + "var a=g(x.k,1);x=a.k||x;\n" * number + "}"),
    "the same on one line": ("m.js", 1, lambda number: "function f5(x){" + "var a=g(x.k,1);x=a.k||x;" * number + "}"),
    "one line of Python": ("m.py", 1, lambda number: ";".join(f"f{n}=lambda x:x['k']" for n in range(number))),
}


def measure(file: str, line: int, text: str) -> tuple[float, float]:
    """Seconds of CPU and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        root, trace = Path(folder, "project"), Path(folder, "trace.txt")
        root.mkdir()
        (root / file).write_text(text)
        trace.write_text((PYTHON_TRACE if file.endswith(".py") else SCRIPT_TRACE).format(line))
        command = [sys.executable, "-m", "tracewhy", "explain", str(trace), "--root", str(root), "--format", "markdown"]
        environment = os.environ | {"TRACEWHY_CACHE_DIR": str(Path(folder, "cache"))}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tracewhy failed on {file}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--functions", type=int, default=2500)
    number = parser.parse_args().functions
    for name, (file, line, make) in LAYOUTS.items():
        texts = (make(number), make(4 * number))
        cells = [
            "{:5.0f} KB {:5.1f} s {:5.0f} MB".format(len(text) / 1000, *measure(file, line, text)) for text in texts
        ]
        print(f"{name:<22}{'    '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
