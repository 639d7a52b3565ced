"""A name that an error misses, which one place near the failure asks for, and which nothing there resembles."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.complaints import quoted_complaint
from tracewhy.mistakes.references import Mention, References
from tracewhy.model import Definition, Diagnosis, Fix, Location, Step
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import listed, say

_RAISED_BY_LIBRARIES = (Fault.OTHER, Fault.WRONG_TYPE)


def find(case: Case) -> Iterator[Diagnosis]:
    references, symptom = case.view(References), case.symptom
    if symptom.demands or symptom.fault not in (*_RAISED_BY_LIBRARIES, Fault.MISSING_KEY):
        return
    for wanted in symptom.missed[:2]:
        mentions = [mention for mention in references.mentions(wanted) if not is_test(mention.file)]
        is_alone = len({mention.location for mention in mentions}) == 1
        uses = [m for m in mentions if references.is_use(m) and (is_alone or _is_listed(case, references, m))]
        if len({use.location for use in uses}) == 1 and _can_be_wrong(case, references, use := uses[0]):
            template = "{} names {}, and no other code, template or setting does."
            if not is_alone:
                template = "{} lists {}, and the library finds nothing of that name where it looks."
            choices = say(" The error offers {}.", listed(symptom.offered, "or")) * bool(symptom.offered)
            summary = say("nothing is called {}" if is_alone else "{} is refused here", wanted)
            fix = Fix(say("Correct the name, or define or register {}.", wanted))
            claim = say(template, use.location, wanted) + choices
            if is_alone and not choices:
                claim = say("The error says {!s}. {!s}", quoted_complaint(case.stacks[0].error), claim)
            idle = _idle(case, use.file)
            related = tuple(idle) * (len(idle) == 1 and is_alone)
            claim += "".join(say(" {} {!s}.", step.location, step.text) for step in related)
            yield Diagnosis(use.file, use.span, summary, claim, fix, is_settled=False, related=related)
            return


def _idle(case: Case, file: str) -> list[Step]:
    """A function that nothing uses may be the missing one under a new name."""
    found = (d for d in case.workspace.outline(file).definitions if d.is_callable and d.name.isidentifier())
    unused = (d for d in found if d.name[0] != "_" and sum(case.workspace.index.mentioning(d.name).values()) <= 1)
    return [
        Step(Location(file, d.line), say("defines {}, which no code outside the tests uses", d.name))
        for d in unused
        if not case.workspace.body(d).decorators
    ]


def _is_listed(case: Case, references: References, mention: Mention) -> bool:
    """It is an item of a list of names, in a class or a function that the failure reached."""
    before = case.workspace.line(mention.file, mention.span.line)[: mention.span.column]
    is_item = before.rstrip("\"'").rstrip().endswith(("= [", "= (", "=[", '",', "',")) and before[-1:] in ('"', "'")
    is_near = references.closeness(mention.file, mention.span.line) < 2
    in_class = any(d.file == mention.file and d.first_line <= mention.span.line <= d.last_line for d in _classes(case))
    is_about_fields = re.search(r"(?i)field|attribute|option", case.stacks[0].error.message[:200]) is not None
    return is_item and is_about_fields and (in_class if _classes(case) else is_near)


def _classes(case: Case) -> list[Definition]:
    return [cls for frame in case.frames[:1] if not frame.is_test and (cls := case.symbols.class_of(frame.definition))]


def _can_be_wrong(case: Case, references: References, use: Mention) -> bool:
    """On the failing line itself, it says no more than the error does."""
    is_failing = any(frame.location == use.location for frame in case.frames[:1])
    if is_failing and (case.frames[0].only_raises or not case.symptom.offered):
        return False
    return references.closeness(use.file, use.span.line) < 2 or case.symptom.fault is Fault.OTHER
