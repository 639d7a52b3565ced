"""`tracewhy trace-error`: fallow's arguments, limits and exit codes."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from tracewhy import trace_error
from tracewhy.cli.streams import write
from tracewhy.model import TracewhyError
from tracewhy.trace_error import MAX_INPUT_BYTES, Json, human
from tracewhy.workspace import Project


def run(args: argparse.Namespace) -> int:
    as_json = _format(args) == "json"
    if args.pretty and not as_json:
        raise TracewhyError("--pretty needs --format json")
    root = Path(args.root or ".")
    try:
        result = _resolve(args, root)
    except TracewhyError as error:
        if not as_json:
            raise
        details = {"code": "FALLOW_INVALID_ROOT", "help": "Pass --root with an existing project folder."}
        _write(_json(trace_error.failure(str(error), **({} if os.path.isdir(root) else details)), args.pretty), None)
        return 2
    text = _json({"kind": "trace-error", **result}, args.pretty) if as_json else human.render(result, quiet=args.quiet)
    _write(text, args.output_file)
    return 0


def _format(args: argparse.Namespace) -> str:
    chosen: str = args.format or os.environ.get("FALLOW_FORMAT", "").lower() or "human"
    if chosen not in ("human", "json"):
        raise TracewhyError(f"trace-error prints human or json, not {chosen}")
    return chosen


def _resolve(args: argparse.Namespace, root: Path) -> Json:
    if not os.path.isdir(root):
        raise TracewhyError(f"invalid root path '{root}': not a folder")
    if args.config and not os.path.isfile(args.config) and not os.path.isfile(root / args.config):
        raise TracewhyError(f"failed to load config '{args.config}': no such file")
    source = "stdin" if args.file in (None, "-") else args.file
    text = _read(None if args.file in (None, "-") else root / args.file, source)
    with Project(root, cache=not args.no_cache) as project:
        project.list_ahead()
        from tracewhy.pipeline import locate

        workspace = project.snapshot()
        return trace_error.to_dict(locate(text, workspace), text, source, workspace)


def _read(file: Path | None, source: str) -> str:
    try:
        with open(file or 0, "rb", closefd=file is not None) as stream:
            data = stream.read(MAX_INPUT_BYTES + 1)
        if len(data) > MAX_INPUT_BYTES:
            raise TracewhyError(f"the stack trace from '{source}' exceeds the {MAX_INPUT_BYTES}-byte limit")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise TracewhyError(f"failed to read stack trace from '{source}': {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise TracewhyError(f"the stack trace from '{source}' is not valid UTF-8") from error


def _json(result: Json, pretty: bool) -> str:
    return json.dumps(result, indent=2 if pretty else None, separators=None if pretty else (",", ":")) + "\n"


def _write(text: str, file: str | None) -> None:
    if file is None:
        write(sys.stdout, text)
        return
    try:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Path(file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise TracewhyError(f"cannot write {file}: {error.strerror}") from error
