"""Frame -> place and definition, or the reason why it has none. Nothing here guesses.

A printed path is a key into the project's file list, never a path to open, and only the frames' own files are parsed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from tracewhy.model import Failure, Report
from tracewhy.resolve.placing import Placer

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

__all__ = ["resolve"]


def resolve(report: Report, workspace: Workspace) -> Report:
    """Place every frame of the report."""
    placer = Placer(workspace)
    return replace(report, failures=tuple(_resolve_failure(failure, placer) for failure in report.failures))


def _resolve_failure(failure: Failure, placer: Placer) -> Failure:
    placed = placer.place((frame.printed for error in failure.errors for frame in error.frames), failure.runtime)
    errors = (replace(error, frames=tuple(placed[frame.printed] for frame in error.frames)) for error in failure.errors)
    return replace(failure, errors=tuple(errors))
