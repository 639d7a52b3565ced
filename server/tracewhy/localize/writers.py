"""The statements, anywhere in the project, that set an attribute, store a key or call a function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tracewhy.localize.inquiry import Inquiry
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import Body, Expression, ExprKind, Statement, StmtKind

MUTATORS = frozenset(
    {"append", "add", "extend", "insert", "update", "setdefault", "push", "put", "pop", "remove", "clear", "discard"}
)
_RARE_NAME = 12  # files that mention it
_ADDS_ONE = frozenset({"append", "add", "insert", "setdefault", "push", "put"})
# After a name: an assignment to it or to an item of it, a call that changes it, or the next target of a tuple.
_IS_WRITTEN = rf"(?:(?:\[[^\n]{{1,80}}\]|:[^=\n]{{1,80}})? *[-+|]?=(?!=)|\.(?:{'|'.join(sorted(MUTATORS))})\(|, )"

Selector = str | int | None  # a key, a position, or any item


@dataclass(frozen=True, slots=True)
class Write:
    definition: Definition
    place: Expression  # the target, or the key
    value: Expression | None
    is_whole: bool = True  # false when it only changes what the container holds
    taken: tuple[Selector, ...] = ()  # how the place is taken out of the value, by a loop or by unpacking
    stored: tuple[Selector, ...] = ()  # under what the value is put into the place
    is_related: bool = True  # false when nothing but the name ties it to the reader


def attribute_writes(inquiry: Inquiry, name: str, owners: list[Definition], near: str) -> list[Write]:
    """`owners` are the classes that the object is known to belong to, if any."""
    symbols, search = inquiry.symbols, inquiry.search
    family = {cls for owner in owners for cls in symbols.lineage(owner)}
    elsewhere = inquiry.workspace.index.writing(name)
    files = [
        *sorted({cls.file for cls in family}),
        near,
        *search.nearest(elsewhere if len(elsewhere) < 25 else (), near),
    ]
    pattern = re.escape(name) + _IS_WRITTEN
    writes = []
    for definition, line in dict.fromkeys(search.occurrences(pattern, dict.fromkeys(files))):
        if not _may_write(inquiry, definition, line, name):
            continue
        cls, body = symbols.class_of(definition), inquiry.workspace.body(definition)
        is_related = cls is not None and (cls in family or any(o in symbols.lineage(cls) for o in owners))
        for statement in body.at(line):
            for write in writes_in(statement, definition):
                place = write.place
                if place.name != name or not (place.is_attribute or _is_field(inquiry, body, place)):
                    continue
                on_itself = place.is_name or place.parts[0].is_self
                if is_related or not (owners and on_itself):
                    writes.append(replace(write, is_related=is_related and on_itself))
    return writes or list(_passed_by_keyword(inquiry, name, near))


def _passed_by_keyword(inquiry: Inquiry, name: str, near: str) -> Iterator[Write]:
    """Records, named tuples and option parsers get their attributes from whoever builds them."""
    if len(inquiry.workspace.index.mentioning(name)) > _RARE_NAME:
        return
    pattern = rf"{re.escape(name)}(?:=(?!=)|: )"
    files = inquiry.search.containing(pattern, name, near, 4)
    for definition in list(dict.fromkeys(found for found, _ in inquiry.search.occurrences(pattern, files)))[:6]:
        for keyword in inquiry.workspace.body(definition).expressions:
            if keyword.is_keyword and keyword.name == name:
                yield Write(definition, keyword, keyword.parts[0], is_related=False)


def _may_write(inquiry: Inquiry, definition: Definition, line: int, name: str) -> bool:
    """A look at the text, which saves parsing the many functions that only use the name for a keyword or a local."""
    source = inquiry.workspace.source(definition.file)
    written = source.line(line) if source else ""
    if definition.file.endswith(".java") or definition.kind is DefinitionKind.VARIABLE:
        return True
    return "." + name in written and ("=" in written.partition("." + name)[2] or f".{name}." in written)


def _is_field(inquiry: Inquiry, body: Body, place: Expression) -> bool:
    """A bare name that stands for an attribute: in a class body, or anywhere in a Java class."""
    definition = body.definition
    if not place.is_name or inquiry.symbols.class_of(definition) is None:
        return False
    return not definition.is_callable or (definition.file.endswith(".java") and not body.parameter(place.name))


def writes_in(statement: Statement, definition: Definition) -> Iterator[Write]:
    """Each name or attribute that the statement binds or mutates."""
    value, is_loop = statement.value, statement.kind is StmtKind.LOOP
    for target in statement.targets:
        if statement.kind in (StmtKind.ASSIGN, StmtKind.ENTER, StmtKind.LOOP):
            yield from _bindings(definition, target, value, (None,) if is_loop else ())
        else:
            yield Write(definition, target.parts[0] if target.is_index else target, value, is_whole=False)
    if value and statement.kind is StmtKind.EVALUATE and value.name in MUTATORS and value.receiver:
        item = value.parts[-1] if value.arguments else None
        yield Write(definition, value.receiver, item, is_whole=False, stored=(None,) if value.name in _ADDS_ONE else ())


def _bindings(
    definition: Definition, target: Expression, value: Expression | None, taken: tuple[Selector, ...]
) -> Iterator[Write]:
    if target.is_index:
        yield Write(definition, target.parts[0], value, is_whole=False, stored=(selector_of(target.parts[1]),))
    elif target.kind not in (ExprKind.SEQUENCE, ExprKind.SPREAD, ExprKind.OTHER):
        yield Write(definition, target, value, is_whole=not taken, taken=taken)
    elif value and not taken and value.kind is ExprKind.SEQUENCE and len(value.parts) == len(target.parts):
        for part, its_value in zip(target.parts, value.parts, strict=True):
            yield from _bindings(definition, part, its_value, ())
    else:
        for position, part in enumerate(target.parts):
            yield from _bindings(
                definition, part, value, (*taken, position if target.kind is ExprKind.SEQUENCE else None)
            )


def selector_of(key: Expression) -> Selector:
    if key.kind is ExprKind.NUMBER and key.name.isdecimal() and len(key.name) < 4:
        return int(key.name)
    return key.name if key.is_string and not key.parts else None


def stored_keys(body: Body) -> Iterator[Write]:
    """Each literal key under which the body stores something."""
    definition = body.definition
    for statement in body.statements:
        for target in statement.targets:
            if target.is_index and target.parts[1].is_string:
                yield Write(definition, target.parts[1], statement.value)
    for expression in body.expressions:
        if expression.kind is ExprKind.PAIR and (expression.parts[0].is_string or not definition.file.endswith(".py")):
            yield Write(definition, expression.parts[0], expression.parts[1])
        elif expression.is_call and expression.name in ("dict", "update"):
            yield from (Write(definition, a, a.parts[0]) for a in expression.arguments if a.is_keyword)
        elif expression.is_call and expression.name in ("setdefault", "put") and len(expression.parts) == 3:
            yield Write(definition, expression.parts[1], expression.parts[2])


def key_writes(inquiry: Inquiry, key: str, near: str) -> list[Write]:
    words = re.findall(r"[A-Za-z_]\w*", key)
    if not words:
        return []
    pattern = rf"{re.escape(key)}['\"](?: *:|\] *=(?!=))"
    files = inquiry.search.containing(pattern, max(words, key=len), near)
    definitions = dict.fromkeys(definition for definition, _ in inquiry.search.occurrences(pattern, files))
    bodies = (inquiry.workspace.body(definition) for definition in list(definitions)[:12])
    return [write for body in bodies for write in stored_keys(body) if write.place.name == key]


def calls_of(inquiry: Inquiry, function: Definition, most: int = 8) -> list[tuple[Definition, Expression]]:
    """The callers in product code, nearest first, each with its call."""
    cls = inquiry.symbols.class_of(function)
    name = cls.name if cls and function in inquiry.symbols.constructors(cls) else function.name
    pattern = rf"{re.escape(name)}\("
    files = inquiry.search.containing(pattern, name, function.file)
    calls: list[tuple[Definition, Expression]] = []
    for caller, line in inquiry.search.occurrences(pattern, files):
        if len(calls) >= most:
            break
        if line == caller.line and caller.name == name:
            continue
        for call in inquiry.workspace.body(caller).calls:
            if call.name == name and call.parts[0].end_line == line:
                meant = {found for found, _ in inquiry.symbols.callees(call, caller)}
                if function in meant or (cls and name == cls.name and cls in meant):
                    calls.append((caller, call))
    return calls


def argument_for(call: Expression, body: Body, name: str) -> Expression | None:
    """What a call passes for a parameter: the argument, or a `*` or `**` that may hold it."""
    arguments = call.arguments
    if keyword := next((a for a in arguments if a.is_keyword and a.name == name), None):
        return keyword.parts[0]
    names = [parameter.name for parameter in body.parameters]
    positional = [argument for argument in arguments if argument.kind not in (ExprKind.KEYWORD, ExprKind.SPREAD)]
    if names[:1] in (["self"], ["cls"]) and not (positional and positional[0].is_self and call.name == "__init__"):
        if name == names[0]:
            return call.receiver
        names = names[1:]
    if name in names and names.index(name) < len(positional):
        return positional[names.index(name)]
    return next((argument for argument in arguments if argument.is_spread), None)
