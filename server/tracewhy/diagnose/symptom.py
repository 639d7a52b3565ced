"""The one reader of error messages. It turns a type and a message into facts, by the tables in `knowledge/`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tracewhy.knowledge.symptoms import (
    FACTS,
    FORMATS,
    MISSES_A_NAME,
    NULLS,
    OFFERS_NAMES,
    SURROUNDINGS,
    UNQUOTED_NAME,
    WORDINGS,
    Fault,
    Use,
)
from tracewhy.model import Error
from tracewhy.text.patterns import search

_MESSAGE_LIMIT = 1000
_QUOTED = re.compile(r"""(?<!\w)(['"])([^'"]{1,60})\1""")
_SUGGESTION = re.compile(r"Did you mean:? ['\"]((?!_)[\w.:/-]+)['\"]")  # never a private name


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
    side: str = ""  # of that operator on which the null stood: `left` or `right`
    function: str = ""  # what was called
    takes: str = ""  # how many arguments it takes, or lacks
    given: str = ""
    module: str = ""
    expression: str = ""  # the offending value, where the runtime spells it out
    suggestion: str = ""  # the runtime's own
    surroundings: str = ""  # what it says of the world outside the program
    program: str = ""  # that could not be started
    requirement: str = ""  # that a library asks to have installed
    returned_nothing: str = ""  # the function that it accuses of that
    format: str = ""  # the extensions of the files that the failing parser reads
    file: str = ""  # where that parser stopped
    line: str = ""
    demands: str = ""  # the word by which it says that something was required
    quoted: tuple[str, ...] = ()  # the values that it quotes
    missed: tuple[str, ...] = ()  # the names that were looked for in vain, or were not wanted
    offered: tuple[str, ...] = ()  # those that it lists as existing

    @property
    def types(self) -> set[str]:
        return {self.type, self.other_type} - {""}


def read_symptom(error: Error) -> Symptom:
    module, _, name = (error.type or "").rpartition(".")
    said = f"{name}: {' '.join(error.message[:_MESSAGE_LIMIT].split())}"
    rows = ((found, fault, use) for pattern, fault, use in WORDINGS if (found := search(pattern, said)))
    found, fault, use = next(rows, (None, Fault.OTHER, Use.UNKNOWN))
    facts = {key: value for key, value in found.groupdict().items() if value} if found else {}
    for key in facts.keys() & {"type", "other_type"}:
        facts[key] = facts[key].rstrip(".").rpartition(".")[2]
    if use is Use.OPERATOR and found and {facts.get("type"), facts.get("other_type")} & NULLS:
        is_left = (found.start("type") < found.start("other_type")) == (facts["type"] in NULLS)
        facts["side"] = "" if facts["type"] == facts["other_type"] else "left" if is_left else "right"
    elif use is Use.OPERATOR and facts.get("operator", "+") not in "+%" and _is_text_and_number(facts):
        facts["side"] = "left" if facts["type"] == "str" else "right"
        facts["type"], facts["other_type"] = sorted((facts["type"], facts["other_type"]), key="str".__ne__)
    if facts.get("other_type") in NULLS:
        facts["type"], facts["other_type"] = facts["other_type"], facts["type"]
    facts["suggestion"] = "".join(_SUGGESTION.findall(said)[:1])
    fault = Fault.NULL if facts.get("type") in NULLS else fault
    if fault is Fault.ASSERTION:
        return Symptom(fault, use, name, module, **facts)  # type: ignore[arg-type]
    for further in filter(None, (search(pattern, said) for pattern in FACTS)):
        facts |= further.groupdict()
    facts["surroundings"] = next((cause for pattern, cause in SURROUNDINGS.items() if search(pattern, said)), "")
    facts["format"] = next((endings for pattern, endings in FORMATS.items() if search(pattern, said)), "")
    missed, offered = _names(f"{said} {' '.join(error.notes)[:_MESSAGE_LIMIT]}".strip(), fault, facts)
    is_about_a_value = fault in (Fault.OTHER, Fault.MISSING_KEY)
    quoted = tuple(found[2] for found in _QUOTED.finditer(said) if is_about_a_value)[:4]
    if name == "FileNotFoundError" and any(frame.printed.function == "_execute_child" for frame in error.frames[:1]):
        facts["program"], missed = "".join(missed[:1]), ()
    return Symptom(fault, use, name, module, **facts, missed=missed, offered=offered, quoted=quoted)


def _is_text_and_number(facts: dict[str, str]) -> bool:
    """Of the two it is the text that is out of place."""
    return {facts.get("type"), facts.get("other_type")} in ({"str", "int"}, {"str", "float"}, {"str", "Decimal"})


def _names(said: str, fault: Fault, facts: dict[str, str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    complaint, *offers = re.split(OFFERS_NAMES, said, maxsplit=1)
    offered = tuple(re.findall(r"[\w.:/-]*\w", "".join(offers)))
    is_open = fault is Fault.OTHER or (fault is Fault.WRONG_TYPE and not facts.get("type", facts.get("expression")))
    if not is_open and (fault is not Fault.MISSING_KEY or re.fullmatch(r"\w+: '[^']*'", said)):
        is_named = fault not in (Fault.NULL, Fault.UNBOUND, Fault.WRONG_TYPE) and "takes" not in facts
        return tuple(filter(None, [facts.get("name") or facts.get("module")] * is_named)), offered
    if not re.search(MISSES_A_NAME, complaint):
        return (), ()
    bare = ("".join(groups) for groups in re.findall(UNQUOTED_NAME, complaint))
    names = [*bare, *(found[2] for found in re.finditer(r"""(?<!\w)(['"`])([\w ./:\\-]{2,200})\1""", complaint))]
    # `orders.total` may be written in the project as `total` alone, and a path as its file's name.
    ends = {name: re.split("/" if "/" in name else "[.:]", name)[-1] for name in names[:4]}
    return tuple(dict.fromkeys(filter(None, (part for pair in ends.items() for part in pair)))), offered
