"""The definitions and imports of a JavaScript, TypeScript, Java, Go or Rust file."""

from __future__ import annotations

import re

from tree_sitter import Node

from tracewhy.workspace.languages import Language
from tracewhy.workspace.source import Source
from tracewhy.workspace.syntax.outline import DefinitionRow, OutlineData
from tracewhy.workspace.syntax.trees import field_text, find_all, first_line, last_line, parse_tree, text

CLASSES = (
    "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "enum_declaration",
    "record_declaration", "type_spec", "struct_item", "enum_item", "trait_item", "impl_item",
)  # fmt: skip
FUNCTIONS = (
    "function_declaration", "generator_function_declaration", "method_definition", "method_declaration",
    "constructor_declaration", "function_item",
)  # fmt: skip
CLOSURES = (
    "arrow_function", "function_expression", "generator_function", "lambda_expression", "func_literal",
    "closure_expression",
)  # fmt: skip
# The node that gives a closure its name, and the field that holds it.
_NAMERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}


def grammar_outline(source: Source, language: Language) -> OutlineData:
    root = parse_tree(source.data, language)
    definitions: list[DefinitionRow] = []
    enclosing: list[tuple[int, str, str]] = []  # end byte, qualified name, kind
    for node in find_all(root, language, CLASSES + FUNCTIONS + CLOSURES):
        while enclosing and enclosing[-1][0] <= node.start_byte:
            enclosing.pop()
        prefix, outer_kind = (enclosing[-1][1] + ".", enclosing[-1][2]) if enclosing else ("", "")
        name = _name(node)
        if node.type in CLASSES:
            kind = "class"
        else:
            kind = "lambda" if not name else "method" if outer_kind == "class" or "." in name else "function"
        qualified = prefix + (name or "<anonymous>")
        line = first_line(node.child_by_field_name("name") or node)
        definitions.append((qualified, kind, line, first_line(node), last_line(node), _bases(node)))
        enclosing.append((node.end_byte, qualified, kind))
    return definitions, []


def _name(node: Node) -> str:
    if node.type == "impl_item":
        return field_text(node, "type").partition("<")[0]
    name = field_text(node, "name")
    if receiver := re.search(r"(\w+)(?:\[.*\])?\s*\)$", field_text(node, "receiver")):
        return f"{receiver[1]}.{name}"
    if not name and (parent := node.parent) and parent.type in _NAMERS:
        target = field_text(parent, _NAMERS[parent.type]).strip("'\"").replace(".prototype.", ".")
        name = re.sub(r"^(?:module\.exports|exports|this)\.", "", target)
        return name if re.fullmatch(r"[\w$#.]+", name) else ""
    return name


def _bases(node: Node) -> tuple[str, ...]:
    clauses = ("class_heritage", "superclass", "super_interfaces", "extends_interfaces")
    listed = " ".join(text(child) for child in node.named_children if child.type in clauses)
    names = re.findall(r"[\w$.]+", re.sub(r"<[^<>]*>", "", listed))
    return tuple(name for name in names if name not in ("extends", "implements"))
