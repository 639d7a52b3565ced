"""Text that is used as a number, or a number that is joined to text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.origins import literal_type
from tracewhy.diagnose.value_graph import Scope
from tracewhy.knowledge.calls import GIVES_TEXT
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import at_value, wrapped
from tracewhy.model import Definition, Diagnosis, Fix
from tracewhy.syntax.body import Expression
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    number = next(
        (kind for kind in ("int", "float") if kind in symptom.types),
        "int" * (symptom.types == {"str"} and symptom.wants != "bytes"),
    )
    if symptom.fault is not Fault.WRONG_TYPE or "str" not in symptom.types or not number:
        return
    varying = [(frame, o) for frame, o in case.operands if not o.value.is_string and not o.value.is_binary]
    for frame, operand in varying if len(varying) == 1 else ():
        value, operation = operand.value, operand.operation
        if (
            operation.is_binary
            and operation.name == "+"
            and any(map(_is_wording, operation.parts))
            and literal_type(value) != "str"
        ):
            edit = wrapped(case, frame.file, value, "str(", ")")
            claim = say("{} is a number, and {} joins it to text with `+`.", value, frame.location)
            yield Diagnosis(
                frame.file, value.span, "joins a number to text", claim, Fix(say("Write {}.", edit.new_text), (edit,))
            )
            return
    # Settings travel through objects that a framework fills, so a link by name is enough for them.
    held = [s for s in case.values.states if s.is_offending or (s.value is s.hop.value and s.strength > 0.1)]
    held += [replace(s, value=e, scope=Scope(d)) for s in case.values.holders for d, e in _settings(case, s.value)]
    for state in held if symptom.wants == "int" or symptom.use in (Use.OPERATOR, Use.ARGUMENT) else ():
        if (state.value.is_call or state.value.is_index) and re.match(GIVES_TEXT, state.value.text):
            edit = wrapped(case, state.definition.file, state.value, f"{number}(", ")")
            claim = say(
                "{} at {} gives text, and {} uses it as a number.", state.value, state.location, case.frames[0].location
            )
            title = say("Convert it where it is read: {}.", edit.new_text)
            yield at_value(state, say("{} is text, not a number", state.value), claim, title, edit)
            return


def _settings(case: Case, read: Expression) -> Iterator[tuple[Definition, Expression]]:
    """The definitions of a setting that is read as `config["NAME"]` or `settings.NAME`."""
    name = read.parts[1].name if read.is_index else read.name
    for definition, target in (
        case.search.expressions(name, case.near, after=r"(?:: *\w+)? *=(?!=)") if name.isupper() else ()
    ):
        statements = case.workspace.body(definition).at(target.line)
        yield from ((definition, s.value) for s in statements if s.value and target in s.targets)


def _is_wording(expression: Expression) -> bool:
    while expression.is_binary and expression.name == "+":
        expression = expression.parts[1]
    return expression.is_string and not expression.name.strip().isdigit()
