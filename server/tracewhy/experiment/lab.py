"""Start the user's command in the copy of the project, with the hooks loaded, and learn what it did there."""

from __future__ import annotations

import itertools
import json
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tracewhy.capture.output import printed_failures
from tracewhy.capture.startup import with_hook
from tracewhy.capture.worktree import moved_environment
from tracewhy.experiment.project_copy import ProjectCopy
from tracewhy.experiment.request import Budget, Request
from tracewhy.experiment.scratch import Process, Scratch
from tracewhy.model import Failure, TracewhyError

Json = dict[str, Any]

_HOOK = Path(__file__).with_name("hook")
_CLEAN_UP_SECONDS = 5


class Run:
    """One start of the command. It and its hooks talk through the files of a folder."""

    def __init__(self, process: Process, folder: Path) -> None:
        self.process = process
        self.started = time.monotonic()
        self._folder = folder
        self._read = 0

    def send(self, order: Json) -> None:
        with (self._folder / "orders").open("ab") as orders:
            orders.write(json.dumps(order).encode() + b"\n")

    def news(self) -> list[Json]:
        with (self._folder / "results").open("rb") as results:
            results.seek(self._read)
            whole = results.read().rpartition(b"\n")[0]
        self._read += len(whole) + bool(whole)
        return [json.loads(line) for line in whole.splitlines()]

    def failures(self) -> tuple[Failure, ...]:
        return printed_failures(self._folder / "output")

    def effects(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """What the guard noted, as a kind and a target."""
        for line in (self._folder / "effects").read_text(encoding="utf-8", errors="replace").split("\n")[:-1]:
            kind, _, target = line.partition(" ")
            if kind in kinds or not kinds:
                yield kind, target


class Lab:
    def __init__(self, request: Request, root: Path, scratch: Scratch, budget: Budget) -> None:
        if not request.folder.is_relative_to(root):
            raise TracewhyError("the command ran outside the project")
        self.request, self.budget = request, budget
        self.copy = ProjectCopy(root, scratch.path / "copy" / (root.name or "project"))
        self._scratch = scratch
        self._temporary = scratch.path / "temporary"
        self._temporary.mkdir()
        self._numbers = itertools.count()
        self._unedited: list[Run] = []
        self._allowed = scratch.path / "allowed"
        self._effects: set[tuple[str, str]] = set()

    def start(
        self, tests: Sequence[str] = (), *, edited: Sequence[str] = (), record: bool = False, fork: bool = False
    ) -> Run:
        """With `tests`, the runner waits for orders. `edited` names the files that are edited in the copy just now."""
        folder = self._scratch.path / f"run{next(self._numbers)}"
        folder.mkdir()
        for name in ("orders", "results", "effects"):
            (folder / name).touch()
        settings = {
            "checkout": str(self.copy.root),
            "worktree": str(self.copy.path),
            "trial_hook": str(_HOOK),
            "trial_folder": str(folder),
            "trial_temporary": str(self._temporary),
            "trial_allowed": str(self._allowed),
            "trial_tests": "\n".join(tests),
            "trial_edited": os.pathsep.join(str(self.copy.path / file) for file in edited),
            "trial_record": "1" * record,
            "trial_values": "1" * self.request.with_values,
            "trial_fork": "1" * fork,
        }
        here = Path(self.copy.moved(str(self.request.folder)))
        command = [self.copy.moved(word) for word in self.request.command]
        with open(os.devnull if tests else folder / "output", "wb") as output:
            run = Run(
                self._scratch.start(command, here, with_hook(self._environment(here), **settings), output), folder
            )
        self._unedited += [run] * (not self._allowed.exists())
        return run

    def end(self, run: Run, *, gently: bool = False) -> None:
        """A runner that is left to finish drops the test database that it made."""
        if gently:
            run.send({})
            deadline = time.monotonic() + _CLEAN_UP_SECONDS
            while run.process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
        self._scratch.end(run.process)

    def arm(self) -> None:
        """What the runs so far have done is all that an edited one may do, and never to the user's own files."""
        self._effects = {effect for run in self._unedited for effect in run.effects()}
        kept = (f"{kind} {to}" for kind, to in self._effects if kind == "start" or not self._is_in(self.copy.root, to))
        self._allowed.write_text("\n".join(kept), encoding="utf-8")

    @property
    def service(self) -> str:
        """A database or service outside the process that the unedited runs used, if any."""
        effects = sorted(effect for run in self._unedited for effect in run.effects("connect", "driver", "database"))
        wording = {"connect": "connects to {}", "driver": "loads the driver {}", "database": "opens the database {}"}
        return next((wording[kind].format(to) for kind, to in effects if not self._is_in(self.copy.path, to)), "")

    @property
    def is_guarded(self) -> bool:
        return any(kind == "guarded" for kind, _ in self._effects)

    @property
    def shares_state(self) -> bool:
        """Two runs at once could get in each other's way."""
        return any(
            kind in ("database", "connect", "driver") or (kind == "write" and self._is_shared(to))
            for kind, to in self._effects
        )

    def _is_shared(self, path: str) -> bool:
        return not any(name in path for name in (".pytest_cache", "pytest-cache", "__pycache__"))

    def _is_in(self, folder: Path, path: str) -> bool:
        is_ours = Path(path).is_relative_to(self._scratch.path)  # the temporary folder may lie in the project
        return Path(path).is_relative_to(folder) and (folder == self.copy.path or not is_ours)

    def _environment(self, here: Path) -> dict[str, str]:
        environment = moved_environment(self.request.environment, self.copy.moved, here)
        preload = f"--require {json.dumps(str(_HOOK / 'guard.cjs'), ensure_ascii=False)}"
        return environment | {
            "NODE_OPTIONS": f"{environment.get('NODE_OPTIONS', '')} {preload}".strip(),
            # These two would write under a new name each time, which the guard could not know.
            "COVERAGE_FILE": str(self._temporary / "coverage"),
            "HYPOTHESIS_STORAGE_DIRECTORY": str(self._temporary / "hypothesis"),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._temporary)),
        }
