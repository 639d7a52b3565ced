"""The catalog, the weights and the independence of the signals."""

import json
import random
import string

import pytest

import tracewhy
from tracewhy import signals
from tracewhy.mistakes import load_rules
from tracewhy.mistakes.precedence import LAST_RESORTS
from tracewhy.rank.scoring import WEIGHTS_FILE
from tracewhy.signals.signal import SIGNALS

SHOP = """
--- shop/stock.py
class Stock:
    def __init__(self, rows):
        self.rows = {row["sku"]: row for row in rows}
    def find(self, sku):
        return self.rows.get(sku)
    def restock(self, sku):
        self.rows[sku] = {"sku": sku, "count": 0}
--- main.py
from shop.stock import Stock
def count(stock, sku):
    return stock.find(sku)["count"]
count(Stock([]), "mug")
--- run
python main.py
"""


def test_the_weights_name_exactly_the_fitted_signals():
    fitted = json.loads(WEIGHTS_FILE.read_text())
    for weights in fitted["definitions"].values():
        assert set(weights) == {name for name, signal in SIGNALS.items() if signal.fitted}
    assert {name for name in fitted["lines"] if not name.startswith("line.")} <= set(SIGNALS)
    assert {kind.partition("/")[0] for kind in fitted["diagnoses"]} <= {*load_rules(), *LAST_RESORTS}


def test_a_signal_with_a_sentence_has_a_summary_and_both_are_templates():
    for name, signal in SIGNALS.items():
        assert bool(signal.sentence) == bool(signal.summary), name
        fields = [field for _, field, _, _ in string.Formatter().parse(signal.sentence + signal.summary)]
        assert all(field is None or field.isdecimal() for field in fields), name


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_signals_changes_nothing(explained, monkeypatch, seed):
    first = explained(SHOP)
    for name in ("FINDERS", "DESCRIBERS"):
        steps = getattr(signals, name)
        monkeypatch.setattr(signals, name, random.Random(seed).sample(steps, len(steps)))
    assert len(first.suspects) > 3
    assert explained(SHOP) == first


def test_a_limit_counts_what_it_leaves_out(project):
    makers = "".join(f"--- makers/m{n}.py\ndef make():\n    return {{'size': {n}}}\n" for n in range(9))
    root = project(makers + "--- main.py\nprint({}['size'])\n")
    trace = "Traceback (most recent call last):\n  File \"main.py\", line 1, in <module>\nKeyError: 'size'\n"
    assert dict(tracewhy.explain(trace, root).omitted)["files searched for one name"] >= 3
    for n in range(5, 9):
        (root / f"makers/m{n}.py").unlink()
    assert "files searched for one name" not in dict(tracewhy.explain(trace, root).omitted)
