"""A suspect's fix as an edit of today's text, and the extension's commands that apply it."""

from __future__ import annotations

from collections import defaultdict

from lsprotocol import types

from tracewhy.lsp.state.explanation import Explanation, Ranked

APPLY = "tracewhy.applyFix"


def edit_for(explanation: Explanation, ranked: Ranked) -> types.WorkspaceEdit | None:
    """None once any of its lines has changed."""
    edits = ranked.suspect.fix.edits if ranked.suspect.fix else ()
    marks = [explanation.mark(edit.file, edit.span) for edit in edits]
    if not edits or ranked.mark.stale or any(mark.stale for mark in marks):
        return None
    changes = defaultdict(list)
    for edit, mark in zip(edits, marks, strict=True):
        changes[mark.uri].append(types.TextEdit(mark.range, edit.new_text))
    return types.WorkspaceEdit(changes=dict(changes))


def reference(explanation: Explanation, ranked: Ranked, *, rerun: bool) -> dict[str, object]:
    """`FixReference` in client/src/protocol.ts. It names the fix, so that no link carries an edit or a command line."""
    return {"id": explanation.id, "cause": explanation.chosen, "rank": ranked.rank, "rerun": rerun}
