"""A property that is read beside others from one value, and that the record which has those others spells otherwise.

In JavaScript, and with Python's `get`, such a read gives no value, and the failure comes later, about another name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import WIDESPREAD, References
from tracewhy.model import Definition, Diagnosis, Location, Step
from tracewhy.semantics.name_groups import Group
from tracewhy.syntax.body import Body, Expression
from tracewhy.syntax.languages import SCRIPT_EXTENSIONS, is_test
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_FILES = 25
_DEFINITIONS = 80  # of one file
_LIKELY = 0.1
_NO_VALUE = re.compile(r"(?i)\b(?:none|null)")
_PROPERTY = re.compile(r"\.\s*([\w$]+)")
_KEY = re.compile(r"""(?:\.get\(|\[)\s*["']([^"'\n]+)""")


def find(case: Case) -> Iterator[Diagnosis]:
    if not case.frames:
        return
    references, found = case.view(References), []
    on_path = {e.name for s in case.values.states for e in (s.value, *s.value.parts[1:2]) if s.strength >= _LIKELY}

    @cache
    def is_doubtful(name: str) -> bool:
        """Only a read that the failure's values pass, or a name that is written nowhere else, is worth a search."""
        mentions = case.workspace.index.mentioning(name)
        return sum(mentions.values()) == 1 or (name in on_path and len(mentions) <= WIDESPREAD)

    for body in (case.workspace.body(d) for d in _units(case) if any(map(is_doubtful, _names_read(case, d)))):
        for reads in _reads(case, body):
            for name, read in reads.items():
                if not is_doubtful(name) or any(e.is_index and read in e.parts for e in body.expressions):
                    continue
                if match := _spelled_otherwise(references, body.definition.file, read, set(reads)):
                    found.append((name in on_path, body.definition.file, read, *match))
    found = [each for each in found if each[0]] or found
    for is_on_path, file, read, group, meant in found[:1] if len({each[2].name for each in found}) == 1 else ():
        at, there = Location(file, read.end_line), Location(group.file, group.names[meant].line)
        template = "{} reads {}, which gives {!s}: {} at {} has {} and no {}."
        claim = say(template, at, read.name, case.null, group.what, there, meant, read.name)
        related, is_settled = (Step(there, say("has {}", meant)),), is_on_path or likeness(meant, read.name) >= 1
        yield replace(misspelling(case, file, [read.name_span], meant, claim), related=related, is_settled=is_settled)


def _units(case: Case) -> list[Definition]:
    """Where a script's calls go is often unknown, so all of its nearby code counts."""
    in_script = any(_is_script(frame.file) for frame in case.frames)
    is_wide = in_script or case.is_failed_check or _NO_VALUE.search(case.stacks[0].error.message[:2000])
    units = [
        *(case.reached if is_wide else (f.definition for f in case.frames)),
        *(h.definition for h in case.values.hops),
    ]
    scripts = filter(_is_script, case.files_near if in_script else ())
    for file in case.search.first(_FILES, "files searched for a property", scripts):
        outline = case.workspace.outline(file)
        own = (d for d in outline.definitions if not d.is_class)
        units += [outline.module, *case.search.first(_DEFINITIONS, "definitions searched for a property", own)]
    product = (unit for unit in dict.fromkeys(units) if not is_test(unit.file))
    return [d for d in product if _is_script(d.file) or ".get(" in case.workspace.file(d.file).own_text(d)]


def _names_read(case: Case, unit: Definition) -> list[str]:
    """All that `_reads` can find, and more. Searching the text first spares most of the parsing."""
    pattern = _PROPERTY if _is_script(unit.file) else _KEY
    return pattern.findall(case.workspace.text(unit.file).between(unit.first_line, unit.last_line))


def _is_script(file: str) -> bool:
    return file.rpartition(".")[2] in SCRIPT_EXTENSIONS


def _reads(case: Case, body: Body) -> list[dict[str, Expression]]:
    """The names that are read from each value, where two or more are."""
    by_value: dict[str, dict[str, Expression]] = {}
    others = {call.parts[0] for call in body.calls} | {t for s in body.statements for t in s.targets}
    for e in body.expressions:
        if _is_script(body.definition.file):
            key = e if e.is_attribute and e not in others else None
        else:
            is_get = e.is_call and e.name == "get" and e.arguments
            key = e.parts[1] if (is_get or (e.is_index and e not in others)) and e.parts[1].is_string else None
        if key and e.receiver and not e.receiver.is_self and not (key.is_string and key.parts):
            by_value.setdefault(e.receiver.text, {}).setdefault(key.name, key)
    return [reads for reads in by_value.values() if len(reads) > 1]


def _spelled_otherwise(
    references: References, file: str, read: Expression, beside: set[str]
) -> tuple[Group, str] | None:
    others = beside - {read.name}
    fitting = [
        group
        for group in references.groups_with(min(others))
        if group.is_record
        and others <= group.names.keys()
        # `{ id: row.id }` is made from the read, and so says nothing of the value that is read.
        and not (group.file == file and read.name in group.names and group.names[read.name].line == read.line)
    ]
    if any(read.name in group.names for group in fitting):
        return None
    options = {
        name: group for group in fitting for name in group.names.keys() - beside if likeness(name, read.name) >= 0.5
    }
    best = max(sorted(options), key=lambda name: likeness(name, read.name), default="")
    is_unread = best and (likeness(best, read.name) >= 1 or not any(map(references.is_use, references.mentions(best))))
    return (options[best], best) if is_unread else None
