"""A line that the compiler refused. The frames below it only imported its file."""

from __future__ import annotations

import re

from tracewhy.localize.clues import code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.match import Match, Matches, replacement, source_of
from tracewhy.localize.symptom import Fault
from tracewhy.model import Fix, Span

_COMMENT = r"""\s*(?:#[^'"]*)?$"""
_OPENS_A_BLOCK = r"(?:async|class|def|elif|else|except|finally|for|if|try|while|with)"
# What the message says, the part of the line to replace (the first group), its replacement, and the fix's title.
_REPAIRS = (
    (r"expected ':'", rf"^\s*{_OPENS_A_BLOCK}\b[^#]*?(?<![:\s,(])(){_COMMENT}", ":", "Add the colon."),
    (r"call to 'print'", rf"^\s*print( +(?P<inner>[^>\s].*?[^,\s])){_COMMENT}", r"(\g<inner>)", "Add parentheses."),
    (r"meant '=='", r"^\s*(?:if|elif|while) [^=('\"]*?(?<![!<>:])(=)(?!=)", "==", "Compare with `==`."),
)  # fmt: skip


def unparsable_line(inquiry: Inquiry) -> Matches:
    site, error = inquiry.sites[0], inquiry.traces[0].error
    # A frame in a function raised the error while it ran, as `JSON.parse` and `eval` do.
    if inquiry.symptom.fault is not Fault.SYNTAX or site.callee is not None or site.frame.printed.function:
        return
    if not site.frame.line_is_certain:
        return
    file, number = site.location.file, site.location.line
    line, said = source_of(inquiry.workspace, file).line(number), error.message.partition("\n")[0]
    fix = span = None
    for wording, shape, new, title in _REPAIRS:
        if re.search(wording, said) and len(line) < 300 and (found := re.search(shape, line)):
            span = Span(number, found.start(1), number, found.end(1))
            fix = Fix(title, (replacement(inquiry.workspace, file, span, found.expand(new)),))
    text = f"{file} does not parse at line {number}: {code(said)}."
    yield site.definition, Match("pattern.syntax_error", 1, text, "this line does not parse", number, span, fix=fix)
