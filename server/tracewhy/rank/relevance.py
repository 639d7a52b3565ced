"""Whether a text with no trace reports a problem, and whether that problem is this project's."""

from __future__ import annotations

import re

from tracewhy.knowledge.report_phrases import COMPLAINS, RELEASE_NOTE, REQUESTS

_CODE_LINE = re.compile(
    r"[;{}:,(\[]\s*$|^\s*(?:def|class|import|from|return|const|let|var|function|export|if|for|raise|package|func)\b"
    r"|^\s*[\w.\[\]\"']+ [-+]?= |^\s*[\w.]+\(.*\)\s*$|^\s*(?:[})\]@]|#(?!#)|//|\"\"\")|^\s{2,}\S"
)
_SPELLS_CODE = re.compile(r"`\w|\w\(\)|[a-z]_[a-z]|[a-z]{2}[A-Z][a-z]|\b[A-Za-z]\w+\.(?!com|org|net|io\b)[a-z_]\w+")
_READ = 6000  # characters


def is_problem_report(prose: str) -> bool:
    """Chat, release notes and a selection of source code share words with a project too, but report nothing."""
    text = prose[:_READ].replace("’", "'")
    lines = [line for line in text.splitlines() if line.strip()]
    if sum(bool(re.match(RELEASE_NOTE, line)) for line in lines) > 0.6 * len(lines):
        return False
    sentences = "\n".join(
        line for line in lines if not _CODE_LINE.search(line) or len(re.findall(r"[a-z]{2,} [a-z]", line)) > 4
    )
    if len(lines) > 1 and len(re.findall(r"\w+", sentences)) < 3:
        return False
    if re.search(COMPLAINS, sentences or text):
        return True
    return bool(_SPELLS_CODE.search(text) and re.search(REQUESTS, sentences or text))
