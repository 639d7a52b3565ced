"""An error of the TypeScript compiler. It names the line, and says what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Fix
from tracewhy.text.sentences import say

# What the compiler says, the same in a few words, and the remedy.
_COMPLAINTS = (
    (r"Property '(\w+)' is missing in type", "the object lacks {}", "Add {} here, or make it optional in the type."),
    (r"Property '(\w+)' does not exist on type", "the type has no {}", "Read a property that it has, or declare {}."),
    (r"'([\w.]+)' is possibly '(?:null|undefined)'", "{} may have no value", "Test {} first, or give it a default."),
    (r"ype 'Promise<(.+?)>' is not assignable", "a promise is used as its {}", "Await it to get the {}."),
    (r"not assignable to (?:parameter of )?type '(.+?)'", "this is not a {}", "Give a {} here, or widen that type."),
)


def find(case: Case) -> Iterator[Diagnosis]:
    for frame in case.frames[:1] if re.fullmatch(r"TS\d+", case.symptom.error) else ():
        said, source = case.stacks[0].error.message[:400], case.workspace.text(frame.file)
        claim = f"The compiler refuses {frame.location}: {said.replace('`', chr(39))}"
        names = re.findall(r"'(\w+)'", said)
        wrong = source.find(rf"\b({names[0]})\b", frame.line, frame.line) if names else []
        if wrong and (meant := re.search(r"Did you mean (?:to write )?'(\w+)'", said)):
            yield misspelling(case, frame.file, wrong[:1], meant[1], claim)
            return
        for pattern, summary, remedy in _COMPLAINTS:
            if found := re.search(pattern, said):
                fix, span = Fix(say(remedy, found[1])), source.span_of(frame.line)
                yield Diagnosis(frame.file, span, say(summary, found[1]), claim, fix, is_settled=False)
                return
