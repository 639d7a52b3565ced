"""SQLAlchemy, alone or through Flask-SQLAlchemy and SQLModel."""

from tracewhy.knowledge.meanings import FAILED_CHECK, Alike, At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import (
    ARGS,
    HANDLER,
    NOT_A_TEST,
    PY,
    REACHED,
    SAME_FILE,
    SAME_FUNCTION,
    THIS_FUNCTION,
    Q,
)

BODY = r".*\n(?:(?:[ \t].*)?\n){0,150}?[ \t]+"  # from a class's first line to one of its members
TYPED = r"(?::[^=\n]{1,120}| )= *(?:\w+\.)?"  # from an attribute's name to the function that it is assigned from
RELATION = TYPED + r"[rR]elationship\("
COLUMN = TYPED + r"(?:mapped_column|Column)\("
IN_MODEL = r"^class {model}\(" + BODY
TABLE_NAME = rf"__tablename__ = {Q}"
MODEL_OF_TABLE = (
    rf"^class (?=(?P<model>\w+))(?:\w+\((?={BODY}{TABLE_NAME}{{table}}{Q})|(?i:{{table}})\(.*(?:Model\)|table=True))"
)
NO_PROPERTY = r"Mapper '(?:Mapper\[|mapped class )(?P<model>\w+)\S*' has no property '(?P<name>\w+)'"
NO_CLASS = r"""expression ["'].{0,80}? failed to locate a name \(["'](?:\w+\[)?'?(?P<name>\w+)"""
NAMES_CLASS = rf"(?:relationship\(\s*|Mapped\[(?:\w+\[)?){Q}(?P<at>{{name}})\b"
NO_JOIN = (
    r"Could not determine join condition between parent/child tables on relationship (?P<model>\w+)\.(?P<name>\w+)"
)
TARGET = rf"{{name}}(?:: *Mapped\[{Q}?(?:\w+\[)?|{RELATION}\s*){Q}?(?P<target>\w+)"
NO_TARGET = r"Foreign key associated with column '[\w.]+' could not find table '(?P<table>\w+)'"
FOREIGN_KEY = rf"(?:ForeignKey\(\s*|foreign_key=){Q}(?P<at>{{table}})\."
NOT_NULL = r'(?:NOT NULL constraint failed: \w+\.|null value in column ")(?P<column>\w+)[\s\S]{0,600}?\[SQL: '
INSERTED = NOT_NULL + r'INSERT INTO "?(?P<table>\w+)'
UPDATED = NOT_NULL + r'UPDATE "?(?P<table>\w+)'
NO_TABLE = r"""(?:no such table: (?:main\.)?|\) relation ")(?P<table>\w+)(?:" does not exist|\b(?!"))"""
IN_MEMORY = rf"{Q}sqlite(?:\+\w+)?://(?:/:memory:)?{Q}"
NOT_REGISTERED = r"The current Flask app is not registered with this 'SQLAlchemy' instance"
# No request ends in a commit by itself, and neither this function nor the one that calls it commits.
UNCOMMITTED = (
    NOT_A_TEST,
    Unless(SAME_FUNCTION, r"commit|save|\w\((?:db|session|db\.session)[,)](?!.*:$)"),
    THIS_FUNCTION,
    Unless(REACHED, r"\A(?![\s\S]*(?:def test_|fixture))[\s\S]*(?<!def )\b{function}\([\s\S]*(?:commit|save)"),
    Unless(PY, r"\.begin\(\)|\byield\b.*\n(?:.*\n){0,4}?.*\.commit\(|(?:after|teardown)_(?:request|appcontext)"),
    Unless(HANDLER, "commit"),
    Given(HANDLER, r"\bdef ", "handler"),
)

