"""Rules that work from the words of an error whose library has no table."""

import textwrap

import pytest
from diagnosed import rules_of


@pytest.fixture
def with_library(explained, tmp_path, monkeypatch):
    """Explain a program that really runs against `shelf`, a library that is installed outside the project."""

    def explain(library, program):
        folder = tmp_path / "env/lib/site-packages"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "shelf.py").write_text(textwrap.dedent(library))
        monkeypatch.setenv("PYTHONPATH", str(folder))
        monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        return explained(textwrap.dedent(program) + "--- run\npython app.py\n")

    return explain


def refusing(message):
    return f"def load(*given):\n    raise RuntimeError({message!r})"


MODELS = """
    --- app.py
    import shelf
    from models import Loan
    shelf.load(Loan)
    --- models.py
    class Loan:
        days = 14
        reader = None
"""


def test_a_member_that_the_message_names_is_the_place(with_library):
    first = with_library(refusing("Attribute Loan.reader has no reverse side"), MODELS).suspects[0]
    assert (str(first.location), first.diagnosis.rule, first.diagnosis.is_settled) == (
        "models.py:3",
        "spoken_of",
        False,
    )
    assert first.diagnosis.claim == (
        "The error says `Attribute Loan.reader has no reverse side`, and models.py:3 has `Loan.reader`."
    )


def test_plain_words_of_a_message_point_to_nothing(with_library):
    assert not rules_of(with_library(refusing("the reader is away for some days"), MODELS))


def test_a_name_that_two_places_of_the_code_have_points_to_neither(with_library):
    program = """
        --- app.py
        import shelf
        def first():
            return "due_date"
        def second():
            return "due_date"
        shelf.load(first(), second())
    """
    assert "spoken_of" not in rules_of(with_library(refusing("due_date clashes with another"), program))


def test_an_unused_function_is_named_beside_the_name_that_is_missing(with_library):
    program = """
        --- app.py
        import shelf
        import rules
        shelf.load(rules.CHECKS)
        --- rules.py
        CHECKS = {"lend": "may_borrow"}
        def is_in_good_standing(reader):
            return True
    """
    first = with_library(refusing("Callable 'may_borrow' not found"), program).suspects[0]
    assert str(first.location) == "rules.py:1"
    assert "rules.py:2 defines `is_in_good_standing`, which no code outside the tests uses" in first.diagnosis.claim


GRAMMAR = """
    --- app.py
    import shelf
    shelf.load("x")
    --- stock.items
    book "Emma" 3
    book "Kim" many
"""


@pytest.mark.parametrize(
    ("message", "is_found"),
    [
        ("Unexpected word many at line 2, column 12", True),
        ("Unexpected word few at line 2, column 12", False),
        ("Unexpected word many at line 1, column 12", False),
    ],
)
def test_a_parser_s_position_is_believed_where_a_file_has_what_it_saw(with_library, message, is_found):
    found = [s for s in with_library(refusing(message), GRAMMAR).suspects if s.diagnosis]
    places = [str(s.location) for s in found if s.diagnosis.rule == "misplaced_token"]
    assert places == ["stock.items:2"] * is_found


BRANCHES = """
    --- app.py
    import shelf
    shelf.load("branches.toml")
    --- branches.toml
    [[branches]]
    name = "North"
    {first}
    [[branches]]
    name = "South"
    seats = "40"
    [[branches]]
    name = "West"
    seats = 12
"""


@pytest.mark.parametrize("path", ["$.branches[1].seats", "/branches/1/seats", "branches.1.seats"])
def test_a_validator_s_path_is_a_line_of_a_data_file(with_library, path):
    report = with_library(refusing(f"Wrong kind of value at {path}"), BRANCHES.format(first="seats = 80"))
    assert (str(report.suspects[0].location), report.suspects[0].diagnosis.rule) == ("branches.toml:6", "refused_entry")


def test_items_are_not_counted_by_a_key_that_one_of_them_lacks(with_library):
    report = with_library(refusing("Wrong kind of value at branches.1.seats"), BRANCHES.format(first=""))
    assert "refused_entry" not in rules_of(report)


def test_a_library_calls_back_with_another_argument(with_library):
    program = """
        --- app.py
        import shelf
        def on_return(book):
            print(book)
        shelf.load(on_return)
    """
    first = with_library("def load(listener):\n    listener('Emma', late=True)", program).suspects[0]
    assert (str(first.location), first.summary) == (
        "app.py:2",
        "a library calls `on_return` with `late`, which it does not take",
    )


def test_a_keyword_is_read_but_left_among_those_that_are_passed_on(check):
    report = check("""
        --- app.py
        class Form:
            def __init__(self, title=""):
                self.title = title
        class LoanForm(Form):
            def __init__(self, **options):
                self.reader = options.get("reader")  # <- suspect
                super().__init__(**options)
        LoanForm(reader="Ada")
        --- run
        python app.py
    """)
    assert report.suspects[0].fix.title == "Take it out with `options.pop('reader')`."


SCRIPT = """
    --- main.js
    const {{ checkCard }} = require("./guards");
    [1].forEach(checkCard);
    --- guards.js
    function {name}() {{ {body} }}
    module.exports = {{ {name} }};
    --- run
    node main.js
"""


