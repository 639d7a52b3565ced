"""However a trace was passed on or saved, it reads as it does bare."""

import io
import random
import re

import pytest
from parse.traces import SAMPLES, drawn, places
from parse.wrappers import LOSSLESS, LOSSY, autolinked, newest_first

from tracewhy.parse import parse, parse_stream

# JSON is wrapped only by tools that keep it JSON.
TEXTS = [name for name, (trace, _) in SAMPLES.items() if not trace.startswith("{")]


@pytest.mark.parametrize("wrapper", LOSSLESS)
def test_one_wrapper(wrapper):
    wrap = LOSSLESS[wrapper]
    assert [name for name in TEXTS if drawn(parse(wrap(SAMPLES[name][0]))) != SAMPLES[name][1]] == []


@pytest.mark.parametrize("wrap", [newest_first, autolinked])
@pytest.mark.parametrize("outer", [None, "compose", "markdown", "crlf"])
def test_what_a_dashboard_or_a_chat_does_to_any_trace(wrap, outer):
    def failures(drawing):
        return sorted(re.split(r"(?m)^(?=\w)", drawing))  # they are listed in the order of the input

    texts = {name: LOSSLESS.get(outer, str)(wrap(SAMPLES[name][0])) for name in TEXTS}
    assert [name for name, text in texts.items() if failures(drawn(parse(text))) != failures(SAMPLES[name][1])] == []


@pytest.mark.parametrize("seed", range(5))
def test_any_stack_of_lossless_wrappers(seed):
    chance = random.Random(seed)
    for _ in range(80):
        name = chance.choice(TEXTS)
        text, expected = SAMPLES[name]
        wrappers = chance.sample(list(LOSSLESS), chance.randint(2, 3))
        for wrapper in wrappers:
            text = LOSSLESS[wrapper](text)
        assert drawn(parse(text)) == expected, (name, wrappers)


@pytest.mark.parametrize("wrapper", LOSSY)
@pytest.mark.parametrize("name", ["python-group", "pdb-post-mortem", "java-suppressed", "node-error-event", "go-panic"])
def test_a_lossy_wrapper_keeps_types_and_places(name, wrapper):
    trace, _ = SAMPLES[name]
    assert sorted(places(parse(LOSSY[wrapper](trace))), key=str) == sorted(places(parse(trace)), key=str)


def test_two_writers_are_told_apart():
    first, second = (SAMPLES[name][0].splitlines() for name in ("python-group", "java-suppressed"))
    rows = [f"web-1  | {line}" for line in first]
    for index, line in enumerate(second):
        rows.insert(2 * index + 1, f"web-2  | {line}")
    assert drawn(parse("\n".join(rows))) == SAMPLES["python-group"][1] + SAMPLES["java-suppressed"][1]


def test_a_line_that_the_container_runtime_split_is_joined():
    text = (
        "2025-03-14T09:26:53Z stderr F Traceback (most recent call last):\n"
        '2025-03-14T09:26:53Z stderr P   File "/srv/sh\n'
        '2025-03-14T09:26:53Z stderr F op.py", line 2, in <module>\n'
        "2025-03-14T09:26:53Z stderr F KeyError: 1\n"
    )
    assert places(parse(text)) == [("KeyError", [("/srv/shop.py", 2)])]


def test_newlines_that_became_spaces_are_restored():
    text = 'Traceback (most recent call last): File "a.py", line 1, in f g() File "b.py", line 2, in g x[0] KeyError: 0'
    assert places(parse(text)) == [("KeyError", [("b.py", 2), ("a.py", 1)])]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_endings(encoding, newline):
    trace = SAMPLES["dotnet-german"][0].replace("gesperrt", "überfüllt")
    assert parse_stream(io.BytesIO(trace.replace("\n", newline).encode(encoding))) == parse(trace)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
def test_wide_encodings_whatever_character_comes_first(encoding):
    for trace in [*(trace for trace, _ in SAMPLES.values()), "╭─── Traceback ───╮\n"]:
        assert parse_stream(io.BytesIO(trace.encode(encoding))) == parse(trace)


@pytest.mark.parametrize(
    "name",
    ["python-group", "loguru-group", "java-suppressed", "dotnet-german", "node-frames", "go-panic", "ruby-cause"],
)
def test_a_cut_trace_yields_the_frames_that_remain(name):
    def frames(text):
        found = (
            frame.printed for failure in parse(text).failures for error in failure.errors for frame in error.frames
        )
        return {(frame.input_line, frame.file, frame.line) for frame in found if frame.line}

    lines = SAMPLES[name][0].splitlines(keepends=True)
    whole = frames("".join(lines))
    assert whole
    for cut in range(1, len(lines)):
        assert frames("".join(lines[:cut])) == {frame for frame in whole if frame[0] <= cut}, cut
        # Blank lines in place of the head keep the numbers; a member that repeats another is counted, not listed.
        tail = frames("\n" * cut + "".join(lines[cut:]))
        remaining = {frame for frame in whole if frame[0] > cut + bool(re.match(r"\t/", lines[cut]))}
        assert tail <= whole and {frame[1:] for frame in tail} >= {frame[1:] for frame in remaining}, cut
