"""One stack as CPython prints it, and the variants of loguru, Django and BitBake."""

from __future__ import annotations

import re
from functools import lru_cache

from tracewhy.parse.drafts import Call, Raised, number
from tracewhy.parse.lines import Line, indent, text_at
from tracewhy.parse.runtimes.python.exceptions import (
    EMBEDDED,
    chain_relation,
    is_carets,
    is_surely_exception,
    mark,
    read_exception,
    split_exception,
)

_HEADER = re.compile(r"(?:Traceback|Stack) \((?:most recent call|innermost) last\)(?::|$)|^\s*Traceback:$")
_FRAME = re.compile(r"""File:? ?["']([^"]+?)["'],? +line(?:no:)? (-?\d+|None|\?+)(?:,? +(?:in|function:) +(.+))?""")
# What is left of a frame whose start was cut, or whose quotes were lost.
_DAMAGED_FRAME = re.compile(r"""\s*(?:File )?"?([^\s"]+|[^\s"][^"]*(?="))"?, line (\d+),? in ([\w<>.]+)$""")
_OLD_DJANGO_FRAME = re.compile(r'\s*File "([^"]+)" in ()(\S+)$')
_NUMBERED_SOURCE = re.compile(r"\s*(?:(\d+)\.|\*\*\* (\d+):)\s*(.*)")
_REPEATED = re.compile(r"\s*\[Previous line repeated (\d{1,9}) more time")
_ELISION = re.compile(r"\s*[\[(<]?(?:\.\.+|…|snip)")
_VALUE = re.compile(r"\s*([^\W\d]\w*) = (.+)")
_DJANGO_TYPE = re.compile(r"\s*Exception(?: Type)?: ([\w.]+)(?: at /.*|: (.*))?$")
_OTHER_STYLE = re.compile(r"-> \d|Cell In|File \S.*:\d+")
_LOOK_AHEAD = 8


def frame(line: Line) -> Call | None:
    text = line.text
    if not ("line" in text or '" in ' in text) or not (place := _place(text)):
        return None
    return Call(text.strip(), line.number, *place)


@lru_cache(maxsize=4096)  # a log repeats its frames
def _place(text: str) -> tuple[str, int | None, str | None] | None:
    match = _FRAME.search(text)
    if match and not match[3] and text[: match.start()].strip(" >|") and text[match.end() :].strip(" ,"):
        return None  # a sentence that mentions a place
    match = match or (_DAMAGED_FRAME if ", line " in text else _OLD_DJANGO_FRAME).match(text)
    if not match:
        return None
    function = match[3]
    if function and " " in function and not function.startswith(("top-level ", "block ", "<")):
        function = function.split()[0]
    return match[1], number(match[2]), function.rstrip("`*,") if function else None


def read_stack(lines: list[Line], start: int) -> tuple[Raised, int] | None:
    """The error whose header or first frame is at `start`, and the index after it."""
    index = start
    call = frame(lines[start])
    has_header = not call
    if not call:
        if not _HEADER.search(lines[start].text):
            return None
        for index in range(start + 1, min(start + _LOOK_AHEAD, len(lines))):
            text = lines[index].text
            if (call := frame(lines[index])) or _HEADER.search(text) or _OTHER_STYLE.search(text):
                break
            if is_surely_exception(text):
                error = Raised()
                return error, read_exception(lines, index, error)
        if not call:
            return None
    error = Raised()
    while call:
        error.calls.append(call)
        index, call = _read_body(lines, index, call, error)
    error.calls.reverse()
    if error.type is None and not has_header and len(error.calls) == 1 and not error.calls[0].function:
        return None
    return error, index


