"""The report as markdown. It is made for sharing, so its secrets are masked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from tracewhy.model import Advice, Error, Failure, Report, Suspect
from tracewhy.render import answer, causes, excerpt, stack
from tracewhy.render.masked import masked
from tracewhy.render.text import band_name, headline, one_line, percent, printable, shown_name, split_code
from tracewhy.text.sentences import capitalized, count

_SYNTAX = re.compile(
    r"[\\`*\[\]<>|~&$#@]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is no emphasis
    r"|:(?=//)|(?<=www)\."  # what would turn into a link by itself
    r"|^[-+=]"  # what would start a list or underline a heading
)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")
_LANGUAGES = {".py": "python", ".js": "javascript", ".ts": "typescript", ".rs": "rust", ".rb": "ruby"}
_OTHER_SUSPECTS = 5
_FAILURES = 10
_ERRORS = 10
_FRAMES = 25
_TEXT_LENGTH = 1000
_TITLE_LENGTH = 120


def escape(text: str) -> str:
    """One line that every markdown viewer shows as exactly this text."""
    return escape_part(one_line(text))


def code(text: str) -> str:
    """A code span, whatever backticks the text holds."""
    line = one_line(text) or " "
    fence = "`" * (_longest_backticks(line) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"{fence}{line}{fence}"


def sentence(text: str) -> str:
    """Escape a sentence, keeping what it has in backticks as code."""
    return "".join(code(part) if is_code else escape_part(part) for part, is_code in split_code(one_line(text)))


def block(text: str, language: str = "") -> str:
    """A fenced block that nothing in the text can close."""
    fence = "`" * max(3, _longest_backticks(text) + 1)
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def escape_part(line: str) -> str:
    """For a stretch of a line that is printable already. The spaces at its ends stay."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _SYNTAX.sub(r"\\\g<0>", line))


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def render(report: Report) -> str:
    """A section with nothing true to say is left out."""
    report = masked(report)
    notes = {"Notes": [_bullets(_sentence(capitalized(note)) for note in answer.caveats(report))]}
    body = _by_cause(report) if len(report.causes) > 1 else _titled(_sections(report, "###"), "##")
    return (
        "\n\n".join(
            [
                "# Bug Localization Report",
                *map(_sentence, filter(None, [answer.finding(report)])),
                *body,
                *_titled(notes, "##"),
            ]
        )
        + "\n"
    )


def _by_cause(report: Report) -> Iterator[str]:
    told = causes.stories(replace(report, failures_omitted=0, frameworks=()))
    ranked = [story for story in told if story.summary]
    overview = "\n".join(f"{number}. {_summary(story)}" for number, story in enumerate(ranked, 1))
    yield from _titled({"Summary": [f"{causes.tally(causes.stories(report))}.", overview, _project(report)]}, "##")
    for number, story in enumerate(ranked, 1):
        error = headline(story.failures[0].errors[0]).partition("\n")[0]
        yield f"## Cause {number} of {len(ranked)}: {code(one_line(error, _TITLE_LENGTH))}"
        yield from _titled(_sections(story, "####"), "###")
    rest = replace(told[0], failures=tuple(each for story in told if not story.summary for each in story.failures))
    yield from _titled({"Not Ranked": _evidence(rest, "###")}, "##")


def _sections(report: Report, inner_level: str) -> Mapping[str, Iterable[str]]:
    primary = None if answer.no_answer(report) else report.suspects[0]
    others = "Secondary Suspects" if primary else answer.leads_title(report).title()
    return {
        "Summary": [_summary(report)],
        "Evidence": _evidence(report, inner_level),
        "Primary Suspect": _primary(primary) if primary else (),
        others: [_secondary(answer.suspects(report), skip=1 if primary else 0)],
        "Investigation Steps": _investigation(report.advice, primary),
        "Recommended Fix": _recommendation(primary, report.advice),
        "Related Code": [_bullets(f"{_code(step.location)}: {_sentence(step.text)}" for step in report.advice.related)],
    }


def _titled(sections: Mapping[str, Iterable[str]], level: str) -> Iterator[str]:
    for title, content in sections.items():
        if filled := [part for part in content if part]:
            yield from (f"{level} {title}", *filled)


def _code(value: object) -> str:
    return code(one_line(str(value), _TEXT_LENGTH))


def _sentence(text: str) -> str:
    return sentence(one_line(text, _TEXT_LENGTH))


def _bullets(items: Iterable[str], indent: str = "") -> str:
    return "\n".join(f"{indent}- {item}" for item in items)


def _fields(fields: dict[str, object]) -> str:
    return _bullets(f"**{name}:** {value}" for name, value in fields.items() if value)


def _language(file: str) -> str:
    suffix = PurePosixPath(file).suffix
    return _LANGUAGES.get(suffix, suffix[1:] if suffix[1:].isalnum() else "")


def _summary(report: Report) -> str:
    if verdict := answer.no_answer(report):
        return f"**{escape(verdict[0])}.** {_sentence(capitalized(verdict[1]))}".rstrip()
    best = report.suspects[0]
    lead = "Look at" if best.diagnosis else f"{answer.NO_CAUSE}. Start at"
    return _sentence(capitalized(report.summary or f"{lead} `{best.location}`: {best.summary}"))


def _evidence(report: Report, level: str) -> Iterator[str]:
    total = len(report.failures) + report.failures_omitted
    shown = report.failures[:_FAILURES]
    for number, failure in enumerate(shown, 1):
        if total > 1:
            yield f"{level} Failure {number} of {total:,}"
        yield from _failure(failure)
    if total > len(shown):
        yield f"{count(total - len(shown), 'more failure')} not shown."
    yield _project(report)


