"""The copy of the project in which every rerun happens, so that the user's files are never edited or written."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tracewhy.capture.worktree import link, link_packages
from tracewhy.model import TracewhyError

MOST_FILES = 50_000
MOST_BYTES = 1 << 30
_LINKED_FROM_BYTES = 4 << 20
_LINKED = (".git", ".hg", ".tox", ".nox")
_LEFT_OUT = (".mypy_cache", ".ruff_cache", ".pytest_cache")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


class ProjectCopy:
    """Installed libraries, the repository and large files are linked. Times are kept, so cached bytecode still fits."""

    def __init__(self, root: Path, path: Path) -> None:
        self.root, self.path = root, path
        self._files = self._bytes = 0
        self._shared: list[str] = []
        try:
            self._copy(root, path)
        except OSError as error:
            raise TracewhyError(f"the project could not be copied ({error.strerror})") from error

    def moved(self, text: str) -> str:
        """The same argument or variable, with its paths into the project leading into the copy."""
        if any(folder in text for folder in self._shared):
            return text
        return (text + os.sep).replace(f"{self.root}{os.sep}", f"{self.path}{os.sep}")[:-1]

    @contextmanager
    def edited(self, contents: Mapping[str, bytes]) -> Iterator[None]:
        """Each file is moved aside rather than written to, since it may be a link."""
        aside = self.path.with_name("aside")
        aside.mkdir(exist_ok=True)
        for number, (file, content) in enumerate(contents.items()):
            (self.path / file).replace(aside / str(number))
            (self.path / file).write_bytes(content)
            shutil.copymode(self.root / file, self.path / file)
        try:
            yield
        finally:
            for number, file in enumerate(contents):
                (aside / str(number)).replace(self.path / file)

    def holds(self, file: str) -> bool:
        """False for a file that is reached through a linked folder."""
        return (self.path / file).is_file() and (self.path / file).parent.resolve().is_relative_to(self.path)

    def _copy(self, source: Path, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        for entry in os.scandir(source):
            path, copy = Path(entry.path), target / entry.name
            if entry.name in _LEFT_OUT or not path.exists():
                continue
            if entry.name == "node_modules" and entry.is_dir():
                link_packages(path, self.root, self.path)
            elif entry.is_symlink():
                link(copy, Path(self.moved(str(path.resolve()))), entry.is_dir())
            elif entry.is_file():
                self._copy_file(path, copy, entry.stat().st_size)
            elif entry.is_dir() and (entry.name in _LINKED or any((path / m).exists() for m in _ENVIRONMENT_MARKERS)):
                self._shared.append(entry.path)
                link(copy, path, True)
            elif entry.is_dir() and path != self.path.parent:
                self._copy(path, copy)

    def _copy_file(self, path: Path, copy: Path, size: int) -> None:
        if size >= _LINKED_FROM_BYTES and os.name == "posix":
            link(copy, path, False)
            return
        self._files, self._bytes = self._files + 1, self._bytes + size
        if self._files > MOST_FILES or self._bytes > MOST_BYTES:
            raise TracewhyError(f"the project is too large to copy: the limits are {MOST_FILES:,} files and 1 GB")
        shutil.copystat(path, shutil.copyfile(path, copy))  # `copy2` needs a call that wine lacks
