"""One explanation from request to marks: frames at once, suspects when ranked, commits last."""

from __future__ import annotations

import asyncio
import gc
import itertools
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from tracewhy import pipeline
from tracewhy.lsp.display import words
from tracewhy.lsp.lookups import look_up
from tracewhy.lsp.question import Question
from tracewhy.lsp.server import Server
from tracewhy.lsp.state.explanation import Explanation, track_files
from tracewhy.lsp.state.folders import Folder, Located, locate_in_best
from tracewhy.lsp.state.repeats import stories_repeated
from tracewhy.lsp.state.tracking import TrackedFile
from tracewhy.model import Failure, Report
from tracewhy.rank.causes import is_warning
from tracewhy.render import causes
from tracewhy.workspace import Workspace

T = TypeVar("T")

PROGRESS_DELAY_SECONDS = 0.2

_ANSWERED_SECONDS = 0.05  # by then the answer has gone out
_tokens = itertools.count(1)


@dataclass(slots=True)
class Status:
    """What the progress indicator says. A worker thread may update it."""

    message: str
    percentage: int | None = None

    def update(self, share: float, message: str) -> None:
        self.message, self.percentage = message, int(100 * share)


async def explain(server: Server, question: Question) -> tuple[Explanation, Report]:
    """With the report of all its causes. It supersedes the explanation in progress."""
    return await alone(server, _explain(server, question))


async def choose(server: Server, explanation: Explanation, cause: int) -> None:
    """Show one cause. Failures that were left out of the ranking get theirs now."""
    explanation.choose(cause)
    server.show(explanation)
    if explanation.can_rank:
        await alone(server, _rank_chosen(server, explanation))
    look_up(server, explanation, explanation.report.suspects[:1])


async def rank(server: Server, report: Report, workspace: Workspace) -> Report:
    """On the one ranking thread, which is told to stop when the caller is cancelled."""
    unwanted = threading.Event()
    gc.disable()  # a ranking makes many objects, and collecting them meanwhile would take a quarter of its time
    try:
        return await asyncio.wrap_future(
            server.ranker.submit(pipeline.rank, report, workspace, cancelled=unwanted.is_set)
        )
    finally:
        unwanted.set()
        asyncio.get_running_loop().call_later(_ANSWERED_SECONDS, gc.enable)


async def alone(server: Server, coroutine: Coroutine[Any, Any, T], status: Status | None = None) -> T:
    """Stop the work in progress and do this, with a progress indicator that can cancel it."""
    server.stop_explaining()
    work = server.spawn(coroutine)
    server.explaining = work
    if server.supports("window.work_done_progress"):
        server.spawn(_show_progress(server, work, status or Status("ranking suspects")))
    try:
        await asyncio.wait([work])
    finally:
        work.cancel()
    if work.cancelled():
        raise JsonRpcRequestCancelled("The explanation was stopped, or a newer one took its place.")
    return work.result()


async def _explain(server: Server, question: Question) -> tuple[Explanation, Report]:
    await server.restored.wait()
    earlier = next((each for each in server.recent if each.key == question.key), None)
    if earlier and question.run and await _answer_from(server, earlier, question):
        return earlier, earlier.whole
    folders = server.folders.current(question.near)
    located, files, focus = await server.read(_locate, question, folders, server.documents.texts())
    explanation = server.new_explanation(question.key, question.label, located.folder, located.workspace)
    explanation.stories, explanation.run, explanation.digest = (located.report,), question.run, question.digest
    explanation.track(files)
    if located.report.failures:
        server.add(explanation)
    report = await _rank_chosen(server, explanation, focus)
    # Text that says nothing leaves the previous explanation in place.
    if report.suspects and not report.failures:
        server.add(explanation)
    if focus and explanation.can_rank:
        await _rank_chosen(server, explanation, focus)
    look_up(server, explanation, explanation.report.suspects[:1])
    return explanation, report


async def _answer_from(server: Server, earlier: Explanation, question: Question) -> bool:
    """For a second click in one run's output, or a rerun that brings nothing new: the code may be mended by now."""
    focus, rerun = await server.read(lambda: (question.focus(), question.read()))
    if earlier.ranking or earlier.is_restored or not any(story.summary for story in earlier.stories):
        return False
    if earlier.digest != question.digest:
        if not (stories := stories_repeated(earlier, rerun)):
            return False
        earlier.stories, earlier.chosen, earlier.visited = stories, 0, 0
    if focus and earlier.cause_of(focus) < 0:
        return False
    earlier.run, earlier.digest, earlier.label = question.run, question.digest, question.label
    earlier.choose(earlier.cause_of(focus))
    server.add(earlier)
    if earlier.can_rank:
        await _rank_chosen(server, earlier)
    return True


def _locate(
    question: Question, folders: Sequence[Folder], texts: Mapping[Path, str]
) -> tuple[Located, dict[str, TrackedFile], Failure | None]:
    parsed, focus = question.read(), question.focus()
    if focus and parsed.failures_omitted and all(each.fingerprint != focus.fingerprint for each in parsed.failures):
        parsed = replace(parsed, failures=(*parsed.failures, focus), failures_omitted=parsed.failures_omitted - 1)
    located = locate_in_best(parsed, folders, texts)
    return located, track_files(located.report, located.workspace), focus


async def _rank_chosen(server: Server, explanation: Explanation, focus: Failure | None = None) -> Report:
    """Put the causes of the chosen story in its place."""
    story, workspace, with_warnings = explanation.report, explanation.workspace, bool(focus and is_warning(focus))
    if not explanation.ranking:
        explanation.ranking = True
        server.publish()

    async def tell(report: Report) -> None:
        explanation.track(await server.read(track_files, report, workspace))
        explanation.retell(story, causes.stories(report, with_warnings=with_warnings))
        if (cause := explanation.cause_of(focus)) >= 0:
            explanation.choose(cause)

    try:
        quick = await server.read(workspace.without_jedi)
        report = await rank(server, story, quick)
        if quick.was_jedi_missed:  # it can take seconds, so what is known without it is shown meanwhile
            unranked = explanation.stories, explanation.chosen
            await tell(report)
            server.publish_marks()
            try:
                report = await rank(server, story, workspace)
            finally:
                explanation.stories, explanation.chosen = unranked
        await tell(report)
    finally:
        explanation.ranking = False
        if explanation in server.recent:
            server.publish()
    return report


async def _show_progress(server: Server, work: asyncio.Task[Any], status: Status) -> None:
    await asyncio.wait([work], timeout=PROGRESS_DELAY_SECONDS)
    if work.done():
        return
    progress, token = server.work_done_progress, f"tracewhy-{next(_tokens)}"
    with suppress(JsonRpcException):
        await progress.create_async(token)
        progress.tokens[token].add_done_callback(lambda _: work.cancel())
        progress.begin(token, types.WorkDoneProgressBegin("Tracewhy", cancellable=True, message=status.message))
        while not (await asyncio.wait([work], timeout=PROGRESS_DELAY_SECONDS))[0]:
            if status.percentage is not None:
                message = words.inert(status.message)
                progress.report(token, types.WorkDoneProgressReport(message=message, percentage=status.percentage))
        progress.end(token, types.WorkDoneProgressEnd())
