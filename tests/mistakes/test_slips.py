import subprocess
import sys

import pytest

STORE = "--- src/store.js\nfunction getUser(id) { return id; }\nmodule.exports = { getUser };\n"
CART = "--- app.py\nclass Cart:\n    def add({}):\n        return {}\nCart().add({})\n"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (CART.format("item", "item", "1"), "python app.py"),
        (CART.format("", "1", ""), "python app.py"),
        (STORE + '--- app.js\nconst store = require("./src/stroe");\n', "node app.js"),
        (STORE + '--- app.js\nconst store = require("./src/store");\nstore.getUsers(1);\n', "node app.js"),
    ],
    ids=["self", "self alone", "path", "export"],
)
def test_the_fix_makes_the_run_pass(explained, tmp_path, files, command):
    report, root = explained(f"{files}--- run\n{command}\n"), tmp_path / "project"
    subprocess.run(["git", "apply"], input=report.suspects[0].fix.diff.encode(), cwd=root, check=True)
    assert subprocess.run([sys.executable if w == "python" else w for w in command.split()], cwd=root).returncode == 0


@pytest.mark.parametrize("method", [("self", "1"), ("this", "this.items")])
def test_a_method_that_has_its_instance_gets_no_second(explained, method):
    report = explained(CART.format(*method, "1") + "--- run\npython app.py\n")
    assert not any(suspect.fix and suspect.fix.edits for suspect in report.suspects)


def test_an_import_cycle_is_spelled_out(explained):
    report = explained(
        """
        --- app.py
        import orders
        --- orders.py
        from users import User
        class Order: ...
        --- users.py
        from orders import Order
        class User: ...
        --- run
        python app.py
        """
    )
    by_place = {str(suspect.location): suspect for suspect in report.suspects}
    assert (
        "orders.py:1 leads to users.py:1, which needs `Order` before line 2" in by_place["users.py:1"].evidence[0].text
    )
    assert by_place["app.py:1"].summary == "loads orders.py on the way to the error"
