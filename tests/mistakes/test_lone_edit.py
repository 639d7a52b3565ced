import subprocess
import sys

import pytest

import tracewhy

SHOP = """
    --- settings.json
    {"boxes": 2}
    --- app.py
    import json
    def per_box(count):
        boxes = json.load(open("settings.json"))["boxes"]
        return count / boxes
    def farewell():
        return "Bye"
    per_box(4)
"""


@pytest.fixture
def claims_after(project, git):
    """Commit the files, make one edit, and return what is said of uncommitted edits when the program fails."""

    def explain(text, file, old, new):
        root = project(text)
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            git(root, *command)
        (root / file).write_text((root / file).read_text().replace(old, new))
        done = subprocess.run([sys.executable, "app.py"], cwd=root, capture_output=True, text=True)
        assert done.returncode != 0
        report = tracewhy.explain(done.stderr, root=root)
        return " ".join(e.text for s in report.suspects for e in s.evidence if "only uncommitted edit" in e.text)

    return explain


def test_an_edit_of_code_is_shown_with_what_it_replaced(claims_after):
    assert "it was `return count / boxes`" in claims_after(SHOP, "app.py", "/ boxes", "/ (boxes - 2)")


def test_an_edit_of_settings_counts_too(claims_after):
    assert "settings.json:1" in claims_after(SHOP, "settings.json", "2", "0")


def test_an_edit_that_the_failure_cannot_reach_is_no_evidence(claims_after):
    assert not claims_after(SHOP.replace(": 2", ": 0"), "app.py", "Bye", "Goodbye")


def test_a_deleted_line_is_shown(claims_after):
    guarded = SHOP.replace(": 2", ": 0").replace(
        "        return count", "        boxes = boxes or 1\n        return count"
    )
    assert "boxes = boxes or 1" in claims_after(guarded, "app.py", "    boxes = boxes or 1\n", "")


def test_an_edit_is_not_the_only_one_when_a_new_file_fails(project, git):
    root = project("--- app.py\nprint(1)\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(root, *command)
    project("--- app.py\nimport rates\n--- rates.py\nRATE = 1 / 0\n")
    done = subprocess.run([sys.executable, "app.py"], cwd=root, capture_output=True, text=True)
    report = tracewhy.explain(done.stderr, root=root)
    assert not [e for s in report.suspects for e in s.evidence if "only uncommitted edit" in e.text]


def test_a_reworded_comment_is_no_edit(claims_after):
    commented = SHOP.replace(": 2", ": 0").replace("        return count", "        # evenly\n        return count")
    assert not claims_after(commented, "app.py", "evenly", "in equal parts")


@pytest.mark.parametrize(("tests", "is_blamed"), [("{old}{new}", False), ("{tightened}", False), ("{broken}", True)])
def test_a_new_test_that_fails_is_not_the_edit_at_fault(project, git, explained, tests, is_blamed):
    code = "--- prices.py\ndef rounded(cents):\n    return int(cents)\n--- test_prices.py\nfrom prices import rounded\n"
    old, new = "def test_whole():\n    assert rounded(2.0) == 2\n", "def test_half():\n    assert rounded(2.7) == 3\n"
    root = project(code + old)
    for words in (["init"], ["add", "."], ["commit", "-m", "Round prices"]):
        git(root, *words)
    tests = tests.format(old=old, new=new, tightened=old.replace("2.0", "1.9"), broken=old.replace("2.0", "2 / 0"))
    report = explained(f"{code}{tests}--- run\npython -m pytest\n")
    assert report.suspects[0].file == ("test_prices.py" if is_blamed else "prices.py")
