"""A local variable whose only assignment stands in a block that can be skipped."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix
from tracewhy.semantics.bindings import bindings
from tracewhy.syntax.body import BlockKind
from tracewhy.text.sentences import Phrase, say

_SKIPPED_WHEN = {
    BlockKind.IF: "{0} is false",
    BlockKind.ELSE: "{0} is true",
    BlockKind.LOOP: "the loop over {0} makes no round",
    BlockKind.TRY: "something raises between lines {1} and {2}",
}


def find(case: Case) -> Iterator[Diagnosis]:
    name = case.symptom.name
    for frame in case.frames[:1] if case.symptom.fault is Fault.UNBOUND else ():
        setters = bindings(frame.body, name)
        block = (
            setters[0].blocks[-1] if len(setters) == 1 and setters[0].blocks and setters[0].line < frame.line else None
        )
        if block and block.kind in _SKIPPED_WHEN and (block.subject or block.kind is BlockKind.TRY):
            summary = say(
                "{} stays unset when {}",
                name,
                Phrase(_SKIPPED_WHEN[block.kind], block.subject, block.line, setters[0].last_line),
            )
            fix = Fix(
                say("Set {} on every path that reaches line {}, or use it only where it is set.", name, frame.line)
            )
            check = f"Step from {frame.file}:{block.line}: line {setters[0].line} should be passed over."
            span = case.workspace.text(frame.file).span_of(block.line)
            yield Diagnosis(frame.file, span, summary, f"{summary}.", fix, check=check)
