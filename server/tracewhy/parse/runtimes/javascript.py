"""JavaScript stacks: V8's `at` frames (also Bun's and Hermes'), Vitest's, and the `@` of Firefox and Safari."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.limits import MESSAGE_LINES, join_message
from tracewhy.parse.lines import Line, claim, indent, text_at

_AT = re.compile(r"\s*at (.+?)(?: \{|,|[\"'],?)?$")
_NUMBER = r"(-?\d+|NaN|undefined|null|\?)"
_PLACE = re.compile(rf"(.+?):{_NUMBER}(?::{_NUMBER})?$")
_BARE_PLACE = re.compile(r"\s*(?:async )?([^\s@(]\S*?):(\d+)(?::(\d+))?$")  # Safari's, for a function with no name
_URL = re.compile(r"\s*(?:async )?(?:blob:)?[a-z][\w-]+://[^/\s]*/")
_EVAL_SITE = re.compile(r"(?:eval at [^()]+ \()*eval at ([^()]+) \((.+?:\d+:\d+)\)")
_FILE_LIKE = re.compile(
    r"[/\\]|^node:|\.[A-Za-z]\w{0,6}(?:\?.*)?$|^<\w+>$|^\[\w+\](?:-wrapper)?$|^REPL\d*$|^(?:native|unknown"
    r"|evalmachine\S+)$"
)
_NO_FILE = re.compile(r"native|<anonymous>|unknown(?: location)?|index \d+|\[native code\]|(?:[\w ]+ code:)?\d+:\d+")
_VITEST = re.compile(r"\s*❯ (?:async )?(?:(\S.*?) )?(\S+):(\d+):(\d+)$")
_GECKO = re.compile(
    r'\s*((?:global|module|eval) code|(?:[\w ]+\*|async )?(?:\["[^"\s]*"\]|[^\s@])*+)'
    r" ?@ ?(\S.*?)(?::(\d+)(?::(\d+))?)?$"
)
_SCRIPT = re.compile(
    r"\.(?:[cm]?[jt]sx?|html?|vue|svelte|(?:js)?bundle)\b|^(?:https?|file|blob|webpack[\w-]*|resource):"
    r"|^(?:debugger eval code|self-hosted)"
)
_ELIDED = re.compile(
    r"\s*(?:\.\.\. (\d{1,9}) (?:lines matching|more)|(?:-{4}|\[?\.\.\.\]?|at <anonymous>|\[native code\]|eval code@?)$)"
)
_HEADER = re.compile(
    r"(?<![\w$./-])((?:[A-Z_$][\w$]*)?(?:Error|Exception|Warning|Rejection)\w*)(?: \[([\w ]+)\])?(?:: ?(.*)|$)"
)
_PLAIN_HEADER = re.compile(
    r"\s*(?:Uncaught (?:\(in promise\) )?|\[cause\]: |Caused by: )?([A-Z][\w$.]*[a-z]\w*"
    r"|error)(?: \[\w+\])?(?:: ?(.*)|$)"
)
_WORDY_HEADER = re.compile(r"([A-Z][a-z]+(?: [a-z]+){0,2} error): (.*)")  # an error whose `name` is a phrase
_BEFORE_TYPE = re.compile(r"\W*(?:\w+\]?: |Exception during \w+: )?(?:Uncaught (?:\(in promise\) )?)?")
_LABEL = re.compile(r"\b(?:Uncaught )?Exception:\s+(?=\w*Error\b)")  # a shell's word before the error itself
_CAUSE = re.compile(r"\s*(?:\[?(?:cause|original\w*|parent|inner\w*)\]?|[Cc]aused by): ")
_CODE_FRAME = re.compile(r"\s*(>)? *(\d+)? ?\| ?(.*)")


def frame(line: Line) -> Call | None:
    text = line.text
    if match := _AT.match(text):
        return v8_frame(line, match[1])
    if "❯" in text and (match := _VITEST.match(text)):
        return call_at(line, match[2], match[3], match[1], match[4])
    if "@" in text and (match := _GECKO.match(text)):
        is_native = match[2] == "[native code]"
        if not is_native and not (match[3] and (_SCRIPT.search(match[2]) or _may_be_file(match[2], match[4]))):
            return None
        cause, _, name = re.sub("^async ", "async*", match[1]).rpartition("*")
        if re.match(r"[a-z]+://|/", name):  # no name, and a scoped package in the path
            return call_at(line, f"{name}@{match[2]}", match[3], None, match[4])
        file, *evaluated = re.split(r" line (\d+) > ", match[2].removeprefix("address at "))
        place = (evaluated[0], None) if evaluated else (match[3], match[4])
        call = call_at(line, None if is_native else file, place[0], None if name.endswith(" code") else name, place[1])
        call.is_async = bool(cause)
        return call
    return None


def _may_be_file(name: str, column: str | None) -> bool:
    """A script needs no extension, so a line and a column are enough, unless they are the end of a time or address."""
    return bool(column and re.fullmatch(r"[A-Za-z_/.][^\s:]*", name) and not re.search(r"\dT\d\d$", name))


def v8_frame(line: Line, text: str) -> Call | None:
    """The frame that `text`, the part after `at`, describes."""
    text = text.strip()
    is_async = text.startswith("async ")
    text = text.removeprefix("async ").lstrip()
    name, place = "", text
    if text.endswith(")") and "(" in text:
        name, space, place = text[:-1].partition(" (")
        if not space or name.count("(") > name.count(")"):
            name, _, place = text[:-1].partition("(")
    if place.startswith("eval at "):
        # Evaluated code has no file, so the frame stands at the call of `eval`, in the function that made it.
        site = _EVAL_SITE.match(place)
        name, place = (site[1], site[2]) if site else (name, place.rpartition(", ")[2] if "), " in place else "native")
    place = place.removeprefix("async ").removeprefix("address at ")
    is_constructor = name.startswith("new ")
    name = re.sub(r" \[as [^\]]+\]$", "", name.removeprefix("new "))
    function = None if name in ("<anonymous>", "?") else name
    if _NO_FILE.fullmatch(place):
        call = call_at(line, None, None, function)
    elif (match := _PLACE.match(place)) and (
        _SCRIPT.search(match[1])
        or _may_be_file(match[1], match[3])
        or (_FILE_LIKE.search(match[1]) and not match[1][0].isdigit())
    ):
        if not name and " " in match[1] and not re.match(r"[A-Za-z]:[\\/]|[./~]|\w+:/|[^\s/]+/", match[1]):
            return None
        call = call_at(line, match[1], match[2], function, match[3])
    elif _SCRIPT.search(place) and " " not in place and name.count(" ") < 2:
        call = call_at(line, place, None, function)
    else:
        return None
    call.is_async, call.is_constructor = is_async, is_constructor
    return call


def read(lines: list[Line]) -> Iterator[Trace]:
    errors: list[Raised] = []
    opened: list[Raised] = []  # errors whose properties are being printed, once for each open brace
    start = end = index = 0
    while index < len(lines):
        text = lines[index].text
        if not ((("at " in text or "@" in text or "❯" in text) and frame(lines[index])) or _opens_bare(lines, index)):
            if opened and index - end > 4 * MESSAGE_LINES:
                opened.clear()
            elif opened and text.endswith("{") and "Error" not in text:
                opened.append(opened[-1])
            elif opened and text.lstrip().startswith("}"):
                opened.pop()
                end = index + 1
            index += 1
            continue
        error = Raised()
        following = _read_calls(lines, index, error)
        top = _read_header(lines, index, end, error)
        if error.type is None and len(error.calls) < 2 and not _stands_alone(error.calls[0]):
            index = following
            continue
        is_cause = bool(errors) and (bool(_CAUSE.match(lines[top].text)) or _is_introduced(lines, end, top))
        if opened or is_cause:
            error.hang_on(opened[-1] if opened else errors[-1], Relation.CAUSE if is_cause else Relation.MEMBER)
        else:
            if errors:
                yield Trace("javascript", errors, claim(lines[start:end]))
            errors, start = [], _read_source(lines, top, end, error)
        errors.append(error)
        if lines[following - 1].text.endswith("{"):
            opened.append(error)
        index = end = following
    if errors:
        yield Trace("javascript", errors, claim(lines[start:end]))


def _stands_alone(call: Call) -> bool:
    """Whether one frame is a stack even with no error above it. `user@host:22:1` is not."""
    return bool(call.line and (_SCRIPT if "@" in call.raw else _FILE_LIKE).search(call.file or ""))


def _opens_bare(lines: list[Line], index: int) -> bool:
    """A bare place is a frame only beside another, or as an address below an error."""
    text = lines[index].text
    if not text[-1:].isdigit() or not (place := _BARE_PLACE.match(text)) or not _is_bare_frame(place, "@"):
        return False
    following = text_at(lines, index + 1)
    if "@" in following and (call := frame(lines[index + 1])):
        return not call.file or _stands_alone(call)
    is_in_a_list = _URL.match(following) and (other := _BARE_PLACE.match(following)) and other[3]
    return bool(_URL.match(text) and place[3] and (is_in_a_list or _HEADER.search(text_at(lines, index - 1))))


def _is_bare_frame(place: re.Match[str], neighbour: str) -> bool:
    return bool(_URL.match(place[0]) or (place[3] and _SCRIPT.search(place[1]) and not _AT.match(neighbour)))


def _is_introduced(lines: list[Line], end: int, top: int) -> bool:
    """Whether a line between two stacks ties them: Jest's `Cause:`, or Node's note on an `error` event."""
    between = lines[end:top] if top - end < 6 else []
    return any(line.text.lstrip().startswith(("Cause:", "Emitted 'error' event")) for line in between)


def _read_calls(lines: list[Line], index: int, error: Raised) -> int:
    end = index
    while index < len(lines):
        text = lines[index].text
        if call := frame(lines[index]):
            error.calls.append(call)
        elif elided := _ELIDED.match(text):
            error.omitted += int(elided[1] or 0)
        elif error.calls and _CODE_FRAME.match(text) and error.calls[-1].raw.startswith("❯"):
            _take_source(text, error.calls[-1])
        elif (place := _BARE_PLACE.match(text)) and _is_bare_frame(place, error.calls[-1].raw if error.calls else ""):
            error.calls.append(call_at(lines[index], place[1], place[2], None, place[3]))
        elif not (_AT.match(text) and index + 1 < len(lines) and frame(lines[index + 1])):
            break
        index = end = index + 1
        if call and text.endswith(("{", ",")):
            break
    return end


def _take_source(text: str, call: Call) -> None:
    if (row := _CODE_FRAME.match(text)) and row[2] == str(call.line):
        call.source = row[3].strip()


def _read_header(lines: list[Line], first_frame: int, floor: int, error: Raised) -> int:
    """Find the error's own line above its frames. Returns its index, or that of the frames if it is missing."""
    above = range(first_frame - 1, max(floor, first_frame - 3 * MESSAGE_LINES) - 1, -1)
    for index in above:
        text = lines[index].text
        match = None if _CODE_FRAME.match(text) else _HEADER.search(_LABEL.sub("", text))
        # Far above, only a line that opens with the type can be its head.
        if match and first_frame - index > 3 and not _BEFORE_TYPE.fullmatch(text[: match.start()]):
            match = None
        if not match and (match := _WORDY_HEADER.match(text)) and first_frame - index <= 3:
            error.type, opening = match[1], match[2]
            break
        match = match if match and match.re is _HEADER else None
        if match and (match[3] is not None or not text[: match.start()].strip() or _CAUSE.match(text)):
            error.type, opening = match[1], match[3] or ""
            error.notes += [f"code: {match[2]}"] if match[2] else []
            break
    else:
        index = first_frame - 1
        if index < floor or not (match := _PLAIN_HEADER.match(lines[index].text)) or match[1] == "Stack":
            return first_frame
        error.type, opening = "Error" if match[1] == "error" else match[1], match[2] or ""
    margin = indent(lines[index].text)
    rest = [line.text for line in lines[index + 1 : first_frame] if line.text.strip() != "Stack:"]
    # Node puts a caret under the first difference of two strings.
    is_diff = "+ actual - expected" in rest and "".join(rest[-2:-1]).lstrip().startswith(("+ ", "- "))
    if len(rest) > 1 and rest[-1].strip() == "^" and not _CODE_FRAME.match(rest[-2]) and not is_diff:
        error.calls[0].source = rest[-2].strip()  # Deno echoes the throwing line below the message
        del rest[-2:]
    for text in rest:
        _take_source(text, error.calls[0])
    error.message = join_message([opening, *(t[min(margin, indent(t)) :] for t in rest if not _CODE_FRAME.match(t))])
    return index


def _read_source(lines: list[Line], top: int, floor: int, error: Raised) -> int:
    """Node and Bun echo the throwing line above an uncaught error. Returns the index at which the trace starts."""
    call = error.calls[0]
    for index in range(top - 1, max(floor, top - 4), -1):
        if lines[index].text and not lines[index].text.strip(" ^"):
            source = lines[index - 1].text
            place = _PLACE.match(text_at(lines, index - 2).strip())
            if not place:
                _take_source(source, call)
                return index - 1
            if place[2] == str(call.line) and place[1].endswith(call.file or ""):
                call.source = source.strip()
            elif error.type == "SyntaxError" and _SCRIPT.search(place[1]) and not place[1].startswith("node:"):
                error.notes.append(f"at {place[0]}: {source.strip()}")  # the file that did not compile has no frame
            return max(floor, index - 2)
    return top
