"""What the rules for reports in words share. Such a rule is a guess, and its diagnosis is never settled."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.texts import STOP_WORDS
from tracewhy.syntax.body import Body
from tracewhy.syntax.languages import is_test
from tracewhy.text.words import split_words, terms_of

_READ = 4000  # characters of the report; a symptom is told early
_FILES = 3
_NEAR = 200  # characters


def wording(case: Case, phrases: Sequence[str], beside: Sequence[str] = ()) -> str:
    """The report's words that fit one of the phrases, if one of the others stands near them; else empty."""
    text = " ".join(case.prose[:_READ].replace("’", "'").lower().split()) if case.has_prose else ""
    for found in (found for phrase in phrases if text for found in re.finditer(rf"(?:{phrase})[\w']*", text)):
        around = text[max(found.start() - _NEAR, 0) : found.end() + _NEAR]
        if not beside or any(re.search(phrase, around) for phrase in beside):
            return found[0]
    return ""


def likely_bodies(case: Case) -> Iterator[Body]:
    """The functions of the files that match the input's words best, and those that its frames call."""
    called = case.calls.reach({frame.definition: 1.0 for frame in case.frames}, 10)
    named = (path for path in case.search.project_files if is_spoken_of(case, path.rpartition(".")[0]))
    files = case.search.first(_FILES, "files read for a described symptom", case.files_involved or named)
    likely = dict.fromkeys([*(d for file in files for d in case.workspace.outline(file).definitions), *called])
    return (case.workspace.body(d) for d in likely if d.is_callable and not is_test(d.file))


def is_spoken_of(case: Case, *names: str) -> bool:
    spoken = {term for word in split_words(case.prose[:_READ]) for term in terms_of(word)} - STOP_WORDS
    return any(term in spoken for name in names for word in split_words(name) for term in terms_of(word))
