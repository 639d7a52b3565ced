"""The one way we run git: read-only, offline, and with every program that a repository's config can name disabled."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

TIMEOUT_SECONDS = 20

_CONFIG = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.ui": "false",
    "log.showSignature": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "gc.auto": "0",
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would fetch missing objects; older versions of git know only the second of these.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "LC_ALL": "C",
}
# Set when we are called from a git hook; they would point git at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_EXTERNAL_DIFF")
_NO_CONVERTERS = {
    "diff": ("--no-ext-diff", "--no-textconv"),
    "log": ("--no-ext-diff", "--no-textconv"),
    "show": ("--no-ext-diff", "--no-textconv"),
    "blame": ("--no-textconv",),
}
_FILTERING_VERBS = frozenset({"status", "diff", "diff-index", "diff-files", "blame"})


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, verb: str, *args: str) -> bytes | None:
        """The command's output; None when it fails, takes too long, or there is no git or no repository."""
        config = {**_CONFIG, **self._disabled_filters} if verb in _FILTERING_VERBS else _CONFIG
        try:
            done = subprocess.run(
                ["git", "-C", str(self.root), "--no-pager", verb, *_NO_CONVERTERS.get(verb, ()), *args],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_environment(config),
                timeout=TIMEOUT_SECONDS,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        return done.stdout if done.returncode == 0 else None

    def text(self, verb: str, *args: str) -> str:
        """The command's output, trimmed; empty when it fails."""
        return (self.run(verb, *args) or b"").decode(errors="replace").strip()

    def fields(self, verb: str, *args: str) -> list[str]:
        """The NUL-separated output of a command that was given `-z`."""
        return [field for field in os.fsdecode(self.run(verb, *args) or b"").split("\0") if field]

    @cached_property
    def _disabled_filters(self) -> dict[str, str]:
        keys = self.fields("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        return {
            f"{key.rpartition('.')[0]}.{setting}": value
            for key in keys
            for setting, value in (("clean", ""), ("smudge", ""), ("process", ""), ("required", "false"))
        }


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
