"""psycopg 2 and 3."""

from tracewhy.knowledge.libraries.sqlite3 import VALUES
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import PY, Q

NOT_A_SEQUENCE = (
    r"query parameters should be a sequence or a mapping|not all arguments converted during string formatting"
    r"|'\w+' object does not support indexing|object of type '\w+' has no len"
)
RUNS = r"\.(?:execute|executemany|mogrify)\("

LANGUAGE = "python"
PACKAGES = ("psycopg", "psycopg2")
MEANINGS = (
    Meaning(
        "question_mark_placeholder",
        r"the query has 0 placeholders but|psycopg2\.errors\.SyntaxError|" + NOT_A_SEQUENCE,
        (Given(Scope.FAILING, RUNS, "use"), At(Scope.FUNCTIONS, r"(?:[=<>(,]|LIKE) ?(?P<at>\?)(?=[\s,)\"';])")),
        "psycopg's placeholder is `%s`",
        "The SQL at {place} marks a value with `?`, as sqlite3 does, and psycopg does not take that for a placeholder.",
        "Write `%s` for each value.",
    ),
    Meaning(
        "tuple_without_comma", NOT_A_SEQUENCE,
        (At(Scope.STACK, VALUES + r"(?P<at>\((?P<value>(?:[^(),\n]|\([^()\n]*\)){1,80})\))\s*,?\s*\)"),),
        "`({value})` is not a tuple",
        "Without a comma, `({value})` at {place} is just the value, but psycopg needs a sequence of parameters.",
        "Write `({value},)`.", write="({value},)",
    ),
    Meaning(
        "value_not_in_tuple", NOT_A_SEQUENCE,
        (At(Scope.FAILING, VALUES + r"(?P<at>(?P<value>(?!\w*(?:params|args|values|row)\b)[\w.]+))\s*,?\s*\)"),),
        "`{value}` is passed as the whole sequence of parameters",
        "The second argument of `execute` holds one item per placeholder, but {place} passes `{value}` by itself.",
        "If it is a single value, write `({value},)`.", is_settled=False,
    ),
    Meaning(
        "percent_not_doubled",
        r"are allowed as placeholders|incomplete placeholder|IndexError: (?:tuple|list) index out",
        (Given(Scope.FAILING, RUNS, "use"),
         At(Scope.FUNCTIONS, r"LIKE (?P<at>(?P<text>'(?![^'\n]*%%)[^'\n]*%[^'\n]*'))")),
        "a literal `%` is read as a placeholder",
        "In a query with parameters every `%` starts a placeholder, including the one in `{text}` at {place}.",
        "Pass the whole pattern as a parameter, or write each literal `%` as `%%`.",
    ),
    Meaning(
        "dict_not_adapted", r"can(?:'t|not) adapt type 'dict'", (At(Scope.FAILING, RUNS),),
        "a dict cannot be sent as it is",
        "One of the parameters at {place} is a dict, and psycopg does not convert a dict to JSON by itself.",
        "Wrap it in `Json(...)`, from `psycopg.types.json` or `psycopg2.extras`.",
    ),
    Meaning(
        "in_with_placeholder", r'syntax error at or near "(?:\$\d+|ARRAY)"',
        (Given(Scope.FAILING, RUNS, "use"),
         At(Scope.FUNCTIONS, r"(?<!NOT )\b(?P<at>(?i:in) (?P<hole>%(?:\(\w+\))?s))")),
        "`IN` cannot take a list as one parameter",
        "psycopg sends the collection for `{hole}` at {place} as a single value, but `IN` needs a list in parentheses.",
        "Write `= ANY({hole})`, and pass a list.",
    ),
    Meaning(
        "rollback_missing", r"current transaction is aborted, commands ignored",
        (At(Scope.REACHED, RUNS + r".*\n(?:.*\n){0,10}?[ \t]*(?P<at>except\b.*:)"),
         Unless(Scope.SAME_FUNCTION, r"\.rollback\(|\.transaction\(|begin_nested\(")),
        "the transaction is not rolled back after an error",
        "{place} catches a failed statement without `rollback()`, and PostgreSQL refuses every later statement of "
        "that transaction.",
        "Call the connection's `rollback()` in that `except` block.",
    ),
    Meaning(
        "returning_missing", r"no results to fetch|the last operation didn't produce (?:a result|records)",
        (Given(Scope.FAILING, r"\.fetch\w+\(", "use"), Unless(Scope.SAME_FUNCTION, r"(?i:\breturning\b)"),
         At(Scope.SAME_FUNCTION, r"\b(?P<verb>INSERT|UPDATE|DELETE)\b")),
        "the {verb} returns no rows",
        "{use} fetches a result, but the {verb} at {place} has no `RETURNING` clause.",
        "End the statement with `RETURNING` and the columns that you need.",
    ),
    Meaning(
        "rows_are_tuples", r"tuple indices must be integers or slices, not str",
        (Unless(PY, r"\b(?:row|cursor)_factory\b"), Given(Scope.REACHED, r"\.fetch(?:one|all|many)\(", "query"),
         Given(Scope.FAILING, rf"\[{Q}", note="reads a row by column name"), At(PY, r"\bpsycopg2?\.connect\(")),
        "rows are plain tuples",
        "The connection opened at {place} returns tuples, but {other} reads a row by column name.",
        "Connect with `row_factory=dict_row` in psycopg 3, or `cursor_factory=RealDictCursor` in psycopg2.",
    ),
    Meaning(
        "url_names_driver", r'missing "=" after "postgresql\+(?P<driver>\w+)://',
        (At(Scope.FAILING, r"\.connect\("),),
        "psycopg does not take a SQLAlchemy URL",
        "The URL passed at {place} starts with `postgresql+{driver}://`, a form that only SQLAlchemy reads.",
        "Start the URL with `postgresql://`.",
    ),
)  # fmt: skip
