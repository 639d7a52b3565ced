"""Every signal, once: its family, its prior, and the sentence and summary in which it is told."""

from __future__ import annotations

from tracewhy.diagnose.value_graph import Link
from tracewhy.knowledge.inputs import Field
from tracewhy.knowledge.symptoms import Fault
from tracewhy.signals.signal import Family, Signal


def _telling(sentence: str, summary: str) -> Signal:
    """Among a few functions such a sign tells much, but a large library has it everywhere."""
    return Signal(0.8, sentence, summary, among_few=2.7)


class Stack(Family):
    KIND = "stack"
    FRAME, NEAR_TOP, CHAINED, PASSES_THROUGH, PLUMBING = map(Signal, (2.0, 2.0, 1.0, -0.7, -1.5))
    TEST, INNERMOST, SECOND, OUTERMOST, DEPTH, FIRST_TO_ACT, ENTERS_FAILING_FILE = (Signal() for _ in range(7))
    SPECIAL_METHOD, ONLY_RAISES, ASSERTS, BUILDS_ARGUMENTS, PASSES_NOTHING, MODULE_LEVEL = (Signal() for _ in range(6))
    INSIDE_TRY, INSIDE_HANDLER, WIDELY_USED, CALLS_WIDELY_USED, NEAR_TOP_FOR_A_SCRIPT = (Signal() for _ in range(5))
    IN_TEMPLATE = Signal(3.0, fitted=False)  # the scored bugs have no such frame, and it has none of code's signals
    FORWARDS_PARAMETERS, FAILS_ON_PARAMETERS = Signal(), Signal()
    FRAME_FOR, NEAR_TOP_FOR, INNERMOST_FOR, SECOND_FOR = (Signal(by=Fault) for _ in range(4))
    # A frame gets one of these five. Their facts are the error, the frame's place, and what it was doing.
    RAISED = Signal(0, "The {0} was raised{2!s} at {1}.", "the error was raised here")
    CALLS = Signal(0, "{1} calls {2} on the way to the {0}.", "calls {2} on the way to the error")
    LOADS = Signal(0, "{1} loads {2!s} on the way to the {0}.", "loads {2!s} on the way to the error")
    ENTERS_LIBRARY = Signal(0, "{1} is the last project line before the {0}: it {2}.", "{2}, where it failed")
    LINE_REWRITTEN = Signal(0, "The {0} passed through {2}, on a line that has since changed.", "on the stack")
    UNPLACED = Signal(3.0, "The trace has a frame in {0}{1!s}.", "may be on the stack")
    ECHOED = Signal(3.0, "The trace echoes {0}, which stands at {1}.", "holds a line of the trace")


class Origin(Family):
    KIND = "value_origin"
    ON_STACK, OFF_STACK, LACKS_KEY, SHARE = (
        Signal(1.2, "{0}{1} at {2}.", "the {3} can come from here") for _ in range(4)
    )


class Flow(Family):
    KIND = "value_path"
    LINK, LINK_ON_STACK = (
        Signal(0.8, "{2} at {3}, which can reach {4} at {1}.", "feeds into {4}", by=Link) for _ in range(2)
    )
    CARRIES, CARRIES_AT_CRASH, CARRIES_IN_CALLER = (
        Signal(0.8, "{0} at {1}, and {2} at {3}.", "on the path of the value that failed") for _ in range(3)
    )
    RECEIVED_AT_CRASH, RECEIVED_IN_CALLER = Signal(), Signal()


class Computed(Family):
    KIND = "wrong_value"
    ON_PATH, SHARE = (
        Signal(0.8, "{0} at {1} goes into {2}, which the test checks.", "helps to compute the wrong value")
        for _ in range(2)
    )
    DECIDES = _telling("The answer can turn on the condition at {2}, which rests on {0} at {1}.", "compares {0}")
    SIGN = _telling("The value has the wrong sign, and {0} at {1} subtracts.", "the sign can turn here")
    CAP = _telling("The wrong value is {2}, the very bound of {0} at {1}.", "the wrong value is this bound")
    ORDER = _telling("The test is about an order, and {0} at {1} sets one.", "sets the order")
    BOUNDARY = _telling("The test uses {2}, the very boundary of {0} at {1}.", "the test sits on this boundary")
    FACTOR = _telling("The value is off by a factor of {2}, which {0} at {1} uses.", "uses the factor {2}")
    BY_ONE = Signal(1.5, "The value is off by one, and {0} at {1} could make it so.", "may be off by one")
    OVERWRITE = _telling("{0} starts as a total, but the loop at {1} assigns to it.", "overwrites a total")
    UNITS = _telling("{0} at {1} adds what its names call a count and a price.", "adds a count to a price")


