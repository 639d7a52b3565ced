"""The one reader of error messages. It turns a type and a message into facts, by the tables in `knowledge/`."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from tracewhy.knowledge import libraries
from tracewhy.knowledge.meanings import Meaning
from tracewhy.knowledge.symptoms import NULLS, SURROUNDINGS, WORDINGS, Fault, Use
from tracewhy.model import Error, Failure

_MESSAGE_LIMIT = 1000
_TEXT_LIMIT = 6000
_MAX_ERRORS = 6
_SUGGESTION = re.compile(r"Did you mean:? ['\"]((?!__)[\w.:/-]+)['\"]")


@dataclass(frozen=True, slots=True)
class Symptom:
    fault: Fault = Fault.OTHER
    use: Use = Use.UNKNOWN
    error: str = ""  # the error's own class
    error_module: str = ""  # the module of that class, where it was printed
    name: str = ""  # the attribute, key, variable or keyword
    type: str = ""  # of the offending value
    other_type: str = ""  # of the second operand
    wants: str = ""  # the type that was needed
    operator: str = ""
    function: str = ""  # what was called
    takes: str = ""  # how many arguments it takes, or lacks
    given: str = ""
    module: str = ""
    expression: str = ""  # the offending value, where the runtime spells it out
    suggestion: str = ""  # the runtime's own
    surroundings: str = ""  # what it says of the world outside the program

    @property
    def types(self) -> set[str]:
        return {self.type, self.other_type} - {""}


def read_symptom(error: Error) -> Symptom:
    module, _, name = (error.type or "").rpartition(".")
    said = f"{name}: {' '.join(error.message[:_MESSAGE_LIMIT].split())}"
    rows = ((found, fault, use) for pattern, fault, use in WORDINGS if (found := re.search(pattern, said)))
    found, fault, use = next(rows, (None, Fault.OTHER, Use.UNKNOWN))
    facts = {key: value for key, value in found.groupdict().items() if value} if found else {}
    for key in facts.keys() & {"type", "other_type"}:
        facts[key] = facts[key].rstrip(".").rpartition(".")[2]
    if facts.get("other_type") in NULLS:
        facts["type"], facts["other_type"] = facts["other_type"], facts["type"]
    facts["suggestion"] = "".join(_SUGGESTION.findall(said)[:1])
    if fault is not Fault.ASSERTION:
        facts["surroundings"] = next((cause for pattern, cause in SURROUNDINGS.items() if re.search(pattern, said)), "")
    return Symptom(Fault.NULL if facts.get("type") in NULLS else fault, use, name, module, **facts)


def read_meanings(
    failure: Failure | None, nearest: Error | None, prose: str, is_used: Callable[[str], bool]
) -> Iterator[tuple[str, Meaning, dict[str, str]]]:
    """Each entry of the libraries' tables that the failure's words fit, with its library and its facts."""
    errors = dict.fromkeys(filter(None, (nearest, *(failure.errors[:_MAX_ERRORS] if failure else ()))))
    detail = failure.test.detail if failure and failure.test else ""
    texts = ["\n".join([f"{e.type or ''}: {e.message}", *e.notes, detail])[:_TEXT_LIMIT] for e in errors]
    texts.append(prose[:_TEXT_LIMIT] + "\n" + prose[_TEXT_LIMIT:][-_TEXT_LIMIT:])
    for library, packages, meanings in _tables():
        for meaning, literal in meanings if not packages or any(map(is_used, packages)) else ():
            matches = (re.search(meaning.error, text, re.MULTILINE) for text in texts if literal in text)
            if found := next(filter(None, matches), None):
                yield library, meaning, {name: value or "" for name, value in found.groupdict().items()}


@cache
def _tables() -> list[tuple[str, Sequence[str], list[tuple[Meaning, str]]]]:
    names = sorted(module.name for module in pkgutil.iter_modules(libraries.__path__))
    tables = {name: import_module(f"{libraries.__name__}.{name}") for name in names}
    return [(name, table.PACKAGES, [(m, _literal(m.error)) for m in table.MEANINGS]) for name, table in tables.items()]


def _literal(pattern: str) -> str:
    """Text that every match holds. Testing for it first spares compiling hundreds of patterns."""
    plain = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]", "\0", pattern)
    while (outer := re.sub(r"\([^()]*\)", "\0", plain)) != plain:
        plain = outer
    runs = re.findall(r"[\w ]+", re.sub(r".(?:[?*]|\{[\d,]+\})", "\0", plain))
    return "" if "|" in plain or pattern.startswith("(?i") else max(runs, key=len, default="")
