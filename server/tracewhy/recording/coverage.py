"""Which lines the tests ran. Data that is older than a file says nothing about that file, and is dropped."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tracewhy.model import TracewhyError
from tracewhy.recording.coverage_formats import NO_TEST, FileData, Measurement, lines_of, read_measurement
from tracewhy.syntax.source import Source

if TYPE_CHECKING:
    from tracewhy.workspace.workspace import Workspace

_USUAL_PLACES = (
    ".coverage", "coverage.xml", "lcov.info", "coverage.lcov", "coverage/lcov.info", "coverage/cobertura-coverage.xml",
)  # fmt: skip
_NAMED_STALE_FILES = 3


@dataclass(frozen=True, slots=True)
class Counts:
    """A number of failing and of passing tests."""

    failing: int = 0
    passing: int = 0


class Spectrum:
    """How the failing and the passing tests differ in what they ran."""

    def __init__(self, files: Mapping[str, FileData], failing: frozenset[str], passing: frozenset[str]) -> None:
        self.total = Counts(len(failing), len(passing))
        self._files = files
        self._failing = failing
        self._passing = passing
        self._groups: dict[str, list[tuple[int, int, int]]] = {}

    def lines(self, file: str) -> dict[int, Counts]:
        """The lines that a failing test ran, each with the tests that ran it."""
        suspicious = 0
        for lines, failing, _ in self._grouped(file):
            suspicious |= lines if failing else 0
        failed, passed = Counter[int](), Counter[int]()
        for lines, failing, passing in self._grouped(file):
            for line in lines_of(lines & suspicious):
                failed[line] += failing
                passed[line] += passing
        return {line: Counts(failed[line], passed[line]) for line in sorted(failed)}

    def between(self, file: str, first: int, last: int) -> Counts:
        """The tests that ran any line of the range."""
        wanted = _range(first, last)
        groups = [group for group in self._grouped(file) if group[0] & wanted]
        return Counts(sum(group[1] for group in groups), sum(group[2] for group in groups))

    def files(self) -> list[str]:
        """The files in which a failing test ran a line."""
        return [file for file in sorted(self._files) if any(failing for _, failing, _ in self._grouped(file))]

    def ochiai(self, counts: Counts) -> float:
        """1 for code that every failing test ran and no passing one; 0 for code that no failing test ran."""
        return counts.failing and counts.failing / float(
            (self.total.failing * (counts.failing + counts.passing)) ** 0.5
        )

    def _grouped(self, file: str) -> list[tuple[int, int, int]]:
        """Each distinct set of lines, with how many failing and passing tests ran exactly that set."""
        if file not in self._groups:
            runs = self._files[file].runs if file in self._files else {}
            failing = Counter(lines for test, lines in runs.items() if test in self._failing)
            passing = Counter(lines for test, lines in runs.items() if test in self._passing)
            self._groups[file] = [(lines, failing[lines], passing[lines]) for lines in failing.keys() | passing.keys()]
        return self._groups[file]


class Coverage:
    """Fresh coverage data, by project path. Of a file that it does not hold (`file in coverage`), nothing is known."""

    def __init__(
        self, workspace: Workspace, files: dict[str, FileData], outcomes: Mapping[str, str], notices: Iterable[str] = ()
    ) -> None:
        self.notices = tuple(notices)  # what was dropped and why, for the report
        self._workspace = workspace
        self._files = files
        self._outcomes = outcomes
        self._statements: dict[str, list[tuple[int, bool]]] = {}

    def __contains__(self, file: object) -> bool:
        return file in self._files

    def covered_share(self, file: str, first: int, last: int) -> float | None:
        """The share of the range's statements that ran; None if it has none, or the file was not measured."""
        if file not in self._files:
            return None
        if file not in self._statements:
            self._statements[file] = _statements(self._files[file], self._workspace.source(file))
        ran = [was_run for line, was_run in self._statements[file] if first <= line <= last]
        return sum(ran) / len(ran) if ran else None

    def ran_outside_tests(self, file: str, first: int, last: int) -> bool:
        """As on import. Such code belongs to no test, yet may be what made one fail."""
        return file in self._files and bool(self._files[file].runs.get(NO_TEST, 0) & _range(first, last))

    def spectrum(self, failing_tests: Collection[str]) -> Spectrum | None:
        """None unless the data tells tests apart and knows one of these. No names means all recorded failures."""
        tests = {test for data in self._files.values() for test in data.runs if test != NO_TEST} | set(self._outcomes)
        failed = {test for test, outcome in self._outcomes.items() if outcome == "failed"}
        wanted = [_TestName.of(name) for name in failing_tests]
        # Where outcomes are known, a test that passed in that run has no lines of the failure to show.
        pool = failed if self._outcomes else tests
        failing = {test for test in pool if any(map(_TestName.of(test).matches, wanted))} if wanted else failed
        passing = {test for test in tests - failing if self._outcomes.get(test, "passed") == "passed"}
        return Spectrum(self._files, frozenset(failing), frozenset(passing)) if failing and self._files else None


