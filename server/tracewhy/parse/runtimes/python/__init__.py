"""Python's tracebacks, in whichever style they are drawn, linked into chains and groups."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.model import Relation
from tracewhy.parse.drafts import Raised, Trace
from tracewhy.parse.lines import Line, claim, joined, text_at
from tracewhy.parse.runtimes.python import cpython, ipython, rich
from tracewhy.parse.runtimes.python.exceptions import chain_relation, read_exception, split_exception

_CUE = re.compile(r"line |Traceback| in |File |Cell |xception|^\s*\+-")
_MARGIN = re.compile(r"\s*(?:\|(?: |$)|\+ (?=Exception Group))")
_RULE = re.compile(r"(\s*)\+(-\+)?-{8,}(?: (\d+|\.\.\.) -+)?$")
_LONGEST_MESSAGE = 200  # lines between an error and the sentence that chains it to the next


@dataclass(slots=True)
class _Level:
    """The chain being read at one depth of an exception group."""

    group: Raised | None = None
    column: int = -1
    last: Raised | None = None
    relation: Relation | None = None  # of `last` to the error that comes next


def read(lines: list[Line]) -> Iterator[Trace]:
    whole = joined(lines)
    if "Sub-exception #" in whole:
        rich.redraw_members(lines)
    margins = _strip_margins(lines) if "|" in whole or "+" in whole or "Sub-exception #" in whole else {}
    errors: list[Raised] = []
    levels = [_Level()]
    start = end = index = 0
    while index < len(lines):
        text = lines[index].text
        opens_member = len(levels) > 1 and levels[-1].last is None and index in margins
        if not (text and (opens_member or levels[-1].relation or _CUE.search(text))):
            index += 1
            continue
        if errors and (rule := _RULE.match(text)):
            _cross_rule(rule, levels)
            index = end = index + 1
            continue
        while len(levels) > 1 and margins.get(index, -1) < levels[-1].column:
            levels.pop()
        level = levels[-1]
        if relation := chain_relation(text):
            if level.last and index - end < _LONGEST_MESSAGE:
                level.relation, end = relation, index + 1
                if not level.last.type and (quoted := re.search(r"above exception \((.*)\)", text)):
                    level.last.message = quoted[1]  # Django's page prints no line for a cause
            index += 1
            continue
        found = _stack(lines, index)
        if not found and (opens_member or level.relation or _precedes_link(lines, index)) and split_exception(text):
            error = Raised()
            found = error, read_exception(lines, index, error)
        if not found:
            if index - end > 10:
                level.relation = None
            index += 1
            continue
        error, following = found
        if level.last and level.relation:
            level.last.hang_on(error, level.relation)
        elif not level.group:
            if errors:
                yield Trace("python", errors, claim(lines[start:end]))
            errors, start = [], index
        if level.group:
            error.hang_on(level.group, Relation.MEMBER)
        errors.append(error)
        level.last, level.relation = error, None
        index = end = following
    if errors:
        yield Trace("python", errors, claim(lines[start:end]))


def _stack(lines: list[Line], index: int) -> tuple[Raised, int] | None:
    return rich.read_stack(lines, index) or cpython.read_stack(lines, index) or ipython.read_stack(lines, index)


def _precedes_link(lines: list[Line], index: int) -> bool:
    """Whether this is an exception group with its members right below. One that was never raised has no frames."""
    return "Group" in lines[index].text and text_at(lines, index + 1).lstrip().startswith("+-+-")


def _cross_rule(rule: re.Match[str], levels: list[_Level]) -> None:
    column = len(rule[1])
    if rule[2]:
        if levels[-1].last:
            levels.append(_Level(levels[-1].last, column + 2 if column else 0))
        return
    while len(levels) > 2 and levels[-1].column > column:
        levels.pop()
    if len(levels) > 1 and rule[3]:
        levels[-1].last = levels[-1].relation = None
    elif len(levels) > 1:
        levels.pop()


def _strip_margins(lines: list[Line]) -> dict[int, int]:
    """Take the bars of exception groups off their lines. Returns the column at which each stood."""
    margins: dict[int, int] = {}
    run: dict[int, re.Match[str]] = {}
    is_group = False
    last = 0
    for index, line in enumerate([*lines, *[Line(0, "")] * 5]):
        if ("|" in line.text or "+" in line.text) and (margin := _MARGIN.match(line.text) or _RULE.match(line.text)):
            last = index
            if margin.re is _MARGIN:
                run[index] = margin
            is_group = is_group or margin.re is _RULE or 'File "' in line.text
        elif run and index - last > 3:
            for position, margin in run.items() if is_group else ():
                margins[position] = len(margin[0].rstrip()) - 1
                lines[position].text = lines[position].text[margin.end() :]
            run, is_group = {}, False
    return margins
