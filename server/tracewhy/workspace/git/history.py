"""What git knows of the code's past. Without git, or without commits, every answer is empty."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tracewhy.model import Commit, TracewhyError
from tracewhy.syntax.source import Source, decode_source
from tracewhy.workspace.cache.store import Store
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.watching import WatchedFacts

Hunk = tuple[str, int, int]  # a commit, and the first line and the number of lines that it wrote

RECENT_COMMITS = 150
_EXACTLY_COMPARED_LINES = 400
_IGNORED_REVISIONS = ".git-blame-ignore-revs"
_NO_LISTS = "--no-ignore-revs-file"
_BLAME_HEADER = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
_FORMAT = "--format=%x01%H%x02%P%x02%ct%x02%an%x02%s%x02"


@dataclass(frozen=True, slots=True)
class Change:
    """One of the recent commits."""

    commit: Commit
    commits_ago: int  # 0 for HEAD
    days_ago: float  # from HEAD's date, so that the answer does not drift with the clock
    files: tuple[str, ...]


class History:
    def __init__(
        self,
        git: Git,
        store: Store,
        files: Container[str],
        new: frozenset[str],
        source: Callable[[str], Source | None],
        edited: WatchedFacts[None] | None = None,
    ) -> None:
        self._git = git
        self._store = store
        self._files = files
        self._new = new  # untracked or unsaved
        self._source = source
        self._edited = edited or WatchedFacts()
        self._reading: threading.Thread | None = None
        self._hunks: dict[str, list[Hunk]] = {}
        self._kept: dict[tuple[str, str], dict[int, int]] = {}
        self._old_sources: dict[tuple[str, str], Source | None] = {}

    def read_ahead(self, blamed: Sequence[str] = ()) -> None:
        """Let git work, on another core, on what every ranking asks for, and on these files' blame."""

        def read(earlier: threading.Thread | None) -> None:
            if earlier:
                earlier.join()
            _ = self.uncommitted(), self._recent, self.branch_point
            self._read_blames(blamed)

        self._reading = threading.Thread(target=read, args=(self._reading,), daemon=True)
        self._reading.start()

    def wait(self) -> None:
        if self._reading:
            self._reading.join()

    @cached_property
    def head(self) -> str:
        return self._commit_id("HEAD")

    def notices(self) -> list[str]:
        """Why a repository's history, or a part of it that was asked for, could not be read."""
        if refusal := self._refusal():
            return [f"The git history was not used: {refusal}."]
        failed = sorted(self._git.complaints.keys() & {"log", "status", "blame"})
        return [f"A part of the git history was not used: {self._git.complaints[verb]}." for verb in failed]

    def _refusal(self) -> str | None:
        root = self._git.root
        in_repository = any(os.path.exists(folder / ".git") for folder in (root, *root.parents))
        return self._git.complaints.get("rev-parse") if not self.head and in_repository else None

    def branch(self) -> str | None:
        return self._git.text("symbolic-ref", "--quiet", "--short", "HEAD") or None

    def recent_commits(self, count: int) -> list[Commit]:
        return [change.commit for change in list(self._recent.values())[:count]]

    def uncommitted(self) -> frozenset[str]:
        """The project files that differ from HEAD, are new, or have unsaved text."""
        return self._uncommitted

    def changes_to(self, path: str) -> list[Change]:
        """The recent commits that touched a file, newest first."""
        return self._by_file.get(path, [])

    def resolve(self, revision: str) -> str:
        if not (commit := self._commit_id(revision)):
            if not self.head:
                cause = self._refusal() or f"{self._git.root} has no git history"
                raise TracewhyError(f"cannot look up {revision!r}: {cause}")
            raise TracewhyError(f"{revision!r} is not a commit of the git repository at {self._git.root}")
        return commit

    @cached_property
    def branch_point(self) -> str | None:
        """Where this branch left the main one; None on the main branch itself."""
        names = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
        branch = self.branch()
        if branch is None or branch in ("main", "master"):
            return None
        base = next(filter(None, (self._git.text("merge-base", self.head, name) for name in names)), None)
        return None if base == self.head else base

    def files_changed_since(self, commit: str) -> frozenset[str]:
        changed = self._git.fields("diff-tree", "-r", "-z", "--name-only", "--relative", commit, self.head)
        return self.uncommitted().union(path for path in changed if path in self._files)

    def lines_changed_since(self, commit: str, path: str) -> frozenset[int]:
        """Today's lines that the commit did not have, and those beside a deletion."""
        source = self._source(path)
        if source is None:
            return frozenset()
        kept = self._kept_lines(commit, path)
        changed = {line for line in range(1, len(source.lines) + 1) if line not in kept}
        after_deletion = {line for line, old in kept.items() if line - 1 in kept and kept[line - 1] != old - 1}
        return frozenset(changed | {line - 1 for line in after_deletion})

    def replaced_lines(self, path: str, line: int) -> list[str]:
        """What HEAD has in place of the changed lines around this one, or what was deleted after it."""
        kept, old = self._kept_lines(self.head, path), self.committed(path)
        before = max((was for now, was in kept.items() if now <= line), default=0)
        after = min((was for now, was in kept.items() if now > line), default=len(old.lines) + 1 if old else 0)
        return [text.strip() for text in old.lines[before : after - 1]] if old else []

    def committed(self, path: str) -> Source | None:
        """The file as HEAD has it."""
        self._kept_lines(self.head, path)
        return self._old_sources[self.head, path]

    def recent_blame(self, paths: Iterable[str]) -> Mapping[str, Mapping[int, Change]]:
        """For each file, the lines that a recent commit was the last to touch."""
        paths = list(paths)
        self.wait()
        self._read_blames(paths)
        return {path: self._blame_by_line(path) for path in paths if path in self._hunks}

    def last_commit(self, path: str, line: int) -> Commit | None:
        """However old it is, which can take a second on a long history. None for an uncommitted line."""
        old_line = self._kept_lines(self.head, path).get(line) if self.head else None
        hunks = self._blame(path, f"-L{old_line},{old_line}") if old_line else None
        entries = self._log("-n1", hunks[0][0]) if hunks else None
        return _commit(entries[0]) if entries else None

    def _commit_id(self, revision: str) -> str:
        return self._git.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    @cached_property
    def _uncommitted(self) -> frozenset[str]:
        if not self.head:
            return frozenset()
        return frozenset(self._new.union(self._edited.get(self._status, basis=self.head)))

    def _status(self, touched: Collection[str] | None) -> dict[str, None]:
        if not (paths := ["."] if touched is None else [path for path in touched if path in self._files]):
            return {}
        prefix = self._git.text("rev-parse", "--show-prefix")
        options = ("--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--")
        entries = self._git.fields("status", *options, *paths)
        return {path: None for entry in entries if (path := entry[3:].removeprefix(prefix)) in self._files}

    @cached_property
    def _ignored(self) -> frozenset[str]:
        source = self._source(_IGNORED_REVISIONS)
        return frozenset(re.findall(r"^[0-9a-f]{40,64}", source.text, re.MULTILINE)) if source else frozenset()

    @cached_property
    def _recent(self) -> dict[str, Change]:
        if not self.head:
            return {}
        arguments = (f"-n{RECENT_COMMITS}", "--no-merges", "--name-only", "--no-renames", "--relative", self.head)
        entries = self._store.remembered(f"log {self.head}", lambda: self._log(*arguments)) or []
        newest = max((int(entry[2]) for entry in entries), default=0)
        # A commit without parents is the first, or the edge of a shallow clone: it only seems to have written all.
        return {
            entry[0]: Change(_commit(entry), ago, (newest - int(entry[2])) / 86400, tuple(entry[5:]))
            for ago, entry in enumerate(entries)
            if entry[1] and entry[0] not in self._ignored
        }

    @cached_property
    def _by_file(self) -> dict[str, list[Change]]:
        by_file: dict[str, list[Change]] = {}
        for change in self._recent.values():
            for path in change.files:
                by_file.setdefault(path, []).append(change)
        return by_file

    def _log(self, *arguments: str) -> list[list[str]] | None:
        """For each commit: id, parents, time, author, subject, and then its files."""
        output = self._git.run("log", "-z", _FORMAT, *arguments, "--")
        if output is None:
            return None
        records = (record.split("\2") for record in output.decode(errors="replace").split("\1")[1:])
        return [
            [*fields[:5], *filter(None, fields[5].lstrip("\0\n").split("\0"))]
            for fields in records
            if len(fields) == 6 and fields[2].isdecimal()
        ]

    def _read_blames(self, paths: Iterable[str]) -> None:
        if new := [path for path in paths if self.changes_to(path) and path not in self._hunks]:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(4) as pool:
                self._hunks.update(zip(new, pool.map(self._recent_hunks, new), strict=True))

    def _recent_hunks(self, path: str) -> list[Hunk]:
        oldest = min(change.commit.date for change in self._recent.values())
        since = int(datetime.fromisoformat(oldest).timestamp()) - 1
        key = f"blame {self.head} {path} {' '.join(sorted(self._ignored))}"
        return self._store.remembered(key, lambda: self._blame(path, f"--max-age={since}")) or []

    def _blame_by_line(self, path: str) -> dict[int, Change]:
        recent = (hunk for hunk in self._hunks[path] if hunk[0] in self._recent)
        blame = {line: self._recent[commit] for commit, first, count in recent for line in range(first, first + count)}
        if path not in self.uncommitted():
            return blame
        return {line: blame[old] for line, old in self._kept_lines(self.head, path).items() if old in blame}

    def _blame(self, path: str, scope: str) -> list[Hunk] | None:
        """For the file as HEAD has it."""
        ignoring = [f"--ignore-revs-file={self._git.root / _IGNORED_REVISIONS}"] if self._ignored else []
        # git gives up if a list of revisions to ignore is missing or malformed, be it the configured one or ours.
        for lists in (ignoring, [_NO_LISTS, *ignoring], [_NO_LISTS]):
            output, complaint = self._git.attempt("blame", "--incremental", "-w", *lists, scope, self.head, "--", path)
            if "object name" not in complaint:
                break
        if complaint and "no such path" not in complaint:
            self._git.complaints["blame"] = complaint
        if output is None:
            return None
        hunks = _BLAME_HEADER.findall(output.decode(errors="replace"))
        return [(commit, int(first), int(count)) for commit, first, count in hunks]

    def _kept_lines(self, commit: str, path: str) -> dict[int, int]:
        """Today's line to the commit's, for each line that both have."""
        if (commit, path) not in self._kept:
            data = self._git.run("cat-file", "blob", f"{commit}:./{path}")
            text = None if data is None else decode_source(data)
            old, new = None if text is None else Source(text), self._source(path)
            self._old_sources[commit, path] = old
            self._kept[commit, path] = _matching_lines(old.lines, new.lines) if old and new else {}
        return self._kept[commit, path]


def _commit(entry: list[str]) -> Commit:
    return Commit(entry[0], entry[3], datetime.fromtimestamp(int(entry[2]), UTC).isoformat(), entry[4])


def _matching_lines(old: list[str], new: list[str]) -> dict[int, int]:
    from difflib import SequenceMatcher

    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    blocks = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    # difflib is quadratic; its heuristic for popular lines is less exact but keeps long files quick.
    matcher = SequenceMatcher(None, old_middle, new_middle, autojunk=len(new_middle) > _EXACTLY_COMPARED_LINES)
    blocks += [(head + a, head + b, size) for a, b, size in matcher.get_matching_blocks()]
    return {b + n: a + n for a, b, size in blocks for n in range(1, size + 1)}
