"""JSON around a trace: log records, Lambda's error objects and notebooks."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from tracewhy.parse.lines import Line
from tracewhy.parse.unwrap.escapes import split, without_surrogates
from tracewhy.parse.unwrap.upside_down import runs_backwards

# A record that gives its frames as data is passed on in one line, under this key, to the reader of such events.
EVENT = '{"tracewhy.event": '
_FRAMES_AS_DATA = re.compile(
    r'"(?:frames" ?:\s*\[\s*\{'
    r'|(?i:stack_?trace|(?:back)?trace|traceback|stack)" ?:\s*\[\s*\{[^{}]{0,600}"line)'
)
_OPENING = re.compile(r'\{\s*"|\[\s*[{"]|^\s*[{\[]\s*$')
_MESSAGE_KEYS = (
    "log",
    "message",
    "msg",
    "MESSAGE",
    "textPayload",
    "event",
    "line",
    "text",
    "Output",
    "body",
    "@message",
)
_SOURCE_KEYS = ("stream", "container", "container_name", "container_id", "pod", "service", "logStreamName", "_PID")
_TIME_KEYS = ("time", "Time", "timestamp", "@timestamp", "ts", "date")
TYPE_KEYS = ("errorType", "exc_type", "error.type", "exception.type", "exception_class", "type", "name", "kind")
VALUE_KEYS = ("errorMessage", "exc_value", "error.message", "exception.message", "exception_message", "message")
_STACK_KEY = re.compile(r"stack|trace|exc_info|exception", re.IGNORECASE)
_HOLDS_TRACE = re.compile(
    r'"frames": ?\[|\.py\\", ?\d|(?:\\n|\\r|")(?:\s|\\t){0,40}(?:at \S|File \\")|Traceback|#012'
    r"|exit status 2|\\n.{0,300}?\w:\d"
    r'|(?i:stack|trace|exc_info|exception)": ?"[^"]{0,2000}\\[nr]'
)
_SHORTEST_TRACE = 25
_DEPTH = 40
_DECODER = json.JSONDecoder(strict=False)


def open_records(lines: list[Line], text: str) -> list[Line] | None:
    if '":' not in text and '" :' not in text:
        return None
    opened: list[Line] = []
    sources: dict[str, list[Line]] = {}  # the records of a run, by the container or stream that wrote them
    records: list[Any] = []
    changed = False
    index = offset = 0
    retry_from = 0
    while index < len(lines):
        line = lines[index]
        found = None
        if offset >= retry_from and (opening := _OPENING.search(line.text)) and not line.text.startswith(EVENT):
            found, retry_from = _record(text, offset, offset + len(line.text), offset + opening.start())
        count = 1
        if found:
            record, end = found
            count += text.count("\n", offset, end)
            changed = True
            has_source = isinstance(record, dict) and not record.keys().isdisjoint(_SOURCE_KEYS)
            source = str([record[key] for key in _SOURCE_KEYS if key in record]) if has_source else ""
            records.append(record)
            # A record of one line keeps its prefix, which may tell its writer from others.
            is_one_line = isinstance(record, dict) and "log" in record
            prefix = line.text[: line.text.find("{")] if is_one_line else ""
            is_event = text.find("[", offset, end) >= 0 and _FRAMES_AS_DATA.search(text, offset, end)
            for part in [f"{EVENT}{json.dumps(record)}}}"] if is_event else _texts(record, 0):
                sources.setdefault(source, []).extend(split(line, prefix + without_surrogates(part).removesuffix("\n")))
        else:
            if records:
                opened += _in_order(sources, records)
                sources, records = {}, []
            opened.append(line)
        offset += sum(len(each.text) + 1 for each in lines[index : index + count])
        index += count
    return opened + _in_order(sources, records) if changed else None


def _in_order(sources: dict[str, list[Line]], records: list[Any]) -> list[Line]:
    """The lines of a run of records, each writer's together and oldest first."""
    times = (_first_time(record) for record in records[:50] if isinstance(record, dict))
    runs = list(sources.values())
    if runs_backwards(dict(enumerate(times))):
        runs = [sorted(run, key=lambda line: -line.number) for run in runs]
    return [line for run in runs for line in run]


