"""How long `tracewhy explain` takes on a project: the first run ever, cached, and with ten times the files.

    python benchmarks/explain_speed.py ROOT TRACE... [--tenfold DIR]

Each TRACE is a file that holds a failure of the project at ROOT. `--tenfold` builds, once, a git repository in DIR that
holds ROOT's files and nine copies. Each copy differs by a comment, so that the index cannot share anything.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(root: Path, trace: Path, cache: Path) -> float:
    command = [sys.executable, "-m", "tracewhy", "explain", str(trace), "--root", str(root), "--format", "json"]
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env=os.environ | {"TRACEWHY_CACHE_DIR": str(cache)}, check=True)
    return time.perf_counter() - started


def build_tenfold(root: Path, target: Path) -> None:
    skip_git = shutil.ignore_patterns(".git")
    shutil.copytree(root, target, symlinks=True, ignore=skip_git)
    for number in range(9):
        copy = shutil.copytree(root, target / f"copy{number}", symlinks=True, ignore=skip_git)
        for file in Path(copy).rglob("*.py"):
            with file.open("a") as source:
                source.write(f"\n# copy {number}\n")
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Ten copies"]):
        subprocess.run(["git", "-C", str(target), *identity, "-c", "gc.auto=0", *command], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("traces", type=Path, nargs="+")
    parser.add_argument("--tenfold", type=Path, metavar="DIR")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder)
        first = [seconds(args.root, trace, cache / str(n)) for n, trace in enumerate(args.traces[:5])]
        # One cache from here on: each trace is new to it once, and then repeated.
        fresh = [seconds(args.root, trace, cache / "0") for trace in args.traces[1:]] or first
        cached = [seconds(args.root, trace, cache / "0") for trace in args.traces]
        for name, times in (("first run ever", first), ("indexed, a new trace", fresh), ("cached", cached)):
            print(f"{name:<22} median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
        if args.tenfold:
            if not args.tenfold.exists():
                build_tenfold(args.root, args.tenfold)
            traces = args.traces[:7]
            warming = [seconds(args.tenfold, trace, cache / "0") for trace in traces]
            pairs = [[seconds(root, trace, cache / "0") for root in (args.root, args.tenfold)] for trace in traces]
            small, large = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"ten times the files    first {warming[0]:.1f} s, cached {large:.2f} s, {large / small:.1f} times")


if __name__ == "__main__":
    main()
