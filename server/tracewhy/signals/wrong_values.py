"""Signals from the computations behind a value that a test found wrong, and from the way in which it is wrong."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.printed import literal
from tracewhy.diagnose.value_graph import Hop, Link
from tracewhy.knowledge.calls import ORDERS
from tracewhy.model import Definition, Location
from tracewhy.semantics.bindings import bindings, sole_value
from tracewhy.signals.catalog import Computed
from tracewhy.signals.signal import Observation, Observations, Signal
from tracewhy.syntax.body import BlockKind, Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import is_test

_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**")
_COMPARISONS = ("<", "<=", ">", ">=")
_OFF_THE_PATH = 0.4  # the worth of code that the test runs, where the value was not followed to it
_ABOUT_ORDER = re.compile(r"(?i)first|last|top|sort|rank|newest|[a-z]{3}est(?![a-z])(?<!test)(?<!request)|ordered")
_COUNT = re.compile(r"(?i)quantity|qty|count$|units$|nights|hours|days")
_PRICE = re.compile(r"(?i)price|cents|cost|rate$|fee")
_EMPTY_TOTAL = (r"0\.?0*|Decimal\(.?0[.0]*.?\)", r"[\w.]*(?:defaultdict\((?:int|float|Decimal)\)|Counter\(\))")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")


class _Computation(NamedTuple):
    definition: Definition
    value: Expression
    hop: Hop | None  # the last one on the way from the checked value


def computations(case: Case) -> Observations:
    if not case.is_failed_check:
        return
    found = list(_computations(case)) if case.frames else []
    on_path = {each.definition for each in found if each.hop}
    for definition, value, hop in found:
        if hop and (start := hop.path[0]).link is Link.GUARD:
            decides = (value, Location(definition.file, value.line), start.location)
            if value.name in _COMPARISONS:
                yield Observation(Computed.DECIDES, definition, hop.strength, decides, value.line, value.span, hop)
        elif hop:
            facts = (value, Location(definition.file, value.line), hop.path[0].value) if hop.is_sure else None
            for signal, strength in ((Computed.ON_PATH, hop.strength), (Computed.SHARE, len(on_path) ** -0.5)):
                yield Observation(signal, definition, strength, facts, value.line, value.span, hop)
    yield from _overwrites(case)
    got, wanted = (_read(text) for text in (case.test.actual, case.test.expected)) if case.test else (None, None)
    telltales = [(each, *telltale) for each in found for telltale in _telltales(case, each, got, wanted)]
    followed = {signal for each, signal, _ in telltales if each.hop}
    telltales = [telltale for telltale in telltales if telltale[0].hop or telltale[1] not in followed]
    rivals = Counter(signal for _, signal in {(each.definition, signal) for each, signal, _ in telltales})
    for (definition, value, hop), signal, fact in telltales:
        strength = (1 if hop or not on_path else _OFF_THE_PATH) / rivals[signal]
        span = value.parts[0].name_span if value.is_call else value.span  # a chain of calls may take many lines
        told = (value, Location(definition.file, span.line), fact)
        yield Observation(signal, definition, strength, told, span.line, span, hop)


def _computations(case: Case) -> Iterator[_Computation]:
    """Those on the value's path, with the conditions that choose between its branches; then the rest that may run."""
    hops: dict[Expression, Hop] = {}
    for state in (state for state in reversed(case.values.states) if state.is_offending):
        blocks = (b for s in case.workspace.body(state.definition).at(state.value.line) for b in s.blocks)
        conditions = [*(block.subject for block in blocks), *state.value.parts[2:] * _is_choice(state.value)]
        hops |= dict.fromkeys((e for test in filter(None, conditions) for e in test.walk()), state.hop)
        hops[state.value] = state.hop
    for definition in dict.fromkeys([*(state.definition for state in case.values.states), *case.reached]):
        if not is_test(definition.file) and not definition.is_module:
            for e in case.workspace.body(definition).expressions:
                is_operation = e.is_binary and len(e.parts) == 2 and e.name in (*_ARITHMETIC, *_COMPARISONS)
                if is_operation or e.kind is ExprKind.SLICE or (e.is_call and e.name in ("min", "max", *ORDERS)):
                    yield _Computation(definition, e, hops.get(e))


