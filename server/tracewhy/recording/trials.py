"""What an experiment showed: the course of each failing test, and what became of it under each edit."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto

from tracewhy.model import Edit, Location
from tracewhy.text.sentences import code, say

COMMAND = ""  # stands for the test's name when a whole command was run


@dataclass(frozen=True, slots=True)
class Call:
    location: Location  # where it returned
    arguments: tuple[str, ...]
    result: str

    @property
    def quoted(self) -> tuple[str, str]:
        """Its arguments and its result, as a sentence has them."""
        return f"({code(', '.join(self.arguments))[1:-1]})", code(self.result)

    def told(self, name: str) -> str:
        return "`{}{}` returned {}".format(name, *self.quoted)


@dataclass(frozen=True, slots=True)
class Course:
    lines: Mapping[Location, int]  # how often each ran, in the order in which they last did
    calls: tuple[Call, ...] = ()  # the first few of each function, in the order in which they returned


class Change(StrEnum):
    """The kinds of edit, likeliest to be a fix first."""

    OFFERED = auto()  # the fix of a diagnosis
    RESTORE = auto()
    OPERATOR = auto()
    ORDER = auto()  # of arguments or operands
    SIBLING = auto()
    CONSTANT = auto()
    FORCE = auto()
    SKIP = auto()
    UNWRAP = auto()  # a call or an operation is dropped, and one of its operands kept

    @property
    def can_be_a_fix(self) -> bool:
        return self not in (Change.UNWRAP, Change.FORCE, Change.SKIP)

    @property
    def is_mutation(self) -> bool:
        return self not in (Change.OFFERED, Change.RESTORE)


_WORDINGS = {Change.FORCE: "forcing {0} to {1}", Change.SKIP: "skipping {0}"}


class Effect(IntEnum):
    """Of an edit on a failing test."""

    NONE = auto()
    CRASHES = auto()  # it fails earlier, or of another error
    CHANGES = auto()  # it fails in the same place, with another value
    IMPROVES = auto()  # the same, and that value is nearer to the expected one
    ADVANCES = auto()  # it fails on a later line of the test
    PASSES = auto()


@dataclass(frozen=True, slots=True)
class Trial:
    change: Change
    edits: tuple[Edit, ...]
    effects: Mapping[str, Effect] = field(default_factory=dict)  # by test; none if the run was stopped
    neighbours: int = 0  # the passing tests that were run with it, and still passed
    broken: str = ""  # the one that did not

    @property
    def location(self) -> Location:
        return Location(self.edits[0].file, self.edits[0].span.line)

    @property
    def told(self) -> str:
        """The edit, as the subject of a sentence."""
        edit, wording = self.edits[0], _WORDINGS.get(self.change, "replacing {0} with {1}")
        wording = wording if edit.old_text else "adding {1}"
        return say(wording + " at {2}", edit.old_text, edit.new_text.removeprefix(", "), self.location)

    def cures(self, test: str) -> bool:
        return self.effects.get(test) is Effect.PASSES and not self.broken


@dataclass(frozen=True, slots=True)
class Reruns:
    """The part of an experiment that bears on one failure."""

    tests: tuple[str, ...] = ()  # its own; or, for an error that was only logged, all that failed
    course: Course | None = None
    trials: tuple[Trial, ...] = ()

    @staticmethod
    def of(test: str | None, courses: Mapping[str, Course], trials: tuple[Trial, ...]) -> Reruns:
        known = dict.fromkeys([*courses, *(name for trial in trials for name in trial.effects)])
        tests = (test,) if test in known else (COMMAND,) if COMMAND in known else () if test else tuple(known)
        own = [courses[name] for name in tests if name in courses]
        return Reruns(tests, own[0] if len(own) == 1 else None, trials if tests else ())

    def effect(self, trial: Trial) -> Effect | None:
        """None if the trial did not run the test to its end."""
        return max((trial.effects[test] for test in self.tests if test in trial.effects), default=None)

    def is_cured_by(self, trial: Trial) -> bool:
        return any(map(trial.cures, self.tests))


def named_test(name: str) -> str:
    """As code in a sentence, without its file and class, which would crowd out the rest."""
    path, bracket, parameters = name.partition("[")
    return code(re.split(r"::|\.| > ", path)[-1] + bracket + parameters)
