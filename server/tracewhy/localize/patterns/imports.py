"""An import that is missing, or that misspells a module or a name."""

from __future__ import annotations

import posixpath
import re
import sys

from tracewhy.localize.clues import code
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.match import Match, Matches, find_spans, insertion, replacement, source_of
from tracewhy.localize.symptom import Fault
from tracewhy.model import Edit, Fix
from tracewhy.semantics.python_modules import python_module_file, python_module_name
from tracewhy.syntax.body import Expression
from tracewhy.syntax.languages import PYTHON
from tracewhy.syntax.outline import Import
from tracewhy.text.spelling import near_misses
from tracewhy.workspace import Workspace

_STANDARD_NAMES = {
    name: module
    for module, names in {
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "contextlib": "contextmanager suppress",
        "dataclasses": "asdict dataclass",
        "datetime": "timedelta timezone",
        "decimal": "Decimal",
        "enum": "Enum IntEnum",
        "fractions": "Fraction",
        "functools": "cached_property lru_cache partial reduce wraps",
        "io": "BytesIO StringIO",
        "itertools": "groupby islice",
        "math": "ceil floor sqrt",
        "pathlib": "Path",
        "typing": "Any Callable Dict Iterable List Optional Tuple Union",
    }.items()
    for name in names.split()
}
# Each of these modules has a member of its own name. These attributes are the member's, not the module's.
_NAMESAKES = {"datetime": r"now|utcnow|today|strptime|from\w+|combine"}
_NODE_MODULES = ("assert", "child_process", "fs", "http", "https", "os", "path", "url", "util", "zlib")


def missing_import(inquiry: Inquiry, site: Site, name: Expression) -> Matches:
    file, outline = site.location.file, inquiry.workspace.outline(site.location.file)
    if any(entry.alias == name.name for entry in outline.imports):
        return
    is_python = inquiry.workspace.language(file) is PYTHON
    statement = _python_import(inquiry, site, name) if is_python else _script_import(inquiry, site, name)
    if not statement:
        return
    edit = import_edit(inquiry.workspace, file, statement, before=site.location.line)
    fix, summary = Fix(f"Add {code(statement)}.", (edit,)), f"{code(name.name)} is not imported"
    text = f"{site.location} uses {code(name.name)}, which {file} does not import."
    if site.definition != outline.module:
        yield outline.module, Match("pattern.missing_import", 1, text, summary, max(edit.span.line - 1, 1), fix=fix)
    yield site.definition, Match("pattern.needs_import", 1, text, summary, name.line, name.span, fix=fix)


def import_edit(workspace: Workspace, file: str, statement: str, before: int) -> Edit:
    """Put a statement among the imports at the top of the file: plain ones by the alphabet, the rest at the end."""
    source, outline = source_of(workspace, file), workspace.outline(file)
    top = sorted({e.line for e in outline.imports if e.line < before and not source.line(e.line)[:1].isspace()})
    plain = [n for n in top if source.line(n).startswith("import ") and statement.startswith("import ")]
    ordinary = [n for n in top if "__future__" not in source.line(n)]
    if file.endswith(".py") and statement.startswith("import ") and ordinary:
        line = next((n for n in plain if source.line(n) > statement), plain[-1] + 1 if plain else ordinary[0])
        return insertion(file, line, 0, statement + "\n")
    if top:
        line, depth = top[-1], 0
        while line <= len(source.lines):
            text = source.line(line).partition("#")[0]
            depth += sum(map(text.count, "({")) - sum(map(text.count, ")}"))
            line += 1
            if depth <= 0 and not text.endswith("\\"):
                break
        return insertion(file, line, 0, statement + "\n")
    preamble = r"""(?:(?:#|//).*\n|\s*\n)*(?:[ru]?(?:\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|["']use strict["'];?).*\n)?"""
    found = re.match(preamble, source.text)
    line = (found[0].rstrip("\n").count("\n") + 2) if found and found[0].strip() else 1
    is_definition = source.line(line).startswith(("class ", "def ", "async def ", "@")) and file.endswith(".py")
    return insertion(file, line, 0, f"\n{statement}\n" if line > 1 else statement + "\n" * (3 if is_definition else 2))


