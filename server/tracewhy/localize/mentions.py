"""Signals from the functions, classes and files that the text names."""

from __future__ import annotations

import keyword
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.reach import Seed, walk
from tracewhy.localize.search import unit_at
from tracewhy.localize.texts import FIELD_NAMES
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral

_NAMES_A_FIELD = 30
_MOST_DEFINING_FILES = 12
_DOTTED = re.compile(r"(?P<before>[`.]?)(?P<dotted>[A-Za-z_]\w{0,80}(?:\.[A-Za-z_]\w{0,80}){0,8})(?P<after>[`(]?)")
_PATH = re.compile(
    r"(?<![\w/.-])([\w/.-]{1,200}\.(?:py|[jt]sx?|java|go|rs))\b(?:(?:#L|:|, line |\W{1,3}line )(\d{1,6}))?"
)
_SEED_STRENGTH = {"title": 1.0, "prose": 0.7, "frames": 0.5, "message": 0.5}


def read_mentions(inquiry: Inquiry, fields: Mapping[str, str]) -> None:
    seeds: dict[Definition, Seed] = {}
    for field, text in fields.items():
        inquiry.stop_if_cancelled()
        for definition, strength in _named(inquiry, field, text).items():
            if field == "frames" and definition in inquiry.on_stack:
                continue
            _add_mention(inquiry, field, definition, strength)
            seed = Seed(definition, strength * _SEED_STRENGTH.get(field, 0), f"which {FIELD_NAMES[field]} names")
            if seed.strength > (seeds[definition].strength if definition in seeds else 0.05):
                seeds[definition] = seed
    if inquiry.has_prose:
        _read_paths(inquiry, fields.get("prose", ""))
    walk(inquiry, list(seeds.values()), "calls.named", 70 if inquiry.has_prose or not inquiry.sites else 15)


def _named(inquiry: Inquiry, field: str, text: str) -> dict[Definition, float]:
    """Each definition that the text may name, with how surely it does."""
    index = inquiry.workspace.index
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
    if field == "test_name":
        confidence = dict.fromkeys(_names_within(text), 1.0)
    words = set(re.findall(r"\w+", text.lower()))
    names = [name for name in confidence if len(name) > 1 and not keyword.iskeyword(name) and index.defining(name)]
    names.sort(key=lambda name: -confidence[name] * (1 + counts[name]) ** 0.3 / len(index.defining(name)) ** 0.5)
    named: dict[Definition, float] = {}
    for name in names[:_NAMES_A_FIELD]:
        paths = list(index.defining(name))
        if len(paths) > _MOST_DEFINING_FILES:
            # A common name counts only beside the name of its class or module.
            classes = {path for other in names if other[0].isupper() for path in index.defining(other)}
            paths = [path for path in paths if path in classes or _stem(path) in words]
        paths.sort(key=lambda path: _stem(path) not in words)
        chosen = inquiry.search.nearest(paths[:_MOST_DEFINING_FILES], "", 8)
        found_here = [d for path in chosen for d in inquiry.workspace.outline(path).named(name)]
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


def _add_mention(inquiry: Inquiry, field: str, definition: Definition, strength: float) -> None:
    source = FIELD_NAMES[field]
    said, summary = f"{source.capitalize()} mentions {code(definition.name)}", f"named in {source}"
    if definition.kind is not DefinitionKind.CLASS:
        role = "function" if definition.is_callable else "variable"
        inquiry.board.add(definition, Clue(f"named.{role}_in_{field}", strength, f"{said}.", summary))
        return
    inquiry.board.add(definition, Clue(f"named.class_in_{field}", strength, f"{said}.", summary))
    members = [member for member in inquiry.symbols.members(definition) if member.is_callable]
    constructors = inquiry.symbols.constructors(definition)
    for member in dict.fromkeys([*constructors, *members[:120]]):
        if member in constructors:
            clue = Clue(f"named.constructor_in_{field}", strength, f"{said}, which {name_of(member)} builds.", summary)
        else:
            share = strength * min(1, 8 / len(members)) ** 0.25
            clue = Clue(
                f"named.method_in_{field}", share, f"{said}, the class of this method.", f"its class is {summary}"
            )
        # That a frame's class occurs in the trace says nothing new.
        is_evident = field in ("frames", "message") and member in inquiry.on_stack
        inquiry.board.add(member, replace(clue, text="") if is_evident else clue)


def _read_paths(inquiry: Inquiry, prose: str) -> None:
    workspace = inquiry.workspace
    for written, line in list(dict.fromkeys(_PATH.findall(prose)))[:12]:
        namesakes = workspace.files.named(written.rpartition("/")[2])
        files = [path for path in namesakes if f"/{written}".endswith(f"/{path}") or path.endswith(f"/{written}")]
        for file in files if len(files) <= 2 else ():
            text = f"The report points to {file}."
            for definition in (d for d in workspace.outline(file).definitions[:300] if d.is_callable):
                inquiry.board.add(
                    definition, Clue("named.file", 1 / len(files), text, "its file is named in the report")
                )
            if line:
                clue = Clue(
                    "named.line", 1, f"The report points to {file}:{line}.", "pointed to by the report", int(line)
                )
                inquiry.board.add(unit_at(workspace, file, int(line)), clue)
