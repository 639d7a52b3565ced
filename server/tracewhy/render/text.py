"""Plain-text pieces that every format shares."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Error, Suspect
from tracewhy.text.sentences import count

# Controls that a terminal would obey, characters that reorder or break a line, and what UTF-8 cannot encode.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"[\r\n\t][\r\n\t ]*")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)")


def printable(text: str) -> str:
    """Spell out every control character but the newline and the tab."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    left_out = 0 if limit is None else len(text) - limit
    line = printable(_LINE_BREAK.sub(" ", text[:limit])).strip()
    return f"{line}... ({count(left_out, 'more character')})" if left_out > 0 else line


def split_code(sentence: str) -> Iterator[tuple[str, bool]]:
    """The stretches of a one-line sentence, each with whether it stood in backticks."""
    position = 0
    for found in _CODE_SPAN.finditer(sentence):
        yield sentence[position : found.start()], False
        yield found[2], True
        position = found.end()
    yield sentence[position:], False


def percent(confidence: float) -> str:
    # Rounded down, so that the figure never contradicts its band or claims certainty.
    whole = min(int(confidence * 100 + 1e-9), 99)
    return f"{whole}%" if whole else "<1%"


def shown_name(qualified_name: str) -> str:
    """Empty for `<module>`, `<text>`, a closure and the like, which are nobody's names."""
    named = re.sub(r"(?<![^.])<[^<>]*>\.", "", qualified_name)
    return "" if re.search(r"(?<![^. ])<[^<>]*>$", named) else named


def band_name(suspect: Suspect) -> str:
    return suspect.band.value.replace("_", " ")


def headline(error: Error) -> str:
    """`KeyError: 'price'`, with as much of it as the runtime printed."""
    return ": ".join(filter(None, map(str.strip, (error.type or "", error.message)))) or "A stack with no error message"
