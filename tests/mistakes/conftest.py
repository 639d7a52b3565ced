import re
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def _quick_runs(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def cured(check, tmp_path):
    """Expect the marked line first, with edits that make the `run` section's command, or the given one, succeed."""

    def run(text, command=None, top=1):
        report = check(text, top)
        fix, root = report.suspects[0].fix, tmp_path / "project"
        assert fix and fix.edits, report.suspects[0]
        for edit in sorted(fix.edits, key=lambda edit: edit.span, reverse=True):
            content = (root / edit.file).read_text()
            lines = content.splitlines(keepends=True)
            start = len("".join(lines[: edit.span.line - 1])) + edit.span.column
            assert content.startswith(edit.old_text, start)
            (root / edit.file).write_text(content[:start] + edit.new_text + content[start + len(edit.old_text) :])
        words = (command or re.search(r"--- run\n *(.+)", text)[1]).split()
        done = subprocess.run([sys.executable if w == "python" else w for w in words], cwd=root, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return report

    return run


@pytest.fixture
def diagnoses(explained):
    """The claims that rules made of any suspect."""
    return lambda text: [e.text for s in explained(text).suspects for e in s.evidence if e.kind == "diagnosis"]
