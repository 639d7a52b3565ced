"""Rust."""

from __future__ import annotations

import re
from typing import ClassVar

from tree_sitter import Node

from tracewhy.syntax.body import ExprKind, StmtKind
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.lowering.grammar import Part, roles
from tracewhy.syntax.lowering.trees import field_text


class Rust(Lowering):
    ROLES = roles({
        ExprKind.BOOLEAN: "boolean_literal", ExprKind.NUMBER: "integer_literal float_literal",
        ExprKind.STRING: "string_literal raw_string_literal", ExprKind.ATTRIBUTE: "field_expression scoped_identifier",
        ExprKind.INDEX: "index_expression", ExprKind.SEQUENCE: "array_expression tuple_expression tuple_pattern",
        ExprKind.CLOSURE: "closure_expression", ExprKind.OTHER: "macro_invocation", StmtKind.TEST: "if_expression",
        StmtKind.ASSIGN: "let_declaration compound_assignment_expr", StmtKind.RETURN: "return_expression",
        StmtKind.LOOP: "for_expression while_expression", Part.FUNCTION: "function_item", Part.CASE: "match_arm",
        Part.CLASS: "struct_item enum_item trait_item impl_item",
    })  # fmt: skip
    LABELS: ClassVar = {"array_expression": "list", "tuple_expression": "tuple", "tuple_pattern": "tuple"}
    VARIABLES = ("const_item", "static_item")

    def name(self, node: Node) -> str:
        implemented = field_text(node, "type").partition("<")[0] if node.type == "impl_item" else ""
        return "".join(re.findall(r"\w+", implemented)[-1:]) or super().name(node)
