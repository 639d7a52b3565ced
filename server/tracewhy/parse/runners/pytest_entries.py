"""The body of one pytest failure: frames in the long and the short style, `E` lines and chains."""

from __future__ import annotations

import re
from textwrap import dedent

from tracewhy.parse.drafts import Call, Raised, call_at
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, indent, text_at
from tracewhy.parse.runtimes.python.exceptions import chain_relation, is_carets, mark, split_exception
from tracewhy.text.brackets import split_outside_brackets

_PATH = r"(?:[A-Za-z]:)?(?:<[^>]+>|[^\s:][^:]*?\.\w+)"
_SHORT = re.compile(rf"\s*({_PATH}):(\d+): in (\S.*)$")
_LONG = re.compile(rf"\s*({_PATH}):(\d+):(?: ([\w.]+))?$")
_SYNTAX_PLACE = re.compile(r'\s*File "([^"]+)", line (\d+)$')
SAID = re.compile(r"\s*E(?: (?! *= )|\t|$)")
_CURRENT = re.compile(r"\s*>\s")
_DEF = re.compile(r"[\s>]*(?:async )?def (\w+)")
_VALUE = re.compile(r"\s*([^\W\d]\w*|\.\d) += (.+)")
_NO_SOURCE = "???"
_SEPARATOR = re.compile(r"\s*(?:_ ){5}")


def read_errors(lines: list[Line]) -> tuple[list[Raised], int, int]:
    """The chain that the lines open with, the reported error last, and the indexes at which it starts and ends."""
    errors: list[Raised] = []
    error = Raised()
    is_complete = False
    start, end = -1, 0
    index = entry = 0  # `entry` is where the long entry being read began
    while index < len(lines):
        text = lines[index].text
        index += 1
        if relation := chain_relation(text):
            if error.calls or error.type:
                errors.append(error)
            error, is_complete, entry = Raised(), False, index
            if errors:
                errors[-1].hang_on(error, relation)
            continue
        if _SEPARATOR.match(text):
            entry = index
            continue
        if ":" not in text or SAID.match(text):
            continue
        if short := _SHORT.match(text) if ": in " in text else None:
            if short[1].endswith(".lua"):
                continue
            if is_complete:
                break
            entry = index - 1
            call = call_at(lines[entry], short[1], short[2], short[3])
            index, said = _read_short(lines, index, call)
            kind = None
        elif (long := _LONG.match(text)) and _is_long_entry(lines, entry, index - 1, long[3]):
            if is_complete:
                break
            call = call_at(lines[index - 1], long[1], long[2])
            said = _read_long(lines[entry : index - 1], call)
            kind = long[3]
        else:
            continue
        call.source = None if call.source == _NO_SOURCE else call.source
        error.calls.insert(0, call)
        if said or kind:
            describe(error, said, kind)
            is_complete = True
        start = entry if start < 0 else start
        entry = end = index
    if (
        not is_complete
        and (said := [line for line in lines[entry:] if SAID.match(line.text)])
        and (error.calls or errors)
    ):
        describe(error, said, None)  # the text was cut before the last location
        end = len(lines)
    if error.calls or error.type:
        errors.append(error)
    elif errors:
        errors[-1].parent = errors[-1].relation = None
    return errors, max(start, 0), end


def _is_long_entry(lines: list[Line], start: int, location: int, kind: str | None) -> bool:
    if (kind or "").endswith("Error") or _SEPARATOR.match(text_at(lines, location + 1)):
        return ".py:" in lines[location].text or location > start  # even if the source above it was cut off
    return any(
        _CURRENT.match(line.text) or SAID.match(line.text) for line in lines[max(start, location - 100) : location]
    )


def _read_short(lines: list[Line], index: int, call: Call) -> tuple[int, list[Line]]:
    source = ""
    said: list[Line] = []
    margin = indent(lines[index - 1].text)
    while index < len(lines):
        text = lines[index].text
        if SAID.match(text):
            said.append(lines[index])
        elif not text or _SHORT.match(text) or _SEPARATOR.match(text):
            break
        elif is_carets(text):
            if text_at(lines, index - 1) is source:
                mark(call, source, text)
        elif not source and not said:
            source, call.source = text, text.strip().removeprefix(">").strip()
        elif indent(text) == margin + 8 and (value := _VALUE.match(text)) and not source.endswith(("(", ",")):
            call.values[value[1]] = value[2]
        elif indent(text) <= margin and not any(_is_entry(text_at(lines, index + step)) for step in (1, 2)):
            break
        index += 1
    return index, said


def _is_entry(text: str) -> bool:
    return bool(SAID.match(text) or _SHORT.match(text))


def _read_long(lines: list[Line], call: Call) -> list[Line]:
    marked = [index for index, line in enumerate(lines) if _CURRENT.match(line.text)]
    if not marked:
        return [line for line in lines if SAID.match(line.text)]
    current = min(reversed(marked), key=lambda index: indent(lines[index].text))
    margin = indent(lines[current].text)
    source = lines[current].text.replace(">", " ", 1)
    call.source = source.strip()
    if is_carets(text_at(lines, current + 1)):
        mark(call, source, lines[current + 1].text)
    echo = [line.text for line in lines[: current + 1] if line.text]
    while (
        len(echo) > 1 and indent(echo[0]) <= margin and not _DEF.match(echo[0]) and not echo[0].lstrip().startswith("@")
    ):
        _read_arguments(echo.pop(0), call)
    if _DEF.match(echo[0]) or echo[0].lstrip().startswith("@"):
        call.function = next((match[1] for text in echo if (match := _DEF.match(text))), None)
    said = [line for line in lines[current + 1 :] if SAID.match(line.text) and indent(line.text) <= margin]
    for line in lines[current + 1 :]:
        if indent(line.text) <= margin and (value := _VALUE.match(line.text)):
            call.values[value[1]] = value[2]
    return said


def _read_arguments(text: str, call: Call) -> None:
    if not _VALUE.match(text):
        return
    name = ""
    for part in split_outside_brackets(text.strip(), ", "):
        if value := _VALUE.match(part):
            name = value[1]
            call.values[name] = value[2]
        elif name:
            call.values[name] += f", {part}"


def describe(error: Raised, said: list[Line], kind: str | None) -> None:
    """Fill in the type and message from the `E` lines; `kind` is the type that the location line gave."""
    texts = dedent("\n".join(line.text.replace("E", " ", 1) for line in said)).split("\n")
    if place := _SYNTAX_PLACE.match(texts[0]):
        call = call_at(said[0], place[1], place[2])
        call.source = texts[1].strip() if len(texts) > 2 else None
        error.calls.insert(0, call)
        texts = texts[next((index for index, text in enumerate(texts) if re.match(r"\w+Error", text)), 0) :]
    found = split_exception(texts[0])
    if found and (kind != "AssertionError" or found[0].rpartition(".")[2] == kind):
        error.type, texts[0] = found
    else:
        error.type = kind or ("AssertionError" if texts[0].lstrip().startswith("assert") else None)
    error.message = join_message(texts)
