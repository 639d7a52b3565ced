"""The import graph of Python and JavaScript files, read on demand. A file with a syntax error stays in it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tracewhy.semantics.node_modules import NodeResolver
from tracewhy.semantics.python_modules import python_module_file
from tracewhy.syntax.languages import PYTHON
from tracewhy.syntax.outline import Import
from tracewhy.workspace import Workspace

_DYNAMIC_IMPORT = re.compile(r"""(?:import_module|__import__)\(\s*["']([\w.]+)["']\s*[,)]""")


class Reached(NamedTuple):
    file: str
    degree: int  # imports away from the nearest starting file
    importer: str


class ImportGraph:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._node = NodeResolver(workspace)
        self.module_file = cache(self._module_file)

    def _module_file(self, importer: str, module: str) -> str | None:
        """The project file behind a module as `importer` spells it; None for a library's."""
        language = self._workspace.language(importer)
        if language and language.is_script:
            return self._node.resolve(importer, module)
        return python_module_file(self._workspace.files, importer, module)

    def submodule(self, importer: str, item: Import) -> str | None:
        """The file that `from package import name` means, if that name is a module."""
        dot = "" if item.module.endswith(".") else "."
        is_named = item.name not in (None, "*") and self._workspace.language(importer) is PYTHON
        return self.module_file(importer, f"{item.module}{dot}{item.name}") if is_named else None

    def imported_by(self, importer: str) -> list[str]:
        """The project files that this one imports."""
        files = dict.fromkeys(self._imported_by(importer))
        return [file for file in files if file and file != importer]

    def walk(self, starts: Iterable[str], depth: int | None = None) -> Iterator[Reached]:
        """What the files import, breadth first and each file once."""
        queue = deque((file, 0) for file in dict.fromkeys(starts))
        seen = {file for file, _ in queue}
        while queue and (depth is None or queue[0][1] < depth):
            importer, degree = queue.popleft()
            for file in self.imported_by(importer):
                if file not in seen:
                    seen.add(file)
                    queue.append((file, degree + 1))
                    yield Reached(file, degree + 1, importer)

    def _imported_by(self, importer: str) -> Iterator[str | None]:
        source, language = self._workspace.source(importer), self._workspace.language(importer)
        if source is None or language is None:
            return
        is_dynamic = language.family == "python" and ("import_module" in source.text or "__import__" in source.text)
        for item in self._workspace.outline(importer).imports:
            yield self.submodule(importer, item) or self.module_file(importer, item.module)
        for call in _DYNAMIC_IMPORT.finditer(source.text) if is_dynamic else ():
            if "#" not in source.text[source.text.rfind("\n", 0, call.start()) + 1 : call.start()]:
                yield self.module_file(importer, call[1])
