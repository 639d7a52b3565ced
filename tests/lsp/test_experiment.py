"""Rerun and Test the Suspects."""

import asyncio
import sys

import pytest
from lsp.driver import PATIENCE, shell
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

STOCK = """
--- stock.py
def left(had, sold):
    return had + sold
--- test_stock.py
import os, time
from stock import left

def test_left():
    while os.path.exists("wait"):
        open("waiting", "w").close()
        time.sleep(0.05)
    assert left(5, 2) == 3
"""


async def explained(editor, root, *, trusted=True):
    await editor.start(root, options={"view": True, "trusted": trusted, "python": sys.executable})
    await editor.explain_run(shell(root, "pytest"))


async def test_the_verified_edit_becomes_a_quick_fix(editor, project):
    await explained(editor, root := project(STOCK))
    await editor.request("tracewhy/internal/experiment", {})

    [mark] = editor.marks(root / "stock.py")
    titles = [action.title for action in await editor.actions(root / "stock.py", mark.range, ["quickfix"])]
    assert titles[0].startswith("Write ‘-’ for ‘+’") and titles[0].endswith("(verified)")
    assert "**Verified fix:**" in await editor.hover(root / "stock.py", mark.range.start)
    assert len(editor.recent) == 1


async def test_nothing_runs_in_an_untrusted_workspace(editor, project):
    await explained(editor, project(STOCK), trusted=False)
    assert not editor.recent[0].canRerun
    with pytest.raises(JsonRpcInvalidParams, match="trusted workspace"):
        await editor.request("tracewhy/internal/experiment", {})


async def test_cancelling_it_ends_the_command_and_keeps_the_explanation(editor, project):
    await explained(editor, root := project(STOCK))
    (root / "wait").touch()
    running = asyncio.ensure_future(editor.request("tracewhy/internal/experiment", {}))
    async with asyncio.timeout(PATIENCE):
        while not (root / "waiting").exists():
            await asyncio.sleep(0.05)
        editor.client.protocol.notify("tracewhy/internal/cancel", {})
        with pytest.raises(JsonRpcException, match="stopped"):
            await running
        while (root / "waiting").exists():
            (root / "waiting").unlink()
            await asyncio.sleep(0.5)
    assert [entry.ranking for entry in editor.recent] == [False]
