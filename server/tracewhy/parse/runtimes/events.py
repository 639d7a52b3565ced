"""JSON that gives its frames as data: a Sentry event, structlog's `dict_tracebacks`, or an API's error response."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.limits import clip
from tracewhy.parse.lines import Line, claim
from tracewhy.parse.runtimes.php import name_calls
from tracewhy.parse.unwrap.escapes import without_surrogates
from tracewhy.parse.unwrap.records import EVENT

_RUNTIMES = {"node": "javascript", "java": "jvm", "csharp": "dotnet", "c": "native", "cocoa": "native"}
_BY_SUFFIX = {"js": "javascript", "ts": "javascript", "java": "jvm", "go": "go", "rb": "ruby", "php": "php"}
_STACK_KEYS = ("stackTrace", "stacktrace", "stack_trace", "backtrace", "traceback", "trace", "stack")
_FILE_KEYS = ("abs_path", "absPath", "filename", "fileName", "file", "path")
_DEPTH = 30


def read(lines: list[Line]) -> Iterator[Trace]:
    for line in lines:
        if not line.text.startswith(EVENT):
            continue
        try:
            (event,) = json.loads(line.text).values()
        except (ValueError, RecursionError):
            continue
        span = claim([line])
        for each in event if isinstance(event, list) and not _is_chain(event) else [event]:
            for chain in _chains(each, 0):
                if errors := _errors(chain, line, 0):
                    yield Trace(_runtime(each, errors), errors, span)


def _is_chain(value: list[Any]) -> bool:
    return any(isinstance(item, dict) and _frames(item) for item in value)


def _chains(value: Any, depth: int) -> Iterator[list[dict[str, Any]]]:
    """Each list of exceptions in the event, wherever its producer put it."""
    if depth > _DEPTH:
        return
    if isinstance(value, list) and _is_chain(value):
        yield [item for item in value if isinstance(item, dict)]
    elif isinstance(value, dict) and _frames(value):
        yield [value]
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _chains(item, depth + 1)


def _frames(exception: dict[str, Any]) -> list[dict[str, Any]]:
    """Innermost first. Python and lists named `frames` have that one last."""
    holder = exception.get("stacktrace")
    listed = (holder if isinstance(holder, dict) else exception).get("frames")
    rows = listed or _first(exception, *_STACK_KEYS)
    if not isinstance(rows, list):
        return []
    frames = [row for row in rows if isinstance(row, dict) and _text(row, *_FILE_KEYS, "function")]
    is_python = any((_text(frame, *_FILE_KEYS) or "").endswith(".py") for frame in frames)
    return frames[::-1] if listed or is_python else frames


def _errors(chain: list[dict[str, Any]], line: Line, depth: int) -> list[Raised]:
    # structlog lists the reported error first, Sentry last.
    ordered = chain if any("exc_type" in exception for exception in chain) else chain[::-1]
    errors: list[Raised] = []
    numbered: dict[str, Raised] = {}
    previous: Raised | None = None
    for exception in ordered:
        error = Raised(
            _text(exception, "exc_type", "errorType", "errorClass", "exception", "type", "class", "name"),
            _text(exception, "exc_value", "value", "errorMessage", "message") or "",
            [_call(frame, line) for frame in _frames(exception)],
        )
        if error.calls and (_text(exception, "file") or "").endswith(".php"):
            # PHP gives the throwing place apart, and each row names the function that it calls.
            error.calls.insert(0, _call({"file": exception["file"], "line": exception.get("line")}, line))
            name_calls(error.calls, [call.function for call in error.calls])
            error.calls[-1].function = None
        if isinstance(syntax := exception.get("syntax_error"), dict):
            error.calls.insert(0, _call(syntax, line))
        if isinstance(notes := exception.get("exc_notes"), list):
            error.notes = [_shown(note) for note in notes]
        mechanism = exception.get("mechanism")
        mechanism = mechanism if isinstance(mechanism, dict) else {}
        if parent := numbered.get(str(mechanism.get("parent_id"))) or previous:
            error.hang_on(parent, _relation(exception, str(mechanism.get("source"))))
        if "exception_id" in mechanism:
            numbered[str(mechanism["exception_id"])] = error
        errors.append(error)
        previous = previous if error.relation in (Relation.MEMBER, Relation.THREAD) else error
        members = exception.get("exceptions")
        for member in members if isinstance(members, list) and depth < _DEPTH else ():
            inner = [each for each in member if isinstance(each, dict)] if isinstance(member, list) else []
            if found := _errors(inner, line, depth + 1):
                found[0].hang_on(error, Relation.MEMBER)
                errors += found
    return errors


def _relation(exception: dict[str, Any], source: str) -> Relation:
    if "crashed" in exception or "current" in exception:
        return Relation.THREAD
    if source.endswith("]"):
        return Relation.MEMBER
    return Relation.CONTEXT if exception.get("is_cause") is False or source == "__context__" else Relation.CAUSE


def _call(frame: dict[str, Any], line: Line) -> Call:
    file = _text(frame, *_FILE_KEYS)
    row, column = (
        str(n) if isinstance(n, int) and n > 0 else None
        for n in (_first(frame, "lineno", "lineNo", "lineNumber", "line"), _first(frame, "colno", "colNo", "column"))
    )
    function = _text(frame, "function", "name", "method", "methodName", "func", "label")
    call = call_at(Line(line.number, f"{function or '?'} ({file}:{row})"), file, row, function, column)
    call.module = _text(frame, "module")
    call.source = (_text(frame, "context_line", "code", "line") or "").strip() or None
    if isinstance(values := _first(frame, "vars", "locals"), dict):
        call.values = {_shown(name): _shown(value) for name, value in values.items()}
    return call


def _first(record: dict[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _text(record: dict[str, Any], *keys: str) -> str | None:
    value = _first(record, *keys)
    return _shown(value) if isinstance(value, str) else None


def _shown(value: Any) -> str:
    return clip(without_surrogates(value if isinstance(value, str) else json.dumps(value)))


def _runtime(event: Any, errors: list[Raised]) -> str:
    if isinstance(event, dict) and (platform := _text(event, "platform")):
        return _RUNTIMES.get(platform, platform)
    file = next((call.file for error in errors for call in error.calls if call.file), "")
    return _BY_SUFFIX.get(file.rpartition(".")[2], "python")
