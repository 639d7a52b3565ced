"""The error says that something is closed, and the line that failed comes after the `with` block that held it open."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.model import Diagnosis, Fix
from tracewhy.semantics.bindings import sole_value
from tracewhy.syntax.body import BlockKind, Expression, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    if not case.frames or not re.search(
        r"(?i)\bclosed\b|after shutdown|not running", case.stacks[0].error.message[:200]
    ):
        return
    for frame in case.frames:
        blocks = {b for s in frame.body.statements for b in s.blocks if b.kind is BlockKind.WITH}
        for entry in (s for s in frame.body.statements if s.kind is StmtKind.ENTER and s.targets):
            name, ends = entry.targets[0].text, [b.last_line for b in blocks if b.line == entry.line]
            if ends and max(ends) < frame.line and (use := _use(frame, name)):
                through = say(" through {}", use) * (use.name != name)
                template = "The `with` block of line {} closes {} at line {}, and {} still uses it{!s}."
                claim = say(template, entry.line, name, max(ends), frame.location, through)
                span, fix = case.workspace.text(frame.file).span_of(frame.line), Fix("Move this line inside the block.")
                yield Diagnosis(frame.file, span, say("{} is used after its `with` block", name), claim, fix)
                return


def _use(frame: ProjectFrame, name: str) -> Expression | None:
    """The name itself, or a local that was made from it, as a coroutine or a reader is."""
    for e in (e for e in frame.expressions if e.is_name):
        made = sole_value(frame.body, e)
        if any(part.is_name and part.name == name for part in (made.walk() if made else (e,))):
            return e
    return None
