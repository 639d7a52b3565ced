"""How long `tracewhy explain` takes on a project: the first run ever, cached, and with ten times the files.

    python -m benchmarks.explain_speed ROOT TRACE... [--tenfold DIR] [--peer CHECKOUT]

Each TRACE is a file that holds a failure of the project at ROOT. `--tenfold` builds, once, a git repository in DIR that
holds ROOT's files and nine copies. Each copy differs by a comment, so that the index cannot share anything.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.versions import COMMAND, Version, add_peer_option, versions

_FIRST_RUNS = 5
_TENFOLD_RUNS = 7


def seconds(version: Version, root: Path, trace: Path, cache: Path, variables: dict[str, str] | None = None) -> float:
    command = [*COMMAND, "explain", str(trace), "--root", str(root), "--format", "json"]
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env=version.environment(cache) | (variables or {}), check=True)
    return time.perf_counter() - started


def show(timings: dict[tuple[str, str], list[float]]) -> None:
    for (work, version), times in timings.items():
        print(f"{work:<28}{version:<6}median {statistics.median(times):5.2f} s, slowest {max(times):5.2f} s")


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
    add_peer_option(parser)
    args = parser.parse_args()
    if args.tenfold and not args.tenfold.exists():
        build_tenfold(args.root, args.tenfold)

    # The name of each run, its root, its trace and its cache. The cache numbered 0 serves from the second row on.
    runs = [("first run ever", args.root, trace, n) for n, trace in enumerate(args.traces[:_FIRST_RUNS])]
    runs += [("indexed, a new trace", args.root, trace, 0) for trace in args.traces[1:]]
    runs += [("cached", args.root, trace, 0) for trace in args.traces]
    few = args.traces[:_TENFOLD_RUNS] if args.tenfold else []
    runs += [("tenfold, filling the cache", args.tenfold, trace, 0) for trace in few]
    for trace in few:
        runs += [("tenfold, cached", args.tenfold, trace, 0), ("the same traces, onefold", args.root, trace, 0)]
    timings, measured = defaultdict(list), versions(args.peer)
    with tempfile.TemporaryDirectory() as folder:
        for work, root, trace, cache in runs:
            for version in measured:
                timings[work, version.name].append(seconds(version, root, trace, Path(folder, str(cache))))
    show(timings)


if __name__ == "__main__":
    main()
