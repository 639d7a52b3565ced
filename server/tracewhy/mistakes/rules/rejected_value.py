"""A value that the error quotes, and that stands in one place of a data or settings file."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location, Span, Step
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import say

_FEW = 3  # lines


def find(case: Case) -> Iterator[Diagnosis]:
    references = References(case)
    for value in (value for stack in case.stacks[:2] for value in stack.symptom.quoted if case.frames):
        # As a whole cell or a whole setting, and never as a key.
        pattern = rf"""(?:^|[,;\t\[]|[:=] *|- )[ ]*["']?({re.escape(value)})["']?[ ]*(?:$|[,;\t\]}}#])"""
        files = (
            f
            for f in references.files
            if text_kind(f) in (TextKind.TABLE, TextKind.SETTINGS) and value in case.workspace.text(f).text
        )
        found = [
            (f, span)
            for f in files
            for span in case.workspace.text(f).find(pattern, 1 + (text_kind(f) is TextKind.TABLE))
        ]
        is_handled = any(m.file.endswith((".py", ".js", ".ts")) for m in references.mentions(value)) if found else True
        if not is_handled and len({file for file, _ in found}) == 1 and _is_read(case, found[0][0]):
            (file, span), failing = found[0], case.frames[0].location
            claim = say(
                "{} holds {}{!s}, which {} cannot take.",
                Location(file, span.line),
                value,
                _column(case, file, span),
                failing,
            )
            related = tuple(Step(Location(file, other.line), "holds it too") for _, other in found[1:])
            fix = Fix(say("Correct the value, or make the code that reads {!s} allow for it.", file))
            yield Diagnosis(
                file,
                span,
                say("holds the value {} that was refused", value),
                claim,
                fix,
                is_settled=len(found) <= _FEW,
                related=related,
            )
            return


def _is_read(case: Case, file: str) -> bool:
    """The reached code names it, or its folder; or the settings that this code names do."""
    names = [part for part in file.split("/")[-2:] if part]
    return any(
        name in case.workspace.text(other).text
        for other in [*case.files_reached, *case.search.project_files[:40]]
        if other != file
        for name in names
    )


def _column(case: Case, file: str, span: Span) -> str:
    source = case.workspace.text(file)
    before = source.line(span.line)[: span.column]
    if text_kind(file) is not TextKind.TABLE:
        return "".join(say(" under {}", key) for key in re.findall(r"([\w-]+)[\"']? *[:=]", before)[-1:])
    header, cells = csv.reader(
        [source.line(1), before + "x" + '"' * (before.count('"') % 2)], delimiter=max(",;\t", key=source.line(1).count)
    )
    return say(" in the column {}", header[len(cells) - 1]) if len(cells) <= len(header) else ""
