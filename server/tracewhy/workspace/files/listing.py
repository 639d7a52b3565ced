"""Which files are the project's own: not environments, dependencies, build output or caches."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import compress, filterfalse
from typing import TYPE_CHECKING, TypeVar, cast

from tracewhy.syntax.languages import language_of, may_hold_data, product_sources, text_kind
from tracewhy.syntax.source import decode_source
from tracewhy.text.grouping import grouped
from tracewhy.workspace.files.disk import Disk
from tracewhy.workspace.files.generated import GeneratedFolders
from tracewhy.workspace.files.nearness import FileGroup
from tracewhy.workspace.files.root import MANIFESTS
from tracewhy.workspace.git.runner import Git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

T = TypeVar("T")

MAX_WALKED_FILES = 200_000

_NEVER_OURS = frozenset(
    {
        ".git", ".hg", ".svn", ".jj", "node_modules", "bower_components", "site-packages", "dist-packages",
        "__pycache__", "__pypackages__", ".venv", ".tox", ".nox", ".eggs", ".mypy_cache", ".pytest_cache",
        ".ruff_cache", ".hypothesis", ".cache", ".gradle", ".yarn", ".ipynb_checkpoints",
    }
)  # fmt: skip
_BUILD_OUTPUT = frozenset({"build", "dist", "target", "out", "htmlcov"})
_ENVIRONMENT_FILES = (".env", ".env.local")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta/history")
_SETTINGS = r"(?i)(^|/)\w*(settings|config|secrets?|credentials)(/\w+)?\.\w+$"


class FileList:
    def __init__(self, paths: Iterable[str], untracked: Iterable[str] = (), *, whole: bool = True) -> None:
        self._sorted = sorted(paths)
        self._paths = frozenset(self._sorted)
        self.untracked = self._paths.intersection(untracked)  # new to git; empty where there is no git
        self.whole = whole  # false when the walk stopped at MAX_WALKED_FILES
        self._views: dict[object, object] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._sorted)

    def __len__(self) -> int:
        return len(self._sorted)

    def has_the_paths_of(self, other: FileList) -> bool:
        return (self._sorted, self.untracked, self.whole) == (other._sorted, other.untracked, other.whole)

    def view(self, make: Callable[[FileList], T]) -> T:
        """`make(self)`, made once. It lasts until a file comes or goes."""
        if make not in self._views:
            self._views[make] = make(self)
        return cast(T, self._views[make])

    def named(self, basename: str) -> list[str]:
        return self._by_name.get(basename, [])

    def ending_with(self, tail: str) -> list[str]:
        """The paths whose last parts are those of `tail`."""
        return [path for path in self.named(tail.rpartition("/")[2]) if f"/{path}".endswith(f"/{tail}")]

    def packages_named(self, name: str) -> list[str]:
        """The `__init__.py` of each folder of that name."""
        return self._packages.get(name, [])

    def named_like(self, basename: str) -> list[str]:
        """Also in another letter case or Unicode form, which are one name on Windows and macOS."""
        return [path for name in self._spellings.get(folded(basename), ()) for path in self._by_name[name]]

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        return grouped(self._by_name, folded)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        return grouped(self.named("__init__.py"), lambda path: f"/{path}".rsplit("/", 2)[-2])

    @cached_property
    def searchable(self) -> FileGroup:
        """Code, templates, settings and data."""
        return FileGroup(path for path in self._sorted if language_of(path) or text_kind(path))

    @cached_property
    def data(self) -> FileGroup:
        return FileGroup(filter(may_hold_data, self._sorted))

    @cached_property
    def settings(self) -> list[str]:
        """The files near the root whose names suggest settings or credentials, the nearest first."""
        from tracewhy.text.masking.names import SECRET_FILE

        shallow = sorted((path for path in self._sorted if path.count("/") < 4), key=lambda path: path.count("/"))
        return [path for path in shallow if SECRET_FILE.search(path) or re.search(_SETTINGS, path)]

    @cached_property
    def product_sources(self) -> list[str]:
        return product_sources(self._sorted)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped(self._sorted, lambda path: path.rpartition("/")[2])


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def list_files(disk: Disk, git: Git, excludes: Collection[str]) -> FileList:
    skips = (f"--exclude={name}/" for name in sorted(_NEVER_OURS))
    entries = git.fields("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", *skips)
    if not entries:
        walked = _walk(disk, "")
        return select_files((), walked, excludes, in_git=False, whole=len(walked) < MAX_WALKED_FILES)
    tracked = [entry[2:] for entry in entries if entry[0] != "?"]
    untracked = {entry[2:] for entry in entries if entry[0] == "?"}
    # git lists a submodule, or a repository nested in this one, as a single entry.
    nested = {path for path in untracked if path.endswith("/")}
    if ".gitmodules" in tracked:
        declared = git.fields("config", "-z", "--no-includes", "--file", ".gitmodules", "--get-regexp", r"\.path$")
        nested |= {setting.partition("\n")[2] for setting in declared}.intersection(tracked)
    # Git ignores the file that sets a project's variables, yet a missing one is an everyday cause.
    tracked += [name for name in _ENVIRONMENT_FILES if name not in untracked and (disk.root / name).is_file()]
    inner = {path for folder in nested for path in _walk(disk, folder.rstrip("/") + "/")}
    return select_files([*filterfalse(nested.__contains__, tracked), *inner], untracked - nested, excludes)


def select_files(
    tracked: Collection[str],
    untracked: Collection[str],
    excludes: Collection[str],
    *,
    in_git: bool = True,
    whole: bool = True,
) -> FileList:
    """Sort listed paths into the project's own and the rest."""
    listed = sorted([*tracked, *untracked])  # quick, as git's lists are sorted already
    everything = frozenset(listed)
    markers = tuple(f"/{marker}" for marker in _ENVIRONMENT_MARKERS)
    environments = {p.removesuffix(marker) for p in listed if p.endswith(markers) for marker in markers}
    generated = GeneratedFolders(everything)
    verdicts = {"": False}

    def is_foreign(folder: str) -> bool:
        if folder not in verdicts:
            parent, _, name = folder.rpartition("/")
            verdicts[folder] = (
                is_foreign(parent)
                or name in _NEVER_OURS
                or name.endswith((".egg-info", ".dist-info"))
                or folder in environments
                or folder in generated
                or (name in _BUILD_OUTPUT and is_build_output(folder, parent, name))
            )
        return verdicts[folder]

    def is_build_output(folder: str, parent: str, name: str) -> bool:
        if f"{folder}/__init__.py" in everything:
            return False
        if parent and not any(f"{parent}/{manifest}" in everything for manifest in MANIFESTS):
            return False
        # People commit their build scripts under `build/`, but what they commit under `dist/` is still output.
        inside = f"{folder}/"
        return name == "dist" or not any(path.startswith(inside) for path in tracked)

    folders = [path.rpartition("/")[0] for path in listed]
    foreign = set(filter(is_foreign, set(folders)))
    left_out = set(compress(listed, map(foreign.__contains__, folders)))
    if excludes:
        left_out.update(_ignore_rules(excludes).match_files(listed))
    ours = filterfalse(left_out.__contains__, dict.fromkeys(listed))
    return FileList(ours, untracked if in_git else (), whole=whole)


def _ignore_rules(patterns: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    def is_valid(pattern: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, patterns))


def _walk(disk: Disk, start: str) -> list[str]:
    """The files under a folder, by its .gitignore rules. Links to folders are not followed."""
    found: list[str] = []
    pending: list[tuple[str, tuple[tuple[str, GitIgnoreSpec], ...]]] = [(start, ())]
    if os.path.islink(disk.root / start):
        return found
    while pending and len(found) < MAX_WALKED_FILES:
        folder, rules = pending.pop()
        try:
            with os.scandir(disk.root / folder) as scan:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan}
        except OSError:
            continue
        if folder and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            continue
        if ".gitignore" in entries and (text := decode_source(disk.read(folder + ".gitignore") or b"")):
            rules = ((folder, _ignore_rules(text.splitlines())), *rules)
        for name, is_folder in sorted(entries.items()):
            path = folder + name + "/" * is_folder
            answers = (spec.check_file(path[len(base) :]).include for base, spec in rules)
            if name in _NEVER_OURS or next((answer for answer in answers if answer is not None), False):
                continue
            if is_folder:
                pending.append((path, rules))
            else:
                found.append(path)
    return found
