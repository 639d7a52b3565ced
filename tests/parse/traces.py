"""The sample traces, and a report drawn as text so that a test can state all of it at once.

A sample is a trace, then a line `--- reads as`, then what `drawn` must give for it.
"""

from pathlib import Path

SAMPLES = {
    path.stem: tuple(path.read_text(encoding="utf-8").split("--- reads as\n"))
    for path in sorted((Path(__file__).parent / "samples").glob("*.txt"))
}


def drawn(report):
    rows = []
    for failure in report.failures:
        rows.append(failure.runtime + (f" x{failure.occurrences}" if failure.occurrences > 1 else ""))
        if test := failure.test:
            rows.append(f"  {test.runner} test {test.name}: expected {test.expected}, got {test.actual}")
        for error in failure.errors:
            link = f"{error.relation} of {error.parent}: " if error.relation else ""
            omitted = f" (+{error.frames_omitted} frames)" if error.frames_omitted else ""
            rows.append(f"  {link}{error.type}: {error.message.partition(chr(10))[0]}{omitted}".rstrip())
            rows += [f"    {_frame(frame.printed)}" for frame in error.frames]
    return "".join(f"{row}\n" for row in rows)


def _frame(frame):
    parts = [
        f"{frame.file}:{frame.line}",
        frame.is_async and "async",
        frame.is_constructor and "new",
        frame.function,
        frame.module and f"of {frame.module}",
        frame.source and f"`{frame.source}`",
        *(f"[{name}={value}]" for name, value in frame.values),
    ]
    return " ".join(part for part in parts if part)


def places(report):
    """Each error's type and the places of its frames."""
    return [
        (error.type, [(frame.printed.file, frame.printed.line) for frame in error.frames if frame.printed.line])
        for failure in report.failures
        for error in failure.errors
    ]
