"""A report as the editor holds it: tied to files that keep changing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from lsprotocol import types
from pygls.workspace import PositionCodec

from tracewhy.lsp.documents import Documents, uri_of
from tracewhy.lsp.folders import Folder
from tracewhy.lsp.tracking import TrackedFile
from tracewhy.model import Band, Commit, Failure, Frame, Location, Report, Span, Suspect, Verdict
from tracewhy.render import answer
from tracewhy.workspace import Workspace

TOP_SUSPECTS = 3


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
    report: Report
    files: dict[str, TrackedFile]
    documents: Documents
    codec: PositionCodec
    ranking: bool = True
    visited: int = 0  # the rank that "next" and "previous" step from
    commits: dict[Location, Commit | None] = field(default_factory=dict)  # none while git is being asked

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
        failures = self.report.failures
        for failure in failures:
            if any(other.definition == suspect.definition for other in failure.suspects):
                return failure
        return failures[0] if failures else None

    def catch_up(self) -> None:
        """Take in what the user typed while a worker had the snapshot."""
        for file, tracked in self.files.items():
            if document := self.documents.at(self.folder.root / file):
                tracked.update(document.text)


def placed_frames(failure: Failure) -> Iterator[tuple[Frame, Location]]:
    return ((frame, frame.location) for error in failure.errors for frame in error.frames if frame.location)


def track_files(report: Report, workspace: Workspace) -> dict[str, TrackedFile]:
    """Remember the explained text of every file that the report points into."""
    files = {location.file for failure in report.failures for _, location in placed_frames(failure)}
    for suspect in report.suspects:
        files.add(suspect.file)
        files.update(step.location.file for evidence in suspect.evidence for step in evidence.path)
        files.update(step.location.file for step in answer.related(suspect))
        files.update(edit.file for edit in (suspect.fix.edits if suspect.fix else ()))
    return {file: TrackedFile(source.text if (source := workspace.source(file)) else "") for file in files}
