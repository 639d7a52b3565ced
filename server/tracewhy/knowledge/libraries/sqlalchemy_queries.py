"""SQLAlchemy's statements, and the rows that they return."""

from tracewhy.knowledge.libraries.sqlalchemy import BODY, COLUMN, RELATION
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, PY, REACHED, SAME_FUNCTION, Q

KEEPS_VALUES = Unless(PY, rf"expire_on_commit{Q}? *[=:] *False")
LOADS = r"\b(?:select|query|get)\(\s*(?:\w+\.)?{model}\b"
ONE = r"\.(?P<at>(?P<method>one|scalar_one)(?P<or_none>_or_none)?)\(\)"
ROWS = rf"\.(?P<at>execute)\((?!\s*(?:text\(|{Q})){ARGS}\)(?!\)?\s*\.(?:scalar|unique|mappings))"
FILTERS = r"\.(?:where|filter|having)\("
ATTRIBUTE = r"(?<![\w.])(?:models\.)?[A-Z][a-z]\w*\.[a-z]\w*"

LANGUAGE = "python"
PACKAGES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
MEANINGS = (
    # Reading rows.
    Meaning(
        "lazy_load_after_close",
        r"Parent instance <(?P<model>\w+) at \w+> is not bound to a Session; lazy load operation of attribute "
        r"'(?P<name>\w+)'",
        (At(Scope.REACHED, LOADS), Unless(Scope.SAME_FUNCTION, r"load\(\s*(?:\w+\.)?{model}\.{name}\b")),
        "`{model}.{name}` is read after its session has closed",
        "The query at {place} does not load `{name}`, and the lazy load fails once the `{model}` is detached from its "
        "session.",
        "Load it with the query, by `selectinload({model}.{name})`, or read it while the session is open.",
    ),
    Meaning(
        "expired_after_commit", r"Instance <(?P<model>\w+) at \w+> is not bound to a Session; attribute refresh",
        (KEEPS_VALUES, At(Scope.REACHED, r"\b(?P<session>[\w.]{1,40})\.commit\(\)"),
         Given(Scope.SAME_FUNCTION, r"\b{model}\b"), Unless(Scope.SAME_FUNCTION, r"\.refresh\(")),
        "the `{model}` is read after its session has closed",
        "`commit()` at {place} expires the attributes of the `{model}`, and they cannot be reloaded once it is "
        "detached from the session.",
        "Call `{session}.refresh(...)` on it after the commit, or make the session with `expire_on_commit=False`.",
    ),
    Meaning(
        "async_lazy_load", r"greenlet_spawn has not been called",
        (Given(Scope.FAILING, r"\w\.(?P<name>\w+)\b(?!\()", "use"),
         Given(PY, rf"^class (?P<model>\w+)\({BODY}(?P<at>{{name}}){RELATION}(?!{ARGS}lazy={Q}(?:selectin|joined))",
               note="declares the lazy relationship `{name}`"),
         At(Scope.REACHED, LOADS), Unless(Scope.SAME_FUNCTION, r"load\(\s*(?:\w+\.)?{model}\.{name}\b")),
        "`{model}.{name}` is loaded lazily in an async session",
        "The query at {place} does not load `{name}`, so reading it at {use} needs a query that cannot be awaited.",
        "Load it with the query, by `selectinload({model}.{name})`.",
    ),
    Meaning(
        "async_lazy_load_in_response",
        r"'loc': \('response', (?:\d+, )?'(?P<name>\w+)'\), 'msg': .{0,99}MissingGreenlet",
        (Given(PY, rf"^class (?P<model>\w+)\({BODY}(?P<at>{{name}}){RELATION}", note="declares `{name}`"),
         At(Scope.REACHED, LOADS), Unless(Scope.SAME_FUNCTION, r"load\(\s*(?:\w+\.)?{model}\.{name}\b")),
        "`{model}.{name}` is loaded lazily in an async session",
        "The response model reads `{name}`, which the query at {place} does not load, and a lazy load cannot be "
        "awaited.",
        "Load it with the query, by `selectinload({model}.{name})`.",
    ),
    Meaning(
        "async_expired_after_commit", r"greenlet_spawn has not been called",
        (KEEPS_VALUES, Given(Scope.REACHED, r"await [\w.]+\.commit\(\)(?!\s*await [\w.]+\.refresh)", note="commits"),
         At(PY, r"\b(?:async_sessionmaker|AsyncSession)\(|\bclass_=AsyncSession")),
        "attributes expire on commit in an async session",
        "The session made at {place} expires its objects when {other} commits, and reading one afterwards needs a "
        "query that cannot be awaited.",
        "Pass `expire_on_commit=False` there.",
    ),
    Meaning(
        "rows_in_place_of_objects",
        r"(?:^AttributeError: |Could not locate column in row for column ')(?P<name>\w+)'?$",
        (Given(PY, rf"^class (?P<model>\w+)\({BODY}{{name}}(?:: Mapped|{COLUMN}|{RELATION})", "declared"),
         At(Scope.REACHED, ROWS), Given(Scope.SAME_FUNCTION, r"\bselect\(\s*(?:\w+\.)?{model}\s*\)"),
         Unless(Scope.SAME_FUNCTION, r"\.scalar")),
        "`execute` returns rows, not `{model}` objects",
        "`execute` at {place} gives `Row` tuples that each hold one `{model}`, and a row has no attribute `{name}`.",
        "Call `scalars` in place of `execute`.", write="scalars",
    ),
    Meaning("rows_given_to_schema", r"(?:'input': |input_value=)\(<[\w.]*?(?P<model>\w+)(?: object|[ .])|input_type=Row"
        r"\b|Object of type Row is not",
        (At(REACHED, ROWS), Given(SAME_FUNCTION, r"\bselect\(\s*(?:\w+\.)?(?P<entity>[A-Z]\w+)\s*\)"),
         Unless(SAME_FUNCTION, r"\.scalar")),
        "`execute` returns rows, not `{entity}` objects",
        "`execute` at {place} gives `Row` tuples that each hold one `{entity}`, and a row does not have the object's "
        "fields.",
        "Call `scalars` in place of `execute`.", write="scalars"),
    Meaning(
        "query_not_run", r"'(?:Base)?Query' object (?:has no attribute '\w+'|is not (?:callable|JSON))"
        r"|type '?Query'? (?:has no len|is not JSON)|Class '[\w.]+\.Query' is not mapped",
        (At(Scope.PATH, r"\A(?![\s\S]*\.(?:first|all|one|get|scalar|count|paginate)\w*\()[\s\S]*?"
            r"(?P<at>\.query(?:\(|\.(?:filter|order_by|join)))"), Given(Scope.FAILING, r"\S", "use")),
        "the query is never run",
        "{place} builds a `Query` without running it, and {use} uses it as if it were the result.",
        "End it with `.first()` for one object, or `.all()` for a list.",
    ),
    Meaning(
        "result_not_fetched",
        r"'(?P<type>Scalar|ChunkedIterator|Cursor)Result' (?:object )?(?:has no|is not subscript)",
        (At(Scope.PATH, r"\A(?![\s\S]*\.(?:first|all|one|fetch|scalar_one|scalar\b)\w*\()[\s\S]*?"
            r"\.(?P<at>(?P<method>execute|scalars))\("), Given(Scope.FAILING, r"\S", "use")),
        "the result is never fetched",
        "`{method}` at {place} gives a `{type}Result`, but {use} uses it as if it were a row or a list.",
        "End it with `.first()` for one row, or `.all()` for a list.",
    ),
    Meaning(
        "no_row_for_one", r"NoResultFound: No row was found", (At(Scope.FAILING, ONE),),
        "`{method}()` found no row",
        "`{method}()` at {place} raises unless exactly one row matches, and this query matched none.",
        "If the row may be absent, call `{method}_or_none()` and handle None; otherwise check the filter.",
        is_settled=False,
    ),
    Meaning(
        "several_rows_for_one", r"MultipleResultsFound: Multiple rows were found", (At(Scope.FAILING, ONE),),
        "`{method}{or_none}()` found several rows",
        "`{method}{or_none}()` at {place} allows at most one row, and the query's filter matches more than one.",
        "Narrow the filter to a unique key, or take `first()` or `all()` if several rows are expected.",
        is_settled=False,
    ),
    Meaning(
        "unique_missing", r"The unique\(\) method must be invoked on this Result",
        (At(Scope.FAILING, r"(?<!unique\(\))\.(?P<at>(?P<method>all|one|one_or_none|scalar_one\w*))\(\)"),),
        "a joined collection needs `unique()`",
        "The query loads a collection by a join, which repeats each parent once per child, and {place} reads the "
        "result without `unique()`.",
        "Write `.unique().{method}()`.", write="unique().{method}",
    ),
    # Building statements.
    Meaning(
        "sql_without_text", r"Not an executable object: [\"']|Textual SQL expression .* should be explicitly declared",
        (At(Scope.FAILING, r"\.(?P<method>execute|scalars?|filter|where)\(\s*"
            r"(?P<at>(?P<sql>f?(?:\"{3}[\s\S]{1,2000}?\"{3}|\".+?\"|'.+?')|[\w.]+))\s*[,)]"),),
        "raw SQL must be wrapped in `text()`",
        "{place} passes a plain string to `{method}`, and SQLAlchemy takes SQL text only as a `text()` construct.",
        "Wrap the string in `text(...)`.", write="text({sql})", needs="from sqlalchemy import text",
    ),
    Meaning(
        "bind_value_missing", r"A value is required for bind parameter '(?P<name>\w+)'",
        (Given(Scope.REACHED, r"(?<![:\w]):{name}\b", note="uses `:{name}`"),
         At(Scope.FAILING, r"\.(?:execute|scalars?)\("), Unless(Scope.FAILING, f"{Q}{{name}}{Q}:")),
        "no value is passed for `:{name}`",
        "The SQL at {other} has the parameter `:{name}`, but the values passed at {place} have no key `{name}`.",
        "Pass the value under the key `{name}`.",
    ),
    Meaning(
        "filter_given_keywords", r"\b(?P<method>filter|where)\(\) got an unexpected keyword argument '(?P<name>\w+)'",
        (At(Scope.FAILING, r"\.(?P<at>{method})\(\s*{name}="), Given(PY, rf"^[ \t]+{{name}}(?:: Mapped|{COLUMN})")),
        "`{method}` takes expressions, not keywords",
        "{place} passes `{name}=` to `{method}`, which takes comparisons. The keyword form is `filter_by`.",
        "Write `filter_by`.", write="filter_by",
    ),
    Meaning(
        "filter_by_given_expression", r"filter_by\(\) takes 1 positional argument but",
        (At(Scope.FAILING, r"\.(?P<at>filter_by)\(\s*\w+\."),),
        "`filter_by` takes keywords, not expressions",
        "{place} passes an expression to `filter_by`, which takes only `column=value`. Expressions go to `filter`.",
        "Write `filter`.", write="filter",
    ),
    Meaning(
        "python_operator_in_query", r"Boolean value of this clause is not defined",
        (At(Scope.FAILING, rf"\.(?:where|filter|having)\({ARGS}\b(?P<at>(?P<word>and|or|not))\b"),),
        "Python's `{word}` cannot build SQL",
        "`{word}` at {place} asks Python for the truth of a SQL expression, which only the database can evaluate.",
        "Use SQLAlchemy's `{word}_(...)`.",
    ),
    Meaning("row_read_by_name", r"tuple indices must be integers or slices, not str",
        (Given(FAILING, rf"\w\[{Q}", "use"),
         At(PATH, rf"\.(?P<at>execute)\(\s*(?:text|select)\({ARGS}\){ARGS}\)(?!\s*\.mappings)")),
        "a row is not a dict", "`execute` at {place} gives `Row` tuples, which {use} indexes by a column's name.",
        "Add `.mappings()` to the result, or read the column as an attribute."),
    Meaning("select_given_a_list", r"expected, got \[.*Did you mean to say select\(",
        (At(FAILING, r"\bselect\((?P<at>\[(?P<columns>[^\[\]]+)\])"),),
        "`select` takes its columns one by one",
        "{place} passes a list to `select`, which SQLAlchemy 2.0 no longer accepts.", "Take the brackets away.",
        write="{columns}"),
    Meaning("python_is_in_query", FAILED_CHECK,
        (At(REACHED, rf"{FILTERS}{ARGS}(?P<at>(?P<column>{ATTRIBUTE}) is (?:(?P<negated>not) )?(?P<value>None|True"
            r"|False))"),),
        "Python's `is` cannot build SQL",
        "`{at}` at {place} is a plain True or False before the query is built, so the rows are not tested.",
        "Write `{column}.is_({value})`, or `is_not` for `is not`."),
    Meaning("python_not_in_query", FAILED_CHECK,
        (At(REACHED, rf"{FILTERS}(?:{ARGS},)?\s*(?P<at>not (?P<column>{ATTRIBUTE}))\s*[,)]"),),
        "Python's `not` cannot build SQL",
        "`{at}` at {place} is a plain False before the query is built, so no row matches.", "Write `~{column}`.",
        write="~{column}"),
    Meaning("condition_dropped", FAILED_CHECK,
        (At(REACHED, rf"{FILTERS}{ARGS}{ATTRIBUTE} [=!]= [^\n,]{{1,80}}?\s(?P<at>(?P<word>and|or))\s+\(?{ATTRIBUTE}"),),
        "Python's `{word}` drops one of the conditions",
        "`{word}` at {place} gives just one of its two sides, so only that one reaches the SQL.",
        "Use SQLAlchemy's `{word}_(...)`."),
)  # fmt: skip
