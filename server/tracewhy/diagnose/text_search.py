"""How well files and definitions match the input's words, by BM25: files first, then the definitions in the best."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from operator import itemgetter, neg

from tracewhy.diagnose.texts import STOP_WORDS
from tracewhy.knowledge.inputs import Field
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral
from tracewhy.text.grouping import grouped
from tracewhy.text.words import identifiers, terms, terms_of
from tracewhy.workspace import Workspace
from tracewhy.workspace.files.listing import FileList

Query = Mapping[str, float]  # each term's weight, its rarity included

BEST_DEFINITIONS = 40
_BEST_TERMS = 80
_BEST_FILES = {Field.PROSE: 14, Field.TITLE: 8, Field.TEST: 6, Field.TEST_NAME: 4, Field.MESSAGE: 5, Field.FRAMES: 3}
_AVERAGE_LENGTH = 90


class TextSearch:
    def __init__(self, workspace: Workspace, fields: Mapping[Field, str], stack_files: Iterable[str]) -> None:
        self.fields = fields
        self._workspace = workspace
        self._stack_files = list(stack_files)
        self._scores = cache(self._score)

    @cached_property
    def queries(self) -> dict[Field, Query]:
        return {field: query for field, text in self.fields.items() if (query := self._query(text))}

    @cached_property
    def file_scores(self) -> dict[Field, dict[str, float]]:
        return {field: self._file_scores(query) for field, query in self.queries.items()}

    @cached_property
    def best(self) -> dict[Field, list[Definition]]:
        files = dict.fromkeys(self._stack_files)
        for field, scores in self.file_scores.items():
            best = heapq.nsmallest(_BEST_FILES[field], zip(map(neg, scores.values()), scores, strict=True))
            files.update(dict.fromkeys(path for _, path in best))
        outlines = (self._workspace.outline(path).definitions for path in files)
        units = [d for found in outlines for d in found if d.kind is not DefinitionKind.LAMBDA or not d.owner]
        return {field: list(self.scores(field, units))[:BEST_DEFINITIONS] for field in self.queries}

    def words(self, definition: Definition) -> list[str]:
        return self._workspace.file(definition.file).words(definition)[0]

    def scores(self, field: Field, definitions: Iterable[Definition]) -> dict[Definition, float]:
        """Those that match at all, best first."""
        scores = [(d, found[field]) for d in definitions if field in (found := self._scores(d))]
        return dict(sorted(scores, key=itemgetter(1), reverse=True))

    def known_share(self, text: str) -> float:
        """How much of the text's vocabulary the project uses at all."""
        content = [term for term in terms(identifiers(text)) if term not in STOP_WORDS][: 4 * _BEST_TERMS]
        return sum(self._workspace.index.rarity(term) > 0 for term in content) / (len(content) or 1)

    @cached_property
    def _wanted(self) -> set[str]:
        return {term for query in self.queries.values() for term in query}

    def shared_terms(self, definition: Definition) -> set[str]:
        return self._wanted.intersection(self._workspace.file(definition.file).words(definition)[1])

    def _score(self, definition: Definition) -> dict[Field, float]:
        words, own = self._workspace.file(definition.file).words(definition)
        if not (shared := list(filter(self._wanted.__contains__, own))):
            return {}
        damping, counts = 0.5 + 0.7 * len(words) / _AVERAGE_LENGTH, Counter(shared).items()
        return {
            field: math.fsum(parts)
            for field, query in self.queries.items()
            if (parts := [query[term] * n / (n + damping) for term, n in counts if term in query])
        }

    def _query(self, text: str) -> Query:
        counts, rarity = terms(identifiers(text)).most_common(4 * _BEST_TERMS), self._workspace.index.rarity
        weights = {term: (1 + math.log(count)) * rarity(term) for term, count in counts if term not in STOP_WORDS}
        best = sorted(weights, key=lambda term: (-weights[term], term))[:_BEST_TERMS]
        return {term: weights[term] for term in best if weights[term]}

    def _file_scores(self, query: Query) -> dict[str, float]:
        scores = self._workspace.index.search(query)
        by_term, peripheral = self._workspace.files.view(_paths_by_term), self._workspace.files.view(_peripheral)
        for term, weight in query.items():
            for path in filter(scores.__contains__, by_term.get(term, ())):
                scores[path] += 0.6 * weight
        for path in peripheral.intersection(scores):
            scores[path] /= 2
        return scores


def _paths_by_term(files: FileList) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for words, paths in grouped(files.product_sources, path_words).items():
        for term in terms_of(words):
            found.setdefault(term, []).extend(paths)
    return found


def _peripheral(files: FileList) -> set[str]:
    return set(filter(is_peripheral, files.product_sources))


def path_words(path: str) -> str:
    return " ".join(path.rpartition(".")[0].removesuffix("/__init__").split("/")[-2:])
