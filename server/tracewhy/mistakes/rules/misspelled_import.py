"""An import that misspells a module of the project, or a name in one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import failed_import
from tracewhy.model import Diagnosis, Location
from tracewhy.syntax.languages import PYTHON
from tracewhy.text.sentences import say
from tracewhy.text.spelling import the_near_miss


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, workspace, imports = case.symptom, case.workspace, case.symbols.imports
    file, entries = failed_import(case)
    if not entries:
        return
    line = entries[0].line
    is_python = workspace.language(file) is PYTHON
    if wrong := symptom.name:
        holder = imports.module_file(file, symptom.module) or ""
        known = [definition.name for definition in workspace.outline(holder).children("")]
    else:
        above, _, wrong = symptom.module.rpartition("." if is_python else "/")
        package = (
            (imports.module_file(file, above) if above else file)
            if is_python
            else f"{posixpath.dirname(file)}/{above}/"
        )
        folder = posixpath.normpath(posixpath.dirname(package or "").lstrip("/")) + "/"
        holder, inside = ("the project", "") if folder == "./" else (folder, folder)
        inner = {
            path[len(inside) :].partition("/")[0]
            for path in workspace.files
            if path.startswith(inside) and path != file and workspace.language(path)
        }
        known = [*(entry.rpartition(".")[0] or entry for entry in inner if package), *(() if is_python else inner)]
    spelled = ((e, (e.name, *re.split("[./]", e.module), e.module.rpartition("/")[2])) for e in entries)
    entry = next((e for e, parts in spelled if wrong in parts), None)
    if entry and wrong not in known and (meant := the_near_miss(known, wrong)):
        # The misspelling is also the name that the rest of the file uses, unless the import gives it another.
        binds = is_python and (
            entry.alias == wrong or (entry.name is None and entry.module.startswith(f"{entry.alias}."))
        )
        pattern = (r"\b" if is_python else "/") + rf"({re.escape(wrong)})\b"
        if spans := workspace.text(file).find(pattern, line, None if binds else line):
            yield misspelling(
                case,
                file,
                spans,
                meant,
                say("{} imports {}, but {!s} has {}.", Location(file, line), wrong, holder, meant),
            )
