"""Cuts a long input down to the stretches that may hold a trace, so that the rest is only ever searched."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count

from tracewhy.parse import limits
from tracewhy.parse.lines import Line
from tracewhy.parse.unwrap.escapes import strip_terminal_codes

# Something of every trace that survives prefixes and escaping. Each starts with a literal, which `re` finds quickly.
_HINTS = [
    re.compile(pattern)
    for pattern in (
        r"line(?: \d|no\\*\")",
        r"Traceback|Thread [\dx]|Test Failed",
        r"\.[a-zA-Z]{1,6}+(?::\d++(?:\)|:\d|: in |:in |: ?[\w.]*(?:\n|Warning|Error)|, in | \+0x|\n|\\n| in )"
        r"|(?<=_test\.go):|\(\d+\)|#\d|::|(?<=\.py)\\?[\"'],\s+\d)",
        r"#(?:\d+ +0x|0 )",
        r"<(?:testcase|/failure)",
        r"exit status 2",
        r"error TS\d",
        r"-> ",
        r"\)(?:(?<=:\d\))|(?<=:\d\d\)))",
        r"\+-[+-]-",
        r"│",
        r", [A-Z](?<=\d, .)\w* \(",
    )
]
_CONTEXT = 1_000  # characters kept either side of a hint
# Test runners print long stretches of source between frames, and name their tests at the very end.
_READ_WHOLE = ("_ _ _ _", "= FAILURES =", "= ERRORS =", "short test summary", "<testcase", " ● ", "⎯⎯⎯", "\nnot ok ")
_BATCH = 200_000  # characters; enough lines to learn a prefix from, and few enough to stay small


def excerpts(text: Iterable[str], left_out: limits.LeftOut) -> Iterator[list[Line]]:
    blocks = _blocks(text, left_out)
    head: list[str] = []
    size = 0
    for block in blocks:
        head.append(block)
        size += len(block)
        if size > limits.PIECE:
            break
    if size > limits.PIECE and re.match(r"\s*(?:\[\s*)?[\[{] *\n", head[0]):
        # One JSON document, such as a notebook, is of use only in one piece.
        for block in blocks:
            head.append(block)
            size += len(block)
            if size > limits.EXCERPT:
                break
        whole = size <= limits.EXCERPT
    else:
        whole = size <= limits.PIECE
    if whole:
        yield _numbered("".join(head), 1)
    else:
        yield from _around_hints(chain(head, blocks), left_out)


def _blocks(text: Iterable[str], left_out: limits.LeftOut) -> Iterator[str]:
    """The text as runs of whole lines, each ended by a plain newline."""
    rest = ""
    skipping = False
    for piece in text:
        if skipping:
            if "\n" not in piece:
                continue
            piece, skipping = piece[piece.index("\n") :], False
        rest += piece
        # Where there is no newline at all, carriage returns end the lines.
        end = rest.rfind("\n") + 1 or (rest.rfind("\r", 0, -1) + 1 if len(rest) > limits.PIECE else 0)
        if end:
            yield _plain(rest[:end])
            rest = rest[end:]
        elif len(rest) > limits.RAW_LINE:
            rest, skipping = rest[: limits.RAW_LINE], True
            left_out.long_lines += 1
    if rest:
        yield _plain(rest).removesuffix("\n") + "\n"


def _plain(block: str) -> str:
    if "\r" in block:
        block = re.sub(r"\r{1,3}\n", "\n", block) if "\n" in block else block.replace("\r", "\n")
    return strip_terminal_codes(block)


def _numbered(text: str, first: int) -> list[Line]:
    return list(map(Line, count(first), text.removesuffix("\n").split("\n")))


def _around_hints(blocks: Iterable[str], left_out: limits.LeftOut) -> Iterator[list[Line]]:
    batch: list[Line] = []
    size = 0
    number = 1  # of the first line of `block`
    tail = ""  # the unread end of the previous block, which may lead up to a trace in this one
    for block in blocks:
        continues = bool(batch) and not tail
        block = tail + block
        position = 0
        for start, end in _stretches(block, continues or number == 1):
            number += block.count("\n", position, start)
            is_break = bool(batch) and batch[-1].number + 1 != number
            if (is_break and size > _BATCH) or size > limits.EXCERPT:
                left_out.splits += not is_break
                yield batch
                batch, size = [], 0
            elif is_break:
                batch.append(Line(number - 1, ""))
            lines = _numbered(block[start:end], number)
            batch += lines
            size += end - start + 50 * len(lines)
            number += len(lines)
            position = end
        keep = max(position, block.rfind("\n", 0, max(0, len(block) - _CONTEXT)) + 1)
        if len(block) - keep > limits.PIECE:
            keep = len(block)
        number += block.count("\n", position, keep)
        tail = block[keep:]
    yield batch


def _stretches(block: str, from_start: bool) -> list[tuple[int, int]]:
    """The runs of whole lines that lie near a hint, in order."""
    if any(sign in block for sign in _READ_WHOLE):
        return [(0, len(block))]
    hits = [0] if from_start else []
    for hint in _HINTS:
        position = 0
        while match := hint.search(block, position):
            hits.append(match.start())
            position = match.start() + _CONTEXT // 4
    stretches: list[tuple[int, int]] = []
    for hit in sorted(hits):
        start, reached = stretches[-1] if stretches else (0, -1)
        if hit + _CONTEXT < reached:
            continue
        end = block.find("\n", hit + _CONTEXT) + 1 or len(block)
        opening = 0 if hit - _CONTEXT <= max(reached, 0) else block.rfind("\n", 0, hit - _CONTEXT) + 1
        if opening <= reached:
            stretches[-1] = (start, end)
        else:
            stretches.append((opening, end))
    return stretches
