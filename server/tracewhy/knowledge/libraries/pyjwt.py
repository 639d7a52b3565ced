"""PyJWT."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import (
    ARGS,
    FAILING,
    FUNCTIONS,
    NOT_A_TEST,
    PATH,
    PY,
    SAME_FILE,
    Q,
    got,
    without,
)

LANGUAGE = "python"
PACKAGES = ("jwt",)

_ENCODES = Given(SAME_FILE, r"\bjwt\.encode\(", "encoder")
MEANINGS = (
    Meaning("subject_not_text", r"Subject must be a string|" + got("40[13]"),
        (At(PY, rf"(?:{Q}(?:sub){Q}(?::|\] =) *|\bsub=)(?P<at>(?P<value>[\w.]*(?:[._]id|\.pk)|u?id|\d+))\s*(?:[,}})]"
            r"|$)"),
         _ENCODES, Unless(SAME_FILE, r"\b{value}: str\b")),
        "the `sub` claim must be a string",
        "{place} puts `{value}` in `sub` as it is, and since version 2.10 PyJWT refuses to decode a token whose "
        "subject is not a string.",
        "Write `str({value})`, and convert it back after decoding.", write="str({value})", is_settled=False),
    Meaning("algorithms_missing", r'pass in a value for the "algorithms" argument',
        (At(FAILING, r"\bdecode\(" + without("algorithms")),),
        "`decode` is not told which algorithms to accept",
        "PyJWT verifies a token only against the list in `algorithms`, and {place} passes none.",
        'Pass the one that signs the tokens, as in `algorithms=["HS256"]`.'),
    Meaning("algorithm_differs", r"The specified alg value is not allowed",
        (Given(PY, r"\bencode\(" + ARGS + rf"algorithm={Q}(?P<signed>\w+)", note="signs with `{signed}`"),
         At(PY, rf"\balgorithms=\[{Q}(?P<at>(?!{{signed}})\w+){Q}\]")),
        "the token is signed with `{signed}`", "{other} signs with `{signed}`, but {place} accepts only `{at}`.",
        "Use one algorithm in both places."),
    Meaning("key_differs", r"Signature verification failed",
        (Given(PY, r"\bjwt\.encode\(" + ARGS + r",\s*(?:key=)?(?P<signed>[\w.]+(?:\(\)[\w.]+|\[[^\]\n]+\])?)\s*(?:\)|,"
            r"\s*algorithm)", note="signs with `{signed}`"),
         At(FAILING, r"\bdecode\(\s*[\w.]+,\s*(?:key=)?(?!\s|key=|{signed}\s*,)(?P<at>[^,\n]+),")),
        "the token is checked with another key", "{other} signs with `{signed}`, but {place} verifies with `{at}`.",
        "Verify with the key that matches the signing key.", is_settled=False),
    Meaning("audience_not_given", r"InvalidAudienceError: Invalid audience",
        (At(FAILING, r"\bdecode\(" + without("audience")),),
        "`decode` is not told the audience",
        "The token has an `aud` claim, and PyJWT refuses such a token unless {place} names the audience that it "
        "expects.",
        "Pass `audience=`."),
    Meaning("expiry_is_a_duration", r"Signature has expired|" + got("401"),
        (At(PY, rf"{Q}exp{Q}: (?P<at>[\w.]*(?i:ttl|seconds|minutes|lifetime|expires_in)\w*(?: \* \d+)?|\d{{1,7}})"
            r"\s*[,}}]"),
         _ENCODES, NOT_A_TEST),
        "`exp` is a point in time, not a duration",
        "{place} sets `exp` to `{at}`, which is read as seconds since 1970, so the token has expired already.",
        "Add the lifetime to the current time."),
    Meaning("scheme_left_on_token", r"DecodeError: Invalid header (?:padding|string)",
        (At(PATH, rf"headers(?:\[|\.get\(){Q}(?i:authorization){Q}"),
         Unless(FUNCTIONS, r"\.(?:split|partition|removeprefix|replace)\(|\[\w+.*:\]")),
        "the header's `Bearer` is taken as part of the token",
        "{place} reads the whole `Authorization` header, and nothing takes the scheme off before it is decoded.",
        'Use `.removeprefix("Bearer ")`.'),
)  # fmt: skip
