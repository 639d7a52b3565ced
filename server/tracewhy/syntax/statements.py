"""From a definition's text to its `Body`."""

from __future__ import annotations

from tree_sitter import Node

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import Block, Body, Expression, ExprKind, Parameter, Statement, StmtKind
from tracewhy.syntax.expressions import BLOCKS, CLOSURES, EXPRESSIONS, ExpressionReader, children
from tracewhy.syntax.languages import PYTHON, Language
from tracewhy.syntax.source import Source
from tracewhy.syntax.trees import field_text, first_line, last_line, parse_tree, text

_MAX_NESTING = 80
_MAX_LINES = 3000

_FUNCTIONS = frozenset(
    {"function_definition", "function_declaration", "generator_function_declaration", "method_definition",
     "method_declaration", "constructor_declaration", "function_item"}
)  # fmt: skip
_CLASSES = frozenset({"class_definition", "class_declaration", "abstract_class_declaration", "impl_item"})
_SKIPPED = _FUNCTIONS | _CLASSES | {"import_statement", "import_from_statement", "global_statement", "type"}
# Node type to the fields that hold its target and its value.
_ASSIGNMENTS = {
    **dict.fromkeys(
        ("assignment", "augmented_assignment", "assignment_expression", "augmented_assignment_expression",
         "assignment_statement", "short_var_declaration", "compound_assignment_expr"),
        ("left", "right"),
    ),
    **dict.fromkeys(
        ("variable_declarator", "var_spec", "const_spec", "named_expression", "public_field_definition"),
        ("name", "value"),
    ),
    "let_declaration": ("pattern", "value"),
    "field_definition": ("property", "value"),
}  # fmt: skip
_SIMPLE = {
    **dict.fromkeys(("return_statement", "return_expression"), StmtKind.RETURN),
    **dict.fromkeys(("raise_statement", "throw_statement"), StmtKind.RAISE),
    **dict.fromkeys(("yield", "yield_expression"), StmtKind.YIELD),
    **dict.fromkeys(("break_statement", "continue_statement"), StmtKind.JUMP),
    "assert_statement": StmtKind.ASSERT,
    "delete_statement": StmtKind.DELETE,
}
_LOOPS = frozenset(
    {"for_statement", "for_in_statement", "enhanced_for_statement", "for_expression", "for_in_clause",
     "while_statement", "while_expression", "do_statement"}
)  # fmt: skip
_CASES = frozenset({"case_clause", "switch_case", "switch_block_statement_group", "expression_case", "match_arm"})


def read_body(definition: Definition, source: Source | None, language: Language | None) -> Body:
    """Only the definition's own lines are parsed, which is far quicker than parsing its file."""
    if source is None or language is None or language.grammar is None:
        return Body(definition)
    code = source.between(definition.first_line, min(definition.last_line, definition.first_line + _MAX_LINES))
    opening, closing = _scaffold(definition, language, code)
    root = parse_tree(f"{opening}\n{code}\n{closing}".encode(errors="replace"), language)
    reader = _StatementReader(ExpressionReader(source, definition.first_line - 2))
    if definition.is_callable:
        node = _first(root, _FUNCTIONS | CLOSURES)
    else:
        node = _first(root, _CLASSES) if definition.kind is DefinitionKind.CLASS else None
    block = node.child_by_field_name("body") if node else None
    if node is None or block is None:
        top = children(root)[0].child_by_field_name("consequence") if opening == "if 1:" and children(root) else None
        reader.read(top or root, ())
        return Body(definition, reader.statements())
    docstring = None
    inner = children(block)
    if inner and inner[0].type == "expression_statement" and inner[0].children[0].type == "string":
        docstring = reader.lines(inner.pop(0))
    if block.type in EXPRESSIONS:
        reader.add(StmtKind.RETURN, block, reader.expressions.read(block), ())
    else:
        for statement in inner:
            reader.read(statement, ())
    siblings = children(node.parent) if node.parent and node.parent.type == "decorated_definition" else []
    return Body(
        definition,
        reader.statements(),
        tuple(reader.parameters(node)),
        tuple(reader.expressions.read(sibling) for sibling in siblings if sibling.type == "decorator"),
        is_async=any(child.type == "async" for child in node.children),
        falls_through=block.type in BLOCKS and not _always_leaves(block, 0),
        docstring=docstring,
    )


