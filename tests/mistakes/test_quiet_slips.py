"""Slips that the code shows by itself. Each row is a project with the slip, and the same with sound code that fails."""

import textwrap

import pytest

# The rule, the code with `@@` on the line to fix, the slip and the sound code for `@@`, and a check that fails for both.
TESTED = [
    ("loop_ends_early",
     "def kind(word, rules):\n    for name, start in rules:\n        if word.startswith(start):\n            return name\n@@",
     "        return 'other'", "    return 'other'", "kind('train', [('food', 'f'), ('travel', 't')]) == 'x'"),
    ("constant_condition", "def is_open(state):\n@@", "    return 1 if state == 'new' or 'held' else 0",
     "    return 1 if state == 'new' or state == 'held' else 0", "is_open(str(object())) == 5"),
    ("constant_condition",
     "class Loan:\n    def is_late(self):\n        return False\ndef fee(loan):\n@@\n        return 5\n    return 0",
     "    if loan.is_late:", "    if loan.is_late():", "fee(Loan()) == 7"),
    ("unused_value", "def price(cents, discount):\n@@", "    return round(cents)", "    return round(cents - discount)",
     "price(100, 10) == 3"),
    ("unused_value", "def price(cents):\n    net = int(cents) - 10\n@@", "    return str(cents)", "    return str(net)",
     "price(100) == '3'"),
    ("swapped_values", "def span(start, end):\n    return repr(range(start, end))\ndef nights(start, end):\n@@",
     "    return span(end, start)", "    return span(start, end)", "nights(1, 3) == ''"),
    ("swapped_values",
     "def bounds(items):\n    lowest, highest = min(items), max(items)\n    return lowest, highest\n"
     "def spread(items):\n@@\n    return repr((lowest, highest))",
     "    highest, lowest = bounds(items)", "    lowest, highest = bounds(items)", "spread([1, 3]) == ''"),
    ("missing_await",
     "import asyncio\nSAVED = []\nasync def save():\n    SAVED.append(1)\nasync def order():\n@@\n    return len(SAVED)",
     "    save()", "    await save()", "asyncio.run(order()) == 7"),
    ("misspelled_override",
     "class Rate:\n    def percent(self):\n        return 0\nclass Reduced(Rate):\n@@\n        return 5\n"
     "def vat():\n    return Reduced().percent()",
     "    def precent(self):", "    def percent(self):", "vat() == 7"),
]  # fmt: skip
# The same for scripts that crash.
CRASHING = [
    ("unpack_count", "def parse(text):\n    if not text:\n@@\n    return text, 1\nname, size = parse('')\nraise OSError",
     "        return '', 0, None", "        return '', 0"),
    ("misused_member", "class Cart:\n    @property\n    def total(self):\n        return 3\n@@\nraise OSError",
     "print(Cart().total())", "print(Cart().total)"),
    ("misused_member", "class Cart:\n    def add(self, item):\n        pass\n@@\ncart.add(1)\nraise OSError",
     "cart = Cart", "cart = Cart()"),
    ("wrong_handler", "def position(items):\n    try:\n        return items.index(1)\n@@\n        return 1 / 0\nposition([])",
     "    except KeyError:", "    except ValueError:"),
    ("wrong_arguments", "def greet(name):\n    raise OSError\n@@", "greet('Ada', 'Dr')", "greet('Ada')"),
]  # fmt: skip


def project(code, line, check=None):
    files = "--- app.py\n" + code.replace("@@", line)
    if check:
        files += f"\n--- test_app.py\nfrom app import *\ndef test_it():\n    assert {check}"
    run = "python -m pytest -q" if check else "python app.py"
    return textwrap.indent(f"\n{files}\n--- run\n{run}\n", "    ")


@pytest.mark.parametrize("row", TESTED + CRASHING, ids=lambda row: row[0])
def test_the_slip_is_named_at_its_line(check, row):
    rule, code, slip, _, *assertion = row
    assert check(project(code, f"{slip}  # <- suspect", *assertion)).suspects[0].diagnosis.rule == rule


@pytest.mark.parametrize("row", TESTED + CRASHING, ids=lambda row: row[0])
def test_sound_code_is_not_blamed(explained, row):
    rule, code, _, sound, *assertion = row
    report = explained(project(code, sound, *assertion))
    assert rule not in {suspect.diagnosis.rule for suspect in report.suspects if suspect.diagnosis}


def test_an_exception_that_was_not_raised_leads_to_its_condition(check):
    check(
        """
        --- stock.py
        def is_short(held, wanted):
            return wanted > held + 1  # <- suspect
        def describe(held):
            return f"{held} left"
        def reserve(held, wanted):
            if is_short(held, wanted):
                raise LookupError(describe(held))
            return describe(held - wanted)
        --- test_limits.py
        import pytest
        from stock import reserve
        def test_too_many():
            with pytest.raises(LookupError):
                reserve(2, 3)
        --- run
        python -m pytest -q
    """,
        top=2,
    )
