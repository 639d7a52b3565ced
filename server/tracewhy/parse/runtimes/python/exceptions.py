"""The line that ends a Python traceback, and the message and notes that follow it."""

from __future__ import annotations

import re
from functools import lru_cache

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised
from tracewhy.parse.headings import ERROR_ENDINGS
from tracewhy.parse.limits import MESSAGE_LINES, join_message
from tracewhy.parse.lines import Line, indent, text_at

_EXCEPTION = re.compile(
    r"\s*((?:(?:\w+|<locals>)\.)*+[^\W\d]\w*+(?:(?<=Error)\([A-Z]\w*\)(?=:))?)(?:\[[\w, ]+\])?(?::(?!:)\s?(.*))?$"
)
EMBEDDED = re.compile(r"(?<![\w.])(?:\w+\.)*+[A-Z]\w*(?:Error|Exception|Exist|Interrupt)(?::\s.*)?$")
_NOT_A_TYPE = re.compile(
    r"[A-Z_\d]+|else|try|finally|except|pass|raise|return|yield|break|continue|https?|Note|Fixes|File"
)
_SOMETHING_ELSE = re.compile(
    r"\s*(?:\W?\d{2,4}[-/:.]\d+[-/:.]|[A-Z][a-z]{2} [ \d]\d |\W?(?:DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL"
    r"|FAILED|END|REPORT)\b"
    r"|>>>|In ?\[|\(Pdb|ipdb>|[$#%] |```|~~~|\}\}\}|\"\"\"|[-=_*!]{5}|\+-|Traceback|Exception (?:in|ignored)|File \""
    r"|During handling|The above exc|[╭│]|##\[|Process |make\S*: |[\w-]+-by: |Exception Group|\S+@\S+[:$]"
    r"|at \S+ ?\(|panic: |: \w+\.|.*Traceback \(most recent call last\))"
)
_CARETS = re.compile(r"\s*[~^]*\^[~^]*$|\s*~{3,}$")


def chain_relation(text: str) -> Relation | None:
    if "above exception" not in text:
        return None
    if "was the direct cause" in text:
        return Relation.CAUSE
    return Relation.CONTEXT if "handling of the above" in text else None


def split_exception(text: str) -> tuple[str, str] | None:
    """The type and the message, if the line has the form of an exception."""
    match = _EXCEPTION.match(text)
    if not match or _NOT_A_TYPE.fullmatch(match[1]):
        return None
    name = match[1].rpartition(".")[2]
    if match[2] is None and not name.lstrip("_")[:1].isupper():
        return None
    return match[1], match[2] or ""


def is_surely_exception(text: str) -> bool:
    found = split_exception(text)
    return found is not None and found[0].partition("(")[0].endswith(ERROR_ENDINGS)


def read_exception(lines: list[Line], index: int, error: Raised) -> int:
    """Fill in the error from its line. Returns the index after the message; notes stay in the text as prose too."""
    first = lines[index].text
    if not (found := split_exception(first)):
        embedded = EMBEDDED.search(first)
        found = split_exception(embedded[0]) if embedded else None
    error.type, opening = found or (None, first.strip())
    message = [opening]
    margin = indent(first)
    previous = first
    index += 1
    while len(message) < MESSAGE_LINES:
        text = text_at(lines, index)
        if not text and not any(message) and error.type == "AssertionError":
            text = text_at(lines, index := index + 1)  # numpy's messages open with a blank line
        if not text or _SOMETHING_ELSE.match(text):
            break
        if len(message) == 1 and _was_wrapped(previous, text):
            message[0] = f"{message[0]} {text.strip()}".lstrip()
        elif indent(text) > margin or previous.endswith((":", ",")) or len(message) > 1:
            message.append(text[min(margin, indent(text)) :])
        else:
            break
        previous = text
        index += 1
    error.message = join_message(message)
    for line in lines[index : index + 10]:
        if not line.text or _SOMETHING_ELSE.match(line.text):
            break
        error.notes.append(line.text.strip())
    return min(index, len(lines))


def _was_wrapped(text: str, following: str) -> bool:
    word = following.split()[0]
    if text.endswith(":") and " " not in text.strip():
        return True
    is_unfinished = text[-1].isalpha() or text[-1] in ",:" or text.count("(") > text.count(")") or word in ("has", "is")
    return is_unfinished and len(text) <= 100 and len(text) + len(word) >= 68 and not word[0].isupper()


@lru_cache(maxsize=4096)
def is_carets(text: str) -> bool:
    return text.endswith(("^", "~")) and bool(_CARETS.match(text))


def mark(call: Call, source: str, carets: str) -> None:
    """Record the part of the source line that the carets underline, if they still stand under it."""
    if call.source:
        call.marked = _underlined(source, carets, len(call.source)) or call.marked


@lru_cache(maxsize=4096)  # a log repeats its frames
def _underlined(source: str, carets: str, length: int) -> tuple[int, int] | None:
    start, end = indent(carets) - indent(source), len(carets) - indent(source)
    return (start, min(end, length)) if indent(carets) and 0 <= start < length and end <= length + 1 else None
