"""Symptoms told in words."""

import pytest

TRIP = """
    --- trip.py
    def longest(legs):
        best = 0
        for leg in legs:
            if leg > best:
                best = leg
        return best
    def distance(legs):
        km = 0
        for leg in legs:
            km = leg * 1.6  # <- suspect
        return km
    --- verify.py
    from trip import distance
    assert distance([5, 10]) == 24
    --- trace
    {report}
"""
STOCK = """
    --- stock.py
    import time
    class Shelf:
        def __init__(self):
            self.sold = 0
            self.label = ""
        def rename(self, label):
            self.label = label
        def sell(self):
            before = self.sold
            time.sleep(0.0005)
            self.sold = before + 1  # <- suspect
    --- verify.py
    from concurrent.futures import ThreadPoolExecutor
    from stock import Shelf
    shelf = Shelf()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: shelf.sell(), range(40)))
    assert shelf.sold == 40
    --- trace
    {report}
"""


@pytest.mark.parametrize(
    "report",
    [
        "The distance of a trip only reflects its final leg.",
        "Earlier stages of my journey are ignored when the mileage is shown.",
        "Kilometres don't add up across several stops.",
        "Every leg except the last is missing from the figure.",
    ],
)
def test_a_result_that_keeps_only_the_last_item(cured, report):
    fix = cured(TRIP.format(report=report), "python verify.py").suspects[0].fix
    assert [edit.new_text for edit in fix.edits] == ["+="]


@pytest.mark.parametrize(
    "report",
    [
        "When several customers buy at the same time, we record fewer sales than were made.",
        "With 8 threads the sold figure is 312 instead of 400.",
        "Our tally drifts during peak traffic.",
    ],
)
def test_updates_that_go_missing_under_concurrency(cured, report):
    cured(STOCK.format(report=report), "python verify.py")


@pytest.mark.parametrize("project_text", [TRIP, STOCK])
def test_the_same_code_is_no_evidence_for_another_symptom(patterns, project_text):
    assert not patterns(project_text.format(report="The distance and the sold figure are shown in the wrong font."))


def test_a_failing_test_that_starts_threads(cured):
    cured(
        STOCK.partition("--- verify.py")[0]
        + """--- test_stock.py
    from concurrent.futures import ThreadPoolExecutor
    from stock import Shelf
    def test_rush():
        shelf = Shelf()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: shelf.sell(), range(40)))
        assert shelf.sold == 40
    --- run
    python -m pytest
    """
    )


def test_a_locked_update_is_left_alone(patterns):
    assert not patterns("""
        --- stock.py
        class Shelf:
            def sell(self):
                with self._lock:
                    self.sold += 1
        --- trace
        With 8 threads the sold figure is 312 instead of 400.
    """)


def test_javascript_races_only_across_an_await(check):
    check("""
        --- likes.js
        class Post {
          view() {
            this.likesSeen += 1;
          }
          async like(db) {
            const likes = this.likes;
            await db.save(likes + 1);
            this.likes = likes + 1; // <- suspect
          }
        }
        --- trace
        Concurrent likes get lost.
    """)


def test_a_result_that_is_reset_inside_its_loop(check):
    report = check("""
        --- bill.js
        function amountDue(lines) {
          let due;
          for (const line of lines) {
            due = 0; // <- suspect
            due += line.amount;
          }
          return due;
        }
        --- trace
        The bill shows just the most recent line's amount.
    """)
    assert report.suspects[0].fix.title == "Move `due = 0` above the loop."
