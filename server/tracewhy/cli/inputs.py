"""What the verbs read: a file, stdin or the clipboard, and the project to read it against."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracewhy.cli.streams import StatusLine
from tracewhy.model import Report, TracewhyError
from tracewhy.parse import parse_stream
from tracewhy.programs import find_program
from tracewhy.workspace import Project, find_root
from tracewhy.workspace.environment import Environment

_POWERSHELL_PASTE = "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw"
_CLIPBOARD_READERS = (
    ("pbpaste",),
    ("wl-paste", "--no-newline"),
    ("xclip", "-selection", "clipboard", "-out"),
    ("xsel", "--clipboard", "--output"),
    ("powershell.exe", "-NoProfile", "-Command", _POWERSHELL_PASTE),
)
_CLIPBOARD_SECONDS = 10


def read_report(file: str | None, *, clipboard: bool = False) -> Report:
    """Parse the input that the user named; `-` and no name at all mean stdin."""
    if clipboard:
        return parse_stream(io.BytesIO(_read_clipboard()))
    if file is None or file == "-":
        if sys.stdin is None:
            raise TracewhyError("stdin is closed; name a file to read")
        if sys.stdin.isatty():
            end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
            print(f"Paste a trace or describe the bug, then press {end}.", file=sys.stderr)
        return parse_stream(sys.stdin.buffer)
    try:
        with open(file, "rb") as stream:
            return parse_stream(stream)
    except OSError as error:
        raise TracewhyError(f"cannot read {file}: {error.strerror}") from error


def _read_clipboard() -> bytes:
    import subprocess

    problems = []
    for name, *flags in _CLIPBOARD_READERS:
        if not (program := find_program(name)):
            continue
        try:
            done = subprocess.run(
                [program, *flags], stdin=subprocess.DEVNULL, capture_output=True, timeout=_CLIPBOARD_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            problems.append(f"{name}: {error}")
            continue
        if done.returncode == 0:
            return done.stdout
        problems.append(f"{name}: {done.stderr.decode(errors='replace').strip() or 'failed'}")
    cause = "; ".join(problems) or "install wl-clipboard, xclip or xsel, or paste into `tracewhy explain -`"
    raise TracewhyError(f"cannot read the clipboard: {cause}")


def project_root(named: str | None) -> Path:
    """The folder given with `--root`, or else the project that holds the current folder."""
    if named is None:
        try:
            return find_root(Path.cwd())
        except FileNotFoundError as error:
            raise TracewhyError("the current folder no longer exists") from error
    if not os.path.isdir(named):
        raise TracewhyError(f"--root {named} is not a folder")
    return Path(named).resolve()


@contextmanager
def open_project(root: Path, python: str | None = None) -> Iterator[Project]:
    """A project that shows the progress of its indexing on a terminal, and wipes it when done."""
    with StatusLine() as status:

        def show(done: int, total: int) -> None:
            status.show(f"Indexing: {100 * done // total}% of {total} files" if done < total else "")

        with Project(root, environment=_environment(root, python), progress=show) as project:
            yield project


def _environment(root: Path, python: str | None) -> Environment:
    environment = Environment.find(root, Path(python) if python else None)
    if python and not environment.folders:
        raise TracewhyError(f"--python {python} is not the path of a Python or an environment with installed packages")
    return environment
