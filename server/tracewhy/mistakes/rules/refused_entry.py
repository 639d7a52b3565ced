"""A validator of any library gives the path to a value, such as `tanks[1].litres`, and one data file has that path."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.complaints import complaint, quoted_complaint
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.syntax.source import Source
from tracewhy.text.sentences import say

# A key, an index and a key, in the notations of JSONPath, JSON Pointer, Python and dotted names.
_PATH = re.compile(r"""(\w+)['"]?\]?(?:\[|[./]|, )(\d{1,4})\]?(?:[./]|, |\[)['"]?([A-Za-z_]\w*)""")
_KEY = r"""(?:^|[\s{{,\[])["']?({})["']?\s*[:=\]]"""


def find(case: Case) -> Iterator[Diagnosis]:
    for error in (stack.error for stack in case.stacks[:1] if case.frames and case.frames[0].callee):
        for path in list(_PATH.finditer(complaint(error)))[:1]:
            files = (f for f in case.search.data_files if text_kind(f) is TextKind.SETTINGS)
            lines = {file: _line(case.workspace.text(file), path[1], int(path[2]), path[3]) for file in files}
            found = [Location(file, line) for file, line in lines.items() if line]
            for at in found if len(found) == 1 else ():
                name, source = f"{path[1]}[{path[2]}].{path[3]}", case.workspace.text(at.file)
                written = source.line(at.line).strip()
                claim = say("The error says {!s}, and {} sets {}: {}.", quoted_complaint(error), at, name, written)
                fix = Fix(say("Correct {} there, or change what the code expects of it.", path[3]))
                yield Diagnosis(at.file, source.span_of(at.line), say("{} is refused", name), claim, fix, (), False)


def _line(source: Source, listed: str, index: int, key: str) -> int:
    """Items are told apart by that key, so each must have it: they have as many of it as of their first key."""
    start = next((span.line for span in source.find(_KEY.format(listed))), 0) if key in source.text else 0
    keys = [(source.at(span), span.line) for span in source.find(_KEY.format(r"\w+"), start)] if start else []
    names = [name for name, _ in keys if name != listed]
    lines = [line for name, line in keys if name == key]
    return lines[index] if len(lines) > index and names.count(names[0]) == len(lines) else 0
