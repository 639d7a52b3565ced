"""Our side of the jedi child. jedi cannot be interrupted and deadlocks across threads, so it lives in a process."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

DEADLINE_SECONDS = 10.0
# jedi keeps every module that it has parsed, so a long-lived child only grows.
_QUESTIONS_A_CHILD = 25
IDLE_SECONDS = 30.0
_CACHE_BYTES = 250 << 20  # of the libraries that jedi has parsed


class JediClient:
    def __init__(self, root: Path, search_paths: Sequence[str]) -> None:
        self._root = root
        self._search_paths = list(search_paths)
        self._child: subprocess.Popen[bytes] | None = None
        self._asked = 0
        self._lock = threading.Lock()
        self._idle: threading.Timer | None = None

    def ask(self, ask: str, path: str, text: str, line: int, column: int) -> Any:
        """What `child.py` answers; None when it died or missed its deadline."""
        question = {"ask": ask, "path": path, "text": text, "line": line, "column": column}
        with self._lock:
            if self._idle:
                self._idle.cancel()
            self._idle = threading.Timer(IDLE_SECONDS, self._rest)
            self._idle.daemon = True
            self._idle.start()
            try:
                return json.loads(self._ask(json.dumps(question).encode()))
            except (OSError, ValueError):
                self.close()
                return None

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.kill()
            for pipe in filter(None, (child.stdin, child.stdout)):
                with contextlib.suppress(OSError):
                    pipe.close()
            child.wait()

    def _rest(self) -> None:
        with self._lock:
            self.close()

    def _ask(self, question: bytes) -> bytes:
        if self._child is None or self._child.poll() is not None or self._asked >= _QUESTIONS_A_CHILD:
            self.close()
            self._child, self._asked = self._start(), 0
        child = self._child
        assert child.stdin and child.stdout
        self._asked += 1
        watchdog = threading.Timer(DEADLINE_SECONDS, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            child.stdin.write(question + b"\n")
            child.stdin.flush()
            return child.stdout.readline()
        finally:
            watchdog.cancel()

    def _start(self) -> subprocess.Popen[bytes]:
        from importlib.util import find_spec

        from tracewhy.workspace.cache.eviction import evict
        from tracewhy.workspace.cache.store import cache_file

        cache = cache_file(self._root).parent / "jedi"
        evict(([file] for file in cache.glob("*/*.pkl")), _CACHE_BYTES)

        # An isolated Python does not see libraries that were bundled beside us, so it is told where they are.
        specs = (find_spec(name) for name in ("jedi", "parso"))
        libraries = [str(Path(spec.origin).parents[1]) for spec in specs if spec and spec.origin]
        setup = {
            "root": str(self._root),
            "search_paths": self._search_paths,
            "libraries": libraries,
            "cache": str(cache),
        }
        script = Path(__file__).with_name("child.py")
        return subprocess.Popen(
            [sys.executable, "-I", str(script), json.dumps(setup)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=os.path.dirname(script),
        )
