"""What the verbs read: a file, stdin or the clipboard, and the project to read it against."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
_CLEAR_LINE = "\r\x1b[K"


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
    on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    shown = -1

    def show(done: int, total: int) -> None:
        nonlocal shown
        percent = 100 * done // max(total, 1)
        if done >= total:
            wipe()
        elif percent != shown:
            shown = percent
            print(f"{_CLEAR_LINE}Indexing: {done} of {total} files", end="", file=sys.stderr, flush=True)

    def wipe() -> None:
        nonlocal shown
        if shown >= 0:
            shown = -1
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    try:
        with Project(root, environment=_environment(root, python), progress=show if on_terminal else None) as project:
            yield project
    finally:
        wipe()


def _environment(root: Path, python: str | None) -> Environment:
    environment = Environment.find(root, Path(python) if python else None)
    if python and not environment.folders:
        raise TracewhyError(f"--python {python} is not the path of a Python or an environment with installed packages")
    return environment
