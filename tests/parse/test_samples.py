"""Each runtime's own form, and text that must yield no trace."""

import pytest
from parse.traces import SAMPLES, drawn

from tracewhy.parse import parse


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_reads_as_stated(name):
    trace, expected = SAMPLES[name]
    assert drawn(parse(trace)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "We meet\n    at 10:30 (room 4:12)\nat least one thing\nCaused by: the sync\n#1 priority is the release.",
        "mail dev@example.com:25 or open http://localhost:8000/app.js?v=3:1",
        'shop/cart.py:18:        raise ValueError(\nFile "catalog.csv" loaded, 212 lines',
        'See File "notes.txt", line 3 for the steps.',
        "def total(cart):\n    try:\n        return Cart.Total(cart)\n    except Exception:\n        raise\n",
        'The settings are\n{"debug": true, "name": "shop"}\nand it is slow.',
        "> quoted once\n> quoted twice\n1: first(thing)\n2: second(thing)",
    ],
)
def test_other_text_is_only_prose(text):
    report = parse(text)
    assert report.failures == ()
    assert report.prose == text.strip()


def test_prose_is_what_stands_around_the_trace():
    trace, _ = SAMPLES["java-suppressed"]
    assert parse(f"Closing fails:\n```\n{trace}```\nSince Monday.").prose == "Closing fails:\n\nSince Monday."


def test_a_frame_keeps_its_own_text_and_place_in_the_input():
    report = parse("started\nweb | Error: boom\nweb |     at async open (src/a.js:3:1) {\nweb | }\n")
    (failure,) = report.failures
    frame = failure.errors[0].frames[0].printed
    assert (frame.raw, frame.input_line, frame.column) == ("at async open (src/a.js:3:1) {", 3, 1)
    assert failure.input_lines == (2, 4)


def test_a_watchpoint_and_a_display_give_values():
    report = parse(
        "Hardware watchpoint 2: total\n\nOld value = 5\nNew value = -1\nadd (n=-6) at till.c:4\n4\t}\n"
        "1: count = 3\n(gdb) bt\n#0  add (n=-6) at till.c:4\n#1  0x0000555555555190 in main () at till.c:9\n"
    )
    values = dict(report.failures[0].errors[0].frames[0].printed.values)
    assert values == {"n": "-6", "total (before)": "5", "total": "-1", "count": "3"}