def _scaffold(definition: Definition, language: Language, code: str) -> tuple[str, str]:
    """The lines before and after that let an excerpt parse alone."""
    if language is PYTHON:
        return ("if 1:" if code[:1] in " \t" and definition.kind is not DefinitionKind.MODULE else ""), ""
    if not definition.is_callable or definition.kind is DefinitionKind.LAMBDA:
        return "", ""
    head = code.lstrip().partition("(")[0]
    is_member = language.family == "javascript" and not any(sign in head for sign in ("function", "=", ":"))
    return ("class _ {", "}") if language.name == "java" or (is_member and "." not in head) else ("", "")


def _first(root: Node, node_types: frozenset[str]) -> Node | None:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in node_types:
            return node
        if node.type != "decorator":
            pending += node.named_children[::-1]
    return None


def _always_leaves(node: Node, depth: int) -> bool:
    kind, inner = node.type, children(node)
    if kind in ("return_statement", "raise_statement", "throw_statement") or depth > _MAX_NESTING:
        return True

    def leaves(child: Node) -> bool:
        return _always_leaves(child, depth + 1)

    if kind in BLOCKS or kind == "statement_list":
        return any(map(leaves, inner))
    if kind == "if_statement":
        others = node.children_by_field_name("alternative")
        branches = [*node.children_by_field_name("consequence"), *others]
        return bool(others) and others[-1].type != "elif_clause" and all(map(leaves, branches))
    if kind == "try_statement" and inner:
        handlers = [child for child in inner if child.type in ("except_clause", "catch_clause")]
        rest = [child for child in inner if child not in handlers]
        return any(map(leaves, rest)) and all(map(leaves, handlers))
    if kind == "while_statement":
        return field_text(node, "condition").strip("()") in ("True", "true", "1")
    if kind == "assert_statement":
        return bool(inner) and text(inner[0]) in ("False", "0")
    if kind in ("match_statement", "switch_statement"):
        return True  # whether its cases cover everything cannot be seen from the syntax
    return kind.endswith(("_clause", "with_statement")) and bool(inner) and leaves(inner[-1])


