"""Code to look at before changing the first suspect: the same mistake elsewhere, and its other callers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.advise.facts import match_of
from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.match import source_of, written
from tracewhy.model import Definition, Location, Step, Suspect
from tracewhy.text.words import terms_of

_MAX_OF_A_KIND = 4
_COMMON_NAME = 12  # files
_LONGEST_PARSED = 80  # lines
# With these patterns, the same text is as wrong anywhere else.
_REPEATABLE = ("pattern.float_index", "pattern.void_result", "pattern.unguarded_null", "pattern.type_mismatch")
_DIVIDED_INDEX = r"\[[^\[\]'\"\n/]*\blen\([^\[\]'\"\n/]*\) */ *\d+ *[\]:]"


def related_code(inquiry: Inquiry, suspect: Suspect) -> tuple[Step, ...]:
    return (*_capped(list(_same_mistake(inquiry, suspect))), *_capped(list(_other_callers(inquiry, suspect))))


def _capped(steps: list[Step]) -> list[Step]:
    if len(steps) <= _MAX_OF_A_KIND:
        return steps
    last, left = steps[_MAX_OF_A_KIND - 1], len(steps) - _MAX_OF_A_KIND
    return [*steps[: _MAX_OF_A_KIND - 1], Step(last.location, f"{last.text} (and {left} more found)")]


def _same_mistake(inquiry: Inquiry, suspect: Suspect) -> Iterator[Step]:
    match = match_of(inquiry, suspect)
    yield from match.related if match else ()
    if not match or not match.span or match.signal not in _REPEATABLE:
        return
    text = written(source_of(inquiry.workspace, suspect.file), match.span)
    words = re.findall(r"[A-Za-z_]\w*", text)
    if "(" not in text or "\n" in text or not words:
        return
    pattern = rf"(?<![\w.]){re.escape(text)}"
    files = inquiry.search.containing(
        pattern, min(words, key=lambda w: len(inquiry.workspace.index.mentioning(w))), suspect.file, 3
    )
    if match.signal == "pattern.float_index":
        pattern, files = _DIVIDED_INDEX, [suspect.file]
    for definition, line in inquiry.search.occurrences(pattern, files):
        if definition != suspect.definition:
            what = "also indexes with `/`" if pattern is _DIVIDED_INDEX else f"also has {code(text)}"
            yield Step(Location(definition.file, line), f"{name_of(definition)} {what}")


def _other_callers(inquiry: Inquiry, suspect: Suspect) -> Iterator[Step]:
    """Only for a name that is defined once, so that a call of that name is a call of the suspect."""
    function, workspace = suspect.definition, inquiry.workspace
    name = function.name
    if not function.is_callable or sum(workspace.index.defining(name).values()) != 1 or name.startswith("__"):
        return
    if len(workspace.index.mentioning(name)) > _COMMON_NAME:
        return
    pattern, seen = rf"\b{re.escape(name)}\(", {function, *inquiry.on_stack}
    files = inquiry.search.containing(pattern, name, function.file, 3)
    for caller, line in inquiry.search.occurrences(pattern, files):
        if caller not in seen and _calls(inquiry, caller, line, function):
            seen.add(caller)
            yield Step(Location(caller.file, line), f"{name_of(caller)} calls {name_of(function)}")


def _calls(inquiry: Inquiry, caller: Definition, line: int, function: Definition) -> bool:
    """A name of several words is hardly a library's too, so a look at the line saves parsing the caller."""
    name, workspace = function.name, inquiry.workspace
    if len(terms_of(name)) > 1:
        before = source_of(workspace, caller.file).line(line).partition(f"{name}(")[0]
        is_prose = re.search(r"#|//|>>>|`|^\s*/?\*|[a-z]+ [a-z]+ [a-z]+ $", before)
        return not is_prose and before.count('"') % 2 == before.count("'") % 2 == 0
    if caller.last_line - caller.line > _LONGEST_PARSED:
        return False
    is_small = len(workspace.index) <= _COMMON_NAME  # in a large project, a method's name alone proves nothing
    calls = (e for s in workspace.body(caller).at(line) for e in s.walk() if e.is_call and e.name == name)
    return any(meant == function for c in calls for meant, _ in inquiry.symbols.callees(c, caller, guess=is_small))
