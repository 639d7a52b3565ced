"""A `try` that guards nothing but the line which failed, and that catches another class of error."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.syntax.body import BlockKind, StmtKind
from tracewhy.text.sentences import say

# The others come from slips in the code, which no handler was meant to catch.
_EXPECTED = (Fault.OTHER, Fault.MISSING_KEY, Fault.OUT_OF_RANGE)
_ABOUT_DATA = re.compile(r"Key|Index|Value|Type|Decod|Pars|NotFound|NotExist|NoResult|[Vv]alid|StopIteration")


def find(case: Case) -> Iterator[Diagnosis]:
    reported = case.failure.errors[0] if case.failure else None
    error = (reported.type or "").rpartition(".")[2] if reported else ""
    stack = next((stack for stack in case.stacks if stack.error is reported), None)
    frames = stack.frames[:2] if stack and error and stack.symptom.fault in _EXPECTED else ()
    for frame in (frame for frame in frames if frame.file.endswith(".py") and not frame.is_test):
        block = next((s.inside(BlockKind.TRY) for s in frame.statements), None)
        guarded = [s for s in frame.body.statements if block in s.blocks and s.scope is None]
        catching = (
            s
            for s in frame.body.statements
            if s.kind is StmtKind.CATCH and guarded and s.blocks == guarded[0].blocks[:-1]
        )
        after = [s for s in catching if block and block.last_line < s.line]
        is_shown = any(error == e.name or e.name.endswith("Exception") for s in after for e in s.walk())
        # A handler that raises again may have caught this very error by a base class.
        raises = any(s.kind is StmtKind.RAISE and s.value is None for s in frame.body.statements)
        if (
            len(guarded) == 1
            and after
            and (caught := after[0].value)
            and not is_shown
            and not raises
            and _are_akin(error, caught.text)
        ):
            at = Location(frame.file, after[0].line)
            claim = say(
                "{} raises {}, but the handler for it at {} catches only {}.", frame.location, error, at, caught
            )
            fix = Fix(say("If the handler is meant for this case, catch {}.", error))
            yield Diagnosis(
                frame.file, caught.span, say("catches {}, not {}", caught, error), claim, fix, is_settled=False
            )
            return


def _are_akin(raised: str, caught: str) -> bool:
    """A handler for the network's or a process's errors was never meant for bad data."""
    return all(_ABOUT_DATA.search(name) for name in (raised, caught))
