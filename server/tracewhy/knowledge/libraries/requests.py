"""requests, and the mistakes that httpx reports in much the same words."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, PY, Q

SENDS = rf"(?<![@\w])\w+\.(?:post|put|patch|request)\((?!{ARGS}\bjson=){ARGS}\b"
REFUSED = r"(?:HTTPError: |HTTPStatusError: Client error ')(?P<status>{0}) "
NOT_DATA = r"'Response' object (?:is not subscriptable|has no attribute '(?:get|items|keys)')"
FROM_REQUEST = Given(Scope.FUNCTIONS, r"\b{name} = (?:await )?[\w.]+\.(?:get|post|put|patch|delete|request)\(", "sent")

LANGUAGE = "python"
PACKAGES = ("requests", "httpx")
MEANINGS = (
    Meaning(
        "json_not_called", r"'method' object (?:is not (?:subscriptable|iterable)|has no attribute)",
        (At(Scope.PATH, r"(?<!\brequest)\.(?P<at>json)\b(?![(.])"),),
        "`json` is a method", "{place} takes the response's `json` method without calling it.", "Write `.json()`.",
        write="json()",
    ),
    Meaning(
        "response_used_as_data", NOT_DATA,
        (At(Scope.FAILING, r"\b(?P<at>(?P<name>\w+))(?:\[|\.(?:get|items|keys)\()"), FROM_REQUEST),
        "`{name}` is the response, not its data",
        "`{name}` is the `Response` from {sent}, but {place} uses it as the parsed body.",
        "Write `{name}.json()`.", write="{name}.json()",
    ),
    Meaning(
        "response_returned_unparsed", NOT_DATA,
        (At(Scope.PATH, r"\breturn (?P<at>(?P<name>\w+))$"), FROM_REQUEST, Given(Scope.FAILING, r"\S", "use")),
        "the response is returned, not its data",
        "{place} returns the `Response` from {sent}, but {use} uses it as the parsed body.",
        "Return `{name}.json()`.",
    ),
    Meaning(
        "attribute_called", r"'(?:str|bytes|int|bool)' object is not callable",
        (At(Scope.FAILING, r"\b(?P<name>\w+)\.(?P<at>(?P<member>text|content|status_code|ok)\(\))"), FROM_REQUEST),
        "`{member}` is not a method", "{place} calls `{name}.{member}`, which is an attribute of the response.",
        "Write `{name}.{member}`.", write="{member}",
    ),
    Meaning(
        "scheme_missing", r"MissingSchema: Invalid URL '(?P<url>\w[\w-]*[.:][\w.:-]+)|"
        r"No connection adapters were found for '(?=\w[\w.-]*:\d)",
        (At("*.py *.toml *.yaml *.yml *.json *.ini *.cfg", r"[\"' ](?P<at>(?P<host>(?=\w){url}(?<=\w)"
            r"|(?:localhost|\d+(?:\.\d+){3}):\d+))(?=[/\"'\n])"), Given(Scope.FAILING, r"\S", "use")),
        "the URL has no scheme",
        "`{host}` at {place} does not start with `http://` or `https://`, so the request at {use} cannot be sent.",
        "Put `http://` or `https://` before it.",
    ),
    Meaning(
        "base_url_unset", r"Invalid URL 'None",
        (At(Scope.PATH, rf"\b(?:getenv|environ\.get)\(\s*{Q}(?P<name>\w+){Q}\s*\)"),),
        "`{name}` is not set",
        "{place} reads `{name}` with no default, so the URL that is built from it starts with `None`.",
        "Set `{name}` in the environment, or give a default there.",
    ),
    Meaning(
        "body_sent_as_form", REFUSED.format("400|415|422"),
        (At(Scope.REACHED, SENDS + r"(?P<at>data)=(?!json\.dumps|[bf]?[\"'])"),
         Given(Scope.SAME_FILE, r"\.json\(\)|application/json", "json"),
         Unless(Scope.SAME_FUNCTION, r"files=|dumps\(")),
        "the body is sent as a form, not as JSON",
        "`data=` at {place} form-encodes a dict, and the server refused the request with {status}.",
        "If the API takes JSON, send the body with `json=`.", is_settled=False,
    ),
    Meaning(
        "content_type_missing", REFUSED.format("400|415|422"),
        (At(Scope.REACHED, SENDS + r"(?P<at>(?:data|content)=json\.dumps\()"), Unless(PY, r"(?i:content-type)")),
        "the JSON body has no `Content-Type`",
        "{place} sends JSON as a plain string, with no `Content-Type` header, and the server answered {status}.",
        "Pass the object itself with `json=`, which sets the header.",
    ),
    Meaning(
        "json_encoded_twice", REFUSED.format("400|422"), (At(Scope.REACHED, r"\bjson=(?P<at>json\.dumps)\("),),
        "the body is encoded twice",
        "`json=` encodes its value, so the `json.dumps` at {place} makes the body one JSON string, and the server "
        "answered {status}.",
        "Pass the object itself to `json=`.",
    ),
    Meaning(
        "bearer_missing", REFUSED.format("401|403"),
        (At(PY, rf"{Q}Authorization{Q}(?::|\] =) (?P<at>(?:f{Q}(?:Bearer)?\{{|(?=[\w.]+\s*[,}}\n]))"
            r"[\w.]*(?i:token|key))"),),
        "the `Authorization` header has no scheme",
        "The header at {place} has no scheme and space before the token, and the server answered {status}.",
        "Send `Bearer `, or the scheme that the API names, before the token.", is_settled=False,
    ),
    Meaning(
        "header_not_text",
        r"Header (?:part|value) .{0,120}must be (?:of type )?str or bytes, not <class '(?P<type>\w+)'",
        (At(Scope.FUNCTIONS, rf"(?i:headers) ?= ?\{{[^}}]{{0,400}}?{Q}(?P<name>[\w-]+){Q}: *"
            rf"(?P<at>(?!str\(|f{Q})\w)"),),
        "the header `{name}` is not text",
        "Header values must be strings, and one is of type `{type}`. {place} sets `{name}` without converting it.",
        "Convert it with `str(...)`.",
    ),
    Meaning(
        "body_is_not_json", r"JSONDecodeError: Expecting value: line \d+ column 1 ",
        (At(Scope.FAILING, r"\.json\(\)"), Unless(Scope.SAME_FUNCTION, r"raise_for_status|status_code|\.ok\b")),
        "the response's body is not JSON",
        "{place} parses the body without checking the status, and this body is empty or is not JSON.",
        "Call `raise_for_status()` first, and look at the response's `text`.", is_settled=False,
    ),
)  # fmt: skip
