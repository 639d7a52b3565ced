"""Signals from shared words: BM25 over files, then over the definitions in the best of them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.quotations import match_identifiers, match_phrases
from tracewhy.localize.reach import Seed, walk
from tracewhy.localize.texts import FIELD_NAMES, STOP_WORDS
from tracewhy.model import Definition, DefinitionKind
from tracewhy.workspace import Workspace
from tracewhy.workspace.languages import is_peripheral, is_test
from tracewhy.workspace.words import identifiers, split_words, terms, terms_of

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
        self._queries = queries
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
            for field, query in self._queries.items() if counts else ():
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
    words, counts, scores_by_field = matches.words, matches.counts, matches.scores
    chosen = dict.fromkeys([*board.clues, *(d for field in queries for d in matches.best(field))])
    for field, query in queries.items():
        by_definition, source = scores_by_field[field], FIELD_NAMES[field]
        ranked = sorted((d for d in chosen if by_definition.get(d)), key=lambda d: -by_definition[d])
        spelling = _spellings(fields[field])
        top_file = max(file_scores[field].values(), default=0) or 1
        top_weight = max(query.values())
        for rank, definition in enumerate(ranked):
            shared = sorted(counts[definition].keys() & query.keys(), key=lambda term: (-query[term], term))
            listed = ", ".join(map(code, _distinct([spelling.get(term, term) for term in shared[:10]])[:3]))
            summary = f"shares {listed} with {source}"
            # A trace and its message are made of the words of the functions on its stack.
            text = "" if field in ("frames", "message") and definition in inquiry.on_stack else f"It {summary}."
            board.add(
                definition, Clue(f"words.{field}", by_definition[definition] / by_definition[ranked[0]], text, summary)
            )
            board.add(definition, Clue(f"words.{field}_rank", (1 + rank) ** -0.6, text, summary))
        for definition in chosen:
            if share := file_scores[field].get(definition.file, 0) / top_file:
                board.add(definition, Clue(f"words.file_{field}", share**2))
            for part, written in (
                ("name", definition.name),
                ("owner", definition.owner),
                ("path", _tail(definition.file)),
            ):
                if share := _coverage(written, query, top_weight):
                    text = f"Its name is made of words from {source}." if part == "name" and share > 0.5 else ""
                    text = "" if field == "frames" else text
                    board.add(definition, Clue(f"words.{part}_{field}", share, text, f"its name matches {source}"))
    chosen_words = {definition: words[definition] for definition in chosen}
    for field in sorted(fields.keys() & {"message", "prose", "test"}):
        match_phrases(inquiry, field, fields[field], chosen_words)
        match_identifiers(inquiry, field, fields[field], chosen_words)
    return queries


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
