"""Zod."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, ASSERTION, CODE, DECLARE, IN_BLOCK, UNDEFINED, got
from tracewhy.knowledge.meanings import Alike, At, Given, Meaning, Scope, Unless

_ISSUE = r'"path": ?\[[^\]]{0,200}?"(?P<field>\w+)",?\s*\],\s*"message": ?"(?:Invalid input: )?'
_MISSING = _ISSUE + r'(?:expected \w+, received undefined|Required")'
_FIELD = r"\b{field}[\"']?\s*:\s*"
_SAFE = DECLARE + r"(?P<result>\w+)\s*=\s*(?:await )?[\w.]+\.safeParse(?:Async)?\("

LANGUAGE = "javascript"
PACKAGES = ("zod",)
MEANINGS = (
    Meaning(
        "text_not_coerced", _ISSUE + r"[eE]xpected (?P<kind>number|date|bigint), received string",
        (At(CODE, _FIELD + r"(?P<at>z\s*\.{kind})\("),),
        "`{field}` arrives as a string",
        "`z.{kind}()` at {place} converts nothing, and `{field}` is a string, as it is in a form, a URL or the "
        "environment.",
        "Write `z.coerce.{kind}()`, or convert `{field}` before it is parsed.", write="z.coerce.{kind}",
    ),
    Meaning(
        "null_not_allowed", _ISSUE + r"[eE]xpected \w+, received null",
        (At(CODE, _FIELD + r"z\..{0,120}?\.(?P<at>optional)\(\)(?!\.null)"),),
        "`optional()` does not allow `null`",
        "`{field}` is `null` in the data, and `.optional()` at {place} accepts only `undefined`.",
        "Write `.nullish()`, which accepts both.", write="nullish",
    ),
    Meaning(
        "key_spelled_differently", _MISSING,
        (Given(CODE + " *.json", r"(?<![.\w])(?P<key>{field:snake})[\"']?\s*:(?!\s*z\.)", "data", "has `{key}`"),
         Alike("{key}", "{field}"), At(CODE, r"\b(?P<at>{field})\s*:\s*z\.")),
        "the data has `{key}`, not `{field}`",
        "The schema requires `{field}` at {place}, but the data at {data} calls it `{key}`.",
        "Use the same name in both, or rename it with `.transform` after parsing `{key}`.",
    ),
    Meaning(
        "field_required", _MISSING,
        (At(CODE, r"\b(?P<at>{field})\s*:\s*z\.(?!.{0,160}\.(?:optional|nullish|default)\()"),),
        "the data has no `{field}`",
        "The schema requires `{field}` at {place}, but the data that it was given does not have it.",
        "Supply `{field}`, or add `.optional()` or `.default(...)` if it may be left out.", is_settled=False,
    ),
    Meaning(
        "text_for_object",
        r'"path": \[\],\s*"message": "(?:Invalid input: )?[eE]xpected (?:object|array), received string',
        (At(Scope.FAILING, r"(?<!JSON)\.parse\(\s*(?!JSON)(?P<at>(?P<value>" + ARGUMENTS + r"))\)"),),
        "the schema is given a string",
        "A schema's `parse` checks a value and does not read JSON, and `{value}` at {place} is still text.",
        "Write `JSON.parse({value})` as the argument.",
    ),
    Meaning(
        "async_refinement", r"Encountered Promise during synchronous parse|Async refinement encountered",
        (At(Scope.STACK, r"(?<!JSON)\.(?P<at>(?P<method>parse|safeParse))\("),),
        "an async schema is parsed synchronously",
        "The schema has an async refinement or transform, for which `{method}` at {place} cannot wait.",
        "Call `{method}Async`, and await it.",
    ),
    Meaning(
        "errors_renamed", UNDEFINED,
        (At(Scope.FAILING, r"\b(?:error|err|e)\.(?P<at>errors)(?:\.{property}\b|\[)"),
         Given(Scope.SAME_FUNCTION, r"\.safeParse|\bZodError\b"), Unless("package.json", r'"zod":\s*"\W?3')),
        "a ZodError has `issues`, not `errors`",
        "Zod 4 removed the `errors` property, so it is `undefined` at {place}.",
        "Write `issues`.", write="issues",
    ),
    Meaning(
        "result_taken_for_data", UNDEFINED + "|is not a function|" + ASSERTION,
        (At(Scope.REACHED, _SAFE + r"(?:(?!^\}|\b(?P=result) =)[\s\S]){0,600}?(?<![.\w])(?P<at>(?P=result))"
            r"\.(?!(?:success|data|error|value|issues|then|catch)\b)(?P<field>\w+)"),),
        "`{result}` is the result of `safeParse`, not the data",
        "`safeParse` gives `{ success, data, error }`, so `{result}.{field}` at {place} is `undefined`.",
        "Check `{result}.success`, and read `{result}.data.{field}`.", write="{result}.data",
    ),
    Meaning(
        "key_stripped", r"^-\s+\"(?P<missing>\w+)\": |expected undefined|Received: undefined|^\+ undefined",
        (Given(Scope.FUNCTIONS, r"\{[^{}]{0,200}?\b(?P<sibling>\w+):[^{}]{0,200}\}"),
         Given(Scope.FAILING, r"(?:\b(?={missing}\b)|\.)(?P<field>(?!to[A-Z]|body\b|data\b|length\b)\w+)\b(?!\()"),
         Given(Scope.FUNCTIONS, r"(?:send|parse|stringify|(?<!Equal)(?<!Object))\(\{(?=[^{}]{0,300}\b{sibling}:)"
               r"[^{}]{0,300}\b{field}:", "data", "supplies `{field}`"),
         Unless(CODE, _FIELD + r"(?:z\b|\w+Schema)|\.passthrough\(|\.loose"),
         At(CODE, r"(?P<at>\bz\s*\.object)\(\{" + IN_BLOCK + r"\b{sibling}:\s*z\b")),
        "the schema drops `{field}`",
        "`z.object` strips the keys that it does not list. {data} supplies `{field}`, but the schema at {place} has no "
        "such key.",
        "Add `{field}` to the schema.", is_settled=False,
    ),
    Meaning(
        "query_not_coerced", got("(?:400|422)"),
        (Given(Scope.FUNCTIONS, r"[?&](?P<field>\w+)=\d", "request"), At(CODE, _FIELD + r"(?P<at>z\s*\.number)\("),
         Unless(CODE, r"(?:Number|parseInt|parseFloat)\([\w.]*\b{field}\b"),
         Given(CODE, r"[pP]arse(?:Async)?\(\s*\w+\.query\b", "parsed", "parses the query")),
        "`{field}` arrives as a string",
        "{request} sends `{field}` in the URL, where every value is a string, and `z.number()` at {place} converts "
        "nothing.",
        "Write `z.coerce.number()`.", write="z.coerce.number",
    ),
    Meaning(
        "coerced_flag", ASSERTION,
        (At(CODE, r"\b(?P<field>\w+):\s*(?P<at>z\.coerce\.boolean)\("),
         Given(Scope.REACHED, r"\b{field}(?:=|[\"']?[:,] ?[\"'])(?P<text>false|0)\b", "data", "supplies `{text}`")),
        "`\"{text}\"` is coerced to `true`",
        "`z.coerce.boolean()` at {place} applies `Boolean(...)`, for which the string `\"{text}\"` from {data} is "
        "true.",
        "Write `z.stringbool()`, or in Zod 3 compare the text in a `transform`.",
    ),
    Meaning(
        "safe_parse_unchecked", r"Missing expected exception|to throw|did not throw|" + got("20[01]"),
        (At(Scope.REACHED, DECLARE + r"(?P<result>\w+)\s*=\s*[\w.]+\.safeParse\(" + ARGUMENTS
            + r"\);?\s*if \(!(?P<at>(?P=result))\)"),),
        "`{result}` is always truthy",
        "`safeParse` returns an object whether or not the data is valid, so the check at {place} never refuses it.",
        "Test `{result}.success`.", write="{result}.success",
    ),
)  # fmt: skip
