"""Frames that say little: no line, no folder or no function. And addresses that only end like a project's file."""

import pytest

GO_TESTS = """
--- go.mod
module example.com/shop
--- stock/level_test.go
package stock

func TestLevel(t *testing.T) { t.Error("no") }
--- ledger/level_test.go
package ledger

func TestLevel(t *testing.T) { t.Error("no") }
func TestSum(t *testing.T) { t.Error("no") }
--- trace
"""
STOCK = """
--- shop/stock.py
class Shelf:
    def size(self):
        return self.width

class Crate:
    def size(self):
        return self.depth

def level(part):
    return LEVELS[part]
--- trace
Traceback (most recent call last):
"""


@pytest.mark.parametrize(
    ("trace", "place"),
    [
        ("--- FAIL: TestLevel (0.00s)\n    level_test.go:3: no\nFAIL\texample.com/shop/stock\t0.1s", "stock/level_test.go:3"),
        ("--- FAIL: TestSum/of_none (0.00s)\n    level_test.go:3: no", "ledger/level_test.go:3"),
        ("--- FAIL: TestSum (0.00s)\n    level_test.go:4: no\nFAIL\tfork.example/shop/ledger\t0.1s", "ledger/level_test.go:4"),
        ("--- FAIL: TestLevel (0.00s)\n    level_test.go:3: no", "None"),
    ],
)  # fmt: skip
def test_a_go_test_is_found_by_its_package_or_its_name(project, frames_in, trace, place):
    (frame,) = frames_in(project(GO_TESTS), trace)
    assert str(frame.location) == place


def test_what_a_go_test_only_logged_is_a_note_and_no_error(explained):
    report = explained("""
        --- level_test.go
        package stock

        func TestLevel(t *testing.T) {
            t.Error("no nut")
            t.Error("no bolt")
            t.Logf("got %d, want 4", 3)
        }
        --- trace
          --- FAIL: TestLevel (0.00s)
            level_test.go:4: no nut
            level_test.go:5: no bolt
            level_test.go:6: got 3, want 4
    """)
    (failure,) = report.failures
    errors = [(error.message, error.parent, error.notes) for error in failure.errors]
    assert errors == [("no nut", None, ("got 3, want 4",)), ("no bolt", 0, ())]
    assert failure.test.expected is None


@pytest.mark.parametrize(("title", "folder"), [("org.b.StockTest > counts", "b"), ("StockTest > weighs()", "a")])
def test_a_gradle_test_is_found_by_its_class_or_its_name(frames, title, folder):
    (frame,) = frames(f"""
        --- src/test/java/org/a/StockTest.java
        package org.a;
        class StockTest {{ void counts() {{}} void weighs() {{}} }}
        --- src/test/java/org/b/StockTest.java
        package org.b;
        class StockTest {{ void counts() {{}} }}
        --- trace
        {title} FAILED
            java.lang.AssertionError at StockTest.java:2
    """)
    assert str(frame.location) == f"src/test/java/org/{folder}/StockTest.java:2"


@pytest.mark.parametrize(
    ("printed", "line", "reason"),
    [
        ("line None, in level", 9, "found `level` by name; no line was printed"),
        ("line -1, in size\n    return self.depth", 7, "the echoed line is at line 7"),
        ("line -1, in size", None, "no line was printed, and 2 functions are named `size`"),
    ],
)
def test_a_frame_with_no_line_is_found_by_name(frames, printed, line, reason):
    (frame,) = frames(f'{STOCK}  File "/srv/shop/stock.py", {printed}\nKeyError: 1')
    assert (frame.location and frame.location.line, frame.moved) == (line, False)
    assert frame.reason.endswith(reason)


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("https://deno.land/std/testing/asserts.ts", "dependency"),
        ("https://jsr.io/@std/assert/1.0.0/testing/asserts.ts", "dependency"),
        ("https://modules.example/std@0.1.0/testing/asserts.ts", "dependency"),
        ("http://localhost:5173/testing/asserts.ts", "in_project"),
        ("https://shop.example/testing/asserts.ts", "in_project"),
    ],
)
def test_a_remote_module_is_not_the_projects_file(frames, address, origin):
    (frame,) = frames(f"""
        --- testing/asserts.ts
        export function assertEquals() {{ throw new Error("no"); }}
        --- trace
        Error: no
            at assertEquals ({address}:1:40)
    """)
    assert frame.origin == origin
