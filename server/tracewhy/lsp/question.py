"""What an explain request asks, checked before any work starts."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from tracewhy.lsp.documents import split_lines
from tracewhy.lsp.server import Server
from tracewhy.model import Error, Failure, Frame, PrintedFrame, Report, TracewhyError
from tracewhy.parse import parse, parse_stream
from tracewhy.syntax.languages import language_of

T = TypeVar("T")

_USAGE = 'Give the failure as {"text": "..."}, or a log as {"uri": "..."}.'


@dataclass(frozen=True, slots=True)
class Question:
    read: Callable[[], Report]  # slow: for a worker
    key: str
    label: str
    near: str | None  # a URI in the folder to prefer


def question(server: Server, params: object) -> Question:
    if isinstance(params, str):
        params = {"text": params}
    if not isinstance(params, dict):
        raise TracewhyError(_USAGE)
    text, uri = _field(params, "text", str), _field(params, "uri", str)
    label = _field(params, "label", str) or ""
    if text is None and uri and (document := server.documents.get(uri)):
        text = _selected(server, document.text, _field(params, "range", dict))
    if stop := _field(params, "stop", dict):
        read, identity = partial(_debugger_report, stop), repr(stop)
    elif text is not None:
        read, identity = partial(parse, text), text
    elif uri and (path := server.documents.path_of(uri)):
        read, identity = partial(_read_log, path), uri
    else:
        raise TracewhyError(_USAGE)
    key = _field(params, "key", str) or hashlib.sha256(identity.encode(errors="replace")).hexdigest()
    return Question(read, key, label, uri)


def _field(params: dict[str, Any], name: str, kind: type[T]) -> T | None:
    value = params.get(name)
    if value is not None and not isinstance(value, kind):
        raise TracewhyError(f"`{name}` has the wrong type. {_USAGE}")
    return value


def _selected(server: Server, text: str, selection: dict[str, Any] | None) -> str:
    """The whole lines that a selection touches: a frame cut in half helps nobody."""
    if selection is None:
        return text
    try:
        chosen = server.protocol._converter.structure(selection, types.Range)
    except Exception as error:
        raise TracewhyError("`range` is not an LSP range.") from error
    return "\n".join(split_lines(text)[chosen.start.line : chosen.end.line + (chosen.end.character > 0)])


def _read_log(path: Path) -> Report:
    if not path.is_file():
        raise TracewhyError(f"Cannot read {path}: it is not a file.")
    try:
        with path.open("rb") as log:
            return parse_stream(log)
    except OSError as error:
        raise TracewhyError(f"Cannot read {path}: {error.strerror}.") from error


def _debugger_report(stop: dict[str, Any]) -> Report:
    """A debug adapter gives frames as data, so there is nothing to parse. See `Stop` in client/src/protocol.ts."""
    frames = tuple(
        Frame(
            PrintedFrame(
                file=frame.get("file"),
                line=frame.get("line") or None,
                column=frame.get("column") or None,
                function=frame.get("name"),
                values=tuple((name, value) for name, value in frame.get("values", ())),
            )
        )
        for frame in stop.get("frames", ())
    )
    languages = filter(None, (language_of(frame.printed.file or "") for frame in frames))
    family = next((language.family for language in languages), "unknown")
    error = Error(stop.get("type"), stop.get("message", ""), frames, stop.get("framesOmitted", 0))
    return Report(failures=(Failure("native" if family == "c" else family, (error,)),))
