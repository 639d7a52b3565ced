"""Find a frame's line and definition in one file, also after the code has moved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from tracewhy.model import Definition, DefinitionKind, Frame, Location, Origin, PrintedFrame, Resolution
from tracewhy.resolve.names import Name, read_name
from tracewhy.resolve.paths import extension
from tracewhy.syntax.languages import PARSED_EXTENSIONS, SCRIPT_EXTENSIONS

if TYPE_CHECKING:
    from tracewhy.syntax.source import Source
    from tracewhy.workspace import Workspace

# Elsewhere definitions are found by pattern, which is too rough to overrule a printed line.
_PARSED = PARSED_EXTENSIONS | {""}
_SIMILAR = 0.72
_DISTINCTIVE_ECHO = 16  # characters, without spaces
_LONGEST_ECHO = 400


class Fit(IntEnum):
    """How well a file's text bears out a frame."""

    CONTRADICTED = -1
    UNKNOWN = 0  # the frame has nothing to check
    FUNCTION = 1  # the function is there, but not the line
    LINE = 2  # the printed line lies in the printed function, or resembles the echo
    ECHO = 3


@dataclass(frozen=True, slots=True)
class Anchor:
    fit: Fit
    reason: str
    line: int | None = None
    definition: Definition | None = None
    line_is_certain: bool = True

    def as_frame(self, printed: PrintedFrame, file: str, why_this_file: str) -> Frame:
        return Frame(
            printed,
            Origin.IN_PROJECT,
            Resolution.RESOLVED if self.definition else Resolution.NOT_FOUND,
            "; ".join(filter(None, (why_this_file, self.reason))),
            Location(file, self.line) if self.line else None,
            self.definition,
            moved=None not in (printed.line, self.line) and self.line != printed.line,
            line_is_certain=self.line_is_certain,
        )


def anchor(frame: PrintedFrame, path: str, workspace: Workspace) -> Anchor:
    source = workspace.source(path)
    if source is None:
        return Anchor(Fit.CONTRADICTED, workspace.oversize(path) or f"{path} cannot be read as text")
    name = read_name(frame.function, frame.module)
    if frame.function in ("eval", "anonymous") and extension(path) in SCRIPT_EXTENSIONS:
        name = Name()  # what engines call code that was made from a string
    echo = _echo(frame)
    in_range = frame.line is not None and 1 <= frame.line <= len(source.lines)
    if name.simple and name.simple not in source.text and not echo:
        line = frame.line if in_range else None
        # V8 names an unnamed callback after the property that it was called through: `Timeout._onTimeout`.
        if line and name.owner and extension(path) in SCRIPT_EXTENSIONS:
            here = workspace.outline(path).at(line)
            if here.kind is DefinitionKind.LAMBDA:
                return Anchor(Fit.UNKNOWN, f"line {line} is in an unnamed function", line, here)
        return Anchor(Fit.CONTRADICTED, f"{path} has no `{name.simple}`", line, line_is_certain=False)
    file = _File(path, source, workspace, name, frame.line or 0)
    if echo and (found := file.by_echo(echo)):
        return found
    return file.by_name(in_range, echo_is_missing=bool(echo), line_was_printed=frame.line is not None)


def _echo(frame: PrintedFrame) -> str:
    return _squeeze((frame.source or "").strip().partition("\n")[0])[:_LONGEST_ECHO]


def _squeeze(line: str) -> str:
    """Spacing and the kind of quotes change with formatters, and with the chat that carried the trace."""
    return "".join(line.split()).replace("'", '"')


@lru_cache(maxsize=8)
def _squeezed(source: Source) -> list[str]:
    return [_squeeze(line) for line in source.lines]


def _contains(definition: Definition, line: int) -> bool:
    return definition.first_line <= line <= definition.last_line


