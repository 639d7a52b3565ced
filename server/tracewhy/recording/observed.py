"""Hold a step of the value flow against the recorded course of the failure."""

from __future__ import annotations

from tracewhy.model import Definition, Location, Span
from tracewhy.recording.coverage import Coverage
from tracewhy.recording.trials import Call, Course
from tracewhy.workspace import Workspace


class Observed:
    """With no course, everything may have run and nothing was seen."""

    def __init__(self, workspace: Workspace, course: Course | None, coverage: Coverage | None) -> None:
        self._workspace, self._course, self._coverage = workspace, course, coverage

    def never_ran(self, function: Definition, span: Span) -> bool:
        """Only the bodies of Python functions are recorded, and of those that ran on import, only that they did."""
        if not (self._course and function.is_callable and function.file.endswith(".py")):
            return False
        if self._coverage and self._coverage.ran_outside_tests(function.file, function.line, function.last_line):
            return False
        statements = self._workspace.body(function).at(span.line)
        lines = [line for statement in statements for line in range(statement.line, statement.last_line + 1)]
        return bool(lines) and not any(Location(function.file, line) in self._course.lines for line in lines)

    def call(self, function: Definition, span: Span) -> Call | None:
        """The call that returned there, if only one did: of several, any may have made the value."""
        calls = self._course.calls if self._course else ()
        own = {c for c in calls if c.location.file == function.file and span.line <= c.location.line <= span.end_line}
        return own.pop() if len(own) == 1 else None
