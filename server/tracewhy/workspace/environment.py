"""The libraries that are installed for the project. They are found by their folders; no interpreter is started."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from tracewhy.knowledge.modules import DISTRIBUTIONS


class Environment:
    def __init__(self, folders: Sequence[str] = ()) -> None:
        self.folders = list(folders)

    @staticmethod
    def find(root: Path, python: Path | None = None) -> Environment:
        """That of the given interpreter or folder, else the active one, else the project's own."""
        given = [python, *python.absolute().parents[:2]] if python else []
        active = [Path(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if os.environ.get(name)]
        for prefix in given or [*active, root / ".venv", root / "venv"]:
            if folders := sorted([*prefix.glob("lib/python*/*-packages"), *prefix.glob("Lib/site-packages")]):
                return Environment([str(folder) for folder in folders])
        return Environment()

    def activated(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The variables of a shell in which this environment is active."""
        prefixes = (prefix for folder in self.folders[:1] for prefix in Path(folder).parents[1:3])
        programs = [str(p / name) for p in prefixes for name in ("bin", "Scripts") if (p / name).is_dir()]
        return {**variables, "PATH": os.pathsep.join([*programs[:1], variables.get("PATH", os.defpath)])}

    def version(self, module: str) -> str:
        """Of the package that provides a top-level module; empty if it is not installed."""
        return self._versions.get(DISTRIBUTIONS.get(module, module).lower().replace("-", "_"), "")

    def file(self, printed: str) -> str | None:
        """The installed file that a path in a trace means, as its path within the folder of packages."""
        inner = re.fullmatch(r".*-packages/((?:\w+/)*\w+\.py)", printed.replace("\\", "/"))
        paths = (os.path.join(folder, inner[1]) for folder in self.folders if inner)
        return next(filter(os.path.isfile, paths), None)

    @property
    def _versions(self) -> dict[str, str]:
        records = (path.stem.partition("-") for folder in self.folders for path in Path(folder).glob("*.dist-info"))
        return {name.lower(): version for name, _, version in records}
