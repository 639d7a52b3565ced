"""What a hover adds once it is known. Each look-up can take seconds, so it runs in the background, and only once."""

from __future__ import annotations

from collections.abc import Iterable

from tracewhy.lsp.server import Server
from tracewhy.lsp.state.explanation import Explanation
from tracewhy.model import Suspect


def look_up(server: Server, explanation: Explanation, suspects: Iterable[Suspect]) -> None:
    """For suspects that may be hovered. A restored explanation's lines may no longer be those of its snapshot."""

    def work(suspect: Suspect, is_first: bool) -> None:
        at, workspace = suspect.location, explanation.workspace
        if server.shown is not explanation:
            del explanation.commits[at]
            return
        if not suspect.last_commit:
            explanation.commits[at] = workspace.history.last_commit(at.file, at.line)
        if at.file.endswith(".py") and is_first:
            text = workspace.text(at.file).text
            explanation.definitions[at] = workspace.library.definitions(at.file, text, at.line, suspect.span.column)

    for suspect in () if explanation.is_restored else suspects:
        if suspect.location not in explanation.commits:
            explanation.commits[suspect.location] = None
            server.historian.submit(work, suspect, suspect is explanation.report.suspects[0])
