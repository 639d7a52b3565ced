"""Time and memory of reading a large log with many tracebacks, and how they grow with its size.

    python benchmarks/big_log.py [--megabytes 100] [--tracebacks 10000] [--style plain|prefixed|json]

Each size is parsed in a fresh process, which checks that every traceback was counted in its right group.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

KINDS = 40
DEPTH = 8


def traceback_of(kind: int, order: int) -> str:
    frames = "".join(
        f'  File "/srv/shop/layer{depth}/step{kind}.py", line {10 + kind + depth}, in handle_{depth}\n'
        f"    return next_layer.handle(request, order, {depth})\n"
        f"           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
        for depth in range(DEPTH)
    )
    return f"Traceback (most recent call last):\n{frames}KeyError: 'order-{order}'"


def failed_requests(tracebacks: int, kinds: Counter[int]) -> Iterator[str]:
    chance = random.Random(7)
    for order in range(tracebacks):
        kind = min(chance.randrange(KINDS), chance.randrange(KINDS))
        kinds[kind] += 1
        yield f"ERROR shop.web: request {order} failed\n{traceback_of(kind, order)}"


def dressed(record: str, style: str, clock: int) -> str:
    stamp = (
        f"2025-03-14 {clock // 3_600_000 % 24:02}:{clock // 60_000 % 60:02}:{clock // 1000 % 60:02},{clock % 1000:03}"
    )
    if style == "json":
        return json.dumps({"time": stamp, "level": "info", "message": record}) + "\n"
    if style == "prefixed":
        return "".join(f"web-1  | {stamp} {line}\n" for line in record.split("\n"))
    return f"{stamp} {record}\n"


def write_log(path: Path, size: int, tracebacks: int, style: str) -> list[int]:
    """Write the log and return how often each kind of traceback is in it, most frequent first."""
    kinds: Counter[int] = Counter()
    written = clock = 0
    with path.open("w") as log:
        for order, failed in enumerate(failed_requests(tracebacks, kinds), 1):
            while written < size * order / tracebacks:
                clock += 13
                request = (
                    f'INFO shop.web: 10.0.{clock % 250}.7 "GET /orders/{clock}/items.json HTTP/1.1" 200 {clock % 900}ms'
                )
                written += log.write(dressed(request, style, clock))
            written += log.write(dressed(failed, style, clock))
    return sorted(kinds.values(), reverse=True)


def measure(path: Path) -> None:
    from tracewhy.parse import parse_stream

    started, cpu_started = time.perf_counter(), time.process_time()
    with path.open("rb") as log:
        report = parse_stream(log)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    figures = {"seconds": time.perf_counter() - started, "cpu": time.process_time() - cpu_started, "megabytes": peak}
    print(json.dumps(figures | {"groups": [failure.occurrences for failure in report.failures]}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--tracebacks", type=int, default=10_000)
    parser.add_argument("--style", choices=("plain", "prefixed", "json"), default="plain")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(args.measure)
        return 0

    cpu = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "server.log"
        for share in (10, 1):
            expected = write_log(path, args.megabytes * 1_000_000 // share, args.tracebacks // share, args.style)
            done = subprocess.run(
                [sys.executable, __file__, "--measure", str(path)], stdout=subprocess.PIPE, check=True
            )
            found = json.loads(done.stdout)
            if found["groups"] != expected:
                print(f"wrong groups: {found['groups']} instead of {expected}")
                return 1
            cpu.append(found["cpu"])
            print(
                f"{path.stat().st_size / 1e6:.0f} MB, {sum(expected):,} tracebacks in {len(expected)} groups: "
                f"{found['seconds']:.1f} s ({found['cpu']:.1f} s of CPU), {found['megabytes']:.0f} MB at the peak"
            )
    print(f"ten times the log takes {cpu[1] / cpu[0]:.1f} times the CPU")
    return 0


if __name__ == "__main__":
    sys.exit(main())
