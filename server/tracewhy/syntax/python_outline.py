"""The definitions and imports of a Python file."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from tracewhy.syntax.languages import PYTHON
from tracewhy.syntax.outline import DefinitionRow, ImportRow, OutlineData
from tracewhy.syntax.source import Source
from tracewhy.syntax.trees import field_text, find_all, first_line, last_line, parse_tree, text

_WANTED = (
    "function_definition", "class_definition", "decorated_definition", "lambda",
    "import_statement", "import_from_statement",
)  # fmt: skip
_TRANSPARENT = frozenset(
    {
        "block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause",
        "with_statement", "expression_statement", "ERROR",
    }
)  # fmt: skip


def python_outline(source: Source) -> OutlineData:
    root = parse_tree(source.data, PYTHON)
    definitions = list(_variables(root, ""))
    imports: list[ImportRow] = []
    enclosing: list[tuple[int, str, str]] = []  # end byte, qualified name, kind
    decorated_from: dict[int, int] = {}
    for node in find_all(root, PYTHON, _WANTED):
        if node.type.startswith("import"):
            imports += _imports(node)
            continue
        if node.type == "decorated_definition":
            if inner := node.child_by_field_name("definition"):
                decorated_from[inner.start_byte] = first_line(node)
            continue
        while enclosing and enclosing[-1][0] <= node.start_byte:
            enclosing.pop()
        prefix, outer_kind = (enclosing[-1][1] + ".", enclosing[-1][2]) if enclosing else ("", "")
        name, bases = prefix + (field_text(node, "name") or "<lambda>"), _bases(node)
        if node.type == "class_definition":
            kind = "class"
            if body := node.child_by_field_name("body"):
                definitions += _variables(body, name + ".")
        else:
            kind = "lambda" if node.type == "lambda" else "method" if outer_kind == "class" else "function"
        line = first_line(node)
        definitions.append((name, kind, line, decorated_from.get(node.start_byte, line), last_line(node), bases))
        enclosing.append((node.end_byte, name, kind))
    return sorted(definitions, key=lambda row: (row[3], -row[4])), imports


def _bases(node: Node) -> tuple[str, ...]:
    listed = node.child_by_field_name("superclasses")
    if listed is None:
        return ()
    # Look inside `six.with_metaclass(Meta, Base)` and the like.
    items = [
        inner
        for item in listed.named_children
        for inner in (item.named_children[-1].named_children if item.type == "call" else [item])
    ]
    return tuple(
        text(item).partition("[")[0] for item in items if item.type in ("identifier", "attribute", "subscript")
    )


def _variables(scope: Node, prefix: str) -> Iterator[DefinitionRow]:
    pending = [scope]
    while pending:
        for node in pending.pop().named_children:
            if node.type in _TRANSPARENT:
                pending.append(node)
            elif node.type == "assignment" and (target := node.child_by_field_name("left")):
                for name in target.named_children if target.type.endswith("pattern_list") else [target]:
                    if name.type == "identifier":
                        yield prefix + text(name), "variable", first_line(node), first_line(node), last_line(node), ()


def _imports(node: Node) -> Iterator[ImportRow]:
    module = "".join(field_text(node, "module_name").split())
    line = first_line(node)
    if node.named_child_count and node.named_children[-1].type == "wildcard_import":
        yield module, "*", None, line
    for item in node.children_by_field_name("name"):
        name, alias = field_text(item, "name") or text(item), field_text(item, "alias")
        if node.type == "import_from_statement":
            yield module, name, alias or name, line
        else:
            yield name, None, alias or name.partition(".")[0], line
