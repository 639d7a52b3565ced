"""A line that the compiler refused. The frames below it only imported its file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import replacement
from tracewhy.model import Diagnosis, Fix, Span
from tracewhy.text.sentences import say

_COMMENT = r"""\s*(?:#[^'"]*)?$"""
_OPENS_A_BLOCK = r"(?:async|class|def|elif|else|except|finally|for|if|try|while|with)"
# By the token that the compiler wants: the part of the line to replace (the first group), its replacement, and a title.
_REPAIRS = {
    ":": (rf"^\s*{_OPENS_A_BLOCK}\b[^#]*?(?<![:\s,(])(){_COMMENT}", ":", "Add the colon."),
    "print": (rf"^\s*print( +(?P<inner>[^>\s].*?[^,\s])){_COMMENT}", r"(\g<inner>)", "Add parentheses."),
    "==": (r"^\s*(?:if|elif|while) [^=('\"]*?(?<![!<>:])(=)(?!=)", "==", "Compare with `==`."),
}


def find(case: Case) -> Iterator[Diagnosis]:
    for frame in case.frames[:1] if case.symptom.fault is Fault.SYNTAX else ():
        # A frame in a function raised the error while it ran, as `JSON.parse` and `eval` do.
        if frame.callee or frame.frame.printed.function or not frame.frame.line_is_certain:
            return
        source, fix = case.workspace.text(frame.file), None
        shape, new, title = _REPAIRS.get(case.symptom.wants, ("(?!)", "", ""))
        span = source.span_of(frame.line)
        if found := re.search(shape, source.line(frame.line)[:300]):
            span = Span(frame.line, found.start(1), frame.line, found.end(1))
            fix = Fix(title, (replacement(case, frame.file, span, found.expand(new)),))
        claim = say(
            "{!s} does not parse at line {}: {}.",
            frame.file,
            frame.line,
            case.stacks[0].error.message.partition("\n")[0],
        )
        yield Diagnosis(frame.file, span, "this line does not parse", claim, fix)
