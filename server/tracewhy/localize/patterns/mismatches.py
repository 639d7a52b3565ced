"""A value of the wrong type, where the code shows how it came to be one."""

from __future__ import annotations

import re

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.origins import literal_type
from tracewhy.localize.patterns.match import Match, Matches, place, replacement, wrapped
from tracewhy.localize.patterns.tracing import Held, bindings, failing_subjects, holders, passed_by_caller, sole_value
from tracewhy.localize.symptom import Fault, Use
from tracewhy.model import Fix, Span
from tracewhy.syntax.body import Body, Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import PYTHON

_PENDING = re.compile(r"<coroutine object|Promise \{|\[object Promise\]")
_LAZY = frozenset({"map", "filter", "zip", "reversed", "dict_keys", "dict_values", "dict_items"})
_NUMBERS = ("int", "float")
_BUILT_IN = re.compile(r"(int|float|str|bytes|list|dict|set|tuple)(?:\[.*\])?")
_READS_TEXT = re.compile(r"input\(|(?:os\.)?(?:getenv\(|environ\b)|(?:sys\.)?argv\[|request\.(?:args|form|GET|POST)\b")


def missing_await(inquiry: Inquiry) -> Matches:
    for one in _maybe_pending(inquiry):
        call, body = one.value, inquiry.workspace.body(one.definition)
        if not call.is_call or any(e.kind is ExprKind.AWAIT and e.parts[0] is call for e in body.expressions):
            continue
        callees = inquiry.symbols.callees(call, one.definition)
        is_async = bool(callees) and all(inquiry.workspace.body(callee).is_async for callee, _ in callees)
        is_python = inquiry.workspace.language(one.definition.file) is PYTHON
        # In JavaScript, an async function's promise takes on the one that it returns.
        if not is_async or (not is_python and any(statement.value is call for statement in body.returns)):
            continue
        is_operand = any(e.receiver is call for e in body.expressions)
        edit = wrapped(inquiry.workspace, one.definition.file, call, "(" * is_operand + "await ", ")" * is_operand)
        fix = Fix(f"Await {code(call.text)}.", (edit,))
        in_callback = any(s.inside("closure") for s in body.at(call.line)) or any(
            e.kind is ExprKind.CLOSURE and call in e.walk() for e in body.expressions
        )
        if in_callback or not body.is_async:
            caller = "the function around it" if in_callback else name_of(one.definition)
            fix = Fix(f"Await {code(call.text)}; for that, {caller} has to be async.")
        text = (
            f"{name_of(callees[0][0])} is async, so without `await` the call at {place(one.definition, call)} "
            f"gives a {'coroutine' if is_python else 'promise'} and not its result."
        )
        summary = f"{code(call.text)} is not awaited"
        yield one.definition, Match("pattern.missing_await", 1, text, summary, call.line, call.span, one.path, fix)
        return


def _maybe_pending(inquiry: Inquiry) -> list[Held]:
    symptom, site = inquiry.symptom, inquiry.sites[0]
    if "coroutine" in (symptom.type, symptom.other_type):
        return holders(inquiry)
    is_script = inquiry.workspace.language(site.location.file) is not PYTHON
    if symptom.fault is Fault.ASSERTION or (inquiry.failure and inquiry.failure.test and symptom.fault is Fault.OTHER):
        if not _PENDING.search(inquiry.traces[0].error.message[:1000]):
            return []
        return [Held(site.definition, sole_value(site.body, e) or e) for s in site.statements for e in s.walk()]
    if not is_script or symptom.name in ("then", "catch", "finally"):
        return []
    if symptom.fault is Fault.NULL:  # `user.address.city`: a promise has no `address`
        owners = (
            Held(h.definition, h.value.parts[0], h.path)
            for h in holders(inquiry)
            if h.value.kind in (ExprKind.ATTRIBUTE, ExprKind.INDEX)
        )
        return [
            Held(h.definition, sole_value(inquiry.workspace.body(h.definition), h.value) or h.value) for h in owners
        ]
    return holders(inquiry) if symptom.fault in (Fault.MISSING_ATTRIBUTE, Fault.WRONG_TYPE) else []


def stray_comma(inquiry: Inquiry) -> Matches:
    for one in holders(inquiry) if "tuple" in (inquiry.symptom.type, inquiry.symptom.other_type) else ():
        value = one.value
        if value.kind is ExprKind.SEQUENCE and len(value.parts) == 1 and value.text.endswith(","):
            comma = Span(value.end_line, value.end_column - 1, value.end_line, value.end_column)
            text = (
                f"The comma at the end of {one.definition.file}:{comma.line} makes {code(value.parts[0].text)} a tuple."
            )
            fix = Fix("Remove the trailing comma.", (replacement(inquiry.workspace, one.definition.file, comma, ""),))
            summary = "a trailing comma makes a tuple"
            yield one.definition, Match("pattern.stray_comma", 1, text, summary, comma.line, comma, one.path, fix)


def lazy_sequence(inquiry: Inquiry) -> Matches:
    """An iterator or a view that is used as a list."""
    symptom = inquiry.symptom
    as_list = symptom.use in (Use.SUBSCRIPT, Use.OPERATOR) or symptom.function == "len" or hasattr([], symptom.name)
    lazy = {symptom.type, symptom.other_type} & _LAZY
    for one in holders(inquiry) if lazy and as_list else ():
        value = one.value
        if value.is_call and literal_type(value) in lazy:
            made = code(f"{value.name}()")
            text = f"{made} at {place(one.definition, value)} gives no list, but {inquiry.sites[0].location} needs one."
            fix = Fix(
                f"Wrap {made} in `list()`.", (wrapped(inquiry.workspace, one.definition.file, value, "list(", ")"),)
            )
            summary = f"the result of {made} is used as a list"
            yield (
                one.definition,
                Match("pattern.type_mismatch", 1, text, summary, value.line, value.span, one.path, fix),
            )
            return


