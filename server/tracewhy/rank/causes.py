"""Tell apart the causes of a run's failures, so that no door mixes the suspects of one with those of another."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from tracewhy.model import Cause, Diagnosis, Failure, Location, Report, Verdict
from tracewhy.syntax.languages import is_test

_VOLATILE = re.compile(r"0x[0-9a-fA-F]+|\d+")

Answer = Callable[[Sequence[int]], Report]  # for the ranked failures with these indexes alone


def signature(failure: Failure) -> Hashable:
    """The same for the same error on the same line, whichever test or request led there."""
    error = failure.errors[0]
    return error.type, _VOLATILE.sub("0", error.message.strip().partition("\n")[0]), _raised_at(failure)


def is_warning(failure: Failure) -> bool:
    """It was printed beside the failures, and made no test fail."""
    return not failure.test and all((error.type or "").endswith("Warning") for error in failure.errors)


def most_varied(failures: Mapping[int, Failure], limit: int) -> dict[int, Failure | None]:
    """One of each signature goes before any repeat, so that thirty tests with one error do not hide another."""
    firsts = {signature(failure): number for number, failure in reversed([*failures.items()])}.values()
    kept = sorted(failures, key=lambda number: number not in firsts)[:limit]
    return {number: failure for number, failure in failures.items() if number in kept}


def find_causes(report: Report, diagnoses: Mapping[int, Sequence[Diagnosis]], answer: Answer) -> tuple[Cause, ...]:
    """The clearest first. `diagnoses` has an entry for each failure that was ranked."""
    if not report.failures:
        return ()
    groups = _ranked_groups(report.failures, diagnoses)
    answers = [report] if len(groups) == 1 else [_without_shares(answer(group)) for group in groups]
    members = [list(group) for group in groups]
    by_signature = {signature(report.failures[n]): group for group in reversed(members) for n in group}
    for number, failure in enumerate(report.failures):
        if number not in diagnoses:
            by_signature.get(signature(failure), []).append(number)
    causes = (Cause.of(tuple(group), own) for group, own in zip(members, answers, strict=True))
    return tuple(sorted(causes, key=lambda cause: _unclearness(cause, report)))


def _without_shares(own: Report) -> Report:
    """One cause's answer would say "2 of the 2 failing tests" of a run in which more have failed."""
    suspects = (replace(s, evidence=tuple(e for e in s.evidence if e.kind != "shared_cause")) for s in own.suspects)
    return replace(own, suspects=tuple(suspects))


def _unclearness(cause: Cause, report: Report) -> tuple[bool, bool, float]:
    best = cause.suspects[0].confidence if cause.suspects else 0
    return cause.summary != report.summary, cause.verdict is Verdict.CANNOT_TELL, -best


def _ranked_groups(failures: Sequence[Failure], diagnoses: Mapping[int, Sequence[Diagnosis]]) -> list[list[int]]:
    """Those with a diagnosis found the groups, and each of the others joins the first group that accounts for it."""
    findings = {number: _finding(failures[number], diagnoses[number]) for number in diagnoses}
    groups: list[list[int]] = []
    for number in sorted(findings, key=lambda n: (findings[n] is None, _is_only_a_symptom(failures[n]))):
        failure = failures[number]
        if findings[number]:
            fitting = [group for group in groups if findings[group[0]] == findings[number]]
        else:
            fitting = [group for group in groups if any(_are_alike(failure, failures[n]) for n in group)]
            fitting = fitting or _by_nearest_stray_error(failure, groups, failures)
        if fitting:
            fitting[0].append(number)
        else:
            groups.append([number])
    return groups


def _finding(failure: Failure, diagnoses: Iterable[Diagnosis]) -> Hashable | None:
    """What the verdict for this failure alone rests on, if that is a diagnosis."""
    first = failure.suspects[0].diagnosis if failure.suspects else None
    outside = next((diagnosis.summary for diagnosis in diagnoses if diagnosis.file is None), None)
    if first and (first.is_settled or not outside):
        return first.file, first.span
    return outside


def _are_alike(failure: Failure, other: Failure) -> bool:
    error = failure.errors[0]
    is_same_error = (error.type, error.message) == (other.errors[0].type, other.errors[0].message)
    # Tests trip over the same bad answer on lines of their own. That two assert the same says nothing.
    is_same_stumble = is_same_error and _is_only_a_symptom(failure) and "Assert" not in (error.type or "Assert")
    if is_same_stumble or signature(failure) == signature(other):
        return True
    if not (failure.suspects and other.suspects) or failure.suspects[0].definition != other.suspects[0].definition:
        return False
    # One function can hold two mistakes, so crashes must also agree in their line or in their words.
    return is_same_error or _raised_at(failure) == _raised_at(other) or _is_only_a_symptom(failure)


def _by_nearest_stray_error(failure: Failure, groups: list[list[int]], failures: Sequence[Failure]) -> list[list[int]]:
    """A test that sees only a status of 500, or an empty page, fails because of the error that was logged beside it."""
    if not (_is_only_a_symptom(failure) and (own := failure.input_lines)):
        return []
    distances = [
        (max(lines[0] - own[1], own[0] - lines[1]), group)
        for group in groups
        for number in group
        if not failures[number].test and (lines := failures[number].input_lines)
    ]
    return [group for _, group in sorted(distances)]


def _is_only_a_symptom(failure: Failure) -> bool:
    """The test itself gave up: no line of the product is on its stack."""
    return failure.test is not None and not raised_in_product(failure)


def raised_in_product(failure: Failure) -> bool:
    place = _raised_at(failure)
    return place is not None and not is_test(place.file)


def _raised_at(failure: Failure) -> Location | None:
    return next((frame.location for error in failure.errors for frame in error.frames if frame.location), None)
