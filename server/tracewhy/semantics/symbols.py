"""What an expression refers to, as far as syntax can tell: its simple types, and so its members and callees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from tracewhy.knowledge.calls import COMMON_METHODS
from tracewhy.model import Definition, DefinitionKind
from tracewhy.semantics.names import BUILTINS, Names
from tracewhy.semantics.search import Search
from tracewhy.syntax.body import Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import PYTHON

Guess = tuple[Definition, float]  # a definition, and how likely it is the one meant

_MAX_DEPTH = 5  # this also ends a cycle of assignments


class Symbols(Names):
    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._types = cache(self._infer)
        self._types_of_local = cache(lambda *local: list(dict.fromkeys(self._local_types(*local))))

    def meanings(self, expression: Expression, scope: Definition, *, guess: bool = True, depth: int = 0) -> list[Guess]:
        """What a name or attribute refers to. With `guess`, an unknown receiver matches by the attribute's name."""
        if expression.is_name:
            if expression.name == "cls" and (cls := self.class_of(scope)):
                return [(cls, 1.0)]
            return [] if self.is_local(expression.name, scope) else _shared(self.lookup(expression.name, scope))
        if not expression.is_attribute:
            return []
        receiver = expression.parts[0]
        is_super = receiver.name == "super" and (receiver.is_call or receiver.is_name)
        owners = [cls] if is_super and (cls := self.class_of(scope)) else self.types(receiver, scope, depth)
        found = [m for owner in owners for m in self.member(owner, expression.name, inherited_only=is_super)]
        if found or is_super or not guess or expression.name in COMMON_METHODS or self.is_external(receiver, scope):
            return _shared(found)
        namesakes = [d for d in self.search.definitions(expression.name, scope.file) if d.owner or not owners]
        odds = [(3 if d.file == scope.file else 1) * (1 if d.owner else 0.3) for d in namesakes]
        return [(definition, share / (sum(odds) + 0.3)) for definition, share in zip(namesakes, odds, strict=True)]

    def callees(self, call: Expression, scope: Definition, *, guess: bool = True) -> list[Guess]:
        """What a call runs. A class stands for its constructors."""
        callee = call.parts[0]
        if (found := self.meanings(callee, scope, guess=guess)) or callee.is_attribute:
            return found
        return _shared([method for cls in self.types(callee, scope) for method in self.member(cls, "__call__")])

    def settled(self, call: Expression, scope: Definition, guesses: list[Guess]) -> list[Guess]:
        """Let jedi choose between methods that share a name. It is slow, so only where it stands a chance."""
        callee = call.parts[0]
        is_doubtful = len(guesses) > 1 and not self.meanings(callee, scope, guess=False)
        is_parameter = not callee.root.is_self and self.workspace.body(scope).parameter(callee.root.name) is not None
        if not is_doubtful or is_parameter or self.workspace.language(scope.file) is not PYTHON:
            return guesses
        meant = self.workspace.goto(scope.file, callee.end_line, callee.end_column - 1)
        return _shared([definition for definition in meant if definition.name == callee.name]) or guesses

    def types(self, expression: Expression, scope: Definition, depth: int = 0) -> list[Definition]:
        """The project classes that a value is or is an instance of, or the module or object literal that it is."""
        return self._types(expression, scope, depth + 1) if depth <= _MAX_DEPTH else []

    def fixtures(self, name: str | None, scope: Definition) -> list[Definition]:
        """The pytest fixture that a test's parameter asks for; with no name, all that it could ask for."""
        folders, found = scope.file.split("/")[:-1], list[Definition]()
        files = [scope.file, *("/".join([*folders[:n], "conftest.py"]) for n in range(len(folders), -1, -1))]
        for outline in (self.workspace.outline(file) for file in dict.fromkeys(files) if file in self.workspace.files):
            named = outline.definitions if name is None else outline.named(name) if not found else ()
            found += [d for d in named if d != scope and self.workspace.body(d).is_decorated("fixture")]
        return found

    def is_external(self, expression: Expression, scope: Definition) -> bool:
        """The expression starts from a literal, a built-in or something imported from a library."""
        root = expression.root
        if not root.is_name:
            return root.kind in (ExprKind.STRING, ExprKind.DICT, ExprKind.SEQUENCE, ExprKind.NUMBER)
        is_built_in = root.name in BUILTINS and self.workspace.language(scope.file) is PYTHON
        is_foreign = is_built_in or self.import_of(root.name, scope.file) is not None
        return is_foreign and not self.is_local(root.name, scope) and not self.lookup(root.name, scope)

    def is_local(self, name: str, scope: Definition) -> bool:
        return scope.is_callable and name in self.workspace.body(scope).locals

    def _infer(self, value: Expression, scope: Definition, depth: int) -> list[Definition]:
        found: list[Definition] = []
        if value.is_self:
            found += filter(None, [self.class_of(scope)])
        elif value.is_name and self.is_local(value.name, scope):
            found += self._types_of_local(value.name, scope, depth)
        elif value.is_name:
            found += self._types_of(self.lookup(value.name, scope), depth)
        elif value.is_attribute:
            for owner in self.types(value.parts[0], scope, depth):
                found += self._types_of(self.member(owner, value.name), depth)
                found += self._attribute_types(owner, value.name, depth) if owner.is_class else ()
        elif value.is_call:
            for callee, _ in self.meanings(value.parts[0], scope, guess=False, depth=depth)[:2]:
                found += self._result_types(callee, depth) if callee.is_callable else self._types_of([callee], depth)
        elif value.kind in (ExprKind.AWAIT, ExprKind.CHOICE, ExprKind.UNARY) or value.name in ("or", "||", "??"):
            found += [each for part in value.parts[:2] for each in self.types(part, scope, depth)]
        return self.search.first(4, "types of one value", dict.fromkeys(found))

    def _local_types(self, name: str, scope: Definition, depth: int) -> Iterator[Definition]:
        body = self.workspace.body(scope)
        if parameter := body.parameter(name):
            yield from self._annotated(parameter.annotation, scope)
            if scope.name.startswith("test") or body.is_decorated("fixture"):
                yield from (each for made in self.fixtures(name, scope) for each in self._result_types(made, depth))
        for statement in body.statements:
            binds = any(target.is_name and target.name == name for target in statement.targets)
            if binds and statement.value and statement.kind in (StmtKind.ASSIGN, StmtKind.ENTER):
                yield from self.types(statement.value, scope, depth)

    def _annotated(self, annotation: str, scope: Definition) -> Iterator[Definition]:
        for written in re.findall(r"(?:\w+\.)*[A-Z]\w*", annotation):
            yield from (found for found in self.dotted(written, scope) if found.is_class)

    def _attribute_types(self, owner: Definition, name: str, depth: int) -> Iterator[Definition]:
        for method in (*self.constructors(owner), *self.member(owner, "setUp"), *self.member(owner, "setup_method")):
            for statement in self.workspace.body(method).statements:
                if statement.value and any(t.is_attribute and t.name == name for t in statement.targets):
                    yield from self.types(statement.value, method, depth)

    def _types_of(self, definitions: Iterable[Definition], depth: int) -> Iterator[Definition]:
        for definition in definitions:
            if definition.is_class or definition.is_module:
                yield definition
            elif definition.kind is DefinitionKind.VARIABLE and (value := self.workspace.body(definition).value):
                yield from [definition] if self.members(definition) else self.types(value, definition, depth)
            elif self.workspace.body(definition).is_decorated("property", "cached_property"):
                yield from self._result_types(definition, depth)

    def _result_types(self, callee: Definition, depth: int) -> Iterator[Definition]:
        for statement in self.workspace.body(callee).statements:
            if statement.value and statement.kind in (StmtKind.RETURN, StmtKind.YIELD):
                yield from self.types(statement.value, callee, depth)


def _shared(definitions: list[Definition]) -> list[Guess]:
    """Overloads and conditional definitions are each about as likely as a single one would be."""
    distinct = list(dict.fromkeys(definitions))
    return [(definition, len(distinct) ** -0.3) for definition in distinct]
