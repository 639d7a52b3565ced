"""A key that is stored in one spelling and read in another."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.match import Match, Matches, name_span, place, replacement
from tracewhy.localize.patterns.printed import shown_keys
from tracewhy.localize.patterns.tracing import Held, expression_at, failing_subjects
from tracewhy.localize.symptom import Fault
from tracewhy.localize.writers import stored_keys
from tracewhy.model import Definition, Fix, Location, Step
from tracewhy.syntax.body import Expression
from tracewhy.text.spelling import near_misses


def near_miss_key(inquiry: Inquiry) -> Matches:
    wanted = inquiry.symptom.name
    reads = [(site, s) for site, s in failing_subjects(inquiry) if s.operation.is_index]
    if inquiry.symptom.fault is not Fault.MISSING_KEY or not wanted or not reads:
        return
    site, subject = reads[0]
    key = subject.operation.parts[1]
    if not key.is_string or key.name != wanted:
        return
    printed = near_misses(shown_keys(site, subject.value), wanted)
    builder = _builder(inquiry, printed)
    if builder is None and len(printed) != 1:
        return
    stored, container = builder.value.name if builder else printed[0], subject.value.text
    check = "" if printed else f"At {site.location}, {code(container)} should have the key {code(stored)}."
    other_reads = _uses(inquiry, wanted, site.definition)
    if builder and _builder_is_odd(inquiry, builder, site, other_reads):
        file, at = builder.definition.file, place(builder.definition, builder.value)
        spans = [
            name_span(w.place)
            for w in stored_keys(inquiry.workspace.body(builder.definition))
            if w.place.name == stored
        ]
        fix = Fix(
            f"Spell the key {code(wanted)} in {name_of(builder.definition)}.",
            tuple(replacement(inquiry.workspace, file, span, wanted) for span in spans),
        )
        text = f"{name_of(builder.definition)} stores {code(stored)} at {at}, but {site.location} reads {code(wanted)}."
        related = tuple(Step(location, f"also uses the key {code(wanted)}") for location in other_reads)
        summary = f"stores {code(stored)} where {code(wanted)} is read"
        signal = "pattern.near_miss_key" if builder.path else "pattern.odd_key"
        yield builder.definition, Match(
            signal, 1, text, summary, at.line, builder.value.span, builder.path, fix, check, (), related
        )  # fmt: skip
        yield site.definition, _reader("pattern.reads_near_miss", site, key, stored, builder, None, "", ())
        return
    same = (e.parts[1] for e in site.body.expressions if e.is_index and e.parts[1].text == key.text)
    edits = tuple(replacement(inquiry.workspace, site.location.file, name_span(each), stored) for each in same)
    related = tuple(Step(location, f"also spells the key {code(wanted)}") for location in other_reads)
    fix = Fix(f"Read the key {code(stored)}.", edits)
    yield site.definition, _reader("pattern.misread_key", site, key, stored, builder, fix, check, related)


def _reader(
    signal: str,
    site: Site,
    key: Expression,
    stored: str,
    builder: Held | None,
    fix: Fix | None,
    check: str,
    related: tuple[Step, ...],
) -> Match:
    where = f"{place(builder.definition, builder.value)} stores" if builder else "the printed dict has"
    text = f"{site.location} reads {code(key.name)}, but {where} {code(stored)}."
    summary = f"reads {code(key.name)} where {code(stored)} is stored"
    return Match(signal, 1, text, summary, key.line, key.span, builder.path if builder else (), fix, check, (), related)


def _builder(inquiry: Inquiry, printed: list[str]) -> Held | None:
    """The near miss that the dict's path leads to, or any in the project that the printed keys bear out."""
    for definition, clues in inquiry.board.clues.items():
        for clue in (clue for clue in clues if clue.signal == "origin.near_miss_key"):
            if key := expression_at(inquiry.workspace.body(definition), clue.span):
                return Held(definition, key, clue.path)
    for definition, clues in inquiry.board.clues.items():
        signals = {clue.signal for clue in clues}
        if "missing.sibling_keys" in signals or ("missing.near_miss" in signals and printed):
            keys = {write.place.name: write.place for write in stored_keys(inquiry.workspace.body(definition))}
            if (near := near_misses(keys, inquiry.symptom.name)) and (not printed or near[0] in printed):
                return Held(definition, keys[near[0]])
    return None


def _uses(inquiry: Inquiry, key: str, apart_from: Definition) -> list[Location]:
    words = re.findall(r"[A-Za-z_]\w*", key)
    pattern = rf"['\"]{re.escape(key)}['\"]"
    files = inquiry.search.containing(pattern, max(words, key=len), apart_from.file) if words else []
    found = inquiry.search.occurrences(pattern, files)
    return list(dict.fromkeys(Location(d.file, line) for d, line in found if d != apart_from))


def _builder_is_odd(inquiry: Inquiry, builder: Held, site: Site, other_reads: list[Location]) -> bool:
    """When in doubt the reader is changed, since that cannot break any other code."""
    stored, wanted = builder.value.name, inquiry.symptom.name
    body = inquiry.workspace.body(builder.definition)
    rereads = any(e.is_string and e.name == stored and e is not builder.value for e in body.expressions)
    if rereads or _uses(inquiry, stored, builder.definition):
        return False
    if other_reads:
        return True
    siblings = [write.place.name for write in stored_keys(body) if write.place.name != stored]
    if _style(stored) != _style(wanted):
        return _votes(siblings, wanted) > _votes(siblings, stored)
    mentions = inquiry.workspace.index.mentioning
    return sum(mentions(wanted).values()) > sum(mentions(stored).values())


def _style(key: str) -> tuple[bool, bool, bool]:
    return key[:1].isupper(), key[1:] != key[1:].lower(), "-" in key or " " in key


def _votes(siblings: Iterable[str], key: str) -> int:
    return sum(_style(sibling) == _style(key) for sibling in siblings)
