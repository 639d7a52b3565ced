"""What the locals that a debugger or a test runner printed say about the failure."""

from __future__ import annotations

import ast
import re
import warnings

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.match import Match, Matches, source_of
from tracewhy.localize.patterns.tracing import failing_subjects
from tracewhy.localize.symptom import Fault, Use
from tracewhy.syntax.body import Expression

UNREADABLE = object()
_NULLS = ("None", "null", "undefined", "nil", "0x0", "NULL")
_SCRIPT_LITERALS = {"true": True, "false": False, "null": None}
_LONGEST_LITERAL = 2000
_KEYS_LISTED = 6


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


def shown(site: Site, expression: Expression) -> str | None:
    return dict(site.frame.printed.values).get(expression.text)


def shown_keys(site: Site, container: Expression) -> list[str]:
    """The text keys of a printed dict, also of one that was cut short."""
    printed = shown(site, container) or ""
    if isinstance(value := literal(printed), dict):
        return [key for key in value if isinstance(key, str)]
    is_flat = printed.count("{") == 1 and printed.startswith("{")
    return re.findall(r"[{ ]['\"]([^'\"]+)['\"]:", printed) if is_flat else []


def printed_values(inquiry: Inquiry) -> Matches:
    for site, subject in failing_subjects(inquiry):
        if fact := _fact(inquiry, site, subject.value, subject.operation):
            text = f"The printed values show that {fact} at {site.location}."
            yield site.definition, Match("shown.value", 1, text, fact, site.location.line, subject.value.span)
            return
    if not inquiry.sites[0].body.statements:
        yield from _null_pointer(inquiry)


def _fact(inquiry: Inquiry, site: Site, value: Expression, operation: Expression) -> str:
    symptom, printed, name = inquiry.symptom, shown(site, value), code(value.text)
    if printed is None:
        return ""
    if symptom.fault is Fault.NULL:
        return f"{name} is {inquiry.null}" if printed in _NULLS else ""
    if symptom.fault is Fault.MISSING_KEY and (keys := shown_keys(site, value)) and symptom.name not in keys:
        more = f" and {len(keys) - _KEYS_LISTED} more" if len(keys) > _KEYS_LISTED else ""
        return f"{name} has the key{'s' * (len(keys) > 1)} {', '.join(map(code, keys[:_KEYS_LISTED]))}{more}"
    held = literal(printed)
    if symptom.fault in (Fault.MISSING_KEY, Fault.OUT_OF_RANGE) and isinstance(held, list | tuple | str | dict):
        index = shown(site, operation.parts[1]) if operation.is_index else None
        if not held:
            return f"{name} is empty"
        if symptom.fault is Fault.OUT_OF_RANGE:
            return f"{name} has length {len(held)}" + (
                f" and {code(operation.parts[1].text)} is {code(index)}" if index else ""
            )
    if symptom.use is Use.DIVIDE and held == 0:
        return f"{name} is 0"
    return f"{name} is of type {code(symptom.type)}" if type(held).__name__ == symptom.type else ""


def _null_pointer(inquiry: Inquiry) -> Matches:
    """For code without a syntax model, such as C: a null that the failing line follows, and who first passed it."""
    site = inquiry.sites[0]
    line = source_of(inquiry.workspace, site.location.file).line(site.location.line)
    followed = (n for n in _null_names(site) if re.search(rf"\b{re.escape(n)} *(?:->|\[)|\* *{re.escape(n)}\b", line))
    if (name := next(followed, None)) is None:
        return
    fact = f"{code(name)} is a null pointer"
    text = f"The printed values show that {fact} at {site.location}."
    yield site.definition, Match("shown.value", 1, text, fact, site.location.line)
    for inner, caller in zip(inquiry.sites, inquiry.sites[1:], strict=False):
        header = source_of(inquiry.workspace, inner.location.file).between(
            inner.definition.first_line, inner.definition.line + 1
        )
        parameters = re.findall(r"\w+", header.partition("(")[2].partition(")")[0])
        nulls = [each for each in _null_names(inner) if each in parameters and (inner is not site or each == name)]
        if not nulls or caller.callee is not inner.frame:
            return
        text = f"{name_of(inner.definition)} was called from {caller.location} with a null {code(nulls[0])}."
        yield caller.definition, Match("shown.passes_null", 1, text, "passes a null pointer", caller.location.line)


def _null_names(site: Site) -> list[str]:
    return [name for name, value in site.frame.printed.values if value.rpartition(" ")[2] in _NULLS]
