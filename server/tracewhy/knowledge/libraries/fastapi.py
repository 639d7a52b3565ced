"""FastAPI and Starlette."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, PY, Q, got

TESTS = "test*.py *_test.py conftest.py tests/*.json"
BODY = r".*\n(?:(?:[ \t].*)?\n){0,80}?[ \t]+"  # from a class's first line to one of its members
VERB = "(?:get|post|put|patch|delete)"
ROUTE = rf"@\w+\.{VERB}\("
PARAMETER = rf"\bdef (?P<handler>\w+)\((?:{ARGS},)?\s*"  # up to the name of one of a function's parameters
SCALAR = r": (?:int|str|float|bool|(?:uuid\.)?UUID)(?=\s*[,)])"
MODEL = r"[(,]\s*\w+: (?:Annotated\[|[lL]ist\[)?(?:\w+\.)?(?P<model>[A-Z]\w+)(?=\]?\s*[,)])"  # any one parameter
IS_SCHEMA = r"^class {model}\("
CLIENT = r"(?:(?<![@\w])\w+|\))\."  # before a request's method, which a decorator is not
REQUEST = rf"{CLIENT}(?P<method>{VERB})\(\s*f?{Q}(?P<url>/[^\"'?\n]*)"
SENDS = rf"{CLIENT}(?:post|put|patch)\({ARGS}\b"
GOT_404, GOT_405, GOT_422 = got("404"), got("405"), got("422")
BAD_RESPONSE = r"ResponseValidationError[\s\S]{0,1500}?"
RESPONSE_FIELD = r"', 'loc': \('response', (?:\d+, |'\w+', )*'(?P<field>\w+)'\)"
RESPONSE_MODEL = r"(?:response_model=|\) -> )(?:[lL]ist\[)?(?:\w+\.)?(?P<model>[A-Z]\w+)"
FIELD = IS_SCHEMA + BODY + r"(?P<at>{field}: (?P<type>[^=\n#]*[^=\n# ]))"
BAD_FIELD = r"Invalid args for response field! Hint: check that (?:\w+\[)?(?:<class ')?(?P<type>[\w.]+)"
NEVER_SENT = (  # a required field of the body, or of a model within it, that no test names
    Given(Scope.HANDLER, MODEL, "declared"),
    Given(PY, IS_SCHEMA, "schema"),
    Given(Scope.SAME_CLASS, r"\b(?P<part>[A-Z]\w+)", "nested"),
    Given(PY, r"^class {part}\(", "schema"),
    Unless(Scope.SAME_CLASS, "alias"),
    At(Scope.SAME_CLASS, r"^    (?P<at>(?P<field>\w+)): [^=\n]+$"),
    Unless(TESTS, rf"{Q}{{field}}{Q}|\b{{field}}="),
    Given(Scope.SAME_CLASS, r"^    (?P<sibling>\w+):", "next"),
    Given(TESTS, f"{Q}{{sibling}}{Q}:", note="has no key `{field}`"),
)

LANGUAGE = "python"
PACKAGES = ("fastapi", "starlette")
MEANINGS = (
    # A test gets a status that it does not expect.
    Meaning(
        "route_shadowed", got("(?:404|422)") + r"|\{'detail': |^KeyError",
        (Given(Scope.FUNCTIONS, rf"{CLIENT}(?P<method>{VERB})\(\s*f?{Q}[^\"'?\n]*/(?P<word>[\w-]+)/?[\"'?]", "request"),
         At(PY, rf"(?P<at>@(?P<router>\w+)\.{{method}}\(\s*{Q}(?P<stem>[^\"'\n]*)/(?P<hole>\{{\w+\}})/?{Q})"
            rf"(?=[\s\S]*@(?P=router)\.{{method}}\(\s*{Q}(?P=stem)/{{word}}/?{Q})"),
         Given(Scope.SAME_FILE, rf"@{{router}}\.{{method}}\(\s*{Q}{{stem}}/{{word}}/?{Q}",
               note="declares `{stem}/{word}`")),
        "`{stem}/{hole}` shadows `{stem}/{word}`",
        "Routes match in the order of declaration. `{stem}/{hole}` at {place} comes before `{stem}/{word}` at {other}, "
        "so it takes `{word}` as its path parameter.",
        "Move the `{stem}/{word}` route above this one.",
    ),
    Meaning(
        "path_parameter_renamed", GOT_422,
        (Given(Scope.HANDLER, rf"{ROUTE}\s*{Q}(?P<path>[^\"'\n]*\{{(?P<hole>\w+)\}}[^\"'\n]*){Q}",
               note="declares the path `{path}`"), Unless(Scope.SAME_FUNCTION, PARAMETER + r"{hole}\b"),
         At(Scope.SAME_FUNCTION, PARAMETER + rf"(?P<at>(?P<name>\w+))(?:{SCALAR}|(?=\s*[,)]))"),
         Unless(Scope.SAME_FUNCTION, r"\{{name}\}")),
        "the path says `{hole}`, but the parameter is `{name}`",
        "`{name}` at {place} is not in the path `{path}`, so FastAPI takes it for a required query parameter and "
        "answers 422.",
        "Use one name for the path parameter and the function's parameter.",
    ),
    Meaning(
        "dependency_takes_keywords", GOT_422,
        (At(Scope.HANDLER, r"Depends\((?P<at>(?P<maker>\w+))\)"),
         Given(PY, r"^{maker} = (?:async_)?sessionmaker\(", note="makes `{maker}`")),
        "`{maker}` is not a dependency",
        "{place} depends on the session factory itself, so FastAPI turns its `**local_kw` into a required query "
        "parameter and answers 422.",
        "Depend on a function that yields `{maker}()` and then closes it.",
    ),
    Meaning(
        "json_sent_to_form", GOT_422,
        (Given(Scope.HANDLER, r"\b(?:Form|File)\(|\bOAuth2PasswordRequestForm\b", note="reads a form"),
         At(Scope.FUNCTIONS, SENDS + "(?P<at>json)=")),
        "the endpoint reads a form, not JSON",
        "{place} sends JSON, but the handler reads form fields at {other}, so it finds them missing and answers 422.",
        "Send the fields with `data=`.", write="data",
    ),
    Meaning(
        "body_not_sent_as_json", GOT_422,
        (Unless(Scope.HANDLER, r"\b(?:Form|File)\(|UploadFile|RequestForm"), Given(Scope.HANDLER, MODEL),
         Given(PY, IS_SCHEMA, "schema"),
         At(Scope.FUNCTIONS, rf"{CLIENT}(?:post|put|patch)\((?!{ARGS}\bjson\b){ARGS}\b(?P<at>(?P<how>data|params))=")),
        "the body is not sent as JSON",
        "The handler at {other} reads `{model}` from a JSON body, but {place} sends it with `{how}=`, so FastAPI "
        "answers 422.",
        "Send it with `json=`.", write="json",
    ),
    Meaning(
        "body_field_read_from_query", GOT_422,
        (At(Scope.HANDLER, rf"(?:^[ \t]+|[(,] ?)(?P<at>(?P<name>\w+))(?:{SCALAR}|(?=\s*[,)]))"),
         Unless(Scope.SAME_FUNCTION, r"\{{name}[:}]"), Given(Scope.SAME_FUNCTION, PARAMETER + r"{name}\b", "declared"),
         Given(Scope.FUNCTIONS, SENDS + rf"json=\{{[^}}]{{0,400}}?{Q}{{name}}{Q}:", note="sends `{name}` as JSON")),
        "`{name}` is read from the query string",
        "FastAPI reads a plain parameter such as `{name}` at {place} from the query string, but {other} sends it in "
        "the JSON body, so the answer is 422.",
        "Take the body as a pydantic model, or declare `{name}` with `Body(embed=True)`.",
    ),
    Meaning(
        "dependency_left_out", GOT_422,
        (At(Scope.HANDLER, PARAMETER + r"(?P<at>(?P<name>db|session|request|current_user))\s*[,)]"),),
        "`{name}` is taken for a query parameter",
        "`{name}` at {place} has no annotation and no `Depends`, so FastAPI requires it in the query string and "
        "answers 422.",
        "Annotate `{name}`, and give it a `Depends(...)` unless it is the `Request`.",
    ),
    Meaning(
        "optional_field_required", GOT_422,
        (Given(Scope.HANDLER, MODEL),
         Given(PY, IS_SCHEMA + r"(?P<base>\w*)", "schema"),
         At(PY, r"^class (?:{model}|{base})\(.*\n(?:(?:[ \t].*)?\n){0,60}?[ \t]+"
            r"(?P<at>(?P<field>\w+): (?P<type>Optional\[[^=\n]*\]|[^=\n]*\| None))[ \t]*$"),
         Unless(Scope.SAME_CLASS, r"{field}: .*="), Unless(Scope.FUNCTIONS, f"{Q}{{field}}{Q}")),
        "`{field}` is required, though it may be None",
        "`{field}: {type}` at {place} has no default, so a request for `{model}` that leaves it out gets 422.",
        "Give it the default `= None`.", write="{field}: {type} = None",
    ),
    Meaning(
        "field_sent_under_other_name", GOT_422,
        (*NEVER_SENT, Given(Scope.SAME_FUNCTION, rf"[{{,]\s*{Q}(?P<key>\w+){Q}:", "sent"),
         Unless(PY, r"^class (?:{model}|{part}|\w*Base)\(" + BODY + "{key}:")),
        "`{part}` requires `{field}`, but the request has `{key}`",
        "`{field}` at {place} has no default. The request data at {sent} lacks it and has `{key}`, which `{part}` does "
        "not declare, so FastAPI answers 422.",
        "If they are the same field, use one name in the model and in the request.",
    ),
    Meaning(
        "field_never_sent", GOT_422, NEVER_SENT,
        "`{part}` requires `{field}`, which no test sends",
        "`{field}` at {place} has no default, and the request data at {other} has no such key, so FastAPI answers 422.",
        "Name the field as the requests do, give it a default, or send `{field}`.",
    ),
    Meaning(
        "body_field_not_sent", GOT_422,
        (Given(Scope.HANDLER, MODEL, "declared"),
         Given(PY, IS_SCHEMA + r"\w*", "schema"),
         Given(Scope.SAME_CLASS, r"^[ \t]+(?P<field>(?!model_config)\w+): [^=\n]+$", note="requires `{field}`"),
         Unless(Scope.SAME_FILE, "alias"), Unless(Scope.FUNCTIONS, f"{Q}{{field}}{Q}"),
         At(Scope.FUNCTIONS, SENDS + r"(?P<at>json)=\{(?![^}]{0,400}\*\*)")),
        "the request leaves out `{field}`",
        "`{model}` requires `{field}` at {other}, but the JSON at {place} has no such key, so FastAPI answers 422.",
        "Send `{field}`, or give the field a default.", is_settled=False,
    ),
    Meaning(
        "query_parameter_not_sent", GOT_422,
        (At(Scope.HANDLER, rf"(?:^[ \t]+|[(,] ?)(?P<at>(?P<name>(?!x_)\w+)){SCALAR}"),
         Unless(Scope.SAME_FUNCTION, r"\{{name}[:}]"), Unless(PY, r"prefix=.*\{{name}\}"),
         Unless(Scope.FUNCTIONS, rf"[?&]{{name}}=|{Q}{{name}}{Q}:|params=\w")),
        "the query parameter `{name}` is required",
        "`{name}` at {place} has no default and is not in the path, so a request without `?{name}=` gets 422.",
        "Give `{name}` a default, or send it in the query string.",
    ),
    Meaning(
        "method_not_served", GOT_405,
        (Given(Scope.FUNCTIONS, REQUEST, note="sends `{method:upper} {url}`"),
         Unless(Scope.HANDLER, r"@\w+\.{method}\("), At(Scope.HANDLER, rf"@\w+\.(?P<at>(?P<served>{VERB}))\(")),
        "`{url}` does not accept {method:upper}",
        "{other} sends {method:upper}, but the route at {place} is declared for {served:upper}, so the answer is 405.",
        "Declare the route with `.{method}(...)`, or send {served:upper}.",
    ),
    Meaning(
        "prefix_given_twice", GOT_404,
        (Given(PY, rf"\bAPIRouter\({ARGS}prefix={Q}(?P<prefix>/[\w/-]+){Q}", note="sets the prefix `{prefix}`"),
         Given(Scope.FUNCTIONS, rf"{Q}[\w/-]*{{prefix}}\b", "request"),
         At(PY, rf"\.include_router\({ARGS}(?P<at>prefix={Q}[\w/-]*{{prefix}}{Q})")),
        "the prefix `{prefix}` is applied twice",
        "The router at {other} already has the prefix `{prefix}`, and {place} adds it again, so its routes have "
        "`{prefix}{prefix}` in their paths.",
        "Keep the prefix in only one of the two places.",
    ),
    Meaning(
        "prefix_repeated_in_route", GOT_404,
        (Given(PY, rf"(?P<router>\w+) = APIRouter\({ARGS}prefix={Q}(?P<prefix>/[\w/-]+){Q}", note="sets the prefix"),
         At(Scope.SAME_FILE, rf"@{{router}}\.{VERB}\(\s*{Q}(?P<at>{{prefix}})[/\"']"),
         Given(Scope.FUNCTIONS, rf"{Q}[\w/-]*{{prefix}}\b", "request")),
        "the prefix `{prefix}` is applied twice",
        "The router at {other} adds `{prefix}`, and the path at {place} repeats it, so the route is under "
        "`{prefix}{prefix}`.",
        "Take `{prefix}` out of the route's path.", write="",
    ),
    Meaning(
        "router_not_included", GOT_404,
        (Given(Scope.HANDLER, rf"@(?P<router>\w+)\.{VERB}\(", "route"),
         Given(Scope.SAME_FILE, r"^{router} = APIRouter\(", note="makes the router"),
         Unless(PY, r"include_router\(\s*{router}\b"),
         Given(Scope.FUNCTIONS, rf"{CLIENT}{VERB}\(\s*f?{Q}(?:/api)?(?:/v\d)?/(?P<word>[a-z]{{3,}}?)s?\b", "request"),
         Unless(PY, r"include_router\(.*{word}|\bfor .*\n.*include_router\("),
         At(PY, r"\b(?P<app>\w+) = FastAPI\(")),
        "the router is never included",
        "The route at {route} belongs to the router made at {other}, and no `include_router` call for the app at "
        "{place} names it.",
        "Pass it to `{app}.include_router(...)`.",
    ),
    Meaning(
        "flask_style_path", GOT_404,
        (Given(Scope.FUNCTIONS, REQUEST),
         At(PY, rf"@\w+\.{{method}}\(\s*{Q}[^\"'\n]*/(?P<at>(?P<hole><(?:\w+:)?\w+>|:\w+))"), Unless(PY, r"\bFlask\(")),
        "`{hole}` is not a path parameter in FastAPI",
        "FastAPI marks path parameters with braces, so `{hole}` at {place} is matched as literal text.",
        "Write the parameter's name in braces.",
    ),
    Meaning(
        "exception_returned",
        r"\bassert 20[01] == [45]\d\d|: 20[01] != [45]\d\d|'input': HTTPException|HTTPException\(",
        (At(Scope.HANDLER, r"\b(?P<at>return) (?:\w+\.)?HTTPException\("),),
        "`HTTPException` is returned, not raised",
        "{place} returns the exception, so FastAPI treats it as the response's data and ignores its status.",
        "Write `raise`.", write="raise",
    ),
    Meaning(
        "exception_not_raised",
        r"\bassert 20[014] == [45]\d\d|: 20[014] != [45]\d\d|ResponseValidationError|'NoneType'",
        (At(Scope.REACHED, r":\n[ \t]+(?P<at>HTTPException)\("),),
        "`HTTPException` is never raised",
        "{place} builds the exception without `raise`, so the request carries on.",
        "Write `raise HTTPException(...)`.", write="raise HTTPException",
    ),
    Meaning(
        "status_returned_in_tuple", r"(?:\bassert 200 ==|: 200 !=) (?P<status>[2-5]\d\d)",
        (At(Scope.HANDLER, r"\breturn .*, {status}$"), Given(Scope.SAME_FILE, r"^(?:from|import) fastapi")),
        "a returned tuple does not set the status",
        "FastAPI sends the tuple at {place} as a JSON list, with status 200.",
        "Return `JSONResponse(..., status_code={status})`, or raise `HTTPException` for an error.",
    ),
    Meaning(
        "status_code_not_declared", r"(?:\bassert 200 ==|: 200 !=) (?P<status>20[124])",
        (At(Scope.HANDLER, rf"@\w+\.(?:post|put|patch|delete)\((?!{ARGS}status_code)"),
         Unless(Scope.SAME_FUNCTION, "status_code ?= ?(?:status.HTTP_)?2"), Given(Scope.SAME_FILE, "^from fastapi")),
        "the route answers 200, not {status}",
        "The route at {place} sets no `status_code`, so a successful request gets the default 200.",
        "Add `status_code={status}` to the decorator.",
    ),
    # Responses.
    Meaning(
        "none_returned", BAD_RESPONSE + r"'loc': \('response',\), .*'input': None",
        (Given(Scope.HANDLER, RESPONSE_MODEL, note="promises `{model}`"), Unless(Scope.HANDLER, r"404"),
         At(Scope.HANDLER, r"\breturn (?:.*\.(?:get|first|scalar|\w*one_or_none)\(.*|[\w.]*(?:get|find).*|\w+$)")),
        "the handler returns None in place of `{model}`",
        "The route promises `{model}` at {other}, but the value returned at {place} is None, which fails the "
        "response validation.",
        "Check for None first, and raise `HTTPException(status_code=404)`.",
    ),
    Meaning(
        "nothing_returned", BAD_RESPONSE + r"'loc': \('response',\), .*'input': None",
        (Given(Scope.HANDLER, RESPONSE_MODEL, note="promises `{model}`"), Unless(Scope.SAME_FUNCTION, r"\breturn\b"),
         At(Scope.SAME_FUNCTION, r"(?P<at>\S.*)\s*\Z")),
        "the handler returns nothing",
        "The route promises `{model}` at {other}, but the handler ends at {place} without a `return`, so the response "
        "is None.",
        "Return the object.",
    ),
    Meaning(
        "list_for_one_model", BAD_RESPONSE + r"'loc': \('response',[^)]*\), 'msg': '[^']*', 'input': \[",
        (At(Scope.HANDLER, r"(?:response_model=|\) -> )(?P<at>(?P<model>(?:\w+\.)?[A-Z]\w+))(?![\w\[])"),
         Given(Scope.SAME_FUNCTION, r"\breturn (?:\[|list\(|sorted\(|.*\.all\(\)|[\w.]*(?:list_|s\(|s$))")),
        "the response model is one `{model}`, but a list is returned",
        "{place} declares a single `{model}`, but {other} returns a list.",
        "Declare `list[{model}]`.", write="list[{model}]",
    ),
    Meaning(
        "one_for_list_model", BAD_RESPONSE + r"'list_type', 'loc': \('response',\)",
        (At(Scope.HANDLER, r"(?:response_model=|\) -> )(?P<at>[lL]ist\[(?P<model>[\w.]+)\])"),),
        "the response model is a list, but the handler returns something else",
        "{place} declares a list of `{model}`, and the value that the handler returned is not a list.",
        "Declare `{model}`, or return a list.", is_settled=False,
    ),
    Meaning(
        "response_field_missing", BAD_RESPONSE + "'missing" + RESPONSE_FIELD,
        (Given(Scope.HANDLER, RESPONSE_MODEL, "route"), Given(PY, FIELD, note="requires `{field}`"),
         At(Scope.HANDLER, rf"\breturn \{{(?![^}}]{{0,600}}(?:{Q}{{field}}{Q}|\*\*))")),
        "the response lacks `{field}`",
        "The response model `{model}` requires `{field}` at {other}, but the dict returned at {place} has no such key.",
        "Return `{field}` too, or give the field a default.",
    ),
    Meaning(
        "response_field_unknown", BAD_RESPONSE + "'missing" + RESPONSE_FIELD + r"(?!.*'input': \(<)",
        (Given(Scope.HANDLER, RESPONSE_MODEL, note="answers with `{model}`"), At(PY, FIELD)),
        "the returned object has no `{field}`",
        "The response model `{model}` requires `{field}` at {place}, but what the handler at {other} returns has "
        "nothing by that name.",
        "Name the field as the returned object does, or give it a default.", is_settled=False,
    ),
    Meaning(
        "response_field_is_none", BAD_RESPONSE + "_type" + RESPONSE_FIELD + r", 'msg': '[^']*', 'input': None",
        (Given(Scope.HANDLER, RESPONSE_MODEL, note="answers with `{model}`"), At(PY, FIELD),
         Unless(Scope.SAME_CLASS, r"\b{field}: .*(?:None|Optional)")),
        "`{model}.{field}` does not allow None",
        "The response model declares `{field}: {type}` at {place}, but the handler at {other} returned None for it.",
        "Declare it `{type} | None` if it may be empty, or else fill it in before returning.",
    ),
    Meaning(
        "response_field_mistyped", BAD_RESPONSE + "_(?:type|parsing|from_float)" + RESPONSE_FIELD
        + r", 'msg': '[^']*', 'input': (?!None)(?P<value>[^}\n]{1,60})",
        (Given(Scope.HANDLER, RESPONSE_MODEL, note="answers with `{model}`"), At(PY, FIELD)),
        "`{model}.{field}` does not fit the returned value",
        "The response model declares `{field}: {type}` at {place}, but the handler at {other} returned `{value}` "
        "for it.",
        "Declare the type that the data has, or convert the value before returning it.",
    ),
    Meaning(
        "json_response_not_encoded", r"Object of type (?P<type>\w+) is not JSON serializable",
        (At(Scope.FAILING, r"\b(?P<at>JSONResponse)\("), Unless(Scope.FAILING, "jsonable_encoder")),
        "`JSONResponse` cannot encode `{type}` objects",
        "A `JSONResponse` built by hand, as at {place}, skips FastAPI's encoder, so the `{type}` reaches `json.dumps`.",
        "Wrap the content in `jsonable_encoder(...)`, from `fastapi.encoders`.",
    ),
    # Declarations and dependencies.
    Meaning(
        "response_model_not_pydantic", BAD_FIELD,
        (At(Scope.FUNCTIONS, r"(?:response_model=|\) -> )(?:[lL]ist\[)?(?P<at>(?:\w+\.)?{type:last})\b"),
         Given(PY, r"^class {type:last}\b", note="declares `{type:last}`")),
        "`{type:last}` is not a pydantic model",
        "{place} makes `{type:last}` the response model, but the class at {other} is not one that pydantic can "
        "validate.",
        "Name a pydantic schema in `response_model=`.",
    ),
    Meaning(
        "depends_missing", BAD_FIELD,
        (At(PY, rf"\bdef \w+\({ARGS}(?P<at>\b(?P<name>\w+): (?:\w+\.)?{{type:last}}\b)(?! *= *(?:\w+\.)?Depends)"),
         Given(Scope.SAME_FUNCTION, ROUTE, "route")),
        "`{name}` is not declared with `Depends`",
        "`{name}: {type:last}` at {place} has no `Depends`, so FastAPI takes it for request data, and `{type:last}` is "
        "not a pydantic type.",
        "Declare it with `= Depends(...)`, or use a pydantic schema if it is the request's body.",
    ),
    Meaning(
        "dependency_called", r"is not a callable object|object is not callable|must be a callable",
        (At(PY, r"(?:\bDepends\(\s*|dependency_overrides\[[\w.]+\] = )(?P<at>(?P<name>[\w.]+)\(\))"),
         Given(PY, r"^[ \t]*(?:async )?def {name:last}\(", "declared"),
         Unless(Scope.SAME_FUNCTION, r"\breturn (?:lambda|\w+$)")),
        "`{name}` is called, not passed",
        "FastAPI calls a dependency itself, but {place} gives it the result of `{name}()`.",
        "Write `{name}` without the parentheses.", write="{name}",
    ),
    Meaning(
        "dependency_used_directly", r"'(?:async_)?generator' object has no attribute '(?P<member>\w+)'",
        (At(Scope.REACHED, r"\b(?P<name>\w+)(?:: [\w.]+)? ?= ?(?P<at>(?P<provider>\w+)\(\))"),
         Given(PY, r"^(?:async )?def {provider}\(\)" + BODY + r"yield\b", note="yields the value"),
         Given(Scope.FAILING, r"\b{name}\.{member}\b", "use")),
        "`{provider}()` gives a generator",
        "`{provider}` ({other}) yields its value, so calling it at {place} makes `{name}` a generator. Only `Depends` "
        "runs it.",
        "Take `{name}` as a parameter of the route, with the default `Depends({provider})`.",
    ),
    Meaning(
        "depends_outside_route", r"'Depends' object has no attribute '(?P<member>\w+)'",
        (Given(Scope.FAILING, r"\b(?P<name>\w+)\.{member}\b", "use"),
         Given(Scope.FUNCTIONS, PARAMETER + r"{name}\b[^=\n]*= ?Depends\(", note="defaults `{name}` to `Depends`"),
         At(Scope.STACK, r"(?<!def )\b{handler}\(")),
        "`Depends` is not resolved in a direct call",
        "{place} calls `{handler}` directly, so `{name}` keeps its default at {other}, the `Depends` marker. FastAPI "
        "fills it in only when it makes the call.",
        "Pass `{name}` in this call.",
    ),
    Meaning(
        "lifespan_not_run", r"'State' object has no attribute '(?P<name>\w+)'",
        (Given(PY, rf"\.state\.{{name}} = |\byield \{{.*{Q}{{name}}{Q}", note="sets `{name}`"),
         Given(Scope.SAME_FUNCTION, r"\byield\b|startup", "startup"),
         At(PY, r"^(?!.*\bwith\b).*\b(?P<at>TestClient)\(")),
        "the app's startup code never ran",
        "`state.{name}` is set at startup ({other}), but a `TestClient` runs the lifespan only in a `with` block, and "
        "{place} has none.",
        "Write `with TestClient(app) as client:`.",
    ),
    Meaning(
        "module_included_as_router", r"module '(?P<module>[\w.]+)' has no attribute '(?:routes|_\w+|\w*rout\w+)'",
        (At(Scope.FAILING, r"\.include_router\(\s*(?P<at>(?P<name>(?:\w+\.)*{module:last}))\s*[,)]"),
         Given("{module:path}.py", r"^(?P<router>\w+) = APIRouter\(", note="makes the router")),
        "`{name}` is the module, not its router",
        "{place} passes the module `{name}` to `include_router`. Its router is `{router}` at {other}.",
        "Write `{name}.{router}`.", write="{name}.{router}",
    ),
    Meaning(
        "prefix_without_slash", r"A path prefix must start with '/'",
        (At(Scope.FAILING, rf"prefix={Q}(?P<at>(?P<prefix>\w[\w/-]*))"),),
        "a prefix must start with `/`", "The prefix `{prefix}` at {place} has no leading slash.",
        "Write `/{prefix}`.", write="/{prefix}",
    ),
    Meaning(
        "body_with_204", r"Status code (?P<status>204|304) must not have a response body",
        (At(Scope.FUNCTIONS, rf"{ROUTE}(?={ARGS}{{status}}){ARGS}(?:\)\s*(?:async )?def \w+\({ARGS}\) )?"
            r"(?P<at>response_model=(?!None)|-> (?!None|Response)\w)"),),
        "a {status} response cannot have a body",
        "The route answers {status}, which has no body, but {place} declares a response type.",
        "Remove the response type, or answer 200.",
    ),
    Meaning(
        "session_middleware_missing", r"SessionMiddleware must be installed",
        (Unless(PY, r"iddleware\(\s*SessionMiddleware"), At(PY, r"\b(?P<app>\w+) = (?:FastAPI|Starlette)\(")),
        "the app has no `SessionMiddleware`",
        "`request.session` is provided by `SessionMiddleware`, which is never added to the app made at {place}.",
        "Call `{app}.add_middleware(SessionMiddleware, secret_key=...)`.",
    ),
)  # fmt: skip
