"""A failure's errors, each with the code that its frames point to."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

from tracewhy.diagnose.operands import Operand, find_operands, marked_expression
from tracewhy.diagnose.symptom import Symptom, read_symptom
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Definition, Error, Failure, Frame, Location, Relation
from tracewhy.semantics.assertions import checked_values
from tracewhy.semantics.bindings import argument_for
from tracewhy.semantics.search import Search, unit_at
from tracewhy.syntax.body import Body, Expression, Statement, StmtKind
from tracewhy.syntax.languages import is_test

_MAX_FRAMES = 30
_MAX_ERRORS = 6
_IMPLICIT = ("__getitem__", "__setitem__", "__getattr__", "__get__")


@dataclass(frozen=True, eq=False)
class ProjectFrame:
    frame: Frame
    file: str
    line: int
    body: Body
    callee: Frame | None  # the frame that this one was calling

    @property
    def location(self) -> Location:
        return Location(self.file, self.line)

    @property
    def definition(self) -> Definition:
        return self.body.definition

    @property
    def is_test(self) -> bool:
        return is_test(self.file)

    @cached_property
    def statements(self) -> list[Statement]:
        """Without the call that is given a closure, if the line lies inside that closure."""
        found = self.body.at(self.line) if self.frame.line_is_certain else []
        inner = [
            s
            for s in found
            if not any(b.subject and b.subject in s.walk() and b.line < self.line for o in found for b in o.blocks)
        ]
        return [statement for statement in inner if statement.kind is not StmtKind.RECEIVE]

    @cached_property
    def expressions(self) -> list[Expression]:
        return [expression for statement in self.statements for expression in statement.walk()]

    def passing(self, keyword: str) -> list[tuple[Expression, Expression]]:
        """Each call on this line that has this keyword argument, with the argument."""
        calls = (expression for expression in self.expressions if expression.is_call)
        return [(call, a) for call in calls for a in call.arguments if a.is_keyword and a.name == keyword]

    @cached_property
    def call(self) -> Expression | None:
        """The call that was under way."""
        calls = [expression for expression in self.expressions if expression.is_call]
        name = (self.callee.printed.function or "").rpartition(".")[2] if self.callee else None
        marked = marked_expression(self.statements, self.frame.printed)
        # A subscript, an attribute or an operator can run code too, and then no call of this line had begun.
        is_implicit = marked.is_index or marked.is_binary if marked else name in _IMPLICIT
        fallback = None if is_implicit else next(iter(calls), None)
        return marked if marked in calls else next((call for call in calls if call.name == name), fallback)

    @property
    def only_raises(self) -> bool:
        return any(statement.kind is StmtKind.RAISE for statement in self.statements)

    def shown(self, expression: Expression) -> str | None:
        """The value that was printed or recorded for it."""
        return dict(self.frame.printed.values).get(expression.text)


@dataclass(frozen=True, eq=False)
class ErrorStack:
    error: Error
    symptom: Symptom
    frames: tuple[ProjectFrame, ...]  # innermost first

    @cached_property
    def failing(self) -> tuple[ProjectFrame, list[Operand]] | None:
        """The frame at which the error singles out a value, and the expressions that may have held it."""
        # `__getattr__`, `__getitem__` and their kin raise on behalf of the line that used them.
        for frame in self.frames[:3]:
            is_indirect = frame.callee is not None and not (frame.callee.printed.function or "").endswith("__")
            if is_indirect and self.symptom.use not in (Use.ARGUMENT, Use.SERIALIZE):
                break
            if found := find_operands(frame.statements, frame.frame.printed, self.symptom):
                return frame, [replace(operand, is_certain=False) for operand in found] if is_indirect else found
        return None

    @cached_property
    def checked(self) -> list[Expression]:
        """The values that a test found to be wrong. The innermost frame is then that test's."""
        frame = next(iter(self.frames), None)
        is_verdict = self.symptom.fault is Fault.ASSERTION or self.symptom.error in ("", "Error")
        statements = frame.statements if frame and frame.is_test and is_verdict else []
        return [value for statement in statements for value in checked_values(statement)]

    @cached_property
    def named_arguments(self) -> list[Expression]:
        """Those of the call that a library refused, whose keyword or variable its message speaks of."""
        frame = next(iter(self.frames), None)
        if not (frame and frame.call and frame.callee) or self.symptom.fault is not Fault.OTHER:
            return []
        said = set(re.findall(r"\w{3,}", self.error.message[:200].partition("\n")[0].lower()))
        said |= {word.removesuffix("s") for word in said}
        named = (a for a in frame.call.arguments if not a.is_call and not a.is_string and a.name.lower() in said)
        values = (argument.parts[0] if argument.is_keyword else argument for argument in named)
        return [value for value in values if value.is_name or value.is_attribute or value.is_index]

    def passed_to(self, frame: ProjectFrame, parameter: str) -> tuple[ProjectFrame, Expression] | None:
        """The frame that called this one directly, and what it passed."""
        caller = next((outer for outer in self.frames if outer.callee is frame.frame), None)
        names = (frame.definition.name, frame.definition.owner.rpartition(".")[2])
        call = caller.call if caller and caller.call and caller.call.name in names else None
        argument = argument_for(call, frame.body, parameter) if call else None
        return (caller, argument) if caller and argument and not argument.is_spread else None


def read_stacks(search: Search, failure: Failure) -> list[ErrorStack]:
    """The error that is nearest to the cause comes first."""
    errors = search.first(4 * _MAX_ERRORS, "errors of one failure", failure.errors)
    stacks = [ErrorStack(error, read_symptom(error), _frames(search, error)) for error in errors]
    # A `raise` in a handler, or a group, only passes the news on: the error below it is nearer to the cause.
    lead, frames, visited, pairs = 0, stacks[0].frames, {0}, list(zip(errors, stacks, strict=True))
    while True:
        passes_on = not stacks[lead].frames or stacks[lead].frames[0].only_raises
        # So does a library that wraps the error of its own call into the project.
        passes_on |= any(e.parent == lead and s.symptom.fault is Fault.SIGNATURE and not s.frames for e, s in pairs)
        relations = (Relation.CAUSE, Relation.MEMBER, *[Relation.CONTEXT] * passes_on)
        below = (n for n, e in enumerate(errors) if e.parent == lead and n not in visited and e.relation in relations)
        if (following := next(below, None)) is None:
            break
        visited.add(lead := following)
        inner = {frame.definition for frame in stacks[lead].frames}
        frames = (*stacks[lead].frames, *(frame for frame in frames if frame.definition not in inner))
    others = [stack for n, stack in enumerate(stacks) if n != lead and (stack.frames or n in visited)]
    return search.first(_MAX_ERRORS, "errors of one failure", [replace(stacks[lead], frames=frames), *others])


def _frames(search: Search, error: Error) -> tuple[ProjectFrame, ...]:
    placed: dict[Location, tuple[Frame, Frame | None]] = {}
    for callee, frame in zip((None, *error.frames), error.frames, strict=False):
        if frame.location:
            placed.setdefault(frame.location, (frame, callee))
    return tuple(
        ProjectFrame(
            frame, at.file, at.line, search.workspace.body(unit_at(search.workspace, at.file, at.line)), callee
        )
        for at, (frame, callee) in search.first(_MAX_FRAMES, "frames of one error", placed.items())
    )
