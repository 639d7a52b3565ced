"""A stack trace says where a program died; tracewhy says where to fix it, and why."""

from __future__ import annotations

from tracewhy.version import __version__ as __version__

# Importing `typing` for its constant would slow every start of the command line.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracewhy.model import Report, TracewhyError
    from tracewhy.pipeline import explain

__all__ = ["Report", "TracewhyError", "explain"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tracewhy' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("tracewhy.pipeline" if name == "explain" else "tracewhy.model"), name)
