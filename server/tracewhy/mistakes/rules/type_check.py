"""An error of the TypeScript compiler. It names the line, and says what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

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
        for at, member in _likest_member(case, names) if wrong and "does not exist on type" in said else ():
            yield misspelling(case, frame.file, wrong[:1], member, claim + say(" {} declares {}.", at, member))
            return
        for pattern, summary, remedy in _COMPLAINTS:
            if found := re.search(pattern, said):
                fix, span = Fix(say(remedy, found[1])), source.span_of(frame.line)
                yield Diagnosis(frame.file, span, say(summary, found[1]), claim, fix, is_settled=False)
                return


def _likest_member(case: Case, names: list[str]) -> Iterator[tuple[Location, str]]:
    """The compiler suggests only very near misses."""
    for owner in case.search.definitions(names[1], case.near)[:1] if names[1:] else ():
        source = case.workspace.text(owner.file)
        members = {source.at(span): span.line for span in source.find(r"(\w+)\??:", owner.line, owner.last_line)}
        alike = get_close_matches(names[0], members, cutoff=0.65) or [m for m in members if likeness(m, names[0])]
        yield from ((Location(owner.file, members[name]), name) for name in alike if len(alike) == 1)
