"""A bisection for one particular failure: a commit that fails in any other way proves nothing, and is skipped."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from tracewhy import pipeline
from tracewhy.capture.output import parse_output
from tracewhy.capture.process import why_not_started
from tracewhy.capture.worktree import Worktree, git, temporary_worktree
from tracewhy.model import Commit, Failure, Report, TracewhyError
from tracewhy.render.text import headline, one_line
from tracewhy.text.sentences import count
from tracewhy.workspace import Project
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.secrets import with_secrets

_VARYING = re.compile(r"0x[0-9a-f]+|\b[0-9a-f-]{8,}\b|-?\d+(?:\.\d+)?|(?<!\w)/[^\s'\"]+", re.IGNORECASE)
_LAST_BYTES = 2000
_HEADLINE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Bisection:
    commits: tuple[Commit, ...]  # the culprit; or, newest first, those that skipped commits leave in doubt
    report: Report  # of the failure at the first of them, favouring what they changed


@dataclass(frozen=True, slots=True)
class _Outcome:
    status: int | None  # None if the command did not run to its end
    report: Report
    last_line: str

    def __str__(self) -> str:
        if self.report.failures:
            return one_line(headline(self.report.failures[0].errors[0]).partition("\n")[0], _HEADLINE_LENGTH)
        ending = "" if self.status is None else f"exit status {self.status}"
        return ": ".join(filter(None, [ending, one_line(self.last_line, _HEADLINE_LENGTH)]))


def bisect(
    root: Path, command: Sequence[str], *, good: str, bad: str, timeout: float | None, say: Callable[[str], None]
) -> Bisection:
    if not (top := git(root, "rev-parse", "--show-toplevel", may_fail=True)):
        complaint = Git(root).attempt("rev-parse", "--show-toplevel")[1]
        is_outside = "not a git repository" in complaint
        raise TracewhyError(f"{root} is not in a git repository" if is_outside else f"cannot use {root}: {complaint}")
    checkout = Path(top).resolve()
    first, last = _commit(checkout, good), _commit(checkout, bad)
    if first == last or git(checkout, "merge-base", first.id, last.id, may_fail=True) != first.id:
        raise TracewhyError(f"--good {good} must be an ancestor of {bad}")
    with temporary_worktree(checkout, last.id, command, say) as worktree:
        for name in worktree.carried:
            say(f"Using your uncommitted {name} at every commit.")

        def attempt(commit: str) -> _Outcome:
            worktree.switch_to(commit)
            return _run(worktree, command, timeout)

        say(f"Running at {bad} to see the failure...")
        target = attempt(last.id)
        if target.status == 0:
            raise TracewhyError(f"the command passes at {bad}; is the cause in changes that you have not committed?")
        if target.status is None:
            raise TracewhyError(f"at {bad}: {target}")
        say(f"Looking for: {target}")
        if (before := attempt(first.id)).status != 0:
            how = "in the same way" if _as_in(target, before) else f"({before})"
            raise TracewhyError(f"the command fails at --good {good} too {how}; name a commit where it passes")
        doubtful, failure = _search(checkout, first.id, last.id, attempt, target, say)
        commits = tuple(_commit(checkout, commit) for commit in doubtful)
        worktree.switch_to(doubtful[0])
        parent = git(checkout, "rev-parse", "--short=10", f"{doubtful[-1]}^")
        return Bisection(commits, _rank(worktree.counterpart(root), failure, since=parent))


def _search(
    checkout: Path,
    good: str,
    bad: str,
    attempt: Callable[[str], _Outcome],
    target: _Outcome,
    say: Callable[[str], None],
) -> tuple[list[str], Report]:
    """The commits left in doubt, newest first, and the failure as the first of them shows it.

    `git bisect` itself is not used: it writes refs, and runs the user's hooks for them whatever it is told.
    """
    failure = _as_in(target, target) or target.report
    passing, tried = [good], {bad}
    while True:
        doubtful = git(checkout, "rev-list", "--topo-order", bad, "--not", *passing, "--").split()
        stretches = [list(commits) for was_tried, commits in groupby(doubtful, tried.__contains__) if not was_tried]
        if not stretches:
            return doubtful, failure
        if (commit := git(checkout, "rev-list", "--bisect", bad, "--not", *passing, "--")) in tried:
            # The neighbours of a skipped commit are likely to be broken too.
            longest = max(stretches, key=len)
            commit = longest[len(longest) // 2]
        tried.add(commit)
        outcome = attempt(commit)
        if same := _as_in(target, outcome):
            bad, failure = commit, same
        elif outcome.status == 0:
            passing.append(commit)
        verdict = "good" if outcome.status == 0 else "bad" if same else "skip"
        subject = one_line(_commit(checkout, commit).subject, 60)
        reason = f" ({outcome})" if verdict == "skip" else ""
        say(f"{count(len(doubtful), 'commit'):>14} left  {verdict:<4}  {commit[:10]} {subject}{reason}")


def _commit(folder: Path, revision: str) -> Commit:
    name = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", may_fail=True)
    if not name:
        raise TracewhyError(f"{revision!r} is not a commit of the git repository at {folder}")
    fields = git(folder, "log", "-1", "--no-show-signature", "--format=%H%x00%an%x00%cI%x00%s", name, "--")
    return Commit(*fields.split("\0", 3))


def _run(worktree: Worktree, command: Sequence[str], timeout: float | None) -> _Outcome:
    with tempfile.TemporaryFile() as output:
        try:
            status = worktree.run(output, timeout)
        except OSError as error:
            return _Outcome(None, Report(), why_not_started(command[0], error))
        if status is None:
            return _Outcome(None, Report(), f"the command took more than {timeout:g} s")
        if status == 0:
            return _Outcome(status, Report(), "")
        output.seek(max(0, output.seek(0, 2) - _LAST_BYTES))
        last_line = output.read().decode(errors="replace").strip().rpartition("\n")[2]
        output.seek(0)
        return _Outcome(status, parse_output(output), last_line)


def _as_in(target: _Outcome, outcome: _Outcome) -> Report | None:
    """The outcome's report of the target's failure, if it shows that failure."""
    if not outcome.status:
        return None
    if target.report.failures:
        same = tuple(failure for failure in outcome.report.failures if _is_same(target.report.failures[0], failure))
        return Report(failures=same) if same else None
    same_ending = outcome.status == target.status and _shape(outcome.last_line) == _shape(target.last_line)
    return Report(prose=outcome.last_line) if same_ending and not outcome.report.failures else None


def _is_same(target: Failure, other: Failure) -> bool:
    """Code moves between commits, so lines and callers may differ; so may either the file or the function's name."""
    ours, theirs = target.errors[0], other.errors[0]
    if (ours.type, _shape(ours.message)) != (theirs.type, _shape(theirs.message)):
        return False
    if target.test and other.test:
        return target.test.name == other.test.name
    if not (ours.frames and theirs.frames):
        return True
    here, there = ours.frames[0].printed, theirs.frames[0].printed
    return here.file == there.file or (here.function == there.function and here.function != "<module>")


def _shape(message: str) -> str:
    return _VARYING.sub("#", message.strip().partition("\n")[0])


def _rank(root: Path, failure: Report, since: str) -> Report:
    if not root.is_dir():
        return replace(failure, summary="the project's folder did not exist at that commit")
    with Project(root, cache=False) as project:
        workspace = project.snapshot()
        return with_secrets(pipeline.rank(pipeline.locate(failure, workspace), workspace, since=since), workspace)
