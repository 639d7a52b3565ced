"""A temporary git worktree in which the user's command runs that worktree's code, and not the checkout's."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tracewhy.capture.process import find_program, why_not_started
from tracewhy.capture.startup import with_hook
from tracewhy.model import TracewhyError

# Set when we are called from a git hook; they would point git at the user's index and files.
_GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "CLASSPATH", "PATH")
# Ignored files without which a project may not start: a generated version module, an extension, local settings.
_NEEDED_IF_IGNORED = (".py", ".so", ".pyd", ".env")
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def git(folder: Path, *args: str, may_fail: bool = False) -> str:
    command = ["git", "-C", str(folder), "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", *args]
    environment = _environment() | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment)
    except OSError as error:
        raise TracewhyError(why_not_started("git", error)) from error
    if done.returncode and not may_fail:
        raise TracewhyError(f"git {args[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _GIT_LOCATIONS}


@contextmanager
def temporary_worktree(checkout: Path, commit: str, command: Sequence[str]) -> Iterator[Worktree]:
    """The worktree is removed however we leave, short of SIGKILL."""
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    path = Path(tempfile.mkdtemp(prefix="tracewhy-bisect-")).resolve() / (checkout.name or "project")
    try:
        git(checkout, "worktree", "add", "--detach", "--no-checkout", str(path), commit)
        yield Worktree(checkout, path, command)
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_IGN)  # a second Ctrl-C must not stop the cleaning
        shutil.rmtree(path.parent, ignore_errors=True)
        git(checkout, "worktree", "remove", "--force", "--force", str(path), may_fail=True)
        for number, handler in previous.items():
            signal.signal(number, handler)


class Worktree:
    def __init__(self, checkout: Path, path: Path, command: Sequence[str]) -> None:
        self.path = path
        self._checkout = checkout
        here = Path.cwd().resolve()
        self._folder = self.counterpart(here) if here.is_relative_to(checkout) else here
        listing = git(checkout, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        self._ignored = [name for name in listing.split("\0") if name]
        self._command = [self._moved_word(word) for word in command]
        uncommitted = git(checkout, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
        uncommitted += git(checkout, "diff", "-z", "--name-only", "--no-ext-diff", "HEAD", "--").split("\0")
        named = {os.path.abspath(word.partition("::")[0]) for word in command}
        # A script or test that was just written to show the failure is in no commit, so each commit gets a copy.
        self.carried = [name for name in uncommitted if str(checkout / name) in named and (checkout / name).is_file()]

    def counterpart(self, path: Path) -> Path:
        return self.path / path.relative_to(self._checkout)

    def switch_to(self, commit: str) -> None:
        git(self.path, "checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit)
        git(self.path, "clean", "--quiet", "--force", "-d")
        for name in self._ignored:
            source, copy = self._checkout / name, self.path / name
            if os.path.lexists(copy) or not copy.parent.is_dir():
                continue
            if source.name == "node_modules":
                self._link_packages(source)
            elif name.endswith(_NEEDED_IF_IGNORED) and source.is_file():
                shutil.copy2(source, copy)
        for name in self.carried:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).unlink(missing_ok=True)
            shutil.copy(self._checkout / name, self.path / name)

    def run(self, output: IO[bytes], timeout: float | None) -> int | None:
        """The command's exit status; None if it took too long. Raises OSError if it cannot start."""
        environment = _environment()
        for name in environment.keys() & _SEARCH_PATHS:
            environment[name] = os.pathsep.join(map(self._moved_word, environment[name].split(os.pathsep)))
        # Bytecode is matched to its source by size and second, which two commits can share.
        environment |= {"PWD": str(self._folder), "PYTHONDONTWRITEBYTECODE": "1"}
        child = subprocess.Popen(
            [find_program(self._command[0]), *self._command[1:]],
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

    def _link_packages(self, packages: Path) -> None:
        """Link them one by one, because a workspace's own packages are links into the checkout, which must move."""
        self.counterpart(packages).mkdir()
        for entry in packages.iterdir():
            if entry.name.startswith("@") and not entry.is_symlink():
                self._link_packages(entry)
            elif entry.name not in (".cache", ".vite"):
                target = entry.resolve()
                is_ours = target.is_relative_to(self._checkout) and "node_modules" not in target.parts
                with suppress(OSError):
                    self.counterpart(entry).symlink_to(self.counterpart(target) if is_ours else target)