class Printed(Family):
    KIND = "printed_value"
    VALUE = Signal(1.5, "The printed values show that {0} at {1}.", "{0}")
    PASSES_NULL = Signal(1.5, "{0} was called from {1} with a null {2}.", "passes a null pointer")


class Missing(Family):
    KIND = "missing_name"
    SETS_ATTRIBUTE, SETS_ATTRIBUTE_ELSEWHERE = (Signal(1.5, "{0} sets {1} at {2}.", "sets {1}") for _ in range(2))
    CLASS = Signal(1.5, "The {0} object has no {1}; its class starts at {2}.", "its object has no {1}")
    CONSTRUCTOR = Signal(1.5, "The {0} object has no {1}, and {2} sets up its attributes.", "sets up the object")
    SIBLING_HAS_IT = Signal(1.5, "{0} provides {1}, which the failing object lacks.", "defines {1}")
    NEAR_MISS = Signal(3.0, "{0} has {1} at {2}, not {3}.", "spells it {1}")
    STORES_KEY = Signal(1.5, "{0} stores a key {1} at {2}.", "stores {1}")
    SIBLING_KEYS = Signal(
        1.5, "{0} stores {1}, which is read beside the failing key, but not {2}.", "may build the dict"
    )
    SIGNATURE = Signal(1.5, "The call does not fit {0} at {1}.", "its signature does not fit the call")
    EXPORT = Signal(1.5, "{0!s} has no definition of {1}.", "lacks {1}")
    IMPORT = Signal(1.5, "{0!s} neither defines nor imports {1}.", "does not import {1}")
    SKIPPED_ASSIGNMENT = Signal(1.5, "{0} is set at {1}, but only inside the block of line {2}.", "{0} may stay unset")
    MAKES_TYPE = Signal(1.5, "{0} makes a {1} at {2}, the type that the error names.", "makes a {1}")


class Calls(Family):
    KIND = "call_graph"
    _REACHED = ("It is reached from {0}, {1!s}: {2} {3!s} it at {4}.", "reached from {0}")
    FROM_STACK, NEAR_STACK = Signal(0.8, *_REACHED), Signal(0.8, *_REACHED)
    FROM_NAMED, NEAR_NAMED = Signal(0.8, *_REACHED), Signal(0.8, *_REACHED)
    FROM_SIMILAR, NEAR_SIMILAR = Signal(0.2), Signal(0.2)
    OWN_CONSTRUCTOR = Signal(0.8, "{0} sets up the object on which {1} failed.", "sets up the failing object")
    OVERRIDE = Signal(0.8, "{0} is another version of {1}, which is on the stack.", "a related override")
    SHARES_STATE = Signal(0.8, "{0} sets {1} at {2}, which {3} reads.", "sets state that was read")
    OTHER_CALLER, REGISTERS_ENTRY = (
        Signal(0.8, "{0} mentions {1}, the name of a function on the stack, at {2}.", "mentions {1}") for _ in range(2)
    )


class Named(Family):
    KIND = "named_in_text"
    FUNCTION = Signal(1.0, "{0!s} mentions {1}.", "named in {0!s}", by=Field)
    CLASS, VARIABLE = (Signal(0.4, "{0!s} mentions {1}.", "named in {0!s}", by=Field) for _ in range(2))
    CONSTRUCTOR, METHOD = (
        Signal(0.4, "{0!s} mentions {1}, the class of this method.", "its class is named in {0!s}", by=Field)
        for _ in range(2)
    )
    FILE = Signal(0.4, "The text points to {0!s}.", "its file is named in the text")
    LINE = Signal(2.0, "The text points to {0}.", "pointed to by the text")


class Words(Family):
    KIND = "shared_words"
    BODY, RANK = (Signal(0.3, "It shares {1} with {0!s}.", "shares {1} with {0!s}", by=Field) for _ in range(2))
    NAME = Signal(0.3, "Its name is made of words from {0!s}.", "its name matches {0!s}", by=Field)
    FILE, OWNER, PATH = (Signal(0.3, by=Field) for _ in range(3))
    USES = Signal(0.3, "It uses {1}, which {0!s} mentions.", "uses {1}", by=Field)
    TAKES = Signal(0.3, "It has a parameter {1}, which {0!s} mentions.", "has a parameter {1}", by=Field)


class Quoted(Family):
    KIND = "quoted_text"
    OFF_STACK, ON_STACK = (
        Signal(0.8, "Wording from {0!s} stands at {1}: {2}.", "holds the quoted text", by=Field) for _ in range(2)
    )


