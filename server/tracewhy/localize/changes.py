"""Signals from history: what was edited and not committed, what this branch changed, and recent commits."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.search import unit_at
from tracewhy.model import Definition
from tracewhy.syntax.languages import is_test, language_of
from tracewhy.workspace.git.history import RECENT_COMMITS, Change

_BLAMED_FILES = 6
_EDITED_FILES = 12
_FRESH_COMMITS = 5  # what these changed is a candidate even when nothing else points to it
_FIX = re.compile(r"\b(?:fix|bug|crash|regression|revert|hotfix)", re.IGNORECASE)


def read_changes(inquiry: Inquiry, shortlist: Sequence[Definition], since: str | None) -> None:
    history = inquiry.workspace.history
    history.wait()
    if not history.head:
        return
    likely = list(dict.fromkeys(definition.file for definition in shortlist if not is_test(definition.file)))
    _edits(inquiry, likely, history.head, history.uncommitted(), "edits.uncommitted", "has an uncommitted edit")
    if since:
        commit = history.resolve(since)
        _edits(
            inquiry,
            likely,
            commit,
            history.files_changed_since(commit),
            "edits.since",
            f"has changed since {code(since)}",
        )
    elif commit := history.branch_point or "":
        _edits(
            inquiry, likely, commit, history.files_changed_since(commit), "edits.branch", "was changed on this branch"
        )
    inquiry.stop_if_cancelled()
    blames = history.recent_blame(likely[:_BLAMED_FILES])
    for path, blame in blames.items():
        fresh = (line for line, change in sorted(blame.items()) if change.commits_ago < _FRESH_COMMITS)
        for definition in list(dict.fromkeys(unit_at(inquiry.workspace, path, line) for line in fresh))[:15]:
            inquiry.board.add(definition)
    for definition in inquiry.board.clues:
        if changes := history.changes_to(definition.file):
            inquiry.board.add(definition, Clue("history.file", _recency(changes[0])))
        if definition.file in blames:
            _commits(inquiry, definition, blames[definition.file])


def _edits(
    inquiry: Inquiry, likely: Sequence[str], base: str, changed: Collection[str], signal: str, verb: str
) -> None:
    """The fewer definitions that were touched, the more each of them stands out."""
    workspace = inquiry.workspace
    others = sorted(path for path in changed if language_of(path) and not is_test(path))
    touched: dict[Definition, list[int]] = {}
    for path in list(dict.fromkeys([*(path for path in likely if path in changed), *others]))[:_EDITED_FILES]:
        source = workspace.source(path)
        for line in sorted(workspace.history.lines_changed_since(base, path))[:2000]:
            if source and source.line(line).strip() and not source.line(line).lstrip().startswith(("#", "//")):
                touched.setdefault(unit_at(workspace, path, line), []).append(line)
    strength = min(1.0, 3 / max(len(touched), len(others), 1)) ** 0.4
    for definition, lines in touched.items():
        if definition in inquiry.board.clues or len(touched) <= 20:
            # Among edited lines, prefer one that other evidence has already singled out.
            marked = [clue.line for clue in inquiry.board.clues.get(definition, ()) if clue.line in lines]
            line = marked[0] if marked else lines[0]
            inquiry.board.add(definition, Clue(signal, strength, f"{definition.file}:{line} {verb}.", verb, line))


def _commits(inquiry: Inquiry, definition: Definition, blame: Mapping[int, Change]) -> None:
    board = inquiry.board
    lines: Iterable[int] = range(definition.first_line, definition.last_line + 1)
    marked = {
        clue.line
        for clue in board.clues[definition]
        if clue.line and clue.signal.startswith(("stack", "flow", "origin"))
    }
    if not definition.is_callable:
        lines = sorted(marked) or [definition.line]
    changed = {line: blame[line] for line in lines if line in blame}
    if not changed:
        return
    line = min(changed, key=lambda line: (changed[line].commits_ago, line not in marked, line))
    newest = changed[line]
    text, summary = _sentence(definition, line, newest), "changed recently"
    board.add(definition, Clue("history.recent", _recency(newest), text, summary, line))
    board.add(definition, Clue("history.days", 1 / (1 + max(newest.days_ago, 0) / 7), text, summary))
    commits = {change.commit for change in changed.values()}
    churn = f"{len(commits)} of the last {RECENT_COMMITS} commits left lines in it." if len(commits) > 2 else ""
    board.add(definition, Clue("history.churn", math.log2(1 + len(commits)) / 3, churn, "changes often"))
    if fixes := sorted(commit.subject for commit in commits if _FIX.search(commit.subject)):
        lately = [c.commit.subject for c in changed.values() if c.commit.subject in fixes and _is_fresh(c)]
        fixed = f"A recent fix touched it: {code(min(lately))}." if lately else ""
        board.add(definition, Clue("history.fixes", math.log2(1 + len(fixes)) / 2, fixed, "was fixed before"))
    for line in sorted(marked & changed.keys()):
        clue = Clue("history.line", _recency(changed[line]), _sentence(definition, line, changed[line]), summary, line)
        board.add(definition, clue)


def _recency(change: Change) -> float:
    return 1 - math.log(1 + change.commits_ago) / math.log(2 * RECENT_COMMITS)


def _is_fresh(change: Change) -> bool:
    """An older change still counts a little, but telling of it would only be noise."""
    return change.commits_ago < 10 and change.days_ago <= 60


def _sentence(definition: Definition, line: int, change: Change) -> str:
    if not _is_fresh(change):
        return ""
    # Under `bisect` the checkout is the culprit, so a count of commits back would not be the reader's.
    commit = change.commit
    return (
        f"{definition.file}:{line} was last changed on {commit.date[:10]}, by {commit.id[:8]} {code(commit.subject)}."
    )
