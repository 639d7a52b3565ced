"""Each program runs alone and under `tracewhy run`, and must not be able to tell."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys

import pytest
from cli_support import PATIENCE_SECONDS, PYTHON, TRACEWHY, environment, json_report, other_pythons, tracewhy

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and signals")

RUN = [*TRACEWHY, "run"]
BOTH_WAYS = ([], [*RUN, "--"])


def observed(command, cwd, env=None):
    """What a shell would see, without the explanation that follows the program's own stderr."""
    done = subprocess.run(
        command, cwd=cwd, env=env or environment(), input=b"typed\n", capture_output=True, timeout=PATIENCE_SECONDS
    )
    return (
        done.stdout,
        done.stderr.partition(b"\n--- tracewhy")[0].partition(b"tracewhy: ")[0],
        as_shell(done.returncode),
    )


def as_shell(status):
    return 128 - status if status < 0 else status


SHELL_LINES = {
    "input": "{run} cat",
    "both streams in order": "{run} sh -c 'for n in 1 2 3; do echo out$n; echo err$n >&2; done' 2>&1",
    "status": "{run} sh -c 'echo no >&2; exit 42'",
    "arguments": "{run} printf '[%s]' '' 'a b' -- --root '*' \"$(printf '\\377')\"",
    "closed stdout": "{run} sh -c 'echo lost || echo refused >&2' >&-",
    "closed stderr": "{run} sh -c 'echo lost >&2 || echo refused; exit 3' 2>&-",
    "closed stdin": "{run} sh -c 'cat || echo refused' <&-",
    "all closed": "{run} sh -c 'exit 5' <&- >&- 2>&-",
    "closed stderr and no stdout": "{run} echo quiet >/dev/null 2>&-",
    "stdout closed early": "mkfifo go; {run} sh -c 'echo a; exec >&-; cat go >&2' | (cat; echo ended >go); rm go",
    "a further descriptor": "{run} sh -c 'echo three >&3' 3>&1",
    "no descriptor of ours": "{run} ls /dev/fd/",
    "appending": "echo one >log; {run} echo two >>log; cat log",
    "no #! line": "echo 'echo $0 \"$1\"; exit 4' >script; chmod +x script; {run} ./script 'a b'",
    "no #! line, on the PATH": "echo 'echo ran' >script; chmod +x script; PATH=$PWD:$PATH {run} script",
    "umask and limits": "umask 027; ulimit -n 200; {run} sh -c 'umask; ulimit -n; pwd'",
    "an ignored signal": "trap '' HUP; {run} sh -c 'kill -HUP $$; echo survived'",
}


@pytest.mark.parametrize("line", SHELL_LINES.values(), ids=SHELL_LINES)
def test_shell_lines(tmp_path, line):
    alone, under_run = (observed(["sh", "-c", line.format(run=shlex.join(run))], tmp_path) for run in BOTH_WAYS)
    assert alone == under_run
    assert alone[2] != 127


@pytest.mark.parametrize(
    "locale", [{}, {"LANG": "C"}, {"LC_CTYPE": "C"}, {"LC_CTYPE": "C.UTF-8"}, {"LC_ALL": "C"}], ids=str
)
def test_the_environment_differs_only_by_the_hook(tmp_path, locale):
    given = {"PATH": os.environ["PATH"], "EMPTY": "", "RAW": os.fsdecode(b"\xff"), **locale}
    alone, plain, hooked = (
        set(observed([*run, "env"], tmp_path, given)[0].splitlines())
        for run in ([], [*RUN, "--no-locals", "--"], [*RUN, "--"])
    )
    assert plain == alone
    assert {line.partition(b"=")[0] for line in hooked ^ alone} == {b"PYTHONPATH", b"TRACEWHY_LOCALS_FILE"}


