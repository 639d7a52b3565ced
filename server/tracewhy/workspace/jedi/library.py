"""What the installed libraries offer. Nothing is imported, and every answer is empty when jedi cannot tell."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tracewhy.syntax.source import decode_source
from tracewhy.workspace.cache.store import Store
from tracewhy.workspace.environment import Environment

Ask = Callable[[str, str, str, int, int], Any]  # the question, then a file's path and text, and a line and column in it

_MOST_MODULES = 400


class Library:
    def __init__(self, environment: Environment, store: Store, ask: Ask) -> None:
        self._environment = environment
        self._store = store
        self._ask = ask

    def parameters(self, path: str, text: str, line: int, column: int) -> list[str]:
        """Those of the function whose arguments hold this position."""
        return list(self._ask("parameters", path, text, line, column) or ())

    def parameters_in(self, printed: str, line: int, function: str) -> list[str]:
        """Those of a function that a library's own line calls."""
        path = self._environment.file(printed)
        text = self._text(path)
        calls = [*re.finditer(rf"\b{re.escape(function)}\(", "".join(text.split("\n")[line - 1 : line]))]
        return self.parameters(path, text, line, calls[0].end()) if path and calls else []

    def definitions(self, path: str, text: str, line: int, column: int) -> list[tuple[str, str, int]]:
        """The name, file and line of the installed functions and classes that this line uses, or is an argument of."""
        folders = self._environment.folders
        found = self._ask("definitions", path, text, line, column) if folders else None
        installed = (each for each in found or () if any(map(Path(each[1]).is_relative_to, folders)))
        return list({name: (name, file, at) for name, file, at in installed}.values())

    def exports(self, package: str, name: str) -> bool:
        """A look at the text, which spares asking jedi about every package that the project imports."""
        return bool(name) and f'"{name}"' in self._text(self._environment.file(f"site-packages/{package}/__init__.py"))

    def home_of(self, package: str, name: str) -> str:
        """The only public module near the top of the package that defines a class or a function of that name."""
        top = self._environment.file(f"site-packages/{package}/__init__.py")
        folder = Path(top).parent if top else None
        files = sorted([*folder.glob("[a-z]*.py"), *folder.glob("[a-z]*/[a-z]*.py")])[:_MOST_MODULES] if folder else []
        defines = re.compile(rf"^(?:class|def) {re.escape(name)}\b".encode(), re.MULTILINE)
        homes = [file for file in files if "test" not in file.parent.name and defines.search(file.read_bytes())]
        return ".".join(homes[0].relative_to(folder.parent).with_suffix("").parts) if folder and len(homes) == 1 else ""

    def members(self, module: str, dotted: str) -> list[str]:
        """The answer depends on nothing in the project, so it is kept for this version of the package."""
        key = f"members {self._environment.folders} {self._environment.version(module.partition('.')[0])} {dotted}"
        text = f"import {module}\n{dotted}."
        return self._store.remembered(key, lambda: self._ask("members", "", text, 2, len(dotted) + 1) or None) or []

    def _text(self, path: str | None) -> str:
        return (decode_source(Path(path).read_bytes()) or "") if path else ""
