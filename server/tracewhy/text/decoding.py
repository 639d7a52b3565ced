"""Bytes to text, for logs and source files alike."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

_SAMPLE = 8192  # bytes that are examined
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_PADDING = re.compile(rb"\A\0{4,}")  # a log that was truncated while open starts with a run of zero bytes
_WIDE_WORD = re.compile(rb"(?:[A-Za-z]\0{1,3}){4}")


class BinaryData(ValueError):
    """The bytes are not text."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Logs mix encodings, so bytes that are not Unicode are read alone, as Windows would have meant them."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tracewhy.cp1252", _as_windows_1252)


def decode(chunks: Iterable[bytes]) -> Iterator[str]:
    """The text of each chunk in turn, so that a log of any size can be streamed. Raises BinaryData."""
    chunks, head = iter(chunks), b""
    while len(head) < _SAMPLE and (more := next(chunks, b"")):
        head = _PADDING.sub(b"", head + more)
    sample = head[:_SAMPLE]
    # The standard library judges by four bytes, a mark or Latin letters, so it is shown a word if a box comes first.
    word = _WIDE_WORD.search(sample, 0, 512)
    encoding = json.detect_encoding(sample[word.start() // 4 * 4 + 4 :] if word else sample)
    text = sample.decode(encoding, "replace").rstrip("\0")
    if len(_CONTROL.findall(text)) > max(4, len(text) / 20):
        raise BinaryData("over 5% of its first 8 KB is control characters")
    texts = codecs.iterdecode(chain([head], chunks), encoding, "tracewhy.cp1252")
    return chain([next(texts, "").removeprefix("\ufeff")], texts)
