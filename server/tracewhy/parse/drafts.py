"""What readers fill in as they go. Only the first occurrence of a failure is frozen into the model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from tracewhy.model import FailedTest, Relation
from tracewhy.parse.lines import Line


@dataclass(slots=True)
class Call:
    """A draft of `PrintedFrame`."""

    raw: str
    input_line: int
    file: str | None = None
    line: int | None = None
    function: str | None = None
    column: int | None = None
    module: str | None = None
    source: str | None = None
    marked: tuple[int, int] | None = None
    values: dict[str, str] = field(default_factory=dict)
    repeats: int = 0
    is_async: bool = False
    is_constructor: bool = False


def call_at(
    origin: Line, file: str | None, line: str | None, function: str | None = None, column: str | None = None
) -> Call:
    """A call from the groups of a match; those that are empty or did not take part become None."""
    return Call(origin.text.strip(), origin.number, file or None, number(line), function or None, number(column))


def name_by_callers(calls: list[Call], called: list[str | None]) -> None:
    """Where each row names the function that it calls, the function running at a place is named by the next row."""
    for call, function in zip(calls, called[1:], strict=False):
        call.function = function


def number(digits: str | None) -> int | None:
    """None for what runtimes print when they do not know: 0, -1, `None` or `?`."""
    return int(digits) or None if digits and digits.isdecimal() and len(digits) < 10 else None


@dataclass(slots=True, eq=False)
class Raised:
    """A draft of `Error`."""

    type: str | None = None
    message: str = ""
    calls: list[Call] = field(default_factory=list)  # innermost first
    omitted: int = 0
    notes: list[str] = field(default_factory=list)
    relation: Relation | None = None
    parent: Raised | None = None

    def hang_on(self, parent: Raised, relation: Relation) -> None:
        self.parent, self.relation = parent, relation


@dataclass(slots=True)
class Trace:
    """A draft of `Failure`. Exactly one of its errors has no parent."""

    runtime: str
    errors: list[Raised]
    span: tuple[int, int]
    test: FailedTest | None = None
    is_session: bool = False  # a debugger's, which may be about the trace before it

    @property
    def reported(self) -> Raised:
        return next(error for error in self.errors if error.parent is None)


def link(errors: Iterable[Raised], first: Raised, relation: Relation) -> list[Raised]:
    """Make `first` the parent of every other error, and return them all with `first` at the front."""
    others = [error for error in errors if error is not first]
    for error in others:
        error.hang_on(first, relation)
    return [first, *others]
