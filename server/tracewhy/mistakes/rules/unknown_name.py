"""A name that an error misses, which one place asks for and nothing in the project declares or resembles."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import listed, say


def find(case: Case) -> Iterator[Diagnosis]:
    references, symptom = References(case), case.symptom
    for wanted in (
        symptom.missed[:2] if symptom.fault in (Fault.OTHER, Fault.MISSING_KEY) and not symptom.demands else ()
    ):
        mentions = [mention for mention in references.mentions(wanted) if not is_test(mention.file)]
        if len({m.location for m in mentions}) == 1 and references.is_use(use := mentions[0]):
            is_near = references.closeness(use.file, use.span.line) < 2
            is_failing = any(frame.location == use.location for frame in case.frames[:1])
            if (is_near or symptom.fault is Fault.OTHER) and not (
                is_failing and (case.frames[0].only_raises or not symptom.offered)
            ):
                choices = say(" The error offers {}.", listed(symptom.offered, "or")) if symptom.offered else ""
                claim = say(
                    "{} names {}, and no other code, template or setting does.{!s}", use.location, wanted, choices
                )
                fix = Fix(say("Correct the name, or define or register {}.", wanted))
                yield Diagnosis(use.file, use.span, say("nothing is called {}", wanted), claim, fix, is_settled=False)
                return
