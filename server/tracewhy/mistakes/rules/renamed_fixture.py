"""A test asks for a fixture that does not exist, while the project has one that nothing asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Location, Step
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    missing = re.match(r"fixture '(\w+)' not found", case.stacks[0].error.message) if case.frames else None
    if not missing:
        return
    frame, wanted, text = case.frames[0], missing[1], case.workspace.text
    files = [file for file in case.search.project_files if file.endswith(".py")]
    idle = [
        fixture
        for fixture in case.symbols.fixtures(None, frame.definition)
        if "autouse" not in text(fixture.file).between(fixture.first_line, fixture.line)
        and sum(len(re.findall(rf"\b{fixture.name}\b", text(file).text)) for file in files) == 1
    ]
    if len(idle) == 1:
        meant, at = idle[0].name, Location(idle[0].file, idle[0].line)
        claim = say(
            "{} asks for the fixture {}, which does not exist. {} defines {}, which nothing asks for.",
            frame.location,
            wanted,
            at,
            meant,
        )
        spans = text(frame.file).find(rf"\b({wanted})\b", frame.definition.line, frame.definition.last_line)
        for found in [misspelling(case, frame.file, spans, meant, claim)] if spans else ():
            yield replace(found, related=(Step(at, say("defines {}", meant)),))
