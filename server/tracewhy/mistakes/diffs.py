"""Edits as a unified diff that `git apply` takes in the project's root."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence

from tracewhy.model import Edit
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.workspace import Workspace

_CONTEXT = 3
_BYTE_ORDER_MARK = "\ufeff"


def unified_diff(workspace: Workspace, edits: Sequence[Edit]) -> str:
    """Empty when a patch in UTF-8 cannot describe the file's bytes."""
    parts = []
    for file in dict.fromkeys(edit.file for edit in edits):
        old, own = _saved_lines(workspace, file), [edit for edit in edits if edit.file == file]
        is_secret = text_kind(file) is TextKind.ENVIRONMENT  # a diff would quote its values
        if is_secret or (new := _edited(old, own)) is None:
            return ""
        parts += [f"--- {_quoted('a/' + file)}\n", f"+++ {_quoted('b/' + file)}\n", *_hunks(old, new, own)]
    diff = "".join(parts)
    return "" if re.search("[\udc80-\udcff]", diff) else diff


def edited_bytes(workspace: Workspace, file: str, edits: Sequence[Edit]) -> bytes | None:
    """The file after those of the edits that are in it; None if they do not fit its bytes."""
    lines = _edited(_saved_lines(workspace, file), [edit for edit in edits if edit.file == file])
    return None if lines is None else "".join(lines).encode(errors="surrogateescape")


def _saved_lines(workspace: Workspace, file: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", (workspace.saved(file) or b"").decode(errors="surrogateescape"))


def _edited(lines: list[str], edits: list[Edit]) -> list[str] | None:
    """The file's lines after the edits, each with the ending that it had."""
    text = "".join(lines)
    if re.search(r"\0|\r(?!\n)", text):
        return None
    ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"

    def offset(line: int, column: int) -> int:
        return sum(map(len, lines[: line - 1])) + column + (line == 1 and text.startswith(_BYTE_ORDER_MARK))

    for edit in sorted(edits, key=lambda edit: edit.span, reverse=True):
        start, end = offset(edit.span.line, edit.span.column), offset(edit.span.end_line, edit.span.end_column)
        if text[start:end].replace("\r\n", "\n") != edit.old_text:
            return None
        text = text[:start] + edit.new_text.replace("\n", ending) + text[end:]
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _hunks(old: list[str], new: list[str], edits: list[Edit]) -> Iterator[str]:
    # Only the stretch around the edits is compared, since files can be long.
    first = max(min(edit.span.line for edit in edits) - 1 - _CONTEXT, 0)
    after = max(len(old) - max(edit.span.end_line for edit in edits) - _CONTEXT, 0)
    old, new = old[first : len(old) - after], new[first : len(new) - after]
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{first + old_start + 1},{old_end - old_start} +{first + new_start + 1},{new_end - new_start} @@\n"
        for kind, start, end, added_start, added_end in group:
            signed = [(" " if kind == "equal" else "-") + line for line in old[start:end]]
            signed += ["+" + line for line in new[added_start:added_end] if kind != "equal"]
            yield from (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in signed)


def _quoted(path: str) -> str:
    """As git writes a path in a patch's header."""
    if not re.search(r'["\\\x00-\x1f]', path):
        return path + "\t" * (" " in path)
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda found: f"\\{ord(found[0]):03o}", path) + '"'
