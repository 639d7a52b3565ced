"""Line breaks that a terminal added at a fixed column."""

from __future__ import annotations

import re
from collections import Counter

from tracewhy.parse.lines import Line, text_at

_WHOLE_FRAME = re.compile(
    r'File "[^"]+", line \d+,? in \S+'
    r"|\bat \S.*(?:[\w>]\)|:\d+:\d+|:line \d+)(?: \{|,)?$"
    r"|\.\w+:\d+(?::in .*|: in \S+| \+0x\w+|:\d+)?$"
    r"|:\d+:\d+\)$|\.php\(\d+\): .*\)$| line \d+\.?$"
)
_NEW_LINE = re.compile(
    r"\s*(?:\| +)?(?:File \"|Traceback \(|at \S+ ?\(|at \S+:\d|#\d+ |Caused by: |E   |from \S+:\d)"
    r"|(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception): "
)
_FILLS_WIDTH = re.compile(r"(?:_+ .* _+ ?|[-=_*!⎯─]{3}.*[-=_*!⎯─]{3}|[│╭╰].*[│╮╯]|.*\[ *\d+%\])$")
_CARETS = re.compile(r"\s+[~^]+$")
_CUT_RULE = re.compile(r"([=_-])\1\1\n\1+")
_TYPE_ENDING = re.compile(r"(?:Error|Exception)[:)]")
_REST_OF_TYPE = re.compile(r"[a-z]\w*(?:Error|Exception): ")
_REST_OF_FRAME = re.compile(r"(?!(?:pass|raise|yield|return|\w+:)$)[a-z_\d>:]+")
_OPEN_PATH = re.compile(r"(?:File \"|\b(?:at|from|in) |^\s|^/|^[A-Za-z]:|#\d+ |@).*[/\\]\S*$")
_OPEN_TAG = re.compile(r"<(?:testsuites?|testcase|failure|error) [^<>]*$")
_WIDTHS = range(40, 400)
_TERMINAL_WIDTHS = (80, 100, 120, 132)
_SAMPLE = 30  # lines of one width that are examined


def rejoin_hard_wraps(lines: list[Line], text: str) -> list[Line] | None:
    """The cut shows as lines of one length, some of which end in the middle of a frame or a name."""
    widths = [len(line.text) for line in lines]
    lengths = Counter(widths)
    longest = max(lengths, default=0)
    commonest = max((width for width in lengths if width >= 60), key=lengths.__getitem__, default=0)
    for width in dict.fromkeys((longest, *_TERMINAL_WIDTHS, commonest)):
        if width not in lengths or width not in _WIDTHS:
            continue
        full = [index for index, length in enumerate(widths[:-1]) if length == width]
        sample = [index for index in full[:_SAMPLE] if _may_continue(lines[index].text, lines[index + 1].text)]
        needed = 1 if width == longest or width in _TERMINAL_WIDTHS else 2
        if sum(_was_cut(lines, index) for index in sample) >= needed or (
            width == longest and _are_records(lines, sample)
        ):
            return _joined_after(lines, {i for i in full if _may_continue(lines[i].text, lines[i + 1].text)})
    return None


def _joined_after(lines: list[Line], cut: set[int]) -> list[Line]:
    groups: list[list[Line]] = []
    for index, line in enumerate(lines):
        if index - 1 in cut:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Line(group[0].number, "".join(line.text for line in group)) for group in groups]


def _may_continue(text: str, following: str) -> bool:
    """False for a line that only happens to be as long as the terminal is wide."""
    if not following or len(following) > len(text):
        return False
    if _CUT_RULE.fullmatch(f"{text[-3:]}\n{following}") and len(following) < len(text):
        return True
    if _FILLS_WIDTH.match(text) or _NEW_LINE.match(following) or _share_a_prefix(text, following):
        return False
    if _CARETS.match(following) and text.strip(" ~^|") and len(following) > 12:
        return False
    return not (_WHOLE_FRAME.search(text) and re.match(r"\s\s|\t|[\w.*()/]+\(.*\)$", following))


def _share_a_prefix(text: str, following: str) -> bool:
    """If so, any wrap lies inside the prefix and is undone once that is off."""
    if text.startswith("> "):
        return following.startswith(">")
    shape = re.sub(r"\d", "0", text[:8])
    return bool(shape.strip(" ~^")) and shape == re.sub(r"\d", "0", following[:8])


def _was_cut(lines: list[Line], index: int) -> bool:
    text, following = lines[index].text, lines[index + 1].text
    if _CUT_RULE.fullmatch(f"{text[-3:]}\n{following}") or (text.startswith("╭") and following.endswith("╮")):
        return True
    if _OPEN_TAG.search(text) and (not text.endswith('"') or following[0] in " />"):
        return len(text) % 4 == 0 or len(following) == len(text)
    ending = _TYPE_ENDING.search(text[-12:] + following[:12])
    if (ending and ending.start() < 12 < ending.end()) or ("." in text[-12:] and _REST_OF_TYPE.match(following)):
        return True
    if len(following) == len(text):
        following += text_at(lines, index + 2)[: len(text)]
    return _completes_frame(text, following)


def _completes_frame(text: str, following: str) -> bool:
    if following.startswith(("  ", "\t")):
        return False
    if _WHOLE_FRAME.search(text):
        return bool(_REST_OF_FRAME.fullmatch(following) and _WHOLE_FRAME.search(text + following))
    if _WHOLE_FRAME.search(following) and not _OPEN_PATH.search(text):
        return False
    # A break between words is a word wrap, which dropped a space.
    ends_word = re.search(r'(?:",|\d,| in| line|File| at)$', text) and following[0] != " "
    opens_word = re.match(r"\(\S+:\d|line \d|in \S", following)
    return not ends_word and not opens_word and bool(_WHOLE_FRAME.search(text + following))


def _are_records(lines: list[Line], cut: list[int]) -> bool:
    """Whether the lines are pieces of JSON records, or of one long escaped line."""
    if len(cut) < 3:
        return False
    if all(lines[index].text.startswith('{"') or index - 1 in cut for index in cut) and lines[cut[0]].text[0] == "{":
        return True
    return any(index - 1 in cut and index + 1 in cut and "\\n" in lines[index].text for index in cut)
