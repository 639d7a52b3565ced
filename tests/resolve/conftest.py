import textwrap

import pytest

from tracewhy.parse import parse
from tracewhy.resolve import resolve
from tracewhy.workspace import Project


@pytest.fixture
def frames_in():
    """The placed frames of a trace, innermost first."""

    def place(root, trace):
        with Project(root, cache=False) as opened:
            report = resolve(parse(textwrap.dedent(trace)), opened.snapshot())
        return [frame for failure in report.failures for error in failure.errors for frame in error.frames]

    return place


@pytest.fixture
def frames(project, frames_in):
    """The same for a project in one string, whose `trace` section is the trace."""

    def place(text):
        root = project(text)
        trace = (root / "trace").read_text(encoding="utf-8")
        (root / "trace").unlink()
        return frames_in(root, trace)

    return place
