"""A call that passes a keyword which its function does not take, or too few or too many arguments."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Fix, Location, Origin
from tracewhy.semantics.references import attributes
from tracewhy.syntax.body import Expression
from tracewhy.text.sentences import Phrase, say
from tracewhy.text.spelling import the_near_miss


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, name = case.symptom, case.symptom.name
    if len(case.miscalled) == 1 and _is_called_back(case):
        yield _callback(case)
    if symptom.fault is not Fault.SIGNATURE or not case.frames:
        return
    frame, function = case.frames[0], symptom.function.rpartition("<locals>.")[2]
    passing = frame.passing(name)
    for call, keyword in passing[:1] if symptom.use is Use.EXTRA_KEYWORD else ():
        classes = [callee for callee, _ in case.symbols.callees(call, frame.definition) if callee.is_class]
        taken = [p.name for callee in case.miscalled for p in case.workspace.body(callee).parameters]
        taken = taken or [field for cls in classes for field in attributes(case.symbols, cls)]
        if (meant := the_near_miss(taken, name, symptom.suggestion)) and not call.keyword(meant):
            claim = say("{} takes {}, but {} passes {}.", call.parts[0], meant, frame.location, name)
            yield misspelling(case, frame.file, [keyword.name_span], meant, claim)
        elif len(case.miscalled) == 1:
            fix = Fix(say("Make {} accept {}, or stop passing it at {}.", function, name, frame.location))
            yield _mismatch(case, frame, keyword, "passes {}, which {} does not take", fix)
    if symptom.use is Use.EXTRA_KEYWORD and not passing:
        yield from _spread(case, frame)
    # Behind `*args`, it is not known who passes what to whom.
    is_plain = (
        frame.call
        and (not frame.callee or frame.call.name == function)
        and not (frame.callee and any(case.workspace.body(each).decorators for each in case.miscalled))
        and not any(argument.is_spread for argument in frame.call.arguments)
    )
    if not (frame.call and is_plain and len(case.miscalled) == 1) or name in ("self", "cls"):
        return
    parameters = [p.name for p in case.workspace.body(case.miscalled[0]).parameters]
    if symptom.use is Use.MISSING_ARGUMENT and frame.call.name in (function, *function.split(".")):
        fix = Fix(say("Pass {} to {} at {}, or give it a default.", name, function, frame.location))
        yield _mismatch(case, frame, frame.call, "does not pass {}, which {} needs", fix)
    elif symptom.use is Use.CALL and name:
        fix = Fix(say("Pass {} once: by position or by name.", name))
        yield _mismatch(case, frame, frame.call, "passes {} to {} both by position and by name", fix)
    elif symptom.given and (not case.miscalled[0].owner or parameters[:1] in (["self"], ["cls"])):
        fix = Fix(say("Add a parameter to {}, or pass only what it takes.", function))
        yield _mismatch(case, frame, frame.call, "passes more arguments than {1} takes", fix)


def _mismatch(case: Case, frame: ProjectFrame, at: Expression, template: str, fix: Fix) -> Diagnosis:
    callee = case.miscalled[0]
    summary, signature = say(template, case.symptom.name, callee), _signature(case)
    claim = say("{} {!s}: {} defines {}.", frame.location, summary, Location(callee.file, callee.line), signature)
    return Diagnosis(frame.file, at.span, summary, claim, fix, is_settled=False)


def _is_called_back(case: Case) -> bool:
    """The call that failed stands in a library, and the project's last line did not ask for that function."""
    callee, raised = case.miscalled[0], case.stacks[0].error.frames[:1]
    calls = (e for frame in case.frames[:1] for e in frame.expressions if e.is_call)
    is_own_call = any(call.name in (callee.name, callee.owner) for call in calls)
    is_named = case.symptom.function.endswith(callee.qualified_name)
    return is_named and not is_own_call and any(each.origin is Origin.DEPENDENCY for each in raised)


def _callback(case: Case) -> Diagnosis:
    callee, symptom = case.miscalled[0], case.symptom
    if symptom.use is Use.MISSING_ARGUMENT:
        how, remedy = Phrase("without {}", symptom.name), "Remove {0} from {1} or give it a default, or have it passed."
    elif symptom.use is Use.EXTRA_KEYWORD:
        how, remedy = Phrase("with {}, which it does not take", symptom.name), "Add the parameter {0} to {1}."
    else:
        how, remedy = Phrase("with other arguments than it takes"), "Give {1} the parameters that the library passes."
    claim = say(
        "A library calls {} {}, and {} defines {}.", callee, how, Location(callee.file, callee.line), _signature(case)
    )
    span, fix = case.workspace.text(callee.file).span_of(callee.line), Fix(say(remedy, symptom.name, callee))
    return Diagnosis(callee.file, span, say("a library calls {} {}", callee, how), claim, fix, is_settled=False)


def _signature(case: Case) -> str:
    parameters = case.workspace.body(case.miscalled[0]).parameters
    return f"{case.miscalled[0].name}({', '.join(p.stars + p.name for p in parameters)})"


def _spread(case: Case, frame: ProjectFrame) -> Iterator[Diagnosis]:
    """The call does not spell the keyword out, so it came with what the call spreads."""
    name, wanted = case.symptom.name, case.symptom.function.split(".")
    calls = [e for e in frame.expressions if e.is_call and e.name in wanted]
    spreads = [(call, a) for call in calls for a in call.arguments if a.is_spread and a.name == "**"]
    for call, spread in spreads if len(spreads) == 1 else ():
        value = spread.parts[0]
        reads = (e for e in frame.body.expressions if e.receiver and e.receiver.text == value.text and e.name != "pop")
        read = next((e for e in reads if any(part.is_string and part.name == name for part in e.parts)), None)
        claim = say("{} does not take {}, which {} passes on with {}.", call.parts[0], name, frame.location, spread)
        if read:
            claim += say(" {} at line {!s} leaves it in there.", read, read.line)
            fix = Fix(say("Take it out with {}.", f"{value.text}.pop({name!r})"))
        else:
            fix = Fix(say("Leave {} out of {}, or make {} accept it.", name, value, call.parts[0]))
        summary = say("{} still holds {}", value, name)
        yield Diagnosis(frame.file, (read or spread).span, summary, claim, fix, is_settled=read is not None)
