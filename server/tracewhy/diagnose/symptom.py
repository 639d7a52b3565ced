"""The one reader of error messages. It turns a type and a message into facts, by the tables in `knowledge/`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tracewhy.knowledge.symptoms import NULLS, SURROUNDINGS, WORDINGS, Fault, Use
from tracewhy.model import Error

_MESSAGE_LIMIT = 1000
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
