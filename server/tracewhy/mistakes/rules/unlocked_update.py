"""Shared state that is read, changed and written back without a lock, when updates go missing under concurrency."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.report_phrases import CONCURRENCY, LOST_UPDATES
from tracewhy.mistakes.edits import import_edit, indentation, insertion, replacement
from tracewhy.mistakes.reports import is_spoken_of, likely_bodies, wording
from tracewhy.model import Diagnosis, Edit, Fix, Location, Span
from tracewhy.semantics.bindings import ingredients
from tracewhy.semantics.names import CONSTRUCTORS
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, Statement, StmtKind
from tracewhy.text.sentences import say

_LOCKED = re.compile(r"(?i:(?<![a-z])r?lock|mutex|semaphore|synchroni[sz]ed|\batomic|\bcond(?:ition)?\b)|[a-z]Lock")
_STARTS_THREADS = re.compile(r"Thread|gather\(|Promise\.all")


@dataclass(frozen=True, slots=True)
class _Update:
    body: Body
    read: Statement
    write: Statement
    shared: Expression


def find(case: Case) -> Iterator[Diagnosis]:
    said = wording(case, CONCURRENCY, beside=LOST_UPDATES)
    symptom = say("the report says {}", said) if said else _racing_test(case)
    for update in (update for body in (likely_bodies(case) if symptom else ()) for update in _updates(case, body)):
        who, shared, read, write = update.body.definition, update.shared, update.read, update.write
        if not case.has_prose or is_spoken_of(case, shared.text, who.qualified_name):
            how = (
                "is read, changed and written back at {1}"
                if read is write
                else "is read at {1} and written back at line {2}"
            )
            template = "{0} " + how + " with no lock, so of two calls that overlap one is lost; {3!s}."
            claim = say(template, shared, Location(who.file, read.line), write.line, symptom)
            check = say("Run one call of {} at a time: if {} is then right, this is the cause.", who, shared)
            yield Diagnosis(
                who.file,
                shared.span,
                say("{} is updated without a lock", shared),
                claim,
                _lock(case, update),
                (),
                False,
                check,
            )


def _racing_test(case: Case) -> str:
    test = case.test
    if not test or not case.frames or not (test.expected or "").isdigit() or not (test.actual or "").isdigit():
        return ""
    is_concurrent = _STARTS_THREADS.search(case.workspace.file(case.near).own_text(case.frames[0].definition))
    return f"the test makes calls concurrently and gets {test.actual} for {test.expected}" * bool(is_concurrent)


def _updates(case: Case, body: Body) -> Iterator[_Update]:
    definition, text = body.definition, case.workspace.file(body.definition.file).own_text(body.definition)
    guards = (*body.decorators, *(call for call in body.calls if call.name.lower() in ("acquire", "lock")))
    if definition.name in CONSTRUCTORS or "synchronized" in text or any(_LOCKED.search(guard.text) for guard in guards):
        return
    language = case.workspace.language(definition.file)
    takes_turns = body.is_async or (language is not None and language.is_script)
    for write in body.statements:
        if write.kind not in (StmtKind.ASSIGN, StmtKind.UPDATE) or not write.value or not write.targets:
            continue
        shared = write.targets[0]
        is_locked = any(b.kind is BlockKind.WITH and b.subject and _LOCKED.search(b.subject.text) for b in write.blocks)
        if is_locked or write.value.kind in (ExprKind.SEQUENCE, ExprKind.STRING) or not _is_shared(body, shared, text):
            continue
        parts = list(ingredients(body, write.value))
        old = next((part for part in parts if _reads(part, shared)), None)
        if write.kind is StmtKind.UPDATE and write.operator in ("+", "-"):
            read = write
        elif old and any(part.is_binary and part.name in ("+", "-") for part in parts):
            read = body.at(old.line)[0]
        else:
            continue
        # Tasks on one thread can only be interrupted where they wait.
        if not takes_turns or any(
            e.kind is ExprKind.AWAIT and read.line <= e.line <= write.last_line for e in body.expressions
        ):
            yield _Update(body, read, write, shared)


def _is_shared(body: Body, target: Expression, text: str) -> bool:
    root = target.root
    if not root.is_name:
        return False
    if root is not target:
        return root.is_self or root.name not in body.locals
    if body.definition.file.endswith(".py"):
        return root.name in body.globals
    declared = rf"\b(?:let|var|const|int|long|double|float) {re.escape(root.name)}\b|\b{re.escape(root.name)} :="
    return not body.parameter(root.name) and not re.search(declared, text)


def _reads(expression: Expression, shared: Expression) -> bool:
    gets = shared.is_index and expression.name == "get" and expression.receiver is not None
    return expression.text == shared.text or (gets and expression.parts[0].parts[0].text == shared.parts[0].text)


def _lock(case: Case, update: _Update) -> Fix:
    """Edits are offered for a plain Python method; elsewhere, what to lock with is the programmer's choice."""
    workspace, definition = case.workspace, update.body.definition
    file, first, last = definition.file, update.read.line, update.write.last_line
    title = say("Hold one lock from the read of {} to its write.", update.shared)
    source, cls = workspace.text(file), case.symbols.class_of(definition)
    setups = [made for made in case.symbols.constructors(cls) if made.file == file] if cls else []
    lines = source.lines[first - 1 : last]
    is_simple = update.read.blocks == update.write.blocks and not any('"""' in line or "'''" in line for line in lines)
    is_plain_method = file.endswith(".py") and not update.body.is_async and update.shared.text.startswith("self.")
    if not setups or not is_simple or not is_plain_method or first == definition.line:
        return Fix(title)
    setup, margin = workspace.body(setups[0]), indentation(lines[0])
    existing = next(
        (s.targets[0].text for s in setup.statements if s.targets and s.value and s.value.name in ("Lock", "RLock")),
        None,
    )
    edits: list[Edit] = []
    if existing is None:
        ending = setups[0].last_line
        if not setup.statements or setup.statements[0].line == setups[0].line or "self._lock" in source.text:
            return Fix(title)
        if not any(entry.alias == "threading" for entry in workspace.outline(file).imports):
            edits.append(import_edit(case, file, "import threading", before=setups[0].line))
        line = f"\n{indentation(source.line(setup.statements[0].line))}self._lock = threading.Lock()"
        edits.append(insertion(file, ending, len(source.line(ending)), line))
    step = "\t" if "\t" in margin else indentation(source.line(definition.line)) or "    "
    locked = "\n".join([f"{margin}with {existing or 'self._lock'}:", *(step + line if line else "" for line in lines)])
    edits.append(replacement(case, file, Span(first, 0, last, len(lines[-1])), locked))
    return Fix(title, tuple(edits))
