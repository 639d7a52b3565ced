"""Failures that frameworks, dashboards and test runners reshape, and the look-alikes that each rule must leave alone."""

import json
import traceback

import pytest
from parse.traces import SAMPLES, drawn, places
from parse.wrappers import LOSSLESS, hard_wrap, newest_first, word_wrap

from tracewhy.parse import parse

HEADER = "Traceback (most recent call last):\n"
FRAMES = '  File "/srv/views.py", line 31, in order\n    stock.level(part)\n  File "/srv/stock.py", line 5, in level\n    return LEVELS[part]\n'
PYTHON = f"{HEADER}{FRAMES}KeyError: 'nut'\n"
IN_PYTHON = [("/srv/stock.py", 5), ("/srv/views.py", 31)]
STACKS = {
    FRAMES: IN_PYTHON,
    "    at level (/srv/stock.js:5:3)\n    at order (/srv/views.js:31:9)\n": [("/srv/stock.js", 5), ("/srv/views.js", 31)],
    "\tat org.shop.Stock.level(Stock.java:5)\n\tat org.shop.Views.order(Views.java:31)\n": [("Stock.java", 5), ("Views.java", 31)],
    "   at Shop.Stock.Level(String part) in /srv/Stock.cs:line 5\n": [("/srv/Stock.cs", 5)],
}  # fmt: skip


def errors(text):
    """For each failure, the relation, type, message and places of its errors."""
    return [
        [(e.relation, e.type, e.message, [(f.printed.file, f.printed.line) for f in e.frames]) for e in failure.errors]
        for failure in parse(text).failures
    ]


@pytest.mark.parametrize("stack", STACKS, ids=["python", "javascript", "jvm", "dotnet"])
@pytest.mark.parametrize(
    "form",
    [
        "ShelfException: no nut\n{}",
        "ShelfException: no nut\nStack trace:\n{}",
        "Error type: ShelfException\nError message: no nut\nStacktrace:\n{}",
        "Message: no nut\nType: ShelfException\n\n{}",
        "Exception type: ShelfException\nMessage: no nut\n{}",
        "**Exception:** `ShelfException`\n**Message:** no nut\n**Version:** 2.1\n\n**Traceback:**\n```text\n{}```\n",
        "**Error:** ShelfException: no nut\n\n<details><summary>Stack</summary>\n\n```\n{}```\n</details>\n",
        "### Error type\n\nShelfException\n\n### Error message\n\nno nut\n\n### Stack trace\n\n```shell\n{}```\n\n### Version\n\n2.1\n",
        "| Field | Value |\n|---|---|\n| Type | ShelfException |\n| Message | no nut |\n\n{}",
        "Error Type: <class 'ShelfException'>\nError Contents: no nut\n{}",
        "Stack trace:\n{}\nException type: ShelfException\nException message: no nut\n",
    ],
)
def test_the_error_may_be_named_apart_from_its_frames(form, stack):
    assert errors(form.format(stack)) == [[(None, "ShelfException", "no nut", STACKS[stack])]]


