"""The one place where a report that is to be shared loses its secrets, before any text of it is escaped or cut."""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any

from tracewhy.model import Report, Snippet
from tracewhy.text.masking import Secrets, mask_value

_NAMES = ("file", "qualified_name")  # by these the code is found again, whatever word a password happens to be
_CODE = ("snippet", "fix", "source")


def masked(report: Report, *, only_known: bool = False) -> Report:
    """Every text in it is masked, whichever field holds it.

    `only_known` is for the user's own screen: it masks what `report.secrets` lists, and leaves the code as it is.
    """
    secrets = Secrets(report.secrets)
    for error in (error for failure in report.failures for error in failure.errors if not only_known):
        secrets.read_text(error.message)
        for name, value in (pair for frame in error.frames for pair in frame.printed.values):
            secrets.read_variable(name, value)
    mask = cache(secrets.mask_known if only_known else secrets.mask)

    def visit(value: Any, name: str = "") -> Any:
        if name == "secrets" or (only_known and name in (*_NAMES, *_CODE)):
            return value
        if name in _NAMES:
            return value and Secrets().mask(value)
        if name == "values":
            return tuple((key, mask_value(key, mask(shown))) for key, shown in value)
        if isinstance(value, Snippet):
            return replace(value, lines=tuple(mask("\n".join(value.lines)).split("\n")))
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: visit(getattr(value, each.name), each.name) for each in fields(value)})
        return mask(value) if type(value) is str else value

    result: Report = visit(replace(report, secrets=tuple(secrets.replacements.items())))
    return result
