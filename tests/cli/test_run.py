import os
import re
import shutil
import signal
import subprocess
import urllib.error
import urllib.request

import pytest
from cli_support import PYTHON, TRACEWHY, environment, json_report, started, tracewhy

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")
both_ways = pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])

RULE = "--- tracewhy"
CRASH = """
--- app.py
def share(total, people):
    return total / people
print("starting")
share(10, 0)
--- test_app.py
def test_sum():
    assert sum([1, 1]) == 3
--- app.js
function greet(user) {
  return user.name;
}
greet();
"""


def python(code):
    return ("run", "--", PYTHON, "-c", code)


def test_streams_and_status_pass_through_untouched(tmp_path):
    code = "import sys; data = sys.stdin.buffer.read(); sys.stdout.buffer.write(data); sys.stderr.write('note')"
    data = bytes(range(256)) * 2000
    done = tracewhy(*python(code), cwd=tmp_path, input=data)
    assert (done.returncode, done.stdout, done.stderr) == (0, data, b"note")


def test_a_failure_with_no_trace_keeps_its_status(tmp_path):
    done = tracewhy(*python("raise SystemExit(7)"), cwd=tmp_path)
    assert done.returncode == 7
    assert "exited with status 7 and printed no trace" in done.stderr


@both_ways
@pytest.mark.parametrize(
    ("command", "place"),
    [
        ([PYTHON, "app.py"], "app.py:2 in share"),
        ([PYTHON, "-m", "pytest", "test_app.py"], "test_app.py:2 in test_sum"),
        (["node", "app.js"], "app.js:2 in greet"),
    ],
    ids=["script", "pytest", "node"],
)
def test_the_explanation_follows_the_failure(project, terminal, command, place):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    with started("run", "--color", "never", "--", *command, cwd=project(CRASH), terminal=terminal) as session:
        assert session.finish() == 1
    printed, explanation = session.text.split(RULE)
    assert "Error" in printed
    assert place in explanation


def test_a_warning_is_a_failure_only_when_it_is_raised(project):
    root = project("""
        --- app.py
        import warnings
        warnings.warn("old", DeprecationWarning)
        1 / 0
    """)
    for flags, expected in (([], "ZeroDivisionError"), (["-W", "error"], "DeprecationWarning")):
        failures = json_report("run", "--", PYTHON, *flags, "app.py", cwd=root)["failures"]
        assert [failure["errors"][0]["type"] for failure in failures] == [expected]


def test_other_formats_have_stdout_to_themselves(project):
    root = project(CRASH)
    assert (
        json_report("run", "--", PYTHON, "app.py", cwd=root)["failures"][0]["errors"][0]["type"] == "ZeroDivisionError"
    )
    done = tracewhy("run", "--format", "context", "--", PYTHON, "app.py", cwd=root)
    assert done.returncode == 1
    assert "starting\n" in done.stderr
    assert "def share(total, people):" in done.stdout


@both_ways
def test_a_server_is_explained_while_it_runs_and_each_failure_once(project, terminal):
    root = project("""
        --- site_app.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/price")
        def price():
            return {"tea": 2}["coffee"]
        @app.get("/share")
        def share():
            return str(1 / 0)
        app.run("127.0.0.1", 0)
    """)
    with started("run", "--color", "never", "--", PYTHON, "site_app.py", cwd=root, terminal=terminal) as session:
        session.expect("to quit")
        address = re.search(r"http://127.0.0.1:\d+", session.text)[0]

        def fail(path):
            with pytest.raises(urllib.error.HTTPError) as refusal:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + path)
            refusal.value.close()

        fail("/price")
        session.expect("at site_app.py:5 in price")
        fail("/price")
        fail("/share")
        session.expect("at site_app.py:8 in share")
        session.process.terminate()
        assert session.finish() == 128 + signal.SIGTERM
    assert session.text.count("    at site_app.py:5 in price") == 1


def test_the_program_has_the_terminal_and_its_size(tmp_path):
    code = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
print("terminals", [os.isatty(fd) for fd in range(3)], os.get_terminal_size().columns)
print("hello", input("name? "))
while os.get_terminal_size().columns != 70:
    signal.sigwait([signal.SIGWINCH])
