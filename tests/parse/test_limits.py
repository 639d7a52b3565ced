"""Huge and hostile input gets an answer that counts what it left out, or a refusal that says why."""

import gzip
import io
import random

import pytest
from parse.traces import SAMPLES, drawn, places

from tracewhy.model import TracewhyError
from tracewhy.parse import limits, parse, parse_stream

HEADER = "Traceback (most recent call last):\n"
NOISE = "2025-03-14 09:26:53 INFO shop: served a request from the cache in no time\n"


def traceback(line):
    return f'{HEADER}  File "shop.py", line {line}, in total\nKeyError: 1\n'


@pytest.mark.parametrize(
    ("data", "cause"),
    [(random.Random(1).randbytes(50_000), "binary"), (gzip.compress(b"log", mtime=0), "archive, unpack it")],
)
def test_binary_input_is_refused(data, cause):
    with pytest.raises(TracewhyError, match=cause):
        parse_stream(io.BytesIO(data))


def test_a_stray_byte_does_not_spoil_the_rest():
    assert parse_stream(io.BytesIO("é".encode() + b" caf\xe9")).prose == "é café"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "before", ["\0" * 5000, "\0" * 20_000, "one\0two\n", "\x1b[31mé\x1b[0m\n" * 50, NOISE * 20_000], ids=len
)
def test_the_start_of_a_log_does_not_spoil_the_rest(before, encoding):
    report = parse_stream(io.BytesIO((before + traceback(7).replace("shop", "café")).encode(encoding)))
    assert places(report) == [("KeyError", [("café.py", 7)])]


def test_a_trace_after_a_50_mb_line_is_read():
    report = parse_stream(io.BytesIO(b"x" * 50_000_000 + b"\n" + traceback(7).encode()))
    assert places(report) == [("KeyError", [("shop.py", 7)])]
    assert report.failures[0].input_lines == (2, 4)
    assert f"Input lines cut at the limit of {limits.RAW_LINE:,} characters: 1." in report.notices


def test_100_000_frames_keep_both_ends():
    frames = "".join(f'  File "shop.py", line {line}, in total\n' for line in range(1, 100_001))
    (failure,) = parse(f"{HEADER}{frames}RecursionError: deep\n").failures
    (error,) = failure.errors
    assert (error.type, len(error.frames), error.frames_omitted) == ("RecursionError", 2_000, 98_000)
    assert (error.frames[0].printed.line, error.frames[-1].printed.line) == (100_000, 1)


def test_groups_nested_1_000_deep_are_counted():
    rows = ["  + Exception Group Traceback (most recent call last):"]
    for depth in range(1, 1001):
        margin = "  " * depth
        rows += [f'{margin}|   File "shop.py", line {depth}, in total', f"{margin}| ExceptionGroup: level {depth}"]
        rows += [f"{margin}+-+---------------- 1 ----------------"]
    report = parse("\n".join(rows))
    (failure,) = report.failures
    assert [error.parent for error in failure.errors] == [None, *range(limits.ERRORS - 1)]
    assert "Linked errors left out past the limit of 200 per failure: 800." in report.notices


def test_deeply_nested_json_is_only_text():
    assert parse('{"a": ' * 100_000 + "1" + "}" * 100_000).failures == ()


def test_a_frequent_failure_is_kept_however_late_it_starts():
    report = parse("".join(traceback(line) for line in range(1, 151)) + traceback(999) * 3)
    assert (len(report.failures), report.failures_omitted) == (100, 51)
    assert (report.failures[0].occurrences, report.failures[0].errors[0].frames[0].printed.line) == (3, 999)


def test_long_prose_is_cut_and_counted():
    report = parse(NOISE * 1000)
    assert limits.PROSE <= len(report.prose) < limits.PROSE + len(NOISE)
    assert report.notices[0].startswith("Characters of text outside the traces left out")


def test_every_sample_is_found_in_a_log_too_long_to_read_whole():
    for name, (trace, expected) in SAMPLES.items():
        # The trace straddles the end of the first piece that is read.
        before = NOISE * ((limits.PIECE - len(trace) // 2) // len(NOISE))
        report = parse(before + trace + NOISE * 500)
        assert drawn(report) == expected, name
        assert report.failures[0].input_lines[0] == parse(trace).failures[0].input_lines[0] + before.count("\n"), name
