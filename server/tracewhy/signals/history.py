"""Signals from history: what was edited and not committed, what this branch changed, and recent commits."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition, Location
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Edited, History
from tracewhy.signals.signal import Observation, Observations, Signal
from tracewhy.syntax.languages import is_test, language_of
from tracewhy.workspace.git.history import RECENT_COMMITS, Change

_EDITED_FILES = 12
_FEW_EDITS = 20  # definitions
_FRESH_COMMITS = 5  # what these changed is a candidate even when nothing else points to it
_FIX = re.compile(r"\b(?:fix|bug|crash|regression|revert|hotfix)", re.IGNORECASE)


def freshly_changed(case: Case) -> Iterator[Definition]:
    # Where nothing ties the failure to the project, an edit is no evidence.
    for _, touched, _ in _edits(case) if case.frames or case.since else ():
        yield from touched if len(touched) <= _FEW_EDITS else ()
    for path, blame in case.recent_blame.items():
        fresh = (
            unit_at(case.workspace, path, n)
            for n, change in sorted(blame.items())
            if change.commits_ago < _FRESH_COMMITS
        )
        yield from case.search.first(15, "freshly changed definitions of one file", dict.fromkeys(fresh))


def edits(case: Case, candidates: Sequence[Definition]) -> Observations:
    for signal, touched, strength in _edits(case):
        for definition in filter(touched.__contains__, candidates):
            line = min(touched[definition], key=lambda line: Location(definition.file, line) not in case.lines_involved)
            yield Observation(signal, definition, strength, (Location(definition.file, line), case.since), line)


def commits(case: Case, candidates: Sequence[Definition]) -> Observations:
    for d in candidates:
        if changes := case.workspace.history.changes_to(d.file):
            yield Observation(History.FILE, d, _recency(changes[0]))
        if not (blame := case.recent_blame.get(d.file)):
            continue
        marked = {at.line for at in case.lines_involved if at.file == d.file and d.first_line <= at.line <= d.last_line}
        lines = range(d.first_line, d.last_line + 1) if d.is_callable else sorted(marked) or [d.line]
        if not (changed := {line: blame[line] for line in lines if line in blame}):
            continue
        line = min(changed, key=lambda line: (changed[line].commits_ago, line not in marked, line))
        newest, distinct = changed[line], set(changed.values())
        yield Observation(History.RECENT, d, _recency(newest), _facts(d, line, newest), line)
        yield Observation(History.DAYS, d, 1 / (1 + max(newest.days_ago, 0) / 7), _facts(d, line, newest))
        yield Observation(
            History.CHURN,
            d,
            math.log2(1 + len(distinct)) / 3,
            (len(distinct), RECENT_COMMITS) if len(distinct) > 2 else None,
        )
        if fixes := [change for change in distinct if _FIX.search(change.commit.subject)]:
            lately = sorted(change.commit.subject for change in fixes if _is_fresh(change))
            yield Observation(History.FIXES, d, math.log2(1 + len(fixes)) / 2, lately[:1] or None)
        for line in sorted(marked & changed.keys()):
            yield Observation(History.LINE, d, _recency(changed[line]), _facts(d, line, changed[line]), line)


def _edits(case: Case) -> Iterator[tuple[Signal, dict[Definition, list[int]], float]]:
    """For each kind of edit, the touched definitions with their lines. The fewer there are, the more each counts."""
    workspace, history = case.workspace, case.workspace.history
    history.wait()
    earlier = (Edited.SINCE, history.resolve(case.since)) if case.since else (Edited.BRANCH, history.branch_point)
    for signal, base in (pair for pair in ((Edited.UNCOMMITTED, history.head), earlier) if pair[1]):
        assert base
        changed = history.uncommitted() if signal is Edited.UNCOMMITTED else history.files_changed_since(base)
        others = sorted(path for path in changed if language_of(path) and not is_test(path))
        paths = dict.fromkeys([*(path for path in case.files_involved if path in changed), *others])
        touched: dict[Definition, list[int]] = {}
        for path in case.search.first(_EDITED_FILES, "edited files", paths):
            for line in case.search.first(
                2000, "edited lines of one file", sorted(history.lines_changed_since(base, path))
            ):
                if (text := workspace.line(path, line).strip()) and not text.startswith(("#", "//")):
                    touched.setdefault(unit_at(workspace, path, line), []).append(line)
        yield signal, touched, min(1.0, 3 / max(len(touched), len(others), 1)) ** 0.4


def _recency(change: Change) -> float:
    return 1 - math.log(1 + change.commits_ago) / math.log(2 * RECENT_COMMITS)


def _is_fresh(change: Change) -> bool:
    """An older change still counts a little, but telling of it would only be noise."""
    return change.commits_ago < 10 and change.days_ago <= 60


def _facts(definition: Definition, line: int, change: Change) -> tuple[object, ...] | None:
    # Under `bisect` the checkout is the culprit, so a count of commits back would not be the reader's.
    commit = change.commit
    return (
        (Location(definition.file, line), commit.date[:10], commit.id[:8], commit.subject)
        if _is_fresh(change)
        else None
    )


FINDERS = (freshly_changed,)
DESCRIBERS = (edits, commits)
