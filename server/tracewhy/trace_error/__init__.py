"""Placed frames in the shape of `fallow trace-error`. Scripts depend on that shape, so no field is added or renamed."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from tracewhy.model import Frame, Report
from tracewhy.text.sentences import count
from tracewhy.trace_error.frames import describe
from tracewhy.workspace import Workspace

MAX_INPUT_BYTES = 1_048_576
MAX_FRAMES = 256
ORIGINS = ("in_project", "node_modules", "out_of_corpus")
RESOLUTIONS = ("resolved", "ambiguous", "not_found", "not_attempted")

Json = dict[str, Any]

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def to_dict(report: Report, text: str, source: str, workspace: Workspace) -> Json:
    """`report` is the placed report of `text`, and `source` says where that came from."""
    trimmed = (_COLOUR.sub("", line).strip() for line in text.split("\n"))
    lines = {number: line for number, line in enumerate(trimmed, 1) if line}
    by_line = _frames_by_line(report, lines)
    frames = [frame for number in sorted(by_line) for frame in by_line[number]]
    first = next(iter(lines), None)
    header = {"header": lines[first]} if first and first not in by_line else {}
    described = [{"index": index, **describe(frame, workspace)} for index, frame in enumerate(frames[:MAX_FRAMES])]
    tally = Counter(frame[field] for frame in described for field in ("origin", "resolution"))
    counts = {
        "frames": len(described),
        "frames_omitted": len(frames) - len(described),
        **{name: tally[name] for name in ORIGINS + RESOLUTIONS},
        "unparsed_lines": len(lines.keys() - by_line.keys()) - len(header),
    }
    reason = _summary(counts, len(lines))
    return {"schema_version": "1", "source": source, **header, "frames": described, "counts": counts, "reason": reason}


def failure(message: str, **details: str) -> Json:
    return {"error": True, "message": message, "exit_code": 2, **details}


def _frames_by_line(report: Report, lines: dict[int, str]) -> dict[int, list[Frame]]:
    by_line: dict[int, list[Frame]] = {}
    for found in report.failures:
        for error in found.errors:
            # One line of a JSON log holds a whole trace, in the order that its runtime prints.
            for frame in reversed(error.frames) if found.runtime == "python" else error.frames:
                by_line.setdefault(frame.printed.input_line or 0, []).append(frame)
    # The parser groups repeated failures; here every copy is listed.
    by_text = {lines[number]: frames for number, frames in by_line.items() if number in lines}
    return {number: by_text[line] for number, line in lines.items() if line in by_text} | by_line


def _summary(counts: dict[str, int], lines: int) -> str:
    if not lines:
        return "no stack frames in the input"
    if not counts["frames"]:
        return f"no stack frames recognised in {lines} non-blank input line{'s' * (lines != 1)}"
    tally = ", ".join(f"{counts[name]} {name.replace('_', ' ')}" for name in RESOLUTIONS)
    parts = [f"{count(counts['frames'], 'frame')}: {tally}"]
    if omitted := counts["frames_omitted"]:
        parts.append(f"{count(omitted, 'further frame')} omitted")
    if unparsed := counts["unparsed_lines"]:
        parts.append(f"{count(unparsed, 'further input line')} not recognised as a frame")
    return "; ".join(parts)
