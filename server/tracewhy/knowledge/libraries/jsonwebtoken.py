"""jsonwebtoken."""

from tracewhy.knowledge.libraries.node import CODE, DECLARE, INSIDE, VALUE, got
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_SIGN = r"\b(?:jwt|jsonwebtoken)\.sign\("
_VERIFY = r"\b(?:jwt|jsonwebtoken)\.verify\("
_REFUSED = "|" + got("40[13]")

LANGUAGE = "javascript"
PACKAGES = ("jsonwebtoken",)
MEANINGS = (
    Meaning(
        "bearer_prefix_kept", r"JsonWebTokenError: (?:invalid token|jwt malformed)" + _REFUSED,
        (Given(CODE + " *.md", r"\bBearer \S", "sender", "sends `Bearer` before the token"),
         At(CODE, DECLARE + r"(?P<token>\w+)\s*=\s*(?P<at>[\w.]+(?:\.authorization|(?:\[|\()."
            + r"[aA]uthorization.[\])]))"
            r";?$(?=" + INSIDE + r"{0,600}?" + _VERIFY + r"(?P=token),)")),
        "`{token}` still starts with `Bearer`",
        "{place} takes the whole `Authorization` header for the token, so `verify` is given the `Bearer ` prefix too.",
        'Take the part after the space, as with `.split(" ")[1]`.',
    ),
    Meaning(
        "secrets_differ", r"invalid signature" + _REFUSED,
        (Given(CODE, _SIGN + VALUE + r",\s*(?P<signing>\w+\.[\w.]+)\s*[,)]", "signer", "signs with `{signing}`"),
         Unless(CODE, _VERIFY + VALUE + r",\s*[\w.]*\b{signing:last}\b"),
         At(CODE, _VERIFY + VALUE + r",\s*(?P<at>(?P<checking>(?![\w.]*(?i:pub))\w+\.[\w.]+))\s*[,)]"),
         Unless(CODE, _SIGN + VALUE + r",\s*[\w.]*\b{checking:last}\b")),
        "the token is verified with another secret",
        "{signer} signs with `{signing}`, but {place} verifies with `{checking}`.",
        "Use the same secret in both.", is_settled=False,
    ),
    Meaning(
        "lifetime_in_milliseconds", r"jwt expired" + _REFUSED,
        (At(CODE, r"\bexpiresIn:\s*(?P<at>[\"'](?P<number>\d+)[\"'])"),),
        "`expiresIn` is read as milliseconds",
        "A string without a unit counts milliseconds, so the token from {place} lasts {number} ms at most.",
        "Write the number `{number}` for seconds, or add a unit.", write="{number}",
    ),
    Meaning(
        "payload_not_plain", r'Expected "payload" to be a plain object|invalid expiresIn option for \w+ payload',
        (At(Scope.FAILING, _SIGN + r"\s*(?P<at>(?P<payload>[\w.]+))\s*,"),),
        "the payload is not a plain object",
        "`sign` can add claims only to a plain object, and `{payload}` at {place} is not one.",
        "Pass an object literal with the claims that the token needs, such as `{ id }`.",
    ),
    Meaning(
        "secret_missing", r"secretOrPrivateKey must have a value|secret or public key must be provided",
        (At(Scope.FAILING, r"\.(?P<method>sign|verify)\(" + VALUE + r",\s*(?P<at>(?P<secret>[\w.]+))"),),
        "`{secret}` has no value",
        "{place} passes `{secret}` to `{method}` as the secret, and it is `undefined` or empty.",
        "Set `{secret}` before this code runs.", is_settled=False,
    ),
    Meaning(
        "decoded_unchecked", r"Missing expected exception|to throw|did not throw|" + got("20[014]"),
        (At(Scope.REACHED, r"\bjwt\.(?P<at>decode)\("), Unless(CODE, _VERIFY)),
        "the token is decoded and never verified",
        "`decode` at {place} checks neither the signature nor the expiry, so any token is accepted.",
        "Call `jwt.verify(token, secret)`.", is_settled=False,
    ),
)  # fmt: skip
