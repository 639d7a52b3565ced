"""Errors of Flask, Jinja, FastAPI and the libraries that validate their data."""

GLOSSES = {
    r"Working outside of application context":
        "`current_app`, `g` and extensions such as `db` work only while Flask handles a request or command. In a "
        "script, test or thread, wrap the code in `with app.app_context():`.",
    r"Working outside of request context":
        "`request` and `session` exist only while a view runs, not at import or in another thread. Read the values in "
        "the view and pass them on; in a test, use `app.test_request_context()`.",
    r"Could not build url for endpoint '(?P<name>[\w.]+)'.{0,120}Did you forget to specify values":
        "The route of `{name}` has variable parts, and `url_for` needs a keyword argument of the same name for each. "
        "`None` counts as missing.",
    r"Could not build url for endpoint":
        "`url_for` takes the name of a view function, not a path or a template. A blueprint's views are named "
        "`blueprint.view`, and exist once it is registered.",
    r"The function either returned None or ended without a return":
        "One path through the view returns nothing, most often the one for a GET or an invalid form. The result of "
        "`render_template` or `redirect` has to be returned too.",
    r"overwriting an existing endpoint function: (?P<name>[\w.]+)":
        "Flask names a route after its function, and two are called `{name}`. Rename one; if that is a decorator's "
        "inner function, give it `@functools.wraps`.",
    r"BadRequestKeyError":
        "The view read a field that the request does not have; use `.get(...)` if it is optional. `request.form`, "
        "`.args`, `.files` and `.json` are separate, and an input is sent only if it has a `name`.",
    r"Did not attempt to load JSON data":
        "Flask parses a body as JSON only if the client labels it so. Send it with that `Content-Type`, as `json=` "
        "does, or read a form from `request.form`.",
    r"is not registered with this 'SQLAlchemy' instance":
        "The `db` object in use is not the one that was given this app. Create a single `SQLAlchemy()`, import it "
        "everywhere, and call `db.init_app(app)`.",
    r"object has no attribute '(?P<name>is_active|is_authenticated|get_id)'":
        "Login libraries expect `{name}` on the user object. With Flask-Login, the user class gets it by inheriting "
        "from `UserMixin`.",
    r"TemplateNotFound":
        "Jinja looks the name up below its loader's folder, which in Flask is `templates` beside the application's "
        "module. Give the path from there, with forward slashes.",
    r"UndefinedError: '(?:len|str|int|enumerate|zip)' is undefined":
        "Python's built-in functions do not exist in Jinja. Use filters such as `|length`, `|string` and `|int`, and "
        "`loop.index`, or compute the value in the view.",
    r"UndefinedError: '(?P<name>\w+)' is undefined":
        "The template was not given `{name}`: each place that renders it has to pass it. A variable set in a loop or "
        "block does not outlive it, and imported macros need `with context`.",
    r"UndefinedError: 'dict object' has no attribute '(?P<name>\w+)'":
        'The dict has no key `{name}`; Jinja says "attribute" for both. If it is optional, guard the use with `is '
        "defined`, or use `.get(...)`.",
    r"TypeError: (?:type Undefined |.{0,80}(?:not |'|\.)Undefined\b)":
        "`Undefined` is what Jinja gives for a variable or attribute that does not exist, and it fails only when it "
        "is computed with. Check the name and what the view passes, or add `|default(...)`.",
    r"No filter named '(?P<name>\w+)'":
        "Jinja has no built-in `{name}`, and passing a function to the template does not make it a filter. Register "
        "it in `env.filters`, or with `@app.template_filter`, before rendering.",
    r"expected token ':', got '\}'":
        "Usually `{{ ... }}` was written inside another tag, where braces start a dict. Inside a tag, use the "
        "variable's bare name.",
    r"expected token 'end of print statement', got ':'":
        "Jinja has neither Python's `:.2f` nor Django's `filter:argument`. Filters take parentheses, as in "
        '`"%.2f"|format(x)`.',
    r"Invalid args for response field":
        "FastAPI builds a schema from each annotation of a route, and this type is not one that Pydantic knows. Use a "
        "Pydantic model for bodies and responses, and `Depends(...)` for sessions and services.",
    r"ResponseValidationError":
        "What the route returned does not fit its `response_model` or return annotation, so the fault is the "
        "server's. `loc` names the field; an `input` of `None` means that nothing was there.",
    r"'Depends' object has no attribute":
        "FastAPI fills `Depends(...)` in only when it calls the function itself, and this one was called directly. "
        "Pass the value as an argument, or make the function a dependency too.",
    r"<(?:async_)?(?:generator|coroutine) object .{1,100} is not a callable object":
        "The result of a call stands where the function is wanted. With FastAPI, write `Depends(get_db)` and not "
        "`Depends(get_db())`.",
    r"'State' object has no attribute '(?P<name>\w+)'":
        "Usually nothing has set `state.{name}` yet. If the lifespan handler sets it, a test runs that only inside "
        "`with TestClient(app) as client`.",
    r"Status code 204 must not have a response body":
        "FastAPI takes the return annotation or `response_model` as a body, which a 204 cannot have. Annotate the "
        "route `-> None`, or use status 200.",
    r"Cannot add middleware after an application has started":
        "The middleware stack is built at the first event, which is startup itself. Call `add_middleware` right after "
        "creating the app, not in a lifespan handler.",
    r"`(?P<name>\w+)` is not fully defined; you should define `(?P<type>\w+)`":
        "An annotation of `{name}` refers to `{type}`, which Pydantic could not find at run time. Import it for real, "
        "not under `TYPE_CHECKING`, and then call `{name}.model_rebuild()`.",
    r"Unable to generate pydantic-core schema for":
        "A field has a type that Pydantic cannot validate, such as an ORM model or a plain class. Describe it with a "
        "`BaseModel`; `arbitrary_types_allowed` checks only the instance's class.",
    r"BaseModel\.__init__\(\) takes 1 positional argument":
        "A Pydantic model takes its fields by keyword only. Name them, or pass a dict to `model_validate`.",
    r"'[\w.]*ValidationInfo' object":
        "In Pydantic 2 a validator's extra argument is not the dict of values. The fields validated so far are in "
        "`info.data`.",
    r"1 validation error for .{0,200}type=model_type, input_value=(?:<|\w+\()":
        "Pydantic was given an object of another class, and does not read attributes unless told to. Set "
        "`from_attributes=True` in `model_config`, or pass a dict.",
    r"1 validation error for .{0,200}type=model_type, input_value=b?'[{\[]":
        "The input is JSON text that has not been parsed. Use `model_validate_json`.",
    r"1 validation error for .{0,100}type=missing,":
        "The input has no key for this field, under its alias if it has one. In Pydantic 2 even an `Optional` field "
        "is required unless it has a default, such as `= None`.",
    r"1 validation error for .{0,100}type=extra_forbidden":
        "The input has a key that the model does not declare, and settings classes forbid those by default, in `.env` "
        'too. Declare the field, or set `extra="ignore"`.',
    r"1 validation error for .{0,100}type=\w+_type, input_value=None,":
        "The field was given `None`, which its type does not allow; a default applies only when the key is absent. "
        "Annotate it with `| None`, or leave the key out.",
    r"type=string_type, input_value=[-\d.]+,":
        "Pydantic 2 does not turn numbers into strings. Convert the value, correct the field's type, or set "
        "`coerce_numbers_to_str=True`.",
    r'error parsing value for field "(?P<name>\w+)" from source':
        '`{name}` is a list, dict or model, so its environment variable is read as JSON. Write it as `["a", "b"]`, '
        "not as `a,b`.",
    r"'_schema': \['Invalid input type":
        "marshmallow expected a dict and got something else, usually a list or unparsed JSON text. A list needs "
        "`many=True`, and text needs `loads`.",
    r"is not a valid validator because it is a class":
        "WTForms takes validator objects, so each needs its parentheses: `DataRequired()`.",
}  # fmt: skip
