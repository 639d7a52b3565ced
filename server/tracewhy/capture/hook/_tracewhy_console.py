"""On Windows, give a stream that would have been the console the console's encoding and buffering."""

import sys


def restore_encoding(mark):
    # type: (str) -> None
    """Our pipe has the mark waiting in it. A pipe or a file that the command made itself keeps its own encoding."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        for stream in (sys.stdout, sys.stderr):
            try:
                if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(stream.fileno()), len(mark))[0] == mark.encode():
                    stream.reconfigure(encoding="utf-8", errors=stream.errors, line_buffering=True)
            except (AttributeError, OSError, ValueError):
                pass  # closed, or not our pipe
