"""A method that nothing calls, whose name is nearly that of one which a base class, Python or a framework calls."""

from __future__ import annotations

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import AsyncExitStack

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.calls import CALLED_BY_NAME
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Definition, Diagnosis
from tracewhy.text.sentences import say
from tracewhy.text.spelling import near_misses

_CLASSES = 20
_SPECIAL = frozenset(
    name for kind in (int, float, list, set, dict, type, property, AsyncGenerator, AsyncExitStack) for name in dir(kind)
)


def find(case: Case) -> Iterator[Diagnosis]:
    said = case.stacks[0].error.message[:300] if case.stacks else ""
    named = (d for word in re.findall(r"\b[A-Z]\w+", said) for d in case.search.definitions(word, case.near))
    on_stack = (frame.definition for frame in case.frames if frame.definition.name in said)
    units = [*case.offending_classes, *(case.reached if case.is_failed_check else (*named, *on_stack))]
    classes = dict.fromkeys(filter(None, map(case.symbols.class_of, units)))
    for cls in case.search.first(_CLASSES, "classes checked for a misspelled method", classes):
        own = {member.name: member for member in case.symbols.members(cls) if member.is_callable}
        inherited = {
            m.name for base in case.symbols.lineage(cls)[1:] for m in case.symbols.members(base) if m.is_callable
        }
        for name, method in own.items():
            if name in inherited or name in CALLED_BY_NAME or not _is_idle(case, cls, method):
                continue
            for meant in near_misses(sorted((inherited | CALLED_BY_NAME) - own.keys()), name)[:1]:
                if not _can_be_meant(cls, name, meant):
                    continue
                caller = "its base class has" if meant in inherited else "the method that is called by name is"
                claim = say("Nothing calls {}: {!s} {}, which {} does not define.", method, caller, meant, cls)
                spans = case.workspace.text(cls.file).find(rf"(?<![\w$])({name})\b", method.line, method.line)
                yield from [misspelling(case, cls.file, spans[:1], meant, claim)] * bool(spans)
                return


def _can_be_meant(cls: Definition, name: str, meant: str) -> bool:
    """A plural or a private twin is a method of its own, and only a framework's subclass has that framework's hooks."""
    if meant.startswith("__"):
        return name.startswith("__") or (name.startswith("_") and name.endswith("_"))
    return name.strip("_").removesuffix("s") != meant.removesuffix("s") and (bool(cls.bases) or meant == "constructor")


def _is_idle(case: Case, cls: Definition, method: Definition) -> bool:
    """It is named nowhere else, and is not itself one that is called by name."""
    name, index = method.name, case.workspace.index
    if name in _SPECIAL:
        return name == "__int__" and len(case.workspace.body(method).parameters) > 1
    if name in ("setup", "teardown") and not any(base.endswith("TestCase") for base in cls.bases):
        return False
    is_alone = sum(index.mentioning(name).values()) <= 1 and case.workspace.text(cls.file).text.count(name) == 1
    return is_alone and not case.workspace.body(method).decorators