class _File:
    """One file, searched for one frame. `line` is the printed one, or 0 if there is none."""

    def __init__(self, path: str, source: Source, workspace: Workspace, name: Name, line: int) -> None:
        self.path, self.source, self.lines, self.name, self.line = path, source, source.lines, name, line
        self.outline = workspace.outline(path)
        self.named = self._named()

    def _named(self) -> list[Definition]:
        if not self.name.simple:
            return []
        named = [d for d in self.outline.named(self.name.simple) if d.kind is not DefinitionKind.VARIABLE]
        owned = [d for d in named if d.owner.rpartition(".")[2] == self.name.owner]
        # A runtime may print the receiver's class, so the line outweighs the owner.
        return owned + [d for d in named if d not in owned and _contains(d, self.line)] if owned else named

    def by_echo(self, echo: str) -> Anchor | None:
        if self._echoes(self.line, echo) and (self._in_named(self.line) or not self.named):
            return self._at(self.line, Fit.ECHO if self.named or len(echo) > 5 else Fit.LINE, "the echoed line matches")
        inside = sorted({n for d in self.named for n in range(d.first_line, d.last_line + 1)})
        if hits := [n for n in inside if self._echoes(n, echo)]:
            return self._moved(hits, Fit.ECHO)
        if similar := self._most_similar(inside, echo):
            return self._resembling(similar)
        if self._echoes(self.line, echo):
            return None  # Python echoed a file that had changed since the code was loaded
        start = echo[:20].rstrip(".…")
        hits = [
            n for n, line in enumerate(_squeezed(self.source), 1) if line.startswith(start) and self._echoes(n, echo)
        ]
        if self.name.is_top_level:
            hits = [n for n in hits if not self._in_function_body(n)]
        if hits and not self.name.simple:
            return self._moved(hits, Fit.LINE if len(echo) >= _DISTINCTIVE_ECHO else Fit.FUNCTION)
        if len(hits) == 1 and len(echo) >= _DISTINCTIVE_ECHO and not self.named:
            return self._moved(hits, Fit.LINE)  # the function was renamed
        nearby = range(max(1, self.line - 20), min(len(self.lines), self.line + 20) + 1)
        if not self.named and (similar := self._most_similar(nearby, echo)):
            return self._resembling(similar, Fit.FUNCTION)
        return None

    def by_name(self, in_range: bool, *, echo_is_missing: bool, line_was_printed: bool) -> Anchor:
        simple = self.name.simple
        if in_range and self._in_named(self.line):
            if echo_is_missing:
                return self._at(self.line, Fit.FUNCTION, f"the echoed line is no longer in `{simple}`", certain=False)
            return self._at(self.line, Fit.LINE, f"line {self.line} is in `{simple}`")
        if len(self.named) > 1 and not line_was_printed and extension(self.path) == "py":
            return Anchor(Fit.FUNCTION, f"no line was printed, and {len(self.named)} functions are named `{simple}`")
        if self.named and (echo_is_missing or not in_range or self._line_is_stale()):
            nearest = min(self.named, key=lambda d: min(abs(d.first_line - self.line), abs(d.last_line - self.line)))
            why = f"line {self.line} is no longer in it" if line_was_printed else "no line was printed"
            return Anchor(Fit.FUNCTION, f"found `{simple}` by name; {why}", nearest.line, nearest, False)
        if echo_is_missing:
            what = f"neither `{simple}` nor the echoed line" if simple else "no line like the echoed one"
            return Anchor(Fit.CONTRADICTED, f"{self.path} holds {what}")
        if in_range:
            mentioned = bool(simple) and not self.named and self._mentions_name()
            return self._at(self.line, Fit.FUNCTION if self.named or mentioned else Fit.UNKNOWN, "")
        if line_was_printed:
            return Anchor(Fit.CONTRADICTED, f"{self.path} has only {len(self.lines)} lines")
        return Anchor(Fit.UNKNOWN, "no line was printed")

    def _line_is_stale(self) -> bool:
        if extension(self.path) not in _PARSED:
            return False
        here = self.outline.at(self.line)
        # Compilers put bridge methods on the line of their class.
        return not (here.kind is DefinitionKind.CLASS and here.line == self.line) and not self._mentions_name()

    def _mentions_name(self) -> bool:
        """Whether the function around the line got its printed name from its own first line: `on("x", run = () =>`."""
        here = self.outline.at(self.line)
        return here.is_callable and (self.name.simple or "") in self.lines[here.line - 1].partition("(")[0].split()

    def _echoes(self, number: int, echo: str) -> bool:
        if not 1 <= number <= len(self.lines):
            return False
        line = _squeeze(self.lines[number - 1])
        # A terminal or a logger may have cut a long echo short.
        return line == echo or (len(echo) >= 30 and line.startswith(echo.rstrip(".…")))

    def _most_similar(self, numbers: Iterable[int], echo: str) -> int | None:
        from difflib import SequenceMatcher

        matcher = SequenceMatcher(b=echo, autojunk=False)
        best, best_ratio = None, _SIMILAR
        for number in sorted(numbers, key=lambda n: abs(n - self.line)):
            if number <= len(self.lines):
                matcher.set_seq1(_squeeze(self.lines[number - 1])[:_LONGEST_ECHO])
                if matcher.real_quick_ratio() > best_ratio < matcher.quick_ratio() and matcher.ratio() > best_ratio:
                    best, best_ratio = number, matcher.ratio()
        return best

    def _in_named(self, line: int) -> bool:
        return any(_contains(definition, line) for definition in self.named)

    def _in_function_body(self, line: int) -> bool:
        here = self.outline.at(line)
        return here.is_callable and here.kind is not DefinitionKind.LAMBDA and line > here.line

    def _moved(self, hits: list[int], fit: Fit) -> Anchor:
        line = min(hits, key=lambda n: abs(n - self.line))
        how = f"moved from {self.line} to" if self.line else "is at line"
        return self._at(line, fit, f"the echoed line {how} {line}", certain=len(hits) == 1)

    def _resembling(self, line: int, fit: Fit = Fit.LINE) -> Anchor:
        return self._at(line, fit, f"the echoed line has changed; line {line} is most like it", certain=fit is Fit.LINE)

    def _at(self, line: int, fit: Fit, reason: str, *, certain: bool = True) -> Anchor:
        around = [d for d in self.named if _contains(d, line) and d.is_callable]
        if around and not self.name.is_closure:
            return Anchor(fit, reason, line, max(around, key=lambda d: d.first_line), certain)
        return Anchor(fit, reason, line, self.outline.at(line), certain)
