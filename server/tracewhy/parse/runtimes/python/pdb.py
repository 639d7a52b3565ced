"""A pasted pdb or ipdb session: its stack, and the values that were asked for in each frame."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, text_at

_PROMPT = re.compile(r"\s*(?:\(+Pdb\+*\)+|ipdb>) ?(.*)")
_FRAME = re.compile(r"\s*(> )?(\S.*?)\((\d+)\)([\w<>.]+)\(\)(?:->(.*))?$")
_SOURCE = re.compile(r"\s*(?:-> (?!\d)|-+> *\d+ )(.*)")
_LISTED = re.compile(r"\s*(?:\d+(?:\s|$)|-+> *\d+ |$)")
_ARGUMENT = re.compile(r"\s*(\w+) = (.*)")
_DISPLAYED = re.compile(r"\s*display (.+?): (.*?)(?:  \[old: .*\])?$")
_COMMANDS = re.compile(
    r"(?:[abcdhjlnqrsuw]|ll|bt|cl|up|down|where|list|longlist|next|step|cont|continue|return|until|unt"
    r"|break|tbreak|clear"
    r"|quit|exit|help|jump|whatis|source|interact|undisplay|display|run|restart|commands|condition|retval"
    r"|rv)(?: [^=.(].*)?$"
)
_MOVES = ("u", "up", "d", "down")
_SILENCE = 60  # lines without a prompt or a frame that end a session


def read(lines: list[Line]) -> Iterator[Trace]:
    index = 0
    while index < len(lines):
        if _frame(lines, index) or _PROMPT.match(lines[index].text):
            calls, end = _session(lines, index)
            if calls:
                yield Trace("python", [Raised(calls=calls)], claim(lines[index:end]), is_session=True)
            index = end
        else:
            index += 1


def _frame(lines: list[Line], index: int) -> tuple[Call, bool] | None:
    """The frame on this line, and whether it is the selected one."""
    if "()" not in lines[index].text or not (match := _FRAME.match(lines[index].text)):
        return None
    if not re.search(r"\.py\w?$|>$", match[2]):
        return None
    call = call_at(lines[index], match[2], match[3], match[4])
    for line in lines[index + 1 : index + 5]:
        if source := _SOURCE.match(line.text):
            call.source = source[1].strip()
        if source or not _LISTED.match(line.text):
            break
    if match[5]:
        call.values["return"] = match[5]
    return call, bool(match[1])


def _session(lines: list[Line], index: int) -> tuple[list[Call], int]:
    """The last stack of the session, innermost first, and the index after the session."""
    stack: list[Call] = []
    values: dict[tuple[str | None, str | None], dict[str, str]] = {}
    selected: dict[str, str] = {}
    command = ""
    listed = False  # whether the stack came from `where`, rather than from a stop
    follows_frame = False
    end = index + 1
    while index < len(lines) and index - end < _SILENCE and "Traceback (most" not in lines[index].text:
        text = lines[index].text
        if prompt := _PROMPT.match(text):
            command, follows_frame = prompt[1].strip() or command, False
            answer = _answer(lines, index + 1) if prompt[1] else []
            _record(command, answer, selected)
            end = (
                index
                + 1
                + (len(answer) if _PROMPT.match(text_at(lines, index + 1 + len(answer))) else min(1, len(answer)))
            )
        elif found := _frame(lines, index):
            call, is_selected = found
            known = values.setdefault((call.file, call.function), {})
            known.update(call.values)
            call.values = known
            selected = known if is_selected else selected
            if follows_frame:
                stack.append(call)
                listed = True
            elif command.partition(" ")[0] in _MOVES:
                if not listed and command[0] == "u" and all(each.raw != call.raw for each in stack[:50]):
                    stack.insert(0, call)
            elif not listed or not is_selected or command in ("w", "where", "bt"):
                stack = [call]
            follows_frame, end = True, index + 1
        elif displayed := _DISPLAYED.match(text):
            selected[displayed[1]], end = displayed[2], index + 1
        elif _SOURCE.match(text) or (text and _LISTED.match(text)):
            end = max(end, index + 1) if index <= end else end
        elif text:
            follows_frame = False
        index += 1
    return stack[::-1], min(end, len(lines))


def _answer(lines: list[Line], index: int) -> list[str]:
    answer = []
    for line in lines[index : index + _SILENCE]:
        if not line.text or _PROMPT.match(line.text) or "Traceback (most" in line.text:
            break
        answer.append(line.text.strip())
    return answer


def _record(command: str, answer: list[str], values: dict[str, str]) -> None:
    if not answer or answer[0].startswith("***"):
        return
    if command in ("a", "args"):
        values.update((match[1], match[2]) for text in answer if (match := _ARGUMENT.match(text)))
    elif asked := re.fullmatch(r"(?:pp? |print[ (]|!)(.+)", command):
        expression = asked[1].removesuffix(")") if command.startswith("print(") else asked[1]
        values[expression.strip()] = " ".join(answer) if command.startswith("pp ") else answer[0]
    elif command and not _COMMANDS.match(command) and not _FRAME.match(answer[0]):
        values[command] = answer[0]
