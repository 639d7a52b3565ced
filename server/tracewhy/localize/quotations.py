"""Signals from what the text repeats exactly: runs of words, and identifiers."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.texts import FIELD_NAMES, STOP_WORDS
from tracewhy.model import Definition
from tracewhy.text.words import split_words, terms_of

_PHRASE_WORDS = 3
_IDENTIFIERS_A_FIELD = 60
_CODE_WORD = re.compile(
    r"[`'\".]([A-Za-z_]\w{2,60})|\b([A-Za-z_]\w{2,60})(?==[^=])|\b([A-Za-z]{0,30}(?:_|[a-z][A-Z])\w{1,60})"
)


def match_identifiers(inquiry: Inquiry, field: str, text: str, words: Mapping[Definition, list[str]]) -> None:
    """Names that the text spells as code, found in a definition's code or among its parameters."""
    workspace = inquiry.workspace
    spelled = Counter("".join(groups) for groups in _CODE_WORD.findall(text))
    worth = {
        name: math.log(1 + len(workspace.index) / len(files)) * count**0.3
        for name, count in spelled.most_common(_IDENTIFIERS_A_FIELD)
        if (files := workspace.index.mentioning(name)) and not STOP_WORDS.issuperset(terms_of(name))
    }
    used: dict[Definition, set[str]] = {}
    parameters: dict[Definition, set[str]] = {}
    for definition, its_words in words.items():
        if not worth.keys().isdisjoint(its_words):
            written = workspace.file(definition.file).own_code(definition)
            used[definition] = (worth.keys() & split_words(written)) - {definition.name}
            if definition.is_callable:
                signature = written.partition(definition.name + "(")[2].partition(":\n")[0]
                parameters[definition] = used[definition].intersection(split_words(signature))
    for signal, verb, holders in (("uses", "uses", used), ("takes", "has a parameter", parameters)):
        counts = Counter(name for names in holders.values() for name in names)
        shares = {name: worth[name] / count**0.5 for name, count in counts.items()}
        scores = {d: math.fsum(shares[name] for name in names) for d, names in holders.items() if names}
        top = max([*scores.values(), 4.0])
        for definition, score in scores.items():
            name = code(max(sorted(holders[definition]), key=shares.__getitem__))
            sentence = f"It {verb} {name}, which {FIELD_NAMES[field]} mentions."
            sentence = "" if field == "message" and definition in inquiry.on_stack else sentence
            inquiry.board.add(definition, Clue(f"words.{signal}_{field}", score / top, sentence, f"{verb} {name}"))


def match_phrases(inquiry: Inquiry, field: str, text: str, words: Mapping[Definition, list[str]]) -> None:
    """Runs of words that stand in both: a message and the string that prints it, or quoted code and its source."""
    quoted = split_words(text)
    phrases = {p for p in _phrases(quoted) if any(t not in STOP_WORDS for word in p for t in terms_of(word))}
    shared = {d: found for d, its_words in words.items() if (found := phrases.intersection(_phrases(its_words)))}
    holders = Counter(phrase for found in shared.values() for phrase in found)
    for definition, found in shared.items():
        worth = math.fsum(1 / holders[phrase] for phrase in found)
        source = inquiry.workspace.source(definition.file)
        lines = range(definition.first_line, min(definition.last_line, definition.first_line + 600) + 1)
        overlaps = (
            {n: len(found.intersection(_phrases(split_words(source.line(n))))) for n in lines}
            if source and worth > 0.4
            else {}
        )
        line = max(overlaps, key=overlaps.__getitem__) if any(overlaps.values()) else None
        sentence = ""
        if source and line:
            sentence = (
                f"Wording from {FIELD_NAMES[field]} stands at {definition.file}:{line}: {code(source.line(line))}."
            )
        signal = f"phrase.{field}" + "_on_stack" * (definition in inquiry.on_stack)
        inquiry.board.add(definition, Clue(signal, worth / (worth + 1.5), sentence, "holds the quoted text", line))


def _phrases(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False)
