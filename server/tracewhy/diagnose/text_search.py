"""How well files and definitions match the input's words, by BM25: files first, then the definitions in the best."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import chain

from tracewhy.diagnose.texts import STOP_WORDS
from tracewhy.knowledge.inputs import Field
from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral
from tracewhy.text.words import identifiers, terms, terms_of
from tracewhy.workspace import Workspace

Query = Mapping[str, float]  # each term's weight, its rarity included

BEST_DEFINITIONS = 40
_BEST_TERMS = 80
_BEST_FILES = {Field.PROSE: 14, Field.TITLE: 8, Field.TEST: 6, Field.TEST_NAME: 4, Field.MESSAGE: 5, Field.FRAMES: 3}
_AVERAGE_LENGTH = 90


class TextSearch:
    def __init__(self, workspace: Workspace, fields: Mapping[Field, str], stack_files: Iterable[str]) -> None:
        self.fields = fields
        self.shared_terms = cache(self._shared_terms)
        self._workspace = workspace
        self._stack_files = list(stack_files)
        self._relevant = cache(lambda word: [term for term in terms_of(word) if term in self._wanted])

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
            files.update(dict.fromkeys(sorted(scores, key=lambda path: (-scores[path], path))[: _BEST_FILES[field]]))
        outlines = (self._workspace.outline(path).definitions for path in files)
        units = [d for found in outlines for d in found if d.kind is not DefinitionKind.LAMBDA or not d.owner]
        return {field: list(self.scores(field, units))[:BEST_DEFINITIONS] for field in self.queries}

    def words(self, definition: Definition) -> list[str]:
        return self._workspace.file(definition.file).words(definition)

    def scores(self, field: Field, definitions: Iterable[Definition]) -> dict[Definition, float]:
        """Those that match at all, best first."""
        query, scores = self.queries[field], {}
        for definition in definitions:
            if counts := [(query[term], n) for term, n in self.shared_terms(definition).items() if term in query]:
                damping = 0.5 + 0.7 * len(self.words(definition)) / _AVERAGE_LENGTH
                scores[definition] = math.fsum(weight * n / (n + damping) for weight, n in counts)
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def known_share(self, text: str) -> float:
        """How much of the text's vocabulary the project uses at all."""
        content = [term for term in terms(identifiers(text)) if term not in STOP_WORDS][: 4 * _BEST_TERMS]
        return sum(self._workspace.index.rarity(term) > 0 for term in content) / (len(content) or 1)

    @cached_property
    def _wanted(self) -> set[str]:
        return {term for query in self.queries.values() for term in query}

    def _shared_terms(self, definition: Definition) -> Counter[str]:
        return Counter(chain.from_iterable(map(self._relevant, self.words(definition))))

    def _query(self, text: str) -> Query:
        counts, rarity = terms(identifiers(text)).most_common(4 * _BEST_TERMS), self._workspace.index.rarity
        weights = {term: (1 + math.log(count)) * rarity(term) for term, count in counts if term not in STOP_WORDS}
        best = sorted(weights, key=lambda term: (-weights[term], term))[:_BEST_TERMS]
        return {term: weights[term] for term in best if weights[term]}

    def _file_scores(self, query: Query) -> dict[str, float]:
        scores = self._workspace.index.search(query)
        for path in scores:
            in_path = sum(query.get(term, 0) for term in terms_of(path_words(path)))
            scores[path] = (scores[path] + 0.6 * in_path) * (0.5 if is_peripheral(path) else 1)
        return scores


def path_words(path: str) -> str:
    return " ".join(path.rpartition(".")[0].removesuffix("/__init__").split("/")[-2:])
