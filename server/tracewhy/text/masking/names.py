"""What a name or a value says about being secret."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache

MASK = "[masked]"

_ALWAYS = (
    r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|pass)(?![a-z])|secret|credentials?|authorization|cookie"
    r"|(?:api|access|private|signing|encryption|license|account|master|auth)[_-]?key"
    r"|(?:api|access|auth|refresh|session|bearer|csrf|oauth|bot)[_-]?token|session[_-]?id"
)
_SOMETIMES = r"tokens?|(?:password|secret)s|(?<![a-z])(?:auth|dsn|signature|salt|keys?)(?![a-z])"
NAME = rf"(?:(?P<always>{_ALWAYS})|{_SOMETIMES})(?:[_-]?(?:key|hash|value|base|default|\d{{1,2}})){{0,2}}"
_ENDS_IN_NAME = re.compile(f"{NAME}$", re.I)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DIGITS_AMONG_LETTERS = re.compile(r"\d[A-Za-z]|\d\D+\d|\d{3}|[^\W_]{16}")
_NOT_A_KEY = re.compile(r"[ \[\\]|^[\d.]+$")  # a sentence, a pattern or a number
_HINT = re.compile(
    r"(?:pass(?:word|wd|phrase|code)?|pwd?|secret|credential|auth(?:orization)?|cookie|key|token|session.?id|dsn"
    r"|signature|salt|login)(?:s|hash|value|base|default)?(?![a-z])"
)

SECRET_FILE = re.compile(
    r"(^|[/\\])(\.env(rc|\.[^/\\]*)?|[^/\\]*\.(env|pem|key|p12|pfx|jks|keystore|tfvars)|id_(rsa|dsa|ecdsa|ed25519)"
    r"|\.(netrc|npmrc|pypirc|htpasswd|pgpass)|(credentials?|secrets?)(\.(json|ya?ml|toml|ini|cfg|txt))?)$",
    re.IGNORECASE,
)


class Secrecy(IntEnum):
    NEVER = 0
    IF_RANDOM = 1  # a lexer's `token` or a sort's `key` holds a secret only if the value looks the part
    ALWAYS = 2

    def covers(self, value: str) -> bool:
        return self is Secrecy.ALWAYS or (self is Secrecy.IF_RANDOM and looks_random(value))


@lru_cache(maxsize=4096)
def secrecy(name: str) -> Secrecy:
    if name in ("PWD", "pass") or not (found := _ENDS_IN_NAME.search(_HUMP.sub("_", name[-60:]))):
        return Secrecy.NEVER  # the shell's folder, and Python's statement
    return Secrecy.ALWAYS if found["always"] else Secrecy.IF_RANDOM


def looks_random(value: str) -> bool:
    is_word = len(value) >= 8 and not _NOT_A_KEY.search(value)
    return is_word and bool(_DIGITS_AMONG_LETTERS.search(value[:200]))


def may_name_a_secret(text: str) -> bool:
    """A cheap check for a word such as `password`, so that most text can skip the slower searches."""
    return _HINT.search(text.lower()) is not None
