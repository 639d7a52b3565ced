"""How long the first `tracewhy explain` ever takes on small applications.

    python -m benchmarks.app_speed FOLDER [--environments DIR] [--peer CHECKOUT]

FOLDER holds application cases, as `benchmarks/bugs/apps.py` describes them. Each gets an empty cache.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.bugs.apps import APPS, load_apps, open_app
from benchmarks.explain_speed import seconds, show
from benchmarks.versions import add_peer_option, versions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--environments", type=Path, metavar="DIR", help="holds each app's environment, by its name")
    add_peer_option(parser)
    args = parser.parse_args()
    timings, measured = defaultdict(list), versions(args.peer)
    for bug in (bug for bug in load_apps(args.folder) if bug.set == APPS):
        with open_app(bug, args.environments) as workspace, tempfile.TemporaryDirectory() as cache:
            trace = args.folder / "cases" / f"{bug.id}.txt"
            variables = {"VIRTUAL_ENV": str(args.environments / bug.record["app"])} if args.environments else {}
            for version in measured:
                spent = seconds(version, workspace.root, trace, Path(cache), variables)
                timings["first run ever", version.name].append(spent)
    show(timings)


if __name__ == "__main__":
    main()
