"""FastAPI's parameters and dependencies, where they read something other than what was meant."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import (
    ARGS,
    FUNCTIONS,
    HANDLER,
    PY,
    REACHED,
    SAME_FILE,
    SAME_FUNCTION,
    Q,
    got,
    without,
)

LANGUAGE = "python"
PACKAGES = ("fastapi",)

_NAME = r"[(,]\s*(?P<at>(?P<name>\w+))"
_IN_FASTAPI = Given(SAME_FILE, r"^(?:from|import) fastapi", "imports")
MEANINGS = (
    Meaning("list_read_from_body", got("422") + r"|^AssertionError|^E +assert ",
        (At(HANDLER, _NAME + r": (?:Optional\[)?(?:[lL]ist|set)\[(?:str|int)\]\]?(?: \| None)?(?: = (?:None|\[\]))?(?="
            r"\s*[,)])"),
         _IN_FASTAPI, Given(FUNCTIONS, rf"[?&]{{name}}=|params=.*{Q}{{name}}{Q}", "request")),
        "`{name}` is read from the body",
        "FastAPI reads a list such as `{name}` at {place} from the body, but {request} sends it in the query string.",
        "Declare it with `Query()`."),
    Meaning("header_read_from_query", got("(?:40[013]|422)"),
        (Given(FUNCTIONS, rf"headers=\{{[^}}]*?{Q}(?P<header>(?P<a>[A-Za-z]+)-?(?P<b>[A-Za-z]*)-?(?P<c>[A-Za-z]*)){Q}:",
            "request"),
         At(REACHED, r"[(,]\s*(?P<at>(?i:{a}_?{b}_?{c})): str(?: \| None)?(?: = None| = \"\")?(?=\s*[,)])"),
         _IN_FASTAPI, Unless(REACHED, r"\b{at}: .*Header\(")),
        "`{at}` is read from the query string",
        "{request} sends the header `{header}`, but `{at}` at {place} is a plain parameter, which FastAPI looks for in "
        "the query string.",
        "Declare it with `Header()`."),
    Meaning("path_value_is_text", got("404") + r"|KeyError: '\d+'",
        (Given(HANDLER, r"/\{(?P<name>(?:\w+_)?id)\}", "route"),
         At(SAME_FUNCTION, r"\bdef \w+\((?:" + ARGS + r",\s*)?(?P<at>{name})(?=\s*[,)])"),
         Given(SAME_FUNCTION, r"== {name}\b|\b{name} (?:==|(?:not )?in )|\w(?:\[|\.get\(){name}[\])]", "use"),
         _IN_FASTAPI),
        "`{name}` arrives as text",
        "`{name}` at {place} has no annotation, so it is a string at {use}, and a string never equals a number.",
        "Write `{name}: int`.", write="{name}: int", is_settled=False),
    Meaning("background_task_called", r"'NoneType' object is not callable|'coroutine' object is not callable|first "
        r"argument must be callable",
        (At(REACHED, r"\.add_task\(\s*(?P<at>(?P<task>(?!partial)[\w.]+))\("),),
        "`{task}` is called at once, not in the background",
        "{place} calls `{task}` and gives its result to `add_task`, which takes the function and its arguments.",
        "Write `add_task({task}, ...)`."),
    Meaning("override_key_is_not_the_dependency", FAILED_CHECK + "|no such table",
        (At(PY, rf"dependency_overrides\[(?P<at>{Q}(?P<text>\w+){Q}|(?P<called>\w+)\(\)|Depends\("
            r"(?P<wrapped>\w+)\))\]"),),
        "the override is never used",
        "FastAPI looks an override up by the dependency function itself, and {place} stores it under `{at}`.",
        "Write `{text}{called}{wrapped}`.", write="{text}{called}{wrapped}", is_settled=False),
    Meaning("secret_in_response", r"assert '(?P<name>\w*(?:password|secret|hash)\w*)' not in",
        (At(HANDLER, r"@\w+\.(?:get|post|put|patch)\(" + without("response_model")),
         Unless(SAME_FUNCTION, r"\) -> [A-Z]"), _IN_FASTAPI),
        "nothing keeps `{name}` out of the response",
        "The route at {place} has no `response_model`, so FastAPI sends every field of what the handler returns.",
        "Declare a `response_model` that has no `{name}`."),
)  # fmt: skip
