"""A pasted gdb or lldb session: its backtraces, and the values that were printed in each frame."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at, link
from tracewhy.parse.lines import Line, claim, indent
from tracewhy.text.brackets import split_outside_brackets

_CALL = r"(?:0x[0-9a-f]+ in )?(\S.*?) \((|\w+(?:@entry)?=.*|\.\.\.)\)(?: at (\S.*):(\d+)| from \S.*)?$"
_FRAME = re.compile(rf"\s*#(\d+) +{_CALL}")
_STOP = re.compile(rf"\s*()(?:(?:Thread .* hit )?(?:Temporary b|B)reakpoint [\d.]+, )?{_CALL}")
_LLDB_FRAME = re.compile(
    r"[\s*]*frame #(\d+): (?:0x[0-9a-f]+ )?[^`]+`([^(]+?)(?:\((.*)\))?(?: at (\S.*?):(\d+)(?::\d+)?"
    r"| \+ \d+)?(?: \[\w+\])*$"
)
_SIGNAL = re.compile(r"(?:received|terminated with) signal (SIG\w+), (.*?)\.?$|stop reason = (?:signal )?(\w+):? ?(.*)")
_THREAD = re.compile(r"\s*(Thread \d+) \(.*\):$")
_SOURCE = re.compile(r"\s*(\d+)(?:\t| {2,})\s*(?!in \S+$)(\S.*)")
_PROMPT = re.compile(r"\s*\((?:gdb|lldb)\) ?(.*)")
_PRINT = re.compile(r"(?:p|print|output|call|inspect)(?: ?/\w+)? +(.+)")
_VALUE = re.compile(r"\s*(?:\d+: (?:/\w )?(.+?)|(\$\d+|Old value|New value|Value|[A-Za-z_]\w*)) = (.+)")
_WATCH = re.compile(r"(?:[Ww]atchpoint) \d+: (.+)")
_SILENCE = 30  # unrecognised lines that end a session


@dataclass(slots=True)
class _Session:
    start: int
    end: int
    signal: Raised | None = None
    stacks: list[Raised] = field(default_factory=list)
    level: int = -1  # of the last frame of the backtrace being read
    selected: Call | None = None
    stop: Call | None = None
    thread: str = ""
    asked: str = ""  # the expression that the next `$1 = ...` answers
    watched: str = ""
    pending: dict[str, str] = field(default_factory=dict)  # a watchpoint's values come before its frame
    values: dict[str | None, dict[str, str]] = field(default_factory=dict)  # by function, outside a backtrace
    is_moving: bool = False


def read(lines: list[Line]) -> Iterator[Trace]:
    session: _Session | None = None
    index = 0
    while index < len(lines):
        line, following = _whole(lines, index)
        signal = _SIGNAL.search(line.text) if "signal" in line.text or "stop reason" in line.text else None
        if session and (index - session.end > _SILENCE or (signal and session.stacks and session.signal)):
            yield from _finish(session, lines)
            session = None
        if not session and (
            signal or _PROMPT.match(line.text) or _THREAD.match(line.text) or _frame(line) or "point " in line.text
        ):
            session = _Session(index, index)
        if session and signal:
            session.signal, session.end = Raised(signal[1] or signal[3], signal[2] or signal[4] or ""), following
        elif session and _step(session, line):
            session.end = following
        index = following
    if session:
        yield from _finish(session, lines)


def _whole(lines: list[Line], index: int) -> tuple[Line, int]:
    """gdb folds a long frame over indented lines."""
    line, end = lines[index], index + 1
    if not re.match(r"\s*(?:#\d+ +\S|0x[0-9a-f]+ in |Breakpoint \d+, )", line.text):
        return line, end
    text = line.text
    while end < len(lines) and end - index < 12 and len(text) < 2000:
        part = lines[end].text
        is_open = text.endswith((",", "(")) or text.count("(") > text.count(")")
        if part.lstrip().startswith("#") or not (
            re.match(r"\s*(?:at \S.*:\d+|from \S+)$", part) or (is_open and indent(part))
        ):
            break
        text += part.strip() if text.endswith("(") else f" {part.strip()}"
        end += 1
    return Line(line.number, text), end


def _frame(line: Line, patterns: tuple[re.Pattern[str], ...] = (_FRAME, _LLDB_FRAME)) -> tuple[int, Call] | None:
    if "(" not in line.text and "`" not in line.text:
        return None
    match = next((match for pattern in patterns if (match := pattern.match(line.text))), None)
    if not match or not (match[4] or "0x" in line.text):
        return None
    call = call_at(line, match[4], match[5], None if match[2] == "??" else match[2].partition("(")[0] or match[2])
    for argument in split_outside_brackets(match[3] or "", ", "):
        name, equals, value = argument.partition("=")
        if equals and name.isidentifier():
            call.values[name] = value.removeprefix(f"{name}@entry=")
    return int(match[1][:9] or 0), call


def _step(session: _Session, line: Line) -> bool:
    """Take in one line. Returns whether it was the debugger's."""
    text = line.text
    if prompt := _PROMPT.match(text):
        asked = _PRINT.match(prompt[1])
        session.asked = asked[1] if asked else ""
        session.is_moving = bool(re.match(r"(?:up|down|f|frame)\b", prompt[1]))
        if session.level >= 0:  # a backtrace ends with its outermost frame, but leaves the innermost selected
            session.selected, session.level = session.stacks[-1].calls[0], -1
    elif found := _frame(line):
        _add_frame(session, *found)
    elif thread := _THREAD.match(text):
        session.thread, session.level = thread[1], -1
    elif " at " in text and (found := _frame(line, (_STOP,))):
        session.stop = session.selected = _remembered(session, found[1])
        session.stop.values.update(session.pending)
        session.pending, session.level = {}, -1
    elif watch := _WATCH.search(text):
        session.watched = watch[1]
    elif value := _VALUE.match(text):
        _add_value(session, value[1] or value[2], value[3])
    elif (source := _SOURCE.match(text)) and session.selected:
        if source[1] == str(session.selected.line):
            session.selected.source = source[2]
    else:
        return text.strip() in ("No locals.", "No symbol table info available.", "<signal handler called>")
    return True


