"""A report as the editor holds it: tied to files that keep changing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lsprotocol import types
from pygls.workspace import PositionCodec

from tracewhy.lsp.state.command_lines import Run
from tracewhy.lsp.state.documents import Documents, uri_of
from tracewhy.lsp.state.folders import Folder
from tracewhy.lsp.state.tracking import TrackedFile
from tracewhy.model import Band, Commit, Error, Failure, Frame, Location, Report, Span, Suspect, Verdict
from tracewhy.render import answer, causes
from tracewhy.workspace import Workspace

TOP_SUSPECTS = 3
NAMED_PLACE = re.compile(r"(?<![\w./-])([\w./-]+):(\d{1,7})\b")  # as a sentence gives it


@dataclass(frozen=True, slots=True)
class Mark:
    """A place of the report, where it is now, in the client's units."""

    uri: str
    range: types.Range
    stale: bool

    @property
    def location(self) -> types.Location:
        return types.Location(self.uri, self.range)

    @property
    def line(self) -> int:
        return self.range.start.line + 1

    @property
    def link(self) -> str:
        return f"{self.uri}#L{self.line}"


@dataclass(frozen=True, slots=True)
class Ranked:
    rank: int  # from 1
    suspect: Suspect
    mark: Mark


@dataclass(eq=False, slots=True)
class Explanation:
    id: int
    key: str  # a newer explanation with the same key replaces this one
    label: str  # where the failure came from
    folder: Folder
    workspace: Workspace
    documents: Documents
    codec: PositionCodec
    stories: tuple[Report, ...] = ()  # one per cause
    chosen: int = 0  # the story whose marks are shown
    files: dict[str, TrackedFile] = field(default_factory=dict)
    run: Run | None = None
    digest: str = ""  # of the text that was explained
    ranking: bool = True
    is_restored: bool = False  # `workspace` is then newer than the text that was explained
    visited: int = 0  # the rank that "next" and "previous" step from
    commits: dict[Location, Commit | None] = field(default_factory=dict)  # none while git is being asked
    definitions: dict[Location, list[tuple[str, str, int]]] = field(default_factory=dict)  # in libraries

    @property
    def report(self) -> Report:
        return self.stories[self.chosen]

    @property
    def whole(self) -> Report:
        return causes.joined(self.stories)

    @property
    def which_cause(self) -> str:
        """Empty when there is only one."""
        total = sum(bool(story.summary) for story in self.stories)
        return f"cause {self.chosen + 1} of {total}" if total > 1 and self.report.summary else ""

    @property
    def can_rank(self) -> bool:
        return not (self.report.summary or self.ranking or self.is_restored)

    def choose(self, cause: int) -> None:
        if cause != self.chosen and 0 <= cause < len(self.stories):
            self.chosen, self.visited = cause, 0

    def cause_of(self, failure: Failure | None) -> int:
        """The index of the story that holds it, or -1."""
        keys = ([each.fingerprint for each in story.failures] for story in self.stories)
        return next((n for n, own in enumerate(keys) if failure and failure.fingerprint in own), -1)

    def retell(self, old: Report, new: Sequence[Report]) -> None:
        """Put other stories, or none, in the place of one. Those that are ranked stay ahead of the rest."""
        was_chosen = self.report
        told = [each for story in self.stories for each in (new if story is old else [story])]
        self.stories = tuple(sorted(told, key=lambda story: not story.summary))
        wanted = new[0] if was_chosen is old and new else was_chosen
        self.chosen = next((n for n, story in enumerate(self.stories) if story is wanted), 0)
        self.visited = 0 if was_chosen is old else self.visited

    def uri(self, file: str) -> str:
        document = self.documents.at(self.folder.root / file)
        return document.uri if document else uri_of(self.folder.spelled(file))

    def mark(self, file: str, span: Span) -> Mark:
        tracked = self.files[file]
        now, stale = tracked.follow(span)
        start, end = types.Position(now.line - 1, now.column), types.Position(now.end_line - 1, now.end_column)
        return Mark(self.uri(file), self.codec.range_to_client_units(tracked.lines, types.Range(start, end)), stale)

    def mark_line(self, location: Location) -> Mark:
        return self.mark(location.file, self.files[location.file].whole_line(location.line))

    def suspects(self) -> list[Ranked]:
        numbered = enumerate(answer.suspects(self.report), 1)
        return [Ranked(rank, suspect, self.mark(suspect.file, suspect.span)) for rank, suspect in numbered]

    @property
    def is_quiet(self) -> bool:
        """Ranking found too little to mark the text or move the cursor. A report has no summary until it is ranked."""
        report = self.report
        is_weak = all(suspect.band is Band.VERY_LOW for suspect in report.suspects)
        return bool(report.summary) and report.verdict is Verdict.CANNOT_TELL and is_weak

    def suspects_in(self, uri: str) -> list[Ranked]:
        if self.is_quiet:
            return []
        file = self.folder.relative(self.documents.path_of(uri))
        return [ranked for ranked in self.suspects() if ranked.suspect.file == file] if file in self.files else []

    def failure_of(self, suspect: Suspect) -> Failure | None:
        """The failure that a suspect of the merged list comes from."""

        def confidence(failure: Failure) -> float:
            return max((s.confidence for s in failure.suspects if s.definition == suspect.definition), default=-1)

        return max(self.report.failures, key=confidence, default=None)

    def failing_values(self, failure: Failure) -> list[tuple[str, str]]:
        return next(filter(None, map(self.values_in, failure.errors)), [])

    def values_in(self, error: Error) -> list[tuple[str, str]]:
        """Those that its innermost line reads. A debugger gives values but not the line's text."""
        place = next((frame.location for frame in error.frames if frame.location), None)
        if place is None or (mark := self.mark_line(place)).stale:
            return answer.failing_values(error)
        return answer.failing_values(error, self.files[place.file].lines[mark.line - 1])

    def track(self, files: Mapping[str, TrackedFile]) -> None:
        """Follow these files too, and take in what the user typed while a worker had the snapshot."""
        self.files = {**files, **self.files}
        for file, tracked in self.files.items():
            if document := self.documents.at(self.folder.root / file):
                tracked.update(document.text)


@dataclass(slots=True)
class Abilities:
    """What the editor can do beyond standard LSP."""

    has_view: bool = False  # it runs our extension
    is_trusted: bool = False

    def can_rerun(self, explanation: Explanation) -> bool:
        return self.has_view and self.is_trusted and explanation.run is not None and explanation.run.can_repeat


def placed_frames(failure: Failure) -> Iterator[tuple[Frame, Location]]:
    return ((frame, frame.location) for error in failure.errors for frame in error.frames if frame.location)


def track_files(report: Report, workspace: Workspace) -> dict[str, TrackedFile]:
    """Remember the explained text of every file that the report points into."""
    files = files_named(report, workspace)
    return {file: TrackedFile(source.text if (source := workspace.source(file)) else "") for file in files}


def files_named(report: Report, workspace: Workspace) -> set[str]:
    files = {location.file for failure in report.failures for _, location in placed_frames(failure)}
    for suspect in (suspect for story in causes.stories(report) for suspect in story.suspects):
        files.add(suspect.file)
        sentences = " ".join(evidence.text for evidence in suspect.evidence)
        files.update(file for file, _ in NAMED_PLACE.findall(sentences) if file in workspace.files)
        files.update(step.location.file for evidence in suspect.evidence for step in evidence.path)
        files.update(step.location.file for step in answer.related(suspect))
        files.update(edit.file for edit in (suspect.fix.edits if suspect.fix else ()))
    return files
