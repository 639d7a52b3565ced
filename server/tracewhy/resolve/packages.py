"""Tell the project's own packages from its dependencies, and find a file through its package.

Each function returns None when the frame is not of its kind, and no matches when it belongs to a dependency.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from tracewhy.model import PrintedFrame
from tracewhy.resolve.lines import Fit
from tracewhy.resolve.matches import Match, by_suffix, certain
from tracewhy.resolve.names import qualified
from tracewhy.resolve.paths import PathKey
from tracewhy.semantics.node_modules import NodeResolver
from tracewhy.syntax.languages import JVM_EXTENSIONS, is_side_folder

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

_GO_STANDARD = frozenset(
    {
        "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database", "debug",
        "embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image", "index", "internal",
        "io", "iter", "log", "maps", "math", "mime", "net", "os", "path", "plugin", "reflect", "regexp", "runtime",
        "slices", "sort", "strconv", "strings", "sync", "syscall", "testing", "text", "time", "unicode", "unique",
        "vendor",
    }
)  # fmt: skip
_PACKAGE_CLAUSE = re.compile(r"^[ \t]*package[ \t]+(?!object\b)([\w.`]+)", re.MULTILINE)
_MOST_MANIFESTS = 200


class Packages:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files = workspace.files
        self._node = NodeResolver(workspace)

    def python(self, key: PathKey) -> list[Match]:
        """Files of a top-level package that is also installed under its own name."""
        matches = []
        own_folder = self.python_folder(key)
        for match in by_suffix(key, self._workspace):
            folders = tuple(match.file.split("/")[: -len(key.installed)])
            if match.shared >= len(key.installed) and self._is_import_root(folders):
                plain = len(key.installed) > 1 and not is_side_folder(folders)
                matches.append(replace(match, needs=Fit.UNKNOWN if plain else Fit.LINE))
            elif own_folder and (match.shared > 1 or match.file.startswith(own_folder)):
                matches.append(replace(match, needs=Fit.ECHO))  # it has moved since
            elif self._is_installed_from_another_folder(key.installed[0]):
                matches.append(replace(match, needs=Fit.FUNCTION if match.shared > 1 else Fit.LINE))
        return matches

    def python_folder(self, key: PathKey) -> str | None:
        folders = (f"{root}{key.installed[0]}/" for root in ("", "src/", "lib/"))
        return next((folder for folder in folders if f"{folder}__init__.py" in self._files), None)

    def _is_installed_from_another_folder(self, package: str) -> bool:
        """As with `package_dir={"shop": "src"}`."""
        declaration = rf"""package[_-]dir\b[^}}]{{0,500}}?["'\s{{]{re.escape(package)}["']? *[:=]"""
        sources = (self._workspace.source(name) for name in ("setup.py", "setup.cfg", "pyproject.toml"))
        return any(source and re.search(declaration, source.text) for source in sources)

    def _is_import_root(self, folders: tuple[str, ...]) -> bool:
        return folders in ((), ("src",), ("lib",)) or "/".join((*folders, "__init__.py")) not in self._files

    def npm(self, key: PathKey) -> str | None:
        """The project's path for a file of an installed package, if the package is one of the project's."""
        size = 2 if key.installed[0].startswith("@") else 1
        name, rest = "/".join(key.installed[:size]), key.installed[size:]
        for manifest in self._files.named("package.json"):
            folders = tuple(manifest.split("/")[:-1])
            likely = not folders or (name.endswith(folders[-1]) and not is_side_folder(folders))
            if likely and rest and self._node.package_name(manifest) == name:
                return "/".join(folders + rest)
        return None

    def jvm(self, frame: PrintedFrame, key: PathKey) -> list[Match] | None:
        """A JVM frame prints a bare file name, or none; its class gives the folder."""
        *owner, _ = qualified(frame.function or "?", frame.module).rpartition("/")[2].split(".")
        if not owner or len(key.segments) > 1:
            return None
        package = ".".join(owner[:-1])
        stem = owner[-1].partition("$")[0].removesuffix("Kt")
        names = [key.name] if key.extension in JVM_EXTENSIONS else [f"{stem}.{ending}" for ending in JVM_EXTENSIONS]
        files = [file for name in names for file in self._files.named(name)]
        folder = "/" + "/".join(owner[:-1])
        found = [file for file in files if package and f"/{file}".rpartition("/")[0].endswith(folder)]
        found = found or [file for file in files if self._jvm_package(file) == package]
        if not found and not package:  # some loggers drop the package
            return [Match(file, 1, Fit.LINE, f"{file} has that name") for file in files]
        if not found and all(len(part) == 1 for part in owner[:-1]):  # and some shorten it to initials
            found = [f for f in files if [part[:1] for part in self._jvm_package(f).split(".")] == owner[:-1]]
        return [replace(certain(file, f"{file} holds {'.'.join(owner)}"), shared=1) for file in found]

    def _jvm_package(self, file: str) -> str:
        source = self._workspace.source(file)
        return ".".join(_PACKAGE_CLAUSE.findall(source.text)).replace("`", "") if source else ""

    def dotnet(self, frame: PrintedFrame) -> list[Match]:
        """Without debug symbols .NET prints no file, but a class is usually in a file of its name."""
        *owners, _ = re.split(r"[.+]+", qualified(frame.function, frame.module).partition("(")[0])
        names = [owner.partition("`")[0] for owner in owners if not owner.startswith("<")]
        files = self._files.named(f"{names[-1]}.cs") if names else ()
        declaration = re.compile(rf"\bnamespace\s+{re.escape('.'.join(names[:-1]))}\s*[;{{]")
        sources = ((file, self._workspace.source(file)) for file in files)
        return [
            Match(file, 1, Fit.FUNCTION, f"{file} holds {'.'.join(names)}")
            for file, source in sources
            if source and declaration.search(source.text)
        ]

    def go(self, frame: PrintedFrame, key: PathKey) -> list[Match] | None:
        package = go_package(frame)
        for module, folder in self._go_modules:
            if f"{package}/".startswith(f"{module}/") and "/vendor/" not in package:
                file = f"{folder}{package[len(module) + 1 :]}/{key.name}".replace("//", "/").lstrip("/")
                return [certain(file, f"{package} is in the module {module}")] if file in self._files else None
        top = package.partition("/")[0]
        return [] if top in _GO_STANDARD and f"/{key.text}".endswith(f"/{package}/{key.name}") else None

    @cached_property
    def _go_modules(self) -> list[tuple[str, str]]:
        """Module paths with their folders, the most specific first."""
        modules = []
        for manifest in sorted(self._files.named("go.mod"), key=len)[:_MOST_MANIFESTS]:
            source = self._workspace.source(manifest)
            if source and (line := re.search(r'^module\s+"?([^\s"]+)', source.text, re.MULTILINE)):
                modules.append((line[1], manifest.removesuffix("go.mod")))
        return sorted(modules, key=lambda module: -len(module[0]))


def go_package(frame: PrintedFrame) -> str:
    """`example.com/shop/cart` for `example.com/shop/cart.(*Cart).Total`."""
    if not frame.function:
        return frame.module or ""
    folder, slash, last = re.split(r"[(\[]", qualified(frame.function, frame.module), maxsplit=1)[0].rpartition("/")
    name, dot, _ = last.partition(".")
    return f"{folder}{slash}{name}".replace("%2e", ".") if dot else ""
