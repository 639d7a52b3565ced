"""Drive the command line as a user does, and hold each JSON report to the schema."""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

TRACEWHY = [sys.executable, "-m", "tracewhy"]
PYTHON = sys.executable
PATIENCE_SECONDS = 120


def environment(**changes):
    unwanted = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_WORKER", "NO_COLOR", "FORCE_COLOR", "PYTHONUNBUFFERED")
    inherited = {name: value for name, value in os.environ.items() if name not in unwanted}
    return inherited | {"TERM": "xterm", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | changes


def tracewhy(*args, cwd, input="", **variables):
    command = [*TRACEWHY, *map(str, args)]
    options = {"capture_output": True, "text": isinstance(input, str), "timeout": PATIENCE_SECONDS}
    return subprocess.run(command, cwd=cwd, input=input, env=environment(**variables), **options)


def other_pythons():
    """The oldest and the newest that pyenv has, if it is there."""
    found = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob("versions/[23].*.*/bin/python")
    ordered = sorted(found, key=lambda path: int(path.parts[-3].split(".")[1]) + 100 * int(path.parts[-3][0]))
    return [pytest.param(path, id=path.parts[-3]) for path in ordered[:2] + ordered[2:][-1:]]


def _closed(schema):
    """The published schema allows new fields; here a field that it does not name is a mistake."""
    return {**schema, "additionalProperties": False} if schema.get("required") else schema


SCHEMA = json.loads((files("tracewhy.render") / "report.schema.json").read_text(), object_hook=_closed)


def checked(report):
    jsonschema.Draft202012Validator(SCHEMA).validate(report)
    return report


def json_report(verb, *args, cwd, **options):
    done = tracewhy(verb, "--format", "json", *args, cwd=cwd, **options)
    assert done.stdout, done.stderr
    return checked(json.loads(done.stdout))


class Session:
    """A running tracewhy whose output can be waited for."""

    def __init__(self, process, reader):
        self.process = process
        self.reader = reader
        self.text = ""

    def expect(self, wanted, times=1):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.text.count(wanted) < times:
            assert self._read(deadline), f"{wanted!r} never came:\n{self.text}"

    def finish(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._read(deadline):
            pass
        return self.process.wait(PATIENCE_SECONDS)

    def type(self, keys):
        os.write(self.reader, keys.encode())

    def _read(self, deadline):
        data = b""
        if select.select([self.reader], [], [], max(0, deadline - time.monotonic()))[0]:
            with suppress(OSError):
                data = os.read(self.reader, 65536)
        self.text += data.decode(errors="replace")
        return bool(data)


@contextmanager
def started(*args, cwd, terminal, **variables):
    import fcntl
    import signal
    import termios

    def take_terminal():
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)  # a shell ignores these in what it starts in the background
        if terminal:
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    reader, writer = os.openpty() if terminal else os.pipe()
    if terminal:
        termios.tcsetwinsize(reader, (30, 110))
    process = subprocess.Popen(
        [*TRACEWHY, *map(str, args)],
        cwd=cwd,
        env=environment(**variables),
        stdin=writer if terminal else subprocess.DEVNULL,
        stdout=writer,
        stderr=writer,
        start_new_session=True,
        preexec_fn=take_terminal,
    )
    os.close(writer)
    try:
        yield Session(process, reader)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        os.close(reader)
