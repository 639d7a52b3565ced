"""The library is a tiny one, in a made-up environment that holds no interpreter."""

import os
import shutil
import subprocess
import sys

import pytest

import tracewhy


@pytest.fixture
def explain_with(project, tmp_path, monkeypatch):
    """Install a version of `courier`, run the program against it, and return the claims made of its failure."""
    environment = tmp_path / "environment"
    packages = environment / "lib/python3.12/site-packages"
    monkeypatch.delenv("CONDA_PREFIX", raising=False)

    def explain(library, program, version="1.0", is_active=True, errors=""):
        shutil.rmtree(packages, ignore_errors=True)
        (packages / f"courier-{version}.dist-info").mkdir(parents=True)
        (packages / "courier").mkdir()
        (packages / "courier/__init__.py").write_text(library)
        (packages / "courier/errors.py").write_text(errors)
        monkeypatch.setenv("VIRTUAL_ENV", str(environment) if is_active else "")
        root = project(f"--- app.py\nimport courier\n{program}\n")
        variables = {**os.environ, "PYTHONPATH": str(packages)}
        done = subprocess.run([sys.executable, "app.py"], cwd=root, env=variables, capture_output=True, text=True)
        report = tracewhy.explain(done.stderr, root=root)
        return " ".join(e.text for s in report.suspects for e in s.evidence if e.kind == "diagnosis")

    return explain


def test_the_keyword_that_the_library_takes_is_named(explain_with):
    claims = explain_with("def request(url, timeout=1): ...", "courier.request('/', timeout_seconds=2)")
    assert "`request` takes `timeout`, not `timeout_seconds`" in claims


def test_a_private_parameter_is_not_suggested(explain_with):
    assert "_retries" not in explain_with("def request(url, _retries=1): ...", "courier.request('/', retries=2)")


def test_an_upgrade_changes_the_answer(explain_with):
    assert "`deliver`" in explain_with("def deliver(): ...", "courier.delivers()")
    claims = explain_with("def post(): ...", "courier.delivers()", version="2.0")
    assert "courier 2.0" in claims
    assert "`deliver`" not in claims


def test_nothing_is_said_of_what_is_installed_without_an_environment(explain_with):
    assert "installed" not in explain_with("def request(url): ...", "courier.request('/', verify=2)", is_active=False)


def test_a_method_that_this_version_lacks_is_named(explain_with):
    library = '__all__ = ["Client"]\nclass Client:\n    def post(self): ...'
    assert "`courier.Client` has no `deliver`" in explain_with(library, "courier.Client().deliver()")


@pytest.mark.parametrize(("errors", "is_found"), [("class Undelivered(Exception): pass", True), ("", False)])
def test_a_name_that_another_module_of_the_library_defines(explain_with, errors, is_found):
    said = explain_with("def send(): pass", "from courier import Undelivered", errors=errors)
    assert ("`courier.errors` defines it" in said) == is_found