def test_a_required_name_that_its_module_does_not_export(explained):
    first = explained(SCRIPT.format(name="cardOnly", body="")).suspects[0]
    assert (str(first.location), first.diagnosis.rule) == ("main.js:1", "absent_export")
    assert "exports only `cardOnly`, so it is undefined" in first.diagnosis.claim


def test_an_exported_function_that_fails_is_not_called_absent(explained):
    assert "absent_export" not in rules_of(explained(SCRIPT.format(name="checkCard", body="throw new Error('no');")))


def test_python_names_the_coroutine_that_was_dropped(check):
    report = check("""
        --- app.py
        import asyncio, sqlite3
        async def digest(text):
            return {"sum": asyncio.to_thread(len, text)}  # <- suspect
        async def main():
            rows = [await digest("Emma")]
            sqlite3.connect(":memory:").execute("select :sum", rows[0])
        asyncio.run(main())
        --- trace
        sys:1: RuntimeWarning: coroutine 'to_thread' was never awaited
        --- run
        python app.py
    """)
    assert report.suspects[0].diagnosis.rule == "missing_await"


NODE_TRACE = """
    --- flow.js
    import {{ machine }} from "{package}";
    export const loans = machine({{
      open: {{ next: "isOverdue" }},
      overdue: {{}},
    }});
    --- trace
    Error: Child state 'isOverdue' does not exist
        at resolve (/srv/app/node_modules/statechart/index.js:18:15)
        at Array.map (<anonymous>)
        at build (/srv/app/node_modules/statechart/index.js:32:4)
"""


def test_a_trace_that_ends_inside_a_library_of_the_project_is_explained(explained):
    assert str(explained(NODE_TRACE.format(package="statechart")).suspects[0].location) == "flow.js:3"


def test_a_trace_from_a_library_that_the_project_does_not_use_is_not(explained):
    assert not explained(NODE_TRACE.format(package="other")).suspects


def test_a_well_known_error_is_put_into_words_while_its_cause_is_unknown(explained):
    report = explained("""
        --- app.py
        import sys
        def save(folder):
            folder.mkdir()
        save(*sys.argv[:1])
        --- run
        python app.py
    """)
    assert "Path" in report.advice.meaning
    assert report.summary.endswith(report.advice.meaning)


def test_a_table_of_one_language_says_nothing_of_another(explained):
    report = explained("""
        --- stock.py
        def is_sold_out(items):
            return items == []
        --- test_stock.py
        from stock import is_sold_out
        def test_it():
            assert is_sold_out(["Emma"])
        --- run
        python -m pytest -q -p no:cacheprovider
    """)
    assert not any(suspect.diagnosis and suspect.diagnosis.entry for suspect in report.suspects)


@pytest.mark.parametrize(("row", "is_found"), [("Kim,Kipling, R.", True), ('Kim,"Kipling, R."', False)])
def test_a_row_with_too_many_fields(with_library, row, is_found):
    program = f"""
        --- app.py
        import shelf
        shelf.load("books.csv")
        --- books.csv
        title,author
        Emma,Austen
        {row}
    """
    report = with_library(refusing("Record has 3 fields, not 2, on line 3"), program)
    assert ("misplaced_token" in rules_of(report)) is is_found


def test_a_function_is_passed_where_its_result_is_wanted(with_library):
    program = """
        --- app.py
        import shelf
        def books():
            yield "Emma"
        shelf.load(books)
    """
    report = with_library("def load(steps):\n    raise ValueError(f'{steps} is no generator')", program)
    assert report.suspects[0].summary == "`books` is not called"


ABSTRACT = """
    --- app.py
    from abc import ABC, abstractmethod
    class Fee(ABC):
        @abstractmethod
        def amount(self): ...
    class LateFee(Fee):
        def charge(self):
            return 2
    {made}()
    --- run
    python app.py
"""


def test_a_subclass_has_the_abstract_method_under_another_name(explained):
    first = explained(ABSTRACT.format(made="LateFee")).suspects[0]
    assert (str(first.location), first.fix.title) == ("app.py:6", "If `charge` is that method, name it `amount`.")


def test_the_abstract_class_itself_is_not_said_to_lack_the_method(explained):
    assert "still_abstract" not in rules_of(explained(ABSTRACT.format(made="Fee")))


@pytest.mark.parametrize(("said", "is_found"), [("menu.tpl:2", True), ("menu.tpl:9", False), ("other.tpl:2", False)])
def test_a_file_and_line_in_the_message_are_the_place(with_library, said, is_found):
    program = "--- app.py\nimport shelf\nshelf.load()\n--- views/menu.html\n<ul>\n{% endlist %}\n"
    report = with_library(refusing(f"bad tag at {said.replace('tpl', 'html')}"), program)
    assert [str(s.location) for s in report.suspects if s.diagnosis] == ["views/menu.html:2"] * is_found


@pytest.mark.parametrize(("advice", "verdict"), [("run `pip install shelf[pdf]`", "outside_code"), ("", "suspects")])
def test_a_library_that_asks_for_a_package_is_believed(with_library, advice, verdict):
    report = with_library(refusing(f"no writer for PDF; {advice}"), "--- app.py\nimport shelf\nshelf.load()\n")
    assert report.verdict == verdict
    assert ("Install `shelf[pdf]`" in report.summary) == bool(advice)
