"""The edits that are tried on files of the copy: the fixes that we offer, and the undoing of uncommitted changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from tracewhy.experiment.lab import Lab
from tracewhy.mistakes.diffs import edited_bytes
from tracewhy.model import Edit, Report, Span
from tracewhy.recording.trials import Change, Trial
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.workspace import Workspace

_FIXES = 5
_HUNKS = 4


def offered_fixes(report: Report) -> list[Trial]:
    """Every failure's first suspect comes before any failure's second."""
    ranked = ((rank, s) for failure in report.failures for rank, s in enumerate(failure.suspects))
    suspects = [*(suspect for _, suspect in sorted(ranked, key=lambda pair: pair[0])), *report.suspects]
    fixes = dict.fromkeys(suspect.fix.edits for suspect in suspects if suspect.fix and suspect.fix.edits)
    return [Trial(Change.OFFERED, edits) for edits in fixes][:_FIXES]


def restorations(report: Report, workspace: Workspace) -> list[Trial]:
    """Those nearest to a suspect come first. The values of a `.env` file are never shown, so it is left alone."""

    def nearness(edit: Edit) -> tuple[int, int]:
        places = ((n, abs(s.line - edit.span.line)) for n, s in enumerate(report.suspects) if s.file == edit.file)
        return min(places, default=(len(report.suspects), 0))

    changed = sorted(workspace.history.uncommitted() - workspace.files.untracked)
    files = (file for file in changed if not is_test(file) and text_kind(file) is not TextKind.ENVIRONMENT)
    hunks = sorted((edit for file in files for edit in _undone_hunks(workspace, file)), key=nearness)
    return [Trial(Change.RESTORE, (edit,)) for edit in hunks[:_HUNKS]]


def contents(lab: Lab, workspace: Workspace, edits: Sequence[Edit]) -> dict[str, bytes]:
    """Each edited file in full; nothing if any of the edits cannot be made."""
    files = dict.fromkeys(edit.file for edit in edits)
    edited = {file: edited_bytes(workspace, file, edits) if lab.copy.holds(file) else None for file in files}
    return {file: data for file, data in edited.items() if data is not None} if None not in edited.values() else {}


def _undone_hunks(workspace: Workspace, file: str) -> Iterator[Edit]:
    old, new = workspace.history.committed(file), workspace.source(file)
    if old is None or new is None:
        return
    for kind, first, last, start, end in SequenceMatcher(None, old.lines, new.lines).get_opcodes():
        if kind == "replace":
            span = Span(start + 1, 0, end, len(new.line(end)))
            yield Edit(file, span, new.at(span), old.between(first + 1, last))
        elif kind != "equal":
            span = Span(start + 1, 0, end + 1, 0)
            yield Edit(file, span, new.at(span), "".join(f"{line}\n" for line in old.lines[first:last]))
