"""A function on a wrong value's path is given or computes something, and then never reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.bindings import argument_for, bindings
from tracewhy.syntax.body import Body, ExprKind, StmtKind
from tracewhy.text.sentences import say

_COMPUTED = (ExprKind.BINARY, ExprKind.COMPREHENSION, ExprKind.CHOICE, ExprKind.CALL, ExprKind.INDEX)
_USUAL = ("self", "cls", "request", "req", "res", "next", "event", "context", "ctx", "args", "kwargs")


def find(case: Case) -> Iterator[Diagnosis]:
    on_path = {state.definition for state in case.values.states if state.hop.is_sure}
    bodies = (body for body in case.tested if body.definition in on_path)
    found = [each for body in bodies for each in (*_parameters(case, body), *_locals(case, body))]
    yield from found[:1] if len(found) <= 2 else ()  # code that leaves much unread does so by habit


def _is_unread(case: Case, body: Body, name: str) -> bool:
    """By the text, since nested functions, f-strings and `locals()` can read a name too."""
    definition = body.definition
    text = case.workspace.file(definition.file).without_comments.between(definition.line, definition.last_line)
    is_meant = name in _USUAL or name.startswith("_") or re.search(r"\b(?:locals|vars|arguments)\b", text)
    return not is_meant and len(re.findall(rf"(?<![\w$])(?<!\w\.){re.escape(name)}(?![\w$])", text)) == 1


def _parameters(case: Case, body: Body) -> Iterator[Diagnosis]:
    function = body.definition
    # A method may have to fit its siblings or its base class.
    cls = case.symbols.class_of(function)
    if body.decorators or not body.statements or (cls and (cls.bases or case.symbols.overrides(function))):
        return
    calls = [s.scope.called_by for s in case.values.states if s.definition == function and s.scope.called_by]
    for parameter in (each for each in body.parameters if calls and _is_unread(case, body, each.name)):
        if argument := argument_for(calls[0][0], body, parameter.name):
            there, name = Location(calls[0][1].definition.file, argument.line), parameter.name
            claim = say("{} passes {} as {}, but {} never reads it.", there, argument, name, function)
            line = next((s.line for s in body.returns[::-1]), function.line)
            span, fix = case.workspace.text(function.file).span_of(line), Fix(say("Use {} in {}.", name, function))
            yield Diagnosis(function.file, span, say("{} is ignored", name), claim, fix, is_settled=False)


def _locals(case: Case, body: Body) -> Iterator[Diagnosis]:
    file = body.definition.file
    for s in (s for s in body.statements if s.kind is StmtKind.ASSIGN and s.value and s.value.kind in _COMPUTED):
        name = s.targets[0]
        is_local = (
            name.is_name and name.name in body.locals and (file.endswith(".py") or _is_declared(case, body, s.line))
        )
        if is_local and len(bindings(body, name.name)) == 1 and _is_unread(case, body, name.name):
            line = next((later.line for later in body.statements if later.line > s.last_line), s.line)
            claim = say("{} sets {} to {}, and nothing reads it.", Location(file, s.line), name, s.value)
            span, fix = case.workspace.text(file).span_of(line), Fix(say("Use {} in what follows.", name))
            yield Diagnosis(file, span, say("{} is computed but never used", name), claim, fix, is_settled=False)


def _is_declared(case: Case, body: Body, line: int) -> bool:
    return re.match(r"\s*(?:const|let|var) ", case.workspace.line(body.definition.file, line)) is not None
