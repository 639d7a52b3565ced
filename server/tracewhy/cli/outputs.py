"""What the verbs print: a report, in the format and the colours that suit the stream."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

from tracewhy.model import Report


def format_report(
    report: Report,
    root: Path,
    stream: TextIO,
    *,
    format: str,
    color: str,
    json_fields: Mapping[str, object] | None = None,
) -> str:
    if format == "json":
        from tracewhy.render import json_report

        data = {**json_report.to_dict(report), **(json_fields or {})}
        return json.dumps(data, indent=2 if stream.isatty() else None) + "\n"
    if format == "markdown":
        from tracewhy.render import markdown

        return markdown.render(report)
    if format == "quickfix":
        from tracewhy.render import quickfix

        return quickfix.render(report, prefix=_path_to(root))
    from tracewhy.render import terminal

    return terminal.render(report, color=wants_color(color, stream), prefix=_path_to(root), width=_width(stream))


def wants_color(choice: str, stream: TextIO) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _width(stream: TextIO) -> int | None:
    """Text is wrapped only for a terminal, so that in a pipe each sentence stays one line."""
    try:
        return os.get_terminal_size(stream.fileno()).columns or None
    except (OSError, ValueError):
        return None


def _path_to(root: Path) -> str:
    """What to put before a project path so that it opens from the current folder."""
    try:
        here = Path.cwd().resolve()
    except OSError:
        return f"{root.as_posix()}/"
    if here == root:
        return ""
    related = here.is_relative_to(root) or root.is_relative_to(here)
    return (Path(os.path.relpath(root, here)) if related else root).as_posix().rstrip("/") + "/"
