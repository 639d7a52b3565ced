"""The start of a pytest regression test. Values from a trace enter it only as literals that are written anew."""

from __future__ import annotations

import keyword
import re

from tracewhy.advise.facts import clue_of, match_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.match import source_of
from tracewhy.localize.patterns.printed import UNREADABLE, literal
from tracewhy.localize.patterns.tracing import bindings, passed_by_caller, sole_value
from tracewhy.localize.search import unit_at
from tracewhy.localize.symptom import short_type
from tracewhy.localize.writers import argument_for
from tracewhy.model import Definition, DefinitionKind, Suspect
from tracewhy.semantics.python_modules import python_module_name
from tracewhy.syntax.body import Body
from tracewhy.syntax.languages import is_test

_LONGEST_ARGUMENT = 200
_READS_ITS_SURROUNDINGS = re.compile(r"\b(?:argv|argparse|optparse|parse_args|click|typer|stdin)\b|\binput\(")
_GUARD = re.compile(r"^if __name__ ==", re.MULTILINE)


def regression_starter(inquiry: Inquiry, suspect: Suspect) -> str | None:
    """None when a test already fails, or when nothing is known about the input that fails."""
    if (inquiry.failure and inquiry.failure.test) or any(is_test(site.location.file) for site in inquiry.sites):
        return None
    return _replay(inquiry, suspect) or _outline(inquiry, suspect)


def _replay(inquiry: Inquiry, suspect: Suspect) -> str | None:
    """The innermost call whose arguments are all known, and which runs the suspect as well as the failing line."""
    clue = match_of(inquiry, suspect) or clue_of(inquiry, suspect, "origin.", "flow.carries_offender")
    steps = clue.path if clue else ()
    passed = {suspect.definition, *(unit_at(inquiry.workspace, s.location.file, s.location.line) for s in steps)}
    involved = [number for number, site in enumerate(inquiry.sites) if site.definition in passed]
    for site in inquiry.sites[involved[-1] :][:2] if involved else ():
        function, body = site.definition, site.body
        if function.owner or not function.is_callable or body.decorators or body.is_async or body.is_generator:
            continue
        arguments, imported = _arguments(inquiry, site), _import(inquiry, function)
        text = source_of(inquiry.workspace, function.file).between(function.line, function.last_line)
        is_replayable = arguments or (match_of(inquiry, suspect) and not _READS_ITS_SURROUNDINGS.search(text))
        if arguments is not None and imported and is_replayable:
            error = re.sub(r"\W", "", short_type(inquiry.traces[0].error)) or "Error"
            name = f"test_{function.name.strip('_')}_raises_no_{_snake(error)}"
            return f"{imported}\n\n\ndef {name}():\n    {function.name}({', '.join(arguments)})\n"
    return None


def _arguments(inquiry: Inquiry, site: Site) -> list[str] | None:
    arguments: list[str] = []
    by_keyword = False
    outer = next((s for s in inquiry.sites if s.callee is site.frame), None)
    for parameter in site.body.parameters:
        name = parameter.name
        printed = None if bindings(site.body, name) else dict(site.frame.printed.values).get(name)
        value = literal(printed)
        if passed := passed_by_caller(inquiry, site, name):
            caller, argument = passed
            constant = literal((sole_value(caller.body, argument) or argument).text)
            # A list or a dict may have been filled since it was written.
            is_fixed = isinstance(constant, str | int | float | None) or not sole_value(caller.body, argument)
            value = constant if constant is not UNREADABLE and is_fixed else value
        left_out = parameter.default and outer and outer.call and not argument_for(outer.call, site.body, name)
        if left_out or name == "*":
            by_keyword = True
        elif value is UNREADABLE or parameter.stars or len(repr(value)) > _LONGEST_ARGUMENT:
            return None
        else:
            arguments.append(f"{name}={value!r}" if by_keyword else repr(value))
    return arguments


def _outline(inquiry: Inquiry, suspect: Suspect) -> str | None:
    """For a pattern that says what kind of input shows it: a skipped test with blanks for the values."""
    match, function = match_of(inquiry, suspect), suspect.definition
    cls = inquiry.symbols.class_of(function)
    body = inquiry.workspace.body(function)
    kinds = {
        "pattern.lost_accumulation": ("counts_every_item", "use at least two items"),
        "pattern.unlocked_update": ("loses_no_update", "fill in the blanks"),
        "pattern.float_index": ("indexes_with_an_integer", f"use input that reaches line {suspect.line}"),
        "pattern.off_by_one": ("stays_in_range", f"use input that reaches line {suspect.line}"),
        "pattern.empty_sequence": ("with_empty_input", "decide what empty input should give"),
    }
    is_reachable = function.is_callable and function.owner == (cls.name if cls else "") and not body.is_async
    if not match or match.signal not in kinds or not is_reachable or body.decorators:
        return None
    if match.signal == "pattern.empty_sequence" and not match.watch:
        return None  # the sequence is not an argument
    if not (imported := _import(inquiry, cls or function)):
        return None
    name, reason = kinds[match.signal]
    empty = match.watch[:1] if match.signal == "pattern.empty_sequence" else ()
    call, lines, imports = f"{function.name}({_blanks(body, empty)})", [], ["import pytest", imported]
    if cls:
        setups = inquiry.symbols.constructors(cls)
        fields = (f"{m.name}=..." for m in inquiry.symbols.members(cls) if m.kind is DefinitionKind.VARIABLE)
        given = _blanks(inquiry.workspace.body(setups[0])) if setups else ", ".join(fields)
        instance = _snake(cls.name) + "_" * keyword.iskeyword(_snake(cls.name))
        lines, call = [f"{instance} = {cls.name}({given})"], f"{instance}.{call}"
    if match.signal == "pattern.unlocked_update" and match.span:
        shared = source_of(inquiry.workspace, function.file).line(match.span.line)[
            match.span.column : match.span.end_column
        ]
        if not cls or not re.fullmatch(r"self\.\w+", shared):
            return None
        imports.insert(0, "from concurrent.futures import ThreadPoolExecutor\n")
        lines += ["with ThreadPoolExecutor(8) as pool:", f"    list(pool.map(lambda _: {call}, range(1000)))"]
        call = call.partition(".")[0] + shared.removeprefix("self")
    head = f'@pytest.mark.skip(reason="{reason}")\ndef test_{function.name.strip("_")}_{name}():'
    return "\n".join([*imports, "", "", head, *(f"    {line}" for line in (*lines, f"assert {call} == ...")), ""])


def _blanks(body: Body, empty: tuple[str, ...] = ()) -> str:
    needed = (p.name for p in body.parameters if not p.default and not p.stars and p.name != "self")
    return ", ".join(f"{name}={'[]' if name in empty else '...'}" for name in needed)


def _import(inquiry: Inquiry, definition: Definition) -> str | None:
    """None if the file is not a module, or if importing it is what started the failing run."""
    file = definition.file
    module = python_module_name(inquiry.workspace.files, file)
    is_script = any(s.definition.kind is DefinitionKind.MODULE and s.location.file == file for s in inquiry.sites)
    runs_on_import = is_script and not _GUARD.search(source_of(inquiry.workspace, file).text)
    is_name = all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split("."))
    return (
        f"from {module} import {definition.name}" if file.endswith(".py") and is_name and not runs_on_import else None
    )


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