"""
    import termios

    with started(*python(code), cwd=tmp_path, terminal=True) as session:
        session.expect("name? ")
        session.type("Ada\n")
        session.expect("hello Ada")
        termios.tcsetwinsize(session.reader, (30, 70))
        assert session.finish() == 0
    assert session.text == "terminals [True, True, True] 110\r\nname? Ada\r\nhello Ada\r\n"


def test_a_curses_program_gets_single_keys(tmp_path):
    pytest.importorskip("curses")
    code = "import curses; print('got', curses.wrapper(lambda screen: screen.addstr('ready') or screen.getkey()))"
    with started(*python(code), cwd=tmp_path, terminal=True) as session:
        session.expect("ready")
        session.type("q")
        session.expect("got q")
        assert session.finish() == 0


@pytest.mark.skipif(not shutil.which("less"), reason="needs less")
def test_a_pager_gets_its_keys_and_gives_the_keyboard_back(tmp_path):
    script = "echo page | less; printf 'name? '; read name; echo hello $name"
    with started("run", "--", "sh", "-c", script, cwd=tmp_path, terminal=True, LESS="") as session:
        session.expect("(END)")
        session.type("q")
        session.expect("name? ")
        session.type("Ada\n")
        assert session.finish() == 0
    assert "hello Ada" in session.text


@both_ways
def test_an_interrupt_reaches_the_program_once(tmp_path, terminal):
    code = """
import time
try:
    print("ready", flush=True)
    time.sleep(100)
except KeyboardInterrupt:
    time.sleep(0.4)
    print("cleaned up")
"""
    with started(*python(code), cwd=tmp_path, terminal=terminal) as session:
        session.expect("ready")
        session.type("\x03") if terminal else session.process.send_signal(signal.SIGINT)
        assert session.finish() == 0
    assert "cleaned up" in session.text


def test_an_interrupted_program_is_not_explained(tmp_path):
    with started(*python("import time; print('ready'); time.sleep(100)"), cwd=tmp_path, terminal=True) as session:
        session.expect("ready")
        session.type("\x03")
        assert session.finish() == -signal.SIGINT
    assert "tracewhy" not in session.text


def test_death_by_a_signal_is_named(tmp_path):
    done = tracewhy(*python("import os; os.kill(os.getpid(), 9)"), cwd=tmp_path)
    assert done.returncode == 137
    assert "was killed by SIGKILL" in done.stderr


@pytest.mark.parametrize(
    ("name", "status", "cause"), [("no-such-program", 127, "command not found"), ("./app.py", 126, "Permission denied")]
)
def test_a_command_that_cannot_start(project, name, status, cause):
    done = tracewhy("run", "--", name, cwd=project(CRASH))
    assert (done.returncode, done.stderr) == (status, f"tracewhy: cannot run {name}: {cause}\n")


def test_a_reader_that_leaves_stops_the_program(tmp_path):
    command = [*TRACEWHY, "run", "--", "yes"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"y\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal.SIGPIPE)


def test_what_the_command_left_running_is_not_waited_for_and_can_still_print(tmp_path):
    os.mkfifo(tmp_path / "go")
    with started("run", "--", "sh", "-c", "(cat go) &", cwd=tmp_path, terminal=False) as session:
        assert session.process.wait(60) == 0
        (tmp_path / "go").write_text("late")
        session.expect("late")


def test_a_trace_survives_more_output_than_is_kept(project):
    root = project("""
        --- app.py
        import sys, traceback
        try:
            {}["early"]
        except KeyError:
            traceback.print_exc()
        for _ in range(30):
            sys.stderr.write(("." * 9999 + "\\n") * 100)
        sys.exit(1)
    """)
    command = [*TRACEWHY, "run", "--format", "markdown", "--", PYTHON, "app.py"]
    done = subprocess.run(command, cwd=root, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert b"`'early'`" in done.stdout
    assert re.search(rb"2\d,\d{3},\d{3} bytes of earlier output were not kept", done.stdout)


def test_a_failure_is_explained_when_faulthandler_is_on(project):
    done = tracewhy("run", "--", PYTHON, "app.py", cwd=project(CRASH), PYTHONFAULTHANDLER="1")
    assert (done.returncode, RULE in done.stderr) == (1, True)
