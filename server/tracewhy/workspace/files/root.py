"""Where a project starts."""

from __future__ import annotations

import os
from pathlib import Path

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
