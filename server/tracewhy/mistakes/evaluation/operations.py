"""The operations on plain values that an evaluation may use. All are pure, and none can make a large result."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tracewhy.model import Definition

_LARGEST = 10**30
_LONGEST = 500


class Unknown(Exception):
    """The syntax alone does not determine the value."""


@dataclass(eq=False)
class Instance:
    cls: Definition
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Roughly:
    """What `pytest.approx` stands for."""

    value: float


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > 64:
        raise Unknown
    return base**exponent


def _product(left: Any, right: Any) -> Any:
    if any(
        isinstance(a, str | list | tuple) and isinstance(b, int) and b > _LONGEST
        for a, b in ((left, right), (right, left))
    ):
        raise Unknown
    return left * right


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):  # a format can ask for any width
        raise Unknown
    return left % right


def _round(number: Any, digits: Any = None) -> Any:
    if digits is not None and abs(digits) > 30:
        raise Unknown
    return round(number, digits)


def are_equal(left: Any, right: Any, tolerance: float = 0.0) -> bool:
    if isinstance(left, Instance) or isinstance(right, Instance):
        raise Unknown
    if isinstance(left, Roughly) or isinstance(right, Roughly):
        left, right = (side.value if isinstance(side, Roughly) else side for side in (left, right))
        tolerance = 1e-6 * max(abs(right), 1e-6)
    if tolerance and isinstance(left, int | float) and isinstance(right, int | float):
        return abs(left - right) <= tolerance
    return bool(left == right)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": _product, "/": operator.truediv, "//": operator.floordiv,
    "%": _remainder, "**": _power, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": are_equal, "===": are_equal, "!=": operator.ne, "!==": operator.ne, "is": operator.is_,
    "is not": operator.is_not, "in": lambda a, b: a in b, "not in": lambda a, b: a not in b,
}  # fmt: skip
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (abs, all, any, len, max, min, sorted, sum)},
    "bool": bool, "float": float, "int": int, "list": list, "tuple": tuple, "round": _round,
    "range": lambda *bounds: list(range(*bounds)[: _LONGEST + 1]),
    "enumerate": lambda items, start=0: list(enumerate(items, start)),
    "reversed": lambda items: list(reversed(items)),
    "zip": lambda *columns: list(zip(*columns, strict=False)),
    **dict.fromkeys(("approx", "pytest.approx"), lambda value, **_: Roughly(value)),
    **{f"{module}.{f.__name__}": f for module in ("math", "Math") for f in (math.ceil, math.floor, math.sqrt)},
    "Math.abs": abs, "Math.max": max, "Math.min": min, "Math.pow": _power, "Math.round": lambda x: math.floor(x + 0.5),
}  # fmt: skip
METHODS: dict[tuple[type, str], Callable[..., Any]] = {
    **{(str, name): getattr(str, name) for name in ("lower", "upper", "strip", "split", "startswith", "endswith")},
    (list, "append"): list.append, (list, "push"): list.append, (list, "pop"): list.pop, (dict, "get"): dict.get,
    (dict, "items"): lambda d: list(d.items()), (dict, "keys"): list, (dict, "values"): lambda d: list(d.values()),
}  # fmt: skip


def bounded(value: Any) -> Any:
    """The value, if it is small. Sharing can make a short list stand for a huge tree, so nested items count too."""
    pending, count = [value], 0
    while pending:
        item = pending.pop()
        count += len(item) if isinstance(item, str) else 1
        if count > _LONGEST or (isinstance(item, int | float) and abs(item) > _LARGEST):
            raise Unknown
        if isinstance(item, list | tuple | dict):
            pending += item.values() if isinstance(item, dict) else item
    return value
