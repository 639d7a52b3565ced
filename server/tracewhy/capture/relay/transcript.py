"""What a command printed on one stream, in bounded memory: its end, and earlier stretches that hint at a failure."""

from __future__ import annotations

import threading
import time

_TAIL_BYTES = 4 << 20
_EARLIER_BYTES = 4 << 20
_BLOCK_BYTES = 256 << 10
_HINTS = (b"Traceback", b"rror", b"xception", b"panic", b"  at ", b"\tat ", b"FAIL", b"ERROR")

_QUIET_SECONDS = 0.4
_PATIENCE_SECONDS = 2.0
_PAUSE_SECONDS = 0.02  # a trace is written in one burst, so a pause this long is not inside one


class Transcript:
    """Written by the thread that relays, read by the one that explains."""

    def __init__(self) -> None:
        self.bytes_omitted = 0
        self._lock = threading.Lock()
        self._earlier = bytearray()
        self._tail = bytearray()
        self._previous_block_hinted = False
        self._news = bytearray()
        self._news_before_pause = 0
        self._first_news_at = self._last_news_at = 0.0

    def add(self, data: bytes) -> None:
        now = time.monotonic()
        with self._lock:
            self._tail += data
            if len(self._tail) > _TAIL_BYTES:
                self._retire_block()
            if not self._news:
                self._first_news_at = now
            if now - self._last_news_at > _PAUSE_SECONDS:
                self._news_before_pause = len(self._news)
            self._last_news_at = now
            if len(self._news) < _TAIL_BYTES:
                self._news += data

    def _retire_block(self) -> None:
        end = self._tail.rfind(b"\n", 0, _BLOCK_BYTES) + 1 or _BLOCK_BYTES
        block = self._tail[:end]
        del self._tail[:end]
        has_room = len(self._earlier) < _EARLIER_BYTES
        hinted = has_room and _hints_at_failure(block)
        if hinted or (has_room and self._previous_block_hinted):  # a trace may run on into the next block
            self._earlier += block
        else:
            self.bytes_omitted += end
        self._previous_block_hinted = hinted

    def text(self) -> bytes:
        with self._lock:
            return bytes(self._earlier + self._tail)

    def take_news(self) -> bytes:
        """What was printed since the last call, once it has settled, and only if it may hold a failure."""
        now = time.monotonic()
        with self._lock:
            if now - self._last_news_at >= _QUIET_SECONDS:
                end = len(self._news)
            elif now - self._first_news_at >= _PATIENCE_SECONDS or len(self._news) >= _TAIL_BYTES:
                end = self._news_before_pause or self._news.rfind(b"\n") + 1 or len(self._news)
            else:
                return b""
            news = bytes(self._news[:end])
            del self._news[:end]
            self._news_before_pause, self._first_news_at = 0, now
        return news if _hints_at_failure(news) else b""


def _hints_at_failure(data: bytes | bytearray) -> bool:
    return any(hint in data for hint in _HINTS)
