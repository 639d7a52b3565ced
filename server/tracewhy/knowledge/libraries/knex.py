"""Knex."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    CHAIN,
    CODE,
    DECLARE,
    IN_BLOCK,
    INSIDE,
    TIMEOUT,
    TYPE,
    WRONG_VALUE,
    Q,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_TABLE = r"\b(?:db|knex|trx)(?:<\w+>)?\(" + Q + r"(?P<table>\w+)" + Q + r"\)"
_AWAITED = DECLARE + r"(?P<name>\w+)" + TYPE + r"\s*=\s*await " + _TABLE
_BY_COLUMN = r"\.(?:(?:\w*[wW]here\w*|orderBy|groupBy|count|pluck)\(\{?|(?:select|first)\((?:\s*.[\w.* ]+.,){0,9}?)\s*"
_JOIN = r"\.\w*[jJ]oin\(\s*" + Q + r"(?P<joined>\w+)"
_QUALIFY = "Put the table's name before it, as in `{table}.{column}`."

LANGUAGE = "javascript"
PACKAGES = ("knex",)
MEANINGS = (
    Meaning(
        "column_ambiguous", r"(?:ambiguous column name: |column reference \"|Column ')(?P<column>\w+)(?:\b"
        r"(?![\"'])|.*ambig)",
        (Given(CODE, _TABLE + CHAIN + _JOIN, "join", "joins `{joined}`"),
         At(Scope.SAME_FILE, _BY_COLUMN + Q + r"?(?P<at>{column})\b(?![.\w])"),
         Unless(Scope.SAME_FUNCTION, r"\A(?![\s\S]*[jJ]oin\()[\s\S]*" + _TABLE)),
        "more than one table has `{column}`",
        "{join} joins `{table}` and `{joined}`, and {place} names `{column}` without saying which table it is from.",
        _QUALIFY,
    ),
    Meaning(
        "id_after_join", r"\bSQLITE_ERROR\b(?!:)",
        (Given(CODE, r"(?:\bfunction (?P<query>\w+)\(\w*\)\s*\{\s*return |\b(?P<arrow>\w+) = \(\w*\) =>\s*)" + _TABLE
               + CHAIN
               + _JOIN + Q + r",\s*(?=[^()]{0,80}\b(?P=joined)\.(?P<column>id)\b)", "join", "joins `{joined}`"),
         At(Scope.SAME_FILE, r"\b{query}{arrow}\(\w*\)" + CHAIN + _BY_COLUMN + Q + r"?(?P<at>id)\b(?![.\w])")),
        "`id` is ambiguous after the join",
        "{join} joins `{table}` to `{joined}`, which has an `id` of its own, and {place} names `id` without saying "
        "which table it is from.",
        _QUALIFY, is_settled=False,
    ),
    Meaning(
        "binding_undefined", r"Undefined binding\(s\) detected.*Undefined column\(s\): \[(?P<column>[\w.]+)",
        (At(Scope.FAILING, r"\.\w*[wW]here\w*\(\s*(?:" + Q + "{column}" + Q + r",|\{[^{}]{0,120}?\b{column}:)\s*"
            r"(?P<at>(?P<value>[\w.]+))"),),
        "`{value}` is `undefined`",
        "{place} compares the column `{column}` with `{value}`, which is `undefined`, and Knex refuses to bind that.",
        "Give `{value}` a value, or add the condition only when it has one.", is_settled=False,
    ),
    Meaning(
        "rows_taken_for_row", WRONG_VALUE,
        (At(Scope.REACHED, _AWAITED + r"(?=\s*\.(?:where|select))(?:\s*\.(?:where\w*|andWhere|select|\w*[jJ]oin|orderBy"
            r"|limit)\(" + ARGUMENTS + r"\)){1,9}(?P<at>)(?=;|\n(?!\s*\.))(?=" + INSIDE
            + r"{0,600}?(?:\(!(?P=name)\)|\b(?P=name)\."
            r"(?!length\b)\w++(?!\()))"),),
        "`{name}` is an array of rows",
        "A query gives an array, even for one row or none, but `{name}` from {place} is used as a single row.",
        "End the query with `.first()`.", write=".first()",
    ),
    Meaning(
        "lookup_gives_rows", WRONG_VALUE,
        (At(Scope.REACHED, r"\A[^\n]{0,40}?\b(?P<lookup>find|get|\w*[bB]y(?:Id|Email|Slug)|findOne)"
            r"\b[^;]{0,100}?(?:=>|return) "
            r"(?:await )?" + _TABLE + r"\s*\.where\(\W{1,3}(?:id|email|slug)\b[^()]{0,60}\)(?P<at>)(?=;|\n(?!"
            r"\s*\.))"),),
        "`{lookup}` returns an array of rows",
        "A query gives an array, even for one row or none, and `{lookup}` returns that array at {place}.",
        "End the query with `.first()`.", write=".first()", is_settled=False,
    ),
    Meaning(
        "query_never_run", ASSERTION,
        (At(Scope.REACHED, r"[;{}]\n\s*(?P<at>(?P<start>" + _TABLE + r"))" + CHAIN
            + r"\.(?P<method>insert|update|del|delete|increment|decrement|truncate)\(" + ARGUMENTS + r"\)"
            r"(?:\s*\.where\(" + ARGUMENTS + r"\))?;"),),
        "the `{method}` is never run",
        "Knex runs a query only when it is awaited. {place} builds one and drops it, so `{table}` does not change.",
        "Write `await` before it.", write="await {start}",
    ),
    Meaning(
        "query_outside_transaction", r"Timeout acquiring a connection|" + TIMEOUT,
        (At(CODE, r"\b(?P<db>\w+)\.transaction\(\s*async \(?(?P<trx>\w+)\)?\s*=>\s*\{" + IN_BLOCK
            + r"\b(?P<at>(?P=db))\(" + Q + r"(?![^;]{0,300}\.transacting\()"),),
        "the query is outside the transaction",
        "{place} queries through `{db}` inside a transaction, so it waits for a second connection while `{trx}` holds "
        "the first.",
        "Query through `{trx}`.", write="{trx}",
    ),
)  # fmt: skip
