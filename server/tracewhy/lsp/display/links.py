"""Finds what can be clicked in a log or a terminal: frames in the project, error lines and failed tests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracewhy.lsp.state.documents import split_lines, uri_of
from tracewhy.lsp.state.folders import Folder, Located, locate_in_best
from tracewhy.model import Failure, Frame, Location, Report
from tracewhy.parse import parse

# Links are looked for again after every change, so only the end of a long log gets them.
MAX_LINES = 20_000
MAX_LINE_LENGTH = 2000

_FILE_NAME = re.compile(r"[\w.+-]+")
_LINE_SUFFIX = re.compile(r"""["']?(?:, line |:line |[:(]| line )\d+(?::\d+)?""")
_LONE_ERROR = re.compile(r"(?:^|(?<=\s))(?:[\w.$]*(?:Error|Exception)|panic)(?::\s.*\S|$)")
TEST_VERDICT = re.compile(r"\b(?:FAILED|ERROR)\b")  # on a line that lists a test, away from its traceback


@dataclass(frozen=True, slots=True)
class Stretch:
    line: int  # from 0
    start: int  # in code points
    end: int


@dataclass(frozen=True, slots=True)
class FrameLink:
    at: Stretch
    frame: Frame
    location: Location
    uri: str


@dataclass(frozen=True, slots=True)
class Scan:
    lines: Sequence[str]
    report: Report
    frames: Sequence[FrameLink]
    errors: Sequence[Stretch]


def scan(text: str, folders: Sequence[Folder], texts: Mapping[Path, str]) -> Scan:
    lines = split_lines(text)
    skipped = max(len(lines) - MAX_LINES, 0)
    report = parse("\n".join(lines[skipped:]))
    frames = []
    if report.failures and folders:
        frames = list(_frame_links(locate_in_best(report, folders, texts), lines, skipped))
    errors = {at.line: at for failure in report.failures for at in _error_links(failure, lines, skipped)}
    if len(lines) == 1 and not errors and (lone := _LONE_ERROR.search(text[:MAX_LINE_LENGTH])):
        errors = {0: Stretch(0, *lone.span())}  # all that the extension has of output that it missed
    listed = {at.line: at for at in _test_links(report, lines, skipped)}
    # One line has one link: a summary's line may also be the only frame of its test.
    frames = [link for link in frames if link.at.line not in listed]
    framed = {link.at.line for link in frames}
    return Scan(lines, report, frames, [at for at in (errors | listed).values() if at.line not in framed])


def listed_test(line: str, report: Report) -> Failure | None:
    """The failure of the test that a runner's list names on this line."""
    padded = f" {line[:MAX_LINE_LENGTH]} "
    return next((each for each in report.failures if each.test and f" {each.test.name} " in padded), None)


def _test_links(report: Report, lines: Sequence[str], skipped: int) -> Iterator[Stretch]:
    for number in range(skipped, len(lines)) if any(failure.test for failure in report.failures) else ():
        line = lines[number][:MAX_LINE_LENGTH]
        if (verdict := TEST_VERDICT.search(line)) and (failure := listed_test(line, report)) and failure.test:
            yield Stretch(number, min(verdict.start(), line.index(failure.test.name)), len(line.rstrip()))


def _frame_links(located: Located, lines: Sequence[str], skipped: int) -> Iterator[FrameLink]:
    """Match frames by their text rather than their position: a report holds a repeated failure only once."""
    by_name: dict[str, dict[str, tuple[Frame, Location]]] = defaultdict(dict)
    for failure in located.report.failures:
        for frame in (frame for error in failure.errors for frame in error.frames):
            names = _FILE_NAME.findall(frame.printed.file or frame.printed.raw)
            if frame.location and names and frame.printed.raw:
                by_name[names[-1]].setdefault(frame.printed.raw, (frame, frame.location))
    for number in range(skipped, len(lines)):
        line = lines[number][:MAX_LINE_LENGTH]
        known = {raw: found for name in _FILE_NAME.findall(line) for raw, found in by_name.get(name, {}).items()}
        if raw := max((raw for raw in known if raw in line), key=len, default=None):
            frame, location = known[raw]
            uri = uri_of(located.folder.spelled(location.file))
            yield FrameLink(Stretch(number, *_path_span(line, frame)), frame, location, uri)


def _path_span(line: str, frame: Frame) -> tuple[int, int]:
    file, raw = frame.printed.file, frame.printed.raw
    start = line.find(file, line.index(raw)) if file else -1
    if not file or start < 0:
        return line.index(raw), line.index(raw) + len(raw)
    suffix = _LINE_SUFFIX.match(line, start + len(file))
    end = suffix.end() if suffix else start + len(file)
    return (start - 1 if line[start - 1 : start] == '"' else start), end


def _error_links(failure: Failure, lines: Sequence[str], skipped: int) -> Iterator[Stretch]:
    if not failure.input_lines:
        return
    first, last = (skipped + number - 1 for number in failure.input_lines)
    wordings = set()
    for error in failure.errors:
        message = error.message.strip().partition("\n")[0][:200]
        wordings.add((error.type or "", message))
    for number in range(skipped, len(lines)):
        line = lines[number][:MAX_LINE_LENGTH]
        for kind, message in wordings:
            is_inside = first <= number <= last
            if (is_inside or failure.occurrences > 1) and (start := _error_start(line, kind, message)) is not None:
                yield Stretch(number, start, len(line.rstrip()))
                break


def _error_start(line: str, kind: str, message: str) -> int | None:
    if not (kind or message) or kind not in line or message not in line or line.lstrip().startswith(("raise", "throw")):
        return None
    return line.index(kind or message)
