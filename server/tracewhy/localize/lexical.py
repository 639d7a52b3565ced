"""Signals from shared words: BM25 over files, then over the definitions in the best of them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import starmap

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.quotations import match_identifiers, match_phrases
from tracewhy.localize.reach import Seed, walk
from tracewhy.localize.texts import FIELD_NAMES, STOP_WORDS
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral, is_test
from tracewhy.text.words import identifiers, split_words, terms, terms_of
from tracewhy.workspace import Workspace

_TERMS_A_FIELD = 80
_FILES_A_FIELD = {"prose": 14, "title": 8, "test": 6, "test_name": 4, "message": 5, "frames": 3}
_DEFINITIONS_A_FIELD = 40
_AVERAGE_LENGTH = 90
_WIDENED = 5  # the best matches, whose calls are followed

Query = Mapping[str, float]  # each term's weight, its rarity included


def query_of(workspace: Workspace, text: str) -> Query:
    counts = terms(identifiers(text))
    weights = {
        term: (1 + math.log(count)) * workspace.index.rarity(term)
        for term, count in counts.most_common(4 * _TERMS_A_FIELD)
        if term not in STOP_WORDS
    }
    best = sorted(weights, key=lambda term: (-weights[term], term))[:_TERMS_A_FIELD]
    return {term: weights[term] for term in best if weights[term]}


def known_share(workspace: Workspace, text: str) -> float:
    """How much of the text's vocabulary the project uses at all."""
    content = [term for term in terms(identifiers(text)) if term not in STOP_WORDS][: 4 * _TERMS_A_FIELD]
    return sum(workspace.index.rarity(term) > 0 for term in content) / (len(content) or 1)


class _Matches:
    """How well each definition matches each field."""

    def __init__(self, workspace: Workspace, queries: Mapping[str, Query]) -> None:
        self._workspace = workspace
        self.queries = queries
        self._wanted = {term for query in queries.values() for term in query}
        self.words: dict[Definition, list[str]] = {}
        self.counts: dict[Definition, dict[str, int]] = {}
        self.scores: dict[str, dict[Definition, float]] = {field: {} for field in queries}

    def add(self, definitions: Iterable[Definition]) -> None:
        new = {d: split_words(self._workspace.file(d.file).own_text(d)) for d in definitions if d not in self.words}
        self.words.update(new)
        relevant = {w: found for w in set().union(*new.values()) if (found := self._wanted.intersection(terms_of(w)))}
        for definition, words in new.items():
            self.counts[definition] = counts = _term_counts(words, relevant)
            for field, query in self.queries.items() if counts else ():
                if score := _bm25(counts, len(words), query):
                    self.scores[field][definition] = score

    def best(self, field: str) -> list[Definition]:
        return sorted(self.scores[field], key=self.scores[field].__getitem__, reverse=True)[:_DEFINITIONS_A_FIELD]


def match_words(inquiry: Inquiry, fields: Mapping[str, str]) -> dict[str, Query]:
    """Add the best matches as candidates, and tell every candidate how well it matches. Returns the queries."""
    workspace, board = inquiry.workspace, inquiry.board
    queries = {field: query for field, text in fields.items() if (query := query_of(workspace, text))}
    file_scores = {field: _file_scores(workspace, query) for field, query in queries.items()}
    files = dict.fromkeys(site.location.file for site in inquiry.sites[:4])
    for field, scores in file_scores.items():
        files.update(dict.fromkeys(sorted(scores, key=lambda path: (-scores[path], path))[: _FILES_A_FIELD[field]]))
    inquiry.stop_if_cancelled()
    matches = _Matches(workspace, queries)
    matches.add([*board.clues, *(definition for path in files for definition in _units(workspace, path))])
    for field in sorted(queries.keys() & {"prose", "test_name"}):
        source = FIELD_NAMES[field]
        best = [definition for definition in matches.best(field) if not is_test(definition.file)][:_WIDENED]
        seeds = [Seed(d, (1 + rank) ** -0.5, f"whose words match {source}") for rank, d in enumerate(best)]
        walk(inquiry, seeds, "calls.similar", 2 * _WIDENED)
    matches.add(board.clues)
    chosen = list(dict.fromkeys([*board.clues, *(d for field in queries for d in matches.best(field))]))
    for field, query in queries.items():
        _add_body_matches(inquiry, field, _spellings(fields[field]), matches, chosen)
        _add_name_matches(inquiry, field, query, file_scores[field], chosen)
    chosen_words = {definition: matches.words[definition] for definition in chosen}
    for field in sorted(fields.keys() & {"message", "prose", "test"}):
        match_phrases(inquiry, field, fields[field], chosen_words)
        match_identifiers(inquiry, field, fields[field], chosen_words)
    return queries


