"""The expressions that the value flow has yet to follow, strongest first, and the hops that it has taken."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.stacks import ErrorStack
from tracewhy.diagnose.value_graph import AccessPath, Birth, FlowState, Hop, Link, Scope, ValueGraph, ValueOrigin
from tracewhy.model import Span
from tracewhy.recording.observed import Observed
from tracewhy.semantics.search import Search
from tracewhy.syntax.body import BlockKind, Expression, Selector
from tracewhy.text.sentences import Phrase

_MAX_NESTING = 3
_WEAKEST = 0.04
_WEAKEST_HOLDER = 0.012  # a long path is still worth following while it may end at a value of the right type
_SEARCHED_FROM = 0.2  # a weaker state is not worth a search of the whole project


def into_container(access: AccessPath, *selectors: Selector) -> AccessPath:
    """Where the offending value is in a container, given where it is in the item that the selectors take from it."""
    return None if access is None or len(access) + len(selectors) > _MAX_NESTING else (*selectors, *access)


def into_item(access: AccessPath, selector: Selector = None) -> AccessPath:
    """Where the offending value is in an item that is stored under the selector."""
    return access[1:] if access and (None in (selector, access[0]) or selector == access[0]) else None


def is_worth_a_search(state: FlowState, cost: float = 1.0) -> bool:
    return state.strength >= _SEARCHED_FROM * cost * (1 if state.access is None else 0.5)


class Worklist:
    def __init__(self, search: Search, stack: ErrorStack, observed: Observed) -> None:
        self._search = search
        self._observed = observed
        self._frames = {frame.definition: frame for frame in stack.frames}
        self._queue: list[tuple[float, int, FlowState]] = []
        self._order = itertools.count()
        self._seen: dict[tuple[Expression, AccessPath], FlowState] = {}
        self._hops: list[Hop] = []
        self._origins: list[ValueOrigin] = []
        self._passed: set[tuple[Expression, bool]] = set()  # the value was followed beyond these, surely or not

    def graph(self) -> ValueGraph:
        states = (*self._seen.values(), *(state for _, _, state in self._queue))
        sources = (s for s in states if s.access is not None and (s.value, s.hop.is_sure) not in self._passed)
        return ValueGraph(tuple(self._hops), tuple(self._origins), tuple(self._seen.values()), tuple(sources))

    def states(self, limit: int) -> Iterator[FlowState]:
        """Strongest first, those that are added meanwhile included."""
        while self._queue and len(self._seen) < limit:
            state = heapq.heappop(self._queue)[2]
            earlier = self._seen.get(key := (state.value, state.access))
            # A shared name may have led here first, but a resolved path to the offending value is worth more.
            if earlier is None or (state.access is not None and state.hop.is_sure > earlier.hop.is_sure):
                self._seen[key] = state
                yield state
        self._search.omitted["expressions followed back from the failure"] += len(self._queue)

    def add(self, state: FlowState, after: FlowState | None = None) -> None:
        if state.strength >= (_WEAKEST if state.access is None else _WEAKEST_HOLDER):
            if after and state.access is not None:
                state = replace(state, holder=after if after.is_offending else after.holder)
                self._passed |= {(after.value, state.hop.is_sure), (after.value, False)}
            urgency = state.strength * (1 if state.access is None else 3)
            heapq.heappush(self._queue, (-urgency, next(self._order), state))

    def branch(self, state: FlowState, part: Expression, share: float, access: AccessPath = None) -> None:
        """Go on to a part of the same expression."""
        share = share if access is None else max(share, 0.9)
        self.add(FlowState(part, state.scope, state.strength * share, state.hop, access), state)

    def hop(
        self, state: FlowState, link: Link, scope: Scope, at: Expression | Span, wording: Phrase, share: float
    ) -> Hop:
        """Record one step of the path, and go on from the expression there."""
        value, span = (at, at.span) if isinstance(at, Expression) else (None, at)
        is_sure = state.hop.is_sure and self._can_have_run(scope, span.line)
        share *= not self._observed.never_ran(scope.definition, span)
        if link is Link.RETURNED and (call := self._observed.call(scope.definition, span)):
            wording = Phrase("{}; in the rerun, {!s}", wording, call.told(scope.definition.name))
        hop = Hop(
            link, scope.definition, span, value, wording, state.strength * share, state.access, state.hop, is_sure
        )
        self._hops += [hop] * (hop.strength >= _WEAKEST)
        if value:
            self.add(FlowState(value, scope, hop.strength, hop, state.access), state)
        return hop

    def born(self, birth: Birth, state: FlowState, wording: Phrase) -> None:
        """The path ends at something that makes a value like the offending one."""
        last, value = state.hop, state.value
        hop = Hop(last.link, state.definition, value.span, value, wording, state.strength, (), last, last.is_sure)
        if last.previous and last.location == hop.location:
            is_told = not value.parts and last.value is value  # "`f` returns `None`" says it all
            hop = replace(hop, previous=last.previous, wording=last.wording if is_told else wording)
        self._origins.append(ValueOrigin(birth, hop))

    def returned_nothing(self, hop: Hop) -> None:
        self._origins += [ValueOrigin(Birth.NO_RETURN, hop)] * bool(hop.strength)

    def _can_have_run(self, scope: Scope, line: int) -> bool:
        """In a function on the stack, a line after the frame's has run only if a loop goes round both."""
        frame = None if scope.called_by else self._frames.get(scope.definition)
        if frame is None or line <= max((s.last_line for s in frame.statements), default=frame.line):
            return True
        return any(b.kind is BlockKind.LOOP and line <= b.last_line for s in frame.statements for b in s.blocks)


def assumed(state: FlowState, is_sure: bool = False) -> FlowState:
    """The state from which to take a link that only a shared name suggests."""
    return state if is_sure else replace(state, hop=replace(state.hop, is_sure=False))
