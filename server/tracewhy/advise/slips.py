"""Fixes for everyday slips that the stack already leads to, so that they need no say in the ranking."""

from __future__ import annotations

import posixpath
import re

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.match import find_spans, insertion, name_span, replacement, source_of
from tracewhy.localize.patterns.tracing import failing_subjects
from tracewhy.localize.symptom import Fault
from tracewhy.model import DefinitionKind, Fix, Suspect
from tracewhy.semantics.imports import ImportGraph
from tracewhy.syntax.languages import PYTHON
from tracewhy.text.spelling import near_misses

_ONE_TOO_MANY = re.compile(r"takes (\d+) positional arguments? but (\d+) (?:was|were) given")


def mend_slip(inquiry: Inquiry, suspect: Suspect) -> Fix | None:
    language = inquiry.workspace.language(suspect.file)
    if not inquiry.sites or language is None:
        return None
    if language is PYTHON:
        return _missing_self(inquiry, suspect) or _import_cycle(inquiry, suspect)
    if language.family == "javascript" and suspect.definition == inquiry.sites[0].definition:
        return _misspelled_path(inquiry) or _misspelled_export(inquiry)
    return None


def _missing_self(inquiry: Inquiry, suspect: Suspect) -> Fix | None:
    method, counts = suspect.definition, _ONE_TOO_MANY.search(inquiry.traces[0].error.message)
    if not counts or int(counts[2]) != int(counts[1]) + 1 or method.kind is not DefinitionKind.METHOD:
        return None
    body, call = inquiry.workspace.body(method), inquiry.sites[0].call
    names = [parameter.name for parameter in body.parameters]
    if inquiry.symptom.function not in (method.name, method.qualified_name) or body.decorators or not call:
        return None
    # With the instance under another name, as in `def add(this)`, it is the caller who passes too much.
    first_is_instance = any(e.is_attribute and e.parts[0].text in names[:1] for e in body.expressions) and not any(
        e.text == "self" for e in body.expressions
    )
    if {"self", "cls"} & set(names) or first_is_instance or len(call.arguments) != len(names):
        return None
    source = source_of(inquiry.workspace, method.file)
    for span in find_spans(source, rf"\bdef {re.escape(method.name)} *(\()", method.line, method.line):
        edit = insertion(method.file, span.line, span.end_column, "self, " if names else "self")
        return Fix(f"Give {name_of(method)} `self` as its first parameter.", (edit,))
    return None


def _import_cycle(inquiry: Inquiry, suspect: Suspect) -> Fix | None:
    symptom, site = inquiry.symptom, inquiry.sites[0]
    # The stack shows the cycle; only some versions of Python say so in the message.
    if not symptom.module or suspect.definition != site.definition:
        return None
    unfinished = ImportGraph(inquiry.workspace).module_file(site.location.file, symptom.module)
    waiting = next((s for s in inquiry.sites[1:] if s.location.file == unfinished != site.location.file), None)
    if waiting is None or not symptom.name:
        return None
    defined = inquiry.workspace.outline(waiting.location.file).qualified(symptom.name)
    if not defined or defined[0].line < waiting.location.line:
        return None
    return Fix(
        f"Break the import cycle: {waiting.location} leads to {site.location}, which needs {code(symptom.name)} "
        f"before line {defined[0].line} of {unfinished} has defined it. Move it to a module that both can import."
    )


def _misspelled_path(inquiry: Inquiry) -> Fix | None:
    workspace, at, written = inquiry.workspace, inquiry.sites[0].location, inquiry.symptom.module
    if inquiry.symptom.fault is not Fault.IMPORT or not written.startswith("."):
        return None
    above, _, wrong = written.rpartition("/")
    folder = posixpath.normpath(posixpath.join(posixpath.dirname(at.file), above))
    beside = [
        posixpath.basename(f) for f in workspace.files if (posixpath.dirname(f) or ".") == folder and f != at.file
    ]
    stems = [name.rpartition(".")[0] for name in beside]
    near = near_misses([*beside, *stems], wrong)
    spans = find_spans(source_of(workspace, at.file), rf"/({re.escape(wrong)})['\"`]", at.line, at.line)
    if len(near) != 1 or len(spans) != 1 or not ImportGraph(workspace).module_file(at.file, f"{above}/{near[0]}"):
        return None
    title = f"Write {code(f'{above}/{near[0]}')} for {code(written)}."
    return Fix(title, (replacement(workspace, at.file, spans[0], near[0]),))


def _misspelled_export(inquiry: Inquiry) -> Fix | None:
    workspace, wrong, subjects = inquiry.workspace, inquiry.symptom.name, failing_subjects(inquiry)
    if inquiry.symptom.fault is not Fault.MISSING_ATTRIBUTE or not subjects:
        return None
    site, subject = subjects[0]
    file = site.location.file
    entry = next((e for e in workspace.outline(file).imports if e.alias == subject.value.text and not e.name), None)
    module = ImportGraph(workspace).module_file(file, entry.module) if entry else None
    if module is None or subject.operation.name != wrong:
        return None
    text = source_of(workspace, module).text
    near = near_misses((d.name for d in workspace.outline(module).definitions if d.is_callable), wrong)
    if len(near) != 1 or re.search(rf"\b{re.escape(wrong)}\b", text):
        return None
    if not re.search(
        rf"(?:export (?:async )?\w+\*? |exports\.|exports? (?:= )?\{{[^}}]*\b){re.escape(near[0])}\b", text
    ):
        return None
    edit = replacement(workspace, file, name_span(subject.operation), near[0])
    return Fix(f"Write {code(near[0])}, which {module} exports, for {code(wrong)}.", (edit,))
