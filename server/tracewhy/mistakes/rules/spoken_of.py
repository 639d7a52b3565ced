"""The line that has the names of which a library's error speaks, when that is not the line which called it.

It needs to know nothing of the library, and so can say only that the two belong together.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.texts import STOP_WORDS
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.complaints import complaint, quoted_complaint
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Error, Location, Origin
from tracewhy.semantics.names import BUILTINS
from tracewhy.syntax.languages import TextKind, is_peripheral, is_test, text_kind
from tracewhy.text.sentences import listed, say
from tracewhy.text.words import terms_of

_QUOTED = re.compile(r"""(?<!\w)(['"`])((?!\d)[\w@./:-]{2,80})\1""")
_LIKE_CODE = re.compile(r"\b(?:\w*[a-z\d]_\w+|\w*[a-z][A-Z]\w*|[A-Z]\w+(?=\.\w))\b")
_IMPORT = re.compile(r"\s*(?:import |from \S+ import )|.*\brequire\(")
_NO_COMPLAINT = re.compile(r"<[^<>]*(?:<[^<>]*>)?>|\b[Uu]se \S+ instead")  # how objects print, and advice
_PLAIN_WORD = 0.3  # of the worth of a name
_A_MEMBER = 1.5
_MOST_LINES = 12  # a name that more lines have points to none
_LEAD = 1.25  # by which the best line has to beat the next
_BY_CLOSENESS = (1.0, 1.0, 0.7, 0.4)


def find(case: Case) -> Iterator[Diagnosis]:
    error, references = _refusal(case), case.view(References)
    if error is None:
        return
    said = _NO_COMPLAINT.sub("", complaint(error, is_check=case.is_failed_check))
    names = {found[2] for found in _QUOTED.finditer(said)} | {*_LIKE_CODE.findall(said), *case.symptom.missed}
    names -= {*BUILTINS, *case.symptom.offered, *case.symptom.types, case.symptom.error}
    words = {word for word in re.findall(r"\b[a-z]{3,}\b", said) if not STOP_WORDS.issuperset(terms_of(word))}
    files = dict.fromkeys([*references.files, *case.search.data_files]) if names else {}
    files = {file: None for file in files if file in case.files_reached or not (is_test(file) or is_peripheral(file))}
    scores: dict[Location, float] = defaultdict(float)
    held: dict[Location, list[str]] = defaultdict(list)
    for name in sorted(names):
        lines = [at for file in files for at in _lines_with(references, file, name)]
        for at in lines if len(lines) <= _MOST_LINES else ():
            scores[at] += len(lines) ** -0.5
            held[at].append(name)
    for name, at in _members(case, said):
        scores[at] += _A_MEMBER
        held[at] = [name]
    for at in scores:
        beside = words.intersection(re.findall(r"\w+", references.source(at.file).line(at.line))) - names
        scores[at] = (scores[at] + _PLAIN_WORD * len(beside)) * _BY_CLOSENESS[references.closeness(at.file, at.line)]
    ranked = sorted(scores, key=lambda at: -scores[at])
    for best in ranked[:1]:
        # A template or a schema that repeats a name is still one place.
        rivals = (at for at in ranked[1:] if at.file != best.file or case.workspace.language(at.file))
        if not _is_failing(case, best) and all(scores[best] >= _LEAD * scores[other] for other in rivals):
            found = _diagnosis(case, error, best, held[best])
            yield replace(found, claim=found.claim + references.beside(held[best][0], best.file))


def _refusal(case: Case) -> Error | None:
    """The error, if a library raised it, or if a test got it as a response."""
    if case.failure is None or case.failure.runtime not in ("python", "javascript") or case.symptom.surroundings:
        return None
    error = case.stacks[0].error
    is_foreign = bool(error.frames) and error.frames[0].origin is Origin.DEPENDENCY
    is_readable = case.symptom.fault not in (Fault.NULL, Fault.IMPORT, Fault.SIGNATURE, Fault.ASSERTION)
    return error if case.is_failed_check or (is_foreign and is_readable) else None


def _lines_with(references: References, file: str, name: str) -> list[Location]:
    source = references.source(file)
    # Settings are often read from variables of the same name in capitals.
    spelling = name.upper() if text_kind(file) is TextKind.ENVIRONMENT else name
    spans = source.find(rf"(?<![\w-])({re.escape(spelling)})(?![\w-])") if spelling in source.text else ()
    lines = dict.fromkeys(span.line for span in spans)
    return [Location(file, line) for line in lines if not _IMPORT.match(source.line(line))]


def _members(case: Case, said: str) -> Iterator[tuple[str, Location]]:
    """Where the project declares what the message calls `Order.total`."""
    for owner, name in re.findall(r"\b([A-Z]\w+)(?:\[\w+\])?\.(\w+)", said)[:3]:
        classes = (d for d in case.search.definitions(owner, case.near) if d.is_class and not is_test(d.file))
        yield from (
            (f"{owner}.{name}", Location(m.file, m.line)) for c in classes for m in case.symbols.member(c, name)
        )


def _is_failing(case: Case, at: Location) -> bool:
    return is_test(at.file) or any(frame.location == at for frame in case.frames)


def _diagnosis(case: Case, error: Error, at: Location, names: list[str]) -> Diagnosis:
    source, said = case.workspace.text(at.file), quoted_complaint(error, is_check=case.is_failed_check)
    name = re.escape(names[0].rpartition(".")[2])
    span = next(iter(source.find(rf"(?i)({name})", at.line, at.line)), source.span_of(at.line))
    claim = say("The error says {!s}, and {} has {}.", said, at, listed(names))
    summary = say("has {}, of which the error speaks", listed(names))
    return Diagnosis(at.file, span, summary, claim, is_settled=False)
