"""`os.path.realpath` for use while tests run: that one calls into `os`, which a test may have patched."""

import os
import sys
from os import getcwd, sep

_final_name = getattr(sys.modules[os.name], "_getfinalpathname", None)  # Windows
_read_link = getattr(os, "readlink", str)


def real_path(path):
    # type: (str) -> str
    if _final_name:
        try:
            return str(_final_name(path)).replace("\\\\?\\UNC\\", "\\\\").replace("\\\\?\\", "")
        except (OSError, ValueError):
            return path
    pending, real, links = (path if path.startswith(sep) else getcwd() + sep + path).split(sep), "", 0
    while pending and links < 40:
        name = pending.pop(0)
        if name == "..":
            real = real.rpartition(sep)[0]
        elif name not in ("", "."):
            try:
                target = _read_link(real + sep + name)
            except (OSError, ValueError):
                real += sep + name
            else:
                pending[:0], real, links = target.split(sep), "" if target.startswith(sep) else real, links + 1
    return real or sep
