import re
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(scope="session", autouse=True)
def _temporary_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRACEWHY_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


def sections(text):
    parts = re.split(r"^--- (\S.*)\n", textwrap.dedent(text).lstrip("\n"), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.fixture
def project(tmp_path):
    """Write the files of one string, each under a `--- path` line, and return their root."""

    def write(text):
        root = tmp_path / "project"
        root.mkdir(exist_ok=True)
        for name, content in sections(text).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content, encoding="utf-8")
        return root

    return write


@pytest.fixture
def git():
    """Run git in a folder, as a fixed author."""

    def run(root, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    return run


@pytest.fixture
def explained(project):
    """Explain a small bug. Its failure is the `trace` section, or what the `run` section's command really prints."""

    def explain(text, **options):
        import tracewhy

        root = project(text)
        parts = sections(text)
        trace = parts.get("trace", "")
        for name in parts.keys() & {"trace", "run"}:
            (root / name).unlink()
        if "run" in parts:
            command = [sys.executable if word == "python" else word for word in parts["run"].split()]
            done = subprocess.run(command, cwd=root, capture_output=True, text=True)
            assert done.returncode != 0, done.stdout
            trace += done.stdout + done.stderr
        report = tracewhy.explain(trace, root=root, **options)
        assert not any("a bug in tracewhy" in notice for notice in report.notices), report.notices
        return report

    return explain


@pytest.fixture
def check(explained):
    """Expect each line marked `<- suspect` among the first `top` suspects, and return the report."""

    def run(text, top=1):
        report = explained(text)
        marked = {
            (name, number)
            for name, content in sections(text).items()
            for number, line in enumerate(content.splitlines(), 1)
            if "<- suspect" in line and name != "trace"
        }
        assert marked
        assert marked <= {(suspect.file, suspect.line) for suspect in report.suspects[:top]}, [
            (str(suspect.location), suspect.confidence, suspect.summary) for suspect in report.suspects
        ]
        return report

    return run
