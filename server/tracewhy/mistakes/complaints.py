"""What a library has said, for a claim that points to a place far from where it said so."""

from __future__ import annotations

import re
import textwrap

from tracewhy.model import Error

_LONGEST = 140
# A test that got an error as a response prints its body.
_IN_A_BODY = re.compile(r"""["'](?:message|detail|error|msg)["']: ?(["'])((?:\\.|(?!\1).){10,300})\1""")


def complaint(error: Error, *, is_check: bool = False) -> str:
    """The start of the message, on one line and without links."""
    text = "".join(found[1] for found in _IN_A_BODY.findall(error.message[:2000])[:1]) if is_check else error.message
    return " ".join(re.sub(r"\w+://\S+", "", " ".join(text[:400].split("\n")[:3])).split())


def quoted_complaint(error: Error, *, is_check: bool = False) -> str:
    said = re.split(r"(?<=[a-z'\"\d)])\. ", complaint(error, is_check=is_check))[0].rstrip(".").replace("`", "'")
    # Half of a secret would escape masking, so no word is cut.
    return f"`{textwrap.shorten(said, _LONGEST, placeholder='…', break_long_words=False, break_on_hyphens=False)}`"