@pytest.mark.parametrize(
    ("above", "below", "kind", "message"),
    [
        ("shop.stock.OutOfStock: no nut\nTraceback:\n", "", "shop.stock.OutOfStock", "no nut"),
        ("OutOfStock: no nut\n", "\nRequest failed: /order\n", "OutOfStock", "no nut"),
        ("ValueError: no nut\nand no bolt\n\nTraceback:\n", "", "ValueError", "no nut\nand no bolt"),
        ("KeyError\n'nut'\n\n", "", "KeyError", "'nut'"),
        ("### `KeyError: 'nut'`\n\nIt happens on each order.\n\n```\n", "```\n", "KeyError", "'nut'"),
        (f"[ERROR] KeyError: 'nut'\n{HEADER}", "", "KeyError", "'nut'"),
        ("Unhandled exception: KeyError('nut')\n", "", "KeyError", "'nut'"),
        ("KeyError: 'nut'\n", "Version: 2.1\n", "KeyError", "'nut'"),
        ("Overweight: 31 kg\nTraceback:\n", "", "Overweight", "31 kg"),
        ("KeyError: 'nut'\n", "\nOrderError: could not order\n", "KeyError", "'nut'"),
        ("Exception has occurred: KeyError\n'nut'\n", "", "KeyError", "'nut'"),
        ("<class 'KeyError'>: \n'nut'\n--------\n", "", "KeyError", "'nut'"),
        ("An exception of type KeyError occurred.\n", "", "KeyError", ""),
        ("It is a KeyError or an IndexError.\n", "", None, ""),
        ("Output: see below\n", "", None, ""),
        # The error that ends a traceback outweighs whatever stands above it.
        (f"Type: ValueError\nValueError: old\n{HEADER}", "KeyError: 'nut'\n", "KeyError", "'nut'"),
        ("Type: bug\nName: Ada\nIt fails here:\n", "", None, ""),
        ("ValueError: old\n2025-03-14 09:26:53 INFO dumping the stack\n", "", None, ""),
    ],
)
def test_what_heads_a_python_stack(above, below, kind, message):
    assert errors(above + FRAMES + below) == [[(None, kind, message, IN_PYTHON)]]


def test_an_error_box_pasted_as_one_line():
    text = " ".join(f"KeyError: 'nut'\nTraceback:\n{FRAMES}".split())
    assert errors(text) == [[(None, "KeyError", "'nut'", IN_PYTHON)]]


def test_frames_that_sentry_leaves_out_are_counted():
    (failure,) = parse(
        "TypeError: no\n  at ? (/js/a.js:8:1)\n  at f(/js/a.js:9:1)\n...\n(4 additional frame(s) were not displayed)"
    ).failures
    assert (len(failure.errors[0].frames), failure.errors[0].frames_omitted) == (2, 4)


DRIVER = f'{HEADER}  File "job.py", line 2, in <module>\n    run()\n'


@pytest.mark.parametrize("driver", [DRIVER, ""], ids=["with its frames", "alone"])
@pytest.mark.parametrize(
    ("said", "kind"),
    [
        (f"jobs.PythonException: \n  A worker failed. Please see the stack trace below.\n{HEADER}", "jobs.PythonException"),
        (f"PythonException: {HEADER}", "PythonException"),
        (f"PythonException: \n{HEADER}", "PythonException"),
        (f"RuntimeError: Caught an error in worker process 0.\nOriginal {HEADER}", "RuntimeError"),
        (f"jobs.RemoteError: The task raised:\n\n{HEADER}", "jobs.RemoteError"),
        ("ray.exceptions.RayTaskError(KeyError): ray::order() (pid=7, ip=10.0.0.7)\n", "ray.exceptions.RayTaskError(KeyError)"),
    ],
)  # fmt: skip
def test_a_workers_traceback_is_the_cause_of_its_drivers_error(driver, said, kind):
    ((reported, cause),) = errors(f"{driver}{said}{FRAMES}KeyError: 'nut'\n")
    assert (reported[1], reported[3]) == (kind, [("job.py", 2)] if driver else [])
    assert cause == ("cause", "KeyError", "'nut'", IN_PYTHON)


@pytest.mark.parametrize(
    "between",
    ["OSError: the remote worker is gone\n", "AssertionError\n", "OSError: gone\nERROR:root:", "OSError: gone\nThe next job failed:\n", "AssertionError: \n", "OSError: gone\nERROR Unhandled Error: "],
)  # fmt: skip
def test_the_next_traceback_in_a_log_is_another_failure(between):
    assert [len(failure) for failure in errors(DRIVER + between + PYTHON)] == [1, 1]


