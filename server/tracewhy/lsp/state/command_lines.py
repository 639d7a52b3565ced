"""What a shell command runs, apart from how it was spelled and how much it was told to print."""

from __future__ import annotations

import hashlib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from tracewhy.text.masking import mask

_TEST_RUNNER = re.compile(r"(?:pytest|unittest|manage\.py test|jest|vitest|(?:npm|yarn|pnpm|go|cargo) test)(?: |$)")
_LAUNCHER = re.compile(
    r"time |npx |(?:uv|poetry|pipenv|pdm|hatch) run |tracewhy run (?:-\S+ )*?-- "
    r"|(?:\S*/)?(?:python[\d.]*|py)(?:\.exe)? (?:-[BIsu]+ )*(?:-m )?"
)
_REDIRECTION = re.compile(r" (?:[12&]?>>?&? ?\S+)")
_SHOWING_ALL = re.compile(r"(?: ?\|&? ?(?:tee|cat)\b[^|;&]*)+$")
_PIPE = re.compile(r" ?(?<!\|)\|(?!\|).*")
# A test runner's options that do not choose among the tests.
_OUTPUT_OPTION = re.compile(
    r" (?:-[qvsxl]+|-r[a-zA-Z]+|--(?:quiet|verbose|silent|exitfirst|showlocals|no-header|disable-warnings|no-cov)"
    r"|--(?:no-)?colors?(?:=\S+)?|--cov(?:-report)?=\S+|(?:--(?:tb|maxfail|durations|verbosity|junitxml)|-n)[= ]\S+"
    r"|-p no:\S+)(?= |$)(?:(?<= -v) \d(?= |$))?"
)


@dataclass(frozen=True, slots=True)
class Run:
    command: str  # as typed
    folder: Path | None
    can_repeat: bool = False  # it has ended, and the shell vouches for the command

    @property
    def essence(self) -> str:
        """The same for `pytest` and `python -m pytest -q 2>&1 | tee log`."""
        line = _PIPE.sub("", _REDIRECTION.sub("", " ".join(self.command.split())))
        while launcher := _LAUNCHER.match(line):
            line = line[launcher.end() :]
        line = re.sub(r"^\S*/(?=pytest\b)|(?<!\S)\./", "", line).replace("npm run test", "npm test")
        return _OUTPUT_OPTION.sub("", line) if _TEST_RUNNER.match(line) else line

    @property
    def key(self) -> str:
        """Of the masked command, since the key is stored."""
        return hashlib.sha256(mask(f"{self.folder} {self.essence}").encode(errors="replace")).hexdigest()

    @property
    def is_piped(self) -> bool:
        """Its status is then that of the last program in the pipe."""
        return bool(_PIPE.search(self.command))

    @property
    def is_filtered(self) -> bool:
        """Part of its output may not have reached the terminal."""
        return bool(_PIPE.search(_SHOWING_ALL.sub("", self.command)) or re.search(r"[2&]>(?!&)", self.command))

    def targets(self, runner: str) -> list[str] | None:
        """What the runner was told to run, which is nothing for all. None for another program, or with any option."""
        if not f"{self.essence} ".startswith(f"{runner} "):
            return None
        try:
            words = shlex.split(self.essence.removeprefix(runner))
        except ValueError:
            return None
        return None if any(word.startswith(("-", "&", ";", "|")) for word in words) else words