def _first_time(record: dict[str, Any]) -> str:
    return next((str(record[key]) for key in _TIME_KEYS if key in record), "")


def _record(text: str, line_start: int, line_end: int, start: int) -> tuple[tuple[Any, int] | None, int]:
    """The record that opens at `start` and where it ends, and the offset before which none need be tried again."""
    start += len(text[start:line_end]) - len(text[start:line_end].lstrip())
    line = text[start:line_end].rstrip()
    stands_alone = not text[line_start:start].strip()
    try:
        if line in ("{", "[", "[{") or (stands_alone and line.endswith(("{", "[", ",")) and not line.endswith("},")):
            record, end = _DECODER.scan_once(text, start)  # type: ignore[attr-defined]
        else:
            record, length = _DECODER.raw_decode(line)
            end = start + length
            if "#012" in line[length:] or "\\n" in line[length:]:
                return None, line_end  # several lines escaped into one
    except (ValueError, StopIteration, RecursionError):
        # A failure costs as much as the text before it, so skipping ahead keeps many of them cheap.
        return None, line_end + (len(text) // 200 if len(text) > 100_000 and line[-1] in "{[," else 0)
    # JSON inside a message, a source line or a bug report is part of that text.
    is_log = stands_alone and text[line_start] in "{[" and isinstance(record, dict) and _message(record) is not None
    is_log = is_log and (len(record) > 1 or "log" in record)
    holds_trace = not is_log and (_HOLDS_TRACE.search(text, start, end) or _FRAMES_AS_DATA.search(text, start, end))
    if is_log or (holds_trace and not re.match(r"\s*(?:E\s|\w+ += )", text[line_start:start])):
        return (record, end), 0
    if not stands_alone and isinstance(record, dict) and "log" in record and "stream" in record:
        return (record, end), 0
    return None, end


def _message(record: dict[str, Any]) -> str | None:
    for key in _MESSAGE_KEYS:  # a loop is twice as quick as a generator, and a log has many records
        if key in record and isinstance(message := record[key], str):
            return message
    return None


def _texts(value: Any, depth: int) -> Iterator[str]:
    """The texts of a record that may hold a trace or say something about one."""
    if depth > _DEPTH:
        return
    if isinstance(value, str):
        if "\n" in value or "\r" in value or "\\n" in value or "#012" in value or value.startswith('{"'):
            yield value
    elif isinstance(value, list):
        if value and all(isinstance(item, str) for item in value):
            yield "\n".join(item.removesuffix("\n") for item in value)
        else:
            for item in value:
                yield from _texts(item, depth + 1)
    elif isinstance(value, dict):
        yield from _fields(value, depth)


def _fields(record: dict[str, Any], depth: int) -> Iterator[str]:
    message = _message(record)
    if message is not None:
        yield message
    for key, value in record.items():
        if value is message or (key == "source" and "cell_type" in record):
            continue
        if isinstance(value, str) and len(value) < _SHORTEST_TRACE:
            continue
        if not _STACK_KEY.search(key) or isinstance(value, dict):
            if not (isinstance(value, list) and all(isinstance(item, str) and "\n" not in item for item in value)):
                yield from _texts(value, depth + 1)
            continue
        stack = "\n".join(_texts(value, depth + 1)).strip("\n") or (value if isinstance(value, str) else "")
        kind = next((record[key] for key in TYPE_KEYS if isinstance(record.get(key), str)), None)
        said = next((record[key] for key in VALUE_KEYS if isinstance(record.get(key), str)), "")
        if kind and stack.lstrip().startswith("File ") and f"\n{kind}" not in stack:
            yield f"{stack}\n{kind}: {said}\n\n"
        elif kind and re.match(r"\s*at |[\w$.]+\(\w+\.\w+:\d+\)", stack):
            yield f"{kind}: {said}\n{stack}\n\n"
        elif stack and "id" not in key.lower():
            yield f"{stack}\n\n"
