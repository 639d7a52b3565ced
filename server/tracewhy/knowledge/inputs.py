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
    """The value is how a sentence refers to it."""

    MESSAGE = "the error message"
    FRAMES = "the trace"
    TEST_NAME = "the failing test's name"
    TEST = "the failing test"
    TITLE = "the report's first line"
    PROSE = "the report"
