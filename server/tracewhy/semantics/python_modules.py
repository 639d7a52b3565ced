"""Which project file a Python module name means."""

from __future__ import annotations

import posixpath

from tracewhy.workspace.files.listing import FileList


def python_module_file(files: FileList, importer: str, module: str) -> str | None:
    """The file behind `module` as `importer` writes it (leading dots included); None for a library's."""
    known, key = files.view(_known_modules), (importer.rpartition("/")[0], module)
    if key not in known:
        known[key] = _find(files, *key)
    return known[key]


def _known_modules(_: FileList) -> dict[tuple[str, str], str | None]:
    return {}


def _find(files: FileList, folder: str, module: str) -> str | None:
    name = module.lstrip(".")
    stem = name.replace(".", "/")
    if dots := len(module) - len(name):
        return _at(files, posixpath.normpath(posixpath.join(folder, "../" * (dots - 1), stem)))
    # Any folder above the importer may be on the import path; its own package's only in Python 2, so that comes last.
    parts = folder.split("/") if folder else []
    above = ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
    for base in (base for base in [*above, "src", "lib"] if not base or f"{base}/__init__.py" not in files):
        if found := _at(files, posixpath.join(base, stem)):
            return found
    if "." in name:
        last = name.rpartition(".")[2]
        for namesakes, ending in ((files.named(f"{last}.py"), ".py"), (files.packages_named(last), "/__init__.py")):
            if matches := [path for path in namesakes if path.endswith(f"/{stem}{ending}")]:
                return min(matches, key=len)
    return None


def python_module_name(files: FileList, path: str) -> str:
    """The dotted name under which the file is imported."""
    parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    first = next((n for n in range(len(parts)) if "/".join([*parts[: n + 1], "__init__.py"]) in files), None)
    if first is None:
        first = 1 if parts[0] in ("src", "lib") and len(parts) > 1 else 0
    return ".".join(parts[first:])


def _at(files: FileList, stem: str) -> str | None:
    options = (f"{stem}/__init__.py", f"{stem}.py") if stem not in ("", ".") else ("__init__.py",)
    return next((path for path in options if path in files), None)
