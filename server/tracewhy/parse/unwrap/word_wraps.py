"""Line breaks that a mail program or an editor put between words. Only those inside a frame or a heading matter."""

from __future__ import annotations

import re

from tracewhy.parse.lines import Line, lines_with, text_at

_MAY_BE_WRAPPED = [
    re.compile(pattern)
    for pattern in (
        r'File(?! "[^"\n]{1,300}", line \d+, in \S)',
        r"Traceback(?! \(most recent call last\))",
        r"above ",
        r"Caused by:\n",
        r"at(?<!\Sat)\s",
        r"from(?<!\Sfrom)\s",
        r"#\d",
        r"❯",
        r"\n(?:[(=]|in |line |called at |(?<= in\n)|(?<= line\n)|(?<=--->\n)|(?<= called\n)|\w+ .{0,60}\([A-Z])",
    )
]
_WIDEST = 500

_OPEN_PYTHON = re.compile(
    r'(?:^|\s)(?:File(?: "[^"]*(?:",?(?: line(?: \d+,?(?: in)?)?)?)?)?|Traceback(?: \(most(?: recent(?: call)?)?)?)$'
)
_WHOLE_PYTHON = re.compile(r'File "[^"]+", line \d+(?:,? in \S.*)?$|Traceback \(most recent call last\):?$')

_OPEN_FRAME = re.compile(r"\s*(?:(?:at|from|❯)(?: .*)?|#\d+(?: +(?!\d+\.\d).*)?)$")
_WHOLE_FRAME = re.compile(
    r"\s*(?:at \S.*(?:[^\s(]\)|\w ?\(\)|:\d+(?: in \S+)?|:line \d+)"
    r"(?: \{|,| ~?\[.*\])?|from .*:\d+(?::in [`'].*')?|❯ .*:\d+"
    r"|#\d+ .*(?::\d+|\+0x\w+\)|\{main\}|(?:\)|\]): \S.*\)|from \S+))\s*$"
)
_HAS_PLACE = re.compile(r":(?:line )?\d|Native Method|Unknown Source|<anonymous>|\(\d+\):|\+0x")
_LATE_PLACE = re.compile(r"\s*(?:in (?:\S.*:(?:line )?\d+|$)|\[0x\w+\] in|at \S+:\d+$)")

# The start of a wrapped line, and the start of its rest.
_HALVES = [
    (re.compile(first), re.compile(second))
    for first, second in (
        (r"\s*(?:The above exception was|During handling of the above) .*[^:]$", r".*(?:exception|occurred):\s*$"),
        (
            r".{26,} (?:at|in|line|--->|called)$",
            r"(?:at )?[^\s:]*\.\w+(?:[:#]\d| (?:on )?line\b|$)|[A-Za-z]:\\|\d+\.?$|\w+:[A-Z]|[\w.]+Exception: ",
        ),
        (r".{45}", r"line \d+\.?$|in [^\s:]+\.php:\d+$|in \w+:[A-Z]\S*$|called at \S+"),
        (r"(?!.*\([A-Z][\w:]*\)$)\S+:\d+:in [`'].+': ", r"(?!.*:in ).*\([A-Z][\w:]*\)$"),
        (r"\s*Caused by:$", r"\s*(?:[a-z_][\w$]*\.)+[A-Z][\w$]*(?::|$)"),  # Gradle breaks it at any width
        (r"===.*[^=]$", r"={3,}$"),
    )
]

Joined = tuple[str, int]  # the whole line, and how many of the following lines went into it


def rejoin_word_wraps(lines: list[Line], text: str) -> list[Line] | None:
    rejoined: list[Line] = []
    done = 0
    for index in lines_with(text, _MAY_BE_WRAPPED):
        if index < done or len(lines[index].text) > _WIDEST:
            continue
        following = [each if len(each := text_at(lines, index + step)) <= _WIDEST else "" for step in range(1, 6)]
        if found := _whole(lines[index].text.rstrip(), following):
            rejoined += [*lines[done:index], Line(lines[index].number, found[0])]
            done = index + 1 + found[1]
    return rejoined + lines[done:] if done else None


def _whole(text: str, following: list[str]) -> Joined | None:
    if ("File" in text or "Traceback" in text) and _OPEN_PYTHON.search(text):
        return _whole_python_line(text, following)
    if any(first.match(text) and second.match(following[0]) for first, second in _HALVES):
        return f"{text} {following[0].strip()}", 1
    return _whole_frame(text, following) if _OPEN_FRAME.match(text) else None


def _whole_python_line(text: str, following: list[str]) -> Joined | None:
    best = None
    for count, part in enumerate(map(str.strip, following), 1):
        in_path = text.count('"') % 2 == 1
        after_number = text[-1].isdigit() and not in_path
        if not part or part.startswith('File "') or (after_number and not re.match(r",|in |\d+,", part)):
            break
        is_glued = part[0] == "," or (in_path and _is_mid_word(text, part)) or (after_number and part[0].isdigit())
        text += part if is_glued else f" {part}"
        if _WHOLE_PYTHON.search(text):
            best = text, count
        if not _OPEN_PYTHON.search(text):
            break
    return best


def _whole_frame(text: str, following: list[str]) -> Joined | None:
    lacks_place = text.endswith(")") and not re.search(r":\d+\)$", text)
    if _is_whole(text) and not (lacks_place and _LATE_PLACE.match(following[0])):
        return None
    is_numbered = text.lstrip().startswith("#")  # such a frame has an `at` of its own
    for count, part in enumerate(map(str.strip, following), 1):
        if not part or part.startswith("#") or (_OPEN_FRAME.match(part) and not is_numbered):
            break
        text += part if _is_mid_word(text, part) else f" {part}"
        if _is_whole(text) and _HAS_PLACE.search(text):
            return text, count
    return None


def _is_whole(text: str) -> bool:
    return text.count("(") <= text.count(")") and bool(_WHOLE_FRAME.match(text))


def _is_mid_word(text: str, part: str) -> bool:
    """Whether the break fell inside a path or a name. Spaces in paths mostly stand before a capital, as on Windows."""
    last = text.rsplit(None, 1)[-1]
    if "\\" in last and part[0].isupper() and last[-1].isalpha():
        return False
    if part[0] in "([" or re.match(r"(?:in|at|line)\b(?![-./])", part) or last.endswith((":line", ",", ")", ":in")):
        return False
    return "/" in last or "\\" in last or (len(last) > 30 and "." in last) or '"' in last
