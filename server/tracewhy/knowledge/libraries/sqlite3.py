"""The standard library's sqlite3."""

from tracewhy.knowledge.meanings import Alike, At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, PY, Q

SQL = "*.sql *.py"
STATEMENT = r"(?:(?:[rf]?(?:\"{3}[\s\S]{1,2000}?\"{3}|\"[^\"\n]+\"|'[^'\n]+')\s*){1,12}|[\w.]+)"
VALUES = rf"\w\(\s*{STATEMENT},\s*"  # a call that runs SQL, up to its second argument; psycopg uses it too
CREATE = r"(?i:create table (?:if not exists )?)[\"`]?"
COLUMNS = CREATE + r"{table}[\"`]?\s*\((?:[^;]{0,1500}?,)?\s*"  # up to the name of a column
INSERT = r"(?i:insert (?:or \w+ )?into) "
BINDINGS = r"Incorrect number of bindings supplied\. The current statement uses "
NO_TABLE = r"^sqlite3\.OperationalError: no such table: (?:main\.)?(?P<table>\w+)"
NO_COLUMN = r"^sqlite3\.OperationalError: (?:no such column: (?:\w+\.)?|table \w+ has no column named )(?P<column>\w+)"
CONNECT = r"\b(?:sqlite3|aiosqlite)\.connect\("
RAW = Unless(PY, r"^(?:from|import) (?:sqlalchemy|flask_sqlalchemy|sqlmodel|django|peewee)\b")

