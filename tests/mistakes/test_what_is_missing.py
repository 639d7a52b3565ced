"""A missing name or value, where the project shows what stands in its place."""

import pytest
from diagnosed import rules_of

FIXTURES = """
    --- conftest.py
    import pytest

    @pytest.fixture
    def full_basket():
        return [1]
    --- test_shop.py
    def test_checkout(order):  # <- suspect
        assert order
    {}
    --- run
    python -m pytest
"""


def test_a_fixture_that_nothing_asks_for_is_the_renamed_one(cured):
    assert cured(FIXTURES.format("")).suspects[0].diagnosis.rule == "renamed_fixture"


def test_a_fixture_that_another_test_uses_is_not_offered(explained):
    assert "renamed_fixture" not in rules_of(explained(FIXTURES.format("def test_other(full_basket): pass")))


MEAN = """
    --- app.py
    def mean(marks):
        {}
        return sum(marks) / size
    mean([])
    --- run
    python app.py
"""


@pytest.mark.parametrize(("line", "is_found"), [("size = len(marks)", True), ("size = int('0')", False)])
def test_a_divisor_that_counts_something_empty(explained, line, is_found):
    assert ("empty_divisor" in rules_of(explained(MEAN.format(line)))) == is_found


def test_a_setting_is_missed_although_the_code_has_a_parameter_of_its_name(cured):
    cured("""
        --- settings.toml
        [mail]
        retires = 3  # <- suspect
        --- app.py
        import tomllib

        def send(text, retries):
            return text * retries

        with open("settings.toml", "rb") as file:
            send("hi", tomllib.load(file)["mail"]["retries"])
        --- run
        python app.py
    """)


MODELS = """
    --- models.py
    class Author:
        def __init__(self):
            self.surname = "Eyre"
    class Book:
        title = "Notes"
    --- app.py
    from models import Author, Book

    def show({0}):
        return {0}.title

    print(Author().surname, Book.title)
    show(Author())
    --- run
    python app.py
"""


@pytest.mark.parametrize(("variable", "is_found"), [("author", True), ("book", False)])
def test_a_variable_that_is_named_after_its_class_lacks_the_name(explained, variable, is_found):
    assert ("missing_member" in rules_of(explained(MODELS.format(variable)))) == is_found


def test_a_lookup_that_finds_nothing_is_for_its_caller_to_handle(check):
    report = check("""
        --- app.py
        import re

        def find_code(text):
            return re.search("[0-9]+", text)

        def redeem(text):
            found = find_code(text)
            return found.group()  # <- suspect

        redeem("none")
        --- run
        python app.py
    """)
    assert report.suspects[0].summary == "`found` can be None"


def test_a_warning_beside_a_failed_test_names_the_call_to_await(cured):
    cured("""
        --- doors.py
        class Door:
            is_open = False

            async def unlock(self):
                self.is_open = True

        async def on_knock(door):
            door.unlock()  # <- suspect

        HANDLERS = {"knock": globals()["on_" + "knock"]}
        --- test_doors.py
        import asyncio, unittest, doors

        class Doors(unittest.TestCase):
            def test_it_opens(self):
                door = doors.Door()
                asyncio.run(vars(doors)["HAND" + "LERS"]["knock"](door))
                self.assertTrue(door.is_open)
        --- run
        python -m unittest
    """)


def test_a_logged_crash_leads_the_test_that_only_saw_a_wrong_answer(check):
    check("""
        --- server.py
        import logging

        def parse(text):
            raise LookupError("out of stock")  # <- suspect

        def order_page(text):
            try:
                return parse(text)
            except Exception:
                logging.exception("request failed")
                return "sorry"
        --- test_server.py
        import unittest, server

        class Pages(unittest.TestCase):
            def test_order_page(self):
                self.assertEqual(server.order_page("1"), "thanks")
        --- run
        python -m unittest
    """)


@pytest.mark.parametrize(("read", "is_found"), [("'ro' + 'oms.json'", True), ("null, '[4, 5, 6, 7, 8,]'", False)])
def test_the_text_that_node_quotes_tells_which_file_does_not_parse(explained, read, is_found):
    report = explained(f"""
        --- rooms.json
        ["attic", "cellar",]
        --- main.js
        const load = (name, text) => JSON.parse(text ?? require("fs").readFileSync(name, "utf8"));
        load({read.replace("oms.json", "oms.js' + 'on")});
        --- run
        node main.js
    """)
    assert ("unparsable_file" in rules_of(report)) == is_found


def test_a_path_that_is_not_found_is_not_read_as_its_extension(explained):
    report = explained("""
        --- main.js
        const read = (name) => require("fs").readFileSync(require("path").join(__dirname, "texts", name));
        read("welcome.txt");
        --- run
        node main.js
    """)
    assert "`txt`" not in report.summary


@pytest.mark.parametrize(("other", "is_named"), [("winners", True), ("poll", False)])
def test_a_keyword_that_the_template_never_reads_is_named(explained, other, is_named):
    report = explained(f"""
        --- templates/results.html
        {{{{ poll }}}} {{{{ leaders.first }}}}
        --- app.py
        import flask
        with flask.Flask(__name__).app_context():
            flask.render_template("results.html", {other}=[1])
        --- run
        python app.py
    """)
    assert (f"It passes `{other}`" in report.suspects[0].diagnosis.claim) == is_named


@pytest.mark.parametrize(("name", "is_ranked"), [("Basket", True), ("Kiln", False)])
def test_an_error_at_a_prompt_is_ranked_if_it_names_a_class_of_the_project(explained, name, is_ranked):
    report = explained(f"""
        --- shop.py
        class Basket:
            def __init__(self):
                self.lines = []
        --- trace
        Traceback (most recent call last):
          File "<stdin>", line 1, in <module>
        TypeError: '{name}' object is not iterable
    """)
    assert bool(report.suspects) == is_ranked
