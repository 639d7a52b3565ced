"""Print the invoice for the order in order.csv."""

from pathlib import Path

from shop.billing import calculate_total, with_tax
from shop.orders import load_items


def main():
    items = load_items(Path(__file__).with_name("order.csv"))
    total = calculate_total(items)
    print(f"{len(items)} items, {with_tax(total):.2f} with tax")


if __name__ == "__main__":
    main()