@pytest.mark.parametrize(
    "above",
    ["RuntimeWarning: Enable tracemalloc to get the traceback\n", "OSError: gone\nException in thread Thread-1:\n", "KeyError: the task failed:\n"],
)  # fmt: skip
def test_other_words_above_a_traceback_are_no_driver(above):
    assert errors(above + PYTHON) == errors(PYTHON)


def test_a_traceback_that_is_indented_under_an_error_is_its_cause():
    ((_, cause),) = errors(f"{DRIVER}RuntimeError: job failed\n{LOSSLESS['indented'](PYTHON)}")
    assert cause == ("cause", "KeyError", "'nut'", IN_PYTHON)


def test_threads_that_print_at_once_are_not_a_driver_and_a_worker():
    assert [len(failure) for failure in errors(f"{DRIVER}OSError: gone\n{FRAMES}KeyError: 'nut'")] == [1, 1]


ARRAYS = [["/srv/views.py", 31, "order", 'stock.level("nut")'], ["/srv/stock.py", 5, "level", None]]
RESPONSE = {"stackTrace": ARRAYS, "errorType": "KeyError", "errorMessage": "'nut'"}
OBJECTS = [{"file": file, "line": line, "function": name} for file, line, name, _ in ARRAYS]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RESPONSE),
        json.dumps(RESPONSE, indent=4, sort_keys=True),
        json.dumps(RESPONSE, indent=2)[:-1],
        f"The call returned {RESPONSE!r} again",
        repr(RESPONSE | {"stackTrace": [tuple(row) for row in ARRAYS]}),
        json.dumps({"statusCode": 500, "body": json.dumps(RESPONSE)}),
        json.dumps({"Error": "Failed", "Cause": RESPONSE}, indent=2),
        json.dumps(RESPONSE | {"stackTrace": OBJECTS}, indent=2),
        json.dumps({"error": {"type": "KeyError", "message": "'nut'", "traceback": OBJECTS}}),
    ],
)
def test_frames_as_data(text):
    assert errors(text) == [[(None, "KeyError", "'nut'", IN_PYTHON)]]


def test_frames_that_python_extracted_here():
    try:
        json.loads("{")
    except ValueError as error:
        frames = traceback.extract_tb(error.__traceback__)
    text = json.dumps({"errorType": "JSONDecodeError", "stackTrace": [list(frame) for frame in frames]}, indent=1)
    assert places(parse(text)) == [("JSONDecodeError", [(frame.filename, frame.lineno) for frame in reversed(frames)])]


def test_other_runtimes_list_their_innermost_frame_first():
    rows = [{"path": "stock.go", "line": 5, "label": "Level"}, {"path": "main.go", "line": 9, "label": "main"}]
    assert places(parse(json.dumps({"errorType": "boundsError", "stackTrace": rows}))) == [
        ("boundsError", [("stock.go", 5), ("main.go", 9)])
    ]
    rows = [{"file": "/app/Views.php", "line": 31, "function": "level", "class": "Stock"}]
    text = json.dumps(
        {"message": "no nut", "exception": "ErrorException", "file": "/app/Stock.php", "line": 5, "trace": rows}
    )
    assert drawn(parse(text)) == "php\n  ErrorException: no nut\n    /app/Stock.php:5 level\n    /app/Views.php:31\n"


CHAIN = f"{PYTHON}\nDuring handling of the above exception, another exception occurred:\n\n{DRIVER}OSError: gone\n"


@pytest.mark.parametrize("prefix", ["", "2025-03-14 09:26:53 ", "web-1  | "])
@pytest.mark.parametrize(
    "text",
    [PYTHON, CHAIN, f"starting\n{PYTHON}{DRIVER}OSError: gone\nstopping\n", *(f"ShelfException: no\n{stack}" for stack in list(STACKS)[1:])],
)  # fmt: skip
def test_a_trace_upside_down_with_no_times_to_go_by(text, prefix):
    turned = "".join(prefix + line for line in reversed(text.splitlines(keepends=True)))
    assert sorted(errors(turned), key=str) == sorted(errors(text), key=str)


