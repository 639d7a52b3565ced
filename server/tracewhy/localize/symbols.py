"""What a name means, as far as syntax can tell: scopes, imports, class hierarchies and simple types."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterable, Iterator

from tracewhy.localize.search import Search
from tracewhy.model import Definition, DefinitionKind
from tracewhy.semantics.python_modules import python_module_file
from tracewhy.syntax.body import Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import PYTHON
from tracewhy.workspace import Workspace

Guess = tuple[Definition, float]  # a definition, and how likely it is the one meant

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__", "constructor")
_MAX_DEPTH = 4
_BUILTINS = frozenset(dir(builtins))
# On a value of unknown type, these names far more often mean the language's own containers than project code.
_COMMON_METHODS = frozenset(
    {name for kind in (str, bytes, list, dict, set) for name in dir(kind)}
    | {"read", "write", "close", "group", "match", "search", "sub", "debug", "info", "warning", "error", "exception"}
    | {"push", "map", "filter", "forEach", "then", "put", "size", "equals", "toString", "String", "Error", "length"}
)


class Symbols:
    def __init__(self, workspace: Workspace, search: Search) -> None:
        self._workspace = workspace
        self._search = search
        self._in_module: dict[tuple[str, str], list[Definition]] = {}
        self._lineages: dict[Definition, list[Definition]] = {}
        self._types: dict[Expression, list[Definition]] = {}

    def parent(self, definition: Definition) -> Definition | None:
        owners = self._workspace.outline(definition.file).qualified(definition.owner) if definition.owner else []
        around = (owner for owner in owners if owner.first_line <= definition.line <= owner.last_line)
        return next(around, owners[0] if owners else None)

    def class_of(self, definition: Definition) -> Definition | None:
        """The class itself, or the nearest one around the definition."""
        current: Definition | None = definition
        while current and current.kind is not DefinitionKind.CLASS:
            current = self.parent(current)
        return current

    def members(self, owner: Definition) -> list[Definition]:
        name = "" if owner.kind is DefinitionKind.MODULE else owner.qualified_name
        children = self._workspace.outline(owner.file).children(name)
        return [child for child in children if child.kind is not DefinitionKind.LAMBDA]

    def lineage(self, cls: Definition) -> list[Definition]:
        """The class, then those of its ancestors that are in the project."""
        if cls not in self._lineages:
            self._lineages[cls] = [cls]  # ends a cycle
            bases = [base for written in cls.bases for base in self.dotted(written, cls) if base != cls]
            inherited = (a for base in bases if base.kind is DefinitionKind.CLASS for a in self.lineage(base))
            self._lineages[cls] = list(dict.fromkeys([cls, *inherited]))
        return self._lineages[cls]

    def member(self, owner: Definition, name: str, *, inherited_only: bool = False) -> list[Definition]:
        if owner.kind is DefinitionKind.MODULE:
            return self._module_member(owner.file, name)
        for cls in self.lineage(owner)[inherited_only:]:
            if found := self._workspace.outline(cls.file).qualified(f"{cls.qualified_name}.{name}"):
                return found
        return []

    def constructors(self, cls: Definition) -> list[Definition]:
        return [found for name in (*CONSTRUCTORS, cls.name) for found in self.member(cls, name) if found.is_callable]

    def overrides(self, method: Definition) -> list[Definition]:
        """The methods of that name in subclasses."""
        cls = self.class_of(method)
        return [
            other
            for other in (self._search.definitions(method.name, method.file) if cls else ())
            if other != method and (theirs := self.class_of(other)) and cls in self.lineage(theirs)
        ]

    def dotted(self, written: str, scope: Definition) -> list[Definition]:
        first, *rest = written.split(".")
        found = self.lookup(first, scope)
        for name in rest:
            found = [member for owner in found for member in self.member(owner, name)]
        return found

    def lookup(self, name: str, scope: Definition) -> list[Definition]:
        """A bare name's definitions as seen from a scope. A module stands for itself."""
        outline = self._workspace.outline(scope.file)
        is_python = self._workspace.language(scope.file) is PYTHON
        current: Definition | None = scope
        while current:
            if current.kind is DefinitionKind.CLASS and not is_python and (found := self.member(current, name)):
                return found
            visible = current.is_callable or not scope.is_callable
            if visible and (found := outline.qualified(f"{current.qualified_name}.{name}")):
                return found
            current = self.parent(current)
        if is_python:
            return self._module_member(scope.file, name)
        everywhere = outline.qualified(name) or self._search.definitions(name, scope.file)
        return [definition for definition in everywhere if not definition.owner][:3]

    def meanings(self, expression: Expression, scope: Definition, *, guess: bool = True) -> list[Guess]:
        """What a name or attribute refers to. With `guess`, an unknown receiver matches by the attribute's name."""
        if expression.is_name:
            if expression.name == "cls" and (cls := self.class_of(scope)):
                return [(cls, 1.0)]
            return [] if self._is_local(expression.name, scope) else _shared(self.lookup(expression.name, scope))
        if not expression.is_attribute:
            return []
        receiver = expression.parts[0]
        is_super = receiver.name == "super" and receiver.kind in (ExprKind.CALL, ExprKind.NAME)
        owners = [cls] if is_super and (cls := self.class_of(scope)) else self.types(receiver, scope)
        found = [m for owner in owners for m in self.member(owner, expression.name, inherited_only=is_super)]
        if found or is_super or not guess:
            return _shared(found)
        if expression.name in _COMMON_METHODS or self.is_external(receiver, scope):
            return []
        namesakes = [d for d in self._search.definitions(expression.name, scope.file) if d.owner or not owners]
        odds = [(3 if d.file == scope.file else 1) * (1 if d.owner else 0.3) for d in namesakes]
        total = sum(odds) + 0.3
        return [(definition, share / total) for definition, share in zip(namesakes, odds, strict=True)]

    def callees(self, call: Expression, scope: Definition, *, guess: bool = True) -> list[Guess]:
        """What a call runs. A class stands for its constructors."""
        callee = call.parts[0]
        found = self.meanings(callee, scope, guess=guess)
        if found or callee.is_attribute:
            return found
        return _shared([method for cls in self.types(callee, scope) for method in self.member(cls, "__call__")])

    def settled(self, call: Expression, scope: Definition, guesses: list[Guess]) -> list[Guess]:
        """Let jedi choose between methods that share a name. It is slow, so only where it stands a chance."""
        callee = start = call.parts[0]
        while start.receiver:
            start = start.receiver
        is_doubtful = len(guesses) > 1 and not self.meanings(callee, scope, guess=False)
        is_parameter = not start.is_self and self._workspace.body(scope).parameter(start.name) is not None
        if not is_doubtful or is_parameter or self._workspace.language(scope.file) is not PYTHON:
            return guesses
        meant = self._workspace.goto(scope.file, callee.end_line, callee.end_column - 1)
        return _shared([definition for definition in meant if definition.name == callee.name]) or guesses

    def types(self, expression: Expression, scope: Definition, depth: int = 0) -> list[Definition]:
        """The project classes that a value is or is an instance of, or the module that it is."""
        if expression not in self._types:
            self._types[expression] = []  # ends a cycle
            if depth <= _MAX_DEPTH:
                self._types[expression] = list(dict.fromkeys(self._infer(expression, scope, depth + 1)))[:4]
        return self._types[expression]

    def fixtures(self, name: str, scope: Definition) -> list[Definition]:
        """The pytest fixture that a test's parameter asks for."""
        folders = scope.file.split("/")[:-1]
        files = [scope.file, *("/".join([*folders[:n], "conftest.py"]) for n in range(len(folders), -1, -1))]
        for file in files:
            named = self._workspace.outline(file).named(name) if file in self._workspace.files else []
            if found := [d for d in named if d != scope and self._workspace.body(d).is_decorated("fixture")]:
                return found
        return []

    def is_external(self, expression: Expression, scope: Definition) -> bool:
        """The expression starts from a literal, a built-in or something imported from a library."""
        while expression.kind in (ExprKind.ATTRIBUTE, ExprKind.CALL, ExprKind.INDEX):
            expression = expression.parts[0]
        if not expression.is_name:
            return expression.kind in (ExprKind.STRING, ExprKind.DICT, ExprKind.SEQUENCE, ExprKind.NUMBER)
        name = expression.name
        if self._is_local(name, scope) or self._workspace.language(scope.file) is not PYTHON:
            return False
        imported = any(entry.alias == name for entry in self._workspace.outline(scope.file).imports)
        return (imported or name in _BUILTINS) and not self.lookup(name, scope)

    def _is_local(self, name: str, scope: Definition) -> bool:
        return scope.is_callable and name in self._workspace.body(scope).locals

    def _infer(self, expression: Expression, scope: Definition, depth: int) -> Iterator[Definition]:
        if expression.is_self:
            yield from filter(None, [self.class_of(scope)])
        elif expression.is_name and self._is_local(expression.name, scope):
            yield from self._local_types(expression.name, scope, depth)
        elif expression.is_name:
            yield from self._types_of_definitions(self.lookup(expression.name, scope), depth)
        elif expression.is_attribute:
            for owner in self.types(expression.parts[0], scope, depth):
                yield from self._types_of_definitions(self.member(owner, expression.name), depth)
                yield from self._attribute_types(owner, expression.name, depth)
        elif expression.is_call:
            for callee, _ in self.meanings(expression.parts[0], scope, guess=False)[:2]:
                yield from self._result_types(callee, depth)
        elif expression.kind in (ExprKind.AWAIT, ExprKind.CHOICE, ExprKind.UNARY) or expression.name in (
            "or",
            "||",
            "??",
        ):
            for part in expression.parts[:2]:
                yield from self.types(part, scope, depth)

    def _local_types(self, name: str, scope: Definition, depth: int) -> Iterator[Definition]:
        body = self._workspace.body(scope)
        if parameter := body.parameter(name):
            yield from self._annotated(parameter.annotation, scope)
            if scope.name.startswith("test") or body.is_decorated("fixture"):
                for fixture in self.fixtures(name, scope):
                    yield from self._result_types(fixture, depth)
        for statement in body.statements:
            binds = any(target.is_name and target.name == name for target in statement.targets)
            if binds and statement.value and statement.kind in (StmtKind.ASSIGN, StmtKind.ENTER):
                yield from self.types(statement.value, scope, depth)

    def _annotated(self, annotation: str, scope: Definition) -> Iterator[Definition]:
        for written in re.findall(r"(?:\w+\.)*[A-Z]\w*", annotation)[:3]:
            yield from (found for found in self.dotted(written, scope) if found.kind is DefinitionKind.CLASS)

    def _attribute_types(self, owner: Definition, name: str, depth: int) -> Iterator[Definition]:
        if owner.kind is not DefinitionKind.CLASS:
            return
        for method in (*self.constructors(owner), *self.member(owner, "setUp"), *self.member(owner, "setup_method")):
            for statement in self._workspace.body(method).statements:
                if statement.value and any(t.is_attribute and t.name == name for t in statement.targets):
                    yield from self.types(statement.value, method, depth)

    def _types_of_definitions(self, definitions: Iterable[Definition], depth: int) -> Iterator[Definition]:
        for definition in definitions:
            if definition.kind in (DefinitionKind.CLASS, DefinitionKind.MODULE):
                yield definition
            elif definition.kind is DefinitionKind.VARIABLE:
                for statement in self._workspace.body(definition).statements[:1]:
                    yield from self.types(statement.value, definition, depth) if statement.value else ()
            elif self._workspace.body(definition).is_decorated("property", "cached_property"):
                yield from self._result_types(definition, depth)

    def _result_types(self, callee: Definition, depth: int) -> Iterator[Definition]:
        if not callee.is_callable:
            yield from self._types_of_definitions([callee], depth)
            return
        for statement in self._workspace.body(callee).statements:
            if statement.value and statement.kind in (StmtKind.RETURN, StmtKind.YIELD):
                yield from self.types(statement.value, callee, depth)

    def _module_member(self, file: str, name: str) -> list[Definition]:
        if (file, name) not in self._in_module:
            self._in_module[file, name] = []  # ends a cycle
            self._in_module[file, name] = self._workspace.outline(file).qualified(name) or self._imported(file, name)
        return self._in_module[file, name]

    def _imported(self, file: str, name: str) -> list[Definition]:
        workspace = self._workspace
        imports = workspace.outline(file).imports
        for entry in (entry for entry in imports if entry.alias == name):
            # `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
            module = name if entry.name is None and entry.module.startswith(name + ".") else entry.module
            target = python_module_file(workspace.files, file, module)
            if target and entry.name is None:
                return [workspace.outline(target).module]
            if target and entry.name and (found := self._module_member(target, entry.name)):
                return found
            inner = f"{module}{'' if module.endswith('.') else '.'}{entry.name}"
            if entry.name and (target := python_module_file(workspace.files, file, inner)):
                return [workspace.outline(target).module]
        if file.endswith("__init__.py") and (inner_file := python_module_file(workspace.files, file, "." + name)):
            return [workspace.outline(inner_file).module]
        for entry in (entry for entry in imports if entry.name == "*" and name not in _BUILTINS):
            target = python_module_file(workspace.files, file, entry.module)
            may_hold = target and (target.endswith("__init__.py") or target in workspace.index.mentioning(name))
            if target and may_hold and (found := self._module_member(target, name)):
                return found
        return []


def _shared(definitions: list[Definition]) -> list[Guess]:
    """Overloads and conditional definitions are each about as likely as a single one would be."""
    distinct = list(dict.fromkeys(definitions))[-6:]
    return [(definition, len(distinct) ** -0.3) for definition in distinct]
