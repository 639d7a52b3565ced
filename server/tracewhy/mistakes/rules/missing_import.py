"""A name that the standard library, another file's import or one project file provides, but is not imported."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.modules import NAMESAKES, NODE_MODULES, STANDARD_MODULES, STANDARD_NAMES
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import import_edit
from tracewhy.model import Diagnosis, Fix
from tracewhy.semantics.python_modules import python_module_name
from tracewhy.syntax.body import Expression
from tracewhy.syntax.languages import PYTHON
from tracewhy.syntax.outline import Import
from tracewhy.text.sentences import say
from tracewhy.text.spelling import near_misses

_MOST_FILES = 160


def find(case: Case) -> Iterator[Diagnosis]:
    for frame, operand in case.operands[:1] if case.symptom.fault is Fault.UNDEFINED else ():
        file, name = frame.file, operand.value
        is_known = case.symbols.import_of(name.name, file) or case.workspace.outline(file).qualified(name.name)
        spell = _python_import if case.workspace.language(file) is PYTHON else _script_import
        if not is_known and not near_misses(frame.body.locals, name.name) and (statement := spell(case, frame, name)):
            edit = import_edit(case, file, statement, before=frame.line)
            span = case.workspace.text(file).span_of(
                frame.line if frame.definition.is_module else max(edit.span.line - 1, 1)
            )
            claim = say("{} uses {}, which {!s} does not import.", frame.location, name, file)
            yield Diagnosis(file, span, say("{} is not imported", name), claim, Fix(say("Add {}.", statement), (edit,)))


def _python_import(case: Case, frame: ProjectFrame, name: Expression) -> str:
    workspace, file, wanted = case.workspace, frame.file, name.name
    attribute = next((e.name for e in frame.expressions if e.is_attribute and e.parts[0] is name), "")
    if attribute and wanted in NAMESAKES and re.fullmatch(NAMESAKES[wanted], attribute):
        return f"from {wanted} import {wanted}"
    mentioning = case.search.rare(workspace.index.mentioning(wanted), _MOST_FILES)
    imports = re.compile(rf"import [^\n]*\b{re.escape(wanted)}\b")
    others = case.search.nearest(
        (path for path in [file, *mentioning] if imports.search(workspace.text(path).text)), file, 4
    )
    spellings = {
        _spelled(case, other, entry, file)
        for other in others
        for entry in workspace.outline(other).imports
        if entry.alias == wanted and other != file
    }
    if attribute and wanted in STANDARD_MODULES and (not spellings or f"import {wanted}" in spellings):
        return f"import {wanted}"
    if len(spellings) == 1:
        return spellings.pop()
    homes = {d.file for d in case.search.definitions(wanted, file) if not d.owner and d.file.endswith(".py")}
    if (
        len(homes) == 1
        and file not in homes
        and (attribute or any(c.parts[0] is name for c in frame.body.calls) or wanted.isupper())
    ):
        return f"from {python_module_name(workspace.files, homes.pop())} import {wanted}"
    return f"from {STANDARD_NAMES[wanted]} import {wanted}" if wanted in STANDARD_NAMES and not homes else ""


def _spelled(case: Case, other: str, entry: Import, file: str) -> str:
    """Another file's import, as this file would have to write it."""
    module = entry.module
    if module.startswith(".") and posixpath.dirname(other) != posixpath.dirname(file):
        target = case.symbols.imports.module_file(other, module)
        if target is None:
            return ""
        module = python_module_name(case.workspace.files, target)
    bound = entry.name or module.partition(".")[0]
    alias = f" as {entry.alias}" if entry.alias != bound else ""
    return f"from {module} import {entry.name}{alias}" if entry.name else f"import {module}{alias}"


def _script_import(case: Case, frame: ProjectFrame, name: Expression) -> str:
    file, wanted = frame.file, name.name
    if not file.endswith((".js", ".mjs", ".cjs")):
        return ""
    text = case.workspace.text(file).text
    is_module = file.endswith(".mjs") or re.search(r"^(?:import|export) ", text, re.MULTILINE)
    homes = [d.file for d in case.search.definitions(wanted, file) if wanted in case.workspace.outline(d.file).exports]
    if len(homes) == 1 and homes[0] != file:
        path = posixpath.relpath("/" + homes[0], "/" + posixpath.dirname(file))
        bound, module = f"{{ {wanted} }}", path if path.startswith("../") else f"./{path}"
    elif wanted in NODE_MODULES and any(e.receiver is name for e in frame.expressions):
        bound, module = wanted, f"node:{wanted}"
    else:
        return ""
    return f'import {bound} from "{module}";' if is_module else f'const {bound} = require("{module}");'
