"""A name that an error misses, and the two ends of the reference."""

import pytest

LOOKUP = """
    --- registry.py
    class Unknown(Exception):
        pass
    def build(name, known):
        if name not in known:
            raise Unknown(f"Unknown renderer '{{name}}'{more}")
    --- app.py
    from registry import build
    RENDERERS = {{"markdown": 1, "plain_text": 2}}
    def page():
        return build("{asked}", RENDERERS){mark}
    page()
    --- run
    python app.py
"""


@pytest.mark.parametrize("asked", ["markdwn", "plain-text", "Markdown"])
@pytest.mark.parametrize("more", ["", ". Choices are: markdown, plain_text"])
def test_an_error_of_a_library_with_no_table(cured, asked, more):
    cured(LOOKUP.format(asked=asked, more=more, mark="  # <- suspect"))


def test_a_name_with_no_near_miss_is_placed_but_gets_no_edit(check):
    first = check(LOOKUP.format(asked="latex", more="", mark="  # <- suspect")).suspects[0]
    assert (first.diagnosis.rule, first.fix.edits, first.band != "high") == ("unknown_name", (), True)


@pytest.mark.parametrize(
    ("file", "text", "load"),
    [
        ("app.json", '{{\n "port": 1,\n "{}": 5\n}}', 'json.load(open("app.json"))'),
        ("app.toml", "[server]\nport = 1\n{} = 5", 'tomllib.load(open("app.toml", "rb"))["server"]'),
        ("app.csv", "port,{}\n1,5", 'next(csv.DictReader(open("app.csv")))'),
    ],
)
@pytest.mark.parametrize("spelled", ["max-size", "max_sise"])
def test_a_key_that_a_data_file_spells_otherwise(explained, file, text, load, spelled):
    code = f'import csv, json, tomllib\ndef limit():\n    return {load}["max_size"]\nlimit()'
    first = explained(f"--- {file}\n{text.format(spelled)}\n--- app.py\n{code}\n--- run\npython app.py\n").suspects[0]
    assert [(edit.file, edit.old_text, edit.new_text) for edit in first.fix.edits] == [(file, spelled, "max_size")]
    assert (first.file, first.definition.kind) == (file, "line")


def test_an_environment_file_shows_its_names_and_never_its_values(explained, project, git):
    git(project("--- .gitignore\n.env\n"), "init", "-q")
    report = explained("""
        --- .env
        DATABASE=postgres-primary-7
        API_TOKN=plainlyprivate
        --- app.py
        import os
        print(os.environ["API_TOKEN"])
        --- run
        python app.py
    """)
    assert (str(report.suspects[0].location), report.suspects[0].fix.edits[0].new_text) == (".env:2", "API_TOKEN")
    assert "plainlyprivate" not in repr(report.suspects) and "primary" not in repr(report.suspects)


def test_a_half_finished_rename_is_mended_where_the_old_name_stands_alone(cured):
    cured("""
        --- shapes.py
        FIELDS = {"width": int, "height": int, "depth": int}
        def check(record):
            for name in FIELDS:
                if name not in record:
                    raise ValueError(f"missing required field '{name}'")
        def volume(record):
            return record["width"] * record["height"] * record["depth"]
        --- app.py
        from shapes import check
        def box():
            return {"width": 1, "height": 2, "length": 3}  # <- suspect
        check(box())
        --- run
        python app.py
    """)


def test_one_record_of_a_json_file_that_differs_from_its_neighbours(explained):
    first = explained("""
        --- plans.json
        [{"id": 1, "name": "a", "limits": {"seats": 1}},
         {"id": 2, "name": "b", "limit": {"seats": 5}}]
        --- app.js
        const plans = require("./plans.json");
        function seats(plan) {
          return plan.limits.seats;
        }
        plans.map(seats);
        --- run
        node app.js
    """).suspects[0]
    assert (str(first.location), first.fix.edits[0].new_text) == ("plans.json:2", "limits")


def test_a_column_that_the_table_spells_otherwise(cured):
    cured("""
        --- schema.sql
        CREATE TABLE person (id INTEGER PRIMARY KEY, birth_date TEXT);
        --- app.py
        import sqlite3
        db = sqlite3.connect(":memory:")
        db.executescript(open("schema.sql").read())
        db.execute("SELECT birthdate FROM person")  # <- suspect
        --- run
        python app.py
    """)


def test_a_misspelled_fixture(cured):
    cured("""
        --- conftest.py
        import pytest
        @pytest.fixture
        def sample_cart():
            return []
        --- test_cart.py
        def test_empty(sampel_cart):  # <- suspect
            assert not sampel_cart
        --- run
        python -m pytest
    """)


@pytest.mark.parametrize(
    "code",
    [
        'import sys\nclass User: ...\nprint({"a": 1}[sys.argv[0][:0] + "us" + "er"])',
        'class User: ...\nprint({"id": 1}["user"])',
        'def other():\n    return {"items": 1, "size": 2}\nprint({"id": 1}["item"])',
    ],
    ids=["a key that is computed", "a class of that name", "a dict that the failure never reaches"],
)
def test_a_resemblance_elsewhere_is_no_cause(explained, code):
    report = explained(f"--- app.py\n{code}\n--- run\npython app.py\n")
    assert not [suspect.diagnosis for suspect in report.suspects if suspect.diagnosis]


def test_names_that_only_share_a_word_are_not_called_a_misspelling(explained):
    report = explained("""
        --- app.py
        import operator
        def total():
            order = {"price": 3, "count": 2}
            return operator.itemgetter("unit_price")(order)
        total()
        --- run
        python app.py
    """)
    assert report.suspects[0].summary == "`unit_price` and `price` may be meant as one name"
