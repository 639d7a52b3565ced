"""Short plain text for an editor's widgets. Whatever came from a trace stays text in them."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from tracewhy.model import Definition, Error, Frame, Report
from tracewhy.render import answer
from tracewhy.render.text import one_line, shown_name, split_code

# VS Code draws `$(name)` as an icon, and makes `[text](target)` a link even in a plain notification.
_WIDGET_MARKUP = re.compile(r"(?<=[$\]])(?=\()")
_QUALIFIED_ERROR = re.compile(r"(?:[a-z_]\w*\.)+(?!Error$|Exception$)([A-Z][\w.$]*)")


def plain(text: str, limit: int = 300) -> str:
    line = one_line(text[:limit])
    return line if len(text) <= limit else line[: limit - 1].rstrip() + "…"


def sentence(text: str, limit: int = 300) -> str:
    """One of ours, with quotes for its backticks, which only markdown would draw as code."""
    return plain("".join(f"‘{part}’" if is_code else part for part, is_code in split_code(text)), limit)


def inert(text: str, limit: int = 300) -> str:
    """For lenses, the status bar and notifications, which have a markup of their own and no way to escape it."""
    return _WIDGET_MARKUP.sub("\u200b", plain(text, limit))


def error_name(error: Error) -> str:
    """Without its package, which would fill a side bar, unless the name says nothing alone, as in `re.error`."""
    found = _QUALIFIED_ERROR.fullmatch(error.type or "")
    return found[1] if found else error.type or ""


def headline(error: Error, limit: int = 120) -> str:
    message = error.message.strip().partition("\n")[0]
    return plain(": ".join(filter(None, (error_name(error), message))) or "Stack trace", limit)


def title(report: Report, limit: int = 120) -> str:
    if report.failures:
        return headline(report.failures[0].errors[0], limit)
    return plain(report.prose.strip().partition("\n")[0], limit)


def doubt(report: Report) -> str | None:
    """Why there is no answer, unless there is one."""
    found = answer.no_answer(report)
    return sentence(": ".join(filter(None, found)), 1000) if found else None


def short_name(definition: Definition) -> str:
    """For a narrow side bar. `__init__` says nothing without its owner, and what has no name goes by its file."""
    name = shown_name(definition.qualified_name if definition.name.startswith(("__", "<")) else definition.name)
    return plain(name or PurePosixPath(definition.file).name, 80)


def function_of(frame: Frame) -> str:
    name = shown_name(frame.definition.qualified_name if frame.definition else frame.printed.function or "")
    file = frame.location.file if frame.location else (frame.printed.file or "").replace("\\", "/")
    return plain(name or PurePosixPath(file).name or "(anonymous)", 80)
