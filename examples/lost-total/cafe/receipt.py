def format_line(label, amount):
    return f"{label:<20}{amount:>8.2f}"


def format_receipt(order):
    lines = [format_line(f"{item.quantity} x {item.name}", item.price * item.quantity) for item in order.items]
    lines.append(format_line("Total", order.calculate_total()))
    return "\n".join(lines)
