"""Turn a function as a runtime prints it into the name that its source spells."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

_CONSTRUCTORS = frozenset({"<init>", "<clinit>", "ctor", "cctor", "$init$"})
_TOP_LEVEL = frozenset({"<module>", "<main>", "<top (required)>", "?", "{main}", "main chunk", "top-level scope"})
_ANONYMOUS = re.compile(r"<[^<>]*>|\{+closure.*|\(anonymous function\)|__ANON__|(func|gowrap|deferwrap)?\d+|")
_WRAPPED = re.compile(r"(?:lambda|\$anonfun)\$(\w+)\$.*|(\w+)\$(?:lambda|default|suspendImpl|\d).*|<(\w+)>[a-z]__.*")
_CLOSURE_CLASS = re.compile(
    r"\$(\d+|_\w*closure\d+)\.(apply(\$\w+)*|invoke(Suspend)?|doCall)$"
)  # Scala, Kotlin, Groovy
_DECORATION = re.compile(
    r"""^(async[\ *]|new\ |get\ |set\ |bound\ |(block|rescue|ensure)\ (\(\d+\ levels\)\ )?in\ )+
      | \ \[as\ [^\]]*\]$ | (?<=[\w>\]])\ ?\((?!\*).*\)(\ const)?$ | (?<=\w)\[[^\[\]]*\] | ::h[0-9a-f]{16}$ | -fm$
      | \bglob\.(?=\.) | -range\d+ | `\d+ | (::|(?<=\w))<[^<>]*>
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Name:
    simple: str | None = None  # None when the runtime printed no name that the source would hold
    owner: str | None = None
    is_closure: bool = False  # the frame is in an unnamed function inside `simple`
    is_top_level: bool = False

    @property
    def is_distinctive(self) -> bool:
        """Unlikely to be in an unrelated file by chance, as `run` and `__init__` are."""
        return bool(self.simple and re.search(r"[a-z](_[a-z]|[A-Z])", self.simple.strip("_")))


@lru_cache(maxsize=4096)
def read_name(function: str | None, module: str | None = None) -> Name:
    if not function or len(function) > 500:
        return Name()
    if function in _TOP_LEVEL:
        return Name(is_top_level=True)
    parts = re.split(r"\.|::|->|(?<=\w)#|[\\/]", _DECORATION.sub("", function).removesuffix("<"))
    owners = re.split(r"[.$/+]", module.rstrip("$")) if module else []
    is_closure = function.endswith("<") or function.startswith("block ")
    if parts[-1] == "MoveNext" and (parts[:-1] or owners):  # the state machine of a .NET async method
        parts = parts[:-1] or owners
    if _CLOSURE_CLASS.search(qualified(function, module)):
        return Name(is_closure=True)
    if parts[-1] in _CONSTRUCTORS:
        parts = [*owners, *(piece for part in parts[:-1] for piece in part.split("$") if piece)]
    while parts and _ANONYMOUS.fullmatch(parts[-1]) and not function.isidentifier():
        # V8 puts the receiver's type before an unnamed function, not the function around it.
        if parts.pop() in ("<anonymous>", "<computed>", "(anonymous function)"):
            return Name()
        is_closure = True
    if not parts:
        return Name(is_closure=is_closure)
    simple = parts[-1]
    if wrapped := _WRAPPED.fullmatch(simple):
        simple, is_closure = wrapped[1] or wrapped[2] or wrapped[3], True
        if simple in ("new", "static", "null"):
            return Name(is_closure=True)
    if not re.fullmatch(r"#?[\w$]+[?!=]?", simple) or re.fullmatch(r"access\$\d+", simple):
        return Name()
    owner = next((part.strip("(*)") for part in reversed([*owners, *parts[:-1]]) if part), "")
    return Name(simple, owner.rpartition("$")[2] or None, is_closure)


def qualified(function: str | None, module: str | None) -> str:
    """The function with its class or package, whichever way the parser divided them."""
    if module and function and not function.startswith(f"{module}."):
        return f"{module}.{function}"
    return function or module or ""
