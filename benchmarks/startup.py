"""What tracewhy costs when there is nothing to explain: `--help`, and `run` around a command that passes.

    python benchmarks/startup.py [--rounds N]

The commands take turns, so that a busy machine slows them all alike.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

TRACEWHY = str(Path(sysconfig.get_path("scripts"), "tracewhy"))
BARE = [sys.executable, "-c", "pass"]
CHATTY = [sys.executable, "-c", "import sys\nfor _ in range(1000): sys.stdout.write(('x' * 99 + '\\n') * 1000)"]
COMMANDS = {
    "python -c pass": BARE,
    "tracewhy --help": [TRACEWHY, "--help"],
    "tracewhy run -- python -c pass": [TRACEWHY, "run", "--", *BARE],
    "printing 100 MB": CHATTY,
    "tracewhy run -- printing 100 MB": [TRACEWHY, "run", "--", *CHATTY],
}


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=21)
    rounds = [[milliseconds(command) for command in COMMANDS.values()] for _ in range(parser.parse_args().rounds)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(COMMANDS, medians, strict=True):
        print(f"{name:<34}{median:7.0f} ms")
    bare, helped, wrapped = medians[:3]
    print(f"\n--help takes {helped / bare:.1f} times a bare Python")
    print(f"run adds {wrapped - bare:.0f} ms to a passing command")


if __name__ == "__main__":
    main()