def _read_body(lines: list[Line], index: int, call: Call, error: Raised) -> tuple[int, Call | None]:
    """Read what follows the frame at `index`. Returns the next frame and its index, or the index after the error."""
    margin = _margin(lines[index].text)
    source = ""
    first = index
    # Nearly every frame is followed by its source, and perhaps by carets; those need none of the checks below.
    if index + 2 < len(lines) and _is_plain_source(lines[index + 1].text, margin):
        source = lines[index + 1].text
        call.source = source.strip()
        index += 1
        if is_carets(lines[index + 1].text):
            index += 1
            mark(call, source, lines[index].text)
    end = index + 1
    while (index := index + 1) < len(lines) and index - end < _LOOK_AHEAD:
        text = lines[index].text
        if not text:
            continue
        if following := frame(lines[index]):
            return index, following
        depth = indent(text)
        if "Traceback" in text and _HEADER.search(text) and depth <= margin and not is_surely_exception(text):
            break
        if is_carets(text):
            if text_at(lines, index - 1) is source:
                mark(call, source, text)
        elif text.endswith("]") and (repeated := _REPEATED.match(text)):
            call.repeats = int(repeated[1])
            error.omitted += call.repeats
        elif "└" in text or "│" in text:
            _read_annotation(call, source, text)
        elif (call.line is None or "***" in text) and (numbered := _NUMBERED_SOURCE.match(text)):
            call.line, call.source = int((numbered[1] or numbered[2])[:9]), numbered[3]
        elif depth > margin and not (is_surely_exception(text) and ": " in text):
            if index > end + 1:
                continue
            if not source and not _ELISION.match(text) and not re.match(r"\s*\d{4}:", text):
                source, call.source = text, text.strip()
            elif (value := _VALUE.match(text)) and _is_balanced(source) and depth == indent(source):
                call.values[value[1]] = value[2]
        elif django := _DJANGO_TYPE.match(text) if _is_labelled_type(text) else None:
            return _read_django_ending(lines, index, django, error), None
        elif index > end and split_exception(text) and _heads_next_stack(lines, index):
            break
        elif _ends_stack(lines, index, dedented=depth < margin, after_gap=index > end):
            return read_exception(lines, index, error), None
        elif chain_relation(text) or text.lstrip().startswith(("+-", "```", ">>>", "====")):
            break
        elif index == first + 1 and depth == margin and not _ELISION.match(text) and text.strip() != "File":
            source, call.source = text, text.strip()
        elif _ELISION.match(text):
            pass
        else:
            if (
                source
                and index == end
                and depth < margin
                and len(source) + len(text.split()[0]) >= 68
                and not call.marked
            ):
                call.source = f"{call.source} {text.strip()}"  # the rest of a wrapped line
            continue  # foreign text belongs to the trace only if more of the trace follows
        end = index + 1
    return end, None


@lru_cache(maxsize=4096)
def _margin(frame_text: str) -> int:
    return indent(frame_text.replace(">", " ", 1))


@lru_cache(maxsize=4096)
def _is_plain_source(text: str, margin: int) -> bool:
    return indent(text) > margin and bool(re.match(r"\s+[a-z_][^:│└]*$", text)) and not _place(text)


def _is_labelled_type(text: str) -> bool:
    return "Exception Type: " in text or bool(re.match(r"\s*Exception: \w+Error: ", text))


def _ends_stack(lines: list[Line], index: int, *, dedented: bool, after_gap: bool) -> bool:
    text = lines[index].text
    if is_surely_exception(text):
        return ":" in text or not frame(lines[min(index + 1, len(lines) - 1)]) or dedented
    found = split_exception(text)
    if not found and not (": " in text and EMBEDDED.search(text) and not text.lstrip().startswith(("raise", "except"))):
        return False
    for line in lines[index + 1 : index + 4]:
        if not line.text or _HEADER.search(line.text):
            break
        if frame(line) or (is_surely_exception(line.text) and not (found and dedented and found[1])):
            return False
    if not found:
        return True
    name = found[0].rpartition(".")[2]
    is_camel_case = bool(re.match(r"_?[A-Z]\w*[a-z][A-Z\d]", name)) or "." in found[0]
    return is_camel_case or (not after_gap and (dedented or bool(found[1])))


def _read_django_ending(lines: list[Line], index: int, match: re.Match[str], error: Raised) -> int:
    error.type, error.message = match[1], match[2] or ""
    label, _, value = text_at(lines, index + 1).partition(":")
    if label.strip() != "Exception Value":
        return index + 1
    error.message = value.strip()
    return index + 2


def _heads_next_stack(lines: list[Line], index: int) -> bool:
    """Whether the error belongs to the frames below it, as in a list of errors that each come first."""
    for line in lines[index + 1 : index + 5]:
        if frame(line) or line.text.strip() == "Traceback:":
            return True
        if not line.text or _HEADER.search(line.text):
            break
    return False


def _read_annotation(call: Call, source: str, text: str) -> None:
    """loguru hangs each value under the start of its name."""
    column = text.find("└")
    if column >= 0 and (name := re.search(r"[\w.]*$", source[:column])) and (rest := re.match(r"\w+", source[column:])):
        call.values[name[0] + rest[0]] = text[column + 1 :].strip()


def _is_balanced(source: str) -> bool:
    return not source.endswith((":", "\\")) and sum(map(source.count, "([{")) == sum(map(source.count, ")]}"))
