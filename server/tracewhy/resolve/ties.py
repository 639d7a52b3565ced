"""Settle an ambiguous frame by following its caller's call. It may ask jedi, so it is too slow for `resolve`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from tracewhy.model import Error, Frame, Location, Report, Resolution
from tracewhy.resolve.lines import anchor
from tracewhy.resolve.names import read_name

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

_MOST_QUESTIONS = 5  # for one report


def settle_ties(report: Report, workspace: Workspace) -> Report:
    answers: dict[tuple[Location, str], set[str]] = {}

    def settled(error: Error) -> Error:
        frames = list(error.frames)
        # From the outside in, since a settled frame is the next one's caller.
        for index in reversed(range(len(frames) - 1)):
            frame, call = frames[index], frames[index + 1].location
            name = read_name(frame.printed.function, frame.printed.module).simple
            if frame.resolution is Resolution.AMBIGUOUS and call and name:
                if (call, name) not in answers and len(answers) < _MOST_QUESTIONS:
                    answers[call, name] = _files_called(call, name, workspace)
                frames[index] = _chosen(frame, answers.get((call, name), set()), call, workspace)
        return replace(error, frames=tuple(frames))

    return replace(report, failures=tuple(replace(f, errors=tuple(map(settled, f.errors))) for f in report.failures))


def _files_called(call: Location, name: str, workspace: Workspace) -> set[str]:
    from tracewhy.semantics.imports import ImportGraph

    source, language = workspace.source(call.file), workspace.language(call.file)
    found = re.search(rf"(?<![\w$]){re.escape(name)}\b", source.line(call.line)) if source else None
    if found is None or language is None:
        return set()
    if language.name == "python":
        return {definition.file for definition in workspace.goto(call.file, call.line, found.start())}
    return set(ImportGraph(workspace).imported_by(call.file))


def _chosen(frame: Frame, called: set[str], call: Location, workspace: Workspace) -> Frame:
    files = called.intersection(candidate.file for candidate in frame.candidates)
    if len(files) != 1:
        return frame
    (file,) = files
    return anchor(frame.printed, file, workspace).as_frame(frame.printed, file, f"the call at {call} leads to {file}")
