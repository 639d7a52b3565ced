"""The code, anywhere in the project, that sets an attribute, stores a key or calls a function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.knowledge.calls import MUTATORS
from tracewhy.model import Definition, Location
from tracewhy.semantics.bindings import Write, stored_keys, writes
from tracewhy.semantics.symbols import Symbols
from tracewhy.syntax.body import Expression

_RARE_NAME = 12  # files that mention it
_RARELY_WRITTEN = 24
# After a name: an assignment to it or to an item of it, or a call that changes it.
_IS_WRITTEN = rf"(?:(?:\[[^\n]{{1,80}}\]|:[^=\n]{{1,80}}|, [^=\n]{{1,80}})? *[-+|]?=(?!=)|\.(?:{'|'.join(MUTATORS)})\()"
_IS_STORED = r"""['"](?: *:|\] *=(?!=))"""  # after a key


def attribute_writes(
    symbols: Symbols, name: str, owners: list[Definition], near: str, *, only_near: bool = False
) -> dict[Write, bool]:
    """Each write, with whether it is known to be on one of the `owners`; otherwise only the name ties it to them."""
    search, workspace = symbols.search, symbols.workspace
    lineage = {cls for owner in owners for cls in symbols.lineage(owner)}
    files, found = [near], {}
    if not only_near:
        elsewhere = search.nearest(search.rare(workspace.index.writing(name), _RARELY_WRITTEN), near)
        files = [*sorted({cls.file for cls in lineage}), near, *elsewhere]
    for definition, line in dict.fromkeys(search.occurrences(name, files, _IS_WRITTEN)):
        cls = symbols.class_of(definition)
        # A bare name stands for an attribute in a class body, and anywhere in a Java class.
        takes_bare = cls is not None and (not definition.is_callable or definition.file.endswith(".java"))
        if not takes_bare and f".{name}" not in workspace.line(definition.file, line):
            continue
        body = workspace.body(definition)
        is_related = cls is not None and (cls in lineage or any(owner in symbols.lineage(cls) for owner in owners))
        for write in writes(body, body.at(line)):
            place = write.place
            if place.name == name and (
                place.is_attribute or (place.is_name and takes_bare and not body.parameter(name))
            ):
                on_itself = place.is_name or place.parts[0].is_self
                if is_related or not (owners and on_itself):
                    found[write] = is_related and on_itself
    return found if found or only_near else dict.fromkeys(_passed_by_keyword(symbols, name, near), False)


def _passed_by_keyword(symbols: Symbols, name: str, near: str) -> Iterator[Write]:
    """Records, named tuples and option parsers get their attributes from whoever builds them."""
    if len(symbols.workspace.index.mentioning(name)) <= _RARE_NAME:
        for definition, keyword in symbols.search.expressions(name, near, after=r"(?:=(?!=)|: )"):
            if keyword.is_keyword:
                statement = symbols.workspace.body(definition).at(keyword.line)[0]
                yield Write(definition, statement, keyword, keyword.parts[0])


def attributes(symbols: Symbols, owner: Definition) -> dict[str, Location]:
    """What a class or a module defines, inherits or sets on itself."""
    found: dict[str, Location] = {}
    for cls in symbols.lineage(owner):
        for member in symbols.members(cls):
            found.setdefault(member.name, Location(member.file, member.line))
        for line in range(cls.first_line, cls.last_line + 1) if cls.is_class else ():
            text = symbols.workspace.line(cls.file, line)
            if "=" in text and (written := re.search(r"\b(?:self|this)\.(\w+)(?::[^=]+)? *=(?!=)", text)):
                found.setdefault(written[1], Location(cls.file, line))
    return found


def key_writes(symbols: Symbols, key: str, near: str) -> list[Write]:
    search = symbols.search
    found = search.occurrences(key, search.containing(key, near, _IS_STORED), _IS_STORED)
    writers = search.first(12, "writers of one key", dict(found))
    return [write for d in writers for write in stored_keys(symbols.workspace.body(d)) if write.place.name == key]


def callers(symbols: Symbols, function: Definition, *, guess: bool = True) -> list[tuple[Definition, Expression]]:
    """The callers in product code, nearest first, each with its call."""
    cls = symbols.class_of(function)
    called = cls if cls and function in symbols.constructors(cls) else function
    namesakes = symbols.search.expressions(
        called.name, function.file, after=r"[(\s/>]" if called.name[:1].isupper() else r"\("
    )
    calls = (
        (caller, call)
        for caller, call in namesakes
        if call.is_call and any(meant in (called, function) for meant, _ in symbols.callees(call, caller, guess=guess))
    )
    return symbols.search.first(8, "callers of one function", calls)
