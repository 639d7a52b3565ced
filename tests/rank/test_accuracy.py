"""Each example gets its known answer, about as surely as today, so that a lost weight or rule fails a test."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tracewhy

EXAMPLES = Path(__file__).parents[2] / "examples"
TOLERANCE = 0.1  # of a confidence, so that a new fit passes


@pytest.mark.parametrize(
    ("folder", "source", "place", "cause", "confidence"),
    [
        ("near-miss-key", "checkout.py", "shop/orders.py:9", "stores `Price` where `price` is read", 0.79),
        ("none-from-config", "main.py", "service/settings.py:14", 'gives None when `"region"` is missing', 0.79),
        ("wrong-operator", "-m pytest", "store/pricing.py:10", "`-` for `+`", 0.79),
        ("median", "report.py /search", "latency/stats.py:8", "`/` gives a float", 0.79),
        ("median", "report.py /export", "latency/stats.py:10", "`values` is empty", 0.79),
        ("lost-total", "report.txt", "cafe/order.py:28", "`total` is overwritten", 0.55),
        ("racy-counter", "report.txt", "hits/counter.py:11", "without a lock", 0.4),
        ("url-namespace", "output.txt", "catalog/templates/catalog/book_list.html:4", "no URL is named", 0.97),
        ("csv-header", "output.txt", "data/sales.csv:1", "` price` should be `price`", 0.94),
        ("json-key", "output.txt", "src/rates.json:3", "`shiping` should be `shipping`", 0.79),
    ],
)
def test_the_cause_is_named(tmp_path, monkeypatch, folder, source, place, cause, confidence):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    root = shutil.copytree(EXAMPLES / folder, tmp_path / folder)
    if source.endswith(".txt"):
        text = (root / source).read_text()
    else:
        done = subprocess.run([sys.executable, "-B", *source.split()], cwd=root, capture_output=True, text=True)
        text = done.stdout + done.stderr
    report = tracewhy.explain(text, root)
    assert str(report.suspects[0].location) == place
    assert cause in report.summary
    assert report.suspects[0].confidence == pytest.approx(confidence, abs=TOLERANCE)
