"""`tracewhy context`."""

from __future__ import annotations

import argparse
import sys

from tracewhy import context, pipeline
from tracewhy.cli.inputs import open_project, project_root, read_report
from tracewhy.cli.streams import write


def run(args: argparse.Namespace) -> int:
    context.check_options(args.budget, args.depth)
    root = project_root(args.root)
    parsed = read_report(args.file, clipboard=args.clipboard)
    with open_project(root, args.python) as project:
        workspace = project.snapshot()
        report = pipeline.rank(pipeline.locate(parsed, workspace), workspace)
        pack = context.render(
            report,
            workspace,
            format=args.format,
            budget=args.budget,
            related=args.related,
            depth=args.depth,
            whole_files=args.whole_files,
        )
    write(sys.stdout, pack)
    return 0 if report.failures or report.suspects else 1
