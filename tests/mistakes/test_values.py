"""Nulls, indexes and values of the wrong type."""

import pytest


def test_the_birth_of_a_none_is_in_the_top_three_with_each_hop(check):
    report = check(
        """
        --- profile.py
        def nickname_of(record):
            return record.get("nick")  # <- suspect
        --- greeting.py
        def greet(who):
            return "Hello " + tidy(who)
        def tidy(word):
            return word.strip()
        --- app.py
        from greeting import greet
        from profile import nickname_of
        def main():
            nick = nickname_of({"id": 1})
            print(greet(nick))
        main()
        --- run
        python app.py
        """,
        top=3,
    )
    birth = next(suspect for suspect in report.suspects if suspect.function == "nickname_of")
    hops = [str(step.location) for step in birth.evidence[0].path]
    assert hops == ["greeting.py:4", "greeting.py:2", "app.py:5", "app.py:4", "profile.py:2"]
    assert not birth.fix.edits


def test_a_none_that_was_tested_for_is_not_called_unguarded(diagnoses):
    assert not diagnoses("""
        --- app.py
        def shout(settings):
            name = settings.get("name")
            if name is None:
                print("no name")
            return name.upper()
        shout({})
        --- run
        python app.py
    """)


def test_sorting_in_place_gives_none(cured):
    cured("""
        --- app.py
        def best(scores):
            ranked = scores.sort(reverse=True)  # <- suspect
            return ranked[0]
        best([1, 2])
        --- run
        python app.py
    """)


MIDDLE = """
    --- heights.py
    def middle_of(people):
        in_order = sorted(people)
        half = len(in_order) {divide} 2{first}
        return in_order[half]{second}
    --- survey.py
    from heights import middle_of
    def typical(town):
        adults = [height for height in town if height > 150]
        return middle_of(adults){second}
    typical({town})
    --- run
    python survey.py
"""


def test_a_float_index(cured):
    cured(MIDDLE.format(divide="/", town=[170, 180, 160], first="  # <- suspect", second=""))


def test_an_empty_sequence_and_the_caller_that_passes_it(check):
    report = check(MIDDLE.format(divide="//", town=[120], first="", second="  # <- suspect"), top=2)
    assert report.suspects[0].function == "middle_of"
    assert "only when `people` is empty, and `typical` passes `adults`" in report.suspects[0].evidence[0].text
    assert not any(suspect.fix and suspect.fix.edits for suspect in report.suspects)


@pytest.mark.parametrize(
    "lines",
    [
        "for i in range(len(xs) + 1):  # <- suspect\n                print(xs[i])",
        "for i in range(len(xs)):  # <- suspect\n                print(xs[i + 1] - xs[i])",
        "for i in range(1, len(xs) + 1):\n                print(xs[i])  # <- suspect",
        "i = 0\n            while i <= len(xs):  # <- suspect\n                print(xs[i])\n                i += 1",
        "end = len(xs)  # <- suspect\n            return xs[end]",
    ],
)
def test_off_by_one(cured, lines):
    cured(f"""
        --- app.py
        def show(xs):
            {lines}
        show([1, 2, 3])
        --- run
        python app.py
    """)


def test_off_by_one_in_javascript(cured):
    cured("""
        --- app.js
        function names(users) {
          for (let i = 0; i <= users.length; i++) { // <- suspect
            console.log(users[i].name);
          }
        }
        names([{ name: "a" }]);
        --- run
        node app.js
    """)


def test_a_second_item_that_is_missing_does_not_mean_empty(diagnoses):
    assert not diagnoses("""
        --- app.py
        def value_of(pair):
            return pair[1]
        value_of(["a"])
        --- run
        python app.py
    """)


@pytest.mark.parametrize(
    ("made", "used"),
    [
        ("'x',", "value.upper()"),
        ("os.environ.get('PORT', '80')", "value + 1"),
        ("map(str, [1])", "value[0]"),
        ("Clock().hours", "value[0]"),
    ],
)
def test_a_wrong_type_is_fixed_where_it_is_made(cured, made, used):
    cured(f"""
        --- app.py
        import os
        class Clock:
            def hours(self):
                return [1]
        def use(value):
            return {used}
        def main():
            setting = {made}  # <- suspect
            use(setting)
        main()
        --- run
        python app.py
    """)


def test_a_number_joined_to_text(cured):
    cured("""
        --- app.py
        def label(count):
            return "Items: " + count + "."  # <- suspect
        label(3)
        --- run
        python app.py
    """)


def test_an_argument_against_its_annotation(check):
    report = check("""
        --- app.py
        def tags(names: list[str]):
            names.append("new")
        def main(row):
            tags(row["tags"])  # <- suspect
        main({"tags": "a,b"})
        --- run
        python app.py
    """)
    assert "`names: list[str]`" in report.suspects[0].evidence[0].text


def test_a_missing_await(cured):
    cured("""
        --- app.py
        import asyncio
        async def fetch_user():
            return {"name": "Ada"}
        def name_of(user):
            return user["name"]
        async def main():
            user = fetch_user()  # <- suspect
            print(name_of(user))
        asyncio.run(main())
        --- run
        python app.py
    """)


@pytest.mark.parametrize("use", ["user.tags.length", "user.describe()"])
def test_a_missing_await_in_javascript(cured, use):
    cured(f"""
        --- app.js
        async function fetchUser() {{
          return {{ tags: [], describe: () => "Ada" }};
        }}
        async function main() {{
          const user = fetchUser(); // <- suspect
          console.log({use});
        }}
        main();
        --- run
        node app.js
    """)


def test_gdb_shows_who_passed_the_null_pointer(check):
    report = check(
        """
        --- list.c
        int head(struct node *list) {
            return list->value; // <- suspect
        }
        int first(int key) {
            return head(find(key)); // <- suspect
        }
        int main(void) {
            return first(3);
        }
        --- trace
        Program received signal SIGSEGV, Segmentation fault.
        #0  0x0000555555555131 in head (list=0x0) at list.c:2
        #1  0x0000555555555150 in first (key=3) at list.c:5
        #2  0x0000555555555160 in main () at list.c:8
        """,
        top=2,
    )
    texts = [evidence.text for suspect in report.suspects for evidence in suspect.evidence]
    assert "The printed values show that `list` is a null pointer at list.c:2." in texts
    assert "`head` was called from list.c:5 with a null `list`." in texts
