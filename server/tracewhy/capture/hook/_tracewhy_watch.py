"""Hear of each exception that the program reports: uncaught, logged, in a thread or in a pytest test."""

import atexit
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_SYS = vars(sys)


def watch(record, measure):
    # type: (Any, Any) -> None
    """`record` takes each exception, and `measure` takes pytest's plugin manager. Either may be None."""
    watchers = {"_pytest.config": lambda module: _watch_pytest(module, record, measure)}  # type: dict[str, Any]
    if record:
        # Reading this at exit leaves sys.excepthook to the program.
        atexit.register(lambda: record(_SYS.get("last_value"), _SYS.get("last_traceback")))
        watchers["traceback"] = lambda module: _watch_traceback(module, record)
        watchers["threading"] = lambda module: _watch_threading(module, record)
    after_import(watchers)


def after_import(watchers):
    # type: (dict[str, Callable[[Any], None]]) -> None
    """Give each module to its watcher, as soon as the program has imported it."""
    if sys.version_info >= (3, 5):
        for name in [name for name in watchers if name in sys.modules]:
            _patch(watchers.pop(name), sys.modules[name])
        sys.meta_path.insert(0, _AfterImport(watchers))


def _watch_traceback(module, record):
    # type: (Any, Any) -> None
    """Whatever logs or prints a caught exception builds a TracebackException."""
    original = module.TracebackException.__init__

    def __init__(self, *args, **kwargs):
        # type: (object, *Any, **Any) -> None
        if len(args) >= 3 and kwargs.get("_seen") is None:
            record(args[1], args[2])
        original(self, *args, **kwargs)

    vars(__init__)["__wrapped__"] = original  # keeps its signature for `inspect` and `mock`
    module.TracebackException.__init__ = __init__


def _watch_threading(module, record):
    # type: (Any, Any) -> None
    original, arguments = module.excepthook, module.ExceptHookArgs

    def excepthook(args):
        # type: (Any) -> None
        if type(args) is arguments:
            record(args.exc_value, args.exc_traceback)
        original(args)

    module.excepthook = module.__excepthook__ = excepthook


def _watch_pytest(module, record, measure):
    # type: (Any, Any, Any) -> None
    def pytest_exception_interact(node, call):
        # type: (Any, Any) -> None
        if record and call.excinfo is not None:
            record(call.excinfo.value, call.excinfo.tb, node.nodeid)

    def pytest_addoption(pluginmanager):
        # type: (Any) -> None
        if measure:  # the earliest hook, so that what conftest.py imports is measured
            measure(pluginmanager)

    plugin = sys.modules["_tracewhy"] = type(sys)("_tracewhy")
    vars(plugin).update(pytest_exception_interact=pytest_exception_interact, pytest_addoption=pytest_addoption)
    # PYTEST_PLUGINS would also reach a pytest that cannot import the plugin (tox, python -I), and stop it.
    module.default_plugins += (plugin.__name__,)


def _patch(watcher, module):
    # type: (Callable[[Any], None], ModuleType) -> None
    try:
        watcher(module)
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
        finders = sys.meta_path[[finder is self for finder in sys.meta_path].index(True) + 1 :]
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
