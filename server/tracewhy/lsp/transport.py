"""Carries messages over stdio, and ends the process however the editor leaves."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, NoReturn, cast

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import JsonRPCProtocol

from tracewhy.lsp.server import Server

CLOSING_SECONDS = 2
WATCH_SECONDS = 1


def run_on_stdio(server: Server) -> NoReturn:
    _log_to_stderr()
    # Ranking holds the interpreter; at the default 5 ms a hover would wait that long at each of its hand-overs.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread: keep the protocol's many classes out of it.
    gc.freeze()
    gc.set_threshold(5_000, 2, 2)  # collecting more rarely than this doubles the memory
    incoming, outgoing = _take_stdio()
    server.protocol.set_writer(_Writer(outgoing, server.leaving.set))
    with suppress(KeyboardInterrupt):
        asyncio.new_event_loop().run_until_complete(_converse(server, incoming))
    closing = threading.Thread(target=server.close, daemon=True)
    closing.start()
    closing.join(CLOSING_SECONDS)
    # An ordinary exit would wait for workers that cannot be interrupted.
    os._exit(0 if server.was_shut_down else 1)


async def _converse(server: Server, incoming: BinaryIO) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform != "win32":
        for ending in (signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(ending, server.leaving.set)
        server.spawn(_watch_editor(server))

    def read() -> None:
        try:
            io_.run(threading.Event(), incoming, cast(JsonRPCProtocol, _Relay(server, loop)))
        finally:
            loop.call_soon_threadsafe(server.leaving.set)

    threading.Thread(target=read, name="reader", daemon=True).start()
    await server.leaving.wait()


async def _watch_editor(server: Server) -> None:
    """Leave when the editor dies while another process still holds our input open."""
    # An editor outside our container has a process id that we never see alive.
    seen_alive = False
    while not server.leaving.is_set():
        if server.process_id and _is_alive(server.process_id):
            seen_alive = True
        elif seen_alive:
            server.leaving.set()
        await asyncio.sleep(WATCH_SECONDS)


def _is_alive(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True


def _take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to private descriptors, out of reach of a stray `print` or a child process."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    # pygls logs every error response with a traceback, though most only mean "cancelled" or "bad input".
    handler.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException)))
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s", handlers=[handler])
    logging.getLogger("pygls").setLevel(logging.ERROR)


class _Relay:
    """Decodes on the reader thread and hands each whole message to the loop, in order."""

    def __init__(self, server: Server, loop: asyncio.AbstractEventLoop) -> None:
        self._server = server
        self._protocol = server.protocol
        self._loop = loop

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        return data

    def handle_message(self, data: dict[str, Any]) -> None:
        self._loop.call_soon_threadsafe(self._dispatch, data)

    def _dispatch(self, data: dict[str, Any]) -> None:
        # pygls would serve a request that is out of turn or leave it unanswered, as it would a malformed one.
        method = data.get("method") if isinstance(data, dict) else None
        refusal = self._out_of_turn(method)
        if refusal is None:
            try:
                message = self._protocol.structure_message(data)
            except JsonRpcException:
                refusal = JsonRpcInvalidParams(f"The parameters do not fit {method}.")
            else:
                self._protocol.handle_message(message)
        if refusal and method and "id" in data:
            self._protocol._send_data(types.ResponseErrorMessage(id=data["id"], error=refusal.to_response_error()))

    def _out_of_turn(self, method: object) -> JsonRpcException | None:
        if method in (None, types.EXIT):
            return None
        if self._server.was_shut_down:
            return JsonRpcInvalidRequest("The server has been shut down.")
        if method == types.INITIALIZE:
            return JsonRpcInvalidRequest("The server is initialized already.") if self._server.was_initialized else None
        if self._server.was_initialized:
            return None
        return JsonRpcException("Send initialize first.", types.ErrorCodes.ServerNotInitialized.value)


class _Writer:
    def __init__(self, stream: BinaryIO, on_broken: Callable[[], None]) -> None:
        self._stream = stream
        self._on_broken = on_broken

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError:
            self._on_broken()

    def close(self) -> None:
        self._on_broken()
