"""Learns the prefix of a trace's lines from the text, takes it off, and sorts interleaved writers apart.

Whatever stands before a line that only a trace would hold is a candidate. It is a prefix if a line close by starts
with the same shape, in which numbers and ids may differ.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from tracewhy.parse.lines import Line, lines_with
from tracewhy.parse.unwrap.upside_down import oldest_first, runs_backwards

_PATH = r"(?:[A-Za-z]:)?[^\s:|\]>]{1,300}"
_GROUP_RULE = r"\+ Exception Group Traceback|\+-\+-{8}|\+-{8,} (?:\d+|\.\.\.) -"
# Where a line of a trace begins, after its indentation.
_LANDMARK = re.compile(
    r"(?<![^\s|│:\]>])(?:"
    + "|".join(
        (
            _GROUP_RULE,
            r"Traceback \(most recent call last\):",
            r"(?:> )?File (?:\"[^\"]{1,300}\", line [-\dN?]|\"[^\"]*$|\S+:\d+, in )|Cell In ?\[\d+\], line",
            r"[╭│] ?(?:─{3,} Traceback|\S+:\d+ in )|-{1,6}> \d+ |_ _ _ _ _ _|={3,} (?:FAILURES|ERRORS|short test)",
            r"[\w$<>]+:-?\d+, [A-Z][\w$]* \([\w.]+\)$|File \"[^\"]{1,300}\"(?:,$| in \S)|Failed example:"
            r"|Thread (?:0x)?[0-9a-f]+ \(",
            r"(?:at|bei|à|en|em|в|在|場所) (?:async "
            r"|new )?[^\s(]{1,300}(?: \[as \S+\])? ?\((?:[^()]{0,300}[:.]\w+\)|\)|\w+ \w)",
            r"at (?:async )?\S{1,300}:\d+:\d+|❯ (?:\S+ )?\S{1,300}:\d+:\d|stack: \|-|\"(?:traceback"
            r"|stackTrace|stack|trace|frames)\": [\[\"]",
            r"goroutine \d+ \[|thread '[^']{0,80}' (?:\(\d+\) )?panicked|[sS]tack ?(?:back)?trace(?:back)?:$",
            r"#\d+ +(?:0x[0-9a-f]+ |\S{1,300}\(\d+\): |\{main\}|\S+ \(.{0,300}\) at )|CallStack \(from",
            r"#\d+ [^\s\d].{0,300} \(\S+\+0x[0-9a-f]+\)|==\d+== +(?:at|by) 0x",
            rf"(?:from )?{_PATH}:\d+:in [`']|{_PATH}\.(?:py|lua):\d+: (?:in \S|[A-Z]\w+(?:Error|Warning)\b)",
            rf"{_PATH}\.go:\d+ \+0x|(?:> )?{_PATH}\.py\(\d+\)\S+\(\)",
            rf"(?:global code|[\w$.<*/]*)@{_PATH}(?::\S+)?:\d+:\d+$",
            r"exit status 2$|--- FAIL: |=== RUN |Error Trace:",
            r"(?:[\w$.]+\.)[A-Z][\w$]* at [\w$]+\.\w+:\d+$|\"[^\"]+\.py\",$",
            rf"(?:at|\d+ ) +{_PATH}(?:\.py:\d+ in \S+|\.php:\d+)$|[A-Z][^\s(]{{1,300}} ?\([^()]*\) \(at \S",
            r"[\w:]+(?:\(.{0,300}\))? called at \S+ line \d|\d+: \S.{0,300} at \S+#\d+$|> traceback\(\)",
        )
    )
    + ")"
)
# Every landmark holds one of these.
_CUES = [
    re.compile(pattern)
    for pattern in (
        r"File ",
        r"at (?<![^\s|:\]>]at )",
        r"race(?:back|\"|:)",
        r"Thread ",
        r"C(?:ell In|allStack)",
        r"\.[a-z]{1,4}+(?::\d++(?::in |: in |: [A-Z]|:\d| \+0x| in )|\(\d|#\d)",
        r"-(?:> \d|\+-|- \d)",
        r"\)(?:\n|(?<=\(\))| \w\w? )",
        r"#\d+ +[0/{\w]",
        r"=== [FEs]",
        r"_ _ _ _ _ _",
        r"goroutine \d",
        r"stack(?:: \||\": )",
        r"frames\": ",
        r"example:",
        r"--- FAIL: ",
        r"exit status 2",
        r"\(at ",
        r"\.p(?:y\",|hp:\d+)\n",
    )
]
_UNPREFIXED = ('File "', "at ", "Traceback (", '{"')
_NOT_A_PREFIX = re.compile(
    r"<failure|<error|\\n|#01[12]|\{\"|^\s*\"|(?:^|\s\s)│$|(?:^|\s)(?:E|\d+:|(?:\w+\.)*\w*(?:Error"
    r"|Exception):?|raise|return|print\(?|[\w/]*[/\\][^\s:|\]]*)$"
)
_OPEN_PATH = re.compile(r"(?<!\S)(?:[A-Za-z]:[\\/]|/)[^:|\]>]*$")
_TOKEN = re.compile(r"[^\W_]+|\s+|.")
_TIME = re.compile(r"\d(?:\d*+(?:[-/.:,T]\d++)++|\d{8,}|\d*+m?s\b)")
_DATED = re.compile(r"[>\s]{0,8}\W?(?:\d{2,4}[-/:]\d\d[-/: ]\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:)")
_NAMED = (re.compile(r"[>\s]*+[\w.-]++\s*+\|"), re.compile(r"[>\s]*+\[[^\]]++\] "), re.compile(r"[>\s]*+#\d+ \d+\.\d"))
_PARTIAL = ("stdout P", "stderr P")  # a container runtime's mark on a line that it split
_REACH = 6  # lines that may lie between two of one writer
_LONGEST = 400


def strip_prefixes(lines: list[Line], text: str) -> list[Line] | None:
    prefixes: dict[int, str] = {}
    in_group = "+-+-" in text or "+ Exception Group" in text or "+---------------- " in text
    has_boxes = "─ Sub-exception #" in text  # rich nests them, each with a side of its own
    for index in lines_with(text, _CUES):
        line = lines[index].text
        if (
            index in prefixes
            or line.lstrip().startswith(_UNPREFIXED)
            or not (candidate := _candidate(line[: 2 * _LONGEST], in_group))
        ):
            continue
        if in_group and candidate.endswith("|"):
            candidate = _without_group_margin(candidate, lines, index)
        elif has_boxes:
            candidate = candidate.rstrip("│ ")
        if candidate:
            _spread(_shape(candidate), lines, index, prefixes)
    if not prefixes:
        return None
    return _regroup(*oldest_first(lines, prefixes)) if runs_backwards(prefixes) else _regroup(lines, prefixes)


@lru_cache(maxsize=4096)
def _candidate(text: str, in_group: bool) -> str:
    if not (landmark := _LANDMARK.search(text)):
        return ""
    before = text[: landmark.start()].rstrip()
    if path := _OPEN_PATH.search(before):  # a path with spaces, whose last word the landmark took for all of it
        before = re.sub(r"(?:^|\s)(?:from|>)$", "", before[: path.start()].rstrip())
    if landmark[0].startswith("> File") and not before:
        return ">"
    if in_group and landmark[0].startswith("Traceback"):
        before = before.removesuffix("Exception Group").rstrip()
    if len(before) > _LONGEST or _NOT_A_PREFIX.search(before) or before.endswith(('"', "'", "(", "`")):
        return ""
    return before


def _without_group_margin(candidate: str, lines: list[Line], index: int) -> str:
    """Drop a final `|` that is an exception group's margin. The group's `+---` lines show the prefix without it."""
    for line in lines[max(0, index - 200) : index + 200]:
        if "+" in line.text and (rule := re.search(_GROUP_RULE, line.text)):
            before = line.text[: rule.start()].rstrip()
            if before.count("|") == candidate.count("|") - 1:
                return candidate[:-1].rstrip()
    return candidate


def _shape(prefix: str) -> re.Pattern[str]:
    parts = []
    for token in _TOKEN.findall(prefix.lstrip()):
        if token.isspace():
            parts.append(r"\s++")
        elif token.isdigit():
            parts.append(
                r" *+\d[^\W_]*+"
                if parts[-1:] == [r"\["]
                else r"[^\W_]++"
                if len(token) > 3 and parts
                else r"\d[^\W_]*+"
            )
        elif token.isalnum() and not token.isalpha():
            parts.append(r"[^\W_]++" if parts else r"(?=[^\W_]*\d)[^\W_]++")
        else:
            parts.append(re.escape(token))
    return _compiled(
        r"\s*+" + "".join(parts).replace(r"stderr\s++F", r"stderr\s++[FP]").replace(r"stdout\s++F", r"stdout\s++[FP]")
    )


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _spread(shape: re.Pattern[str], lines: list[Line], origin: int, prefixes: dict[int, str]) -> None:
    """Record the prefix of each line around `origin` that has this shape, unless no other line has."""
    if not (own := shape.match(lines[origin].text)):
        return
    is_mark = not any(character.isalnum() for character in own[0])
    reach = 3 if is_mark else 2 * _REACH
    near = range(max(0, origin - reach), min(len(lines), origin + reach + 1))
    if not any(index != origin and index not in prefixes and shape.match(lines[index].text) for index in near):
        return
    prefixes[origin] = own[0]
    for step in (-1, 1):
        index, misses = origin + step, 0
        while 0 <= index < len(lines) and misses <= (reach if is_mark else 4 * reach):
            if index not in prefixes and (match := shape.match(lines[index].text)):
                prefixes[index], misses = match[0], 0
            else:
                misses += 1
            index += step


def _regroup(lines: list[Line], prefixes: dict[int, str]) -> list[Line]:
    """The lines without their prefixes, each writer's together."""
    writers = _writers(prefixes)
    result: list[Line] = []
    run: dict[str | None, list[Line]] = {}
    writer: str | None = None
    prefix = ""
    partial: set[str | None] = set()
    for index, line in enumerate(lines):
        if index in prefixes:
            writer, prefix = writers[index], prefixes[index]
            rest = line.text[len(prefix) :]
            rest = rest[1:] if rest[:1].isspace() else rest
            if partial and writer in partial and writer in run:
                run[writer][-1].text += rest
                partial.discard(writer)
            elif writer in run:
                run[writer].append(Line(line.number, rest))
            else:
                run[writer] = [Line(line.number, rest)]
            if prefix.endswith(_PARTIAL):
                partial.add(writer)
        elif run and any(index + step in prefixes for step in range(1, 4 * _REACH)):
            # Between prefixed lines stands either another writer's line or the rest of a wrapped one.
            run.setdefault(None if _is_foreign(line.text, prefix) else writer, []).append(line)
        else:
            result += _one_after_another(run)
            run = {}
            result.append(line)
    return result + _one_after_another(run)


def _one_after_another(run: dict[str | None, list[Line]]) -> list[Line]:
    return [line for writer in sorted(run, key=lambda writer: writer is not None) for line in run[writer]]


def _writers(prefixes: dict[int, str]) -> dict[int, str]:
    """Who wrote each line: its prefix less the time, and less its numbers too if they only count the lines."""
    distinct = dict.fromkeys(prefixes.values())  # the lines of one record share theirs
    names = dict(zip(distinct, _TIME.sub("", "\n".join(distinct)).replace(" ", "").split("\n"), strict=True))
    writers = {index: names[prefix] for index, prefix in prefixes.items()}
    if any(name.endswith(("stderrP", "stdoutP")) for name in set(writers.values())):
        writers = {index: name[:-1] for index, name in writers.items()}
    uses = Counter(writers.values())
    if sum(count == 1 for count in uses.values()) > len(writers) / 3:
        return {index: re.sub(r"[^\W_]*\d[^\W_]*", "", name) for index, name in writers.items()}
    return writers


def _is_foreign(text: str, prefix: str) -> bool:
    """Whether the line opens as another writer's would: with a time, or with another name in the same frame."""
    if _DATED.match(text):
        return True
    return any(opening.match(prefix) and opening.match(text) for opening in _NAMED)