LANGUAGE = "python"
PACKAGES = ("sqlite3", "aiosqlite")
MEANINGS = (
    Meaning(
        "tuple_without_comma", BINDINGS + r"1,|parameters are of unsupported type",
        (At(Scope.STACK, VALUES + r"(?P<at>\((?P<value>(?:[^(),\n]|\([^()\n]*\)){1,80})\))\s*,?\s*\)"),),
        "`({value})` is not a tuple",
        "Without a comma, `({value})` at {place} is just the value, which sqlite3 takes for the whole sequence of "
        "parameters.",
        "Write `({value},)`.", write="({value},)",
    ),
    Meaning(
        "rows_given_to_execute", BINDINGS + r"|type '(?:tuple|dict)' is not supported",
        (At(Scope.FAILING, rf"\.(?P<at>execute)\(\s*{STATEMENT},\s*(?P<rows>\w+)\s*,?\s*\)"),
         Given(Scope.FUNCTIONS, r"\b{rows}(?: = \[\s*[({]|\.append\([({])", note="makes `{rows}` a list of rows")),
        "`execute` takes one row",
        "`{rows}` is a list of rows ({other}), but `execute` at {place} binds its items to the placeholders of "
        "one row.",
        "Write `executemany`.", write="executemany",
    ),
    Meaning(
        "value_not_in_tuple", BINDINGS + r"1,|parameters are of unsupported type",
        (At(Scope.FAILING, VALUES + r"(?P<at>(?P<value>(?!\w*(?:params|args|values|row)\b)[\w.]+))\s*,?\s*\)"),),
        "`{value}` is passed as the whole sequence of parameters",
        "The second argument of `execute` holds one item per placeholder, but {place} passes `{value}` by itself.",
        "If it is a single value, write `({value},)`.", is_settled=False,
    ),
    Meaning(
        "placeholder_quoted", BINDINGS, (At(Scope.FUNCTIONS, r"'%?\?%?'(?!\.join| for| \*)"),),
        "a quoted `?` is not a placeholder",
        "The `?` at {place} stands inside a SQL string, so it is plain text and takes no value.",
        "Write a bare `?`, and put any `%` into the value.",
    ),
    Meaning(
        "placeholders_miscounted", BINDINGS + r"(?P<wanted>\d+), and there are (?P<given>\d+) supplied",
        (At(Scope.FAILING, r"\.execute(?:many)?\("),),
        "the placeholders and the values differ in number",
        "Each `?` takes one value. The statement run at {place} has {wanted}, but the values number {given}.",
        "Pass exactly one value for each `?`.", is_settled=False,
    ),
    Meaning(
        "columns_miscounted", r"OperationalError: (?P<given>\d+) values for (?P<wanted>\d+) columns",
        (At(Scope.FUNCTIONS, INSERT + r"(?P<table>\w+)[\s\"']*\([^)]*\)[\s\"']*(?P<at>(?i:values))"),),
        "the INSERT's columns and values differ in number",
        "The column list of the INSERT into `{table}` has length {wanted}, but its `VALUES` at {place} has {given}.",
        "Give each column one placeholder and one value.",
    ),
    Meaning(
        "columns_not_named",
        r"table (?P<table>\w+) has (?P<wanted>\d+) columns but (?P<given>\d+) values were supplied",
        (At(Scope.REACHED, INSERT + r"{table}\s+(?i:values)"),),
        "the INSERT does not name its columns",
        "Without a column list, the INSERT at {place} must fill all {wanted} columns of `{table}`, and it gives "
        "{given}.",
        "Name the columns: `INSERT INTO {table} (...) VALUES (...)`.",
    ),
    Meaning(
        "percent_placeholder", r'OperationalError: near "%": syntax error',
        (At(Scope.REACHED, r"(?:[=<>(,]|LIKE) ?(?P<at>%(?:\(\w+\))?s)\b"),
         Given(Scope.SAME_FUNCTION, r"\.execute(?:many)?\(", "use")),
        "sqlite3's placeholder is `?`",
        "The SQL at {place} uses the `%s` style of other drivers, which sqlite3 passes to the database as it is.",
        "Write `?` for each value, or `:name` for a named one.",
    ),
    Meaning(
        "value_formatted_into_sql",
        r"^sqlite3\.OperationalError: (?:no such column|near .*syntax error|unrecognized token)",
        (At(Scope.FUNCTIONS, r"\bf[\"'].*\b(?:WHERE|VALUES|SET|AND)\b.*?(?:[=<>] ?|LIKE |VALUES ?\()'?%?"
            r"(?P<at>\{(?P<value>[\w.\[\]]+)\})"), Unless(Scope.SAME_FUNCTION, r"\b{value} = .*\?")),
        "`{value}` is formatted into the SQL",
        "{place} pastes `{value}` into the statement, so SQLite parses its content as SQL.",
        "Write `?` there, and pass `{value}` in the parameters of `execute`.",
    ),
    Meaning(
        "keyword_as_name",
        r'near "(?P<word>(?i:order|group|index|table|values|transaction|references|default|check|to))"',
        (At(SQL,
            r"(?:\b(?:TABLE|EXISTS|INTO|FROM|UPDATE) |[(,]\s*(?={word} +(?:TEXT|INT|REAL|VARCHAR)))(?P<at>{word})\b"),),
        "`{word}` is a SQL keyword", "{place} uses `{word}` as a name, but SQLite reads it as the keyword.",
        "Rename it, or put it in double quotes wherever it is used.",
    ),
    Meaning(
        "trailing_comma", r'near "(?P<word>\)|FROM|WHERE)": syntax error',
        (At(SQL, r"\b(?:CREATE TABLE|SELECT|UPDATE|INSERT INTO) (?:(?!\"{3})[^;\"']){1,1200}?(?P<at>,)\s*{word}"),),
        "a comma too many in the SQL", "The list in the SQL ends with a comma at {place}, just before `{word}`.",
        "Remove the comma.", write="",
    ),
    Meaning(
        "space_missing_in_sql", r"^sqlite3\.OperationalError: (?:near|no such)",
        (At(Scope.FUNCTIONS,
            rf"(?P<at>(?P<before>\b\w+|\*)){Q}\s*\n\s*f?{Q}(?P<after>FROM|WHERE|ORDER|GROUP|JOIN|LEFT|SET"
            r"|AND|LIMIT|VALUES)\b"),),
        "`{before}` and `{after}` run together",
        "Python joins the string at {place} to the next one with nothing between, so the SQL reads `{before}{after}`.",
        "Add a space after `{before}`.", write="{before} ",
    ),
    Meaning(
        "script_given_to_execute", r"You can only execute one statement at a time",
        (At(Scope.FAILING, r"\.(?P<at>execute)\("), Unless(Scope.FAILING, VALUES + r"[\w(\[]")),
        "`execute` runs one statement", "The SQL passed to `execute` at {place} holds several statements.",
        "Write `executescript`.", write="executescript",
    ),
    Meaning(
        "table_misspelt", NO_TABLE,
        (RAW, Unless(SQL, CREATE + r"{table}\b"), Given(SQL, CREATE + r"(?P<real>\w+)", note="creates `{real}`"),
         Alike("{table}", "{real}"), At(Scope.REACHED, r"(?i:from|into|update|join) (?P<at>{table})\b")),
        "no table is named `{table}`", "The SQL at {place} uses `{table}`, but {other} creates `{real}`.",
        "Write `{real}`.", write="{real}",
    ),
    Meaning(
        "memory_database_reopened", NO_TABLE,
        (RAW, Given(SQL, CREATE + r"{table}\b", note="creates `{table}`"),
         At(Scope.REACHED, r"\bdef \w+\(.*\n(?:.*\n){0,8}?.*" + CONNECT + f"(?P<at>{Q}:memory:)")),
        "each `:memory:` connection is a new, empty database",
        "{place} opens a fresh in-memory database on every call, and `{table}` ({other}) was not created in this one.",
        "Create the tables and run the queries on one connection, or use a file.", is_settled=False,
    ),
    Meaning(
        "schema_not_applied", NO_TABLE,
        (RAW, Given(SQL, CREATE + r"{table}\b", note="creates `{table}`"),
         At(Scope.FAILING, r"\.execute(?:many)?\(")),
        "this database has no table `{table}`",
        "The project creates `{table}` at {other}, but that had not run on the database that {place} queries.",
        "Run the schema on this connection first, and check that it opens the file you mean.", is_settled=False,
    ),
    Meaning(
        "table_created_twice", r"OperationalError: table (?P<table>\w+) already exists",
        (RAW, At(SQL, r"(?P<at>(?i:create table)) {table}\b")),
        "the table `{table}` exists already",
        "{place} creates `{table}` unconditionally, and the database has it from before.",
        "Write `CREATE TABLE IF NOT EXISTS`.", write="CREATE TABLE IF NOT EXISTS",
    ),
    Meaning(
        "column_not_in_schema", NO_COLUMN,
        (RAW, Given(Scope.FUNCTIONS, r"\b(?:FROM|INTO|UPDATE) (?P<table>\w+)", "query"),
         Given(SQL, CREATE + r"{table}\b", note="creates `{table}`"), Unless(SQL, COLUMNS + r"{column}\b"),
         At(Scope.FUNCTIONS, r"(?:(?:SELECT|INTO|SET|WHERE|AND|BY) [^\"'\n]*?)\b(?P<at>{column})\b"),
         Unless(Scope.SAME_FUNCTION, r"\bJOIN\b")),
        "`{table}` has no column `{column}`",
        "The SQL at {place} uses `{column}`, which the definition of `{table}` at {other} does not have.",
        "Use one of the table's columns, or add `{column}` to it.", is_settled=False,
    ),
    Meaning(
        "required_column_left_out",
        r"^sqlite3\.IntegrityError: NOT NULL constraint failed: (?P<table>\w+)\.(?P<column>\w+)",
        (At(Scope.REACHED, INSERT + r"{table}[\s\"']*\((?![^)]*(?:\b{column}\b|\{))"),
         Given(SQL, COLUMNS + r"(?P<at>{column})\b", note="declares `{column}` NOT NULL")),
        "the INSERT leaves out `{column}`",
        "`{table}.{column}` is NOT NULL ({other}), but the INSERT at {place} does not set it.",
        "Add `{column}` and its value to the INSERT, or give the column a default.",
    ),
    Meaning(
        "unique_value_repeated",
        r"^sqlite3\.IntegrityError: UNIQUE constraint failed: (?P<table>\w+)\.(?P<column>\w+)$",
        (At(Scope.FUNCTIONS, r"(?i:insert into) {table}\b"), Unless(Scope.SAME_FUNCTION, "ON CONFLICT")),
        "`{table}` already has a row with this `{column}`",
        "`{table}.{column}` must be unique, and the INSERT at {place} repeats a value that is in the table.",
        "Check for the row first, or add `ON CONFLICT ({column})` with what to do then.", is_settled=False,
    ),
    Meaning(
        "row_factory_missing",
        r"tuple indices must be integers or slices, not str|'tuple' object has no attribute 'keys'"
        r"|cannot convert dictionary update sequence element|dictionary update sequence element #0 has length",
        (Unless(PY, r"\brow_factory\b"), Given(Scope.REACHED, r"\.(?:fetchone|fetchall|execute)\(", "query"),
         Given(Scope.FAILING, rf"\[{Q}|\bdict\(|\.keys\(", note="reads a row by column name"), At(PY, CONNECT)),
        "rows are plain tuples",
        "The connection opened at {place} sets no `row_factory`, so its rows are tuples, but {other} needs their "
        "column names.",
        "Set `row_factory = sqlite3.Row` on the connection.",
    ),
    Meaning(
        "row_is_not_dict", r"'sqlite3\.Row' object has no attribute '(?P<name>\w+)'",
        (At(Scope.FAILING, r"\.{name}\b"),),
        "a `sqlite3.Row` has no `{name}`",
        "{place} reads `.{name}` from a `sqlite3.Row`, which gives its columns only by subscript.",
        "Subscript the row with the column's name, or convert it with `dict(row)`.",
    ),
    Meaning(
        "column_not_selected", r"IndexError: No item with that key",
        (Given(Scope.FAILING, rf"\[{Q}(?P<column>\w+){Q}\]", note="reads `{column}`"),
         At(Scope.REACHED, r"\bSELECT (?:(?!\b{column}\b|(?<!\()\*)[^;]){1,400}?\bFROM\b")),
        "the query does not select `{column}`",
        "{other} reads `{column}` from a row, but the SELECT at {place} has no column of that name.",
        "Select `{column}`, or name an expression with `AS {column}`.",
    ),
    Meaning(
        "connection_closed", r"Cannot operate on a closed database",
        (At(Scope.REACHED, r"\b(?P<name>[\w.]{1,40})\.close\(\)|\bclosing\("),),
        "the connection is used after it is closed",
        "{place} closes the connection, and it or one of its cursors is used afterwards.",
        "Fetch the rows before closing, or close the connection later.",
    ),
    Meaning(
        "connection_shared_by_threads", r"SQLite objects created in a thread can only be used in that same thread",
        (At(PY, CONNECT + rf"(?!{ARGS}check_same_thread)"),),
        "the connection belongs to another thread",
        "The connection opened at {place} may be used only by the thread that opened it, and another one used it.",
        "Open a connection per thread or request, or pass `check_same_thread=False` and guard it with a lock.",
    ),
    Meaning(
        "write_not_committed", r"^AssertionError|\bassert |database is locked",
        (RAW, Unless(PY, r"isolation_level|autocommit"),
         At(Scope.REACHED, rf"\.execute(?:many)?\(\s*{Q}+\s*(?P<verb>INSERT|UPDATE|DELETE)\b"),
         Given(Scope.SAME_FUNCTION, r"= (?:\w+\.)?(?:\w*connect\w*|get_db|get_conn)\(", "opened"),
         Unless(Scope.SAME_FUNCTION, r"commit|\bwith |\b(?:yield|return) (?:con|db)|def test")),
        "the {verb} is never committed",
        "{place} changes the database without a `commit()`, so other connections do not see the change and it is lost "
        "when this one closes.",
        "Call `commit()` on the connection after it.",
    ),
    Meaning(
        "value_not_bindable", r"Error binding parameter (?P<number>\S+): type '(?P<type>[\w.]+)' is not supported",
        (At(Scope.FAILING, r"\.execute(?:many)?\("),),
        "sqlite3 cannot store a `{type:last}`",
        "Parameter {number} of the statement at {place} is a `{type:last}`, but SQLite stores only numbers, text, "
        "bytes "
        "and None.",
        "Convert the value first, for example with `str(...)` or `json.dumps(...)`.", is_settled=False,
    ),
)  # fmt: skip
