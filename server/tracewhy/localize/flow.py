"""Follow the offending value back to where it was made. The path that it took is the evidence."""

from __future__ import annotations

import heapq
import itertools
from dataclasses import dataclass, replace

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry, Site, Trace
from tracewhy.localize.origins import makes_offender
from tracewhy.localize.spelling import is_near_miss
from tracewhy.localize.subjects import inputs
from tracewhy.localize.symptom import Fault
from tracewhy.localize.writers import (
    Write,
    argument_for,
    attribute_writes,
    calls_of,
    key_writes,
    stored_keys,
    writes_in,
)
from tracewhy.model import Definition, DefinitionKind, Location, Span, Step
from tracewhy.workspace.syntax.code import Action, Expression, Form

_MAX_LEADS = 220
_WEAKEST_LEAD = 0.04
_WORTH_TELLING = 0.3  # on the stack, a weaker link adds nothing to being there
_SEARCHED_FROM = 0.2  # a weaker lead is not worth a search of the whole project

_SUMMARIES = {
    "assigned": "sets the value that failed",
    "argument": "passes the value that failed",
    "returned": "returns the value that failed",
    "attribute": "sets the attribute that was read",
    "key": "stores the key that was read",
    "constant": "defines the value that was read",
    "constructed": "builds the object that was used",
}


@dataclass(frozen=True, slots=True)
class Scope:
    """A function, with what is known of who called it."""

    definition: Definition
    site: Site | None = None
    called_by: tuple[Expression, Scope] | None = None


@dataclass(frozen=True, slots=True)
class Lead:
    value: Expression
    scope: Scope
    strength: float
    path: tuple[Step, ...]
    is_offender: bool  # the offending value itself, not merely something that went into it


def follow_values(inquiry: Inquiry) -> None:
    for number, trace in enumerate(inquiry.traces[:2]):
        _Flow(inquiry, trace).run(0.5 if number else 1.0)


