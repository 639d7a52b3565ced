"""Put the variables that the start-up hook recorded onto the frames that the program printed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tracewhy.model import Error, Failure, Frame, Report
from tracewhy.text.masking import MASK, Secrets, mask_value

_SHORTEST_SECRET = 6  # with its quotes; anything shorter would match by chance

_SUBSCRIPTS = re.compile(r"""(?<![\w.])([\w.]++)((?:\[(?:"[^"\\]*"|'[^'\\]*'|\d+)\])++)""")
_SUBSCRIPT = re.compile(r"""\[("[^"]*"|'[^']*'|\d+)\]""")

_Place = tuple[str, int | None]


@dataclass(frozen=True, slots=True)
class RecordedError:
    type: str
    message: str
    test: str | None
    frames: Sequence[tuple[str, int, Sequence[tuple[str, str]]]]  # innermost first: file, line, and (name, repr)

    @property
    def places(self) -> list[_Place]:
        return [_place(file, line) for file, line, _ in self.frames]

    @property
    def values(self) -> list[Sequence[tuple[str, str]]]:
        return [values for _, _, values in self.frames]


def with_variables(report: Report, records: Sequence[RecordedError]) -> Report:
    failures = (replace(f, errors=tuple(_fill(error, f, records) for error in f.errors)) for f in report.failures)
    return replace(report, failures=tuple(failures)) if records else report


def secrets_of_run(records: Sequence[RecordedError], environment: Mapping[str, str]) -> Secrets:
    """The values that the command held under secret names, in its variables or its environment."""
    secrets = Secrets()
    recorded = (pair for record in records for values in record.values for pair in values)
    for name, shown in {*recorded, *((name, repr(value)) for name, value in environment.items())}:
        secrets.read_variable(name, shown)
    return secrets


def _place(file: str | None, line: int | None) -> _Place:
    """A test runner shortens paths, so only the file's name is compared."""
    return re.split(r"[\\/]", file or "")[-1], line


def _fill(error: Error, failure: Failure, records: Sequence[RecordedError]) -> Error:
    places = [_place(frame.printed.file, frame.printed.line) for frame in error.frames]
    test = failure.test.name if failure.test else None
    matching = [record for record in records if places and _could_be(record, error, places[0], test)]
    if not matching:
        return error
    message = error.message.partition("\n")[0][:200]
    record = max(matching, key=lambda record: (len(set(places) & set(record.places)), record.message == message))
    return replace(error, frames=tuple(_frames_with_values(error.frames, places, record)))


def _could_be(record: RecordedError, error: Error, innermost: _Place, test: str | None) -> bool:
    if error.type and error.type.rpartition(".")[2] != record.type:
        return False
    if test and record.test and not _test_name(record.test).endswith(_test_name(test)):
        return False
    return innermost in record.places


def _test_name(node: str) -> str:
    return (node.partition("::")[2] or node).replace("::", ".")


def _frames_with_values(frames: tuple[Frame, ...], places: list[_Place], record: RecordedError) -> Iterator[Frame]:
    # A password keeps its value when it is passed on under a harmless name.
    secrets = {
        value
        for values in record.values
        for name, value in values
        if len(value) >= _SHORTEST_SECRET and value[0] in "'\"" and mask_value(name, value) == MASK
    }

    def masked(name: str, value: str) -> tuple[str, str]:
        for secret in sorted(secrets, key=len, reverse=True):
            value = value.replace(secret[1:-1], MASK)
        return name, mask_value(name, value)

    position = 0
    for frame, place in zip(frames, places, strict=True):
        if place not in record.places[position:]:
            yield frame
            continue
        position = record.places.index(place, position)
        values = dict(frame.printed.values) | dict(masked(*pair) for pair in record.values[position])
        values |= _items_read(frame.printed.source or "", values)
        position += 1 + frame.printed.repeats
        yield replace(frame, printed=replace(frame.printed, values=tuple(values.items())))


def _items_read(line: str, values: dict[str, str]) -> dict[str, str]:
    """What `config["db"]` on the failing line held, read from the recorded `config`."""
    items = {}
    for written, subscripts in _SUBSCRIPTS.findall(line):
        with suppress(ValueError, SyntaxError, LookupError, TypeError):
            held = ast.literal_eval(values[written])
            if "..." in values[written]:  # it was cut short, so positions and lengths are not to be trusted
                continue
            for key in _SUBSCRIPT.findall(subscripts):
                held, written = held[ast.literal_eval(key)], f"{written}[{key}]"
                items[written] = mask_value(written, repr(held))
    return items
