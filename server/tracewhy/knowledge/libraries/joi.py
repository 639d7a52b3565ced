"""Joi."""

from tracewhy.knowledge.libraries.node import CHAIN, CODE, IN_BLOCK
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless

# A message names its field in quotes, which a test's report may escape.
_FIELD = r"\\?\"(?:[\w\[\]]+\.){0,5}(?P<field>\w+)\\?\" "
_RULE = r"\b(?P<at>{field})[\"']?\s*:\s*[jJ]oi\s*"

LANGUAGE = "javascript"
PACKAGES = ("joi", "Joi")
MEANINGS = (
    Meaning(
        "empty_text_refused", _FIELD + "is not allowed to be empty",
        (Unless(Scope.FUNCTIONS, r"allowed to be empty"),
         At(CODE, _RULE + r"\.string\(\)(?!" + CHAIN + r"\.(?:required\(|(?:allow|empty)\([^()]{0,20}(?:\"\"|'')))")),
        "`{field}` may not be an empty string",
        "`Joi.string()` refuses `\"\"` even where the key is optional, and the rule for `{field}` at {place} does not "
        "allow it.",
        "Add `.allow(\"\")` to that rule.",
    ),
    Meaning(
        "null_refused", _FIELD + r"must be an? (?:string|number|boolean|valid date|array)",
        (Given(Scope.REACHED, r"\b{field}[\"']?\s*:\s*null\b", "data", "has `null` for `{field}`"),
         At(CODE, _RULE + r"(?!" + CHAIN + r"\.(?:required\(|allow\([^()]{0,20}null))")),
        "`{field}` may not be `null`",
        "{data} has `null` for `{field}`. An optional key may be left out, but the rule at {place} does not allow "
        "`null`.",
        "Add `.allow(null)` to that rule.",
    ),
    Meaning(
        "key_unknown", _FIELD + r"is not allowed(?! to)",
        (Unless(CODE, _RULE + r"(?!" + CHAIN + r"\.forbidden)"),
         Given(Scope.REACHED, r"\b(?P<sibling>\w+):[^{}]{1,300}?\b{field}\b"),
         At(CODE, r"(?P<at>[jJ]oi\.object)\((?:\)\.keys\()?\{" + IN_BLOCK + r"\b{sibling}\s*:\s*[jJ]oi\b")),
        "the schema has no key `{field}`",
        "`Joi.object` refuses keys that it does not list, and the one at {place} does not list `{field}`.",
        "Add a rule for `{field}`, or validate with `stripUnknown` or `allowUnknown`.", is_settled=False,
    ),
    Meaning(
        "key_required", _FIELD + "is required",
        (Unless(Scope.FAILING, r"is required"), At(CODE, _RULE + CHAIN + r"\.required\(")),
        "the data has no `{field}`",
        "The schema requires `{field}` at {place}, but the data that it was given does not have it.",
        "Supply `{field}`, or drop `.required()` if it may be left out.", is_settled=False,
    ),
    Meaning(
        "validate_removed", r"[jJ]oi\.validate is not a function",
        (At(Scope.FAILING, r"\b[jJ]oi\.validate\(\s*(?P<value>[\w.]+),\s*(?P<schema>[\w.]+)"),),
        "`Joi.validate` no longer exists",
        "Joi 16 removed `Joi.validate`, which {place} calls. A schema validates by itself.",
        "Write `{schema}.validate({value})`, with `{schema}` made by `Joi.object`.", write="{schema}.validate({value}",
    ),
    Meaning(
        "converted_value_dropped", FAILED_CHECK,
        (At(Scope.REACHED, r"(?P<at>\{\s*error\s*\})\s*=\s*[\w.]+\.validate\(\s*(?P<input>[\w.]+)"),
         Given(CODE, r"\b(?P<field>\w+):\s*[jJ]oi\s*" + CHAIN + r"\.(?P<rule>default|trim|lowercase|uppercase)\(",
               "schema"),
         Given(Scope.FAILING, r"\b{field}\b")),
        "the validated value is not used",
        "`validate` leaves `{input}` as it is and returns a converted `value`. {place} takes only `error`, so "
        "`.{rule}()` on `{field}` ({schema}) has no effect.",
        "Take `value` too, and go on with that in place of `{input}`.",
    ),
)  # fmt: skip
