"""The input's words, sorted into fields that deserve different trust."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.diagnose.stacks import ErrorStack
from tracewhy.knowledge.inputs import Field, InputKind
from tracewhy.model import Failure
from tracewhy.text.masking import MASK, mask
from tracewhy.text.words import terms_of
from tracewhy.workspace import Workspace

_FIELD_LENGTH = 8000
_COMMENT = re.compile(r"<!--.{0,3000}?-->", re.DOTALL)
_VERSION_LINE = re.compile(r"^.{0,40}?\d+\.\d+\.\d+.{0,40}$|^ *[\w-]+: *(?:None|[\d.]+) *$", re.MULTILINE)

STOP_WORDS = frozenset(
    term
    for word in re.findall(
        r"\w+",
        """a about after all also an and any are as at be because been before being but by can could def did do does
        doesn don else for from get had has have he her here his how however i if import in into is it its just like
        may me more my no none not now of on one only or other our out py python return same see self she should since
        so some such test than thank that the their them then there these they this to too true false up us use very
        was we were what when where which while who why will with would you your assert error traceback expected
        actual issue bug please example https http www com org github""",
    )
    for term in terms_of(word)
)

_WORDS_OF_A_REPORT = 25
_WORDS_UNDER_A_HEADLINE = 8
_MACHINE_LINE = re.compile(
    r"\s|[$>=|+.]|\W{0,2}\d|[.FEsx]+ *(?:\[|$)|.{0,40}\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)\b"
)
_STARTS_A_TEST_RUN = re.compile(
    r" ?(?:RUN|DEV) +v\d|(?:PASS|FAIL) +\S+$|=+ test session starts|Creating test database|Found \d+ test|TAP version"
)
_WARNS = re.compile(r"^ +warnings\.warn\(", re.MULTILINE)
_TALLY = re.compile(r"^ +\d+ passing \(|^ℹ tests \d", re.MULTILINE)  # Mocha and Node list the tests' names as prose


def is_described(failure: Failure, prose: str) -> bool:
    """Someone describes the failure. The stray lines of a log or a test run do not count."""
    lines = [line for line in prose.splitlines() if line.strip()]
    if lines and (_STARTS_A_TEST_RUN.match(lines[0]) or (lines[0][0] in " >" and _TALLY.search(prose))):
        return False
    if failure.test and _WARNS.search(prose):  # a warning is written in whole sentences too
        return False
    wordy = [line for line in lines if line.count(" ") >= 3 and not _MACHINE_LINE.match(line)]
    words = sum(word.isalpha() and word.islower() for line in wordy for word in line.split())
    has_headline = bool(lines) and not _MACHINE_LINE.match(lines[0]) and (failure.input_lines or (1,))[0] > 1
    return words >= (_WORDS_UNDER_A_HEADLINE if has_headline else _WORDS_OF_A_REPORT) * (2 if failure.test else 1)


def text_fields(
    workspace: Workspace, failure: Failure | None, prose: str, stacks: Sequence[ErrorStack], kind: InputKind
) -> dict[Field, str]:
    fields = dict.fromkeys(Field, "")
    if failure:
        errors = list(dict.fromkeys([*(stack.error for stack in stacks), *failure.errors[:3]]))
        said = (f"{(e.type or '').rpartition('.')[2]} {e.message[:1000]} {' '.join(e.notes)[:300]}" for e in errors)
        fields[Field.MESSAGE] = "\n".join(said)
        frames = [frame.printed for error in errors for frame in (*error.frames[:6], *error.frames[6:][-3:])]
        fields[Field.FRAMES] = "\n".join(f"{frame.function or ''} {frame.source or ''}" for frame in frames)
        if failure.test:
            fields[Field.MESSAGE] += "\n" + failure.test.detail[:1500]
            fields[Field.TEST_NAME] = failure.test.name.rpartition("/")[2].partition(".py::")[2] or failure.test.name
        tests = [frame for frame in stacks[0].frames if frame.is_test and frame.definition.is_callable]
        for test in tests[-2:] if kind is InputKind.TEST else ():
            if source := workspace.source(test.file):
                fields[Field.TEST] += (
                    source.between(max(test.definition.first_line, test.line - 40), test.line + 3) + "\n"
                )
            fields[Field.TEST_NAME] += " " + test.definition.qualified_name
    plain = _VERSION_LINE.sub("", _COMMENT.sub("", prose[: 4 * _FIELD_LENGTH])).strip()
    if kind in (InputKind.REPORT, InputKind.PROSE):
        fields[Field.TITLE], fields[Field.PROSE] = prose.strip().partition("\n")[0][:300], plain
    else:
        fields[Field.FRAMES] += "\n" + plain[-1500:]
    # Evidence quotes single words, and a password on its own can no longer be recognised.
    return {name: mask(text[:_FIELD_LENGTH]).replace(MASK, " ") for name, text in fields.items() if text.strip()}
