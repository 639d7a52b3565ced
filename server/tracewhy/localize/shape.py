"""Signals from what a candidate is and where it lives, whatever the failure."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator

from tracewhy.localize.clues import Clue
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.priors import prior_score
from tracewhy.localize.symbols import CONSTRUCTORS
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral, is_test

_BRANCH = re.compile(r"\n\s*(?:\} )?(?:if|elif|else|for|while|except|catch|case)\b")
_MANY_BRANCHES = 12


def describe_shapes(inquiry: Inquiry) -> None:
    """Safe to call again: it adds only what new candidates lack."""
    board = inquiry.board
    new = [definition for definition in board.clues if _kind_signal(definition) not in board.strongest(definition)]
    if not new:
        return
    tested = {_tested_name(site.location.file) for site in inquiry.sites if is_test(site.location.file)}
    named: dict[str, float] = {}
    for definition, clues in board.clues.items():
        for clue in clues:
            if clue.signal.startswith(("named.function", "named.class")) and not clue.signal.endswith("frames"):
                named[definition.file] = max(named.get(definition.file, 0), clue.strength)
    for definition in new:
        board.add(definition, *_shape(inquiry, definition), *_place(inquiry, definition, tested))
        if definition.file in named:
            board.add(definition, Clue("place.named_file", named[definition.file]))


def describe_company(inquiry: Inquiry) -> None:
    """Evidence often points near the fix and not at it, so a candidate gains from suspect neighbours."""
    board = inquiry.board
    odds = {definition: math.exp(prior_score(board, definition, without=("stack",))) for definition in board.clues}
    total = sum(odds.values())
    by_file: dict[str, float] = defaultdict(float)
    by_class: dict[tuple[str, str], float] = defaultdict(float)
    for definition, share in odds.items():
        by_file[definition.file] += share
        by_class[definition.file, definition.owner] += share
    for definition, share in odds.items():
        for signal, together in (
            ("file", by_file[definition.file]),
            ("class", by_class[definition.file, definition.owner]),
        ):
            board.add(definition, Clue(f"place.suspect_{signal}", (max(together - share, 0) / total) ** 0.5))
    off_stack = sorted((d for d in odds if d not in inquiry.on_stack), key=lambda definition: -odds[definition])
    best = off_stack[:20]
    for definition in best:
        # A smooth rank, so that a hair's breadth between two candidates does not become a gulf.
        rank = sum(1 / (1 + (odds[definition] / odds[other]) ** 4) for other in best if other != definition)
        board.add(definition, Clue("place.best_off_stack", (1 + rank) ** -0.5))


def _kind_signal(definition: Definition) -> str:
    return f"shape.{'function' if definition.is_callable else definition.kind.value}"


def _shape(inquiry: Inquiry, definition: Definition) -> Iterator[Clue]:
    yield Clue(_kind_signal(definition))
    if definition.kind in (DefinitionKind.CLASS, DefinitionKind.MODULE):
        return
    text = inquiry.workspace.file(definition.file).own_code(definition)
    lines = text.count("\n") + 1
    if not definition.is_callable:
        yield Clue("shape.table_size", math.log(lines) / 4)
        return
    branches = len(_BRANCH.findall(text))
    yield Clue("shape.size", math.log(lines) / 4)
    sentence = f"It has {branches} branches in {lines} lines." if branches >= _MANY_BRANCHES else ""
    yield Clue("shape.branches", math.log(1 + branches) / 3, sentence, "complex")
    name = definition.name
    if name in CONSTRUCTORS:
        yield Clue("shape.constructor")
    elif name.startswith("_"):
        yield Clue("shape.special" if name.endswith("__") else "shape.private")
    if ("raise NotImplementedError" in text[-60:] and lines < 6) or "overload\n" in text[:30]:
        yield Clue("shape.stub")


def _place(inquiry: Inquiry, definition: Definition, tested: set[str]) -> Iterator[Clue]:
    file = definition.file
    if is_test(file):
        yield Clue("place.test")
    elif is_peripheral(file):
        yield Clue("place.peripheral")
    elif tested.intersection(part.strip("_") for part in file.rpartition(".")[0].split("/")[-2:]):
        yield Clue(
            "place.module_under_test", 1, f"The failing test's file is named after {file}.", "the module under test"
        )
    yield Clue("place.crowded_file", math.log(1 + len(inquiry.workspace.outline(file).definitions)) / 5)
    if definition in inquiry.on_stack:
        return
    product = [site for site in inquiry.sites if not is_test(site.location.file)]
    depths = [depth for depth, site in enumerate(product) if site.location.file == file]
    if depths:
        yield Clue("place.stack_file", 1 / (1 + depths[0]) ** 0.5)
        if definition.owner and any(site.definition.owner == definition.owner for site in product):
            yield Clue("place.stack_class")
    elif product and file.rpartition("/")[0] == product[0].location.file.rpartition("/")[0]:
        yield Clue("place.stack_folder")


def _tested_name(path: str) -> str:
    return re.sub(r"^test_?|_?[tT]ests?$|_spec$", "", path.rpartition("/")[2].partition(".")[0])
