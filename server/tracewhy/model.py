"""The frozen data that flows between the stages. Nothing here reads a file or knows a protocol.

Lines count from 1. The columns of a `Span` count code points from 0. Project paths are relative to the root, with
forward slashes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum


class TracewhyError(Exception):
    """Bad input or a bad set-up. The message names the cause and is fit to show to the user."""


class Cancelled(Exception):
    """The caller no longer wants the answer."""


class Origin(StrEnum):
    IN_PROJECT = "in_project"
    DEPENDENCY = "dependency"
    OUT_OF_CORPUS = "out_of_corpus"


class Resolution(StrEnum):
    RESOLVED = "resolved"
    AMBIGUOUS = "ambiguous"
    NOT_FOUND = "not_found"
    NOT_ATTEMPTED = "not_attempted"


class Relation(StrEnum):
    CAUSE = "cause"
    CONTEXT = "context"
    MEMBER = "member"
    SUPPRESSED = "suppressed"
    THREAD = "thread"


class Verdict(StrEnum):
    SUSPECTS = "suspects"
    CANNOT_TELL = "cannot_tell"
    OUTSIDE_CODE = "outside_code"


class Band(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    VERY_LOW = "very_low"


class DefinitionKind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    LAMBDA = "lambda"
    CLASS = "class"
    VARIABLE = "variable"  # assigned at module level or in a class body
    MODULE = "module"
    LINE = "line"  # of a file that is not code: a template, settings or data


@dataclass(frozen=True, slots=True, order=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of one file; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, slots=True)
class Definition:
    """A named stretch of a project file."""

    file: str
    qualified_name: str  # within the file: `Cart.total`, `outer.inner`, `<module>`
    kind: DefinitionKind
    line: int  # of the name
    first_line: int  # decorators included
    last_line: int
    bases: tuple[str, ...] = ()  # of a class, as written

    def __hash__(self) -> int:
        # Definitions key every table of the ranking, and these two fields are nearly always enough.
        return hash(self.qualified_name) ^ self.line

    @property
    def name(self) -> str:
        return self.qualified_name.rpartition(".")[2]

    @property
    def owner(self) -> str:
        """The qualified name of the enclosing definition; empty at the top level."""
        return self.qualified_name.rpartition(".")[0]

    @property
    def is_class(self) -> bool:
        return self.kind is DefinitionKind.CLASS

    @property
    def is_module(self) -> bool:
        return self.kind is DefinitionKind.MODULE

    @property
    def is_callable(self) -> bool:
        return self.kind in (DefinitionKind.FUNCTION, DefinitionKind.METHOD, DefinitionKind.LAMBDA)


@dataclass(frozen=True, slots=True)
class PrintedFrame:
    """One call as the runtime printed it, before any look at the project."""

    file: str | None = None  # the other machine's spelling; a key into the file list, never a path to open
    line: int | None = None
    function: str | None = None
    column: int | None = None  # as printed, from 1
    module: str | None = None  # a JVM class, Go package or the like, when printed
    source: str | None = None  # the echoed line, stripped; it finds the code again after it moves
    marked: tuple[int, int] | None = None  # the part of `source` that the carets underline
    values: tuple[tuple[str, str], ...] = ()  # printed locals, arguments and watches: (expression, repr)
    repeats: int = 0  # further copies that the runtime folded
    is_async: bool = False
    is_constructor: bool = False
    raw: str = ""  # the frame's own line, unwrapped and trimmed
    input_line: int | None = None  # where that line stands in the input


@dataclass(frozen=True, slots=True)
class Frame:
    """A printed frame and, once resolved, its place in the project or the reason why it has none."""

    printed: PrintedFrame
    origin: Origin = Origin.OUT_OF_CORPUS
    resolution: Resolution = Resolution.NOT_ATTEMPTED
    reason: str = ""
    location: Location | None = None
    definition: Definition | None = None
    moved: bool = False  # the code is no longer on the printed line
    line_is_certain: bool = True  # false when only the function was found again, not the line
    candidates: tuple[Definition, ...] = ()  # of an ambiguous frame
    candidates_omitted: int = 0
    generated: bool = False
    plumbing: bool = False  # a framework's pass-through, folded like a dependency


@dataclass(frozen=True, slots=True)
class Error:
    """One link of a chain or group."""

    type: str | None = None
    message: str = ""
    frames: tuple[Frame, ...] = ()  # innermost first
    frames_omitted: int = 0
    relation: Relation | None = None
    parent: int | None = None  # the index, in the failure's errors, of the one this hangs on
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FailedTest:
    """What a test runner said about the test that failed."""

    runner: str  # pytest, unittest, doctest, junit, jest, vitest, node:test
    name: str  # as the runner would take it back, where printed: `tests/test_cart.py::test_total`
    expected: str | None = None
    actual: str | None = None
    detail: str = ""  # the runner's account of the assertion: `where` lines and diffs


@dataclass(frozen=True, slots=True)
class Step:
    """One hop on the path that a value took."""

    location: Location
    text: str


@dataclass(frozen=True, slots=True)
class Evidence:
    kind: str
    text: str  # a sentence that a programmer can check; code stands in backticks
    weight: float  # what it added to the suspect's score
    path: tuple[Step, ...] = ()  # from the failure back to the suspect
    is_for_people: bool = True  # false when it counts, but would tell a reader nothing


@dataclass(frozen=True, slots=True)
class Edit:
    file: str
    span: Span
    old_text: str
    new_text: str


@dataclass(frozen=True, slots=True)
class Fix:
    """A change that the evidence determines. Without edits, it is only a sentence."""

    title: str
    edits: tuple[Edit, ...] = ()
    diff: str = ""
    verified: str = ""  # what was run with it and passed, if an experiment tried it


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    author: str
    date: str  # ISO 8601
    subject: str


@dataclass(frozen=True, slots=True)
class Snippet:
    first_line: int
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A chain of checkable facts from the failure to one place."""

    file: str | None  # None when the cause lies outside the project
    span: Span
    summary: str  # what is wrong, in a few words
    claim: str  # the same in full, with the places that disagree
    fix: Fix | None = None
    facts: tuple[Step, ...] = ()  # the places that bear it out, from the failure back to the cause
    is_settled: bool = True  # false when the facts leave open whether this is the place to change
    check: str = ""  # the observation that confirms or refutes it
    watch: tuple[str, ...] = ()  # expressions that have a value when its line is reached
    related: tuple[Step, ...] = ()  # the same mistake elsewhere
    rule: str = ""  # the name of the rule that made it
    entry: str = ""  # and of the entry in a library's table, if one did


