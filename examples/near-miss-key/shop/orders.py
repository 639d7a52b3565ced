import csv


def load_items(path):
    """Read an order, one item a row."""
    items = []
    with open(path, newline="", encoding="utf-8") as rows:
        for sku, name, cost, quantity in csv.reader(rows):
            items.append({"sku": sku, "name": name, "Price": float(cost), "quantity": int(quantity)})
    return items


def count_units(items):
    return sum(item["quantity"] for item in items)
