"""Signals from a function's place on the stack and from what its line does."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.operands import marked_expression
from tracewhy.diagnose.stacks import ErrorStack, ProjectFrame
from tracewhy.model import Frame, Location, Origin, Span
from tracewhy.semantics.names import CONSTRUCTORS
from tracewhy.signals.catalog import Stack
from tracewhy.signals.signal import Observation, Observations, Signal
from tracewhy.syntax.body import BlockKind, StmtKind
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import Phrase

# What a runtime runs in order to raise an error. The failing line did not ask for it.
_RAISES_FOR_THE_LINE = re.compile(
    r"(?:core|std)::(?:panicking|rt|\w+::(?:unwrap|expect)_failed)|(?:runtime\.)?(?:go|sig)?[pP]anic(?:[A-Z]\w*|mem)?$"
)
_SHORTEST_ECHO = 15


def frames(case: Case) -> Observations:
    for stack in case.stacks:
        own = list(reversed({frame.definition: frame for frame in reversed(stack.frames)}.values()))
        own.sort(key=stack.frames.index)
        product = [frame for frame in own if not frame.is_test] or own
        for number, frame in enumerate(own):
            definition, span = frame.definition, _failing_span(stack, frame)
            signal, doing = _doing(stack, frame)
            facts = (stack.symptom.error or Phrase("error"), frame.location, doing)
            yield Observation(signal, definition, float(stack is case.stacks[0]), facts, frame.line, span)
            if stack is not case.stacks[0]:
                yield Observation(Stack.CHAINED, definition, 1 / (1 + number), None, frame.line, span)
                continue
            if frame in product:
                yield from (Observation(s, definition, n) for s, n in _measures(case, frame, product) if n)
                traits = _position(frame, product) | {Stack.FRAME: 1.0}
            else:
                traits = {Stack.TEST: 1 / (1 + number)}
            yield from (
                Observation(s, definition, n, None, frame.line) for s, n in (traits | _traits(frame)).items() if n
            )


def unplaced_frames(case: Case) -> Observations:
    """A frame has no sure place, but its code may stand elsewhere: moved, renamed, or installed differently."""
    for stack in case.stacks[:2]:
        for depth, frame in enumerate(stack.error.frames[:8]):
            if frame.location is None or not frame.line_is_certain:
                yield from _elsewhere(case, frame, (1 + depth) ** -0.5)


def _elsewhere(case: Case, frame: Frame, strength: float) -> Observations:
    name, basename = (frame.printed.function or "").rpartition(".")[2], re.split(r"[/\\]", frame.printed.file or "")[-1]
    known = [*([frame.definition] if frame.definition and frame.location is None else []), *frame.candidates]
    for definition in known:
        is_built = frame.generated and definition == frame.definition
        doubt = f" of the built {basename}; no source map confirms the line" if is_built else ", which may be this one"
        yield Observation(Stack.UNPLACED, definition, strength / len(known) ** 0.5, (name, doubt))
    if len(echo := (frame.printed.source or "").strip()) >= _SHORTEST_ECHO:
        namesakes = case.search.first(3, "files of one name", case.workspace.files.named(basename))
        files = [frame.location.file] if frame.location else namesakes
        if name.isidentifier() and frame.origin is not Origin.DEPENDENCY:
            files += [definition.file for definition in case.search.definitions(name)]
        found = dict(case.search.occurrences(echo[:200], files))
        for d, line in (item for item in found.items() if item[0] not in case.on_stack):
            yield Observation(Stack.ECHOED, d, strength / len(found) ** 0.5, (echo, Location(d.file, line)), line)


def _position(frame: ProjectFrame, product: list[ProjectFrame]) -> dict[Signal, float]:
    depth = product.index(frame)
    inner = product[:depth]
    return {
        Stack.NEAR_TOP: 1 / (1 + depth),
        Stack.INNERMOST: depth == 0,
        Stack.IN_TEMPLATE: depth == 0 and text_kind(frame.file) is TextKind.TEMPLATE,
        Stack.SECOND: depth == 1,
        Stack.OUTERMOST: 0 < depth == len(product) - 1,
        Stack.FIRST_TO_ACT: depth > 0
        and all(f.only_raises or _forwards(f) or len(f.body.statements) <= 2 for f in inner),
        Stack.ENTERS_FAILING_FILE: depth > 0 and all(other.file == inner[0].file != frame.file for other in inner),
    }


def _measures(case: Case, frame: ProjectFrame, product: list[ProjectFrame]) -> Iterator[tuple[Signal, float]]:
    depth, fault = product.index(frame), case.symptom.fault
    yield from ((Stack.FRAME_FOR[fault], 1), (Stack.NEAR_TOP_FOR[fault], 1 / (1 + depth)))
    yield from ((Stack.INNERMOST_FOR[fault], depth == 0), (Stack.SECOND_FOR[fault], depth == 1))
    yield Stack.DEPTH, math.log(1 + depth) / 2
    # A helper that the whole project leans on is seldom wrong; whoever misuses it is.
    yield Stack.WIDELY_USED, _popularity(case, frame)
    yield Stack.CALLS_WIDELY_USED, depth and _popularity(case, product[depth - 1])
    yield (
        Stack.NEAR_TOP_FOR_A_SCRIPT,
        any(f.origin is Origin.OUT_OF_CORPUS for f in case.stacks[0].error.frames[-1:]) / (1 + depth),
    )
    if used := {e.name for e in frame.expressions if e.is_name and not e.is_self} & frame.body.locals:
        rebound = {name for s in frame.body.statements if s.last_line < frame.line for name in s.written_names}
        untouched = [name for name in used - rebound if frame.body.parameter(name)]
        yield Stack.FORWARDS_PARAMETERS if depth else Stack.FAILS_ON_PARAMETERS, len(untouched) / len(used)


def _popularity(case: Case, frame: ProjectFrame) -> float:
    definition, index = frame.definition, case.workspace.index
    name = definition.owner.rpartition(".")[2] if definition.name.startswith("__") else definition.name
    return math.log(max(1, len(index.mentioning(name)) // max(1, len(index.defining(name))))) / 3


def _traits(frame: ProjectFrame) -> dict[Signal, float]:
    statements, name, call = frame.statements, frame.definition.name, frame.call if frame.callee else None
    return {
        Stack.SPECIAL_METHOD: name.startswith("__") and name not in CONSTRUCTORS,
        Stack.ONLY_RAISES: frame.only_raises,
        Stack.ASSERTS: any(statement.kind is StmtKind.ASSERT for statement in statements),
        Stack.PASSES_THROUGH: _forwards(frame),
        Stack.BUILDS_ARGUMENTS: call is not None and any(not a.is_name and not a.is_spread for a in call.arguments),
        Stack.PASSES_NOTHING: call is not None and not call.arguments,
        Stack.INSIDE_TRY: any(statement.inside(BlockKind.TRY) for statement in statements),
        Stack.INSIDE_HANDLER: any(statement.inside(BlockKind.CATCH) for statement in statements),
        Stack.MODULE_LEVEL: frame.definition.is_module,
        Stack.PLUMBING: frame.frame.plumbing,
    }


def _forwards(frame: ProjectFrame) -> bool:
    return frame.callee is not None and frame.call is not None and any(a.is_spread for a in frame.call.arguments)


def _callee(frame: ProjectFrame) -> Frame | None:
    callee = frame.callee
    return (
        None if callee and not callee.location and _RAISES_FOR_THE_LINE.match(callee.printed.function or "") else callee
    )


def _failing_span(stack: ErrorStack, frame: ProjectFrame) -> Span | None:
    if stack.failing and stack.failing[0] is frame and stack.failing[1][0].is_certain:
        return stack.failing[1][0].operation.span
    expression = marked_expression(frame.statements, frame.frame.printed) or (frame.call if _callee(frame) else None)
    return expression.span if expression else None


def _doing(stack: ErrorStack, frame: ProjectFrame) -> tuple[Signal, object]:
    if not frame.frame.line_is_certain:
        return Stack.LINE_REWRITTEN, frame.definition
    if (callee := _callee(frame)) is None:
        operands = stack.failing[1] if stack.failing and stack.failing[0] is frame else []
        return Stack.RAISED, Phrase(" by {}", operands[0].operation) if operands and operands[0].is_certain else ""
    inner = callee.definition
    if inner and inner.is_module and inner.file != frame.file:
        return Stack.LOADS, inner.file
    # A library's frames bear the names of its wrappers, so a call into one is named as this line writes it.
    calls = [e for e in frame.expressions if e.is_call]
    is_known = frame.call and (len(calls) == 1 or marked_expression(frame.statements, frame.frame.printed) in calls)
    is_named = frame.call and frame.call.name == (callee.printed.function or "").rpartition(".")[2]
    written = frame.call.parts[0] if frame.call and (is_known or is_named) else None
    if frame is not stack.frames[0]:
        return Stack.CALLS, (inner if is_named or not written else None) or written or Phrase("a library")
    whose = "a library" if callee.origin is Origin.DEPENDENCY else "code that was not found in the project"
    return Stack.ENTERS_LIBRARY, Phrase("calls {}", written) if written else Phrase("leads into {!s}", whose)


FINDERS = (frames, unplaced_frames)
