"""Errors that are named apart from their frames: on a line above them, or in the labelled fields of a form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tracewhy.parse.limits import join_message

ERROR_ENDINGS = (
    *("Error", "Exception", "Warning", "Exit", "Interrupt", "Group", "Iteration", "Exist", "Found", "Timeout"),
    *("Failure", "Failed", "Denied", "Expired", "Fault", "Exceeded"),
)
# `RayTaskError(KeyError)` is the name of one class.
_SURE_TYPE = rf"(?:\w++[.\\])*+(?=_?[A-Z])\w*(?:{'|'.join(ERROR_ENDINGS)})(?:\([A-Z]\w*\))?"
_ANY_TYPE = r"(?:\w++[.\\])++\w++|_?[A-Z][a-z\d]++[A-Z]\w*+"
_SAID = r"[*`]*(?:\s*:[*`]*(?:\s+(?P<said>.*)|$)|\((?P<argument>.*)\)$| at /\S*$|\s*$)"
_SURE = re.compile(rf"[\s*`#>-]*+(?P<type>{_SURE_TYPE}){_SAID}")
_LOOSE = re.compile(
    rf"(?:^[\s*`#>-]*+(?=[\w.\\]+: )|(?<=[\]:])\s+(?={_SURE_TYPE}))(?P<type>{_SURE_TYPE}|{_ANY_TYPE}){_SAID}"
)
_ONE_WORD = re.compile(
    r"(?!(?:Note|Output|Logs?|Steps|Result|Actual|Expected|Edit|Update):)(?P<type>[A-Z][a-z\d]+)" + _SAID
)
_MENTION = re.compile(r"(?<![\w.])((?:\w++\.(?=\w))*+[A-Z]\w+(?:Error|Exception))\b(?:'>)?[`*]*(?::\s*(.*)|($))?")
_FIELD = re.compile(
    r"""[\s*_#>|"+-]*+(?:(?P<of>exception|error|exc)[ _.]?)?"""
    r"(?:(?P<type>type|class|name)|(?P<message>message|msg|value|contents|description|reason)|(?(of)|(?!)))"
    r"""[*_"]*\s*(?:[:=|][*_]*\s*(?P<value>.*))?$""",
    re.IGNORECASE,
)
_STACK_LABEL = r"(?:(?:call|error|exception|full|python) ?)?(?:stack(?: ?trace)?|(?:back)?trace(?: ?back)?|details)"
_FILLER = re.compile(
    rf"[\W_]*+(?:(?:{_STACK_LABEL})(?: \(.*\))?|(?<=[`~{{])\w+|\d+ additional frame.*|(?<=[</])\w+>.*)?[\W_]*+$",
    re.IGNORECASE,
)
_TRAILING_LABEL = re.compile(rf"\s(?:{_STACK_LABEL}:|(?<=\n)```\w*)$", re.IGNORECASE)
_LOG_RECORD = re.compile(r"\W?\d{2,4}[-/:]\d\d[-/:]|\W?(?:DEBUG|INFO|WARN)")


@dataclass(frozen=True, slots=True)
class Heading:
    type: str
    message: str
    rows: Sequence[int]  # the positions of the lines that it was read from


def is_label(word: str) -> bool:
    """Whether what a reader took for an error's type only labels a field, as `Message` and `Stacktrace` do."""
    return word.lower() not in ("error", "exception") and bool(_FIELD.match(word) or _FILLER.match(word))


def is_surely_type(word: str) -> bool:
    return bool(_SURE.match(word))


def without_label(message: str) -> str:
    """The message, less a `Stack trace:` or a code fence that only leads to the frames."""
    end = _TRAILING_LABEL.search(message, max(0, len(message) - 40))
    return message[: end.start() if end else None].strip()


def heading_above(texts: Sequence[str], start: int, floor: int, reach: int) -> Heading | None:
    """The nearest `Type: message` above `start`, with at most `reach` lines of other text between."""
    others = 0
    for index in range(start - 1, floor - 1, -1):
        text = texts[index]
        if _FILLER.match(text):
            continue
        match = _SURE.match(text) or (None if others else _LOOSE.search(text[:300]))
        if not (match or others) and _leads_to_frames(texts, index + 1, start):
            match = word if (word := _ONE_WORD.match(text)) and word["said"] and not is_label(word["type"]) else None
        if match:
            end = next((i for i in range(index + 1, start) if _FILLER.match(texts[i])), start)
            said = match["said"] and text[match.start("said") :]
            said = said.rstrip("*`") if said and text.lstrip(" #>-")[0] in "*`" else said
            message = join_message([said or match["argument"] or "", *texts[index + 1 : end]])
            return Heading(match["type"], without_label(message), range(index, end))
        others += 1
        if others > reach or _LOG_RECORD.match(text):
            break
    return None


def _leads_to_frames(texts: Sequence[str], index: int, start: int) -> bool:
    return index == start or texts[index].strip().startswith(("Traceback:", "("))


def mentioned_heading(texts: Sequence[str], start: int, floor: int) -> Heading | None:
    """An error that a dialog's own sentence names just above the frames: `Exception has occurred: KeyError`."""
    above = [index for index in range(floor, start) if not _FILLER.match(texts[index])]
    for index in reversed(above[-3:]):
        if _LOG_RECORD.match(texts[index]):
            break
        if len(mentions := list(_MENTION.finditer(texts[index][:300]))) == 1:
            kind, said, ends_line = mentions[0].groups()
            below = [texts[index + 1]] if index + 1 in above and (said == "" or ends_line == "") else []
            return Heading(kind, join_message([said or "", *below]), ())
    return None


def labelled_heading(texts: Sequence[str], rows: range) -> Heading | None:
    """The error that fields such as `**Exception type:** KeyError` name. A value may stand below its label."""
    kind, message, used = "", "", []
    for index in rows:
        if not (field := _FIELD.match(texts[index])):
            continue
        below = (i for i in range(index + 1, min(index + 5, rows.stop)) if not _FILLER.match(texts[i]))
        row = index if field["value"] else next(below, index)
        value = _unmarked(field["value"] or (texts[row] if row > index else ""))
        named = _SURE.match(value)
        if not field["message"] and (named or (field["of"] and field["type"] and re.fullmatch(_ANY_TYPE, value))):
            kind = named["type"] if named else value
            message = (named and named["said"]) or message
        elif field["message"] or (field["of"] and not field["type"]):
            kind = kind or (named["type"] if named and named["said"] else "")
            message = named["said"] if named and named["said"] and named["type"] == kind else value
        else:
            continue
        used += [index, row]
    return Heading(kind, message, used) if kind else None


def _unmarked(value: str) -> str:
    return re.sub(r"^<(?:class|type) '(.*)'>$|^\"(.*)\",$", r"\1\2", value.strip(" \t*`|"))
