"""`tracewhy explain` with weights that were fitted without the repository, as the `--command` of a scorer.

    python benchmarks/bugs/held_out.py WORK INPUT ROOT

WORK is the folder of `python -m benchmarks.bugs`, and ROOT ends in OWNER/NAME.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    work, text, root = sys.argv[1:]
    os.environ["TRACEWHY_WEIGHTS"] = str(Path(work, "held-out", *Path(root).parts[-2:])) + ".json"
    os.execv(sys.executable, [sys.executable, "-m", "tracewhy", "explain", text, "--root", root, "--format", "json"])
