import ast
import subprocess

import pytest
from cli_support import PYTHON, environment, json_report, other_pythons

CART = """
--- cart.py
class Cart(object):
    def __init__(self):
        self.owner = None
    def __repr__(self):
        open("repr-ran", "w")
    def total(self, item):
        return self.owner or item["price"]
Cart().total({"Price": 3, "name": "x" * 5000, "tags": list(range(5000))})
"""


def values(report, failure=0, error=0):
    frame = report["failures"][failure]["errors"][error]["frames"][0]
    return {entry["name"]: entry["value"] for entry in frame["printed"]["values"]}


@pytest.mark.parametrize("python", [pytest.param(PYTHON, id="ours"), *other_pythons()])
def test_locals_show_keys_and_attributes_without_running_their_code(project, python):
    root = project(CART)
    found = values(json_report("run", "--", python, "cart.py", cwd=root))
    assert set(ast.literal_eval(found["item"])) == {"Price", "name", "tags"}
    assert len(found["item"]) < 200
    assert (found["self"], found["self.owner"]) == ("<Cart object>", "None")
    assert [path.name for path in root.iterdir()] == ["cart.py"]


@pytest.mark.parametrize(
    "args", [["--no-locals", "--", PYTHON], ["--", PYTHON, "-I"]], ids=["switched off", "isolated"]
)
def test_without_the_hook_the_text_is_still_explained(project, args):
    report = json_report("run", *args, "cart.py", cwd=project(CART))
    assert values(report) == {}
    assert report["suspects"]


def test_secrets_are_masked_under_any_name(project):
    root = project("""
        --- app.py
        import os
        def connect(word, url, settings, api_key):
            raise RuntimeError("refused")
        def main(password):
            connect(password, "postgres://app:%s@db/shop" % os.environ["B"], {"secret_key": os.environ["C"]}, None)
        main(os.environ["A"])
    """)
    report = json_report("run", "--", PYTHON, "app.py", cwd=root, A="opensesame", B="letmein", C="swordfish")
    assert values(report) == {
        "word": "'[masked]'",
        "url": "'postgres://app:[masked]@db/shop'",
        "settings": "{'secret_key': '[masked]'}",
        "api_key": "None",
    }
    assert "opensesame" not in str(report)


def test_logged_chained_and_threaded_exceptions(project):
    root = project("""
        --- app.py
        import logging, threading
        def lookup(key):
            return {}[key]
        def divide(by):
            return 1 / by
        try:
            try:
                lookup("tea")
            except KeyError as error:
                raise ValueError("no price") from error
        except ValueError:
            logging.exception("failed")
        threading.Thread(target=divide, args=(0,)).start()
    """)
    report = json_report("run", "--", PYTHON, "app.py", cwd=root)
    by_type = {failure["errors"][0]["type"]: number for number, failure in enumerate(report["failures"])}
    assert values(report, by_type["ValueError"], error=1) == {"key": "'tea'"}
    assert values(report, by_type["ZeroDivisionError"]) == {"by": "0"}


def test_each_failing_test_gets_its_own_locals(project):
    root = project("""
        --- test_prices.py
        def price(item):
            doubled = item * 2
            return {}[doubled]
        def test_tea():
            price("tea")
        def test_jam():
            price("jam")
    """)
    report = json_report("run", "--", PYTHON, "-m", "pytest", "--tb=short", cwd=root)
    found = {failure["test"]["name"][-3:]: values(report, n)["doubled"] for n, failure in enumerate(report["failures"])}
    assert found == {"tea": "'teatea'", "jam": "'jamjam'"}


def test_the_program_sees_its_own_sitecustomize_path_and_modules(project):
    root = project("""
        --- site/sitecustomize.py
        print("theirs ran")
        --- app.py
        import sys, sitecustomize
        print(sitecustomize.__file__, sys.path, sys.excepthook is sys.__excepthook__)
        print(sorted(name for name in sys.modules if name != "atexit" and not name.startswith("_tracewhy")))
    """)

    def printed(*command):
        return subprocess.check_output(command, cwd=root, env=environment(PYTHONPATH=str(root / "site")), text=True)

    alone = printed(PYTHON, "app.py")
    assert alone.startswith("theirs ran")
    assert printed(PYTHON, "-E", "-m", "tracewhy", "run", "--", PYTHON, "app.py") == alone


def test_the_keys_of_an_inner_dict_are_evidence(project):
    root = project(
        """
        --- app.py
        def connect(config):
            return config["db"]["password"], config["db"]["server"]
        connect({"db": {"host": "h", "password": "letmein"}})
        """
    )
    report = json_report("run", "--", PYTHON, "app.py", cwd=root)
    said = " ".join(evidence["text"] for suspect in report["suspects"] for evidence in suspect["evidence"])
    assert '`config["db"]` has the keys `host` and `password`' in said
    assert "letmein" not in str(values(report))
