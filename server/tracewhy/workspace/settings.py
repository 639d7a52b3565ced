"""A project's own settings: `tracewhy.toml`, or `[tool.tracewhy]` in `pyproject.toml`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tracewhy.model import TracewhyError
from tracewhy.syntax.source import decode_source
from tracewhy.workspace.files.disk import Disk


@dataclass(frozen=True, slots=True)
class Settings:
    path_mappings: tuple[tuple[str, str], ...] = ()  # (printed prefix, project folder), longest prefix first
    excludes: tuple[str, ...] = ()  # .gitignore patterns


def load_settings(disk: Disk) -> Settings:
    if (text := _text(disk, "tracewhy.toml")) is not None:
        return _validated(_table(text, "tracewhy.toml"), "tracewhy.toml")
    text = _text(disk, "pyproject.toml")
    if text is None or "tool.tracewhy" not in text:
        return Settings()
    table = _table(text, "pyproject.toml").get("tool", {}).get("tracewhy", {})
    return _validated(table, "[tool.tracewhy] in pyproject.toml")


def _text(disk: Disk, name: str) -> str | None:
    data = disk.read(name)
    return None if data is None else decode_source(data)


def _table(text: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise TracewhyError(f"{name} is not valid TOML: {error}") from None


def _validated(table: object, where: str) -> Settings:
    if not isinstance(table, dict):
        raise TracewhyError(f"{where} must be a table")
    table = {key.replace("_", "-"): value for key, value in table.items()}
    if unknown := sorted(table.keys() - {"path-mappings", "exclude"}):
        raise TracewhyError(f"{where}: unknown setting {unknown[0]!r}; the settings are path-mappings and exclude")
    mappings, excludes = table.get("path-mappings", {}), table.get("exclude", [])
    if not isinstance(mappings, dict) or not all(isinstance(folder, str) for folder in mappings.values()):
        raise TracewhyError(f'{where}: path-mappings must be a table of folders, such as {{ "/srv/app" = "src" }}')
    if not isinstance(excludes, list) or not all(isinstance(pattern, str) for pattern in excludes):
        raise TracewhyError(f'{where}: exclude must be a list of patterns, such as ["vendor/"]')
    return Settings(tuple(sorted(mappings.items(), key=lambda pair: -len(pair[0]))), tuple(excludes))
