"""A lead is an expression that a failing value may have come from. The trail keeps them and writes the clues."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry, Site, Trace
from tracewhy.localize.symptom import Fault
from tracewhy.localize.writers import Selector
from tracewhy.model import Definition, Location, Span, Step
from tracewhy.syntax.body import Expression

# How to get from a value to the offender: () if it is the offender, ("port",) if that is under its key "port", and
# None if the value merely went into making it.
Within = tuple[Selector, ...] | None

_MAX_NESTING = 3
_WEAKEST = 0.04
_WEAKEST_HOLDER = 0.012  # a long path is still worth following while it may end at a value of the right type
_SEARCHED_FROM = 0.2  # a weaker lead is not worth a search of the whole project
_WORTH_TELLING = 0.3  # on the stack, a weaker link adds nothing to being there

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
    within: Within

    @property
    def is_offender(self) -> bool:
        return self.within == ()

    @property
    def is_worth_following(self) -> bool:
        return self.strength >= (_WEAKEST if self.within is None else _WEAKEST_HOLDER)

    def is_worth_a_search(self, cost: float = 1.0) -> bool:
        return self.strength >= _SEARCHED_FROM * cost * (1 if self.within is None else 0.5)


def wrapped(within: Within, *selectors: Selector) -> Within:
    """Where the offender is in a container, given where it is in the item that the selectors take from it."""
    return None if within is None or len(within) + len(selectors) > _MAX_NESTING else (*selectors, *within)


def unwrapped(within: Within, selector: Selector = None) -> Within:
    """Where the offender is in an item that is stored under the selector."""
    return within[1:] if within and (None in (selector, within[0]) or selector == within[0]) else None


class Trail:
    def __init__(self, inquiry: Inquiry, trace: Trace) -> None:
        self._inquiry = inquiry
        self._trace = trace
        self._queue: list[tuple[float, int, Lead]] = []
        self._order = itertools.count()
        self._origins: dict[Definition, Clue] = {}
        self._unfinished: set[Step] = set()

    def never_finished(self, start: Step) -> None:
        """The expression at this first step gave no value, so nothing may be said to have reached it."""
        self._unfinished.add(start)

    def leads(self, budget: int) -> Iterator[Lead]:
        """Strongest first, those that are opened meanwhile included."""
        seen: set[tuple[Expression, Within]] = set()
        while self._queue and len(seen) < budget:
            lead = heapq.heappop(self._queue)[2]
            if (lead.value, lead.within) not in seen:
                seen.add((lead.value, lead.within))
                self._inquiry.stop_if_cancelled()
                yield lead

    def open(self, lead: Lead) -> None:
        if lead.is_worth_following:
            urgency = lead.strength * (1 if lead.within is None else 3)
            heapq.heappush(self._queue, (-urgency, next(self._order), lead))

    def branch(self, lead: Lead, part: Expression, share: float, within: Within = None) -> None:
        """Go on to a part of the same expression."""
        share = share if within is None else max(share, 0.9)
        self.open(Lead(part, lead.scope, lead.strength * share, lead.path, within))

    def hop(
        self, lead: Lead, role: str, scope: Scope, place: Span, text: str, value: Expression | None, share: float
    ) -> Lead:
        """Record one step of the path, give its function the clue, and go on from the value there."""
        definition, board = scope.definition, self._inquiry.board
        path = (*lead.path, Step(Location(definition.file, place.line), text))
        onward = Lead(value or lead.value, scope, lead.strength * share, path, lead.within)
        if onward.strength >= _WEAKEST:
            sentence, summary = ("", "") if path[0] in self._unfinished else _hop_sentence(onward, role)
            signal = f"flow.{role}" + "_on_stack" * (definition in self._inquiry.on_stack)
            clue = Clue(signal, onward.strength, sentence, summary, place.line, place, path)
            board.add(definition, clue)
            if onward.is_offender:
                board.add(definition, replace(clue, signal=f"flow.carries_offender{self._stands(definition)}"))
        if value:
            self.open(onward)
        return onward

    def was_handed(self, lead: Lead) -> None:
        definition = lead.scope.definition
        self._inquiry.board.add(definition, Clue(f"flow.was_handed{self._stands(definition)}", lead.strength))

    def born(self, lead: Lead, definition: Definition, place: Span, text: str, signal: str = "") -> None:
        """The path ends at something that makes a value like the offender."""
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
            sentence = "" if lead.strength < 1 else sentence  # any literal on the failing line would qualify
        summary = "builds the dict without that key" if "key" in signal else f"the {what} can come from here"
        clue = Clue(signal, lead.strength, sentence, summary, place.line, place, path)
        self._inquiry.board.add(definition, clue)
        if definition not in self._origins or clue.strength > self._origins[definition].strength:
            self._origins[definition] = clue

    def close(self) -> None:
        """The offender came from somewhere, so a faint path counts for much when no other explains it."""
        total = sum(clue.strength for clue in self._origins.values()) + 0.1
        for definition, clue in self._origins.items():
            if definition not in self._inquiry.on_stack:
                self._inquiry.board.add(
                    definition, replace(clue, signal="origin.share", strength=clue.strength / total)
                )

    def _stands(self, definition: Definition) -> str:
        if definition not in self._inquiry.on_stack:
            return ""
        return "_at_crash" if self._trace.sites and definition == self._trace.sites[0].definition else "_in_caller"


def _hop_sentence(lead: Lead, role: str) -> tuple[str, str]:
    """The sentence and its summary. Only the offending value itself may be said to have failed."""
    first, last = lead.path[0], lead.path[-1]
    if lead.is_offender:
        return f"{_capital(first.text)} at {first.location}, and {last.text} at {last.location}.", _SUMMARIES[role]
    if lead.strength < _WORTH_TELLING and lead.scope.site:
        return "", ""
    value = first.text.partition("` ")[0] + "`"
    steps = f" through {len(lead.path) - 1} steps" if len(lead.path) > 2 else ""
    is_itself = len(lead.path) == 2 and last.text.startswith(f"{value} is ")
    reaches = f"and is used at {first.location}" if is_itself else f"which reaches {value} at {first.location}{steps}"
    return f"{_capital(last.text)} at {last.location}, {reaches}.", f"feeds into {value}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
