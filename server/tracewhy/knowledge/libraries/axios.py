"""axios."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, BLOCK, CODE, DECLARE, TYPE, VALUE, VERB, WRONG_VALUE
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_CLIENT = r"\b(?:axios\w*|api|instance|\w*(?:[cC]lient|[hH]ttp|Api))\s*\."
_URL_FIRST = r"\((?=[^,]{0,120}(?:/|(?i:url|path|endpoint)))"
_GENERIC = r"(?:<[^()]{1,80}>)?"
_REFUSED = r"Request failed with status code \d+|" + WRONG_VALUE
_OPTION = (
    r"(?:params\w*|headers|data|timeout\w*|signal|response\w+|auth|base\w+|with\w+|validateStatus|cancelToken|max\w+"
    r"|\w+Agent|proxy|on[A-Z]\w+|transform\w+|adapter|method|url|cache|retry|raxConfig|skip\w+)\b"
)
_RESPONSE = DECLARE + r"(?P<name>\w+)" + TYPE + r"\s*=\s*await (?:this\.)?" + _CLIENT + VERB + _GENERIC + r"\("

LANGUAGE = "javascript"
PACKAGES = ("axios",)
MEANINGS = (
    Meaning(
        "option_unknown", _REFUSED,
        (At(Scope.REACHED, _CLIENT + r"(?P<verb>get|delete)" + _GENERIC + _URL_FIRST + VALUE + r",\s*(?P<at>\{\s*(?!"
            + _OPTION
            + r")(?P<key>\w+)" + BLOCK + r"\})"),
         Given(Scope.SAME_FILE, r"(?i:axios)|^import .*\b(?:api|http|client)\b")),
        "`{key}` is not sent",
        "The second argument of `{verb}` is the request's configuration, and axios ignores the unknown option `{key}` "
        "at {place}.",
        "Put it under `params` for the query string, under `headers` for a header, or under `data` for a body.",
    ),
    Meaning(
        "options_sent_as_body", _REFUSED,
        (At(Scope.REACHED, _CLIENT + r"(?P<verb>post|put|patch)" + _GENERIC + r"\(" + VALUE + r",\s*(?P<at>\{)(?=(?:"
            + VALUE + r",){0,8}?\s*(?P<key>headers|params)\b)" + BLOCK + r"\},?\s*\)"),
         Given(Scope.SAME_FILE, r"(?i:axios)|^import .*\b(?:api|http|client)\b")),
        "`{key}` is sent as part of the body",
        "The second argument of `{verb}` is the body, so `{key}` at {place} is sent as data and not applied to the "
        "request.",
        "Pass the body second, and `{ {key} }` third.",
    ),
    Meaning(
        "no_json_method", r"(?P<wanted>\w+)\.json is not a function",
        (Given(Scope.FUNCTIONS, r"\b{wanted}\s*=\s*await (?:this\.)?" + _CLIENT + VERB, "request"),
         At(Scope.FAILING, r"(?:await )?\b{wanted}\.json\(\)")),
        "an axios response has no `json()`",
        "axios has parsed the body of the response from {request} already, and keeps it in `data`.",
        "Write `{wanted}.data`.", write="{wanted}.data",
    ),
    Meaning(
        "no_ok_property", r"\w",
        (Given(Scope.FUNCTIONS, _RESPONSE, "request"), Given(Scope.SAME_FILE, r"(?i:axios)"),
         At(Scope.FUNCTIONS, r"\b{name}\.ok\b")),
        "an axios response has no `ok`",
        "`ok` belongs to `fetch`. On the response from {request} it is always `undefined`, so {place} takes every "
        "answer for a failure.",
        "Drop the check: axios rejects by itself when the status is not 2xx.",
    ),
    Meaning(
        "response_taken_for_data", r"is not a function|is not iterable|circular structure|" + WRONG_VALUE,
        (Given(Scope.REACHED, _RESPONSE + ARGUMENTS + r"\);?$", "request"), Given(Scope.SAME_FILE, r"(?i:axios)"),
         Unless(CODE, r"\binterceptors\.response\b"),
         At(Scope.REACHED, r"\b{name}\b[^;]{0,300}?\bawait\b[\s\S]{0,400}?(?<![.\w])(?P<at>{name})"
            r"\.(?!(?:data|status\w*|headers|config|request|ok|json)\b)(?P<field>\w+)"),
         Given(Scope.SAME_FILE, r"(?i:axios)"), Unless(Scope.SAME_FUNCTION, r"\bfetch\(|\brequest\(|\.inject\(")),
        "`{name}` is the response, not its data",
        "axios gives the whole response at {request}, with the body in `data`, so `{name}.{field}` at {place} is "
        "`undefined`.",
        "Write `{name}.data.{field}`.", write="{name}.data",
    ),
    Meaning(
        "status_checked_too_late", r"Request failed with status code (?P<status>[45]\d\d)",
        (At(Scope.FUNCTIONS, _RESPONSE + r"(?:(?!\bcatch\b)[\s\S]){0,400}?\b(?P<at>(?P=name)\.status)\s*===?"
            r"\s*{status}"),
         Unless(CODE, r"\bvalidateStatus\b")),
        "axios rejects before the status is checked",
        "axios throws for a status outside 2xx, so the check for {status} at {place} is never reached.",
        "Catch the error and look at `error.response.status`, or allow {status} with `validateStatus`.",
    ),
)  # fmt: skip
