"""For each leading suspect, how it would have caused the failure, and the observation that settles it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from tracewhy.advise.watches import bad_state, watchable
from tracewhy.diagnose.case import Case
from tracewhy.model import Hypothesis, Location, Suspect
from tracewhy.syntax.body import BlockKind
from tracewhy.text.sentences import listed, say

_MAX_HYPOTHESES = 3
_WORTH_TESTING = 0.08
_SHORT_VALUE = 40
_REJECTIONS = ("ValueError", "TypeError", "IndexError", "RangeError", "IllegalArgumentException", "ValidationError")


def hypotheses(case: Case, suspects: Sequence[Suspect]) -> Iterator[Hypothesis]:
    for suspect in suspects[:_MAX_HYPOTHESES]:
        if diagnosis := suspect.diagnosis:
            yield from [Hypothesis(diagnosis.claim, diagnosis.check, suspect.location)] * bool(diagnosis.check)
            if diagnosis.is_settled:
                return  # there are no rivals to tell apart
        elif suspect.confidence >= _WORTH_TESTING and case.frames:
            yield from islice((found for kind in _KINDS for found in kind(case, suspect)), 1)


def _bad_value(case: Case, suspect: Suspect) -> Iterator[Hypothesis]:
    """Either the suspect makes the failing value, or it is where that value fails although it may be legitimate."""
    if not (state := bad_state(case)):
        return
    (frame, operand), who = case.operands[0], suspect.definition
    births = [origin.hop for origin in case.values.origins if origin.hop.strength >= 0.4]
    held = (state.hop for state in case.values.holders if state.strength >= 0.4)
    for hop in (hop for hop in (*births, *held) if hop.is_sure and hop.value and hop.location != frame.location):
        if who == frame.definition and hop in births:
            claim = say("{} can rightly be {!s}, and {} does not allow for that.", operand.value, state, who)
            template = "At {}, {}. If that is meant, the fix belongs at {}; if not, there."
            yield Hypothesis(claim, say(template, hop.location, hop.wording, frame.location), frame.location)
        elif who == hop.definition != frame.definition:
            claim = say("{} is {!s} at {} because {}.", operand.value, state, frame.location, hop.wording)
            check = (
                "Break at {0}: if the failing run does not reach it, look elsewhere."
                if hop in births
                else "At {0}, see whether {1} is already {2!s}."
            )
            yield Hypothesis(claim, say(check, hop.location, hop.value, state), hop.location)


def _too_strict(case: Case, suspect: Suspect) -> Iterator[Hypothesis]:
    frame = case.frames[0]
    rejects = frame.only_raises and not frame.callee and not frame.is_test and case.symptom.error in _REJECTIONS
    for block in frame.statements[0].blocks[-1:] if rejects and frame.definition == suspect.definition else ():
        if block.kind is BlockKind.IF and block.subject and (watched := watchable(frame.body, [block.subject])):
            at = Location(suspect.file, block.subject.line)
            check = say(
                "Look at {} at {}: if valid, it is too strict; if not, the fault is earlier.", listed(watched), at
            )
            yield Hypothesis(say("The condition {} rejects input that should be accepted.", block.subject), check, at)


def _fresh_edit(case: Case, suspect: Suspect) -> Iterator[Hypothesis]:
    if suspect.file in case.workspace.history.uncommitted() and any(e.kind == "recent_edit" for e in suspect.evidence):
        check = f"Run it again with {suspect.file} as it is in HEAD: it should pass."
        yield Hypothesis(say("The change to {} caused it.", suspect.definition), check, suspect.location)


def _wrong_result(case: Case, suspect: Suspect) -> Iterator[Hypothesis]:
    """The failing assertion compares what the suspect returns."""
    test, returns = case.test, case.workspace.body(suspect.definition).returns
    compared = (side for e in case.frames[0].expressions if e.is_binary and e.name in ("==", "is") for side in e.parts)
    calls = [side for side in compared if side.is_call and side.name == suspect.definition.name]
    is_short = test and test.actual and test.expected and max(len(test.actual), len(test.expected)) <= _SHORT_VALUE
    if test and is_short and len(calls) == 1 and 1 < len(returns) <= 6:
        claim = say("{} takes the wrong branch, and so gives {} for {}.", calls[0], test.actual, test.expected)
        lines = ", ".join(str(statement.line) for statement in returns)
        check = say("See by which of its returns (lines {!s}) {} leaves in that call.", lines, suspect.definition)
        yield Hypothesis(claim, check, suspect.location)


_KINDS = (_bad_value, _too_strict, _fresh_edit, _wrong_result)
