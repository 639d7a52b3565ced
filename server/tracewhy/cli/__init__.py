"""The command line reads arguments and input, calls the pipeline and prints. It holds no analysis.

Each verb is a module with `run(args) -> int`, imported only when asked for, so that `--help` costs next to nothing.
"""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from tracewhy.cli.arguments import parse_arguments

BAD_INPUT = 2
INTERNAL_ERROR = 70
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a trace may hold what the console cannot encode
    try:
        status = _run_verb(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has left (`| head`); without this, Python complains when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except Exception as error:
        return report_error(error)
    return status


def _run_verb(args: argparse.Namespace) -> int:
    status: int = import_module(f"tracewhy.cli.{args.verb.replace('-', '_')}").run(args)
    return status


def report_error(error: Exception) -> int:
    import traceback

    from tracewhy.model import TracewhyError
    from tracewhy.render.text import printable

    if isinstance(error, TracewhyError):
        print(f"tracewhy: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    print(printable("".join(traceback.format_exception(error))), end="", file=sys.stderr)
    print("tracewhy: this is a bug in tracewhy; please report it with the text above", file=sys.stderr)
    return INTERNAL_ERROR
