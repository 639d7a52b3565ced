"""Runs at the start of each Python that a tracewhy command starts, because this folder is on its PYTHONPATH.

That Python is the user's, from 2.7 on, so this folder keeps to the syntax that all of them share, with types in
comments. It must not change what the program does: it imports nothing that could shadow a module of theirs,
and loads its helpers on first use.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType, TracebackType
    from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))
_LOCALS_FILE = os.environ.get("TRACEWHY_LOCALS_FILE")
_COVERAGE_FOLDER = os.environ.get("TRACEWHY_COVERAGE_FOLDER")
_WORKTREE = os.environ.get("TRACEWHY_WORKTREE")


def load(name):
    # type: (str) -> ModuleType
    if name not in sys.modules:
        module = type(sys)(name)
        module.__file__ = os.path.join(_HERE, name + ".py")
        with open(module.__file__) as source:
            exec(compile(source.read(), module.__file__, "exec"), module.__dict__)
        sys.modules[name] = module
    return sys.modules[name]


def record(error, traceback, test=None):
    # type: (BaseException | None, TracebackType | None, str | None) -> None
    try:
        if _LOCALS_FILE and traceback is not None and isinstance(error, Exception):
            load("_tracewhy_locals").record(_LOCALS_FILE, error, traceback, test)
    except Exception:
        pass  # the printed trace is still there to explain


def _record_uncaught():
    # type: () -> None
    # Reading this at exit leaves sys.excepthook to the program.
    record(getattr(sys, "last_value", None), getattr(sys, "last_traceback", None))


def _watch_traceback(module):
    # type: (Any) -> None
    """Whatever logs or prints a caught exception builds a TracebackException."""
    original = module.TracebackException.__init__

    def __init__(self, *args, **kwargs):
        # type: (object, *Any, **Any) -> None
        if len(args) >= 3 and kwargs.get("_seen") is None:
            record(args[1], args[2])
        original(self, *args, **kwargs)

    module.TracebackException.__init__ = __init__


def _watch_threading(module):
    # type: (Any) -> None
    original = module.excepthook

    def excepthook(args):
        # type: (Any) -> None
        record(args.exc_value, args.exc_traceback)
        original(args)

    module.excepthook = module.__excepthook__ = excepthook


def _watch_pytest(module):
    # type: (Any) -> None
    # PYTEST_PLUGINS would also reach a pytest that cannot import the plugin (tox, python -I), and stop it.
    module.default_plugins += (load("_tracewhy_pytest").__name__,)


def _patch(watch, module):
    # type: (Callable[[Any], None], ModuleType) -> None
    try:
        watch(module)
    except Exception:
        pass  # a version without that seam, or a module of the user's by the same name


class _AfterImport(object):
    """A finder that finds nothing itself, but patches some modules once the program has imported them."""

    def __init__(self, watchers):
        # type: (dict[str, Callable[[Any], None]]) -> None
        self._watchers = watchers

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, ModuleType | None) -> ModuleSpec | None
        if name not in self._watchers:
            return None
        finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in finders if hasattr(finder, "find_spec"))
        spec = next((spec for spec in specs if spec is not None), None)  # type: Any
        if spec is not None and type(spec.loader).__name__ == "SourceFileLoader":
            execute = spec.loader.exec_module

            def exec_module(module):
                # type: (ModuleType) -> None
                del spec.loader.exec_module
                execute(module)
                _patch(self._watchers[name], module)

            spec.loader.exec_module = exec_module
        return spec  # type: ignore[no-any-return]


def _install():
    # type: () -> None
    watchers = {}  # type: dict[str, Callable[[Any], None]]
    if _LOCALS_FILE:
        import atexit

        atexit.register(_record_uncaught)
        watchers.update(traceback=_watch_traceback, threading=_watch_threading)
    if _LOCALS_FILE or _COVERAGE_FOLDER:
        watchers["_pytest.config"] = _watch_pytest
    if watchers and sys.version_info >= (3, 5):
        for name in [name for name in watchers if name in sys.modules]:
            _patch(watchers.pop(name), sys.modules[name])
        sys.meta_path.insert(0, _AfterImport(watchers))
    if _WORKTREE:
        load("_tracewhy_worktree").redirect(os.environ["TRACEWHY_CHECKOUT"], _WORKTREE)


def _run_their_sitecustomize():
    # type: () -> None
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if "sitecustomize" not in str(error):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if __name__ == "sitecustomize":
    sys.modules["_tracewhy_hook"] = sys.modules[__name__]
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
    try:
        _run_their_sitecustomize()
    finally:
        _install()
