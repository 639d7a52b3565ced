"""Frame -> place and definition, or the reason why it has none. Nothing here guesses.

A printed path is a key into the project's file list, never a path to open, and only the frames' own files are parsed.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from tracewhy.model import Detected, Error, Frame, Report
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
    return replace(report, failures=tuple(failures), frameworks=frameworks)


def _mark_plumbing(error: Error, frameworks: Collection[Detected], workspace: Workspace) -> Error:
    def passes_through(frame: Frame) -> bool:
        source = workspace.source(frame.location.file) if frame.location else None
        if not (source and frame.location and frame.definition):
            return False
        return is_plumbing(frameworks, frame.location.file, source.line(frame.location.line), frame.definition.name)

    # The innermost frame passed nothing on: it is what failed.
    callers = (replace(frame, plumbing=True) if passes_through(frame) else frame for frame in error.frames[1:])
    return replace(error, frames=(*error.frames[:1], *callers))
