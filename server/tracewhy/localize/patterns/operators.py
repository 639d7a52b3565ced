"""An operator whose swap turns the value that a test got into the one that it expects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tracewhy.localize.clues import code
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.accumulation import overwrites
from tracewhy.localize.patterns.assertions import Assertion, outcome, read_assertion
from tracewhy.localize.patterns.evaluation import Evaluation, Node
from tracewhy.localize.patterns.match import Match, Matches, name_span, operator_span, replacement, source_of
from tracewhy.localize.patterns.printed import UNREADABLE, literal
from tracewhy.localize.patterns.values import Roughly
from tracewhy.localize.symptom import Fault
from tracewhy.model import Definition, Edit, Fix
from tracewhy.syntax.body import Expression, ExprKind, Statement, StmtKind
from tracewhy.syntax.languages import is_test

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


@dataclass(frozen=True, slots=True)
class _Swap:
    definition: Definition
    node: Node
    operator: str
    rarity: int  # 0 for the likeliest slip
    edit: Edit
    shown: str  # the code as it is written


def wrong_operator(inquiry: Inquiry) -> Matches:
    site, test = inquiry.sites[0], inquiry.failure.test if inquiry.failure else None
    if inquiry.symptom.fault is not Fault.ASSERTION and not (test and test.expected):
        return
    assertion = next(filter(None, (read_assertion(site.body, s) for s in reversed(site.statements))), None)
    first = Evaluation(inquiry, _STEPS_A_PASS)
    found = outcome(inquiry, assertion, first, _given(site)) if assertion else None
    printed = (test.actual, test.expected) if test else ()
    if not assertion or not found or found[0] or not all(_is_as_printed(found[1], side) for side in printed):
        return
    cost = _STEPS_A_PASS - first.steps + 1
    swaps = [s for node, d in first.visited.items() if _is_product(d, site) for s in _swaps(inquiry, d, node)]
    swaps = sorted(swaps, key=lambda swap: swap.rarity)[: _STEPS_IN_ALL // (2 * cost + 50)]
    curing = [swap for swap in swaps if _holds(inquiry, assertion, swap, 2 * cost + 50, _given(site))]
    best, kept = _best(inquiry, site, assertion, curing)
    for swap in best:
        after = outcome(
            inquiry, assertion, Evaluation(inquiry, _STEPS_A_PASS, {swap.node: swap.operator}), _given(site)
        )
        # A test may write the expected value on either side; it is the one that the swap leaves alone.
        values = found[1][::-1] if after and after[1][0] == found[1][0] else found[1]
        strength = (1.0 if len(values) == 2 and not isinstance(values[0], bool) else 0.6) / len(best)
        yield swap.definition, _match(swap, values, strength, kept, is_only=len(best) == 1)


def _is_product(definition: Definition, site: Site) -> bool:
    return definition != site.definition and not is_test(definition.file)


def _given(site: Site) -> dict[str, Any]:
    """The test's arguments, as they were printed."""
    values = ((name, literal(text)) for name, text in site.frame.printed.values if site.body.parameter(name))
    return {name: value for name, value in values if value is not UNREADABLE}


def _is_as_printed(values: list[Any], printed: str | None) -> bool:
    """The evaluation is trusted only as far as it agrees with what really happened."""
    real = literal(printed)
    return real is UNREADABLE or any(value == real for value in values)


def _holds(inquiry: Inquiry, assertion: Assertion, swap: _Swap | None, steps: int, given: dict[str, Any]) -> bool:
    found = outcome(inquiry, assertion, Evaluation(inquiry, steps, {swap.node: swap.operator} if swap else {}), given)
    return bool(found and found[0])


def _best(inquiry: Inquiry, site: Site, failed: Assertion, curing: list[_Swap]) -> tuple[list[_Swap], int]:
    """The likeliest of the swaps that break no other assertion of the file, and how many others they keep true."""
    if not curing:
        return [], 0
    outline, steps = inquiry.workspace.outline(site.location.file), _STEPS_A_PASS // 5
    tests = sorted(
        (d for d in outline.definitions if d.name.startswith("test")), key=lambda d: abs(d.line - site.location.line)
    )
    bodies = dict.fromkeys([site.body, *(inquiry.workspace.body(d) for d in tests[:_OTHER_ASSERTIONS])])
    others = [
        a for body in bodies for s in body.statements if s is not failed.statement and (a := read_assertion(body, s))
    ]
    others = others[:_OTHER_ASSERTIONS]
    passing = [other for other in others if _holds(inquiry, other, None, steps, {})]
    scores = {}
    for swap in curing[:6]:
        holding = [other for other in others if _holds(inquiry, other, swap, steps, {})]
        if all(other in holding for other in passing):
            scores[swap] = (len(holding), -swap.rarity)
    top = max(scores.values(), default=(0, 0))
    return [swap for swap, score in scores.items() if score == top], top[0]


