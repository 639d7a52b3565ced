"""The reports of AddressSanitizer and its siblings, and of Valgrind."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at, link
from tracewhy.parse.lines import Line, claim, text_at

_FRAME = re.compile(r"\s*#(\d+) (0x[0-9a-f]+ +(?:in )?)?(\S.*?)??(?: \(BuildId: \w+\))?$")
_BINARY = re.compile(r" ?\((?:[^()]+\+0x[0-9a-f]+|<unknown module>)\)$")
_PLACE = re.compile(r"(.*\)(?: const)?|\S+(?: new| delete)?(?:\[\])?) +(\S.*?)(?::(\d+)(?::(\d+))?)?$")
_VALGRIND = re.compile(r"\s*+(?:==\d+==)?\s*(at|by) 0x[0-9A-F]+: (.+) \((?:in .*|([^():]+):(\d+))\)$")
_REPORT = re.compile(r"(?:ERROR|WARNING): \w+Sanitizer: (?:attempting |detected )?(.*?)(?: on .*| \(.*|: .*)?$")
_UNDEFINED = re.compile(r"\s*(\S.*?):(\d+):(\d+): runtime error: (.*)")
_GAP = 12  # lines between the stacks of one report


def frame(line: Line) -> tuple[bool, Call] | None:
    """The frame, and whether it is the first of its stack."""
    text = line.text
    if "0x" in text and (match := _VALGRIND.match(text)):
        return match[1] == "at", call_at(line, match[3], match[4], _name(match[2]))
    if "#" not in text or not (match := _FRAME.match(text)) or not match[3]:
        return None
    rest = _BINARY.sub("", match[3])
    if (not match[2] and rest == match[3]) or re.search(r" \(.*\)(?: at \S.*:\d+| from \S+|$)|\$?\w+ \(\w+=", rest):
        return None  # a debugger's frame
    place = _PLACE.match(rest)
    if place and (place[3] or re.search(r"\.\w+$", place[2])):
        return match[1] == "0", call_at(line, place[2], place[3], _name(place[1]), place[4])
    return match[1] == "0", call_at(line, None, None, _name(rest.removesuffix(" <null>")))


def _name(signature: str) -> str:
    """A C++ signature without its return type, template arguments and parameters."""
    for _ in range(8):
        signature = re.sub(r"<[^<>]*>|\(anonymous namespace\)::", "", signature)
    name = signature.partition("(")[0].strip()
    return name if "operator" in name else name.rpartition(" ")[2]


def read(lines: list[Line]) -> Iterator[Trace]:
    stacks: list[Raised] = []
    start = end = 0
    for index, line in enumerate(lines):
        text = line.text
        opened = _opening(line) if "Sanitizer: " in text or "runtime error: " in text else None
        found = None if opened else frame(line)
        if stacks and (opened or (found and (index - end > _GAP or _opens_valgrind_error(lines, index)))):
            yield _trace(lines, stacks, start, end)
            stacks = []
        if opened:
            stacks, start, end = [opened], index, index + 1
        elif found:
            is_first, call = found
            if not stacks:
                start = index
            is_awaited = len(stacks) == 1 and stacks[0].type and start == end - 1
            if is_awaited:
                stacks[0].calls.clear()
                stacks[0].notes += [each.text.strip() for each in lines[end:index] if each.text]
            elif is_first or not stacks:
                said = re.sub(r"^\s*==\d+==", "", text_at(lines, index - 1)).strip(" :") if is_first else ""
                stacks.append(Raised(message=said))
            stacks[-1].calls.append(call)
            end = index + 1
        elif stacks and text.lstrip().startswith("SUMMARY: ") and index - end <= 4 * _GAP:
            yield _trace(lines, stacks, start, index + 1)
            stacks = []
    if stacks:
        yield _trace(lines, stacks, start, end)


def _opening(line: Line) -> Raised | None:
    if report := _REPORT.search(line.text):
        return Raised(report[1], report[0].partition("Sanitizer: ")[2])
    if undefined := _UNDEFINED.match(line.text):
        return Raised("runtime error", undefined[4], [call_at(line, undefined[1], undefined[2], None, undefined[3])])
    return None


def _opens_valgrind_error(lines: list[Line], index: int) -> bool:
    return " at 0x" in lines[index].text and bool(re.fullmatch(r"\s*(?:==\d+==)?", text_at(lines, index - 2)))


def _trace(lines: list[Line], stacks: list[Raised], start: int, end: int) -> Trace:
    return Trace("native", link(stacks, stacks[0], Relation.CONTEXT), claim(lines[start:end]))
