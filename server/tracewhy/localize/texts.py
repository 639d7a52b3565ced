"""The input's words, sorted into fields that deserve different trust."""

from __future__ import annotations

import re

from tracewhy.localize.inquiry import InputKind, Inquiry
from tracewhy.localize.symptom import short_type
from tracewhy.syntax.languages import is_test
from tracewhy.text.masking import MASK, mask
from tracewhy.text.words import terms_of

_FIELD_LENGTH = 8000
_COMMENT = re.compile(r"<!--.{0,3000}?-->", re.DOTALL)
_VERSION_LINE = re.compile(r"^.{0,40}?\d+\.\d+\.\d+.{0,40}$|^ *[\w-]+: *(?:None|[\d.]+) *$", re.MULTILINE)

STOP_WORDS = frozenset(
    term
    for word in re.findall(
        r"\w+",
        """a about after all also an and any are as at be because been before being but by can could def did do does
        doesn don else for from get had has have he her here his how however i if import in into is it its just like
        may me more my no none not now of on one only or other our out py python return same see self she should since
        so some such test than thank that the their them then there these they this to too true false up us use very
        was we were what when where which while who why will with would you your assert error traceback expected
        actual issue bug please example https http www com org github""",
    )
    for term in terms_of(word)
)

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
        tests = [site for site in inquiry.sites if is_test(site.location.file) and site.definition.is_callable]
        for site in tests[-2:] if inquiry.kind is InputKind.TEST else ():
            if source := inquiry.workspace.source(site.location.file):
                first = max(site.definition.first_line, site.location.line - 40)
                fields["test"] += source.between(first, site.location.line + 3) + "\n"
            fields["test_name"] += " " + site.definition.qualified_name
    prose = _VERSION_LINE.sub("", _COMMENT.sub("", inquiry.prose[: 4 * _FIELD_LENGTH])).strip()
    if inquiry.has_prose:
        fields["title"], fields["prose"] = inquiry.prose.strip().partition("\n")[0][:300], prose
    else:
        fields["frames"] += "\n" + prose[-1500:]
    # Evidence quotes single words, and a password on its own can no longer be recognised.
    return {name: mask(text[:_FIELD_LENGTH]).replace(MASK, " ") for name, text in fields.items() if text.strip()}
