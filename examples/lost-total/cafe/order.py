from dataclasses import dataclass, field


@dataclass
class Item:
    name: str
    price: float
    quantity: int


@dataclass
class Order:
    items: list = field(default_factory=list)

    def add(self, item):
        self.items.append(item)

    def count_items(self):
        count = 0
        for item in self.items:
            count += item.quantity
        return count

    def calculate_total(self):
        total = 0.0
        for item in self.items:
            item_total = item.price * item.quantity
            total = item_total
        return total