def uncalled_function(inquiry: Inquiry) -> Matches:
    types = {inquiry.symptom.type, inquiry.symptom.other_type}
    for one in holders(inquiry) if types & {"method", "function", "builtin_function_or_method"} else ():
        value = one.value
        meanings = inquiry.symbols.meanings(value, one.definition)
        bodies = [inquiry.workspace.body(meant) for meant, _ in meanings if meant.is_callable]
        is_built_in = "builtin_function_or_method" in types and value.is_attribute and value.name in (
            "items", "keys", "values", "lower", "upper", "strip", "split", "splitlines", "read", "readlines", "copy",
        )  # fmt: skip
        if is_built_in or (bodies and len(bodies) == len(meanings) and all(map(_needs_nothing, bodies))):
            text = f"{code(value.text)} at {place(one.definition, value)} is the function itself, not its result."
            edit = wrapped(inquiry.workspace, one.definition.file, value, "", "()")
            fix, summary = Fix(f"Call it: {code(value.text + '()')}.", (edit,)), f"{code(value.text)} is not called"
            yield one.definition, Match("pattern.uncalled", 1, text, summary, value.line, value.span, one.path, fix)
            return


def _needs_nothing(body: Body) -> bool:
    return not body.decorators and all(p.default or p.stars or p.name == "self" for p in body.parameters)


def text_and_number(inquiry: Inquiry) -> Matches:
    symptom, subjects = inquiry.symptom, failing_subjects(inquiry)
    types = {symptom.type, symptom.other_type}
    number = next((kind for kind in _NUMBERS if kind in types), "int" if types == {"str", ""} else "")
    wants_number = symptom.use in (Use.OPERATOR, Use.INDEX) or "an integer" in inquiry.traces[0].error.message
    if symptom.fault is not Fault.WRONG_TYPE or "str" not in types or not number or not wants_number:
        return
    for site, subject in subjects:
        operation = subject.operation
        others = [part for part in operation.parts if part is not subject.value]
        joins = operation.is_binary and operation.name == "+" and any(map(_is_wording, others))
        if joins and literal_type(subject.value) != "str" and not subject.value.is_binary:
            value, file = subject.value, site.location.file
            is_sure = sum(s.value.kind not in (ExprKind.STRING, ExprKind.BINARY) for _, s in subjects) == 1
            if is_sure:
                text = f"{code(value.text)} is a number, and {site.location} joins it to text with `+`."
                fix = Fix(
                    f"Write {code(f'str({value.text})')}.", (wrapped(inquiry.workspace, file, value, "str(", ")"),)
                )
                summary = "joins a number to text"
                yield site.definition, Match("pattern.type_mismatch", 1, text, summary, value.line, value.span, fix=fix)
                return
    for one in holders(inquiry):
        if one.value.kind in (ExprKind.CALL, ExprKind.INDEX) and _READS_TEXT.match(value_text := one.value.text):
            at, read = place(one.definition, one.value), code(value_text)
            text = f"{read} at {at} gives text, and {inquiry.sites[0].location} uses it as a number."
            edit = wrapped(inquiry.workspace, one.definition.file, one.value, f"{number}(", ")")
            fix, summary = (
                Fix(f"Convert it where it is read: {code(edit.new_text)}.", (edit,)),
                f"{read} is text, not a number",
            )
            yield (
                one.definition,
                Match("pattern.type_mismatch", 1, text, summary, at.line, one.value.span, one.path, fix),
            )
            return


def _is_wording(expression: Expression) -> bool:
    while expression.is_binary and expression.name == "+":
        expression = expression.parts[1]
    return expression.is_string and not expression.name.strip().isdigit()


def against_annotation(inquiry: Inquiry) -> Matches:
    """The error names one type, and the parameter that held the value is declared as another."""
    symptom = inquiry.symptom
    types = {symptom.type, symptom.other_type} - {""}
    for site, subject in (
        failing_subjects(inquiry) if symptom.fault in (Fault.WRONG_TYPE, Fault.MISSING_ATTRIBUTE) else ()
    ):
        parameter = site.body.parameter(subject.value.text)
        declared = _BUILT_IN.fullmatch(parameter.annotation) if parameter else None
        if (
            not parameter
            or not declared
            or any(s.kind is not StmtKind.UPDATE for s in bindings(site.body, parameter.name))
        ):
            continue
        if not (passed := passed_by_caller(inquiry, site, parameter.name)):
            continue
        caller, argument = passed
        plain = literal_type(sole_value(caller.body, argument) or argument)
        actual = plain if plain in types else symptom.type if len(types) == 1 and subject.is_certain else ""
        if actual and actual != declared[1] and {actual, declared[1]} != set(_NUMBERS):
            callee, at = name_of(site.definition), place(caller.definition, argument)
            text = (
                f"{callee} declares {code(f'{parameter.name}: {parameter.annotation}')}, "
                f"but {code(argument.text)} at {at} is of type {code(actual)}."
            )
            fix = Fix(f"Convert {code(argument.text)} to {code(declared[1])} before passing it to {callee}.")
            summary = f"passes {code(actual)} where {code(declared[1])} is declared"
            yield (
                caller.definition,
                Match("pattern.against_annotation", 1, text, summary, at.line, argument.span, fix=fix),
            )
            return