def _project(report: Report) -> str:
    found = ", ".join(f"{_sentence(each.name)} ({_sentence(each.evidence)})" for each in report.frameworks)
    return found and f"Project: {found}"


def _failure(failure: Failure) -> Iterator[str]:
    if not failure.errors:
        return
    error, test = failure.errors[0], failure.test
    place = next((frame.location for frame in error.frames if frame.location), None)
    yield _fields(
        {
            "Error type": error.type and _code(error.type),
            "Message": error.message and _code(error.message),
            "Notes": ", ".join(map(_code, error.notes)),
            "Location": place and _code(place),
            "Values": ", ".join(_code(f"{name} = {value}") for name, value in answer.failing_values(error)),
            "Test": test and _code(test.name),
            "Expected": test and test.expected and _code(test.expected),
            "Actual": test and test.actual and _code(test.actual),
            "Occurrences": f"{failure.occurrences:,}" if failure.occurrences > 1 else None,
        }
    )
    if error.frames:
        yield "Call chain, innermost first:"
        yield _call_chain(error)
    for linked in failure.errors[1:_ERRORS]:
        yield f"{stack.RELATIONS[linked.relation] if linked.relation else 'Also'}: {_code(headline(linked))}"
        yield _call_chain(linked)
    if len(failure.errors) > _ERRORS:
        yield f"{count(len(failure.errors) - _ERRORS, 'more linked error')} not shown."


def _call_chain(error: Error) -> str:
    def line(row: stack.Call | stack.Gap) -> str:
        if isinstance(row, stack.Gap):
            return f"({_sentence(row.text)})"
        function = f" in {_code(row.function)}" if row.function else ""
        return _code(row.place) + function + (f" ({_sentence(row.remark)})" if row.remark else "")

    return _bullets(map(line, stack.fold(error, _FRAMES)))


def _primary(suspect: Suspect) -> Iterator[str]:
    commit = suspect.last_commit
    changed = commit and f"{_code(commit.id[:10])} {escape(f'{commit.subject} ({commit.date[:10]})')}"
    yield _fields(
        {
            "Confidence": escape(f"{percent(suspect.confidence)} ({band_name(suspect)})"),
            "Location": _code(suspect.location),
            "Function": (name := shown_name(suspect.function)) and _code(name),
            "Issue": None if suspect.diagnosis else _sentence(capitalized(suspect.summary)),  # the summary has said it
            "Last changed": changed,
        }
    )
    for title, items in (("Evidence:", answer.supporting(suspect)), ("Against:", answer.opposing(suspect))):
        if items:
            yield title
            yield _bullets(_sentence(capitalized(evidence.text)) for evidence in items)
    if steps := answer.value_path(suspect):
        yield "The path back from the failure:"
        yield "\n".join(f"{n}. {_code(step.location)}: {_sentence(step.text)}" for n, step in enumerate(steps, 1))
    lines = []
    for row in excerpt.rows(suspect):
        lines += [(row.gutter + row.text).rstrip(), *([row.underline] if row.marked else [])]
    if lines:
        yield block("\n".join(lines), _language(suspect.file))


def _secondary(suspects: tuple[Suspect, ...], skip: int) -> str:
    lines = []
    said = {first.diagnosis.claim for first in suspects[:skip] if first.diagnosis}
    shown = suspects[skip : skip + _OTHER_SUSPECTS]
    for rank, suspect in enumerate(shown, skip + 1):
        confidence = escape(f"({percent(suspect.confidence)}, {band_name(suspect)})")
        name = shown_name(suspect.function)
        where = _code(suspect.location) + (name and f" in {_code(name)}")
        lines.append(f"{rank}. {where} {confidence}: {_sentence(suspect.summary)}".rstrip(": "))
        fresh = [evidence.text for evidence in answer.supporting(suspect) if evidence.text not in said]
        lines += [f"   - {_sentence(capitalized(text))}" for text in fresh[:2]]
    if left_out := len(suspects) - skip - len(shown):
        lines += ["", f"{count(left_out, 'less likely suspect')} not shown."]
    return "\n".join(lines)


def _investigation(advice: Advice, primary: Suspect | None) -> Iterator[str]:
    said = primary and primary.diagnosis and primary.diagnosis.claim
    steps = [
        f"Check: {_sentence(guess.check)}"
        if guess.claim == said
        else f"{_sentence(capitalized(guess.claim))} ({_code(guess.location)})\n    - Check: {_sentence(guess.check)}"
        for guess in advice.hypotheses
    ]
    for stop in advice.breakpoints:
        watch = f"\n    - Watch {', '.join(map(_code, stop.watch))}" if stop.watch else ""
        steps.append(f"Break at {_code(stop.location)}: {_sentence(stop.reason)}{watch}")
    if advice.rerun:
        steps.append(f"Rerun with {_code(advice.rerun)}")
    yield "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def _recommendation(suspect: Suspect | None, advice: Advice) -> Iterator[str]:
    if suspect and suspect.fix:
        yield _sentence(capitalized(suspect.fix.title))
        if suspect.fix.diff:
            yield block(suspect.fix.diff, "diff")
        if suspect.fix.verified:
            yield f"**Verified.** {_sentence(suspect.fix.verified)}"
    if advice.test_starter:
        yield "A regression test to start from:"
        yield block(advice.test_starter, _language(suspect.file) if suspect else "")
