"""text -> parse -> resolve -> diagnose -> signals and mistakes -> rank -> advise -> Report"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tracewhy.model import Report
from tracewhy.parse import parse, unread_frames
from tracewhy.resolve import resolve
from tracewhy.workspace import Project, Workspace, find_root
from tracewhy.workspace.secrets import with_secrets

if TYPE_CHECKING:
    from tracewhy.recording import Recording


def locate(source: str | Report, workspace: Workspace) -> Report:
    """Read the failures and place their frames. It needs neither jedi, the index nor history, so it is quick."""
    report = parse(source) if isinstance(source, str) else source
    notices = dict.fromkeys((*report.notices, *unread_frames(report.prose)))  # a report may be located again
    return resolve(replace(report, notices=tuple(notices)), workspace)


def rank(
    report: Report,
    workspace: Workspace,
    *,
    since: str | None = None,
    coverage: Path | None = None,
    recording: Recording | None = None,
    cancelled: Callable[[], bool] = bool,
) -> Report:
    """Add suspects, a verdict and advice to a located report. `coverage` is a file that another tool wrote."""
    workspace.history.read_ahead()
    from tracewhy.analysis import analyse
    from tracewhy.guard import Guard
    from tracewhy.recording import Recording
    from tracewhy.recording.coverage import load
    from tracewhy.resolve.ties import settle_ties

    if since:
        workspace.history.resolve(since)
    recording = recording or Recording()
    report, lines = settle_ties(report, workspace), load(workspace, recording.lines or coverage)
    workspace.index.refresh()  # first, so that indexing a big project is not held against the deadline
    return analyse(report, workspace, recording, lines, since, Guard(cancelled))


def load() -> None:
    """Import what ranking needs, which is otherwise left until it is asked for."""
    from tracewhy import analysis  # noqa: F401
    from tracewhy.mistakes import load_rules

    load_rules()


def explain(
    source: str | Report,
    root: str | os.PathLike[str] | None = None,
    *,
    since: str | None = None,
    coverage: Path | None = None,
) -> Report:
    with Project(find_root(Path.cwd()) if root is None else Path(root)) as project:
        workspace = project.snapshot()
        return with_secrets(rank(locate(source, workspace), workspace, since=since, coverage=coverage), workspace)
