import pytest
from store.pricing import apply_discount, shipping_cost


def test_twenty_percent_off():
    assert apply_discount(100, 20) == 80.0


def test_a_discount_above_the_price_is_refused():
    with pytest.raises(ValueError):
        apply_discount(100, 120)


def test_large_orders_ship_free():
    assert shipping_cost(75) == 0.0
