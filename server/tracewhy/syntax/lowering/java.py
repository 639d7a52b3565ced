"""Java."""

from __future__ import annotations

from tree_sitter import Node

from tracewhy.syntax.body import Expression, ExprKind, StmtKind
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.lowering.grammar import Part, Role, roles
from tracewhy.syntax.lowering.trees import children, field


class Java(Lowering):
    ROLES = roles({
        ExprKind.NULL: "null_literal", ExprKind.NUMBER: "decimal_integer_literal decimal_floating_point_literal",
        ExprKind.STRING: "string_literal", ExprKind.ATTRIBUTE: "field_access scoped_identifier",
        ExprKind.CALL: "method_invocation object_creation_expression", ExprKind.INDEX: "array_access",
        ExprKind.CLOSURE: "lambda_expression", StmtKind.ASSIGN: "variable_declarator",
        StmtKind.LOOP: "enhanced_for_statement", Part.BLOCK: "constructor_body",
        Part.CASE: "switch_block_statement_group", Part.TRY: "try_with_resources_statement",
        Part.FUNCTION: "method_declaration constructor_declaration compact_constructor_declaration",
        Part.CLASS: "class_declaration interface_declaration enum_declaration record_declaration"
        " annotation_type_declaration",
    })  # fmt: skip
    VARIABLES = ("variable_declarator",)
    BASES = ("superclass", "super_interfaces", "extends_interfaces")

    def compound(self, node: Node, role: Role | None) -> Expression:
        if node.type == "method_invocation" and (method := self.field(node, "name")):
            if owner := self.field(node, "object"):
                place = (owner.line, owner.column, method.end_line, method.end_column)
                method = Expression(ExprKind.ATTRIBUTE, method.name, (owner,), place, self.source)
            return self.call(node, method, children(field(node, "arguments")))
        if node.type == "object_creation_expression":  # the methods of an anonymous class are closures
            members = (member for part in children(node) if part.type == "class_body" for member in children(part))
            self.nested += [(member, self.make(member, ExprKind.CLOSURE)) for member in members]
        return super().compound(node, role)
