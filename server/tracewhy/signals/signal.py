"""What a signal is, and what it is to observe one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Protocol

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition, Span, Step

SIGNALS: dict[str, Signal] = {}  # all of them, by the name under which weights.json holds each


class Family:
    """Signals that give one sentence of evidence between them."""

    KIND: ClassVar[str]  # of that evidence


class Signal:
    """The sentence and the summary are templates for an observation's facts. Without them it only counts.

    The prior is its worth in log-odds at full strength. The fit starts from it and is pulled back towards it, and a
    signal that is not `fitted` keeps it. In a small project it starts from `among_few` more. With `by`, it has one
    weight for each member of that enumeration.
    """

    name: str
    family: type[Family]

    def __init__(
        self,
        prior: float = 0,
        sentence: str = "",
        summary: str = "",
        *,
        by: Iterable[Enum] = (),
        fitted: bool = True,
        among_few: float = 0,
    ) -> None:
        self.prior, self.sentence, self.summary, self.fitted = prior, sentence, summary, fitted
        self.among_few = among_few
        self._variants = {member: Signal(prior, sentence, summary, fitted=fitted) for member in by}

    def __set_name__(self, family: type[Family], name: str) -> None:
        self.name, self.family = f"{family.__name__}.{name}".lower(), family
        for member, variant in self._variants.items():
            variant.__set_name__(family, f"{name}/{member.name}")
        if not self._variants:
            SIGNALS[self.name] = self

    def __getitem__(self, member: Enum) -> Signal:
        return self._variants[member]


class Path(Protocol):
    def steps(self) -> tuple[Step, ...]: ...


@dataclass(slots=True)  # thousands are made for one answer, and a frozen one takes three times as long
class Observation:
    signal: Signal
    definition: Definition
    strength: float = 1.0  # about 0 to 1
    facts: Sequence[object] | None = None  # None when it is not worth a sentence
    line: int | None = None
    span: Span | None = None
    path: Path | None = None


Observations = Iterable[Observation]
Finder = Callable[[Case], Iterable[Observation | Definition]]  # whatever it names becomes a candidate
Describer = Callable[[Case, Sequence[Definition]], Observations]  # it is given every candidate, and adds none
