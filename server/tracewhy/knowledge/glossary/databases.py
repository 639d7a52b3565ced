"""Errors of databases and of the libraries that talk to them."""

GLOSSES = {
    r"rolled back due to a previous exception during flush":
        "An earlier write failed, and the session was used again without `session.rollback()`. That first error is "
        "the real one: roll back where it is caught.",
    r"SQLite (?P<type>DateTime|Date|Time) type only accepts Python":
        "A `{type}` column was given a value that is not a `{type:lower}` object. Text has to be parsed first, with "
        "`{type:lower}.fromisoformat`.",
    r"no such table: (?P<name>\w+)":
        "The database that was opened has no `{name}`: usually the migrations have not run, or it is the wrong one. "
        "SQLite silently creates an empty database for a wrong path, and for each `:memory:` connection.",
    r"table (?P<table>\w+) has no column named (?P<name>\w+)":
        "The stored table `{table}` lacks `{name}`, usually because it was created before the code had that column. "
        "Migrate it: `create_all` and `CREATE TABLE IF NOT EXISTS` never alter a table.",
    r"no such column: (?P<name>\w+\.\w+)":
        "`{name}` is not in the tables that the query reads. Usually the model gained the column after the table was "
        "created, and a migration has to add it.",
    r'(?:NOT NULL constraint failed: \w+\.|null value in column ")(?P<name>\w+)':
        "A row was written with no value for `{name}`: it was left out, or was set to null, which bypasses the "
        "database's default. Set it before saving, or make the column nullable.",
    r'duplicate key value violates unique constraint "\w+_pkey"':
        "A row with this primary key exists. If the database picks the ids, its sequence is usually behind rows that "
        "were imported with their own: move it on with `setval`.",
    r"(?:UNIQUE constraint failed|duplicate key value violates unique constraint)":
        "Another row has this value already, and the column allows each only once. Update that row, with `ON "
        "CONFLICT` or the ORM's upsert, or catch the error and report the duplicate.",
    r"FOREIGN KEY constraint failed":
        "A row would point to one that does not exist: the id is wrong, the parent is not inserted yet, or a parent "
        "is deleted while rows refer to it. SQLite does not say which key it is.",
    r'insert or update on table "(?P<name>\w+)" violates foreign key':
        'A row of `{name}` points to a parent row that does not exist. Insert and commit the parent first; for "no '
        'parent", store null and not 0.',
    r'update or delete on table "(?P<name>\w+)" violates foreign key':
        "Other rows still point to this row of `{name}`. Delete or reassign them first, or declare the key with `ON "
        "DELETE CASCADE` or `SET NULL`.",
    r"database is locked":
        "SQLite allows one writer at a time, and another connection held its lock for longer than this one waits. "
        "Usually a transaction was left open: commit promptly, and consider WAL mode.",
    r"unable to open database file":
        "SQLite creates a missing file, but not its folder, and needs permission to write there. A relative path "
        "starts from the folder where the program was started.",
    r"file is not a database":
        "The file does not start with SQLite's header, so it is something else, such as an SQL dump or an encrypted "
        "database. A dump is loaded with `executescript`.",
    r'(?:ambiguous column name: |column reference ")(?P<name>\w+)':
        "More than one table in the query has a column `{name}`. Put the table or its alias before it.",
    r"Incorrect number of bindings supplied\. The current statement uses 1,":
        "The parameters are a sequence with one item per `?`, and a bare string counts as one per character. A single "
        "value is written `(value,)`, with the comma.",
    r"Error binding parameter .{1,30}(?:is not supported|unsupported type)":
        "SQLite stores only numbers, text, bytes and null, one per placeholder. Convert the value first; a list for "
        "`IN` needs one `?` for each item.",
    r"You can only execute one statement at a time":
        "`execute` takes a single statement. Call it once for each, or use `executescript` for SQL without parameters.",
    r"SQLite objects created in a thread":
        "A `sqlite3` connection belongs to the thread that opened it, and web servers handle requests on several. "
        "Open one per request or thread.",
    r'near "%": syntax error':
        "SQLite's placeholder is `?`; `%s` belongs to the PostgreSQL and MySQL drivers. A `LIKE` pattern's `%` goes "
        "inside the bound value.",
    r'near "(?P<name>(?i:order|group|index|references))": syntax error':
        "`{name}` is an SQL keyword. If it names a table or column, put it in double quotes; otherwise the clause "
        "before it is incomplete or out of order.",
    r"(?:misuse of aggregate|aggregate functions are not allowed in WHERE)":
        "An aggregate such as `count` is used where rows are not grouped yet, usually in `WHERE`. Put that condition "
        "in `HAVING`.",
    r'(?<!of )relation "(?P<name>[\w.]+)" does not exist':
        "PostgreSQL sees no `{name}` in this database and search path, usually because the migrations have not run "
        "here. A name created with capitals has to be double-quoted, with the same capitals.",
    r'column "?(?P<name>[\w.]+)"? (?:of relation "\w+" )?does not exist':
        "If `{name}` is new, its migration has not run here. PostgreSQL also lowers the case of unquoted names, and "
        "reads double quotes as a name, so text values need single quotes.",
    r"current transaction is aborted":
        "An earlier statement failed, and PostgreSQL refuses all others until the transaction is rolled back. That "
        "first error is the real one: call `rollback()` where it is caught.",
    r"value too long for type character varying\((?P<size>\d+)\)":
        "A column declared with length {size} got longer text, and PostgreSQL does not cut it off or name the column. "
        "Validate the length, or migrate the column to a wider type.",
    r"invalid input syntax for (?:type )?(?P<type>integer|bigint|uuid|numeric)":
        "Text that is not a valid `{type}` was sent for one, usually an empty field or an unchecked part of a URL. "
        "Validate it first, and send null for a missing value.",
    r"must appear in the GROUP BY clause":
        "Each group becomes one row, and this column could have several values in it. Group by it too, aggregate it, "
        "or use a window function to keep the rows.",
    r"operator does not exist: (?:integer|bigint|uuid|text|character varying) =":
        "PostgreSQL does not convert between these types to compare them. Pass a value of the column's type, or cast "
        "one side, as in `value::integer`.",
    r"more than one row returned by a subquery":
        "The subquery stands where a single value is needed. Compare with `IN` in place of `=`, or narrow it to one "
        "row.",
    r'missing FROM-clause entry for table "(?P<name>\w+)"':
        "The query uses a column of `{name}`, but nothing in its `FROM` has that name. Join the table, or use the "
        "alias and quoting that it was given there.",
    r"numeric field overflow":
        "`numeric(p, s)` leaves only `p - s` digits before the decimal point, and this value needs more. Raise the "
        "precision, which is `max_digits` in Django.",
    r"no unique or exclusion constraint matching the ON CONFLICT":
        "An upsert detects conflicts through a unique index on exactly the columns that it names. Create that index, "
        "or name the columns of one that exists.",
    r"ON CONFLICT DO UPDATE command cannot affect row a second time":
        "The same key occurs twice among the rows of one insert. Remove the duplicates from the batch before sending "
        "it.",
    r'column "(?P<name>\w+)" (?:of relation "\w+" )?contains null values':
        "`{name}` cannot become `NOT NULL` while existing rows have no value for it. Give a new column a database "
        "default, or add it as nullable, fill it, and then tighten it.",
    r"function round\(double precision, integer\) does not exist":
        "PostgreSQL rounds to a number of places only on `numeric`. Cast first: `round(value::numeric, 2)`.",
    r"cannot run inside a transaction block":
        "This command cannot be rolled back, and drivers and migration tools open a transaction by themselves. Run it "
        "alone, on a connection in autocommit mode.",
    r"(?:can't|cannot) adapt type 'dict'":
        "psycopg does not assume that a dict is JSON. Wrap it in `Json(...)`, from `psycopg.types.json` or "
        "`psycopg2.extras`.",
    r'missing "=" after "postgres(?:ql)?\+':
        "The `+driver` part of the URL is SQLAlchemy's notation, which the driver itself does not know. Give it a "
        "plain `postgresql://` URL.",
    r"is not bound to a Session; lazy load operation of attribute '(?P<name>\w+)'":
        "`{name}` is loaded on first use, and by then the object had left its session. Load it with the query, using "
        "`selectinload`, or read it while the session is open.",
    r"is not bound to a Session; attribute refresh":
        "A commit expires an object's attributes, and this one was read after its session had closed. Call "
        "`session.refresh` before closing, or set `expire_on_commit=False`.",
    r"greenlet_spawn has not been called":
        "An async engine was made to query without an `await`, usually by reading a lazy relationship or an attribute "
        "expired by a commit. Use `selectinload` and `expire_on_commit=False`.",
    r"""Not an executable object: ['"]""":
        "SQLAlchemy 2 does not run plain strings. Wrap the SQL in `text(...)`.",
    r"'Engine' object has no attribute 'execute'":
        "SQLAlchemy 2 runs statements only on a connection. Use `with engine.begin() as connection`, which also "
        "commits.",
    r"for [-+*/]: '(?:Query|Depends)' and":
        "A `Query` or `Depends` object stands in for its value. A FastAPI function that is called directly gets these "
        "as its defaults; a database query has to be run first, with `.scalar()`.",
    r"'Query' object has no attribute '[a-z]":
        "This is usually a database query that has not been run, not a row from it. Fetch with `.first()`, `.one()` "
        "or `.all()` first.",
    r"'Select' object has no attribute '(?:all|first|one|scalars)'":
        "`select(...)` only builds a statement. Run it through a session, as in `session.scalars(statement).all()`.",
    r"Boolean value of this clause is not defined":
        "A column expression is SQL, which Python's `if`, `and`, `or` and `not` cannot evaluate. Use `and_`, `or_`, "
        "`.in_(...)` and `.is_(None)`.",
    r"No row was found when one was required":
        "`one()` and `scalar_one()` treat an empty result as an error. If the row may be absent, use `one_or_none()` "
        "and handle `None`.",
    r"Multiple rows were found when":
        "The filter does not single out one row, because of duplicates or a join that repeats it. Narrow it, or use "
        "`first()` with an order if any will do.",
    r"The unique\(\) method must be invoked":
        "`joinedload` of a collection repeats the parent once for each child. Call `.unique()` on the result, or load "
        "with `selectinload`.",
    r"'(?:int|str|dict)' object has no attribute '_sa_instance_state'":
        "SQLAlchemy got a plain value where it needs a model object, usually in a relationship. Assign the object "
        "itself, or put an id in the foreign key column.",
    r"Class 'builtins\.list' is not mapped":
        "`session.add` and `session.delete` take one model object. Use `add_all` for a list, or loop over it.",
    r"expression '(?P<name>\w+)' failed to locate a name":
        "A relationship refers to `{name}`, and no model class of that name has been loaded. Use the class's name and "
        "not the table's, and import its module before the first query.",
    r"could not find table '(?P<name>\w+)' with which to generate a foreign key":
        "`ForeignKey` takes a table's name, not a class's, and no loaded model has the table `{name}`. Match its "
        "`__tablename__`, and import that model first.",
    r"there are multiple foreign key paths":
        "Several foreign keys link the two tables, so SQLAlchemy cannot tell which the relationship follows. Name it "
        "with `foreign_keys=`, on both sides.",
    r"Table '(?P<name>[\w.]+)' is already defined for this MetaData":
        "`{name}` was declared twice: two models share the name, or one module was imported under two paths. Remove "
        "the repeat; `extend_existing` only hides it.",
    r"is already attached to session":
        "An object belongs to one session at a time, and two are in use. Share one session across the work, or copy "
        "the object over with `session.merge`.",
    r"expected to update \d+ row\(s\); 0 were matched":
        "The row was deleted, or its key or version changed, after this session loaded it. Roll back and load it "
        "again before retrying.",
    r"A transaction is already begun on this Session":
        "A session begins a transaction by itself at its first use, so a later `begin()` finds one open. Call "
        "`begin()` before any query, or just `commit()`.",
    r"'str' object has no attribute 'hex'":
        "Text stands where a `uuid.UUID` is usually expected, as by a `Uuid` column. Convert it with "
        "`uuid.UUID(text)`.",
    r"is not among the defined enum values":
        "SQLAlchemy stores the names of an enum's members, not their values, and this text is none of them. Correct "
        "the data, or store values with `values_callable`.",
    r"QueuePool limit of size":
        "Every connection of the pool stayed in use for the whole wait. Usually sessions are not closed: open each in "
        "a `with` block before considering a larger pool.",
    r"Can't load plugin: sqlalchemy\.dialects:postgres$":
        "SQLAlchemy 1.4 dropped the `postgres://` spelling that some hosts still hand out. Change the URL to start "
        "with `postgresql://`.",
    r"The asyncio extension requires an async driver":
        "The URL selects a synchronous driver. Name an async one in it, such as `postgresql+asyncpg://` or "
        "`sqlite+aiosqlite://`.",
    r"Target database is not up to date":
        "Alembic generates a migration only against a database that has all the existing ones. Run `alembic upgrade "
        "head` first.",
    r"Can't locate revision identified by":
        "No migration file has this id, which usually comes from the database's `alembic_version` table. It was "
        "deleted or is on another branch: restore the file.",
    r"Multiple head revisions are present":
        "The migrations have forked, usually because two branches each added one. Join them with `alembic merge "
        "heads`.",
    r"No support for ALTER of constraints in SQLite":
        "SQLite can change a constraint only by rebuilding the table. Use `op.batch_alter_table`, which "
        "`render_as_batch=True` generates.",
    r"(?:is not a valid ObjectId|Cast to ObjectId failed)":
        "A MongoDB id is 24 hexadecimal characters, and this value is not one. Validate it before the query; if it is "
        "a word from the URL, a route with an id parameter caught a path meant for a later one.",
    r"cannot encode object: datetime\.date\(":
        "MongoDB has a type for moments but none for days. Convert with `datetime.combine(day, time.min)`, or store "
        "ISO text.",
    r"call the '(?P<name>insert|update)' method on a 'Collection'":
        "PyMongo 4 removed `{name}`. Use `{name}_one` or `{name}_many`.",
    r"Invalid input of type: '(?:dict|list|bool|NoneType)'":
        "Redis stores only flat strings and numbers. Write the value with `json.dumps`, and read it back with "
        "`json.loads`.",
    r"buffering timed out after":
        "Mongoose queues operations until it is connected, and the connection did not come. Await `mongoose.connect` "
        "at startup, so that its own error shows.",
    r"Cannot overwrite `(?P<name>\w+)` model once compiled":
        "`mongoose.model` ran twice for `{name}`, as it does under hot reloading. Reuse the first, with "
        "`mongoose.models.{name} ?? mongoose.model(...)`.",
    r'''Schema hasn't been registered for model "(?P<name>\w+)"''':
        "Mongoose knows a model only after the file that defines it has run. Import that file first, and check that "
        "`{name}` is spelled as it is there.",
    r"no longer accepts a callback":
        "From version 7 Mongoose only returns promises. Use `await` on the call, with `try` and `catch` for errors.",
    r'No metadata for "(?P<name>\w+)" was found':
        "TypeORM has not loaded the entity `{name}`. List it in the data source's `entities`, and await "
        "`initialize()` before the first query.",
    r"ColumnTypeUndefinedError":
        "TypeORM guesses a column's type from decorator metadata, which tools built on esbuild do not emit. State it, "
        'as in `@Column("text")`.',
    r'(?:Undefined binding\(s\) detected|WHERE parameter "\w+" has invalid "undefined")':
        "A value in the query is `undefined`, usually a request field or property read under the wrong name. Check it "
        "first, and leave the condition out if it is optional.",
    r"EagerLoadingError: \w+ is not associated to":
        "Sequelize's associations go one way, and `include` needs one declared on the model being queried. Declare "
        "both `hasMany` and `belongsTo`, before the first query.",
}  # fmt: skip
