"""Signals from the functions, classes and files that the text names."""

from __future__ import annotations

import keyword
import math
import re
from collections import Counter

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.inputs import Field
from tracewhy.model import Definition, DefinitionKind, Location
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Calls, Named
from tracewhy.signals.reached import reached
from tracewhy.signals.signal import Observation, Observations
from tracewhy.syntax.languages import is_peripheral

_NAMES_A_FIELD = 30
_MOST_DEFINING_FILES = 12
_DOTTED = re.compile(r"(?P<before>[`.]?)(?P<dotted>[A-Za-z_]\w{0,80}(?:\.[A-Za-z_]\w{0,80}){0,8})(?P<after>[`(]?)")
_PATH = re.compile(
    r"(?<![\w/.-])([\w/.-]{1,200}\.(?:py|[jt]sx?|java|go|rs))\b(?:(?:#L|:|, line |\W{1,3}line )(\d{1,6}))?"
)
_SEED_STRENGTH = {Field.TITLE: 1.0, Field.PROSE: 0.7, Field.FRAMES: 0.5, Field.MESSAGE: 0.5}


def named_definitions(case: Case) -> Observations:
    seeds: dict[Definition, float] = {}
    why: dict[Definition, str] = {}
    for field, text in case.text.fields.items():
        for definition, strength in _named(case, field, text).items():
            if field is not Field.FRAMES or definition not in case.on_stack:
                yield from _mention(case, field, definition, strength)
                if (seed := strength * _SEED_STRENGTH.get(field, 0)) > seeds.get(definition, 0.05):
                    seeds[definition], why[definition] = seed, f"which {field} names"
    found = case.calls.reach(seeds, 70 if case.has_prose or not case.frames else 15)
    yield from reached(found, Calls.FROM_NAMED, Calls.NEAR_NAMED, why.__getitem__)


def named_files(case: Case) -> Observations:
    paths = dict.fromkeys(_PATH.findall(case.text.fields.get(Field.PROSE, "")))
    if not case.frames:  # a bundler or a compiler gives its place in the message
        paths |= dict.fromkeys(found for found in _PATH.findall(case.text.fields.get(Field.MESSAGE, "")) if found[1])
    for written, line in case.search.first(12, "files that the report names", paths):
        namesakes = case.workspace.files.named(written.rpartition("/")[2])
        files = [path for path in namesakes if f"/{written}".endswith(f"/{path}") or path.endswith(f"/{written}")]
        for file in files if len(files) <= 2 else ():
            definitions = case.search.first(
                300, "definitions of a named file", case.workspace.outline(file).definitions
            )
            yield from (Observation(Named.FILE, d, 1 / len(files), (file,)) for d in definitions if d.is_callable)
            if line:
                at = Location(file, int(line))
                yield Observation(Named.LINE, unit_at(case.workspace, file, at.line), 1, (at,), at.line)


def _named(case: Case, field: Field, text: str) -> dict[Definition, float]:
    """Each definition that the text may name, with how surely it does."""
    index = case.workspace.index
    confidence: dict[str, float] = {}
    counts: Counter[str] = Counter()
    for found in _DOTTED.finditer(text):
        parts = found["dotted"].split(".")
        for name in parts:
            looks_like_code = (
                len(parts) > 1 or found["before"] or found["after"] or "_" in name or not name[1:].islower()
            )
            sure = 1.0 if looks_like_code else 0.6 if name[0].isupper() else 0.35
            confidence[name] = max(confidence.get(name, 0), sure)
            counts[name] += 1
    if field is Field.TEST_NAME:
        confidence = dict.fromkeys(_names_within(text), 1.0)
    words = set(re.findall(r"\w+", text.lower()))
    names = [name for name in confidence if len(name) > 1 and not keyword.iskeyword(name) and index.defining(name)]
    names.sort(key=lambda name: -confidence[name] * (1 + counts[name]) ** 0.3 / len(index.defining(name)) ** 0.5)
    named: dict[Definition, float] = {}
    for name in case.search.first(_NAMES_A_FIELD, "names in one part of the text", names):
        paths = list(index.defining(name))
        if len(paths) > _MOST_DEFINING_FILES:
            # A common name counts only beside the name of its class or module.
            classes = {path for other in names if other[0].isupper() for path in index.defining(other)}
            paths = [path for path in paths if path in classes or _stem(path) in words]
        paths.sort(key=lambda path: _stem(path) not in words)
        chosen = case.search.nearest(paths[:_MOST_DEFINING_FILES], "", 8)
        found_here = [d for path in chosen for d in case.workspace.outline(path).named(name)]
        odds = [_odds(definition, text, words) for definition in found_here]
        total = sum(odds) + 0.5 * max(0, len(index.defining(name)) - len(chosen))
        repeated = min(1.0, 0.7 + 0.15 * math.log2(max(counts[name], 1)))
        for definition, share in zip(found_here, odds, strict=True):
            named[definition] = confidence[name] * repeated * (share / total) ** 0.6
    return named


def _names_within(test_name: str) -> list[str]:
    """`test_parse_date_fails` may be about `parse_date`, and `TestCart` about `Cart`."""
    names = []
    for word in re.findall(r"\w+", re.sub(r"\[.*?\]", "", test_name))[:8]:
        parts = re.sub(r"^[Tt]est_?|Test(?:s|Case)?$", "", word).split("_")[:8]
        runs = [parts[start:end] for start in range(len(parts)) for end in range(start + 1, len(parts) + 1)]
        names += [
            form for run in runs for form in ("_".join(run), "_" + "_".join(run), "".join(map(str.capitalize, run)))
        ]
    return names


def _odds(definition: Definition, text: str, words: set[str]) -> float:
    owner = definition.owner.rpartition(".")[2]
    odds = 0.4 if definition.kind is DefinitionKind.VARIABLE else 1.0
    if f"{owner or _stem(definition.file)}.{definition.name}" in text:
        odds *= 12
    elif owner and owner.lower() in words:
        odds *= 5
    odds *= 2 if _stem(definition.file) in words else 1
    return odds * (0.2 if is_peripheral(definition.file) else 1)


def _stem(path: str) -> str:
    return path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0].lower()


def _mention(case: Case, field: Field, definition: Definition, strength: float) -> Observations:
    facts = (field, definition.name)
    signal = Named.CLASS if definition.is_class else Named.FUNCTION if definition.is_callable else Named.VARIABLE
    yield Observation(signal[field], definition, strength, facts)
    if definition.is_class:
        members = [member for member in case.symbols.members(definition) if member.is_callable]
        constructors = case.symbols.constructors(definition)
        for member in dict.fromkeys([*constructors, *case.search.first(120, "methods of one class", members)]):
            signal, share = (
                (Named.CONSTRUCTOR, 1) if member in constructors else (Named.METHOD, min(1, 8 / len(members)) ** 0.25)
            )
            # That a frame's class occurs in the trace says nothing new.
            is_evident = field in (Field.FRAMES, Field.MESSAGE) and member in case.on_stack
            yield Observation(signal[field], member, strength * share, None if is_evident else facts)


FINDERS = (named_definitions, named_files)
