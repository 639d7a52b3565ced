"""Frame -> place and definition, or the reason why it has none. Nothing here guesses.

A printed path is a key into the project's file list, never a path to open, and only the frames' own files are parsed.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from tracewhy.model import Detected, Error, Failure, Frame, Report
from tracewhy.resolve.placing import Placer
from tracewhy.resolve.ties import settle_ties
from tracewhy.workspace import Workspace
from tracewhy.workspace.frameworks import detect, is_plumbing

__all__ = ["resolve", "settle_ties"]


def resolve(report: Report, workspace: Workspace) -> Report:
    """Place every frame, and detect the project's frameworks unless the report already names them."""
    frameworks = report.frameworks or detect(workspace)
    placer = Placer(workspace)
    failures = []
    for failure in report.failures:
        printed = (frame.printed for error in failure.errors for frame in error.frames)
        placed = placer.place(printed, failure.runtime, failure.test.name if failure.test else "")
        errors = (replace(error, frames=tuple(placed[f.printed] for f in error.frames)) for error in failure.errors)
        failures.append(replace(failure, errors=tuple(_mark_plumbing(e, frameworks, workspace) for e in errors)))
    return replace(report, failures=tuple(_without_logs(f, workspace) for f in failures), frameworks=frameworks)


def _without_logs(failure: Failure, workspace: Workspace) -> Failure:
    """`go test` prints `t.Log` like `t.Error`. The source tells them apart, and what was only logged becomes a note."""

    def is_logged(error: Error) -> bool:
        place = error.frames[0].location if len(error.frames) == 1 and not error.type else None
        source = workspace.source(place.file) if place else None
        return bool(place and source and re.match(r"\s*[\w.()]+\.Logf?\(", source.line(place.line)))

    logged = [error for error in failure.errors if is_logged(error)] if failure.runtime == "go" else []
    if len(logged) in (0, len(failure.errors)):
        return failure
    first, *others = (error for error in failure.errors if not is_logged(error))
    first = replace(first, relation=None, parent=None, notes=tuple(error.message for error in logged))
    test = failure.test
    if test and is_logged(failure.errors[0]):
        test = replace(test, expected=None, actual=None, detail=first.message)
    return replace(failure, errors=(first, *others), test=test)


def _mark_plumbing(error: Error, frameworks: Collection[Detected], workspace: Workspace) -> Error:
    def passes_through(frame: Frame) -> bool:
        source = workspace.source(frame.location.file) if frame.location else None
        if not (source and frame.location and frame.definition):
            return False
        return is_plumbing(frameworks, frame.location.file, source.line(frame.location.line), frame.definition.name)

    # The innermost frame passed nothing on: it is what failed.
    callers = (replace(frame, plumbing=True) if passes_through(frame) else frame for frame in error.frames[1:])
    return replace(error, frames=(*error.frames[:1], *callers))
