"""The report for a terminal: the answer first, then why, then what else it could be, then what failed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.model import Advice, Error, Failure, Fix, Location, Report, Suspect
from tracewhy.rank.causes import is_warning
from tracewhy.render import answer, causes, excerpt, stack
from tracewhy.render.text import band_name, headline, one_line, percent, printable, shown_name, split_code
from tracewhy.text.sentences import capitalized, count

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN, _MARK = "1", "2", "31", "32", "33", "36", "1;31"
_BAND_STYLES = {"high": _GREEN, "medium": _GREEN, "low": _YELLOW, "very low": _DIM}
_STYLE = re.compile(r"\x1b\[[\d;]*m")
_BARE_EDIT = re.compile(r"Write `[^`]*`(?: for `[^`]*`)?\.")

_REASONS = 4
_OTHER_SUSPECTS = 4
_FAILURES = 5
_ERRORS = 5
_FRAMES = 8
_MESSAGE_LINES = 4
_SENTENCE_LENGTH = 400
_WIDEST_TEXT = 120
_WIDEST_COLUMN = 48


def render(report: Report, color: bool = False, *, prefix: str = "", width: int | None = None) -> str:
    """`prefix` goes before each project path; sentences are wrapped to `width`, if there is one."""
    page, told = _Page(color, prefix, width), causes.stories(report)
    if finding := answer.finding(report):
        page.wrap(page.sentence(finding), "")
        page.lines.append("")
    if len(report.causes) > 1:
        _causes(page, told)
    else:
        if report.causes and sum(len(story.failures) for story in told) > 1:
            page.lines += [page.paint(causes.tally(told), _BOLD), ""]
        _story(page, report)
        _failures(page, report)
    footnotes = answer.caveats(report)
    if report.frameworks and report.failures:
        footnotes.append("Project: " + ", ".join(detected.name for detected in report.frameworks))
    if footnotes:
        page.lines.append("")
    for footnote in footnotes:
        page.wrap(page.paint(one_line(capitalized(footnote), _SENTENCE_LENGTH), _DIM), "")
    return "\n".join(line.rstrip() for line in page.lines) + "\n"


def _story(page: _Page, report: Report) -> None:
    suspects = answer.suspects(report)
    if verdict := answer.no_answer(report):
        lead, reason = verdict
        page.wrap(page.paint(lead + ":" * bool(reason), f"{_BOLD};{_YELLOW}") + " " + page.sentence(reason), "")
        _advice(page, report.advice)
        _suspects(page, answer.leads_title(report), suspects, first_rank=1)
    else:
        _answer(page, suspects[0])
        _advice(page, report.advice)
        title = "Other places to start" if answer.lacks_cause(report) else "Other suspects"
        _suspects(page, title, suspects[1:], first_rank=2)


def _causes(page: _Page, told: Sequence[Report]) -> None:
    page.lines.append(page.paint(causes.tally(told), _BOLD))
    ranked = [story for story in told if story.summary]
    for number, story in enumerate(ranked, 1):
        error = one_line(headline(story.failures[0].errors[0]).partition("\n")[0], _WIDEST_TEXT)
        page.lines.append("")
        page.wrap(page.paint(f"== Cause {number} of {len(ranked)}: {error}", f"{_BOLD};{_RED}"), "")
        page.lines.append("")
        _story(page, story)
        page.heading("Its failure" if len(story.failures) == 1 else f"Its {len(story.failures):,} failures")
        _failure(page, first := story.failures[0], brief=False)
        page.lines += [page.paint(f"  Seen {first.occurrences:,} times", _DIM)] * (first.occurrences > 1)
        _names(page, story.failures[1:])
    if rest := [failure for story in told if not story.summary for failure in story.failures]:
        page.heading("Not ranked")
        _names(page, rest)


def _names(page: _Page, failures: Sequence[Failure]) -> None:
    for failure in failures[:_FAILURES]:
        error = page.plain(headline(failure.errors[0]).partition("\n")[0], _RED)
        page.wrap(f"Test {page.plain(failure.test.name, _BOLD)}: {error}" if failure.test else error)
    if left_out := len(failures[_FAILURES:]):
        page.lines.append(page.paint(f"  ... {count(left_out, 'more failure')}", _DIM))


class _Page:
    """Collects lines. Text reaches it through `plain`, `sentence` or `place`, which leave no control character."""

    def __init__(self, color: bool, prefix: str, width: int | None) -> None:
        self.lines: list[str] = []
        self._color = color
        self._prefix = prefix
        self._width = width and min(width, _WIDEST_TEXT)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._color and text else text

    def plain(self, text: str, style: str) -> str:
        return self.paint(one_line(text, _SENTENCE_LENGTH), style)

    def sentence(self, text: str) -> str:
        line = one_line(text, _SENTENCE_LENGTH)
        if not self._color:
            return line
        return "".join(self.paint(part, _BOLD) if is_code else part for part, is_code in split_code(line))

    def place(self, location: Location) -> str:
        return self.paint(one_line(f"{self._prefix}{location}"), _CYAN)

    def heading(self, title: str) -> None:
        self.lines += ["", self.paint(title, _BOLD)]

    def wrap(self, text: str, lead: str = "  ") -> None:
        """Add `lead` and the text, continuing under the text's first character. Paths are never broken."""
        indent = " " * _length(lead)
        line, words = lead, 0
        for word in text.split(" "):
            if words and self._width and _length(line) + _length(word) >= self._width:
                self.lines.append(line)
                line, words = indent, 0
            line += " " * bool(words) + word
            words += 1
        self.lines.append(line)

    def table(self, rows: Sequence[tuple[str, str]]) -> None:
        column = max((_length(left) for left, _ in rows), default=0)
        for left, right in rows:
            if column <= _WIDEST_COLUMN:
                self.wrap(right, f"  {left}{' ' * (column - _length(left))}  ")
            else:
                self.lines.append(f"  {left}")
                self.wrap(right, "      ")


