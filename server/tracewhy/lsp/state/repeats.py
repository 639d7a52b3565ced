"""A failure that was there before an edit is not that edit's fault, so its answer outlives a rerun.

Ranked anew, it would be blamed on the latest uncommitted change, which is the fix of another failure.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

from tracewhy.lsp.state.explanation import NAMED_PLACE, Explanation, placed_frames
from tracewhy.model import Failure, Location, Report
from tracewhy.rank.causes import is_warning
from tracewhy.render import answer

_ADDRESS = re.compile(r"0x[0-9a-fA-F]+")


def stories_repeated(earlier: Explanation, rerun: Report) -> tuple[Report, ...]:
    """The earlier stories of the rerun's failures. None if one is new, or a line that they rest on has changed."""
    wanted = {_identity(failure) for failure in rerun.failures if not is_warning(failure)}
    stories = []
    for story in earlier.stories:
        if left := tuple(failure for failure in story.failures if _identity(failure) in wanted):
            stories.append(replace(story, failures=left, failures_omitted=rerun.failures_omitted))
    if wanted != {_identity(failure) for story in stories for failure in story.failures}:
        return ()
    places = (place for story in stories for place in _places(story) if place.file in earlier.files)
    return () if any(earlier.mark_line(place).stale for place in places) else tuple(stories)


def _identity(failure: Failure) -> Hashable:
    """Captured values count, since a rerun with more of them can give a better answer."""
    told = [(error.message, [frame.printed.values for frame in error.frames]) for error in failure.errors]
    return failure.fingerprint, failure.test and failure.test.name, _ADDRESS.sub("", repr(told))


def _places(story: Report) -> Iterator[Location]:
    yield from (location for failure in story.failures for _, location in placed_frames(failure))
    for suspect in answer.suspects(story):
        yield suspect.location
        for evidence in suspect.evidence:
            yield from (step.location for step in evidence.path)
            yield from (Location(file, int(line)) for file, line in NAMED_PLACE.findall(evidence.text))
