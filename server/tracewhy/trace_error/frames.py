"""One frame in fallow's terms, where a frame resolves to a symbol rather than to a line."""

from __future__ import annotations

import re
from typing import Any

from tracewhy.model import Definition, DefinitionKind, Frame, Origin, Resolution
from tracewhy.resolve.names import qualified, read_name
from tracewhy.workspace import Workspace

_SERVED = re.compile(r"https?://[^/]*(/[^?#]*).*")


def describe(frame: Frame, workspace: Workspace) -> dict[str, Any]:
    printed = frame.printed
    function = qualified(printed.function, printed.module) if printed.function != "<anonymous>" else None
    definitions, resolution, reason = _symbols(frame, workspace)
    mismatch = resolution is Resolution.RESOLVED and _line_mismatch(frame)
    optional = {
        "function": function or None,
        "is_async": printed.is_async or None,
        "is_constructor": printed.is_constructor or None,
        "file": _spelling(printed.file),
        "line": printed.line,
        "column": printed.column,
    }
    return {
        "raw": printed.raw,
        **{name: value for name, value in optional.items() if value is not None},
        "origin": _origin(frame),
        "resolution": resolution.value,
        "candidates": [_candidate(definition, workspace) for definition in definitions],
        "candidates_omitted": frame.candidates_omitted if definitions else 0,
        **({"line_mismatch": True} if mismatch else {}),
        "reason": reason,
    }


def _spelling(file: str | None) -> str | None:
    if file is None or file in ("native", "<anonymous>"):
        return None
    return _SERVED.sub(r"\1", file.replace("\\", "/").removeprefix("file://"))


def _origin(frame: Frame) -> str:
    if frame.origin is not Origin.DEPENDENCY:
        return frame.origin.value
    # To fallow, Node's own modules are not installed dependencies.
    is_node_itself = re.match(r"node:|internal/|\w+\.js$", frame.printed.file or "")
    return "out_of_corpus" if is_node_itself and not frame.generated else "node_modules"


def _symbols(frame: Frame, workspace: Workspace) -> tuple[list[Definition], Resolution, str]:
    name = read_name(frame.printed.function, frame.printed.module).simple
    if frame.origin is not Origin.IN_PROJECT:
        return [], Resolution.NOT_ATTEMPTED, frame.reason
    if name is None and not (frame.generated and frame.definition and frame.definition.is_callable):
        place = f"; it is at {frame.location}" if frame.location else f"; {frame.reason}"
        return [], Resolution.NOT_ATTEMPTED, f"frame carries no function identifier to look up{place}"
    if frame.candidates:
        return list(frame.candidates), Resolution.AMBIGUOUS, frame.reason
    if definition := frame.definition:
        around = workspace.outline(definition.file).enclosing(definition.line)
        # A minifier renames functions, so through a source map the line is the better witness.
        named = (d for d in [definition, *around] if d.name == name or (frame.generated and "<" not in d.name))
        if symbol := next(named, None):
            where = f"{symbol.file}:{symbol.qualified_name}"
            return [symbol], Resolution.RESOLVED, f"'{frame.printed.function}' names {where}; {frame.reason}"
        return [], Resolution.NOT_FOUND, f"no definition named '{name}' holds {frame.location}"
    return [], Resolution.NOT_FOUND, frame.reason


def _line_mismatch(frame: Frame) -> bool:
    line, definition = frame.printed.line, frame.definition
    if line is None or definition is None or frame.generated:
        return False
    return not definition.first_line <= line <= definition.last_line


def _candidate(definition: Definition, workspace: Workspace) -> dict[str, Any]:
    source = workspace.source(definition.file)
    language = workspace.language(definition.file)
    is_script = bool(language and language.family == "javascript")
    declaration = source.line(definition.line) if source else ""
    if definition.kind is DefinitionKind.METHOD:
        is_field = is_script and re.search(rf"{re.escape(definition.name)}\s*(:[^=(]*)?=", declaration)
        kind = "class-property" if is_field and "." not in declaration.partition("=")[0] else "class-method"
        symbol = {"symbol": definition.owner.rpartition(".")[2], "member": definition.name}
    else:
        exported = is_script and source and not definition.owner and _is_exported(definition, declaration, source.text)
        kind, symbol = "export" if exported else "function", {"symbol": definition.name}
    return {"file": definition.file, **symbol, "kind": kind, "line": definition.line}


def _is_exported(definition: Definition, declaration: str, text: str) -> bool:
    if re.match(r"\s*(export\b|(module\.)?exports\b)", declaration):
        return True
    exporting = r"export\s*\{[^{}]*?|export\s+default\s+|exports(\.[\w$]+)?\s*=\s*(\{[^{}]*?)?"
    return bool(re.search(rf"({exporting})(?<![\w$.]){re.escape(definition.name)}(?![\w$(.])", text))
