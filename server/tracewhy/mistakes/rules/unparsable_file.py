"""A parser's "line 7 column 3" is a place in the data file that it was reading."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import indentation, insertion, replacement
from tracewhy.model import Diagnosis, Fix
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import say

_LAST_COMMA = re.compile(r'"(?:[^"\\]|\\.)*"|(,)\s*[}\]]')


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    if not symptom.format:
        return
    known = dict.fromkeys(case.files_reached + case.search.project_files)
    files = [
        path
        for path in known
        if text_kind(path) is TextKind.SETTINGS and path.rpartition(".")[2] in symptom.format.split()
    ]
    named = [path for path in files if symptom.file and f"/{symptom.file}".endswith("/" + path.rpartition("/")[2])]
    for file in named or files:
        # The message may be about a response or another file, so the file has to show the fault too.
        line = _own_fault(case, file)
        is_read = file in case.files_reached
        if line:
            is_same_line = not symptom.line or abs(line - int(symptom.line)) <= 1
            is_meant = is_same_line and bool(is_read or symptom.line or named or _is_quoted(case, file))
        else:
            is_checked = file.endswith((".json", ".toml"))
            is_only_yaml = is_read and file.endswith(("yaml", "yml")) and len(set(files) & set(case.files_reached)) == 1
            is_meant = bool(symptom.line) and not is_checked and (len(named) == 1 or is_only_yaml)
        if is_meant:
            yield _diagnosis(case, file, line or int(symptom.line))
            return


def _is_quoted(case: Case, file: str) -> bool:
    """Node gives no line for some faults, but a few characters from around the place."""
    quoted = re.search(r'(?s), (?:\.\.\.)?"(.{8,}?)"(?:\.\.\.)? is not valid JSON', case.stacks[0].error.message[:300])
    return quoted is not None and "".join(quoted[1].split()) in "".join(case.workspace.text(file).text.split())


def _own_fault(case: Case, file: str) -> int:
    """The line at which the file fails to parse; 0 if it parses, or if Python has no parser for it."""
    if file.endswith(".json"):
        return _json_fault(case.workspace.text(file).text)
    return _toml_fault(case, file) if file.endswith(".toml") else 0


def _json_fault(text: str) -> int:
    import json

    try:
        json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        return getattr(error, "lineno", 0)
    return 0


def _toml_fault(case: Case, file: str) -> int:
    import tomllib

    try:
        tomllib.loads(case.workspace.text(file).text)
    except tomllib.TOMLDecodeError as error:
        return int("".join(re.findall(r"line (\d+)", str(error))[:1]) or len(case.workspace.text(file).lines))
    return 0


def _diagnosis(case: Case, file: str, line: int) -> Diagnosis:
    source, said = case.workspace.text(file), case.stacks[0].error.message.strip().partition("\n")[0]
    span, fix, what = source.span_of(line), None, say("the parser says {}", said)
    above = next((n for n in range(line - 1, 0, -1) if source.line(n).strip()), line)
    commas = (source.span(*found.span(1)) for found in _LAST_COMMA.finditer(source.text) if found[1])
    if file.endswith(".json") and (comma := next((each for each in commas if each.line in (above, line)), None)):
        span, what = comma, "JSON allows no comma after the last item"
        fix = Fix("Remove the trailing comma.", (replacement(case, file, comma, ""),))
    elif (
        file.endswith(".json")
        and re.search(r'["\d\]}el]$', source.line(above).rstrip())
        and source.line(line).lstrip()[:1] in '"{'
        and above < line
    ):
        span, what = source.span_of(above), f"a comma is missing before line {line}"
        fix = Fix("Add the comma.", (insertion(file, above, span.end_column, ","),))
    elif "\t" in indentation(source.line(line)) and file.endswith(("yaml", "yml")):
        what, fix = "YAML allows no tab in indentation", Fix("Indent the line with spaces.")
    elif file.endswith(("yaml", "yml")) and re.search(r": [^\"'#]*: ", source.line(line)):
        what, fix = "a value that holds a colon and a space has to be quoted", Fix("Put the value in quotes.")
    elif file.endswith(("yaml", "yml")) and len(indentation(source.line(line))) not in {
        len(indentation(t)) for t in source.lines[: line - 1]
    }:
        what, fix = "its indentation matches no line above it", Fix("Indent it like the keys that it belongs with.")
    return Diagnosis(
        file, span, f"the file does not parse: {what}", f"{file} does not parse at line {span.line}: {what}.", fix
    )