def _length(text: str) -> int:
    return len(_STYLE.sub("", text))


def _where(page: _Page, suspect: Suspect) -> str:
    name = shown_name(suspect.function)
    return page.place(suspect.location) + (name and f" in {page.plain(name, _BOLD)}")


def _answer(page: _Page, suspect: Suspect) -> None:
    band = band_name(suspect)
    lead = "Most likely:" if suspect.confidence >= 0.5 else "Best guess:"
    lead = lead if suspect.diagnosis else f"{answer.NO_CAUSE}. Start at"
    confidence = page.paint(f"({percent(suspect.confidence)}, {band} confidence)", _BAND_STYLES[band])
    page.lines.append(f"{page.paint(lead, _BOLD)} {_where(page, suspect)} {confidence}")
    if suspect.summary:
        page.wrap(page.sentence(capitalized(suspect.summary)))
    if rows := excerpt.rows(suspect):
        page.lines.append("")
    for row in rows:
        gutter = page.paint(row.gutter, _MARK if row.gutter.startswith(">") else _DIM)
        page.lines.append(f"  {gutter}{row.before}{page.paint(row.marked, _MARK)}{row.after}")
        if row.marked:
            bar, carets = row.underline.split("|")
            page.lines.append(f"  {bar}{page.paint('|', _DIM)}{page.paint(carets, _MARK)}")
    _reasons(page, suspect)
    if steps := answer.value_path(suspect):
        page.heading("The path back from the failure")
        page.table([(page.place(step.location), page.sentence(step.text)) for step in steps])
    if suspect.fix:
        _fix(page, suspect.fix)
    if steps := answer.related(suspect):
        page.heading("Related code")
        page.table([(page.place(step.location), page.sentence(step.text)) for step in steps])


def _reasons(page: _Page, suspect: Suspect) -> None:
    reasons = [capitalized(evidence.text) for evidence in answer.supporting(suspect)[:_REASONS]]
    reasons += [f"Against: {evidence.text}" for evidence in answer.opposing(suspect)[:1]]
    if reasons:
        page.heading("Why")
    for reason in reasons:
        page.wrap(page.sentence(reason), "  - ")
    if left_out := len(answer.supporting(suspect)) + len(answer.opposing(suspect)) - len(reasons):
        page.lines.append(page.paint(f"  ... {left_out} more with --format markdown", _DIM))


def _fix(page: _Page, fix: Fix) -> None:
    page.heading(answer.fix_label(fix))
    if not (fix.diff and _BARE_EDIT.fullmatch(fix.title)):  # or the diff says it all
        page.wrap(page.sentence(capitalized(fix.title)))
    _, _, hunks = printable(fix.diff).partition("@@")
    for line in hunks.split("\n")[1:]:
        if line.startswith(("-", "+")):
            page.lines.append("  " + page.paint(line[:_SENTENCE_LENGTH], _RED if line[0] == "-" else _GREEN))
    if fix.verified:
        page.wrap(page.sentence(fix.verified))


