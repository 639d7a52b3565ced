"""Where to stop the program, and what to look at there."""

from __future__ import annotations

from tracewhy.advise.facts import bad_state, clue_of, match_of, watchable
from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.tracing import failing_subjects, holders
from tracewhy.model import Breakpoint, Suspect
from tracewhy.syntax.body import ExprKind, StmtKind
from tracewhy.syntax.languages import is_test

_LONG_PATH = 5  # steps
_LONG_STACK = 6  # frames
_SURE = 0.35  # with a likelier first suspect, halving the stack is a detour


def breakpoints(inquiry: Inquiry, suspect: Suspect) -> tuple[Breakpoint, ...]:
    match = match_of(inquiry, suspect)
    if match and match.fix and match.fix.edits and not match.watch:
        return ()  # reading the line settles it
    first = _at_suspect(inquiry, suspect)
    middle = _middle_of_path(inquiry) or (_middle_of_stack(inquiry) if suspect.confidence < _SURE else None)
    return tuple(filter(None, (first, middle if middle and middle.location != suspect.location else None)))


def _at_suspect(inquiry: Inquiry, suspect: Suspect) -> Breakpoint | None:
    """Only on a line that the evidence singles out: one that ran, or that the value passed."""
    body, match = inquiry.workspace.body(suspect.definition), match_of(inquiry, suspect)
    statements = body.at(suspect.line)
    if match and match.watch:
        return Breakpoint(suspect.location, match.summary, match.watch)
    if site := next((s for s in inquiry.sites if s.definition == suspect.definition and s.statements), None):
        guard = site.statements[0].blocks[-1:] if site.only_raises else ()
        deciding = [block.subject for block in guard if block.kind in ("if", "else")]
        updated = [t for s in site.statements for t in s.targets if s.kind is StmtKind.UPDATE]
        indexed = [p for s in site.statements for t in s.targets if t.is_index for p in t.parts]
        failed = [part for at, subject in failing_subjects(inquiry) if at is site for part in subject.operation.parts]
        watch = watchable(body, failed or [*deciding, *updated, *indexed, *(s.value for s in site.statements)])
        watch = tuple(
            name for name in watch if name != inquiry.symptom.name and not name.endswith(f".{inquiry.symptom.name}")
        )
        called = site.callee.printed.function if site.callee else None
        reason = f"the call that leads into {code(called)}" if called else "the line that fails"
        return Breakpoint(site.location, reason, watch) if watch else None
    clue = clue_of(inquiry, suspect, "origin.", "flow.")
    if clue and clue.path and clue.line == suspect.line and (watch := watchable(body, (s.value for s in statements))):
        return Breakpoint(suspect.location, clue.path[-1].text.rstrip(","), watch)
    return None


def _middle_of_path(inquiry: Inquiry) -> Breakpoint | None:
    """One look halfway along the failing value's path rules out half of it."""
    if not (state := bad_state(inquiry)):
        return None
    held = holders(inquiry)
    path = max((one.path for one in held), key=len)
    visible = (
        one
        for one in held
        if one.value.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE) and one.path == path[: len(one.path)]
    )
    middle = min(visible, key=lambda one: abs(len(one.path) - (len(path) + 1) / 2), default=None)
    if len(path) < _LONG_PATH or middle is None or not 1 < len(middle.path) < len(path):
        return None
    reason = (
        f"halfway along the value's {len(path)} steps. If {code(middle.value.text)} is already {state} here, "
        f"look towards {path[-1].location}; if not, towards {path[0].location}"
    )
    return Breakpoint(middle.path[-1].location, reason, (middle.value.text,))


def _middle_of_stack(inquiry: Inquiry) -> Breakpoint | None:
    sites = [site for site in inquiry.sites if not is_test(site.location.file) and not site.frame.plumbing]
    if len(sites) < _LONG_STACK:
        return None
    for number in (len(sites) // 2, len(sites) // 2 - 1):
        site = sites[number]
        arguments = site.call.arguments if site.call and site.callee and site.callee.definition else ()
        hands_on = any(a.is_spread for a in arguments) or site.definition.name == sites[number - 1].definition.name
        if not hands_on and (watch := watchable(site.body, arguments)):
            reason = (
                f"halfway down the {len(sites)} project frames. If what {name_of(site.definition)} passes to "
                f"{name_of(sites[number - 1].definition)} is right, the fault is further in"
            )
            return Breakpoint(site.location, reason, watch)
    return None
