"""Find a program without looking in the current folder, where Windows and a PATH with `.` in it look first."""

from __future__ import annotations

import os
from collections.abc import Sequence


def find_program(name: str, extensions: Sequence[str] = (".exe",)) -> str | None:
    """The absolute path. The extensions are tried on Windows only; a batch file would hand its arguments to `cmd`."""
    names = [name]
    if os.name == "nt" and not name.lower().endswith(tuple(extensions)):
        names = [name + extension for extension in extensions]
    paths = (os.path.join(folder.strip('"'), name) for folder in os.get_exec_path() for name in names)
    found = (path for path in paths if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK))
    return next((path for path in found if not os.path.samefile(os.path.dirname(path), os.curdir)), None)
