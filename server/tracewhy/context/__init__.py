"""A failure and its code, packed for a language model.

A pack never exceeds its budget, lists what it left out, and holds no secret that we can recognise.
Of ignored files it holds only the names in a `.env`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice

from tracewhy.context.failure import clean, failure_text, lead
from tracewhy.context.formats import FORMATS
from tracewhy.context.pack import Pack, Piece, tokens
from tracewhy.context.pieces import LEADING_SUSPECTS, PackCandidates, Wish, is_environment
from tracewhy.model import Report, TracewhyError
from tracewhy.render import answer
from tracewhy.render.masked import masked
from tracewhy.render.text import printable
from tracewhy.text.masking import SECRET_FILE, Secrets
from tracewhy.workspace import Workspace
from tracewhy.workspace.secrets import with_secrets

__all__ = ["DEFAULT_BUDGET", "build", "check_options", "render"]

DEFAULT_BUDGET = 8000
SMALLEST_BUDGET = 200
_LISTED_SUSPECTS = 10
_COMMITS = 5
_UNCOMMITTED = 15
_RELATED_FILES = 300

Size = Callable[[Pack], int]


def render(
    report: Report,
    workspace: Workspace,
    *,
    format: str = "markdown",
    budget: int = DEFAULT_BUDGET,
    related: bool = False,
    depth: int | None = None,
    whole_files: bool = False,
) -> str:
    pack = build(report, workspace, format=format, budget=budget, related=related, depth=depth, whole_files=whole_files)
    return FORMATS[format](pack)


def check_options(budget: int, depth: int | None) -> None:
    if budget and budget < SMALLEST_BUDGET:
        raise TracewhyError(f"the budget must be at least {SMALLEST_BUDGET} tokens, or 0 for no limit")
    if depth is not None and depth < 0:
        raise TracewhyError("the depth must be 0 or more")


def build(
    report: Report,
    workspace: Workspace,
    *,
    format: str = "markdown",
    budget: int = DEFAULT_BUDGET,
    related: bool = False,
    depth: int | None = None,
    whole_files: bool = False,
) -> Pack:
    """The pack that fits the budget when drawn in this format. A budget of 0 is no limit."""
    check_options(budget, depth)

    def size(pack: Pack) -> int:
        return tokens(FORMATS[format](pack))

    room = budget or sys.maxsize
    secrets = Secrets(with_secrets(report, workspace).secrets)
    wishes = PackCandidates(report, workspace, secrets, whole_files=whole_files)
    imports = wishes.of_imports(depth) if related or depth is not None else iter(())
    wanted = [*chain(wishes.of_the_failure(), islice(imports, _RELATED_FILES if budget else None))]
    # Only now is every file read, and a value that is secret in one of them is masked in all.
    report = masked(replace(report, secrets=tuple(secrets.replacements.items())))
    secrets = Secrets(report.secrets)
    wanted = [
        tuple(replace(piece, text=printable(secrets.mask_known(piece.text))) for piece in wish) for wish in wanted
    ]
    pack = _shrunk(_without_code(report, workspace, secrets, room), size, room // 2)
    if next(imports, None) is not None:
        pack = replace(pack, notes=(*pack.notes, f"Imports were followed to the nearest {_RELATED_FILES} files only."))
    return _filled(pack, wanted, size, room)


def _without_code(report: Report, workspace: Workspace, secrets: Secrets, budget: int) -> Pack:
    history = workspace.history
    suspects = [s for s in report.suspects if is_environment(s.file) or not SECRET_FILE.search(s.file)]
    changed = sorted(path for path in history.uncommitted() if not SECRET_FILE.search(path))
    return Pack(
        summary=clean(report.summary, 400),
        failure=failure_text(report, characters=budget * 3 // 5),
        frameworks=tuple(detected.name for detected in report.frameworks),
        suspects=tuple(lead(s, with_evidence=n < LEADING_SUSPECTS) for n, s in enumerate(suspects[:_LISTED_SUSPECTS])),
        branch=clean(secrets.mask(branch)) if (branch := history.branch()) else None,
        commits=tuple(
            clean(f"{c.id[:8]} {c.date[:10]} {secrets.mask(c.subject)}", 120) for c in history.recent_commits(_COMMITS)
        ),
        uncommitted=tuple(map(clean, changed[:_UNCOMMITTED])),
        notes=tuple(map(clean, answer.caveats(report))),
        left_out=(f"{len(changed) - _UNCOMMITTED} more uncommitted files",) * (len(changed) > _UNCOMMITTED),
    )


def _shrunk(pack: Pack, size: Size, room: int) -> Pack:
    """Under a small budget, give up the background first, so that some is left for code."""
    steps: dict[str, Callable[[Pack], Pack]] = {
        "commits": lambda p: replace(p, commits=(), uncommitted=(), frameworks=()),
        "lesser suspects": lambda p: replace(p, suspects=p.suspects[:1]),
        "evidence": lambda p: replace(p, suspects=tuple(replace(s, evidence=(), source="") for s in p.suspects)),
        "summary": lambda p: replace(p, summary="", notes=(), branch=None),
        "suspects": lambda p: replace(p, suspects=()),
        "stack": lambda p: replace(p, failure=p.failure.partition("\n")[0][:60]),
    }
    for name, step in steps.items():
        if size(pack) > room and (smaller := step(pack)) != pack:
            pack = replace(smaller, left_out=(*pack.left_out, name))
    return pack


def _filled(pack: Pack, wishes: Iterable[Wish], size: Size, budget: int) -> Pack:
    empty = size(Pack())
    room = budget - size(pack) - min(budget // 20, 200)  # the list of what is left out needs some too
    chosen: dict[Piece, int] = {}
    missed: list[Piece] = []
    for piece in _offered(wishes, chosen):
        inside = [other for other in chosen if piece.holds(other)]
        cost = size(Pack(code=(piece,))) - empty
        if cost > room + sum(chosen[other] for other in inside):
            missed.append(piece)
            continue
        room += sum(chosen.pop(other) for other in inside) - cost
        chosen[piece] = cost
    labels = (piece.label for piece in missed if not any(other.holds(piece) for other in chosen))
    left_out = (*pack.left_out, *dict.fromkeys(labels))
    code, listed = tuple(chosen), min(len(left_out), 100)
    while True:
        pack = replace(pack, code=code, left_out=left_out[:listed], left_out_unlisted=len(left_out) - listed)
        if size(pack) <= budget or not (listed or code):
            return pack
        if listed:
            listed -= 1
        else:
            code, left_out = code[:-1], (*left_out, code[-1].label)


def _offered(wishes: Iterable[Wish], chosen: Iterable[Piece]) -> Iterable[Piece]:
    """The forms of each wish in turn, until `chosen`, which grows meanwhile, holds one."""
    return (piece for wish in wishes for piece in wish if not any(other.holds(piece) for other in chosen))
