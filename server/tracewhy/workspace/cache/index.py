"""Which product files define, write or mention a word. It needs no parsing, and it picks the few files to parse.

A document is one version of one file, keyed by content, so an edit or a change of branch adds only what is new.
"""

from __future__ import annotations

import math
import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tracewhy.syntax.source import Source
from tracewhy.text.words import identifiers, terms
from tracewhy.workspace.cache.store import Store, checksum

_PYTHON_ENDINGS = (".py", ".pyw")
_FILES_A_BATCH = 1000
_SPARE_DOCUMENTS = 20_000  # old versions kept before the index is compacted
_MINIFIED_LINE_LENGTH = 300

_PYTHON_DEFINITION = re.compile(r"\n(?:[ \t]*(?:async def|def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]{1,80})?=)")
_OTHER_DEFINITION = re.compile(
    r"\b(?:class|func|function|fn|fun|def|sub|type|interface|enum|struct|const)[ \t*]+(?:\([^()\n]{0,80}\) *)?(\w+)"
    r"|\b(\w+) ?(?:\([^(){};]{0,300}\)(?:\s*(?:throws|:)[^{};()]{0,120})?\s*\{|[:=] *(?:async )?function\b)"
)
_ATTRIBUTE_WRITE = re.compile(r"\.(\w+)(?::[^=\n]{1,80})? *[-+|]?=(?!=)")


