import subprocess
import sys

import pytest

import tracewhy

APP = """
--- sizes.py
def width(page):
    return len(page) - 1
def height(page):
    return len(page) - 1
--- app.py
from sizes import height, width
def area(page):
    size = width(page) * height(page)
    if size <= 0:
        raise ValueError("the page is too small")
area("a")
"""


@pytest.fixture
def repository(project, git):
    root = project(APP)
    git(root, "init", "-q", "-b", "main")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    return root


def edit(root, function):
    file = root / "sizes.py"
    file.write_text(
        file.read_text().replace(
            f"{function}(page):\n    return len(page) - 1", f"{function}(page):\n    return -1 + len(page)"
        )
    )


def suspects(root, **options):
    trace = subprocess.run([sys.executable, "-B", "app.py"], cwd=root, capture_output=True, text=True).stderr
    return {suspect.function: suspect for suspect in tracewhy.explain(trace, root=root, **options).suspects}


def sentences(suspect):
    return " ".join(evidence.text for evidence in suspect.evidence)


@pytest.mark.parametrize(("edited", "other"), [("width", "height"), ("height", "width")])
def test_an_uncommitted_edit_is_a_strong_clue(repository, edited, other):
    edit(repository, edited)
    found = suspects(repository)
    assert found[edited].confidence > 5 * found[other].confidence
    assert "uncommitted edit" in sentences(found[edited])


def test_a_change_on_this_branch_counts(repository, git):
    git(repository, "checkout", "-qb", "topic")
    edit(repository, "height")
    git(repository, "commit", "-qam", "Reorder the sum")
    assert "on this branch" in sentences(suspects(repository)["height"])


def test_the_last_commit_is_named_with_its_message(repository, git):
    edit(repository, "height")
    git(repository, "commit", "-qam", "Reorder the sum")
    found = suspects(repository)
    assert found["height"].confidence > found["width"].confidence
    assert found["height"].last_commit.subject == "Reorder the sum"


def test_ignored_revisions_are_not_blamed(repository, git):
    edit(repository, "height")
    git(repository, "commit", "-qam", "Reformat")
    (repository / ".git-blame-ignore-revs").write_text(f"# style\n{git(repository, 'rev-parse', 'HEAD')}\n")
    height = suspects(repository)["height"]
    assert height.last_commit is None
    assert "Reformat" not in sentences(height)


def test_since_favours_what_changed_after_that_commit(repository, git):
    start = git(repository, "rev-parse", "HEAD")
    edit(repository, "width")
    git(repository, "commit", "-qam", "Reorder the sum")
    assert next(iter(suspects(repository, since=start))) == "width"


def test_since_names_a_revision_that_does_not_exist(repository):
    with pytest.raises(tracewhy.TracewhyError, match="'--all' is not a commit"):
        suspects(repository, since="--all")


def test_a_change_is_dated_so_that_it_reads_true_from_any_checkout(repository, git):
    edit(repository, "height")
    git(repository, "commit", "-qam", "Turn the sum round")
    day = git(repository, "log", "-1", "--format=%cs")
    said = " ".join(evidence.text for evidence in suspects(repository)["height"].evidence)
    assert f"sizes.py:4 was last changed on {day}" in said
