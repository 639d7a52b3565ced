class Counter:
    """Counts visits, and tells a store about each new figure."""

    def __init__(self, store):
        self.value = 0
        self._store = store

    def increment(self):
        current = self.value
        self._store.save("visits", current + 1)
        self.value = current + 1

    def describe(self):
        return f"{self.value} visits"
