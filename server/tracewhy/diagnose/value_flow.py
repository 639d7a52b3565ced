"""Follow the values of a failing line back to where they were made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tracewhy.diagnose.operands import inputs
from tracewhy.diagnose.origins import birth_of
from tracewhy.diagnose.refusals import refusals
from tracewhy.diagnose.stacks import ErrorStack, ProjectFrame
from tracewhy.diagnose.value_graph import AccessPath, FlowState, Hop, Link, Scope, ValueGraph
from tracewhy.diagnose.worklist import Worklist, assumed, into_container, into_item, is_worth_a_search
from tracewhy.knowledge.calls import (
    COPIES,
    KEEPS_ITEMS,
    PACKS_A_RECORD,
    RESPONSE_BODIES,
    RUNS_A_FUNCTION,
    TAKES_A_CALLBACK,
)
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Definition, DefinitionKind, Span
from tracewhy.recording.observed import Observed
from tracewhy.semantics.bindings import Write, argument_for, reaching
from tracewhy.semantics.call_graph import CallGraph
from tracewhy.semantics.references import attribute_writes, callers, key_writes
from tracewhy.syntax.body import BlockKind, Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import Phrase

_MAX_STATES = 220
_WIDEST = 8  # parts of one expression


def follow_values(
    calls: CallGraph, stacks: Sequence[ErrorStack], null: str, observed: Observed
) -> Iterator[ValueGraph]:
    for number, stack in enumerate(stacks):
        yield _Flow(calls, stack, null, observed).run(0.5 if number else 1.0)


class _Flow:
    def __init__(self, calls: CallGraph, stack: ErrorStack, null: str, observed: Observed) -> None:
        symbols, self._calls = calls.routes.symbols, calls
        self._symbols, self._body, self._first = symbols, symbols.workspace.body, symbols.search.first
        self._stack, self._symptom, self._null = stack, stack.symptom, null
        self._work = Worklist(symbols.search, stack, observed)

    def run(self, strength: float) -> ValueGraph:
        for frame, value, wording, share, access in self._starts():
            hop = Hop(
                Link.USED,
                frame.definition,
                replace(value.span, line=min(value.line, frame.line)),
                value,
                wording,
                strength * share,
                access,
            )
            self._work.add(FlowState(value, Scope(frame.definition, frame), hop.strength, hop, access))
        for hop in refusals(self._calls, self._stack):
            assert hop.value
            self._work.add(FlowState(hop.value, Scope(hop.definition), hop.strength, hop, ()))
        for state in self._work.states(int(_MAX_STATES * strength)):
            self._follow(state)
        return self._work.graph()

    def _starts(self) -> Iterator[tuple[ProjectFrame, Expression, Phrase, float, AccessPath]]:
        frames, failing = self._stack.frames, self._stack.failing
        for operand in failing[1] if failing else ():
            assert failing
            for access in ((), (None,), (None, None)) if self._symptom.use is Use.SERIALIZE else ((),):
                wording = self._state(operand.value, operand.is_certain)
                yield failing[0], operand.value, wording, 1.0 if operand.is_certain else 0.75, access
        for value in self._stack.checked:
            yield frames[0], value, Phrase("the test checks {}", value), len(self._stack.checked) ** -0.3, ()
        for value in self._stack.named_arguments:
            yield frames[0], value, Phrase("{} is passed to {}", value, frames[0].call and frames[0].call.name), 0.8, ()
        if not failing and self._symptom.type and frames and frames[0].callee and frames[0].call:
            # A library choked on a value of a known type, and most likely it was handed that value.
            for value in (a.parts[0] if a.is_keyword else a for a in frames[0].call.arguments):
                if value.is_name or value.is_attribute or value.is_call or value.is_index:
                    yield frames[0], value, self._state(value, False), 0.5, ()
        for depth, frame in enumerate(frames[:4]):
            # What failed for want of a value gave none itself, so nothing reached it.
            unfinished = (
                [o.operation for o in failing[1] if o.is_certain and o.operation is not o.value] if failing else []
            )
            for value in (value for statement in frame.statements for value in inputs(statement)):
                used = Phrase("{} {!s}", value, "fails" if value in unfinished else "is used")
                yield frame, value, used, (0.4 if failing else 0.8) * 0.6**depth, None

    def _state(self, value: Expression, is_certain: bool) -> Phrase:
        symptom, (be, lack) = self._symptom, ("is", "lacks") if is_certain else ("may be", "may lack")
        if symptom.fault is Fault.NULL:
            return Phrase("{} {!s} {!s}", value, be, self._null)
        if symptom.fault is Fault.MISSING_KEY:
            return Phrase("{} {!s} the key" + " {}" * bool(symptom.name), value, lack, symptom.name)
        if symptom.fault is Fault.MISSING_ATTRIBUTE and symptom.type[:1].isupper() and symptom.name:
            return Phrase("{} {!s} the attribute {}", value, lack, symptom.name)
        if symptom.use is Use.SERIALIZE:
            return Phrase("{} may be or hold a {}", value, symptom.type)
        is_known = symptom.type and not symptom.other_type
        return Phrase("{} {!s} a {}", value, be, symptom.type) if is_known else Phrase("{} is used", value)

    def _follow(self, state: FlowState) -> None:
        value, access, branch = state.value, state.access, self._work.branch
        if state.is_offending:
            is_library_call = value.is_call and not self._symbols.callees(value, state.definition, guess=False)
            if birth := birth_of(value, self._symptom, self._null, is_library_call=is_library_call):
                self._work.born(birth[0], state, birth[1])
        match value.kind:
            case ExprKind.NAME:
                self._name(state)
            case ExprKind.ATTRIBUTE:
                self._attribute(state)
            case ExprKind.CALL:
                self._call(state)
            case ExprKind.INDEX:
                self._item(state, value.parts[0], value.parts[1])
            case ExprKind.AWAIT | ExprKind.KEYWORD:
                branch(state, value.parts[0], 1.0, access)
            case ExprKind.CHOICE:
                for part, share in zip(value.parts, (0.9, 0.9, 0.4), strict=True):
                    branch(state, part, share, access if share > 0.5 else None)
            case ExprKind.SEQUENCE | ExprKind.DICT | ExprKind.COMPREHENSION:
                self._literal(state)
            case _:
                is_either = value.is_binary and value.name in ("or", "and", "||", "&&", "??")
                carries = is_either or (access and (value.name in ("+", "|") or value.is_spread))
                carries = carries or self._is_wrong(state)
                for part in self._first(_WIDEST, "parts of one expression", value.parts):
                    branch(state, part, 0.9 if len(value.parts) == 1 else 0.75, access if carries else None)

    def _is_wrong(self, state: FlowState) -> bool:
        """A wrong value, unlike one of the wrong type, can be due to anything that it is computed from."""
        return state.is_offending and (bool(self._stack.checked) or state.hop.path[0].link is Link.GUARD)

    def _item(self, state: FlowState, container: Expression, key: Expression) -> None:
        found = (
            key_writes(self._symbols, key.name, state.definition.file)
            if key.is_string and is_worth_a_search(state)
            else []
        )
        for write in found:
            wording = Phrase("{} stores {} under {}", write.definition, write.value or "", key.name)
            share = 0.8 * len({other.definition for other in found}) ** -0.5
            self._work.hop(assumed(state), Link.KEY, Scope(write.definition), write.value or write.span, wording, share)
        access = state.access or None if key.kind is ExprKind.SLICE else into_container(state.access, key.selector)
        self._work.branch(state, container, 0.7, access)
        self._work.branch(state, key, 0.5)

    def _literal(self, state: FlowState) -> None:
        value = state.value
        for position, part in enumerate(value.parts):
            item, access = part, into_item(state.access, position if value.kind is ExprKind.SEQUENCE else None)
            if part.kind is ExprKind.PAIR:
                key = part.parts[0]
                is_bare = key.is_name and not state.definition.file.endswith(".py")
                item, access = part.parts[1], into_item(state.access, key.name if is_bare else key.selector)
            elif part.is_spread:
                access = state.access or None
            elif value.kind is ExprKind.COMPREHENSION and position:
                access = None
            if access is not None or position < _WIDEST:
                self._work.branch(state, item, 0.3 if state.access else 0.75, access)

    def _name(self, state: FlowState) -> None:
        name, scope, body = state.value, state.scope, self._body(state.definition)
        found, is_settled = ([], True) if name.is_self else reaching(body, name)
        for write in found:
            self._write(state, Link.ASSIGNED, scope, write, 0.95)
        if is_settled:
            return
        parent = self._symbols.parent(scope.definition)
        if body.parameter(name.name):
            self._parameter(state)
        elif any(not write.is_change for write in found) and name.name not in body.globals:
            return
        elif parent and parent.is_callable and name.name in self._body(parent).locals:
            self._name(replace(state, scope=Scope(parent), strength=state.strength * 0.8))
        elif meanings := self._symbols.lookup(name.name, scope.definition):
            for meant in self._first(3, "definitions of one name", meanings):
                self._read_definition(state, meant, 1.0)
        elif body.definition.file.endswith(".java") and (cls := self._symbols.class_of(scope.definition)):
            self._written_attribute(state, [cls])

    def _write(self, state: FlowState, link: Link, scope: Scope, write: Write, share: float) -> None:
        if not write.is_change:
            access = into_container(state.access, *write.taken)
        else:
            access = into_item(state.access, *write.stored) if write.stored else state.access or None
        target = write.place.name if write.place.is_keyword else write.place
        if write.value is None:
            wording = Phrase("{} is changed" if write.is_change else "{} is declared", target)
        elif write.taken:
            wording = Phrase(
                "{} is each item of {}" if write.taken == (None,) else "{} is taken from {}", target, write.value
            )
        else:
            wording = Phrase("{} is changed with {}" if write.is_change else "{} is set to {}", target, write.value)
        self._work.hop(replace(state, access=access), link, scope, write.value or write.span, wording, share)

    def _parameter(self, state: FlowState) -> None:
        name, scope, body = state.value.name, state.scope, self._body(state.definition)
        parameter = body.parameter(name)
        assert parameter
        for fixture in (
            self._symbols.fixtures(name, scope.definition) if scope.definition.name.startswith("test") else ()
        ):
            self._results(state, Scope(fixture), 0.9)
        found, onward = self._callers(state), replace(state, access=into_container(state.access, *parameter.taken))
        for call, caller, share in found:
            # Of several callers that are not on the stack, any one may not have run.
            onward = assumed(onward, len(found) == 1)
            if argument := argument_for(call, body, name):
                if argument.is_spread and caller.frame and (outer := self._through_wrappers(caller.frame)):
                    argument, caller = argument_for(outer[0], body, name) or argument, outer[1]
                how = "{} passes {} on" if argument.text == name else "{} passes {} as {}"
                wording = Phrase("{0} passes {2} in {1}" if parameter.taken else how, caller.definition, argument, name)
                self._work.hop(onward, Link.ARGUMENT, caller, argument, wording, share)
            elif parameter.default and caller.frame:
                wording = Phrase("{} does not pass {}", caller.definition, name)
                self._work.hop(onward, Link.ARGUMENT, caller, call.span, wording, share)
        if parameter.default and not any(argument_for(call, body, name) for call, _, _ in found[:1]):
            wording = Phrase("{} defaults to {}", name, parameter.default)
            self._work.hop(state, Link.ASSIGNED, scope, parameter.default, wording, 0.7)

    def _callers(self, state: FlowState) -> list[tuple[Expression, Scope, float]]:
        scope, frames = state.scope, self._stack.frames
        if scope.called_by:
            return [(*scope.called_by, 1.0)]
        following = frames[frames.index(scope.frame) + 1 :] if scope.frame else ()
        outer = next((frame for frame in following if frame.definition != scope.definition), None)
        if outer and outer.call and outer.callee and outer.callee.location:
            return [(outer.call, Scope(outer.definition, outer), 0.9)]
        found = (
            callers(self._symbols, scope.definition)
            if is_worth_a_search(state) and scope.definition.is_callable
            else []
        )
        return [(call, Scope(caller), 0.7 * len(found) ** -0.5) for caller, call in found]

    def _through_wrappers(self, frame: ProjectFrame) -> tuple[Expression, Scope] | None:
        """The first call further out that spells its arguments, past those that only forward `*args`."""
        for outer in self._stack.frames[self._stack.frames.index(frame) :]:
            if outer.call and not any(argument.is_spread for argument in outer.call.arguments):
                return outer.call, Scope(outer.definition, outer)
        return None

    def _attribute(self, state: FlowState) -> None:
        value, definition, symbols = state.value, state.definition, self._symbols
        if symbols.is_external(value, definition):
            return
        is_resolved = bool(symbols.meanings(value, definition, guess=False))
        for meant, likelihood in symbols.meanings(value, definition, guess=is_worth_a_search(state)):
            self._read_definition(assumed(state, is_resolved), meant, likelihood)
        owners = symbols.types(value.parts[0], definition)
        if is_worth_a_search(state, 0.5 if owners else 1) and not any(owner.is_module for owner in owners):
            self._written_attribute(state, owners)
        # In JavaScript an attribute is a key, so the value may be found in an object literal. So is a record's field.
        language = symbols.workspace.language(definition.file)
        is_field = not owners or any(not symbols.constructors(owner) and owner.is_class for owner in owners)
        is_key = (language and language.is_script) or self._stack.checked or (is_field and not value.root.is_self)
        access = into_container(state.access, value.name) if is_key else None
        if value.name in RESPONSE_BODIES and self._stack.checked:
            self._work.branch(state, value.parts[0], 0.5, state.access)
        self._work.branch(state, value.parts[0], 0.5, access)

    def _written_attribute(self, state: FlowState, owners: list[Definition]) -> None:
        found = attribute_writes(self._symbols, state.value.name, owners, state.definition.file)
        for write, is_related in self._first(16, "writers of one attribute", found.items()):
            rivals = len({other.definition for other, related in found.items() if related >= is_related})
            scope = state.scope if write.definition == state.definition else Scope(write.definition)
            self._write(
                assumed(state, is_related), Link.ATTRIBUTE, scope, write, (0.9 if is_related else 0.7) * rivals**-0.35
            )

    def _read_definition(self, state: FlowState, meant: Definition, likelihood: float) -> None:
        if meant.is_callable and any("property" in decorator.name for decorator in self._body(meant).decorators):
            self._results(state, Scope(meant), likelihood)
        elif meant.kind is DefinitionKind.VARIABLE and (value := self._body(meant).value):
            wording = Phrase("{} is defined as {}", meant, value)
            self._work.hop(state, Link.CONSTANT, Scope(meant), value, wording, 0.9 * likelihood)

    def _call(self, state: FlowState) -> None:
        call, definition, symbols = state.value, state.definition, self._symbols
        if self._stack.checked and self._through_record(state):
            return
        known = symbols.callees(call, definition, guess=False)
        found = guessed = known or symbols.callees(call, definition, guess=is_worth_a_search(state, 0.5))
        if state.is_offending and len(state.hop.path) <= 2 and state.strength > 0.9:
            found = symbols.settled(call, definition, found)
        sure = {callee for callee, _ in found} if known or found is not guessed else set()
        if len(found) == 1 and call.receiver and is_worth_a_search(state):
            overrides = symbols.overrides(found[0][0])
            found = [*found, *((override, 0.7 * len(overrides) ** -0.5) for override in overrides)]
        for callee, likelihood in found:
            onward = assumed(state, callee in sure)
            for made in symbols.constructors(callee) if callee.is_class else ():
                at, wording = Span(made.line, 0, made.line, 0), Phrase("{} builds the {}", made, callee)
                self._work.hop(onward, Link.CONSTRUCTED, Scope(made), at, wording, 0.8 * likelihood)
            if callee.is_class and callee in sure and state.access and not symbols.constructors(callee):
                self._field(state, callee)
            if callee.is_callable:
                self._results(onward, Scope(callee, called_by=(call, state.scope)), likelihood)
        if not found:
            self._through_built_in(state)
            self._through_runner(state)
        access = None if found else () if self._is_wrong(state) else _in_arguments(call.name, state.access)
        for part in self._first(6, "parts of one expression", filter(None, (call.receiver, *call.arguments))):
            self._work.branch(state, part, 0.45 if found else 0.75, None if part.kind is ExprKind.CLOSURE else access)

    def _field(self, state: FlowState, record: Definition) -> None:
        """A dataclass or a named tuple takes its fields by name, or in the order in which it declares them."""
        fields = [m.name for m in self._symbols.members(record) if m.kind is DefinitionKind.VARIABLE]
        for position, part in enumerate(state.value.arguments):
            name = part.name if part.is_keyword else "".join(fields[position : position + 1])
            access = state.access if part.is_spread else into_item(state.access, name)
            if access is not None:
                self._work.branch(state, part.parts[0] if part.is_spread else part, 0.9, access)

    def _through_record(self, state: FlowState) -> bool:
        """Follow a checked value through a test client's request, and through what only packs or unpacks it."""
        call, access = state.value, state.access
        routes = self._calls.routes.requested(call, state.definition) if is_test(state.definition.file) else []
        for handler in (handler for route in routes for handler in route.handlers):
            methods = [m for m in self._symbols.members(handler) if m.is_callable] if handler.is_class else [handler]
            for function in methods:
                self._results(state, Scope(function), len(methods) ** -0.5, Link.RESPONSE)
        if access and (call.name in PACKS_A_RECORD or call.name[:1].isupper()):
            for part in filter(None, (call.receiver, *call.arguments)):
                inner = into_item(access, part.name) if part.is_keyword and call.name[:1].isupper() else access
                self._work.branch(state, part.parts[0] if part.is_spread else part, 0.3, inner)
        return bool(routes)

    def _through_built_in(self, state: FlowState) -> None:
        call = state.value
        if call.name in ("get", "pop") and call.receiver and call.arguments:
            self._item(state, call.receiver, call.arguments[0])
        elif call.name == "find" and call.receiver and state.access:
            self._work.branch(state, call.receiver, 0.9, into_container(state.access, None))
        elif call.name == "useState" and state.access and state.access[0] == 0 and call.arguments:
            self._work.branch(state, call.arguments[0], 0.9, state.access[1:])
        elif call.name in ("map", "then", "useMemo") and call.arguments and call.arguments[0].kind is ExprKind.CLOSURE:
            closure, statements = call.arguments[0], self._body(state.definition).statements
            returns = (
                s
                for s in statements
                if s.kind is StmtKind.RETURN and (b := s.inside(BlockKind.CLOSURE)) and b.subject is closure
            )
            for result in (*closure.parts, *(s.value for s in returns if s.value)):
                self._work.branch(state, result, 0.8, into_item(state.access) if call.name == "map" else state.access)

    def _through_runner(self, state: FlowState) -> None:
        """A library that is handed one of the project's functions may just run it, and give back its result."""
        call = state.value
        handed = call.arguments[:1] if state.access is not None and call.name not in TAKES_A_CALLBACK else ()
        for function, _ in (m for a in handed for m in self._symbols.meanings(a, state.definition, guess=False)):
            if function.is_callable and not self._body(function).decorators:
                self._results(assumed(state, call.name in RUNS_A_FUNCTION), Scope(function), 0.8)

    def _results(self, state: FlowState, scope: Scope, likelihood: float, link: Link = Link.RETURNED) -> None:
        function, share = scope.definition, 0.9 * likelihood
        body = self._body(function)
        if self._symptom.fault is Fault.SIGNATURE and self._symptom.function.rpartition(".")[2] == function.name:
            state = assumed(state)  # a function whose call did not fit has not run
        results = [statement for statement in body.statements if statement.kind is StmtKind.YIELD] or body.returns
        if not function.file.endswith(".py"):  # a handler in Express sends its result
            results = results + [s for s in body.statements if s.value and s not in results and _is_sent(s.value)]
        # A decorated generator is a fixture or a context manager, and stands for what it yields.
        onward = replace(state, access=into_item(state.access)) if body.is_generator and not body.decorators else state
        for value in self._first(10, "results of one function", filter(None, (result.value for result in results))):
            verb = "yields" if body.is_generator else "calls" if _is_sent(value) else "returns"
            wording = Phrase("{} {!s} {}", function, verb, value)
            self._work.hop(onward, link, scope, value, wording, share)
        if state.is_offending and self._symptom.fault is Fault.NULL and not body.is_generator:
            ends = [(s.line, "{} returns {!s}") for s in body.returns if s.value is None]
            if body.falls_through and self._null in ("None", "undefined") and body.statements:
                # The way out is past the last branch or loop, not by a `return` that stands in it.
                last = body.statements[-1]
                ends.append(
                    (
                        last.blocks[0].line if last.blocks else last.line,
                        "{} can end without a `return`, which gives {!s}",
                    )
                )
            for line, template in ends[:1]:
                wording = Phrase(template, function, self._null)
                self._work.returned_nothing(
                    self._work.hop(state, Link.RETURNED, scope, Span(line, 0, line, 0), wording, share)
                )


def _in_arguments(name: str, access: AccessPath) -> AccessPath:
    """Where the offending value is in what a built-in function was given."""
    if name in COPIES or (access and name in KEEPS_ITEMS):
        return access
    is_pair = name in ("items", "enumerate", "entries") and access and access[1:2] == (1,)
    return (access[0], *access[2:]) if access and is_pair else None


def _is_sent(value: Expression) -> bool:
    return value.is_call and value.name in ("json", "send") and value.root.name in ("res", "reply")
