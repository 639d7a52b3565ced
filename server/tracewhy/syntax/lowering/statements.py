"""From tree-sitter's statement nodes to a flat list of `Statement`s."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from tracewhy.syntax.body import Block, BlockKind, Expression, ExprKind, Statement, StmtKind
from tracewhy.syntax.lowering.expressions import ExpressionReader
from tracewhy.syntax.lowering.grammar import Part
from tracewhy.syntax.lowering.trees import children, field, field_text, first_line, last_line, text

Blocks = tuple[Block, ...]

_MAX_NESTING = 80


class StatementReader(ExpressionReader):
    nesting = 0

    @cached_property
    def found(self) -> list[Statement]:
        return []

    def lines(self, node: Node) -> tuple[int, int]:
        return first_line(node) + self.skipped, last_line(node) + self.skipped

    def block(self, kind: BlockKind, node: Node, subject: Expression | None = None, end: Node | None = None) -> Block:
        return Block(kind, self.lines(node)[0], self.lines(end or node)[1], subject)

    def add(
        self,
        kind: StmtKind,
        node: Node,
        blocks: Blocks,
        value: Expression | None,
        *targets: Expression,
        label: str = "",
    ) -> None:
        first, last = self.lines(node)
        if kind in (StmtKind.TEST, StmtKind.LOOP, StmtKind.CATCH):
            last = max(value.end_line, first) if value else first
        annotation = field_text(node, "type").lstrip(": ")
        self.found.append(statement := Statement(kind, first, last, value, targets, label, blocks, annotation))
        nested, self.nested = self.nested, []
        for inner, holder in nested:
            if holder and holder.kind is ExprKind.CLOSURE:
                self._closure(inner, holder, statement)
            else:
                at = len(self.found)
                self.read([inner], blocks)
                self.found[at : at + 1] = [replace(clause, scope=holder) for clause in self.found[at : at + 1]]

    def read(self, nodes: list[Node], blocks: Blocks) -> None:
        self.nesting += 1
        for node in nodes if self.nesting <= _MAX_NESTING else ():
            self.statement(node, blocks)
        self.nesting -= 1

    def statement(self, node: Node, blocks: Blocks) -> None:
        """A language overrides this for the statements that only it has."""
        role, inner = self.role(node), children(node)
        match role:
            case None | Part.BLOCK:
                self.read(inner, blocks)
            case Part.FUNCTION | Part.CLASS:
                pass
            case StmtKind.ASSIGN:
                self._assignment(node, blocks)
            case StmtKind.TEST:
                self.read(node.children_by_field_name("initializer"), blocks)
                self.add(role, node, blocks, condition := self.field(node, "condition"))
                self._branches(node, "consequence", BlockKind.IF, blocks, condition, condition)
            case StmtKind.LOOP:
                header = next((child for child in inner if child.type == "range_clause"), node)
                targets = list(filter(None, [self.field(header, "left", "name", "pattern")]))
                subject = self.field(header, "right", "value", "condition")
                self.add(role if targets else StmtKind.TEST, node, blocks, subject, *targets)
                self._branches(node, "body", BlockKind.LOOP, blocks, subject, None)
            case Part.TRY:
                for child in inner:
                    is_guarded = self.role(child) is Part.BLOCK
                    self.read([child], (*blocks, self.block(BlockKind.TRY, child)) if is_guarded else blocks)
            case StmtKind.CATCH:
                caught, *names = self.aliased(inner[0]) if len(inner) > 1 else (None,)
                self.add(role, node, blocks, caught, *filter(None, names))
                self.read(inner[-1:], (*blocks, self.block(BlockKind.CATCH, node, caught)))
            case StmtKind():
                self.add(role, node, blocks, self.expression(inner[0]) if inner else None, label=node.children[0].type)
            case ExprKind() | Part.WRAPPER:
                self.add(StmtKind.EVALUATE, node, blocks, self.expression(node))
            case _:
                self.read(inner, (*blocks, self.block(BlockKind.IF, node)) if role is Part.CASE else blocks)

    def aliased(self, node: Node) -> list[Expression]:
        """The two sides of `value as name`, or the value alone."""
        return [self.expression(side) for side in (children(node)[:2] if node.type == "as_pattern" else [node])]

    def parameter_nodes(self, function: Node) -> list[Node]:
        listed = field(function, "parameters")
        return children(listed) or [n for n in (listed, field(function, "parameter")) if n and n.type == "identifier"]

    def leaves(self, node: Node, depth: int = 0) -> bool:
        """Whether every path through the node returns or raises."""
        role, inner = self.role(node), children(node)
        if role in (StmtKind.RETURN, StmtKind.RAISE) or depth > _MAX_NESTING:
            return True

        def leaves(child: Node) -> bool:
            return self.leaves(child, depth + 1)

        if role is Part.BLOCK or node.type == "statement_list":
            return any(map(leaves, inner))
        if node.type == "if_statement":
            others = node.children_by_field_name("alternative")
            branches = [*node.children_by_field_name("consequence"), *others]
            return bool(others) and others[-1].type != "elif_clause" and all(map(leaves, branches))
        if role is Part.TRY:
            handlers = [child for child in inner if self.role(child) is StmtKind.CATCH]
            return any(leaves(child) for child in inner if child not in handlers) and all(map(leaves, handlers))
        if node.type == "while_statement":
            return field_text(node, "condition").strip("()") in ("True", "true", "1")
        if role is StmtKind.ASSERT:
            return bool(inner) and text(inner[0]) in ("False", "0")
        if node.type in ("match_statement", "switch_statement"):
            return True  # whether its cases cover everything cannot be seen from the syntax
        return node.type.endswith(("_clause", "with_statement")) and bool(inner) and leaves(inner[-1])

    def _assignment(self, node: Node, blocks: Blocks) -> None:
        targets: list[Node] = []
        link: Node | None = node
        while link and self.role(link) is StmtKind.ASSIGN:  # `a = b = value`
            targets += next(filter(None, map(link.children_by_field_name, ("left", "name", "pattern", "property"))), [])
            link = field(link, "right", "value")
        operator = field_text(node, "operator").removesuffix("=")
        is_bare = link is None and node.type == "assignment"  # an annotation alone binds nothing
        kind = StmtKind.DECLARE if is_bare else StmtKind.UPDATE if operator else StmtKind.ASSIGN
        self.add(kind, node, blocks, link and self.expression(link), *map(self.expression, targets), label=operator)

    def _branches(
        self,
        node: Node,
        name: str,
        kind: BlockKind,
        blocks: Blocks,
        subject: Expression | None,
        test: Expression | None,
    ) -> None:
        for child in node.children_by_field_name(name):
            self.read([child], (*blocks, self.block(kind, node, subject, child)))
        for child in node.children_by_field_name("alternative"):
            self.read([child], (*blocks, self.block(BlockKind.ELSE, child, test)))

    def _closure(self, node: Node, closure: Expression, around: Statement) -> None:
        call = next((e for e in around.walk() if e.is_call and closure in e.parts[1:]), None)
        patterns = [field(each, "pattern", "name") or each for each in self.parameter_nodes(node)]
        if targets := tuple(map(self.expression, patterns)):
            line = closure.line
            self.found.append(Statement(StmtKind.RECEIVE, line, line, call, targets, "", around.blocks, "", closure))
        if (body := field(node, "body")) and self.role(body) is Part.BLOCK:
            self.read([body], (*around.blocks, self.block(BlockKind.CLOSURE, body, closure)))
