"""The experiment on any other command: record it if it runs Python, and try only the fixes that we offer."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from tracewhy.experiment.file_edits import contents, offered_fixes
from tracewhy.experiment.findings import Findings
from tracewhy.experiment.lab import Lab, Run
from tracewhy.model import Report
from tracewhy.recording.trials import COMMAND, Effect, Trial
from tracewhy.workspace import Workspace

_ONLY_FIXES = "Other edits are tried only on failing tests that pytest, unittest or Django's runner comes to run."


def run(lab: Lab, report: Report, workspace: Workspace, findings: Findings) -> None:
    fixes = offered_fixes(report)
    findings.possible = len(fixes)
    if not fixes and all(failure.runtime != "python" for failure in report.failures):
        findings.notes.append(f"The experiment had no fix to try. {_ONLY_FIXES}")
        return
    findings.notes.append(_ONLY_FIXES)
    lab.budget.doing = "rerunning the command"
    first = _finished(lab, record=True)
    seconds = time.monotonic() - first.started
    # A second run shows a flaky command, but the fixes come first when the time is short.
    reruns = [first, _finished(lab)] if lab.budget.left > 4 * seconds else [first]
    if passes := sum(rerun.process.returncode == 0 for rerun in reruns):
        verdict = "passed" if passes == len(reruns) else "failed once and passed once"
        findings.finding = f"Run again in a copy of the project, with nothing changed, the command {verdict}."
        return
    types = [{failure.errors[0].type for failure in failures} for failures in (report.failures, first.failures())]
    if types[0] and types[0].isdisjoint(types[1]):  # it would fail with any fix
        findings.notes.append("In the copy of the project, the command did not fail as it did before.")
        return
    if recorded := max(first.news(), key=lambda each: len(each["lines"]), default=None):
        findings.courses[COMMAND] = findings.course(recorded)
    for trial in fixes if fixes and findings.may_edit(lab) else ():
        lab.budget.doing = f"trying the fix at {trial.location}"
        if not (files := contents(lab, workspace, trial.edits)):
            continue
        with lab.copy.edited(files):
            edited = _finished(lab, list(files), seconds=5 + 5 * seconds)
        if (is_stopped := any(edited.effects("stopped"))) or edited.process.returncode < 0:
            findings.endings["stopped" if is_stopped else "late"] += 1
            findings.trials.append(trial)
        elif (tried := _judged(trial, first, edited)).cures(COMMAND):
            findings.trials.append(tried)
            break
        # The command may import an installed copy of the project, and would then fail whatever is edited here.
        elif any(edited.effects("read")) or not trial.location.file.endswith(".py"):
            findings.trials.append(tried)


def _judged(trial: Trial, unedited: Run, edited: Run) -> Trial:
    """A fix may cure one test of several, so the runner's output is read as well as its status."""
    before, after = unedited.failures(), edited.failures() if edited.process.returncode else ()
    failed, failing = ({each.test.name for each in failures if each.test} for failures in (before, after))
    is_same = not {each.fingerprint for each in before}.isdisjoint(each.fingerprint for each in after)
    effect = Effect.PASSES if not edited.process.returncode else Effect.NONE if is_same else Effect.CRASHES
    effects = {test: Effect.PASSES if failing and test not in failing else effect for test in failed}
    return replace(trial, effects={COMMAND: effect, **effects}, broken=min(failing - failed, default=""))


def _finished(lab: Lab, edited: Sequence[str] = (), *, record: bool = False, seconds: float = float("inf")) -> Run:
    started = lab.start(edited=edited, record=record)
    try:
        while started.process.poll() is None and time.monotonic() < started.started + seconds:
            lab.budget.pause()
    finally:
        lab.end(started)
    return started
