"""Keeps the explanations in a file, so that a new server shows what the last one did, and ranks nothing again.

The file holds no captured value, no secret that we can recognise, and of each project file only checksums of its lines.
"""

from __future__ import annotations

import json
import logging
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lsprotocol.converters import get_converter

from tracewhy.lsp.state.command_lines import Run
from tracewhy.lsp.state.explanation import Explanation, files_named
from tracewhy.lsp.state.folders import Folder
from tracewhy.lsp.state.tracking import Print, TrackedFile, prints_of
from tracewhy.model import Error, Failure, Report, Suspect
from tracewhy.render.masked import masked
from tracewhy.text.masking import MASK, Secrets
from tracewhy.version import __version__
from tracewhy.workspace import Workspace
from tracewhy.workspace.secrets import masked_file, with_secrets

logger = logging.getLogger(__name__)

_PROSE_LENGTH = 2000
_NO_DATA = ("None", "True", "False", "null", "true", "false", "undefined")
_CHANGED = "Some of these files have changed since the failure was explained."


@dataclass(frozen=True, slots=True)
class Kept:
    key: str
    label: str
    root: Path
    run: Run | None
    stories: tuple[Report, ...]
    files: dict[str, list[Print]]
    chosen: int = 0
    is_shown: bool = False


@dataclass(frozen=True, slots=True)
class Restored:
    kept: Kept
    folder: Folder
    workspace: Workspace
    stories: tuple[Report, ...]
    files: dict[str, TrackedFile]


class Keeper:
    """Its methods are slow, and belong on one worker."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._converter = get_converter()
        self._known: dict[str, tuple[tuple[Report, ...], Kept]] = {}  # by key: the stories, and what is kept of them

    def save(self, explanations: Sequence[Explanation], shown_key: str | None) -> None:
        try:
            self._known = {each.key: (each.stories, self._kept(each)) for each in explanations}
            kept = [
                replace(self._known[each.key][1], chosen=each.chosen, is_shown=each.key == shown_key)
                for each in explanations
            ]
            self._write(kept)
        except Exception:
            logger.exception("The explanations were not saved, and will be gone after a restart")

    def load(self, folders: Sequence[Folder], texts: Mapping[Path, str]) -> list[Restored]:
        by_root = {folder.root: folder for folder in folders}
        try:
            data = json.loads(self._file.read_bytes()) if self._file.exists() else {}
            kept = self._converter.structure(data.get(__version__, []), list[Kept])
            restored = [_restored(each, by_root[each.root], texts) for each in kept if each.root in by_root]
        except Exception as error:
            logger.warning("The last explanations could not be restored: %s", error)
            return []
        self._known = {each.kept.key: (each.stories, each.kept) for each in restored}
        return restored

    def _kept(self, explanation: Explanation) -> Kept:
        stories, known = self._known.get(explanation.key, ((), None))
        if known and stories is explanation.stories:
            return known
        workspace, run = explanation.workspace, explanation.run
        told = [masked(with_secrets(story, workspace)) for story in explanation.stories]
        secrets = Secrets(pair for story in told for pair in story.secrets)
        if run and secrets.mask(run.command) != run.command:
            run = Run("", run.folder)
        # A restored explanation's snapshot is newer than the text that it explains.
        files = known.files if known and explanation.is_restored else _prints(list(explanation.files), workspace)
        label = secrets.mask(explanation.label)
        return Kept(explanation.key, label, explanation.folder.root, run, tuple(map(_without_values, told)), files)

    def _write(self, kept: list[Kept]) -> None:
        if not kept:
            self._file.unlink(missing_ok=True)
            return
        self._file.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps({__version__: self._converter.unstructure(kept)})
        # Only the user may read a file that is made this way.
        with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:
            draft.write(text)
        os.replace(draft.name, self._file)


def _prints(files: Sequence[str], workspace: Workspace) -> dict[str, list[Print]]:
    """Of the masked text: a short password could be guessed from the checksum of its line."""
    return {file: prints_of(masked_file(file, workspace, Secrets())) for file in files}


def _restored(kept: Kept, folder: Folder, texts: Mapping[Path, str]) -> Restored:
    workspace = folder.snapshot(texts)
    now, files = _prints(list(kept.files), workspace), {}
    for file, prints in kept.files.items():
        text = workspace.text(file).text
        unmasked = dict(zip(now[file], prints_of(text), strict=True))
        files[file] = TrackedFile(text, [unmasked.get(each, each) for each in prints])
    changed = {file for file, prints in kept.files.items() if prints != now[file]}
    notices = (_CHANGED,) * any(changed & files_named(story, workspace) for story in kept.stories)
    stories = tuple(replace(each, notices=tuple(dict.fromkeys(each.notices + notices))) for each in kept.stories)
    return Restored(kept, folder, workspace, stories, files)


def _without_values(story: Report) -> Report:
    """A sentence may quote a captured value, so those are masked there as secrets are."""
    frames = (frame for failure in story.failures for error in failure.errors for frame in error.frames)
    values = {value: MASK for frame in frames for _, value in frame.printed.values if value not in _NO_DATA}
    values |= dict.fromkeys(story.experiment.observed if story.experiment else (), MASK)
    story = masked(replace(story, secrets=tuple(values.items())), only_known=True)
    return replace(
        story,
        failures=tuple(map(_bare_failure, story.failures)),
        suspects=tuple(map(_bare_suspect, story.suspects)),
        advice=replace(story.advice, test_starter=None),
        prose="" if story.failures else story.prose[:_PROSE_LENGTH],
        experiment=story.experiment and replace(story.experiment, observed=()),
        secrets=(),
    )


def _bare_failure(failure: Failure) -> Failure:
    test = failure.test and replace(failure.test, expected=None, actual=None, detail="")
    suspects = tuple(map(_bare_suspect, failure.suspects))
    return replace(failure, test=test, errors=tuple(map(_bare_error, failure.errors)), suspects=suspects)


def _bare_error(error: Error) -> Error:
    frames = tuple(replace(frame, printed=replace(frame.printed, values=(), raw="")) for frame in error.frames)
    return replace(error, message=error.message.strip().partition("\n")[0], notes=(), frames=frames)


def _bare_suspect(suspect: Suspect) -> Suspect:
    """An edit that lost a secret would write the mask into the project."""
    fix = suspect.fix
    is_spoiled = fix and any(MASK in edit.new_text for edit in fix.edits)
    return replace(suspect, fix=replace(fix, edits=(), diff="")) if fix and is_spoiled else suspect
