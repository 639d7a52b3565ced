"""Rules that need no table: where a refused value comes from, and what a validator or a template was not given."""

import pytest
from diagnosed import rules_of


def test_a_method_that_works_in_place_is_assigned(cured):
    report = cured("""
        --- app.py
        from collections import deque
        def turned(queue):
            queue = queue.rotate(1)  # <- suspect
            return queue
        def first(queue):
            return turned(queue)[0]
        first(deque([1, 2]))
        --- run
        python app.py
    """)
    assert report.suspects[0].summary == "`rotate` returns None, which replaces `queue`"


def test_text_from_a_parser_travels_through_a_dataclass(cured):
    report = cured("""
        --- app.py
        import configparser
        from dataclasses import dataclass
        @dataclass
        class Limits:
            name: str
            most: float
        def load():
            parser = configparser.ConfigParser()
            parser.read_dict({"shop": {"most": "0.5"}})
            return Limits("shop", parser.get("shop", "most"))  # <- suspect
        def is_over(used, limits):
            return used >= limits.most
        is_over(0.7, load())
        --- run
        python app.py
    """)
    assert "`limits.most` is a `str`" in report.suspects[0].diagnosis.claim


def test_a_value_with_two_sources_has_no_sole_one(explained):
    report = explained("""
        --- app.py
        import os, sys
        def owner(is_local):
            if is_local:
                return os.stat(".")
            return sys.getsizeof(1)
        print(owner(True).name)
        --- run
        python app.py
    """)
    assert "sole_source" not in rules_of(report)


def test_an_argument_that_the_error_names_comes_from_a_setting(check):
    report = check("""
        --- settings.toml
        [report]
        width = -3  # <- suspect
        --- app.py
        import textwrap, tomllib
        def load():
            with open("settings.toml", "rb") as file:
                return tomllib.load(file)
        def show(text, width):
            return textwrap.wrap(text, width=width)
        show("a b", load()["report"]["width"])
        --- run
        python app.py
    """)
    assert report.suspects[0].summary == "the setting `report.width` is refused"


VALIDATOR = """
    --- .venv/lib/python3/site-packages/checker.py
    class Text:
        def __init__(self, **options): pass
    def load(schema, data):
        raise ValueError({"%s": ["Field may not be null."]})
    --- schemas.py
    import checker
    class Recipe:
        title = checker.Text(required=True)
        rating = checker.Text()  # <- suspect
    --- app.py
    import sys; sys.path.append(".venv/lib/python3/site-packages")
    import checker, schemas
    checker.load(schemas.Recipe, {})
    --- run
    python app.py
"""


def test_an_unknown_validator_refuses_a_declared_field(check):
    assert check(VALIDATOR % "rating").suspects[0].summary == "`rating` does not accept null"


def test_a_field_that_the_project_does_not_declare_is_not_blamed(explained):
    assert "refused_field" not in rules_of(explained(VALIDATOR % "servings"))


def test_a_coroutine_from_a_library_is_not_awaited(cured):
    cured("""
        --- app.py
        import asyncio
        async def read(queue):
            return queue.get()  # <- suspect
        async def main():
            queue = asyncio.Queue()
            queue.put_nowait("ab")
            print("a" in await read(queue))
        asyncio.run(main())
        --- run
        python app.py
    """)


CLOSED = """
    --- app.py
    import io
    def main():
        with io.StringIO("a") as stream:
            lines = iter(stream)
            %s
        return list(lines)  # <- suspect
    main()
    --- run
    python app.py
"""


def test_something_is_used_after_its_with_block(check):
    assert "closes `stream`" in check(CLOSED % "pass").suspects[0].diagnosis.claim


def test_what_is_closed_inside_the_block_is_not_blamed_on_its_end(explained):
    assert "used_after_close" not in rules_of(explained(CLOSED % "stream.close(); stream.read()"))


HEADER = """
    --- sales.csv
    %sDate,Amount
    2025-01-01,3
    --- app.py
    import csv
    def read():
        with open("sales.csv", encoding="utf-8") as file:  # <- suspect
            return [row["%s"] for row in csv.DictReader(file)]
    read()
    --- run
    python app.py
"""


def test_a_byte_order_mark_hides_the_first_column(check):
    assert "utf-8-sig" in check(HEADER % ("\ufeff", "Date")).suspects[0].fix.title


def test_a_byte_order_mark_hides_no_other_column(explained):
    assert "marked_header" not in rules_of(explained(HEADER % ("\ufeff", "Total")))


