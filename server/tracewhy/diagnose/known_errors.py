"""Look a failure's words up in the libraries' tables and in the glossary."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from tracewhy.knowledge import glossary, libraries
from tracewhy.knowledge.meanings import Meaning, Table
from tracewhy.model import Error, Failure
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
    for table, literals in _tables():
        is_relevant = not table.packages or any(map(is_used, table.packages))
        for meaning, literal in zip(table.meanings, literals, strict=True) if is_relevant else ():
            matches = (re.search(meaning.error, text, re.MULTILINE) for text in texts if literal in text)
            if found := next(filter(None, matches), None):
                yield table, meaning, {name: value or "" for name, value in found.groupdict().items()}


def read_gloss(errors: Iterable[Error]) -> str:
    """What the glossary says of the first error that it knows."""
    for said in (f"{error.type or ''}: {' '.join(error.message[:_MESSAGE_LIMIT].split())}" for error in errors):
        for pattern, literal, gloss in _glosses():
            if literal in said and (found := re.search(pattern, said)):
                return fill(gloss, {name: (fact or "").replace("`", "'") for name, fact in found.groupdict().items()})
    return ""


@cache
def _glosses() -> list[tuple[str, str, str]]:
    modules = _modules(glossary).values()
    return [(pattern, _literal(pattern), gloss) for its in modules for pattern, gloss in its.GLOSSES.items()]


def _modules(package: ModuleType) -> dict[str, ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: import_module(f"{package.__name__}.{name}") for name in names}


@cache
def _tables() -> list[tuple[Table, list[str]]]:
    tables = (Table(name, its.LANGUAGE, its.PACKAGES, its.MEANINGS) for name, its in _modules(libraries).items())
    return [(table, [_literal(meaning.error) for meaning in table.meanings]) for table in tables]


def _literal(pattern: str) -> str:
    """Text that every match holds. Testing for it first spares compiling hundreds of patterns."""
    plain = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]", "\0", pattern)
    while (outer := re.sub(r"\([^()]*\)", "\0", plain)) != plain:
        plain = outer
    runs = re.findall(r"[\w ]+", re.sub(r".(?:[?*]|\{[\d,]+\})", "\0", plain))
    return "" if "|" in plain or pattern.startswith("(?i") else max(runs, key=len, default="")
