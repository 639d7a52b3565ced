"""Learn the secrets that a report could give away, from the whole of each file that it quotes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from tracewhy.model import PrintedFrame, Report
from tracewhy.text.masking import SECRET_FILE, Secrets
from tracewhy.workspace.workspace import Workspace

_SETTINGS = re.compile(r"(^|/)\w*(settings|config|secrets?|credentials)(/\w+)?\.\w+$", re.IGNORECASE)
_SETTINGS_FILES = 20  # those nearest the root
_USUALLY_IGNORED = (".env", ".env.local")


def with_secrets(report: Report, workspace: Workspace) -> Report:
    """The same report, carrying what `render.masked` must hide."""
    secrets = Secrets(report.secrets)
    # A message may hold a value that is set in a file which the report does not quote.
    settings = [path for path in workspace.files if _holds_settings(path)]
    quoted = dict.fromkeys(sorted(settings, key=lambda path: path.count("/"))[:_SETTINGS_FILES])
    for part in _parts(report):
        if not isinstance(part, PrintedFrame):
            quoted[getattr(part, "file", None) or ""] = None
        elif part.file and part.source and SECRET_FILE.search(part.file):
            secrets.read_file(part.file, part.source)
    for path in dict.fromkeys([*quoted, *_USUALLY_IGNORED]):
        if source := workspace.source(path) or (path in _USUALLY_IGNORED and workspace.read_excluded(path)):
            secrets.read_file(path, source.text)
    return replace(report, secrets=tuple(secrets.replacements.items()))


def _holds_settings(path: str) -> bool:
    return path.count("/") < 4 and bool(SECRET_FILE.search(path) or _SETTINGS.search(path))


def _parts(value: Any) -> Iterator[object]:
    """Every record in a report, so that a new kind of quotation cannot be forgotten here."""
    if isinstance(value, tuple):
        for item in value:
            yield from _parts(item)
    elif is_dataclass(value):
        yield value
        yield from _parts(tuple(getattr(value, field.name) for field in fields(value)))
