"""The project files that a printed path may mean, compared by segments from the right."""

from __future__ import annotations

import sys
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tracewhy.knowledge.modules import NODE_MODULES
from tracewhy.resolve.lines import Fit
from tracewhy.resolve.paths import PathKey
from tracewhy.syntax.languages import is_side_folder
from tracewhy.workspace.files.listing import folded

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

Prefixes = tuple[tuple[str, ...], tuple[str, ...]]

_COMMON_NAME = 100  # files; such a name, as `index.js`, says nothing without its folder
_SOURCE_ROOTS = ((), ("src",), ("lib",), ("python",))


@dataclass(frozen=True, slots=True)
class Match:
    file: str
    shared: int  # trailing segments in common
    needs: Fit  # the least that the file's text must bear out
    how: str
    prefixes: Prefixes | None = None  # what is left of the printed path and of the project's: one prefix mapping
    respelled: int = 0  # shared segments that differ in letter case or Unicode form


def certain(file: str, how: str) -> Match:
    return Match(file, file.count("/") + 1, Fit.CONTRADICTED, how)


def by_suffix(key: PathKey, workspace: Workspace) -> list[Match]:
    """The files of the same name, longest shared suffix first."""
    files = list(workspace.files.named_like(key.name))
    if len(files) > _COMMON_NAME and len(key.segments) > 1:
        ending = folded("/".join(key.segments[-2:]))
        files = [file for file in files if file.count("/") < 2 or folded(file).endswith(ending)]
    if not key.extension:  # a script loses its ending when it is installed
        files += [
            file for ending in (".py", ".in", ".py.in", ".js") for file in workspace.files.named(key.name + ending)
        ]
    matches = [_compare(key, file) for file in files]
    # Of the files that match equally far, those spelled most like the printed path win.
    closest = {match.shared: match.respelled for match in sorted(matches, key=lambda match: -match.respelled)}
    matches = [match for match in matches if match.respelled == closest[match.shared]]
    return sorted(matches, key=lambda match: (-match.shared, match.needs, match.file))


def is_library_name(key: PathKey) -> bool:
    """Profilers and old runtimes print their own modules without a folder: `threading.py`, `events.js`."""
    top = key.segments[0].partition(".")[0]
    if key.rooted:
        return False
    return (
        top in sys.stdlib_module_names
        if key.extension == "py"
        else key.text == f"{top}.js" and top in (*NODE_MODULES, "node")
    )


def _compare(key: PathKey, file: str) -> Match:
    printed, own = key.segments, tuple(file.split("/"))
    shared, most = 1, min(len(printed), len(own))
    while shared < most and folded(printed[-shared - 1]) == folded(own[-shared - 1]):
        shared += 1
    prefixes = tuple(map(folded, printed[:-shared])) if key.is_windows else printed[:-shared], own[:-shared]
    if folded(own[-1]) != folded(key.name):
        return Match(file, shared, Fit.LINE, f"{key.name} is installed from {file}", prefixes)
    how = f"the path ends like {file}" if any(prefixes) else "the path is in the project"
    needs = _needs(key, shared, prefixes)
    if not key.is_windows and not unicodedata.normalize("NFC", file).endswith("/".join(printed[-shared:])):
        needs = max(needs, Fit.LINE)  # on Linux another case is another file, so the text must bear it out
    return Match(file, shared, needs, how, prefixes, sum(map(str.__ne__, printed[-shared:], own[-shared:])))


def _needs(key: PathKey, shared: int, prefixes: Prefixes) -> Fit:
    foreign, own = prefixes
    if not own:
        return Fit.CONTRADICTED if shared > 1 else Fit.UNKNOWN
    if shared == 1 and key.extension == "py" and is_side_folder(own):
        return Fit.ECHO
    if not foreign:
        return Fit.LINE if is_library_name(key) else Fit.UNKNOWN
    if shared == 1 or is_side_folder(own):
        return Fit.LINE
    return Fit.CONTRADICTED if own in _SOURCE_ROOTS and shared > 2 else Fit.UNKNOWN
