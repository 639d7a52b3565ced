"""The code that a pack could hold, most wanted first. Each wish lists its forms, from the fullest to the least."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from tracewhy.context.pack import Piece
from tracewhy.model import Definition, DefinitionKind, Report
from tracewhy.render.text import printable
from tracewhy.semantics.search import Search, unit_at
from tracewhy.semantics.symbols import Symbols
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.masking import SECRET_FILE, Secrets
from tracewhy.text.sentences import count, name_of
from tracewhy.workspace import Workspace
from tracewhy.workspace.secrets import masked_file

Wish = tuple[Piece, ...]

LEADING_SUSPECTS = 3
_FRAMES = 30
_LONGEST_OTHER = 60  # lines of a class, a constant or a module; a function is whole however long
_AROUND = 12  # lines either side, in an excerpt
_USES = 12  # for one suspect


class PackCandidates:
    def __init__(self, report: Report, workspace: Workspace, secrets: Secrets, *, whole_files: bool) -> None:
        self._secrets = secrets
        self._report = report
        self._workspace = workspace
        self._whole_files = whole_files
        self._symbols = Symbols(Search(workspace))
        self._masked: dict[str, list[str]] = {}
        self._frames = [
            (frame.definition, frame.location.line if frame.location else frame.definition.line)
            for failure in report.failures
            for error in failure.errors
            for frame in error.frames
            if frame.definition and not frame.plumbing
        ]

    def of_the_failure(self) -> Iterator[Wish]:
        ranked = [(s.definition, s.line, f"suspect {rank}") for rank, s in enumerate(self._report.suspects, 1)]
        leading = ranked[:LEADING_SUSPECTS]
        for definition, line, reason in leading:
            yield self._wish(definition, line, reason, or_excerpt=True)
        yield from map(self._diff, self._starting_files(frames=False))
        for diagnosis in filter(None, (suspect.diagnosis for suspect in self._report.suspects[:1])):
            for at in (step.location for step in diagnosis.facts):
                yield self._wish(unit_at(self._workspace, at.file, at.line), at.line, "bears on suspect 1")
        yield from (self._wish(*suspect) for suspect in ranked[LEADING_SUSPECTS:])
        for definition, line in islice(dict.fromkeys(self._frames), _FRAMES):
            yield self._wish(definition, line, "on the stack")
        for definition, line, _ in leading:
            for used in islice(dict.fromkeys(self._uses(definition, line)), _USES):
                yield self._wish(used, used.line, f"used by {name_of(definition)}")
        yield from map(self._diff, self._starting_files(frames=True)[:_FRAMES])

    def of_imports(self, depth: int | None) -> Iterator[Wish]:
        for file, degree, importer in self._symbols.imports.walk(self._starting_files(frames=True), depth):
            yield self._file(file, f"imported by `{importer}`, {count(degree, 'step')} from the failure")

    def _starting_files(self, *, frames: bool) -> list[str]:
        files = [suspect.file for suspect in self._report.suspects[:LEADING_SUSPECTS]]
        return list(dict.fromkeys(files + [definition.file for definition, _ in self._frames if frames]))

    def _wish(self, definition: Definition, line: int, reason: str, *, or_excerpt: bool = False) -> Wish:
        file = definition.file
        if definition.kind is DefinitionKind.LINE:
            window = max(1, line - _AROUND), min(len(self._lines(file)), line + _AROUND)
            reason += "; names only" * is_environment(file)
            whole = self._file(file, reason) if self._whole_files else ()
            return whole + self._piece("excerpt", file, "", *window, reason)
        if definition.kind is DefinitionKind.LAMBDA:
            around = (d for d in self._workspace.outline(file).enclosing(line) if d.kind is not DefinitionKind.LAMBDA)
            definition = outer if _length(outer := next(around)) <= _LONGEST_OTHER else definition
        first, last, name = definition.first_line, definition.last_line, definition.qualified_name
        window = max(first, line - _AROUND), min(last, line + _AROUND)
        excerpt = self._piece("excerpt", file, name, *window, f"{reason}; an excerpt")
        forms = self._file(file, reason) if self._whole_files else ()
        if not definition.is_callable and _length(definition) > _LONGEST_OTHER:
            return forms + excerpt
        forms += self._piece("definition", file, name, first, last, reason)
        return forms + excerpt if or_excerpt and window != (first, last) else forms

    def _file(self, file: str, reason: str) -> Wish:
        return self._piece("file", file, "", 1, len(self._lines(file)), reason)

    def _piece(self, kind: str, file: str, name: str, first: int, last: int, reason: str) -> Wish:
        text = "\n".join(self._lines(file)[first - 1 : last])
        return (Piece(kind, printable(file), printable(name), first, last, printable(reason), text),) * bool(text)

    def _lines(self, file: str) -> list[str]:
        """Masked as a whole, since an excerpt may begin in the middle of a key."""
        if file not in self._masked and is_environment(file):
            self._masked[file] = self._workspace.file(file).without_comments.text.rstrip("\n").split("\n")
        elif file not in self._masked:
            source = None if SECRET_FILE.search(file) else self._workspace.source(file)
            text = masked_file(file, self._workspace, self._secrets) if source else None
            self._masked[file] = [] if text is None else text.removesuffix("\n").split("\n")
        return self._masked[file]

    def _diff(self, file: str) -> Wish:
        if is_environment(file) or file not in self._workspace.history.uncommitted() or not self._lines(file):
            return ()
        _, start, hunks = self._workspace.git.text("diff", "-U2", "HEAD", "--", file).partition("\n@@")
        if not start:
            return ()
        # The lines that the diff removes are masked once their own file is known. A hunk's heading is a cut line.
        self._secrets.read_file(file, self._workspace.git.text("cat-file", "blob", f"HEAD:./{file}"))
        text = re.sub(r"(?m)^(@@ [^@]* @@).*", r"\1", f"@@{hunks}".replace("\r\n", "\n"))
        return (Piece("diff", printable(file), "", 1, len(self._lines(file)), "uncommitted", text),)

    def _uses(self, definition: Definition, line: int) -> Iterator[Definition]:
        """The project's definitions that this one names, those on the suspect line first."""
        body = self._workspace.body(definition)
        statements = (*body.at(line), *(body.statements if definition.is_callable else ()))
        for expression in (expression for statement in statements for expression in statement.walk()):
            found = self._symbols.meanings(expression, definition, guess=False)[-1:]
            yield from (other for other, _ in found if other != definition and not other.is_module)


def is_environment(file: str) -> bool:
    return text_kind(file) is TextKind.ENVIRONMENT


def _length(definition: Definition) -> int:
    return definition.last_line - definition.first_line + 1