class _Flow:
    def __init__(self, inquiry: Inquiry, trace: Trace) -> None:
        self._inquiry = inquiry
        self._workspace = inquiry.workspace
        self._symbols = inquiry.symbols
        self._trace = trace
        self._queue: list[tuple[float, int, Lead]] = []
        self._order = itertools.count()
        self._subject = ""

    def run(self, strength: float) -> None:
        self._start(strength)
        seen: set[tuple[Expression, bool]] = set()
        while self._queue and len(seen) < _MAX_LEADS * strength:
            lead = heapq.heappop(self._queue)[2]
            if (lead.value, lead.is_offender) not in seen:
                seen.add((lead.value, lead.is_offender))
                self._inquiry.stop_if_cancelled()
                self._follow(lead)

    def _start(self, strength: float) -> None:
        trace = self._trace
        if trace.subjects:
            site, subjects = trace.subjects
            for subject in subjects:
                step = Step(site.location, self._state(subject.value, subject.is_certain))
                share = 1.0 if subject.is_certain else 0.75
                self._push(Lead(subject.value, Scope(site.definition, site), strength * share, (step,), True))
        for depth, site in enumerate(trace.sites[:4]):
            share = (0.4 if trace.subjects else 0.8) * 0.6**depth
            for value in (value for statement in site.statements for value in inputs(statement)):
                step = Step(site.location, f"{code(value.text)} is used")
                self._push(Lead(value, Scope(site.definition, site), strength * share, (step,), False))

    def _state(self, value: Expression, is_certain: bool) -> str:
        symptom, written = self._trace.symptom, code(value.text)
        verb = "is" if is_certain else "may be"
        if symptom.fault is Fault.NULL:
            return f"{written} {verb} {self._inquiry.null}"
        if symptom.fault is Fault.MISSING_KEY:
            key = f"the key {code(symptom.name)}" if symptom.name else "the key"
            return f"{written} {'lacks' if is_certain else 'may lack'} {key}"
        if symptom.fault is Fault.MISSING_ATTRIBUTE and symptom.type[:1].isupper() and symptom.name:
            return f"{written} {'lacks' if is_certain else 'may lack'} the attribute {code(symptom.name)}"
        if symptom.type and not symptom.other_type:
            return f"{written} {verb} a {code(symptom.type)}"
        return f"{written} is used"

    def _push(self, lead: Lead) -> None:
        if lead.strength >= _WEAKEST_LEAD:
            heapq.heappush(self._queue, (-lead.strength, next(self._order), lead))

    def _branch(self, lead: Lead, value: Expression, share: float, *, is_same: bool = False) -> None:
        """Go on to a part of the same expression."""
        self._push(replace(lead, value=value, strength=lead.strength * share, is_offender=lead.is_offender and is_same))

    def _hop(
        self,
        lead: Lead,
        role: str,
        scope: Scope,
        place: Span,
        text: str,
        value: Expression | None,
        share: float,
        *,
        is_same: bool = True,
    ) -> Lead:
        """Record one step of the path, give its function the clue, and go on from the value there."""
        definition = scope.definition
        path = (*lead.path, Step(Location(definition.file, place.line), text))
        onward = Lead(value or lead.value, scope, lead.strength * share, path, lead.is_offender and is_same)
        if onward.strength >= _WEAKEST_LEAD:
            sentence, summary = _hop_sentence(onward, role)
            signal = f"flow.{role}" + "_on_stack" * (definition in self._inquiry.on_stack)
            clue = Clue(signal, onward.strength, sentence, summary, place.line, place, path)
            self._inquiry.board.add(definition, clue)
            if onward.is_offender:
                self._inquiry.board.add(
                    definition, replace(clue, signal=f"flow.carries_offender{self._stands(definition)}")
                )
        if value:
            self._push(onward)
        return onward

    def _stands(self, definition: Definition) -> str:
        if definition not in self._inquiry.on_stack:
            return ""
        return "_at_crash" if self._trace.sites and definition == self._trace.sites[0].definition else "_in_caller"

    def _born(self, lead: Lead, definition: Definition, place: Span, text: str, signal: str = "") -> None:
        location = Location(definition.file, place.line)
        earlier = lead.path[:-1] if len(lead.path) > 1 and lead.path[-1].location == location else lead.path
        path = (*earlier, Step(location, text.rstrip(",")))
        symptom = self._trace.symptom
        what = self._inquiry.null if symptom.fault is Fault.NULL else code(symptom.type) if symptom.type else "value"
        if not signal:
            signal = "origin.on_stack" if definition in self._inquiry.on_stack else "origin.off_stack"
        sentence = f"{_capital(path[0].text)} at {path[0].location}: {text} at {location}."
        if path[0].location == location:
            sentence, path = f"{_capital(text.rstrip(','))} at {location}.", path[-1:]
        summary = "builds the dict without that key" if "key" in signal else f"the {what} can come from here"
        self._inquiry.board.add(definition, Clue(signal, lead.strength, sentence, summary, place.line, place, path))

    def _follow(self, lead: Lead) -> None:
        value = lead.value
        if lead.is_offender:
            self._check_origin(lead)
        if self._trace.symptom.fault is Fault.MISSING_KEY and (value.form is Form.DICT or value.name == "dict"):
            self._check_keys(lead)
        match value.form:
            case Form.NAME:
                self._name(lead)
            case Form.ATTRIBUTE:
                self._attribute(lead)
            case Form.CALL:
                self._call(lead)
            case Form.INDEX:
                self._stored_under(lead, value.parts[1])
                self._branch(lead, value.parts[0], 0.7)
                self._branch(lead, value.parts[1], 0.5)
            case Form.AWAIT | Form.KEYWORD:
                self._branch(lead, value.parts[0], 1.0, is_same=True)
            case Form.CHOICE:
                for part, share in zip(value.parts, (0.9, 0.9, 0.4), strict=True):
                    self._branch(lead, part, share, is_same=share > 0.5)
            case _:
                is_either = value.form is Form.BINARY and value.name in ("or", "and", "||", "&&", "??")
                for part in value.parts[:8]:
                    self._branch(lead, part, 0.9 if len(value.parts) == 1 else 0.75, is_same=is_either)

    def _check_origin(self, lead: Lead) -> None:
        value, definition = lead.value, lead.scope.definition
        is_library = value.form is Form.CALL and not self._symbols.callees(value, definition, guess=False)
        if how := makes_offender(value, self._trace.symptom, self._inquiry.null, is_library=is_library):
            is_told = value.form in (Form.NULL, Form.SEQUENCE) and len(lead.path) > 1 and how.startswith("is")
            self._born(lead, definition, value.span, lead.path[-1].text if is_told else f"{code(value.text)} {how}")

    def _check_keys(self, lead: Lead) -> None:
        value, definition, wanted = lead.value, lead.scope.definition, self._trace.symptom.name
        if not wanted:
            return
        keys = [write.place for write in stored_keys(self._workspace.body(definition))]
        if any(key.name == wanted for key in keys):
            return
        if near := next((key for key in keys if is_near_miss(key.name, wanted)), None):
            text = f"the dict is built with {code(near.name)}, not {code(wanted)},"
            self._born(replace(lead, strength=1.0), definition, near.span, text, "origin.near_miss_key")
        elif value.parts and lead.is_offender:
            self._born(lead, definition, value.span, "the dict is built without it", "origin.lacks_key")

    def _name(self, lead: Lead) -> None:
        value, scope = lead.value, lead.scope
        if value.is_self:
            return
        definition, body = scope.definition, self._workspace.body(scope.definition)
        writes = [
            (statement, write)
            for statement in body.statements
            for write in writes_in(statement, definition)
            if write.place.form is Form.NAME and write.place.name == value.name and write.place is not value
        ]
        around = next((s.blocks for s in body.at(value.line)), ())
        for statement, write in reversed(writes):
            in_same_loop = any(block.kind == "loop" and block in around for block in statement.blocks)
            is_before = statement.last_line < value.line or (
                statement.action is Action.LOOP and statement.line <= value.end_line
            )
            if not is_before and not in_same_loop:
                continue
            self._hop(
                lead,
                "assigned",
                scope,
                _place(write),
                _told(write, statement.action),
                write.value,
                0.95,
                is_same=write.is_whole,
            )
            rebinds = (
                statement.action in (Action.ASSIGN, Action.LOOP, Action.ENTER) and write.place in statement.targets
            )
            if is_before and rebinds and all(block in around for block in statement.blocks):
                return
        if body.parameter(value.name):
            self._parameter(lead)
        elif not writes:
            self._outer_name(lead)

    def _outer_name(self, lead: Lead) -> None:
        value, definition = lead.value, lead.scope.definition
        parent = self._symbols.parent(definition)
        if parent and parent.is_callable and value.name in self._workspace.body(parent).locals:
            self._name(replace(lead, scope=Scope(parent), strength=lead.strength * 0.8))
        elif found := self._symbols.lookup(value.name, definition):
            for meant in found[:3]:
                self._read_definition(lead, meant, 1.0)
        elif definition.file.endswith(".java") and (cls := self._symbols.class_of(definition)):
            self._written_attribute(lead, [cls])

    def _parameter(self, lead: Lead) -> None:
        name, scope = lead.value.name, lead.scope
        body = self._workspace.body(scope.definition)
        parameter = body.parameter(name)
        assert parameter
        for fixture in (
            self._symbols.fixtures(name, scope.definition) if scope.definition.name.startswith("test") else ()
        ):
            self._results(lead, Scope(fixture), 0.9)
        if lead.is_offender and scope.site:
            self._inquiry.board.add(
                scope.definition, Clue(f"flow.was_handed{self._stands(scope.definition)}", lead.strength)
            )
        callers = self._callers(lead)
        for call, caller, share in callers:
            if argument := argument_for(call, body, name):
                if argument.form is Form.SPREAD and caller.site and (outer := self._through_wrappers(caller.site)):
                    argument, caller = argument_for(outer[0], body, name) or argument, outer[1]
                renamed = "on" if argument.text == name else f"as {code(name)}"
                text = f"{name_of(caller.definition)} passes {code(argument.text)} {renamed}"
                self._hop(lead, "argument", caller, argument.span, text, argument, share)
            elif parameter.default and caller.site:
                text = f"{name_of(caller.definition)} does not pass {code(name)}"
                self._hop(lead, "argument", caller, call.span, text, None, share)
        if parameter.default and not any(argument_for(call, body, name) for call, _, _ in callers[:1]):
            text = f"{code(name)} defaults to {code(parameter.default.text)}"
            self._hop(lead, "assigned", scope, parameter.default.span, text, parameter.default, 0.7)

    def _callers(self, lead: Lead) -> list[tuple[Expression, Scope, float]]:
        scope, sites = lead.scope, self._trace.sites
        if scope.called_by:
            return [(*scope.called_by, 1.0)]
        if scope.site:
            outer = next((s for s in sites[sites.index(scope.site) + 1 :] if s.definition != scope.definition), None)
            if outer and outer.call and outer.callee and outer.callee.location:
                return [(outer.call, Scope(outer.definition, outer), 0.9)]
        if lead.strength < _SEARCHED_FROM or not scope.definition.is_callable:
            return []
        calls = calls_of(self._inquiry, scope.definition)
        return [(call, Scope(caller), 0.7 * len(calls) ** -0.5) for caller, call in calls]

    def _through_wrappers(self, site: Site) -> tuple[Expression, Scope] | None:
        """The first call further out that spells its arguments, past those that hand on `*args`."""
        for outer in self._trace.sites[self._trace.sites.index(site) :]:
            if outer.call and not any(argument.form is Form.SPREAD for argument in outer.call.arguments):
                return outer.call, Scope(outer.definition, outer)
        return None

    def _attribute(self, lead: Lead) -> None:
        value, definition = lead.value, lead.scope.definition
        receiver = value.parts[0]
        if self._symbols.is_external(value, definition):
            return
        for meant, likelihood in self._symbols.meanings(value, definition, guess=lead.strength >= _SEARCHED_FROM):
            self._read_definition(lead, meant, likelihood)
        owners = self._symbols.types(receiver, definition)
        if lead.strength >= _SEARCHED_FROM / 2 and not any(o.kind is DefinitionKind.MODULE for o in owners):
            self._written_attribute(lead, owners)
        self._branch(lead, receiver, 0.5)

    def _written_attribute(self, lead: Lead, owners: list[Definition]) -> None:
        if not owners and lead.strength < _SEARCHED_FROM:
            return
        writes = attribute_writes(self._inquiry, lead.value.name, owners, lead.scope.definition.file)[:16]
        for write in writes:
            rivals = len({other.definition for other in writes if other.is_related >= write.is_related})
            share = (0.9 if write.is_related else 0.7) * rivals**-0.35
            scope = lead.scope if write.definition == lead.scope.definition else Scope(write.definition)
            text = f"{name_of(write.definition)} {_told(write, Action.ASSIGN, active=True)}"
            self._hop(lead, "attribute", scope, _place(write), text, write.value, share, is_same=write.is_whole)

    def _read_definition(self, lead: Lead, meant: Definition, likelihood: float) -> None:
        body = self._workspace.body(meant) if meant.kind is DefinitionKind.VARIABLE or meant.is_callable else None
        if body and meant.is_callable and (body.decorators or meant.name.startswith("get")):
            if any("property" in decorator.name for decorator in body.decorators):
                self._results(lead, Scope(meant), likelihood)
        elif body and not meant.is_callable and body.statements and (value := body.statements[0].value):
            text = f"{name_of(meant)} is defined as {code(value.text)}"
            self._hop(lead, "constant", Scope(meant), value.span, text, value, 0.9 * likelihood)

    def _call(self, lead: Lead) -> None:
        call, scope = lead.value, lead.scope
        callees = self._callees(lead)
        for callee, likelihood in callees:
            if callee.kind is DefinitionKind.CLASS:
                for constructor in self._symbols.constructors(callee):
                    place = Span(constructor.line, 0, constructor.line, 0)
                    text = f"{name_of(constructor)} builds the {name_of(callee)}"
                    self._hop(lead, "constructed", Scope(constructor), place, text, None, 0.8 * likelihood)
            elif callee.is_callable:
                self._results(lead, Scope(callee, called_by=(call, scope)), likelihood)
        if call.name in ("get", "pop") and call.arguments and not callees:
            self._stored_under(lead, call.arguments[0])
        copies = call.name in ("copy", "deepcopy", "cast", "dict")
        for part in filter(None, (call.receiver, *call.arguments[:5])):
            self._branch(lead, part, 0.45 if callees else 0.75, is_same=copies)

    def _callees(self, lead: Lead) -> list[tuple[Definition, float]]:
        call, definition = lead.value, lead.scope.definition
        found = self._symbols.callees(call, definition, guess=lead.strength >= _SEARCHED_FROM / 2)
        if lead.is_offender and len(lead.path) <= 2 and lead.strength > 0.9:
            found = self._symbols.settled(call, definition, found)
        if len(found) == 1 and call.receiver and lead.strength >= _SEARCHED_FROM:
            overrides = self._symbols.overrides(found[0][0])
            found = [*found, *((override, 0.7 * len(overrides) ** -0.5) for override in overrides)]
        return found

    def _results(self, lead: Lead, scope: Scope, likelihood: float) -> None:
        body, who = self._workspace.body(scope.definition), name_of(scope.definition)
        share = 0.9 * likelihood
        results = [s for s in body.statements if s.action is Action.YIELD] or body.returns
        for statement in results[:10]:
            if value := statement.value:
                verb = "yields" if statement.action is Action.YIELD else "returns"
                self._hop(lead, "returned", scope, value.span, f"{who} {verb} {code(value.text)}", value, share)
        if lead.is_offender and self._trace.symptom.fault is Fault.NULL and not body.is_generator:
            null = self._inquiry.null
            ends = [(s.line, f"{who} returns {null}") for s in body.returns if s.value is None]
            if body.falls_through and null in ("None", "undefined"):
                ends.append((scope.definition.last_line, f"{who} can reach its end, and so return {null},"))
            for line, text in ends[:1]:
                place = Span(line, 0, line, 0)
                self._born(self._hop(lead, "returned", scope, place, text, None, share), scope.definition, place, text)

    def _stored_under(self, lead: Lead, key: Expression) -> None:
        if key.form is not Form.STRING or lead.strength < _SEARCHED_FROM:
            return
        writes = key_writes(self._inquiry, key.name, lead.scope.definition.file)
        for write in writes:
            share = 0.8 * len({other.definition for other in writes}) ** -0.5
            text = f"{name_of(write.definition)} stores {code(write.value.text if write.value else '')} under {code(key.name)}"
            self._hop(lead, "key", Scope(write.definition), write.place.span, text, write.value, share)


