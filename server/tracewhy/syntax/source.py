"""A file's text, the same however it was saved."""

from __future__ import annotations

import io
import re
import tokenize
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from tracewhy.model import Span
from tracewhy.text.decoding import BinaryData, decode


class Source:
    """Text whose lines end in LF. Only CR and LF end a line, as in editors and tracebacks; a form feed does not."""

    def __init__(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def data(self) -> bytes:
        return self.text.encode(errors="replace")

    @cached_property
    def digest(self) -> str:
        return content_digest(self.data)

    def line(self, number: int) -> str:
        """Empty past either end of the file."""
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else ""

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets into the text."""
        first, last = (bisect_right(self._starts, offset) for offset in (start, end))
        return Span(first, start - self._starts[first - 1], last, end - self._starts[last - 1])

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def span_of(self, number: int) -> Span:
        """A line without its margins."""
        text = self.line(number)
        start = len(text) - len(text.lstrip())
        return Span(number, start, number, max(len(text.rstrip()), start))

    def at(self, span: Span) -> str:
        lines = [self.line(number) for number in range(span.line, span.end_line + 1)]
        lines[-1] = lines[-1][: span.end_column]
        return "\n".join(lines)[span.column :]

    def find(self, pattern: str, first: int = 1, last: int | None = None) -> list[Span]:
        """Where the pattern's first group stands in those lines."""
        return [
            Span(number, found.start(1), number, found.end(1))
            for number, line in enumerate(self.lines[first - 1 : last], first)
            for found in re.finditer(pattern, line)
        ]

    def between(self, first: int, last: int) -> str:
        return "\n".join(self.lines[max(first, 1) - 1 : last])


def content_digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:24]


def decode_source(data: bytes) -> str | None:
    """None for a binary file. A coding cookie, as Python reads it, decides for a file that is not UTF-8."""
    if b"\0" not in data[:8192]:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
        # The line of the cookie may itself hold bytes of the encoding that it names.
        readable = io.BytesIO(data[:400].decode("ascii", "ignore").encode())
        with suppress(SyntaxError, LookupError, ValueError):
            if (declared := tokenize.detect_encoding(readable.readline)[0]) != "utf-8":
                return data.decode(declared, errors="replace")
    try:
        return "".join(decode([data]))
    except BinaryData:
        return None
