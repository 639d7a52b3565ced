"""Fastify."""

from tracewhy.knowledge.libraries.node import CODE, INSIDE, NUMERIC_IDS, TIMEOUT, VERB, WRONG_VALUE, Q, got, without
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

LANGUAGE = "javascript"
PACKAGES = ("fastify",)
MEANINGS = (
    Meaning(
        "field_not_in_response_schema", r"^-\s+\"?(?P<missing>\w+)\"?: |expected undefined|Received: undefined"
        r"|^\+ undefined|to have property",
        (Given(Scope.FAILING, r"(?:\b(?={missing}\b)|[.{,\"']\s*)(?P<field>(?!to[A-Z]|json\b|body\b|status)[a-z]\w*)"
               r"\b(?!\()"),
         Given(CODE, r"\bresponse:\s*\{\s*\W?2\w\w\W?:\s*(?:(?P<schema>\w+)|\{)", "route", "declares the response"),
         At(Scope.SAME_FILE, r"(?:\bconst {schema}\b[^=\n]{0,40}=|\b2\w\w\W?:)\s*\{(?![^{}]{0,200}additionalProperties)"
            r"[^{}]{0,200}?(?P<at>properties):\s*\{" + without(r"\b{field}\b|\.\.\.")),
         Unless(Scope.SAME_FILE, r"\b{field}[\"']?:\s*\{\s*type:"),
         Given(CODE, r"\breturn \{[^;]{0,400}?(?<![.\w]){field}\s*[:,}]|\.send\(\{[^;]{0,400}?\b{field}\s*[:,}]",
               "source", "returns `{field}`")),
        "the response schema has no `{field}`",
        "Fastify sends only the properties that the response schema lists. {source} returns `{field}`, but the schema "
        "at {place} leaves it out.",
        "Add `{field}` to the schema's `properties`.",
    ),
    Meaning(
        "express_method", r"(?P<reply>reply|res)\b.{0,20}\.json is not a function|" + got("500"),
        (At(CODE, r"\breply\s*(?:\.(?:code|status)\(\w+\)\s*)?\.(?P<at>json)\("),),
        "a reply has no `json` method",
        "`json` at {place} is Express's. Fastify's `send` turns an object into JSON.",
        "Write `send`.", write="send",
    ),
    Meaning(
        "hook_never_finishes", TIMEOUT + r"|Plugin did not start in time",
        (At(CODE, r"\.addHook\(\s*" + Q + r"(?P<hook>on(?:Request|Send)|pre\w+)" + Q + r",\s*(?P<at>(?:function\s*)?\("
            r"[^()]{0,120}\))\s*(?:=>\s*)?\{" + without(r"\b(?:done|next)\(|\breturn \w+\.\w+\(.*\.then\b")),),
        "the `{hook}` hook never finishes",
        "The hook at {place} is not `async` and never calls `done`, so Fastify keeps the request waiting.",
        "Make it `async`, without a `done` parameter, or call `done()` at its end.",
    ),
    Meaning(
        "async_hook_with_done", r"Async function has too many arguments",
        (At(Scope.STACK, r"\basync\s*(?:function\s*)?\([^()]{0,120}?(?P<at>,\s*(?P<done>done|next))\)"),),
        "an async hook takes `{done}`",
        "A hook either is `async` or calls `{done}`, and the one at {place} is declared to do both.",
        "Drop the parameter `{done}` and its call.",
    ),
    Meaning(
        "decorator_encapsulated", r"is not a function|properties of undefined|" + got("500"),
        (Given(CODE, r"(?:\bfunction (?P<plugin>\w+)|\bconst (?P<arrow>\w+) = async )\((?P<instance>\w+)" + INSIDE
               + r"{0,900}?\b(?P=instance)\.decorate\(\s*" + Q + r"(?P<name>\w+)", "source", "adds `{name}`"),
         Unless(Scope.SAME_FUNCTION, r"\.(?:register|route|" + VERB + r")\(\s*(?:" + Q + r"/|\{|\w+Routes)"),
         Unless(Scope.SAME_FILE, r"fastify-plugin|skip-override"),
         At(CODE, r"\.register\(\s*(?P<at>{plugin}{arrow})\b")),
        "`{name}` stays inside its plugin",
        "`register` at {place} gives `{plugin}{arrow}` a scope of its own, so the `{name}` that {source} adds is not "
        "seen outside it.",
        "Wrap the plugin with `fastify-plugin`, or decorate the parent instance.",
    ),
    Meaning(
        "parameter_is_text", WRONG_VALUE,
        (At(CODE, r"\.(?:id|\w+Id)\s*[=!]==\s*(?P<at>(?P<value>request\.(?P<part>params|query)\.\w+))(?![.\w])"),
         Unless(Scope.SAME_FILE, r"\b(?:params|querystring)\s*:"),
         *NUMERIC_IDS),
        "`{value}` is a string",
        "No schema converts the route's `{part}`, so `{value}` is a string, and ids are numbers at {ids}. The strict "
        "comparison at {place} never finds them equal.",
        "Write `Number({value})`, or declare it as an integer in the route's schema.", write="Number({value})",
    ),
)  # fmt: skip
