"""The kinds of input, and the fields that its words are sorted into. Each has its own weights."""

from __future__ import annotations

from enum import StrEnum


class InputKind(StrEnum):
    CRASH = "crash"
    OTHER_CRASH = "other_crash"  # not from Python, so with less reasoning about values
    TEST = "test"
    REPORT = "report"  # a trace amid prose
    PROSE = "prose"


class Field(StrEnum):
    """A part of the input. Its value is the phrase that a printed sentence uses for that part."""

    MESSAGE = "the error message"
    FRAMES = "the trace"
    TEST_NAME = "the failing test's name"
    TEST = "the failing test"
    TITLE = "the report's first line"
    PROSE = "the report"
