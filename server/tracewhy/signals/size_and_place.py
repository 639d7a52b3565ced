"""Signals from what a candidate is and where it lives, whatever went wrong."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition
from tracewhy.semantics.names import CONSTRUCTORS
from tracewhy.signals.catalog import Place, Shape
from tracewhy.signals.signal import Observation, Observations
from tracewhy.syntax.languages import is_peripheral, is_test
from tracewhy.workspace.files.parsed_file import ParsedFile

# Counted in the text, since parsing every candidate would double the time of an answer.
_BRANCH = re.compile(r"\n\s*+(?:\} )?(?:if|elif|else|for|while|except|catch|case)\b")
_MANY_BRANCHES = 12


def sizes(case: Case, candidates: Sequence[Definition]) -> Observations:
    for d in candidates:
        if d.is_class or d.is_module:
            yield Observation(Shape.CLASS if d.is_class else Shape.MODULE, d)
            continue
        lines, branches, is_stub = case.workspace.file(d.file).view(_measures, d)
        if not d.is_callable:
            yield from (Observation(Shape.VARIABLE, d), Observation(Shape.TABLE_SIZE, d, math.log(lines) / 4))
            continue
        yield from (Observation(Shape.FUNCTION, d), Observation(Shape.SIZE, d, math.log(lines) / 4))
        facts = (branches, lines) if branches >= _MANY_BRANCHES else None
        yield Observation(Shape.BRANCHES, d, math.log(1 + branches) / 3, facts)
        if (name := d.name) in CONSTRUCTORS:
            yield Observation(Shape.CONSTRUCTOR, d)
        elif name.startswith("_"):
            yield Observation(Shape.SPECIAL if name.endswith("__") else Shape.PRIVATE, d)
        if is_stub:
            yield Observation(Shape.STUB, d)


def _measures(file: ParsedFile, definition: Definition) -> tuple[int, int, bool]:
    """Its lines, its branches, and whether it is a stub."""
    text = file.own_code(definition)
    lines = text.count("\n") + 1
    is_stub = ("raise NotImplementedError" in text[-60:] and lines < 6) or "overload\n" in text[:30]
    return lines, len(_BRANCH.findall(text)), is_stub


def places(case: Case, candidates: Sequence[Definition]) -> Observations:
    stems = (frame.file.rpartition("/")[2].partition(".")[0] for frame in case.frames if frame.is_test)
    tested = {re.sub(r"^test_?|_?[tT]ests?$|_spec$", "", stem) for stem in stems}
    product = [frame for frame in case.frames if not frame.is_test]
    for d in candidates:
        if is_test(d.file) or is_peripheral(d.file):
            yield Observation(Place.TEST if is_test(d.file) else Place.PERIPHERAL, d)
        elif tested.intersection(part.strip("_") for part in d.file.rpartition(".")[0].split("/")[-2:]):
            yield Observation(Place.MODULE_UNDER_TEST, d, 1, (d.file,))
        yield Observation(Place.CROWDED_FILE, d, math.log(1 + len(case.workspace.outline(d.file).definitions)) / 5)
        if d in case.on_stack:
            continue
        if depths := [depth for depth, frame in enumerate(product) if frame.file == d.file]:
            yield Observation(Place.STACK_FILE, d, (1 + depths[0]) ** -0.5)
            if d.owner and any(frame.definition.owner == d.owner for frame in product):
                yield Observation(Place.STACK_CLASS, d)
        elif product and d.file.rpartition("/")[0] == product[0].file.rpartition("/")[0]:
            yield Observation(Place.STACK_FOLDER, d)


DESCRIBERS = (sizes, places)
