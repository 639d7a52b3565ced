"""`tracewhy explain`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from tracewhy.cli.inputs import open_project, project_root, read_report
from tracewhy.cli.outputs import format_report
from tracewhy.cli.streams import write
from tracewhy.model import Report, TracewhyError


def run(args: argparse.Namespace) -> int:
    root = project_root(args.root)
    coverage = Path(args.coverage).absolute() if args.coverage else None
    if coverage and not coverage.is_file():
        raise TracewhyError(f"--coverage {args.coverage} is not a file")
    with open_project(root, args.python) as project:
        project.list_ahead()
        from tracewhy import pipeline

        parsed = _read_core(args) if args.core or args.executable else read_report(args.file, clipboard=args.clipboard)
        pipeline.load()
        workspace = project.snapshot()
        report = pipeline.rank(pipeline.locate(parsed, workspace), workspace, since=args.since, coverage=coverage)
        if args.format == "markdown":
            from tracewhy.workspace.secrets import with_secrets

            report = with_secrets(report, workspace)
    write(sys.stdout, format_report(report, root, sys.stdout, format=args.format, color=args.color))
    return 0 if report.failures or report.suspects else 1


def _read_core(args: argparse.Namespace) -> Report:
    from tracewhy.capture.core_file import read_core

    if not (args.core and args.executable):
        raise TracewhyError("--core and --executable go together")
    if args.file or args.clipboard:
        raise TracewhyError("--core is the input; it cannot be combined with a FILE or --clipboard")
    return read_core(Path(args.core), Path(args.executable))
