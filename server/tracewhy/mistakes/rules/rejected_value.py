"""A value that the error quotes, and that stands in one place: in a data or settings file, or as a constant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import at_value
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location, Span, Step
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import say
from tracewhy.text.tables import cells

_FEW = 3  # lines
_LIKELY = 0.3


def find(case: Case) -> Iterator[Diagnosis]:
    references = case.view(References)
    for value in (value for stack in case.stacks[:2] for value in stack.symptom.quoted if case.frames):
        if constant := _constant(case, value):
            yield constant
            return
        # As a whole cell or a whole setting, and never as a key. A bare number would be no text to quote.
        quote = "[\"']" + "?" * (len(value) > 1 and not value.isdecimal())
        pattern = rf"(?:^|[,;\t\[]|[:=] *|- )[ ]*{quote}({re.escape(value)}){quote}[ ]*(?:$|[,;\t\]}}#])"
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
        mentions = references.mentions(value) if found and len(value) > 1 and not value.isdecimal() else []
        is_handled = not found or any(case.workspace.language(m.file) and references.is_use(m) for m in mentions)
        if (
            not is_handled
            and len({file for file, _ in found}) == 1
            and _is_read(case, found[0][0])
            and _is_odd(case, value, found[0][0])
        ):
            (file, span), failing = found[0], case.frames[0].location
            claim = say(
                "{} holds {}{!s}, which {} cannot take.",
                Location(file, span.line),
                value,
                _column(case, file, span),
                failing,
            )
            claim += references.beside(value, file)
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


def _constant(case: Case, value: str) -> Diagnosis | None:
    """The code spells the value out in one place, away from the failing line, and hands it to a library there."""
    frame = case.frames[0]
    states = (s for s in case.values.states if s.value is s.hop.value and s.value.text[1:-1] == value and s.hop.is_sure)
    found = {
        state.location: state for state in states if state.strength >= _LIKELY and not is_test(state.location.file)
    }
    if len(found) != 1 or frame.location in found or not frame.callee or case.symptom.missed:
        return None
    state = found.popitem()[1]
    claim = say("{} sets the value {}, and the call at {} refuses it.", state.location, value, frame.location)
    summary, title = say("holds the value {} that was refused", value), "Write it in a form that the call accepts."
    return replace(at_value(state, summary, claim, title), is_settled=False)


def _is_odd(case: Case, value: str, file: str) -> bool:
    """A file that has other values of the very same form is sound, and is being read in the wrong way."""
    form = re.sub(r"\d", r"\\d", re.escape(value))
    most = _FEW if text_kind(file) is TextKind.TABLE else 1
    return len(set(re.findall(form, case.workspace.text(file).text))) <= most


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
    header = source.line(1)
    names, count = cells(header, header), len(cells(before + "x" + '"' * (before.count('"') % 2), header))
    return say(" in the column {}", names[count - 1]) if count <= len(names) else ""
