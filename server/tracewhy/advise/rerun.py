"""The command that runs the failing test alone, from the project's root."""

from __future__ import annotations

import posixpath
import re
import shlex

from tracewhy.diagnose.case import Case
from tracewhy.model import FailedTest
from tracewhy.syntax.languages import is_test

_LONGEST_NAME = 400


def rerun_command(case: Case) -> str | None:
    test = case.test
    if test is None or not test.name.isprintable() or not 0 < len(test.name) <= _LONGEST_NAME:
        return None
    words = _words(case, test)
    return shlex.join(words) if words and all(word.isprintable() for word in words) else None


def _words(case: Case, test: FailedTest) -> list[str] | None:
    """The name comes from the trace, so it is never placed where it could be taken for an option."""
    name, files = test.name, case.workspace.files
    frames = [frame for trace in case.stacks for frame in reversed(trace.frames)]
    frame = next((s for s in frames if s.definition.name.lower().startswith("test")), None)
    frame = frame or next((s for s in frames if is_test(s.location.file)), None)
    file = _as_argument(frame.file) if frame else None
    match test.runner:
        case "pytest" | "junit" if "::" in name or (file and file.endswith(".py")):
            printed, separator, rest = name.partition("::")
            if separator:  # the run may have started in another folder
                is_same = file and posixpath.basename(printed) == posixpath.basename(file)
                path = file if is_same else _as_argument(printed) if printed in files else None
                return ["python", "-m", "pytest", f"{path}::{rest}"] if path else None
            function, bracket, parameters = name.partition("[")
            if frame and function.rpartition(".")[2] == frame.definition.name:
                node = frame.definition.qualified_name.replace(".", "::")
                return ["python", "-m", "pytest", f"{file}::{node}{bracket}{parameters}"]
        case "unittest" if re.fullmatch(r"\w+(?:\.\w+)+", name) and not name.startswith("unittest."):
            if name.startswith("__main__."):
                return ["python", file, name.removeprefix("__main__.")] if file else None
            if "manage.py" in files:
                return ["python", "manage.py", "test", name]
            module = name.rsplit(".", 2)[0].replace(".", "/") + ".py"
            if module in files:
                return ["python", "-m", "unittest", name]
            if file and file.endswith(f"/{module}"):
                return ["python", "-m", "unittest", "discover", "-s", file.removesuffix(f"/{module}"), "-k", f"*{name}"]
        case "doctest" if frames:
            return ["python", "-m", "doctest", _as_argument(frames[0].location.file)]
        case "jest" | "vitest" if file:
            runner = ["npx", "jest"] if test.runner == "jest" else ["npx", "vitest", "run"]
            return [*runner, file, f"--testNamePattern={_pattern(re.split(' [>›] ', name)[-1])}$"]
        case "node:test" if file:
            return ["node", "--test", f"--test-name-pattern={_pattern(name)}", file]
        case "go" if file:
            levels = "/".join(f"^{_pattern(level)}$" for level in name.split("/"))
            return ["go", "test", f"./{posixpath.dirname(file)}".rstrip("/"), f"-run={levels}"]
        case "cargo" if re.fullmatch(r"\w+(?:::\w+)*", name):
            return ["cargo", "test", "--", "--exact", name]
        case "junit" if frame and frame.definition.owner:
            cls, method = frame.definition.owner, frame.definition.name
            if "pom.xml" in files:
                return ["mvn", "test", f"-Dtest={cls}#{method}"]
            return ["./gradlew", "test", f"--tests=*{cls}.{method}"] if "gradlew" in files else None
    return None


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _pattern(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)
