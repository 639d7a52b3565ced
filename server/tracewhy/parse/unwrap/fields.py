"""A trace as the value of a field in logfmt or CSV, with the record's quotes and other fields around it."""

from __future__ import annotations

import re

from tracewhy.parse.lines import Line, lines_with
from tracewhy.parse.unwrap.escapes import closing_quote, opening_quote, split, unescape

_VALUE = r'(?:"(?:[^"\\]|\\.)*+"|[^\s"]*+)'
_RECORD = re.compile(rf"\s*(?:[\w.@-]++={_VALUE}\s*+){{2,}}$")
_MESSAGE = re.compile(rf"(?<!\S)(?:msg|message|log|line|event)=({_VALUE})")
_FRAME_IN_A_FIELD = re.compile(r'="(?:\s|\\t)*+(?:File \\"|at \S)(?:[^"\\\n]|\\[^n])*+"')
_FIELDS_AFTER_HEADER = re.compile(r"call last\):[ \t]+([\w.@-]+=)")
_QUOTED_START = [
    re.compile(rf"{quote}(?<![\w{quote}].)(?:Traceback \(|[\w.$]++(?:(?<=Error)|(?<=Exception))|panic: )")
    for quote in "\"'"
] + [re.compile(r'="[^"\n]{0,500}\n')]
_STARTS_STACK = re.compile(r'\s*(?:File \\?"|at \S|goroutine \d)')
_LONGEST_VALUE = 2_000  # lines


def open_fields(lines: list[Line], text: str) -> list[Line] | None:
    if '="' in text and _FRAME_IN_A_FIELD.search(text):  # each line of the trace is a record of its own
        opened = [part for line in lines for part in split(line, _message(line.text))]
    elif tail := _FIELDS_AFTER_HEADER.search(text):  # each line is followed by the same fields
        fields = re.compile(rf"(?<!\S){re.escape(tail[1])}{_VALUE}(?:\s++[\w.@-]++={_VALUE})*+\s*$")
        opened = [
            Line(line.number, fields.sub("", line.text) if len(line.text) < 1_000 else line.text) for line in lines
        ]
    else:
        return _unquote(lines, text)
    return opened if opened != lines else _unquote(lines, text)


def _message(text: str) -> str:
    if not (_RECORD.match(text) and (message := _MESSAGE.search(text))) or "\\n" in text.replace(message[1], ""):
        return text
    return unescape(message[1][1:-1]).removesuffix("\n") if message[1].startswith('"') else message[1]


def _unquote(lines: list[Line], text: str) -> list[Line] | None:
    """A quoted value that kept its line breaks ends at the first quote that pairs with no other."""
    opened: list[Line] = []
    done = searched = 0
    for index in lines_with(text, _QUOTED_START):
        first = lines[index]
        if index < searched or not any(_STARTS_STACK.match(line.text) for line in lines[index + 1 : index + 4]):
            continue
        if (start := opening_quote(first.text)) is None:
            continue
        for searched in range(index + 1, min(len(lines), index + _LONGEST_VALUE)):
            if (end := closing_quote(lines[searched].text, first.text[start])) is not None:
                texts = [first.text[start + 1 :], *(line.text for line in lines[index + 1 : searched])]
                value = "\n".join([*texts, lines[searched].text[:end]])
                value = value.replace('""', '"') if 'File ""' in value else value.replace('\\"', '"')
                numbers = (line.number for line in lines[index : searched + 1])
                opened += [*lines[done:index], Line(first.number, first.text[:start])]
                opened += [*map(Line, numbers, value.split("\n")), Line(lines[searched].number, "")]
                done = searched + 1
                break
    return opened + lines[done:] if done else None
