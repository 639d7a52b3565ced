"""How often the default context pack holds a fixed function, and at what size, beside whole files of the trace.

    python -m benchmarks.context_pack --cases DIR --clones DIR --work DIR [--every N]

The folders are those of `python -m benchmarks.bugs`. Run that first: each repository is ranked with the weights that it
fitted without that repository. A function counts only if it is there whole; a change outside any function counts if its
line is there. Sizes are tokens at four bytes each.
"""

from __future__ import annotations

import argparse
import os
import statistics
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.bugs.cases import Bug, load_cases, open_repository
from tracewhy import context
from tracewhy.context.formats import FORMATS
from tracewhy.context.pack import tokens
from tracewhy.pipeline import locate, rank
from tracewhy.semantics.imports import ImportGraph
from tracewhy.workspace import Workspace

CRASH_SETS = ("commit-crashes", "issue-crashes")


class Result(NamedTuple):
    set: str
    method: str
    holds_fix: bool
    tokens: int


def holds_fix(case: Bug, stretches: Iterable[tuple[str, int, int]]) -> bool:
    wanted = [
        (place["file"], *span)
        for place in case.record["gold"]
        for span in ([place["span"]] if place["span"] else [(line, line) for line in place["lines"]])
    ]
    return any(
        file == its_file and first <= start and end <= last
        for file, first, last in stretches
        for its_file, start, end in wanted
    )


def measure(case: Bug, workspace: Workspace) -> list[Result]:
    report = rank(locate(case.text, workspace), workspace)
    pack = context.build(report, workspace)
    code = ((piece.file, piece.first_line, piece.last_line) for piece in pack.code if piece.kind != "diff")
    results = [Result(case.set, "default pack", holds_fix(case, code), tokens(FORMATS["markdown"](pack)))]
    frames = (frame for failure in report.failures for error in failure.errors for frame in error.frames)
    in_trace = sorted({frame.location.file for frame in frames if frame.location})
    imported = [reached.file for reached in ImportGraph(workspace).walk(in_trace, depth=1)]
    for method, files in (("files of the trace", in_trace), ("and what they import", in_trace + imported)):
        size = tokens(case.text) + sum(tokens(source.text) for file in files if (source := workspace.source(file)))
        holds = any(place["file"] in files for place in case.record["gold"])
        results.append(Result(case.set, method, holds, size))
    return results


def measure_repository(cases: list[Bug], args: argparse.Namespace) -> list[Result]:
    if not args.shipped_weights:
        weights = args.work / "held-out" / f"{cases[0].repo}.json"
        if not weights.is_file():
            raise SystemExit(f"{weights} is missing; run `python -m benchmarks.bugs` first")
        os.environ["TRACEWHY_WEIGHTS"] = str(weights)
    with open_repository(cases[0].repo, args.clones, args.work) as repository:
        return [result for case in cases for result in measure(case, repository.workspace(case))]


def print_table(results: list[Result]) -> None:
    rows: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for name in (*CRASH_SETS, "both"):
        for result in (result for result in results if name in (result.set, "both")):
            rows[name, result.method].append(result)
    budget = context.DEFAULT_BUDGET
    print(f"{'set':<16}{'method':<22}{'cases':>6}{'holds':>8}{f'in {budget}':>9}{'median':>9}{'largest':>9}")
    for (name, method), held in rows.items():
        hits = [result for result in held if result.holds_fix]
        within = sum(result.tokens <= budget for result in hits)
        sizes = [result.tokens for result in held]
        print(
            f"{name:<16}{method:<22}{len(held):>6}{len(hits) / len(held):>8.1%}{within / len(held):>9.1%}"
            f"{statistics.median(sizes):>9,.0f}{max(sizes):>9,}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for folder in ("--cases", "--clones", "--work"):
        parser.add_argument(folder, type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="measure only every Nth case")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--shipped-weights", action="store_true", help="these have seen the cases, which flatters them")
    args = parser.parse_args()
    by_repo: dict[str, list[Bug]] = defaultdict(list)
    for case in (case for name in CRASH_SETS for case in load_cases(args.cases, name)[:: args.every]):
        by_repo[case.repo].append(case)
    with ProcessPoolExecutor(args.jobs) as pool:
        jobs = [pool.submit(measure_repository, cases, args) for cases in sorted(by_repo.values(), key=len)[::-1]]
        print_table([result for job in jobs for result in job.result()])
    print(f"\nweights: {'shipped, so not held out' if args.shipped_weights else 'held out'}; target: 85% for the pack")


if __name__ == "__main__":
    main()
