"""Carry a command's output to where it would have gone alone, and keep a transcript of it."""

import sys

if sys.platform == "win32":
    from tracewhy.capture.relay.windows import WindowsChannel as Channel
else:
    from tracewhy.capture.relay.posix import PosixChannel as Channel

__all__ = ["Channel"]
