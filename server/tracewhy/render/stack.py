"""A call chain as people read it: the project's frames, with the rest folded and counted."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from tracewhy.model import Error, Frame, Origin, Relation
from tracewhy.render.text import shown_name
from tracewhy.text.sentences import count

RELATIONS = {
    Relation.CAUSE: "Caused by",
    Relation.CONTEXT: "While handling",
    Relation.MEMBER: "Containing",
    Relation.SUPPRESSED: "Suppressed",
    Relation.THREAD: "In another thread",
}
_PACKAGE = re.compile(r".*(?:(?:site|dist)-packages|node_modules|gems)/((?:@[^/]+/)?[^/]+?)(?:\.py)?(?:/|$)")
_NAMED_PACKAGES = 3


@dataclass(frozen=True, slots=True)
class Call:
    frame: Frame
    repeats: int

    @property
    def place(self) -> str:
        """In the project where the frame has a place there, and otherwise as printed."""
        printed = self.frame.printed
        if self.frame.location:
            return str(self.frame.location)
        return ":".join(str(part) for part in (printed.file or printed.module, printed.line) if part) or "?"

    @property
    def function(self) -> str:
        definition, printed = self.frame.definition, self.frame.printed.function or ""
        if definition is None:
            return shown_name(printed)
        name = shown_name(definition.qualified_name)
        # A comprehension has a frame of its own, but no definition.
        return name + (f".{printed}" if name and printed.endswith(("comp>", "<genexpr>")) else "")

    @property
    def remark(self) -> str:
        frame = self.frame
        remarks = [f"repeated {count(self.repeats, 'more time')}"] if self.repeats else []
        if frame.location is None:
            remarks.append(frame.reason)
        elif not frame.line_is_certain:
            remarks.append("the printed line is gone")
        elif frame.moved and frame.printed.line:
            remarks.append(f"was line {frame.printed.line}")
        return "; ".join(filter(None, remarks))


@dataclass(frozen=True, slots=True)
class Gap:
    frames: int
    text: str


def fold(error: Error, limit: int) -> list[Call | Gap]:
    """At most `limit` rows and a count of the rest, innermost first."""
    rows: list[Call | Gap] = []
    for foreign, group in groupby(error.frames, key=_is_foreign):
        frames = list(group)
        if foreign:
            rows.append(_gap(frames))
            continue
        for _, same in groupby(
            frames, key=lambda frame: (frame.printed.file, frame.printed.line, frame.printed.function)
        ):
            copies = list(same)
            rows.append(Call(copies[0], _calls(copies) - 1))
    if len(rows) == limit + 1:
        limit += 1  # the count would take the room of the row that it stands for
    left_out = error.frames_omitted + sum(r.frames if isinstance(r, Gap) else 1 + r.repeats for r in rows[limit:])
    return rows[:limit] + ([Gap(left_out, count(left_out, "more frame"))] if left_out else [])


def _is_foreign(frame: Frame) -> bool:
    return frame.plumbing or frame.origin is Origin.DEPENDENCY


def _calls(frames: list[Frame]) -> int:
    return sum(1 + frame.printed.repeats for frame in frames)


def _gap(frames: list[Frame]) -> Gap:
    paths = ((frame.printed.file or "").replace("\\", "/") for frame in frames)
    packages = list(dict.fromkeys(found[1] for path in paths if (found := _PACKAGE.match(path))))
    where = "dependencies" if any(frame.origin is Origin.DEPENDENCY for frame in frames) else "framework plumbing"
    names = ", ".join(packages[:_NAMED_PACKAGES] + ["..."] * (len(packages) > _NAMED_PACKAGES))
    return Gap(_calls(frames), f"{count(_calls(frames), 'frame')} in {where}" + (f" ({names})" if names else ""))
