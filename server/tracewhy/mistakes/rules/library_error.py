"""An error that a table in `knowledge/libraries` explains, if the project bears the explanation out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.known_errors import read_meanings
from tracewhy.knowledge.meanings import FAILED_CHECK, Alike, At, Check, Given, Meaning, Scope, Table, Unless
from tracewhy.mistakes.edits import import_edit, replacement
from tracewhy.mistakes.regions import regions
from tracewhy.model import Diagnosis, Fix, Location, Span, Step
from tracewhy.semantics.search import unit_at
from tracewhy.text.patterns import required_text, search
from tracewhy.text.sentences import say
from tracewhy.text.spelling import is_near_miss
from tracewhy.text.templates import fill

_MATCHES_A_CHECK = 200
_RIVALS = 3

# The text of each fact, the places that the checks have found so far, and the one to fix.
Found = tuple[Mapping[str, str], tuple[Step, ...], tuple[str, Span] | None]


def find(case: Case) -> Iterator[Diagnosis]:
    explained = set()
    for table, meaning, facts in read_meanings(
        case.failure, case.stacks[0].error if case.stacks else None, case.prose, case.uses_package
    ):
        if meaning.error == FAILED_CHECK and not case.is_failed_check:  # an `assert` in the product is a crash
            continue
        # Any failed check would fit such an entry, so only its place ties it to this one.
        is_slip = case.is_failed_check and search(meaning.error, "AssertionError: ") is not None
        solutions = _solve(case, table, meaning.checks, (facts, (), None), None) if table.name not in explained else ()
        places: dict[Location | None, Found] = {}
        for found in islice(solutions, 4 * _RIVALS):
            at = found[2] and Location(found[2][0], found[2][1].line)
            if not (is_slip and at and case.is_remote(unit_at(case.workspace, at.file, at.line))):
                places.setdefault(at, found)
        # Of several places that fit, those that the failure is known to have passed are meant.
        involved: list[Location | None] = [at for at in places if at in case.lines_involved] or [
            at for at in places if at and at.file in case.files_reached
        ]
        chosen = (involved or list(places))[:_RIVALS]
        for at in chosen:
            explained.add(table.name)
            said = _diagnosis(case, f"{table.name}.{meaning.name}", meaning, places[at], is_alone=len(chosen) == 1)
            yield replace(said, rule="library_slip", is_settled=False) if is_slip else said


def _solve(
    case: Case, table: Table, checks: Sequence[Check], found: Found, previous: Location | None
) -> Iterator[Found]:
    if not checks:
        yield found
        return
    (check, *rest), (facts, steps, place) = checks, found
    if isinstance(check, Alike):
        yield from (
            _solve(case, table, rest, found, previous)
            if is_near_miss(fill(check.first, facts), fill(check.second, facts))
            else ()
        )
    elif isinstance(check, Unless):
        yield from (
            ()
            if next(_matches(case, table, check, facts, previous), None)
            else _solve(case, table, rest, found, previous)
        )
    else:
        for file, span, groups in islice(_matches(case, table, check, facts, previous), _MATCHES_A_CHECK):
            at = Location(file, span.line)
            known = {**facts, **groups, "place" if isinstance(check, At) else check.name: str(at)}
            note = (Step(at, fill(check.note, known)),) if isinstance(check, Given) and check.note else ()
            yield from _solve(
                case, table, rest, (known, steps + note, (file, span) if isinstance(check, At) else place), at
            )


def _matches(
    case: Case, table: Table, check: At | Given | Unless, facts: Mapping[str, str], previous: Location | None
) -> Iterator[tuple[str, Span, dict[str, str]]]:
    pattern = fill(check.pattern, facts, re.escape)
    scope = fill(check.scope, facts) if isinstance(check.scope, str) else check.scope
    for file, first, last in regions(case, scope, previous):
        language = case.workspace.language(file)
        if isinstance(scope, Scope) and language and language.family != table.language:
            continue
        if required_text(pattern) not in case.workspace.text(file).text:
            continue
        text = case.workspace.file(file).without_comments.between(first, last)
        for found in re.finditer(pattern, text, re.MULTILINE):
            groups = {name: value or "" for name, value in found.groupdict().items()}
            start, end = (
                text[:offset].split("\n")
                for offset in found.span("at" if found.groupdict().get("at") is not None else 0)
            )
            yield file, Span(first + len(start) - 1, len(start[-1]), first + len(end) - 1, len(end[-1])), groups


def _diagnosis(case: Case, entry: str, meaning: Meaning, found: Found, *, is_alone: bool) -> Diagnosis:
    facts, steps, place = found
    summary, claim, remedy = (
        fill(template, facts, _inline) for template in (meaning.summary, meaning.claim, meaning.remedy)
    )
    file, span = place or (None, Span(0, 0, 0, 0))
    edits = [replacement(case, file, span, fill(meaning.write, facts))] if file and meaning.write is not None else []
    if edits and file and meaning.needs and meaning.needs not in case.workspace.text(file).text:
        edits.append(import_edit(case, file, meaning.needs, before=span.line))
    fix = Fix(remedy, tuple(edits)) if remedy else None
    said = Diagnosis(file, span, summary, claim, fix, is_settled=meaning.is_settled and is_alone, related=steps)
    # An entry that looks no further than the failing line says what the error means, but the cause may lie before it.
    looks = {check.scope for check in meaning.checks if isinstance(check, At | Given)}
    is_bare = looks == {Scope.FAILING} and not edits
    return replace(said, entry=entry, rule="library_meaning" if is_bare else "")


def _inline(fact: str) -> str:
    """The table supplies the backticks around a fact, so it must bring none, and stay on one line."""
    return (
        say("{}", fact)[1:-1]
        if len(fact) > 60 and not re.fullmatch(r"[\w./-]+:\d+", fact)
        else " ".join(fact.replace("`", "'").split())
    )
