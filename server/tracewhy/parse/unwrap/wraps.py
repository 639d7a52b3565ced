"""Line breaks that a terminal or a mail program added, and those that a paste lost."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from tracewhy.parse.lines import Line, lines_with, text_at
from tracewhy.parse.unwrap.escapes import split

_WHOLE_FRAME = re.compile(
    r'File "[^"]+", line \d+,? in \S+|\bat \S.*(?:[\w>]\)|:\d+:\d+|:line \d+)(?: \{|,)?$|\.\w+:\d+(?::in .*|: in \S+| \+0x\w+|:\d+)?$'
    r"|:\d+:\d+\)$|\.php\(\d+\): .*\)$| line \d+\.?$"
)
_NEW_LINE = re.compile(
    r"\s*(?:\| +)?(?:File \"|Traceback \(|at \S+ ?\(|at \S+:\d|#\d+ |Caused by: |E   |from \S+:\d)|(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception): "
)
_RULE = re.compile(r"(?:={3}.*={3}|_+ .* _+ ?|[-=_*!⎯─]{3}.*[-=_*!⎯─]{3}|[│╭╰].*[│╮╯]|.*\[ *\d+%\])$")
_CARETS = re.compile(r"\s+[~^]+$")
_CUT_RULE = re.compile(r"([=_-])\1\1\n\1+")
_TYPE_NAME = re.compile(r"(?:Error|Exception)[:)]")
_OPEN_PATH = re.compile(r"(?:File \"|\b(?:at|from|in) |^\s|^/|^[A-Za-z]:|#\d+ |@).*[/\\]\S*$")
_NARROWEST = 40
_TERMINAL_WIDTHS = (80, 100, 120, 132)
_SAMPLE = 30

_MAY_BE_WRAPPED = [
    re.compile(pattern)
    for pattern in (
        r'File(?! "[^"\n]{1,300}", line \d+, in \S)',
        r"Traceback(?! \(most recent call last\))",
        r"above ",
        r"at(?<!\Sat)\s",
        r"from(?<!\Sfrom)\s",
        r"#\d",
        r"❯",
        r"\n(?:[(=]|in |line |called at |(?<= in\n)|(?<= line\n)|(?<=--->\n)|(?<= called\n)|\w+ .{0,60}\([A-Z])",
    )
]
_MAY_RUN_ON = [
    re.compile(r'", line \d+(?:, in \S+)? +\S'),
    re.compile(r"call last\): +File"),
    re.compile(r" at .{1,400}? at "),
]
_OPENED = re.compile(
    r'(?:^|\s)(?:File(?: "[^"]*(?:",?(?: line(?: \d+,?(?: in)?)?)?)?)?|Traceback(?: \(most(?: recent(?: call)?)?)?)$'
)
_PYTHON_FRAME = re.compile(r'File "[^"]+", line \d+(?:,? in \S.*)?$|Traceback \(most recent call last\):?$')
_OPENED_AT = re.compile(r"\s*(?:(?:at|from|❯)(?: .*)?|#\d+(?: +(?!\d+\.\d).*)?)$")
_WHOLE_AT = re.compile(
    r"\s*(?:at \S.*(?:[^\s(]\)|\w ?\(\)|:\d+|:line \d+)(?: \{|,| ~?\[.*\])?|from .*:\d+(?::in [`'].*')?|❯ .*:\d+"
    r"|#\d+ .*(?::\d+|\+0x\w+\)|\{main\}|(?:\)|\]): \S.*\)|from \S+))\s*$"
)
_CONTINUES_AT = re.compile(r"\s*(?:in (?:\S.*:(?:line )?\d+|$)|\[0x\w+\] in|at \S+:\d+$)")
# A line that ends with one of these words, before one that opens with a place, was wrapped there.
_DANGLING = (" at", " in", " line", " --->", " called")
_AWAITED = re.compile(
    r"(?:at )?[^\s:]*\.\w+(?:[:#]\d| (?:on )?line\b|$)|[A-Za-z]:\\|\d+\.?$|\w+:[A-Z]|[\w.]+Exception: "
)
_TAIL = re.compile(r"line \d+\.?$|in [^\s:]+\.php:\d+$|in \w+:[A-Z]\S*$|called at \S+")
_RUBY_HEAD = re.compile(r"\S+:\d+:in [`'].+': ")
_RUBY_TYPE = re.compile(r"\([A-Z][\w:]*\)$")
_CHAIN = re.compile(r"\s*(?:The above exception was the|During handling of the above)\b.*[^:\s]\s*$")

_RUN_ON = re.compile(r'(?<=\S)(?=\s+File "[^"]{1,300}", line \d+)')
_RUN_ON_AT = re.compile(
    r"(?<=\S)(?=\s+at (?:async |new )?[^\s(]{1,300}(?: ?\([^()]{0,300}(?::\d+|Method|Source|>)\)|:\d+:\d+))"
)
_RUN_ON_SOURCE = re.compile(r'(\s*File "[^"]+", line \d+, in (?:<\w+>|\w+))\s+(?!template code|\')(\S.*)')
_RUN_ON_ERROR = re.compile(r"(?<=\S)\s+(?=(?:\w+\.)*[A-Z]\w*(?:Error|Exception): )")


def rejoin_hard_wraps(lines: list[Line], text: str) -> list[Line] | None:
    """Undo a cut at a fixed column, which shows as lines of one length that end in the middle of something."""
    lengths = Counter([len(line.text) for line in lines])
    longest = max(lengths, default=0)
    commonest = max((width for width in lengths if width >= 60), key=lengths.__getitem__, default=0)
    for width in dict.fromkeys((longest, *_TERMINAL_WIDTHS, commonest)):
        if width in lengths and _NARROWEST <= width <= 400:
            at_width = [index for index, line in enumerate(lines[:-1]) if len(line.text) == width]
            sample = [index for index in at_width[:_SAMPLE] if _may_continue(lines, index)]
            cuts = sum(_completes_something(lines, index, width) for index in sample)
            if cuts >= (1 if width == longest or width in _TERMINAL_WIDTHS else 2) or (
                width == longest and _is_solid(lines, sample)
            ):
                return _joined_after(lines, [index for index in at_width if _may_continue(lines, index)])
    return None


def _joined_after(lines: list[Line], full: list[int]) -> list[Line]:
    continued = set(full)
    groups: list[list[Line]] = []
    for index, line in enumerate(lines):
        if index - 1 in continued:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Line(group[0].number, "".join(line.text for line in group)) for group in groups]


def _may_continue(lines: list[Line], index: int) -> bool:
    text, following = lines[index].text, lines[index + 1].text
    if _CUT_RULE.fullmatch(f"{text[-3:]}\n{following}") and len(following) < len(text):
        return True
    if not following or _is_rule(text) or _NEW_LINE.match(following):
        return False
    if _CARETS.match(following) and text.strip(" ~^|") and len(following) > 12:
        return False
    shape = re.sub(r"\d", "0", text[:8])
    if text.startswith("> ") and following.startswith(">"):
        return False
    if shape.strip() and shape == re.sub(r"\d", "0", following[:8]) and text.strip(" ~^"):
        return False  # both lines carry the prefix, so any wrap lies inside it
    return not (_WHOLE_FRAME.search(text) and re.match(r"\s\s|\t|[\w.*()/]+\(.*\)$", following))


def _is_rule(text: str) -> bool:
    """Whether the line was drawn to fill the width."""
    return bool(_RULE.match(text)) and not (text[0] in "╭╰" and text[-1] == "─")


def _completes_something(lines: list[Line], index: int, width: int) -> bool:
    text = lines[index].text
    following = lines[index + 1].text
    if _CUT_RULE.fullmatch(f"{text[-3:]}\n{following}") or (text.startswith("╭") and following.endswith("╮")):
        return True
    name = _TYPE_NAME.search(text[-12:] + following[:12])
    if (name and name.start() < 12 < name.end()) or (
        "." in text[-12:] and re.match(r"[a-z]\w*(?:Error|Exception): ", following)
    ):
        return True
    if following.startswith(("  ", "\t")):
        return False
    if len(following) == width:
        following += text_at(lines, index + 2)
    if _WHOLE_FRAME.search(following) and (_WHOLE_FRAME.search(text) or not _OPEN_PATH.search(text)):
        return False
    if _WHOLE_FRAME.search(text) and not re.fullmatch(r"(?!(?:pass|raise|yield|return|\w+:)$)[a-z_\d>:]+", following):
        return False
    # A break between words is a word wrap, which dropped a space.
    if re.search(r'(?:",|\d,| in| line|File| at)$', text) and following[0] != " ":
        return False
    return not re.match(r"\(\S+:\d|line \d|in \S", following) and bool(_WHOLE_FRAME.search(text + following))


def _is_solid(lines: list[Line], full: list[int]) -> bool:
    """Whether some line was cut several times in a row."""
    runs = [first for first, second in pairwise(full) if second == first + 1]
    return any(
        second == first + 1 and "\\n" in lines[first].text + lines[second].text for first, second in pairwise(runs)
    ) or (len(full) >= 3 and all(lines[index].text.startswith('{"') or index - 1 in full for index in full[:20]))


def rejoin_word_wraps(lines: list[Line], text: str) -> list[Line] | None:
    """Join a line that opens a frame with those that complete it."""
    rejoined: list[Line] = []
    done = 0
    for index in lines_with(text, _MAY_BE_WRAPPED):
        if index >= done and (found := _completion(lines, index + 1, lines[index].text.rstrip())):
            rejoined += [*lines[done:index], Line(lines[index].number, found[0])]
            done = found[1]
    return rejoined + lines[done:] if done else None


def _completion(lines: list[Line], index: int, text: str) -> tuple[str, int] | None:
    if len(text) > 1000:
        return None
    if ("File" in text or "Traceback" in text) and _OPENED.search(text):
        return _complete_python(lines, index, text)
    if "above" in text and _CHAIN.match(text) and text_at(lines, index).rstrip().endswith(("exception:", "occurred:")):
        return f"{text} {lines[index].text.strip()}", index + 1
    following = text_at(lines, index)
    if len(text) >= 30 and text.endswith(_DANGLING) and _AWAITED.match(following):
        return f"{text} {following.strip()}", index + 1
    if len(text) >= 45 and following.startswith(("in ", "line ", "called at ")) and _TAIL.match(following):
        return f"{text} {following}", index + 1
    if (
        _RUBY_HEAD.match(text)
        and not _RUBY_TYPE.search(text)
        and _RUBY_TYPE.search(following)
        and ":in " not in following
    ):
        return f"{text} {following}", index + 1
    if text.startswith("===") and not text.endswith("=") and following.startswith("===") and not following.strip("="):
        return f"{text} {following}", index + 1
    if not _OPENED_AT.match(text):
        return None
    is_closed = text.count("(") <= text.count(")")
    if (
        is_closed
        and _WHOLE_AT.match(text)
        and not (text.endswith(")") and not re.search(r":\d+\)$", text) and _CONTINUES_AT.match(text_at(lines, index)))
    ):
        return None
    for end in range(index, min(index + 4, len(lines))):
        part = lines[end].text.strip()
        if not part or (_OPENED_AT.match(part) and not text.lstrip().startswith("#")) or part.startswith("#"):
            break
        text += part if _is_mid_word(text, part) else f" {part}"
        if (
            text.count("(") <= text.count(")")
            and _WHOLE_AT.match(text)
            and re.search(r":(?:line )?\d|Native Method|Unknown Source|<anonymous>|\(\d+\):|\+0x", text)
        ):
            return text, end + 1
    return None


def _complete_python(lines: list[Line], index: int, text: str) -> tuple[str, int] | None:
    best = None
    for end in range(index, min(index + 5, len(lines))):
        part = lines[end].text.strip()
        if (
            not part
            or part.startswith('File "')
            or (text[-1].isdigit() and text.count('"') == 2 and not re.match(r",|in |\d+,", part))
        ):
            break
        in_path = text.count('"') % 2 == 1
        glued = part[0] == "," or (in_path and _is_mid_word(text, part)) or (text[-1].isdigit() and part[0].isdigit())
        text += part if glued else f" {part}"
        if _PYTHON_FRAME.search(text):
            best = text, end + 1
        if not _OPENED.search(text):
            break
    return best


def _is_mid_word(text: str, part: str) -> bool:
    """Whether the break fell inside a path or a name. Spaces in paths mostly stand before a capital, as on Windows."""
    last = text.rsplit(None, 1)[-1]
    if "\\" in last and part[0].isupper() and last[-1].isalpha():
        return False
    if part[0] in "([" or re.match(r"(?:in|at|line)\b(?![-./])", part) or last.endswith((":line", ",", ")", ":in")):
        return False
    return "/" in last or "\\" in last or (len(last) > 30 and "." in last) or '"' in last


def split_run_ons(lines: list[Line], text: str) -> list[Line] | None:
    """Put each frame on a line of its own where the newlines were turned into spaces."""
    result: list[Line] = []
    done = 0
    for index in lines_with(text, _MAY_RUN_ON):
        line = lines[index]
        parts = line.text
        if '", line ' in parts and not parts.lstrip().startswith(("E ", "<", "{")):
            parts = _python_lines(parts)
        elif "eval at" not in parts and len(frames := _RUN_ON_AT.split(parts)) > 2:
            parts = "\n".join(frames)
        if "\n" in parts:
            result += lines[done:index] + split(line, parts)
            done = index + 1
    return result + lines[done:] if done else None


def _python_lines(text: str) -> str:
    parts = _RUN_ON.split(text) if text.count('File "') > 1 or "call last):" in text else [text]
    if len(parts) > 1 and not parts[0].strip("|> "):
        parts[:2] = [parts[0] + parts[1]]
    for index, part in enumerate(parts):
        if run_on := _RUN_ON_SOURCE.match(part):
            parts[index] = run_on[1] + _RUN_ON_ERROR.sub("\n", f"\n    {run_on[2]}", count=1)
    return "\n".join(parts)
