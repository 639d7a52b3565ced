"""An import of a module that the project has, but in another folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import failed_import
from tracewhy.model import Diagnosis, Location
from tracewhy.semantics.python_modules import python_module_name
from tracewhy.syntax.languages import SCRIPT_EXTENSIONS, is_test
from tracewhy.syntax.outline import Import
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    workspace, (file, entries) = case.workspace, failed_import(case)
    if not entries or case.symptom.name or case.symbols.imports.module_file(file, entries[0].module):
        return
    written, line = entries[0].module, entries[0].line
    is_python = file.endswith(".py")
    stem = written.rpartition(".")[2] if is_python else posixpath.basename(written).partition(".")[0]
    homes = [path for path in _modules(case, stem, is_python) if path != file and _offers(case, path, entries)]
    homes = [path for path in homes if not is_test(path)] or homes
    spans = workspace.text(file).find(rf"(?<![\w./])({re.escape(written)})(?![\w/])", line, line + 15)
    is_own = written.startswith(".") or (is_python and (len(entries) > 1 or entries[0].name or "." in written))
    if len(homes) == 1 and spans and is_own:
        meant = python_module_name(workspace.files, homes[0]) if is_python else _relative(homes[0], file, written)
        claim = say("{} imports {}, but that module is {!s}.", Location(file, line), written, homes[0])
        yield from [misspelling(case, file, spans[:1], meant, claim)] * (meant != written)


def _modules(case: Case, stem: str, is_python: bool) -> Iterator[str]:
    named = case.workspace.files.named
    for extension in ["py"] if is_python else sorted(SCRIPT_EXTENSIONS):
        yield from named(f"{stem}.{extension}")
        packages = named("__init__.py" if is_python else f"index.{extension}")
        yield from (path for path in packages if path.split("/")[-2:-1] == [stem])


def _offers(case: Case, path: str, entries: list[Import]) -> bool:
    names = [entry.name for entry in entries if entry.name not in (None, "*", "default")]
    return all(re.search(rf"\b{re.escape(name or '')}\b", case.workspace.text(path).text) for name in names)


def _relative(path: str, importer: str, written: str) -> str:
    """In the style of the import that failed: with its extension, if it had one."""
    target = posixpath.relpath(path, posixpath.dirname(importer) or ".").rpartition(".")[0]
    extension = "".join(posixpath.basename(written).partition(".")[1:])
    target = target + extension if extension else target.removesuffix("/index")
    return target if target.startswith(".") else f"./{target}"
