"""What a JavaScript or TypeScript file imports and exports, as an ES module or in CommonJS."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from tracewhy.syntax.lowering.trees import children, field, field_text, first_line, text
from tracewhy.syntax.outline import WHOLE_MODULE, ExportRow, ImportRow


def exports(node: Node) -> Iterator[ExportRow]:
    line, value = first_line(node), field(node, "declaration", "value", "right")
    own = field_text(value, "name") if value else ""
    own = own or (text(value) if value and value.type == "identifier" else "")
    if node.type == "export_statement" and any(child.type == "default" for child in node.children):
        yield "default", own or "default", line
    elif node.type == "export_statement" and value:
        names = [own] if own else [field_text(declarator, "name") for declarator in children(value)]
        yield from ((name, name, line) for name in names)
    elif node.type == "export_statement":
        is_onward = field(node, "source") is not None  # then it is listed as an import too, under its new name
        yield from ((alias, alias if is_onward else name or alias, line) for name, alias in _listed(node) if alias)
    elif value and (target := field_text(node, "left").removeprefix("module.")).split(".")[0] == "exports":
        name = target.partition(".")[2]
        if name or value.type != "object":
            yield name or WHOLE_MODULE, own or name or "module.exports", line
        for item in () if name or value.type != "object" else children(value):
            key, local = text(field(item, "key", "name") or item).strip("'\""), field(item, "value")
            yield key, text(local) if local and local.type == "identifier" else key, first_line(item)


def imports(node: Node) -> Iterator[ImportRow]:
    if node.type == "call_expression":
        if field_text(node, "function") not in ("require", "import"):
            return
        arguments = node.child_by_field_name("arguments")
        source = arguments.named_child(0) if arguments and arguments.named_child_count else None
        bindings = list(_assigned(node))
    else:
        clause = next((child for child in node.named_children if child.type == "import_require_clause"), node)
        source = clause.child_by_field_name("source")
        bindings = list(_listed(node)) if source else []
    if source and source.type in ("string", "template_string") and "${" not in text(source):
        for name, alias in bindings or [(None, None)]:
            yield text(source)[1:-1], name, alias, first_line(node)


def _listed(node: Node) -> Iterator[tuple[str | None, str | None]]:
    for child in node.children:
        if child.type in ("import_specifier", "export_specifier"):
            yield field_text(child, "name"), field_text(child, "alias") or field_text(child, "name")
        elif child.type == "identifier":
            yield "default" if node.type == "import_clause" else None, text(child)
        elif child.type == "*" and node.type == "export_statement":
            yield "*", None
        else:
            yield from _listed(child)


def _assigned(call: Node) -> Iterator[tuple[str | None, str | None]]:
    parent, member = call.parent, None
    if parent and parent.type in ("await_expression", "member_expression"):
        member = field_text(parent, "property") or None
        parent = parent.parent
    target = parent.child_by_field_name("name") if parent and parent.type == "variable_declarator" else None
    if target and target.type == "identifier":
        yield member, text(target)
    for item in target.named_children if target and target.type == "object_pattern" else ():
        if item.type == "shorthand_property_identifier_pattern":
            yield text(item), text(item)
        elif item.type == "pair_pattern":
            yield field_text(item, "key"), field_text(item, "value")
