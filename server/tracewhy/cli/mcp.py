"""`tracewhy mcp`."""

import argparse
from importlib.util import find_spec

from tracewhy.model import TracewhyError


def run(args: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise TracewhyError("the MCP server needs the `mcp` extra: in tracewhy's checkout, run `pip install '.[mcp]'`")
    from tracewhy.mcp import serve

    serve(allow_run=args.allow_run, allow_services=args.allow_services)
    return 0
