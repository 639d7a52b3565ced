"""Read a core file's stack and locals through gdb, which is told to load no script and to fetch nothing."""

from __future__ import annotations

import io
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

from tracewhy.model import Report, TracewhyError
from tracewhy.parse import parse_stream
from tracewhy.programs import find_program

_SECONDS = 120
_FRAMES = 256
_SETTINGS = (
    "auto-load off",
    "debuginfod enabled off",
    "source open off",  # the debug information may name any file
    "print frame-info location-and-address",
    "filename-display absolute",
    "print elements 64",
    "print max-depth 2",
    "width 0",
    "height 0",
)


def read_core(core: Path, executable: Path) -> Report:
    for flag, path in (("--core", core), ("--executable", executable)):
        if not path.is_file():
            raise TracewhyError(f"{flag} {path} is not a file")
    if not (gdb := find_program("gdb")):
        raise TracewhyError("reading a core file needs gdb, which is not on the PATH")
    command = [gdb, "-nx", "-batch", *(word for setting in _SETTINGS for word in ("-iex", f"set {setting}"))]
    command += [f"--se={executable.absolute()}", f"--core={core.absolute()}", "-ex", f"backtrace full {_FRAMES}"]
    environment = {**os.environ, "DEBUGINFOD_URLS": "", "LC_ALL": "C"}
    environment.pop("PYTHONPATH", None)  # gdb embeds a Python
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TracewhyError(f"gdb did not finish reading {core} in {_SECONDS} seconds") from error
    complaints = done.stderr.decode(errors="replace")
    # gdb shows the innermost frame once on loading the core, and again in the backtrace.
    output = re.sub(rb"(?m)^#0 .*\n(?:\d+\t.*\n)?(?:\[Current thread.*\n)?(?=#0 )", b"", done.stdout)
    report = parse_stream(io.BytesIO(output))
    if not any(error.frames for failure in report.failures for error in failure.errors):
        cause = next((line for line in complaints.splitlines() if "not " in line), "it printed no stack")
        raise TracewhyError(f"gdb cannot read {core}: {cause}")
    notices = list(report.notices)
    if "may not match" in complaints or "newer than core" in complaints:
        notices.append(f"The executable {executable.name} may not be the build that dumped this core.")
    if not re.search(rb"(?m)^#\d+ .* at .+:\d+$", output):
        notices.append(f"No frame has a file and a line; build {executable.name} with -g to get them.")
    if b"More stack frames follow" in output:
        notices.append(f"Only the innermost {_FRAMES} frames were read.")
    return replace(report, prose="", notices=tuple(notices))
