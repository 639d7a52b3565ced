"""Really run each case's experiment, and keep what it showed."""

from __future__ import annotations

import json
import os
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bugs.cases import Bug
from tracewhy import pipeline
from tracewhy.experiment.conduct import conduct, first_run
from tracewhy.experiment.findings import Findings
from tracewhy.experiment.request import Request
from tracewhy.experiment.scratch import Scratch
from tracewhy.model import Report, TracewhyError
from tracewhy.recording import Recording
from tracewhy.text.masking import Secrets
from tracewhy.workspace import Project, Workspace
from tracewhy.workspace.environment import Environment


@dataclass(frozen=True)
class Recorded:
    bug: Bug
    root: Path
    parsed: Report
    recording: Recording
    seconds: float  # that the experiment added, with the second ranking


@contextmanager
def opened(bug: Bug, root: Path, weights: Path) -> Iterator[Workspace]:
    """The project, ranked with the weights in that folder which were fitted without its repository."""
    os.environ["TRACEWHY_WEIGHTS"] = str(weights / f"{bug.repo}.json")
    with Project(root, environment=Environment.find(root, Path(bug.record["environment"]["VIRTUAL_ENV"]))) as project:
        yield project.snapshot()


def record(description: Path, weights: Path, target: Path) -> str:
    """ID.json has the case's `repo`, `gold`, `command` and `environment`, and the folder ID beside it its project."""
    case, root = json.loads(description.read_text(encoding="utf-8")), description.with_suffix("").resolve()
    bug, request = Bug(case["set"], "", case), Request(case["command"], root, os.environ | case["environment"])
    with opened(bug, root, weights) as workspace, Scratch() as scratch:
        try:
            parsed, recording = first_run(request, scratch)
        except TracewhyError as error:
            return str(error)
        located, findings = pipeline.locate(parsed, workspace), Findings(Secrets())
        report, started = pipeline.rank(located, workspace, recording=recording), time.monotonic()
        experiment = conduct(request, report, workspace, scratch, findings)
        pipeline.rank(located, workspace, recording=(recording := findings.added_to(recording)))
    target.write_bytes(pickle.dumps(Recorded(bug, root, parsed, recording, time.monotonic() - started)))
    return f"{experiment.finding} {experiment.summary}"