class _StatementReader:
    def __init__(self, expressions: ExpressionReader) -> None:
        self.expressions = expressions
        self._found: list[Statement] = []
        self._depth = 0

    def statements(self) -> tuple[Statement, ...]:
        return tuple(sorted(self._found, key=lambda statement: statement.line))

    def lines(self, node: Node) -> tuple[int, int]:
        return first_line(node) + self.expressions.skipped, last_line(node) + self.expressions.skipped

    def parameters(self, function: Node) -> list[Parameter]:
        parameters = []
        listed = children(function.child_by_field_name("parameters")) or function.children_by_field_name("parameter")
        for node in listed:
            stars = "**" if text(node).startswith("**") else "*" if text(node).startswith(("*", "...")) else ""
            names = node.children_by_field_name("name") or [_first(node, frozenset({"identifier", "self"})) or node]
            default = self.expressions.field(node, "value", "right")
            annotation = field_text(node, "type").lstrip(": ")
            if node.type != "positional_separator":
                parameters += [Parameter(text(name), self.lines(node)[0], default, annotation, stars) for name in names]
        return parameters

    def add(
        self,
        action: StmtKind,
        node: Node,
        value: Expression | None,
        blocks: tuple[Block, ...],
        targets: tuple[Expression, ...] = (),
        operator: str = "",
    ) -> None:
        first, last = self.lines(node)
        if action in (StmtKind.TEST, StmtKind.LOOP, StmtKind.CATCH):
            last = max(value.end_line, first) if value else first
        self._found.append(Statement(action, first, last, value, targets, operator, blocks))
        nested, self.expressions.nested = self.expressions.nested, []
        for inner in nested:
            if inner.type == "class_body":  # an anonymous Java class
                bodies = [member.child_by_field_name("body") for member in children(inner)]
            else:
                bodies = [inner]
            for body in filter(None, bodies):
                self.read(body, (*blocks, self._block("closure", body)) if body.type in BLOCKS else blocks)

    def read(self, node: Node, blocks: tuple[Block, ...]) -> None:
        if node.type in _SKIPPED or self._depth > _MAX_NESTING:
            return
        self._depth += 1
        self._read(node, node.type, blocks)
        self._depth -= 1

    def _read(self, node: Node, kind: str, blocks: tuple[Block, ...]) -> None:
        read = self.expressions.read
        if kind in _ASSIGNMENTS:
            self._assignment(node, blocks)
        elif kind in _SIMPLE:
            inner = children(node)
            self.add(_SIMPLE[kind], node, read(inner[0]) if inner else None, blocks)
        elif kind in EXPRESSIONS:
            self.add(StmtKind.EVALUATE, node, read(node), blocks)
        elif kind in ("if_statement", "if_expression", "elif_clause"):
            self._branch(node, blocks)
        elif kind in _LOOPS:
            self._loop(node, blocks)
        elif kind in ("try_statement", "try_with_resources_statement"):
            for child in children(node):
                self.read(child, (*blocks, self._block("try", child)) if child.type in BLOCKS else blocks)
        elif kind in ("except_clause", "catch_clause"):
            inner = children(node)
            caught, names = self._aliased(inner[0]) if len(inner) > 1 else (None, ())
            self.add(StmtKind.CATCH, node, caught, blocks, names)
            for child in inner[-1:]:
                self.read(child, (*blocks, self._block("catch", node, caught)))
        elif kind == "with_statement":
            for item in (item for clause in children(node)[:1] for item in children(clause) if children(item)):
                manager, names = self._aliased(children(item)[0])
                self.add(StmtKind.ENTER, item, manager, blocks, names)
                blocks = (*blocks, self._block("with", node, manager))
            for child in node.children_by_field_name("body"):
                self.read(child, blocks)
        else:
            inside = (*blocks, self._block("if", node)) if kind in _CASES else blocks
            for child in children(node):
                self.read(child, inside)

    def _assignment(self, node: Node, blocks: tuple[Block, ...]) -> None:
        targets = []
        link: Node | None = node
        while link and link.type in _ASSIGNMENTS:  # `a = b = value`
            target_field, value_field = _ASSIGNMENTS[link.type]
            targets += [self.expressions.read(target) for target in link.children_by_field_name(target_field)]
            link = link.child_by_field_name(value_field)
        operator = field_text(node, "operator").removesuffix("=")
        if link or node.type != "assignment":  # a bare annotation binds nothing
            value = self.expressions.read(link) if link else None
            self.add(StmtKind.UPDATE if operator else StmtKind.ASSIGN, node, value, blocks, tuple(targets), operator)

    def _branch(self, node: Node, blocks: tuple[Block, ...]) -> None:
        for child in node.children_by_field_name("initializer"):
            self.read(child, blocks)
        condition = self.expressions.field(node, "condition")
        self.add(StmtKind.TEST, node, condition, blocks)
        for child in node.children_by_field_name("consequence"):
            self.read(child, (*blocks, Block("if", self.lines(node)[0], self.lines(child)[1], condition)))
        for child in node.children_by_field_name("alternative"):
            self.read(child, (*blocks, self._block("else", child, condition)))

    def _loop(self, node: Node, blocks: tuple[Block, ...]) -> None:
        header = next((child for child in children(node) if child.type == "range_clause"), node)
        target = self.expressions.field(header, "left", "name", "pattern")
        subject = self.expressions.field(header, "right", "value", "condition")
        self.add(StmtKind.LOOP if target else StmtKind.TEST, node, subject, blocks, (target,) if target else ())
        for child in node.children_by_field_name("body"):
            self.read(child, (*blocks, Block("loop", self.lines(node)[0], self.lines(child)[1], subject)))
        for child in node.children_by_field_name("alternative"):
            self.read(child, (*blocks, self._block("else", child)))

    def _aliased(self, node: Node) -> tuple[Expression, tuple[Expression, ...]]:
        """The two sides of `value as name`."""
        inner = children(node)
        if node.type == "as_pattern" and len(inner) == 2:
            alias = self.expressions.read(inner[1])
            return self.expressions.read(inner[0]), (alias,) if alias.kind is not ExprKind.OTHER else ()
        return self.expressions.read(node), ()

    def _block(self, kind: str, node: Node, subject: Expression | None = None) -> Block:
        return Block(kind, *self.lines(node), subject)
