"""Which expression on a failing line held the offending value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.diagnose.symptom import Symptom
from tracewhy.knowledge.symptoms import NULLS, Fault, Use
from tracewhy.model import PrintedFrame
from tracewhy.syntax.body import BlockKind, Expression, ExprKind, Statement, StmtKind

_CAN_VARY = (
    ExprKind.NAME,
    ExprKind.ATTRIBUTE,
    ExprKind.CALL,
    ExprKind.INDEX,
    ExprKind.BINARY,
    ExprKind.AWAIT,
    ExprKind.CHOICE,
)
_LOGIC = ("and", "or", "&&", "||", "is", "is not", "==", "!=", "===", "!==")


@dataclass(frozen=True, slots=True)
class Operand:
    value: Expression
    operation: Expression  # what was done with it, and failed
    is_certain: bool  # the error can only have been about this one


def marked_expression(statements: list[Statement], printed: PrintedFrame) -> Expression | None:
    """The expression that the runtime underlined."""
    if printed.marked is None or printed.source is None:
        return None
    wanted = _squeezed(printed.source[slice(*printed.marked)])
    return next((e for statement in statements for e in statement.walk() if _squeezed(e.text) == wanted), None)


def find_operands(statements: list[Statement], printed: PrintedFrame, symptom: Symptom) -> list[Operand]:
    """Empty when the error says nothing that singles an expression out."""
    marked = marked_expression(statements, printed)
    pairs = [
        (value, operation)
        for statement in statements
        for value, operation in _uses(statement, symptom)
        if value.kind in _CAN_VARY or symptom.fault is Fault.WRONG_TYPE
    ]
    if symptom.fault is Fault.NULL:
        pairs = [pair for pair in pairs if not pair[0].is_self and not _is_arithmetic(pair[0])]
    if symptom.use is Use.SLICE:
        pairs = [pair for pair in pairs if pair[0].kind is not ExprKind.NUMBER]
    spelled = symptom.expression.removeprefix("this.")
    for narrower in (
        [pair for pair in pairs if marked in pair],
        [pair for pair in pairs if spelled and pair[0].text.removeprefix("this.") == spelled],
        [pair for pair in pairs if symptom.function and pair[0].is_call and pair[0].name == symptom.function],
        [pair for pair in pairs if _shown_to_be(pair[0], printed, symptom)],
        [pair for pair in pairs if printed.line and pair[1].line <= printed.line <= pair[1].end_line],
    ):
        pairs = [pair for pair in pairs if pair in narrower] or pairs
    is_certain = len({value.text for value, _ in pairs}) == 1
    return [Operand(value, operation, is_certain) for value, operation in pairs]


def inputs(statement: Statement) -> Iterator[Expression]:
    """The values that a statement works on; for a `raise`, also those that decided that it ran."""
    deciding = [block.subject for block in statement.blocks[-2:] if block.kind in (BlockKind.IF, BlockKind.ELSE)]
    pending = [statement.value, *(deciding if statement.kind is StmtKind.RAISE else ())]
    while pending:
        expression = pending.pop(0)
        if expression is None:
            continue
        if expression.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE, ExprKind.INDEX):
            yield expression
        elif expression.is_call:
            if statement.kind is not StmtKind.RAISE or expression is not statement.value:
                yield expression
            pending += [expression.receiver, *expression.arguments]
        else:
            pending += expression.parts


def _uses(statement: Statement, symptom: Symptom) -> Iterator[tuple[Expression, Expression]]:
    use, value = symptom.use, statement.value
    unpacks = any(target.kind in (ExprKind.SEQUENCE, ExprKind.DICT, ExprKind.OTHER) for target in statement.targets)
    if value and use in (Use.ITERATE, Use.UNPACK) and (unpacks or statement.kind is StmtKind.LOOP):
        yield value, value
    if value and use is Use.OPERATOR and statement.kind is StmtKind.UPDATE:
        yield from ((operand, operand) for operand in (*statement.targets, value))
    for expression in statement.walk():
        yield from ((operand, expression) for operand in _operands(expression, symptom))


def _operands(expression: Expression, symptom: Symptom) -> tuple[Expression, ...]:
    """The parts of an expression that could have failed in the way that the symptom describes."""
    kind, name, parts = expression.kind, expression.name, expression.parts
    match symptom.use:
        case Use.ATTRIBUTE if expression.is_attribute and (symptom.name in ("", name) or _is_mangled(symptom, name)):
            return () if symptom.fault is Fault.NULL and expression.is_optional else parts
        case Use.SUBSCRIPT if expression.is_index and _may_be_key(parts[1], symptom):
            return parts[:1]
        case Use.SUBSCRIPT if expression.is_call and name in ("pop", "remove") and expression.receiver:
            return (expression.receiver,) if symptom.fault in (Fault.MISSING_KEY, Fault.OUT_OF_RANGE) else ()
        case Use.INDEX if expression.is_index:
            return parts[1:]
        case Use.SLICE if kind is ExprKind.SLICE:
            return parts
        case Use.CALL if expression.is_call and symptom.fault is not Fault.SIGNATURE:
            return parts[:1]
        case Use.ITERATE if expression.is_binary and name in ("in", "not in"):
            return parts[1:]
        case Use.ITERATE if expression.is_spread:
            return parts
        case Use.ITERATE if expression.is_call and name in (
            "list",
            "set",
            "tuple",
            "sorted",
            "enumerate",
            "zip",
            "sum",
        ):
            return parts[1:]
        case Use.OPERATOR if expression.is_binary and name not in _LOGIC and symptom.operator in ("", name):
            return {"left": parts[:1], "right": parts[1:]}.get(symptom.side, parts)
        case Use.DIVIDE if expression.is_binary and name in ("/", "//", "%"):
            return parts[1:]
        case Use.FORMAT if expression.is_string:
            return tuple(part for part in parts if f"{part.text}:" in expression.text)
        case Use.AWAIT if kind is ExprKind.AWAIT:
            return parts
        case Use.ARGUMENT | Use.SERIALIZE if expression.is_call and symptom.function.rpartition(".")[2] in ("", name):
            return tuple(part.parts[0] if part.is_keyword else part for part in parts[1:])
        case Use.NAME if expression.is_name and name == symptom.name:
            return (expression,)
    return ()


def _is_arithmetic(value: Expression) -> bool:
    return value.is_binary and value.name in ("+", "-", "*", "/", "//", "%")


def _is_mangled(symptom: Symptom, name: str) -> bool:
    return name.startswith("__") and symptom.name.endswith(name)


def _may_be_key(key: Expression, symptom: Symptom) -> bool:
    if symptom.fault is Fault.MISSING_KEY and key.is_string and not key.parts:
        return key.name == symptom.name
    return symptom.fault is not Fault.OUT_OF_RANGE or key.kind not in (ExprKind.STRING, ExprKind.SLICE)


def _shown_to_be(value: Expression, printed: PrintedFrame, symptom: Symptom) -> bool:
    shown = dict(printed.values).get(value.text)
    if symptom.fault is Fault.OUT_OF_RANGE:
        return shown in ("[]", "()", "''")
    return symptom.fault is Fault.NULL and shown in NULLS


def _squeezed(text: str) -> str:
    return "".join(text.split())
