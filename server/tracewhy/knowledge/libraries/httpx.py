"""httpx, where it differs from requests."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import PY

CLIENT = r"\b(?:httpx\.)?(?:Async)?Client\("

LANGUAGE = "python"
PACKAGES = ("httpx",)
MEANINGS = (
    Meaning(
        "redirect_not_followed", r"Redirect response '(?P<status>30\d) ",
        (Unless(PY, r"follow_redirects=True"), At(Scope.FUNCTIONS, r"\.(?:get|post|put|patch|delete|request)\(")),
        "httpx does not follow redirects by default",
        "The request at {place} was answered with {status}, and nothing sets `follow_redirects`, so "
        "`raise_for_status()` sees the redirect itself.",
        "Request the final URL, or pass `follow_redirects=True`.",
    ),
    Meaning(
        "client_closed", r"Cannot (?:send a request, as the client has been closed|reopen a client instance)",
        (At(Scope.REACHED, rf"\bwith (?:{CLIENT}|[\w.]*client\b)|client\.a?close\("),
         Given(Scope.FAILING, r"\S", "use")),
        "the client is used after it is closed",
        "The client is closed by the statement at {place}, and {use} uses it after that.",
        "Keep the client open for as long as it is used, and close it once at the end.",
    ),
    Meaning(
        "base_url_missing", r"Request URL is missing an 'http://' or 'https://' protocol",
        (Unless(PY, r"\bbase_url="), Given(Scope.FAILING, r"\(\s*f?[\"']/", note="requests a relative path"),
         At(PY, CLIENT)),
        "the client has no `base_url`",
        "{other} requests a path with no host, and the client made at {place} has no `base_url` to put before it.",
        "Pass `base_url=` to the client.",
    ),
    Meaning(
        "app_argument_removed", r"Client\.__init__\(\) got an unexpected keyword argument 'app'",
        (At(Scope.FAILING, r"\bAsyncClient\([^()]{0,200}?(?P<at>app=(?P<app>\w+))\s*[,)]"),),
        "`AsyncClient` no longer takes `app`",
        "httpx 0.28 removed the `app=` argument that {place} passes. An ASGI app is now given as a transport.",
        "Write `transport=ASGITransport(app={app})`.", write="transport=ASGITransport(app={app})",
        needs="from httpx import ASGITransport",
    ),
    Meaning(
        "sync_client_awaited", r"object Response can't be used in 'await'|'Response' object can't be awaited",
        (At(Scope.FAILING, r"\bawait\b"),),
        "a synchronous request is awaited",
        "The call that {place} awaits returns its `Response` at once. Only an `AsyncClient`'s requests are awaited.",
        "Send the request with an `httpx.AsyncClient`, or drop the `await`.",
    ),
)  # fmt: skip
