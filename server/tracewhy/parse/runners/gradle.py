"""Gradle's console: a failed test's name, then each error as `Type at File.java:6` or with its whole stack."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, text_at
from tracewhy.parse.runners.comparisons import failed_test
from tracewhy.parse.runtimes import jvm

_TITLE = re.compile(r"\s*(?:Gradle [^>]* > ){0,3}([^\s>].*) FAILED$")
_SHORT = re.compile(
    r"\s*(Caused by: )?((?:[\w$]+\.)+[A-Z][\w$]*|[A-Z]\w+(?= at \S+:\d))"
    r"(?: at ([\w$ -]+\.\w+)(?::(-?\d+))?|: (.*))?$"
)
_END = re.compile(r".* (?:FAILED|PASSED|SKIPPED|STANDARD_\w+)$|\s*(?:> Task |\d+ tests? completed|FAILURE: )")


def read(lines: list[Line]) -> Iterator[Trace]:
    for index, line in enumerate(lines):
        if not line.text.endswith(" FAILED") or not (title := _TITLE.match(line.text)):
            continue
        end = first = index + 1 + (not text_at(lines, index + 1))
        # Other tools print `FAILED` too, so the title or the error must have Gradle's own form.
        if not (short := _SHORT.match(text_at(lines, first))) or not (short[3] or " > " in title[1]):
            continue
        while end < len(lines) and not _END.match(lines[end].text):
            end += 1
        owner, *inner = title[1].split(" > ")
        name = ".".join([owner, *inner[-1:]]).removesuffix("()")
        traces = ([] if short[3] else list(jvm.read(lines[first:end]))) or [_read_short(lines[first:end], owner)]
        traces[0].test = failed_test("junit", name, traces[0])
        traces[0].span = (claim([line])[0], traces[0].span[1])
        yield from traces


def _read_short(lines: list[Line], owner: str) -> Trace:
    errors: list[Raised] = []
    for line in lines:
        if not (match := _SHORT.match(line.text)) or (errors and not match[1]):
            break
        error = Raised(match[2], match[5] or "")
        if match[3]:
            error.calls = [call_at(line, match[3], match[4])]
            # Gradle gives the place in the test's class, which only a qualified name helps to find.
            error.calls[0].module = owner if re.fullmatch(r"(?:[a-z]\w*\.)+[A-Z][\w$]*", owner) else None
        if errors:
            error.hang_on(errors[-1], Relation.CAUSE)
        errors.append(error)
    return Trace("jvm", errors or [Raised()], claim(lines[: len(errors)] or lines))
