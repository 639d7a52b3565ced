"""The form of a library's table: how to read an error, what to check in the project, and what to say then.

Every pattern is a regular expression, in which `^` and `$` match at each line. Its named groups become facts, and
`{fact}` stands for one in any later pattern, glob or sentence. `{fact:last}` is the part after the last dot, colon or
slash; the other filters are `first`, `lower`, `upper`, `snake` and `path` (dots to slashes).
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

# As an entry's error, this marks a slip that raises nothing: it is looked for whenever a test finds a result wrong.
# Nothing else ties it to the failure, so it yields to any other diagnosis, and is never settled.
FAILED_CHECK = r"\A(?:[\w.]*Assertion\w*|Failed|TestingLibraryElementError):|\A(?:Error)?: (?:expect\(|expected )"


class Scope(Enum):
    """Where to look. A string in its place is a list of globs over the project's files, such as `"*.html *.j2"`."""

    FAILING = auto()  # the statement of the innermost project frame
    STACK = auto()  # the statements of all project frames, innermost first
    PATH = auto()  # the statements that the failing line's values can have come through, nearest first
    FUNCTIONS = auto()  # the whole of each function on the stack or on that path
    HANDLER = auto()  # the functions, with their decorators, that serve the URLs which the failing test requests
    REACHED = auto()  # all of the above, and the project code that those call or use
    SAME_FUNCTION = auto()  # the function around the previous match, or the failing frame's if there is none
    SAME_CLASS = auto()
    SAME_FILE = auto()


@dataclass(frozen=True, slots=True)
class At:
    """The place to fix. The group `at`, or else the whole match, is marked, and `{place}` is its file and line."""

    scope: Scope | str
    pattern: str


@dataclass(frozen=True, slots=True)
class Given:
    """This must be found too. The fact `name` is then its file and line, and `note` says what stands there."""

    scope: Scope | str
    pattern: str
    name: str = "other"
    note: str = ""


@dataclass(frozen=True, slots=True)
class Unless:
    """This would contradict the explanation."""

    scope: Scope | str
    pattern: str


@dataclass(frozen=True, slots=True)
class Alike:
    """Two facts are near misses of each other: `ticket` and `tickets`, or `top-n` and `top_n`."""

    first: str
    second: str


Check = At | Given | Unless | Alike


@dataclass(frozen=True, slots=True)
class Meaning:
    """The checks run in order, and go back to try a pattern's next match when a later one fails.

    Of a table's entries that fit, the first is used. One without an `At` says that the cause is outside the project.
    """

    name: str
    error: str  # searched in `module.Type: message` of each linked error, and then in the text around the failure
    checks: tuple[Check, ...]
    summary: str  # what is wrong, in a few words
    claim: str  # the same as a sentence, with the places that disagree
    remedy: str = ""
    write: str | None = None  # what replaces the marked text, where that is certain to be the fix
    needs: str = ""  # an import statement that the written text needs
    is_settled: bool = True  # false when the checks leave open whether this is the cause, or the place to change


@dataclass(frozen=True, slots=True)
class Table:
    """A module of `libraries/`. Its `LANGUAGE`, `PACKAGES` and `MEANINGS` supply the last three fields."""

    name: str
    language: str  # the family of the code that its scopes cover; a glob can name any file
    packages: tuple[str, ...]  # the project has to use one of these, if there are any
    meanings: tuple[Meaning, ...]
