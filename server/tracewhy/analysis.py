"""The second half of the pipeline: choose the failures to rank, rank each, and put the report together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tracewhy.advise import advise
from tracewhy.diagnose.case import open_case
from tracewhy.diagnose.symptom import read_symptom
from tracewhy.guard import Guard
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes import diagnose
from tracewhy.model import Error, Failure, Report, Verdict
from tracewhy.rank.candidates import collect
from tracewhy.rank.causes import find_causes, most_varied
from tracewhy.rank.suspects import MAX_RANKED_FAILURES, merge_suspects, rank_suspects
from tracewhy.rank.verdict import conclude, is_unrelated
from tracewhy.recording import Recording
from tracewhy.recording.coverage import Coverage
from tracewhy.recording.variables import with_variables
from tracewhy.workspace import Workspace


def chosen_failures(report: Report) -> dict[int, Failure | None]:
    """Those that get ranked, by their index; or None for the prose, if there is no failure."""
    placed = {
        n: f for n, f in enumerate(report.failures) if any(frame.location for e in f.errors for frame in e.frames)
    }
    # A warning is not the failure, and nor is the bare place that a runner prints under a logged line.
    errors = {n: f for n, f in placed.items() if f.test or any(map(_is_an_error, f.errors))}
    errors = {n: f for n, f in errors.items() if f.test or any(e.type or e.message for e in f.errors)} or errors
    # An error that no test caught is what kept the tests from seeing what they waited for, wherever its frames lie.
    uncaught = {n: f for n, f in enumerate(report.failures) if f.errors[0].type and not f.test and n not in placed}
    uncaught = {n: f for n, f in uncaught.items() if not (f.errors[0].type or "").endswith("Warning")}
    crashes = {n: f for n, f in errors.items() if read_symptom(f.errors[0]).fault is not Fault.ASSERTION}
    distinct = {(f.errors[0].type, f.errors[0].message): (n, f) for n, f in reversed(uncaught.items())}
    chosen = [*crashes.items(), *sorted(distinct.values(), key=lambda pair: pair[0])[:2], *(errors or placed).items()]
    return most_varied(dict(chosen), MAX_RANKED_FAILURES) or {0: next(iter(report.failures), None)}


def _is_an_error(error: Error) -> bool:
    return bool(error.type or error.message or error.frames[1:]) and not (error.type or "").endswith("Warning")


def analyse(
    report: Report,
    workspace: Workspace,
    recording: Recording,
    coverage: Coverage | None,
    since: str | None,
    guard: Guard,
) -> Report:
    report = with_variables(report, recording.errors)
    cases, diagnoses, ranked = {}, {}, {}
    for number, failure in chosen_failures(report).items():
        case = cases[number] = open_case(workspace, failure, report, guard, coverage, since, recording)
        candidates, diagnoses[number] = collect(case, guard), diagnose(case, guard)
        is_ranked = not is_unrelated(case, candidates, diagnoses[number])
        ranked[number] = rank_suspects(case, candidates, diagnoses[number]) if is_ranked else ()
    failures = tuple(replace(failure, suspects=ranked.get(n, ())) for n, failure in enumerate(report.failures))

    def answer(numbers: Sequence[int]) -> Report:
        suspects = merge_suspects([failures[n] for n in sorted(numbers)]) if failures else ranked[0]
        leading = [n for n in numbers if ranked[n] and ranked[n][0].definition == suspects[0].definition]
        lead = (leading or numbers)[0]
        found = conclude(replace(report, failures=failures, suspects=suspects), cases[lead], diagnoses[lead])
        is_named = leading and found.verdict is Verdict.SUSPECTS
        advice = advise(cases[lead], ranked[lead] if is_named else (), guard)
        if found.outside:  # that verdict has its own account of the error
            advice = replace(advice, meaning="")
        return replace(found, advice=advice, summary=f"{found.summary} {advice.meaning}".strip())

    whole = answer(list(ranked))
    report = replace(whole, causes=find_causes(whole, diagnoses, answer))
    if report.experiment and report.experiment.finding:
        report = replace(report, summary=f"{report.experiment.finding} {report.summary}")
    notices = [*report.notices, *recording.notices, *(coverage.notices if coverage else ()), *guard.skipped]
    notices += workspace.history.notices()
    if len(ranked) == MAX_RANKED_FAILURES and sum(len(cause.failures) for cause in report.causes) < len(failures):
        notices.append(f"Only {len(ranked)} of the {len(failures)} failures were ranked, the most frequent first.")
    if not workspace.files.whole:
        notices.append(
            f"Only the first {len(workspace.files):,} files were listed; name the project's own folder as the root."
        )
    if workspace.jedi_failed:
        notices.append(
            "jedi did not answer, so libraries were not read and methods that share a name were not told apart."
        )
    omitted = tuple(sorted(sum((case.search.omitted for case in cases.values()), Counter[str]()).items()))
    incomplete = report.incomplete or bool(guard.skipped) or workspace.jedi_failed
    return replace(report, notices=tuple(notices), omitted=omitted, incomplete=incomplete)
