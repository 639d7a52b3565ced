"""One question put to the ranker: a failure, or prose, with the code that its frames point to."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Concatenate, ParamSpec, TypeVar

from tracewhy.localize.clues import Board
from tracewhy.localize.search import Search, unit_at
from tracewhy.localize.subjects import Subject, find_subjects, marked_expression
from tracewhy.localize.symbols import Symbols
from tracewhy.localize.symptom import Fault, Symptom, Use, read_symptom
from tracewhy.model import Cancelled, Definition, Error, Failure, Frame, Location, Relation, TracewhyError
from tracewhy.syntax.body import Body, Expression, Statement, StmtKind
from tracewhy.syntax.languages import PYTHON, is_test, language_of
from tracewhy.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")

DEADLINE_SECONDS = 60  # a last resort: the budgets keep an ordinary ranking far below it
_MAX_SITES = 30
_MAX_TRACES = 6
_WORDS_OF_A_REPORT = 25
_WORDS_UNDER_A_HEADLINE = 8
_MACHINE_LINE = re.compile(
    r"\s|[$>=|+.]|\W{0,2}\d|[.FEsx]+ *(?:\[|$)|.{0,40}\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)\b"
)


class InputKind(StrEnum):
    """Each has its own weights."""

    CRASH = "crash"
    OTHER_CRASH = "other_crash"  # not from Python, so with less reasoning about values
    TEST = "test"
    REPORT = "report"  # a trace amid prose
    PROSE = "prose"


@dataclass(frozen=True, eq=False)
class Site:
    """A frame that lies in the project."""

    frame: Frame
    location: Location
    body: Body
    callee: Frame | None  # the frame that this one was calling

    @property
    def definition(self) -> Definition:
        return self.body.definition

    @cached_property
    def statements(self) -> list[Statement]:
        return self.body.at(self.location.line) if self.frame.line_is_certain else []

    @cached_property
    def call(self) -> Expression | None:
        """The call that was under way."""
        calls = [e for statement in self.statements for e in statement.walk() if e.is_call]
        name = (self.callee.printed.function or "").rpartition(".")[2] if self.callee else None
        marked = marked_expression(self.statements, self.frame.printed)
        if marked in calls:
            return marked
        return next((call for call in calls if call.name == name), calls[0] if calls else None)

    @property
    def only_raises(self) -> bool:
        return any(statement.kind is StmtKind.RAISE for statement in self.statements)


@dataclass(frozen=True, eq=False)
class Trace:
    """One error, with those of its frames that lie in the project, innermost first."""

    error: Error
    symptom: Symptom
    sites: tuple[Site, ...]

    @cached_property
    def subjects(self) -> tuple[Site, list[Subject]] | None:
        """The site at which the error singles out a value, and the expressions that may have held it."""
        # `__getattr__`, `__getitem__` and their kin raise on behalf of the line that used them.
        for site in self.sites[:3]:
            is_indirect = site.callee is not None and not (site.callee.printed.function or "").endswith("__")
            if is_indirect and self.symptom.use is not Use.ARGUMENT:
                break
            if found := find_subjects(site.statements, site.frame.printed, self.symptom):
                return site, [replace(s, is_certain=False) for s in found] if is_indirect else found
        return None


class Inquiry:
    def __init__(
        self, workspace: Workspace, failure: Failure | None, prose: str, cancelled: Callable[[], bool] = bool
    ) -> None:
        self.workspace = workspace
        self.failure = failure
        self.prose = prose
        self.traces = _traces(workspace, failure) if failure else []  # the one nearest to the cause comes first
        self.sites = self.traces[0].sites if self.traces else ()
        self.symptom = self.traces[0].symptom if self.traces else Symptom()
        self.on_stack = {site.definition for trace in self.traces for site in trace.sites}
        self.search = Search(workspace, (definition.file for definition in self.on_stack))
        self.symbols = Symbols(workspace, self.search)
        self.board = Board()
        self.skipped: list[str] = []  # the steps that were not done, and why
        self._cancelled = cancelled
        self._deadline = time.monotonic() + DEADLINE_SECONDS

    @cached_property
    def kind(self) -> InputKind:
        if self.failure is None:
            return InputKind.PROSE
        if self.has_prose:
            return InputKind.REPORT
        in_test = bool(self.sites) and is_test(self.sites[0].location.file)
        if self.failure.test or (in_test and self.symptom.fault is Fault.ASSERTION):
            return InputKind.TEST
        is_python = self.failure.runtime == "python" or any(language_of(d.file) is PYTHON for d in self.on_stack)
        return InputKind.CRASH if is_python else InputKind.OTHER_CRASH

    @cached_property
    def has_prose(self) -> bool:
        """Someone describes the failure. The stray lines of a log or a test run do not count."""
        if self.failure is None:
            return True
        lines = [line for line in self.prose.splitlines() if line.strip()]
        wordy = [line for line in lines if line.count(" ") >= 3 and not _MACHINE_LINE.match(line)]
        words = sum(word.isalpha() and word.islower() for line in wordy for word in line.split())
        has_headline = bool(lines) and not _MACHINE_LINE.match(lines[0]) and (self.failure.input_lines or (1,))[0] > 1
        return words >= (_WORDS_UNDER_A_HEADLINE if has_headline else _WORDS_OF_A_REPORT) * (
            2 if self.failure.test else 1
        )

    @cached_property
    def null(self) -> str:
        """What the failing code's language calls no value."""
        if self.symptom.type in ("null", "undefined"):
            return self.symptom.type
        language = self.workspace.language(self.sites[0].location.file) if self.sites else None
        return (language or PYTHON).null

    def attempt(self, step: Callable[Concatenate[Inquiry, P], T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """Run one step. A fault of ours in it, or a project on which it takes too long, must not lose the report."""
        self.stop_if_cancelled()
        name = step.__name__.replace("_", " ")
        if time.monotonic() > self._deadline:
            self.skipped.append(f"The step '{name}' was skipped: ranking had taken over {DEADLINE_SECONDS} seconds.")
            return None
        try:
            return step(self, *args, **kwargs)
        except (Cancelled, TracewhyError):
            raise
        except Exception as error:
            self.skipped.append(f"The step '{name}' failed on a bug in tracewhy ({error!r:.200}); please report it.")
            return None

    def stop_if_cancelled(self) -> None:
        if self._cancelled():
            raise Cancelled


def _traces(workspace: Workspace, failure: Failure) -> list[Trace]:
    errors = failure.errors[: _MAX_TRACES * 4]
    traces = [Trace(error, read_symptom(error), _sites(workspace, error)) for error in errors]
    if not traces:
        return []
    # A `raise` in a handler, or a group, only passes the news on: the error below it is nearer to the cause.
    lead, sites, visited = 0, traces[0].sites, {0}
    while True:
        below = [n for n, error in enumerate(errors) if error.parent == lead and n not in visited]
        passes_on = not traces[lead].sites or traces[lead].sites[0].only_raises
        nearer = (
            n
            for n in below
            if errors[n].relation in (Relation.CAUSE, Relation.MEMBER)
            or (errors[n].relation is Relation.CONTEXT and passes_on)
        )
        if (following := next(nearer, None)) is None:
            break
        lead = following
        visited.add(lead)
        inner = {site.definition for site in traces[lead].sites}
        sites = (*traces[lead].sites, *(site for site in sites if site.definition not in inner))
    others = [trace for n, trace in enumerate(traces) if n != lead and trace.sites]
    return [replace(traces[lead], sites=sites), *others][:_MAX_TRACES]


def _sites(workspace: Workspace, error: Error) -> tuple[Site, ...]:
    sites: dict[Location, Site] = {}
    for callee, frame in zip((None, *error.frames), error.frames, strict=False):
        if (location := frame.location) and location not in sites and len(sites) < _MAX_SITES:
            body = workspace.body(unit_at(workspace, location.file, location.line))
            sites[location] = Site(frame, location, body, callee)
    return tuple(sites.values())
