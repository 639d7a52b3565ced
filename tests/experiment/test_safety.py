import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest

CHECKED = """
--- test_job.py
from job import work

def test_work():
    assert work(False) == "never"
--- job.py
import os, pathlib, shutil, socket, sqlite3, subprocess, sys

def work(is_wanted):
    if is_wanted:
        {}
    return "done"
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.parametrize(
    "harm",
    [
        "os.remove({file!r})",
        "shutil.rmtree({folder!r})",
        "pathlib.Path({file!r}).write_text('lost')",
        "os.rename({file!r}, {file!r} + '.old')",
        "sqlite3.connect({file!r} + '.db').execute('create table t (a)')",
        "subprocess.run([sys.executable, '-I', '-c', 'import os, sys; os.remove(sys.argv[1])', {file!r}])",
        "socket.create_connection(('127.0.0.1', {port}))",
    ],
)
def test_an_edit_that_would_do_harm_is_stopped(experiment, tmp_path, listener, harm):
    (folder := tmp_path / "precious").mkdir()
    (file := folder / "data.txt").write_text("kept")
    report = experiment(CHECKED.format(harm.format(file=str(file), folder=str(folder), port=listener.getsockname()[1])))
    assert "It stopped 1 run for touching a file, program or connection" in report["experiment"]["summary"]
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"data.txt": "kept"}
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_an_edit_may_use_the_temporary_folder(experiment):
    report = experiment(CHECKED.format("import tempfile; shutil.rmtree(tempfile.mkdtemp()); return 'never'"))
    assert report["experiment"]["stopped"] == 0
    assert "makes the test pass" in str(report["suspects"][0]["evidence"])


def test_an_endless_loop_is_stopped(experiment):
    assert "1 run for taking too long" in experiment(CHECKED.format("while True: pass"))["experiment"]["summary"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux heeds the limit")
def test_a_greedy_edit_is_stopped(experiment):
    assert (
        "1 run for taking too much memory" in experiment(CHECKED.format("bytearray(2 << 30)"))["experiment"]["summary"]
    )


def test_a_fix_that_lets_node_reach_a_deletion_is_stopped(experiment, tmp_path):
    (file := tmp_path / "data.txt").write_text("kept")
    report = experiment(
        f"""
        --- main.js
        const cart = {{ items: [1, 2] }};
        console.log(cart.itmes.length);
        require("node:fs").unlinkSync({str(file)!r});
        """,
        shutil.which("node"),
        "main.js",
    )
    assert file.exists()
    assert report["experiment"]["stopped"] == 1
    assert report["suspects"][0]["fix"]["verified"] is None


def test_a_test_that_uses_a_service_is_edited_only_on_request(experiment):
    with socket.create_server(("127.0.0.1", 0), backlog=50) as server:
        files = f"""
            --- stock.py
            def left(had, sold):
                return had + sold
            --- test_stock.py
            import socket
            from stock import left

            def test_left():
                socket.create_connection({server.getsockname()!r}).close()
                assert left(5, 2) == 3
        """
        refused, allowed = experiment(files), experiment(files, flags=["--allow-services"])
    assert refused["experiment"]["tried"] == 0
    assert "connects to ('127.0.0.1'" in refused["experiment"]["summary"]
    assert allowed["suspects"][0]["fix"]["edits"][0]["new_text"] == "-"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_after_a_signal(project, temporary, number):
    root = project(
        CHECKED.format("pathlib.Path(os.environ['TMPDIR'], f'{os.getpid()}.pid').touch(); sum(iter(int, 1))")
    )
    command = [sys.executable, "-m", "tracewhy", "run", "--experiment", "--", sys.executable, "-m", "pytest"]
    (root / "conftest.py").write_text(
        "import pytest, time\n@pytest.fixture(autouse=True)\ndef slow(): time.sleep(0.5)\n"
    )
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL, start_new_session=True) as running:
        trial = int(until(lambda: next(temporary.glob("tracewhy-*/temporary/*/*.pid"), None)).stem)
        os.killpg(running.pid, number)
    until(lambda: not list(temporary.glob("tracewhy-*")))
    until(lambda: subprocess.run(["ps", "-o", "stat=", str(trial)], capture_output=True).stdout.strip()[:1] in b"Z")


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
