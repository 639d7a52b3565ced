import pytest

from tracewhy import TracewhyError
from tracewhy.workspace import Project, find_root

LAYOUT = """
--- pyproject.toml
--- .gitignore
*.log
/secret/
--- src/shop/cart.py
--- src/shop/.gitignore
!keep.log
--- src/shop/keep.log
--- src/shop/drop.log
--- src/shop/build/__init__.py
--- secret/keys.py
--- env/pyvenv.cfg
--- env/bin/tool.py
--- build/lib/shop/cart.py
--- dist/app.js
--- web/node_modules/left-pad/index.js
--- src/shop/__pycache__/cart.py
--- src/shop.egg-info/PKG-INFO
"""
OURS = [
    ".gitignore",
    "pyproject.toml",
    "src/shop/.gitignore",
    "src/shop/build/__init__.py",
    "src/shop/cart.py",
    "src/shop/keep.log",
]


def listed(root):
    with Project(root) as project:
        return list(project.snapshot().files)


@pytest.mark.parametrize("in_git", [True, False])
def test_environments_output_and_ignored_files_are_left_out(project, git, in_git):
    root = project(LAYOUT)
    if in_git:
        git(root, "init", "-q")
    assert listed(root) == OURS


def test_the_root_is_found_from_any_subfolder(project, git):
    root = project(LAYOUT + "--- src/package.json\n").resolve()
    assert find_root(root / "web/node_modules") == root
    git(root, "init", "-q")
    assert find_root(root / "src/shop/build") == root


def test_settings_exclude_files(project):
    root = project('--- pyproject.toml\n[tool.tracewhy]\nexclude = ["old/"]\n--- old/a.py\n--- a.py\n')
    assert listed(root) == ["a.py", "pyproject.toml"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("exclude = [", "not valid TOML"), ("exclude = 3", "list of patterns"), ("excluded = []", "unknown setting")],
)
def test_bad_settings_are_named(project, text, complaint):
    with pytest.raises(TracewhyError, match=complaint):
        listed(project(f"--- tracewhy.toml\n{text}\n"))
