"""Bytes to text, whatever saved them."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from tracewhy.model import TracewhyError
from tracewhy.parse.limits import PIECE

_SAMPLE = 8192
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"\x28\xb5\x2f\xfd": "zstd", b"\xfd7zXZ": "xz"}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
# Logs mix encodings, so a byte that is not UTF-8 is read alone, as Windows would have meant it.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, else Windows-1252. Binary data is refused."""
    return "".join(decode_stream(io.BytesIO(data)))


def decode_stream(stream: IO[bytes]) -> Iterator[str]:
    data = b""
    while len(data) < _SAMPLE and (more := stream.read(PIECE)):
        data += more
    encoding = _encoding(data[:_SAMPLE])
    _refuse_binary(data[:_SAMPLE], encoding)
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if "utf-8" in encoding else "replace")
    while data:
        yield printable(decoder.decode(data))
        data = stream.read(PIECE)
    yield printable(decoder.decode(b"", final=True))


def pieces(text: str) -> Iterator[str]:
    for start in range(0, len(text), PIECE):
        yield printable(text[start : start + PIECE])


def printable(text: str) -> str:
    """The text without lone surrogates, which no output could encode."""
    if text.isascii():
        return text
    return _SURROGATE.sub(lambda match: _STRAY_BYTES.get(ord(match[0]), "\ufffd"), text)


def _encoding(sample: bytes) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    # Without a mark, the zero bytes of mostly-ASCII text give the width and the order away.
    zeros = tuple(sample[offset::4].count(0) > len(sample) / 8 for offset in range(4))
    return {
        (False, True, False, True): "utf-16-le",
        (True, False, True, False): "utf-16-be",
        (False, True, True, True): "utf-32-le",
        (True, True, True, False): "utf-32-be",
    }.get(zeros, "utf-8")  # type: ignore[arg-type]


def _refuse_binary(sample: bytes, encoding: str) -> None:
    for magic, name in _ARCHIVES.items():
        if sample.startswith(magic):
            raise TracewhyError(f"the input is a {name} archive, not text; unpack it first")
    # A log that was truncated while open starts with a run of zero bytes.
    text = sample.decode(encoding, "replace").strip("\0")
    if len(_CONTROL.findall(text)) > max(4, len(text) / 20):
        raise TracewhyError("the input is binary, not text: over 5% of its first 8 KB is control characters")
