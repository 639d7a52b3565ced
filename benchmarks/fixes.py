"""How many of the fixes that are offered with edits touch a line that the real fix changed.

python -m benchmarks.fixes BUGS --clones DIR --work DIR [--sets commit-crashes failing-tests]
"""

from __future__ import annotations

import argparse
from collections import Counter
from itertools import groupby
from pathlib import Path

from benchmarks.bugs.cases import SETS, Bug, load_cases, open_repository
from tracewhy.model import Fix, Report
from tracewhy.pipeline import locate, rank


def touches_real_fix(case: Bug, fix: Fix) -> bool:
    """An insertion has no line of its own, so it counts if the real fix changed the line above or below it."""
    changed = {(place["file"], line) for place in case.record["gold"] for line in place["lines"]}
    return any(
        (edit.file, line) in changed
        for edit in fix.edits
        for line in range(edit.span.line - (not edit.old_text), edit.span.end_line + 1)
    )


def offered(report: Report) -> list[Fix]:
    """The distinct fixes with edits, of any suspect."""
    return list(dict.fromkeys(suspect.fix for suspect in report.suspects if suspect.fix and suspect.fix.edits))


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("bugs", type=Path, help="the folder of the scored bugs")
    parser.add_argument("--clones", type=Path, required=True, help="holds a clone of each repository")
    parser.add_argument("--work", type=Path, required=True, help="for the caches")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["commit-crashes", "issue-crashes", "failing-tests"])
    args = parser.parse_args()
    cases = sorted((case for name in args.sets for case in load_cases(args.bugs, name)), key=lambda case: case.repo)
    counts: Counter[tuple[str, str]] = Counter()
    for repo, its_cases in groupby(cases, key=lambda case: case.repo):
        with open_repository(repo, args.clones, args.work) as repository:
            for case in its_cases:
                workspace = repository.workspace(case)
                counts[case.set, "cases"] += 1
                for fix in offered(rank(locate(case.text, workspace), workspace)):
                    is_hit = touches_real_fix(case, fix)
                    counts[case.set, "offered"] += 1
                    counts[case.set, "touched"] += is_hit
                    print(f"{'hit ' if is_hit else 'miss'}  {case.id}  {fix.title}", flush=True)
    print("\n| Set | Cases | Fixes with edits | Touch a changed line |\n|---|---|---|---|")
    for name in args.sets:
        print(f"| {name} | {counts[name, 'cases']} | {counts[name, 'offered']} | {counts[name, 'touched']} |")


if __name__ == "__main__":
    main()
