"""An operator whose swap turns the value that a test got into the one that it expects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.printed import UNREADABLE, literal
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import operator_span, replacement
from tracewhy.mistakes.evaluation.assertions import outcome
from tracewhy.mistakes.evaluation.interpreter import Evaluation, Node
from tracewhy.mistakes.evaluation.operations import Roughly
from tracewhy.model import Definition, Diagnosis, Edit, Fix, Location
from tracewhy.semantics.assertions import Assertion, read_assertion
from tracewhy.semantics.bindings import bindings
from tracewhy.syntax.body import BlockKind, Expression, ExprKind, Statement, StmtKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import Phrase, say

_STEPS_A_PASS = 1500
_STEPS_IN_ALL = 15_000
_OTHER_ASSERTIONS = 12
# The likelier slip comes first.
_SWAPS = {
    "+": ("-", "*"), "-": ("+",), "*": ("/", "+", "**"), "/": ("*", "//"), "//": ("/", "%"), "%": ("//",), "**": ("*",),
    "<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="),
    "==": ("!=",), "!=": ("==",), "===": ("!==",), "!==": ("===",),
    "and": ("or",), "or": ("and",), "&&": ("||",), "||": ("&&",), "min": ("max",), "max": ("min",),
}  # fmt: skip
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "**": 3, "and": 4, "&&": 4, "or": 5, "||": 5}
_LITERALS = (ExprKind.NUMBER, ExprKind.STRING, ExprKind.SEQUENCE, ExprKind.DICT, ExprKind.NULL)


@dataclass(frozen=True, slots=True)
class _Swap:
    node: Node
    operator: str
    rarity: int  # 0 for the likeliest slip
    edit: Edit
    shown: str  # the code as it is written


def find(case: Case) -> Iterator[Diagnosis]:
    if not case.frames or (case.symptom.fault is not Fault.ASSERTION and not (case.test and case.test.expected)):
        return
    frame, test = case.frames[0], case.test
    assertion = next(filter(None, (read_assertion(frame.body, s) for s in reversed(frame.statements))), None)
    first = Evaluation(case, _STEPS_A_PASS)
    found = outcome(case, assertion, first, _given(frame)) if assertion else None
    printed = (test.actual, test.expected) if test else ()
    if not assertion or not found or found[0] or not all(_is_as_printed(found[1], side) for side in printed):
        return
    cost = _STEPS_A_PASS - first.steps + 1
    swaps = [s for node, d in first.visited.items() if _is_product(d, frame) for s in _swaps(case, d, node)]
    swaps = sorted(swaps, key=lambda swap: swap.rarity)[: _STEPS_IN_ALL // (2 * cost + 50)]
    curing = [swap for swap in swaps if _holds(case, assertion, swap, 2 * cost + 50, _given(frame))]
    best, kept = _best(case, frame, assertion, curing)
    for swap in best:
        after = outcome(case, assertion, Evaluation(case, _STEPS_A_PASS, {swap.node: swap.operator}), _given(frame))
        # A test may write the expected value on either side; it is the one that the swap leaves alone.
        values = found[1][::-1] if after and after[1][0] == found[1][0] else found[1]
        yield _diagnosis(swap, values, kept, is_only=len(best) == 1)


def _is_product(definition: Definition, frame: ProjectFrame) -> bool:
    return definition != frame.definition and not is_test(definition.file)


def _given(frame: ProjectFrame) -> dict[str, Any]:
    """The test's arguments, as they were printed."""
    values = ((name, literal(text)) for name, text in frame.frame.printed.values if frame.body.parameter(name))
    return {name: value for name, value in values if value is not UNREADABLE}


def _is_as_printed(values: list[Any], printed: str | None) -> bool:
    """The evaluation is trusted only as far as it agrees with what really happened."""
    real = literal(printed)
    return real is UNREADABLE or any(value == real for value in values)


def _holds(case: Case, assertion: Assertion, swap: _Swap | None, steps: int, given: dict[str, Any]) -> bool:
    found = outcome(case, assertion, Evaluation(case, steps, {swap.node: swap.operator} if swap else {}), given)
    return bool(found and found[0])


