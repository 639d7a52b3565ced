"""Both ends of a name that an error misses: where the project uses it, and where it declares it or one like it."""

from __future__ import annotations

import re
from functools import cache, cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Location, Span
from tracewhy.semantics.name_groups import Group, NameGroups
from tracewhy.semantics.names import BUILTINS
from tracewhy.semantics.search import unit_at
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.syntax.outline import Import
from tracewhy.syntax.source import Source
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_CODE_FILES = 120
_OTHER_FILES = 120
_CHARACTERS = 500_000  # of code, and of other text
_MENTIONS = 60
_LOOKUPS = ("get", "getenv", "getint", "getfloat", "getboolean", "getItem")
WIDESPREAD = 10  # files; a name that more of them have is no slip


class Mention(NamedTuple):
    file: str
    span: Span
    is_declaration: bool

    @property
    def location(self) -> Location:
        return Location(self.file, self.span.line)


def missed_names(case: Case) -> list[str]:
    """Those that the errors quote; or the lookup that gave no value, since such an error names only what came next."""
    if case.failure is None or case.failure.runtime not in ("python", "javascript"):
        return []
    # What a class or a built-in type has is known, so a namesake elsewhere says nothing about it.
    if case.symptom.fault is Fault.MISSING_ATTRIBUTE and (case.offending_classes or case.symptom.type in BUILTINS):
        return []
    is_method = any(e.is_call and e.name == case.symptom.name for frame in case.frames[:1] for e in frame.expressions)
    if case.symptom.fault is Fault.MISSING_ATTRIBUTE and case.symptom.type and is_method:  # of a library's class
        return []
    names = [name for stack in case.stacks[:3] for name in stack.symptom.missed]
    for state in case.values.holders if case.symptom.fault is Fault.NULL else ():
        value, is_script = state.value, case.null == "undefined"
        key = (
            value.parts[1]
            if value.is_index
            else value.arguments[0]
            if value.name in _LOOKUPS and value.arguments
            else None
        )
        names += (
            [key.name] if key and key.is_string and not key.parts else [value.name] * (is_script and value.is_attribute)
        )
    return [name for name in dict.fromkeys(names) if len(case.workspace.index.mentioning(name)) <= WIDESPREAD][:4]


