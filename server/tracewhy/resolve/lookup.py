"""Decide whose code a frame is, and list the project files that it may be in. Dependencies are recognised first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tracewhy.model import Origin, PrintedFrame
from tracewhy.resolve.lines import Fit
from tracewhy.resolve.matches import Match, by_suffix, certain, is_library_name
from tracewhy.resolve.names import qualified
from tracewhy.resolve.packages import Packages, go_package
from tracewhy.resolve.paths import PathKey, read_path
from tracewhy.syntax.languages import JVM_EXTENSIONS

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

_JVM_RUNTIMES = frozenset({"jvm", "java", "kotlin", "scala"})


@dataclass(frozen=True, slots=True)
class Lookup:
    key: PathKey
    matches: Sequence[Match] = ()
    # What the frame is, and why, if no match holds up.
    origin: Origin = Origin.OUT_OF_CORPUS
    reason: str = ""


class Finder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._packages = Packages(workspace)
        self._by_path: dict[PathKey, Lookup] = {}
        self._root = read_path(f"{workspace.root}/").segments
        self._mappings = [
            (read_path(printed).segments, read_path(own).segments) for printed, own in workspace.settings.path_mappings
        ]

    def look_up(self, frame: PrintedFrame, runtime: str) -> Lookup:
        key = read_path(frame.file or "")
        name = qualified(frame.function, frame.module)
        if runtime in _JVM_RUNTIMES or key.extension in JVM_EXTENSIONS:
            if (matches := self._packages.jvm(frame, key)) is not None:
                return Lookup(key, matches, Origin.DEPENDENCY, f"{name.rpartition('.')[0]} is not a project class")
        elif key.extension in ("go", "s") and (matches := self._packages.go(frame, key)) is not None:
            return Lookup(key, matches, Origin.DEPENDENCY, "part of the standard library")
        if not key.segments:
            if runtime == "dotnet" and name.startswith(("System.", "Microsoft.")):
                return Lookup(key, (), Origin.DEPENDENCY, "part of the standard library")
            reason = f"{frame.file} is not a file" if frame.file else "no file was printed"
            return Lookup(key, self._packages.dotnet(frame) if runtime == "dotnet" else (), reason=reason)
        if key not in self._by_path:
            self._by_path[key] = self._look_up_path(key)
        found = self._by_path[key]
        package = go_package(frame) if key.extension == "go" and frame.function else ""
        if "." in package and found.origin is Origin.OUT_OF_CORPUS:
            # Another module, unless the project was forked or renamed: then its text will say so.
            matches = [
                replace(m, needs=max(m.needs, Fit.FUNCTION)) for m in found.matches if m.shared > 1 or "/" not in m.file
            ]
            return Lookup(key, matches, Origin.DEPENDENCY, f"{package} is not a project package")
        if runtime == "julia" and (frame.file or "").startswith("./") and not found.matches:
            return Lookup(key, (), Origin.DEPENDENCY, "part of the standard library")
        return found

    def _look_up_path(self, key: PathKey) -> Lookup:
        files = self._workspace.files
        for printed, own in self._mappings:
            if key.starts_with(printed):
                file = "/".join(own + key.segments[len(printed) :])
                if file in files:
                    return Lookup(key, [certain(file, f"a path mapping gives {file}")])
        under_root = key.rooted and key.starts_with(self._root)
        if under_root and (file := "/".join(key.segments[len(self._root) :])) in files:
            return Lookup(key, [certain(file, "the path is in the project")])
        if key.is_remote:
            return Lookup(key, (), Origin.DEPENDENCY, "a remote module, imported by its address")
        if key.is_runtime:
            listed = [m for m in by_suffix(key, self._workspace) if m.prefixes == ((), ())]
            return Lookup(key, listed, Origin.DEPENDENCY, "part of the runtime or its standard library")
        if key.installer and key.installed:
            return self._look_up_installed(key)
        matches = by_suffix(key, self._workspace)
        if is_library_name(key):
            return Lookup(key, matches, Origin.DEPENDENCY, "part of the runtime or its standard library")
        if matches:
            return Lookup(key, matches, reason=f"nothing shows that this is the project's {key.name}")
        return Lookup(key, reason=f"the project has no file named {key.name}")

    def _look_up_installed(self, key: PathKey) -> Lookup:
        package = "/".join(key.installed[: 2 if key.installed[0].startswith("@") else 1])
        reason = "part of an installed package" if key.installer == "other" else f"part of the package {package}"
        if key.installer == "python":
            matches = self._packages.python(key)
            if folder := self._packages.python_folder(key):
                own = folder + "/".join(key.installed[1:])
                matches = [replace(m, needs=Fit.CONTRADICTED) if m.file == own else m for m in matches]
                return Lookup(key, matches, Origin.IN_PROJECT, f"the project's {package} has no such file now")
            return Lookup(key, matches, Origin.DEPENDENCY, reason)
        if key.installer == "npm" and (file := self._packages.npm(key)):
            matches = by_suffix(read_path(file), self._workspace)
            return Lookup(read_path(file), matches, Origin.IN_PROJECT, f"the project's {package} has no such file now")
        named = by_suffix(key, self._workspace) if key.installer == "other" else []
        if key.extension == "go" and "go.mod" not in self._workspace.files:
            # Before modules, a Go project was often built through a link from its own vendor folder.
            whole = (m for m in named if m.shared == m.file.count("/") + 1 > 1 and not read_path(m.file).installer)
            return Lookup(key, [replace(m, needs=Fit.LINE) for m in whole], Origin.DEPENDENCY, reason)
        # A folder such as `vendor` can also be the project's own; then the file list has it.
        return Lookup(key, [m for m in named if m.shared > len(key.installed)], Origin.DEPENDENCY, reason)
