"""A file's text, the same however it was saved."""

from __future__ import annotations

import codecs
import re
from functools import cached_property

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_COMMENT = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")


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

    def between(self, first: int, last: int) -> str:
        return "\n".join(self.lines[max(first, 1) - 1 : last])


def content_digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:24]


def decode_source(data: bytes) -> str | None:
    """None for a binary file."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if b"\0" in data[:8192]:
        return None
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if declared := _CODING_COMMENT.match(data[:400]):
        try:
            return data.decode(declared[1].decode(), errors="replace")
        except (LookupError, ValueError):
            pass
    return data.decode("cp1252", errors="replace")
