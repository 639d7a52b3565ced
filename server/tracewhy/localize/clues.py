"""What is known about each candidate. A clue carries its strength with its sentence, so the two cannot drift apart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tracewhy.model import Definition, Fix, Span, Step
from tracewhy.text.masking import mask

_QUOTE_LENGTH = 60
_MASKED_LENGTH = 500


@dataclass(slots=True)  # thousands are made for one answer, and a frozen one takes three times as long
class Clue:
    signal: str  # `family.name`; the model holds a weight for each
    strength: float = 1.0  # about 0 to 1
    text: str = ""  # empty when it is not worth a sentence
    summary: str = ""  # the same in a few words
    line: int | None = None
    span: Span | None = None
    path: tuple[Step, ...] = ()
    fix: Fix | None = None


class Board:
    def __init__(self) -> None:
        self.clues: dict[Definition, list[Clue]] = {}
        self._strongest: dict[Definition, dict[str, Clue]] = {}

    def add(self, definition: Definition, *clues: Clue) -> None:
        """With no clues, it only makes the definition a candidate."""
        self.clues.setdefault(definition, []).extend(clues)
        best = self._strongest.setdefault(definition, {})
        for clue in clues:
            if clue.signal not in best or clue.strength > best[clue.signal].strength:
                best[clue.signal] = clue

    def strongest(self, definition: Definition) -> Mapping[str, Clue]:
        """One clue a signal."""
        return self._strongest.get(definition, {})


def code(text: str) -> str:
    """Code as it stands in a sentence: short, on one line, between backticks."""
    flat = " ".join(text.replace("`", "'").split())
    if len(flat) > _QUOTE_LENGTH:
        flat = mask(flat[:_MASKED_LENGTH])  # once it is cut, a secret may lose the shape that gives it away
    return f"`{flat if len(flat) <= _QUOTE_LENGTH else flat[: _QUOTE_LENGTH - 1] + '…'}`"


def name_of(definition: Definition) -> str:
    if definition.qualified_name == "<module>":
        return f"the top level of {definition.file}"
    return code(definition.qualified_name)
