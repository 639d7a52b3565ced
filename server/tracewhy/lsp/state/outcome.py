"""What a finished command shows to be mended. Its output counts for more than its status, which a pipe hides."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tracewhy.lsp.state.command_lines import Run
from tracewhy.model import FailedTest, Failure, Report
from tracewhy.rank.causes import is_warning

_SAYS_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing)\b|^(?:FAILED|FAIL)\b|^# fail [1-9]", re.MULTILINE)
_PYTEST_TOTALS = re.compile(r"^[= ]*(\d+ \w+(?:, \d+ \w+)*) in [\d.]+s", re.MULTILINE)
_PYTEST_BAD = ("failed", "error", "errors")
_PYTEST_STOPPED = re.compile(r"^!+ .* !+$", re.MULTILINE)
_UNITTEST_PASSED = re.compile(r"^Ran [1-9]\d* tests? in .*\n+OK\b", re.MULTILINE)
_UNITTEST_FAILED = re.compile(r"^FAILED \((.*)\)$", re.MULTILINE)
_JEST_FAILED = re.compile(r"^ *Tests:? +(\d+ failed)", re.MULTILINE)
_BAD_COUNT = re.compile(r"(?:^|errors=|(?<!expected )failures=)(\d+)")
_WHOLE_SUITE = re.compile(r"^ERROR: setUp[CM]|_FailedTest|Test suite failed to run|Failed Suites", re.MULTILINE)
# How each runner lists a test that passed, when it is verbose.
_LISTED_AS_PASSED = {
    "pytest": r"^{0} PASSED|PASSED {0} *$",
    "unittest": r"\({0}\) \.\.\. ok$",
    "go": r"--- PASS: {0} ",
    "cargo": r"^test {0} \.\.\. ok$",
}


@dataclass(frozen=True)
class Outcome:
    run: Run
    status: int
    text: str
    report: Report

    @cached_property
    def errors(self) -> list[Failure]:
        return [each for each in self.report.failures if not is_warning(each)]

    @cached_property
    def is_success(self) -> bool:
        if self.status or any(failure.test for failure in self.errors):
            return False
        if not self.run.is_piped:
            return True
        is_unseen = self.run.is_filtered or not self.text.strip()  # VS Code may lose a quick command's output
        return self.has_passed_tests or not (is_unseen or self.errors or _SAYS_FAILED.search(self.text))

    @cached_property
    def has_passed_tests(self) -> bool:
        """A runner says that all went well, so any traceback in its output is one that the tests expect."""
        totals = self._pytest_totals
        is_green = "passed" in totals and totals.keys().isdisjoint(_PYTEST_BAD)
        return (is_green and not _PYTEST_STOPPED.search(self.text)) or bool(_UNITTEST_PASSED.search(self.text))

    def left_of(self, story: Report, key: str, folder: Path, root: Path) -> Report | None:
        """The story without what now passes. It came from the run with this key, which started in `folder`."""
        is_its_rerun = story.advice.rerun and Run(story.advice.rerun, root).key == self.run.key
        tests = [failure for failure in story.failures if failure.test]
        is_same_command = key == self.run.key or (is_its_rerun and len(tests) == 1)
        if is_same_command and self.is_success and (tests or not self._repeats(story.failures)):
            return None
        if not (self.run.folder and self.run.folder.is_relative_to(root)):
            return story
        passed = [f for f in tests if f.test and self._has_passed(f.test, folder, is_same_command=key == self.run.key)]
        if len(passed) == len(tests) > 0:
            return None
        return replace(story, failures=tuple(f for f in story.failures if f not in passed)) if passed else story

    def _repeats(self, failures: Sequence[Failure]) -> bool:
        """A program may log its error and go on."""
        return not {*map(_wording, failures)}.isdisjoint(map(_wording, self.errors))

    def _has_passed(self, test: FailedTest, folder: Path, *, is_same_command: bool) -> bool:
        listed = _LISTED_AS_PASSED.get(test.runner)
        if any(each.test and each.test.name == test.name for each in self.errors):
            return False
        if listed and re.search(listed.format(re.escape(test.name)), self.text, re.MULTILINE):
            return True
        if test.runner in ("jest", "vitest"):
            return is_same_command and "bail" not in self.run.command and self._names_all_failed(_JEST_FAILED)
        has_ended = _UNITTEST_PASSED.search(self.text) or self._names_all_failed(_UNITTEST_FAILED)
        if test.runner == "unittest" and has_ended and self.run.folder == folder:
            runs = (self.run.targets(runner) for runner in ("unittest", "manage.py test"))
            labels = next((each for each in runs if each is not None), None)
            return labels == [] or any(f"{test.name}.".startswith(f"{label}.") for label in labels or ())
        return test.runner == "pytest" and self._pytest_passed(os.path.normpath(folder / test.name))

    def _names_all_failed(self, totals: re.Pattern[str]) -> bool:
        """Each failure that the runner counts is one test's, and not that of a whole file or class."""
        names = [each.test.name for each in self.errors if each.test]
        counted = sum(int(number) for line in totals.findall(self.text)[-1:] for number in _BAD_COUNT.findall(line))
        return len(names) == counted > 0 and not _WHOLE_SUITE.search(self.text)

    def _pytest_passed(self, node: str) -> bool:
        """It ran to its end, over this test, and every failure that it counts is known to be another's."""
        targets, totals, here = self.run.targets("pytest"), self._pytest_totals, self.run.folder
        if targets is None or not here or "passed" not in totals or _PYTEST_STOPPED.search(self.text):
            return False
        failed = [os.path.normpath(here / each.test.name) for each in self.errors if each.test]
        counted = sum(totals.get(word, 0) for word in _PYTEST_BAD)
        asked = [os.path.normpath(here / target) for target in targets or ["."]]
        if len(failed) < counted or "deselected" in totals:
            return False
        return any(_holds(each, node) for each in asked) and not any(_holds(node, f) or _holds(f, node) for f in failed)

    @cached_property
    def _pytest_totals(self) -> dict[str, int]:
        last = "".join(_PYTEST_TOTALS.findall(self.text)[-1:])
        return {word: int(number) for number, word in re.findall(r"(\d+) (\w+)", last)}


def _holds(outer: str, node: str) -> bool:
    return node == outer or node.startswith((outer + os.sep, f"{outer}::", f"{outer}["))


def _wording(failure: Failure) -> tuple[str, str]:
    return failure.errors[0].type or "", re.sub(r"\d+", "0", failure.errors[0].message.partition("\n")[0])
