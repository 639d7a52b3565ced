"""Turn what the pytest plugin logged into a coverage.py database, with each test's outcome and each file's digest."""

from __future__ import annotations

import ast
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tracewhy.recording.coverage_formats import Measurement
from tracewhy.render.text import count
from tracewhy.workspace import Workspace

_TABLES = """
CREATE TABLE file (id INTEGER PRIMARY KEY, path TEXT);
CREATE TABLE context (id INTEGER PRIMARY KEY, context TEXT);
CREATE TABLE line_bits (file_id INTEGER, context_id INTEGER, numbits BLOB);
CREATE TABLE arc (file_id INTEGER, context_id INTEGER, fromno INTEGER, tono INTEGER);
CREATE TABLE tracewhy_source (file_id INTEGER PRIMARY KEY, digest TEXT);
CREATE TABLE tracewhy_outcome (context_id INTEGER PRIMARY KEY, outcome TEXT);
"""


def save_recording(folder: Path, workspace: Workspace) -> tuple[Path | None, list[str]]:
    """The database, written into the folder of the logs, and what the user should know about it."""
    measurement, unmeasured = Measurement(written_at=0), 0
    for test, outcome, ran in _entries(folder):
        if outcome == "unmeasured":
            unmeasured += 1
            continue
        if test and measurement.outcomes.get(test) != "failed":
            measurement.outcomes[test] = outcome
        for path, lines in ran.items():
            measurement.file(path).add(test, int(lines, 16))
    notices = []
    if unmeasured:
        reason = "another tracer was running (for pytest-cov, pass --no-cov)"
        notices.append(f"The coverage of {count(unmeasured, 'test')} was not recorded: {reason}.")
    if not measurement.outcomes:
        return None, notices or ["No coverage was recorded: it needs pytest, under a Python that reads PYTHONPATH."]
    _write(folder / "recorded.coverage", measurement, workspace)
    return folder / "recorded.coverage", notices


def _entries(folder: Path) -> Iterator[tuple[str, str, dict[str, str]]]:
    for log in sorted(folder.glob("*.lines")):
        with log.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                try:
                    yield ast.literal_eval(line)
                except (SyntaxError, ValueError):
                    continue  # cut short by a crash


def _write(path: Path, measurement: Measurement, workspace: Workspace) -> None:
    tests = {test: key for key, test in enumerate(["", *measurement.outcomes])}
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_TABLES)
        database.executemany("INSERT INTO context VALUES (?, ?)", enumerate(tests))
        outcomes = ((tests[test], outcome) for test, outcome in measurement.outcomes.items())
        database.executemany("INSERT INTO tracewhy_outcome VALUES (?, ?)", outcomes)
        for key, (file, data) in enumerate(measurement.files.items()):
            if source := workspace.source(file):
                database.execute("INSERT INTO file VALUES (?, ?)", (key, file))
                database.execute("INSERT INTO tracewhy_source VALUES (?, ?)", (key, source.digest))
                rows = ((key, tests[test], _numbits(lines)) for test, lines in data.runs.items())
                database.executemany("INSERT INTO line_bits VALUES (?, ?, ?)", rows)


def _numbits(lines: int) -> bytes:
    return lines.to_bytes((lines.bit_length() + 7) // 8, "little")
