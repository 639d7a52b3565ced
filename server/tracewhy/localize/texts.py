"""The input's words, sorted into fields that deserve different trust."""

from __future__ import annotations

import re

from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.symptom import short_type
from tracewhy.workspace.languages import is_test

_FIELD_LENGTH = 8000
_COMMENT = re.compile(r"<!--.{0,3000}?-->", re.DOTALL)
_VERSION_LINE = re.compile(r"^.{0,40}?\d+\.\d+\.\d+.{0,40}$|^ *[\w-]+: *(?:None|[\d.]+) *$", re.MULTILINE)

# How a sentence refers to each field.
FIELD_NAMES = {
    "message": "the error message",
    "frames": "the trace",
    "test_name": "the failing test's name",
    "test": "the failing test",
    "title": "the report's first line",
    "prose": "the report",
}


def text_fields(inquiry: Inquiry) -> dict[str, str]:
    fields = dict.fromkeys(FIELD_NAMES, "")
    if failure := inquiry.failure:
        errors = list(dict.fromkeys([*(trace.error for trace in inquiry.traces), *failure.errors[:3]]))
        fields["message"] = "\n".join(f"{short_type(e)} {e.message[:1000]} {' '.join(e.notes)[:300]}" for e in errors)
        frames = [frame.printed for error in errors for frame in (*error.frames[:6], *error.frames[6:][-3:])]
        fields["frames"] = "\n".join(f"{frame.function or ''} {frame.source or ''}" for frame in frames)
        if failure.test:
            fields["message"] += "\n" + failure.test.detail[:1500]
            fields["test_name"] = failure.test.name.rpartition("/")[2].partition(".py::")[2] or failure.test.name
        for site in [site for site in inquiry.sites if is_test(site.location.file) and site.definition.is_callable][
            -2:
        ]:
            if source := inquiry.workspace.source(site.location.file):
                first = max(site.definition.first_line, site.location.line - 40)
                fields["test"] += source.between(first, site.location.line + 3) + "\n"
            fields["test_name"] += " " + site.definition.qualified_name
    prose = _VERSION_LINE.sub("", _COMMENT.sub("", inquiry.prose[: 4 * _FIELD_LENGTH])).strip()
    if inquiry.has_prose:
        fields["title"], fields["prose"] = inquiry.prose.strip().partition("\n")[0][:300], prose
    else:
        fields["frames"] += "\n" + prose[-1500:]
    return {name: text[:_FIELD_LENGTH] for name, text in fields.items() if text.strip()}
