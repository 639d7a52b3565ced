import time

ROUND_TRIP_SECONDS = 0.0001


class Store:
    """Stands in for a database: each write takes a moment."""

    def __init__(self):
        self._rows = {}

    def save(self, name, value):
        time.sleep(ROUND_TRIP_SECONDS)
        self._rows[name] = value
