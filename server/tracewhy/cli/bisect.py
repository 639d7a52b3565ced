"""`tracewhy bisect`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import asdict, replace

from tracewhy.capture.bisect import bisect
from tracewhy.cli.inputs import project_root
from tracewhy.cli.outputs import format_report
from tracewhy.cli.streams import say, write
from tracewhy.model import Commit, TracewhyError
from tracewhy.render.text import one_line


def run(args: argparse.Namespace) -> int:
    if args.timeout is not None and not args.timeout > 0:
        raise TracewhyError("--timeout must be more than 0 seconds")
    root = project_root(args.root)
    found = bisect(root, args.command, good=args.good, bad=args.bad, timeout=args.timeout, say=say)
    certain = len(found.commits) == 1
    lead = "First bad commit:" if certain else "Commits that could not be tested leave the first bad one among:"
    commits = [_described(commit) for commit in found.commits]
    notices = [f"Files and lines are those of {found.commits[0].id[:10]}."]
    if args.format == "markdown":
        notices.insert(0, f"{lead} {'; '.join(commits)}")
    else:
        separator = " " if certain else "\n  "
        write(sys.stdout if args.format == "human" else sys.stderr, f"\n{lead}{separator}{separator.join(commits)}\n\n")
    report = replace(found.report, notices=(*notices, *found.report.notices))
    extra = {"first_bad_commits": [asdict(commit) for commit in found.commits]}
    write(sys.stdout, format_report(report, root, sys.stdout, format=args.format, color=args.color, json_fields=extra))
    return 0 if certain else 1


def _described(commit: Commit) -> str:
    return one_line(f"{commit.id[:10]} {commit.subject} ({commit.author}, {commit.date[:10]})")
