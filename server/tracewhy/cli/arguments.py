"""The flags of every verb. Keep the imports light: `--help` pays for each of them."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Sequence

from tracewhy.version import __version__

_EXAMPLES = """\
examples:
  tracewhy run -- python app.py      run a command and explain its failure
  tracewhy explain crash.log         explain a saved trace, log or bug report
  pytest 2>&1 | tracewhy explain     or one from a pipe
"""


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tracewhy",
        description="A stack trace says where a program died. tracewhy says where to fix it, and why.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tracewhy {__version__}")
    verbs = parser.add_subparsers(dest="verb", title="commands", metavar="COMMAND")
    for name, purpose, add_flags in (
        ("explain", "say where to fix the failure in a trace, log or bug report", _explain),
        ("run", "run a command and explain its failures", _run),
        ("context", "pack a failure and its code for a language model", _context),
        ("trace-error", "resolve each frame of a trace, as `fallow trace-error` does", _trace_error),
        ("bisect", "find the commit that introduced a failure", _bisect),
        ("lsp", "start the language server on stdio", _lsp),
        ("mcp", "start the MCP server on stdio", _mcp),
    ):
        description = f"{purpose[0].upper()}{purpose[1:]}."
        add_flags(verbs.add_parser(name, help=purpose, description=description, allow_abbrev=False))
    if argv and argv[0] not in verbs.choices and (argv[0] == "-" or os.path.isfile(argv[0])):
        parser.error(f"name a command first, as in `tracewhy explain {argv[0]}`")
    args = parser.parse_args(_verb_first(list(argv)))
    if args.verb is None:
        parser.exit(2, parser.format_help())
    if "command" in args:
        args.command = args.command[1:] if args.command[:1] == ["--"] else args.command
        if not args.command:
            verbs.choices[args.verb].error("name a command to run after `--`")
    if args.verb == "run" and not args.experiment and (args.budget or args.allow_services):
        verbs.choices["run"].error("--budget and --allow-services need --experiment")
    return args


def _verb_first(argv: list[str]) -> list[str]:
    """`trace-error` takes its flags before the verb too."""
    if argv and argv[0].startswith("-") and "trace-error" in argv:
        argv.remove("trace-error")
        return ["trace-error", *argv]
    return argv


def _add_input(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help="the text to read; `-` or nothing for stdin")
    source.add_argument("--clipboard", action="store_true", help="read the clipboard")


def _add_root(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--root", metavar="DIR", help="the project (default: the one that holds the current folder)")


def _add_python(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--python", metavar="PATH", help="the Python or environment whose libraries to read; never run")


def _add_format(parser: argparse.ArgumentParser, *more: str) -> None:
    formats = ("human", "json", "markdown", "quickfix", *more)
    parser.add_argument("--format", choices=formats, default="human", help="how to print the report (default: human)")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto", help="default: auto")


def _add_command(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND...", help="the command to run")


def _add_services(parser: argparse.ArgumentParser) -> None:
    purpose = "let an experiment edit code that uses a database or service"
    parser.add_argument("--allow-services", action="store_true", help=purpose)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text)


def _explain(parser: argparse.ArgumentParser) -> None:
    _add_input(parser)
    _add_root(parser)
    _add_python(parser)
    _add_format(parser)
    parser.add_argument("--since", metavar="REV", help="favour what changed since this revision")
    parser.add_argument("--coverage", metavar="FILE", help="coverage.py, LCOV or Cobertura data to use as evidence")
    parser.add_argument("--core", metavar="FILE", help="read a core file through gdb")
    parser.add_argument("--executable", metavar="FILE", help="the program that dumped the core")
    parser.epilog = "Exits 0 if a failure was read or a suspect named, 1 if neither, 2 on bad usage or input."


def _run(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    _add_root(parser)
    _add_python(parser)
    _add_format(parser, "context")
    parser.add_argument("--no-locals", action="store_true", help="do not capture the locals of failing Python frames")
    parser.add_argument("--coverage", action="store_true", help="record which pytest tests run which lines")
    parser.add_argument("--experiment", action="store_true", help="rerun what failed in a copy, and try edits there")
    parser.add_argument("--budget", metavar="SECONDS", type=_seconds, help="for the experiment (default: 20)")
    _add_services(parser)
    _add_command(parser)
    parser.epilog = "Exits as the command does. With a --format other than human, stdout holds only the report."


def _context(parser: argparse.ArgumentParser) -> None:
    _add_input(parser)
    _add_root(parser)
    _add_python(parser)
    parser.add_argument("--format", choices=("markdown", "xml", "json"), default="markdown", help="default: markdown")
    parser.add_argument("--budget", metavar="TOKENS", type=int, default=8000, help="default: 8000; 0 for no limit")
    parser.add_argument("-r", "--related", action="store_true", help="add imported files, breadth first")
    parser.add_argument("--depth", metavar="N", type=int, help="follow imports this far; implies --related")
    parser.add_argument("--whole-files", action="store_true", help="pack files rather than functions")
    parser.epilog = "Exits 0 if a failure was read or a suspect named, 1 if neither, 2 on bad usage or input."


def _trace_error(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the trace, from the root; `-` or nothing for stdin")
    parser.add_argument("-r", "--root", metavar="DIR", help="the project (default: the current folder)")
    parser.add_argument("-c", "--config", metavar="FILE", help="must exist; otherwise ignored")
    parser.add_argument("-f", "--format", "--output", metavar="human|json", help="default: $FALLOW_FORMAT, or human")
    parser.add_argument("--pretty", action="store_true", help="indent the JSON")
    parser.add_argument("-q", "--quiet", action="store_true", help="leave out the closing summary")
    parser.add_argument("-o", "--output-file", metavar="PATH", help="write the report to a file")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    parser.add_argument("--threads", metavar="N", type=int, help="ignored")
    # fallow's global flags that a shared wrapper script may pass, and that do not change which frames are read.
    for flag in ("--production", "--no-production", "--allow-remote-extends", "--performance", "--explain"):
        parser.add_argument(flag, action="store_true", help=argparse.SUPPRESS)
    for flags in (("-w", "--workspace"), ("--max-file-size",), ("--changed-since", "--base")):
        parser.add_argument(*flags, help=argparse.SUPPRESS)
    parser.epilog = "Exits 0 for any input that it could read, 2 on bad usage or input."


def _bisect(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --good REV [options] -- COMMAND..."
    parser.add_argument("--good", metavar="REV", required=True, help="a revision where the command passes")
    parser.add_argument("--bad", metavar="REV", default="HEAD", help="a revision where it fails (default: HEAD)")
    parser.add_argument("--timeout", metavar="SECONDS", type=float, help="skip a commit that takes longer")
    _add_root(parser)
    _add_format(parser)
    _add_command(parser)
    parser.epilog = "Exits 0 if one commit is to blame, 1 if skipped commits leave several, 2 on bad usage."


def _lsp(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted because editors pass it")


def _mcp(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--allow-run", action="store_true", help="offer the tool that runs a command and tries edits")
    _add_services(parser)
    parser.epilog = "Needs the `mcp` extra."
