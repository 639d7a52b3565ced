"""The captured values, beside the line that failed."""

from __future__ import annotations

from lsprotocol import types

from tracewhy.lsp.display import words
from tracewhy.lsp.state.explanation import Explanation

_LABEL_LENGTH = 60
_TOOLTIP_LENGTH = 400


def inlay_hints(explanation: Explanation, params: types.InlayHintParams) -> list[types.InlayHint]:
    """Where several failures stopped on one line, those of the first."""
    hints: dict[int, types.InlayHint] = {}
    file = explanation.folder.relative(explanation.documents.path_of(params.text_document.uri))
    for failure in () if explanation.is_quiet else explanation.report.failures:
        for error in failure.errors:
            place = next((frame.location for frame in error.frames if frame.location), None)
            if not place or place.file != file or not (values := explanation.values_in(error)):
                continue
            mark, texts = explanation.mark_line(place), [f"{name} = {value}" for name, value in values]
            if not mark.stale and params.range.start.line <= mark.range.end.line <= params.range.end.line:
                label = ", ".join(words.plain(text, _LABEL_LENGTH) for text in texts)
                tooltip = "When it failed: " + ", ".join(words.plain(text, _TOOLTIP_LENGTH) for text in texts)
                hints.setdefault(mark.line, types.InlayHint(mark.range.end, label, tooltip=tooltip, padding_left=True))
    return list(hints.values())
