import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

SHOP = """
    --- .gitignore
    local.py
    --- local.py
    NEVER = "an ignored file's text"
    --- rates.py
    from currency import EURO
    RATE = 2
    def unrelated():
        return "not in any pack of functions"
    --- currency.py
    EURO = "two imports away"
    --- billing.py
    from local import NEVER
    from rates import RATE
    def total(items):
        password = "hunter2-is-secret"
        fence = "``` ]]> </context>"
        return sum(item["price"] * RATE for item in items)
    def elsewhere():
        return "only in the whole file"
    --- app.py
    from billing import total
    def checkout():
        return total([{"Price": 1}])
    checkout()
"""


@pytest.fixture
def shop(project, git):
    root = project(SHOP)
    git(root, "init", "-q", "-b", "fix-prices")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    git(root, "commit", "-qm", "Charge in euros", "--allow-empty")
    return root


def context(root, *flags, status=0):
    trace = subprocess.run([sys.executable, "-B", "app.py"], cwd=root, capture_output=True).stderr
    command = [sys.executable, "-m", "tracewhy", "context", "--root", str(root), *flags]
    done = subprocess.run(command, input=trace, capture_output=True, cwd=root.parent)
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).decode()


def test_the_default_pack(shop):
    (shop / "app.py").write_text((shop / "app.py").read_text() + "# not committed\n")
    pack = context(shop)
    for wanted in (
        "KeyError: 'price'",
        'def checkout():\n    return total([{"Price": 1}])',
        "def total(items):",
        "RATE = 2",
        "fix-prices",
        "Charge in euros",
        "+# not committed",
        "````python",
    ):
        assert wanted in pack
    for unwanted in ("hunter2", "ignored file", "only in the whole file", "not in any pack"):
        assert unwanted not in pack


def test_related_files_come_breadth_first_and_depth_bounds_them(shop):
    (shop / "billing.py").write_text((shop / "billing.py").read_text().replace(" * RATE", ""))  # or it is a suspect

    def files(*flags):
        pack = json.loads(context(shop, "--format=json", *flags))
        return [piece["file"] for piece in pack["code"] if piece["kind"] == "file"]

    assert files("-r") == ["rates.py", "currency.py"]
    assert files("--depth=1") == ["rates.py"]


def test_whole_files_as_xml(shop):
    text = context(shop, "--whole-files", "--related", "--format=xml")
    files = {file.get("file"): file.text for file in ElementTree.fromstring(text).iter("file")}
    assert files.keys() == {"app.py", "billing.py", "rates.py", "currency.py"}
    assert "]]> </context>" in files["billing.py"]
    assert "only in the whole file" in files["billing.py"]
    assert "hunter2" not in text


@pytest.mark.parametrize(("format", "budget"), [("markdown", 200), ("xml", 300), ("json", 200), ("json", 900)])
def test_the_budget_holds_and_what_is_left_out_is_listed(shop, format, budget):
    padding = "".join(f"    step{n} = {n} * 1000\n" for n in range(300))
    (shop / "billing.py").write_text(f"def total(items):\n{padding}    return items[0]['price']\n")
    text = context(shop, f"--format={format}", f"--budget={budget}")
    assert len(text.encode()) <= 4 * budget
    assert "KeyError" in text
    if budget == 900:
        pack = json.loads(text)
        assert "billing.py:1-302 total" in pack["left_out"]
        assert ("excerpt", "total") in [(piece["kind"], piece["name"]) for piece in pack["code"]]


def test_a_committed_file_of_secrets_stays_out(project, tmp_path):
    root = project("""
        --- secrets.json
        {"bank": "open sesame"}
        --- app.js
        const secrets = require("./secrets.json");
        secrets.a.b;
    """)
    trace = subprocess.run(["node", "app.js"], cwd=root, capture_output=True).stderr
    command = [sys.executable, "-m", "tracewhy", "context", "-r", "--whole-files", "--root", str(root)]
    pack = subprocess.run(command, input=trace, capture_output=True, cwd=tmp_path).stdout.decode()
    assert "secrets.a.b" in pack
    assert "sesame" not in pack


@pytest.mark.parametrize(("flag", "cause"), [("--budget=5", "at least 200"), ("--depth=-1", "0 or more")])
def test_bad_options(shop, flag, cause):
    assert cause in context(shop, flag, status=2)