def test_a_log_listed_newest_first_keeps_its_line_numbers():
    (failure,) = parse(newest_first(PYTHON)).failures
    assert (failure.input_lines, [frame.printed.input_line for frame in failure.errors[0].frames]) == ((1, 6), [3, 5])


def test_times_on_lines_of_their_own_or_in_json_records():
    assert errors(newest_first(PYTHON).replace("Z ", "Z\n")) == errors(PYTHON)
    trace, expected = SAMPLES["go-panic"]
    records = [json.dumps({"log": line, "time": f"09:26:{10 + n}"}) for n, line in enumerate(trace.splitlines())]
    assert drawn(parse("\n".join(reversed(records)))) == expected


def test_whole_records_listed_newest_first_are_not_turned_over():
    text = "".join(f"2025-03-14 09:26:{59 - n} ERROR failed\n{PYTHON}" for n in range(4))
    assert errors(text) == errors(PYTHON)


def test_a_clock_that_passes_midnight_turns_nothing_over():
    lines = SAMPLES["go-panic"][0].splitlines(keepends=True)
    text = "".join(f"{'23:59:59' if n < 6 else '00:00:00'} {line}" for n, line in enumerate(lines))
    assert drawn(parse(text)) == SAMPLES["go-panic"][1]


@pytest.mark.parametrize(
    "link",
    ["[{0}](http://{0}/)", "[{0}](https://{0})", "<http://{0}|{0}>", "[{0}|http://{0}/]", "{0} <http://{0}>", "[{0}](https://chat.example/out?to={0})"],
)  # fmt: skip
def test_file_names_that_became_links(link):
    text = PYTHON.replace("stock.py", link.format("stock.py")).replace("views.py", link.format("views.py"))
    assert errors(text) == errors(PYTHON)


def test_a_link_that_a_person_made_stays_in_the_prose():
    text = "See [stock.py](https://example.com/shop/blob/main/stock.py#L5) and <https://example.com/docs>."
    assert parse(text).prose == text


@pytest.mark.parametrize("trace", [PYTHON, *(f"ShelfException: no nut\n{stack}" for stack in list(STACKS)[1:])])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: f'ts="09:26" level=error msg="failed" err={json.dumps(text)} path="/a b" user=7',
        lambda text: f"level=error exception={text!r} user=7",
        lambda text: f"failed with RemoteFailure({text!r})",
        lambda text: f"{{'level': 'error', 'error': {text!r}, 'user': 7}}",
        lambda text: f'level=error msg="{text}" path="/a" user=7',
        lambda text: f'level=error msg="job failed\n{text}" user=7',
        lambda text: f'"{text}"',
        lambda text: '1741944413,"' + text.replace('"', '""') + '",web-1',
        lambda text: "\n".join(f"level=error msg={json.dumps(line)} pod=web-1" for line in text.split("\n")),
        lambda text: json.dumps({"error": text, "user": 7})[:-3],
    ],
    ids=["logfmt", "repr", "call", "dict", "unescaped", "after words", "quoted", "csv", "record per line", "cut json"],
)
def test_a_wrappers_tail_is_not_part_of_the_error(wrap, trace):
    assert errors(wrap(trace.rstrip())) == errors(trace)


def test_fields_after_every_line_are_taken_off():
    assert errors(PYTHON.replace("\n", " pod=web-1 env=prod\n")) == errors(PYTHON)


@pytest.mark.parametrize("message", ["bad size width=3 height=4", 'expected "a" got="b" n=1', 'it is 5"'])
def test_a_message_keeps_its_own_fields_and_quotes(message):
    text = f"{HEADER}{FRAMES}ValueError: {message}"
    for wrapped in (text, f"level=error msg={json.dumps(text)} user=7"):
        assert errors(wrapped) == [[(None, "ValueError", message, IN_PYTHON)]]


