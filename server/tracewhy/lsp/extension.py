"""The `tracewhy/internal/` methods. They serve our own extension, which ships with its server, and may change."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from tracewhy.lsp.commands import go_to_start
from tracewhy.lsp.display import fixes, links, words
from tracewhy.lsp.display.report_file import NOTHING_SHOWN
from tracewhy.lsp.display.tree import Node, tree
from tracewhy.lsp.explain import choose, rank
from tracewhy.lsp.question import question, read_run
from tracewhy.lsp.server import Server
from tracewhy.lsp.state.explanation import Explanation, placed_frames
from tracewhy.lsp.state.folders import Folder, locate_in_best
from tracewhy.lsp.state.outcome import Outcome
from tracewhy.model import Report, TracewhyError
from tracewhy.parse import parse
from tracewhy.render import markdown
from tracewhy.text.sentences import count
from tracewhy.workspace.secrets import with_secrets


async def scan(server: Server, params: dict[str, Any]) -> dict[str, Any]:
    """Say whether a text holds a failure and where its links are, without showing anything."""
    found = await server.read(links.scan, params["text"], server.folders.current(), server.documents.texts())
    return {
        "title": _short_title(found.report),
        "frames": [
            {
                "range": link_range(server, found, link.at),
                "uri": link.uri,
                "file": words.plain(link.location.file),
                "line": link.location.line,
                "printedFile": link.frame.printed.file,
                "printedLine": link.frame.printed.line,
            }
            for link in found.frames
        ],
        "errors": [link_range(server, found, at) for at in found.errors],
    }


def _short_title(report: Report) -> str | None:
    if not report.failures:
        return None
    if (tests := sum(failure.test is not None for failure in report.failures)) > 1:
        return count(tests + report.failures_omitted, "failed test")
    return words.inert(words.error_name(report.failures[0].errors[0]) or words.title(report), 40)


def link_range(server: Server, found: links.Scan, at: links.Stretch) -> types.Range:
    span = types.Range(types.Position(at.line, at.start), types.Position(at.line, at.end))
    return server.workspace.position_codec.range_to_client_units(found.lines, span)


async def finished(server: Server, params: dict[str, Any]) -> dict[str, Any]:
    """Take away what a command that has ended shows to be mended, and say whether it has a failure to offer."""
    await server.restored.wait()
    run, folders = read_run(params["run"]), server.folders.current(params["run"].get("cwd"))
    assert run is not None
    outcome = Outcome(run, params["status"], params["text"], await server.read(parse, params["text"]))
    for each in server.recent:
        if each.key == run.key:
            each.digest = ""  # the new output may read the same, but it comes from today's code
    mended = [each for each in server.recent if not each.ranking and _drop_mended(each, outcome)]
    if mended:
        server.remove(lambda explanation: not explanation.stories)
    last, here = server.offered, run.folder
    is_moot = bool(last and here and not outcome.left_of(last.report, last.run.key, last.run.folder or here, here))
    is_failure = bool(outcome.report.failures if outcome.status else outcome.errors)
    if is_failure and not outcome.status:
        is_failure = not outcome.has_passed_tests and await _leads_into_project(server, outcome.report, folders)
    server.offered = outcome if is_failure else None if is_moot else last
    title = _short_title(outcome.report) if is_failure else None
    return {"title": title, "passed": outcome.is_success and not is_failure, "isOfferMoot": is_moot}


async def _leads_into_project(server: Server, report: Report, folders: list[Folder]) -> bool:
    """A command that succeeded may only have shown somebody else's traceback."""
    if not folders:
        return False
    located = await server.read(locate_in_best, report, folders, server.documents.texts())
    return any(any(placed_frames(failure)) for failure in located.report.failures)


def _drop_mended(explanation: Explanation, outcome: Outcome) -> bool:
    before, root = explanation.stories, explanation.folder.root
    folder = explanation.run.folder if explanation.run and explanation.run.folder else root
    for story in before:
        if (left := outcome.left_of(story, explanation.key, folder, root)) is not story:
            explanation.retell(story, [left] if left else [])
    return explanation.stories is not before


def nodes(server: Server, params: dict[str, Any]) -> list[Node]:
    return next((tree(explanation) for explanation in server.recent if explanation.id == params["id"]), [])


async def select(server: Server, params: dict[str, Any]) -> None:
    for explanation in [each for each in server.recent if each.id == params["id"]]:
        await choose(server, explanation, params.get("cause", explanation.chosen))
        explanation.visited = params.get("rank") or explanation.visited
        if params.get("go") and explanation is server.shown:
            go_to_start(server, explanation)


def fix(server: Server, params: dict[str, Any]) -> dict[str, Any]:
    """The edit behind a link or an action, as of now, and the command to run again if that was asked for."""
    shown = server.shown
    if shown and (shown.id, shown.chosen) == (params["id"], params["cause"]):
        for ranked in shown.suspects():
            if ranked.rank == params["rank"] and (edit := fixes.edit_for(shown, ranked)):
                run = shown.run if params.get("rerun") and server.abilities.can_rerun(shown) else None
                return {"edit": edit, "rerun": run and {"line": run.command, "cwd": run.folder and str(run.folder)}}
    raise TracewhyError("That fix no longer fits: its line has changed, or another failure is shown.")


async def answer(server: Server, params: dict[str, Any]) -> str:
    """For an assistant: the masked report or context pack, of a question or of what is shown. It shows nothing."""
    from tracewhy import context

    await server.restored.wait()
    wants_context = params["form"] == "context"
    if params.get("question"):
        asked = question(server, params["question"])
        folders, texts = server.folders.current(asked.near), server.documents.texts()
        located = await server.read(lambda: locate_in_best(asked.read(), folders, texts))
        report, workspace = await rank(server, located.report, located.workspace), located.workspace
    elif shown := server.shown:
        report, workspace = shown.report if wants_context else shown.whole, shown.workspace
    else:
        raise TracewhyError(NOTHING_SHOWN)
    if wants_context:
        budget = params.get("budget", context.DEFAULT_BUDGET)
        return await server.read(lambda: context.render(report, workspace, budget=budget))
    return await server.read(lambda: markdown.render(with_secrets(report, workspace)))


def cancel(server: Server, _: object) -> None:
    server.stop_explaining()
