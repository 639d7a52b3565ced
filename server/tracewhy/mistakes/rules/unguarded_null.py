"""A None that travels from where it was made to where it is used, with no test on the way."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import Birth, Hop, Link
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import replacement
from tracewhy.model import Diagnosis, Fix
from tracewhy.syntax.body import Expression, StmtKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import Phrase, say

_SURE_FROM = 0.35


def find(case: Case) -> Iterator[Diagnosis]:
    origins = {origin.hop.location: origin for origin in case.values.origins if origin.hop.strength >= _SURE_FROM}
    if (
        case.symptom.fault is not Fault.NULL
        or case.near.endswith((".java", ".go"))  # their values are not followed far enough to know the only source
        or len(origins) != 1
        or not case.operands
        or not case.operands[0][1].is_certain
    ):
        return
    origin, (frame, operand) = origins.popitem()[1], case.operands[0]
    hop, call, who = origin.hop, origin.hop.value, origin.hop.definition
    # A None that is spelled out was meant.
    if (
        origin.birth is Birth.LITERAL
        or not hop.is_sure
        or is_test(who.file)
        or any(_is_tested(case, h) for h in hop.path)
    ):
        return
    fix, check = None, say("At {}, see whether {} finds anything for the failing input.", hop.location, call)
    if call is None:
        title = (
            "Return a value, or raise, on every path through {}."
            if case.workspace.body(who).returns
            else "Make {} return its result."
        )
        fix = Fix(say(title, who))
        check = say("Step through {} with the failing input: if it reaches no `return`, this is the cause.", who)
    elif origin.birth is Birth.VOID:
        fix, check = _keep_the_object(case, who.file, call), ""
    elif call.name == "get" and call.receiver:
        key = call.arguments[0]
        check = say("At {}, see whether {} has a value under {}.", hop.location, call.receiver, key)
        fix = Fix(say("Supply {} in {}, or give {} a default if it is optional.", key, call.receiver, call))
    use = (
        Phrase("it is used")
        if hop.location == frame.location
        else Phrase("{} at {}", operand.operation, frame.location)
    )
    claim = say("At {}, {}, and nothing tests for it before {}.", hop.location, hop.wording, use)
    watch = (call.receiver.text,) if call and call.receiver and origin.birth is Birth.LOOKUP else ()
    if call and call.name != "get" and origin.birth is Birth.LOOKUP and hop.link is Link.RETURNED:
        # To find nothing is a proper answer for a function that looks something up, so its caller has to allow for it.
        summary, fix = (
            say("{} can be {!s}", operand.value, case.null),
            Fix(say("Test {} before using it.", operand.value)),
        )
        yield Diagnosis(frame.file, operand.value.span, summary, claim, fix, hop.steps(), False, check)
        return
    yield Diagnosis(
        who.file, hop.span, str(hop.wording), claim, fix, hop.steps(), origin.birth is Birth.VOID, check, watch
    )


def _is_tested(case: Case, hop: Hop) -> bool:
    statements, value = case.workspace.body(hop.definition).statements, hop.value
    conditions = (s.value for s in statements if s.kind in (StmtKind.TEST, StmtKind.ASSERT) and s.value)
    tested = rf"(?<![\w.]){re.escape(value.text if value else '')}(?![\w.\[(])"
    return value is not None and any(test.line < value.line and re.search(tested, test.text) for test in conditions)


def _keep_the_object(case: Case, file: str, call: Expression) -> Fix | None:
    if not (receiver := call.receiver):
        return None
    others = [argument.text for argument in call.arguments if argument.name != "inplace"]
    if call.name != "sort" and not call.keyword("inplace"):
        return Fix(say("Call {} on a line of its own, and go on with {}.", call, receiver))
    new = (
        f"{call.parts[0].text}({', '.join(others)})"
        if call.keyword("inplace")
        else f"sorted({', '.join([receiver.text, *others])})"
    )
    return Fix(say("Use {}, which returns the result.", new), (replacement(case, file, call.span, new),))
