"""Notices stack frames that no reader knew, so that they do not pass for prose in silence."""

from __future__ import annotations

import re

_PLACE = re.compile(
    r"\w\.[a-z][a-z\d]{0,5}\"?(?::(?: ?line )?|\(|(?:[,:]?| in \S+ at) \[?[Ll]ine:? "
    r"|\"?\}, ?\{line, ?)\d+(?![\d.]*/)"
)
_MARKER = re.compile(r"\s*(?:at|from|in|by|(?:[Cc]alled|Raised|Re-raised) (?:at|from|by)|#\d+|\d+:|\[\d+\]) ")
_ANNOUNCES = re.compile(r"(?i)error|exception|panic|fatal|crash|stack|trace")
# Compilers, linters, searches, loggers and people cite places too.
_NOT_A_FRAME = re.compile(
    r"\s*(?:[-*+] |\d+[.)] )|.*(?:\b(?:error|warning|note|DEBUG|INFO|WARN\w*|ERROR)\b|\d\d:\d\d:\d\d|[a-z][.?!]$)"
    r"|\s*\S+:\d+:(?!\d+: 0x| in )|\s*\S+$|(?:\S*\s+){14}"
)
_GAP = 3  # lines from one frame to the next, which leaves room for an echo of the source


def unread_frames(prose: str) -> tuple[str, ...]:
    """The notice, if the text around the traces holds a run of lines that plainly are frames."""
    texts = prose.split("\n")
    runs: list[list[int]] = []
    for index, text in enumerate(texts):
        if len(text) < 400 and _PLACE.search(text) and not _NOT_A_FRAME.match(text.strip()):
            if not runs or index - runs[-1][-1] > _GAP:
                runs.append([])
            runs[-1].append(index)
    count = sum(len(run) for run in runs if len(run) > 1 and _is_stack(texts, run))
    return (
        (f"{count:,} lines look like stack frames in a form that tracewhy cannot read, so they count only as text.",)
        if count
        else ()
    )


def _is_stack(texts: list[str], run: list[int]) -> bool:
    around = [*texts[max(0, run[0] - 3) : run[0]], *texts[run[-1] + 1 : run[-1] + 2]]
    return all(_MARKER.match(texts[index]) for index in run) or any(_ANNOUNCES.search(text) for text in around)
