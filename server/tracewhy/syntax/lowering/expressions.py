"""From tree-sitter's expression nodes to `Expression`."""

from __future__ import annotations

from sys import intern
from typing import ClassVar

from tree_sitter import Node

from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.syntax.languages import Language
from tracewhy.syntax.lowering.grammar import Part, Role
from tracewhy.syntax.lowering.trees import children, field, field_text, text
from tracewhy.syntax.source import Source

_MAX_DEPTH = 60
_MAX_PARTS = 400  # of a literal table; the rest is data that no reasoning reads
_LEAVES = (ExprKind.NAME, ExprKind.NULL, ExprKind.BOOLEAN, ExprKind.NUMBER)
_ARITY = {
    **dict.fromkeys((ExprKind.AWAIT, ExprKind.SPREAD, ExprKind.UNARY, ExprKind.COMPREHENSION), 1),
    **dict.fromkeys((ExprKind.INDEX, ExprKind.PAIR, ExprKind.BINARY), 2),
    ExprKind.CHOICE: 3,
}


class ExpressionReader:
    ROLES: ClassVar[dict[str, Role]]
    LABELS: ClassVar[dict[str, str]] = {}  # the `name` of a container, by its node type

    def __init__(self, source: Source, language: Language) -> None:
        self.source = source
        self.language = language
        self.skipped = 0  # the lines of the source that come before the parsed text
        # The statements that were met inside expressions, each with the closure or comprehension that holds it.
        self.nested: list[tuple[Node, Expression | None]] = []
        self.depth = 0
        self._is_ascii = source.text.isascii()

    def role(self, node: Node) -> Role | None:
        return self.ROLES.get(node.type)

    def expression(self, node: Node) -> Expression:
        role = self.ROLES.get(node.type)
        if role in _LEAVES:
            return self.make(node, role, text(node))
        if self.depth > _MAX_DEPTH:
            return self.make(node, ExprKind.OTHER)
        self.depth += 1
        expression = self.compound(node, role)
        self.depth -= 1
        return expression

    def field(self, node: Node, *names: str) -> Expression | None:
        return self.expression(child) if (child := field(node, *names)) else None

    def compound(self, node: Node, role: Role | None) -> Expression:
        """A language overrides this for the shapes that only it has."""
        if role is ExprKind.CALL and (callee := self.field(node, "function", "constructor", "type")):
            return self.call(node, callee, children(field(node, "arguments", "body")))
        inner = children(node)
        match role:
            case ExprKind.ATTRIBUTE if len(inner) > 1:
                return self.make(node, role, text(inner[-1]), (self.expression(inner[0]),))
            case ExprKind.STRING:
                return self.string(node, inner)
            case ExprKind.CLOSURE if body := field(node, "body"):
                result = () if self.role(body) is Part.BLOCK else (self.expression(body),)
                self.nested.append((node, closure := self.make(node, role, "", result)))
                return closure
            case ExprKind.KEYWORD if len(inner) == 2:
                return self.make(node, role, text(inner[0]), (self.expression(inner[1]),))
            case Part.WRAPPER if inner:
                return self.expression(inner[0])
        parts = tuple([self.expression(child) for child in inner[:_MAX_PARTS]])
        match role:
            case ExprKind.ATTRIBUTE | ExprKind.CALL | ExprKind.KEYWORD:
                pass
            case ExprKind.BINARY if len(parts) >= 2:
                return self.make(node, role, field_text(node, "operator") or field_text(node, "operators"), parts)
            case ExprKind.UNARY if parts:
                return self.make(node, role, text(node.children[0]), parts)
            case ExprKind.CHOICE if len(parts) == 3:
                order = (1, 2, 0) if field(node, "condition") else (0, 2, 1)
                return self.make(node, role, "", tuple(parts[n] for n in order))
            case ExprKind() if len(parts) >= _ARITY.get(role, 0):
                return self.make(node, role, self.LABELS.get(node.type, ""), parts)
        return self.make(node, ExprKind.OTHER, "", parts)

    def call(self, node: Node, callee: Expression, arguments: list[Node]) -> Expression:
        name = callee.name if callee.is_name or callee.is_attribute else ""
        return self.make(node, ExprKind.CALL, name, (callee, *map(self.expression, arguments[:_MAX_PARTS])))

    def string(self, node: Node, pieces: list[Node]) -> Expression:
        content, parts = [], []
        for piece in pieces:
            if piece.type in ("interpolation", "template_substitution"):
                content.append("{}")
                parts += [self.expression(inner) for inner in children(piece)[:1]]
            elif piece.type not in ("string_start", "string_end"):
                content.append(text(piece))
        return self.make(node, ExprKind.STRING, "".join(content), tuple(parts))

    def make(self, node: Node, kind: ExprKind, name: str = "", parts: tuple[Expression, ...] = ()) -> Expression:
        (row, column), (end_row, end_column) = node.start_point, node.end_point
        line, end_line = row + self.skipped + 1, end_row + self.skipped + 1
        if not self._is_ascii:
            column, end_column = self._code_points(line, column), self._code_points(end_line, end_column)
        return Expression(kind, intern(name), parts, (line, column, end_line, end_column), self.source)

    def _code_points(self, line: int, byte_column: int) -> int:
        written = self.source.line(line)
        if written.isascii():
            return byte_column
        return len(written.encode(errors="replace")[:byte_column].decode(errors="ignore"))
