"""A script takes a name from a module of the project that has no such export. CommonJS then gives undefined."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.text.sentences import listed, say
from tracewhy.text.spelling import likeness

_EXPORTS = re.compile(r"\bmodule\.exports\s*=\s*\{([\w$\s,:]*)\}")


def find(case: Case) -> Iterator[Diagnosis]:
    for frame in case.frames[:1]:
        for name in dict.fromkeys(e.name for e in frame.expressions if e.is_name):
            entry = case.symbols.import_of(name, frame.file)
            home = entry and case.symbols.imports.module_file(frame.file, entry.module)
            text = case.workspace.file(home).without_comments.text if home else ""
            exports = _EXPORTS.findall(text)
            if not (entry and home and entry.name not in (None, "*", "default")) or text.count("exports") != 1:
                continue
            has = [item.partition(":")[0].strip() for listing in exports for item in listing.split(",") if item.strip()]
            if has and entry.name not in has and not case.symbols.is_local(name, frame.definition):
                yield _diagnosis(case, frame.file, entry.line, entry.name or "", home, has)
                return


def _diagnosis(case: Case, file: str, line: int, name: str, home: str, has: list[str]) -> Diagnosis:
    spans = case.workspace.text(file).find(rf"(?<![\w.$])({re.escape(name)})\b", line)
    template = "{} takes {} from {!s}, which exports only {}, so it is undefined."
    claim = say(template, Location(file, line), name, home, listed(has))
    alike = [other for other in has if likeness(other, name)]
    is_defined = bool(case.workspace.outline(home).named(name))
    if len(alike) == 1 and not is_defined:
        return misspelling(case, file, spans, alike[0], claim)
    fix = Fix(
        say("Add {} to `module.exports` there." if is_defined else "Import a name that {1!s} exports.", name, home)
    )
    exported = case.workspace.text(home).find(r"(module\.exports)")[0]
    summary = say("{!s} does not export {}", home, name)
    return Diagnosis(home if is_defined else file, exported if is_defined else spans[0], summary, claim, fix)
