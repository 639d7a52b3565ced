"""The only code that reads the project. It reads nothing outside the root, writes nothing in it and runs none of it."""

from tracewhy.workspace.files.root import find_root
from tracewhy.workspace.project import Project
from tracewhy.workspace.workspace import Workspace

__all__ = ["Project", "Workspace", "find_root"]
