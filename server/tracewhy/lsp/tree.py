"""An explanation as the nodes of the extension's view, ready to draw."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from tracewhy.lsp import words
from tracewhy.lsp.explanation import TOP_SUSPECTS, Explanation, Ranked
from tracewhy.model import Error, Frame, Origin
from tracewhy.render import answer
from tracewhy.render.text import percent, shown_name
from tracewhy.text.sentences import count

Node = dict[str, Any]  # `Node` in client/src/protocol.ts


def tree(explanation: Explanation) -> list[Node]:
    report = explanation.report
    nodes = []
    if not explanation.ranking and (doubt := words.doubt(report)):
        nodes.append(_note(doubt if report.summary else "Ranking did not finish."))
    elif answer.lacks_cause(report):
        nodes.append(_note(f"{answer.NO_CAUSE}. These are places to start."))
    suspects = [_suspect(ranked) for ranked in explanation.suspects()]
    nodes += suspects[:TOP_SUSPECTS]
    if rest := suspects[TOP_SUSPECTS:]:
        nodes.append({"kind": "folded", "label": count(len(rest), "more suspect"), "children": rest})
    for failure in report.failures:
        for error in failure.errors:
            alone = len(report.failures) == len(failure.errors) == 1
            repeats = f"{failure.occurrences} times" if failure.occurrences > 1 and not error.relation else ""
            nodes.append(
                {
                    "kind": "stack",
                    "label": "Call stack" if alone else words.headline(error),
                    "description": error.relation or repeats,
                    "children": list(_frames(explanation, error)),
                    "expanded": error is report.failures[0].errors[0],
                }
            )
    if report.failures_omitted:
        nodes.append(_note(f"{count(report.failures_omitted, 'more failure')} left out"))
    return nodes + [_note(notice) for notice in report.notices]


def _suspect(ranked: Ranked) -> Node:
    suspect, mark = ranked.suspect, ranked.mark
    name = shown_name(suspect.function)
    state = "stale" if mark.stale else percent(suspect.confidence)
    return {
        "kind": "suspect",
        "label": f"{ranked.rank}. {words.short_name(suspect.definition)}",
        "description": f"{state} · {words.plain(PurePosixPath(suspect.file).name)}:{mark.line}",
        "tooltip": words.plain(f"{name and f'{name} at '}{suspect.file}:{mark.line}: {suspect.summary}"),
        "band": "stale" if mark.stale else suspect.band,
        "rank": ranked.rank,
        "location": mark.location,
    }


def _frames(explanation: Explanation, error: Error) -> Iterator[Node]:
    for folded, run in groupby(error.frames, lambda frame: frame.origin is Origin.DEPENDENCY or frame.plumbing):
        nodes = [_frame(explanation, frame) for frame in run]
        if folded:
            yield {"kind": "folded", "label": count(len(nodes), "library frame"), "children": nodes}
        else:
            yield from nodes
    if error.frames_omitted:
        yield _note(f"{count(error.frames_omitted, 'frame')} left out")


def _frame(explanation: Explanation, frame: Frame) -> Node:
    label = words.short_name(frame.definition) if frame.definition else words.function_of(frame)
    node: Node = {"label": label, "tooltip": words.plain(frame.reason or frame.printed.raw)}
    if frame.location:
        mark = explanation.mark_line(frame.location)
        place = f"{PurePosixPath(frame.location.file).name}:{mark.line}{' (moved)' if frame.moved else ''}"
        return node | {"kind": "frame", "description": words.plain(place), "location": mark.location}
    name = PurePosixPath((frame.printed.file or "").replace("\\", "/")).name
    place = f"{name}:{frame.printed.line}" if name and frame.printed.line else name
    return node | {"kind": "unplaced", "description": words.plain(place)}


def _note(text: str) -> Node:
    return {"kind": "note", "label": words.plain(text.replace("`", "")), "tooltip": words.plain(text, 1000)}
