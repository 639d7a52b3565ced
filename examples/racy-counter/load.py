"""Send a thousand requests from eight threads, and compare the count."""

import sys
from concurrent.futures import ThreadPoolExecutor

from hits.server import Server

REQUESTS = 1000

server = Server()
with ThreadPoolExecutor(max_workers=8) as pool:
    list(pool.map(server.handle, ["/home"] * REQUESTS))
print(f"Sent {REQUESTS}, counted {server.visits.value}.")
sys.exit(server.visits.value != REQUESTS)
