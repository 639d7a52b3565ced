"""Candidates that are tied to a frame by something other than a call that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.writers import writes_in
from tracewhy.model import Definition, Frame, Origin
from tracewhy.syntax.languages import is_test

_SHORTEST_ECHO = 15
_RARE_NAME = 6  # files that mention it


def find_neighbours(inquiry: Inquiry) -> None:
    for trace in inquiry.traces[:2]:
        for depth, frame in enumerate(trace.error.frames[:8]):
            if frame.location is None or not frame.line_is_certain:
                _echoes(inquiry, frame, 1 / (1 + depth) ** 0.5)
    product = [site for site in inquiry.sites if not is_test(site.location.file) and site.definition.is_callable]
    for depth, site in enumerate(product[:4]):
        _relatives(inquiry, site, 1 / (1 + depth))
        _state_keepers(inquiry, site, 1 / (1 + depth))
    for site in product[:2]:
        _users(inquiry, site, "calls.other_caller")
    for site in product[-1:]:
        _users(inquiry, site, "calls.registers_entry")


def _echoes(inquiry: Inquiry, frame: Frame, strength: float) -> None:
    """The frame has no sure place, but its code may stand elsewhere: moved, renamed, or installed differently."""
    printed, search = frame.printed, inquiry.search
    name = (printed.function or "").rpartition(".")[2]
    basename = re.split(r"[/\\]", printed.file or "")[-1]
    known = [*([frame.definition] if frame.definition and frame.location is None else []), *frame.candidates]
    for definition in known:
        text, summary = f"The trace has a frame in {code(name)}, which may be this one.", "may be on the stack"
        if frame.generated and definition == frame.definition:
            text = f"The trace has a frame in {code(name)} of the built {basename}; no source map confirms the line."
            summary = "its built copy is on the stack"
        inquiry.board.add(definition, Clue("stack.unplaced", strength / len(known) ** 0.5, text, summary))
    echo = (printed.source or "").strip()
    if len(echo) < _SHORTEST_ECHO:
        return
    files = [frame.location.file] if frame.location else inquiry.workspace.files.named(basename)[:3]
    if name.isidentifier() and frame.origin is not Origin.DEPENDENCY:
        files = [*files, *(definition.file for definition in search.definitions(name))]
    found = dict(search.occurrences(re.escape(echo[:200]), dict.fromkeys(files)))
    for definition, line in found.items():
        text = f"The trace echoes {code(echo)}, which stands at {definition.file}:{line}."
        clue = Clue("stack.unplaced", strength / len(found) ** 0.5, text, "holds a line of the trace", line)
        if definition not in inquiry.on_stack:
            inquiry.board.add(definition, clue)


def _relatives(inquiry: Inquiry, site: Site, strength: float) -> None:
    """Fixes often land beside the crash: in its class's constructor, or in another version of the same method."""
    definition, symbols = site.definition, inquiry.symbols
    if not (cls := symbols.class_of(definition)):
        return
    for constructor in symbols.constructors(cls):
        text = f"{name_of(constructor)} sets up the object on which {name_of(definition)} failed."
        if constructor != definition:
            inquiry.board.add(constructor, Clue("calls.own_constructor", strength, text, "sets up the failing object"))
    versions = [*symbols.member(cls, definition.name, inherited_only=True), *symbols.overrides(definition)]
    for version in (version for version in versions if version not in inquiry.on_stack):
        text = f"{name_of(version)} is another version of {name_of(definition)}, which is on the stack."
        inquiry.board.add(version, Clue("calls.override", strength * len(versions) ** -0.5, text, "a related override"))


def _state_keepers(inquiry: Inquiry, site: Site, strength: float) -> None:
    """The other methods that change the attributes which this one had read before it failed."""
    read = (e for e in site.body.expressions if e.is_attribute and e.parts[0].is_self)
    names = sorted({attribute.name for attribute in read if attribute.line <= site.location.line})
    if not names or not (cls := inquiry.symbols.class_of(site.definition)):
        return
    pattern = rf"\.(?:{'|'.join(map(re.escape, names[:30]))})(?:\[[^\n]{{1,80}}\])? *[-+|]?=(?!=)"
    keepers: dict[Definition, tuple[str, int]] = {}
    for definition, line in inquiry.search.occurrences(pattern, [cls.file]):
        if definition not in inquiry.on_stack and inquiry.symbols.class_of(definition) == cls:
            keepers.update((definition, (name, line)) for name in _written(inquiry, definition, line) if name in names)
    for keeper, (name, line) in keepers.items():
        text = f"{name_of(keeper)} sets {code(name)} at {keeper.file}:{line}, which {name_of(site.definition)} reads."
        clue = Clue("calls.shares_state", strength * len(keepers) ** -0.3, text, "sets state that was read", line)
        inquiry.board.add(keeper, clue)


def _written(inquiry: Inquiry, definition: Definition, line: int) -> Iterator[str]:
    for statement in inquiry.workspace.body(definition).at(line):
        yield from (write.place.name for write in writes_in(statement, definition))


def _users(inquiry: Inquiry, site: Site, signal: str) -> None:
    """Who else mentions the function. For a callback or a thread's target, that is the caller that the stack hides."""
    name = site.definition.name
    files = inquiry.workspace.index.mentioning(name)
    if len(files) > _RARE_NAME or name.startswith("__"):
        return
    pattern = rf"{re.escape(name)}\b(?<!\w{re.escape(name)})"
    found = inquiry.search.occurrences(pattern, inquiry.search.nearest(files, site.location.file))
    users = {d: line for d, line in found if d.is_callable and d not in inquiry.on_stack and d.name != name}
    for user, line in users.items():
        # The match is by text, so it may be in a string or a comment, or be a namesake.
        text = f"{name_of(user)} mentions {code(name)}, the name of a function on the stack, at {user.file}:{line}."
        inquiry.board.add(user, Clue(signal, len(users) ** -0.5, text, f"mentions {code(name)}", line))
