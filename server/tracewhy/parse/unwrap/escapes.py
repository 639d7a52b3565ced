"""Characters that stand for others: colour codes, typographic quotes, entities, links and escaped newlines."""

from __future__ import annotations

import html
import re

from tracewhy.parse.lines import Line, lines_with

_TERMINAL_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78MK])?"
)
# A Windows console moves the cursor where the program printed a newline or spaces. A far column continues a line.
_CURSOR_MOVE = re.compile(r"\x1b\[(?:\d{0,4}E|\d{1,4}(?:;(?P<column>[1-3]?\d))?[Hf]|(?P<right>\d{0,3})C)")
# Colour codes whose escape character was spelled out or replaced on the way.
_SPELLED_CODE = re.compile(r"(?:\\{1,4}(?:x1[bB]|u001[bB]|033|e)|#033|#x1B|\^\[|[␛←\ufffd])\[[\d;]{0,32}[mK]")
_BARE_CODE = re.compile(r"\[\d{1,2}(?:;\d{1,3}){0,8}m")
_ODD_CHARACTER = re.compile("[\0\r\x07\x08\xa0\u2007\u202f\u200b\u2060\ufeff\u2028\x85“”„‘’]")
_PLAIN = str.maketrans(
    dict.fromkeys("\xa0\u2007\u202f", " ")
    | dict.fromkeys("\0\x07\x08\u200b\u2060\ufeff", "")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\r\u2028\x85", "\n")
)
_HTML_SIGN = re.compile(
    r"<pre>|File &(?:quot|#34);|, in &lt;|&nbsp;|&lt;anonymous&gt;|<br ?/?>\s*(?:File |at )|<a href='"
)
_TAG = re.compile(r"</?(?:a|b|pre|code|span|div|p|font)(?: [^<>]{0,500})?>")
_BREAK = re.compile(r"<br ?/?>")
_ESCAPED_TRACE = re.compile(
    r"\\n(?:\\t|[ |]){0,40}(?:File \\*[\"']|at \S|from \S+:\d|#\d+ |goroutine \d|E   |stack (?:back)?trace)"
    r"|\\n\\t\S{1,300}:\d|\(most recent call last\):?\\+[nr]|, line \d+, in [^\s\\]{1,200}\\+n"
    r"|\\n(?:\\t| ){0,40}(?:[^\s\\]{0,200}@[^\s\\]{1,200}:\d|Stacktrace:|CallStack |note: run with"
    r"|stack: \|)|\\n\\t.{1,200} called at"
)
_ESCAPE = re.compile(r"\\(?:r\\n|u[0-9a-fA-F]{4}|[nrt\"'\\/])")
_ESCAPES = {"n": "\n", "r": "\n", "r\\n": "\n", "t": "\t"}
_SYSLOG_HEAD = re.compile(r".{0,120}?\d\d:\d\d:\d\d\S{0,20} \S{1,80} [^\s:]{1,80}: ")
_OCTAL = re.compile(r"#0(11|12|15|33)")
# Markdown, Slack, Jira and plain-text mail, in that order.
_LINK = re.compile(
    r"\[(?P<a>[^\s\[\]]{1,300})\]\((?P<to_a>[a-z-]+:[^\s()]{1,600})\)"
    r"|<(?P<to_b>https?://[^\s|<>]{1,600})\|(?P<b>[^\s<>]{1,300})>"
    r"|\[(?P<c>[^\s\[\]|]{1,300})\|(?P<to_c>https?://[^\s\]]{1,600})\]"
    r"| ?<(?P<to_d>https?://[^\s|<>]{1,600})>"
)
_LINK_SIGNS = [re.compile(r"\]\([a-z-]+:"), re.compile(r"http(?<=[<|]http)")]
_HOLDS_FRAME = re.compile(r'File "|^\s*(?:at|from|#\d+) \S')
_QUOTE = re.compile(r"""\\.|["']""")
_RECORD_TAIL = re.compile(r"[\])};]*\s*(?:$|,|(?<=\s)(?:[\w.@-]+=|[\[{]))")
_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """No output could encode a lone surrogate, which JSON and Python's own strings may hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def strip_terminal_codes(text: str) -> str:
    """A move to another row becomes a carriage return, which splits the line later and keeps its number."""
    if "\x1b" not in text:
        return text
    moved, moves = _CURSOR_MOVE.subn(_as_white_space, text)
    plain = _TERMINAL_CODE.sub("", moved)
    return re.sub(r"(?m)^\r+", "", plain) if moves else plain


def _as_white_space(move: re.Match[str]) -> str:
    return "\r" + " " * (int(move["column"] or 1) - 1) if move["right"] is None else " " * int(move["right"] or 1)


def clean_characters(lines: list[Line], text: str) -> list[Line] | None:
    has_codes = "\x1b" in text or ("m" in text and "[" in text and _has_spelled_codes(text))
    is_html = (
        ("&" in text or "<br" in text or "<a " in text or "<pre>" in text)
        and "<testcase" not in text
        and _HTML_SIGN.search(text)
    )
    is_odd = any(c in text for c in "\0\r\x07\x08") if text.isascii() else _ODD_CHARACTER.search(text)
    if not (has_codes or is_html or is_odd):
        return None
    bare_codes = "[0m" in text or "[39m" in text
    cleaned = []
    for line in lines:
        plain = line.text
        if has_codes:
            plain = _SPELLED_CODE.sub("", strip_terminal_codes(plain))
            plain = _BARE_CODE.sub("", plain) if bare_codes else plain
        if is_html:
            plain = html.unescape(_TAG.sub("", _BREAK.sub("\n", plain)))
        if not plain.lstrip().startswith('{"'):  # a straightened quote would break the record
            plain = plain.rstrip("\r").replace("\r\n", "\n").translate(_PLAIN)
        cleaned += split(line, plain)
    return cleaned if cleaned != lines else None


def _has_spelled_codes(text: str) -> bool:
    return any(reset in text for reset in ("[0m", "[39m", "[00m", "[m"))


def remove_links(lines: list[Line], text: str) -> list[Line] | None:
    """Chat takes `rates.py` for a host and links it. A link that a person made is kept, unless it is in a frame."""
    if not (indexes := lines_with(text, _LINK_SIGNS)):
        return None
    plain = list(lines)
    for index in indexes:
        plain[index] = Line(lines[index].number, _without_links(lines[index].text))
    return plain if plain != lines else None


def _without_links(text: str) -> str:
    in_frame = bool(_HOLDS_FRAME.search(text))

    def label(link: re.Match[str]) -> str:
        target = link["to_a"] or link["to_b"] or link["to_c"] or link["to_d"]
        shown = link["a"] or link["b"] or link["c"] or ""
        name = re.sub(r"^\w+:(?://)?|/$", "", target).lower()
        before = text[max(0, link.start() - len(name) - 1) : link.start()]
        is_automatic = (shown or before).lower().replace("\\", "").removesuffix("/").endswith(name)
        if is_automatic or (in_frame and shown):
            return shown.replace("\\_", "_")
        return link[0].replace(f"<{target}>", target) if in_frame else link[0]

    return _LINK.sub(label, text)


def opening_quote(text: str) -> int | None:
    """Where a field's quoted value opens, if the text ends before the value does."""
    start = None
    for quote in _QUOTE.finditer(text):
        if start is not None:
            start = None if quote[0] == text[start] else start
        elif len(quote[0]) == 1 and re.search(r"(?:^|[=:,(\[] ?)b?$", text[max(0, quote.start() - 4) : quote.start()]):
            start = quote.start()
    return start


