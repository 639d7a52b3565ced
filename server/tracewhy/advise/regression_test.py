"""The start of a pytest regression test. Values from a trace enter it only as literals that are written anew."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.printed import UNREADABLE, literal
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.model import Definition, DefinitionKind, Suspect
from tracewhy.semantics.bindings import argument_for, bindings, sole_value
from tracewhy.semantics.python_modules import python_module_name
from tracewhy.semantics.search import unit_at
from tracewhy.text.words import snake_case

_LONGEST_ARGUMENT = 200
_READS_ITS_SURROUNDINGS = re.compile(r"\b(?:argv|argparse|optparse|parse_args|click|typer|stdin)\b|\binput\(")
_GUARD = re.compile(r"^if __name__ ==", re.MULTILINE)


def regression_test(case: Case, suspect: Suspect) -> Iterator[str]:
    """None when a test already fails, or when nothing is known about the input that fails."""
    if not case.test and not any(frame.is_test for frame in case.frames):
        yield from filter(None, [_replay(case, suspect) or _outline(case, suspect)])


def _replay(case: Case, suspect: Suspect) -> str | None:
    """The innermost call whose arguments are all known, and which runs the suspect as well as the failing line."""
    steps = [step.location for evidence in suspect.evidence[:1] for step in evidence.path]
    passed = {suspect.definition, *(unit_at(case.workspace, at.file, at.line) for at in steps)}
    involved = [number for number, frame in enumerate(case.frames) if frame.definition in passed]
    for frame in case.frames[involved[-1] :][:2] if involved else ():
        function, body = frame.definition, frame.body
        if function.owner or not function.is_callable or body.decorators or body.is_async or body.is_generator:
            continue
        arguments, imported = _arguments(case, frame), _import(case, function)
        text = case.workspace.text(function.file).between(function.line, function.last_line)
        is_replayable = arguments or (suspect.diagnosis and not _READS_ITS_SURROUNDINGS.search(text))
        if arguments is not None and imported and is_replayable:
            error = re.sub(r"\W", "", case.symptom.error) or "Error"
            name = f"test_{function.name.strip('_')}_raises_no_{snake_case(error)}"
            return f"{imported}\n\n\ndef {name}():\n    {function.name}({', '.join(arguments)})\n"
    return None


def _arguments(case: Case, frame: ProjectFrame) -> list[str] | None:
    arguments: list[str] = []
    by_keyword = False
    outer = next((s for s in case.frames if s.callee is frame.frame), None)
    for parameter in frame.body.parameters:
        name = parameter.name
        printed = None if bindings(frame.body, name) else dict(frame.frame.printed.values).get(name)
        value = literal(printed)
        if passed := case.stacks[0].passed_to(frame, name):
            caller, argument = passed
            constant = literal((sole_value(caller.body, argument) or argument).text)
            # A list or a dict may have been filled since it was written.
            is_fixed = isinstance(constant, str | int | float | None) or not sole_value(caller.body, argument)
            value = constant if constant is not UNREADABLE and is_fixed else value
        left_out = parameter.default and outer and outer.call and not argument_for(outer.call, frame.body, name)
        if left_out or name == "*":
            by_keyword = True
        elif value is UNREADABLE or parameter.stars or len(repr(value)) > _LONGEST_ARGUMENT:
            return None
        else:
            arguments.append(f"{name}={value!r}" if by_keyword else repr(value))
    return arguments


def _outline(case: Case, suspect: Suspect) -> str | None:
    """For a diagnosed function: a skipped test with blanks for the values."""
    function, body = suspect.definition, case.workspace.body(suspect.definition)
    is_plain = function.is_callable and not function.owner and not body.is_async and not body.decorators
    if not suspect.diagnosis or not is_plain or not (imported := _import(case, function)):
        return None
    blanks = ", ".join(f"{p.name}=..." for p in body.parameters if not p.default and not p.stars)
    mark = f'@pytest.mark.skip(reason="fill in input that reaches line {suspect.line}")'
    test = f"def test_{function.name.strip('_')}():\n    assert {function.name}({blanks}) == ..."
    return f"import pytest\n{imported}\n\n\n{mark}\n{test}\n"


def _import(case: Case, definition: Definition) -> str | None:
    """None if the file is not a module, or if importing it is what started the failing run."""
    file = definition.file
    module = python_module_name(case.workspace.files, file)
    is_script = any(s.definition.kind is DefinitionKind.MODULE and s.location.file == file for s in case.frames)
    runs_on_import = is_script and not _GUARD.search(case.workspace.text(file).text)
    is_name = all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split("."))
    return (
        f"from {module} import {definition.name}" if file.endswith(".py") and is_name and not runs_on_import else None
    )