class References:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._groups = NameGroups(case.workspace)
        self._places = cache(self._find)
        self.mentions = cache(self._mentions)

    @cached_property
    def files(self) -> list[str]:
        """Those that the failure reached come first."""
        case, found = self._case, []
        known = dict.fromkeys(case.files_near + case.search.project_files)
        code, others = [path for path in known if not text_kind(path)], list(filter(text_kind, known))
        for paths, most in ((code, _CODE_FILES), (others, _OTHER_FILES)):
            sizes = accumulate(len(self._raw(path)) for path in paths[:most])
            fitting = 1 + len(list(takewhile(lambda size: size < _CHARACTERS, sizes)))
            found += case.search.first(min(fitting, most), "files searched for a missing name", paths)
        return found

    def groups_with(self, name: str) -> list[Group]:
        lines = dict.fromkeys((file, span.line) for file, span in self._places(name))
        return [group for file, line in lines for group in self._groups.at(file, line, name)]

    def words_like(self, name: str) -> set[str]:
        """The words of the searched files that resemble the name, and the names in their tables' headers."""
        words = {word for file in self.files for word in re.findall(r"[\w-]+", self._raw(file))}
        headers = (self._raw(file) for file in self.files if text_kind(file) is TextKind.TABLE)
        words |= {cell.strip('"') for header in headers for cell in re.split(r"[,;\t]", header[:5000])}
        pieces = {name[start : start + 3].lower() for start in range(len(name) - 2)} if len(name) > 6 else {""}
        return {word for word in words if any(piece in word.lower() for piece in pieces) and likeness(word, name)}

    def beside(self, name: str, file: str) -> str:
        """A sentence on the one name that shares words with this one, and that the file lacks."""
        alike = (
            other for other in self.words_like(name) if re.search(r"\w[-_]\w", name) or likeness(other, name) >= 0.9
        )
        others = (other for other in alike if likeness(other, name) >= 0.25 and other not in self.source(file).text)
        declared = [(other, m) for other in others for m in self.mentions(other) if m.is_declaration or self.is_use(m)]
        best = max((likeness(other, name) for other, _ in declared), default=0)
        found = {other: m.location for other, m in declared if likeness(other, name) == best and not is_test(m.file)}
        return "".join(say(" {} has {}.", at, other) for other, at in found.items()) * (len(found) == 1)

    def closeness(self, file: str, line: int) -> int:
        """0 on the stack or the failing value's path, 1 in code or a file that the failure reached, 2 elsewhere."""
        case = self._case
        statements = (s for frame in case.frames for s in frame.statements if frame.file == file)
        if Location(file, line) in case.lines_involved or any(s.line <= line <= s.last_line for s in statements):
            return 0
        is_reached = any(
            d.file == file and d.first_line <= line <= d.last_line for d in case.reached if not d.is_module
        )
        return 1 if is_reached or (text_kind(file) and file in case.files_reached) else 2 + is_test(file)

    def is_use(self, mention: Mention) -> bool:
        """It refers to something by name: in a string or a template, or as an attribute, keyword or fixture."""
        case = self._case
        line, span = case.workspace.line(mention.file, mention.span.line), mention.span
        before, after = line[: span.column], line[span.end_column :]
        if mention.is_declaration:  # unless it stands on the failing line, where the error has just refused it
            is_failing = any(
                f.file == mention.file and s.line <= span.line <= s.last_line
                for f in case.frames[:1]
                for s in f.statements
            )
            return is_failing or (is_test(mention.file) and re.search(r"\bdef test\w*\(", before) is not None)
        is_quoted = any(before.count(quote) % 2 for quote in "'\"`") or not case.workspace.language(mention.file)
        is_attribute = before.endswith(".") and (case.symptom.fault is not Fault.OTHER or not after.startswith("("))
        return (
            is_quoted
            or is_attribute
            or not case.workspace.body(unit_at(case.workspace, mention.file, span.line)).at(span.line)
        )

    def is_newer(self, first: Location, second: Location) -> bool:
        """History shows that the first line was changed after the second."""

        def age(at: Location) -> float:
            history = self._case.workspace.history
            if at.file in history.uncommitted() and at.line in history.lines_changed_since(history.head, at.file):
                return -1
            change = history.recent_blame([at.file]).get(at.file, {}).get(at.line)
            return change.commits_ago if change else float("inf")

        return age(first) < age(second)

    def _raw(self, file: str) -> str:
        is_table = text_kind(file) is TextKind.TABLE  # its rows hold values, not names
        return self._case.workspace.line(file, 1) if is_table else self._case.workspace.text(file).text

    def source(self, file: str) -> Source:
        """What can hold a name: no comments, no rows of a table, and no values of an environment file."""
        is_table = text_kind(file) is TextKind.TABLE
        return Source(self._raw(file)) if is_table else self._case.workspace.file(file).without_comments

    def _find(self, name: str) -> list[tuple[str, Span]]:
        # A search is quick only if its pattern starts with plain text.
        pattern = re.compile(rf"{re.escape(name)}(?<![\w-].{{{len(name)}}})(?![\w-])")
        sources = {file: self.source(file) for file in self.files if name in self._raw(file)}
        found = ((file, match) for file, source in sources.items() for match in pattern.finditer(source.text))
        kept = self._case.search.first(_MENTIONS, "mentions of one name", found)
        return [(file, sources[file].span(*match.span())) for file, match in kept]

    def _mentions(self, name: str) -> list[Mention]:
        found = []
        for file, span in self._places(name):
            is_declared = any(group.names[name] == span for group in self._groups.at(file, span.line, name))
            # A header's ` region` is another name than `region`.
            is_padded = any(self._groups.at(file, span.line, padded) for padded in (f" {name}", f"{name} "))
            found += [Mention(file, span, is_declared)] * (is_declared or not is_padded)
        return found


def failed_import(case: Case) -> tuple[str, list[Import]]:
    """The file whose import failed, and what that statement takes. A bundler's error has no frame to say which."""
    symptom, outline = case.symptom, case.workspace.outline
    if symptom.fault is not Fault.IMPORT or not symptom.module:
        return "", []
    for frame in case.frames[:1]:
        if here := [entry for entry in outline(frame.file).imports if entry.line == frame.line]:
            return frame.file, here
    error = case.stacks[0].error
    said = " ".join([error.message[:1000], *error.notes])
    for file in (path for path in case.search.project_files if path in said and case.workspace.language(path)):
        if found := [entry for entry in outline(file).imports if entry.module == symptom.module]:
            return file, [entry for entry in found if entry.line == found[0].line]
    return "", []
