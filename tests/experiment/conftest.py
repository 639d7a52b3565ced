import json
import subprocess
import sys

import pytest

PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and ".git" not in path.parts}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder for temporary files, which an experiment must leave empty."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return folder


@pytest.fixture
def experiment(project, temporary):
    """Run a failing command of a small project with `--experiment`. It must change and leave nothing."""

    def run(files, *command, flags=(), format="json"):
        root = project(files) if isinstance(files, str) else files
        before = snapshot(root)
        words = ["run", "--experiment", "--budget", "120", *flags, "--root", root, "--format", format, "--"]
        done = subprocess.run(
            [sys.executable, "-m", "tracewhy", *words, *(command or PYTEST)], cwd=root, capture_output=True, text=True
        )
        assert done.returncode == 1, done.stderr
        assert "a bug in tracewhy" not in done.stdout + done.stderr
        assert snapshot(root) == before
        assert not list(temporary.glob("tracewhy-*"))
        return json.loads(done.stdout) if format == "json" else done.stdout + done.stderr

    return run
