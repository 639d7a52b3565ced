"""A parser of any format says at which line it stopped, and one file has there what the parser saw."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.complaints import quoted_complaint
from tracewhy.model import Diagnosis, Error, Fix, Location
from tracewhy.syntax.languages import TextKind, is_peripheral, text_kind
from tracewhy.text.sentences import say
from tracewhy.text.tables import cells

_POSITION = re.compile(r"(?i)\b(?:line|row)[: ]+(\d{1,6})(?:,? col(?:umn)?[: ]+(\d{1,4}))?|[ (](\d{1,6}):(\d{1,4})\)?$")
_PLACE = re.compile(r"(?<![\w./-])([\w/-]+\.\w+)(?::|\W{1,3}line )(\d{1,6})\b")
_SHORTEST_ECHO = 8


def find(case: Case) -> Iterator[Diagnosis]:
    is_from_outside = not case.frames or case.frames[0].callee or case.frames[0].only_raises
    for error in case.failure.errors[:3] if case.failure and is_from_outside and not case.is_failed_check else ():
        if at := _named_place(case, error):
            claim = say("{} is where the library stopped: {!s}.", at, quoted_complaint(error))
            yield Diagnosis(at.file, case.workspace.text(at.file).span_of(at.line), "the library stopped here", claim)
            return
        if position := _POSITION.search(error.message[:300].partition("\n")[0]):
            line, column = int(position[1] or position[3]), int(position[2] or position[4] or 0)
            files = (file for file in case.search.data_files if text_kind(file) is not TextKind.ENVIRONMENT)
            files = (file for file in files if file in case.files_reached or not is_peripheral(file))
            fits = {file: fit for file in files if (fit := _fit(case, error, Location(file, line), column))}
            best = [file for file in fits if fits[file] == max(fits.values())]
            if len(best) == 1:
                claim = say("{} is where the library stopped: {!s}.", Location(best[0], line), quoted_complaint(error))
                span = case.workspace.text(best[0]).span_of(line)
                yield Diagnosis(
                    best[0], span, "the library stopped here", claim, _remedy(best[0]), is_settled=fits[best[0]] > 1
                )
                return


def _named_place(case: Case, error: Error) -> Location | None:
    """The message gives a file and a line, and one template or data file is called that."""
    for name, line in _PLACE.findall(error.message[:300].partition("\n")[0]):
        files = case.workspace.files.ending_with(name)
        if len(files) == 1 and text_kind(files[0]) and case.workspace.line(files[0], int(line)).strip():
            return Location(files[0], int(line))
    return None


def _fit(case: Case, error: Error, at: Location, column: int) -> int:
    """2 if the output names the file or echoes the line, 1 if a word of the message starts at the column, or 0."""
    text, said = case.workspace.line(at.file, at.line), error.message[:300].partition("\n")[0]
    is_echoed = text.strip() in "\n".join([error.message, *error.notes, case.prose])
    if text and (re.search(rf"/{re.escape(at.file)}\W", said) or (is_echoed and len(text.strip()) >= _SHORTEST_ECHO)):
        return 2
    if text_kind(at.file) is TextKind.TABLE and _is_ragged(case, at, said):
        return 2
    there = {word[0] for word in re.finditer(r"\w+", text) if column and abs(word.start() + 1 - column) <= 1}
    return int(not there.isdisjoint(re.findall(r"\w+", _POSITION.sub("", said))))


def _is_ragged(case: Case, at: Location, said: str) -> bool:
    """The row has another number of fields than the header, and the message has both numbers."""
    header, row = (case.workspace.line(at.file, number)[:5000] for number in (1, at.line))
    widths = {str(len(cells(each, header))) for each in (header, row)}
    return len(widths) == 2 and widths <= set(re.findall(r"\d+", said))


def _remedy(file: str) -> Fix | None:
    is_table = text_kind(file) is TextKind.TABLE
    return (
        Fix("Give the row as many fields as the header; a field that holds a comma needs quotes.") if is_table else None
    )
