"""An interpreter for arithmetic, branches, loops, containers and plain classes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.printed import UNREADABLE, literal
from tracewhy.mistakes.evaluation.operations import FUNCTIONS, METHODS, OPERATORS, Instance, Unknown, bounded
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import Block, BlockKind, Body, Expression, ExprKind, Statement, StmtKind

_MAX_DEPTH = 6
_COUNTING_LOOP = re.compile(r"for *\((?:let|var) (\w+) = (\d+);[^;]*; *(?:\1\+\+|\+\+\1|\1 \+= 1) *\)")

Node = Expression | Statement
# What the evaluated code itself could raise; any of them means that it gives no value.
FAILURES = (Unknown, ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


@dataclass
class Variables:
    body: Body
    names: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Leave(Exception):
    keyword: str  # return, break or continue
    value: Any = None


class Evaluation:
    """One pass over the code, within a budget of steps. `swaps` gives some nodes another operator than they have."""

    def __init__(self, case: Case, steps: int, swaps: dict[Node, str] | None = None) -> None:
        self.steps = steps
        self.visited: dict[Node, Definition] = {}
        self._case = case
        self._swaps = swaps or {}
        self._depth = 0

    def run(self, statements: Sequence[Statement], scope: Variables, depth: int = 0) -> None:
        """The statements come flat, each knowing the blocks around it; `depth` of those are already entered."""
        taken: set[Expression | None] = set()  # the conditions of the chains of branches that are settled
        for block, group in itertools.groupby(statements, lambda s: s.blocks[depth] if len(s.blocks) > depth else None):
            inner = list(group)
            if block is None:
                for statement in inner:
                    self._statement(statement, scope)
            elif block.kind is BlockKind.LOOP:
                self._loop(block, inner, scope, depth + 1)
            elif block.kind not in (BlockKind.IF, BlockKind.ELSE) or block.subject is None:
                raise Unknown
            elif block.subject not in taken and bool(self.value(block.subject, scope)) == (block.kind is BlockKind.IF):
                # An `elif` is an `else` that holds only an `if`; it settles the chain only if that is entered.
                test = inner[0].value if inner[0].kind is StmtKind.TEST and inner[0].line == block.line else None
                if block.kind is BlockKind.IF or test is None or self.value(test, scope):
                    taken.add(block.subject)
                self.run(inner, scope, depth + 1)

    def _loop(self, block: Block, inner: list[Statement], scope: Variables, depth: int) -> None:
        header = next(s for s in scope.body.statements if s.value is block.subject)
        if block.subject is None:
            raise Unknown
        items = list(self.value(block.subject, scope)) if header.targets else None
        counter = _COUNTING_LOOP.search(self._case.workspace.line(scope.body.definition.file, block.line))
        for number in itertools.count() if items is None else range(len(items)):
            if counter:
                scope.names[counter[1]] = int(counter[2]) + number
            if items is not None:
                self._bind(header.targets[0], items[number], scope)
            elif not self.value(block.subject, scope):
                return
            try:
                self.run(inner, scope, depth)
            except _Leave as leave:
                if leave.keyword == "return":
                    raise
                if leave.keyword == "break":
                    return

    def _statement(self, statement: Statement, scope: Variables) -> None:
        action, value = statement.kind, statement.value
        self.visited[statement] = scope.body.definition
        if action is StmtKind.RETURN:
            raise _Leave("return", self.value(value, scope) if value else None)
        if action is StmtKind.JUMP:
            raise _Leave(statement.operator)
        if action in (StmtKind.ASSIGN, StmtKind.UPDATE):
            result = self.value(value, scope) if value else 1 if statement.operator else None  # `i++` has no value
            if operator := self._swaps.get(statement, statement.operator):
                result = bounded(OPERATORS[operator](self.value(statement.targets[0], scope), result))
            for target in statement.targets:
                self._bind(target, result, scope)
        elif action is StmtKind.EVALUATE and value:
            self.value(value, scope)
        elif action not in (StmtKind.TEST, StmtKind.LOOP, StmtKind.ASSERT, StmtKind.RECEIVE):
            raise Unknown

    def _bind(self, target: Expression, value: Any, scope: Variables) -> None:
        if target.is_name:
            scope.names[target.name] = value
        elif target.kind is ExprKind.SEQUENCE:
            for part, item in zip(target.parts, value, strict=True):
                self._bind(part, item, scope)
        elif target.is_index:
            container = self.value(target.parts[0], scope)
            container[self.value(target.parts[1], scope)] = value
        elif target.is_attribute and isinstance(owner := self.value(target.parts[0], scope), Instance):
            owner.attributes[target.name] = value
        else:
            raise Unknown

    def value(self, expression: Expression, scope: Variables) -> Any:
        self.steps -= 1
        if self.steps < 0:
            raise Unknown
        self.visited[expression] = scope.body.definition
        result = self._value(expression, scope)
        return bounded(
            OPERATORS[shift[0]](result, 1) if (shift := self._swaps.get(expression)) in ("+1", "-1") else result
        )

    def _value(self, expression: Expression, scope: Variables) -> Any:
        name, parts = expression.name, expression.parts
        match expression.kind:
            case ExprKind.NUMBER | ExprKind.BOOLEAN | ExprKind.NULL | ExprKind.STRING if not parts:
                if (constant := literal(expression.text)) is not UNREADABLE:
                    return constant
            case ExprKind.NAME if name in scope.names:
                return scope.names[name]
            case ExprKind.NAME if name not in scope.body.locals:
                return self._constant(self._case.symbols.lookup(name, scope.body.definition))
            case ExprKind.ATTRIBUTE:
                return self._attribute(self.value(parts[0], scope), name)
            case ExprKind.SEQUENCE if name != "set":
                return (tuple if name == "tuple" else list)([self.value(part, scope) for part in parts])
            case ExprKind.DICT if all(part.kind is ExprKind.PAIR for part in parts):
                is_python = scope.body.definition.file.endswith(".py")
                keys = [self.value(p.parts[0], scope) if is_python else p.parts[0].name for p in parts]
                return dict(zip(keys, [self.value(pair.parts[1], scope) for pair in parts], strict=True))
            case ExprKind.INDEX if parts[1].kind is ExprKind.SLICE and parts[1].text.count(":") == 1:
                bounds = [self.value(part, scope) for part in parts[1].parts]
                bounds = [None, *bounds] if parts[1].text.startswith(":") else bounds
                return self.value(parts[0], scope)[slice(*[*bounds, None][:2])]
            case ExprKind.INDEX:
                return self.value(parts[0], scope)[self.value(parts[1], scope)]
            case ExprKind.UNARY if name in ("-", "not", "!"):
                return -self.value(parts[0], scope) if name == "-" else not self.value(parts[0], scope)
            case ExprKind.CHOICE:
                return self.value(parts[0] if self.value(parts[2], scope) else parts[1], scope)
            case ExprKind.AWAIT:
                return self.value(parts[0], scope)
            case ExprKind.BINARY:
                return self._binary(expression, scope)
            case ExprKind.COMPREHENSION if name in ("list", "generator"):
                return self._comprehension(expression, scope)
            case ExprKind.CALL:
                return self._call(expression, scope)
        raise Unknown

    def _binary(self, expression: Expression, scope: Variables) -> Any:
        swap = self._swaps.get(expression)
        operator, parts = swap if swap and swap not in ("+1", "-1") else expression.name, expression.parts
        left = self.value(parts[0], scope)
        if operator in ("and", "&&", "or", "||"):
            return self.value(parts[1], scope) if bool(left) == (operator in ("and", "&&")) else left
        if len(parts) == 2:
            return OPERATORS[operator](left, self.value(parts[1], scope))
        values, signs = (
            [left, *(self.value(part, scope) for part in parts[1:])],
            re.findall(r"[<>=!]=?", expression.text),
        )
        return all(OPERATORS[sign](a, b) for sign, (a, b) in zip(signs, itertools.pairwise(values), strict=True))

    def _comprehension(self, expression: Expression, scope: Variables) -> list[Any]:
        item, iterable, *filters = expression.parts
        loops = (
            s for s in scope.body.statements if s.kind is StmtKind.LOOP and s.value and s.value.span == iterable.span
        )
        if (loop := next(loops, None)) is None or any(each.kind is not ExprKind.OTHER for each in filters):
            raise Unknown
        results, inner = [], Variables(scope.body, dict(scope.names))
        for each in self.value(iterable, scope):
            self._bind(loop.targets[0], each, inner)
            if all(self.value(condition.parts[0], inner) for condition in filters):
                results.append(self.value(item, inner))
        return results

    def _constant(self, meanings: list[Definition]) -> Any:
        if len(meanings) != 1 or meanings[0].kind is not DefinitionKind.VARIABLE:
            raise Unknown
        body = self._case.workspace.body(meanings[0])
        if not (value := body.value):
            raise Unknown
        return self.value(value, Variables(body))

    def _attribute(self, owner: Any, name: str) -> Any:
        if name == "length" and isinstance(owner, list | str):
            return len(owner)
        if isinstance(owner, dict):
            return owner[name]
        if not isinstance(owner, Instance):
            raise Unknown
        if name in owner.attributes:
            return owner.attributes[name]
        members = self._case.symbols.member(owner.cls, name)
        if members and self._case.workspace.body(members[0]).is_decorated("property"):
            return self.call(members[0], [], {}, owner)
        return self._constant(members)

    def _call(self, call: Expression, scope: Variables) -> Any:
        callee, symbols, definition = call.parts[0], self._case.symbols, scope.body.definition
        plain = [argument for argument in call.arguments if not argument.is_keyword]
        if call.receiver and call.name == "reduce" and len(plain) == 2 and plain[0].kind is ExprKind.CLOSURE:
            return self._reduce(self.value(call.receiver, scope), plain[0], self.value(plain[1], scope), scope)
        arguments = [self.value(argument, scope) for argument in plain]
        keywords = {a.name: self.value(a.parts[0], scope) for a in call.arguments if a.is_keyword}
        if callee.is_attribute and (callee.root.name in scope.names or call.parts[0].parts[0].is_call):
            owner = self.value(callee.parts[0], scope)
            if isinstance(owner, Instance):
                return self.call(symbols.member(owner.cls, call.name)[0], arguments, keywords, owner)
            return METHODS[type(owner), call.name](owner, *arguments, **keywords)
        if len(meanings := [meant for meant, _ in symbols.meanings(callee, definition, guess=False)]) == 1:
            if meanings[0].kind is DefinitionKind.CLASS:
                return self._construct(meanings[0], arguments, keywords)
            return self.call(meanings[0], arguments, keywords)
        swap = self._swaps.get(call)
        name = callee.text.removesuffix(call.name) + swap if swap in ("min", "max") else callee.text
        return FUNCTIONS[name](*arguments, **keywords)

    def _reduce(self, items: list[Any], closure: Expression, result: Any, scope: Variables) -> Any:
        names = re.findall(r"\w+", closure.text.partition("=>")[0])
        for item in items:
            bound = dict(zip(names, (result, item), strict=True))
            result = self.value(closure.parts[0], Variables(scope.body, scope.names | bound))
        return result

    def _construct(self, cls: Definition, arguments: list[Any], keywords: dict[str, Any]) -> Instance:
        instance, symbols = Instance(cls), self._case.symbols
        if constructors := symbols.constructors(cls):
            self.call(constructors[0], arguments, keywords, instance)
            return instance
        fields = [member for member in symbols.members(cls) if member.kind is DefinitionKind.VARIABLE]
        instance.attributes = dict(zip((member.name for member in fields), arguments, strict=False)) | keywords
        source = self._case.workspace.text(cls.file)
        for member in (member for member in fields if "default_factory=list" in source.line(member.line)):
            instance.attributes.setdefault(member.name, [])
        return instance

    def call(self, function: Definition, arguments: list[Any], keywords: dict[str, Any], owner: Any = None) -> Any:
        body = self._case.workspace.body(function)
        is_wrapped = any(d.name not in ("property", "staticmethod", "fixture") for d in body.decorators)
        if not function.is_callable or is_wrapped or self._depth >= _MAX_DEPTH or any(p.stars for p in body.parameters):
            raise Unknown
        parameters = [parameter for parameter in body.parameters if parameter.name != "self"]
        scope = Variables(body, dict(zip((p.name for p in parameters), arguments, strict=False)) | keywords)
        scope.names |= {"self": owner, "this": owner} if owner else {}
        for parameter in (p for p in parameters if p.name not in scope.names and p.default):
            scope.names[parameter.name] = parameter.default and self.value(parameter.default, scope)
        self._depth += 1
        try:
            self.run(body.statements, scope)
        except _Leave as leave:
            return leave.value
        finally:
            self._depth -= 1
        return None

    def attempt(self, statement: Statement, scope: Variables) -> None:
        """A step of a test's set-up. One that cannot be worked out leaves its targets unknown."""
        try:
            if statement.blocks:
                raise Unknown
            self._statement(statement, scope)
        except (_Leave, *FAILURES):
            for name in (e.name for target in statement.targets for e in target.bound_names()):
                scope.names.pop(name, None)
