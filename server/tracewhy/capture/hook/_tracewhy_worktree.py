"""Make imports that would reach the user's checkout, as an editable install does, reach the worktree of a bisection."""

import os
import sys
from os import F_OK, access, sep

from _tracewhy_paths import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def redirect(checkout, worktree):
    # type: (str, str) -> None
    redirector = _Redirector(os.path.join(checkout, ""), worktree)
    sys.path[:] = [redirector.moved(entry) or entry for entry in sys.path]
    if sys.version_info >= (3, 5):
        sys.meta_path.insert(0, redirector)


class _Redirector(object):
    """Some editable installs add no path but a finder of their own, so each answer of the finders is checked."""

    def __init__(self, checkout, worktree):
        # type: (str, str) -> None
        self._checkout = checkout
        self._worktree = worktree
        # `importlib.util` would import a dozen modules to hand over this same function.
        self._spec_of_file = getattr(sys.modules.get("_frozen_importlib_external"), "spec_from_file_location", str)  # type: Any
        # An environment inside the checkout holds dependencies, which stay where they are.
        prefixes = [os.path.join(real_path(prefix), "") for prefix in (sys.prefix, sys.exec_prefix)]
        self._kept = tuple(prefix for prefix in prefixes + [worktree] if not checkout.startswith(prefix))

    def moved(self, path):
        # type: (str) -> str | None
        real = real_path(path).rstrip(sep) + sep
        inside = real[len(self._checkout) :]
        if not real.startswith(self._checkout) or real.startswith(self._kept) or "site-packages" in inside:
            return None
        return (self._worktree + sep + inside).rstrip(sep)

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, ModuleType | None) -> ModuleSpec | None
        finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in finders if hasattr(finder, "find_spec"))
        spec = next((spec for spec in specs if spec is not None), None)
        if spec is None:
            return None
        if not spec.has_location or spec.origin is None:
            folders = list(spec.submodule_search_locations or ())
            if any(self.moved(folder) for folder in folders):
                spec.submodule_search_locations = [self.moved(folder) or folder for folder in folders]
            return spec
        moved = self.moved(spec.origin)
        if moved is None:
            return spec
        if not access(moved, F_OK):
            raise ImportError("No module named %r at this commit" % name, name=name)
        return self._spec_of_file(name, moved)  # type: ignore[no-any-return]
