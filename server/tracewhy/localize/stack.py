"""Signals from a function's place on the stack and from what its line does."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry, Site, Trace
from tracewhy.localize.subjects import marked_expression
from tracewhy.localize.symbols import CONSTRUCTORS
from tracewhy.localize.symptom import short_type
from tracewhy.model import DefinitionKind, Origin, Span
from tracewhy.syntax.body import StmtKind
from tracewhy.syntax.languages import is_test

# What a runtime runs in order to raise an error. The failing line did not ask for it.
_RAISES_FOR_THE_LINE = re.compile(
    r"(?:core|std)::(?:panicking|rt|\w+::(?:unwrap|expect)_failed)|(?:runtime\.)?(?:go|sig)?[pP]anic(?:[A-Z]\w*|mem)?$"
)


def read_stack(inquiry: Inquiry) -> None:
    for number, trace in enumerate(inquiry.traces):
        sites = list({site.definition: site for site in reversed(trace.sites)}.values())
        sites.sort(key=trace.sites.index)
        product = [site for site in sites if not is_test(site.location.file)] or sites
        for site in sites:
            line, span = site.location.line, _failing_span(trace, site)
            text, summary = _describe(trace, site)
            depth = product.index(site) if site in product else None
            if number:
                inquiry.board.add(
                    site.definition, Clue("stack.chained", 1 / (1 + sites.index(site)), text, summary, line, span)
                )
                continue
            if depth is None:
                signal, strength = "stack.test", 1 / (1 + sites.index(site))
            else:
                signal, strength = "stack.frame", 1.0
                inquiry.board.add(site.definition, Clue("stack.near_top", 1 / (1 + depth), text, summary, line, span))
            inquiry.board.add(site.definition, Clue(signal, strength, text, summary, line, span))
            for trait in _traits(site, product, depth):
                inquiry.board.add(site.definition, Clue(f"stack.{trait}", line=line))
            if depth is not None:
                for trait, strength in _measures(inquiry, trace, site, product):
                    inquiry.board.add(site.definition, Clue(f"stack.{trait}", strength))


def _measures(inquiry: Inquiry, trace: Trace, site: Site, product: list[Site]) -> Iterator[tuple[str, float]]:
    depth = product.index(site)
    yield "depth", math.log(1 + depth) / 2
    # A helper that the whole project leans on is seldom wrong; whoever misuses it is.
    users = [_user_count(inquiry, other) for other in product[max(depth - 1, 0) : depth + 1]]
    yield "widely_used", math.log(users[-1]) / 3
    if depth:
        yield "calls_widely_used", math.log(users[0]) / 3
    if trace.error.frames and trace.error.frames[-1].origin is Origin.OUT_OF_CORPUS:
        yield "near_top_for_a_script", 1 / (1 + depth)
    names = {e.name for statement in site.statements for e in statement.walk() if e.is_name and not e.is_self}
    if used := names & site.body.locals:
        targets = (t for s in site.body.statements if s.last_line < site.location.line for t in s.targets)
        rebound = {name.name for target in targets for name in target.walk()}
        untouched = {name for name in used - rebound if site.body.parameter(name)}
        yield "hands_on_parameters" if depth else "fails_on_parameters", len(untouched) / len(used)


def _user_count(inquiry: Inquiry, site: Site) -> int:
    definition = site.definition
    name = definition.owner.rpartition(".")[2] if definition.name.startswith("__") else definition.name
    index = inquiry.workspace.index
    return max(1, len(index.mentioning(name)) // max(1, len(index.defining(name))))


def _traits(site: Site, product: list[Site], depth: int | None) -> Iterator[str]:
    statements, call = site.statements, site.call
    if depth == 0:
        yield "innermost"
        if site.callee is not None:
            yield "enters_library"
    elif depth is not None:
        inner = product[:depth]
        if depth == 1:
            yield "second"
        if all(_is_bystander(other) for other in inner):
            yield "first_to_act"
        if all(other.location.file == inner[0].location.file != site.location.file for other in inner):
            yield "enters_failing_file"
        if depth == len(product) - 1:
            yield "outermost"
    if site.definition.name.startswith("__") and site.definition.name not in CONSTRUCTORS:
        yield "special_method"
    if site.only_raises:
        yield "only_raises"
    if any(statement.kind is StmtKind.ASSERT for statement in statements):
        yield "asserts"
    if _passes_through(site):
        yield "passes_through"
    if site.callee and call and any(not a.is_name and not a.is_spread for a in call.arguments):
        yield "builds_arguments"
    if site.callee and call and not call.arguments:
        yield "passes_nothing"
    if any(statement.inside("try") for statement in statements):
        yield "inside_try"
    if any(statement.inside("catch") for statement in statements):
        yield "inside_handler"
    if site.definition.kind is DefinitionKind.MODULE:
        yield "module_level"
    if not site.frame.line_is_certain:
        yield "line_rewritten"
    if site.frame.plumbing:
        yield "plumbing"


def _passes_through(site: Site) -> bool:
    return site.callee is not None and site.call is not None and any(a.is_spread for a in site.call.arguments)


def _is_bystander(site: Site) -> bool:
    return site.only_raises or _passes_through(site) or len(site.body.statements) <= 2


def _is_raised_by_runtime(site: Site) -> bool:
    callee = site.callee
    return bool(callee and not callee.location and _RAISES_FOR_THE_LINE.match(callee.printed.function or ""))


def _failing_span(trace: Trace, site: Site) -> Span | None:
    if trace.subjects and trace.subjects[0] is site and trace.subjects[1][0].is_certain:
        return trace.subjects[1][0].operation.span
    call = site.call if site.callee and not _is_raised_by_runtime(site) else None
    expression = marked_expression(site.statements, site.frame.printed) or call
    return expression.span if expression else None


def _describe(trace: Trace, site: Site) -> tuple[str, str]:
    error = code(short_type(trace.error)) if trace.error.type else "error"
    if not site.frame.line_is_certain:
        return (
            f"The {error} passed through {name_of(site.definition)}, on a line that has since changed.",
            "on the stack",
        )
    if site.callee is None or _is_raised_by_runtime(site):
        subjects = trace.subjects[1] if trace.subjects and trace.subjects[0] is site else []
        by = f" by {code(subjects[0].operation.text)}" if subjects and subjects[0].is_certain else ""
        return f"The {error} was raised{by} at {site.location}.", f"the error was raised{by or ' here'}"
    inner = site.callee.definition
    callee = name_of(inner) if inner else code(site.callee.printed.function or site.callee.printed.file or "a library")
    if inner and inner.kind is DefinitionKind.MODULE and inner.file != site.location.file:
        loads = f"loads {inner.file} on the way to the"
        return f"{site.location} {loads} {error}.", f"{loads} error"
    if site is trace.sites[0]:
        is_library = site.callee.origin is Origin.DEPENDENCY
        whose = "a library's code" if is_library else "code that was not found in the project"
        verb = "calls" if site.call else "leads into"
        text = f"{site.location} is the last project line before the {error}: it {verb} {callee}, {whose}."
        return text, f"{verb} {callee}, where it failed"
    return f"{site.location} calls {callee} on the way to the {error}.", f"calls {callee} on the way to the error"
