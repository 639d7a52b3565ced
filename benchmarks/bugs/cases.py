"""The scored bugs, and each one's project as it was before the fix, read straight from git's objects."""

from __future__ import annotations

import json
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tracewhy.workspace import Workspace
from tracewhy.workspace.cache.store import Store, cache_file
from tracewhy.workspace.files.disk import MAX_SOURCE_BYTES, Disk
from tracewhy.workspace.files.listing import select_files
from tracewhy.workspace.files.parsed_file import RecentFiles
from tracewhy.workspace.git.history import History
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.settings import Settings

# Each set's file, and the field of it that is explained.
SETS = {
    "commit-crashes": ("commit-crashes", "trace"),
    "issue-crashes": ("issue-crashes", "trace"),
    "issue-reports": ("issue-crashes", "report"),
    "failing-tests": ("failing-tests", "trace"),
    "with-coverage": ("failing-tests", "trace"),
    "reports": ("reports", "report"),
    "other-languages": ("other-languages", "trace"),
}
_ONE_READ_AT_A_TIME = threading.Lock()  # history is read on another thread, through the same pipe
_NEAR = 5  # lines between a suspect and a change outside any function that still count as a hit


@dataclass(frozen=True)
class Bug:
    set: str
    text: str
    record: dict[str, Any]
    coverage: Path | None = None

    @property
    def id(self) -> str:
        return str(self.record["id"])

    @property
    def repo(self) -> str:
        return str(self.record["repo"])

    def is_in_fixed_function(self, file: str, line: int) -> bool:
        return any(
            place["span"][0] <= line <= place["span"][1]
            if place["span"]
            else any(abs(line - changed) <= self.record.get("near", _NEAR) for changed in place["lines"])
            for place in self.record["gold"]
            if place["file"] == file
        )

    def is_on_fixed_line(self, file: str, line: int) -> bool:
        return any(abs(line - n) <= 1 for place in self.record["gold"] if place["file"] == file for n in place["lines"])


def load_cases(folder: Path, name: str, coverage: Path | None = None) -> list[Bug]:
    """`coverage` holds the pytest plugin's logs for the `with-coverage` set, in a folder named after each case's id."""
    file, field = SETS[name]
    records = [json.loads(line) for line in (folder / f"{file}.jsonl").read_text(encoding="utf-8").split("\n") if line]
    if name != "with-coverage":
        return [Bug(name, record[field], record) for record in records if record.get(field)]
    recorded = ((r, coverage / r["id"].replace("/", "_")) for r in records if coverage)
    return [Bug(name, record[field], record, path) for record, path in recorded if any(path.glob("*.lines"))]


class _CommittedTree(Disk):
    def __init__(self, root: Path, blobs: dict[str, str], reader: subprocess.Popen[bytes]) -> None:
        super().__init__(root)
        self._blobs = blobs
        self._reader = reader

    def read(self, path: str, limit: int = MAX_SOURCE_BYTES) -> bytes | None:
        assert self._reader.stdin and self._reader.stdout
        if path not in self._blobs:
            return None
        with _ONE_READ_AT_A_TIME:
            self._reader.stdin.write(f"{self._blobs[path]}\n".encode())
            self._reader.stdin.flush()
            header = self._reader.stdout.readline().split()
            data = self._reader.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None
        return data if data is not None and len(data) <= limit else None

    def digest(self, path: str, data: bytes) -> str:
        return self._blobs[path]

    def version(self, path: str) -> str | None:
        return self._blobs.get(path)

    def digests(self, paths: Iterable[str], store: Store) -> dict[str, str]:
        return {path: self._blobs[path] for path in paths}


class _OverlaidHistory(History):
    """Only the tests that were taken from the fix are uncommitted, as they are when a user has just written them."""

    overlay: frozenset[str] = frozenset()

    def uncommitted(self) -> frozenset[str]:
        return self.overlay


class Repository:
    """It has no work tree, which makes a case several times quicker, and so no jedi."""

    def __init__(self, root: Path, reader: subprocess.Popen[bytes], store: Store) -> None:
        self._root = root
        self._reader = reader
        self._store = store
        self._git = Git(root)
        self._recent = RecentFiles()

    def workspace(self, case: Bug) -> Workspace:
        commit = case.record["commit"]
        # In one step: the reader may still be starting, and git takes an empty HEAD for no repository.
        (self._root / ".git/NEXT").write_text(f"{commit}\n")
        (self._root / ".git/NEXT").replace(self._root / ".git/HEAD")
        blobs = self._blobs(commit)
        if overlay := case.record.get("overlay"):
            blobs |= self._blobs(case.record["fix"], *overlay)
        disk = _CommittedTree(self._root, blobs, self._reader)
        (self._root / ".git-blame-ignore-revs").write_bytes(disk.read(".git-blame-ignore-revs") or b"")
        files = select_files(blobs, (), ())
        workspace = Workspace(disk, files, self._git, self._store, settings=Settings(), buffers={}, recent=self._recent)
        workspace.history = history = _OverlaidHistory(self._git, self._store, files, frozenset(), workspace.source)
        history.overlay = frozenset(path for path in overlay or () if path in files)
        return workspace

    def _blobs(self, commit: str, *paths: str) -> dict[str, str]:
        entries = (entry.partition("\t") for entry in self._git.fields("ls-tree", "-r", "-z", commit, "--", *paths))
        return {path: about.split()[2] for about, _, path in entries if about.startswith("100")}


@contextmanager
def open_repository(repo: str, clones: Path, work: Path) -> Iterator[Repository]:
    flat = repo.replace("/", "+")
    clone = next((path for path in (clones / flat / "repo", clones / flat, clones / repo) if path.is_dir()), None)
    if clone is None:
        raise SystemExit(f"no clone of {repo} in {clones}")
    root = (work / "repositories" / flat).resolve()
    if not root.exists():
        subprocess.run(["git", "init", "-q", str(root)], check=True)
        objects = Path(Git(clone).text("rev-parse", "--absolute-git-dir")) / "objects"
        (root / ".git/objects/info/alternates").write_text(f"{objects}\n")
    store = Store(work / "cache" / cache_file(root).name)
    command = ["git", "-C", str(root), "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        try:
            yield Repository(root, reader, store)
        finally:
            store.close()
