"""Characters that stand for others: colour codes, typographic quotes, entities and escaped newlines."""

from __future__ import annotations

import html
import re

from tracewhy.parse.lines import Line

_TERMINAL_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78MK])?"
)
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
_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """No output could encode a lone surrogate, which JSON and Python's own strings may hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def strip_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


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


def expand_escapes(lines: list[Line], text: str) -> list[Line] | None:
    """Restore the newlines of a trace that was logged as one line: a quoted string, or syslog's octal codes."""
    if "#01" not in text and not ("\\n" in text and _ESCAPED_TRACE.search(text)):
        return None
    expanded = []
    for line in lines:
        if "#012" in line.text or "#011" in line.text:
            expanded += split(line, _from_syslog(line.text))
        elif "\\n" in line.text and _ESCAPED_TRACE.search(line.text) and not _is_quoted_in_a_trace(line.text):
            expanded += split(line, _unescape(line.text))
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


def _unescape(text: str) -> str:
    if re.search(r"[A-Za-z]:\\[^\\n]", text):
        # The backslashes of Windows paths were not doubled, so only those outside the paths are escapes.
        parts = re.split(r"([A-Za-z]:\\(?!n\s)[^\"':]{1,300}[\"':])", text)
        return "".join(part if index % 2 else _ESCAPE.sub(_character, part) for index, part in enumerate(parts))
    text = re.sub(r"\\n(['\"]), \1", r"\\n", text)  # a list of lines, as `traceback.format_exception` gives
    head, newline, last = text.rpartition("\\n")
    if (opened := re.search(r"[=:] ?b?\"|^\"", head)) and (closed := re.search(r'(?<!\\)"', last)):
        text = f"{head[: opened.start()]}\\n{head[opened.end() :]}{newline}{last[: closed.start()]}"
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