class Covered(Family):
    KIND = "coverage"
    RAN, OCHIAI, RANK = (
        Signal(prior, "{0} was run by {1} of {2} failing and {3} of {4} passing tests.", "run by the failing test")
        for prior in (0.5, 1.0, 1.0)
    )
    NEVER_RAN, ONLY_ON_IMPORT = Signal(-2.5), Signal(-0.5)
    UNTESTED = Signal(0.5, "The tests run only {0}% of its statements.", "poorly tested")


class Tried(Family):
    """Their weights are fitted apart, on top of those for the text."""

    KIND = "experiment"
    PASSES, PASSES_ALL = (
        Signal(p, "{0!s} makes the test pass{1!s}.", "an edit here makes the test pass", fitted=False)
        for p in (1.0, 0.5)
    )
    CURES, CURES_ALONE, CURES_SIMPLY, CURES_CHECKED = (
        Signal(p, "{0!s} makes the test pass{1!s}.", "an edit here makes the test pass", fitted=False)
        for p in (1.2, 1.5, 1.1, 0.5)
    )
    ADVANCES = Signal(
        0.9, "{0!s} lets the test get further{1!s}.", "an edit here lets the test get further", fitted=False
    )
    IMPROVES = Signal(
        0.9,
        "{0!s} brings the result nearer to the expected one{1!s}.",
        "an edit here improves the result",
        fitted=False,
    )
    CHANGES, CHANGES_ONLY_IT = (
        Signal(p, "{0!s} changes how the test fails{1!s}.", "an edit here changes the wrong result", fitted=False)
        for p in (0.3, 0.8)
    )
    SPARES_NEIGHBOURS, BREAKS_NEIGHBOURS, IDLE = (Signal(p, fitted=False) for p in (0.3, -0.3, -1.0))
    SENSITIVE, MOVES_ALL, CURES_BY_FORCING = (Signal(fitted=False) for _ in range(3))


class Ran(Family):
    KIND = "observed_value"
    RETURNS_IT = Signal(
        0.5, "{0!s} at {1}, the value that the test found wrong.", "returned the wrong value", fitted=False
    )
    RETURNED = Signal(0.2, "{0!s} at {1}.", "ran in the failing test", fitted=False)
    LATE, OFTEN, ONLY_HERE, ENTERED_ONLY_HERE, SHARE_OF_LINES = (Signal(fitted=False) for _ in range(5))


class Edited(Family):
    KIND = "recent_edit"
    # The scored bugs are all committed, so these are stated: a fresh edit is about twenty times as likely at fault.
    UNCOMMITTED = Signal(3.0, "{0} has an uncommitted edit.", "has an uncommitted edit", fitted=False)
    SINCE = Signal(6.0, "{0} has changed since {1}.", "has changed since {1}", fitted=False)
    BRANCH = Signal(1.2, "{0} was changed on this branch.", "was changed on this branch", fitted=False)


class History(Family):
    KIND = "history"
    RECENT, DAYS, LINE = (
        Signal(p, "{0} was last changed on {1!s}, by {2!s} {3}.", "changed recently") for p in (0.8, 0, 0)
    )
    FILE = Signal()
    CHURN = Signal(0, "{0} of the last {1} commits left lines in it.", "changes often")
    FIXES = Signal(0, "A recent fix touched it: {0}.", "was fixed before")


class Shape(Family):
    KIND = "complexity"
    FUNCTION, CLASS, MODULE, VARIABLE, CONSTRUCTOR, SPECIAL, PRIVATE, STUB, TABLE_SIZE = (Signal() for _ in range(9))
    SIZE = Signal(1.0)
    BRANCHES = Signal(0, "It has {0} branches in {1} lines.", "complex")


class Place(Family):
    KIND = "place"
    TEST, PERIPHERAL = Signal(-2.0), Signal(-1.5)
    MODULE_UNDER_TEST = Signal(0, "The failing test's file is named after {0!s}.", "the module under test")
    CROWDED_FILE, STACK_FILE, STACK_CLASS, STACK_FOLDER = (Signal() for _ in range(4))
    SUSPECT_FILE, SUSPECT_CLASS, BEST_OFF_STACK = (Signal() for _ in range(3))  # the ranker sums these up from the rest


class Abstain(Family):
    """The signals of the answer "none of these"."""

    KIND = ""
    ALWAYS, PROJECT_SIZE, FOREIGN_WORDS, NO_PRODUCT_FRAME = (Signal() for _ in range(4))
