"""Whether an expression, by its shape alone, makes the kind of value that an error complains of."""

from __future__ import annotations

from tracewhy.localize.symptom import Fault, Symptom
from tracewhy.syntax.body import Expression, ExprKind

_RESULT_TYPES = {
    **dict.fromkeys(("str", "repr", "input", "join", "format", "decode", "strip", "lower", "upper", "getenv"), "str"),
    **dict.fromkeys(("list", "sorted", "split", "splitlines", "readlines", "findall"), "list"),
    **dict.fromkeys(("bytes", "encode", "check_output"), "bytes"),
    **dict.fromkeys(("int", "len"), "int"),
    **{name: f"dict_{name}" for name in ("keys", "values", "items")},
}
# Built-in calls that answer None when they find nothing, and those that never answer anything else.
_NULL_WHEN_ABSENT = frozenset({"match", "search", "fullmatch", "getenv", "which", "fetchone", "first", "querySelector"})
_ALWAYS_NULL = frozenset({"sort", "reverse", "append", "extend", "update", "insert", "shuffle", "print"})


def literal_type(expression: Expression) -> str:
    """The name of the type that the expression plainly has; empty when its shape does not say."""
    form, name = expression.kind, expression.name
    match form:
        case ExprKind.NULL:
            return "NoneType"
        case ExprKind.STRING:
            return "bytes" if expression.text[:1] in "bB" else "str"
        case ExprKind.NUMBER:
            return "float" if "." in name else "int"
        case ExprKind.BOOLEAN:
            return "bool"
        case ExprKind.DICT:
            return "dict"
        case ExprKind.SEQUENCE | ExprKind.COMPREHENSION:
            return name
        case ExprKind.CLOSURE:
            return "function"
        case ExprKind.BINARY if name == "/":
            return "float"
        case ExprKind.BINARY if name in ("%", "+"):
            return "str" if expression.parts[0].is_string else ""
        case ExprKind.CALL:
            return _RESULT_TYPES.get(name, name)
    return ""


def makes_offender(expression: Expression, symptom: Symptom, null: str, *, is_library: bool) -> str:
    """How the expression gives the offending value, as the end of a sentence; empty if it does not."""
    if symptom.fault is Fault.NULL:
        if expression.kind is ExprKind.NULL:
            return f"is {null}"
        return _null_result(expression, null) if expression.is_call and is_library else ""
    if symptom.fault is Fault.OUT_OF_RANGE:
        return "is empty" if expression.kind is ExprKind.SEQUENCE and not expression.parts else ""
    if symptom.type and literal_type(expression) == symptom.type:
        return f"makes a `{symptom.type}`"
    return ""


def _null_result(call: Expression, null: str) -> str:
    name, arguments = call.name, call.arguments
    defaults_to_null = bool(arguments) and arguments[-1].kind is ExprKind.NULL
    if name == "get" and call.receiver and (len(arguments) == 1 or defaults_to_null):
        return f"gives {null} when that key is missing"
    if name in _NULL_WHEN_ABSENT or (name in ("getattr", "next", "pop") and defaults_to_null):
        return f"gives {null} when it finds nothing"
    if name == "find" and null == "undefined":
        return "gives undefined when it finds nothing"
    return f"always gives {null}" if name in _ALWAYS_NULL and null == "None" else ""
