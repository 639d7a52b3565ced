"""Two strings in a list with no comma between them, which Python joins into the name that the error misses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import replacement
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.text.sentences import say
from tracewhy.workspace.files.parsed_file import ParsedFile

_ADJACENT = re.compile(r"""(["'])([\w./ -]{1,120})\1()[ \t]*(?:#.*)?\n?\s*(["'])([\w./ -]{1,120})\4""")


def find(case: Case) -> Iterator[Diagnosis]:
    missed, references = [name for stack in case.stacks for name in stack.symptom.missed], case.view(References)
    for file in (file for file in references.files if file.endswith(".py")) if missed else ():
        for found in case.workspace.file(file).view(_adjacent_strings):
            joined = found[2] + found[5]
            # An import stops at the first part that it misses, so the name may be only the start of what was joined.
            if any(joined in name or (joined.startswith(name) and len(name) > len(found[2])) for name in missed):
                source = case.workspace.text(file)
                span, end = source.span(found.start(), found.end(3)), source.span(*found.span(3))
                claim = say(
                    "No comma follows {} at {}, so Python joins it to the next string, making {}.",
                    found[2],
                    Location(file, span.line),
                    joined,
                )
                yield Diagnosis(
                    file,
                    span,
                    "a missing comma joins two strings",
                    claim,
                    Fix("Add the comma.", (replacement(case, file, end, ","),)),
                )
                return


def _adjacent_strings(file: ParsedFile) -> list[re.Match[str]]:
    return list(_ADJACENT.finditer(file.without_comments.text))
