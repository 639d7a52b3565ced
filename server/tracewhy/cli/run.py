"""`tracewhy run`. The analysis is imported only once there is something to explain, so a passing command stays fast."""

from __future__ import annotations

import argparse
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from typing import TYPE_CHECKING

from tracewhy.capture.process import Command, why_not_started
from tracewhy.capture.startup import given_environment, with_hook
from tracewhy.cli.streams import say

if TYPE_CHECKING:
    from tracewhy.cli.run_reports import Reporter
    from tracewhy.experiment.scratch import Scratch

_NOT_EXECUTABLE, _NOT_FOUND = 126, 127
_POLL_SECONDS = 0.1
_ASKED_TO_STOP = ("SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE")
_INTERRUPTED = (128 + signal.SIGINT, 0xC000013A)  # a shell's status after Ctrl-C, and that of Windows


def run(args: argparse.Namespace) -> int:
    with ExitStack() as stack:
        lab = _experiment_scratch(stack) if args.experiment else None
        parent = lab.path if lab else None
        scratch = stack.enter_context(tempfile.TemporaryDirectory("", "tracewhy-", parent, ignore_cleanup_errors=True))
        environment = with_hook(given_environment(), **_hook_settings(args, scratch))
        if environment.get("_") == sys.argv[0]:  # a shell names there the program that it starts
            environment["_"] = shutil.which(args.command[0]) or args.command[0]
        try:
            command = Command(args.command, environment, keep_stdout_free=args.format != "human")
        except OSError as error:
            _say(why_not_started(args.command[0], error))
            return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
        status = _Session(args, command, partial(_reporter, args, command, scratch, stack, lab)).follow()
    if status == -signal.SIGINT:
        # A shell stops a script or a loop only if the interrupted command died of the signal.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    if status >> 31 == 1:  # Python passes a Windows status on only as a signed number
        return status - (1 << 32)
    return 128 - status if status < 0 else status


def _experiment_scratch(stack: ExitStack) -> Scratch:
    from tracewhy.experiment.scratch import Scratch

    return stack.enter_context(Scratch())


def _reporter(
    args: argparse.Namespace, command: Command, scratch: str, stack: ExitStack, lab: Scratch | None
) -> Reporter:
    from tracewhy.cli.run_reports import Reporter

    return Reporter(args, command, scratch, stack, lab)


def _hook_settings(args: argparse.Namespace, scratch: str) -> dict[str, str]:
    settings = {} if args.no_locals else {"locals_file": os.path.join(scratch, "locals")}
    if args.coverage or (args.root and not os.path.isdir(args.root)):
        from tracewhy.cli.inputs import project_root  # it refuses a bad --root before anything has run

        settings |= {"coverage_folder": scratch, "coverage_root": str(project_root(args.root))}
    return settings


class _Session:
    def __init__(self, args: argparse.Namespace, command: Command, reporter: Callable[[], Reporter]) -> None:
        self._args = args
        self._command = command
        self._reporter = cache(reporter)
        self._ended = threading.Event()
        self._abandoned = threading.Event()

    def follow(self) -> int:
        for_people = self._args.format == "human"
        watcher = threading.Thread(target=self._watch, daemon=True)
        if for_people and not (self._args.coverage or self._args.experiment):  # these need the whole run
            watcher.start()
        status = self._command.wait()
        killer = _signal_name(-status) if status < 0 else None
        failed = status != 0 and killer not in _ASKED_TO_STOP and status not in _INTERRUPTED
        if not failed:
            self._abandoned.set()
        self._ended.set()
        if watcher.is_alive():
            watcher.join()
        if killer and killer not in ("SIGINT", "SIGPIPE"):
            _say(f"{self._args.command[0]} was killed by {killer} ({signal.strsignal(-status)})")
        delivered = self._guarded(status) if failed or not for_people else True
        if error := self._command.write_error:
            _say(f"cannot write the output of {self._args.command[0]}: {error.strerror}")
        # A report that was asked for and could not be written is output too.
        return status or int(bool(error) or not delivered)

    def _watch(self) -> None:
        while not self._ended.wait(_POLL_SECONDS):
            for transcript in self._command.transcripts:
                if (news := transcript.take_news()) and not self._guarded(news):
                    return

    def _guarded(self, event: bytes | int) -> bool:
        """Explain new output or the exit status. No trouble of ours may cost a failing command its exit status."""
        from tracewhy.cli import report_error

        try:
            if isinstance(event, bytes):
                self._reporter().explain_news(event, cancelled=self._abandoned.is_set)
            else:
                self._reporter().explain_exit(event)
        except BrokenPipeError:
            return isinstance(event, int)  # the reader has what it wanted
        except Exception as error:
            report_error(error)
            return False
        return True


def _signal_name(number: int) -> str:
    return signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"


def _say(message: str) -> None:
    from tracewhy.render.text import one_line

    say(f"tracewhy: {one_line(message)}")
