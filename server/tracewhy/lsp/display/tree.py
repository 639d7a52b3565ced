"""An explanation as the nodes of the extension's view, ready to draw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from tracewhy.lsp.display import words
from tracewhy.lsp.state.explanation import TOP_SUSPECTS, Explanation, Ranked
from tracewhy.model import Error, Failure, Frame, Origin, Verdict
from tracewhy.render import answer, stack
from tracewhy.render.text import percent, shown_name
from tracewhy.text.sentences import count

Node = dict[str, Any]  # `Node` in client/src/protocol.ts

_NAME_SEPARATORS = {"unittest": ".", "vitest": " > ", "jest": " › "}


def tree(explanation: Explanation) -> list[Node]:
    stories = explanation.stories
    if len(stories) == 1:
        nodes = _story(explanation)
    else:
        nodes = [_cause(replace(explanation, chosen=n), is_chosen=n == explanation.chosen) for n in range(len(stories))]
    if omitted := stories[0].failures_omitted:
        nodes.append(_note(f"{count(omitted, 'more failure')} left out"))
    findings = dict.fromkeys(filter(None, map(answer.finding, stories)))
    notes = dict.fromkeys(note for story in stories for note in answer.caveats(story))
    return [*map(_note, findings), *nodes, *map(_note, notes)]


def _cause(explanation: Explanation, *, is_chosen: bool) -> Node:
    report = explanation.report
    tests = sum(failure.test is not None for failure in report.failures)
    size = count(tests, "test") if tests else count(sum(each.occurrences for each in report.failures), "time")
    return {
        "kind": "cause",
        "label": words.title(report),
        "description": size,
        "tooltip": words.sentence(report.summary, 1000) or words.title(report),
        "cause": explanation.chosen,
        "chosen": is_chosen,
        "children": _story(explanation),
        "expanded": bool(report.summary),
    }


def _story(explanation: Explanation) -> list[Node]:
    report = explanation.report
    nodes = []
    if not report.summary:
        advice = "Explain it again" if explanation.is_restored else "Click the row above"
        nodes += [_note(f"Not ranked. {advice} to rank it.")] * (not explanation.ranking)
    elif doubt := words.doubt(report):
        nodes.append(_note(doubt))
    elif answer.lacks_cause(report):
        nodes.append(_note(f"{answer.NO_CAUSE}. These are places to start."))
    suspects = [_suspect(ranked) for ranked in explanation.suspects()]
    nodes += suspects[:TOP_SUSPECTS]
    if rest := suspects[TOP_SUSPECTS:]:
        nodes.append({"kind": "folded", "label": count(len(rest), "more suspect"), "children": rest})
    if report.summary and (report.verdict is Verdict.CANNOT_TELL or answer.lacks_cause(report)):
        nodes.append({"kind": "assistant", "label": "Ask the assistant"})
    is_alone = len(explanation.stories) == len(report.failures) == 1
    return nodes + [_failure(explanation, failure, is_alone=is_alone) for failure in report.failures]


def _failure(explanation: Explanation, failure: Failure, *, is_alone: bool) -> Node:
    first, *linked = failure.errors
    children = list(_frames(explanation, first))
    for error in linked:
        label = f"{stack.RELATIONS[error.relation] if error.relation else 'Also'}: {words.headline(error)}"
        frames = list(_frames(explanation, error))
        children.append({"kind": "stack", "label": label, "children": frames, "expanded": is_alone})
    is_titled = words.headline(first) == words.title(explanation.report)
    node: Node = {
        "kind": "stack",
        "label": "Call stack" if is_titled else words.headline(first),
        "description": f"{failure.occurrences:,} times" if failure.occurrences > 1 else "",
        "tooltip": words.headline(first, 1000),
        "children": children,
        "expanded": is_alone,
    }
    if test := failure.test:
        name = test.name.rpartition(_NAME_SEPARATORS.get(test.runner, "::"))[2]
        node |= {"kind": "test", "label": words.plain(name), "tooltip": f"{words.plain(test.name)}\n{node['tooltip']}"}
    return node


def _suspect(ranked: Ranked) -> Node:
    """The place comes first, since a narrow side bar cuts off the rest."""
    suspect, mark = ranked.suspect, ranked.mark
    name = shown_name(suspect.function)
    state = "stale" if mark.stale else percent(suspect.confidence)
    return {
        "kind": "suspect",
        "label": f"{ranked.rank}. {_place(suspect.file, mark.line)}",
        "description": f"{state} · {words.short_name(suspect.definition)}" if name else state,
        "tooltip": words.sentence(f"{name and f'{name} at '}{suspect.file}:{mark.line}: {suspect.summary}"),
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
    name = shown_name(frame.definition.qualified_name if frame.definition else frame.printed.function or "")
    node: Node = {"description": words.plain(name, 80), "tooltip": words.sentence(frame.reason or frame.printed.raw)}
    if frame.location:
        mark = explanation.mark_line(frame.location)
        node["description"] += " (moved)" * frame.moved
        return node | {"kind": "frame", "label": _place(frame.location.file, mark.line), "location": mark.location}
    if place := _place((frame.printed.file or "").replace("\\", "/"), frame.printed.line):
        return node | {"kind": "unplaced", "label": place}
    return node | {"kind": "unplaced", "label": words.function_of(frame), "description": ""}


def _place(file: str, line: int | None) -> str:
    name = words.plain(PurePosixPath(file).name)
    return f"{name}:{line}" if name and line else name


def _note(text: str) -> Node:
    return {"kind": "note", "label": words.sentence(text), "tooltip": words.sentence(text, 1000)}
