"""The parts that sentences are made of. Code stands between backticks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from string import Formatter
from typing import Any

from tracewhy.model import Definition, DefinitionKind
from tracewhy.text.masking import mask

_QUOTE_LENGTH = 60
_MASKED_LENGTH = 500
_LISTED = 6


class Phrase:
    """A template with its facts, which becomes text only if it is shown.

    A definition is written by its name, and a string or an expression as code. `{!s}` writes a fact as it is.
    """

    __slots__ = ("_facts", "_template")

    def __init__(self, template: str, *facts: object) -> None:
        self._template = template
        self._facts = facts

    def __str__(self) -> str:
        text = _WRITER.format(self._template, *self._facts)
        return re.sub(r"(?<=\ba)(?= `[aeioAEIO])", "n", text) if "a {" in self._template else text


class _Writer(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> str:
        if isinstance(value, Definition):
            return name_of(value)
        is_code = conversion is None and (isinstance(value, str) or hasattr(value, "text"))
        return code(getattr(value, "text", value)) if is_code else str(value)


_WRITER = _Writer()


def say(template: str, *facts: object) -> str:
    return str(Phrase(template, *facts))


def code(text: str) -> str:
    """Code as it stands in a sentence: short, on one line, between backticks."""
    flat = re.sub(r"\s+", " ", text.replace("`", "'"))
    if len(flat) > _QUOTE_LENGTH:
        flat = mask(flat[:_MASKED_LENGTH])  # once it is cut, a secret may lose the shape that gives it away
    return f"`{flat if len(flat) <= _QUOTE_LENGTH else flat[: _QUOTE_LENGTH - 1] + '…'}`"


def name_of(definition: Definition) -> str:
    if definition.kind is DefinitionKind.LINE:
        return definition.file
    if definition.kind is DefinitionKind.LAMBDA:
        return f"the function at {definition.file}:{definition.line}"
    is_module = definition.kind is DefinitionKind.MODULE
    return f"the top level of {definition.file}" if is_module else code(definition.qualified_name)


def listed(names: Iterable[str], conjunction: str = "and") -> Phrase:
    shown = [code(name) for name in names]
    shown[_LISTED:] = [f"{len(shown) - _LISTED} more"] * (len(shown) > _LISTED)
    return Phrase("{!s}", f" {conjunction} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:]))))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalized(sentence: str) -> str:
    """Only a plain first word gets a capital: a path or an identifier keeps its spelling."""
    return sentence[0].upper() + sentence[1:] if re.match(r"[a-z]+[ ,]", sentence) else sentence
