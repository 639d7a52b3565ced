"""`tracewhy trace-error` beside `fallow trace-error` on one JavaScript checkout, by the clock.

    python benchmarks/trace_error_speed.py FALLOW CHECKOUT [--trace FILE] [--rounds N]

Without --trace, the trace has ten frames, each in a function of another file of the checkout's `lib` or `src` folder.
The tools take turns, so that a busy machine slows both alike. A first run has an empty cache folder; the operating
system's file cache is warm for both, and tracewhy's bytecode is compiled, as it is once installed.
"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import re
import statistics
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tracewhy

TRACEWHY = str(Path(sysconfig.get_path("scripts"), "tracewhy"))
FRAMES = 10
FUNCTION = re.compile(r"(?:export )?(?:(?:async )?function (\w+)\(|const (\w+) = \(.*\) => \{$)")


class Run(NamedTuple):
    clock: float
    cpu: float
    resolved: int


def sample_trace(checkout: Path) -> str:
    frames = []
    for file in sorted(file for folder in ("lib", "src") for file in (checkout / folder).rglob("*.[jt]s")):
        lines = enumerate(file.read_text(encoding="utf-8", errors="replace").split("\n"), 1)
        matches = ((number, found) for number, line in lines if (found := FUNCTION.match(line)))
        if first := next(matches, None):
            name, path = first[1][1] or first[1][2], file.relative_to(checkout).as_posix()
            frames.append(f"    at {name} ({path}:{first[0] + 1}:2)")
    if len(frames) < FRAMES:
        raise SystemExit(f"{checkout} has too few functions under lib or src; pass --trace")
    return "\n".join(["TypeError: boom", *frames[:: len(frames) // FRAMES][:FRAMES], ""])


def run(program: str, checkout: Path, trace: str, cache: str) -> Run:
    environment = os.environ | {"TRACEWHY_CACHE_DIR": cache, "FALLOW_CACHE_DIR": cache, "DO_NOT_TRACK": "1"}
    command = [program, "trace-error", "-", "--root", str(checkout), "--format", "json"]
    start, before = time.perf_counter(), os.times()
    done = subprocess.run(command, input=trace, env=environment, capture_output=True, text=True, check=True)
    clock, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(clock, cpu, json.loads(done.stdout)["counts"]["resolved"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fallow", help="fallow's executable")
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--trace", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    trace = args.trace.read_text(encoding="utf-8") if args.trace else sample_trace(args.checkout)
    compileall.compile_dir(tracewhy.__path__[0], quiet=1)
    programs = {"fallow": args.fallow, "tracewhy": TRACEWHY}
    runs: dict[tuple[str, str], list[Run]] = {}
    for _ in range(args.rounds):
        for tool, program in programs.items():
            with tempfile.TemporaryDirectory() as cache:
                for state in ("first run", "cached"):
                    runs.setdefault((state, tool), []).append(run(program, args.checkout, trace, cache))
    for state in ("first run", "cached"):
        clocks = {tool: statistics.median(one.clock for one in runs[state, tool]) for tool in programs}
        for tool, clock in clocks.items():
            cpu, resolved = statistics.median(one.cpu for one in runs[state, tool]), runs[state, tool][0].resolved
            print(f"{state:<11}{tool:<10}{clock:6.2f} s  ({cpu:.2f} s of CPU, {resolved} frames resolved)")
        print(f"{state:<11}tracewhy is {clocks['fallow'] / clocks['tracewhy']:.1f} times as fast\n")


if __name__ == "__main__":
    main()
