"""The stretches of the project's text that a table's scopes stand for."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from fnmatch import translate
from typing import NamedTuple

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import Link
from tracewhy.knowledge.meanings import Scope
from tracewhy.model import Definition, Location
from tracewhy.semantics.search import unit_at


class Region(NamedTuple):
    file: str
    first: int
    last: int


def regions(case: Case, scope: Scope | str, previous: Location | None) -> Iterable[Region]:
    """The likeliest come first."""
    here = previous or next((frame.location for frame in case.frames), None)
    on_stack = [frame.location for stack in case.stacks for frame in stack.frames]
    match scope:
        case str():
            files = case.files_reached + case.search.project_files
            globs = "|".join(translate(glob) for written in scope.split() for glob in (written, f"*/{written}"))
            return (_file(file) for file in filter(re.compile(globs).match, dict.fromkeys(files)))
        case Scope.FAILING | Scope.STACK | Scope.PATH:
            places = on_stack if scope is Scope.STACK else on_stack[:1]
            places += case.view(_on_path) if scope is Scope.PATH else ()
            return dict.fromkeys(_statement(case, at) for at in dict.fromkeys(places))
        case Scope.FUNCTIONS | Scope.REACHED:
            own = [unit_at(case.workspace, at.file, at.line) for at in dict.fromkeys(on_stack + case.view(_on_path))]
            return _whole(case, [*own, *(case.reached if scope is Scope.REACHED else ())])
        case Scope.HANDLER:
            declarations = (Region(r.location.file, r.location.line, r.call.end_line) for r in case.routes)
            return [*_whole(case, [handler for route in case.routes for handler in route.handlers]), *declarations]
        case _ if here is None:
            return ()
        case Scope.SAME_FILE:
            return [_file(here.file)]
    unit = unit_at(case.workspace, here.file, here.line)
    around = case.workspace.outline(here.file).enclosing(here.line)
    classes = [definition for definition in around if definition.is_class]
    return _whole(case, classes[-1:] if scope is Scope.SAME_CLASS else [unit])


def _on_path(case: Case) -> list[Location]:
    states = (s for g in case.graphs for s in g.states if all(hop.link is not Link.RESPONSE for hop in s.hop.path))
    return [at for state in states for at in (state.hop.location, state.location)]


def _file(file: str) -> Region:
    return Region(file, 1, sys.maxsize)


def _whole(case: Case, definitions: Iterable[Definition]) -> Iterator[Region]:
    for d in dict.fromkeys(definitions):
        yield Region(d.file, d.first_line, d.last_line) if case.workspace.language(d.file) else _file(d.file)


def _statement(case: Case, at: Location) -> Region:
    statements = case.workspace.body(unit_at(case.workspace, at.file, at.line)).at(at.line)
    inner = min(statements, key=lambda s: (s.scope is not None, s.last_line - s.line), default=None)
    return Region(at.file, inner.line, inner.last_line) if inner else Region(at.file, at.line, at.line)