def _hop_sentence(lead: Lead, role: str) -> tuple[str, str]:
    """The sentence and its summary. Only the offending value itself may be said to have failed."""
    first, last = lead.path[0], lead.path[-1]
    if lead.is_offender:
        return f"{_capital(first.text)} at {first.location}, and {last.text} at {last.location}.", _SUMMARIES[role]
    if lead.strength < _WORTH_TELLING and lead.scope.site:
        return "", ""
    value = first.text.partition("` ")[0] + "`"
    steps = f" through {len(lead.path) - 1} steps" if len(lead.path) > 2 else ""
    reaches = f"which reaches {value} at {first.location}{steps}"
    return f"{_capital(last.text)} at {last.location}, {reaches}.", f"feeds into {value}"


def _place(write: Write) -> Span:
    return write.value.span if write.value and write.value.line == write.place.line else write.place.span


def _told(write: Write, action: Action, *, active: bool = False) -> str:
    written = write.place.name if write.place.form is Form.KEYWORD else write.place.text
    target, value = code(written), code(write.value.text) if write.value else "nothing"
    if action is Action.LOOP:
        return f"{target} is each item of {value}"
    if not write.is_whole:
        return (
            f"changes {target}"
            if active
            else f"{target} is changed with {value}"
            if action is not Action.ASSIGN
            else f"{target} depends on {value}"
        )
    return f"sets {target} to {value}" if active else f"{target} is set to {value}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