def _remembered(session: _Session, call: Call) -> Call:
    """Make a frame that is shown again share the values printed for it before."""
    known = session.values.setdefault(call.function, {})
    known.update(call.values)
    call.values = known
    return call


def _add_frame(session: _Session, level: int, call: Call) -> None:
    current = session.stacks[-1].calls if session.stacks else []
    if level <= session.level or session.level < 0:
        same = current[level] if level < len(current) else None
        is_same = same is not None and (same.function, same.line) == (call.function, call.line) and not session.thread
        if is_same and (level or session.is_moving):  # `up` and `frame` show one frame again
            session.selected = same
            return
        if session.is_moving:
            session.selected = _remembered(session, call)
            return
        if is_same:  # a second backtrace of the same stop
            for earlier in reversed(session.stacks.pop().calls):
                earlier.values = _remembered(session, earlier).values
                session.stop = earlier
        session.stacks.append(Raised(message=session.thread))
        session.thread = ""
    if not session.stacks[-1].message and call.function in session.values:
        call.values = session.values.pop(call.function) | call.values
    if session.stop and (session.stop.function, session.stop.line) == (call.function, call.line):
        call.source = session.stop.source
    session.stacks[-1].calls.append(call)
    session.level, session.selected = level, call


def _add_value(session: _Session, name: str, value: str) -> None:
    if name in ("Old value", "New value", "Value"):
        session.pending[f"{session.watched} (before)" if name == "Old value" else session.watched] = value
        return
    if session.selected and (session.asked or not name.startswith("$")):
        session.selected.values[session.asked if name.startswith("$") else name] = value


def _finish(session: _Session, lines: list[Line]) -> Iterator[Trace]:
    stacks = session.stacks or ([Raised(calls=[session.stop])] if session.stop else [])
    if not stacks or not any(call.file or "0x" in call.raw for stack in stacks for call in stack.calls):
        return
    # A core file's first line is its innermost frame, which the backtrace then repeats.
    tops = {(stack.calls[0].function, stack.calls[0].line) for stack in stacks[1:]}
    stop = session.stop or stacks[0].calls[0]
    if len(stacks[0].calls) == 1 and (stop.function, stop.line) in tops and not stacks[0].message:
        stacks = stacks[1:]
    first = next((s for s in stacks if (s.calls[0].function, s.calls[0].line) == (stop.function, stop.line)), stacks[0])
    if session.signal:
        first.type, first.message = session.signal.type, session.signal.message
    yield Trace(
        "native",
        link(stacks, first, Relation.THREAD),
        claim(lines[session.start : max(session.end, session.start + 1)]),
    )
