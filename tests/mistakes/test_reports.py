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
        "Earlier stages of my trip are ignored when the mileage is shown.",
        "The distance doesn't add up across several stops.",
        "Every leg except the last is missing from the km figure.",
    ],
)
def test_a_result_that_keeps_only_the_last_item(cured, report):
    fix = cured(TRIP.format(report=report), "python verify.py").suspects[0].fix
    assert [edit.new_text for edit in fix.edits] == ["+="]


@pytest.mark.parametrize(
    "report",
    [
        "When several customers buy at the same time, fewer are shown as sold.",
        "With 8 threads the sold figure is 312 instead of 400.",
        "The sold tally drifts during peak traffic.",
    ],
)
def test_updates_that_go_missing_under_concurrency(cured, report):
    cured(STOCK.format(report=report), "python verify.py")


@pytest.mark.parametrize("project_text", [TRIP, STOCK])
def test_the_same_code_is_no_evidence_for_another_symptom(diagnoses, project_text):
    assert not diagnoses(project_text.format(report="The distance and the sold figure are shown in the wrong font."))


@pytest.mark.parametrize("others", [0, 39, 40, 60])
def test_the_answer_does_not_depend_on_the_number_of_files(check, others):
    filler = "".join(f"    --- part{n}.py\n    def step{n}(): pass\n" for n in range(others))
    report = check("\n" + filler + TRIP.format(report="Earlier legs of a trip are ignored."))
    assert report.suspects[0].evidence[0].text.endswith("the report says `earlier legs of a trip are ignored`.")
    assert report.suspects[0].band != "high"


@pytest.mark.parametrize(
    "report", ["Export overwrites my existing file without asking first.", "Export keeps only the last row."]
)
def test_a_variable_that_is_meant_to_hold_the_last_item_is_left_alone(diagnoses, report):
    assert not diagnoses(f"""
        --- export.py
        def export(rows):
            last_id = 0
            for row in rows:
                last_id = row.id
            return last_id
        --- trace
        {report}
    """)


def test_a_report_that_shares_no_word_with_the_code_is_no_evidence(diagnoses):
    assert not diagnoses(TRIP.format(report="The earlier speakers were ignored by the chair."))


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


def test_a_locked_update_is_left_alone(diagnoses):
    assert not diagnoses("""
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
        --- votes.js
        class Post {
          view() {
            this.votesSeen += 1;
          }
          async vote(db) {
            const votes = this.votes;
            await db.save(votes + 1);
            this.votes = votes + 1; // <- suspect
          }
        }
        --- trace
        Concurrent votes get lost.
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
