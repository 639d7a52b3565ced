import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root


@pytest.fixture
def root(project):
    return project("""
        --- billing.py
        def total(item):
            password = "hunter2-is-secret"
            return item["price"]
        total({})
    """)


def connect(folder, roots=None, mode="auto", flags=(), **variables):
    async def list_roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    arguments = ["-m", "tracewhy", "mcp", *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=os.environ | variables)
    return Client(server, mode=mode, list_roots_callback=None if roots is None else list_roots)


TRACE = "Traceback (most recent call last):\n  File \"/srv/billing.py\", line 3, in total\nKeyError: 'price'\n"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_clients_root_that_holds_the_frames_is_the_project(root, tmp_path, mode):
    other, root = tmp_path / "other", root.rename(tmp_path / "my shop")
    other.mkdir()
    (other / "app.py").write_text("def total():\n    pass\n")
    async with connect(other, [other, root], mode) as client:
        assert "roots" not in (await client.list_tools()).tools[0].input_schema["properties"]
        explained = await client.call_tool("explain_failure", {"text": TRACE})
        assert explained.structured_content["suspects"][0]["file"] == "billing.py"
    async with connect("/", [other, root], mode) as client:
        traced = await client.call_tool("trace_error", {"trace": TRACE})
        assert traced.structured_content["counts"]["resolved"] == 1
        undecided = await client.call_tool("context_pack", {"text": "the total is wrong"})
        assert undecided.is_error
        assert f"any of {other}, {root}" in undecided.content[0].text


@pytest.mark.parametrize("start", ["home", "a folder of projects", "/"])
async def test_with_no_project_it_asks_for_the_root_and_indexes_nothing(root, tmp_path, start):
    (root / "pyproject.toml").touch()
    home = tmp_path if start == "home" else tmp_path / "elsewhere"
    if start == "home":
        (home / "scratch.py").touch()
    variables = {"HOME": str(home), "TRACEWHY_CACHE_DIR": str(tmp_path / ".cache")}
    async with connect("/" if start == "/" else tmp_path, **variables) as client:
        for tool, name in (("explain_failure", "text"), ("context_pack", "text"), ("trace_error", "trace")):
            result = await client.call_tool(tool, {name: TRACE})
            assert result.is_error
            assert "pass `root`" in result.content[0].text
        assert not (tmp_path / ".cache").exists()
        assert not (await client.call_tool("explain_failure", {"text": TRACE, "root": str(root)})).is_error


async def test_the_three_tools(root):
    trace = subprocess.run([sys.executable, "billing.py"], cwd=root, capture_output=True, text=True).stderr
    async with connect(root) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["explain_failure", "context_pack", "trace_error"]
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

        explained = await client.call_tool("explain_failure", {"text": trace})
        assert "total" in [suspect["function"] for suspect in explained.structured_content["suspects"]]
        assert "Bug Localization Report" in explained.content[0].text

        logged = json.dumps({"level": "error", "message": trace})
        packed = await client.call_tool("context_pack", {"text": logged, "root": str(root), "budget": 1000})
        assert "def total(item):" in packed.content[0].text
        assert "billing.py" in [piece["file"] for piece in packed.structured_content["code"]]
        assert "hunter2" not in explained.model_dump_json() + packed.model_dump_json()

        (root / "late.js").write_text("export function boom() {\n  throw new Error();\n}\n")
        arguments = {"trace": "Error\n    at boom (late.js:2:9)", "root": None, "threads": 4, "unknown": True}
        traced = await client.call_tool("trace_error", arguments)
        result = json.loads(traced.content[0].text)
        assert result == traced.structured_content
        assert (result["source"], result["counts"]["resolved"], "kind" in result) == ("mcp", 1, False)


async def test_bad_calls_name_their_cause(root):
    async with connect(root) as client:
        for tool, arguments, cause in [
            ("trace_error", {"trace": " "}, "FALLOW_INVALID_TRACE_OPTIONS"),
            ("trace_error", {"trace": "x" * 1_048_577}, "FALLOW_INVALID_TRACE_OPTIONS"),
            ("trace_error", {"trace": "x", "root": "missing"}, "FALLOW_INVALID_ROOT"),
            ("trace_error", {}, "trace"),
            ("explain_failure", {"text": "x", "root": "missing"}, "not a folder"),
            ("context_pack", {"text": "x", "budget": 1}, "at least 200"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert cause in result.content[0].text


async def test_the_tool_that_runs_code_needs_its_flag(project):
    root = project("""
        --- stock.py
        def left(had, sold):
            return had + sold
        --- test_stock.py
        from stock import left

        def test_left():
            assert left(5, 2) == 3
    """)
    asked = {"command": [sys.executable, "-m", "pytest"], "root": str(root), "budget": 120}
    async with connect(root) as client:
        assert (await client.call_tool("run_experiment", asked)).is_error
    async with connect(root, flags=["--allow-run"]) as client:
        [tool] = (tool for tool in (await client.list_tools()).tools if tool.name == "run_experiment")
        assert not tool.annotations.read_only_hint
        fix = (await client.call_tool("run_experiment", asked)).structured_content["suspects"][0]["fix"]
        assert (fix["edits"][0]["new_text"], bool(fix["verified"])) == ("-", True)
        passing = await client.call_tool("run_experiment", asked | {"command": [sys.executable, "stock.py"]})
        assert "The command passed" in passing.content[0].text
