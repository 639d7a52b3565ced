"""A definition that the error misses, and that a list of its siblings leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.references import missed_names
from tracewhy.model import Definition, Diagnosis, Fix, Location, Step
from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import listed, say

_FILES = 40


def find(case: Case) -> Iterator[Diagnosis]:
    # A message may print an enumeration's member as `<Status.PAID: 2>`.
    members = re.findall(r"<\w+\.(\w+):", case.stacks[0].error.message[:300]) if case.stacks else []
    wanted = {_plain(name) for name in (*missed_names(case), *members)}
    files = case.search.first(_FILES, "files searched for a list", case.files_near) if wanted else []
    for missed in (d for f in files for d in case.workspace.outline(f).definitions if _plain(d.name) in wanted):
        around = case.workspace.outline(missed.file).children(missed.owner)
        siblings = {d.name for d in around if d is not missed and (d.kind, d.bases) == (missed.kind, missed.bases)}
        lists = list(_lists(case, missed, siblings, files)) if not is_test(missed.file) else []
        if len(lists) == 1 and missed.name not in lists[0][2]:
            (file, value, names), there = lists[0], Location(missed.file, missed.line)
            claim = say(
                "{} lists {}, but not {}, which is defined beside them at {}.",
                Location(file, value.line), listed(names), missed.name, there,
            )  # fmt: skip
            span = case.workspace.text(file).span_of(value.line)
            fix, related = Fix(say("Add {} there.", missed.name)), (Step(there, say("defines {}", missed.name)),)
            yield Diagnosis(file, span, say("{} is left out here", missed.name), claim, fix, related=related)
            return


def _lists(
    case: Case, missed: Definition, siblings: set[str], files: list[str]
) -> Iterator[tuple[str, Expression, list[str]]]:
    """The literals that are made of the definition's siblings."""
    for file in (file for file in files if any(name in case.workspace.text(file).text for name in siblings)):
        outline = case.workspace.outline(file)
        literals = {
            e.span: e
            for unit in (outline.module, *outline.definitions)
            for e in case.workspace.body(unit).expressions
            if e.kind in (ExprKind.SEQUENCE, ExprKind.DICT)
        }
        for value in literals.values():
            items = [part.parts if part.kind is ExprKind.PAIR else (part,) for part in value.parts]
            names = [
                name
                for item in items
                if (name := next((e.name for e in item if not e.is_string and e.name in {*siblings, missed.name}), ""))
            ]
            if len(names) == len(items) and len(names) >= min(2, len(siblings)) > 0:
                yield file, value, names


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removesuffix("s")
