import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters


@pytest.fixture
def root(project):
    return project("""
        --- billing.py
        def total(item):
            password = "hunter2-is-secret"
            return item["price"]
        total({})
    """)


def connect(root):
    arguments = ["-m", "tracewhy", "mcp"]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=root, env=dict(os.environ)))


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