def _swaps(inquiry: Inquiry, definition: Definition, node: Node) -> Iterator[_Swap]:
    workspace, file = inquiry.workspace, definition.file
    source, body = source_of(workspace, file), workspace.body(definition)
    if isinstance(node, Statement):
        is_overwrite = node.kind is StmtKind.ASSIGN and node.blocks and any(node is s for s, _ in overwrites(body))
        if node.value and (node.kind is StmtKind.UPDATE or is_overwrite):
            span = operator_span(source, node.targets[0], node.value, node.operator + "=")
            for rarity, new in enumerate(("+",) if is_overwrite else _SWAPS.get(node.operator, ())):
                if span:
                    shown = f"{node.targets[0].text} {node.operator}= {node.value.text}"
                    yield _Swap(definition, node, new, rarity, replacement(workspace, file, span, new + "="), shown)
    elif node.is_call and node.name in ("min", "max"):
        new = _SWAPS[node.name][0]
        yield _Swap(definition, node, new, 0, replacement(workspace, file, name_span(node.parts[0]), new), node.text)
    elif node.is_call and node.name == "range":
        for bound, shift in ((bound, shift) for bound in node.arguments[:2] for shift in ("+1", "-1")):
            yield _Swap(
                definition, bound, shift, 1, replacement(workspace, file, bound.span, _shifted(bound, shift)), node.text
            )
    elif node.is_binary and len(node.parts) == 2:
        # An operator that binds more or less tightly would regroup the operators beside it.
        around = (e for e in body.expressions if node in e.parts)
        is_alone = not any(e.is_binary and e.name in _BINDING for e in (*node.parts, *around))
        span = operator_span(source, node.parts[0], node.parts[1], node.name)
        for rarity, new in enumerate(_SWAPS.get(node.name, ())):
            if (
                span
                and (is_alone or _BINDING.get(new) == _BINDING.get(node.name))
                and (new != "//" or file.endswith(".py"))
            ):
                yield _Swap(definition, node, new, rarity, replacement(workspace, file, span, new), node.text)


def _shifted(bound: Expression, shift: str) -> str:
    if bound.kind is ExprKind.NUMBER and bound.name.isdecimal():
        return str(int(bound.name) + int(shift))
    cancels = bound.is_binary and bound.name == "+-"[shift == "+1"] and bound.parts[1].text == "1"
    return bound.parts[0].text if cancels else f"{bound.text} {shift[0]} 1"


def _match(swap: _Swap, values: list[Any], strength: float, kept: int, *, is_only: bool) -> Match:
    edit = swap.edit
    old, new, at = code(edit.old_text), code(edit.new_text), f"{edit.file}:{edit.span.line}"
    result = "the assertion holds"
    if len(values) == 2:
        actual, expected = (code(repr(v.value if isinstance(v, Roughly) else v)) for v in values)
        result = f"the test's input gives {expected}, as expected, instead of {actual}"
    also = f", and {kept} other assertion{'s' * (kept > 1)} of the file hold{'s' * (kept == 1)}" if kept else ""
    text = f"With {new} for {old} in {code(swap.shown)} at {at}, {result}{also}."
    fix = Fix(f"Write {new} for {old} in {code(swap.shown)}.", (edit,))
    parts = swap.node.parts if isinstance(swap.node, Expression) and swap.node.is_binary else ()
    watch = tuple(part.text for part in parts if part.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE, ExprKind.INDEX))
    check = f"Write {new} at {at} and rerun the test; then try other numbers, since one example can agree by chance."
    summary = f"{new} for {old} gives the expected value"
    return Match(
        "pattern.wrong_operator",
        strength,
        text,
        summary,
        edit.span.line,
        edit.span,
        (),
        fix if is_only else None,
        check,
        watch,
    )
