"""A run with several failures is told one cause at a time."""

import re

import pytest

from tracewhy.render import json_report, markdown, terminal

TWO_CAUSES = """
    --- orders.py
    def load_items():
        return [{"price": None}]
    --- billing.py
    def total(items):
        return items[0]["price"].real
    --- labels.py
    def label(name, width=20):
        return name.ljust(width)

    def shelf_label(name):
        return label(name, widht=30)
    --- test_shop.py
    import warnings
    from billing import total
    from labels import shelf_label
    from orders import load_items

    def test_total():
        assert total(load_items()) == 6

    def test_label():
        warnings.warn("labels are going away", DeprecationWarning)
        assert shelf_label("ink")

    def test_twice():
        assert total(load_items() * 2) == 12
    --- run
    python -m pytest -p no:cacheprovider
"""


def test_the_json_gives_each_cause_its_failures_and_suspects(explained):
    data = json_report.to_dict(explained(TWO_CAUSES))
    files = {
        tuple(sorted(data["failures"][number]["test"]["name"].split("::")[1] for number in cause["failures"])): {
            suspect["file"] for suspect in cause["suspects"]
        }
        for cause in data["causes"]
    }
    assert files.keys() == {("test_total", "test_twice"), ("test_label",)}
    assert files["test_total", "test_twice"] & {"orders.py", "labels.py"} == {"orders.py"}
    assert files[("test_label",)] & {"orders.py", "labels.py"} == {"labels.py"}


@pytest.mark.parametrize("form", [terminal, markdown])
def test_people_read_one_cause_at_a_time(explained, form):
    overview, *stories = re.split(r"Cause \d of 2: `?", form.render(explained(TWO_CAUSES)))
    assert "3 failures, 2 causes" in overview
    attribute, keyword = sorted(stories)
    assert [
        word for word in ("AttributeError", "billing.py:2", "test_total", "test_twice") if word not in attribute
    ] == []
    assert [word for word in ("TypeError", "labels.py:5", "test_label") if word not in keyword] == []
    assert "labels.py" not in attribute
    assert "orders.py" not in keyword
    assert "of the 2 failing tests" not in attribute


def test_two_mistakes_in_one_function_are_two_causes(explained):
    report = explained("""
        --- prices.py
        def price(item, is_net):
            if is_net:
                return item["net"]
            return 100 / item["count"]
        --- test_prices.py
        from prices import price

        def test_net():
            assert price({"count": 1}, True)

        def test_gross():
            assert price({"count": 0}, False)
        --- run
        python -m pytest -p no:cacheprovider
    """)
    assert [len(cause.failures) for cause in report.causes] == [1, 1]


def test_many_tests_with_one_error_do_not_hide_another(explained):
    many = "\n".join(f"    def test_{n}():\n        total(load_items())" for n in range(25))
    report = explained(TWO_CAUSES.replace("    def test_total():", f"{many}\n    def test_total():"))
    assert sorted(len(cause.failures) for cause in report.causes) == [1, 27]
    assert terminal.render(report).startswith("28 failures, 2 causes\n")
