"""Find the secrets that stand in no quotes of their own: known shapes, `name=value` in text, and settings files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.text.masking.names import NAME, Secrecy, secrecy

Span = tuple[int, int]

# The two long patterns are compiled on first use, which most explanations never reach.
_SHAPE = r"""(?x)
      ://[^\s:/@'"]{0,200}+:(?!\d{1,5}[/?]|\$|%[s(])(?P<password>[^\s/'"{]{1,200}|[^\s'"{@]{0,200}[^\s'"{@/])(?=@)
    | ://(?P<user>\w{20,200}+)@
    | \b(?:Bearer|Basic|Token)[ ](?=[\w.~+/-]{0,200}[\d=]|[\w.~+/-]{24})(?P<scheme>[\w.~+/-]{8,}=*)
    | (?<!\S)(?:-u|--user)[ ][^\s:]{1,80}+:(?P<login>[^\s'"$]++)
    | (?P<token>
        \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
      | \b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|AIza|pypi-AgE|SG\.)[\w.-]{9,}[\w-]
      | \b(?:npm_|hf_)[A-Za-z0-9]{30,}
      | \bsk-[\w-]{20,}
      | (?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*                            # a JSON Web Token
      | (?<=hooks\.slack\.com/services/)[\w/]+ )
    """
# Every match of `_SHAPE` contains one of these, so text with none of them skips that slow pattern.
_STARTS = (
    "://", "Bearer ", "Basic ", "Token ", "-u ", "--user", "AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_",
    "_pat_", "glpat-", "xox", "k_live", "k_test", "whsec_", "AIza", "pypi-", "SG.", "npm_", "hf_", "sk-", "eyJ",
    "hooks.slack",
)  # fmt: skip
_KEY_MARKER = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_PART = re.compile(r"\\.|([A-Za-z0-9+/][A-Za-z0-9+/=]++)")
_UNENDED_KEY = re.compile(r"""(?:(?:[\s"'+,#]|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): [\w,-]++))*+""")
_BARE = rf"""(?ix)(?P<name>{NAME})
    (?: (?P<sign>=|:[ ]|[ ]=[ ]|[ ])(?P<value>[^\s"'`,;&()\[\]{{}}<>=\\][^\s"'`,;&()\[\]{{}}<>\\]*+)(?![(\["'])
      | >(?P<element>[^<\n$]{{1,200}}+)(?=</)
      | "[ ]value="(?P<attribute>[^"\n{{$]{{1,200}}+) )"""
_CODE = re.compile(r"[*!-]{0,2}[A-Za-z_][A-Za-z_]*(?:\.[A-Za-z_]\w*)*[:.]?|\d{1,3}|\.\.\.")
_IDENTIFIER = re.compile(r"[A-Za-z]\w*?(?:[_.][A-Za-z]|[A-Z][a-z]{2,}+[A-Z])[\w.]*+")  # of several words
_NO_VALUE = re.compile(r"[$%*-].*|None|null|nil|undefined|[Tt]rue|[Ff]alse|[|>][+-]?")
_IN_A_LIST_OF_SETTINGS = re.compile(r"(?:[?&;]|=[^\s,(]*+[ ]|--)[\w-]*$")
_SETTING = re.compile(
    r"""^[ \t]*+(?:export[ ]|ENV[ ]|-[ ])?["']?(?P<name>[\w.:/-]+?)["']?[ \t]*+(?:=|:(?!\S))[ \t]*+
    (?: (?P<quote>["'])(?P<quoted>(?:(?!(?P=quote))(?s:\\.|.)){0,8000}+)(?P=quote) | (?P<value>[^\n]*+) )""",
    re.M | re.X,
)
_BLOCK = re.compile(r"\n([ \t]++)[^\n]*+(?:\n\1[^\n]*+)*+")


def shaped(text: str) -> Iterator[Span]:
    for found in re.finditer(_SHAPE, text) if any(start in text for start in _STARTS) else ():
        yield found.span(found.lastgroup or 0)


def private_keys(text: str) -> Iterator[Span]:
    markers = list(_KEY_MARKER.finditer(text))
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if marker[1] == "BEGIN":
            unended = _UNENDED_KEY.match(text, marker.end())
            end = following.start() if following and following[1] == "END" else unended.end() if unended else 0
            parts = [part.span(1) for part in _KEY_PART.finditer(text, marker.end(), end) if part[1]]
            # Between the markers of code that only builds or reads a key, little is in long runs.
            if sum(last - first for first, last in parts if last - first >= 16) * 2 > sum(b - a for a, b in parts):
                yield from parts


def assigned(text: str, *, is_quoted: bool = False) -> Iterator[Span]:
    """The unquoted values given to secret names, except those that look like code.

    `password=password` is code. `host=h password=letmein` is a setting, as is any `name=value` inside a string.
    """
    for found in re.finditer(_BARE, text):
        group, sign = found.lastgroup or "", found["sign"]
        value, before = found[group], text[max(0, found.start() - 80) : found.start()]
        is_flag = sign == " " and bool(re.search(r"(?<![\w-])--[\w-]*$", before))
        level = secrecy(found["name"])
        if sign and (_NO_VALUE.fullmatch(value) or (sign == " " and not is_flag)):
            continue
        if (
            sign
            and not is_flag
            and (
                _CODE.fullmatch(value)
                or (sign != "=" and _IDENTIFIER.fullmatch(value))
                or (sign == " = " and secrecy(value))
            )
        ):
            is_setting = is_quoted or found["name"].isupper() or _IN_A_LIST_OF_SETTINGS.search(before)
            if sign != "=" or not is_setting:
                continue
        if level.covers(value):
            yield found.span(group)


def settings(text: str) -> Iterator[tuple[Span, Secrecy]]:
    """Each value of a file such as `.env`, YAML or INI, with what its name says."""
    for found in _SETTING.finditer(text):
        span = found.span("quoted" if found["quote"] else "value")
        if found["value"] in ("|", ">", "|-", ">-") and (block := _BLOCK.match(text, found.end())):
            span = block.span()
        elif _NO_VALUE.fullmatch(found["value"] or "") or (found["value"] or "").startswith(("{", "[")):
            continue
        yield span, secrecy(found["name"])
