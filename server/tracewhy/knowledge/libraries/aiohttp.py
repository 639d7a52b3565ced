"""aiohttp."""

from tracewhy.knowledge.meanings import At, Given, Meaning
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, REACHED, SAME_FUNCTION, Q

LANGUAGE = "python"
PACKAGES = ("aiohttp",)
MEANINGS = (
    Meaning("status_named_otherwise", r"'ClientResponse' object has no attribute 'status_code'",
        (At(FAILING, r"\.(?P<at>status_code)\b"),),
        "aiohttp calls it `status`", "{place} reads `status_code`, but an aiohttp response has its code in `status`.",
        "Write `status`.", write="status"),
    Meaning("session_closed", r"RuntimeError: Session is closed",
        (At(REACHED, r"^(?P<pad> *)(?P<at>async with (?:aiohttp\.)?ClientSession)\(" + ARGS
            + r"\) as (?P<session>\w+):\n(?:(?P=pad) .*\n|\n){0,30}?(?:(?P=pad) +return (?P=session)$|(?P=pad)(?! ).*\b"
            r"(?:await|async with)\b)"),),
        "`{session}` is used after its block has closed it",
        "The `async with` at {place} closes `{session}` when it ends, and the request runs after that.",
        "Await the requests inside that block."),
    Meaning("json_with_other_type", r"unexpected mimetype: (?P<kind>[\w/+.-]+)",
        (At(FAILING, r"\.json\(\)"),),
        "the response is `{kind}`, not JSON",
        "`json()` at {place} accepts only a JSON content type, and the server answered with `{kind}`.",
        "Check the status first. If the body is JSON all the same, pass `content_type=None`.", is_settled=False),
    Meaning("parameter_not_text", r"Invalid variable type: value should be str, int or float, got (?P<value>True|False"
        r"|None)",
        (At(PATH, rf"{Q}(?P<key>[\w-]+){Q}: (?P<at>{{value}})\b"),),
        "the query parameter `{key}` cannot be {value}",
        "aiohttp puts only strings and numbers in a URL, and {place} gives `{key}` the value {value}.",
        "Pass it as a string, or leave it out."),
    Meaning("body_method_not_called", r"'method' object is not|not '?method\b|'function' object has no attribute"
        r"|assert <?bound method",
        (At(PATH, r"(?<!await )\b(?P<at>(?P<response>resp\w*|reply|res|r)\.(?P<name>text|json))\b(?!\()"),
         Given(SAME_FUNCTION, r"\basync with\b.* as {response}:|\b{response} = await ")),
        "`{name}` is a coroutine method in aiohttp",
        "{place} reads `{response}.{name}` as an attribute, which gives the method and not the body.",
        "Write `await {response}.{name}()`.", write="(await {response}.{name}())"),
)  # fmt: skip