PAGE = """
    --- templates/pet.html
    {%% for visit in upcoming_visits %%}{{ visit }}{%% endfor %%}
    --- views.py
    def render(name, context):
        return " ".join(context.get(open("templates/" + name).read().split()[4], []))
    def pet_page():
        return render("pet.html", {"%s": ["Checkup"]})  # <- suspect
    --- test_views.py
    from views import pet_page
    def test_page():
        assert "%s" in pet_page()
    --- run
    python -m pytest -q
"""


def test_a_view_passes_a_variable_under_another_name(cured):
    cured(PAGE % ("visits", "Checkup"))


def test_a_variable_that_is_passed_is_not_blamed(explained):
    assert "unpassed_variable" not in rules_of(explained(PAGE % ("upcoming_visits", "Booster")))


CONFIG = """
    --- config.js
    module.exports = {
      tickets: { secret: "x", lifetime: 3 },
      port: undefined,
    };
    --- app.js
    const config = require("./config");
    require("crypto").createHmac("sha256", config.%s);  // <- suspect
    --- run
    node app.js
"""


def test_a_module_has_the_property_one_level_down(cured):
    assert cured(CONFIG % "ticketSecret").suspects[0].fix.edits[0].new_text == "tickets.secret"


def test_a_property_that_exists_without_a_value_is_not_absent(explained):
    assert "absent_property" not in rules_of(explained(CONFIG % "port"))


@pytest.mark.parametrize("form", ["src/days.ts(2,14): error", "src/days.ts:2:14 - error"])
def test_the_typescript_compiler_names_a_line(check, form):
    report = check(f"""
        --- src/days.ts
        type Days = {{ standard: number; economy: number }};
        export const DAYS: Days = {{ standard: 3 }};  // <- suspect
        --- trace
        {form} TS2741: Property 'economy' is missing in type '{{ standard: number; }}' but required in type 'Days'.
    """)
    assert report.suspects[0].summary == "the object lacks `economy`"


def test_an_unknown_complaint_of_the_compiler_gets_no_diagnosis(explained):
    report = explained("""
        --- src/days.ts
        const days = 3;
        --- trace
        src/days.ts(1,7): error TS6133: 'days' is declared but its value is never read.
    """)
    assert (rules_of(report), str(report.suspects[0].location)) == (set(), "src/days.ts:1")


QUEUED = """
    --- .venv/lib/python3/site-packages/jobs.py
    import json
    def delay(*arguments):
        return json.dumps(arguments)
    --- app.py
    import sys; sys.path.append(".venv/lib/python3/site-packages")
    import jobs
    class Recipe:
        pass
    def create():
        return %s
    def publish():
        recipe = create()
        jobs.delay(recipe)  # <- suspect
    publish()
    --- run
    python app.py
"""


def test_an_object_is_handed_to_what_writes_json(check):
    assert "holds a `Recipe` from app.py:6" in check(QUEUED % "Recipe()").suspects[0].diagnosis.claim


def test_a_built_in_type_is_no_object_of_the_project(explained):
    assert "object_for_json" not in rules_of(explained(QUEUED % "{1}"))


def test_a_value_is_followed_through_a_parameter_with_modifiers(check):
    check("""
        --- club.ts
        async function loadRules() {
          return { members: [] };
        }
        class Club {
          constructor(private readonly rules: Rules) {
            rules.members.forEach(console.log);
          }
        }
        export async function open() {
          const rules = loadRules();  // <- suspect
          return new Club(rules);
        }
        --- trace
        TypeError: Cannot read properties of undefined (reading 'forEach')
            at new Club (/srv/app/club.ts:6:19)
            at open (/srv/app/club.ts:11:10)
    """)


def test_an_empty_field_is_not_blamed_on_what_gave_its_record(check):
    report = check("""
        --- app.py
        import argparse
        def share(options):
            covered = options.covered
            return 100 - covered  # <- suspect
        def main():
            options = argparse.Namespace(**dict.fromkeys(["covered"]))
            share(options)
        main()
        --- run
        python app.py
    """)
    assert report.suspects[0].summary == "`covered` can be None"
    assert "It is read from what `argparse.Namespace(" in report.suspects[0].evidence[0].text


def test_zip_is_not_the_source_of_the_items_that_it_hands_on(diagnoses):
    claims = diagnoses("""
        --- app.py
        import json
        def widths(rows):
            return [max(len(cell) for cell in column) for column in zip(*rows)]
        widths(json.loads("[[1]]"))
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "zip" in claim]


def test_a_type_gets_the_article_that_fits(diagnoses):
    claims = diagnoses("""
        --- app.py
        import os
        def main():
            size = os.getpid()
            return len(size)
        main()
        --- run
        python app.py
    """)
    assert claims == [
        "`len(size)` at app.py:4 fails because `size` is an `int`. The value comes from `os.getpid()` at app.py:3."
    ]
