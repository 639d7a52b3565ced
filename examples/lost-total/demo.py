"""Check a receipt against a sum done by hand."""

import sys

from cafe.order import Item, Order
from cafe.receipt import format_receipt

order = Order([Item("Espresso", 2.5, 2), Item("Sandwich", 6.0, 1), Item("Cookie", 1.5, 3)])
print(format_receipt(order))
if order.calculate_total() != 15.5:
    sys.exit("That should have been 15.50.")
