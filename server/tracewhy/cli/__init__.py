"""The command line reads arguments and input, calls the pipeline and prints. It holds no analysis.

Each verb is a module with `run(args) -> int`, imported only when asked for, so that `--help` costs next to nothing.
"""

from __future__ import annotations

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from tracewhy.cli.arguments import parse_arguments
from tracewhy.cli.streams import prepare_streams, say

BAD_INPUT = 2
INTERNAL_ERROR = 70
INTERRUPTED = 130
BROKEN_PIPE = 141

# Nearly all that these verbs make lives until they end, so collecting garbage often, and again at exit, only costs.
_BRIEF_VERBS = ("explain", "context", "trace-error")


def main(argv: Sequence[str] | None = None) -> int:
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    if args.verb in _BRIEF_VERBS:
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        status: int = import_module(f"tracewhy.cli.{args.verb.replace('-', '_')}").run(args)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return BROKEN_PIPE
    except Exception as error:
        return report_error(error)
    return status


def report_error(error: Exception) -> int:
    import traceback

    from tracewhy.model import TracewhyError

    if isinstance(error, TracewhyError):
        say(f"tracewhy: {error}")
        return BAD_INPUT
    say("".join(traceback.format_exception(error)).rstrip())
    say("tracewhy: this is a bug in tracewhy; please report it with the text above")
    return INTERNAL_ERROR
