"""Choose among a frame's possible files, by their text and by the prefix mapping that the other frames agree on."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from tracewhy.model import Frame, Origin, PrintedFrame, Resolution
from tracewhy.resolve.generated import BuildOutput
from tracewhy.resolve.lines import Anchor, Fit, anchor
from tracewhy.resolve.lookup import Finder, Lookup
from tracewhy.resolve.matches import Match, Prefixes
from tracewhy.resolve.names import read_name

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

MOST_CANDIDATES = 10
_MOST_FILES_READ = 24  # for one frame

Votes = Mapping[Prefixes, set[str]]  # the printed paths that each mapping explains


class Placer:
    """Places frames in one snapshot, remembering what a long log asks again and again."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._finder = Finder(workspace)
        self._output = BuildOutput(workspace)
        self._lookups: dict[tuple[PrintedFrame, str], Lookup] = {}
        self._anchors: dict[tuple[PrintedFrame, str], Anchor] = {}

    def place(self, frames: Iterable[PrintedFrame], runtime: str, test: str = "") -> dict[PrintedFrame, Frame]:
        """Place the frames of one failure, which come from one machine. `test` names the test that failed."""
        essences = {frame: _essence(frame) for frame in frames}
        lookups = {frame: self._with_test(frame, self._look_up(frame, runtime), test) for frame in essences.values()}
        votes: dict[Prefixes, set[str]] = defaultdict(set)
        for frame, lookup in lookups.items():
            for match in self._best(frame, lookup, {})[:_MOST_FILES_READ]:
                if match.prefixes and (match.shared > 1 or self._anchor(frame, match).fit >= Fit.FUNCTION):
                    votes[match.prefixes].add(lookup.key.text)
        placed = {frame: self._place(frame, lookup, votes) for frame, lookup in lookups.items()}
        return {frame: replace(placed[essence], printed=frame) for frame, essence in essences.items()}

    def _look_up(self, frame: PrintedFrame, runtime: str) -> Lookup:
        if (frame, runtime) not in self._lookups:
            self._lookups[frame, runtime] = self._finder.look_up(frame, runtime)
        return self._lookups[frame, runtime]

    def _with_test(self, frame: PrintedFrame, lookup: Lookup, test: str) -> Lookup:
        """A short test report prints a bare file name and no function; of its namesakes, one holds the test."""
        if not test or frame.function or len(lookup.key.segments) > 1 or len(lookup.matches) < 2:
            return lookup
        name = re.split(r"[/(\[]", test, maxsplit=1)[0].rpartition(".")[2]
        word = re.compile(rf"\b{re.escape(name)}\b")
        sources = ((match, self._workspace.source(match.file)) for match in lookup.matches)
        holding = [match for match, source in sources if source and word.search(source.text)]
        return replace(lookup, matches=holding or lookup.matches)

    def _anchor(self, frame: PrintedFrame, match: Match) -> Anchor:
        if (frame, match.file) not in self._anchors:
            self._anchors[frame, match.file] = anchor(frame, match.file, self._workspace)
        return self._anchors[frame, match.file]

    def _place(self, frame: PrintedFrame, lookup: Lookup, votes: Votes) -> Frame:
        best = self._best(frame, lookup, votes)
        if lookup.origin is not Origin.DEPENDENCY and (
            generated := self._output.place(frame, lookup.key, best[0] if best else None)
        ):
            return generated
        if not best:
            resolution = Resolution.NOT_FOUND if lookup.origin is Origin.IN_PROJECT else Resolution.NOT_ATTEMPTED
            oversize = self._workspace.oversize(lookup.matches[0].file) if lookup.matches else None
            return Frame(frame, lookup.origin, resolution, oversize or lookup.reason)
        if len(best) > 1:
            return self._ambiguous(frame, best)
        return self._anchor(frame, best[0]).as_frame(frame, best[0].file, best[0].how)

    def _ambiguous(self, frame: PrintedFrame, matches: list[Match]) -> Frame:
        shown = matches[:MOST_CANDIDATES]
        return Frame(
            frame,
            Origin.IN_PROJECT,
            Resolution.AMBIGUOUS,
            f"{len(matches)} files match equally well",
            candidates=tuple(
                self._anchor(frame, match).definition or self._workspace.outline(match.file).module for match in shown
            ),
            candidates_omitted=len(matches) - len(shown),
        )

    def _best(self, frame: PrintedFrame, lookup: Lookup, votes: Votes) -> list[Match]:
        """The matches that hold up and that no other beats."""
        if not lookup.matches:
            return []
        support = {prefixes: len(paths - {lookup.key.text}) for prefixes, paths in votes.items()}
        support = {prefixes: count for prefixes, count in support.items() if count}
        first = lookup.matches[0]
        if first.prefixes == ((), ()) and self._holds(frame, first, support):
            return [first]
        longest = [match for match in lookup.matches if match.shared == first.shared]
        if len(longest) == 1 and first.shared > 1 and self._anchor(frame, first).fit >= Fit.LINE >= first.needs:
            return longest
        scored = defaultdict(list)
        for match in _worth_reading(lookup, longest, support):
            if self._holds(frame, match, support):
                votes_for = support.get(match.prefixes, 0) if match.prefixes else 0
                is_whole = bool(match.prefixes and not match.prefixes[1])
                weight = self._anchor(frame, match).fit + min(match.shared, 3) + 2 * bool(votes_for)
                scored[weight, votes_for, match.shared, is_whole].append(match)
        if scored:
            return scored[max(scored)]
        return [m for m in longest if m.needs <= Fit.UNKNOWN] if len(longest) > _MOST_FILES_READ else []

    def _holds(self, frame: PrintedFrame, match: Match, support: Mapping[Prefixes, int]) -> bool:
        needs = match.needs if frame.source else min(match.needs, Fit.LINE)
        if match.prefixes in support:
            needs = min(needs, Fit.UNKNOWN if match.shared == 1 and "/" in match.file else Fit.CONTRADICTED)
        elif needs is Fit.UNKNOWN and support and match.prefixes and match.prefixes[0]:
            needs = Fit.FUNCTION  # the other frames put the project somewhere else
        elif match.needs is Fit.LINE and not frame.source and read_name(frame.function, frame.module).is_distinctive:
            needs = Fit.FUNCTION
        if needs is Fit.CONTRADICTED:
            return True
        return (needs < Fit.LINE or self._may_confirm(frame, match)) and self._anchor(frame, match).fit >= needs

    def _may_confirm(self, frame: PrintedFrame, match: Match) -> bool:
        """A look at the text alone, which spares parsing most files that only share a name with the frame's."""
        source = self._workspace.source(match.file)
        name = read_name(frame.function, frame.module).simple
        if source is None or (name and name not in source.text):
            return False
        if name and frame.source and not read_name(frame.function, frame.module).is_distinctive:
            return frame.source.partition("\n")[0] in source.text
        return bool(name or frame.source)


def _worth_reading(lookup: Lookup, longest: list[Match], support: Mapping[Prefixes, int]) -> Iterable[Match]:
    if len(lookup.matches) <= _MOST_FILES_READ:
        return lookup.matches
    likely = [m for m in lookup.matches if m.prefixes and (m.prefixes in support or not m.prefixes[1])]
    return dict.fromkeys(likely + longest if len(longest) <= _MOST_FILES_READ else likely)


def _essence(frame: PrintedFrame) -> PrintedFrame:
    """What decides a frame's place, so that its repeats are placed once."""
    return PrintedFrame(frame.file, frame.line, frame.function, frame.column, frame.module, frame.source)
