"""Search by the patterns of a large table without compiling most of them."""

from __future__ import annotations

import re
from functools import cache, lru_cache

_ESCAPE_OR_SET = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]")
_GROUP = re.compile(r"\([^()]*\)")
_OPTIONAL = re.compile(r".(?:[?*]|\{[\d,]+\})")
_RUN = re.compile(r"\w[\w ]*\w")


def search(pattern: str, text: str) -> re.Match[str] | None:
    """For a fixed pattern, in which `^` and `$` match at each line. The cache of `re` is too small for the tables."""
    return _compiled(pattern).search(text) if required_text(pattern) in text else None


@lru_cache(maxsize=4096)
def required_text(pattern: str) -> str:
    """Text that every match holds; it may be empty."""
    plain, count = _ESCAPE_OR_SET.sub("\0", pattern), 1
    while count:
        plain, count = _GROUP.subn("\0", plain)
    if "|" in plain or re.match(r"\(\?[a-z]*[ix]", pattern):
        return ""
    return str(max(_RUN.findall(_OPTIONAL.sub("\0", plain)), key=len, default=""))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)
