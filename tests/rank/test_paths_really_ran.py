"""Each stated path is checked against a real run: every hop's line ran, in an order that fits."""

import json
import subprocess
import sys
from itertools import pairwise

import pytest

TRACER = """
import json, runpy, sys
ran = []
def trace(frame, event, _):
    if event in ("line", "return") and frame.f_code.co_filename.endswith("app.py"):
        ran.append(frame.f_lineno)
        if event == "return" and frame.f_back.f_code.co_filename.endswith("app.py"):
            ran.append(frame.f_back.f_lineno)  # the calling line goes on
    return trace
sys.settrace(trace)
try:
    runpy.run_path("app.py")
except Exception:
    print(json.dumps(ran))
"""
PROGRAMS = {
    "a lookup through two calls": """
        def find(table, key):
            return table.get(key)
        def greet(name):
            return name.upper()
        def main():
            name = find({}, "a")
            greet(name)
        main()
    """,
    "a store on the line after the read": """
        class Cache:
            def __init__(self):
                self.last = None
            def push(self, item):
                size = len(self.last)
                self.last = [item, size]
        Cache().push(1)
    """,
    "a key that another dict shares": """
        def other():
            return {"pk": None}
        def load(row):
            return {"pk": row.get("id")}
        def main():
            record = load({})
            return record["pk"] + 1
        main()
    """,
    "an attribute that another class shares": """
        class Draft:
            def clear(self):
                self.pk = None
        def key(thing):
            value = getattr(thing, "pk", None)
            return value + thing.pk
        class Saved:
            pk = None
        key(Saved())
    """,
    "a later assignment": """
        def main():
            total = None
            print(total + 1)
            total = "text"
        main()
    """,
    "a caller that never ran": """
        class Box:
            def fill(self, item):
                self.item = item
            def size(self):
                return len(self.item)
        def unused():
            Box().fill(None)
        def main():
            box = Box()
            box.fill({}.get("a"))
            return box.size()
        main()
    """,
    "a function with no return on one path": """
        def rate(kind):
            if kind == "a":
                return 1
        def main():
            value = rate("b")
            return value * 2
        main()
    """,
    "a dict that holds the offender": """
        import json
        def tags():
            return {"a", "b"}
        def main():
            payload = {"tags": tags()}
            return json.dumps(payload)
        main()
    """,
    "a loop": """
        def rows():
            return [{"n": 1}, {"n": None}]
        def main():
            for row in rows():
                print(row["n"] + 1)
        main()
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_hop_ran_in_an_order_that_fits(explained, tmp_path, name):
    report = explained(f"        --- app.py{PROGRAMS[name]}    --- run\n        python app.py\n")
    done = subprocess.run([sys.executable, "-c", TRACER], cwd=tmp_path / "project", capture_output=True, text=True)
    ran = json.loads(done.stdout.splitlines()[-1])
    told = [e for s in report.suspects for e in s.evidence if e.kind in ("diagnosis", "value_origin", "value_path")]
    paths = [[step.location.line for step in evidence.path] for evidence in told if evidence.path]
    assert paths or "shares" in name
    for path in paths:
        assert set(path) <= set(ran), (path, ran)
        # A path leads back from the failure, so each line began before the one that took its value ended.
        for later, earlier in pairwise(path):
            assert ran.index(earlier) <= len(ran) - 1 - ran[::-1].index(later), (path, ran)
    assert not any("`payload` is a" in evidence.text for evidence in told)
