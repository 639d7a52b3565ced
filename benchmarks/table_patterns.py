"""Looks for a pattern in the libraries' tables that backtracks badly. A running match cannot be interrupted.

    python benchmarks/table_patterns.py FILE ...

Each pattern that is searched in a project's text is run over all the files, which should be real ones in Python and
JavaScript. It gets them in pieces of about a long function. Exits with 1 if any takes longer than the limit.
"""

from __future__ import annotations

import pkgutil
import re
import signal
import sys
import time
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from tracewhy.knowledge import libraries
from tracewhy.knowledge.meanings import Alike
from tracewhy.text.templates import fill

LIMIT = 1.0  # seconds of CPU for a megabyte
PIECE = 150


def main() -> int:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    text = "\n".join(Path(name).read_text(encoding="utf-8", errors="replace") for name in sys.argv[1:])
    allowed, slow = LIMIT * len(text) / 1e6, 0
    lines = text.split("\n")
    pieces = ["\n".join(lines[start : start + PIECE]) for start in range(0, len(lines), PIECE)]
    entries: dict[str, str] = {}
    for library in (module.name for module in pkgutil.iter_modules(libraries.__path__)):
        for meaning in import_module(f"{libraries.__name__}.{library}").MEANINGS:
            facts = defaultdict(lambda: "name", dict.fromkeys(re.findall(r"\(\?P<(\w+)>", repr(meaning)), "name"))
            checks = (check for check in meaning.checks if not isinstance(check, Alike))
            entries |= {fill(check.pattern, facts, re.escape): f"{library}.{meaning.name}" for check in checks}
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)  # a signal does reach a match on the main thread
    for pattern, entry in entries.items():
        compiled, started = re.compile(pattern, re.MULTILINE), time.process_time()
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, 4 * allowed)
            sum(1 for piece in pieces for _ in compiled.finditer(piece))
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except KeyboardInterrupt:
            pass
        if (seconds := time.process_time() - started) > allowed:
            slow += 1
            print(f"{seconds:.2f} s {entry}: {pattern[:100]}", flush=True)
    print(f"{len(entries):,} patterns on {len(text):,} characters: {slow} are slow")
    return 1 if slow else 0


if __name__ == "__main__":
    sys.exit(main())
