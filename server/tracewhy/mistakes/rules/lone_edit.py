"""The only uncommitted edit that the failure can reach."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.model import DefinitionKind, Diagnosis, Location
from tracewhy.semantics.search import unit_at
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import say

_MOST_FILES = 12
_LONGEST_EDIT = 12  # lines
_IS_CODE = re.compile(r"\s*+(?!#|//|/?\*)\S")


def find(case: Case) -> Iterator[Diagnosis]:
    history = case.workspace.history
    history.wait()
    changed = sorted(history.uncommitted() - case.workspace.files.untracked)
    is_ours = case.frames or case.is_cut_short or _has_test(case)
    # New code on the stack is uncommitted too, so no edit beside it is the only one.
    runs_new_code = any(frame.file in case.workspace.files.untracked and not frame.is_test for frame in case.frames)
    if not is_ours or runs_new_code or len(changed) > _MOST_FILES:
        return
    edits = [
        (file, lines) for file in changed if not _is_new_demand(case, file) and (lines := _changed_lines(case, file))
    ]
    reached = [
        (file, near) for file, lines in edits if (near := [line for line in lines if _is_reachable(case, file, line)])
    ]
    # An import that was added or dropped for an edit is a part of that edit.
    imports = {(file, entry.line) for file, _ in reached for entry in case.workspace.outline(file).imports}
    places = [(file, line) for file, lines in reached for line in lines]
    places = [place for place in places if place not in imports] or places
    units = {unit_at(case.workspace, *place) if case.workspace.language(place[0]) else place[0] for place in places}
    if len(units) == 1 and len(places) <= _LONGEST_EDIT:
        file, line = min(places, key=lambda place: Location(*place) not in case.lines_involved)
        old, now = history.replaced_lines(file, line), case.workspace.line(file, line).strip()
        is_secret = text_kind(file) is TextKind.ENVIRONMENT
        was = "" if is_secret else say(": it was {}", " ".join(old)) if old else ": it is new"
        claim = f"{file}:{line} is the only uncommitted edit that this failure can reach{was}"
        if old and now and not is_secret:
            claim += say(", and now reads {}", now)
        check = f"Run it again with {file} as it is in HEAD: it should pass."
        yield Diagnosis(
            file,
            case.workspace.text(file).span_of(line),
            "the only uncommitted edit that it can reach",
            f"{claim}.",
            check=check,
        )


def _is_new_demand(case: Case, file: str) -> bool:
    """A test that was just written or tightened, and that the product fails, has found a bug and not made one."""
    if not (case.test and is_test(file)) or file.endswith("conftest.py"):
        return False
    committed, now = case.workspace.history.committed(file), case.workspace.text(file)
    has_grown = committed is None or len(committed.lines) < len(now.lines)
    return has_grown or case.is_failed_check or not all(frame.is_test for frame in case.frames)


def _has_test(case: Case) -> bool:
    return case.test is not None and re.split(r"::| > ", case.test.name)[0] in case.workspace.files


def _changed_lines(case: Case, file: str) -> list[int]:
    history, source = case.workspace.history, case.workspace.file(file).without_comments
    lines = sorted(history.lines_changed_since(history.head, file))
    was_code = (any(map(_IS_CODE.match, history.replaced_lines(file, line))) for line in lines)
    return [line for line, was in zip(lines, was_code, strict=True) if was or source.line(line).strip()]


def _is_reachable(case: Case, file: str, line: int) -> bool:
    """Calls are followed where they can be. What a framework loads by itself cannot be ruled out."""
    if not case.workspace.language(file):
        name = file.rpartition("/")[2]
        is_named = any(name in case.workspace.text(other).text for other in case.search.project_files if other != file)
        return text_kind(file) is not None and (
            is_named or text_kind(file) in (TextKind.TEMPLATE, TextKind.ENVIRONMENT) or "/" not in file
        )
    unit = unit_at(case.workspace, file, line)
    if unit in case.reached or unit in case.on_stack or Location(file, line) in case.lines_involved:
        return True
    if is_test(file):
        return file.endswith("conftest.py") or (not unit.is_callable and file in case.files_reached)
    body, stem = case.workspace.body(unit), file.rpartition("/")[2].partition(".")[0]
    mentions = sum(case.workspace.index.mentioning(unit.name).values())
    is_called_for_us = not unit.is_callable or bool(unit.owner or body.decorators) or unit.kind is DefinitionKind.LAMBDA
    is_loaded = (
        file in case.files_reached
        or bool(case.workspace.index.mentioning(stem))
        or "config" in file
        or stem in ("admin", "settings", "urls", "models", "__init__")
    )
    # A plain function that the walk did not meet is out of reach, unless the walk lost its way in a framework.
    through_framework = (
        any(frame.callee and not frame.callee.location for frame in case.frames)
        or bool(case.routes)
        or case.null != "None"
    )
    return is_loaded and (is_called_for_us or (through_framework and mentions > 1))
