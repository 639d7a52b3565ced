"""The table of results."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence

from benchmarks.bugs.apps import APPS, UNCOMMITTED
from benchmarks.bugs.cases import SETS
from benchmarks.bugs.fit import Outcome

_BINS = 5


def share(ranks: Iterable[int | None], top: int) -> str:
    hits = [rank is not None and rank <= top for rank in ranks]
    return f"{100 * sum(hits) / len(hits):.1f}" if hits else "-"


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The mean gap between the first suspect's confidence and how often it is right, over five equal bins."""
    pairs = sorted((outcome.ranking[0][1], outcome.rank == 1) for outcome in outcomes if outcome.ranking)
    bins = (pairs[len(pairs) * n // _BINS : len(pairs) * (n + 1) // _BINS] for n in range(_BINS))
    return sum(abs(sum(confidence - right for confidence, right in held)) for held in bins) / (len(pairs) or 1)


def groups(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    names = (*SETS, APPS, UNCOMMITTED)
    by_set = {name: [outcome for outcome in outcomes if outcome.example.case.set == name] for name in names}
    covered = {outcome.example.case.id for outcome in by_set["with-coverage"]}
    by_set["the same, without"] = [o for o in by_set["failing-tests"] if o.example.case.id in covered]
    by_set["both crash sets"] = by_set["commit-crashes"] + by_set["issue-crashes"]
    return {name: held for name, held in by_set.items() if held}


def table(outcomes: Sequence[Outcome]) -> str:
    rows = [
        ("set", "cases", "@1", "@3", "@5", "@10", "off@5", "line@1", "calib", "found", "stack@1", "stack@5", "cpu_s")
    ]
    for name, held in groups(outcomes).items():
        ranks, examples = [outcome.rank for outcome in held], [outcome.example for outcome in held]
        found = (any(c.is_fixed for question in e.questions for c in question.candidates) for e in examples)
        rows.append(
            (
                name,
                str(len(held)),
                share(ranks, 1),
                share(ranks, 3),
                share(ranks, 5),
                share(ranks, 10),
                share((o.rank for o in held if o.example.case.record.get("on_stack") is False), 5),
                share((1 if outcome.is_first_line_right else None for outcome in held), 1),
                f"{calibration_error(held):.3f}",
                share((1 if is_found else None for is_found in found), 1),
                share((example.stack_rank for example in examples), 1),
                share((example.stack_rank for example in examples), 5),
                f"{statistics.median(example.seconds for example in examples):.2f}",
            )
        )
    return "\n".join(f"{row[0]:<18}" + "".join(f"{cell:>8}" for cell in row[1:]) for row in rows)
