"""The one way we run git: read-only, offline, and with every program that a repository's config can name disabled."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from tracewhy.programs import find_program

TIMEOUT_SECONDS = 20
# The first to take settings from the environment, which is the only way to name any filter that must be disabled.
OLDEST_VERSION = (2, 31)

_CONFIG = {
    "core.fsmonitor": "",  # before 2.36, `false` would be the name of a program
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.ui": "false",
    "log.showSignature": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "gc.auto": "0",
    "diff.autoRefreshIndex": "false",  # it would write the index
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would fetch missing objects; older versions of git know only the second of these.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "LC_ALL": "C",
    "NoDefaultCurrentDirectoryInExePath": "1",
}
# Set when we are called from a git hook; they would point git at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_EXTERNAL_DIFF")
_NO_CONVERTERS = {
    "diff": ("--no-ext-diff", "--no-textconv"),
    "log": ("--no-ext-diff", "--no-textconv"),
    "show": ("--no-ext-diff", "--no-textconv"),
    "blame": ("--no-textconv",),
}
_FATAL = re.compile(r"^fatal: (.{1,300})", re.MULTILINE)
_FILTERING_VERBS = frozenset({"status", "diff", "diff-index", "diff-files", "blame"})


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.complaints: dict[str, str] = {}  # by verb: why its last run failed

    def run(self, verb: str, *args: str) -> bytes | None:
        """The command's output; None when it fails, takes too long, or there is no git or no repository."""
        output, complaint = self.attempt(verb, *args)
        if complaint:
            self.complaints[verb] = complaint
        return output

    def attempt(self, verb: str, *args: str) -> tuple[bytes | None, str]:
        """The output, or else why there is none, where git says."""
        if not self._program:
            return None, "git is not on the PATH"
        if refusal := _refusal(self._program):
            return None, refusal
        settings = [word for setting in _CONFIG.items() for word in ("-c", "=".join(setting))]
        arguments = [*settings, "-C", str(self.root), "--no-pager", verb, *_NO_CONVERTERS.get(verb, ()), *args]
        environment = _environment(self._disabled_filters if verb in _FILTERING_VERBS else {})
        try:
            done = _start([self._program, *arguments], environment)
        except subprocess.TimeoutExpired:
            return None, f"git {verb} took more than {TIMEOUT_SECONDS} seconds"
        except (OSError, ValueError) as error:
            return None, f"git cannot be started ({error})"
        if done.returncode == 0:
            return done.stdout, ""
        said = _FATAL.search(done.stderr.decode(errors="replace"))
        remedy = "; if you trust it, add it to git's `safe.directory`" * (b"safe.directory" in done.stderr)
        return None, f"git says: {said[1].rstrip('.')}{remedy}" if said else ""

    def text(self, verb: str, *args: str) -> str:
        """The command's output, trimmed; empty when it fails."""
        return (self.run(verb, *args) or b"").decode(errors="replace").strip()

    def fields(self, verb: str, *args: str) -> list[str]:
        """The NUL-separated output of a command that was given `-z`."""
        return [field for field in os.fsdecode(self.run(verb, *args) or b"").split("\0") if field]

    @cached_property
    def _program(self) -> str | None:
        return find_program("git")

    @cached_property
    def _disabled_filters(self) -> dict[str, str]:
        keys = self.fields("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        return {
            f"{key.rpartition('.')[0]}.{setting}": value
            for key in keys
            for setting, value in (("clean", ""), ("smudge", ""), ("process", ""), ("required", "false"))
        }


def _start(command: list[str], environment: Mapping[str, str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS
    )


@cache
def _refusal(program: str) -> str:
    """Why this git must not be run in a repository, if it must not."""
    try:
        version = re.search(rb"(\d+)\.(\d+)", _start([program, "version"], os.environ).stdout)
    except (OSError, subprocess.TimeoutExpired):
        version = None
    if version is None:
        return f"{program} does not tell its version"
    oldest = ".".join(map(str, OLDEST_VERSION))
    too_old = f"git {version[0].decode()} cannot be kept from running the repository's programs; {oldest} or later can"
    return too_old if (int(version[1]), int(version[2])) < OLDEST_VERSION else ""


def _environment(config: Mapping[str, str]) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _ENVIRONMENT
    environment.pop("GIT_CONFIG_PARAMETERS", None)
    inherited = environment.get("GIT_CONFIG_COUNT", "")
    first = int(inherited) if inherited.isdecimal() else 0
    for number, (key, value) in enumerate(config.items(), first):
        environment[f"GIT_CONFIG_KEY_{number}"] = key
        environment[f"GIT_CONFIG_VALUE_{number}"] = value
    environment["GIT_CONFIG_COUNT"] = str(first + len(config))
    return environment
