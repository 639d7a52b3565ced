"""Runs at the start of each Python that a tracewhy command starts, because this folder is on its PYTHONPATH.

That Python is the user's, from 2.7 on, so this folder keeps to the syntax that all of them share, with types in
comments. It must not change what the program does. So every helper is loaded now and binds all that it calls, before
a test can patch anything, and none stays in `sys.modules`, where a fake file system would find and patch it.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))
_BUILTINS = sys.modules[len.__module__]


def _load(name, folder=_HERE):
    # type: (str, str) -> Any
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(pair for pair in vars(_BUILTINS).items() if not pair[0].startswith("_"))
    vars(module)["_itself"] = module  # Python 2 empties a module that nothing refers to
    with open(os.path.join(folder, name + ".py"), "rb") as source:
        # With no real file name, the user's coverage report does not list it.
        exec(compile(source.read(), "<tracewhy>", "exec"), vars(module))
    return module


def _install(setting):
    # type: (Any) -> None
    if setting("TRACEWHY_CONSOLE_MARK") and sys.version_info >= (3, 6):
        _load("_tracewhy_console").restore_encoding(setting("TRACEWHY_CONSOLE_MARK"))
    if setting("TRACEWHY_COVERAGE_FOLDER") or setting("TRACEWHY_WORKTREE"):
        _load("_tracewhy_paths")
    record = None
    if setting("TRACEWHY_LOCALS_FILE"):
        _load("_tracewhy_values")
        record = _load("_tracewhy_locals").record
    measure = _load("_tracewhy_pytest").measure if setting("TRACEWHY_COVERAGE_FOLDER") else None
    if record or measure:
        _load("_tracewhy_watch").watch(record, measure)
    if setting("TRACEWHY_WORKTREE"):
        _load("_tracewhy_worktree").redirect(setting("TRACEWHY_CHECKOUT"), setting("TRACEWHY_WORKTREE"))
    if setting("TRACEWHY_TRIAL_HOOK") and sys.version_info >= (3, 8):
        for name in ("values", "watch"):
            _load("_tracewhy_" + name)
        for name in ("guard", "trace", "patch", "serve", "runners"):
            last = _load("_tracewhy_" + name, setting("TRACEWHY_TRIAL_HOOK"))
        last.install()
    for name in [name for name in sys.modules if name.startswith("_tracewhy_")]:
        del sys.modules[name]


if __name__ == "sitecustomize":
    _itself = sys.modules.pop("sitecustomize")
    sys.path[:] = [entry for entry in sys.path if os.path.normcase(os.path.abspath(entry)) != os.path.normcase(_HERE)]
    sys.path_importer_cache.pop(_HERE, None)
    _install(os.environ.get)
    # The user's own takes our place. If there is none, `site` expects this ImportError.
    __import__("sitecustomize")