def _add_body_matches(
    inquiry: Inquiry, field: str, spelling: Mapping[str, str], matches: _Matches, chosen: list[Definition]
) -> None:
    scores, query = matches.scores[field], matches.queries[field]
    ranked = sorted(filter(scores.__contains__, chosen), key=lambda definition: -scores[definition])
    for rank, definition in enumerate(ranked):
        text = summary = ""
        # A trace and its message are made of the words of the functions on its stack.
        if rank < _DEFINITIONS_A_FIELD and not (field in ("frames", "message") and definition in inquiry.on_stack):
            shared = sorted(matches.counts[definition].keys() & query.keys(), key=lambda term: (-query[term], term))
            listed = ", ".join(map(code, _distinct([spelling.get(term, term) for term in shared[:10]])[:3]))
            summary = f"shares {listed} with {FIELD_NAMES[field]}"
            text = f"It {summary}."
        inquiry.board.add(
            definition,
            Clue(f"words.{field}", scores[definition] / scores[ranked[0]], text, summary),
            Clue(f"words.{field}_rank", (1 + rank) ** -0.6, text, summary),
        )


def _add_name_matches(
    inquiry: Inquiry, field: str, query: Query, file_scores: Mapping[str, float], chosen: list[Definition]
) -> None:
    source, top_file, top_weight = FIELD_NAMES[field], max(file_scores.values(), default=0) or 1, max(query.values())

    @cache
    def clue_for(part: str, written: str) -> Clue | None:
        if part == "file":
            share = (file_scores.get(written, 0) / top_file) ** 2
        else:
            share = _coverage(_tail(written) if part == "path" else written, query, top_weight)
        is_told = part == "name" and share > 0.5 and field != "frames"
        text = f"Its name is made of words from {source}." if is_told else ""
        return Clue(f"words.{part}_{field}", share, text, f"its name matches {source}") if share else None

    for d in chosen:
        parts = (("file", d.file), ("name", d.name), ("owner", d.owner), ("path", d.file))
        inquiry.board.add(d, *filter(None, starmap(clue_for, parts)))


def _distinct(words: list[str]) -> list[str]:
    """Without those that are only a part of another."""
    return [w for w in dict.fromkeys(words) if not any(w != other and w in other for other in words)]


def _spellings(text: str) -> dict[str, str]:
    """Each term as the text writes it: a part of an identifier as that part, not as the whole."""
    words = list(dict.fromkeys(split_words(text)))
    pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", " ".join(words))
    return {found[-1]: written for written in reversed([*pieces, *words]) if (found := terms_of(written))}


def _units(workspace: Workspace, path: str) -> Iterable[Definition]:
    return (d for d in workspace.outline(path).definitions[:1500] if d.kind is not DefinitionKind.LAMBDA or not d.owner)


def _file_scores(workspace: Workspace, query: Query) -> dict[str, float]:
    scores = workspace.index.search(query)
    for path in scores:
        in_path = sum(query.get(term, 0) for term in terms_of(_tail(path)))
        scores[path] = (scores[path] + 0.6 * in_path) * (0.5 if is_peripheral(path) else 1)
    return scores


def _tail(path: str) -> str:
    return " ".join(path.rpartition(".")[0].removesuffix("/__init__").split("/")[-2:])


def _term_counts(words: list[str], relevant: Mapping[str, set[str]]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word, count in Counter(filter(relevant.__contains__, words)).items():
        for term in relevant[word]:
            counts[term] = counts.get(term, 0) + count
    return counts


def _bm25(counts: Mapping[str, int], length: int, query: Query) -> float:
    damping = 0.5 + 0.7 * length / _AVERAGE_LENGTH
    return math.fsum(query[term] * count / (count + damping) for term, count in counts.items() if term in query)


def _coverage(written: str, query: Query, top_weight: float) -> float:
    """How much of a name the query accounts for, counting its rare words more."""
    pieces = terms_of(written)
    pieces = pieces[:-1] if len(pieces) > 2 else pieces
    matched = [query[term] for term in pieces if term in query]
    return len(matched) / len(pieces) * min(1.0, sum(matched) / top_weight) ** 0.5 if matched else 0.0
