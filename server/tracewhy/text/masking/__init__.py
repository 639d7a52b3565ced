"""Mask credentials in text that is made for sharing, while leaving ordinary code readable.

A secret is recognised where it is written, by its name or its shape. `Secrets` remembers what was recognised in whole
files and in a run's variables, and masks it wherever else it turns up: in an excerpt, a message or a diff.
"""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator
from urllib.parse import quote, quote_plus, unquote

from tracewhy.text.masking import shapes
from tracewhy.text.masking.known import SHORTEST, KnownValues
from tracewhy.text.masking.literals import paragraphs, secret_literals
from tracewhy.text.masking.names import MASK, SECRET_FILE, Secrecy, looks_random, may_name_a_secret, secrecy
from tracewhy.text.masking.shapes import Span

__all__ = ["MASK", "SECRET_FILE", "Secrets", "find_secrets", "mask", "mask_value"]

# The spans of a file's secrets: first those to mask wherever they appear, then ordinary values to mask only in place.
FileSecrets = tuple[list[Span], list[Span]]

_SETTINGS_FILE = re.compile(r"\.(ya?ml|ini|cfg|conf|properties|sh|bash)$|(^|/)Dockerfile[^/]*$", re.I)
_EMPTY = ("None", "True", "False", "null", "undefined", "''", '""', "b''", "{}", "[]")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# `CREDENTIALS=/etc/app.json` only says where the secret is.
_PLACE = re.compile(r"[~.]?/[\w./-]+\.\w{2,5}")
_QUOTED = re.compile(r"""b?(['"])(.*?)(?:\.\.\.)?\1""", re.S)
_SHORTEST_WORD = 6


def mask(text: str) -> str:
    """Replace each secret with `[masked]`. The number of lines stays the same."""
    return _replaced(text, _spans(text))


def mask_value(name: str, value: str) -> str:
    """Mask the repr of a variable. `None` and empty values are no secret, and are often the bug."""
    level = secrecy(name.rstrip("'\"]"))
    is_quoted = "'" in value[:2] or '"' in value[:2]
    is_secret = level is Secrecy.ALWAYS or (level and is_quoted and looks_random(value.strip("'\"")))
    return MASK if is_secret and value not in _EMPTY else mask(value)


def find_secrets(path: str, text: str) -> FileSecrets:
    spans = list(_spans(text, is_code=True))
    hidden: list[Span] = []
    if (is_secret := SECRET_FILE.search(path)) or _SETTINGS_FILE.search(path):
        for span, level in shapes.settings(text):
            value = text[slice(*span)]
            if level.covers(value) or (is_secret and "/" not in value and looks_random(value)):
                spans.append(span)
            elif is_secret:
                hidden.append(span)
        if is_secret and not (spans or hidden):  # a bare key or password
            spans = [(0, len(text))]
    return spans, hidden


class Secrets:
    """Remembers the secrets seen so far, and masks them in other text.

    `replacements` maps a value or a whole line to what to show for it. It is plain data, so a report can carry it.
    """

    def __init__(self, replacements: Iterable[tuple[str, str]] = ()) -> None:
        self.replacements = dict(replacements)
        self._known, self._indexed = KnownValues(()), 0

    def read_file(self, path: str, text: str, found: FileSecrets | None = None) -> str:
        """Learn the secrets of a whole file, and return it masked. `found` is what `find_secrets` gave for it."""
        spans, hidden = found or find_secrets(path, text)
        masked = _replaced(text, spans + hidden)
        names = set(re.findall(r"\w+", masked)) if spans else ()
        for value in _values(text, spans):
            if value not in names or not value.isalpha():  # or masking it would blank out code, and so give it away
                self.add(value, names)
        if masked != text:
            pairs = zip(text.split("\n"), masked.split("\n"), strict=True)
            self.replacements.update((line.strip(), shown.strip()) for line, shown in pairs if line != shown)
        return masked

    def read_text(self, text: str) -> None:
        for value in _values(text, _spans(text)):
            self.add(value)

    def read_variable(self, name: str, shown: str) -> None:
        """`shown` is the repr of its value."""
        if (found := _QUOTED.fullmatch(shown)) and mask_value(name, shown) == MASK:
            for line in found[2].split("\\n"):
                self.add(line)
        else:
            self.read_text(shown)

    def add(self, value: str, names: Container[str] = ()) -> None:
        shortest = _SHORTEST_WORD if value.isalpha() or value.isdigit() else SHORTEST
        is_a_name = secrecy(value) and re.fullmatch(r"[A-Za-z_-]+", value)  # `PASSWORD = "password"` hides nothing
        is_harmless = is_a_name or _PLACE.fullmatch(value) or MASK in value or not any(map(str.isalnum, value))
        if len(value) >= shortest and not is_harmless:
            value = value.encode(errors="replace").decode()
            for form in (value, re.sub(r"\\(\W)", r"\1", value), unquote(value)):
                escaped = (form, repr(form)[1:-1], json.dumps(form)[1:-1], quote(form, safe=""), quote_plus(form))
                self.replacements.update((each, MASK) for each in escaped if len(each) >= SHORTEST)
            # The evidence may quote a single word that a message shares with the code.
            words = (word for word in re.findall(r"[^\W_]{4,}", value) if word not in names and not secrecy(word))
            self.replacements.update((f"`{word}`", MASK) for word in words if word != value)

    def mask(self, text: str) -> str:
        return mask(self.mask_known(text))

    def mask_known(self, text: str) -> str:
        if not self.replacements:
            return text
        text = _LINE.sub(self._mask_line, text)
        if self._indexed != len(self.replacements):
            self._known = KnownValues(value for value, shown in self.replacements.items() if shown == MASK)
            self._indexed = len(self.replacements)
        return _replaced(text, self._known.find(text))

    def _mask_line(self, found: re.Match[str]) -> str:
        line = found[0]
        code = line if line in self.replacements or line[0] not in "+-" else line[1:].lstrip()  # a line of a diff
        return line.removesuffix(code) + self.replacements.get(code, code)


def _spans(text: str, *, is_code: bool = False) -> Iterator[Span]:
    yield from shapes.private_keys(text)
    for start, paragraph in paragraphs(text) if is_code else [(0, text)]:
        yield from _moved(shapes.shaped(paragraph), start)
        if may_name_a_secret(paragraph):
            yield from _moved(_named(paragraph, is_code), start)


def _named(text: str, is_code: bool) -> Iterator[Span]:
    yield from shapes.assigned(text)
    for start, end, is_secret in secret_literals(text, is_code=is_code) if re.search("[\"'`]", text) else ():
        if is_secret:
            yield start, end
        elif "=" in (inner := text[start:end]) and "(" not in inner:
            yield from _moved(shapes.assigned(inner, is_quoted=True), start)


def _moved(spans: Iterable[Span], by: int) -> Iterator[Span]:
    return ((start + by, end + by) for start, end in spans)


def _values(text: str, spans: Iterable[Span]) -> Iterator[str]:
    return (line[0] for start, end in spans for line in _LINE.finditer(text, start, end))


def _replaced(text: str, spans: Iterable[Span]) -> str:
    parts, position = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position:
            parts += [text[position:start], _LINE.sub(MASK, text[start:end])]
        elif end > position:  # it overlaps the one before
            _, newline, rest = text[position:end].partition("\n")
            parts.append(newline + _LINE.sub(MASK, rest))
        position = max(position, end)
    return "".join([*parts, text[position:]])
