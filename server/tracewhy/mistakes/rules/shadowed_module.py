"""A file of the project that has the name of a standard or installed module, and is imported in its place."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.modules import STANDARD_MODULES
from tracewhy.model import Diagnosis, Fix
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for stack in case.stacks[:1] if case.symptom.module and case.symptom.name else ():
        name = stack.symptom.module
        files = [
            p
            for p in case.workspace.files.named(f"{name}.py")
            if p.rpartition("/")[0] + "/__init__.py" not in case.workspace.files
        ]
        # Python looks beside the script or the test that it started from, and in the working folder.
        searched = {"", *(posixpath.dirname(frame.file) for frame in stack.frames)}
        for file in [path for path in files if posixpath.dirname(path) in searched][:1]:
            imports_itself = any(entry.module == name for entry in case.workspace.outline(file).imports)
            is_defined = case.workspace.outline(file).qualified(stack.symptom.name)
            has_a_namesake = name in STANDARD_MODULES or imports_itself or case.workspace.environment.version(name)
            if has_a_namesake and not is_defined:
                whose = "standard library's" if name in STANDARD_MODULES else "installed"
                template = "{!s} has the same name as the {!s} module {}, so it is imported instead, and it has no {}."
                claim, span = say(template, file, whose, name, stack.symptom.name), case.workspace.text(file).span_of(1)
                yield Diagnosis(file, span, say("this file hides the module {}", name), claim, Fix(f"Rename {file}."))
