"""When a test and the code disagree on an HTTP status or an exception: the conditions under which the code gives it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from http import HTTPStatus

from tracewhy.diagnose.stacks import ErrorStack
from tracewhy.diagnose.value_graph import Hop, Link
from tracewhy.model import Definition
from tracewhy.semantics.call_graph import CallGraph
from tracewhy.semantics.search import Search
from tracewhy.syntax.body import BlockKind, Expression, Statement, StmtKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import Phrase

_FUNCTIONS = 60
_STATUSES = {str(status.value): status.name for status in HTTPStatus if 400 <= status.value < 500}
_NOT_RAISED = r"DID NOT RAISE (?:<class ')?(?:\w+\.)*(\w+)|^(\w+) not raised"

Placed = tuple[Definition, Statement]


def refusals(calls: CallGraph, stack: ErrorStack) -> Iterator[Hop]:
    said, search = stack.error.message[:150], calls.routes.symbols.search
    test = next((frame for frame in stack.frames[:1] if frame.is_test), None)
    error = "".join(found.groups("")) if (found := re.search(_NOT_RAISED, said)) else ""
    is_about_status = test and stack.checked and any(re.search(r"status|\.expect$", e.text) for e in test.expressions)
    status = next((number for number in re.findall(r"\b4\d\d\b", said) if is_about_status and number in _STATUSES), "")
    if test is None or not (error or status):
        return
    run = [d for d in calls.reach({test.definition: 1.0}, _FUNCTIONS) if not is_test(d.file)]
    statements = [(d, s) for d in run if d.is_callable for s in search.workspace.body(d).statements]
    giving, errors = _giving(search, run, statements, status) if status else ([], {error})
    giving += [(d, s) for d, s in statements if s.kind is StmtKind.RAISE and s.value and s.value.name in errors]
    guards = {(d, condition) for d, s in giving if (condition := _condition(s))}
    outcome = Phrase("the status is {!s}", status) if status else Phrase("{} is raised", error)
    for function, condition in sorted(guards, key=lambda guard: (guard[0].file, guard[1].span)):
        wording, share = Phrase("{} decides whether {}", condition, outcome), len(guards) ** -0.5
        yield Hop(Link.GUARD, function, condition.span, condition, wording, share, (), is_sure=len(guards) == 1)


def _giving(
    search: Search, run: list[Definition], statements: list[Placed], status: str
) -> tuple[list[Placed], set[str]]:
    """The statements that give the status, and the exceptions for which it is given."""
    spelled = re.compile(rf"(?<![\w.])(?:{status}|[\w.]*(?:HTTP_{status}_\w+|\.{_STATUSES[status]}))\b")

    def spells(d: Definition) -> bool:
        return spelled.search(search.workspace.text(d.file).between(d.line, d.last_line)) is not None

    acting = ((d, s) for d, s in statements if s.kind is not StmtKind.TEST)
    giving = [(d, s) for d, s in acting if any(not e.is_string and spelled.fullmatch(e.text) for e in s.walk())]
    caught = [block.subject for _, s in giving if (block := s.inside(BlockKind.CATCH))]
    for word in ("exception_handler", "errorhandler"):
        handlers = (d for d, _ in search.occurrences(word, search.containing(word, "")) if spells(d))
        caught += [decorator for d in handlers for decorator in search.workspace.body(d).decorators]
    errors = {e.name for each in filter(None, caught) for e in each.walk()}
    return giving, errors | {d.name for d in run if d.is_class and spells(d)}


def _condition(statement: Statement) -> Expression | None:
    innermost = statement.blocks[-1] if statement.blocks else None
    return innermost.subject if innermost and innermost.kind in (BlockKind.IF, BlockKind.ELSE) else None
