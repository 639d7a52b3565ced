"""For each leading suspect, how it would have caused the failure, and the observation that settles it."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.advise.facts import bad_state, clue_of, match_of, watchable
from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.tracing import expression_at, failing_subjects
from tracewhy.localize.symptom import short_type
from tracewhy.model import Hypothesis, Location, Suspect
from tracewhy.syntax.body import ExprKind
from tracewhy.syntax.languages import is_test

_MAX_HYPOTHESES = 3
_WORTH_TESTING = 0.08
_SHORT_VALUE = 40
_REJECTIONS = ("ValueError", "TypeError", "IndexError", "RangeError", "IllegalArgumentException", "ValidationError")


def hypotheses(inquiry: Inquiry, suspects: Sequence[Suspect]) -> tuple[Hypothesis, ...]:
    found: list[Hypothesis | None] = []
    for suspect in suspects[:_MAX_HYPOTHESES]:
        match = match_of(inquiry, suspect)
        if suspect.confidence < _WORTH_TESTING and not match:
            continue
        if match and match.check:
            found.append(Hypothesis(match.text, match.check, Location(suspect.file, match.line or suspect.line)))
        elif not match and inquiry.sites:
            found += [next(filter(None, (kind(inquiry, suspect) for kind in _KINDS)), None)]
        if suspect is suspects[0] and suspect.fix and suspect.fix.edits:
            break  # the evidence determines the change, so there are no rivals to tell apart
    return tuple(filter(None, found))


def _never_set(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    clue = clue_of(inquiry, suspect, "missing.sets_attribute", least=0.55)
    if not clue or not clue.line or clue.signal.endswith("elsewhere"):
        return None
    at, failing, name = Location(suspect.file, clue.line), inquiry.sites[0].location, code(inquiry.symptom.name)
    claim = f"{name} is read before {name_of(suspect.definition)} has set it, or that line is skipped."
    check = f"Break at {at} and at {failing}: if the second is reached first for the same object, this is the cause."
    return Hypothesis(claim, check, at) if at != failing else None


def _skipped_assignment(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    clue = clue_of(inquiry, suspect, "missing.skipped_assignment")
    body, name = inquiry.workspace.body(suspect.definition), inquiry.symptom.name
    setters = [s for s in body.statements if any(e.text == name for t in s.targets for e in t.walk())]
    if not clue or len(setters) != 1 or not setters[0].blocks:
        return None
    block, setter = setters[0].blocks[-1], setters[0]
    condition = code(block.subject.text) if block.subject else ""
    when = {
        "if": condition and f"{condition} is false",
        "else": condition and f"{condition} is true",
        "loop": condition and f"the loop over {condition} makes no round",
        "try": f"something raises between lines {block.line} and {setter.last_line}",
    }.get(block.kind)
    at = Location(suspect.file, block.line)
    check = f"Step from {at} with the failing input: line {setter.line}, which sets it, should be passed over."
    return Hypothesis(f"{code(name)} stays unset when {when}.", check, at) if when else None


def _bad_value(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    clue, state = clue_of(inquiry, suspect, "flow.carries_offender", least=0.4), bad_state(inquiry)
    if not clue or not state or suspect.definition == failing_subjects(inquiry)[0][0].definition:
        return None
    clue = clue_of(inquiry, suspect, "origin.") or clue
    value = expression_at(inquiry.workspace.body(suspect.definition), clue.span)
    if value is None:
        return None
    site, subject = failing_subjects(inquiry)[0]
    at, failing = Location(suspect.file, value.line), code(subject.value.text)
    claim = f"{failing} is {state} at {site.location} because of {code(value.text)} in {name_of(suspect.definition)}."
    if value.kind not in (ExprKind.NAME, ExprKind.ATTRIBUTE, ExprKind.CALL, ExprKind.INDEX):
        claim = f"{failing} is {state} at {site.location} because {clue.path[-1].text}."
    else:
        return Hypothesis(claim, f"At {at}, see whether {code(value.text)} is already {state}.", at)
    return Hypothesis(claim, f"Break at {at}: if the failing run does not reach it, look elsewhere.", at)


def _unexpected_value(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    """The value may be legitimate. What settles that is the place that it comes from, so one has to be known."""
    if not (state := bad_state(inquiry)):
        return None
    site, subject = failing_subjects(inquiry)[0]
    clues = (clue for found in inquiry.board.clues.values() for clue in found if clue.strength >= 0.5)
    steps = [clue for clue in clues if clue.signal.startswith("origin.") and len(clue.path) > 1]
    if site.definition != suspect.definition or not steps:
        return None
    origin, value = max(steps, key=lambda clue: clue.strength).path[-1], code(subject.value.text)
    claim = f"{value} can rightly be {state}, and {name_of(suspect.definition)} does not allow for that."
    told = origin.text.rstrip(",")
    check = f"At {origin.location}, {told}. If that is meant, the fix belongs at {site.location}; if not, there."
    return Hypothesis(claim, check, site.location) if origin.location != site.location else None


def _too_strict(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    site = inquiry.sites[0]
    if site.definition != suspect.definition or site.callee or not site.only_raises or is_test(suspect.file):
        return None
    if short_type(inquiry.traces[0].error) not in _REJECTIONS:
        return None
    block = site.statements[0].blocks[-1] if site.statements[0].blocks else None
    if not block or block.kind != "if" or not block.subject or not (watched := watchable(site.body, [block.subject])):
        return None
    at, values = Location(suspect.file, block.subject.line), " and ".join(map(code, watched))
    claim = f"The condition {code(block.subject.text)} rejects input that should be accepted."
    return Hypothesis(claim, f"Look at {values} at {at}: if valid, it is too strict; if not, the fault is earlier.", at)


def _wrong_result(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    """The failing assertion compares what the suspect returns."""
    test, site = inquiry.failure.test if inquiry.failure else None, inquiry.sites[0]
    if not test or not test.actual or not test.expected or max(len(test.actual), len(test.expected)) > _SHORT_VALUE:
        return None
    name = suspect.definition.name
    calls = [e for s in site.statements for e in s.walk() if e.is_call and e.name == name]
    compared = [e.parts for s in site.statements for e in s.walk() if e.is_binary and e.name in ("==", "is")]
    returns = inquiry.workspace.body(suspect.definition).returns
    if len(calls) != 1 or not any(calls[0] in sides for sides in compared) or not 1 < len(returns) <= 6:
        return None
    lines = ", ".join(str(statement.line) for statement in returns)
    claim = f"{code(calls[0].text)} takes the wrong branch, and so gives {code(test.actual)} for {code(test.expected)}."
    check = f"See by which of its returns (lines {lines}) {name_of(suspect.definition)} leaves in that call."
    return Hypothesis(claim, check, suspect.location)


def _fresh_edit(inquiry: Inquiry, suspect: Suspect) -> Hypothesis | None:
    if not clue_of(inquiry, suspect, "edits.uncommitted"):
        return None
    claim = f"The uncommitted change to {name_of(suspect.definition)} caused it."
    return Hypothesis(claim, f"Run it again with {suspect.file} as it is in HEAD: it should pass.", suspect.location)


_KINDS = (_never_set, _skipped_assignment, _bad_value, _unexpected_value, _too_strict, _fresh_edit, _wrong_result)
