"""Names and modules that have moved, were renamed, or were left out. Each rule is also shown where it stays silent."""

import pytest
from diagnosed import rules_of


def test_an_imported_function_was_renamed(cured):
    report = cured("""
        --- loader.py
        def read_ledger(path):
            return [path]
        def total(rows):
            return len(rows)
        --- app.py
        from loader import load_ledger, total  # <- suspect
        print(total(load_ledger("a")))
        --- run
        python app.py
    """)
    assert "`read_ledger` at loader.py:1, which no other code uses" in report.suspects[0].diagnosis.claim


def test_an_imported_function_has_moved(check):
    report = check("""
        --- money.py
        def rounded(cents):
            return cents
        --- helpers.py
        def slug(text):
            return text
        --- app.py
        from helpers import rounded  # <- suspect
        --- run
        python app.py
    """)
    assert report.suspects[0].fix.title == "Take `rounded` from money.py."


def test_a_method_was_renamed(cured):
    cured("""
        --- cart.py
        class Cart:
            def add(self, item):
                return item
            def grand_total(self):
                return 3
        --- app.py
        from cart import Cart
        cart = Cart()
        cart.add(1)
        print(cart.total())  # <- suspect
        --- run
        python app.py
    """)


def test_an_object_of_the_wrong_class_is_no_rename(explained):
    report = explained("""
        --- app.py
        class Cart:
            def total(self):
                return 3
        class Wishlist:
            def total_wishes(self):
                return 1
        def show(cart):
            return cart.total()
        show(Wishlist())
        --- run
        python app.py
    """)
    assert not rules_of(report) & {"missing_member", "misspelled_name", "mismatched_record"}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            "--- shop/__init__.py\n--- shop/lib/__init__.py\n--- shop/lib/money.py\nRATE = 1\n"
            "--- app.py\nfrom shop.money import RATE  # <- suspect\n",
            "python app.py",
        ),
        (
            "--- lib/money.js\nexports.rate = 1;\n"
            "--- app.js\nconst { rate } = require('./utils/money'); // <- suspect\n",
            "node app.js",
        ),
    ],
    ids=["Python", "Node"],
)
def test_a_module_lies_in_another_folder(cured, files, command):
    assert cured(f"{files}--- run\n{command}\n").suspects[0].diagnosis.rule == "moved_module"


def test_a_namesake_module_that_lacks_the_name_is_not_offered(explained):
    report = explained("""
        --- shop/__init__.py
        --- tools/money.py
        SYMBOL = "$"
        --- app.py
        from shop.money import RATE
        --- run
        python app.py
    """)
    assert "moved_module" not in rules_of(report)


OPTION = """
    --- app.py
    import sys
    sys.path.insert(0, "site-packages")
    import clock
    clock.shift({option}=1){mark}
    --- site-packages/clock.py
    def shift(**units):
        raise ValueError("Invalid unit. Use one of the following: years, months, days")
    --- run
    python app.py
"""


def test_a_keyword_is_nearly_one_that_the_error_lists(check):
    fix = check(OPTION.format(option="month", mark="  # <- suspect")).suspects[0].fix
    assert [edit.new_text for edit in fix.edits] == ["months"]


def test_a_keyword_like_none_of_those_listed_gets_no_edit(explained):
    assert "misspelled_option" not in rules_of(explained(OPTION.format(option="fortnight", mark="")))


PROPERTY = """
    --- settings.json
    {{"mail": {{"host": "a",
      "{key}": "b"}}}}
    --- app.js
    const settings = require("./settings.json");
    function address() {{
      return settings.mail.host + settings.mail.senderName;{mark}
    }}
    require("node:assert").strictEqual(address(), "{expected}");
    --- run
    node app.js
"""


def test_a_property_that_the_record_spells_otherwise(cured):
    cured(PROPERTY.format(key="sender_name", expected="ab", mark=" // <- suspect"))


@pytest.mark.parametrize("key", ["senderName", "port"])
def test_a_property_that_exists_or_resembles_nothing_is_left_alone(explained, key):
    assert "dangling_property" not in rules_of(explained(PROPERTY.format(key=key, expected="x", mark="")))


STATES = """
    --- app.py
    from enum import Enum
    class State(Enum):
        OPEN = 1
        PAID = 2
        LOST = 3
    LABELS = {{State.OPEN: "open", State.PAID: "paid"{more}}}{mark}
    def label(state):
        return {table}[state]
    label(State(3))
    --- run
    python app.py
"""


def test_a_member_is_left_out_of_a_table_of_its_siblings(check):
    report = check(STATES.format(more="", table="LABELS", mark="  # <- suspect"))
    assert report.suspects[0].summary == "`LOST` is left out here"


def test_a_table_that_has_the_member_is_not_blamed(explained):
    assert "left_off_a_list" not in rules_of(explained(STATES.format(more=', State.LOST: "x"', table="{}", mark="")))


HOOK = """
    --- app.py
    class Order:
        cents = 250
        @property
        def price(self):
            amount = self.cents / 100
            {last}
    def show(order, extra):
        return sum([order.price, extra])
    show(Order(), {extra})
    --- run
    python app.py
"""


def test_a_property_returns_nothing(check):
    report = check(HOOK.format(last="round(amount, 2)  # <- suspect", extra=1))
    assert report.suspects[0].summary == "`Order.price` lacks a `return`"


def test_a_property_that_returns_is_not_blamed_for_another_none(explained):
    assert "silent_hook" not in rules_of(explained(HOOK.format(last="return amount", extra=None)))
