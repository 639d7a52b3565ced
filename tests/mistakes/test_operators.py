"""A swap is offered only when evaluating the code with it gives what the test expects."""

import pytest


@pytest.mark.parametrize(
    ("code", "assertion"),
    [
        ("fee = gross * rate\n            return gross + fee  # <- suspect", "payout(200, 0.25) == 150"),
        ("return gross * rate  # <- suspect", "pytest.approx(2.5) == payout(10, 4)"),
        ("return max(gross, rate)  # <- suspect", "payout(10, 4) == 4"),
        ("if gross > rate:  # <- suspect\n                return 5\n            return 0", "payout(7, 7) == 5"),
        ("return sum(n for n in range(gross, rate))  # <- suspect", "payout(1, 4) == 10"),
        (
            "owed = 0\n            for part in gross:\n"
            "                owed = part * rate  # <- suspect\n            return owed",
            "payout([1, 2, 4], 3) == 21",
        ),
    ],
)
def test_the_swap_that_gives_the_expected_value(cured, code, assertion):
    cured(f"""
        --- wages.py
        def payout(gross, rate):
            {code}
        --- test_wages.py
        import pytest
        from wages import payout
        def test_payout():
            assert {assertion}
        --- run
        python -m pytest
    """)


def test_through_objects_set_up_and_helpers(cured):
    report = cured("""
        --- bank.py
        FEE = 2
        def after_fee(amount):
            if amount > 1000:
                return amount
            elif amount > 500:
                return amount - 1
            else:
                return amount - FEE
        class Account:
            def __init__(self, balance=100):
                self.balance = balance
            def deposit(self, amount):
                self.balance -= after_fee(amount)  # <- suspect
        --- test_bank.py
        import unittest
        from bank import Account
        class AccountTest(unittest.TestCase):
            def setUp(self):
                self.account = Account()
            def test_deposit(self):
                self.account.deposit(600)
                self.account.deposit(30)
                self.assertEqual(self.account.balance, 727)
        --- run
        python -m unittest
    """)
    assert "gives `727`, as expected, instead of `-527`" in report.suspects[0].evidence[0].text


def test_the_printed_arguments_of_a_parametrized_test(cured):
    cured("""
        --- geometry.py
        def perimeter(width, height):
            return 2 * (width - height)  # <- suspect
        --- test_geometry.py
        import pytest
        from geometry import perimeter
        @pytest.mark.parametrize(("width", "height", "wanted"), [(5, 3, 16)])
        def test_perimeter(width, height, wanted):
            assert perimeter(width, height) == wanted
        --- run
        python -m pytest
    """)


def test_javascript(cured):
    cured("""
        --- cart.js
        function total(items, coupon) {
          let sum = 0;
          for (let i = 0; i < items.length; i++) {
            sum += items[i].price;
          }
          return sum + coupon; // <- suspect
        }
        module.exports = { total };
        --- cart.test.js
        const assert = require("node:assert");
        const { test } = require("node:test");
        const { total } = require("./cart");
        test("a coupon", () => {
          const items = [{ price: 30 }, { price: 12 }];
          assert.strictEqual(total(items, 5), 37);
        });
        --- run
        node --test
    """)


def test_a_swap_that_breaks_another_test_is_not_offered(diagnoses):
    assert not diagnoses("""
        --- calc.py
        def add(a, b):
            return a + b
        --- test_calc.py
        from calc import add
        def test_right():
            assert add(2, 3) == 5
        def test_wrong():
            assert add(5, 3) == 2
        --- run
        python -m pytest
    """)


@pytest.mark.parametrize(
    "code",
    ["while True:\n                a += b", "return 9 ** 9 ** b ** a", "return [a, b] * 10 ** 12", "return grow(a, b)"],
)
def test_evaluating_costly_code_gives_up(diagnoses, code):
    assert not diagnoses(f"""
        --- calc.py
        def grow(a, b):
            {code}
        --- test_calc.py
        from calc import grow
        def test_grow():
            assert grow(5, 3) == 2
        --- trace
        Traceback (most recent call last):
          File "test_calc.py", line 3, in test_grow
            assert grow(5, 3) == 2
        AssertionError
    """)
