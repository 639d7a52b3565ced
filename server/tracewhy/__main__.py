import os
import sys

# `python -m` puts the current folder first on the path, where a project's own `json.py` would shadow ours and run.
if not sys.flags.safe_path and sys.path and sys.path[0] in ("", os.getcwd()):
    del sys.path[0]

from tracewhy.cli import main

sys.exit(main())
