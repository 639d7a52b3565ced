"""Which of the known languages and frameworks a project uses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from weakref import WeakKeyDictionary

from tracewhy.knowledge.frameworks import FRAMEWORKS, Framework
from tracewhy.model import Detected
from tracewhy.syntax.languages import is_peripheral, is_test
from tracewhy.workspace.files.listing import FileList
from tracewhy.workspace.workspace import Workspace

_JSON_DEPENDENCY = r'"(?:dependencies|devDependencies|peerDependencies|require)"\s*:\s*\{[^{}]*?"NAME"\s*:'
# For each ecosystem, its manifests and how they name a dependency.
_ECOSYSTEMS = {
    "pypi": (
        "pyproject.toml requirements.txt requirements.in requirements/base.txt Pipfile setup.py setup.cfg",
        r"""(?im)^[ \t]*(?:(?:[\w-]+ *= *\[[^#\n]*?)?["'])?NAME *(?:[\["'=<>~!;@#]|$)""",
    ),
    "npm": ("package.json", _JSON_DEPENDENCY),
    "composer": ("composer.json", _JSON_DEPENDENCY),
    "gems": ("Gemfile", r"""(?m)^\s*gem ["']NAME["']"""),
}
_DEEPEST_MARKER = 2  # folders below the root
_MOST_MANIFESTS = 20  # of one name
_LEAST_SHARE = 0.1  # of the source files, for an extension to name a language

_detected: WeakKeyDictionary[FileList, dict[str, str]] = WeakKeyDictionary()


def detect(workspace: Workspace, command: Sequence[str] = ()) -> tuple[Detected, ...]:
    """Frameworks before languages, each with its strongest evidence."""
    if workspace.files not in _detected:
        _detected[workspace.files] = _in_files(workspace)
    found = _detected[workspace.files] | _in_command(command)
    return tuple(Detected(row.name, found[row.name]) for row in FRAMEWORKS if row.name in found)


def is_plumbing(detected: Collection[Detected], path: str, line: str, function: str) -> bool:
    """Whether a frame on this line only starts a detected framework or hands a request on."""
    names = {found.name for found in detected}
    for row in (row for row in FRAMEWORKS if row.name in names):
        if function in ("<module>", "main") and any(f"/{path}".endswith(f"/{e}") for e in row.entry_points.split()):
            return True
        statement = rf"(return |(var )?\$?\w+ = )?(await )?({row.pass_through});?"
        if row.pass_through and re.fullmatch(statement, line.strip()):
            return True
    return False


def _in_command(command: Sequence[str]) -> dict[str, str]:
    """The program, and what it is asked to run: `python -m flask`, `npx next`, `bundle exec rails`."""
    words = [word for word in command if not word.startswith("-") and word not in ("run", "exec")]
    programs = [re.sub(r"[\d.]*(\.(exe|cmd|bat))?$", "", re.split(r"[/\\]", word)[-1]) for word in words[:2]]
    return {
        row.name: f"the command runs {program}"
        for row in FRAMEWORKS
        for program in programs
        if program in row.commands.split()
    }


def _in_files(workspace: Workspace) -> dict[str, str]:
    extensions = Counter(path.rpartition(".")[2] for path in workspace.files)
    sources = sum(extensions[ending] for ending in {e for row in FRAMEWORKS for e in row.extensions.split()})
    found = {}
    for row in FRAMEWORKS:
        if evidence := next(_evidence(row, workspace, extensions, sources), None):
            found[row.name] = evidence
    return found


def _evidence(row: Framework, workspace: Workspace, extensions: Counter[str], sources: int) -> Iterator[str]:
    for ecosystem, _, package in (need.partition(":") for need in row.needs.split()):
        manifests, pattern = _ECOSYSTEMS[ecosystem]
        for path in (path for name in manifests.split() for path in _near_root(workspace.files, name)):
            source = workspace.source(path)
            mentioned = source and package in source.text.lower()
            if source and mentioned and re.search(pattern.replace("NAME", re.escape(package)), source.text):
                yield f"{path} requires {package}"
    for marker in row.markers.split():
        if not marker.startswith("*") or extensions[marker[2:]]:
            yield from (f"{path} exists" for path in _near_root(workspace.files, marker) if _bears_out(path, workspace))
    for ending in row.extensions.split():
        if extensions[ending] and extensions[ending] >= _LEAST_SHARE * sources:
            yield f"{extensions[ending]} of {sources} source files end in .{ending}"


def _bears_out(marker: str, workspace: Workspace) -> bool:
    """Flask projects also call a script manage.py."""
    source = workspace.source(marker) if marker.endswith("manage.py") else None
    return source is None or "django" in source.text.lower()


def _near_root(files: FileList, name: str) -> list[str]:
    paths = [path for path in files if path.endswith(name[1:])] if name.startswith("*") else files.ending_with(name)
    near = [path for path in paths if path.count("/") - name.count("/") <= _DEEPEST_MARKER]
    return sorted((path for path in near if not is_test(path) and not is_peripheral(path)), key=len)[:_MOST_MANIFESTS]