def _best(case: Case, frame: ProjectFrame, failed: Assertion, curing: list[_Swap]) -> tuple[list[_Swap], int]:
    """The likeliest of the swaps that break no other assertion of the file, and how many others they keep true."""
    if not curing:
        return [], 0
    outline, steps = case.workspace.outline(frame.file), _STEPS_A_PASS // 5
    tests = sorted(
        (d for d in outline.definitions if d.name.startswith("test")), key=lambda d: abs(d.line - frame.line)
    )
    bodies = dict.fromkeys([frame.body, *(case.workspace.body(d) for d in tests[:_OTHER_ASSERTIONS])])
    others = [
        a for body in bodies for s in body.statements if s is not failed.statement and (a := read_assertion(body, s))
    ]
    others = others[:_OTHER_ASSERTIONS]
    passing = [other for other in others if _holds(case, other, None, steps, {})]
    scores = {}
    for swap in curing[:6]:
        holding = [other for other in others if _holds(case, other, swap, steps, {})]
        if all(other in holding for other in passing):
            scores[swap] = (len(holding), -swap.rarity)
    top = max(scores.values(), default=(0, 0))
    return [swap for swap, score in scores.items() if score == top], top[0]


def _swaps(case: Case, definition: Definition, node: Node) -> Iterator[_Swap]:
    file, body = definition.file, case.workspace.body(definition)
    if isinstance(node, Statement):
        is_overwrite = (
            node.kind is StmtKind.ASSIGN
            and node.inside(BlockKind.LOOP)
            and len(bindings(body, node.targets[0].text)) > 1
        )
        if node.value and (node.kind is StmtKind.UPDATE or is_overwrite):
            span = operator_span(case, file, node.targets[0], node.value, node.operator + "=")
            for rarity, new in enumerate(("+",) if is_overwrite else _SWAPS.get(node.operator, ())):
                if span:
                    shown = f"{node.targets[0].text} {node.operator}= {node.value.text}"
                    yield _Swap(node, new, rarity, replacement(case, file, span, new + "="), shown)
    elif node.is_call and node.name in ("min", "max"):
        new = _SWAPS[node.name][0]
        yield _Swap(node, new, 0, replacement(case, file, node.parts[0].name_span, new), node.text)
    elif node.is_call and node.name == "range":
        for bound, shift in ((bound, shift) for bound in node.arguments[:2] for shift in ("+1", "-1")):
            yield _Swap(bound, shift, 1, replacement(case, file, bound.span, _shifted(bound, shift)), node.text)
    elif node.is_binary and len(node.parts) == 2 and not _is_default(node):
        # An operator that binds more or less tightly would regroup the operators beside it.
        around = (e for e in body.expressions if node in e.parts)
        is_alone = not any(e.is_binary and e.name in _BINDING for e in (*node.parts, *around))
        span = operator_span(case, file, node.parts[0], node.parts[1], node.name)
        for rarity, new in enumerate(_SWAPS.get(node.name, ())):
            if (
                span
                and (is_alone or _BINDING.get(new) == _BINDING.get(node.name))
                and (new != "//" or file.endswith(".py"))
            ):
                yield _Swap(node, new, rarity, replacement(case, file, span, new), node.text)


def _is_default(node: Expression) -> bool:
    """With `and` in its place, `limit or 10` may give the expected value, but nobody means that."""
    return node.name in ("or", "||") and node.parts[1].kind in _LITERALS


def _shifted(bound: Expression, shift: str) -> str:
    if bound.kind is ExprKind.NUMBER and bound.name.isdecimal():
        return str(int(bound.name) + int(shift))
    cancels = bound.is_binary and bound.name == "+-"[shift == "+1"] and bound.parts[1].text == "1"
    return bound.parts[0].text if cancels else f"{bound.text} {shift[0]} 1"


def _diagnosis(swap: _Swap, values: list[Any], kept: int, *, is_only: bool) -> Diagnosis:
    edit, shown = swap.edit, [repr(value.value if isinstance(value, Roughly) else value) for value in values]
    old, new, at = edit.old_text, edit.new_text, Location(edit.file, edit.span.line)
    result = Phrase(
        "the test's input gives {1}, as expected, instead of {0}" if shown[1:] else "the assertion holds", *shown
    )
    also = f", and {kept} other assertion{'s' * (kept > 1)} of the file hold{'s' * (kept == 1)}" if kept else ""
    claim = say("With {} for {} in {} at {}, {}{!s}.", new, old, swap.shown, at, result, also)
    fix = Fix(say("Write {} for {} in {}.", new, old, swap.shown), (edit,)) if is_only else None
    check = say(
        "Write {} at {} and rerun the test; then try other numbers, since one example can agree by chance.", new, at
    )
    is_settled = is_only and len(values) == 2 and not isinstance(values[0], bool)
    return Diagnosis(
        edit.file, edit.span, say("{} for {} gives the expected value", new, old), claim, fix, (), is_settled, check
    )
