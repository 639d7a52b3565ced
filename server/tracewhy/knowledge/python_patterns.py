"""Pieces of pattern, and checks, that the tables of Python's libraries share."""

from tracewhy.knowledge.meanings import Given, Scope, Unless

FAILING, STACK, PATH, FUNCTIONS, REACHED = Scope.FAILING, Scope.STACK, Scope.PATH, Scope.FUNCTIONS, Scope.REACHED
HANDLER, SAME_FUNCTION, SAME_CLASS, SAME_FILE = Scope.HANDLER, Scope.SAME_FUNCTION, Scope.SAME_CLASS, Scope.SAME_FILE
PY = "*.py"
SETTINGS = "*.yaml *.yml *.toml *.json *.ini *.cfg"

# Part of a call's arguments, with the calls inside them. It never passes the closing parenthesis.
ARGS = r"(?:[^()]|\((?:[^()]|\([^()]{0,200}\)){0,300}\)){0,900}?"
Q = r"""["']"""
VALUE = r"""(?<![\w.])[A-Za-z_][\w.]{0,60}(?:\[[^\[\]\n]{1,40}\]){0,3}"""
BODY = r"(?:[ \t]*\n|[ \t].*\n){0,80}?"  # indented lines, so the rest of a top-level class or function
MEMBER = r"\b.*(?:\n(?:[ \t)].*)?){0,300}?\n[ \t]+"  # from a top-level definition's name to one of its lines

# A test client's request, up to its first argument. The client may have any name if that argument looks like a URL.
SENDS = (
    rf"(?<![@\w])(?:\w*client(?:\(\))?|\w+(?=\.\w+\(\s*(?:f?{Q}/|reverse\(|[\w.]*(?i:url))))"
    r"\.(?P<method>get|post|put|patch|delete)\("
)
LAST_REQUEST = Given(FUNCTIONS, SENDS + r"(?![\s\S]*" + SENDS.replace("P<method>", ":") + ")", "request")
NOT_A_TEST = Unless(
    SAME_FILE, r"^[ \t]*(?:(?:async )?def test_|@pytest\.fixture)"
)  # the previous match is not in a test
THIS_FUNCTION = Given(
    SAME_FUNCTION, r"\bdef (?P<function>\w+)\(", "definition"
)  # the function around the previous match


def without(pattern: str) -> str:
    """A lookahead to put after a call's opening parenthesis: the call's own arguments must not match `pattern`."""
    return f"(?!{ARGS}(?:{pattern}))"


def got(status: str) -> str:
    """How pytest, unittest, Django and httpx report that a test was given this HTTP status."""
    return (
        rf"(?:assert |AssertionError: ){status} (?:==|!=|in|not found in) |Response code was {status}"
        rf"|where {status} = .*\.status(?:_code)?$|<Response \[{status} [\w ]+\]>\.status_code|Client error '{status} "
    )


def got_instead(status: str, expected: str) -> str:
    """As `got`, with the status that the test expected."""
    return rf"(?:assert |AssertionError: ){status} (?:==|!=|in|not found in) [(\[]?(?:<HTTPStatus\.\w+: )?{expected}\b"
