"""A temporary git worktree in which the user's command runs that worktree's code, and not the checkout's."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tracewhy.capture.process import start, why_not_started
from tracewhy.capture.signals import handled
from tracewhy.capture.startup import given_environment, with_hook
from tracewhy.model import TracewhyError
from tracewhy.programs import find_program

# Set when we are called from a git hook; they would point git at the user's index and files.
_GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "CLASSPATH", "PATH")
# Ignored files without which a project may not start: a generated version module, an extension, local settings.
_NEEDED_IF_IGNORED = (".py", ".so", ".pyd", ".env")
_GIT_SETTINGS = (f"core.hooksPath={os.devnull}", "core.fsmonitor=", "gc.auto=0")
_STOP_NAMES = ("SIGINT", "SIGBREAK", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU")
_STOP_SIGNALS = [getattr(signal, name) for name in _STOP_NAMES if hasattr(signal, name)]


def git(folder: Path, *args: str, may_fail: bool = False) -> str:
    if not (program := find_program("git")):
        raise TracewhyError("cannot run git: command not found")
    command = [program, "-C", str(folder), *(word for setting in _GIT_SETTINGS for word in ("-c", setting)), *args]
    environment = _environment() | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment)
    except OSError as error:
        raise TracewhyError(why_not_started("git", error)) from error
    if done.returncode and not may_fail:
        raise TracewhyError(f"git {args[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _environment() -> dict[str, str]:
    return {name: value for name, value in given_environment().items() if name not in _GIT_LOCATIONS}


def moved_environment(environment: Mapping[str, str], move: Callable[[str], str], folder: Path) -> dict[str, str]:
    """For a command that runs in `folder`, inside a copy of the project. `move` leads a path into that copy."""
    searched = environment.keys() & _SEARCH_PATHS
    moved = {name: os.pathsep.join(map(move, environment[name].split(os.pathsep))) for name in searched}
    # Bytecode is matched to its source by size and second, which two versions of a file can share.
    return {**environment, **moved, "PWD": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}


@contextmanager
def temporary_worktree(
    checkout: Path, commit: str, command: Sequence[str], say: Callable[[str], None]
) -> Iterator[Worktree]:
    """The worktree is removed however we leave, short of SIGKILL."""
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    with handled(heeded, signal.default_int_handler):
        path = Path(tempfile.mkdtemp(prefix="tracewhy-bisect-")).resolve() / (checkout.name or "project")
        try:
            git(checkout, "worktree", "add", "--detach", "--no-checkout", str(path), commit)
            yield Worktree(checkout, path, command, say)
        finally:
            with handled(heeded, signal.SIG_IGN):  # a second Ctrl-C must not stop the cleaning
                shutil.rmtree(path.parent, ignore_errors=True)
                git(checkout, "worktree", "remove", "--force", "--force", str(path), may_fail=True)


class Worktree:
    def __init__(self, checkout: Path, path: Path, command: Sequence[str], say: Callable[[str], None]) -> None:
        self.path = path
        self._say = say
        self._checkout = checkout
        here = Path.cwd().resolve()
        self._folder = self.counterpart(here) if here.is_relative_to(checkout) else here
        listing = git(checkout, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        self._ignored = [name for name in listing.split("\0") if name]
        self._command = [self._moved_word(word) for word in command]
        # Unlike `git diff`, `git status` leaves the index alone when it is told to take no lock.
        changes = git(checkout, "status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules")
        uncommitted = [entry[3:] for entry in changes.split("\0") if entry]
        named = {os.path.abspath(word.partition("::")[0]) for word in command}
        # A script or test that was just written to show the failure is in no commit, so each commit gets a copy.
        self.carried = [name for name in uncommitted if str(checkout / name) in named and (checkout / name).is_file()]

    def counterpart(self, path: Path) -> Path:
        return self.path / path.relative_to(self._checkout)

    def switch_to(self, commit: str) -> None:
        git(self.path, "checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit)
        git(self.path, "clean", "--quiet", "--force", "-d", "--exclude=node_modules")
        for name in self._ignored:
            source, copy = self._checkout / name, self.path / name
            if os.path.lexists(copy) or not copy.parent.is_dir():
                continue
            if source.name == "node_modules":
                if refusals := link_packages(source, self._checkout, self.path):
                    left_out = f"{len(refusals)} of the entries of {name}"
                    self._say(f"Could not link {left_out} ({refusals[0].strerror}), so the command runs without them.")
            elif name.endswith(_NEEDED_IF_IGNORED) and source.is_file():
                shutil.copy2(source, copy)
        for name in self.carried:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).unlink(missing_ok=True)
            shutil.copy(self._checkout / name, self.path / name)

    def run(self, output: IO[bytes], timeout: float | None) -> int | None:
        """The command's exit status; None if it took too long. Raises OSError if it cannot start."""
        environment = moved_environment(_environment(), self._moved_word, self._folder)
        child = start(
            self._command,
            cwd=self._folder,
            env=with_hook(environment, checkout=str(self._checkout), worktree=str(self.path)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            return child.wait(timeout)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with suppress(OSError):
                if os.name == "posix":
                    os.killpg(child.pid, signal.SIGKILL)  # with whatever it started
                child.kill()
            child.wait()

    def _moved_word(self, word: str) -> str:
        """A path to the checkout's code becomes the worktree's; one to an environment or a file outside stays put."""
        name, separator, rest = word.partition("::")
        if not (os.sep in name or "/" in name) or not os.path.lexists(name):
            return word
        path = Path(os.path.abspath(name))
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        if not path.is_relative_to(self._checkout) or self._in_environment(path):
            return str(path) + separator + rest if not os.path.isabs(name) else word
        return str(self.counterpart(path)) + separator + rest if os.path.isabs(name) else word

    def _in_environment(self, path: Path) -> bool:
        folders = (folder for folder in (path, *path.parents) if self._checkout in folder.parents)
        return any(os.path.exists(folder / marker) for folder in folders for marker in ("pyvenv.cfg", "conda-meta"))


def link_packages(packages: Path, checkout: Path, worktree: Path) -> list[OSError]:
    """Link them one by one, because a workspace's own packages are links into the checkout, which must move."""
    links = worktree / packages.relative_to(checkout)
    links.mkdir()
    refusals = []
    for entry in packages.iterdir():
        if entry.name.startswith("@") and not entry.is_symlink():
            refusals += link_packages(entry, checkout, worktree)
        elif entry.name not in (".cache", ".vite", ".vite-temp"):
            target = entry.resolve()
            is_ours = target.is_relative_to(checkout) and "node_modules" not in target.relative_to(checkout).parts
            try:
                if is_ours:
                    link(links / entry.name, worktree / target.relative_to(checkout), target.is_dir())
                elif target.is_file():
                    shutil.copy(target, links / entry.name)
                else:
                    link(links / entry.name, target, True)
            except OSError as error:
                refusals.append(error)
    return refusals


def link(path: Path, target: Path, is_folder: bool) -> None:
    if sys.platform == "win32" and is_folder:
        import _winapi

        # A symbolic link needs a privilege that few users have. A junction needs none, but its target must exist.
        target.mkdir(parents=True, exist_ok=True)
        _winapi.CreateJunction(str(target), str(path))
    else:
        path.symlink_to(target)
