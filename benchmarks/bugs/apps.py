"""Application cases: a small app, the edits that break it, and what it then printed."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.bugs.cases import Bug
from tracewhy.workspace import Project, Workspace
from tracewhy.workspace.environment import Environment

APPS, UNCOMMITTED = "apps", "apps, uncommitted"

_NEAR = 3  # outside a Python function, a suspect this close to the fix is in the right place
_GIT = ("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgsign=false")
_COMMIT_ALL = (("init",), ("add", "--all", "--force"), ("commit", "--message", "Add the app"))


def load_apps(folder: Path) -> list[Bug]:
    """`folder` holds `projects/APP`, `cases/ID.json` and `cases/ID.txt`. Each case is asked in two ways."""
    bugs = []
    for file in sorted(folder.glob("cases/*.json")):
        case = json.loads(file.read_text(encoding="utf-8"))
        record = {**case, "id": file.stem, "repo": f"apps/{case['app']}", "folder": str(folder), "near": _NEAR}
        text = file.with_suffix(".txt").read_text(encoding="utf-8")
        bugs += [Bug(APPS, text, record), Bug(UNCOMMITTED, text, record)]
    return bugs


@contextmanager
def open_app(bug: Bug, environments: Path | None) -> Iterator[Workspace]:
    """The broken app, with no history or with its sound form as the only commit. It also finds the fixed functions."""
    record = bug.record
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(Path(record["folder"], "projects", record["app"]), Path(folder, "app"))
        for words in _COMMIT_ALL if bug.set == UNCOMMITTED else ():
            subprocess.run([*_GIT, *words], cwd=root, check=True, capture_output=True)
        for file, old, new in record["edits"]:
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            if new is None:
                (root / file).unlink()
            else:
                text = (root / file).read_bytes().replace(old.encode(), new.encode()) if old else new.encode()
                (root / file).write_bytes(text)
        environment = Environment.find(root, environments / record["app"]) if environments else Environment()
        with Project(root, environment=environment, cache=False) as project:
            workspace, record["gold"] = project.snapshot(), []
            for file, line in ((place["file"], line) for place in record["fix"] for line in place["lines"]):
                around = [d for d in workspace.outline(file).enclosing(line) if d.is_callable and file.endswith(".py")]
                span = [around[0].first_line, around[0].last_line] if around else None
                record["gold"].append({"file": file, "lines": [line], "span": span})
            yield workspace
