"""Where a project starts."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from tracewhy.syntax.languages import language_of

MANIFESTS = frozenset(
    {
        "pyproject.toml", "setup.py", "setup.cfg", "manage.py", "requirements.txt", "package.json", "go.mod",
        "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "Gemfile", "composer.json",
    }
)  # fmt: skip
_BOUNDARIES = ("tracewhy.toml", ".git", ".hg", ".jj")


def find_root(start: Path) -> Path:
    """The nearest checkout or `tracewhy.toml` at or above `start`; else the nearest manifest; else `start` itself."""
    start = start.resolve()
    if not start.is_dir():
        start = start.parent
    home = Path(os.path.expanduser("~"))
    # A home folder under version control holds dotfiles, and is not the project of everything below it.
    folders = [start, *(parent for parent in start.parents if parent != home and parent != parent.parent)]
    for markers in (_BOUNDARIES, MANIFESTS):
        for folder in folders:
            if any(os.path.exists(folder / marker) for marker in markers):
                return folder
    return next((folder for folder in folders if not os.path.exists(folder / "__init__.py")), start)


def is_project(folder: Path) -> bool:
    """Whether a folder that nobody chose can be taken for a project: a home folder, or one of projects, cannot."""
    home = Path(os.path.expanduser("~")).resolve()
    if home.is_relative_to(folder) or folder in (folder.parent, Path(tempfile.gettempdir()).resolve()):
        return os.path.exists(folder / "tracewhy.toml")
    if _is_marked(folder):
        return True
    plain = [folder, *(each for each in folder.glob("[!.]*/") if not _is_marked(each))]
    return any(language_of(file.name) for each in plain for file in each.glob("*.*"))


def _is_marked(folder: Path) -> bool:
    return any(os.path.exists(folder / marker) for marker in (*_BOUNDARIES, *MANIFESTS))
