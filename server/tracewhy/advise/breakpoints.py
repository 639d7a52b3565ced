"""Where to stop the program, and what to look at there."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.advise.watches import bad_state, watchable
from tracewhy.diagnose.case import Case
from tracewhy.model import Breakpoint, Suspect
from tracewhy.syntax.body import BlockKind, StmtKind
from tracewhy.text.sentences import say

_LONG_PATH = 5  # steps
_LONG_STACK = 6  # frames
_SURE = 0.35  # with a likelier first suspect, halving the stack is a detour


def breakpoints(case: Case, suspect: Suspect) -> Iterator[Breakpoint]:
    diagnosis = suspect.diagnosis
    if diagnosis and diagnosis.watch:
        yield Breakpoint(suspect.location, diagnosis.summary, diagnosis.watch)
    elif diagnosis and not diagnosis.check:
        return  # reading the line settles it
    else:
        yield from _at_suspect(case, suspect)
    middles = [*_middle_of_path(case), *(_middle_of_stack(case) if suspect.confidence < _SURE else ())]
    yield from (middle for middle in middles[:1] if middle.location != suspect.location)


def _at_suspect(case: Case, suspect: Suspect) -> Iterator[Breakpoint]:
    """Only on a line that the evidence singles out: one that ran, or that the value passed."""
    body, name = case.workspace.body(suspect.definition), case.symptom.name
    if frame := next((f for f in case.frames if f.definition == suspect.definition and f.statements), None):
        statements = frame.statements
        guard = statements[0].blocks[-1:] if frame.only_raises else ()
        deciding = [block.subject for block in guard if block.kind in (BlockKind.IF, BlockKind.ELSE)]
        changed = [t for s in statements for t in s.targets if s.kind is StmtKind.UPDATE or t.is_index]
        failed = [part for at, operand in case.operands if at is frame for part in operand.operation.parts]
        found = watchable(body, failed or [*deciding, *changed, *(statement.value for statement in statements)])
        # What was recorded is in the report already.
        watch = tuple(w for w in found if w.rpartition(".")[2] != name and w not in dict(frame.frame.printed.values))
        yield from [
            Breakpoint(frame.location, "the call that fails" if frame.callee else "the line that fails", watch)
        ] * bool(watch)
    elif hop := next((hop for hop in case.values.hops if hop.location == suspect.location and hop.is_sure), None):
        watch = watchable(body, (statement.value for statement in body.at(suspect.line)))
        yield from [Breakpoint(suspect.location, str(hop.wording), watch)] * bool(watch)


def _middle_of_path(case: Case) -> Iterator[Breakpoint]:
    """One look halfway along the failing value's path rules out half of it."""
    path = max((held.hop.path for held in case.values.holders if held.hop.is_sure), key=len, default=())
    visible = [
        (n, hop) for n, hop in enumerate(path[1:-1], 2) if hop.value and (hop.value.is_name or hop.value.is_attribute)
    ]
    if (state := bad_state(case)) and len(path) >= _LONG_PATH and visible:
        middle = min(visible, key=lambda pair: abs(pair[0] - (len(path) + 1) / 2))[1]
        template = "halfway along the value's {} steps. If {} is already {!s} here, look towards {}; if not, towards {}"
        reason = say(template, len(path), middle.value, state, path[-1].location, path[0].location)
        yield Breakpoint(middle.location, reason, (middle.value.text,) if middle.value else ())


def _middle_of_stack(case: Case) -> Iterator[Breakpoint]:
    frames = [frame for frame in case.frames if not frame.is_test and not frame.frame.plumbing]
    for number in (len(frames) // 2, len(frames) // 2 - 1) if len(frames) >= _LONG_STACK else ():
        frame, inner = frames[number], frames[number - 1].definition
        arguments = frame.call.arguments if frame.call and frame.callee and frame.callee.definition else ()
        only_forwards = any(argument.is_spread for argument in arguments) or frame.definition.name == inner.name
        if not only_forwards and (watch := watchable(frame.body, arguments)):
            template = "halfway down the {} project frames. If what {} passes to {} is right, the fault is further in"
            yield Breakpoint(frame.location, say(template, len(frames), frame.definition, inner), watch)
