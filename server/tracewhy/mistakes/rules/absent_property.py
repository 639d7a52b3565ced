"""A script reads a property of one of the project's own modules or objects, which has none of that name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Definition, DefinitionKind, Diagnosis, Fix, Location
from tracewhy.syntax.body import Expression
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_BUILT_IN = ("length", "default", "name", "prototype", "constructor", "size")


def find(case: Case) -> Iterator[Diagnosis]:
    reads = [(frame.definition, e) for frame in case.frames[:1] for e in frame.expressions]
    reads += [(state.definition, state.value) for state in case.values.states if state.hop.is_sure]
    yield from islice((found for scope, e in reads if e.is_attribute for found in _absent(case, scope, e)), 1)


def _absent(case: Case, scope: Definition, read: Expression) -> Iterator[Diagnosis]:
    language, name = case.workspace.language(scope.file), read.name
    is_called = any(call.parts[0] is read for call in case.workspace.body(scope).calls)
    if not language or not language.is_script or is_called or name in _BUILT_IN or not read.parts[0].is_name:
        return
    owners = case.symbols.types(read.parts[0], scope)
    if len(owners) != 1 or owners[0].kind not in (DefinitionKind.MODULE, DefinitionKind.VARIABLE):
        return
    owner = owners[0]
    text = case.workspace.file(owner.file).without_comments.between(owner.first_line, owner.last_line)
    is_literal = re.search(r"(?:=|export default) (?:Object\.freeze\()?\{", text) and not re.search(
        r"\.\.\.|export \*", text
    )
    if not is_literal or re.search(rf"\b{re.escape(name)}\b", text) or case.workspace.index.writing(name):
        return
    at, home = Location(scope.file, read.end_line), Location(owner.file, owner.line)
    claim = say("{} reads {}, which gives undefined: the object at {} has no {}", at, read, home, name)
    alike = sorted((likeness(path.replace(".", "_"), name), path) for path in _paths(text))
    if alike and alike[-1][0] >= 0.5:
        yield misspelling(case, scope.file, [read.name_span], alike[-1][1], say("{!s}, but {}.", claim, alike[-1][1]))
    else:
        fix, summary = (
            Fix(say("Add {} to that object, or read a name that it has.", name)),
            say("{} is undefined", read),
        )
        yield Diagnosis(scope.file, read.name_span, summary, f"{claim}.", fix, is_settled=False)


def _paths(text: str) -> Iterator[str]:
    """Each key of the object, behind the keys of the objects that it is nested in."""
    around: list[str] = []
    for key, opens, closes in re.findall(r"(?:(\w+)\s*:\s*)(\{)?|(\})", text):
        yield from [".".join([*around, key])] * bool(key)
        around = around[:-1] if closes else [*around, key] if opens else around
