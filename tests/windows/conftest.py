"""These tests need the Windows build of Python. `bash .ci/windows` runs them under wine."""

import os

collect_ignore_glob = [] if os.name == "nt" else ["test_*.py"]
