"""Print an endpoint's response times: `python report.py /search`."""

import sys

from latency.samples import REQUESTS
from latency.stats import median


def summarize(endpoint):
    timings = [duration for path, duration in REQUESTS if path == endpoint]
    return f"{endpoint}: {len(timings)} requests, median {median(timings)} ms"


if __name__ == "__main__":
    print(summarize(sys.argv[1] if len(sys.argv) > 1 else "/search"))
