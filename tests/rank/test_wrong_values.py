"""A test gets a wrong value: the helper whose computation fits the way in which it is wrong comes first."""

import pytest

PROJECT = """
    --- rules.py
    import datetime
    LIMIT = 50
    def helper(a, b):
        {helper}  # <- suspect
    def other(a):
        return datetime.timedelta(days=a).days * 1
    --- report.py
    from rules import helper, other
    def report(a, b):
        return {{"label": str(other(a)), "value": helper(other(a), b)}}
    --- test_report.py
    from report import report
    def test_{name}():
        assert report({arguments})["value"] == {expected}
    --- run
    python -m pytest -q
"""
SLIPS = {
    "wrong sign": ("return a - b", "gap", "3, 10", 7),
    "very bound": ("return max(a, LIMIT)", "fee", "3, 10", 3),
    "about an order": ("return sorted([a, b])", "highest_first", "3, 10", [10, 3]),
    "very boundary": ("return 0 if a > LIMIT else b", "free", "50, 10", 0),
    "by a factor": ("return a * 60", "minutes", "3, 10", 3),
}


def project_of(helper, name, arguments, expected):
    return PROJECT.format(helper=helper, name=name, arguments=arguments, expected=expected)


@pytest.mark.parametrize("words", SLIPS)
def test_the_way_in_which_a_value_is_wrong_points_at_a_line(check, words):
    evidence = check(project_of(*SLIPS[words])).suspects[0].evidence
    assert any(words in each.text for each in evidence if each.kind == "wrong_value")


@pytest.mark.parametrize("words", SLIPS)
def test_a_value_that_is_wrong_in_no_such_way_gets_no_such_sentence(explained, words):
    report = explained(project_of(SLIPS[words][0], "value", "61, 10", 12345))
    assert not [each for suspect in report.suspects for each in suspect.evidence if words in each.text]


def test_a_value_is_followed_through_a_test_client(check):
    check("""
        --- pricing.py
        def nights(start, end):
            return start - end  # <- suspect
        --- site_app.py
        from flask import Flask, jsonify
        from pricing import nights
        app = Flask(__name__)
        @app.get("/stays/<int:start>/<int:end>")
        def stay(start, end):
            return jsonify({"nights": nights(start, end)})
        --- test_site.py
        from site_app import app
        def test_stay():
            assert app.test_client().get("/stays/3/5").json["nights"] == 2
        --- run
        python -m pytest -q
    """)


def test_a_request_is_followed_through_a_helper_to_the_router_that_is_mounted_there(explained):
    report = explained("""
        --- app.js
        const loans = require("./loans");
        const readers = require("./readers");
        app.use("/loans", loans);
        app.use("/readers", readers);
        --- loans.js
        router.post("/", (request, response) => {
          response.json({ days: request.body.weeks * 5 });
        });
        --- readers.js
        router.post("/", (request, response) => {
          response.json({ days: request.body.weeks * 7 });
        });
        router.delete("/:id", (request, response) => {
          response.json({ days: 0 });
        });
        --- test/app.test.js
        test("lends", async () => {
          const answer = await postJson(app, "/loans", { weeks: 2 });
          assert.equal(answer.days, 14);
        });
        --- trace
        AssertionError [ERR_ASSERTION]: 10 == 14
            at TestContext.<anonymous> (/srv/app/test/app.test.js:3:10)
    """)
    assert report.suspects[0].file == "loans.js"
