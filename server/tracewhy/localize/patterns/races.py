"""Shared state that is read, changed and written back without a lock, when updates go missing under concurrency."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns import cues
from tracewhy.localize.patterns.imports import import_edit
from tracewhy.localize.patterns.match import Match, Matches, indentation, insertion, replacement, source_of
from tracewhy.localize.patterns.tracing import ingredients
from tracewhy.localize.symbols import CONSTRUCTORS
from tracewhy.model import Definition, Edit, Fix, Span
from tracewhy.syntax.body import Body, Expression, ExprKind, Statement, StmtKind

_SHAPE = r"(?:self|this)\.\w+(?:\[.*\])? *[-+]?=(?!=)|\bglobal\b|\w(?:\[.*\])? *[-+]=|\bawait\b"
_LOCKED = re.compile(r"(?i:(?<![a-z])r?lock|mutex|semaphore|synchroni[sz]ed|\batomic|\bcond(?:ition)?\b)|[a-z]Lock")
_STARTS_THREADS = re.compile(r"Thread|gather\(|Promise\.all")


@dataclass(frozen=True, slots=True)
class _Update:
    body: Body
    read: Statement
    write: Statement
    shared: Expression


def unlocked_update(inquiry: Inquiry, likely: Sequence[Definition]) -> Matches:
    said = cues.wording(inquiry, cues.CONCURRENCY, beside=cues.LOST_UPDATES)
    symptom = f"the report says {code(said)}" if said else _racing_test(inquiry)
    if not symptom:
        return
    updates = [u for body in cues.suspicious_bodies(inquiry, likely, _SHAPE) for u in _updates(inquiry, body)]
    named = [
        cues.is_spoken_of(inquiry, u.shared.text, u.body.definition.qualified_name)
        if inquiry.has_prose
        else u.body.definition in likely
        for u in updates
    ]
    for number, update in enumerate(updates):
        if not (strength := cues.share(inquiry, named, number)):
            continue
        definition, shared, write = update.body.definition, code(update.shared.text), update.write
        how = f"is read at {definition.file}:{update.read.line} and written back at line {write.line}"
        if update.read is write:
            how = f"is read, changed and written back at {definition.file}:{write.line}"
        text = f"{shared} {how} with no lock, so of two calls that overlap one is lost; {symptom}."
        check = f"Run one call of {name_of(definition)} at a time: if {shared} is then right, this is the cause."
        summary, fix = f"{shared} is updated without a lock", _lock(inquiry, update)
        yield (
            definition,
            Match("pattern.unlocked_update", strength, text, summary, write.line, update.shared.span, (), fix, check),
        )


def _racing_test(inquiry: Inquiry) -> str:
    test = inquiry.failure.test if inquiry.failure else None
    if not test or not inquiry.sites or not (test.expected or "").isdigit() or not (test.actual or "").isdigit():
        return ""
    definition = inquiry.sites[0].definition
    text = source_of(inquiry.workspace, definition.file).between(definition.line, definition.last_line)
    return (
        f"the test makes calls concurrently and gets {test.actual} for {test.expected}"
        if _STARTS_THREADS.search(text)
        else ""
    )


def _updates(inquiry: Inquiry, body: Body) -> Iterator[_Update]:
    definition = body.definition
    source = source_of(inquiry.workspace, definition.file)
    text = source.between(definition.first_line, definition.last_line)
    guarded = any(
        _LOCKED.search(e.text)
        for e in (*body.decorators, *(c for c in body.calls if c.name.lower() in ("acquire", "lock")))
    )
    if (
        definition.name in CONSTRUCTORS
        or guarded
        or _LOCKED.search(source.line(definition.line))
        or "synchronized" in text
    ):
        return
    language = inquiry.workspace.language(definition.file)
    takes_turns = body.is_async or (language is not None and language.family == "javascript")
    for write in body.statements:
        if write.kind not in (StmtKind.ASSIGN, StmtKind.UPDATE) or not write.value or not write.targets:
            continue
        shared = write.targets[0]
        is_locked = any(b.kind == "with" and b.subject and _LOCKED.search(b.subject.text) for b in write.blocks)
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
    root = target
    while root.receiver:
        root = root.receiver
    if not root.is_name:
        return False
    if root is not target:
        return root.is_self or root.name not in body.locals
    if body.definition.file.endswith(".py"):
        return re.search(rf"\b(?:global|nonlocal) [\w, ]*\b{re.escape(root.name)}\b", text) is not None
    declared = rf"\b(?:let|var|const|int|long|double|float) {re.escape(root.name)}\b|\b{re.escape(root.name)} :="
    return not body.parameter(root.name) and not re.search(declared, text)


def _reads(expression: Expression, shared: Expression) -> bool:
    gets = shared.is_index and expression.name == "get" and expression.receiver is not None
    return expression.text == shared.text or (gets and expression.parts[0].parts[0].text == shared.parts[0].text)


def _lock(inquiry: Inquiry, update: _Update) -> Fix:
    """Edits are offered for a plain Python method; elsewhere, what to lock with is the programmer's choice."""
    workspace, definition = inquiry.workspace, update.body.definition
    file, first, last = definition.file, update.read.line, update.write.last_line
    title = f"Hold one lock from the read of {code(update.shared.text)} to its write."
    source, cls = source_of(workspace, file), inquiry.symbols.class_of(definition)
    setups = [made for made in inquiry.symbols.constructors(cls) if made.file == file] if cls else []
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
            edits.append(import_edit(workspace, file, "import threading", before=setups[0].line))
        line = f"\n{indentation(source.line(setup.statements[0].line))}self._lock = threading.Lock()"
        edits.append(insertion(file, ending, len(source.line(ending)), line))
    step = "\t" if "\t" in margin else indentation(source.line(definition.line)) or "    "
    locked = "\n".join([f"{margin}with {existing or 'self._lock'}:", *(step + line if line else "" for line in lines)])
    edits.append(replacement(workspace, file, Span(first, 0, last, len(lines[-1])), locked))
    return Fix(title, tuple(edits))
