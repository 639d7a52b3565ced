import pytest

import tracewhy

SHOP = """
--- shop/invoice.py
def render_invoice(order):
    return "\\n".join(format_line(line) for line in order.lines)
def format_line(line):
    return f"{line.name}: {line.price}"
--- shop/stock.py
import logging
def reserve(sku, count):
    logging.warning("could not reserve %d units of %s in the warehouse", count, sku)
def release(sku):
    return sku
"""


def test_a_missing_package_is_outside_the_code(explained):
    report = explained("--- app.py\nimport a_package_nobody_has\n--- run\npython app.py\n")
    assert report.verdict == "outside_code"
    assert "a_package_nobody_has" in report.summary


def test_a_misspelled_module_of_the_project_is_not(explained):
    report = explained("--- helpers.py\n--- app.py\nimport helper\n--- run\npython app.py\n")
    assert report.verdict == "suspects"


def test_a_refused_connection_is_outside_the_code(explained):
    report = explained("--- app.py\nraise ConnectionRefusedError(111, 'Connection refused')\n--- run\npython app.py\n")
    assert report.verdict == "outside_code"
    assert [suspect.file for suspect in report.suspects] == ["app.py"]


@pytest.mark.parametrize(
    "text",
    ["", "Preheat the oven, whisk three eggs and fold in the flour.", "The train to Lyon leaves from platform nine."],
)
def test_unrelated_text_cannot_be_told(project, text):
    report = tracewhy.explain(text, root=project(SHOP))
    assert (report.verdict, report.suspects) == ("cannot_tell", ())


def test_a_trace_of_another_program_cannot_be_told(project):
    trace = 'Traceback (most recent call last):\n  File "/opt/x/run.py", line 3, in go\nZeroDivisionError: division by zero\n'
    report = tracewhy.explain(trace, root=project(SHOP))
    assert report.verdict == "cannot_tell"
    assert "no frame" in report.summary


def test_a_log_line_leads_to_the_format_string_that_printed_it(project):
    report = tracewhy.explain("12:00:01 WARNING could not reserve 3 units of A-17 in the warehouse", root=project(SHOP))
    assert str(report.suspects[0].location) == "shop/stock.py:3"


def test_prose_leads_to_the_function_that_it_names(project):
    report = tracewhy.explain("`format_line` shows the price without its currency", root=project(SHOP))
    assert (report.failures, report.suspects[0].function) == ((), "format_line")


def test_failing_tests_with_one_cause_are_merged(explained):
    report = explained(
        """
        --- units.py
        def to_metres(feet):
            return feet * 0.348
        def describe(feet):
            return f"{feet} ft"
        --- test_units.py
        from units import to_metres
        def test_one_foot():
            assert to_metres(1) == 0.3048
        def test_a_mile():
            assert round(to_metres(5280)) == 1609
        --- run
        python -m pytest -p no:cacheprovider
        """
    )
    assert len([failure for failure in report.failures if failure.test]) == 2
    assert [suspect.function for suspect in report.suspects].count("to_metres") == 1
    assert report.suspects[0].function == "to_metres"
    assert report.suspects[0].evidence[-1].text == "It is the first suspect of 2 of the 2 failing tests."


def test_a_rule_that_raises_loses_only_itself_and_is_logged(project, monkeypatch, caplog):
    def find(case):
        raise KeyError("oops")

    monkeypatch.setattr("tracewhy.mistakes.rules.float_index.find", find)
    trace = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nNameError: name 'json' is not defined"
    report = tracewhy.explain(trace, root=project("--- a.py\njson.dumps(1)\n"))
    assert report.incomplete and "a bug in tracewhy" in report.notices[0]
    assert 'raise KeyError("oops")' in caplog.text
    assert report.suspects[0].fix.title == "Add `import json`."


def test_past_the_deadline_the_stack_is_still_ranked(explained, monkeypatch):
    monkeypatch.setattr("tracewhy.guard.DEADLINE_SECONDS", -1)
    report = explained("--- app.py\ndef main():\n    1 / 0\nmain()\n--- run\npython app.py\n")
    assert report.incomplete
    assert report.suspects[0].function == "main"


COUPONS = """
--- shop/coupons.py
RATES = {"WELCOME": 10}
def coupon_percent(code):
    return RATES[code.upper()]
--- shop/customers.py
def register(name, email, country):
    return {"name": name, "email": email, "country": country}
"""


@pytest.mark.parametrize(
    "text",
    [
        "Please email me your name and country for the conference badge.",
        "## 2.4.0\n- Added a country to customers.\n- Fixed a crash on an unknown coupon code.",
        "def coupon_percent(code):\n    return RATES[code.upper()]\n",
    ],
    ids=["chat", "release notes", "source code"],
)
def test_a_text_that_shares_words_but_reports_nothing_gets_no_suspect(project, text):
    report = tracewhy.explain(text, root=project(COUPONS))
    assert (report.verdict, report.suspects) == ("cannot_tell", ())


@pytest.mark.parametrize(
    "text",
    [
        "Unknown coupon codes crash",
        "When a customer enters an unknown coupon code the checkout crashes instead of giving no discount",
    ],
)
def test_a_fuller_description_does_no_worse(project, text):
    report = tracewhy.explain(text, root=project(COUPONS))
    assert (report.verdict, report.suspects[0].function) == ("suspects", "coupon_percent")
    assert report.summary.startswith("No cause found.") and report.suspects[0].band != "high"


def test_an_untracked_file_is_no_evidence_for_a_trace_of_another_project(project, git):
    root = project(COUPONS)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(root, *command)
    (root / "notes.py").write_text("def run(code):\n    return code\n")
    trace = "Traceback (most recent call last):\n  File \"/opt/x/job.py\", line 3, in run\nKeyError: 'code'\n"
    assert tracewhy.explain(trace, root=root).suspects == ()
