from hits.counter import Counter
from hits.store import Store

PAGES = {"/home": "Welcome", "/about": "About us"}


class Server:
    def __init__(self):
        self.visits = Counter(Store())

    def handle(self, path):
        """Called on a worker thread for each request."""
        self.visits.increment()
        return PAGES.get(path, "Not found")
