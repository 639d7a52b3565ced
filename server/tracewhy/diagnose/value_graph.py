"""Where the values of a failing line can have come from. This is the data; `value_flow` builds it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property

from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.model import Definition, Location, Span, Step
from tracewhy.syntax.body import Expression, Selector
from tracewhy.text.sentences import Phrase

# How to get from a value to the offending one: () if it is that one, ("port",) if that is under its key "port", and
# None if the value merely went into making it.
AccessPath = tuple[Selector, ...] | None

_LIKELY = 0.3  # a weaker path may well be about another value


class Link(StrEnum):
    """How a value got to the hop before."""

    USED = auto()  # on a line of the stack; every path starts so
    GUARD = auto()  # unless it starts at the condition under which a request is refused
    ASSIGNED = auto()
    ARGUMENT = auto()
    RETURNED = auto()
    RESPONSE = auto()  # a route's handler gave it to a test client
    ATTRIBUTE = auto()
    KEY = auto()
    CONSTANT = auto()
    CONSTRUCTED = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Hop:
    """One step back from the failure."""

    link: Link
    definition: Definition
    span: Span
    value: Expression | None
    wording: Phrase
    strength: float
    access: AccessPath
    previous: Hop | None = None
    is_sure: bool = True  # false when only a shared name makes a link, here or earlier, or a line had yet to run

    @property
    def location(self) -> Location:
        return Location(self.definition.file, self.span.line)

    @property
    def path(self) -> tuple[Hop, ...]:
        return (*self.previous.path, self) if self.previous else (self,)

    def steps(self) -> tuple[Step, ...]:
        """The path in words; nothing for one that may not be real."""
        return tuple(Step(hop.location, str(hop.wording)) for hop in self.path) if self.is_sure else ()


@dataclass(frozen=True, slots=True)
class Scope:
    """A function, with what is known of who called it."""

    definition: Definition
    frame: ProjectFrame | None = None
    called_by: tuple[Expression, Scope] | None = None


@dataclass(frozen=True, slots=True)
class FlowState:
    """An expression that the flow has reached."""

    value: Expression
    scope: Scope
    strength: float
    hop: Hop  # the last one that was taken
    access: AccessPath
    holder: FlowState | None = None  # the last one before it that was the offending value itself

    @property
    def definition(self) -> Definition:
        return self.scope.definition

    @property
    def location(self) -> Location:
        return Location(self.definition.file, self.value.line)

    @property
    def is_offending(self) -> bool:
        return self.access == ()


class Birth(Enum):
    """How an expression makes a value like the offending one."""

    LITERAL = auto()
    LOOKUP = auto()  # it gives no value when it finds nothing
    VOID = auto()  # it never gives a value
    NO_RETURN = auto()
    LACKS_KEY = auto()


@dataclass(frozen=True, slots=True)
class ValueOrigin:
    birth: Birth
    hop: Hop  # its value is the expression that makes it, if there is one


@dataclass(frozen=True)
class ValueGraph:
    hops: tuple[Hop, ...] = ()
    origins: tuple[ValueOrigin, ...] = ()
    states: tuple[FlowState, ...] = ()  # strongest first
    sources: tuple[FlowState, ...] = ()  # those that are or hold the offending value, and behind which it is lost

    @cached_property
    def holders(self) -> list[FlowState]:
        """The expressions that are likely to have held the offending value, nearest to the failure first."""
        held = (state for state in self.states if state.is_offending and state.strength >= _LIKELY)
        return sorted(held, key=lambda state: len(state.hop.path))