PROGRAMS = {
    "everything is patched": """
import builtins, os, posixpath, sys, traceback
calls = []
def spy(owner, name):
    real = getattr(owner, name)
    def spying(*args, **options):
        calls.append(name)
        return real(*args, **options)
    setattr(owner, name, spying)
def fail(data):
    try:
        data["missing"]
    except KeyError:
        for name in "open repr len compile exec vars getattr issubclass zip id next __import__".split():
            spy(builtins, name)
        for name in "open write close fstat stat getcwd getpid".split():
            spy(os, name)
        spy(posixpath, "join")
        traceback.TracebackException(*sys.exc_info(), lookup_lines=False)
fail({"a": [1, "two"]})
print(calls)
""",
    "objects die on time": """
import logging, weakref
class Held: pass
def inner(held):
    return 1 / 0
def steps():
    held = Held()
    reference = weakref.ref(held)
    try:
        inner(held)
    except ZeroDivisionError:
        logging.exception("failed")
    held = None
    print(reference())
    yield
list(steps())
""",
    "locals() stays as it was": """
import logging
def main():
    first = 1
    seen = locals()
    first = second = 2
    try:
        1 / 0
    except ZeroDivisionError:
        logging.exception("failed")
    print(sorted(seen), seen["first"])
main()
""",
    "a debugger's variables survive": """
import sys, traceback
def debugger(frame, event, raised):
    if event == "exception" and frame.f_code.co_name == "main":
        traceback.TracebackException(*raised)
    return debugger
def main():
    kept = "kept"
    try:
        1 / 0
    except ZeroDivisionError:
        print(kept)
sys.settrace(debugger)
main()
""",
    "none of its code is called": """
import datetime, logging, pathlib, types
calls = []
def noting(name, base):
    def method(*args):
        calls.append(name)
        return getattr(base, name)(*args)
    return method
def noisy(base, *names, kind=type):
    names += ("__getattribute__", "__repr__", "__str__", "__eq__")
    return kind("Noisy", (base,), dict({name: noting(name, base) for name in names}, __hash__=base.__hash__))
Meta = noisy(type)
Error = noisy(Exception, kind=Meta)
Error.__bool__ = lambda self: calls.append("bool") or True
pathlib.PurePath.as_posix = noting("__str__", pathlib.PurePath)
def fail(thing, mapping, items, text, module, kind, moment, path):
    raise Error(thing) from Error("cause")
try:
    fail(
        noisy(object, kind=Meta)(), noisy(dict, "items", "__len__", "__iter__")(a=1), noisy(list, "__iter__")([1]),
        noisy(str)("x"), noisy(types.ModuleType)("lazy"), Error,
        datetime.datetime(2020, 1, 1, tzinfo=noisy(datetime.tzinfo)()), pathlib.PurePath("a"),
    )
except Exception:
    logging.getLogger().addHandler(logging.FileHandler("log", encoding="utf-8"))
    logging.exception("failed")
print(calls)
""",
    "its imports are its own": """
import sys
print(sorted(set(sys.modules) - {"atexit"}), sys.path, sys.excepthook is sys.__excepthook__)
import inspect, traceback
print(inspect.signature(traceback.TracebackException))
""",
    "a thread fails, and then the program": """
import threading
thread = threading.Thread(target=lambda: {}[b"key"])
thread.start()
thread.join()
[][0]
""",
}


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
@pytest.mark.parametrize("python", [pytest.param(PYTHON, id="ours"), *other_pythons()[2:]])
def test_python_programs(tmp_path, python, program):
    (tmp_path / "app.py").write_text(program)
    command = [python, "-bb", "-W", "error", "-X", "warn_default_encoding", "app.py"]
    alone, under_run = (observed([*run, *command], tmp_path) for run in BOTH_WAYS)
    assert alone == under_run
    assert alone[0] or b"IndexError" in alone[1]


def test_values_are_still_recorded_while_everything_is_patched(project):
    root = project("""
        --- app.py
        import datetime, fractions, logging, pathlib, types, uuid
        from unittest.mock import patch
        def fail(path, key, share, day, box):
            return box.size / 0
        with patch("os.write"), patch("os.open"), patch("builtins.repr"):
            try:
                fail(pathlib.PurePosixPath("/srv", "a"), uuid.UUID(int=1), fractions.Fraction(1, 3), datetime.date(2020, 1, 2), types.SimpleNamespace(size=2))
            except ZeroDivisionError:
                logging.exception("failed")
    """)
    frame = json_report("run", "--", PYTHON, "app.py", cwd=root)["failures"][0]["errors"][0]["frames"][0]
    assert [entry["value"] for entry in frame["printed"]["values"]] == [
        "PurePosixPath('/srv/a')",
        "UUID('00000000-0000-0000-0000-000000000001')",
        "Fraction(1, 3)",
        "datetime.date(2020, 1, 2)",
        "<SimpleNamespace object>",
        "2",
    ]


def test_recording_coverage_calls_nothing_that_a_test_has_patched(project):
    root = project("""
        --- late.py
        def work():
            return 1
        --- test_late.py
        import pathlib
        from unittest.mock import patch
        def test_work():
            path = pathlib.Path("late.py").absolute()
            code = compile(path.read_text(), str(path), "exec")
            with patch("os.lstat") as lstat, patch("os.path.realpath") as realpath:
                exec(code, {})
            assert not lstat.called and not realpath.called
    """)
    assert tracewhy("run", "--coverage", "--", PYTHON, "-m", "pytest", cwd=root).returncode == 0


