"""The only code that speaks LSP. Its state belongs to one event loop; whatever reads a project runs on a worker.

Hovers, lenses and code actions answer from stored reports, so they never wait for an analysis.
"""

from typing import NoReturn


def serve() -> NoReturn:
    """Run the language server on standard input and output. The process ends when the editor leaves."""
    from tracewhy.lsp.routes import build_server
    from tracewhy.lsp.transport import run_on_stdio

    run_on_stdio(build_server())
