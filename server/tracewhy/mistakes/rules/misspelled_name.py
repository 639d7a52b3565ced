"""A name that an error misses and nothing declares, while one that is nearly the same is declared."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import Mention, References, missed_names
from tracewhy.model import Diagnosis, Location, Step
from tracewhy.semantics.name_groups import Group
from tracewhy.semantics.search import unit_at
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_SIMILAR = 12
_CONFIGURATION = r"(?i)(?:conf|cfg|setting)"
_DATA = (TextKind.SETTINGS, TextKind.TABLE, TextKind.ENVIRONMENT)


def find(case: Case) -> Iterator[Diagnosis]:
    references = case.view(References)
    for wanted in missed_names(case):
        mentions = references.mentions(wanted)
        uses = sorted(
            (m for m in mentions if references.is_use(m)), key=lambda m: references.closeness(m.file, m.span.line)
        )
        # What an error lists as existing settles that the name does not, even where it seems to be declared.
        is_declared = any(mention.is_declaration and mention not in uses for mention in mentions)
        is_ours = bool(uses) and (references.closeness(uses[0].file, uses[0].span.line) < 2 or len(uses) == 1)
        found = _nearest(case, references, wanted, uses[0]) if is_ours else None
        # Code may have that name too and still read it from a data file, which then has to have it.
        kind = found and found[1] and found[2] >= 1 and text_kind(found[1].file)
        is_lacking_in_data = kind in _DATA and all(text_kind(mention.file) is not kind for mention in mentions)
        if (
            found
            and not (case.symptom.fault is Fault.MISSING_ATTRIBUTE and case.workspace.index.writing(wanted))
            and (not is_declared or case.symptom.offered or is_lacking_in_data)
        ):
            diagnosis = _diagnosis(case, references, wanted, uses, *found)
            if not diagnosis.is_settled:  # the names only share words
                diagnosis = replace(diagnosis, summary=say("{} and {} may be meant as one name", wanted, found[0]))
            yield diagnosis
            return


def _nearest(case: Case, references: References, wanted: str, use: Mention) -> tuple[str, Group | None, float] | None:
    """The likest name that the error offers or the project declares, if it has no rival."""
    offered = {name for name in case.symptom.offered if likeness(name, wanted)}
    options: dict[str, tuple[float, Group | None]] = {name: (likeness(name, wanted) + 0.5, None) for name in offered}
    similar = sorted(references.words_like(wanted), key=lambda name: (-likeness(name, wanted), name))
    for name in case.search.first(_SIMILAR, "names like a missing one", similar):
        # A test's parameter only asks for a fixture, so the fixture itself is the better witness.
        groups = sorted(references.groups_with(name), key=lambda group: group.is_record and is_test(group.file))
        for group in groups if not name.startswith("__") else ():
            if _can_be_meant(case, references, group, name, wanted, use):
                is_near = references.closeness(group.file, group.names[name].line) < 2
                score = likeness(name, wanted) + 0.5 * (name in offered) + 0.1 * is_near + 0.01
                options[name] = max(options.get(name, (0, None)), (score, group), key=lambda option: option[0])
    ranked = sorted(options.items(), key=lambda item: -item[1][0])
    if not ranked or (ranked[1:] and ranked[0][1][0] - ranked[1][1][0] < 0.05):
        return None
    return ranked[0][0], ranked[0][1][1], ranked[0][1][0]


def _can_be_meant(case: Case, references: References, group: Group, name: str, wanted: str, use: Mention) -> bool:
    written = case.workspace.line(use.file, use.span.line)
    # `UNKNOWN = "unknown"` is no disagreement, and the first word of a message asks for nothing.
    if re.match(rf"""\s*(?:self\.)?{re.escape(name)} =|.*["']{re.escape(wanted)} [a-z{{]""", written):
        return False
    closeness, alike = references.closeness(group.file, group.names[name].line), likeness(name, wanted)
    closeness = min(closeness, 1) if _is_read_from(case, group, use) else closeness
    if case.symptom.offered or (closeness > 2 and not is_test(use.file)):
        return name in case.symptom.offered
    if len(wanted) < 5 and closeness > 1 and alike < 1.2:  # short names resemble each other by chance
        return False
    if not group.is_record:  # a class `Order` is not what the key `order` meant
        is_class = name[:1].isupper() and not name.isupper()
        return alike >= 1 and "-" not in wanted and (wanted[:1].isupper() or not is_class)
    is_lookup = case.symptom.fault in (Fault.MISSING_KEY, Fault.NULL)
    is_near = closeness < 2 or text_kind(group.file) is TextKind.ENVIRONMENT
    return (
        (is_near or not is_lookup or alike > 1)
        if alike >= 0.9
        else is_near and alike >= 0.5 and not use.is_declaration and case.symptom.fault is not Fault.NULL
    )


def _is_read_from(case: Case, group: Group, use: Mention) -> bool:
    """The line takes a setting from the configuration, and the group is in a file that is named as one."""
    line = case.workspace.line(use.file, use.span.line)[: use.span.column]
    is_configuration = text_kind(group.file) is TextKind.SETTINGS and re.search(_CONFIGURATION, group.file)
    return bool(is_configuration and re.search(_CONFIGURATION + r"\w*\W{1,6}$", line))


def _diagnosis(
    case: Case, references: References, wanted: str, uses: list[Mention], meant: str, group: Group | None, score: float
) -> Diagnosis:
    use, is_settled = uses[0], score >= 1
    if group is None:
        claim = say("{} asks for {}, but the error offers {}.", use.location, wanted, meant)
    else:
        at, others = Location(group.file, group.names[meant].line), references.mentions(meant.strip())
        claim = say("{} asks for {}, but {} has {}.", use.location, wanted, at, meant)
        claim += say(" The difference is a space.") * (meant.strip() == wanted)
        is_alone = meant != meant.strip() or len(others) <= 1
        is_data = text_kind(group.file) in _DATA
        is_odd = len({m.location for m in uses}) > 1 or references.is_newer(at, use.location) or is_data
        if is_alone and is_odd and not references.is_newer(use.location, at):
            related = tuple(Step(m.location, say("asks for {}", wanted)) for m in uses)
            found = misspelling(case, group.file, [group.names[meant]], wanted, claim)
            return replace(found, related=related, is_settled=is_settled)
    here = [m.span for m in uses if m.file == use.file and (m.span.line == use.span.line or score >= 1)]
    if use.is_declaration:  # a test's parameter, which its body reads too
        test = unit_at(case.workspace, use.file, use.span.line)
        here += [m.span for m in references.mentions(wanted) if unit_at(case.workspace, m.file, m.span.line) == test]
    related = tuple(Step(m.location, say("also spells it {}", wanted)) for m in uses if m.span not in here)
    return replace(misspelling(case, use.file, here, meant, claim), related=related, is_settled=is_settled)