def test_the_users_coverage_report_lists_nothing_of_ours(project):
    root = project("--- app.py\nimport logging\ntry:\n    1 / 0\nexcept Exception:\n    logging.exception('x')\n")
    line = f"{PYTHON} -m coverage run app.py 2>/dev/null; {PYTHON} -m coverage report"
    alone, under_run = (observed([*run, "sh", "-c", line], root) for run in BOTH_WAYS)
    assert alone == under_run
    assert b"app.py" in alone[0]


LISTENER = """
import contextlib, os, signal, sys
if sys.argv[1:]:
    with contextlib.suppress(PermissionError):
        os.setpgid(0, 0)
heard = {signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT, signal.SIGUSR1, signal.SIGALRM, signal.SIGWINCH}
signal.pthread_sigmask(signal.SIG_BLOCK, heard | {signal.SIGUSR2})
print("ready", flush=True)
while (number := signal.sigwait(heard | {signal.SIGUSR2})) in heard:
    print(signal.Signals(number).name, flush=True)
print("pending", signal.sigpending())
"""


@pytest.mark.parametrize("own_group", [[], ["own group"]], ids=["", "leading its own group"])
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_each_signal_arrives_once(tmp_path, send, own_group):
    def heard(run):
        command = [*run, PYTHON, "-c", LISTENER, *own_group]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as process:
            lines = [process.stdout.readline()]
            for name in ("SIGINT", "SIGHUP", "SIGTERM", "SIGQUIT", "SIGUSR1", "SIGALRM", "SIGWINCH", "SIGINT"):
                getattr(os, send)(process.pid, getattr(signal, name))
                lines.append(process.stdout.readline())
            process.send_signal(signal.SIGUSR2)
            return [*lines, *process.stdout], process.wait()

    alone, under_run = map(heard, BOTH_WAYS)
    assert alone == under_run
    assert len(alone[0]) == 10


def test_killing_tracewhy_kills_the_program(tmp_path):
    os.mkfifo(tmp_path / "alive")
    command = [*RUN, "--", "sh", "-c", "echo ready; exec sleep 1000 >alive"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, env=environment(TMPDIR=str(tmp_path))
    ) as process:
        process.stdout.readline()
        with open(tmp_path / "alive") as alive:
            process.kill()
            assert alive.read() == ""


def test_the_status_survives_a_parent_that_ignores_its_children(tmp_path):
    command = [*RUN, "--", "sh", "-c", "exit 9"]
    done = subprocess.run(command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert done.returncode == 9


def test_a_reader_that_has_left_fails_the_first_write(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with contextlib.closing(os.fdopen(writer)):
        statuses = [subprocess.run([*run, "echo", "lost"], stdout=writer, cwd=tmp_path).returncode for run in BOTH_WAYS]
    assert list(map(as_shell, statuses)) == [128 + signal.SIGPIPE] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        (
            "run -- sh -c 'echo a; sleep 0.1; echo b; touch finished' >/dev/full",
            1,
            "cannot write the output of sh: No space",
        ),
        ("run -- sh -c 'touch finished; echo a; exit 7' >/dev/full", 7, "No space left"),
        ("run -- sh -c 'touch finished; exit 7' 2>/dev/full", 7, ""),
        ("run --format json -- touch finished >/dev/full", 1, "cannot write to stdout: No space"),
        ("explain >/dev/full 3>finished", 2, "cannot write to stdout: No space"),
        ("explain >&- 3>finished", 2, "cannot write to stdout: it is not open"),
    ],
)
def test_output_that_cannot_be_written_is_a_failure(tmp_path, line, status, complaint):
    command = f"{shlex.join(TRACEWHY)} {line}"
    done = subprocess.run(command, shell=True, cwd=tmp_path, input="it broke", capture_output=True, text=True)
    assert (done.returncode, (tmp_path / "finished").exists()) == (status, True)
    assert complaint in done.stderr
    assert "Traceback" not in done.stderr


def test_a_program_for_another_machine_is_not_read_as_a_script(tmp_path):
    (tmp_path / "program").write_bytes(b"\x7fELF\0\0\0\ntouch ran\n")
    (tmp_path / "program").chmod(0o755)
    done = tracewhy("run", "--", "./program", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "ran").exists()) == (126, False)
