"""Go."""

from __future__ import annotations

import re
from typing import ClassVar

from tree_sitter import Node

from tracewhy.syntax.body import Expression, ExprKind, StmtKind
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.lowering.grammar import Part, Role, roles
from tracewhy.syntax.lowering.trees import field_text


class Go(Lowering):
    ROLES = roles({
        ExprKind.NULL: "nil", ExprKind.NUMBER: "int_literal float_literal", ExprKind.CALL: "composite_literal",
        ExprKind.STRING: "interpreted_string_literal raw_string_literal", ExprKind.KEYWORD: "keyed_element",
        ExprKind.ATTRIBUTE: "selector_expression qualified_type", ExprKind.INDEX: "index_expression",
        ExprKind.SEQUENCE: "expression_list", ExprKind.CLOSURE: "func_literal", Part.CASE: "expression_case",
        StmtKind.ASSIGN: "assignment_statement short_var_declaration var_spec const_spec", Part.CLASS: "type_spec",
        Part.FUNCTION: "function_declaration method_declaration",
        Part.WRAPPER: "literal_element type_assertion_expression",
    })  # fmt: skip
    LABELS: ClassVar = {"expression_list": "tuple"}
    VARIABLES = ("var_spec", "const_spec")

    def name(self, node: Node) -> str:
        receiver = re.search(r"(\w+)(?:\[.*\])?\s*\)$", field_text(node, "receiver"))
        return (f"{receiver[1]}." if receiver else "") + super().name(node)

    def compound(self, node: Node, role: Role | None) -> Expression:
        return super().compound(node, Part.WRAPPER if role is ExprKind.SEQUENCE and node.child_count == 1 else role)
