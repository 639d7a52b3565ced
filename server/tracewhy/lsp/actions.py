"""Lenses and code actions: how an editor with no extension reaches everything."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from tracewhy.lsp import words
from tracewhy.lsp.documents import Document
from tracewhy.lsp.explanation import TOP_SUSPECTS, Explanation, Ranked
from tracewhy.render.text import percent

# A lens takes up a line of the screen, which a long shot does not deserve.
LENS_CONFIDENCE = 0.05

_REPORT_ACTIONS = {
    "tracewhy.nextSuspect": "Tracewhy: go to the next suspect",
    "tracewhy.previousSuspect": "Tracewhy: go to the previous suspect",
    "tracewhy.showReport": "Tracewhy: open the report",
    "tracewhy.clear": "Tracewhy: clear",
}


def lenses(explanation: Explanation, uri: str) -> list[types.CodeLens]:
    return [
        types.CodeLens(ranked.mark.range, types.Command(title=_lens_title(ranked), command="tracewhy.showReport"))
        for ranked in explanation.suspects_in(uri)
        if ranked.rank <= TOP_SUSPECTS or ranked.suspect.confidence >= LENS_CONFIDENCE
    ]


def _lens_title(ranked: Ranked) -> str:
    reason = "stale: the line has changed" if ranked.mark.stale else ranked.suspect.summary.replace("`", "")
    return f"Suspect {ranked.rank} · {percent(ranked.suspect.confidence)} · {words.inert(reason, 90)}"


def code_actions(
    explanation: Explanation | None, document: Document | None, params: types.CodeActionParams
) -> list[types.CodeAction]:
    actions = []
    selection = params.range
    if document and (document.is_log or selection.start.line < selection.end.line):
        argument: dict[str, object] = {"uri": document.uri}
        if selection.start != selection.end:
            argument["range"] = selection
        actions.append(_running("Tracewhy: explain this traceback", "tracewhy.explain", [argument]))
    if explanation:
        actions += _quick_fixes(explanation, params)
        if explanation.report.suspects:
            actions += (_running(title, command) for command, title in _REPORT_ACTIONS.items())
    only = params.context.only
    return [action for action in actions if not only or action.kind in only]


def _running(title: str, command: str, arguments: list[object] | None = None) -> types.CodeAction:
    # A source action is listed on request but lights no bulb on every line.
    run = types.Command(title=title, command=command, arguments=arguments)
    return types.CodeAction(title, kind=types.CodeActionKind.Source, command=run)


def _quick_fixes(explanation: Explanation, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
    for ranked in explanation.suspects_in(params.text_document.uri):
        fix, marked = ranked.suspect.fix, ranked.mark.range
        if not fix or not fix.edits or params.range.end.line < marked.start.line:
            continue
        marks = [explanation.mark(edit.file, edit.span) for edit in fix.edits]
        if params.range.start.line > marked.end.line or ranked.mark.stale or any(mark.stale for mark in marks):
            continue
        changes = defaultdict(list)
        for edit, mark in zip(fix.edits, marks, strict=True):
            changes[mark.uri].append(types.TextEdit(mark.range, edit.new_text))
        # Never "preferred": editors apply those with no question asked.
        yield types.CodeAction(
            words.plain(fix.title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[each for each in params.context.diagnostics if each.source == "tracewhy"] or None,
            edit=types.WorkspaceEdit(changes=dict(changes)),
        )
