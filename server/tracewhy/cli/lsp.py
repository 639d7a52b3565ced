"""`tracewhy lsp`."""

import argparse

from tracewhy.lsp import serve


def run(args: argparse.Namespace) -> int:
    serve()
    return 0
