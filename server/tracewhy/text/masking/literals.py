"""Find the string literals that code gives to a secret name, by following its brackets, calls and operators.

One lexer serves every language, since it must also read a line echoed in a trace, a repr or a diff.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from tracewhy.text.masking.names import Secrecy, may_name_a_secret, secrecy

_TOKEN = r"""
    (?P<comment>(?:(?<!\S)\#[ !]|(?:^[ \t]*+|(?<=[;,{{(][ ]))//)[^\n]*+)
  | (?:(?<![\w&<])[A-Za-z@$]{{0,2}}(?=')|(?<!\w)[A-Za-z@$]{{0,2}})?
    (?: (?P<long>"{{3}}|'{{3}}{backtick})(?P<lines>(?:(?!(?P=long))(?s:\\.|.))*+)(?P=long)
      | (?P<quote>"|(?<![\w&<])'|(?<=\b[A-Za-z])'(?![a-z]{{1,2}}\b[ ])|(?<=\b[bfrBFR]{{2}})'|\\["'])
        (?P<line>(?:(?!(?P=quote))(?:\\.|[^\n]))*+)(?P=quote)? )
  | (?P<name>[\w$]++(?:-[A-Za-z]\w*+)*+)
  | (?P<sign>===?|!==?|[<>]=|=>|:=|::|<-|\|\|=?|\?\?=?|\\\n|\n(?=\s{{0,80}}(?:[+?:.]|\|\|))\s*+|\S|\n)
"""
_PARAGRAPH = re.compile(
    r"""(?: [^\n"'`\#\\]++ | \\. | \#[ !][^\n]*+ | ("{3}|'{3}|`)(?:[^"'`\\]++|\\.|(?!\1).)*+\1
          | (["'])(?:[^\n"'\\]++|\\.|(?!\2)["'])*+\2? | \n(?!\n) | [^\n] )+""",
    re.X | re.S,
)

_GIVES = frozenset({"=", ":=", "=>", "<-", "||=", "??="})
_COMPARES = frozenset({"==", "===", "!=", "!==", "in"})
_CONTINUES = frozenset({*_GIVES, ":", "+", "||", "??", "?", "."})
_OPENS_A_BLOCK = frozenset({"if", "elif", "while", "for", "case", "class", "def", "with", "except", "lambda", "?"})
_NOT_CALLED = frozenset({"or", "and", "else", "if", "not", "in", "return"})
# Calls that take a name and then its value or its default.
_TAKES_A_NAME = re.compile(r"get|set|put|pop|env|conf|header|propert|defin|option|fetch|var|add_arg|^str$", re.I)
# Calls whose result is their argument in another form.
_WRAPS = re.compile(
    r"^(?:str|string|bytes?|bytearray|from|some|of|field|dedent|fromhex|unhexlify)$|64decode|secret(?:str|bytes)"
    r"|or_?(?:else|default)$|unwrap_or|hash",
    re.I,
)
_TAKES_A_PASSWORD = re.compile(r"(?:set|with|check|make|verify)_?(\w+)|(?P<second>\w*auth|login|\w*credentials?)", re.I)
_TEMPLATE = re.compile(r"(?:Bearer|Basic|Token)?(?:[$#]?\{[^{}]{0,80}\}\}?|%(?:\(\w+\))?s|\$[A-Z_]+|\\.|\W)*+")
_NESTING = 3


@dataclass(slots=True)
class _Bracket:
    """What is known of the expression that is being read, inside one pair of brackets."""

    outer: Secrecy = Secrecy.NEVER  # of the value that the brackets are part of
    callee: str = ""
    is_subscript: bool = False
    second: Secrecy = Secrecy.NEVER  # of the items after the first, as in `auth=(user, password)`
    current: Secrecy = Secrecy.NEVER
    target: str = ""  # the last name or quoted key
    earlier: Secrecy | None = None  # of the names before a comma, as in `password, user = ...`
    named: Secrecy = Secrecy.NEVER  # by an argument, as in `get("PASSWORD", ...)`
    words: list[str] = field(default_factory=list)  # of this item so far; a string is `"`
    given: str = ""  # the sign that gave `current`

    def start_item(self, current: Secrecy) -> None:
        self.current, self.target, self.words, self.given = current, "", [], ""


def paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """The stretches between blank lines, which can be read apart, each with its start. No literal is split."""
    return ((found.start(), found[0]) for found in _PARAGRAPH.finditer(text))


def secret_literals(text: str, *, is_code: bool, depth: int = 0) -> Iterator[tuple[int, int, bool]]:
    """The span inside the quotes of each literal that is, or mentions, a secret, and whether it is one."""
    pattern = _TOKEN.format(backtick="|`" if is_code else "")  # in prose, backticks stand around code
    tokens = re.finditer(pattern, text + "\n\n", re.X | re.M)  # the last one is only looked ahead to
    stack = [_Bracket()]
    for token, next_token in pairwise(tokens):
        here, word, following = stack[-1], token["name"] or token["sign"], next_token[0]
        if word:
            _follow(word, following, stack)
            continue
        start, end = token.span("comment" if token["comment"] else "lines" if token["long"] else "line")
        value = text[start:end]
        if not token["comment"] and _is_secret(value, following, here):
            yield start, end, True
        elif depth < _NESTING and may_name_a_secret(value):  # JSON in a string, or code that is commented out
            yield start, end, False
            start += len(value) - len(value := value.lstrip("#/ \t"))
            inner = secret_literals(value, is_code=False, depth=depth + 1)
            yield from ((start + first, start + last, is_secret) for first, last, is_secret in inner)


def _is_secret(value: str, following: str, here: _Bracket) -> bool:
    before = here.words[-1] if here.words else ""
    is_key = (following in (":", "=>") and before in ("", "-")) or here.is_subscript
    is_test = following in _COMPARES or (before in _COMPARES and here.given != before)
    is_name = here.callee and not before and value.replace("_", "").isalpha() and secrecy(value) and value.islower()
    level = Secrecy.NEVER if is_key or is_test or is_name or _TEMPLATE.fullmatch(value) else here.current
    if before == "define" or here.words[-2:-1] == ["define"]:
        level = secrecy(before)
    if not before and " " not in value:
        is_flag = value.startswith("--")
        if is_flag or _TAKES_A_NAME.search(here.callee):
            here.named = max(here.named, secrecy(value))
            level = Secrecy.NEVER if is_flag else level
    here.target = value if len(value) < 80 and " " not in value else ""
    here.words.append('"')
    return level.covers(value)


def _follow(word: str, following: str, stack: list[_Bracket]) -> None:
    here = stack[-1]
    before = here.words[-1] if here.words else ""
    if word in ("(", "[", "{"):
        stack.append(_open(word, before, here))
    elif word in (")", "]", "}"):
        if len(stack) > 1:
            stack.pop()
        if not here.is_subscript or here.words == ['"']:
            stack[-1].target = here.target if here.is_subscript else ""
        stack[-1].words.append(")")
    elif word == ",":
        if here.given != "unpacking":
            here.earlier = None if here.given else max(here.earlier or Secrecy.NEVER, secrecy(here.target))
            here.start_item(max(here.second, here.named, _inherited(here)))
            here.named = here.named if here.callee else Secrecy.NEVER
    elif word in (";", "`", "return", "raise", "throw") or (word == "\n" and before not in _CONTINUES):
        # Inside brackets a line break ends nothing, unless they are a block of statements.
        if word != "\n" or len(stack) == 1 or (here.given and following not in _NOT_CALLED and not here.callee):
            here.start_item(Secrecy.NEVER)
            here.earlier = None
    elif word[0] not in "\n\\":
        _assign(word, before, here, at_top=len(stack) == 1)
        here.words.append(word)


def _assign(word: str, before: str, here: _Bracket, *, at_top: bool) -> None:
    level = secrecy(here.target)
    if word == ":":
        if _OPENS_A_BLOCK.isdisjoint(here.words[:8]):
            here.current, here.given = max(level, min(here.outer, Secrecy.IF_RANDOM)), word
    elif word in _GIVES:
        if here.words[-3:-2] in (["var"], ["const"]):  # Go puts the type after the name
            level = max(level, secrecy(here.words[-2]))
        if here.given == ":":  # that was a type
            level = max(level, here.current)
        if here.callee and here.target.lower().startswith(("default", "fallback")):
            level = max(here.outer, here.named)
        if at_top and word != "=>" and not here.given and here.earlier is not None:
            level, word = max(level, here.earlier), "unpacking"
        here.current, here.given = level, word
    elif word in _COMPARES and word != "in" and level:
        here.current, here.given = level, word
    elif word in ("and", "&") and here.given in _COMPARES:
        here.current = Secrecy.NEVER
    elif word[0].isalnum() or word[0] in "_$":
        here.target = word


def _inherited(bracket: _Bracket) -> Secrecy:
    """What an argument or an item takes from the value that it is part of."""
    if bracket.is_subscript:
        return Secrecy.NEVER
    is_value = not bracket.callee or _WRAPS.search(bracket.callee)
    return bracket.outer if is_value else min(bracket.outer, Secrecy.IF_RANDOM)


def _open(sign: str, before: str, here: _Bracket) -> _Bracket:
    after_value = before not in _NOT_CALLED and (before[-1:].isalnum() or before[-1:] in tuple('_")'))
    callee = before if sign == "(" and after_value else ""
    inner = _Bracket(here.current, callee, is_subscript=sign == "[" and after_value)
    if sign == "{" and (after_value or before == "=>"):  # a block or a record, whose members have their own names
        inner.outer = min(inner.outer, Secrecy.IF_RANDOM)
    inner.current = _inherited(inner)
    if callee and _TAKES_A_NAME.search(callee):
        inner.current, inner.second = Secrecy.NEVER, inner.outer
    if found := _TAKES_A_PASSWORD.fullmatch(callee):
        inner.second = Secrecy.ALWAYS if found["second"] else inner.second
        inner.current = max(inner.current, secrecy(found[1] or ""))
    elif not callee and not inner.is_subscript and sign != "{" and here.target.lower().endswith("auth"):
        inner.second = Secrecy.ALWAYS
    return inner
