"""Mask credentials in text that is made for sharing, while leaving ordinary code readable."""

from __future__ import annotations

import re

MASK = "[masked]"

# Names that hold nothing but secrets, and names (a lexer's `token`) that hold one only if the value looks the part.
_ALWAYS = (
    r"pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)(?![a-z])|secret|credentials?|authorization|cookie"
    r"|(?:api|access|private|signing|encryption|license|account|master|auth)[_-]?key"
    r"|(?:api|access|auth|refresh|session|bearer|csrf|oauth|bot)[_-]?token|session[_-]?id"
)
_SOMETIMES = r"token|(?<![a-z])(?:auth|dsn|signature|salt|key)(?![a-z])"
_SUFFIX = r"(?:[_-]?(?:key|hash|value|base|\d{1,2})){0,2}"
_SECRET_NAME = re.compile(rf"(?:(?P<always>{_ALWAYS})|{_SOMETIMES}){_SUFFIX}$", re.I)
_ASSIGNMENT = re.compile(
    rf"""(?:(?P<always>{_ALWAYS})|{_SOMETIMES}){_SUFFIX}
    (?:\\?["']\]?)?                                    # the end of a quoted key or of a subscript
    (?:
        (?::[ ]?[\w\[\]| ]{{1,30}}?(?==))?[ \t]{{0,40}}(?:=>|:=|=(?!=)|:)[ \t]{{0,40}}
        [bru]?(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\\\n]))++)
      | (?P<sign>=|:[ ]|[ ]=[ ])(?P<bare>[^\s"'`,;&()\[\]{{}}<>=\\][^\s"'`,;&()\[\]{{}}<>\\]*+)(?![(\[])
    )""",
    re.I | re.X,
)
_CODE = re.compile(r"[*!-]{0,2}[A-Za-z_][A-Za-z_]*(?:\.[A-Za-z_]\w*)*:?|\d{1,3}|\$\w*|%\w?|\.\.\.")
_PRIVATE_KEY = re.compile(
    r"(?<=PRIVATE KEY-----)(?:(?:\s|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:\s|\\[rn])*-----END)"
    r"|(?:Proc-Type|DEK-Info): [\w,-]+))++"
)
_BY_SHAPE = re.compile(
    r"""(?P<keep>://[^\s:/@'"]{0,200}:)[^\s/'"{]{1,200}(?=@)                 # the password of a URL
    | (?P<scheme>\b(?:Bearer|Basic)[ ])(?=[\w.~+/-]{0,200}[\d=]|[\w.~+/-]{24})[\w.~+/-]{8,}=*
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    | \b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|AIza|pypi-AgE)[\w-]{10,}
    | \b(?:npm_|hf_)[A-Za-z0-9]{30,}
    | \bsk-[\w-]{20,}
    | (?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*                            # a JSON Web Token
    | (?<=hooks\.slack\.com/services/)[\w/]+
    """,
    re.X,
)


def mask(text: str) -> str:
    """Replace each secret with `[masked]`. The number of lines stays the same."""
    text = _PRIVATE_KEY.sub(lambda found: re.sub(r"\S+", MASK, found[0]), text)
    text = _BY_SHAPE.sub(lambda found: (found["keep"] or found["scheme"] or "") + MASK, text)
    return _ASSIGNMENT.sub(_mask_assignment, text)


def mask_value(name: str, value: str) -> str:
    """Mask the repr of a variable. `None` and empty values are no secret, and are often the bug."""
    found = _SECRET_NAME.search(name.rstrip("'\"]"))
    if not found or value in ("None", "True", "False", "null", "undefined", "''", '""', "b''", "{}", "[]"):
        return mask(value)
    if found["always"] or ("'" in value[:2] and _looks_random(value.strip("'"))):
        return MASK
    return mask(value)


def _mask_assignment(found: re.Match[str]) -> str:
    group = "quoted" if found["quote"] else "bare"
    value = found[group]
    if group == "bare" and (_CODE.fullmatch(value) or (found["sign"] == " = " and _SECRET_NAME.search(value))):
        # `password=password` is code, but `DB_PASSWORD=letmein` is a line of an environment or of a URL's query.
        name = found.string[found.start() : found.start("sign")]
        in_query = found.string[found.start() - 1 : found.start()] in ("?", "&", ";")
        if not (found["sign"] == "=" and (name.isupper() or in_query) and value[0] not in "$%"):
            return found[0]
    if not (found["always"] or _looks_random(value)):
        return found[0]
    return found.string[found.start() : found.start(group)] + MASK


def _looks_random(value: str) -> bool:
    return len(value) >= 8 and " " not in value and bool(re.search(r"\d\D+\d|\d{3}", value)) and not value.isdigit()
