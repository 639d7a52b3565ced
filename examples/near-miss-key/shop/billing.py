TAX_RATE = 0.2


def calculate_total(items):
    total = 0.0
    for item in items:
        total += item["price"] * item["quantity"]
    return total


def with_tax(amount):
    return round(amount * (1 + TAX_RATE), 2)
