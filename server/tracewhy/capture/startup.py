"""A command's environment: the one that we were given, and what makes its Python load `hook/sitecustomize.py`."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

_HOOK_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "hook")


def given_environment() -> dict[str, str]:
    """`os.environ` without the LC_CTYPE that Python sets for itself when it starts in the C locale."""
    environment = dict(os.environ)
    if environment.get("LC_CTYPE") in ("C.UTF-8", "C.utf8", "UTF-8"):
        try:
            with open("/proc/self/environ", "rb") as file:
                given = [entry for entry in os.fsdecode(file.read()).split("\0") if entry.startswith("LC_CTYPE=")]
        except OSError:
            # Only Linux keeps the original. Elsewhere, the C locale shows in the UTF-8 mode that it turned on.
            if not sys.flags.utf8_mode or "PYTHONUTF8" in environment:
                return environment
            given = []
        del environment["LC_CTYPE"]
        environment.update(entry.partition("=")[::2] for entry in given)
    return environment


def with_hook(environment: Mapping[str, str], **settings: str) -> dict[str, str]:
    """Each setting reaches the hook as `TRACEWHY_<NAME>`. With none, the hook is not loaded."""
    result = dict(environment)
    if settings:
        if not (theirs := environment.get("PYTHONPATH", "")).startswith(_HOOK_FOLDER):
            result["PYTHONPATH"] = os.pathsep.join(filter(None, [_HOOK_FOLDER, theirs]))
        result.update({f"TRACEWHY_{name.upper()}": value for name, value in settings.items()})
    return result
