"""A fix in one sentence, where the evidence says what is lacking but not how to write it."""

from __future__ import annotations

from tracewhy.advise.facts import clue_of
from tracewhy.advise.slips import mend_slip
from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.symptom import Fault
from tracewhy.model import Fix, Suspect


def remedy(inquiry: Inquiry, suspect: Suspect) -> Fix | None:
    symptom, who = inquiry.symptom, name_of(suspect.definition)
    if fix := mend_slip(inquiry, suspect):
        return fix
    if not inquiry.sites or not symptom.name:
        return None
    name, failing, message = code(symptom.name), inquiry.sites[0].location, inquiry.traces[0].error.message
    is_crash_site = suspect.definition == inquiry.sites[0].definition
    if symptom.fault is Fault.SIGNATURE and (is_crash_site or clue_of(inquiry, suspect, "missing.signature", least=1)):
        function, call = symptom.function.rpartition("<locals>.")[2], inquiry.sites[0].call
        # Behind `*args` or a bare `__init__`, it is not known who passes what to whom.
        is_plain = call and not any(a.is_spread for a in call.arguments) and function != "__init__"
        if is_plain and "unexpected" in message:
            return Fix(f"Make {code(function)} accept {name}, or stop passing it at {failing}.")
        if is_plain and "missing 1 " in message and symptom.name not in ("self", "cls"):
            return Fix(f"Pass {name} to {code(function)} at {failing}, or give it a default.")
    if clue_of(inquiry, suspect, "missing.skipped_assignment"):
        return Fix(f"Set {name} on every path that reaches line {failing.line}, or use it only where it is set.")
    if clue_of(inquiry, suspect, "missing.constructor", least=1) and not clue_of(inquiry, suspect, "missing.sets_"):
        setters = [
            definition
            for definition, clues in inquiry.board.clues.items()
            if any(clue.signal == "missing.sets_attribute" for clue in clues)
        ]
        if setters and not any(setter.name == suspect.definition.name for setter in setters):
            return Fix(f"Give {name} its first value in {who}; it is set only later, as in {name_of(setters[0])}.")
    return None
