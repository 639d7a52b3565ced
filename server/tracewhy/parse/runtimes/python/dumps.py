"""Python stacks that no exception printed: faulthandler's and py-spy's dumps, and warnings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at, link
from tracewhy.parse.lines import Line, claim, indent, text_at

_FATAL = re.compile(r"(?:Fatal Python error|Windows fatal exception): (.+)|(Timeout \(\d[\d:.]*\))!")
_THREAD = re.compile(r"\s*((?:Current thread|Thread|Stack)\b.*?) ?\(most recent call first\):$")
_SPY_THREAD = re.compile(r"\s*(Thread (?:0x)?[\dA-Fa-f]+(?: \((?:idle|active|active\+gil|gil)\))?(?:: \".*\")?)$")
_FAULT_FRAME = re.compile(r'\s*File "([^"]+)", line (-?\d+|\?\?\?) in (\S+)$')
_SPY_FRAME = re.compile(r"\s*(\S+) \((\S.*?\.\w+|<[^>]+>):(\d+)\)$")
_SPY_OTHER = re.compile(r"\s+(?:Arguments:|Locals:|([^\W\d]\w*): (.*)|\S+ \(\S+\))$")
_WARNING = re.compile(r"(?:^|[\s:])((?:[A-Za-z]:\\[^:]*|/[^:]*|[^\s:]+)\.py[wx]?|<[^>]+>):(\d+): (\w*Warning): ?(.*)")


def read_threads(lines: list[Line]) -> Iterator[Trace]:
    threads: list[Raised] = []
    start = end = index = 0
    while index < len(lines):
        text = lines[index].text
        heading = (_THREAD.match(text) or _SPY_THREAD.match(text)) if "hread" in text or "Stack" in text else None
        calls, following = _calls(
            lines, index + bool(heading), is_spy=heading.re is _SPY_THREAD if heading else ".py:" in text
        )
        # Without a heading, only the missing comma tells these frames from a traceback's, which echoes source.
        if not calls or (
            not heading
            and len(calls) < 2
            and not text_at(lines, following + 1).endswith("first):")
            and not _SPY_THREAD.match(text_at(lines, following))
        ):
            index += 1
            continue
        if threads and index - end > 2:
            yield _dump(lines, threads, start, end)
            threads = []
        start = start if threads else index
        threads.append(Raised(message=heading[1] if heading else "", calls=calls))
        index = end = following
    if threads:
        yield _dump(lines, threads, start, end)


def _calls(lines: list[Line], index: int, *, is_spy: bool) -> tuple[list[Call], int]:
    calls: list[Call] = []
    while index < len(lines):
        text = lines[index].text
        if not is_spy and (match := _FAULT_FRAME.match(text)):
            calls.append(call_at(lines[index], match[1], match[2], match[3]))
        elif is_spy and (match := _SPY_FRAME.match(text)):
            calls.append(call_at(lines[index], match[2], match[3], match[1]))
        elif is_spy and (calls or ".py:" not in text) and (match := _SPY_OTHER.match(text)):
            if calls and match[1]:
                calls[-1].values[match[1]] = match[2]
        elif text.strip() != "Garbage-collecting":
            break
        index += 1
    return calls, index


def _dump(lines: list[Line], threads: list[Raised], start: int, end: int) -> Trace:
    current = next((t for t in threads if t.message.startswith("Current") or "(active" in t.message), threads[0])
    for index in range(start - 1, max(-1, start - 5), -1):
        if fatal := _FATAL.search(lines[index].text):
            current.message, start = fatal[1] or fatal[2], index
            break
    return Trace("python", link(threads, current, Relation.THREAD), claim(lines[start:end]))


def read_warnings(lines: list[Line]) -> Iterator[Trace]:
    for index, line in enumerate(lines):
        if "Warning:" in line.text and (match := _WARNING.search(line.text)):
            call = call_at(line, match[1], match[2])
            following = text_at(lines, index + 1)
            has_source = indent(following) == indent(line.text) + 2
            call.source = following.strip() if has_source else None
            warning = Raised(match[3], match[4], [call])
            yield Trace("python", [warning], claim(lines[index : index + 1 + has_source]))
