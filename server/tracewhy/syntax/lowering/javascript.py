"""JavaScript and TypeScript, with JSX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from tree_sitter import Node

from tracewhy.syntax.body import Expression, ExprKind, Parameter, Selector, StmtKind
from tracewhy.syntax.languages import Language, language_of
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.lowering.grammar import Part, Role, roles
from tracewhy.syntax.lowering.javascript_modules import exports, imports
from tracewhy.syntax.lowering.statements import Blocks
from tracewhy.syntax.lowering.trees import children, field, field_text, first_line, text
from tracewhy.syntax.outline import DefinitionRow, OutlineData
from tracewhy.syntax.source import Source

# The node types that give a closure or a class its name.
_NAMERS = ("variable_declarator", "assignment_expression", "assignment_pattern", "pair", "field_definition")
_FLOW_PRAGMA_WITHIN = 1000  # characters from the top


class Javascript(Lowering):
    ROLES = roles({
        ExprKind.NAME: "property_identifier", ExprKind.NULL: "null undefined", ExprKind.NUMBER: "number",
        ExprKind.STRING: "string template_string", ExprKind.ATTRIBUTE: "member_expression",
        ExprKind.CALL: "new_expression jsx_element jsx_self_closing_element", ExprKind.INDEX: "subscript_expression",
        ExprKind.SEQUENCE: "array array_pattern", ExprKind.DICT: "object object_pattern",
        ExprKind.PAIR: "pair pair_pattern jsx_attribute", ExprKind.SPREAD: "spread_element rest_pattern",
        ExprKind.CLOSURE: "arrow_function function_expression generator_function", StmtKind.YIELD: "yield_expression",
        StmtKind.ASSIGN: "augmented_assignment_expression variable_declarator field_definition public_field_definition",
        StmtKind.LOOP: "for_in_statement", Part.BLOCK: "statement_block", Part.CASE: "switch_case",
        Part.FUNCTION: "function_declaration generator_function_declaration method_definition",
        Part.CLASS: "class_declaration abstract_class_declaration class interface_declaration enum_declaration"
        " internal_module", Part.IMPORT: "import_statement export_statement",
        Part.WRAPPER: "non_null_expression as_expression satisfies_expression jsx_expression assignment_pattern"
        " object_assignment_pattern",
    })  # fmt: skip
    LABELS: ClassVar = {"array": "list", "array_pattern": "list", "spread_element": "*", "rest_pattern": "*"}
    VARIABLES = ("variable_declarator", "field_definition", "public_field_definition")
    BASES = ("class_heritage", "extends_type_clause")

    def __init__(self, source: Source, language: Language) -> None:
        is_flow = "@flow" in source.text[:_FLOW_PRAGMA_WITHIN]  # Flow's types are close to TypeScript's
        super().__init__(source, (is_flow and language_of(".tsx")) or language)

    def name(self, node: Node) -> str:
        """The name that V8 would infer, with the object that the function is put in."""
        parent, assigned = node.parent, _assigned_name(node)
        own = field_text(node, "name").strip("'\"[]").replace("Symbol.", "")
        holder = parent.parent if parent and parent.type == "pair" else parent
        owner = assigned.rpartition(".")[0] if own else ""
        if holder and holder.type == "object":
            owner = _assigned_name(holder)
        if not (name := own or assigned):
            return "default" if parent and parent.type == "export_statement" else ""
        return f"{owner}.{name}" if owner and owner not in ("module", "module.exports") else name

    def start(self, node: Node) -> tuple[int, int]:
        namer = node.parent if node.parent and node.parent.type.endswith(_NAMERS) and self.name(node) else node
        return first_line(field(node, "name") or namer), super().start(namer)[1]

    def variables(self, node: Node, prefix: str) -> Iterator[DefinitionRow]:
        value = field(node, "value")
        # Otherwise it is a definition of another kind, or an import.
        if not value or not (self.role(value) in (ExprKind.CLOSURE, Part.CLASS) or text(value).startswith("require(")):
            yield from super().variables(node, prefix)

    def linking_types(self) -> tuple[str, ...]:
        return "call_expression", "assignment_expression"

    def link(self, node: Node, data: OutlineData) -> None:
        data[1].extend(imports(node))
        data[2].extend(exports(node))

    def parameters(self, node: Node, position: int) -> Iterator[Parameter]:
        pattern = field(node, "pattern", "left") or node
        if pattern.type not in ("object_pattern", "array_pattern"):
            # Decorators and modifiers such as `private readonly` stand before the name.
            own = text(pattern) if pattern.type == "identifier" else ""
            yield from (replace(each, name=own or each.name) for each in super().parameters(node, position))
            return
        for name, taken in _destructured(self.expression(pattern), ()):
            yield Parameter(name.name, name.line, position, taken=taken)

    def compound(self, node: Node, role: Role | None) -> Expression:
        if node.type.startswith("shorthand_property_identifier"):
            key, value = (self.make(node, ExprKind.NAME, text(node)) for _ in range(2))
            return self.make(node, ExprKind.PAIR, "", (key, value))
        if role is ExprKind.CALL and node.type.startswith("jsx"):
            return self._element(node, field(node, "open_tag") or node)
        if role is ExprKind.INDEX and (parts := (self.field(node, "object"), self.field(node, "index"))):
            return (
                self.make(node, role, "", tuple(filter(None, parts))) if all(parts) else self.make(node, ExprKind.OTHER)
            )
        return super().compound(node, role)

    def statement(self, node: Node, blocks: Blocks) -> None:
        if node.type == "update_expression" and (target := self.field(node, "argument")):
            self.add(StmtKind.UPDATE, node, blocks, None, target, label=field_text(node, "operator")[:1])
        elif node.type not in ("import_statement", "type_alias_declaration"):
            super().statement(node, blocks)

    def _element(self, node: Node, tag: Node) -> Expression:
        """`<Card item={x}>...</Card>` is the call `Card({item: x}, ...)`. A lower-case tag names no variable."""
        name = field(tag, "name")
        is_component = name and (name.type != "identifier" or text(name)[:1].isupper())
        callee = self.expression(name) if name and is_component else self.make(name or tag, ExprKind.OTHER, text(name))
        props = self.make(tag, ExprKind.DICT, "", tuple(map(self.expression, tag.children_by_field_name("attribute"))))
        inner = (c for c in children(node) if tag != node and self.role(c) in (ExprKind.CALL, Part.WRAPPER))
        return self.make(node, ExprKind.CALL, callee.name, (callee, props, *map(self.expression, inner)))


def _assigned_name(node: Node) -> str:
    parent = node.parent
    if parent is None or not parent.type.endswith(_NAMERS):
        return ""
    target = text(field(parent, "name", "left", "key", "property")).strip("'\"")
    name = re.sub(r"^(?:module\.exports|exports|this)\.|\.prototype\b", "", target)
    return name if re.fullmatch(r"[\w$#.]+", name) else ""


def _destructured(
    pattern: Expression, taken: tuple[Selector, ...]
) -> Iterator[tuple[Expression, tuple[Selector, ...]]]:
    if pattern.is_name:
        yield pattern, taken
    for position, part in enumerate(pattern.parts):
        if part.kind is ExprKind.PAIR:
            yield from _destructured(part.parts[1], (*taken, part.parts[0].name))
        else:
            yield from _destructured(part, (*taken, position) if pattern.kind is ExprKind.SEQUENCE else taken)
