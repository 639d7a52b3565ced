"""Say first whether there is an answer at all."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.lexical import known_share
from tracewhy.localize.symptom import Fault, short_type
from tracewhy.model import Suspect, Verdict
from tracewhy.semantics.python_modules import python_module_file
from tracewhy.syntax.languages import language_of
from tracewhy.text.spelling import is_near_miss

_STANDS_OUT_FROM = 0.12
_STANDS_OUT_UNPLACED_FROM = 0.5  # when nothing but its words ties a trace to the project
_RELATED_FROM = 0.5  # the share of a text's words that the project must use

_SURROUNDINGS = (
    (
        r"ConnectionRefused|ECONNREFUSED|[Cc]onnection refused",
        "a connection was refused, so the service is down or at another address",
    ),
    (
        r"gaierror|ENOTFOUND|EAI_AGAIN|UnknownHost|Name or service not known|no such host|name resolution",
        "a host name could not be resolved",
    ),
    (
        r"ETIMEDOUT|Connect(?:ion)?Timeout|[Cc]onnect(?:ion)? timed out|Network is unreachable|No route to host",
        "the network did not answer",
    ),
    (r"EADDRINUSE|[Aa]ddress already in use", "the port is already in use"),
    (r"ENOSPC|[Nn]o space left on device|Disk quota exceeded", "the disk is full"),
    (r"\[Errno 13\]|EACCES|Read-only file system", "the system denied access"),
    (r"CERTIFICATE_VERIFY_FAILED|CERT_HAS_EXPIRED", "a TLS certificate could not be verified"),
    (r"^KeyboardInterrupt", "the program was interrupted"),
)


def is_unrelated(inquiry: Inquiry) -> bool:
    """Prose that names nothing in the project and mostly uses words that it does not."""
    if inquiry.failure is not None:
        return False
    clues = (clue for found in inquiry.board.clues.values() for clue in found)
    if any(clue.signal.startswith(("named.", "phrase.", "pattern.")) and clue.strength >= 0.5 for clue in clues):
        return False
    return known_share(inquiry.workspace, inquiry.prose) < _RELATED_FROM


def conclude(inquiry: Inquiry, suspects: Sequence[Suspect]) -> tuple[Verdict, str]:
    if outside := _outside_cause(inquiry):
        return Verdict.OUTSIDE_CODE, f"The cause seems to lie outside the code: {outside}."
    if inquiry.failure is None and not suspects:
        return (
            Verdict.CANNOT_TELL,
            "Cannot tell: the text holds no stack trace, and nothing in it matches this project.",
        )
    top = suspects[0] if suspects else None
    if top is None or not _stands_out(inquiry, top):
        why = (
            "no frame of the trace lies in this project"
            if inquiry.failure and not inquiry.on_stack
            else "no place stands out"
        )
        return Verdict.CANNOT_TELL, f"Cannot tell: {why}."
    return Verdict.SUSPECTS, f"Look at {name_of(top.definition)}, {top.location}: {top.summary}."


def _stands_out(inquiry: Inquiry, top: Suspect) -> bool:
    if not _is_foreign(inquiry):
        return top.confidence >= _STANDS_OUT_FROM
    printed = (frame.printed.file or "" for trace in inquiry.traces for frame in trace.error.frames)
    families = {language.family for language in map(language_of, printed) if language}
    own = inquiry.workspace.language(top.file)
    return top.confidence >= _STANDS_OUT_UNPLACED_FROM and (
        not families or (own is not None and own.family in families)
    )


def _is_foreign(inquiry: Inquiry) -> bool:
    """A bare trace with frames, none of which could be the project's: most often the root is wrong."""
    frames = [frame for trace in inquiry.traces for frame in trace.error.frames]
    is_tied = inquiry.on_stack or any(frame.definition or frame.candidates for frame in frames)
    return bool(frames) and not is_tied and not inquiry.has_prose


def _outside_cause(inquiry: Inquiry) -> str:
    if inquiry.failure is None or not inquiry.traces:
        return ""
    symptom, error = inquiry.symptom, inquiry.traces[0].error
    if symptom.fault is Fault.IMPORT and symptom.module and not symptom.name and _is_package(inquiry, symptom.module):
        return f"the package {code(symptom.module)} is not installed where the program ran"
    if symptom.fault is Fault.ASSERTION:
        return ""
    said = f"{short_type(error)}: {error.message[:1000]}"
    return next((cause for pattern, cause in _SURROUNDINGS if re.search(pattern, said)), "")


def _is_package(inquiry: Inquiry, module: str) -> bool:
    """Neither the project's own module nor a misspelling of one."""
    if module.startswith((".", "/")):
        return False
    files, first = inquiry.workspace.files, module.partition(".")[0]
    importer = inquiry.sites[0].location.file if inquiry.sites else ""
    if python_module_file(files, importer, first) or files.named(f"{first}.py"):
        return False
    folder = importer.rpartition("/")[0]
    beside = (path.rpartition("/")[2].partition(".")[0] for path in files if path.rpartition("/")[0] == folder)
    return not any(is_near_miss(name, first) for name in beside)
