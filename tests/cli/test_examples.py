"""Each command in examples/README.md shows the failure that the page says it does."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from cli_support import PYTHON, json_report

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("folder", "command", "error", "file"),
    [
        ("near-miss-key", "checkout.py", "'price'", "shop/orders.py"),
        ("none-from-config", "main.py", "'NoneType' object has no attribute 'upper'", "service/settings.py"),
        ("wrong-operator", "-m pytest", "120.0 == 80.0", "store/pricing.py"),
        ("median", "report.py /search", "list indices must be integers", "latency/stats.py"),
        ("median", "report.py /export", "list index out of range", "latency/stats.py"),
    ],
)
def test_a_crash_comes_from_running_the_example(tmp_path, folder, command, error, file):
    assert f"`tracewhy run -- python {command}`" in (EXAMPLES / "README.md").read_text()
    root = shutil.copytree(EXAMPLES / folder, tmp_path / folder)
    report = json_report("run", "--", PYTHON, *shlex.split(command), cwd=root)
    assert error in report["failures"][0]["errors"][0]["message"]
    assert all((root / suspect["file"]).is_file() for suspect in report["suspects"])
    assert report["suspects"][0]["file"] == file


@pytest.mark.parametrize(
    ("folder", "script", "symptom"), [("lost-total", "demo.py", "4.50\n"), ("racy-counter", "load.py", "Sent 1000")]
)
def test_a_script_shows_what_the_report_describes(folder, script, symptom):
    done = subprocess.run([PYTHON, "-B", script], cwd=EXAMPLES / folder, capture_output=True, text=True)
    assert (done.returncode, symptom in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("folder", "file", "line", "written"),
    [
        ("url-namespace", "catalog/templates/catalog/book_list.html", 4, "catalog:book_detail"),
        ("csv-header", "data/sales.csv", 1, "price"),
        ("json-key", "src/rates.json", 3, "shipping"),
    ],
)
def test_a_stored_output_is_traced_to_a_file_that_is_not_code(tmp_path, folder, file, line, written):
    root = shutil.copytree(EXAMPLES / folder, tmp_path / folder)
    first = json_report("explain", "output.txt", cwd=root)["suspects"][0]
    assert (first["file"], first["line"]) == (file, line)
    assert [edit["new_text"] for edit in first["fix"]["edits"]] == [written]
