"""One explanation from request to marks: frames at once, suspects when ranked, commits last."""

from __future__ import annotations

import asyncio
import itertools
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from tracewhy import pipeline
from tracewhy.lsp.explanation import Explanation, track_files
from tracewhy.lsp.folders import Folder, Located, locate_in_best
from tracewhy.lsp.question import Question
from tracewhy.lsp.server import Server
from tracewhy.lsp.tracking import TrackedFile
from tracewhy.model import Location, Report, Suspect

PROGRESS_DELAY_SECONDS = 0.2

_ids = itertools.count(1)


async def explain(server: Server, question: Question) -> Explanation:
    """Supersede the explanation in progress. Its request is answered as cancelled."""
    server.stop_explaining()
    work = server.spawn(_explain(server, question))
    server.explaining = work
    if server.supports("window.work_done_progress"):
        server.spawn(_show_progress(server, work))
    try:
        await asyncio.wait([work])
    finally:
        work.cancel()
    if work.cancelled():
        raise JsonRpcRequestCancelled("The explanation was stopped, or a newer one took its place.")
    return work.result()


async def _explain(server: Server, question: Question) -> Explanation:
    folders = server.folders.current(question.near)
    located, files = await server.read(_locate, question, folders, server.documents.texts())
    explanation = Explanation(
        id=next(_ids),
        key=question.key,
        label=question.label,
        folder=located.folder,
        workspace=located.workspace,
        report=located.report,
        files=files,
        documents=server.documents,
        codec=server.workspace.position_codec,
    )
    explanation.catch_up()
    if located.report.failures:
        server.add(explanation)
    unwanted = threading.Event()
    try:
        explanation.report, files = await asyncio.wrap_future(server.ranker.submit(_rank, located, unwanted))
        explanation.files = files | explanation.files
        explanation.catch_up()
    finally:
        unwanted.set()
        explanation.ranking = False
        # Text that says nothing leaves the previous explanation in place.
        if explanation.report.suspects and not located.report.failures:
            server.add(explanation)
        elif explanation in server.recent:
            server.publish()
    find_last_commits(server, explanation, explanation.report.suspects[:1])
    return explanation


def _locate(
    question: Question, folders: Sequence[Folder], texts: Mapping[Path, str]
) -> tuple[Located, dict[str, TrackedFile]]:
    located = locate_in_best(question.read(), folders, texts)
    return located, track_files(located.report, located.workspace)


def _rank(located: Located, unwanted: threading.Event) -> tuple[Report, dict[str, TrackedFile]]:
    report = pipeline.rank(located.report, located.workspace, cancelled=unwanted.is_set)
    return report, track_files(report, located.workspace)


def find_last_commits(server: Server, explanation: Explanation, suspects: Iterable[Suspect]) -> None:
    """Blame can take a second a line, so it runs in the background, and only for suspects that may be hovered."""

    def blame(location: Location) -> None:
        if server.shown is explanation:
            explanation.commits[location] = explanation.workspace.history.last_commit(location.file, location.line)
        else:
            del explanation.commits[location]

    for suspect in suspects:
        if not suspect.last_commit and suspect.location not in explanation.commits:
            explanation.commits[suspect.location] = None
            server.historian.submit(blame, suspect.location)


async def _show_progress(server: Server, work: asyncio.Task[Explanation]) -> None:
    await asyncio.wait([work], timeout=PROGRESS_DELAY_SECONDS)
    if work.done():
        return
    progress, token = server.work_done_progress, f"tracewhy-{next(_ids)}"
    with suppress(JsonRpcException):
        await progress.create_async(token)
        progress.tokens[token].add_done_callback(lambda _: work.cancel())
        progress.begin(token, types.WorkDoneProgressBegin("Tracewhy", cancellable=True, message="ranking suspects"))
        await asyncio.wait([work])
        progress.end(token, types.WorkDoneProgressEnd())
