"""What a name means by the rules of scope: nested definitions, imports, exports and inheritance."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from functools import cache

from tracewhy.model import Definition, DefinitionKind
from tracewhy.semantics.imports import ImportGraph
from tracewhy.semantics.search import Search
from tracewhy.syntax.languages import PYTHON
from tracewhy.syntax.outline import WHOLE_MODULE, Import

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__", "constructor")
BUILTINS = frozenset(dir(builtins))
_MOST_REEXPORTS = 8  # this also ends a cycle of imports


class Names:
    """Every answer depends on its arguments alone, never on what was asked before."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.workspace = search.workspace
        self.imports = ImportGraph(search.workspace)
        self.lineage = cache(self._lineage)
        self.class_of = cache(self._class_of)
        self.lookup = cache(self._lookup)
        self.parent = cache(self._parent)
        self._global = cache(self._find_global)

    def members(self, owner: Definition) -> list[Definition]:
        children = self.workspace.outline(owner.file).children("" if owner.is_module else owner.qualified_name)
        return [child for child in children if child.kind is not DefinitionKind.LAMBDA]

    def member(self, owner: Definition, name: str, *, inherited_only: bool = False) -> list[Definition]:
        if owner.is_module:
            return self._exported(owner.file, name, 0)
        return next(filter(None, (self._own(cls, name) for cls in self.lineage(owner)[inherited_only:])), [])

    def constructors(self, cls: Definition) -> list[Definition]:
        return [found for name in (*CONSTRUCTORS, cls.name) for found in self.member(cls, name) if found.is_callable]

    def overrides(self, method: Definition) -> list[Definition]:
        """The methods of that name in subclasses."""
        cls = self.class_of(method)
        namesakes = self.search.definitions(method.name, method.file) if cls else ()
        return [d for d in namesakes if d != method and (theirs := self.class_of(d)) and cls in self.lineage(theirs)]

    def dotted(self, written: str, scope: Definition) -> list[Definition]:
        first, *rest = written.split(".")
        found = self.lookup(first, scope, inherited=False)
        for name in rest:
            found = [m for d in found for m in (self.member(d, name) if d.is_module else self._own(d, name))]
        return found

    def import_of(self, name: str, file: str) -> Import | None:
        return next(iter(self.workspace.outline(file).imports_as(name)), None)

    def _parent(self, definition: Definition) -> Definition | None:
        owners = self.workspace.outline(definition.file).qualified(definition.owner) if definition.owner else []
        around = (owner for owner in owners if owner.first_line <= definition.line <= owner.last_line)
        return next(around, owners[0] if owners else None)

    def _class_of(self, definition: Definition) -> Definition | None:
        """The class itself, or the nearest one around the definition."""
        return next((scope for scope in self._scopes(definition) if scope.is_class), None)

    def _lookup(self, name: str, scope: Definition, *, inherited: bool = True) -> list[Definition]:
        """A bare name's definitions as seen from a scope. A module stands for itself."""
        language = self.workspace.language(scope.file)
        has_imports = language is not None and (language is PYTHON or language.is_script)
        for outer in self._scopes(scope):
            if outer.is_class and not has_imports and inherited and (found := self.member(outer, name)):
                return found
            if (outer.is_callable or not scope.is_callable) and (found := self._own(outer, name)):
                return found
        outline = self.workspace.outline(scope.file)
        # A script that is no module shares its names with the others, as the files of a Java or Go package do.
        if language is PYTHON or (has_imports and (outline.imports or outline.exports)):
            return self._global(scope.file, name, 0)
        everywhere = outline.qualified(name) or self.search.definitions(name, scope.file)
        return self.search.first(3, "definitions of one name", (d for d in everywhere if not d.owner))

    def _scopes(self, definition: Definition | None) -> Iterator[Definition]:
        while definition:
            yield definition
            definition = self.parent(definition)

    def _own(self, owner: Definition, name: str) -> list[Definition]:
        return self.workspace.outline(owner.file).qualified(f"{owner.qualified_name}.{name}")

    def _lineage(self, cls: Definition) -> list[Definition]:
        """The class, then those of its ancestors that are in the project."""
        found: dict[Definition, None] = {}
        pending = [cls]
        while pending:
            if (current := pending.pop()) not in found:
                found[current] = None
                bases = (base for written in current.bases for base in self.dotted(written, current))
                pending += [base for base in bases if base.is_class][::-1]
        return list(found)

    def _exported(self, file: str, name: str, hops: int) -> list[Definition]:
        exports = self.workspace.outline(file).exports
        local = exports.get(name) or (exports.get(WHOLE_MODULE) if name == "default" else None)
        return self._global(file, local[0] if local else name, hops)

    def _find_global(self, file: str, name: str, hops: int) -> list[Definition]:
        outline = self.workspace.outline(file)
        if (own := outline.qualified(name)) or hops > _MOST_REEXPORTS:
            return own
        for entry in outline.imports_as(name):
            if found := self._imported(file, entry, hops + 1):
                return found
        if file.endswith("__init__.py") and (inner := self.imports.module_file(file, "." + name)):
            return [self.workspace.outline(inner).module]
        for entry in (entry for entry in outline.imports if entry.name == "*" and name not in BUILTINS):
            target = self.imports.module_file(file, entry.module)
            may_hold = target and ("__init__." in target or "index." in target)
            if target and (may_hold or target in self.workspace.index.mentioning(name)):  # noqa: SIM102
                if found := self._exported(target, name, hops + 1):
                    return found
        return []

    def _imported(self, file: str, entry: Import, hops: int) -> list[Definition]:
        # `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
        binds_package = entry.name is None and entry.module.startswith(f"{entry.alias}.")
        target = self.imports.module_file(file, entry.module.partition(".")[0] if binds_package else entry.module)
        if target and (found := self._exported(target, entry.name or WHOLE_MODULE, hops)):
            return found
        is_whole = entry.name in (None, "default")  # a CommonJS module or a JSON file is its own default export
        module = target if is_whole else self.imports.submodule(file, entry)
        return [self.workspace.outline(module).module] if module else []