def closing_quote(text: str, mark: str) -> int | None:
    """Where the value ends: at a quote that pairs with none before it, and that only the rest of a record follows."""
    quotes = [quote.start() for quote in _QUOTE.finditer(text) if quote[0] == mark]
    return next((position for position in quotes[::2] if _RECORD_TAIL.match(text, position + 1)), None)


def expand_escapes(lines: list[Line], text: str) -> list[Line] | None:
    """Restore the newlines of a trace that was logged as one line: a quoted string, or syslog's octal codes."""
    if "#01" not in text and not ("\\n" in text and _ESCAPED_TRACE.search(text)):
        return None
    expanded = []
    for line in lines:
        if "#012" in line.text or "#011" in line.text:
            expanded += split(line, _from_syslog(line.text))
        elif "\\n" in line.text and _ESCAPED_TRACE.search(line.text) and not _is_quoted_in_a_trace(line.text):
            expanded += split(line, _from_string(line.text))
        else:
            expanded.append(line)
    return expanded if expanded != lines else None


def _from_syslog(text: str) -> str:
    """The record's lines, with syslog's head, which only the first of them has, on a line of its own."""
    text = _OCTAL.sub(lambda match: chr(int(match[1], 8)), text)
    first, newline, rest = text.partition("\n")
    heads = _heads(first)
    own = len(heads) - len(_heads(rest.partition("\n")[0]))
    return f"{text[: heads[own - 1]]}\n{text[heads[own - 1] :]}" if newline and own > 0 else text


def _heads(text: str) -> list[int]:
    ends = [0]
    while len(ends) < 4 and (head := _SYSLOG_HEAD.match(text, ends[-1])):
        ends.append(head.end())
    return ends[1:]


def _is_quoted_in_a_trace(text: str) -> bool:
    """An assertion about a traceback, or a variable that holds one, is not a failure of its own."""
    return bool(re.match(r"\s*(?:E\s|>?\s*assert |\w+ += |FAILED |AssertionError|\{\"tracewhy)", text))


def _from_string(text: str) -> str:
    if re.search(r"[A-Za-z]:\\[^\\n]", text):
        # The backslashes of Windows paths were not doubled, so only those outside the paths are escapes.
        parts = re.split(r"([A-Za-z]:\\(?!n\s)[^\"':]{1,300}[\"':])", text)
        return "".join(part if index % 2 else unescape(part) for index, part in enumerate(parts))
    # A list of lines, as `traceback.format_exception` gives, quotes each in its own way.
    text, joints = re.subn(r"\\n['\"], ['\"]", r"\\n", text)
    text = re.sub(r"\\n['\"]\].*", r"\\n", text) if joints else text
    head, newline, last = text.rpartition("\\n")
    if (start := opening_quote(head.partition("\\n")[0])) is not None:
        end = closing_quote(last, head[start])
        if end is None and (closed := re.search(rf"(?<!\\){head[start]}", last)) and head[start] == '"':
            end = closed.start()
        text = f"{head[:start]}\\n{head[start + 1 :]}{newline}{last[:end]}"
    return unescape(text)


def unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    code = match[0][1:]
    if code[0] == "u":
        point = int(code[1:], 16)
        return "\ufffd" if 0xD800 <= point <= 0xDFFF else chr(point)
    return _ESCAPES.get(code, code)


def split(line: Line, text: str) -> list[Line]:
    """The lines of `text`, all standing where `line` stood."""
    return [Line(line.number, part) for part in text.split("\n")]
