"""Hand the tests that pytest, unittest or Django has collected to the server; or record a command that has none."""

from __future__ import annotations

import atexit
import os
import sys

from _tracewhy_guard import Guard
from _tracewhy_serve import Server, note_drivers, report
from _tracewhy_trace import StartUp, Tracer
from _tracewhy_watch import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_WANTED = [name for name in os.environ.get("TRACEWHY_TRIAL_TESTS", "").split("\n") if name]
_SPARE_BYTES = 4 << 30
_NEIGHBOURS = 60


def install() -> None:
    guard = Guard()
    if os.environ.get("TRACEWHY_TRIAL_EDITED"):
        guard.enforce(_SPARE_BYTES)
    atexit.register(note_drivers, guard)
    if _WANTED:
        runners = _Runners(guard)
        after_import({"_pytest.config": runners.join_pytest, "unittest.runner": runners.join_unittest})
    elif os.environ.get("TRACEWHY_TRIAL_RECORD"):
        tracer = Tracer(in_detail=True)
        atexit.register(_report_trace, guard, tracer)
        tracer.start()


def _report_trace(guard: Guard, tracer: Tracer) -> None:
    guard.is_paused = True
    report(tracer.stop())


class _Runners:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._start_up = StartUp() if os.environ.get("TRACEWHY_TRIAL_RECORD") else None
        self._error: BaseException | None = None
        self._has_passed = False
        self._compared: tuple[object, object] | None = None

    def _serve(self, tests: dict[str, Any], run: Any, after_fork: Callable[[], None] = lambda: None) -> None:
        del os.environ["TRACEWHY_TRIAL_TESTS"]  # a runner that a test starts is left alone
        names = list(tests)
        failing = [names.index(name) for name in _WANTED if name in tests]
        others = [n for n in range(len(names)) if n not in failing and failing]
        nearest = sorted(others, key=lambda n: min(abs(n - own) for own in failing))[:_NEIGHBOURS]
        greeting = {
            "failing": [names[n] for n in failing],
            "neighbours": [names[n] for n in nearest],
            "started": self._start_up.stop() if self._start_up else [],
        }
        Server(self._guard, tests, run, after_fork).serve(greeting)

    def join_unittest(self, module: Any) -> None:
        """Django's runner comes here too, once it has set up its databases."""
        original = module.TextTestRunner.run

        def run(runner: Any, suite: Any) -> Any:
            import unittest

            module.TextTestRunner.run = original
            if "TRACEWHY_TRIAL_TESTS" not in os.environ:
                return original(runner, suite)
            tests = {test.id(): test for test in _flat(suite)}
            if tests.keys() <= {*_WANTED}:  # the command named them, and so left out their neighbours
                classes = dict.fromkeys(map(type, tests.values()))
                tests = {t.id(): t for c in classes for t in _flat(unittest.TestLoader().loadTestsFromTestCase(c))}
            self._serve(tests, _unittest_runner())
            return unittest.TestResult()

        module.TextTestRunner.run = run

    def join_pytest(self, module: Any) -> None:
        plugin = sys.modules["_tracewhy"] = type(sys)("_tracewhy")
        vars(plugin)["pytest_addoption"] = lambda pluginmanager: self._register(pluginmanager)
        module.default_plugins += (plugin.__name__,)

    def _register(self, pluginmanager: Any) -> None:
        if "TRACEWHY_TRIAL_TESTS" in os.environ:
            pluginmanager.register(self, "tracewhy-trials")

    def pytest_configure(self, config: Any) -> None:
        """Collect the files of the failing tests, whole, and run them here and as cheaply as possible."""
        vars(config.option).update(dist="no", tx=[], numprocesses=0, tbstyle="no", maxfail=0, usepdb=False)
        vars(config.option).update(
            lf=False, stepwise=False, reruns=0, no_cov=True, verbose=min(config.option.verbose, 0)
        )
        if "not " not in config.option.keyword:
            config.option.keyword = ""
        files = list(dict.fromkeys(name.partition("::")[0] for name in _WANTED))
        if all(map(os.path.isfile, files)):
            config.args = files

    def pytest_runtestloop(self, session: Any) -> bool:
        def name_of(item: Any) -> str:
            path = os.path.relpath(getattr(item, "path", None) or str(item.fspath))
            printed = "::".join([path.replace(os.sep, "/"), *item.nodeid.split("::")[1:]])
            fitting = (name for name in _WANTED if f"/{printed}".endswith((f"/{name}", f"::{name.replace('.', '::')}")))
            return next(fitting, printed)

        def capture_anew() -> None:  # the forks would share one file
            if capture := session.config.pluginmanager.getplugin("capturemanager"):
                capture.stop_global_capturing()
                capture.start_global_capturing()
                capture.suspend_global_capture()

        self._serve({name_of(item): item for item in session.items}, self._run_item, capture_anew)
        return True

    def _run_item(self, item: Any, following: Any) -> BaseException | bool:
        self._error, self._has_passed, self._compared = None, False, None
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"  # writing it takes longer than most tests
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return self._error or self._has_passed

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._has_passed = not report.failed and (self._has_passed or (report.passed and report.when == "call"))
        if report.failed and self._error is None:
            self._error = AssertionError()  # until the real one is known

    def pytest_exception_interact(self, call: Any) -> None:
        if call.excinfo is not None and (self._error is None or self._error.__traceback__ is None):
            self._error = call.excinfo.value
            vars(self._error)["tracewhy_compared"] = self._compared

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = (left, right) if op == "==" else None

    for _hook in (pytest_configure, pytest_runtestloop):
        vars(_hook)["pytest_impl"] = {"tryfirst": True}
    del _hook


def _unittest_runner() -> Callable[[Any, Any], BaseException | bool]:
    import unittest

    class Result(unittest.TestResult):
        error: BaseException | None = None

        def _exc_info_to_string(self, raised: Any, test: Any) -> str:
            self.error = self.error or raised[1]
            return ""

    result = Result()
    # As within one long suite, so that a class is set up once for its tests and torn down when another follows.
    vars(result)["_testRunEntered"] = True

    def run(test: Any, following: Any) -> BaseException | bool:
        result.error, skipped, ran = None, len(result.skipped) + len(result.expectedFailures), result.testsRun
        vars(result)["_testRunEntered"] = following is not None
        unittest.TestSuite([test]).run(result)
        is_skipped = len(result.skipped) + len(result.expectedFailures) > skipped or result.testsRun == ran
        return False if is_skipped and result.wasSuccessful() else result.error or not is_skipped

    return run


def _flat(suite: Any) -> Iterator[Any]:
    for member in suite:
        yield from _flat(member) if hasattr(member, "addTest") else [member]
