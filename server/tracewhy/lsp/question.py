"""What an explain request asks, checked before any work starts."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from tracewhy.lsp.display.links import TEST_VERDICT, listed_test
from tracewhy.lsp.server import Server
from tracewhy.lsp.state.command_lines import Run
from tracewhy.lsp.state.documents import real_path, split_lines
from tracewhy.model import Failure, Report, TracewhyError
from tracewhy.parse import failure_at, parse, parse_stream, read_stop

T = TypeVar("T")

_USAGE = 'Give the failure as {"text": "..."}, or a log as {"uri": "..."}.'


@dataclass(frozen=True, slots=True)
class Question:
    read: Callable[[], Report]  # slow: for a worker
    focus: Callable[[], Failure | None]  # the same; the failure that the user pointed at
    key: str
    digest: str
    label: str
    near: str | None  # a URI in the folder to prefer
    run: Run | None


def question(server: Server, params: object) -> Question:
    if isinstance(params, str):
        params = {"text": params}
    if not isinstance(params, dict):
        raise TracewhyError(_USAGE)
    text, uri = _field(params, "text", str), _field(params, "uri", str)
    label, line = _field(params, "label", str) or "", _field(params, "line", int)
    if text is None and uri and (document := server.documents.get(uri)):
        selection = _field(params, "range", dict)
        text, line = _selected(server, document.text, selection), None if selection else line
    if stop := _field(params, "stop", dict):
        # The values are left out of what names a stop, since the name is stored.
        places = [(frame.get("file"), frame.get("line")) for frame in stop.get("frames", ())]
        read, identity = partial(read_stop, stop), repr((stop.get("type"), places))
    elif text is not None:
        read, identity = partial(parse, text), text
    elif uri and (path := server.documents.path_of(uri)):
        read, identity = partial(_read_log, path), uri
    else:
        raise TracewhyError(_USAGE)
    run = read_run(_field(params, "run", dict))
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()
    key = _field(params, "key", str) or (run.key if run else digest)
    return Question(read, partial(_pointed_at, text, line), key, digest, label, uri, run)


def read_run(run: dict[str, Any] | None) -> Run | None:
    """See `Command` in client/src/protocol.ts."""
    if run is None:
        return None
    return Run(run["line"], real_path(run["cwd"]) if run.get("cwd") else None, run.get("canRepeat") is True)


def _pointed_at(text: str | None, line: int | None) -> Failure | None:
    lines = split_lines(text or "")
    if line is None or not 0 <= line < len(lines):
        return None
    if TEST_VERDICT.search(lines[line]) and (listed := listed_test(lines[line], parse("\n".join(lines)))):
        return listed
    return failure_at("\n".join(lines), line + 1)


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
