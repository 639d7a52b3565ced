import json
import subprocess
import sys

import pytest

from tracewhy.cli import main

FILES = """
    --- src/cart.js
    export class Cart {
      sum() {
        return local();
      }
      onClick = () => this.sum();
    }
    function local() {
      throw new TypeError("boom");
    }
    export default async function load() {
      new Cart();
    }
    function listed() {}
    export { listed };
    --- a/util.js
    export function clamp() {}
    --- b/util.js
    export function clamp() {}
    --- app.py
    def main():
        return 1 / 0
    main()
"""


@pytest.fixture
def root(project):
    return project(FILES)


@pytest.fixture
def run(root, capsys):
    def run(trace, *flags, status=0):
        (root / "crash.txt").write_bytes(trace if isinstance(trace, bytes) else trace.encode())
        assert main(["trace-error", "crash.txt", "-r", str(root), *flags]) == status
        captured = capsys.readouterr()
        return json.loads(captured.out) if "json" in flags and captured.out else captured.out or captured.err

    return run


def test_the_whole_shape(run):
    result = run("TypeError: boom\n    at Cart.sum (src/cart.js:3:12)\n", "-f", "json")
    assert result["frames"][0].pop("reason")
    assert result == {
        "kind": "trace-error",
        "schema_version": "1",
        "source": "crash.txt",
        "header": "TypeError: boom",
        "frames": [
            {
                "index": 0,
                "raw": "at Cart.sum (src/cart.js:3:12)",
                "function": "Cart.sum",
                "file": "src/cart.js",
                "line": 3,
                "column": 12,
                "origin": "in_project",
                "resolution": "resolved",
                "candidates": [
                    {"file": "src/cart.js", "symbol": "Cart", "member": "sum", "kind": "class-method", "line": 2}
                ],
                "candidates_omitted": 0,
            }
        ],
        "counts": {
            "frames": 1,
            "frames_omitted": 0,
            "in_project": 1,
            "node_modules": 0,
            "out_of_corpus": 0,
            "resolved": 1,
            "ambiguous": 0,
            "not_found": 0,
            "not_attempted": 0,
            "unparsed_lines": 0,
        },
        "reason": "1 frame: 1 resolved, 0 ambiguous, 0 not found, 0 not attempted",
    }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("at local (/srv/app/src/cart.js:8:9)", {"resolution": "resolved", "kinds": ["function"]}),
        ("at listed (src/cart.js:13:1)", {"kinds": ["export"]}),
        ("at Cart.onClick (src/cart.js:5:20)", {"kinds": ["class-property"]}),
        ("at async load (src/cart.js:11:3)", {"function": "load", "is_async": True, "kinds": ["export"]}),
        ("at new Cart (src/cart.js:1:8)", {"function": "Cart", "is_constructor": True, "kinds": ["export"]}),
        ("at load (src/cart.js:3:1)", {"resolution": "resolved", "line_mismatch": True}),
        ("at gone (src/cart.js:3:1)", {"origin": "in_project", "resolution": "not_found", "kinds": []}),
        ("at src/cart.js:3:1", {"origin": "in_project", "resolution": "not_attempted", "function": None}),
        ("at load (src/cart.js)", {"resolution": "resolved", "line": None}),
        ("at clamp (util.js:1:1)", {"resolution": "ambiguous", "kinds": ["export", "export"]}),
        ("at x (node_modules/a/b.js:1:1)", {"origin": "node_modules", "resolution": "not_attempted"}),
        ("at x (node:internal/timers:1:1)", {"origin": "out_of_corpus"}),
        ("at Array.map (<anonymous>)", {"origin": "out_of_corpus", "function": "Array.map", "file": None}),
        ("at Object.<anonymous> (src\\cart.js:1:1)", {"function": "Object.<anonymous>", "file": "src/cart.js"}),
        ("load@http://localhost:5173/src/cart.js?t=1:11:3", {"file": "/src/cart.js", "resolution": "resolved"}),
    ],
)
def test_one_frame(run, line, expected):
    result = run(f"{line}\nat local (src/cart.js:8:9)", "-f", "json")
    frame, _ = result["frames"]
    frame["kinds"] = [candidate["kind"] for candidate in frame["candidates"]]
    assert {field: frame.get(field) for field in expected} == expected
    assert (frame["raw"], "header" in result) == (line, False)


def test_python_frames_keep_their_input_order(run, root):
    trace = subprocess.run([sys.executable, "app.py"], cwd=root, capture_output=True).stderr
    frames = run(trace, "-f", "json")["frames"]
    assert [(f["function"], f["resolution"]) for f in frames] == [("<module>", "not_attempted"), ("main", "resolved")]


@pytest.mark.parametrize(
    "trace", ["Error: x\n    at local (src/cart.js:8:9)\n" * 300, "at local (src/cart.js:8:9)\n" * 300]
)
def test_repeats_are_listed_up_to_the_cap_and_counted_past_it(run, trace):
    counts = run(trace, "-f", "json")["counts"]
    assert (counts["frames"], counts["resolved"], counts["frames_omitted"]) == (256, 256, 44)


@pytest.mark.parametrize(
    ("trace", "reason"),
    [("", "no stack frames in the input"), ("a\n\nb\n", "no stack frames recognised in 2 non-blank input lines")],
)
def test_no_frames_is_no_error(run, trace, reason):
    assert run(trace, "-f", "json")["reason"] == reason


def test_the_human_format(run):
    trace = "TypeError: \x1b]0;boom\n    at Cart.sum (src/cart.js:3:12)\njunk\n"
    lines = [line.strip() for line in run(trace).splitlines()]
    assert "[0] Cart.sum src/cart.js:3 [in-project/resolved]" in lines
    assert "-> src/cart.js:2 Cart.sum (class-method)" in lines
    assert "frames 1 | resolved 1 | ambiguous 0 | not found 0 | not attempted 0 | unparsed lines 1" in lines
    assert "\x1b" not in "".join(lines)
    assert lines[-1].startswith("1 frame:")
    assert "1 frame:" not in run(trace, "-q")


def test_the_input_cap_is_exact(run):
    assert run(b"\n" * 1_048_576, "-f", "json")["frames"] == []
    assert "1048576" in run(b"\n" * 1_048_577, "-f", "json", status=2)["message"]


def test_errors(run):
    assert run(b"\xff", "-f", "json", status=2)["exit_code"] == 2
    assert run("", "-f", "json", "-r", "missing", status=2)["code"] == "FALLOW_INVALID_ROOT"
    assert "config" in run("", "-f", "json", "-c", "missing.json", status=2)["message"]
    assert "--pretty" in run("", "--pretty", status=2)
    assert "sarif" in run("", "-f", "sarif", status=2)


def test_stdin_flags_before_the_verb_and_an_output_file(root, monkeypatch):
    monkeypatch.setenv("FALLOW_FORMAT", "json")
    command = [sys.executable, "-m", "tracewhy", "--pretty", "--production", "trace-error", "-o", "out/report.json"]
    done = subprocess.run(command, cwd=root, input=b"at local (src/cart.js:8:9)", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    result = json.loads((root / "out/report.json").read_text())
    assert (result["source"], result["counts"]["resolved"]) == ("stdin", 1)
