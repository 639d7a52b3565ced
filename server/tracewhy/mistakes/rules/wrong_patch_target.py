"""A mock that replaces a name where it is defined, although the code under test imported it by name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Location
from tracewhy.semantics.python_modules import python_module_name
from tracewhy.syntax.body import Expression
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for frame in (frame for frame in case.frames if frame.is_test):
        fixtures = (
            case.workspace.body(f)
            for p in frame.body.parameters
            for f in case.symbols.fixtures(p.name, frame.definition)
        )
        for body in (frame.body, *fixtures):
            patches = (
                c
                for c in (*body.calls, *body.decorators)
                if c.name in ("patch", "setattr") and c.arguments and c.arguments[0].is_string
            )
            for target in (call.arguments[0] for call in patches):
                yield from _bypassed(case, body.definition.file, target)


def _bypassed(case: Case, file: str, target: Expression) -> Iterator[Diagnosis]:
    (module, _, name), imports = target.name.rpartition("."), case.symbols.imports
    home = imports.module_file(file, module) or module
    for user in (d for d in case.reached if d.file != home and not is_test(d.file)):
        entry = next((e for e in case.workspace.outline(user.file).imports if e.name == name), None)
        if entry is None or (imports.module_file(user.file, entry.module) or entry.module) != home:
            continue
        # An import inside a function runs after the patch, and so gets the mock.
        is_imported_early = case.workspace.outline(user.file).at(entry.line).is_module
        is_called = any(call.parts[0].root.name == entry.alias for call in case.workspace.body(user).calls)
        if is_imported_early and is_called:
            meant = f"{python_module_name(case.workspace.files, user.file)}.{entry.alias}"
            template = "{} patches {}, but {} has already imported it by name, so {} still calls the real one."
            claim = say(template, Location(file, target.line), target.name, Location(user.file, entry.line), user)
            if meant not in case.workspace.text(file).text.replace(target.name, "") or user in case.on_stack:
                yield replace(
                    misspelling(case, file, [target.name_span], meant, claim),
                    summary="the patch misses the name that is called",
                )
            return
