"""Whether an expression, by its shape alone, makes the kind of value that an error complains of."""

from __future__ import annotations

from tracewhy.diagnose.symptom import Symptom
from tracewhy.diagnose.value_graph import Birth
from tracewhy.knowledge import calls
from tracewhy.knowledge.symptoms import Fault
from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.text.sentences import Phrase

_TYPES = {ExprKind.NULL: "NoneType", ExprKind.BOOLEAN: "bool", ExprKind.DICT: "dict", ExprKind.CLOSURE: "function"}


def literal_type(value: Expression) -> str:
    """The name of the type that the expression plainly has; empty when its shape does not say."""
    match value.kind:
        case ExprKind.STRING:
            return "bytes" if value.text[:1] in "bB" else "str"
        case ExprKind.NUMBER:
            return "float" if "." in value.name else "int"
        case ExprKind.SEQUENCE | ExprKind.COMPREHENSION:
            return value.name
        case ExprKind.BINARY:
            return "float" if value.name == "/" else "str" * (value.name in ("%", "+") and value.parts[0].is_string)
        case ExprKind.CALL:
            return calls.RESULT_TYPES.get(value.name, value.name)
    return _TYPES.get(value.kind, "")


def birth_of(value: Expression, symptom: Symptom, null: str, *, is_library_call: bool) -> tuple[Birth, Phrase] | None:
    if symptom.fault is Fault.NULL:
        if value.kind is ExprKind.NULL:
            return Birth.LITERAL, Phrase("the value is {!s}", null)
        if value.is_optional:
            return Birth.LOOKUP, Phrase("{} gives undefined when {} has no value", value, value.parts[0])
        return _null_result(value, null) if is_library_call else None
    if symptom.fault is Fault.OUT_OF_RANGE:
        is_empty = value.kind is ExprKind.SEQUENCE and not value.parts
        return (Birth.LITERAL, Phrase("{} is empty", value)) if is_empty else None
    if symptom.fault is Fault.MISSING_KEY and value.kind is ExprKind.DICT and value.parts:
        has_it = any(part.is_spread or part.parts[0].name == symptom.name for part in value.parts if part.parts)
        return None if has_it else (Birth.LACKS_KEY, Phrase("the dict is built without it"))
    is_of_type = symptom.type and literal_type(value) == symptom.type
    return (Birth.LITERAL, Phrase("{} makes a {}", value, symptom.type)) if is_of_type else None


def _null_result(call: Expression, null: str) -> tuple[Birth, Phrase] | None:
    name, defaults_to_null = call.name, bool(call.arguments) and call.arguments[-1].kind is ExprKind.NULL
    if name == "get" and call.receiver and (len(call.arguments) == 1 or defaults_to_null):
        return Birth.LOOKUP, Phrase("{} gives {!s} when {} is missing", call, null, call.arguments[0])
    if name == "get" and call.receiver and call.receiver.name in ("session", "db") and len(call.arguments) == 2:
        return Birth.LOOKUP, Phrase("{} gives {!s} when no row has that key", call, null)
    is_lookup = name in calls.NULL_WHEN_ABSENT or (name in calls.NULL_BY_DEFAULT and defaults_to_null)
    if is_lookup or (name == "find" and call.receiver):
        return Birth.LOOKUP, Phrase("{} gives {!s} when it finds nothing", call, null)
    in_place = (flag := call.keyword("inplace")) and flag.text == "True"
    is_void = null == "None" and (name in calls.ALWAYS_NULL or in_place)
    return (Birth.VOID, Phrase("{} always gives None", call)) if is_void else None
