def mean(values):
    return sum(values) / len(values)


def median(values):
    ordered = sorted(values)
    if len(ordered) % 2 == 1:
        return ordered[len(ordered) / 2]
    upper = len(ordered) // 2
    return (ordered[upper - 1] + ordered[upper]) / 2
