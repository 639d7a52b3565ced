"""Record experiments, fit their weights, and print how the held-out cases fare with and without them.

python -m benchmarks.experiments --projects DIR --work DIR [--record REGEX] [--write]
"""

from __future__ import annotations

import argparse
import json
import pickle
import re
import statistics
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from benchmarks.bugs.extract import Example, extract
from benchmarks.bugs.figures import calibration_error, share
from benchmarks.bugs.fit import Fitted, Outcome, save
from benchmarks.experiments.fit import fit
from benchmarks.experiments.record import Recorded, opened, record
from tracewhy import pipeline
from tracewhy.model import Report
from tracewhy.rank.scoring import WEIGHTS_FILE


@dataclass(frozen=True)
class Scored:
    from_text: Outcome
    with_experiment: Outcome
    is_verified: bool  # its first suspect has a verified fix
    seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--projects", type=Path, required=True, help="holds each case's folder ID and its ID.json")
    parser.add_argument("--work", type=Path, required=True, help="that of `benchmarks.bugs`, with its held-out weights")
    parser.add_argument("--record", metavar="REGEX", help="run the cases that match; the others keep their recordings")
    parser.add_argument("--write", action="store_true", help="fit on everything, and replace the shipped weights")
    args = parser.parse_args()

    (recordings := args.work / "experiments").mkdir(exist_ok=True)
    for case in (c for c in sorted(args.projects.glob("*.json")) if args.record and re.search(args.record, c.stem)):
        print(case.stem, record(case, args.work / "held-out", recordings / f"{case.stem}.pickle"), flush=True)
    recorded: list[Recorded] = [pickle.loads(file.read_bytes()) for file in sorted(recordings.glob("*.pickle"))]

    @cache
    def held_out(repo: str) -> Fitted:
        return dict(json.loads((args.work / "held-out" / f"{repo}.json").read_text(encoding="utf-8")))

    with ProcessPoolExecutor(2) as pool:
        examples = list(pool.map(partial(_signals, args.work), recorded))
        for repo in {example.case.repo for example in examples}:
            fitted = fit([e for e in examples if e.case.repo != repo], lambda example: held_out(example.case.repo))
            save(held_out(repo) | {"experiment": fitted}, args.work / "held-out-experiments" / f"{repo}.json")
        scored = list(pool.map(partial(_score, args.work), recorded, examples))
    for name in sorted({example.case.set for example in examples}):
        _print(name, [each for each in scored if each.from_text.example.case.set == name])
    if args.write:
        fitted = fit(examples, lambda example: held_out(example.case.repo))
        save(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")) | {"experiment": fitted}, WEIGHTS_FILE)


def _signals(work: Path, case: Recorded) -> Example:
    with opened(case.bug, case.root, work / "held-out") as workspace:
        return extract(case.bug, case.parsed, workspace, case.recording)


def _score(work: Path, case: Recorded, example: Example) -> Scored:
    def outcome(report: Report) -> Outcome:
        ranking = [(case.bug.is_in_fixed_function(s.file, s.line), s.confidence) for s in report.suspects]
        return Outcome(example, ranking, any(case.bug.is_on_fixed_line(s.file, s.line) for s in report.suspects[:1]))

    with opened(case.bug, case.root, work / "held-out-experiments") as workspace:
        located = pipeline.locate(case.parsed, workspace)
        before, after = pipeline.rank(located, workspace), pipeline.rank(located, workspace, recording=case.recording)
    is_verified = any(suspect.fix and suspect.fix.verified for suspect in after.suspects[:1])
    return Scored(outcome(before), outcome(after), is_verified, case.seconds)


def _print(name: str, scored: Sequence[Scored]) -> None:
    print(f"{name}: {len(scored)} cases, median added time {statistics.median(s.seconds for s in scored):.1f} s")
    for label, held in (("text", [s.from_text for s in scored]), ("experiment", [s.with_experiment for s in scored])):
        ranks, lines = [o.rank for o in held], [1 if o.is_first_line_right else None for o in held]
        figures = f"@1 {share(ranks, 1)}  @5 {share(ranks, 5)}  line@1 {share(lines, 1)}"
        print(f"  {label:<11}{figures}  calibration {calibration_error(held):.3f}")
    verified = [each.with_experiment for each in scored if each.is_verified]
    in_function, on_line = sum(o.rank == 1 for o in verified), sum(o.is_first_line_right for o in verified)
    print(f"  {len(verified)} verified fixes: {in_function} in a fixed function, {on_line} on a fixed line")


if __name__ == "__main__":
    main()