def _overwrites(case: Case) -> Observations:
    """A total that starts at nothing, and that a loop then assigns without reading it."""
    for definition in dict.fromkeys(s.definition for s in case.values.states if not is_test(s.definition.file)):
        body = case.workspace.body(definition)
        for s in (s for s in body.statements if s.kind is StmtKind.ASSIGN and s.inside(BlockKind.LOOP) and s.value):
            name = s.targets[0].root.name
            starts = [b.value.text for b in bindings(body, name) if b.value and not b.blocks and b.line < s.line]
            is_read = any(e.is_name and e.name == name for e in s.value.walk()) if s.value else True
            if not is_read and any(re.fullmatch(_EMPTY_TOTAL[s.targets[0].is_index], start) for start in starts):
                yield Observation(Computed.OVERWRITE, definition, 1, (name, Location(definition.file, s.line)), s.line)


def _is_choice(value: Expression) -> bool:
    return value.kind is ExprKind.CHOICE


def _telltales(case: Case, each: _Computation, got: object, wanted: object) -> Iterator[tuple[Signal, object]]:
    """Each slip that this computation could hold, and that would make the value wrong in just this way."""
    value, parts = each.value, each.value.arguments if each.value.is_call else each.value.parts
    constants = [number for part in parts if (number := _constant(case, each.definition, part)) is not None]
    if value.name in ORDERS:
        is_shuffled = isinstance(got, list) and isinstance(wanted, list) and all(item in wanted for item in got)
        if is_shuffled or _ABOUT_ORDER.search(case.test.name.rpartition("::")[2] if case.test else ""):
            yield Computed.ORDER, None
    elif value.name in _COMPARISONS:
        test = "".join(case.workspace.file(frame.file).own_text(frame.definition) for frame in case.frames[:1])
        written = {float(number) for number in _NUMBER.findall(test)}
        # Money is kept in cents and written with two decimals.
        written |= {round(100 * float(number)) for number in _NUMBER.findall(test) if "." in number}
        yield from ((Computed.BOUNDARY, f"{bound:g}") for bound in constants if bound > 1 and bound in written)
    elif value.name == "+":
        names = [part.name for part in parts if part.is_name or part.is_attribute]
        counts = [name for name in names if _COUNT.search(name) and not _PRICE.search(name)]
        yield from [(Computed.UNITS, None)] * (len(counts) == 1 and any(map(_PRICE.search, names)))
    if not isinstance(got, int | float) or not isinstance(wanted, int | float) or isinstance(got, bool):
        return
    if value.name == "-" and got * wanted < 0:
        yield Computed.SIGN, None
    if value.name in ("min", "max") and got in constants:
        yield Computed.CAP, f"{got:g}"
    if value.name in ("*", "/", "//") and got and wanted:
        ratio = max(got / wanted, wanted / got)
        yield from ((Computed.FACTOR, f"{c:g}") for c in constants if c > 2 and math.isclose(c, ratio))
    is_step = value.name in _COMPARISONS or value.kind is ExprKind.SLICE or (value.name in "+-" and 1 in constants)
    if abs(got - wanted) == 1 and is_step:
        yield Computed.BY_ONE, None


def _constant(case: Case, scope: Definition, value: Expression) -> float | None:
    value = sole_value(case.workspace.body(scope), value) or value
    meanings = [meant for meant, _ in case.symbols.meanings(value, scope, guess=False) if not meant.is_callable]
    number = literal((next((case.workspace.body(meant).value for meant in meanings), None) or value).text)
    return number if isinstance(number, int | float) and not isinstance(number, bool) else None


def _read(printed: str | None) -> object:
    """`Decimal('1.50')` and `np.float64(1.5)` stand for their number, and so does `1.5 ± 1.5e-06`."""
    wrapped = re.fullmatch(r"[\w.]+\('?(-?[\d.]+)'?\)|(\S+) ±.*", printed or "")
    return literal(wrapped[1] or wrapped[2] if wrapped else printed)


FINDERS = (computations,)