DOCUMENTS = {
    "record": LOSSLESS["json_field"](PYTHON),
    "pretty": LOSSLESS["json_pretty"](SAMPLES["java-suppressed"][0]),
    "docker": LOSSLESS["docker_json"](PYTHON),
    "arrays": json.dumps(RESPONSE),
    **{name: SAMPLES[name][0] for name in ("lambda", "sentry-event", "structlog-group", "vitest-junit")},
}


@pytest.mark.parametrize("wrap", [hard_wrap, word_wrap])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_and_xml_wrapped_to_a_width(name, wrap):
    expected = places(parse(DOCUMENTS[name]))
    assert expected
    assert [
        width for width in (60, 72, 80, 100, 120, 132) if places(parse(wrap(width)(DOCUMENTS[name]))) != expected
    ] == []


def test_json_with_raw_line_breaks_in_a_string_is_not_joined():
    text = json.dumps({"level": "error", "stack": PYTHON}, indent=1).replace("\\n", "\n")
    assert errors(text) == errors(PYTHON)


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        *((f'{HEADER}  File "a.py", line {line}, in f\nKeyError: 1', "a.py:None f") for line in ("-1", "0", "None", "?")),
        ("Error: no\n    at f (/a/f.js:-1:-1)", "/a/f.js:None f"),
        ("Error: no\n    at f (/a/f.js:undefined:undefined)", "/a/f.js:None f"),
        ("a.rb:in `f': no (KeyError)", "a.rb:None f"),
        ("Error: no\n    at f(/a/f.js:3:4)", "/a/f.js:3 f"),
        ("Error: no\n    at f(C:\\Program Files (x86)\\f.js:3:4)", "C:\\Program Files (x86)\\f.js:3 f"),
        ("Error: no\n    at g (eval at h (eval at f (/a/f.js:3:4)), <anonymous>:1:9)", "/a/f.js:3 f"),
        ("Error: no\n    at f (main:3:4)", "main:3 f"),
        ("Error: no\n    at 412.chunk.js:3:4", "412.chunk.js:3"),
        ("Error: no\nf@main.jsbundle:3:4", "main.jsbundle:3 f"),
        ('Error: no\no["@f"]@Scratchpad/1:3:4', 'Scratchpad/1:3 o["@f"]'),
        ("Error: no\n    at async (/a/f.js:3:4)", "/a/f.js:3 async"),
        ("Error: no\n    at f (async /a/f.js:3:4)", "/a/f.js:3 f"),
        ("Error: no\nasync f@https://a.example/f.js:3:4", "https://a.example/f.js:3 async f"),
        ("Error: no\n    at f (address at /a/main.jsbundle:1:77)", "/a/main.jsbundle:1 f"),
        ("TypeError: no\nhttps://a.example/shop:48:22", "https://a.example/shop:48"),
        ("No nut\nUnityEngine.Debug:LogError (object)\nShelf:Fill (int) (at Assets/Shelf.cs:3)", "Assets/Shelf.cs:3 Fill of Shelf"),
        ("  ErrorException  : no\n\n  at /a/A.php:3\n  > 3| f();\n\n  Exception trace:\n\n  1   A::f()\n      /a/B.php:7", "/a/B.php:7"),
        ("  KeyError\n\n  'nut'\n\n  at C:\\My Shop\\a.py:3 in f\n    >  3| g()", "C:\\My Shop\\a.py:3 f `g()`"),
        ("\tError Trace:\ta_test.go:3\n\tError:      \tShould be true\n", "a_test.go:3"),
        ("    a_test.go:3: no\nFAIL\nFAIL\tshop\t0.1s", "a_test.go:3 of shop"),
        ("=== RUN   TestA\n    TestA: a_test.go:3: no\n--- FAIL: TestA (0.00s)", "a_test.go:3"),
        ("adds(org.shop.ATest) FAILED\n    AssertionError at ATest.java:3", "ATest.java:3"),
        ("   FAILED  ATest > adds\n  Not 6.\n\n  at tests/ATest.php:3\n  ➜ 3▕ f();", "tests/ATest.php:3 `f();`"),
        ("=== FAIL: shop TestA (0.00s)\n    a_test.go:3: no", "a_test.go:3"),
        ("org.shop.ATest > adds up() FAILED\n    org.opentest4j.AssertionFailedError at ATest.kt:3", "ATest.kt:3 of org.shop.ATest"),
    ],
)  # fmt: skip
def test_the_outermost_frame_reads_as(text, frame):
    report = parse(text)
    assert (len(report.failures), drawn(report).splitlines()[-1].strip()) == (1, frame)