def load(workspace: Workspace, given: Measurement | Path | None = None) -> Coverage | None:
    """Read the given data, or else the newest that lies in a usual place; None if there is none.

    Only data that the user named raises TracewhyError when it cannot be read.
    """
    measurement = given or _find(workspace.root)
    if isinstance(path := measurement, Path):
        name = path.relative_to(workspace.root).as_posix() if path.is_relative_to(workspace.root) else path.name
        try:
            measurement = read_measurement(path, name)
        except TracewhyError as error:
            if given:
                raise TracewhyError(f"cannot read the coverage data in {name}: {error}") from error
            return Coverage(workspace, {}, {}, [f"{name} was not used: {error}."])
    if not isinstance(measurement, Measurement):
        return None
    name = measurement.name
    files = _in_project(measurement, workspace)
    stale = sorted(file for file, data in files.items() if _is_stale(workspace, file, data, measurement.written_at))
    notices = [] if files else [f"{name} was not used: it covers no file of this project."]
    if stale:
        more = f" and {len(stale) - _NAMED_STALE_FILES} more" if len(stale) > _NAMED_STALE_FILES else ""
        notices.append(f"{name} is out of date, and was not used, for {', '.join(stale[:_NAMED_STALE_FILES])}{more}.")
    for file in stale:
        del files[file]
    return Coverage(workspace, files, measurement.outcomes, notices)


def _find(root: Path) -> Path | None:
    paths = (root / place for place in _USUAL_PLACES)
    present = [path for path in paths if os.path.isfile(path) and path.resolve().is_relative_to(root)]
    # The reports are made from coverage.py's own file, a moment later, and have lost its contexts.
    return max(present, key=lambda path: path.stat().st_mtime + 600 * (path.name == ".coverage"), default=None)


def _in_project(measurement: Measurement, workspace: Workspace) -> dict[str, FileData]:
    """The data may come from another folder or machine, so its paths vote on how they map to the project's."""
    options = {name: _mappings(name, workspace) for name in measurement.files}
    votes = Counter(mapping for mappings in options.values() for mapping in mappings)
    files: dict[str, FileData] = {}
    for name, mappings in sorted(options.items(), key=lambda item: -max(map(votes.__getitem__, item[1]), default=0)):
        ranked = sorted(mappings, key=lambda mapping: (-votes[mapping], len(mapping[0]), mapping[1] != ""))
        if not ranked:
            continue
        (theirs, ours), *others = ranked
        tied = ours and any(votes[other] == votes[theirs, ours] and other[0] == theirs for other in others)
        by_name_alone = "/" not in name[len(theirs) :] and theirs and votes[theirs, ours] < max(votes.values())
        if not (tied or by_name_alone):
            files.setdefault(mappings[theirs, ours], measurement.files[name])
    return files


def _mappings(name: str, workspace: Workspace) -> dict[tuple[str, str], str]:
    """Each project file that the name could mean, by (the data's prefix, the project's prefix)."""
    found = {}
    parts = name.split("/")
    for file in workspace.files.named(parts[-1]):
        own = file.split("/")
        shared = next((n for n in range(1, len(own) + 1) if parts[-n:] != own[-n:]), len(own) + 1) - 1
        theirs, ours = "".join(f"{part}/" for part in parts[:-shared]), "".join(f"{part}/" for part in own[:-shared])
        installed = theirs.endswith(("site-packages/", "dist-packages/")) and shared > 1
        if installed or not (re.search(r"(site|dist)-packages/|node_modules/", theirs) or (theirs and ours)):
            found[theirs, ours] = file
    return found


def _is_stale(workspace: Workspace, file: str, data: FileData, written_at: float) -> bool:
    source = workspace.source(file)
    if source is None:
        return True
    if file in workspace.unsaved or (data.ran | data.measured).bit_length() - 1 > len(source.lines):
        return True
    try:
        return (workspace.root / file).stat().st_mtime > written_at
    except OSError:
        return False  # it was read a moment ago, from wherever the workspace keeps it


def _range(first: int, last: int) -> int:
    return (1 << last + 1) - (1 << first) if 0 <= first <= last else 0


def _statements(data: FileData, source: Source | None) -> list[tuple[int, bool]]:
    """The first line of each statement, and whether it ran. coverage.py lists only the lines that did."""
    ran = data.ran
    if data.measured or source is None:
        return [(line, bool(ran >> line & 1)) for line in lines_of(data.measured)]
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt) and _does_something(node))
    return [(node.lineno, bool(ran & _range(node.lineno, node.end_lineno or node.lineno))) for node in statements]


def _does_something(statement: ast.stmt) -> bool:
    """A `def` line runs on import, which says nothing of whether its function was tested."""
    if isinstance(statement, ast.Expr):
        return not isinstance(statement.value, ast.Constant)
    if isinstance(statement, ast.AnnAssign):
        return statement.value is not None
    return not isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Global | ast.Nonlocal)


@dataclass(frozen=True, slots=True)
class _TestName:
    """One test, whether it is spelled `tests/test_a.py::Case::test_b[1]` or `test_a.Case.test_b`."""

    parts: tuple[str, ...]
    parameters: str

    @classmethod
    def of(cls, name: str) -> _TestName:
        path, _, parameters = name.partition("[")
        if spelled_by_unittest := re.fullmatch(r"(\w+) \(([\w.]+?)(?:\.\1)?\)", path):
            path = f"{spelled_by_unittest[2]}.{spelled_by_unittest[1]}"
        return cls(tuple(re.split(r"\.py::|::|[./\\]", path)), parameters)

    def matches(self, other: _TestName) -> bool:
        shared = min(len(self.parts), len(other.parts))
        same_case = self.parameters == other.parameters or not (self.parameters and other.parameters)
        return same_case and self.parts[-shared:] == other.parts[-shared:]
