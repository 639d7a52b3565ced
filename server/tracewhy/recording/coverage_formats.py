"""Readers for coverage.py's database, LCOV and Cobertura. A set of lines is an int, with bit n for line n."""

from __future__ import annotations

import posixpath
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path
from xml.etree import ElementTree

from tracewhy.model import TracewhyError

MAX_BYTES = 512 * 1024 * 1024
NO_TEST = ""
_MAX_LINE = 1_000_000


@dataclass(slots=True)
class FileData:
    runs: dict[str, int] = field(default_factory=dict)  # the lines that each test ran
    measured: int = 0  # the lines that could have run, where the format says

    @property
    def ran(self) -> int:
        return reduce(or_, self.runs.values(), 0)

    def add(self, test: str, lines: int) -> None:
        self.runs[test] = self.runs.get(test, 0) | lines


@dataclass(slots=True)
class Measurement:
    name: str  # by which a notice refers to it
    written_at: float
    files: dict[str, FileData] = field(default_factory=dict)  # by the data's own paths, with forward slashes
    outcomes: dict[str, str] = field(default_factory=dict)  # passed, failed or skipped, in our own recordings

    def file(self, path: str) -> FileData:
        return self.files.setdefault(posixpath.normpath(path.replace("\\", "/")), FileData())


def lines_of(lines: int) -> Iterator[int]:
    while lines:
        lowest = lines & -lines
        yield lowest.bit_length() - 1
        lines ^= lowest


def read_measurement(path: Path, name: str) -> Measurement:
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise TracewhyError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
        with path.open("rb") as file:
            head = file.read(4096)
        measurement = Measurement(name, status.st_mtime)
        if head.startswith(b"SQLite format 3"):
            _read_coverage_py(path, measurement)
        elif b"<coverage" in head.replace(b"\0", b""):
            _read_cobertura(path, measurement)
        elif re.search(rb"^(?:\xef\xbb\xbf)?SF:", head, re.MULTILINE):
            _read_lcov(path, measurement)
        else:
            raise TracewhyError("it is not coverage.py, LCOV or Cobertura data")
    except OSError as error:
        raise TracewhyError(error.strerror or str(error)) from error
    except (sqlite3.Error, ElementTree.ParseError, ValueError, TypeError, LookupError) as error:
        raise TracewhyError(f"it is damaged ({error})") from error
    return measurement


def _bit(line: int) -> int:
    return 1 << line if 0 < line <= _MAX_LINE else 0


def _read_coverage_py(path: Path, measurement: Measurement) -> None:
    # `immutable` keeps SQLite from putting lock and journal files beside the data.
    # It takes no host in a URI, so the server of a UNC path goes into the path.
    address = re.sub(r"^file://(?!/)", "file:////", path.absolute().as_uri())
    with closing(sqlite3.connect(f"{address}?mode=ro&immutable=1", uri=True)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if not tables >= {"file", "context", "line_bits", "arc"}:
            raise TracewhyError("it is a database, but not coverage.py's")
        files = {key: measurement.file(str(name)) for key, name in database.execute("SELECT id, path FROM file")}
        contexts = database.execute("SELECT id, context FROM context")
        tests = {key: re.sub(r"\|(setup|run|teardown)$", "", name) for key, name in contexts}
        for file, test, bits in database.execute("SELECT file_id, context_id, numbits FROM line_bits"):
            files[file].add(tests[test], int.from_bytes(bits, "little"))
        for file, test, start, end in database.execute("SELECT file_id, context_id, fromno, tono FROM arc"):
            files[file].add(tests[test], _bit(start) | _bit(end))


def _read_lcov(path: Path, measurement: Measurement) -> None:
    test, data = NO_TEST, FileData()
    with path.open(encoding="utf-8-sig", errors="replace") as records:
        for record in records:
            kind, _, value = record.strip().partition(":")
            if kind == "TN":
                test = value
            elif kind == "SF":
                data = measurement.file(value)
            elif kind == "DA":
                line, hits = value.split(",")[:2]
                _count(data, test, line, hits)


def _read_cobertura(path: Path, measurement: Measurement) -> None:
    for _, element in ElementTree.iterparse(path):
        if element.tag == "class" and (name := element.get("filename")):
            data = measurement.file(name)
            for line in element.iter("line"):
                _count(data, NO_TEST, line.attrib["number"], line.get("hits", "0"))
            element.clear()


def _count(data: FileData, test: str, line: str, hits: str) -> None:
    data.measured |= _bit(int(line))
    if float(hits) > 0:
        data.add(test, _bit(int(line)))