def _advice(page: _Page, advice: Advice) -> None:
    if advice.meaning:
        page.heading("What the error means")
        page.wrap(page.sentence(advice.meaning))
    rows = [("Check", page.sentence(hypothesis.check)) for hypothesis in advice.hypotheses[:1]]
    for stop in advice.breakpoints[:1]:
        watched = ", ".join(f"`{expression}`" for expression in stop.watch)
        rows.append(("Break", f"at {page.place(stop.location)} " + page.sentence(watched and f"and watch {watched}")))
    if rows or advice.rerun:
        page.heading("Next")
    page.table(rows)
    if advice.rerun:
        page.lines.append(f"  Rerun  {one_line(advice.rerun)}")  # unwrapped, so that it can be copied


def _suspects(page: _Page, title: str, suspects: Sequence[Suspect], first_rank: int) -> None:
    shown = [suspect for suspect in suspects[:_OTHER_SUSPECTS] if suspect.confidence >= 0.01]
    if not shown:
        return
    page.heading(title)
    for rank, suspect in enumerate(shown, first_rank):
        confidence = page.paint(f"({percent(suspect.confidence)}, {band_name(suspect)})", _DIM)
        page.lines.append(f"  {rank}. {_where(page, suspect)} {confidence}")
        if suspect.summary:
            page.wrap(page.sentence(capitalized(suspect.summary)), "     ")
    if left_out := len(suspects) - len(shown):
        page.lines.append(page.paint(f"  ... {left_out} less likely", _DIM))


def _failures(page: _Page, report: Report) -> None:
    failures = sorted(report.failures, key=is_warning)
    total = sum(not is_warning(failure) for failure in failures) + report.failures_omitted
    for number, failure in enumerate(failures[:_FAILURES], 1):
        title = "Warning" if is_warning(failure) else "Failure" if total == 1 else f"Failure {number} of {total:,}"
        page.heading(title + (f", seen {failure.occurrences:,} times" if failure.occurrences > 1 else ""))
        _failure(page, failure, brief=number > 1)
        if total > 1 and failure.suspects:
            best = failure.suspects[0]
            page.lines.append(
                f"  Top suspect: {_where(page, best)} {page.plain(f'({percent(best.confidence)})', _DIM)}"
            )
    warnings = sum(map(is_warning, failures[_FAILURES:]))
    others = len(failures[_FAILURES:]) - warnings + report.failures_omitted
    if left_out := [count(n, noun) for n, noun in ((others, "more failure"), (warnings, "more warning")) if n]:
        page.lines += ["", page.paint(f"... {', '.join(left_out)}", _DIM)]


def _failure(page: _Page, failure: Failure, brief: bool) -> None:
    if test := failure.test:
        page.lines.append(f"  Test {page.plain(test.name, _BOLD)}")
        if test.expected is not None and test.actual is not None:
            page.wrap(f"Expected {page.plain(test.expected, _GREEN)}, got {page.plain(test.actual, _RED)}")
    shown = failure.errors[: 2 if brief else _ERRORS]
    for error in shown:
        _error(page, error, brief)
    if left_out := len(failure.errors) - len(shown):
        page.lines.append(page.paint(f"  ... {count(left_out, 'more linked error')}", _DIM))


def _error(page: _Page, error: Error, brief: bool) -> None:
    first, *rest = [line for line in "\n".join([headline(error), *error.notes]).split("\n") if line.strip()]
    relation = f"{stack.RELATIONS[error.relation]}: " if error.relation else ""
    page.wrap(relation + page.plain(first, _RED))
    shown = rest[: 1 if brief else _MESSAGE_LINES]
    page.lines += [f"  {page.plain(line, _RED)}" for line in shown]
    if left_out := len(rest) - len(shown):
        page.lines.append(page.paint(f"  ... {count(left_out, 'more line')}", _DIM))
    values = [] if brief else answer.failing_values(error)
    for row in stack.fold(error, 2 if brief else _FRAMES):
        if isinstance(row, stack.Gap):
            page.lines.append("    " + page.plain(f"... {row.text}", _DIM))
            continue
        place = page.place(row.frame.location) if row.frame.location else page.plain(row.place, _DIM)
        function = f" in {one_line(row.function, _SENTENCE_LENGTH)}" if row.function else ""
        page.lines.append(f"    at {place}{function} {page.plain(row.remark and f'({row.remark})', _DIM)}")
        if row.frame.location:
            page.lines += [f"       {one_line(f'{name} = {value}', _SENTENCE_LENGTH)}" for name, value in values]
            values = []
