"""A validator of any library refuses a field's value, and the project declares that field in one place."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.complaints import COMPLAINTS, FIELD
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.syntax.languages import is_peripheral, is_test
from tracewhy.text.sentences import say

_DECLARED = r"""["']?\s*[:=]\s*((?:[\w.]+\.\w+|[A-Z]\w+|\w+(?:Field|_column))\(.*?|\{ *type:.*?),?\s*$"""


def find(case: Case) -> Iterator[Diagnosis]:
    # A test that gets an error's body in place of a result shows the complaint as what it received.
    said = [stack.error.message for stack in case.stacks[:2] if not case.is_failed_check]
    said += [case.test.actual] if case.test and case.test.actual else []
    text, references = " ".join(" ".join(each[:1000].split()) for each in said), case.view(References)
    for complaint, summary, remedy in COMPLAINTS:
        found = re.search(rf"{FIELD}(?P<complaint>{complaint})", text)
        if found and len(places := list(_declarations(case, references, found["name"]))) == 1:
            (at, written), name = places[0], found["name"]
            claim = say("{} declares {} as {}, and the error says {}.", at, name, written, found["complaint"])
            span = case.workspace.text(at.file).span_of(at.line)
            yield Diagnosis(at.file, span, say(summary, name), claim, Fix(say(remedy, name)), is_settled=False)
            return


def _declarations(case: Case, references: References, name: str) -> Iterator[tuple[Location, str]]:
    """Those nearest to the failure."""
    found = []
    for mention in references.mentions(name):
        rest = case.workspace.line(mention.file, mention.span.line)[mention.span.end_column :][:300]
        is_ours = (
            case.workspace.language(mention.file) and not is_test(mention.file) and not is_peripheral(mention.file)
        )
        if mention.is_declaration and is_ours and (written := re.match(_DECLARED, rest)):
            found.append((references.closeness(mention.file, mention.span.line), mention.location, written[1]))
    return ((at, written) for closeness, at, written in found if closeness == min(found)[0])
