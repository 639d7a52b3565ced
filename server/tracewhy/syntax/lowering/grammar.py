"""The roles that tree-sitter's node types play. Each language lists its own, beside those that most grammars share."""

from __future__ import annotations

from enum import Enum, auto

from tracewhy.syntax.body import ExprKind, StmtKind


class Part(Enum):
    """The roles that are neither a kind of expression nor of statement."""

    FUNCTION = auto()
    CLASS = auto()
    IMPORT = auto()
    BLOCK = auto()
    CASE = auto()  # a branch of a `switch` or `match`
    TRY = auto()
    WRAPPER = auto()  # it stands for the first expression in it


Role = ExprKind | StmtKind | Part

_COMMON: dict[Role, str] = {
    ExprKind.NAME: "identifier type_identifier field_identifier this self super",
    ExprKind.BOOLEAN: "true false",
    ExprKind.CALL: "call_expression",
    ExprKind.BINARY: "binary_expression",
    ExprKind.UNARY: "unary_expression",
    ExprKind.CHOICE: "ternary_expression",
    ExprKind.AWAIT: "await_expression",
    StmtKind.ASSIGN: "assignment_expression",
    StmtKind.TEST: "if_statement",
    StmtKind.LOOP: "for_statement while_statement do_statement",
    StmtKind.CATCH: "catch_clause",
    StmtKind.RETURN: "return_statement",
    StmtKind.RAISE: "throw_statement",
    StmtKind.ASSERT: "assert_statement",
    StmtKind.JUMP: "break_statement continue_statement",
    Part.BLOCK: "block",
    Part.TRY: "try_statement",
    Part.WRAPPER: "parenthesized_expression generic_type",
}


def roles(own: dict[Role, str]) -> dict[str, Role]:
    return {node_type: role for table in (_COMMON, own) for role, types in table.items() for node_type in types.split()}
