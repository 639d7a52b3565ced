"""What a run showed: the lines that it executed and the values that it held."""

from __future__ import annotations

from dataclasses import dataclass

from tracewhy.recording.coverage_formats import Measurement
from tracewhy.recording.variables import RecordedError


@dataclass(frozen=True, slots=True)
class Recording:
    errors: tuple[RecordedError, ...] = ()  # each with the variables of its frames
    lines: Measurement | None = None
    notices: tuple[str, ...] = ()  # what could not be recorded, and why
