"""Lenses and code actions: how an editor with no extension reaches everything."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from tracewhy.lsp.display import fixes, words
from tracewhy.lsp.state.documents import Document
from tracewhy.lsp.state.explanation import TOP_SUSPECTS, Abilities, Explanation, Ranked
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
    found = []
    for ranked in explanation.suspects_in(uri):
        if ranked.rank <= TOP_SUSPECTS or ranked.suspect.confidence >= LENS_CONFIDENCE:
            found.append(_lens(ranked, _lens_title(ranked), "tracewhy.showReport"))
        if ranked.rank == 1 and explanation.which_cause:
            found.append(_lens(ranked, f"{explanation.which_cause.capitalize()}: go to the next", "tracewhy.nextCause"))
    return found


def _lens(ranked: Ranked, title: str, command: str) -> types.CodeLens:
    return types.CodeLens(ranked.mark.range, types.Command(title=title, command=command))


def _lens_title(ranked: Ranked) -> str:
    reason = "stale: the line has changed" if ranked.mark.stale else words.sentence(ranked.suspect.summary)
    return f"Suspect {ranked.rank} · {percent(ranked.suspect.confidence)} · {words.inert(reason, 90)}"


def code_actions(
    explanation: Explanation | None, document: Document | None, params: types.CodeActionParams, abilities: Abilities
) -> list[types.CodeAction]:
    actions = []
    selection = params.range
    if document and (document.is_log or selection.start.line < selection.end.line):
        where = {"line": selection.start.line} if selection.start == selection.end else {"range": selection}
        argument = {"uri": document.uri, **where}
        actions.append(_running("Tracewhy: explain this traceback", "tracewhy.explain", [argument]))
    if explanation:
        actions += _quick_fixes(explanation, params, abilities)
        if len(explanation.stories) > 1:
            actions.append(_running("Tracewhy: go to the next cause", "tracewhy.nextCause"))
        if explanation.report.suspects:
            actions += (_running(title, command) for command, title in _REPORT_ACTIONS.items())
    only = params.context.only
    return [action for action in actions if not only or action.kind in only]


def _running(title: str, command: str, arguments: list[object] | None = None) -> types.CodeAction:
    # A source action is listed on request but lights no bulb on every line.
    run = types.Command(title=title, command=command, arguments=arguments)
    return types.CodeAction(title, kind=types.CodeActionKind.Source, command=run)


def _quick_fixes(
    explanation: Explanation, params: types.CodeActionParams, abilities: Abilities
) -> Iterator[types.CodeAction]:
    """Never "preferred": editors apply those with no question asked."""
    kind = types.CodeActionKind.QuickFix
    ours = [each for each in params.context.diagnostics if each.source == "tracewhy"] or None
    for ranked in explanation.suspects_in(params.text_document.uri):
        fix, marked = ranked.suspect.fix, ranked.mark.range
        is_here = params.range.start.line <= marked.end.line and marked.start.line <= params.range.end.line
        if not (fix and is_here and (edit := fixes.edit_for(explanation, ranked))):
            continue
        yield types.CodeAction(
            words.inert(words.sentence(fix.title)) + " (verified)" * bool(fix.verified), kind, ours, edit=edit
        )
        if explanation.run and abilities.can_rerun(explanation):
            title = f"Apply the fix and rerun ‘{words.inert(explanation.run.command, 60)}’"
            arguments = [fixes.reference(explanation, ranked, rerun=True)]
            yield types.CodeAction(title, kind, ours, command=types.Command(title, fixes.APPLY, arguments=arguments))
