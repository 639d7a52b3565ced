"""A debugger's stop on an exception. An adapter gives the frames as data, so only debugpy's chains need reading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from tracewhy.model import Error, Failure, Frame, PrintedFrame, Relation, Report
from tracewhy.syntax.languages import language_of

# debugpy lists the frames of each earlier exception after those of the stop, outermost first, under its message.
_CHAINED = re.compile(r"\[Chained Exc: (?P<message>.*)\] (?P<name>.+)", re.DOTALL)
_JOINT = re.compile(r"\n\n(The above exception was the direct cause|During handling of the above exception).*\n\n")
_PLACE = re.compile(r'^  File ".*", line (\d+), in (.+)$', re.MULTILINE)
_TYPE = re.compile(r"^([^\s:]+): ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Link:
    """An earlier exception as the adapter prints it, which alone gives its type and how it hangs on the next."""

    text: str
    relation: Relation

    def holds(self, message: str, frame: PrintedFrame) -> bool:
        return self.text.endswith(f": {message}") and (str(frame.line), frame.function) in _PLACE.findall(self.text)


def read_stop(stop: Mapping[str, Any]) -> Report:
    """`stop` is a `Stop` of client/src/protocol.ts."""
    frames = [_printed(frame) for frame in stop.get("frames", ())]
    own = tuple(Frame(frame) for frame in frames if not _CHAINED.fullmatch(frame.function or ""))
    earlier = list(_earlier_errors(frames, stop.get("printed") or ""))
    errors = [Error(stop.get("type"), stop.get("message", ""), own), *earlier]
    errors[-1] = replace(errors[-1], frames_omitted=stop.get("framesOmitted", 0))
    languages = filter(None, (language_of(frame.file or "") for frame in frames))
    family = next((language.family for language in languages), "unknown")
    return Report(failures=(Failure("native" if family == "c" else family, tuple(errors)),))


def _printed(frame: Mapping[str, Any]) -> PrintedFrame:
    return PrintedFrame(
        file=frame.get("file"),
        line=frame.get("line") or None,
        column=frame.get("column") or None,
        function=(frame.get("name") or "").removesuffix(" (Current frame)") or None,
        values=tuple((name, value) for name, value in frame.get("values", ())),
    )


def _earlier_errors(frames: Sequence[PrintedFrame], printed: str) -> Iterator[Error]:
    parts = _JOINT.split(printed)
    links = [
        _Link(text, Relation.CAUSE if "cause" in joint else Relation.CONTEXT)
        for text, joint in zip(parts[-3::-2], parts[-2::-2], strict=True)
    ]
    tagged, index = [], 0
    for frame in frames:
        if chained := _CHAINED.fullmatch(frame.function or ""):
            # Two exceptions in a row may have one message, so the printed places tell where the next one starts.
            message, frame = chained["message"], replace(frame, function=chained["name"])
            index = next((n for n in range(index, len(links)) if links[n].holds(message, frame)), index)
            tagged.append((index, message, frame))
    for parent, ((index, message), run) in enumerate(groupby(tagged, lambda each: each[:2])):
        link = next((each for each in links[index : index + 1] if each.text.endswith(f": {message}")), None)
        named = link and _TYPE.search(link.text)
        calls = tuple(Frame(frame) for _, _, frame in run)[::-1]
        relation = link.relation if link else Relation.CONTEXT
        yield Error(named[1] if named else None, message, calls, relation=relation, parent=parent)
