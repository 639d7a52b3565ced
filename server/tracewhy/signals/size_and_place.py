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

# Counted in the text, since parsing every candidate would double the time of an answer.
_BRANCH = re.compile(r"\n\s*(?:\} )?(?:if|elif|else|for|while|except|catch|case)\b")
_MANY_BRANCHES = 12


def sizes(case: Case, candidates: Sequence[Definition]) -> Observations:
    for d in candidates:
        if d.is_class or d.is_module:
            yield Observation(Shape.CLASS if d.is_class else Shape.MODULE, d)
            continue
        text = case.workspace.file(d.file).own_code(d)
        lines, branches = text.count("\n") + 1, len(_BRANCH.findall(text))
        yield Observation(Shape.FUNCTION if d.is_callable else Shape.VARIABLE, d)
        yield Observation(Shape.SIZE if d.is_callable else Shape.TABLE_SIZE, d, math.log(lines) / 4)
        if not d.is_callable:
            continue
        yield Observation(
            Shape.BRANCHES, d, math.log(1 + branches) / 3, (branches, lines) if branches >= _MANY_BRANCHES else None
        )
        if d.name in CONSTRUCTORS:
            yield Observation(Shape.CONSTRUCTOR, d)
        elif d.name.startswith("_"):
            yield Observation(Shape.SPECIAL if d.name.endswith("__") else Shape.PRIVATE, d)
        if ("raise NotImplementedError" in text[-60:] and lines < 6) or "overload\n" in text[:30]:
            yield Observation(Shape.STUB, d)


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
