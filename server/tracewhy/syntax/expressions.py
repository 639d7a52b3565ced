"""From tree-sitter's expression nodes, in any of our grammars, to `Expression`."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.syntax.source import Source
from tracewhy.syntax.trees import field_text, text

_MAX_DEPTH = 60
_MAX_PARTS = 400  # of a literal table; the rest is data that no reasoning reads

_LEAVES = {
    **dict.fromkeys(
        ("identifier", "this", "self", "super", "type_identifier", "property_identifier", "field_identifier",
         "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
        ExprKind.NAME,
    ),
    **dict.fromkeys(("none", "null", "undefined", "nil", "null_literal"), ExprKind.NULL),
    **dict.fromkeys(("true", "false", "boolean_literal"), ExprKind.BOOLEAN),
    **dict.fromkeys(
        ("integer", "float", "number", "int_literal", "float_literal", "integer_literal", "decimal_integer_literal",
         "decimal_floating_point_literal"),
        ExprKind.NUMBER,
    ),
}  # fmt: skip
_STRINGS = frozenset(
    {"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"}
)
# Node type to the fields that hold its two halves.
_ATTRIBUTES = {
    "attribute": ("object", "attribute"),
    "member_expression": ("object", "property"),
    "field_access": ("object", "field"),
    "selector_expression": ("operand", "field"),
    "field_expression": ("value", "field"),
    "scoped_identifier": ("path", "name"),
    "qualified_type": ("package", "name"),
}
_CALLS = {
    "call": ("function", "arguments"),
    "call_expression": ("function", "arguments"),
    "new_expression": ("constructor", "arguments"),
    "object_creation_expression": ("type", "arguments"),
    "composite_literal": ("type", "body"),
}
_SEQUENCES = {
    **dict.fromkeys(("list", "list_pattern", "array", "array_pattern", "array_expression"), "list"),
    **dict.fromkeys(("tuple", "tuple_pattern", "pattern_list", "expression_list", "tuple_expression"), "tuple"),
    "set": "set",
}
_CONTAINERS = {
    **dict.fromkeys(("subscript", "subscript_expression", "array_access", "index_expression"), (ExprKind.INDEX, "")),
    **dict.fromkeys(("dictionary", "object"), (ExprKind.DICT, "")),
    **dict.fromkeys(("await", "await_expression"), (ExprKind.AWAIT, "")),
    **dict.fromkeys(("list_splat", "list_splat_pattern", "spread_element"), (ExprKind.SPREAD, "*")),
    **{node_type: (ExprKind.SEQUENCE, name) for node_type, name in _SEQUENCES.items()},
    "dictionary_splat": (ExprKind.SPREAD, "**"),
    "pair": (ExprKind.PAIR, ""),
    "slice": (ExprKind.SLICE, ""),
    "not_operator": (ExprKind.UNARY, "not"),
    "list_comprehension": (ExprKind.COMPREHENSION, "list"),
    "dictionary_comprehension": (ExprKind.COMPREHENSION, "dict"),
    "set_comprehension": (ExprKind.COMPREHENSION, "set"),
    "generator_expression": (ExprKind.COMPREHENSION, "generator"),
}
_ARITY = {
    ExprKind.INDEX: 2,
    ExprKind.PAIR: 2,
    ExprKind.AWAIT: 1,
    ExprKind.SPREAD: 1,
    ExprKind.UNARY: 1,
    ExprKind.COMPREHENSION: 1,
}
_OPERATIONS = frozenset({"binary_operator", "boolean_operator", "comparison_operator", "binary_expression"})
_WRAPPERS = frozenset(
    {"parenthesized_expression", "as_pattern_target", "literal_element", "non_null_expression", "as_expression",
     "generic_type", "type_assertion_expression", "decorator"}
)  # fmt: skip
CLOSURES = frozenset(
    {"lambda", "arrow_function", "function_expression", "generator_function", "lambda_expression", "func_literal",
     "closure_expression"}
)  # fmt: skip
BLOCKS = frozenset({"block", "statement_block", "constructor_body"})
EXPRESSIONS = frozenset(
    {*_LEAVES, *_STRINGS, *_ATTRIBUTES, *_CALLS, *_CONTAINERS, *_OPERATIONS, *CLOSURES, "method_invocation",
     "parenthesized_expression", "conditional_expression", "ternary_expression", "macro_invocation"}
)  # fmt: skip


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


class ExpressionReader:
    """Reads nodes of a tree that was parsed from the source's lines after the first `skipped`."""

    def __init__(self, source: Source, skipped: int) -> None:
        self.source = source
        self.skipped = skipped
        self.nested: list[Node] = []  # statements met inside expressions, for the caller to read
        self._is_ascii = source.text.isascii()
        self._depth = 0

    def read(self, node: Node) -> Expression:
        if form := _LEAVES.get(node.type):
            return self._make(node, form, text(node))
        if self._depth > _MAX_DEPTH:
            return self._make(node, ExprKind.OTHER)
        self._depth += 1
        expression = self._read_compound(node, node.type)
        self._depth -= 1
        return expression

    def field(self, node: Node, *names: str) -> Expression | None:
        child = next(filter(None, map(node.child_by_field_name, names)), None)
        return self.read(child) if child else None

    def _read_compound(self, node: Node, kind: str) -> Expression:
        if kind in _ATTRIBUTES and (owner := self.field(node, _ATTRIBUTES[kind][0])):
            return self._make(node, ExprKind.ATTRIBUTE, field_text(node, _ATTRIBUTES[kind][1]), (owner,))
        if kind in _CALLS and (callee := self.field(node, _CALLS[kind][0])):
            return self._call(node, callee, node.child_by_field_name(_CALLS[kind][1]))
        if kind in _STRINGS or kind == "concatenated_string":
            return self._string(node)
        if kind == "method_invocation" and (method := self.field(node, "name")):
            if owner := self.field(node, "object"):
                place = (owner.line, owner.column, method.end_line, method.end_column)
                method = Expression(ExprKind.ATTRIBUTE, method.name, (owner,), place, self.source)
            return self._call(node, method, node.child_by_field_name("arguments"))
        if kind in CLOSURES or kind == "class_body":
            body = node.child_by_field_name("body") or node
            if body.type in BLOCKS or body is node:
                self.nested.append(body)
                return self._make(node, ExprKind.CLOSURE)
            return self._make(node, ExprKind.CLOSURE, "", (self.read(body),))
        inner = children(node)
        if inner and (kind in _WRAPPERS or (kind == "expression_list" and node.child_count == 1)):
            return self.read(inner[0])
        if kind in ("keyword_argument", "keyed_element") and len(inner) == 2:
            return self._make(node, ExprKind.KEYWORD, text(inner[0]), (self.read(inner[1]),))
        if kind in ("named_expression", "for_in_clause"):
            self.nested.append(node)
            return self.field(node, "value", "right") or self._make(node, ExprKind.OTHER)
        parts = self._read_all(inner)
        if kind in _CONTAINERS and len(parts) >= _ARITY.get(_CONTAINERS[kind][0], 0):
            return self._make(node, *_CONTAINERS[kind], parts)
        if kind in _OPERATIONS and len(parts) >= 2:
            return self._make(
                node, ExprKind.BINARY, field_text(node, "operator") or field_text(node, "operators"), parts
            )
        if kind in ("unary_operator", "unary_expression") and parts:
            return self._make(node, ExprKind.UNARY, text(node.children[0]), parts)
        if kind == "conditional_expression" and len(parts) == 3:
            return self._make(node, ExprKind.CHOICE, "", (parts[0], parts[2], parts[1]))
        if kind == "ternary_expression" and len(parts) == 3:
            return self._make(node, ExprKind.CHOICE, "", (parts[1], parts[2], parts[0]))
        return self._make(node, ExprKind.OTHER, "", parts)

    def _read_all(self, nodes: list[Node]) -> tuple[Expression, ...]:
        return tuple([self.read(node) for node in nodes[:_MAX_PARTS]])

    def _call(self, node: Node, callee: Expression, listed: Node | None) -> Expression:
        arguments = [listed] if listed and listed.type == "generator_expression" else children(listed)
        if node.type == "object_creation_expression":
            self.nested += [child for child in node.named_children if child.type == "class_body"]
        name = callee.name if callee.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE) else ""
        return self._make(node, ExprKind.CALL, name, (callee, *self._read_all(arguments)))

    def _string(self, node: Node) -> Expression:
        content, parts = [], []
        strings: Iterable[Node] = children(node) if node.type == "concatenated_string" else [node]
        for piece in (piece for string in strings for piece in string.named_children):
            if piece.type in ("interpolation", "template_substitution"):
                content.append("{}")
                parts += [self.read(inner) for inner in children(piece)[:1]]
            elif piece.type not in ("string_start", "string_end"):
                content.append(text(piece))
        return self._make(node, ExprKind.STRING, "".join(content), tuple(parts))

    def _make(self, node: Node, form: ExprKind, name: str = "", parts: tuple[Expression, ...] = ()) -> Expression:
        (row, column), (end_row, end_column) = node.start_point, node.end_point
        line, end_line = row + self.skipped + 1, end_row + self.skipped + 1
        if not self._is_ascii:
            column, end_column = self._code_points(line, column), self._code_points(end_line, end_column)
        return Expression(form, name, parts, (line, column, end_line, end_column), self.source)

    def _code_points(self, line: int, byte_column: int) -> int:
        written = self.source.line(line)
        if written.isascii():
            return byte_column
        return len(written.encode(errors="replace")[:byte_column].decode(errors="ignore"))
