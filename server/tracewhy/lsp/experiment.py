"""The editor's Rerun and Test the Suspects: run the shown failure's command again, with an experiment."""

from __future__ import annotations

import asyncio
import os
import threading

from tracewhy.capture.startup import given_environment
from tracewhy.lsp.commands import go_to_start
from tracewhy.lsp.explain import Status, alone
from tracewhy.lsp.server import Server
from tracewhy.lsp.state.explanation import Explanation, track_files
from tracewhy.model import TracewhyError
from tracewhy.render import causes


async def experiment(server: Server, _: object) -> None:
    shown = server.shown
    if not server.abilities.is_trusted:
        raise TracewhyError("This runs the project's code, so it needs a trusted workspace.")
    if not (shown and server.abilities.can_rerun(shown)):
        raise TracewhyError("Run the failing command in a terminal and explain it first; that command is then rerun.")
    status = Status("running the command")
    await alone(server, _experiment(server, shown, status), status)


async def _experiment(server: Server, shown: Explanation, status: Status) -> None:
    from tracewhy.experiment.conduct import run_and_experiment
    from tracewhy.experiment.request import Request

    assert shown.run
    # The command reads the saved files, so the ranking does too.
    workspace, unwanted = await server.read(shown.folder.snapshot, {}), threading.Event()
    variables = workspace.environment.activated(given_environment())
    shell = (variables.get("COMSPEC", "cmd"), "/c") if os.name == "nt" else (variables.get("SHELL", "/bin/sh"), "-c")
    folder = shown.run.folder or workspace.root
    request = Request([*shell, shown.run.command], folder, variables, progress=status.update, cancelled=unwanted.is_set)
    shown.ranking = True
    server.publish()
    try:
        report = await asyncio.wrap_future(server.ranker.submit(run_and_experiment, request, workspace))
    finally:
        unwanted.set()
        shown.ranking = False
        server.publish()
    tested = server.new_explanation(shown.key, shown.label, shown.folder, workspace)
    tested.stories, tested.run, tested.digest = tuple(causes.stories(report)), shown.run, shown.digest
    tested.ranking = False
    tested.track(await server.read(track_files, report, workspace))
    server.add(tested)
    go_to_start(server, tested)
