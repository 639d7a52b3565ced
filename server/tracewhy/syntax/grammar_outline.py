"""The definitions of a JavaScript, TypeScript, Java, Go or Rust file, and the imports of the first two."""

from __future__ import annotations

import re

from tree_sitter import Node

from tracewhy.syntax.languages import Language, language_of
from tracewhy.syntax.outline import DefinitionRow, ImportRow, OutlineData
from tracewhy.syntax.script_imports import IMPORTING, script_imports
from tracewhy.syntax.source import Source
from tracewhy.syntax.trees import field_text, find_all, first_line, last_line, parse_tree, text

_CLASSES = (
    "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "enum_declaration",
    "record_declaration", "annotation_type_declaration", "internal_module", "type_spec", "struct_item", "enum_item",
    "trait_item", "impl_item",
)  # fmt: skip
_FUNCTIONS = (
    "function_declaration", "generator_function_declaration", "method_definition", "method_declaration",
    "constructor_declaration", "compact_constructor_declaration", "function_item",
)  # fmt: skip
_CLOSURES = (
    "arrow_function", "function_expression", "generator_function", "lambda_expression", "func_literal",
    "closure_expression",
)  # fmt: skip
_VARIABLES = (
    "variable_declarator", "field_definition", "public_field_definition", "var_spec", "const_spec", "const_item",
    "static_item",
)  # fmt: skip
# In JavaScript, the node that gives a closure or a class its name, and the field that holds it.
_NAMERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "assignment_pattern": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_FLOW_PRAGMA_WITHIN = 1000  # characters from the top


def grammar_outline(source: Source, language: Language) -> OutlineData:
    is_script = language.family == "javascript"
    if language.name == "javascript" and "@flow" in source.text[:_FLOW_PRAGMA_WITHIN]:
        language = language_of(".tsx") or language  # Flow's types are close to TypeScript's
    wanted = _CLASSES + _FUNCTIONS + _CLOSURES + _VARIABLES + (tuple(sorted(IMPORTING)) if is_script else ())
    definitions: list[DefinitionRow] = []
    imports: list[ImportRow] = []
    enclosing: list[tuple[int, str, str]] = []  # end byte, qualified name, kind
    for node in find_all(parse_tree(source.data, language), language, wanted):
        if node.type in IMPORTING:
            imports += script_imports(node)
            continue
        while enclosing and enclosing[-1][0] <= node.start_byte:
            enclosing.pop()
        prefix, outer_kind = (enclosing[-1][1] + ".", enclosing[-1][2]) if enclosing else ("", "")
        if node.type in _VARIABLES:
            if outer_kind in ("", "class") and (name := _variable_name(node, is_script)):
                definitions.append((prefix + name, "variable", first_line(node), first_line(node), last_line(node), ()))
            continue
        name = _script_name(node) if is_script else _name(node)
        if node.type in _CLASSES:
            kind = "class"
        else:
            kind = "lambda" if not name else "method" if outer_kind == "class" or "." in name else "function"
        qualified = prefix + (name or "<anonymous>")
        namer = node.parent if is_script and name and node.parent and node.parent.type in _NAMERS else node
        line = first_line(node.child_by_field_name("name") or namer)
        definitions.append((qualified, kind, line, _first_line(namer), last_line(node), _bases(node)))
        enclosing.append((node.end_byte, qualified, kind))
    return definitions, imports


def _name(node: Node) -> str:
    if node.type == "impl_item":
        return "".join(re.findall(r"\w+", field_text(node, "type").partition("<")[0])[-1:])
    name = field_text(node, "name")
    if receiver := re.search(r"(\w+)(?:\[.*\])?\s*\)$", field_text(node, "receiver")):
        return f"{receiver[1]}.{name}"
    return name


def _script_name(node: Node) -> str:
    """The name that V8 would infer, with the object that the function is put in."""
    parent = node.parent
    assigned = _assigned_name(node)
    own = field_text(node, "name").strip("'\"[]").replace("Symbol.", "")
    holder = parent.parent if parent and parent.type == "pair" else parent
    owner = assigned.rpartition(".")[0] if own else ""
    if holder and holder.type == "object":
        owner = _assigned_name(holder)
    if not (name := own or assigned):
        return "default" if parent and parent.type == "export_statement" else ""
    return f"{owner}.{name}" if owner and owner not in ("module", "module.exports") else name


def _assigned_name(node: Node) -> str:
    parent = node.parent
    if parent is None or parent.type not in _NAMERS:
        return ""
    target = field_text(parent, _NAMERS[parent.type]).strip("'\"")
    name = re.sub(r"^(?:module\.exports|exports|this)\.|\.prototype\b", "", target)
    return name if re.fullmatch(r"[\w$#.]+", name) else ""


def _variable_name(node: Node, is_script: bool) -> str:
    value = node.child_by_field_name("value")
    if is_script and value and (value.type in (*_CLOSURES, "class") or text(value).startswith("require(")):
        return ""  # a definition of another kind, or an import
    name = field_text(node, "name") or field_text(node, "property")
    return name if re.fullmatch(r"[\w$#]+", name) and name != "_" else ""


def _first_line(node: Node) -> int:
    """TypeScript's method decorators and Rust's attributes stand beside their definition, not in it."""
    first = node
    while (before := node.prev_named_sibling) and before.type.endswith(("decorator", "attribute_item", "comment")):
        node = before
        first = first if node.type.endswith("comment") else node
    return first_line(first)


def _bases(node: Node) -> tuple[str, ...]:
    if node.type not in _CLASSES:
        return ()
    clauses = ("class_heritage", "superclass", "super_interfaces", "extends_interfaces", "extends_type_clause")
    listed = " ".join([*(text(c) for c in node.named_children if c.type in clauses), field_text(node, "trait")])
    while (plain := re.sub(r"<[^<>]*>", "", listed)) != listed:
        listed = plain
    names = re.findall(r"[\w$.]+", listed.replace("::", "."))
    return tuple(name for name in names if name not in ("extends", "implements"))
