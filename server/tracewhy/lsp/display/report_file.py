"""The markdown report, and the file that shows it to an editor without our extension."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from tracewhy.lsp.state.explanation import Explanation
from tracewhy.render import markdown
from tracewhy.workspace.secrets import with_secrets

NOTHING_SHOWN = "No failure is shown. Explain one first."


def markdown_of(explanation: Explanation) -> str:
    """Of all its causes."""
    return markdown.render(with_secrets(explanation.whole, explanation.workspace))


class ReportFile:
    """It lies in a private folder, outside the project, from the first time that it is asked for."""

    def __init__(self) -> None:
        self._path: Path | None = None

    def write(self, shown: Explanation | None) -> Path:
        self._path = self._path or Path(tempfile.mkdtemp(prefix="tracewhy-")) / "report.md"
        self._path.write_text(markdown_of(shown) if shown else f"{NOTHING_SHOWN}\n", "utf-8", errors="replace")
        return self._path

    def refresh(self, shown: Explanation | None) -> None:
        if self._path:
            self.write(shown)

    def remove(self) -> None:
        if self._path:
            shutil.rmtree(self._path.parent, ignore_errors=True)
