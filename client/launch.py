"""Starts the server that the extension carries. With `--check`, only says whether this Python can run it.

Old Pythons must be able to read this far, to say that they are too old.
"""

import os
import sys

bundle = os.path.dirname(os.path.abspath(__file__))
version = ".".join(map(str, sys.version_info[:2]))
compiled = os.path.join(bundle, "python" + version)
if not os.path.isdir(compiled):
    sys.exit("the extension has no libraries for Python " + version)
sys.path += [compiled, os.path.join(bundle, "common")]

if "--check" in sys.argv:
    # This fails on PyPy, a free-threaded build or another processor.
    import tree_sitter  # noqa: F401
else:
    from tracewhy.lsp import serve

    serve()
