"""What `go test` prints for a test that failed without a panic: the lines that it logged, and testify's fields."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from tracewhy.model import FailedTest, Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at, link
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, claim, indent, text_at
from tracewhy.parse.runners.comparisons import Values, compared

_STATUS = re.compile(
    r"\s*(?:--- (FAIL|PASS|SKIP): |=== (?:RUN|CONT|NAME|PAUSE) +|=== (FAIL): (?:\S+ (?=\S+ \())?)(\S+)"
)
_PACKAGE = re.compile(r"\s*(?:FAIL|ok)\s+(\S+)\s+(?:[\d.]+s|\(cached\))")
_PLACE = r"((?:[A-Za-z]:)?[^\s:]+\.go):(\d+)"
_LOGGED = re.compile(rf"\s*(?:Test\S*: )?{_PLACE}:(?: (.*))?$")
_FIELD = re.compile(r"\s*(Error Trace|Error|Test|Messages):\s*(.*)")
_END = re.compile(r"\s*(?:FAIL|PASS|panic: |exit status|```)")
_WANTED = (
    re.compile(r"(?i)(?:\bgot:?| =) (?P<actual>.+?)[,;]?\s+(?:but )?(?:want(?:ed)?|expected):? (?P<expected>.+)"),
    re.compile(r"(?i)\b(?:want(?:ed)?|expected):? (?P<expected>.+?)[,;]?\s+(?:but )?got:? (?P<actual>.+)"),
)

Entry = tuple[Raised, list[Line]]


def read(lines: list[Line]) -> Iterator[Trace]:
    """With `-v` a test's lines come before its verdict, among those of others; without it they come after."""
    entries: defaultdict[str, list[Entry]] = defaultdict(list)
    failed: dict[str, list[Line]] = {}
    name = ""
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        if status := _STATUS.match(line.text):
            name = status[3]
            if "FAIL" in (status[1], status[2]):
                failed[name] = [line]
        elif package := _PACKAGE.match(line.text):
            if "FAIL" in line.text:
                failed.setdefault("", [])  # the test's name was cut off
            yield from _failures(entries, failed, package[1])
            name = ""
        elif line.text.startswith("panic: "):
            entries.pop(name, None)  # the panic is the failure, and these lines only led up to it
            name = ""
        elif ((name or "_test.go:" in line.text) and _LOGGED.match(line.text)) or "Error Trace:" in line.text:
            start, index = index - 1, _end_of_entry(lines, index - 1)
            error, test = _read_entry(lines[start:index])
            if test is not None:
                failed.setdefault(name or test, [])  # testify prints only failures
            # These are the remarks of the testing package, and of an old testify, about their own code.
            if error.calls and error.calls[0].file not in ("testing.go", "assertions.go"):
                entries[name or test or ""].append((error, lines[start:index]))
    yield from _failures(entries, failed, None)


def _end_of_entry(lines: list[Line], start: int) -> int:
    index = start + 1
    has_fields = "Error Trace:" in lines[start].text + text_at(lines, index)
    while text := text_at(lines, index) or (text_at(lines, index + 1) if has_fields else ""):
        if _STATUS.match(text) or _LOGGED.match(text) or _END.match(text) or _PACKAGE.match(text):
            break
        if "Error Trace:" in text and index > start + 1:
            break
        if indent(text) <= indent(lines[start].text) and not (has_fields and (lines[index].text or _FIELD.match(text))):
            break
        index += 1
    return index


def _read_entry(lines: list[Line]) -> tuple[Raised, str | None]:
    """The error and the test's name. The name is empty if testify omitted it, and None if this is not testify."""
    logged = _LOGGED.match(lines[0].text)
    said = [logged[3] or ""] if logged else []
    calls: list[Call] = []
    field, test = "", None
    for line in lines[bool(logged) :]:
        text = line.text.strip()
        if (match := _FIELD.match(text)) and (field or match[1] == "Error Trace"):
            field, text, test = match[1], match[2], test or ""
        if field == "Error Trace":
            calls += [call_at(line, place[1], place[2]) for place in [re.fullmatch(r"(.+):(\d+)", text)] if place]
        elif field == "Test":
            test = test or text
        else:
            said.append(text)
    if logged and not calls:
        calls = [call_at(lines[0], logged[1], logged[2])]
    return Raised(None, join_message(said), calls), test


def _failures(entries: dict[str, list[Entry]], failed: dict[str, list[Line]], package: str | None) -> Iterator[Trace]:
    for name, verdict in failed.items():
        if not (own := entries.get(name)):
            continue
        errors = [error for error, _ in own]
        for call in (call for error in errors for call in error.calls):
            call.module = None if re.search(r"[/\\]", call.file or "") else package
        # `t.Log` and `t.Error` print alike, so a comparison leads, or else the last line, where `t.Fatal` stops.
        first = next((error for error in errors if _values(error.message)[0]), errors[-1])
        test = FailedTest("go", name, *_values(first.message), first.message) if name else None
        span = claim([*verdict, *(line for _, lines in own for line in lines)])
        yield Trace("go", link(errors, first, Relation.MEMBER), span, test)
    entries.clear()
    failed.clear()


def _values(message: str) -> Values:
    wanted = next((match for pattern in _WANTED if (match := pattern.search(message[:500]))), None)
    return (wanted["expected"], wanted["actual"]) if wanted else compared(message.replace("actual  :", "actual:"))
