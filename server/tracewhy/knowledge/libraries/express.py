"""Express, and the statuses and timeouts that its tests see."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    BLOCK,
    CODE,
    DECLARE,
    IN_BLOCK,
    MODULE,
    NUMERIC_IDS,
    SPECIFIER,
    TIMEOUT,
    TYPE,
    VERB,
    WRONG_VALUE,
    Q,
    got,
    without,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_ANY_STATUS = got(r"[2-5]\d\d")
_NO_BODY = got(r"(?:400|422|500)") + r"|of '\w+\.body' as it is undefined|properties of undefined|received undefined"
_READS_BODY = Given(Scope.REACHED, r"\breq(?:uest)?\.body\b", "reader", "reads `req.body`")
_PARSER = r"(?:express|bodyParser)\.(?:json|urlencoded)"
_ROUTES = r"\b{app}\.(?:" + VERB + r"\(\s*" + Q + r"/|use\((?:\s*" + Q + r"/|\w*[rR]oute))"
_REQUEST = r"(?:\." + VERB + r"|\b(?:fetch|request|call|api))\(\s*(?:" + Q + r"[A-Z]+" + Q + r",\s*)?"
_URL = _REQUEST + r"(?:\w+ \+ )?" + Q + r"(?:\$\{[\w.()]+\})?"
_SEND = r"res\s*\.(?:status\(\w+\)\s*\.)?(?:json|send|sendStatus|end|redirect|render)\("
_SIGNATURE = r"\(\s*_?req\w*[^(),]{0,60},\s*_?res\w*[^(),]{0,60},\s*_?next\b[^(),]{0,40}\)[^{};]{0,30}"
_COMPARED = r"(?:\.(?:id|\w+Id)\s*[=!]==\s*|(?=[\w.]+\s*[=!]==\s*\w+\.(?:id|\w+Id)\b))"
_FROM_URL = (
    r"(?<![.\w])(?P<name>[a-z]\w*)(?=(?:\s*[,=][\w\s,=]{0,80})?\s*\}\s*=\s*req\.(?:params|query);?$"
    r"|\s*=\s*req\.(?:params|query)\.\w+(?:\s*(?:\|\||\?\?)\s*\d+)?;?$)"
)
_LAST_LINE = r"^(?P<at>\S.*)\s*\Z"

LANGUAGE = "javascript"
PACKAGES = ("express",)
MEANINGS = (
    Meaning(
        "factory_not_called", TIMEOUT,
        (At(CODE, r"\.use\(\s*(?P<at>(?P<factory>(?:express|bodyParser)\.json|cors|helmet|cookieParser))\s*\)"),
         Unless(Scope.SAME_FILE, r"\bfunction {factory}\b|\b{factory}\s*=\s*(?!\s|require)|\b{factory}\b.* from .\.")),
        "`{factory}` is not called",
        "`{factory}` makes a middleware when it is called. {place} installs the function itself, which never calls "
        "`next`, so every request hangs.",
        "Write `{factory}()`.", write="{factory}()",
    ),
    Meaning(
        "parser_after_routes", _NO_BODY + "|" + ASSERTION,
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
        "no_body_parser", _NO_BODY + "|" + ASSERTION,
        (_READS_BODY, Unless(CODE, _PARSER + r"|\buse\(.{0,40}\bjson\(|body-parser|multer|express\.(?:raw|text)"
                             r"|\.body\s*=[^=]|formidable|busboy"),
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
        (At(CODE, r"\.(?:use|" + VERB + r")\(\s*" + Q + r"(?P<at>(?P<prefix>[\w/-]*?)/?\*)" + Q),),
        "a wildcard needs a name in Express 5",
        "Express 5 no longer accepts the bare `*` in the path at {place}.",
        "Write `{prefix}/{*splat}`.", write="{prefix}/{*splat}",
    ),
    Meaning(
        "optional_parameter", r"Unexpected \? at (?:index )?\d",
        (At(CODE, r"\.(?:use|route|" + VERB + r")\(\s*" + Q + r"[\w/:-]*?(?P<at>(?P<part>/:\w+)\?)"),),
        "`?` is not allowed in a path in Express 5",
        "Express 5 marks an optional part of a path with braces, and {place} uses the `?` of Express 4.",
        "Write `{{part}}`.", write="{{part}}",
    ),
    Meaning(
        "router_not_exported", r"argument handler (?:must be a function|is required)|requires a middleware function",
        (Given(Scope.FAILING, r"[(,]\s*(?:(?P<name>\w+)\s*\)|(?=require\())", "mount", "mounts it"),
         Given(Scope.SAME_FILE, r"(?:\b{name}\s*=|,)\s*require\(\s*" + SPECIFIER), Unless(MODULE, r"\bexports?\b"),
         Given(MODULE, DECLARE + r"(?P<router>\w+)\s*=.{0,30}\bRouter\(", "made", "makes `{router}`"),
         At(Scope.SAME_FILE, _LAST_LINE)),
        "the router is not exported",
        "The file that makes `{router}` at {made} ends at {place} without exporting it, so {mount} mounts an empty "
        "object.",
        "Add `module.exports = {router}` at the end of that file.",
    ),
    Meaning(
        "error_handler_arity", ASSERTION + r"|(?:res|next)\.\w+ is not a function|Unexpected token '<'",
        (At(CODE, r"\(\s*(?P<error>_?err(?:or)?)\b[^(),]{0,40},\s*_?req\w*[^(),]{0,40},\s*res\w*[^(),]{0,40},?\s*\)"
            r"(?=[^{};]{0,30}(?:=>|\{))"),
         Unless(CODE, r"\(\s*_?err(?:or)?\b[^(),]{0,40},\s*_?req\w*[^(),]{0,40},\s*res\w*[^(),]{0,40},\s*\w")),
        "the error handler has only three parameters",
        "Express knows an error handler by its four parameters. The one at {place} has three, so it is taken for "
        "ordinary middleware and is never given `{error}`.",
        "Add `next` as a fourth parameter, even if it is not used.",
    ),
    Meaning(
        "error_handler_before_routes", ASSERTION + r"|Unexpected token '<'",
        (At(CODE, r"\b(?P<app>\w+)\.use\(\s*(?:[\w.]*(?i:errors?(?:Handler|Middleware)|handleErrors?)\s*\)"
            r"|(?:function\s*)?\(\s*_?err)(?=[\s\S]*\b(?P=app)\.(?:" + VERB + r"|use)\(\s*" + Q + "/)"),),
        "the error handler comes before the routes",
        "Express passes an error only to handlers that were added later, and routes are added after the one at "
        "{place}.",
        "Move it below the last route.",
    ),
    Meaning(
        "next_not_called", TIMEOUT,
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
        "status_without_send", TIMEOUT,
        (At(Scope.REACHED, r"(?P<at>\bres\.status\((?P<status>\d{3})\));?(?=\s*(?:\}(?!\s*(?:else|res\b))|return;))"),),
        "`res.status` sends nothing",
        "`res.status({status})` at {place} only sets the code. The response is never ended, so the client waits.",
        "Write `res.sendStatus({status})`.", write="res.sendStatus({status})",
    ),
    Meaning(
        "status_after_send", got("200") + "|" + ASSERTION,
        (At(Scope.REACHED, r"\bres\.(?P<method>json|send)\((?P<body>" + ARGUMENTS + r")\)\s*"
            r"\.status\((?P<status>\d+)\)"),),
        "the status is set after the response is sent",
        "`res.{method}` at {place} sends the response at once with 200, so `.status({status})` comes too late.",
        "Write `res.status({status}).{method}(...)`.", write="res.status({status}).{method}({body})",
    ),
    Meaning(
        "route_shadowed", _ANY_STATUS + "|" + ASSERTION,
        (Given(Scope.FUNCTIONS, _URL + r"[\w/-]*/(?P<word>[A-Za-z][\w-]*)[?\"'`]"),
         Given(CODE, r"\b(?P<router>\w+)\.(?P<verb>" + VERB + r")\(\s*" + Q + r"(?P<prefix>[\w/-]*)/:(?P<key>\w+)" + Q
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
        (At(Scope.HANDLER, r"\." + VERB + r"\(\s*" + Q + r"(?P<path>[\w/-]*/:(?P<key>\w+)\b[\w/-]*)" + Q
            + r"(?:(?!\." + VERB + r"\(\s*" + Q + r"/)[\s\S]){0,900}?"
            r"(?:\breq\.params\.|\{\s*(?=\w+\s*\}\s*=\s*req\.params))"
            r"(?!(?P=key)\b)(?P<at>(?P<name>\w+))"),
         Unless(Scope.SAME_FILE, r"mergeParams")),
        "the route has no parameter `{name}`",
        "The path `{path}` names its parameter `{key}`, so `req.params.{name}` at {place} is `undefined`.",
        "Read `req.params.{key}`, or call it `:{name}` in the path.",
    ),
    Meaning(
        "parameter_is_text", WRONG_VALUE,
        (At(Scope.HANDLER, _COMPARED + r"(?P<at>(?P<value>req\.(?:params|query)\.\w+))(?![.\w])"),
         *NUMERIC_IDS),
        "`{value}` is a string",
        "Parts of a URL are always strings, and ids are numbers at {ids}, so the strict comparison at {place} never "
        "finds them equal.",
        "Write `Number({value})`.", write="Number({value})",
    ),
    Meaning(
        "text_parameter_passed", got("404") + r"|properties of undefined|(?i:not found|\bno such\b)|\b404\b",
        (At(CODE, r"\b(?P<callee>(?!Number|parse)\w+)\(\s*(?P<at>(?P<value>req\.params\.\w+))(?: as \w+)*\s*[,)]"),
         Given(CODE, r"\b{callee}\s*(?:=\s*(?:async\s*)?)?\(\s*(?P<key>\w+)(?=[,):])(?:(?!^\})[\s\S]){0,400}?"
               r"\.(?:id|\w+Id)\s*===\s*(?P=key)\b", "lookup", "compares it with `===`"),
         *NUMERIC_IDS),
        "`{value}` is a string",
        "Parts of a URL are always strings, and ids are numbers at {ids}, so the `===` in `{callee}` ({lookup}) never "
        "finds the one that {place} passes.",
        "Write `Number({value})`.", write="Number({value})",
    ),
    Meaning(
        "catch_all_before_routes", ASSERTION,
        (At(CODE, r"(?P<at>\b(?P<app>\w+)\.use\()\s*(?:\w*[nN]otFound\w*\s*\)|\([^()]{0,80}\)\s*=>\s*\{?\s*(?:return )?"
            r"res\.(?:status|sendStatus)\(404\))(?=[\s\S]*\b(?P=app)\.(?:" + VERB + r"|use)\(\s*" + Q + "/)"),),
        "the 404 handler comes before the routes",
        "The middleware at {place} answers every request with 404, so the routes added after it are never reached.",
        "Move it below the last route.",
    ),
    Meaning(
        "prefix_repeated", got("404"),
        (Given(CODE, r"\.use\(\s*" + Q + r"(?P<mount>[\w/-]*(?P<part>/[\w-]+))" + Q, "mounted", "mounts a router"),
         Given(Scope.FUNCTIONS, _URL + r"{mount}(?!{part})\b"),
         At(Scope.HANDLER, r"\b\w*[rR]outer\." + VERB + r"\(\s*" + Q + r"(?P<at>(?P<own>{mount}|{part}))[/\"'`]")),
        "the path repeats the router's prefix",
        "{mounted} mounts the router at `{mount}`, and its paths are relative to that, so {place} serves "
        "`{mount}{own}`.",
        "Leave `{own}` out of the route's path.",
    ),
    Meaning(
        "path_without_slash", got("404"),
        (At(CODE, r"\b(?:app|\w*[rR]outer)\.(?:use|" + VERB + r")\(\s*" + Q
            + r"(?P<at>(?P<path>[\w:][\w/:-]*))" + Q + ","),),
        "the path `{path}` has no leading slash",
        "A request's path always starts with `/`, so `{path}` at {place} matches none.",
        "Write `/{path}`.", write="/{path}",
    ),
    Meaning(
        "router_not_mounted", got("404"),
        (Given(CODE, r"^(?:import|const)\s+\{?\s*(?P<name>\w+(?:Router|Routes))\b(?=.*(?:from|require\()\s*.\.)"
               r"(?![\s\S]*\n.*\b(?P=name)\b)", "importer", "imports `{name}`"),
         At(Scope.SAME_FILE, DECLARE + r"(?P<app>\w+)" + TYPE + r"\s*=\s*express\(\)")),
        "`{name}` is never mounted",
        "{importer} imports `{name}`, but nothing passes it to `{app}.use`, so its routes answer 404.",
        "Mount it with `{app}.use(path, {name})`.",
    ),
    Meaning(
        "named_parameter_is_text", WRONG_VALUE,
        (Given(Scope.REACHED, _FROM_URL, "source", "takes it from the URL"),
         At(Scope.SAME_FUNCTION, _COMPARED + r"(?<![.\w])(?P<at>{name})(?![.\w])"),
         *NUMERIC_IDS),
        "`{name}` is a string",
        "{source} takes `{name}` from the URL, where it is a string, and ids are numbers at {ids}, so the "
        "strict comparison at {place} never finds them equal.",
        "Write `Number({name})`.", write="Number({name})",
    ),
    Meaning(
        "parameters_not_merged", r"(?i:undefined)|\bNaN\b|" + ASSERTION,
        (Given(CODE, r"\.use\(\s*" + Q + r"(?P<mount>[\w/:-]*?/:(?P<key>\w+)\b[\w/:-]*)" + Q
               + r",(?:[^\n]{0,80},)?\s*(?P<name>\w+)\s*\)", "mounted", "has `:{key}` in the mount path"),
         Given(Scope.SAME_FILE, r"\b{name}\b[\w\s,]{0,80}\}?\s*(?:from|=\s*require\()\s*" + SPECIFIER),
         At(MODULE, r"\b(?P<at>Router\(\))"), Unless(Scope.SAME_FILE, r"/:{key}\b|mergeParams"),
         Given(Scope.SAME_FILE, r"\.params\.{key}\b|\b{key}\b[\w\s,]{0,80}\}\s*=\s*req\.params"
               r"|\bimport\b.*[cC]ontroller|[cC]ontroller.*\brequire\("),
         Given(CODE, r"\.params\.{key}\b|\b{key}\b[\w\s,]{0,80}\}\s*=\s*req\.params")),
        "the router does not see its parent's `:{key}`",
        "`:{key}` belongs to the mount path `{mount}` at {mounted}. The router at {place} is made without "
        "`mergeParams`, so `req.params.{key}` is `undefined` in its handlers.",
        "Write `Router({ mergeParams: true })`.", write="Router({ mergeParams: true })",
    ),
    Meaning(
        "query_read_from_params", WRONG_VALUE,
        (Given(Scope.FUNCTIONS, r"/[\w-]*\?(?:\w+=[^&\s]{0,40}&){0,5}?(?P<key>\w+)=", "url", "sends `{key}`"),
         At(Scope.HANDLER, r"(?:\b{key}\b[\w\s,=]{0,80}\}\s*=\s*req\.|\breq\.(?=params\.{key}\b))(?P<at>params)"),
         Unless(CODE, r"/:{key}\b")),
        "`{key}` is in the query string, not in the path",
        "{url} sends `{key}` after the `?`, but {place} looks in `req.params`, which holds only the `:name` parts of "
        "the route's path.",
        "Read it from `req.query`.", write="query",
    ),
    Meaning(
        "parameter_read_from_query", WRONG_VALUE,
        (Given(Scope.HANDLER, r"\." + VERB + r"\(\s*" + Q + r"(?P<path>[\w/:-]*/:(?P<key>\w+)\b[\w/-]*)", "route"),
         At(Scope.HANDLER, r"(?:\{\s*{key}\s*\}\s*=\s*req\.|\breq\.(?=query\.{key}\b))(?P<at>query)"),
         Unless(Scope.HANDLER, r"\breq\.params\b")),
        "`{key}` is in the path, not in the query string",
        "`:{key}` is part of the path `{path}` at {route}, but {place} looks in `req.query`, which holds only what "
        "follows a `?`.",
        "Read it from `req.params`.", write="params",
    ),
    Meaning(
        "query_flag_is_text", ASSERTION,
        (Given(Scope.FUNCTIONS, r"[?&](?P<key>\w+)=(?P<flag>false|true)\b", "url", "sends `{key}={flag}`"),
         At(Scope.HANDLER, r"\breq\.query\.{key}\s*===\s*(?:true|false)\b|\bBoolean\(req\.query\.{key}\)"
            r"|!!req\.query\.{key}\b|\.{key}\s*===\s*(?:req\.query\.)?{key}\b(?!\s*===)"),
         Unless(Scope.HANDLER, Q + "(?:true|false)" + Q + r"|\bparse\w*\(|[pP]arse\(")),
        "`{key}` is the string `\"{flag}\"`",
        "Values in a query string are strings, and {place} takes `{key}` for a boolean. No string equals `true` or "
        "`false`, and `\"false\"` is truthy.",
        'Make it a boolean with `req.query.{key} === "true"`.',
    ),
    Meaning(
        "query_number_is_text", ASSERTION,
        (Given(Scope.REACHED, _FROM_URL, "source", "takes it from the URL"),
         Given(Scope.FUNCTIONS, r"[?&]{name}=\d"),
         At(Scope.HANDLER, r"(?:[\w)] \+ |(?<![.\w])(?={name} \+ \w))(?P<at>{name})\b(?!\s*[-*/.])")),
        "`{name}` is a string",
        "{source} takes `{name}` from the query string, so it is a string, and `+` at {place} joins text "
        "instead of adding.",
        "Convert it with `Number({name})`.", write="Number({name})",
    ),
    Meaning(
        "status_sent_as_body", got("200"),
        (At(Scope.REACHED, r"\bres\.(?P<at>send)\((?P<status>[1-5]\d\d)\)"),),
        "`res.send({status})` does not set the status",
        "{place} sends the number {status} as the body, and the status stays 200.",
        "Write `res.sendStatus({status})`.", write="sendStatus",
    ),
    Meaning(
        "status_assigned", got("200") + r"|res\.status is not a function",
        (At(Scope.REACHED, r"\bres\.(?P<at>status\s*=\s*(?P<status>\d{3}))"),),
        "`res.status` is a method",
        "{place} overwrites the method `res.status` with a number, which does not set the response's status.",
        "Write `res.status({status})`.", write="status({status})",
    ),
    Meaning(
        "handler_returns_value", TIMEOUT,
        (At(CODE, r"\." + VERB + r"\(\s*" + Q + r"/.{0,100}?\(\s*_?req\w*[^(),]{0,40},\s*_?res"
            r"\b[^(),]{0,40}\)[^{};]{0,30}\{"
            + r"(?=" + without(r"\bthrow\b|\bres\b(?!\.(?:status\(\w+\);|set|locals))") + ")"),),
        "the handler never responds",
        "The handler at {place} never sends anything through `res`. Express ignores what a handler returns, so the "
        "request hangs.",
        "Send the result, as with `res.json(...)`.",
    ),
    Meaning(
        "handler_called_at_mount", r"argument handler must be a function|requires a (?:callback|middleware) function"
        r"|properties of undefined|next is not a function",
        (At(Scope.STACK, r"\.(?:use|" + VERB + r")\((?:.{0,120}?[\s,])??(?P<at>(?P<name>[\w.]+)\(\))"),
         Given(CODE, r"(?:\bfunction\s+{name:last}|\b{name:last}\s*=\s*(?:async\s*)?(?:function\s*)?)\(\s*_?req\b",
               "handler", "takes the request")),
        "`{name}` is called instead of being passed",
        "`{name}` ({handler}) is a handler for Express to call with each request, but {place} calls it at once, with "
        "no arguments.",
        "Pass `{name}` without the parentheses.", write="{name}",
    ),
    Meaning(
        "own_factory_not_called", TIMEOUT,
        (Given(CODE, r"(?:\bfunction\s+(?P<name>\w+)\s*|\b(?P<arrow>\w+)\s*=\s*)\((?!\s*_?(?:req|err))[^()]{0,80}\)"
               r"[^{};\n]{0,30}?(?:=>\s*|\{\s*return\s+)(?:async\s*)?(?:function\s*\w*)?\(\s*_?req\b", "factory",
               "returns the middleware"),
         At(CODE, r"\.(?:use|" + VERB + r")\((?:.{0,120}?[\s,])??(?P<at>{name}{arrow})\s*[,)]")),
        "`{name}{arrow}` is not called",
        "`{name}{arrow}` ({factory}) returns a middleware. {place} installs the outer function, which never calls "
        "`next`, so the request hangs.",
        "Call it there: `{name}{arrow}(...)`.",
    ),
    Meaning(
        "guard_goes_on", ASSERTION,
        (At(Scope.REACHED, r"\bif \(.{1,160}\)(?:\s*\{)?\s*(?P<at>(?:" + _SEND + r"|next\((?!\)))" + ARGUMENTS
            + r"\));?[ \t]*\n(?:\s*\})?(?!\s*(?:\}|else\b|return;))(?=" + IN_BLOCK + r"(?:\bres\s*\.|\bnext\())"),),
        "the handler goes on after it has refused the request",
        "Responding does not end the function, so the code after {place} still runs for a request that was refused.",
        "Add `return` after that call.", is_settled=False,
    ),
    Meaning(
        "header_name_in_capitals", r"properties of undefined|" + ASSERTION,
        (At(Scope.REACHED, r"\breq\.headers(?:\.|\[" + Q + r")(?P<at>(?P<header>[a-z-]*[A-Z][\w-]*))(?![\w(-])"),),
        "`req.headers` has no `{header}`",
        "Node puts every header's name in lower case, so `{header}` at {place} is always `undefined`.",
        "Write `{header:lower}`.", write="{header:lower}",
    ),
    Meaning(
        "no_cookie_parser", WRONG_VALUE,
        (Given(Scope.REACHED, r"\breq\.(?:signedC|c)ookies\b", "reader", "reads the cookies"),
         Unless(CODE, r"(?i:cookieParser)\(|cookie-parser.\)\(|\.cookies\s*=|\bcookies\s*:"),
         At(CODE, DECLARE + r"(?P<app>\w+)" + TYPE + r"\s*=\s*express\(\)")),
        "nothing parses the cookies",
        "{reader} reads the request's cookies, but Express does not parse them by itself, and the app made at {place} "
        "does not use `cookie-parser`.",
        "Add `{app}.use(cookieParser())` before the routes.",
    ),
    Meaning(
        "form_not_parsed", _NO_BODY + "|" + ASSERTION,
        (Given(Scope.FUNCTIONS, r"\.type\(" + Q + r"form|x-www-form-urlencoded|\.send\(" + Q + r"\w+=", "form",
               "posts a form"),
         Unless(CODE, r"\burlencoded\(|multer"), At(CODE, r"\b(?P<app>\w+)\.use\(\s*(?:express|bodyParser)\.json\(")),
        "nothing parses form data",
        "{form} posts a form, but the parser at {place} reads only JSON, so the form's fields never reach `req.body`.",
        "Add `{app}.use(express.urlencoded({ extended: true }))` beside it.",
    ),
    Meaning(
        "middleware_after_routes", WRONG_VALUE,
        (At(CODE, r"\b(?P<app>\w+)\.use\(\s*(?P<name>(?![\w.]*(?i:error|found|rout|handler))[\w.]*"
            r"(?i:auth|cors|session|cookie|helmet|user|token|login|limit)\w*)(?:\(" + ARGUMENTS + r"\))?\s*\)"
            r"(?![\s\S]*(?:(?<!Server)\((?P=app)[,)]|\b(?P=app)\s*\.(?:(?:route|" + VERB + r")\("
            r"|use\((?!\s*[\w.]*(?i:error|found)|\s*\(_?(?:err|req)))))"),
         Given(Scope.SAME_FILE, _ROUTES, "routes", "adds routes first"),
         Given(CODE, r"\b{name:last}\b[^\n(]{0,40}\((?:[^()]{0,120}\bnext\b)|\b{name:last}\b.*(?:from |require\()"
               + Q + r"(?:\w|.*middleware)")),
        "`{name}` comes after the routes",
        "Middleware runs in the order in which it is added. {place} adds `{name}` after every route, so a request "
        "that a route answers never reaches it.",
        "Move it above the routes that need it, which start at {routes}.",
    ),
    Meaning(
        "rejection_not_caught", r"Unhandled Rejection",
        (Given("package.json", r'"express":\s*"\W?4', "version", "asks for Express 4"),
         Unless(CODE + " package.json", r"express-async-errors|express-promise-router"),
         At(CODE, r"(?:,\s*|=\s*|^(?:export )?)(?P<at>async)\s*(?:function\s*\w*)?\(\s*_?req\b[^{]{0,120}\{"
            r"(?=" + IN_BLOCK + r"\b(?:await|throw)\b|[^}]{0,300}\bthrow\b)" + without(r"\bcatch\b"))),
        "Express 4 does not catch an async handler's error",
        "{version} asks for Express 4, which ignores the promise of the async handler at {place}. When it rejects, no "
        "error handler runs and the request hangs.",
        "Catch the error and pass it to `next`, or move to Express 5.", is_settled=False,
    ),
)  # fmt: skip
