FREE_SHIPPING_FROM = 50
SHIPPING = 4.9


def apply_discount(price, percent):
    """The price once `percent` of it is taken off."""
    if not 0 <= percent <= 100:
        raise ValueError(f"a discount of {percent}% makes no sense")
    discount = price * percent / 100
    return price + discount


def shipping_cost(subtotal):
    return 0.0 if subtotal >= FREE_SHIPPING_FROM else SHIPPING
