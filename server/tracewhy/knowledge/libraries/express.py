"""Express, and the statuses and timeouts that its tests see."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, ASSERTION, BLOCK, CODE, DECLARE, MODULE, SPECIFIER, TYPE, Q
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless


def _got(status: str) -> str:
    """A test received this status, in the words of Vitest, Chai, supertest, Jest or `node:assert`."""
    return rf"expected {status} to (?:be|(?:deeply )?equal) \d|, got {status} \"|Received: {status}$|^{status} !== \d"


_VERB = r"(?:get|post|put|patch|delete|all)"
_ANY_STATUS = _got(r"[2-5]\d\d")
_TIMEOUT = r"Test timed out in|Exceeded timeout of|Timeout of \d+ms exceeded"
_NO_BODY = _got(r"(?:400|422|500)") + r"|of '\w+\.body' as it is undefined|properties of undefined|received undefined"
_READS_BODY = Given(Scope.REACHED, r"\breq(?:uest)?\.body\b", "reader", "reads `req.body`")
_PARSER = r"(?:express|bodyParser)\.(?:json|urlencoded)"
_ROUTES = r"\b{app}\.(?:" + _VERB + r"\(\s*" + Q + r"/|use\((?:\s*" + Q + r"/|\w*[rR]oute))"
_REQUEST = r"(?:\." + _VERB + r"|\b(?:fetch|request|call|api))\(\s*(?:" + Q + r"[A-Z]+" + Q + r",\s*)?"
_URL = _REQUEST + r"(?:\w+ \+ )?" + Q + r"(?:\$\{[\w.()]+\})?"
_SEND = r"res\s*\.(?:status\(\w+\)\s*\.)?(?:json|send|sendStatus|end|redirect|render)\("
_NUMERIC_ID = r"\bid\"?\s*:\s*(?:\d|number\b|\w+\+\+|\+\+|\w+\.length)"
_SIGNATURE = r"\(\s*_?req\w*[^(),]{0,60},\s*_?res\w*[^(),]{0,60},\s*_?next\b[^(),]{0,40}\)[^{};]{0,30}"

PACKAGES = ("express",)
MEANINGS = (
    Meaning(
        "factory_not_called", _TIMEOUT,
        (At(CODE, r"\.use\(\s*(?P<at>(?P<factory>(?:express|bodyParser)\.json|cors|helmet|cookieParser))\s*\)"),
         Unless(Scope.SAME_FILE, r"\bfunction {factory}\b|\b{factory}\s*=\s*(?!\s|require)|\b{factory}\b.* from .\.")),
        "`{factory}` is not called",
        "`{factory}` makes a middleware when it is called. {place} installs the function itself, which never calls "
        "`next`, so every request hangs.",
        "Write `{factory}()`.", write="{factory}()",
    ),
    Meaning(
        "parser_after_routes", _NO_BODY,
        (_READS_BODY, Given(CODE, r"\b(?P<app>\w+)\.use\(\s*" + _PARSER + r"\("),
         Given(Scope.SAME_FILE, _ROUTES + r"(?![^\n]{0,30}(?i:health|webhook|static))(?=[\s\S]*" + _PARSER + r"\()",
               "routes", "adds routes first"),
         Unless(Scope.SAME_FILE, _PARSER + r"\([\s\S]*" + _ROUTES),
         At(Scope.SAME_FILE, r"\b{app}\.use\(\s*(?P<parser>" + _PARSER + r")\(")),
        "the body parser comes after the routes",
        "Middleware runs in the order in which it is added. {routes} adds routes before `{parser}()` at {place}, so "
        "`req.body` is still `undefined` at {reader}.",
        "Move `{app}.use({parser}())` above the routes.",
    ),
    Meaning(
        "no_body_parser", _NO_BODY,
        (_READS_BODY, Unless(CODE, _PARSER + r"|\buse\(.{0,40}\bjson\(|body-parser|multer|express\.(?:raw|text)"),
         At(CODE, DECLARE + r"(?P<app>\w+)" + TYPE + r"\s*=\s*express\(\)")),
        "nothing parses the request body",
        "{reader} reads `req.body`, but the app made at {place} has no body-parsing middleware, so nothing sets it.",
        "Add `{app}.use(express.json())` before the routes.",
    ),
    Meaning(
        "responds_twice", r"Cannot set headers after they are sent",
        (At(Scope.REACHED, r"(?:\bif \(.{1,160}\)|\bcatch\b.{0,30})(?:\s*\{[^{}]{0,200}?^)?[ \t]*"
            r"(?P<at>(?:" + _SEND + r"|next\()" + ARGUMENTS + r"\));?[ \t]*\n(?:\s*\})?(?!\s*(?:\}|else\b|return;))"
            r"(?=[\s\S]{0,1500}?(?:\bres\s*\.|\bnext\())"),),
        "the handler goes on after it has responded",
        "Responding does not end the function. After {place} it runs on, and the request is answered a second time.",
        "Add `return` after that call.",
    ),
    Meaning(
        "unnamed_wildcard", r"Missing parameter name",
        (At(CODE, r"\.(?:use|" + _VERB + r")\(\s*" + Q + r"(?P<at>(?P<prefix>[\w/-]*?)/?\*)" + Q),),
        "a wildcard needs a name in Express 5",
        "Express 5 no longer accepts the bare `*` in the path at {place}.",
        "Write `{prefix}/{*splat}`.", write="{prefix}/{*splat}",
    ),
    Meaning(
        "optional_parameter", r"Unexpected \? at (?:index )?\d",
        (At(CODE, r"\.(?:use|route|" + _VERB + r")\(\s*" + Q + r"[\w/:-]*?(?P<at>(?P<part>/:\w+)\?)"),),
        "`?` is not allowed in a path in Express 5",
        "Express 5 marks an optional part of a path with braces, and {place} uses the `?` of Express 4.",
        "Write `{{part}}`.", write="{{part}}",
    ),
    Meaning(
        "router_not_exported", r"argument handler must be a function|requires a middleware function",
        (Given(Scope.FAILING, r"[(,]\s*(?P<name>\w+)\s*\)", "mount", "mounts `{name}`"),
         Given(Scope.SAME_FILE, r"\b{name}\s*=\s*require\(\s*" + SPECIFIER), Unless(MODULE, r"\bexports?\b"),
         At(MODULE, DECLARE + r"(?P<router>\w+)\s*=.{0,30}\bRouter\(")),
        "the router is not exported",
        "The file that makes `{router}` at {place} exports nothing, so {mount} mounts an empty object.",
        "Add `module.exports = {router}` at the end of that file.",
    ),
    Meaning(
        "error_handler_arity", _ANY_STATUS + r"|res\.\w+ is not a function|Unexpected token '<'",
        (At(CODE, r"\(\s*(?P<error>_?err(?:or)?)\b[^(),]{0,40},\s*_?req\w*[^(),]{0,40},\s*res\w*[^(),]{0,40},?\s*\)"
            r"(?=[^{};]{0,30}(?:=>|\{))"),
         Unless(CODE, r"\(\s*_?err(?:or)?\b[^(),]{0,40},\s*_?req\w*[^(),]{0,40},\s*res\w*[^(),]{0,40},\s*\w")),
        "the error handler has only three parameters",
        "Express knows an error handler by its four parameters. The one at {place} has three, so it is taken for "
        "ordinary middleware and is never given `{error}`.",
        "Add `next` as a fourth parameter, even if it is not used.",
    ),
    Meaning(
        "error_handler_before_routes", _got("500") + r"|Unexpected token '<'",
        (At(CODE, r"\b(?P<app>\w+)\.use\(\s*(?:\w*(?i:error)Handler\s*\)|handleErrors?\)|(?:function\s*)?\(\s*err)"
            r"(?=[\s\S]*\b(?P=app)\.(?:" + _VERB + r"|use)\(\s*" + Q + "/)"),),
        "the error handler comes before the routes",
        "Express passes an error only to handlers that were added later, and routes are added after the one at "
        "{place}.",
        "Move it below the last route.",
    ),
    Meaning(
        "next_not_called", _TIMEOUT,
        (At(CODE, r"(?P<at>" + _SIGNATURE + r")\{(?!\s*\})(?:(?!\bnext\b)"
            r"(?:[^{}]|\{(?:(?!\bnext\b)[^{}]|\{[^{}]{0,200}\})"
            r"{0,600}\})){0,1500}\}"),
         Unless(Scope.SAME_FUNCTION, r"\A(?!.*\bexpress\(\))[^{]{0,300}\{(?:[^{}]|\{" + BLOCK + r"\}){0,1500}?"
                r"^ {0,4}(?:return )?" + _SEND + ARGUMENTS + r"\);?\s*\}\)?;?\s*\Z")),
        "the middleware never calls `next`",
        "The middleware at {place} takes `next` and never calls it, so a request that it does not answer hangs.",
        "Call `next()` at its end.",
    ),
    Meaning(
        "status_without_send", _TIMEOUT,
        (At(Scope.REACHED, r"(?P<at>\bres\.status\((?P<status>\d{3})\));?(?=\s*(?:\}(?!\s*(?:else|res\b))|return;))"),),
        "`res.status` sends nothing",
        "`res.status({status})` at {place} only sets the code. The response is never ended, so the client waits.",
        "Write `res.sendStatus({status})`.", write="res.sendStatus({status})",
    ),
    Meaning(
        "status_after_send", _got("200"),
        (At(Scope.REACHED, r"\bres\.(?P<method>json|send)\((?P<body>" + ARGUMENTS + r")\)\s*"
            r"\.status\((?P<status>\d+)\)"),),
        "the status is set after the response is sent",
        "`res.{method}` at {place} sends the response at once with 200, so `.status({status})` comes too late.",
        "Write `res.status({status}).{method}(...)`.", write="res.status({status}).{method}({body})",
    ),
    Meaning(
        "route_shadowed", _ANY_STATUS + "|" + ASSERTION,
        (Given(Scope.FUNCTIONS, _URL + r"[\w/-]*/(?P<word>[A-Za-z][\w-]*)[?\"'`]"),
         Given(CODE, r"\b(?P<router>\w+)\.(?P<verb>" + _VERB + r")\(\s*" + Q + r"(?P<prefix>[\w/-]*)/:(?P<key>\w+)" + Q
               + r"(?=[\s\S]*\b(?P=router)\.(?P=verb)\(\s*" + Q + r"(?P=prefix)/{word}" + Q + ")", "first",
               "matches any value of `:{key}`"),
         At(Scope.SAME_FILE, r"\b{router}\.{verb}\(\s*" + Q + r"(?P<at>{prefix}/{word})" + Q)),
        "`{prefix}/:{key}` catches `{prefix}/{word}`",
        "Routes are tried in order. `{prefix}/:{key}` at {first} comes first and takes `{word}` for its `{key}`, so "
        "the route at {place} is never reached.",
        "Move the `{prefix}/{word}` route above `{prefix}/:{key}`.",
    ),
    Meaning(
        "parameter_not_in_path", _ANY_STATUS + "|properties of undefined|" + ASSERTION,
        (At(Scope.HANDLER, r"\." + _VERB + r"\(\s*" + Q + r"(?P<path>[\w/-]*/:(?P<key>\w+)\b[\w/-]*)" + Q
            + r"(?:(?!\." + _VERB + r"\(\s*" + Q + r"/)[\s\S]){0,900}?"
            r"(?:\breq\.params\.|\{\s*(?=\w+\s*\}\s*=\s*req\.params))"
            r"(?!(?P=key)\b)(?P<at>(?P<name>\w+))"),
         Unless(Scope.SAME_FILE, r"mergeParams")),
        "the route has no parameter `{name}`",
        "The path `{path}` names its parameter `{key}`, so `req.params.{name}` at {place} is `undefined`.",
        "Read `req.params.{key}`, or call it `:{name}` in the path.",
    ),
    Meaning(
        "parameter_is_text", _got("404") + "|properties of undefined",
        (At(Scope.HANDLER, r"\.(?:id|\w+Id)\s*[=!]==\s*(?P<at>(?P<value>req\.(?:params|query)\.\w+))(?![.\w])"),
         Given(CODE + " *.json", _NUMERIC_ID, "ids", "has a numeric id")),
        "`{value}` is a string",
        "Parts of a URL are always strings, and ids are numbers at {ids}, so the strict comparison at {place} never "
        "finds them equal.",
        "Write `Number({value})`.", write="Number({value})",
    ),
    Meaning(
        "text_parameter_passed", _got("404") + r"|properties of undefined|(?i:not found|\bno such\b)|\b404\b",
        (At(CODE, r"\b(?P<callee>(?!Number|parse)\w+)\(\s*(?P<at>(?P<value>req\.params\.\w+))(?: as \w+)*\s*[,)]"),
         Given(CODE, r"\b{callee}\s*(?:=\s*(?:async\s*)?)?\(\s*(?P<key>\w+)(?=[,):])(?:(?!^\})[\s\S]){0,400}?"
               r"\.(?:id|\w+Id)\s*===\s*(?P=key)\b", "lookup", "compares it with `===`"),
         Given(CODE + " *.json", _NUMERIC_ID, "ids", "has a numeric id")),
        "`{value}` is a string",
        "Parts of a URL are always strings, and ids are numbers at {ids}, so the `===` in `{callee}` ({lookup}) never "
        "finds the one that {place} passes.",
        "Write `Number({value})`.", write="Number({value})",
    ),
    Meaning(
        "catch_all_before_routes", _got("404"),
        (At(CODE, r"(?P<at>\b(?P<app>\w+)\.use\()\s*(?:\w*[nN]otFound\w*\s*\)|\([^()]{0,80}\)\s*=>\s*\{?\s*(?:return )?"
            r"res\.(?:status|sendStatus)\(404\))(?=[\s\S]*\b(?P=app)\.(?:" + _VERB + r"|use)\(\s*" + Q + "/)"),),
        "the 404 handler comes before the routes",
        "The middleware at {place} answers every request with 404, so the routes added after it are never reached.",
        "Move it below the last route.",
    ),
    Meaning(
        "prefix_repeated", _got("404"),
        (Given(CODE, r"\.use\(\s*" + Q + r"(?P<mount>[\w/-]*(?P<part>/[\w-]+))" + Q, "mounted", "mounts a router"),
         Given(Scope.FUNCTIONS, _URL + r"{mount}(?!{part})\b"),
         At(Scope.HANDLER, r"\b\w*[rR]outer\." + _VERB + r"\(\s*" + Q + r"(?P<at>(?P<own>{mount}|{part}))[/\"'`]")),
        "the path repeats the router's prefix",
        "{mounted} mounts the router at `{mount}`, and its paths are relative to that, so {place} serves "
        "`{mount}{own}`.",
        "Leave `{own}` out of the route's path.",
    ),
    Meaning(
        "path_without_slash", _got("404"),
        (At(CODE, r"\b(?:app|\w*[rR]outer)\.(?:use|" + _VERB + r")\(\s*" + Q
            + r"(?P<at>(?P<path>[\w:][\w/:-]*))" + Q + ","),),
        "the path `{path}` has no leading slash",
        "A request's path always starts with `/`, so `{path}` at {place} matches none.",
        "Write `/{path}`.", write="/{path}",
    ),
    Meaning(
        "router_not_mounted", _got("404"),
        (Given(CODE, r"^(?:import|const)\s+\{?\s*(?P<name>\w+(?:Router|Routes))\b(?=.*(?:from|require\()\s*.\.)"
               r"(?![\s\S]*\n.*\b(?P=name)\b)", "importer", "imports `{name}`"),
         At(Scope.SAME_FILE, DECLARE + r"(?P<app>\w+)" + TYPE + r"\s*=\s*express\(\)")),
        "`{name}` is never mounted",
        "{importer} imports `{name}`, but nothing passes it to `{app}.use`, so its routes answer 404.",
        "Mount it with `{app}.use(path, {name})`.",
    ),
)  # fmt: skip