def _python_import(inquiry: Inquiry, site: Site, name: Expression) -> str:
    workspace, file, wanted = inquiry.workspace, site.location.file, name.name
    attribute = next((e.name for s in site.statements for e in s.walk() if e.is_attribute and e.parts[0] is name), "")
    if attribute and wanted in _NAMESAKES and re.fullmatch(_NAMESAKES[wanted], attribute):
        return f"from {wanted} import {wanted}"
    pattern = rf"import [^\n]*\b{re.escape(wanted)}\b"
    others = inquiry.search.containing(pattern, wanted, file, 4)
    spellings = {
        _spelled(workspace, other, entry, file)
        for other in others
        for entry in workspace.outline(other).imports
        if entry.alias == wanted and other != file
    }
    if attribute and wanted in sys.stdlib_module_names and (not spellings or f"import {wanted}" in spellings):
        return f"import {wanted}"
    if len(spellings) == 1:
        return spellings.pop()
    homes = {d.file for d in inquiry.search.definitions(wanted, file) if not d.owner and d.file.endswith(".py")}
    if (
        len(homes) == 1
        and file not in homes
        and (attribute or any(c.parts[0] is name for c in site.body.calls) or wanted.isupper())
    ):
        return f"from {python_module_name(workspace.files, homes.pop())} import {wanted}"
    return f"from {_STANDARD_NAMES[wanted]} import {wanted}" if wanted in _STANDARD_NAMES and not homes else ""


def _spelled(workspace: Workspace, other: str, entry: Import, file: str) -> str:
    """Another file's import, as this file would have to write it."""
    module = entry.module
    if module.startswith(".") and posixpath.dirname(other) != posixpath.dirname(file):
        target = python_module_file(workspace.files, other, module)
        if target is None:
            return ""
        module = python_module_name(workspace.files, target)
    bound = entry.name or module.partition(".")[0]
    alias = f" as {entry.alias}" if entry.alias != bound else ""
    return f"from {module} import {entry.name}{alias}" if entry.name else f"import {module}{alias}"


def _script_import(inquiry: Inquiry, site: Site, name: Expression) -> str:
    file, wanted = site.location.file, name.name
    if not file.endswith((".js", ".mjs", ".cjs")):
        return ""
    text = source_of(inquiry.workspace, file).text
    is_module = file.endswith(".mjs") or re.search(r"^(?:import|export) ", text, re.MULTILINE)
    exports = rf"(?:export (?:async )?\w+\*? |exports\.|exports = \{{[^}}]*\b){re.escape(wanted)}\b"
    homes = inquiry.search.containing(exports, wanted, file)
    if len(homes) == 1 and homes[0] != file:
        path = posixpath.relpath("/" + homes[0], "/" + posixpath.dirname(file))
        bound, module = f"{{ {wanted} }}", path if path.startswith("../") else f"./{path}"
    elif wanted in _NODE_MODULES and any(e.receiver is name for s in site.statements for e in s.walk()):
        bound, module = wanted, f"node:{wanted}"
    else:
        return ""
    return f'import {bound} from "{module}";' if is_module else f'const {bound} = require("{module}");'


def near_miss_import(inquiry: Inquiry) -> Matches:
    symptom, workspace, site = inquiry.symptom, inquiry.workspace, inquiry.sites[0]
    file, line = site.location.file, site.location.line
    if symptom.fault is not Fault.IMPORT or not symptom.module or workspace.language(file) is not PYTHON:
        return
    source, outline = source_of(workspace, file), workspace.outline(file)
    if symptom.name:
        target = python_module_file(workspace.files, file, symptom.module)
        wrong, holder = symptom.name, target
        known = [d.name for d in workspace.outline(target).children("")] if target else []
    else:
        package, _, wrong = symptom.module.rpartition(".")
        target = python_module_file(workspace.files, file, package) if package else file
        folder = posixpath.dirname(target or "")
        holder = f"{folder}/" if folder else "the project"
        prefix = f"{folder}/" if folder else ""
        inside = (path[len(prefix) :] for path in workspace.files if path.startswith(prefix) and path.endswith(".py"))
        known = [path.partition("/")[0].removesuffix(".py") for path in inside if target]
        known = [name for name in known if name != posixpath.basename(file).removesuffix(".py")]
    near = near_misses(known, wrong)
    entry = next((e for e in outline.imports if e.line == line and wrong in (e.name, *e.module.split("."))), None)
    if len(near) != 1 or wrong in known or entry is None:
        return
    # The misspelling is also the name that the rest of the file uses, unless the import gives it another.
    binds = entry.alias == wrong or (entry.name is None and entry.module.startswith(f"{entry.alias}."))
    spans = find_spans(source, rf"\b({re.escape(wrong)})\b", line, None if binds else line)
    if spans:
        edits = tuple(replacement(workspace, file, span, near[0]) for span in spans)
        text = f"{site.location} imports {code(wrong)}, but {holder} has {code(near[0])}."
        fix, summary = Fix(f"Import {code(near[0])}.", edits), f"{code(wrong)} is a misspelling of {code(near[0])}"
        yield site.definition, Match("pattern.near_miss_name", 1, text, summary, spans[0].line, spans[0], fix=fix)
