"""JUnit XML, from any runner. It is matched rather than parsed, so a cut file is read and no entity is expanded."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace
from tracewhy.parse.limits import clip
from tracewhy.parse.lines import Line, claim, joined
from tracewhy.parse.readers import read_texts
from tracewhy.parse.runners.comparisons import failed_test
from tracewhy.parse.unwrap import unwrap

_TAG = re.compile(r"""<(testcase|failure|error)((?:\s++[\w:.-]++=(?:"[^"<]*+"|'[^'<]*+'))*+)\s*+(/?)>""")
_ATTRIBUTE = re.compile(r"""([\w:.-]++)=(?:"([^"]*)"|'([^']*)')""")
_CLOSING = re.compile(r"</(?:failure|error|testcase)>|<testcase\s")
_OPENINGS = ("<?xml", "<testsuite", "<testcase", "<failure", "<error")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def read(lines: list[Line]) -> Iterator[Trace]:
    text = joined(lines)
    case: dict[str, str] = {}
    position = counted = row = 0
    while tag := _TAG.search(text, position):
        row += text.count("\n", counted, tag.start())
        counted, position = tag.start(), tag.end()
        attributes = {name: html.unescape(double or single) for name, double, single in _ATTRIBUTE.findall(tag[2])}
        if tag[1] == "testcase":
            case = attributes
            continue
        if not tag[3]:
            closing = _CLOSING.search(text, position)
            position = closing.start() if closing else len(text)
        top = row + tag[0].count("\n")
        parts = _content(text[tag.end() : position]).split("\n")
        body = [
            Line(lines[min(top + offset, len(lines) - 1)].number, part.rstrip()) for offset, part in enumerate(parts)
        ]
        traces = read_texts(unwrap(body)) or [Trace("unknown", [Raised()], (lines[row].number, body[-1].number))]
        trace = traces[0]
        trace.reported.type = trace.reported.type or attributes.get("type")
        trace.reported.message = trace.reported.message or clip(attributes.get("message", ""))
        trace.test = failed_test("junit", _name(case, trace), trace)
        yield from traces
    if position:
        start = min(found for opening in _OPENINGS if (found := text.find(opening)) >= 0)
        end = max(text.rfind("</testsuite"), position)
        claim(lines[text.count("\n", 0, start) : text.count("\n", 0, end) + 1])


def _content(xml: str) -> str:
    return "".join(part if index % 2 else html.unescape(part) for index, part in enumerate(_CDATA.split(xml)))


def _name(case: dict[str, str], trace: Trace) -> str:
    """pytest's node id, where a frame shows which part of the class name is the file; else `class.name`."""
    owner, name = case.get("classname", ""), case.get("name", "")
    for call in trace.reported.calls[::-1] if trace.runtime == "python" else ():
        module = (call.file or "").removesuffix(".py").replace("\\", "/").replace("/", ".")
        if module and f"{owner}.".startswith(f"{module}."):
            return "::".join([call.file or "", *owner[len(module) :].split(".")[1:], name])
    return f"{owner}.{name}" if owner and owner != name else name
