"""Learn the secrets that a report could give away, from the whole of each file that it quotes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from tracewhy.model import PrintedFrame, Report
from tracewhy.text.masking import SECRET_FILE, Secrets, find_secrets
from tracewhy.workspace.workspace import Workspace

_SETTINGS_FILES = 20  # those nearest the root
_USUALLY_IGNORED = (".env", ".env.local")


def with_secrets(report: Report, workspace: Workspace) -> Report:
    """The same report, carrying what `render.masked` must hide."""
    secrets = Secrets(report.secrets)
    # A message may hold a value that is set in a file which the report does not quote.
    quoted = dict.fromkeys(workspace.files.settings[:_SETTINGS_FILES])
    for part in _parts(report):
        if not isinstance(part, PrintedFrame):
            quoted[getattr(part, "file", None) or ""] = None
        elif part.file and part.source and SECRET_FILE.search(part.file):
            secrets.read_file(part.file, part.source)
    for path in dict.fromkeys([*quoted, *_USUALLY_IGNORED]):
        if workspace.source(path):
            masked_file(path, workspace, secrets)
        elif path in _USUALLY_IGNORED and (source := workspace.read_excluded(path)):
            secrets.read_file(path, source.text)
    return replace(report, secrets=tuple(secrets.replacements.items()))


def masked_file(path: str, workspace: Workspace, secrets: Secrets) -> str:
    """A project file's text, masked. `secrets` learns what it held. The cache keeps places, never values."""
    source = workspace.text(path)
    found = workspace.store.remembered(f"secrets {path} {source.digest}", lambda: find_secrets(path, source.text))
    return secrets.read_file(path, source.text, found)


def _parts(value: Any) -> Iterator[object]:
    """Every record in a report, so that a new kind of quotation cannot be forgotten here."""
    if isinstance(value, tuple):
        for item in value:
            yield from _parts(item)
    elif is_dataclass(value):
        yield value
        yield from _parts(tuple(getattr(value, field.name) for field in fields(value)))
