"""Names that are missing or almost right. Each offered edit has to make the real run pass."""

import pytest


def test_the_builder_of_a_key_in_an_odd_style_is_fixed_and_the_reader_comes_second(cured):
    report = cured(
        """
        --- fleet/registry.py
        def read_vehicles(rows):
            return [{"plate": plate, "MaxLoad": int(load), "home_depot": "north"} for plate, load in rows]  # <- suspect
        --- fleet/planning.py
        def capacity(vehicles):
            return sum(vehicle["max_load"] for vehicle in vehicles)  # <- suspect
        --- plan.py
        from fleet.planning import capacity
        from fleet.registry import read_vehicles
        print(capacity(read_vehicles([("AB-1", "900")])))
        --- run
        python plan.py
        """,
        top=2,
    )
    assert report.suspects[0].function == "read_vehicles"
    assert "`MaxLoad`" in report.suspects[1].evidence[0].text


def test_the_reader_is_fixed_when_other_code_agrees_with_the_builder(cured):
    cured("""
        --- people.py
        def load():
            return {"name": "Ada", "address": "1 Main St"}
        def label(person):
            return person["address"]
        --- mail.py
        from people import load
        def send():
            person = load()
            return person["adress"] + person["adress"]  # <- suspect
        send()
        --- run
        python mail.py
    """)


def test_printed_locals_show_the_keys_of_a_dict_that_no_code_builds(cured):
    report = cured("""
        --- feed.py
        import json
        def author(text):
            post = json.loads(text)
            return post["user_name"]  # <- suspect
        --- post.json
        {"userName": "ada", "id": 1}
        --- test_feed.py
        from feed import author
        def test_author():
            assert author(open("post.json").read()) == "ada"
        --- run
        python -m pytest -l
    """)
    assert any("`post` has the keys `userName` and `id`" in e.text for e in report.suspects[0].evidence)


@pytest.mark.parametrize(
    "line",
    [
        "return lenght * 2",
        "return self.widht * length",
        "return width * length",
        "return scale(length, facter=2)",
        "return os.sep.startwith('b')",
        "return math.sqrt(length)",
        "return Path('a').name",
        "return datetime.now().year",
        "return helper(length)",
        "return dumps(length)",
        "return Box().area2(length).bit_lenght()",
    ],
)
def test_a_name_that_does_not_exist(cured, explained, line):
    text = f"""
        --- tools.py
        from json import dumps
        def helper(value):
            return dumps(value)
        --- box.py
        '''Boxes.'''
        import os
        def scale(value, factor=1):
            return value * factor
        class Box:
            def __init__(self):
                self.width = 2
            def area2(self, length):
                return self.width * length
            def area(self, length):
                {line}  # <- suspect
        Box().area(3)
        --- run
        python box.py
    """
    cured(text, top=2)


def test_a_definition_that_alone_is_misspelled_is_renamed(cured):
    cured("""
        --- account.py
        class Account:
            def __init__(self):
                self.balanse = 0  # <- suspect
            def is_empty(self):
                return self.balance == 0
        --- main.py
        from account import Account
        print(Account().balance)
        --- run
        python main.py
    """)


@pytest.mark.parametrize(
    "lines",
    [
        "from shop.prices import net_prise  # <- suspect\n        net_prise(1)",
        "from shop.pricse import net_price  # <- suspect\n        net_price(1)",
    ],
)
def test_a_misspelled_import(cured, lines):
    cured(f"""
        --- shop/__init__.py
        --- shop/prices.py
        def net_price(gross):
            return gross / 1.2
        --- main.py
        {lines}
        --- run
        python main.py
    """)


def test_javascript_lacks_a_require(cured):
    cured(
        """
        --- lib/text.js
        function shout(text) { return text.toUpperCase(); }
        module.exports = { shout };
        --- main.js
        "use strict";
        console.log(shout("a")); // <- suspect
        --- run
        node main.js
        """
    )


def test_javascript_misspells_a_method(cured):
    cured("""
        --- main.js
        class Queue {
          enqueue(job) { return job; }
        }
        function main() {
          const queue = new Queue();
          queue.enqeue(1); // <- suspect
        }
        main();
        --- run
        node main.js
    """)


def test_a_private_twin_that_exists_elsewhere_is_no_misspelling(diagnoses):
    assert not diagnoses("""
        --- pool.py
        class Sized:
            def __init__(self):
                self._size = 1
        class Pool:
            size = 2
        def grow(pool):
            return pool._size + 1
        grow(Pool())
        --- run
        python pool.py
    """)


@pytest.mark.parametrize("line", ["if limit > 1", "if limit = 1:"])
def test_a_line_that_does_not_parse_beats_its_importers(cured, line):
    cured(f"""
        --- rules.py
        def allowed(limit):
            {line}  # <- suspect
                return True
        --- main.py
        import rules
        --- run
        python main.py
    """)