@dataclass(frozen=True, slots=True)
class Suspect:
    definition: Definition
    line: int  # the line to change
    span: Span  # the expression to mark
    confidence: float  # the probability that the fix touches this definition
    summary: str  # the reason in a few words
    evidence: tuple[Evidence, ...] = ()  # strongest first
    snippet: Snippet | None = None
    on_stack: bool = False
    fix: Fix | None = None
    last_commit: Commit | None = None  # to touch the line, when that is recent
    diagnosis: Diagnosis | None = None

    @property
    def file(self) -> str:
        return self.definition.file

    @property
    def function(self) -> str:
        return self.definition.qualified_name

    @property
    def location(self) -> Location:
        return Location(self.file, self.line)

    @property
    def has_name(self) -> bool:
        """False for a line of a template or a data file, a module's top level and a closure."""
        return not self.function.endswith(">")

    @property
    def band(self) -> Band:
        if self.confidence >= 0.8:
            return Band.HIGH
        if self.confidence >= 0.5:
            return Band.MEDIUM
        return Band.LOW if self.confidence >= 0.2 else Band.VERY_LOW


@dataclass(frozen=True, slots=True)
class Failure:
    """One thing that went wrong, however often the input repeats it."""

    runtime: str
    errors: tuple[Error, ...]  # the first is the one that the program reported; the others hang on it
    occurrences: int = 1
    fingerprint: str = ""
    test: FailedTest | None = None
    input_lines: tuple[int, int] | None = None  # first and last line of its first occurrence
    suspects: tuple[Suspect, ...] = ()


@dataclass(frozen=True, slots=True)
class Hypothesis:
    claim: str
    check: str  # the observation that confirms or refutes it
    location: Location


@dataclass(frozen=True, slots=True)
class Breakpoint:
    location: Location
    reason: str
    watch: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Advice:
    hypotheses: tuple[Hypothesis, ...] = ()
    breakpoints: tuple[Breakpoint, ...] = ()
    rerun: str | None = None  # a shell command, quoted
    test_starter: str | None = None
    related: tuple[Step, ...] = ()
    meaning: str = ""  # what the error means, as far as its words tell; only while the cause is not settled


@dataclass(frozen=True, slots=True)
class Cause:
    """Failures that lead to the same place, with the answer for them alone. Its fields are those of a `Report`."""

    failures: tuple[int, ...]  # indexes into the report's
    verdict: Verdict
    summary: str
    outside: Diagnosis | None
    reason: str
    suspects: tuple[Suspect, ...]
    advice: Advice

    @staticmethod
    def of(failures: tuple[int, ...], own: Report) -> Cause:
        return Cause(failures, own.verdict, own.summary, own.outside, own.reason, own.suspects, own.advice)


@dataclass(frozen=True, slots=True)
class Detected:
    """A language or framework of the project, and how we know."""

    name: str
    evidence: str


@dataclass(frozen=True, slots=True)
class Experiment:
    """The account of rerunning a failure with edits."""

    summary: str  # what was run, and what was not
    finding: str = ""  # that the failure comes and goes, if it does
    tried: int = 0
    untried: int = 0
    stopped: int = 0  # of those tried: by the guard or a limit
    seconds: float = 0
    observed: tuple[str, ...] = field(default=(), repr=False)  # the recorded values, which sentences may quote


@dataclass(frozen=True, slots=True)
class Report:
    failures: tuple[Failure, ...] = ()  # most frequent first
    failures_omitted: int = 0
    prose: str = ""  # the input's text outside its traces, bounded
    verdict: Verdict = Verdict.CANNOT_TELL
    summary: str = ""  # one line: the answer, or why there is none
    outside: Diagnosis | None = None  # when the verdict is `outside_code`
    reason: str = ""  # the summary without its verdict, when that is not `suspects`
    suspects: tuple[Suspect, ...] = ()  # best first, one per definition
    advice: Advice = Advice()
    causes: tuple[Cause, ...] = field(default=(), kw_only=True)  # a failure that was not ranked may be in none
    frameworks: tuple[Detected, ...] = ()
    experiment: Experiment | None = field(default=None, kw_only=True)
    # What a shared form of the report must not show, and what it shows in its place.
    secrets: tuple[tuple[str, str], ...] = field(default=(), repr=False, kw_only=True)
    incomplete: bool = False
    notices: tuple[str, ...] = ()  # what was left out or could not be used, and why
    omitted: tuple[tuple[str, int], ...] = ()  # for each limit on the search that was reached, how much it left out
