"""Java, Kotlin, Scala and the other JVM languages: traces, thread dumps and stacks copied from IntelliJ."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, claim, indent, text_at

_FRAME = re.compile(
    r"\s*(at )?\s*(?:[\w.@$-]*/){0,2}?([\w$.]+(?:/0x\w+|/\d+)?)\.([^\s.(/]+|[\w ]+)( ?)"
    r"\((?:(Native Method|Unknown Source)(?::\d+)?|(?:[\w.@-]+/)?([\w$ -]+\.\w+|SourceFile|<\w+>)(?::(-?\d+))?)\)"
    r"(?: ?~?\[.*\]|[\"',]*)$"
)
_SOURCE_FILE = (".java", ".kt", ".kts", ".scala", ".groovy", ".clj")
_INTELLIJ = re.compile(r"\s*([\w$<>-]+):(-?\d+), ([\w$]+)(?: \(([\w.]+)\))?$")
_ELIDED = re.compile(
    r"\s*(?:\.\.\.|…) ?(\d{1,9}) (?:more|common frames omitted|elided)|\s*- (?:locked|waiting|parking"
    r"|eliminated)\b|\s*[\[(<]?(?:\.\.\.|…)[\])>]?$"
)
_TYPE = r"(?:[a-z_][\w$]*\.)+[A-Z][\w$]*|[A-Z][\w$]*(?:Exception|Error|Throwable)"
_HEADER = re.compile(
    rf"\s*(?:Exception in thread \".*?\":? |(Caused by|Suppressed|Wrapped by): ?)?({_TYPE})(?::\s?(.*))?$"
)
_EMBEDDED_HEADER = re.compile(
    r"(?<![\w.$])(?:[a-z_][\w$]*\.)+[A-Z][\w$]*(?:Exception|Error|Throwable|Failure)[\w$]*(?::\s?.*)?$"
)
_LINKED = re.compile(r"\s*(Caused by|Suppressed): ?([\w$.]+)(?::\s?(.*))?$")
_THREAD = re.compile(r'\s*"(.*?)" .*(?:prio=|tid=|Id=)')
_LONGEST_MESSAGE = 40


def frame(line: Line) -> Call | None:
    text = line.text
    if "(" in text and (match := _FRAME.match(text)):
        # With a space before the bracket, or no `at`, only the kind of file tells it from other runtimes' frames.
        if (match[4] or not match[1]) and not (match[5] or match[6].endswith(_SOURCE_FILE)):
            return None
        if match[6] and not match[7] and not match[6].endswith((*_SOURCE_FILE, "SourceFile", ">")):
            return None
        call = call_at(line, match[6], match[7], match[3])
        call.module = match[2]
    elif ", " in text and (match := _INTELLIJ.match(text)) and match[3][0].isupper():
        outer = match[3].partition("$")[0]
        file = f"{outer[:-2]}.kt" if outer.endswith("Kt") else f"{outer}.java"
        call = call_at(line, file, match[2], match[1])
        call.module = f"{match[4]}.{match[3]}" if match[4] else match[3]
    else:
        return None
    call.is_constructor = call.function == "<init>"
    return call


def read(lines: list[Line]) -> Iterator[Trace]:
    floor = index = 0
    while index < len(lines):
        if not (call := frame(lines[index])) or not (call.raw.startswith("at ") or _is_in_a_stack(lines, index, call)):
            index += 1
            continue
        error = Raised()
        start = _read_header(lines, index, floor, error)
        errors = [error]
        index = floor = _read_links(lines, index, errors)
        yield Trace("jvm", errors, claim(lines[start:index]))


def _is_in_a_stack(lines: list[Line], index: int, call: Call) -> bool:
    return "." in (call.module or "") or (index + 1 < len(lines) and frame(lines[index + 1]) is not None)


def _read_header(lines: list[Line], first_frame: int, floor: int, error: Raised) -> int:
    for index in range(first_frame - 1, max(floor, first_frame - _LONGEST_MESSAGE) - 1, -1):
        text = lines[index].text
        if thread := _THREAD.match(text):
            error.message = f"Thread {thread[1]}"
            return index
        if "Thread.State" in text:
            continue
        match = _HEADER.match(text)
        if not match and (embedded := _EMBEDDED_HEADER.search(text)):
            match = _HEADER.match(embedded[0])
        if not match and first_frame - index == 1:
            match = re.match(r'(?:.*Exception in thread ".*?" )()([\w$.]+)(?:: (.*))?$', text) or _LINKED.match(text)
        if match:
            error.type = match[2]
            error.message = join_message([match[3] or "", *(line.text for line in lines[index + 1 : first_frame])])
            return index
    return first_frame


def _read_links(lines: list[Line], index: int, errors: list[Raised]) -> int:
    """Read the frames of the last error, then those of its causes and suppressed errors. Returns the end."""
    owners = [(-1, errors[0])]  # the error that a link hangs on, at each indentation
    margin = max(0, indent(lines[index].text) - 1)
    end = index
    while index < len(lines):
        text = lines[index].text
        error = errors[-1]
        if call := frame(lines[index]):
            error.calls.append(call)
        elif elided := _ELIDED.match(text):
            error.omitted += int(elided[1] or 0)
        elif linked := _LINKED.match(text):
            depth = max(0, indent(text) - margin)
            is_cause = linked[1] == "Caused by"
            while len(owners) > 1 and owners[-1][0] > depth - (not is_cause and depth > 0):
                owners.pop()
            errors.append(Raised(linked[2], linked[3] or ""))
            errors[-1].hang_on(owners[-1][1], Relation.CAUSE if is_cause else Relation.SUPPRESSED)
            owners.append((depth, errors[-1]))
        elif not error.calls and (resumes := _next_frame(lines, index)):
            error.message = join_message([error.message, *(line.text for line in lines[index:resumes])])
            index = resumes - 1
        elif _resumes(lines, index):
            index += 1
            continue
        else:
            break
        index = end = index + 1
    return end


def _next_frame(lines: list[Line], start: int) -> int | None:
    for index in range(start, min(start + _LONGEST_MESSAGE, len(lines))):
        if frame(lines[index]) or _ELIDED.match(lines[index].text):
            return index
        if "Exception in thread" in lines[index].text or _LINKED.match(lines[index].text):
            break
    return None


def _resumes(lines: list[Line], index: int) -> bool:
    """Whether the line is only a gap in the trace: blank, or a frame too damaged to read."""
    text, following = lines[index].text, text_at(lines, index + 1)
    if text and not text.lstrip().startswith("at "):
        return False
    return bool(_LINKED.match(following) or frame(Line(0, following)))
