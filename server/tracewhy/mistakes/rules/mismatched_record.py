"""Two records that agree on their other names, while one lacks the name that the error misses or has another for it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import References, missed_names
from tracewhy.model import Diagnosis, Fix, Location, Span, Step
from tracewhy.semantics.name_groups import Group
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import Phrase, listed, say
from tracewhy.text.spelling import likeness

_WIDEST = 60  # names in a record
_COMPARED = 6
_LACKS = (Fault.MISSING_KEY, Fault.NULL)


def find(case: Case) -> Iterator[Diagnosis]:
    references = case.view(References)
    for wanted in missed_names(case) or _lacked_by_the_result(case):
        having = [g for spelling in {wanted, wanted.upper()} for g in references.groups_with(spelling) if g.is_record]
        pairs = sorted(
            _pairs(case, references, wanted, [*having, *_reads(case, wanted)]), key=lambda pair: pair[0], reverse=True
        )
        for score, has, lacks, other in pairs[:1]:
            rivals = {(g.file, g.line) for rival, _, g, _ in pairs if rival >= score - 0.1}
            yield replace(
                _diagnosis(case, references, wanted, has, lacks, other), is_settled=len(rivals) == 1 and bool(other)
            )
            return


def _lacked_by_the_result(case: Case) -> list[str]:
    """The one key that a test expects and did not get, beside others that it did get."""
    printed = (case.test.expected, case.test.actual) if case.test else (None, None)
    wanted, got = (set(re.findall(r"""[{,] *["']?([A-Za-z_]\w+)["']?: """, text or "")) for text in printed)
    return list(wanted - got) if len(wanted - got) == 1 and wanted & got else []


def _reads(case: Case, wanted: str) -> Iterator[Group]:
    """The names that the failing function takes from the same value as the missing one."""
    for body in dict.fromkeys(frame.body for frame in case.frames[:1]):
        reads: dict[str, dict[str, Span]] = {}
        for e in body.expressions:
            if key := (e if e.is_attribute else e.parts[1] if e.is_index and e.parts[1].is_string else None):
                reads.setdefault(e.parts[0].text, {}).setdefault(key.name, key.name_span)
        yield from (
            Group(body.definition.file, Phrase("{}", body.definition), names)
            for names in reads.values()
            if wanted in names
        )


def _pairs(
    case: Case, references: References, wanted: str, having: list[Group]
) -> Iterator[tuple[float, Group, Group, str]]:
    """How well they fit, the record with the name, the one without, and the name that stands in its place."""
    usable = (g for g in having if len(g.names) <= _WIDEST and (case.test or not is_test(g.file)))
    for has in case.search.first(_COMPARED, "records that have a missing name", usable):
        names = {name.lower() for name in has.names}
        beside = [name for name in has.names if name.lower() != wanted.lower()][:_COMPARED]
        alike = (g for name in beside for spelled in {name, name.upper()} for g in references.groups_with(spelled))
        for lacks in sorted(
            {group for group in alike if group.is_record}, key=lambda g: (g.file, g.line, len(g.names))
        ):
            own = {name.lower(): name for name in lacks.names}
            shared, extra = names & own.keys(), [name for plain, name in own.items() if plain not in names]
            closeness = min(references.closeness(lacks.file, span.line) for span in lacks.names.values())
            is_relevant = (closeness < 2 and (case.test or not is_test(lacks.file))) or text_kind(
                lacks.file
            ) is TextKind.ENVIRONMENT
            if (
                not is_relevant
                or wanted in lacks.names
                or (wanted.lower() in own and wanted.upper() in own.values())
                or not shared
                or (lacks.file, lacks.line) == (has.file, has.line)
            ):
                continue
            likest = own.get(wanted.lower()) or max(extra, key=lambda name: likeness(name, wanted), default="")
            if likest.strip("_") == wanted.strip("_"):  # a private twin is a convention
                continue
            other = (
                likest if likeness(likest, wanted) else extra[0] if len(extra) == len(names - own.keys()) == 1 else ""
            )
            # `self.decompressProgram = options["decompress_program"]` only gives the value another name.
            if other and lacks.file == has.file and lacks.names[other].line in {s.line for s in has.names.values()}:
                continue
            overlap = len(shared) / max(len(names) - 1, len(own) - bool(other), 1)
            is_renamed = likeness(other, wanted) >= 1 or (likeness(other, wanted) > 0 and len(extra) == 1)
            is_lacking = not extra and (case.symptom.demands or case.symptom.fault in _LACKS or case.is_failed_check)
            is_lacking = is_lacking and wanted not in ("id", "pk")  # the database supplies these
            if is_renamed or (overlap >= 0.6 and len(shared) >= 2 and (other or is_lacking)):
                yield overlap + likeness(other, wanted) + 0.5 * bool(other) - 0.2 * closeness, has, lacks, other


def _diagnosis(case: Case, references: References, wanted: str, has: Group, lacks: Group, other: str) -> Diagnosis:
    name = next(name for name in has.names if name.lower() == wanted.lower())
    there = Location(has.file, has.names[name].line)
    is_shouted = all(own.isupper() for own in lacks.names)
    if not other:
        at, new = Location(lacks.file, lacks.line), wanted.upper() if is_shouted else wanted
        claim = say(
            "At {}, {} has {} but no {}, which {} at {} has beside them.",
            at,
            lacks.what,
            listed(lacks.names),
            new,
            has.what,
            there,
        )
        return Diagnosis(
            lacks.file,
            case.workspace.text(at.file).span_of(at.line),
            say("{} lacks {}", lacks.what, new),
            claim,
            Fix(say("Add {} there.", new)),
        )
    at = Location(lacks.file, lacks.names[other].line)
    claim = say("At {}, {} has {} where {} at {} has {}.", at, lacks.what, other, has.what, there, name)
    # The spelling that the rest of the project does not use is the one that was changed.
    spread = [len({mention.location for mention in references.mentions(each)}) for each in (name, other)]
    if references.is_newer(there, at) or (spread[0] < spread[1] and not references.is_newer(at, there)):
        return replace(
            misspelling(case, has.file, [has.names[name]], other, claim), related=(Step(at, say("has {}", other)),)
        )
    found = misspelling(case, at.file, [lacks.names[other]], wanted.upper() if is_shouted else name, claim)
    return replace(found, related=(Step(there, say("has {}", name)),))
