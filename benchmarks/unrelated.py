"""How often a text that reports no bug of a project gets an answer all the same.

    python -m benchmarks.unrelated [PROJECT ...]

It tries the texts of `unrelated.txt` and the sample traces of the parser's tests on the examples and on each PROJECT.
"""

from __future__ import annotations

import sys
from pathlib import Path

from tracewhy.model import Verdict
from tracewhy.pipeline import locate, rank
from tracewhy.workspace import Project

ROOT = Path(__file__).parents[1]


def main() -> None:
    texts = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n---\n")
    texts += [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("tests/parse/samples/*.txt"))]
    roots = [*(path for path in sorted((ROOT / "examples").iterdir()) if path.is_dir()), *map(Path, sys.argv[1:])]
    answered = confident = 0
    for root in roots:
        with Project(root) as project:
            workspace = project.snapshot()
            for text in texts:
                report = rank(locate(text, workspace), workspace)
                answered += report.verdict is Verdict.SUSPECTS
                confident += any(suspect.confidence > 0.2 for suspect in report.suspects)
                if report.verdict is Verdict.SUSPECTS:
                    print(f"{root.name}: {text[:60]!r}: {report.summary}", flush=True)
    tries = len(roots) * len(texts)
    print(f"{len(texts)} texts on {len(roots)} projects")
    print(f"verdict `suspects`: {answered / tries:.1%}; a suspect over 20%: {confident / tries:.1%}")


if __name__ == "__main__":
    main()
