"""The values that a debugger, a test runner or a recording printed, read back as data."""

from __future__ import annotations

import ast
import re
import warnings

UNREADABLE = object()
_SCRIPT_LITERALS = {"true": True, "false": False, "null": None}
_LONGEST_LITERAL = 2000


def literal(printed: str | None) -> object:
    """The value behind a printed literal, or `UNREADABLE`."""
    if printed is None or len(printed) > _LONGEST_LITERAL or "..." in printed:
        return UNREADABLE
    if printed in _SCRIPT_LITERALS:
        return _SCRIPT_LITERALS[printed]
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(printed.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return UNREADABLE


def printed_keys(printed: str | None) -> list[str]:
    """The text keys of a printed dict, also of one that was cut short."""
    if isinstance(value := literal(printed), dict):
        return [key for key in value if isinstance(key, str)]
    is_flat = printed and printed.count("{") == 1 and printed.startswith("{")
    return re.findall(r"[{ ]['\"]([^'\"]+)['\"]:", printed) if printed and is_flat else []
