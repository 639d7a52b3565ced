"""The first column of a CSV file is missed, because a byte order mark is read as a part of its name."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix, Location, Step
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    name, workspace = case.symptom.name, case.workspace
    if case.symptom.fault is not Fault.MISSING_KEY or not name or not case.near.endswith(".py"):
        return
    bodies = (workspace.body(d) for d in case.reached if "DictReader" in workspace.text(d.file).text)
    readers = (body for body in bodies if any(call.name == "DictReader" for call in body.calls))
    opens = [(body, call) for body in readers for call in body.calls if call.name == "open" and "-sig" not in call.text]
    tables = (path for path in case.search.project_files if opens and text_kind(path) is TextKind.TABLE)
    starting = (path for path in tables if re.match(rf'"?{re.escape(name)}"?[,;\t]', workspace.line(path, 1)))
    for table in [path for path in starting if (workspace.saved(path) or b"").startswith(codecs.BOM_UTF8)][:1]:
        at = Location(opens[0][0].definition.file, opens[0][1].line)
        template = "{!s} starts with a byte order mark. {} keeps it, so the first column is named {}, not {}."
        claim, fix = say(template, table, at, f"\\ufeff{name}", name), Fix('Open it with `encoding="utf-8-sig"`.')
        related = (Step(Location(table, 1), "starts with a byte order mark"),)
        yield Diagnosis(at.file, opens[0][1].span, "the byte order mark is kept", claim, fix, related=related)
