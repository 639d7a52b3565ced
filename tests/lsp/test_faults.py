import asyncio
import json
import os
import random
import select
import subprocess
import sys
from pathlib import Path

import pytest
from lsp.driver import GATED_SERVER, crash, until, uri
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcRequestCancelled


async def test_frames_come_before_ranking_which_can_be_stopped_or_superseded(editor, shop, tmp_path):
    gate, billing, trace = tmp_path / "gate", shop / "billing.py", crash(shop)
    gate.touch()
    await editor.start(shop, gate=gate)

    def running():
        """The token of the progress that has begun and not ended."""
        return next((token for token, seen in editor.client.progress_reports.items() if len(seen) == 1), None)

    by_request = editor.explain(trace, msg_id="first")
    (frame,) = await until(lambda: editor.marks(billing))
    assert frame.message == "KeyError: 'price'"
    assert await editor.lenses(billing) == []
    await until(running)
    editor.client.cancel_request(types.CancelParams("first"))
    with pytest.raises(JsonRpcRequestCancelled):
        await by_request

    await until(lambda: not running())
    by_progress = asyncio.ensure_future(editor.run("tracewhy.explain", trace))
    token = await until(running)
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    with pytest.raises(JsonRpcRequestCancelled):
        await by_progress

    older, newer = editor.explain(trace.replace("KeyError", "OlderError")), editor.explain(trace)
    with pytest.raises(JsonRpcRequestCancelled):
        await older
    gate.unlink()
    assert (await newer).suspects
    assert all(mark.message.startswith("Suspect") and "Older" not in mark.message for mark in editor.marks())


async def test_a_burst_answers_every_request_and_ends_in_the_right_state(editor, shop):
    await editor.start(shop)
    orders, trace, chance = shop / "orders.py", crash(shop), random.Random(7)
    text = editor.open(orders)
    asked = []
    for number in range(150):
        editor.change(orders, "\n" * chance.randrange(5) + text)
        asked += [editor.explain(trace, msg_id=number), editor.hover(orders, types.Position(4, 52))]
        if chance.random() < 0.4:
            editor.client.cancel_request(types.CancelParams(chance.randrange(number + 1)))
        if chance.random() < 0.2:
            await asyncio.sleep(0.02)
    last = editor.explain(trace)
    editor.change(orders, "\n" * 20 + text)

    async with asyncio.timeout(60):
        answers = await asyncio.gather(*asked, return_exceptions=True)
    assert {type(each) for each in answers if isinstance(each, Exception)} == {JsonRpcRequestCancelled}
    assert (await last).suspects
    await until(lambda: editor.marks(orders)[0].range.start.line == 23)


async def test_bad_requests_get_a_reason_and_lose_nothing(editor, shop, monkeypatch):
    await editor.start(shop)
    with pytest.raises(JsonRpcInvalidParams, match="Explain one first"):
        await editor.run("tracewhy.nextSuspect")
    await editor.explain(crash(shop))
    marks = editor.marks()

    for params, reason in [
        ({}, "Give the failure"),
        ([], "Give the failure"),
        ({"text": 3}, "`text` has the wrong type"),
        ({"uri": uri(shop / "absent.log")}, "not a file"),
    ]:
        with pytest.raises(JsonRpcInvalidParams, match=reason):
            await editor.request("tracewhy/explain", params)
    with pytest.raises(JsonRpcInvalidParams, match="There is no command"):
        await editor.run("tracewhy.absent")
    with monkeypatch.context() as untyped, pytest.raises(JsonRpcInvalidParams, match="do not fit"):
        untyped.setattr(editor.client.protocol, "get_message_type", lambda _: None)
        await editor.request(types.TEXT_DOCUMENT_HOVER, {"position": "here"})
    assert (await editor.explain("")).suspects == []

    assert editor.marks() == marks != []


async def test_requests_out_of_turn_are_refused(editor, shop):
    await editor.client.start_io(sys.executable, "-m", "tracewhy", "lsp")
    editor.open(shop / "billing.py", "an early notification is dropped")
    hello = types.InitializeParams(types.ClientCapabilities(), root_uri=uri(shop))
    with pytest.raises(JsonRpcException) as early:
        await editor.explain(crash(shop))
    assert early.value.code == -32002
    await editor.client.initialize_session(hello)
    with pytest.raises(JsonRpcInvalidRequest):
        await editor.request(types.INITIALIZE, hello)
    assert (await editor.explain(crash(shop))).suspects
    await editor.request(types.SHUTDOWN, None)
    with pytest.raises(JsonRpcInvalidRequest):
        await editor.explain(crash(shop))
    editor.client.exit(None)
    await until(lambda: editor.client.stopped)


async def test_a_client_that_takes_no_markdown_gets_a_plain_hover(editor, shop):
    await editor.start(shop, markdown=False)
    await editor.explain(crash(shop))
    where = types.TextDocumentIdentifier(uri(shop / "orders.py"))
    params = types.HoverParams(where, editor.marks(shop / "orders.py")[0].range.start)
    contents = (await editor.client.text_document_hover_async(params)).contents
    assert contents.kind == types.MarkupKind.PlainText
    assert contents.value.startswith("Suspect 1 of")
    assert "load_items" in contents.value
    assert not any(markup in contents.value for markup in ("**", "`", "](", "\\"))


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX pipes and signals")
@pytest.mark.parametrize("how", ["its pipe closes", "its process dies", "it terminates the server"])
def test_nothing_is_left_behind_when_the_editor_vanishes_during_ranking(how, shop, tmp_path):
    gate, scratch = tmp_path / "gate", tmp_path / "scratch"
    gate.touch()
    scratch.mkdir()
    editor = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    server = subprocess.Popen(
        [sys.executable, "-c", GATED_SERVER, str(gate), "ranking"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
    )

    def exchange(method, params, reply):
        body = json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        seen = b""
        while reply not in seen:
            assert select.select([server.stdout], [], [], 30)[0]
            seen += (chunk := server.stdout.read(65536))
            assert chunk

    with editor, server:
        try:
            exchange("initialize", {"processId": editor.pid, "rootUri": uri(shop), "capabilities": {}}, b"serverInfo")
            exchange("tracewhy/explain", {"text": crash(shop)}, b"publishDiagnostics")
            exchange("workspace/executeCommand", {"command": "tracewhy.showReport"}, b"showMessage")
            assert list(Path(scratch).glob("*/*.md"))
            # The server looks for its editor once a second, and must have seen it alive.
            with pytest.raises(subprocess.TimeoutExpired):
                server.wait(1.2 if how == "its process dies" else 0)
            {
                "its pipe closes": server.stdin.close,
                "its process dies": lambda: (editor.kill(), editor.wait()),
                "it terminates the server": server.terminate,
            }[how]()
            server.wait(20)
            with pytest.raises(ProcessLookupError):
                os.killpg(server.pid, 0)
            assert not list(scratch.iterdir())
            assert b"Traceback" not in server.stderr.read()
        finally:
            server.kill()
            editor.kill()
