"""A file or a template that is asked for by another path or name than the one that it has."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import at_value, misspelling
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location, Span
from tracewhy.syntax.languages import text_kind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_BASE_FOLDER = r"\b__file__\b|\b__dirname\b|import\.meta\.(?:url|dirname)"


def find(case: Case) -> Iterator[Diagnosis]:
    paths = (name.replace("\\", "/") for stack in case.stacks[:3] for name in stack.symptom.missed)
    for wanted in [
        path for path in paths if re.search(r"[\w-]\.[a-z]\w{1,5}$", path) and case.symptom.fault is not Fault.IMPORT
    ][:1]:
        folder, name = posixpath.split(wanted)
        stem, others = name.rpartition(".")[0], {path: posixpath.basename(path) for path in case.search.project_files}
        alike = [path for path, own in others.items() if own.rpartition(".")[0] == stem or likeness(own, name) >= 1]
        # `report.py` is no misspelling of `report.csv`.
        alike = [path for path in alike if text_kind(path) is text_kind(name)]
        files = case.workspace.files.named(name) or alike
        references = case.view(References)
        uses = sorted(
            references.mentions(name), key=lambda mention: references.closeness(mention.file, mention.span.line)
        )
        beside = [path for path in files if posixpath.dirname(path).endswith(posixpath.basename(folder))]
        if len(files := beside if len(files) > 1 else files) != 1 or not uses:
            return
        inside = files[0].partition("templates/")[2]
        if inside and inside != wanted and posixpath.basename(inside) == name and not wanted.startswith("/"):
            spans = case.workspace.text(uses[0].file).find(
                rf"({re.escape(wanted)})", uses[0].span.line, uses[0].span.line
            )
            claim = say(
                "{} asks for {}, but within its templates folder {!s} is {}.",
                uses[0].location,
                wanted,
                files[0],
                inside,
            )
            yield from [misspelling(case, uses[0].file, spans, inside, claim)] if spans else ()
        elif wanted not in (inside, files[0]):  # otherwise it is the search path or the working folder that is wrong
            yield from _written_wrongly(case, wanted, files[0], uses[0].file, uses[0].span)


def _written_wrongly(case: Case, wanted: str, real: str, file: str, span: Span) -> Iterator[Diagnosis]:
    line, at = case.workspace.line(file, span.line), Location(file, span.line)
    before = re.split(r"[^\w./-]", line[: span.column])[-1]
    written, whole = before + line[span.column : span.end_column], replace(span, column=span.column - len(before))
    claim = say("There is no {}, but the project has {!s}.", wanted, real)
    if posixpath.basename(real) != posixpath.basename(wanted):
        yield misspelling(case, file, [span], posixpath.basename(real), f"{claim} {at} names it.")
    elif not f"/{real}".endswith("/" + written.lstrip("./")):
        meant = "/".join(real.split("/")[-written.count("/") - 1 :])
        yield misspelling(case, file, [whole], meant, f"{claim} {at} names it.")
    elif bases := [
        s
        for s in case.values.states
        if s.hop.is_sure and s.value is s.hop.value and re.search(_BASE_FOLDER, s.value.text)
    ]:
        base, root = bases[-1], real.removesuffix(written.lstrip("./")).rstrip("/") or "the project's root"
        claim += say(" The path is built on {} at {}, and that is not {!s}.", base.value, base.location, root)
        yield at_value(
            base,
            "the path starts from the wrong folder",
            claim,
            f"Make it lead to {root}, with one `parent` or `..` for each level.",
        )
    else:
        fix = Fix(f"Build the path from the project's own folder, so that it leads to {real}.")
        yield Diagnosis(file, whole, say("{} is looked for in the wrong folder", written), claim, fix, is_settled=False)
