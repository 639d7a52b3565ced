"""What a run showed: the lines that it executed, the values that it held, and what edits did to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tracewhy.recording.coverage_formats import Measurement
from tracewhy.recording.trials import Course, Trial
from tracewhy.recording.variables import RecordedError


@dataclass(frozen=True, slots=True)
class Recording:
    errors: tuple[RecordedError, ...] = ()  # each with the variables of its frames
    lines: Measurement | None = None
    notices: tuple[str, ...] = ()  # what could not be recorded, and why
    courses: Mapping[str, Course] = field(default_factory=dict)  # by failing test
    trials: tuple[Trial, ...] = ()
