"""Families of wording that describe a symptom, and the functions worth reading when a report uses one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tracewhy.localize.inquiry import Inquiry
from tracewhy.model import Definition
from tracewhy.syntax.body import Body
from tracewhy.syntax.languages import is_test, language_of
from tracewhy.text.words import split_words, terms_of

_READ = 4000  # characters of the report; a symptom is told early
_SMALL_PROJECT = 40  # files; so few can all be searched, for a report that shares no word with the code
_NEAR = 200  # characters
_MAX_LINES = 400  # parsed in all

_ONLY = r"(?:only|just|always|merely|nothing but|equals?|same as|matches)"
_LAST = r"(?:last|final|latest|most recent(?:ly)?|newest|bottom)"
_EARLIER = r"(?:earlier|previous|preceding|prior|other|rest)"
_DROPPED = r"(?:ignor|lost|los[ei]|dropp?|discard|forg[eo]t|miss|skip|vanish|disappear|left out|replac)"
KEEPS_ONLY_THE_LAST = (
    rf"\b{_ONLY}\b(?: \S+){{0,5}} {_LAST}\b(?! (?:version|release))",
    rf"\b{_LAST}\b(?: \S+){{0,4}} (?:only|alone|wins|counts|survives|is counted)\b",
    rf"\b{_EARLIER}\b(?: \S+){{0,6}} {_DROPPED}|\b{_DROPPED}\w*(?: \S+){{0,3}} {_EARLIER}\b",
    rf"\b(?:all|every\w*)(?: \S+)? (?:but|except|before) the {_LAST}\b",
    r"(?:\bnot|n't|\bnever|instead of|rather than)(?: \S+){0,2} "
    r"(?:accumulat|summ(?:ed|ing)|sum\b|add(?:s|ed|ing)? (?:\S+ )?(?:up|together))",
    r"\boverwrit",
)
CONCURRENCY = (
    r"\b(?:multi-?)?thread|\bconcurren|\bparallel|\bsimultaneous|\brac(?:e|y|ing)\b|\bgoroutine|\bcontention",
    r"\b(?:under|heavy|high|peak) (?:\w+ )?(?:load|traffic|stress)\b|\b(?:load|stress)[ -]test",
    r"\bwhen (?:\S+ ){0,3}busy\b",
    r"\bat (?:the same (?:time|moment)|once)\b|\b(?:several|many|multiple|two|more than one|\d+) workers?\b",
)
LOST_UPDATES = (
    r"\d,? (?:\w+ ){0,2}(?:not|instead of|rather than|out of|but|expected)(?: \w+){0,3} \d",
    r"\b(?:lost|los(?:es?|ing)|miss(?:es|ed|ing)|drop(?:s|ped)|drifts?|under-?count\w*)\b",
    r"\b(?:short|fewer|less than|lower|too (?:low|small))\b",
    r"\b(?:count\w*|total|balance|sum|tally|number|stock)\b(?: \S+){0,6} "
    r"(?:wrong|off|incorrect|inconsistent|varies|differ\w*)\b",
)


def wording(inquiry: Inquiry, family: Sequence[str], beside: Sequence[str] = ()) -> str:
    """The report's words that belong to the family, if words of the other one stand near them; else empty."""
    text = " ".join(inquiry.prose[:_READ].replace("’", "'").lower().split()) if inquiry.has_prose else ""
    for found in (found for pattern in family if text for found in re.finditer(pattern + r"[\w']*", text)):
        around = text[max(found.start() - _NEAR, 0) : found.end() + _NEAR]
        if not beside or any(re.search(pattern, around) for pattern in beside):
            return found[0]
    return ""


def suspicious_bodies(inquiry: Inquiry, likely: Sequence[Definition], *shapes: str) -> Iterator[Body]:
    """The likely functions whose text matches every shape; testing the text first saves parsing."""
    workspace, pool = inquiry.workspace, list(likely)
    if len(workspace.index) <= _SMALL_PROJECT:
        pool += [
            d
            for path in workspace.files
            if language_of(path) and not is_test(path)
            for d in workspace.outline(path).definitions
        ]
    read = 0
    for definition in dict.fromkeys(pool):
        source = workspace.source(definition.file) if definition.is_callable and not is_test(definition.file) else None
        length = definition.last_line - definition.line + 1
        text = source.between(definition.line, definition.last_line) if source and read + length <= _MAX_LINES else ""
        if all(re.search(shape, text) for shape in shapes):
            read += length
            yield workspace.body(definition)


def is_spoken_of(inquiry: Inquiry, *names: str) -> bool:
    spoken = {term for word in split_words(inquiry.prose[:_READ]) for term in terms_of(word)} - {"self", "thi"}
    return any(term in spoken for name in names for word in split_words(name) for term in terms_of(word))


def share(inquiry: Inquiry, is_named: Sequence[bool], number: int) -> float:
    """How much one of several matches counts. One that the report does not name counts only for lack of better."""
    if is_named[number]:
        return float(sum(is_named) ** -0.5)
    return 0.6 * len(is_named) ** -0.5 if not any(is_named) and len(inquiry.workspace.index) <= _SMALL_PROJECT else 0.0