@pytest.mark.parametrize(
    "stack",
    [
        "goroutine 1 [running]:\npanic(0x0, 0x0)\n\t/usr/local/go/src/runtime/panic.go:464 +0x3e6\n",
        "runtime stack:\nruntime.throw({0x4a, 0x16})\n\truntime/panic.go:1047\n",
        "goroutine 0 [idle]:\nruntime.futex()\n\t?:0 +0x21\n",
        "goroutine 7 [running]:\nruntime.goexit()\n\t/usr/local/go/src/runtime/asm_amd64.s:1700 +0x1\n",
        "goroutine 1 [running]:\n",
    ],
)
def test_a_go_panic_needs_no_frame_of_the_program(stack):
    ((error,),) = errors(f"panic: out of nuts\n\n{stack}")
    assert error[1:3] == ("panic", "out of nuts")


@pytest.mark.parametrize(
    "text",
    [
        "=== RUN   TestA\n    a_test.go:3: counting\n--- PASS: TestA (0.00s)\nok  \tshop\t0.1s",
        "./a.go:3:2: undefined: f\nFAIL\tshop [build failed]",
        "fatal error: stdio.h: No such file or directory",
        "> Task :test FAILED\n\nStockTest > counts PASSED",
        "Steps:\n1 app/Stock.php:5\nis wrong.",
        "Shelf.Fill (int)\nis where Stock.cs:3 is called from.",
        'The files are [["a.py", 3, "ok", "new"]].',
        "https://a.example/shop:48:22\nadmin@gateway:22:1",
        "src/a.js:1:2\nsrc/b.js:3:4",
        "We start\nat noon:30:15 (sharp:1)\nat 2025-03-14T09:26:53",
    ],
)
def test_look_alikes_are_only_prose(text):
    assert parse(text).failures == ()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("** (KeyError) key :nut not found\n    (shop 0.1.0) lib/stock.ex:5: Stock.level/1\n    (shop 0.1.0) lib/views.ex:9: Views.order/1", 2),
        ('Raised at Stock.level in file "stock.ml", line 5, characters 2-9\nCalled from Main in file "main.ml", line 9, characters 0-4', 2),
        ("stock.nim(9) order\nstock.nim(5) level\ntables.nim(3) get\nError: unhandled exception: no nut", 3),
        ("Errors:\nsrc/a.c:3:1: error: no nut\nsrc/a.c:9:1: warning: no bolt", 0),
        ("The error is in\n- level in stock.py:5\n- order in views.py:9", 0),
        ("It crashed.\n09:26:53 [stock.py:5] counting\n09:26:54 [stock.py:6] counted", 0),
        ("The crash is in stock.py:5, I think.\nIt is called from views.py:9.", 0),
        (PYTHON, 0),
    ],
)  # fmt: skip
def test_frames_that_cannot_be_read_get_a_notice(explained, text, count):
    report = explained(f"--- stock.py\nLEVELS = {{}}\n--- trace\n{text}")
    said = [notice.split()[0] for notice in report.notices if "look like stack frames" in notice]
    assert said == ([str(count)] if count else [])
