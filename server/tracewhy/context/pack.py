"""The data of a context pack. Its text is already masked and printable; the field names are those of its JSON."""

from __future__ import annotations

from dataclasses import dataclass

from tracewhy.render.text import shown_name


@dataclass(frozen=True, slots=True)
class Lead:
    """A suspect, as the pack lists it."""

    file: str
    line: int
    function: str
    confidence: float
    source: str
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Piece:
    kind: str  # definition, excerpt, file or diff
    file: str
    name: str
    first_line: int
    last_line: int
    reason: str
    text: str

    def holds(self, other: Piece) -> bool:
        comparable = self.file == other.file and (self.kind == "diff") == (other.kind == "diff")
        return comparable and self.first_line <= other.first_line and other.last_line <= self.last_line

    @property
    def label(self) -> str:
        if self.kind in ("file", "diff"):
            return self.file if self.kind == "file" else f"changes to {self.file}"
        return f"{self.file}:{self.first_line}-{self.last_line} {shown_name(self.name)}".rstrip()


@dataclass(frozen=True, slots=True)
class Pack:
    summary: str = ""
    failure: str = ""
    frameworks: tuple[str, ...] = ()
    suspects: tuple[Lead, ...] = ()
    code: tuple[Piece, ...] = ()
    branch: str | None = None
    commits: tuple[str, ...] = ()
    uncommitted: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    left_out_unlisted: int = 0


def tokens(text: str) -> int:
    """An estimate, at four bytes a token: each model has its own tokenizer."""
    return -(-len(text.encode(errors="replace")) // 4)
