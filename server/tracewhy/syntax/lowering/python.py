"""Python."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from tree_sitter import Node

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import BlockKind, Expression, ExprKind, StmtKind
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.lowering.grammar import Part, Role, roles
from tracewhy.syntax.lowering.statements import Blocks
from tracewhy.syntax.lowering.trees import children, field, field_text, first_line, last_line, parse_tree, text
from tracewhy.syntax.outline import DefinitionRow, OutlineData

_MAX_LINES = 3000
_STATEMENTS = (DefinitionKind.FUNCTION, DefinitionKind.METHOD, DefinitionKind.CLASS)
_HEADER = re.compile(r"([ \t]*)(?:@|def |class |async def )")
_RUNS_ELSEWHERE = {"to_thread": 0, "run_in_threadpool": 0, "run_in_executor": 1}  # the position of the function
_TRANSPARENT = ("block", "_clause", "if_statement", "try_statement", "with_statement", "expression_statement", "ERROR")


class Python(Lowering):
    ROLES = roles({
        ExprKind.NULL: "none", ExprKind.NUMBER: "integer float", ExprKind.STRING: "string",
        ExprKind.ATTRIBUTE: "attribute", ExprKind.CALL: "call", ExprKind.KEYWORD: "keyword_argument",
        ExprKind.SPREAD: "list_splat list_splat_pattern dictionary_splat", ExprKind.INDEX: "subscript",
        ExprKind.SLICE: "slice", ExprKind.DICT: "dictionary", ExprKind.PAIR: "pair", ExprKind.AWAIT: "await",
        ExprKind.SEQUENCE: "list list_pattern tuple tuple_pattern pattern_list expression_list set",
        ExprKind.COMPREHENSION: "list_comprehension dictionary_comprehension set_comprehension generator_expression",
        ExprKind.BINARY: "binary_operator boolean_operator comparison_operator", ExprKind.CLOSURE: "lambda",
        ExprKind.UNARY: "unary_operator not_operator", ExprKind.CHOICE: "conditional_expression",
        ExprKind.OTHER: "concatenated_string", StmtKind.ASSIGN: "assignment augmented_assignment named_expression",
        StmtKind.TEST: "elif_clause", StmtKind.LOOP: "for_in_clause", StmtKind.CATCH: "except_clause",
        StmtKind.RAISE: "raise_statement", StmtKind.YIELD: "yield", StmtKind.DELETE: "delete_statement",
        Part.FUNCTION: "function_definition", Part.CLASS: "class_definition", Part.CASE: "case_clause",
        Part.IMPORT: "import_statement import_from_statement", Part.WRAPPER: "as_pattern_target decorator",
    })  # fmt: skip
    LABELS: ClassVar = {
        **dict.fromkeys(("list", "list_pattern", "list_comprehension"), "list"),
        **dict.fromkeys(("tuple", "tuple_pattern", "pattern_list", "expression_list"), "tuple"),
        "set": "set", "set_comprehension": "set", "dictionary_comprehension": "dict",
        "generator_expression": "generator", "list_splat": "*", "list_splat_pattern": "*", "dictionary_splat": "**",
    }  # fmt: skip
    ANONYMOUS = "<lambda>"

    def outline(self) -> OutlineData:
        definitions, imports, exports = super().outline()
        # Asking the grammar for every assignment would visit all the locals too.
        definitions += self.variables(self.root(), "")
        return sorted(definitions, key=lambda row: (row[3], -row[4])), imports, exports

    def tree_of(self, definition: Definition, members: Iterable[Definition]) -> Node:
        """Only the definition's own lines are parsed, which is far quicker than parsing its file."""
        first = definition.first_line
        lines = self.source.lines[first - 1 : min(definition.last_line, first + _MAX_LINES)]
        for member in (each for each in members if each.kind in _STATEMENTS):
            start, end = member.first_line - first, min(member.last_line - first + 1, len(lines))
            if 0 <= start < end - 1 and (header := _HEADER.match(lines[start])):
                lines[start:end] = [f"{header[1]}pass", *[""] * (end - start - 2), f"{header[1]}pass"]
        code = "\n".join(lines)
        opening = "if 1:" * (code[:1] in " \t" and definition.kind is not DefinitionKind.MODULE)
        self.skipped = definition.first_line - 2
        return parse_tree(f"{opening}\n{code}\n".encode(errors="replace"), self.language)

    def start(self, node: Node) -> tuple[int, int]:
        outer = node.parent
        return first_line(node), first_line(outer if outer and outer.type == "decorated_definition" else node)

    def bases(self, node: Node) -> Iterable[str]:
        # Look inside `six.with_metaclass(Meta, Base)` and the like.
        listed = children(field(node, "superclasses"))
        items = (inner for item in listed for inner in (children(field(item, "arguments")) or [item]))
        return (text(item).partition("[")[0] for item in items if item.type in ("identifier", "attribute", "subscript"))

    def variables(self, node: Node, prefix: str) -> Iterator[DefinitionRow]:
        for child in _flattened(node):
            if child.type == "assignment" and (target := field(child, "left")):
                for name in target.named_children if target.type.endswith("pattern_list") else [target]:
                    if name.type == "identifier":
                        line = first_line(child)
                        yield prefix + text(name), "variable", line, line, last_line(child), ()

    def fields(self, cls: Node, prefix: str) -> Iterable[DefinitionRow]:
        return self.variables(field(cls, "body") or cls, prefix)

    def link(self, node: Node, data: OutlineData) -> None:
        module, line = "".join(field_text(node, "module_name").split()), first_line(node)
        if node.named_child_count and node.named_children[-1].type == "wildcard_import":
            data[1].append((module, "*", None, line))
        for item in node.children_by_field_name("name"):
            name, alias = field_text(item, "name") or text(item), field_text(item, "alias")
            data[1].append(
                (module, name, alias or name, line) if module else (name, None, alias or name.split(".")[0], line)
            )

    def compound(self, node: Node, role: Role | None) -> Expression:
        if node.type == "concatenated_string":
            return self.string(node, [piece for string in children(node) for piece in string.named_children])
        if role is ExprKind.CALL and (listed := field(node, "arguments")) and listed.type == "generator_expression":
            return self.call(node, self.expression(node.children[0]), [listed])
        if node.type in ("named_expression", "for_in_clause"):
            self.nested += [(node, None)] * (node.type == "named_expression")
            return self.field(node, "value", "right") or self.make(node, ExprKind.OTHER)
        expression = super().compound(node, role)
        if role is ExprKind.COMPREHENSION:
            self.nested += [(clause, expression) for clause in children(node) if clause.type == "for_in_clause"]
        skipped = _RUNS_ELSEWHERE.get(expression.name, -1) if expression.is_call else -1
        if 0 <= skipped < len(expression.arguments) and (run := expression.arguments[skipped]).root.is_name:
            # `to_thread(load, path)` gives and passes the same values as `load(path)`.
            expression.name, expression.parts = run.name, expression.arguments[skipped:]
        return expression

    def statement(self, node: Node, blocks: Blocks) -> None:
        if node.type == "with_statement":
            for item in (item for clause in children(node)[:1] for item in children(clause) if children(item)):
                manager, *names = self.aliased(children(item)[0])
                self.add(StmtKind.ENTER, item, blocks, manager, *names)
                blocks = (*blocks, self.block(BlockKind.WITH, node, manager))
            self.read(node.children_by_field_name("body"), blocks)
        elif node.type in ("global_statement", "nonlocal_statement"):
            self.add(StmtKind.GLOBAL, node, blocks, None, *map(self.expression, children(node)))
        elif self.role(node) not in (Part.IMPORT, ExprKind.STRING):  # a bare string only documents
            super().statement(node, blocks)


def _flattened(scope: Node) -> Iterator[Node]:
    """The statements of a module or a class, with those under its conditions."""
    pending = [scope]
    while pending:
        for node in pending.pop().named_children:
            if node.type.endswith(_TRANSPARENT):
                pending.append(node)
            else:
                yield node
