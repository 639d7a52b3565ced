"""The traces of .NET, Mono and Unity. The words of a frame may be translated, so only its shape is matched."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, joined, text_at

_FRAME = re.compile(
    r"\s*([^\W\d_]{1,12}:?) (?:\(wrapper [\w-]+\) )?([^\s(]+)\.([^\s.(]+|\.c?ctor) ?\((?!<anonymous>"
    r"|index \d|native\))([^():/\\]*)\)(?:\+\S+\(\))?"
    r"(?: ?(?:\[0x\w+\]|<0x[^>]+>))?(?: [^\W\d_]{1,12}:? ?(\S.*?):(?:[^\W\d_]{1,12}:? ?)?(\d+)\.?)?$"
)
_UNITY = re.compile(
    r"\s*(?:\(wrapper [\w-]+\) )?([A-Za-z_][^\s(:]*?)[.:]([^\s.:(]+|\.c?ctor)( ?)\([^()]*\)(?: \(at (.+):(-?\d+)\))?$"
)
_RETHROWN = re.compile(r"\s*Rethrow as (.*)")
_SEPARATOR = re.compile(r"\s*--- ?\S.* ?---(?:<---)?$")
_INNER_WORDS = re.compile(r"inner|intern|внутренн|内部|內部|내부|wewn", re.IGNORECASE)
_TYPE = re.compile(r"(?<![\w.])((?:\w+\.)*\w*Exception(?:`\d)?)(?: \([-\w]+\))?(?: ?: ?(.*)|$)")
_MEMBER = re.compile(r"\s*---> \(\D+#\d+\) ")
_STATE_MACHINE = re.compile(r"<(\w+)>(?:d|c__async)")
_LONGEST_MESSAGE = 30


def frame(line: Line) -> Call | None:
    if "(" not in line.text:
        return None
    if not (match := _FRAME.match(line.text)):
        return _unity_frame(line)
    # With no place, it could be a line of code such as `return a.b()`; a type name, capitalised, makes it a frame.
    if not match[5] and not (
        match[2][0].isupper()
        and len(match[1]) <= 6
        and match[1] not in ("return", "await", "new", "raise", "throw", "assert", "yield", "if", "in")
    ):
        return None
    return _call(line, match[2], match[3], match[5], match[6])


def _unity_frame(line: Line) -> Call | None:
    """With no word before it and no place after it, only a space or a colon tells a frame from a line of code."""
    if not (match := _UNITY.match(line.text)):
        return None
    if not match[4] and not (match[1][0].isupper() and (match[3] or line.text[match.end(1)] == ":")):
        return None
    return _call(line, match[1].replace("/", "+"), match[2], match[4], match[5])


def _call(line: Line, owner: str, function: str, file: str | None, number: str | None) -> Call:
    if owner.endswith("."):
        owner, function = owner[:-1], f".{function}"
    has_place = file and not file.startswith("<")
    call = call_at(line, file if has_place else None, number if has_place else None, function)
    call.module, call.is_constructor = owner, function == ".ctor"
    if function == "MoveNext" and (machine := _STATE_MACHINE.search(owner)):
        call.function, call.module, call.is_async = machine[1], owner[: machine.start()].rstrip(".+"), True
    return call


def read(lines: list[Line]) -> Iterator[Trace]:
    floor = index = 0
    while index < len(lines):
        if not frame(lines[index]):
            index += 1
            continue
        start, errors = _read_header(lines, index, floor)
        is_repeat = "FATAL UNHANDLED EXCEPTION" in lines[start].text and start == floor > 0  # Mono prints it twice
        index = floor = _read_stacks(lines, index, errors)
        is_real = errors[0].type or any(call.file for error in errors for call in error.calls) or index - start > 2
        if is_real:
            span = claim(lines[start:index])
            if not is_repeat:
                yield Trace("dotnet", errors, span)


def _read_header(lines: list[Line], first_frame: int, floor: int) -> tuple[int, list[Raised]]:
    """The errors named above the frames, the outermost first, and where they start."""
    for start in range(first_frame - 1, max(floor, first_frame - _LONGEST_MESSAGE) - 1, -1):
        before = lines[start].text.partition("--->")[0]
        if start > floor and lines[start - 1].text.endswith("--->"):
            continue
        if any(match[1] != "Exception" for match in _TYPE.finditer(before)) or "System.Exception" in before:
            return start, _chain(joined(lines[start:first_frame]))
    return first_frame, [Raised()]


def _chain(text: str) -> list[Raised]:
    errors: list[Raised] = []
    for part in re.split(r"\s*---> (?:\(\D+#\d+\) )?", re.sub(r"(?i)unhandled exception[.:]", "", text)):
        first, _, rest = part.strip().partition("\n")
        if match := _TYPE.search(first):
            errors.append(Raised(match[1], f"{match[2] or ''}\n{rest}".replace("Stack Trace:", "").strip()))
            if len(errors) > 1:
                outer = errors[-2]
                is_member = (outer.type or "").endswith("AggregateException")
                errors[-1].hang_on(outer, Relation.MEMBER if is_member else Relation.CAUSE)
    return errors or [Raised()]


def _read_stacks(lines: list[Line], index: int, errors: list[Raised]) -> int:
    """The innermost error's frames come first; each closing line moves one error out."""
    error = errors[-1]
    end = index
    while index < len(lines):
        text = lines[index].text
        if call := frame(Line(lines[index].number, text.removesuffix("<---"))):
            error.calls.append(call)
        elif rethrown := _RETHROWN.match(text):
            errors.append(_chain(rethrown[1])[0])
            error.hang_on(errors[-1], Relation.CAUSE)
            error = errors[-1]
        elif _MEMBER.match(text):
            members = _chain(text)
            group = next((each for each in errors[:20] if (each.type or "").endswith("AggregateException")), errors[0])
            members[0].hang_on(group, Relation.MEMBER)
            errors += members
            error = members[-1]
        elif _SEPARATOR.match(text):
            if _INNER_WORDS.search(text):
                if not error.parent:  # the header that named the outer error was cut off
                    errors.append(Raised())
                    error.hang_on(errors[-1], Relation.CAUSE)
                error = error.parent or error
        elif index > end or "Exception" in text or (text and not frame(Line(0, text_at(lines, index + 1)))):
            break  # one blank or damaged line is only a gap
        elif _UNITY.match(text_at(lines, index + 1)):
            break  # in Unity's console, it is the next message
        index += 1
        end = index if text else end
    return end
