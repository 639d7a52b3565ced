"""Look a failure's words up in the libraries' tables and in the glossary."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from tracewhy.knowledge import glossary, libraries
from tracewhy.knowledge.meanings import Meaning, Table
from tracewhy.model import Error, Failure
from tracewhy.text.patterns import search
from tracewhy.text.templates import fill

_MESSAGE_LIMIT = 1000
_TEXT_LIMIT = 6000
_MAX_ERRORS = 6


def read_meanings(
    failure: Failure | None, nearest: Error | None, prose: str, is_used: Callable[[str], bool]
) -> Iterator[tuple[Table, Meaning, dict[str, str]]]:
    """Each entry of the libraries' tables that the failure's words fit, with its table and its facts."""
    errors = dict.fromkeys(filter(None, (nearest, *(failure.errors[:_MAX_ERRORS] if failure else ()))))
    detail = failure.test.detail if failure and failure.test else ""
    texts = ["\n".join([f"{e.type or ''}: {e.message}", *e.notes, detail])[:_TEXT_LIMIT] for e in errors]
    texts.append(prose[:_TEXT_LIMIT] + "\n" + prose[_TEXT_LIMIT:][-_TEXT_LIMIT:])
    for table in _tables():
        for meaning in table.meanings if not table.packages or any(map(is_used, table.packages)) else ():
            for text in texts:
                if found := search(meaning.error, text):
                    yield table, meaning, {name: value or "" for name, value in found.groupdict().items()}
                    break


def read_gloss(errors: Iterable[Error]) -> str:
    """What the glossary says of the first error that it knows."""
    for said in (f"{error.type or ''}: {' '.join(error.message[:_MESSAGE_LIMIT].split())}" for error in errors):
        for pattern, gloss in _glosses():
            if found := search(pattern, said):
                return fill(gloss, {name: (fact or "").replace("`", "'") for name, fact in found.groupdict().items()})
    return ""


@cache
def _glosses() -> list[tuple[str, str]]:
    return [entry for module in _modules(glossary).values() for entry in module.GLOSSES.items()]


def _modules(package: ModuleType) -> dict[str, ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: import_module(f"{package.__name__}.{name}") for name in names}


@cache
def _tables() -> list[Table]:
    return [Table(name, its.LANGUAGE, its.PACKAGES, its.MEANINGS) for name, its in _modules(libraries).items()]
