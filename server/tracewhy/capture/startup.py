"""The environment that makes a child's Python load `hook/sitecustomize.py`."""

from __future__ import annotations

import os
from collections.abc import Mapping

_HOOK_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "hook")


def with_hook(environment: Mapping[str, str], **settings: str) -> dict[str, str]:
    """Each setting reaches the hook as `TRACEWHY_<NAME>`. With none, the hook is not loaded."""
    result = dict(environment)
    if settings:
        result["PYTHONPATH"] = os.pathsep.join(filter(None, [_HOOK_FOLDER, environment.get("PYTHONPATH")]))
        result.update({f"TRACEWHY_{name.upper()}": value for name, value in settings.items()})
    return result
