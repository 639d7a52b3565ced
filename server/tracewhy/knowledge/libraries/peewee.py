"""peewee."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Meaning, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, REACHED, SAME_FUNCTION

LANGUAGE = "python"
PACKAGES = ("peewee", "playhouse")

_WHERE = r"\.(?:where|get|get_or_none|having)\("
_COLUMN = r"[A-Z]\w*\.\w+"
MEANINGS = (
    Meaning("no_row_for_get", r"\b(?P<model>\w+)DoesNotExist: <Model: ",
        (At(FAILING, r"\.(?P<at>get|get_by_id)\("), Unless(SAME_FUNCTION, r"except .*DoesNotExist")),
        "no `{model}` matches", "`{at}` at {place} raises when no row matches.",
        "If the row may be absent, use `get_or_none` and handle None.", is_settled=False),
    Meaning("get_or_create_pair", r"'tuple' object has no attribute|type 'tuple' is not supported",
        (At(PATH, r"^[ \t]*(?P<at>\w+) = \w+\.get_or_create\(" + ARGS + r"\)$"),),
        "`get_or_create` returns a pair",
        "`get_or_create` returns `(object, created)`, so `{at}` at {place} is a tuple.", "Write `{at}, _ = ...`.",
        write="{at}, _"),
    Meaning("python_operator_in_query", FAILED_CHECK,
        (At(REACHED, _WHERE + ARGS + _COLUMN + r"[^\n]{0,80}?\s(?P<at>(?P<word>and|or))\s+\(?" + _COLUMN),),
        "Python's `{word}` drops one of the conditions",
        "`{word}` at {place} gives just one of its two sides, so only that one reaches the SQL.",
        "Write `&` for `and` and `|` for `or`, with each comparison in parentheses."),
    Meaning("conditions_without_parentheses", FAILED_CHECK,
        (At(REACHED, _WHERE + r"\s*" + _COLUMN + r" (?:[<>]=?|[=!]=) [\w.\"']+ (?P<at>(?P<sign>[&|])) "),),
        "`{sign}` binds more tightly than a comparison",
        "At {place}, Python applies `{sign}` to its neighbours before it compares anything.",
        "Put each comparison in parentheses."),
    Meaning("python_test_in_query", FAILED_CHECK,
        (At(REACHED, _WHERE + ARGS + rf"(?P<at>(?P<column>{_COLUMN}) (?P<word>is|in|not in)\b)"),),
        "Python's `{word}` cannot build SQL",
        "`{word}` at {place} gives a plain True or False at once, so the query does not test `{column}`.",
        "Use the field's `is_null()`, `in_(...)` or `not_in(...)`."),
    Meaning("query_not_executed", FAILED_CHECK,
        (At(REACHED, rf"^[ \t]*(?P<at>(?P<query>[A-Z]\w*\.(?P<verb>update|delete|insert|insert_many)\({ARGS}\)(?:"
            rf"\.where\({ARGS}\))?))$(?!\s*[.)])"),
         Unless(SAME_FUNCTION, r"\bsqlalchemy\b|session")),
        "the `{verb}` query is never run",
        "{place} only builds the query, and peewee runs it when `execute()` is called.", "Add `.execute()`.",
        write="{query}.execute()"),
)  # fmt: skip
