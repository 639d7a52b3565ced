"""One experiment, from the ranked report of a failed command to a better one."""

from __future__ import annotations

import time
from dataclasses import replace

from tracewhy import pipeline
from tracewhy.capture.output import printed_failures
from tracewhy.capture.recording import read_recording
from tracewhy.capture.startup import with_hook
from tracewhy.experiment import on_command
from tracewhy.experiment.findings import Findings
from tracewhy.experiment.lab import Lab
from tracewhy.experiment.on_tests import OnTests, failing_tests
from tracewhy.experiment.request import Budget, OutOfTime, Request
from tracewhy.experiment.scratch import Scratch
from tracewhy.model import Cancelled, Experiment, Report, TracewhyError
from tracewhy.recording import Recording
from tracewhy.recording.variables import secrets_of_run
from tracewhy.render.masked import masked
from tracewhy.workspace import Workspace

_FIRST_RUN_SECONDS = 600


def rank_with_experiment(
    request: Request, located: Report, workspace: Workspace, recording: Recording, scratch: Scratch
) -> Report:
    """The secrets that the runs held are masked in it."""
    report = pipeline.rank(located, workspace, recording=recording, cancelled=request.cancelled)
    findings = Findings(secrets_of_run(recording.errors, request.environment))
    experiment = conduct(request, report, workspace, scratch, findings)
    report = pipeline.rank(
        replace(located, experiment=experiment),
        workspace,
        recording=findings.added_to(recording),
        cancelled=request.cancelled,
    )
    return masked(replace(report, secrets=tuple(findings.secrets.replacements.items())), only_known=True)


def conduct(request: Request, report: Report, workspace: Workspace, scratch: Scratch, findings: Findings) -> Experiment:
    budget = Budget(request)
    try:
        lab = Lab(request, workspace.root, scratch, budget)
        if not (failing_tests(report) and OnTests(lab, report, workspace, findings).run()):
            on_command.run(lab, report, workspace, findings)
    except OutOfTime:
        findings.notes.append(
            f"The budget of {request.seconds:g} seconds ran out; `--budget` gives the experiment more."
        )
    except TracewhyError as error:
        findings.notes.append(f"No experiment was made, since {error}.")
    return findings.summary(budget.used)


def run_and_experiment(request: Request, workspace: Workspace) -> Report:
    """For a door that has no terminal, and has yet to run the command."""
    with Scratch() as scratch:
        parsed, recording = first_run(request, scratch)
        return rank_with_experiment(request, pipeline.locate(parsed, workspace), workspace, recording, scratch)


def first_run(request: Request, scratch: Scratch) -> tuple[Report, Recording]:
    settings = {"locals_file": str(scratch.path / "locals")} if request.with_values else {}
    with (scratch.path / "output").open("wb") as output:
        process = scratch.start(request.command, request.folder, with_hook(request.environment, **settings), output)
    request.progress(0, "running the command")
    deadline = time.monotonic() + _FIRST_RUN_SECONDS
    while process.poll() is None:
        if request.cancelled():
            raise Cancelled
        if time.monotonic() > deadline:
            raise TracewhyError(f"The command was stopped, since it had not ended after {_FIRST_RUN_SECONDS} seconds.")
        time.sleep(0.02)
    scratch.end(process)
    if not (failures := printed_failures(scratch.path / "output")):
        ending = f"exited with status {process.returncode} and printed no trace" if process.returncode else "passed"
        raise TracewhyError(f"The command {ending}, so there is nothing to test.")
    return Report(failures=failures), read_recording(scratch.path, with_lines=False)
