"""The MCP server: its tools over stdio. It holds no analysis, and only this module imports the SDK."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ListRootsResult, TextContent, ToolAnnotations
from pydantic import Field
from pygls.uris import to_fs_path

from tracewhy import context, pipeline, trace_error
from tracewhy.capture.startup import given_environment
from tracewhy.context import formats
from tracewhy.experiment.conduct import run_and_experiment
from tracewhy.experiment.request import DEFAULT_SECONDS, Request
from tracewhy.model import TracewhyError
from tracewhy.render import json_report, markdown
from tracewhy.render.masked import masked
from tracewhy.text.masking import Secrets
from tracewhy.version import __version__
from tracewhy.workspace import Project, Workspace, find_root
from tracewhy.workspace.files.root import is_project
from tracewhy.workspace.secrets import with_secrets

_READ_ONLY = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_RUNS_CODE = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=True)
_INSTRUCTIONS = (
    "When a program or test fails, pass its output unedited to explain_failure for where to fix it and why, "
    "or to context_pack for the same with the code to read."
)

Structured = Annotated[CallToolResult, dict[str, Any]]
Text = Annotated[str, Field(description="A stack trace, log, test output or bug report, unedited")]
Root = Annotated[str | None, Field(description="The project's folder; by default the one that the client has open")]


def _ask_for_roots(root: str | None, call: Context) -> ListRoots | ListRootsResult:
    offers_roots = call.client_capabilities is not None and call.client_capabilities.roots is not None
    return ListRoots() if offers_roots and not root else ListRootsResult(roots=[])


Roots = Annotated[ListRootsResult, Resolve(_ask_for_roots)]


class _Tools:
    """Keeps the last project open, so that its caches serve the next call."""

    def __init__(self, allow_services: bool) -> None:
        self._allow_services = allow_services
        self._project: Project | None = None
        self._lock = threading.Lock()

    def explain_failure(
        self,
        text: Text,
        roots: Roots,
        root: Root = None,
        since: Annotated[str | None, Field(description="A git revision that worked; later changes count more")] = None,
    ) -> Structured:
        """Say where to fix a failure, and why: ranked functions with confidence and evidence, on or off the stack."""
        with (
            _as_tool_error(),
            self._workspace(root or _default_root(text, roots) or find_root(Path.cwd())) as workspace,
        ):
            report = pipeline.rank(pipeline.locate(text, workspace), workspace, since=since)
            report = with_secrets(report, workspace)
        return _result(markdown.render(report), json_report.to_dict(masked(report)))

    def run_experiment(
        self,
        command: Annotated[list[str], Field(min_length=1, description='The failing command, as in ["pytest", "-q"]')],
        roots: Roots,
        root: Root = None,
        budget: Annotated[float, Field(gt=0, le=600, description="In seconds, after the first run")] = DEFAULT_SECONDS,
    ) -> Structured:
        """Runs the command in the project. If it fails, reruns it in a copy with edits, and says which make it pass."""
        with _as_tool_error(), self._workspace(root or _default_root("", roots) or find_root(Path.cwd())) as workspace:
            environment = workspace.environment.activated(given_environment())
            request = Request(command, workspace.root, environment, budget, self._allow_services)
            report = with_secrets(run_and_experiment(request, workspace), workspace)
        return _result(markdown.render(report), json_report.to_dict(masked(report)))

    def context_pack(
        self,
        text: Text,
        roots: Roots,
        root: Root = None,
        budget: Annotated[int, Field(description="In tokens; 0 for no limit")] = context.DEFAULT_BUDGET,
        related: Annotated[bool, Field(description="Add imported files, breadth first")] = False,
        depth: Annotated[int | None, Field(description="Follow imports this far; implies related")] = None,
        whole_files: Annotated[bool, Field(description="Pack files rather than functions")] = False,
        format: Literal["markdown", "xml", "json"] = "markdown",
    ) -> Structured:
        """Pack a failure with its ranked suspects, their code, the definitions they use and recent changes."""
        with (
            _as_tool_error(),
            self._workspace(root or _default_root(text, roots) or find_root(Path.cwd())) as workspace,
        ):
            context.check_options(budget, depth)
            report = pipeline.rank(pipeline.locate(text, workspace), workspace)
            pack = context.build(
                report, workspace, format=format, budget=budget, related=related, depth=depth, whole_files=whole_files
            )
        return _result(formats.FORMATS[format](pack), formats.to_dict(pack))

    def trace_error(
        self,
        trace: Annotated[str, Field(description="The stack trace")],
        roots: Roots,
        source: Annotated[str | None, Field(description="A label for where it came from")] = None,
        root: Root = None,
        config: Annotated[str | None, Field(description="A file that must exist; otherwise ignored")] = None,
    ) -> Structured:
        """Resolve each frame of a stack trace to a definition in the project, or say why not. Ranks nothing."""
        if not trace.strip():
            return _refusal("trace must not be empty", "FALLOW_INVALID_TRACE_OPTIONS", "trace")
        if len(trace.encode(errors="replace")) > trace_error.MAX_INPUT_BYTES:
            message = f"trace exceeds the {trace_error.MAX_INPUT_BYTES}-byte limit"
            return _refusal(message, "FALLOW_INVALID_TRACE_OPTIONS", "trace")
        try:
            folder = root or _default_root(trace, roots) or "."
        except TracewhyError as error:
            return _refusal(str(error), "FALLOW_INVALID_ROOT", "root")
        if not os.path.isdir(folder):
            return _refusal(f"invalid root path '{folder}': not a folder", "FALLOW_INVALID_ROOT", "root")
        if config and not os.path.isfile(os.path.join(folder, config)):
            return _refusal(f"failed to load config '{config}': no such file", "FALLOW_CONFIG_LOAD_FAILED", "config")
        with _as_tool_error(), self._workspace(folder) as workspace:
            report = with_secrets(pipeline.locate(trace, workspace), workspace)
            result = trace_error.to_dict(
                masked(report), Secrets(report.secrets).mask(trace), source or "mcp", workspace
            )
        return _result(json.dumps(result), result)

    def close(self) -> None:
        if self._project:
            self._project.close()
        self._project = None

    @contextmanager
    def _workspace(self, root: str | Path) -> Iterator[Workspace]:
        folder = Path(root).resolve()
        with self._lock:
            if self._project is None or self._project.root != folder:
                self.close()
                self._project = Project(folder)
            self._project.invalidate()  # an agent creates files between calls, and does not tell us
            yield self._project.snapshot()


def serve(*, allow_run: bool = False, allow_services: bool = False) -> None:
    server = MCPServer("tracewhy", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = _Tools(allow_services)
    for tool in (tools.explain_failure, tools.context_pack, tools.trace_error):
        server.add_tool(tool, annotations=_READ_ONLY)
    if allow_run:
        server.add_tool(tools.run_experiment, annotations=_RUNS_CODE)
    try:
        server.run()
    finally:
        tools.close()


def _default_root(text: str, listed: ListRootsResult) -> Path | None:
    """One of the client's roots, or None for the project that the server runs in."""
    paths = (to_fs_path(str(root.uri)) for root in listed.roots)
    roots = list(dict.fromkeys(Path(path).resolve() for path in paths if path and os.path.isdir(path)))
    roots = [root for root in roots if is_project(root)]
    if len(roots) > 1:
        placed = {root: _frames_placed(text, root) for root in roots}
        roots = [root for root in roots if placed[root] == max(placed.values())]
    here = find_root(Path.cwd())
    if is_project(here) and (not roots or any(map(here.is_relative_to, roots))):
        return None
    if len(roots) == 1:
        return roots[0]
    cause = (
        f"it could be any of {', '.join(map(str, roots))}"
        if roots
        else f"the server runs in {here}, which is not a project"
    )
    raise TracewhyError(f"pass `root`, the absolute path of the project's folder: {cause}")


def _frames_placed(text: str, root: Path) -> int:
    with Project(root, cache=False) as project:
        report = pipeline.locate(text, project.snapshot())
    return sum(bool(frame.location) for each in report.failures for error in each.errors for frame in error.frames)


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except TracewhyError as error:
        raise ToolError(str(error)) from error


def _result(text: str, data: dict[str, Any]) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)


def _refusal(message: str, code: str, argument: str) -> CallToolResult:
    details = {"code": code, "help": f"Correct the `{argument}` argument.", "context": f"trace_error.{argument}"}
    text = json.dumps(trace_error.failure(message, **details))
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=True)
