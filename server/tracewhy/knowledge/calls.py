"""What the built-in functions and methods of Python and JavaScript take and give, by their names."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


def _by_name(table: dict[T, str]) -> dict[str, T]:
    return {name: value for value, names in table.items() for name in names.split()}


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


RESULT_TYPES = _by_name({
    "str": "str repr input join format decode strip lower upper getenv read_text",
    "bytes": "bytes encode check_output read_bytes",
    "list": "list sorted split splitlines readlines findall", "int": "int len",
    "dict_keys": "keys", "dict_values": "values", "dict_items": "items",
})  # fmt: skip
NULL_WHEN_ABSENT = _words(
    "match search fullmatch getenv which fetchone first scalar one_or_none scalar_one_or_none get_or_none find_one"
    " select_one querySelector getElementById getItem findOne findById findByPk findUnique findFirst"
)
NULL_BY_DEFAULT = ("getattr", "next", "pop", "get")  # when their last argument, the default, is null
ALWAYS_NULL = frozenset({"sort", "reverse", "append", "extend", "update", "insert", "shuffle", "print"})  # in Python

ADDS_ONE_ITEM = ("append", "add", "insert", "setdefault", "push", "put")
MUTATORS = (*ADDS_ONE_ITEM, "extend", "update", "pop", "remove", "clear", "discard")
COPIES = frozenset({"copy", "deepcopy", "cast", "dict", "structuredClone", "resolve", "freeze"})
KEEPS_LENGTH = ("sorted", "list", "tuple", "slice", "sort", "toSorted")
KEEPS_ITEMS = frozenset({*KEEPS_LENGTH, "set", "reversed", "iter", "values", "filter", "chain", "all"})
# Which parameter of a callback gets each item.
CALLS_BACK_WITH_ITEMS = _by_name({0: "map flatMap forEach filter find findLast findIndex some every sort", 1: "reduce"})
TAKES_A_CALLBACK = frozenset({*CALLS_BACK_WITH_ITEMS, "apply", "partial", "defaultdict"})
RUNS_A_COROUTINE = _words("run run_until_complete gather create_task ensure_future wait wait_for")
RUNS_A_FUNCTION = ("pipe", "to_thread", "run_in_threadpool", "run_sync")  # they return that function's result

# On a value of unknown type, these names far more often mean the language's own containers than project code.
COMMON_METHODS = frozenset(
    {name for kind in (str, bytes, list, dict, set) for name in dir(kind)}
    | {"read", "write", "close", "group", "match", "search", "sub", "debug", "info", "warning", "error", "exception"}
    | {"push", "map", "filter", "forEach", "then", "put", "size", "equals", "toString", "String", "Error", "length"}
)
# Calls and subscripts that always return a string, even when it holds a number.
GIVES_TEXT = (
    r"input\(|(?:os\.)?(?:getenv\(|environ\b)|(?:sys\.)?argv\[|request\.(?:args|form|GET|POST)\b(?!.*type=)"
    r"|form(?:\[|\.get\()(?!.*type=)"
)

# What holds a response's content, and the calls that give the same fields in another form.
RESPONSE_BODIES = ("json", "data", "body", "context")
PACKS_A_RECORD = _words(
    "json get_json send jsonify loads dumps parse stringify asdict model_dump model_validate to_dict dump render"
)
ORDERS = _words("sorted sort toSorted order_by orderBy sort_values argsort nlargest nsmallest")

HTTP_METHODS = ("get", "post", "put", "patch", "delete")
DECLARES_ROUTE = (
    *HTTP_METHODS,
    "route",
    "api_route",
    "path",
    "re_path",
    "register",
    "add_url_rule",
    "add_route",
    "all",
)
# By package, the calls that change nothing and only return a new value.
RETURNS_A_COPY = {
    "": "sorted strip lstrip rstrip lower upper title replace removeprefix removesuffix _replace astimezone quantize"
    " trim toLowerCase toUpperCase toSorted concat filter",
    "pandas": "rename drop dropna drop_duplicates fillna astype assign merge join set_index reset_index sort_values"
    " sort_index to_datetime to_numeric query clip",
    "numpy": "reshape astype flatten ravel squeeze transpose",
    "django": "exclude order_by annotate select_related distinct",
    "sqlalchemy": "where filter_by order_by limit offset options",
}

# These names are also in `RETURNS_A_COPY`. With at most one plain argument they are usually other methods, which have
# a side effect: they move a file, store a row or wait for a thread.
ACTS_ON_ONE_ARGUMENT = frozenset({"replace", "rename", "merge", "join"})
# Called for what they do, so a function may well end with one.
CALLED_FOR_EFFECT = _words(
    "print log info debug warn warning error commit close save append push add write update sort extend refresh forEach"
)
RETURNS_AN_ITERATOR = _words("map filter zip iter enumerate reversed reader DictReader finditer iterdir rglob chain")
READS_TO_THE_END = frozenset({"list", "tuple", "set", "sum", "sorted", "max", "min", "join", "dict", "Counter"})
# Methods whose return value a framework uses, keyed by a pattern for the name of the base class.
# `HOOK_DECORATORS` lists the decorators that mark such a function.
HOOKS = {
    r"(?<!Flask)Form$": r"clean_\w+",
    r"Serializer$": r"validate(?:_\w+)?|to_(?:representation|internal_value)|create|update|get_\w+",
    r"(?:API|Template|List|Detail|Create|Update|Delete|Form|Method|^|\.)View(?:Set)?$|ViewSet$": (
        r"get_(?:queryset|context_data|object|success_url|serializer_class|form\w*)|form_(?:in)?valid|dispatch"
    ),
    r"Model$": r"get_absolute_url",
    r"Field$": r"to_python",
    r"Manager$": r"get_queryset",
    r"BaseEstimator$|TransformerMixin$": r"fit|transform|predict",
    r"JSONEncoder$": r"default",
}
HOOK_DECORATORS = _words(
    "validator field_validator model_validator root_validator field_serializer computed_field validates pre_load"
    " post_load pre_dump post_dump property cached_property hybrid_property fixture user_loader after_request"
    " middleware context_processor template_filter filter simple_tag"
)
# Methods that Python or a framework calls by name, so that a slip in the name raises nothing.
CALLED_BY_NAME = _words(
    "__init__ __post_init__ __repr__ __str__ __eq__ __hash__ __len__ __iter__ __next__ __enter__ __exit__ __contains__"
    " __getitem__ __call__ setUp tearDown setUpClass setUpTestData setup_method get_queryset get_context_data"
    " get_absolute_url get_serializer_class get_permissions perform_create form_valid has_permission"
    " has_object_permission to_representation constructor componentDidMount componentDidUpdate"
)
TEMPLATE_ENDINGS = {
    "DetailView": "_detail.html", "ListView": "_list.html", "CreateView": "_form.html", "UpdateView": "_form.html",
}  # fmt: skip

_PAIRS = (
    ("min", "max"), ("any", "all"), ("floor", "ceil"), ("startswith", "endswith"), ("lstrip", "rstrip"),
    ("lower", "upper"), ("find", "rfind"), ("split", "rsplit"), ("append", "extend"), ("keys", "values"),
    ("nlargest", "nsmallest"), ("idxmin", "idxmax"), ("argmin", "argmax"), ("head", "tail"), ("first", "last"),
    ("filter", "exclude"), ("asc", "desc"), ("sum", "mean"), ("break", "continue"),
)  # fmt: skip
OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}  # one is easily written for the other
