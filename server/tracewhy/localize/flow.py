"""Follow the offending value back to where it was made. The path that it took is the evidence."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry, Site, Trace
from tracewhy.localize.leads import Lead, Scope, Trail, Within, unwrapped, wrapped
from tracewhy.localize.origins import makes_offender
from tracewhy.localize.subjects import inputs
from tracewhy.localize.symptom import Fault
from tracewhy.localize.writers import (
    Write,
    argument_for,
    attribute_writes,
    calls_of,
    key_writes,
    selector_of,
    stored_keys,
    writes_in,
)
from tracewhy.model import Definition, DefinitionKind, Span, Step
from tracewhy.syntax.body import Expression, ExprKind, Statement, StmtKind
from tracewhy.text.spelling import is_near_miss

_MAX_LEADS = 220
_COPIES = frozenset({"copy", "deepcopy", "cast", "dict"})
_SAME_ITEMS = frozenset({"list", "tuple", "set", "sorted", "reversed", "iter", "values", "filter", "chain"})


def follow_values(inquiry: Inquiry) -> None:
    for number, trace in enumerate(inquiry.traces[:2]):
        _Flow(inquiry, trace).run(0.5 if number else 1.0)


class _Flow:
    def __init__(self, inquiry: Inquiry, trace: Trace) -> None:
        self._inquiry = inquiry
        self._workspace = inquiry.workspace
        self._symbols = inquiry.symbols
        self._trace = trace
        self._trail = Trail(inquiry, trace)
        self._writes: dict[Definition, dict[str, list[tuple[Statement, Write]]]] = {}

    def run(self, strength: float) -> None:
        self._start(strength)
        for lead in self._trail.leads(int(_MAX_LEADS * strength)):
            self._follow(lead)
        self._trail.close()

    def _start(self, strength: float) -> None:
        trace = self._trace

        def begin(site: Site, value: Expression, text: str, share: float, within: Within) -> None:
            path = (Step(site.location, text),)
            self._trail.open(Lead(value, Scope(site.definition, site), strength * share, path, within))

        if trace.subjects:
            site, subjects = trace.subjects
            for subject in subjects:
                state = self._state(subject.value, subject.is_certain)
                begin(site, subject.value, state, 1.0 if subject.is_certain else 0.75, ())
                if subject.is_certain and trace.symptom.fault is Fault.NULL and subject.operation is not subject.value:
                    self._trail.never_finished(Step(site.location, _used(subject.operation)))
        elif trace.symptom.type and trace.sites and trace.sites[0].callee and (call := trace.sites[0].call):
            # A library choked on a value of a known type, and most likely it was handed that value.
            for argument in call.arguments:
                value = argument.parts[0] if argument.is_keyword else argument
                if value.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE, ExprKind.CALL, ExprKind.INDEX):
                    begin(trace.sites[0], value, self._state(value, False), 0.5, ())
        for depth, site in enumerate(trace.sites[:4]):
            for value in (value for statement in site.statements for value in inputs(statement)):
                begin(site, value, _used(value), (0.4 if trace.subjects else 0.8) * 0.6**depth, None)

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
        return _used(value)

    def _follow(self, lead: Lead) -> None:
        value, branch = lead.value, self._trail.branch
        if lead.is_offender:
            self._check_origin(lead)
        if self._trace.symptom.fault is Fault.MISSING_KEY and (value.kind is ExprKind.DICT or value.name == "dict"):
            self._check_keys(lead)
        match value.kind:
            case ExprKind.NAME:
                self._name(lead)
            case ExprKind.ATTRIBUTE:
                self._attribute(lead)
            case ExprKind.CALL:
                self._call(lead)
            case ExprKind.INDEX:
                self._item(lead, value.parts[0], value.parts[1])
            case ExprKind.AWAIT | ExprKind.KEYWORD:
                branch(lead, value.parts[0], 1.0, lead.within)
            case ExprKind.CHOICE:
                for part, share in zip(value.parts, (0.9, 0.9, 0.4), strict=True):
                    branch(lead, part, share, lead.within if share > 0.5 else None)
            case ExprKind.SEQUENCE | ExprKind.DICT | ExprKind.COMPREHENSION:
                self._literal(lead)
            case _:
                is_either = value.is_binary and value.name in ("or", "and", "||", "&&", "??")
                joins = bool(lead.within) and (value.name in ("+", "|") or value.is_spread)
                for part in value.parts[:8]:
                    branch(
                        lead, part, 0.9 if len(value.parts) == 1 else 0.75, lead.within if is_either or joins else None
                    )

    def _item(self, lead: Lead, container: Expression, key: Expression) -> None:
        self._stored_under(lead, key)
        within = lead.within or None if key.kind is ExprKind.SLICE else wrapped(lead.within, selector_of(key))
        self._trail.branch(lead, container, 0.7, within)
        self._trail.branch(lead, key, 0.5)

    def _literal(self, lead: Lead) -> None:
        value = lead.value
        for position, part in enumerate(value.parts):
            item, within = part, unwrapped(lead.within, position if value.kind is ExprKind.SEQUENCE else None)
            if part.kind is ExprKind.PAIR:
                item, within = part.parts[1], unwrapped(lead.within, selector_of(part.parts[0]))
            elif part.is_spread:
                within = lead.within or None
            elif value.kind is ExprKind.COMPREHENSION and position:
                within = None
            if within is not None or position < 8:
                self._trail.branch(lead, item, 0.3 if lead.within else 0.75, within)

    def _check_origin(self, lead: Lead) -> None:
        value, definition = lead.value, lead.scope.definition
        is_library = value.is_call and not self._symbols.callees(value, definition, guess=False)
        if how := makes_offender(value, self._trace.symptom, self._inquiry.null, is_library=is_library):
            is_told = value.kind in (ExprKind.NULL, ExprKind.SEQUENCE) and len(lead.path) > 1 and how.startswith("is")
            self._trail.born(
                lead, definition, value.span, lead.path[-1].text if is_told else f"{code(value.text)} {how}"
            )

    def _check_keys(self, lead: Lead) -> None:
        value, definition, wanted = lead.value, lead.scope.definition, self._trace.symptom.name
        keys = [write.place for write in stored_keys(self._workspace.body(definition))]
        if wanted and any(key.name == wanted for key in keys):
            return
        if near := next((key for key in keys if is_near_miss(key.name, wanted)), None):
            text = f"the dict is built with {code(near.name)}, not {code(wanted)},"
            self._trail.born(replace(lead, strength=1.0), definition, near.span, text, "origin.near_miss_key")
        elif value.parts and lead.is_offender:
            self._trail.born(lead, definition, value.span, "the dict is built without it", "origin.lacks_key")

    def _name(self, lead: Lead) -> None:
        value, scope = lead.value, lead.scope
        if value.is_self:
            return
        definition, body = scope.definition, self._workspace.body(scope.definition)
        writes = [
            (statement, write)
            for statement, write in self._local_writes(definition).get(value.name, ())
            if write.place is not value
        ]
        around = next((s.blocks for s in body.at(value.line)), ())
        for statement, write in reversed(writes):
            in_same_loop = any(block.kind == "loop" and block in around for block in statement.blocks)
            is_its_loop = statement.kind is StmtKind.LOOP and statement.line <= value.end_line
            is_before = statement.last_line < value.line or is_its_loop
            if is_before or in_same_loop:
                self._write(lead, "assigned", scope, write, _told(write, statement.kind), 0.95)
            rebinds = write.is_whole or bool(write.taken)
            if is_before and rebinds and all(block in around for block in statement.blocks):
                return
        if body.parameter(value.name):
            self._parameter(lead)
        elif not any(write.is_whole or write.taken for _, write in writes):
            self._outer_name(lead)

    def _local_writes(self, definition: Definition) -> dict[str, list[tuple[Statement, Write]]]:
        if definition not in self._writes:
            by_name = self._writes[definition] = defaultdict(list)
            for statement in self._workspace.body(definition).statements:
                for write in writes_in(statement, definition):
                    if write.place.is_name:
                        by_name[write.place.name].append((statement, write))
        return self._writes[definition]

    def _write(self, lead: Lead, role: str, scope: Scope, write: Write, text: str, share: float) -> None:
        if write.is_whole or write.taken:
            within = wrapped(lead.within, *write.taken)
        else:
            within = unwrapped(lead.within, *write.stored) if write.stored else lead.within or None
        self._trail.hop(replace(lead, within=within), role, scope, _place(write), text, write.value, share)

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
        if scope.definition.name.startswith("test"):
            for fixture in self._symbols.fixtures(name, scope.definition):
                self._results(lead, Scope(fixture), 0.9)
        if lead.is_offender and scope.site:
            self._trail.was_handed(lead)
        callers = self._callers(lead)
        for call, caller, share in callers:
            if argument := argument_for(call, body, name):
                if argument.is_spread and caller.site and (outer := self._through_wrappers(caller.site)):
                    argument, caller = argument_for(outer[0], body, name) or argument, outer[1]
                renamed = "on" if argument.text == name else f"as {code(name)}"
                text = f"{name_of(caller.definition)} passes {code(argument.text)} {renamed}"
                self._trail.hop(lead, "argument", caller, argument.span, text, argument, share)
            elif parameter.default and caller.site:
                text = f"{name_of(caller.definition)} does not pass {code(name)}"
                self._trail.hop(lead, "argument", caller, call.span, text, None, share)
        if parameter.default and not any(argument_for(call, body, name) for call, _, _ in callers[:1]):
            text = f"{code(name)} defaults to {code(parameter.default.text)}"
            self._trail.hop(lead, "assigned", scope, parameter.default.span, text, parameter.default, 0.7)

    def _callers(self, lead: Lead) -> list[tuple[Expression, Scope, float]]:
        scope, sites = lead.scope, self._trace.sites
        if scope.called_by:
            return [(*scope.called_by, 1.0)]
        if scope.site:
            outer = next((s for s in sites[sites.index(scope.site) + 1 :] if s.definition != scope.definition), None)
            if outer and outer.call and outer.callee and outer.callee.location:
                return [(outer.call, Scope(outer.definition, outer), 0.9)]
        if not lead.is_worth_a_search() or not scope.definition.is_callable:
            return []
        calls = calls_of(self._inquiry, scope.definition)
        return [(call, Scope(caller), 0.7 * len(calls) ** -0.5) for caller, call in calls]

    def _through_wrappers(self, site: Site) -> tuple[Expression, Scope] | None:
        """The first call further out that spells its arguments, past those that hand on `*args`."""
        for outer in self._trace.sites[self._trace.sites.index(site) :]:
            if outer.call and not any(argument.is_spread for argument in outer.call.arguments):
                return outer.call, Scope(outer.definition, outer)
        return None

    def _attribute(self, lead: Lead) -> None:
        value, definition = lead.value, lead.scope.definition
        receiver = value.parts[0]
        if self._symbols.is_external(value, definition):
            return
        for meant, likelihood in self._symbols.meanings(value, definition, guess=lead.is_worth_a_search()):
            self._read_definition(lead, meant, likelihood)
        owners = self._symbols.types(receiver, definition)
        if lead.is_worth_a_search(0.5 if owners else 1) and not any(o.kind is DefinitionKind.MODULE for o in owners):
            self._written_attribute(lead, owners)
        self._trail.branch(lead, receiver, 0.5)

    def _written_attribute(self, lead: Lead, owners: list[Definition]) -> None:
        writes = attribute_writes(self._inquiry, lead.value.name, owners, lead.scope.definition.file)[:16]
        for write in writes:
            rivals = len({other.definition for other in writes if other.is_related >= write.is_related})
            share = (0.9 if write.is_related else 0.7) * rivals**-0.35
            scope = lead.scope if write.definition == lead.scope.definition else Scope(write.definition)
            text = f"{name_of(write.definition)} {_told(write, StmtKind.ASSIGN, active=True)}"
            self._write(lead, "attribute", scope, write, text, share)

    def _read_definition(self, lead: Lead, meant: Definition, likelihood: float) -> None:
        body = self._workspace.body(meant) if meant.kind is DefinitionKind.VARIABLE or meant.is_callable else None
        if body and meant.is_callable and (body.decorators or meant.name.startswith("get")):
            if any("property" in decorator.name for decorator in body.decorators):
                self._results(lead, Scope(meant), likelihood)
        elif body and not meant.is_callable and body.statements and (value := body.statements[0].value):
            text = f"{name_of(meant)} is defined as {code(value.text)}"
            self._trail.hop(lead, "constant", Scope(meant), value.span, text, value, 0.9 * likelihood)

    def _call(self, lead: Lead) -> None:
        call, scope = lead.value, lead.scope
        callees = self._callees(lead)
        for callee, likelihood in callees:
            if callee.kind is DefinitionKind.CLASS:
                for constructor in self._symbols.constructors(callee):
                    place = Span(constructor.line, 0, constructor.line, 0)
                    text = f"{name_of(constructor)} builds the {name_of(callee)}"
                    self._trail.hop(lead, "constructed", Scope(constructor), place, text, None, 0.8 * likelihood)
            elif callee.is_callable:
                self._results(lead, Scope(callee, called_by=(call, scope)), likelihood)
        if call.name in ("get", "pop") and call.receiver and call.arguments and not callees:
            self._item(lead, call.receiver, call.arguments[0])
        within = None if callees else _through_builtin(call.name, lead.within)
        for part in filter(None, (call.receiver, *call.arguments[:5])):
            self._trail.branch(lead, part, 0.45 if callees else 0.75, within)

    def _callees(self, lead: Lead) -> list[tuple[Definition, float]]:
        call, definition = lead.value, lead.scope.definition
        found = self._symbols.callees(call, definition, guess=lead.is_worth_a_search(0.5))
        if lead.is_offender and len(lead.path) <= 2 and lead.strength > 0.9:
            found = self._symbols.settled(call, definition, found)
        if len(found) == 1 and call.receiver and lead.is_worth_a_search():
            overrides = self._symbols.overrides(found[0][0])
            found = [*found, *((override, 0.7 * len(overrides) ** -0.5) for override in overrides)]
        return found

    def _results(self, lead: Lead, scope: Scope, likelihood: float) -> None:
        body, who = self._workspace.body(scope.definition), name_of(scope.definition)
        share = 0.9 * likelihood
        results = [s for s in body.statements if s.kind is StmtKind.YIELD] or body.returns
        for statement in results[:10]:
            if value := statement.value:
                verb = "yields" if statement.kind is StmtKind.YIELD else "returns"
                # A decorated generator is a fixture or a context manager, and stands for what it yields.
                is_item = statement.kind is StmtKind.YIELD and not body.decorators
                onward = replace(lead, within=unwrapped(lead.within)) if is_item else lead
                self._trail.hop(onward, "returned", scope, value.span, f"{who} {verb} {code(value.text)}", value, share)
        if lead.is_offender and self._trace.symptom.fault is Fault.NULL and not body.is_generator:
            null = self._inquiry.null
            ends = [(s.line, f"{who} returns {null}") for s in body.returns if s.value is None]
            if body.falls_through and null in ("None", "undefined"):
                ends.append((scope.definition.last_line, f"{who} can reach its end, and so return {null},"))
            for line, text in ends[:1]:
                place = Span(line, 0, line, 0)
                self._trail.born(
                    self._trail.hop(lead, "returned", scope, place, text, None, share), scope.definition, place, text
                )

    def _stored_under(self, lead: Lead, key: Expression) -> None:
        if not key.is_string or not lead.is_worth_a_search():
            return
        writes = key_writes(self._inquiry, key.name, lead.scope.definition.file)
        for write in writes:
            share = 0.8 * len({other.definition for other in writes}) ** -0.5
            stored = code(write.value.text) if write.value else "a value"
            text = f"{name_of(write.definition)} stores {stored} under {code(key.name)}"
            self._trail.hop(lead, "key", Scope(write.definition), write.place.span, text, write.value, share)


def _used(value: Expression) -> str:
    return f"{code(value.text)} is used"


def _through_builtin(name: str, within: Within) -> Within:
    """Where the offender is in what a built-in function was given."""
    if name in _COPIES or (within and name in _SAME_ITEMS):
        return within
    if name in ("items", "enumerate") and within and within[1:2] == (1,):
        return (within[0], *within[2:])
    return None


def _place(write: Write) -> Span:
    return write.value.span if write.value and write.value.line == write.place.line else write.place.span


def _told(write: Write, action: StmtKind, *, active: bool = False) -> str:
    written = write.place.name if write.place.is_keyword else write.place.text
    target, value = code(written), code(write.value.text) if write.value else "nothing"
    if action is StmtKind.LOOP:
        return f"{target} is each item of {value}"
    if not write.is_whole:
        return (
            f"changes {target}"
            if active
            else f"{target} is changed with {value}"
            if action is not StmtKind.ASSIGN
            else f"{target} depends on {value}"
        )
    return f"sets {target} to {value}" if active else f"{target} is set to {value}"
