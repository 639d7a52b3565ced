"""The names that a file declares side by side: a dict's keys, a class's fields, columns or settings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from tracewhy.model import Definition, DefinitionKind, Span
from tracewhy.semantics.bindings import stored_keys
from tracewhy.syntax.body import Body, Expression, ExprKind
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.syntax.source import Source
from tracewhy.text.sentences import Phrase
from tracewhy.text.tables import cells
from tracewhy.workspace import Workspace

_KEY = re.compile(r"""(\s*(?:- +)?)(?:export +)?["']?([\w][\w .-]{0,80}?)["']?\s*(?::(?:\s|$)|=)""")
_JSON_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"(\s*:)?|[{}]')
_SQL_TABLE = re.compile(
    r"(?is)create\s+table\s+(?:if\s+not\s+exists\s+)?[\"`]?(\w+)[\"`]?\s*\(((?:[^()]|\([^()]*\)){0,4000})\)"
)
_SQL_COLUMN = re.compile(r"(?i)(?:^|,(?![^()]*\)))\s*[\"`]?(?!primary\b|foreign\b|unique\b|check\b|constraint\b)(\w+)")
_NAMING_KEYWORDS = ("name", "related_name", "dest", "alias", "endpoint", "key", "value_name", "var_name", "id")
_HAS_A_BODY = (DefinitionKind.FUNCTION, DefinitionKind.METHOD, DefinitionKind.CLASS)
_LONGEST_LINE = 2000  # searching a minified one for each of its names would take quadratic time
_ROWS = 2000  # of a data file


@dataclass(frozen=True, eq=False)
class Group:
    file: str
    what: Phrase  # how a sentence refers to it
    names: dict[str, Span]
    is_record: bool = True  # false when the names merely share a scope, as a module's functions do

    @property
    def line(self) -> int:
        return min(span.line for span in self.names.values())


class NameGroups:
    """Only the definitions around a line are read for it, since reading all of a large file is slow."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._of_file = cache(lambda file: list(_of_file(workspace, file)))
        self._of_definition = cache(lambda definition: list(_of_definition(workspace, definition)))

    def at(self, file: str, line: int, name: str) -> list[Group]:
        """Those that declare the name on this line."""
        around = self._workspace.outline(file).enclosing(line) if self._workspace.language(file) else []
        inner = next((n for n, d in enumerate(around) if d.kind in _HAS_A_BODY), len(around))
        is_header = inner < len(around) and around[inner].line == line
        found = [*self._of_file(file), *(g for d in around[: inner + 1 + is_header] for g in self._of_definition(d))]
        return [group for group in found if name in group.names and group.names[name].line == line]


def _of_file(workspace: Workspace, file: str) -> Iterator[Group]:
    source, kind = workspace.file(file).without_comments, text_kind(file)
    yield from _sql_tables(file, source)
    if kind is TextKind.TABLE:
        yield from _header(file, workspace.text(file))
    elif kind in (TextKind.SETTINGS, TextKind.ENVIRONMENT):
        yield from (_json_objects if file.endswith(".json") else _sections)(file, source)


def _of_definition(workspace: Workspace, d: Definition) -> Iterator[Group]:
    source, outline = workspace.text(d.file), workspace.outline(d.file)

    def spans(named: Iterable[tuple[str, int]]) -> dict[str, Span]:
        short = ((name, n) for name, n in named if len(source.line(n)) <= _LONGEST_LINE)
        return {name: found[0] for name, n in short if (found := source.find(rf"\b({re.escape(name)})\b", n, n + 1))}

    if d.is_class or d.is_module:
        members = outline.children("" if d.is_module else d.qualified_name)
        fields = [
            (m.name, m.line) for m in members if m.kind is DefinitionKind.VARIABLE and not m.name.startswith("__")
        ]
        if d.is_class and not members and not d.file.endswith(".py"):  # an interface
            fields = [(source.at(span), span.line) for span in source.find(r"(\w+)\??:", d.line, d.last_line)]
        yield Group(d.file, Phrase("{}", d), spans(fields), is_record=d.is_class)
        yield Group(d.file, Phrase("{}", d), spans((m.name, m.line) for m in members), is_record=False)
    if d.kind is not DefinitionKind.VARIABLE and (d.kind is not DefinitionKind.LAMBDA or not d.owner):
        body = workspace.body(d)
        yield Group(d.file, Phrase("{}", d), spans((p.name, p.line) for p in body.parameters if p.name != "self"))
        yield from _of_body(body)


def _of_body(body: Body) -> Iterator[Group]:
    file = body.definition.file

    def group(what: Phrase, names: Iterable[Expression], *, is_record: bool = True) -> Group:
        return Group(
            file, what, {e.name: e.name_span for e in names if e.name and not (e.is_string and e.parts)}, is_record
        )

    renames = {call.keyword("columns") for call in body.calls if call.name == "rename"}
    for e in body.expressions:
        if e.kind is ExprKind.DICT and e in renames:
            new = (part.parts[1] for part in e.parts if part.kind is ExprKind.PAIR)
            yield group(Phrase("the call of `rename`"), (name for name in new if name.is_string))
        elif e.kind is ExprKind.DICT:
            pairs = [part.parts for part in e.parts if part.kind is ExprKind.PAIR]
            keys = (key for key, _ in pairs if key.is_string or not file.endswith(".py"))
            yield group(Phrase("the dict" if file.endswith(".py") else "the object"), keys)
        elif e.is_call:
            keywords = [argument for argument in e.arguments if argument.is_keyword]
            yield group(Phrase("the call of {}", e.parts[0]), keywords)
            given = (a.parts[0] for a in keywords if a.name in _NAMING_KEYWORDS and a.parts[0].is_string)
            yield group(Phrase("the call of {}", e.parts[0]), given, is_record=False)
    targets = [target for statement in body.statements for target in statement.targets]
    stored = (write.place for write in stored_keys(body) if any(write.place in target.parts for target in targets))
    yield group(Phrase("{}", body.definition), stored, is_record=False)
    yield group(Phrase("{}", body.definition), (t for t in targets if t.is_attribute and t.parts[0].is_self))


def _header(file: str, source: Source) -> Iterator[Group]:
    line, names, start = source.line(1)[:5000], {}, 0
    for name in cells(line, line):
        start = max(line.find(name, start), start)
        names[name] = Span(1, start, 1, start := start + len(name))
    yield Group(file, Phrase("the header"), names)


def _sections(file: str, source: Source) -> Iterator[Group]:
    """The keys of YAML, TOML, INI and `.env` files, by their indentation and their headings."""
    stack: list[tuple[int, dict[str, Span]]] = []
    sections: list[dict[str, Span]] = [{}]
    for number, line in enumerate(source.lines[:_ROWS], 1):
        if heading := re.match(r"\[+([\w .-]+)\]", line):
            sections[0][heading[1]], stack = Span(number, heading.start(1), number, heading.end(1)), []
        elif key := _KEY.match(line):
            depth = len(key[1])
            while stack and (stack[-1][0] > depth or (stack[-1][0] == depth and "-" in key[1])):
                stack.pop()
            if not stack or stack[-1][0] < depth:
                stack.append((depth, {}))
                sections.append(stack[-1][1])
            stack[-1][1][key[2]] = Span(number, key.start(2), number, key.end(2))
    return (Group(file, Phrase("the file"), names) for names in sections)


def _json_objects(file: str, source: Source) -> Iterator[Group]:
    stack: list[dict[str, Span]] = []
    for number, line in enumerate(source.lines[:_ROWS], 1):
        for token in _JSON_TOKEN.finditer(line):
            if token[0] == "{":
                stack.append({})
            elif stack and token[0] == "}":
                yield Group(file, Phrase("the object"), stack.pop())
            elif stack and token[2]:
                stack[-1][token[1]] = Span(number, token.start(1), number, token.end(1))


def _sql_tables(file: str, source: Source) -> Iterator[Group]:
    for table in _SQL_TABLE.finditer(source.text) if "table" in source.text.lower() else ():
        columns = {
            c[1]: source.span(table.start(2) + c.start(1), table.start(2) + c.end(1))
            for c in _SQL_COLUMN.finditer(table[2])
        }
        yield Group(file, Phrase("the table {}", table[1]), columns)
        yield Group(file, Phrase("the schema"), {table[1]: source.span(*table.span(1))}, is_record=False)