LANGUAGE = "python"
PACKAGES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
MEANINGS = (
    # Models and their relationships.
    Meaning(
        "back_populates_disagrees", NO_PROPERTY,
        (At(PY, rf"^[ \t]+(?P<own>\w+){RELATION}{ARGS}back_populates={Q}(?P<at>{{name}}){Q}"),
         Given(PY, rf"{IN_MODEL}(?P<at>(?P<real>\w+)){RELATION}{ARGS}back_populates={Q}{{own}}{Q}",
               note="declares `{model}.{real}`"),
         Unless(PY, IN_MODEL + "{name}" + RELATION)),
        "`{model}` has no relationship `{name}`",
        "`back_populates` at {place} names `{name}`, but the other side of `{own}` is called `{real}` at {other}.",
        'Write `back_populates="{real}"`.', write="{real}",
    ),
    Meaning(
        "back_populates_one_sided", NO_PROPERTY,
        (At(PY, rf"^[ \t]+(?P<own>\w+){RELATION}{ARGS}back_populates={Q}(?P<at>{{name}}){Q}"),
         Given(PY, r"^class {model}\(", note="declares `{model}`"), Unless(PY, IN_MODEL + "{name}" + RELATION)),
        "`{model}` has no relationship `{name}`",
        "`back_populates` at {place} needs a relationship on both classes, and `{model}` at {other} declares none "
        "called `{name}`.",
        'Declare `{name} = relationship(..., back_populates="{own}")` on `{model}`, or name the one that it has.',
    ),
    Meaning(
        "relationship_names_table", r"relationship '(?P<own>\w+)' expects a class or a mapper argument .*\.Table'",
        (At(PY, rf"^[ \t]+{{own}}{RELATION}\s*{Q}(?P<at>(?P<name>\w+))"),
         Given(PY, rf"^class (?P<model>\w+)\({BODY}(?P<at>{TABLE_NAME}{{name}}{Q})", note="names `{model}`'s table")),
        "`{name}` is a table, not a class",
        "A relationship names the mapped class. {place} gives `{name}`, which is the table of `{model}` at {other}.",
        "Write `{model}`.", write="{model}",
    ),
    Meaning(
        "relationship_misspelt", NO_CLASS,
        (Unless(PY, r"^class {name}\("), At(PY, NAMES_CLASS),
         Given(PY, rf"^class (?P<model>\w+)\({BODY}\w+{COLUMN}", note="declares `{model}`"),
         Alike("{name}", "{model}")),
        "no model is named `{name}`",
        "The relationship at {place} names the class `{name}`, but the model at {other} is `{model}`.",
        "Write `{model}`.", write="{model}",
    ),
    Meaning(
        "related_model_not_imported", NO_CLASS,
        (At(PY, NAMES_CLASS), Unless(Scope.SAME_FILE, r"^class {name}\("),
         Given(PY, rf"^class {{name}}\({BODY}\w+{COLUMN}", note="declares `{name}`")),
        "the model `{name}` is not registered yet",
        "{place} names `{name}` in a string, which is looked up among the models imported so far with the same base "
        "class. The class at {other} was not among them.",
        "Import the module of {other} before the first query, for example in the models package's `__init__.py`.",
    ),
    Meaning(
        "foreign_key_missing", NO_JOIN + " - there are no foreign keys",
        (Given(PY, IN_MODEL + f"(?P<at>{TARGET})", note="declares the relationship `{model}.{name}`"),
         At(PY, r"^class (?:{model}|{target})\(" + BODY + r"(?P<at>(?P<column>(?:{model:snake}|{target:snake}|{name})"
            rf"_id))(?:{COLUMN}(?!{ARGS}ForeignKey)|: Mapped\[[^=\n]*$)")),
        "`{column}` has no foreign key",
        "The relationship `{model}.{name}` at {other} joins by a foreign key, but `{column}` at {place} is a plain "
        "column.",
        'Give `{column}` a `ForeignKey("table.id")` that names the table it refers to.',
    ),
    Meaning(
        "tables_not_linked", NO_JOIN + " - there are no foreign keys",
        (At(PY, IN_MODEL + f"(?P<at>{TARGET})"),),
        "no foreign key links `{model}` and `{target}`",
        "The relationship `{model}.{name}` at {place} joins by a foreign key, and SQLAlchemy found none between the "
        "tables.",
        "Declare the linking column with `ForeignKey(...)`, or pass `secondary=` for a many-to-many relationship.",
    ),
    Meaning(
        "foreign_keys_ambiguous", NO_JOIN + " - there are multiple foreign key",
        (At(PY, rf"{IN_MODEL}(?P<at>{{name}}){RELATION}(?!{ARGS}foreign_keys)"),),
        "`{model}.{name}` does not say which foreign key it follows",
        "More than one foreign key links the two tables, and the relationship at {place} chooses none of them.",
        "Pass `foreign_keys=[...]` with the column that `{name}` follows.",
    ),
    Meaning(
        "foreign_key_names_class", NO_TARGET,
        (Unless(PY, f"{TABLE_NAME}{{table}}{Q}"), At(PY, FOREIGN_KEY),
         Given(PY, rf"^class (?P<model>(?i:{{table}}))\({BODY}(?P<at>{TABLE_NAME}(?P<real>\w+))",
               note="names the table `{real}`")),
        "no table is named `{table}`",
        "A foreign key names the table, not the class. {place} gives `{table}`, but the table of `{model}` is "
        "`{real}` at {other}.",
        "Write `{real}`.", write="{real}",
    ),
    Meaning(
        "foreign_key_misspelt", NO_TARGET,
        (Unless(PY, f"{TABLE_NAME}{{table}}{Q}"), At(PY, FOREIGN_KEY),
         Given(PY, TABLE_NAME + r"(?P<real>\w+)", note="names the table `{real}`"), Alike("{table}", "{real}")),
        "no table is named `{table}`",
        "The foreign key at {place} refers to `{table}`, but `__tablename__` at {other} is `{real}`.",
        "Write `{real}`.", write="{real}",
    ),
    Meaning(
        "foreign_key_to_derived_name", NO_TARGET,
        (Unless(PY, f"{TABLE_NAME}{{table}}{Q}"), At(PY, FOREIGN_KEY),
         Given(PY, rf"^class (?P<model>\w+)\(.*\bdb\.Model\b(?!{BODY}__tablename__)", note="declares `{model}`"),
         Alike("{table}", "{model}"), Unless(PY, rf"ForeignKey\(\s*{Q}(?={{table}}\.){{model:snake}}\.")),
        "no table is named `{table}`",
        "`{model}` at {other} sets no `__tablename__`, so Flask-SQLAlchemy calls its table `{model:snake}`. The "
        "foreign "
        "key at {place} refers to `{table}`.",
        "Write `{model:snake}`.", write="{model:snake}",
    ),
    Meaning(
        "foreign_table_unknown", NO_TARGET, (At(PY, FOREIGN_KEY),),
        "no imported model has the table `{table}`",
        "The foreign key at {place} is looked up among the tables declared so far, and none of them is `{table}`.",
        "Name the model's `__tablename__` exactly, and import that model before the tables are used.",
    ),
    Meaning(
        "primary_key_missing", r"Mapper (?:Mapper\[|mapped class )(?P<model>\w+)\S* could not assemble any primary key",
        (Unless(PY, IN_MODEL + ".*primary_key=True"), At(PY, IN_MODEL + r"(?P<at>(?P<column>id|\w+_id)) *[:=]")),
        "`{model}` has no primary key",
        "A mapped class needs a primary key, and no column of `{model}` sets `primary_key=True`.",
        "Pass `primary_key=True` to the column that identifies a row, such as `{column}` at {place}.",
    ),
    # The schema in the database.
    Meaning(
        "memory_database_per_thread", NO_TABLE,
        (Unless(PY, "StaticPool|flask_sqlalchemy"), Given(PY, r"\bTestClient\b|\bThread(?:PoolExecutor)?\(", "threads"),
         Given(PY, r"\bcreate_all\b", note="creates the tables"), Given(PY, IN_MEMORY, "url"),
         Unless(Scope.SAME_FILE, r"__name__ == .__main__"),
         At(Scope.SAME_FILE, rf"\b(?P<at>create_engine)\((?!{ARGS}poolclass)")),
        "each thread gets its own empty in-memory database",
        "The engine at {place} opens an in-memory SQLite database per thread, so the table `{table}` that {other} "
        "creates does not exist in the thread that runs the query.",
        "Pass `poolclass=StaticPool` (from `sqlalchemy.pool`) and `connect_args={'check_same_thread': False}`.",
    ),
    Meaning(
        "tables_created_before_import", NO_TABLE,
        (Given(PY, MODEL_OF_TABLE, note="declares `{model}`"),
         At(PY, r"\A(?:(?!.*\bimport\b.*\b(?:{model}|models)\b|.*models\S* import|class {model}\b).*\n){0,300}?"
            r".*\b(?P<at>create_all)\(.*\n(?:(?![ \t]*(?:async )?def ).*\n){0,30}?"
            r"(?:.*\bimport\b.*\b(?:{model}|models)\b|class {model}\()")),
        "the tables are created before `{model}` is loaded",
        "`create_all` at {place} creates only the tables of the models loaded so far, and `{model}` ({other}) comes "
        "after it.",
        "Call `create_all` after the models are imported.",
    ),
    Meaning(
        "tables_never_created", NO_TABLE,
        (Unless(PY, r"\bcreate_all\b|\bcreate_table\(|(?i:create table)"),
         Given(PY, MODEL_OF_TABLE, note="declares `{model}`"),
         At("conftest.py test*.py", r"\bcreate_(?:async_)?engine\(|\.app_context\(\)|= create_app\(")),
        "the table `{table}` is never created",
        "Declaring `{model}` at {other} does not create its table, and the tests set up their database at {place} "
        "without `create_all` or a migration.",
        "Call `create_all` there, before the first query.",
    ),
    Meaning(
        "tables_never_created_at_start", NO_TABLE,
        (Unless(PY, r"\bcreate_all\b|\bcreate_table\(|(?i:create table)"),
         Given(PY, MODEL_OF_TABLE, note="declares `{model}`"),
         At(PY, r"\bcreate_(?:async_)?engine\(|\bdb\.init_app\(|\bSQLAlchemy\(app\b")),
        "the table `{table}` is never created",
        "Declaring `{model}` at {other} does not create its table, and nothing calls `create_all` or runs a migration "
        "for the database set up at {place}.",
        "Call `create_all` once the models are imported, before the first query.",
    ),
    Meaning(
        "column_not_migrated",
        r"(?:no such column: |\) table |\) column )(?P<table>\w+)(?:\.| has no column named )(?P<column>\w+)",
        (Given(PY, MODEL_OF_TABLE, "declared"), At(PY, rf"{IN_MODEL}(?P<at>{{column}})(?:{COLUMN}|: Mapped)"),
         Unless(Scope.FAILING, r"\btext\(")),
        "the database has no column `{table}.{column}`",
        "{place} declares `{model}.{column}`, but the table in the database was created without it. `create_all` does "
        "not alter a table that exists.",
        "Add the column with a migration, or recreate the database if its data can go.",
    ),
    # Writing rows.
    Meaning(
        "rollback_missing", r"transaction has been rolled back due to a previous exception during flush",
        (At(Scope.REACHED, r"\.(?:commit|flush)\(\).*\n(?:.*\n){0,6}?[ \t]*(?P<at>except\b.*:)"),
         Unless(Scope.SAME_FUNCTION, r"\.rollback\(|begin_nested\(")),
        "the session is not rolled back after an error",
        "{place} catches a failed write without calling `rollback()`, and a session refuses all work until it is "
        "rolled back.",
        "Call the session's `rollback()` in that `except` block.",
    ),
    Meaning(
        "required_column_left_out", INSERTED,
        (Given(PY, MODEL_OF_TABLE, "declared"),
         Given(PY, IN_MODEL + r"(?P<at>{column}) *[:=]", note="declares `{column}`, which cannot be NULL"),
         At(Scope.REACHED, rf"(?<!class )\b(?P<at>{{model}})\((?!{ARGS}(?:\b{{column}}=|\*\*))"),
         Unless(Scope.SAME_FUNCTION, r"\.{column} = ")),
        "`{model}` is saved without `{column}`",
        "`{table}.{column}` is NOT NULL ({other}), but {place} builds the `{model}` without it.",
        "Pass `{column}=` there, or give the column a default.",
    ),
    Meaning(
        "id_read_before_flush", INSERTED,
        (At(Scope.REACHED, rf"\b(?P<parent>\w+) = [A-Z]\w*\({ARGS}\)\n(?:(?!.*\.(?:flush|commit)\().*\n){{0,15}}?"
            r".*\b{column}=(?P<at>(?P=parent)\.id)\b"),),
        "`{parent}.id` is still None",
        "The database assigns `{parent}.id` when the session is flushed. {place} reads it before that, so "
        "`{table}.{column}` gets NULL.",
        "Add `{parent}` to the session and call `flush()` before reading its id.",
    ),
    Meaning(
        "required_column_is_none", INSERTED,
        (Given(PY, MODEL_OF_TABLE, "declared"),
         Given(PY, IN_MODEL + r"(?P<at>{column}) *[:=]", note="declares `{column}`, which cannot be NULL"),
         At(Scope.REACHED, rf"(?<!class )\b{{model}}\({ARGS}(?P<at>\b{{column}}=|\*\*)")),
        "`{model}` is saved with no value for `{column}`",
        "`{table}.{column}` is NOT NULL ({other}), but it was saved as None. {place} builds the `{model}`.",
        "Supply a value for `{column}`, or make the column nullable if it is optional.", is_settled=False,
    ),
    Meaning(
        "delete_without_cascade", UPDATED,
        (Given(Scope.FUNCTIONS, r"\.(?:delete|remove|clear)\(", "removal"), Given(PY, MODEL_OF_TABLE, "declared"),
         Given(PY, rf"{IN_MODEL}{{column}}{COLUMN}{ARGS}ForeignKey\(", "key"),
         At(PY, rf"^[ \t]+(?P<at>(?P<name>\w+))(?=.*(?:[lL]ist\[|relationship\(\s*){Q}?{{model}}\b)"
            rf"{RELATION}(?!{ARGS}(?:delete|secondary))")),
        "`{name}` has no delete cascade",
        "The relationship at {place} does not cascade deletes, so after {removal} SQLAlchemy keeps the `{model}` rows "
        "and sets their `{column}` to NULL, which the column forbids.",
        'Pass `cascade="all, delete-orphan"` to the relationship.',
    ),
    Meaning(
        "unique_value_repeated",
        r"(?:UNIQUE constraint failed: \w+\.|DETAIL:  Key \()(?P<column>\w+)\b(?!,)[\s\S]{0,200}?"
        r"\[SQL: INSERT INTO \"?(?P<table>\w+)",
        (Given(PY, MODEL_OF_TABLE, "declared"),
         Given(PY, IN_MODEL + r"(?P<at>{column}) *[:=]", note="declares `{column}`"),
         At(Scope.FUNCTIONS, r"(?<!class )\b(?P<at>{model})\(")),
        "`{table}` already has a row with this `{column}`",
        "`{table}.{column}` must be unique ({other}), and the `{model}` that was inserted repeats a value in the "
        "table.",
        "Look for an existing row before adding one at {place}, or catch `IntegrityError` and roll back.",
        is_settled=False,
    ),
    Meaning(
        "date_given_as_text", r"SQLite (?P<type>DateTime|Date|Time) type only accepts Python",
        (Given(PY, r"^[ \t]+(?P<column>\w+)(?:: Mapped\[(?:Optional\[)?(?:\w+\.)?(?i:{type})\b|" + COLUMN
               + r"\s*(?:\w+\.)?{type}\b)", note="declares `{column}`"),
         At(Scope.REACHED, rf"(?:[(,]\s*{{column}}=|\.{{column}} = )(?P<at>f?{Q}|str\(|request\.|\w+(?:\[|\.get\(){Q}"
            r"|[\w.()]{1,60}\.(?:isoformat|strftime)\()")),
        "`{column}` is given text, not a `{type:lower}`",
        "`{column}` is a `{type}` column ({other}), which on SQLite takes only Python objects, but {place} assigns it "
        "a value that was not parsed.",
        "Pass a `{type:lower}` object; `{type:lower}.fromisoformat(...)` makes one from text.",
    ),
    Meaning(
        "list_added", r"UnmappedInstanceError: Class 'builtins\.(?P<type>list|tuple|set|generator)' is not mapped",
        (At(Scope.FAILING, r"\.(?P<at>add)\("),),
        "`add` takes one object", "{place} passes a whole {type} to `add`, which takes a single model instance.",
        "Write `add_all`.", write="add_all",
    ),
    Meaning(
        "unmapped_object", r"UnmappedInstanceError: Class '(?P<type>[\w.]+)' is not mapped",
        (At(Scope.FAILING, r"\.(?P<method>add|delete|refresh|merge)\(\s*(?P<at>(?P<value>[\w.]+))\s*\)"),),
        "`{value}` is not a model instance",
        "`{method}` at {place} takes an instance of a mapped class, but `{value}` is of type `{type:last}`.",
        "Build or load the model instance first, and pass that.", is_settled=False,
    ),
    Meaning(
        "relationship_given_plain_value", r"'(?P<type>int|str|dict)' object has no attribute '_sa_instance_state'",
        (Given(PY, rf"^[ \t]+(?P<name>\w+){RELATION}", note="declares the relationship `{name}`"),
         At(Scope.FAILING, r"(?:[(,]\s*|\.)(?P<at>{name})(?:=| = |\.(?:append|extend)\()")),
        "the relationship `{name}` is given a plain `{type}`",
        "`{name}` is a relationship ({other}), so it holds model instances, but {place} gives it a value of type "
        "`{type}`.",
        "Pass the related object itself, or put its id in the foreign key column.",
    ),
    Meaning(
        "change_never_committed", r"^(?:AssertionError|\w*NoResultFound|.*\bassert )",
        (Unless(PY, r"\.begin\(\)|\byield\b.*\n(?:.*\n){0,4}?.*\.commit\(|(?:after|teardown)_(?:request|appcontext)"),
         At(Scope.HANDLER, r"\b(?P<session>db\.session|session|db)\.(?P<at>(?P<method>add|add_all|delete))\("),
         Unless(Scope.REACHED, r"\A(?![\s\S]*(?:def test_|fixture))(?=[\s\S]*\.{method}\()[\s\S]*commit"),
         Unless(Scope.SAME_FUNCTION, r"commit|save|\w\({session}\)")),
        "the change is never committed",
        "The handler calls `{session}.{method}` at {place} but not `commit()`, so the change is discarded when the "
        "session closes.",
        "Call `{session}.commit()` after it.", is_settled=False,
    ),
    # Setting up.
    Meaning(
        "postgres_scheme", r"Can't load plugin: sqlalchemy\.dialects:postgres$",
        (At("*.py *.ini *.toml *.yml *.yaml", r"\b(?P<at>postgres)://(?![\"'])"),),
        "the URL scheme must be `postgresql`",
        "The URL at {place} starts with `postgres://`, an alias that SQLAlchemy 1.4 removed.",
        "Write `postgresql://`.",
    ),
    Meaning(
        "driver_not_async", r"requires an async driver to be used\. The loaded '(?P<driver>\w+)' is not async",
        (At("*.py *.ini *.toml", rf"{Q}(?P<at>(?:sqlite|postgresql|mysql)(?:\+{{driver}})?)://"),
         Given(PY, r"\bcreate_async_engine\(", note="makes an async engine")),
        "the URL names no async driver",
        "The URL at {place} selects `{driver}`, but `create_async_engine` at {other} needs an async driver.",
        "Name one in the scheme, such as `sqlite+aiosqlite://` or `postgresql+asyncpg://`.",
    ),
    Meaning(
        "flask_second_instance", NOT_REGISTERED,
        (Given(PY, r"\A(?=[\s\S]*^class \w+\(db\.Model)[\s\S]*?^(?P<at>db = SQLAlchemy\()", note="serves the models"),
         At(PY, r"\A(?![\s\S]*^class \w+\(db\.Model)[\s\S]*?\b(?P<at>\w+ = SQLAlchemy\()")),
        "there are two `SQLAlchemy` instances",
        "The models use the instance at {other}, but {place} makes a second one, and each must be registered with the "
        "app by itself.",
        "Import the models' `db` here, and call `db.init_app(app)` on it.",
    ),
    Meaning("helper_never_commits", FAILED_CHECK,
        (At(REACHED, r"\b(?P<session>db\.session|session|db)\.(?P<at>(?P<method>add|add_all|delete))\("), *UNCOMMITTED),
        "the change is never committed",
        "`{function}` calls `{session}.{method}` at {place}, and neither it nor the handler at {handler} commits, so "
        "the change is discarded.",
        "Call `{session}.commit()` after it."),
    Meaning("assignment_never_committed", FAILED_CHECK,
        (At(REACHED, r"^[ \t]+(?P<target>(?!self\.|g\.)\w+\.(?P<column>\w+)) [-+]?= (?![\s\S]*^[ \t]+\w+"
            r"\.\w+ [-+]?= )"),
         *UNCOMMITTED, Given(PY, rf"^[ \t]+{{column}}(?:: Mapped|{COLUMN}|{RELATION})", "declared")),
        "the change to `{target}` is never committed",
        "`{function}` sets `{target}` at {place}, and neither it nor the request's handler commits, so the change is "
        "discarded with the session.",
        "Call the session's `commit()` after it."),
    Meaning("block_ends_without_commit", FAILED_CHECK,
        (Given(REACHED, r"\bwith (?:[\w.]+\.connect|Session\w*|\w*session_(?:maker|factory))\([\w.]*\) as "
            r"(?P<session>\w+):", "block"),
         At(SAME_FUNCTION, rf"\b{{session}}\.(?P<at>add(?:_all)?|delete|execute(?=\(\s*(?:insert|update|delete|text\("
            rf"\s*{Q}+\s*(?i:insert|update|delete))))\("),
         Unless(SAME_FUNCTION, r"commit|\.begin\(|yield"), Unless(PY, "AUTOCOMMIT"),
         Unless(SAME_FILE, r"import (?:sqlite3|psycopg)")),
        "the change is never committed",
        "The `with` block at {block} rolls back when it ends, and nothing commits the change at {place} before that.",
        "Call `{session}.commit()` before the block ends."),
    Meaning("json_changed_in_place", FAILED_CHECK,
        (Given(PY, rf"^[ \t]+(?P<column>\w+){COLUMN}\s*(?:\w+\.)?(?:JSONB?|ARRAY|PickleType)\b",
            note="declares `{column}`"),
         At(REACHED, r"\b(?P<at>\w+\.{column})(?:\.(?:append|extend|update|remove|pop)\(|\[[^\]\n]+\] [-+]?= )"),
         Unless(SAME_FUNCTION, r"flag_modified|\.{column} = ")),
        "the change inside `{at}` is not saved",
        "{place} changes the value of `{column}` in place, which the session does not notice, so it writes nothing.",
        "Assign a new list or dict to `{at}`, or declare the column with `MutableDict` or `MutableList`."),
    Meaning("default_fixed_at_import", FAILED_CHECK,
        (At(PY, rf"^[ \t]+(?P<column>\w+){COLUMN}{ARGS}\b(?:default|onupdate)=(?P<at>(?:str\()?(?P<call>(?![\w.]*func"
            r"\.)[\w.]*(?:now|today|uuid4))\()"),
         Given(REACHED, r"\.{column}\b", "use")),
        "every row gets the same `{column}`", "{place} calls `{call}` once, when the module is imported.",
        "Pass a function, such as `{call}` itself or a lambda that calls it."),
)  # fmt: skip
