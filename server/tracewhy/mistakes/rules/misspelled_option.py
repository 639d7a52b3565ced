"""A keyword or option of the failing call that is nearly a word of the library's complaint."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis
from tracewhy.syntax.body import ExprKind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import near_misses


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    for frame in case.frames[:1] if symptom.fault is Fault.OTHER or symptom.demands else ():
        named = {*symptom.offered, *(symptom.missed if symptom.demands else ())}
        words = set(re.findall(r"[\w-]+", case.stacks[0].error.message[:2000]))
        calls = [
            e for e in frame.expressions if e.is_call and not case.symbols.callees(e, frame.definition, guess=False)
        ]
        for call in calls:
            pairs = (p for a in call.arguments if a.kind is ExprKind.DICT for p in a.parts if p.kind is ExprKind.PAIR)
            given = {e.name: e for e in (*call.arguments, *(p.parts[0] for p in pairs)) if e.name}
            for name, e in given.items():
                near = near_misses(named - given.keys(), name) if e.is_keyword or e not in call.arguments else []
                if len(near) == 1 and name not in words:
                    asks = "asks for" if symptom.demands else "allows"
                    template = "{} passes {} to {}, but the error {!s} {}."
                    claim = say(template, frame.location, name, call.parts[0], asks, near[0])
                    yield misspelling(case, frame.file, [e.name_span], near[0], claim)
                    return
