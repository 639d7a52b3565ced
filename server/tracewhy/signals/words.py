"""Signals from the words, identifiers and phrases that a definition shares with the input."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.text_search import Query, path_words
from tracewhy.diagnose.texts import STOP_WORDS
from tracewhy.knowledge.inputs import Field
from tracewhy.model import Definition, Location
from tracewhy.signals.catalog import Calls, Quoted, Words
from tracewhy.signals.reached import reached
from tracewhy.signals.signal import Observation, Observations
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import listed
from tracewhy.text.words import split_words, terms_of

_WIDENED = 5  # the best matches, whose calls are followed
_PHRASE_WORDS = 3
_IDENTIFIERS_A_FIELD = 60
_QUOTING = (Field.MESSAGE, Field.PROSE, Field.TEST)
_CODE_WORD = re.compile(
    r"[`'\".]([A-Za-z_]\w{2,60})|\b([A-Za-z_]\w{2,60})(?==[^=])|\b([A-Za-z]{0,30}(?:_|[a-z][A-Z])\w{1,60})"
)


@dataclass(slots=True)
class _SharedWords:
    """The rarest few, as the input spells them. Working that out is left until they are shown."""

    case: Case
    field: Field
    definition: Definition

    def __str__(self) -> str:
        text, query = self.case.text, self.case.text.queries[self.field]
        whole = list(dict.fromkeys(split_words(text.fields[self.field])))
        pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", " ".join(whole))
        spelling = {found[-1]: written for written in reversed([*pieces, *whole]) if (found := terms_of(written))}
        shared = sorted(text.shared_terms(self.definition) & query.keys(), key=lambda term: (-query[term], term))
        words = [spelling.get(term, term) for term in shared[:10]]
        return str(
            listed([w for w in dict.fromkeys(words) if not any(w != other and w in other for other in words)][:3])
        )


def best_matches(case: Case) -> Iterator[Observation | Definition]:
    for field, best in case.text.best.items():
        yield from best
        if field in (Field.PROSE, Field.TEST_NAME):
            product = [definition for definition in best if not is_test(definition.file)][:_WIDENED]
            found = case.calls.reach({d: (1 + rank) ** -0.5 for rank, d in enumerate(product)}, 2 * _WIDENED)
            yield from reached(found, Calls.FROM_SIMILAR, Calls.NEAR_SIMILAR, str)


def shared_words(case: Case, candidates: Sequence[Definition]) -> Observations:
    names = [(d, d.name, d.owner, path_words(d.file)) for d in candidates]
    for field, query in case.text.queries.items():
        scores, files = case.text.scores(field, candidates), case.text.file_scores[field]
        top, top_file = max(scores.values(), default=1), max(files.values(), default=0) or 1
        ranks = {score: n for n, score in reversed(list(enumerate(scores.values())))}
        body, rank = Words.BODY[field], Words.RANK[field]
        for definition, score in scores.items():
            facts = (field, _SharedWords(case, field, definition)) if _is_news(case, field, definition) else None
            yield Observation(body, definition, score / top, facts)
            yield Observation(rank, definition, (1 + ranks[score]) ** -0.6, facts)
        covered = cache(lambda written, query=query: _coverage(written, query))
        signals = [signal[field] for signal in (Words.FILE, Words.NAME, Words.OWNER, Words.PATH)]
        told = None if field is Field.FRAMES else (field,)
        for d, name, owner, path in names:
            shares = ((files.get(d.file, 0) / top_file) ** 2, covered(name), covered(owner), covered(path))
            for signal, share in zip(signals, shares, strict=True):
                if share:
                    yield Observation(signal, d, share, told if share > 0.5 else None)


def shared_identifiers(case: Case, candidates: Sequence[Definition]) -> Observations:
    """Names that the text spells as code, found in a definition's code or among its parameters."""
    index = case.workspace.index
    for field in _QUOTING:
        spelled = Counter("".join(groups) for groups in _CODE_WORD.findall(case.text.fields.get(field, "")))
        worth = {
            name: math.log(1 + len(index) / len(files)) * count**0.3
            for name, count in spelled.most_common(_IDENTIFIERS_A_FIELD)
            if (files := index.mentioning(name)) and not STOP_WORDS.issuperset(terms_of(name))
        }
        used: dict[Definition, set[str]] = {}
        parameters: dict[Definition, set[str]] = {}
        for d in (d for d in candidates if worth and not worth.keys().isdisjoint(case.text.words(d))):
            written = case.workspace.file(d.file).own_code(d)
            used[d] = (worth.keys() & split_words(written)) - {d.name}
            signature = written.partition(d.name + "(")[2].partition(":\n")[0] if d.is_callable else ""
            parameters[d] = used[d].intersection(split_words(signature))
        for signal, holders in ((Words.USES, used), (Words.TAKES, parameters)):
            counts = Counter(name for names in holders.values() for name in names)
            shares = {name: worth[name] / count**0.5 for name, count in counts.items()}
            scores = {d: math.fsum(shares[name] for name in names) for d, names in holders.items() if names}
            top = max([*scores.values(), 4.0])
            for d, score in scores.items():
                facts = (field, max(sorted(holders[d]), key=shares.__getitem__)) if _is_news(case, field, d) else None
                yield Observation(signal[field], d, score / top, facts)


def shared_phrases(case: Case, candidates: Sequence[Definition]) -> Observations:
    """Runs of words that stand in both: a message and the string that prints it, or quoted code and its source."""
    for field in _QUOTING:
        quoted = _phrases(split_words(case.text.fields.get(field, "")))
        phrases = {p for p in quoted if any(term not in STOP_WORDS for word in p for term in terms_of(word))}
        shared = {
            d: found for d in candidates if phrases and (found := phrases.intersection(_phrases(case.text.words(d))))
        }
        holders = Counter(phrase for found in shared.values() for phrase in found)
        for d, found in shared.items():
            worth = math.fsum(1 / holders[phrase] for phrase in found)
            lines = range(d.first_line, min(d.last_line, d.first_line + 600) + 1) if worth > 0.4 else ()
            overlaps = {
                n: len(found.intersection(_phrases(split_words(case.workspace.line(d.file, n))))) for n in lines
            }
            line = max(overlaps, key=overlaps.__getitem__) if any(overlaps.values()) else None
            facts = (field, Location(d.file, line), case.workspace.line(d.file, line).strip()) if line else None
            signal = Quoted.ON_STACK if d in case.on_stack else Quoted.OFF_STACK
            yield Observation(signal[field], d, worth / (worth + 1.5), facts, line)


def _is_news(case: Case, field: Field, definition: Definition) -> bool:
    """A trace and its message are made of the words of the functions on its stack."""
    return field not in (Field.FRAMES, Field.MESSAGE) or definition not in case.on_stack


def _phrases(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False)


def _coverage(written: str, query: Query) -> float:
    """How much of a name the query accounts for, counting its rare words more."""
    pieces = terms_of(written)
    pieces = pieces[:-1] if len(pieces) > 2 else pieces
    matched = [query[term] for term in pieces if term in query]
    return len(matched) / len(pieces) * min(1.0, sum(matched) / max(query.values())) ** 0.5 if matched else 0.0


FINDERS = (best_matches,)
DESCRIBERS = (shared_words, shared_identifiers, shared_phrases)
