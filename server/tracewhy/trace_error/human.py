"""The `trace-error` report as text."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.render.text import one_line
from tracewhy.trace_error import RESOLUTIONS, Json


def render(result: Json, *, quiet: bool) -> str:
    counts = result["counts"]
    lines = ["Stack-trace frames", "", f"  source: {one_line(result['source'])}"]
    if "header" in result:
        lines.append(f"  error:  {one_line(result['header'])}")
    lines.append("")
    if result["frames"]:
        shown = ["frames", *RESOLUTIONS, *(name for name in ("frames_omitted", "unparsed_lines") if counts[name])]
        lines += [line for frame in result["frames"] for line in _frame(frame)]
        lines += ["", "  " + " | ".join(f"{name.replace('_', ' ')} {counts[name]}" for name in shown)]
    else:
        lines.append("No stack frames recognised.")
    return "\n".join(lines if quiet else [*lines, "", result["reason"]]) + "\n"


def _frame(frame: Json) -> Iterator[str]:
    place = ":".join(str(frame[field]) for field in ("file", "line") if field in frame) or "<no location>"
    state = f"{frame['origin']}/{frame['resolution']}".replace("_", "-")
    yield "  " + one_line(f"[{frame['index']}] {frame.get('function', '<anonymous>')} {place} [{state}]")
    for candidate in frame["candidates"]:
        name = ".".join(candidate[field] for field in ("symbol", "member") if field in candidate)
        yield "        " + one_line(f"-> {candidate['file']}:{candidate['line']} {name} ({candidate['kind']})")
    if frame["candidates_omitted"]:
        yield f"        -> and {frame['candidates_omitted']} more"
    if frame["resolution"] != "resolved" or "line_mismatch" in frame:
        yield "        " + one_line(frame["reason"])
