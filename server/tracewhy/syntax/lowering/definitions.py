"""What the lowerings of all languages share: a file's definitions, and the body of one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import ClassVar

from tree_sitter import Node

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import Body, ExprKind, Parameter, Statement, StmtKind
from tracewhy.syntax.lowering.grammar import Part, Role
from tracewhy.syntax.lowering.statements import StatementReader
from tracewhy.syntax.lowering.trees import (
    children,
    field,
    field_text,
    find_all,
    first_line,
    last_line,
    parse_file,
    text,
)
from tracewhy.syntax.outline import MOST_ON_A_LINE, DefinitionRow, OutlineData

_CALLABLE = (Part.FUNCTION, ExprKind.CLOSURE)


class Lowering(StatementReader):
    VARIABLES: ClassVar[tuple[str, ...]] = ()  # the node types that define one, outside any function
    BASES: ClassVar[tuple[str, ...]] = ()  # the node types that list a class's bases
    ANONYMOUS = "<anonymous>"

    def outline(self) -> OutlineData:
        data: OutlineData = ([], [], [])
        wanted = (t for t, role in self.ROLES.items() if role in (*_CALLABLE, Part.CLASS, Part.IMPORT))
        enclosing: list[tuple[int, str, str]] = []  # end byte, qualified name, kind
        for node in find_all(self.root(), self.language, (*wanted, *self.VARIABLES, *self.linking_types())):
            while enclosing and enclosing[-1][0] <= node.start_byte:
                enclosing.pop()
            prefix, outer = (enclosing[-1][1] + ".", enclosing[-1][2]) if enclosing else ("", "")
            role = self.role(node)
            if node.type in self.VARIABLES:
                data[0].extend(self.variables(node, prefix) if outer in ("", "class") else ())
            elif role is Part.CLASS or role in _CALLABLE:
                name = self.name(node)
                kind = "lambda" if not name else "method" if outer == "class" or "." in name else "function"
                kind, name = "class" if role is Part.CLASS else kind, prefix + (name or self.ANONYMOUS)
                bases = tuple(self.bases(node)) if role is Part.CLASS else ()
                data[0].append((name, kind, *self.start(node), last_line(node), bases))
                data[0].extend(self.fields(node, name + ".") if role is Part.CLASS else ())
                enclosing.append((node.end_byte, name, kind))
            else:
                self.link(node, data)
        return data

    def body(self, definition: Definition, members: Iterable[Definition]) -> Body:
        top = self.tree_of(definition, members)
        own: dict[DefinitionKind, tuple[Role, ...]] = {
            DefinitionKind.CLASS: (Part.CLASS,),
            DefinitionKind.VARIABLE: (StmtKind.ASSIGN,),
        }
        node = self._find(top, definition, _CALLABLE if definition.is_callable else own.get(definition.kind, ()))
        block = field(node, "body") if node else None
        if node is None or block is None:
            self.read([node] if node else children(top) if definition.kind is DefinitionKind.MODULE else [], ())
            return Body(definition, self._statements())
        if isinstance(self.role(block), ExprKind) or self.role(block) is Part.WRAPPER:
            self.add(StmtKind.RETURN, block, (), self.expression(block))
        else:
            self.read(children(block), ())
        siblings = children(node.parent) if node.parent and node.parent.type == "decorated_definition" else []
        listed = enumerate(each for each in self.parameter_nodes(node) if each.type != "positional_separator")
        return Body(
            definition,
            self._statements(),
            tuple(parameter for position, each in listed for parameter in self.parameters(each, position)),
            tuple(self.expression(sibling) for sibling in siblings if sibling.type == "decorator"),
            is_async=any(child.type == "async" for child in node.children),
            falls_through=self.role(block) is Part.BLOCK and not self.leaves(block),
            result=field_text(node, "return_type").lstrip(": "),
        )

    def _statements(self) -> tuple[Statement, ...]:
        """In order. Statements are told apart by their lines, so of a minified line only the first are kept."""
        lines = groupby(sorted(self.found, key=lambda statement: statement.line), lambda statement: statement.line)
        return tuple(statement for _, on_line in lines for statement in islice(on_line, MOST_ON_A_LINE))

    def root(self) -> Node:
        return parse_file(self.source, self.language)

    def tree_of(self, definition: Definition, members: Iterable[Definition]) -> Node:
        return self.root()

    def name(self, node: Node) -> str:
        return field_text(node, "name")

    def start(self, node: Node) -> tuple[int, int]:
        """The line of the name, and the first line. Decorators and attributes may stand beside their definition."""
        line, first = first_line(field(node, "name") or node), node
        while (before := node.prev_named_sibling) and before.type.endswith(("decorator", "attribute_item", "comment")):
            node = before
            first = first if node.type.endswith("comment") else node
        return line, first_line(first)

    def bases(self, node: Node) -> Iterable[str]:
        listed = " ".join([*(text(c) for c in node.named_children if c.type in self.BASES), field_text(node, "trait")])
        while (plain := re.sub(r"<[^<>]*>", "", listed)) != listed:
            listed = plain
        return (n for n in re.findall(r"[\w$.]+", listed.replace("::", ".")) if n not in ("extends", "implements"))

    def variables(self, node: Node, prefix: str) -> Iterator[DefinitionRow]:
        if re.fullmatch(r"[\w$#]+", name := text(field(node, "name", "property"))) and name != "_":
            yield prefix + name, "variable", first_line(node), first_line(node), last_line(node), ()

    def fields(self, cls: Node, prefix: str) -> Iterable[DefinitionRow]:
        """The variables of a class, where `VARIABLES` does not find them."""
        return ()

    def linking_types(self) -> tuple[str, ...]:
        """The node types, beside imports, that `link` wants to see."""
        return ()

    def link(self, node: Node, data: OutlineData) -> None:
        """Add what the node imports or exports."""

    def parameters(self, node: Node, position: int) -> Iterator[Parameter]:
        written, line = text(node), self.lines(node)[0]
        stars = "**" if written.startswith("**") else "*" if written.startswith(("*", "...")) else ""
        names = [text(name) for name in node.children_by_field_name("name")]
        for name in names or re.findall(r"(?!mut\b|ref\b)\b[\w$]+|\$[\w$]*", written)[:1] or [written]:
            annotation = field_text(node, "type").lstrip(": ")
            yield Parameter(name, line, position, self.field(node, "value", "right"), annotation, stars)

    def _find(self, top: Node, definition: Definition, roles: tuple[Role, ...]) -> Node | None:
        pending = [top] if roles else []
        while pending:
            first, last = self.lines(node := pending.pop())
            if self.role(node) in roles and first >= definition.first_line and last <= definition.last_line:
                if last == definition.last_line or self.skipped:
                    return node
            elif first <= definition.last_line and last >= definition.line and node.type != "decorator":
                pending += node.named_children[::-1]
        return None