class Index:
    def __init__(
        self,
        digests: Mapping[str, str],
        read: Callable[[str], tuple[str, Source | None]],
        store: Store,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._digests = {path: _key(path, digest) for path, digest in digests.items()}
        self._read = read
        self._store = store
        self._progress = progress
        self._generation: int | None = None
        self._paths: dict[int, list[str]] = {}
        self._lengths: dict[str, int] = {}
        self._found: dict[str, dict[str, int]] = {}

    def __len__(self) -> int:
        return len(self._digests)

    def defining(self, name: str) -> Mapping[str, int]:
        """The files that seem to define the name, and how often. Their outlines have the last word."""
        return self._files("d" + name)

    def writing(self, attribute: str) -> Mapping[str, int]:
        return self._files("w" + attribute)

    def mentioning(self, identifier: str) -> Mapping[str, int]:
        return self._files("m" + identifier)

    def rarity(self, term: str) -> float:
        """The term's inverse document frequency; zero when no file holds it."""
        count = len(self._files("t" + term))
        return math.log(1 + (len(self) - count + 0.5) / (count + 0.5)) if count else 0.0

    def search(self, query: Mapping[str, float]) -> dict[str, float]:
        """Each file's BM25 score for terms whose weights include their rarity."""
        self.refresh()
        average = sum(self._lengths.values()) / (len(self._lengths) or 1) or 1
        scores: dict[str, float] = defaultdict(float)
        for term, weight in query.items():
            for path, count in self._files("t" + term).items():
                scores[path] += weight * count / (count + 0.6 + 1.4 * self._lengths[path] / average)
        return scores

    def refresh(self) -> None:
        """Add the files that are new. Each batch is stored whole or not at all, so a kill loses only the last."""
        while self._generation != self._store.generation:
            generation = self._store.generation
            known = self._store.held(_documents)
            missing = list({digest: path for path, digest in self._digests.items() if digest not in known}.values())
            for start in range(0, len(missing), _FILES_A_BATCH):
                self._add(missing[start : start + _FILES_A_BATCH], start, len(missing))
                known = self._store.held(_documents, renew=True)
            self._paths, self._lengths = {}, {}
            for path, digest in self._digests.items():
                number, self._lengths[path] = known.get(digest, (0, 0))
                self._paths.setdefault(number, []).append(path)
            if len(known) > len(self._paths) + _SPARE_DOCUMENTS:
                self._store.attempt(self._compact)
                self._store.held(_documents, renew=True)
            self._generation = generation

    def _files(self, word: str) -> dict[str, int]:
        while word not in self._found:
            self.refresh()
            rows = self._store.attempt(lambda db: list(_postings(db, "WHERE word = ?", word)))
            if self._generation == self._store.generation:
                entries = (entry for _, its_entries in rows for entry in its_entries)
                found = {path: entry & 0xFF for entry in entries for path in self._paths.get(entry >> 8, ())}
                self._found[word] = dict(sorted(found.items()))
        return self._found[word]

    def _add(self, paths: Sequence[str], done: int, total: int) -> None:
        postings: dict[str, list[int]] = defaultdict(list)
        lengths = []
        for offset, path in enumerate(paths):
            # The file may have changed since it was listed, so its words go under the digest of what was read.
            digest, source = self._read(path)
            self._digests[path] = _key(path, digest)
            words, length = _words(path, source)
            lengths.append(length)
            for word, count in words.items():
                postings[word].append(offset << 8 | (count if count < 256 else 255))
            if self._progress and (offset % 50 == 49 or offset == len(paths) - 1):
                self._progress(done + offset + 1, total)

        def write(db: sqlite3.Connection) -> None:
            with db:
                db.execute("BEGIN IMMEDIATE")
                last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'document'").fetchone()
                first = (last[0] if last else 0) + 1
                documents = ((first + n, self._digests[path], lengths[n]) for n, path in enumerate(paths))
                # Another process may have added the same file meanwhile; its copy then serves.
                summed = ((*row, checksum(str(row))) for row in documents)
                if db.executemany("INSERT OR IGNORE INTO document VALUES (?, ?, ?, ?)", summed).rowcount:
                    db.execute("UPDATE sqlite_sequence SET seq = ? WHERE name = 'document'", (first + len(paths),))
                    shift = (first << 8).__add__
                    _post(db, first, ((word, array("I", map(shift, postings[word]))) for word in sorted(postings)))

        self._store.attempt(write)

    def _compact(self, db: sqlite3.Connection) -> None:
        with db:
            db.execute("BEGIN IMMEDIATE")
            merged: dict[str, array[int]] = defaultdict(lambda: array("I"))
            for word, entries in _postings(db):
                merged[word].extend(entry for entry in entries if entry >> 8 in self._paths)
            db.execute("DELETE FROM posting")
            _post(db, 0, ((word, entries) for word, entries in merged.items() if entries))
            gone = [(number,) for number, _ in _documents(db).values() if number not in self._paths]
            db.executemany("DELETE FROM document WHERE id = ?", gone)


def _key(path: str, digest: str) -> str:
    """The same text defines other names in Python than in another language."""
    return digest + "p" * path.endswith(_PYTHON_ENDINGS)


def _post(db: sqlite3.Connection, batch: int, postings: Iterable[tuple[str, array[int]]]) -> None:
    rows = ((word, batch, blob := entries.tobytes(), checksum(word, blob)) for word, entries in postings)
    db.executemany("INSERT INTO posting VALUES (?, ?, ?, ?)", rows)


def _postings(db: sqlite3.Connection, where: str = "", *values: str) -> Iterator[tuple[str, array[int]]]:
    """Each entry holds a document's number above its low byte, and the word's count there in it."""
    for word, blob, total in db.execute(f"SELECT word, CAST(entries AS BLOB), checksum FROM posting {where}", values):
        if checksum(str(word), blob or b"") != total:
            raise sqlite3.DatabaseError("a posting is damaged")
        yield word, array("I", blob)


def _documents(db: sqlite3.Connection) -> dict[str, tuple[int, int]]:
    rows = db.execute("SELECT * FROM document").fetchall()
    if any(checksum(str(row[:3])) != row[3] for row in rows):
        raise sqlite3.DatabaseError("a document is damaged")
    return {digest: (number, length) for number, digest, length, _ in rows}


def _words(path: str, source: Source | None) -> tuple[dict[str, int], int]:
    """A file's words, each behind a letter that says its kind, and its length in terms."""
    if source is None or len(source.text) > _MINIFIED_LINE_LENGTH * (source.text.count("\n") + 10):
        return {}, 0
    names = identifiers(source.text)
    lexical = terms(names)
    words = {"m" + name: count for name, count in names.items() if len(name) < 80 and not name[0].isdigit()}
    words.update({"t" + term: count for term, count in lexical.items()})
    pattern = _PYTHON_DEFINITION if path.endswith(_PYTHON_ENDINGS) else _OTHER_DEFINITION
    defined = ["d" + (keyword or bare) for keyword, bare in pattern.findall("\n" + source.text)]
    for word in defined + ["w" + name for name in _ATTRIBUTE_WRITE.findall(source.text)]:
        words[word] = words.get(word, 0) + 1
    return words, lexical.total()
