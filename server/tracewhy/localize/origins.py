"""Whether an expression, by its shape alone, makes the kind of value that an error complains of."""

from __future__ import annotations

from tracewhy.localize.symptom import Fault, Symptom
from tracewhy.workspace.syntax.code import Expression, Form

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
    form, name = expression.form, expression.name
    match form:
        case Form.NULL:
            return "NoneType"
        case Form.STRING:
            return "bytes" if expression.text[:1] in "bB" else "str"
        case Form.NUMBER:
            return "float" if "." in name else "int"
        case Form.BOOLEAN:
            return "bool"
        case Form.DICT:
            return "dict"
        case Form.SEQUENCE | Form.COMPREHENSION:
            return name
        case Form.CLOSURE:
            return "function"
        case Form.BINARY if name == "/":
            return "float"
        case Form.BINARY if name in ("%", "+"):
            return "str" if expression.parts[0].form is Form.STRING else ""
        case Form.CALL:
            return _RESULT_TYPES.get(name, name)
    return ""


def makes_offender(expression: Expression, symptom: Symptom, null: str, *, is_library: bool) -> str:
    """How the expression gives the offending value, as the end of a sentence; empty if it does not."""
    if symptom.fault is Fault.NULL:
        if expression.form is Form.NULL:
            return f"is {null}"
        return _null_result(expression, null) if expression.form is Form.CALL and is_library else ""
    if symptom.fault is Fault.OUT_OF_RANGE:
        return "is empty" if expression.form is Form.SEQUENCE and not expression.parts else ""
    if symptom.type and literal_type(expression) == symptom.type:
        return f"makes a `{symptom.type}`"
    return ""


def _null_result(call: Expression, null: str) -> str:
    name, arguments = call.name, call.arguments
    defaults_to_null = bool(arguments) and arguments[-1].form is Form.NULL
    if name == "get" and call.receiver and (len(arguments) == 1 or defaults_to_null):
        return f"gives {null} when that key is missing"
    if name in _NULL_WHEN_ABSENT or (name in ("getattr", "next", "pop") and defaults_to_null):
        return f"gives {null} when it finds nothing"
    if name == "find" and null == "undefined":
        return "gives undefined when it finds nothing"
    return f"always gives {null}" if name in _ALWAYS_NULL and null == "None" else ""
