"""The explanations of `tracewhy run`: while the command runs, and when it ends."""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tracewhy import pipeline
from tracewhy.capture.output import parse_output
from tracewhy.capture.process import Command
from tracewhy.capture.recording import read_recording
from tracewhy.capture.startup import given_environment
from tracewhy.cli.inputs import open_project, project_root
from tracewhy.cli.outputs import format_report, wants_color
from tracewhy.cli.streams import StatusLine, say, write
from tracewhy.experiment.scratch import Scratch
from tracewhy.model import Cancelled, Failure, Report, Verdict
from tracewhy.recording import Recording
from tracewhy.recording.variables import secrets_of_run
from tracewhy.render.masked import masked
from tracewhy.render.text import one_line
from tracewhy.text.sentences import count
from tracewhy.workspace import Project, Workspace
from tracewhy.workspace.frameworks import detect
from tracewhy.workspace.secrets import with_secrets

_DUMPS_CORE = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)
_LAST_LINES = 5
_LAST_BYTES = 2000
_REMEMBERED_FAILURES = 10_000


class Reporter:
    def __init__(
        self, args: argparse.Namespace, command: Command, scratch: str, stack: ExitStack, lab: Scratch | None
    ) -> None:
        self._lab = lab
        self._args = args
        self._command = command
        self._scratch = Path(scratch)
        self._stack = stack
        self._root = project_root(args.root)
        self._explained: set[str] = set()

    @cached_property
    def _project(self) -> Project:
        return self._stack.enter_context(open_project(self._root, self._args.python))

    def explain_news(self, output: bytes, cancelled: Callable[[], bool]) -> None:
        """Explain each failure once, however often a server logs it."""
        with suppress(Cancelled):
            parsed = parse_output(io.BytesIO(output))
            fresh = tuple(f for f in self._unexplained(parsed) if any(error.frames for error in f.errors))
            if fresh and len(self._explained) < _REMEMBERED_FAILURES:
                self._print(*self._rank(replace(parsed, failures=fresh, prose=""), cancelled))
                self._explained.update(failure.fingerprint for failure in fresh)

    def explain_exit(self, status: int) -> None:
        parsed = self._parse_transcripts()
        ending = f"{one_line(self._args.command[0])} " + _ending(status)
        if fresh := self._unexplained(parsed):
            self._print(*self._rank(replace(parsed, failures=fresh, prose="")))
            return
        if parsed.failures:
            say(f"tracewhy: {ending}; its failures are explained above")
            return
        # With no trace, the last words may still be a message that the project prints.
        last_words = self._last_words() if status > 0 else ""
        report, workspace = self._rank(Report(prose=last_words)) if last_words else (Report(), None)
        if report.verdict is Verdict.SUSPECTS:
            self._print(report, workspace)
        elif self._args.format != "human":
            self._print(Report(summary=f"{ending} and printed no trace", notices=parsed.notices), workspace)
        elif status > 0:
            say(f"tracewhy: {ending} and printed no trace to explain")
        elif -status in _DUMPS_CORE:
            say("tracewhy: if it dumped core, try `tracewhy explain --core FILE --executable FILE`")

    def _unexplained(self, parsed: Report) -> tuple[Failure, ...]:
        return tuple(failure for failure in parsed.failures if failure.fingerprint not in self._explained)

    def _parse_transcripts(self) -> Report:
        transcripts = self._command.transcripts
        failures: dict[str, Failure] = {}
        notices: list[str] = []
        omitted = 0
        for transcript in reversed(transcripts):  # stderr first, and apart: stdout may be binary
            parsed = parse_output(io.BytesIO(transcript.text()))
            failures |= {f.fingerprint: f for f in parsed.failures if f.fingerprint not in failures}
            notices += parsed.notices if parsed.failures else ()
            omitted += parsed.failures_omitted
        if unread := sum(transcript.bytes_omitted for transcript in transcripts):
            notices.append(f"{count(unread, 'byte')} of earlier output were not kept.")
        return Report(failures=tuple(failures.values()), failures_omitted=omitted, notices=tuple(notices))

    def _last_words(self) -> str:
        ending = b"".join(each.text() for each in self._command.transcripts[-1:])[-_LAST_BYTES:].strip()
        return parse_output(io.BytesIO(b"\n".join(ending.splitlines()[-_LAST_LINES:]))).prose

    def _rank(self, parsed: Report, cancelled: Callable[[], bool] = lambda: False) -> tuple[Report, Workspace]:
        self._project.invalidate()  # the user edits while a server runs
        workspace = self._project.snapshot()
        recording = read_recording(self._scratch, with_lines=self._args.coverage)
        located = replace(pipeline.locate(parsed, workspace), frameworks=detect(workspace, self._args.command))
        if self._lab:
            report = self._experiment(located, workspace, recording, self._lab)
        else:
            report = pipeline.rank(located, workspace, recording=recording, cancelled=cancelled)
        known = secrets_of_run(recording.errors, os.environ)
        report = masked(replace(report, secrets=tuple(known.replacements.items())), only_known=True)
        return with_secrets(report, workspace) if self._args.format == "markdown" else report, workspace

    def _experiment(self, located: Report, workspace: Workspace, recording: Recording, lab: Scratch) -> Report:
        from tracewhy.experiment.conduct import rank_with_experiment
        from tracewhy.experiment.request import DEFAULT_SECONDS, Request

        args = self._args
        with StatusLine() as status:
            request = Request(
                args.command,
                Path.cwd().resolve(),
                given_environment(),
                args.budget or DEFAULT_SECONDS,
                args.allow_services,
                with_values=not args.no_locals,
                progress=lambda share, doing: status.show(f"Experiment [{'#' * int(20 * share):.<20}] {doing}"),
            )
            return rank_with_experiment(request, located, workspace, recording, lab)

    def _print(self, report: Report, workspace: Workspace | None) -> None:
        format, color = self._args.format, self._args.color
        stream = sys.stderr if format == "human" else sys.stdout
        if format == "context":
            from tracewhy import context

            text = context.render(report, workspace or self._project.snapshot())
        else:
            text = format_report(report, self._root, stream, format=format, color=color)
        if format == "human":
            rule = "--- tracewhy " + "-" * 47
            text = "\n" + (f"\x1b[0;2m{rule}\x1b[0m" if wants_color(color, stream) else rule) + "\n" + text
        with self._command.output_lock:
            write(stream, text)


def _ending(status: int) -> str:
    """Windows reports a crash as a status such as 0xC0000005, which is known in that spelling."""
    return "died" if status < 0 else f"exited with status {f'0x{status:X}' if status >> 31 else status}"
