"""marshmallow."""

from tracewhy.knowledge.meanings import FAILED_CHECK, Alike, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import (
    ARGS,
    FAILING,
    FUNCTIONS,
    HANDLER,
    PY,
    REACHED,
    SAME_CLASS,
    SAME_FUNCTION,
    got,
    without,
)

LANGUAGE = "python"
PACKAGES = ("marshmallow", "flask_marshmallow")

_INVALID = r"ValidationError: .*?'(?P<field>\w+)': \[.%s"
_DECLARED = r"^[ \t]+(?P<at>{field}) = (?:\w+\.)*(?P<kind>[A-Z]\w+)\("
_NOT_ONE = r"ValidationError: \{'_schema': \['Invalid input type"
_ONE = without(r"many\s*=")
MEANINGS = (
    Meaning("list_loaded_as_one", _NOT_ONE,
        (At(FAILING, r"\.load\((?!\s*[\w.]+\.(?:text|data)\))"), Unless(FAILING, r"many\s*=|s_schema\b")),
        "the schema loads one object, and its input is not a dict",
        "Without `many=True`, `load` at {place} takes a single dict, and refuses a list.",
        "For a list of objects, pass `many=True`.", is_settled=False),
    Meaning("nested_list_loaded_as_one", r"ValidationError: .*?'(?P<field>\w+)': \{'_schema': \['Invalid input type",
        (At(PY, r"^[ \t]+(?P<at>{field}) = (?:\w+\.)*Nested\(" + _ONE),),
        "`{field}` takes one object",
        "`Nested` at {place} loads a single dict, and the input has something else under `{field}`.",
        "If it is a list, pass `many=True` to `Nested`.", is_settled=False),
    Meaning("null_not_allowed", _INVALID % "Field may not be null",
        (At(PY, _DECLARED + without(r"allow_none=True|load_default=None")),),
        "`{field}` does not allow None",
        "The input has None for `{field}`, and the field at {place} does not set `allow_none`.",
        "If the value may be null, pass `allow_none=True`."),
    Meaning("key_spelt_differently", _INVALID.replace("field", "key") % "Unknown field",
        (At(PY, r"^[ \t]+(?P<at>(?P<field>\w+)) = (?:fields|ma)\.\w+\(" + without("data_key")),
         Alike("{key}", "{field}")),
        "the input calls `{field}` `{key}`",
        "The input has the key `{key}`, but the field at {place} is read from `{field}`.",
        'Pass `data_key="{key}"` to the field.'),
    Meaning("dump_only_field_loaded", _INVALID % "Unknown field",
        (At(PY, _DECLARED + ARGS + "dump_only=True"), Unless(SAME_CLASS, "EXCLUDE")),
        "`{field}` cannot be loaded", "{place} makes `{field}` `dump_only`, so `load` refuses input that has it.",
        "Remove `dump_only`, or set `unknown = EXCLUDE` in the schema's `Meta` to skip it.", is_settled=False),
    Meaning("unknown_key_refused", _INVALID % "Unknown field",
        (Given(FAILING, r"\b(?P<used>\w+)(?:\(" + ARGS + r"\))?\.loads?\(", "use"),
         Given(PY, r"^class (?={used}\()(?P<direct>\w+)|^{used} = (?:\w+\.)?(?P<made>\w+)\(", "named"),
         At(PY, r"^class (?P<at>{direct}{made})\("),
         Unless(SAME_CLASS, r"unknown = (?:\w+\.)?(?:EX|IN)CLUDE|^ +{field} = ")),
        "`{direct}{made}` has no field `{field}`",
        "The input at {use} has the key `{field}`, and a schema refuses unknown keys unless it is told otherwise.",
        "Declare `{field}`, or set `unknown = EXCLUDE` in the schema's `Meta`."),
    Meaning("update_not_partial", r"Missing data for required field|" + got("4(?:00|22)"),
        (Given(FUNCTIONS, r"\.patch\(", "request"), At(HANDLER, r"(?i:schema)(?:\(\))?\.(?P<at>load)\("),
         Unless(SAME_FUNCTION, "partial"), Given(PY, r"\brequired=True", note="requires a field")),
        "a partial update is loaded as a whole object",
        "`load` at {place} demands every required field, but the PATCH at {request} sends only what changes.",
        "Pass `partial=True`.", is_settled=False),
    Meaning("value_in_other_format", _INVALID % r"Not a valid (?P<wanted>\w+)",
        (At(PY, _DECLARED),
         Given(SAME_FUNCTION, r"\b{field} = (?:\w+\.)*(?:(?:Date|Time)\w*\(" + without("format")
            + r"|(?:Int|Str|Float|Bool|List|UUID|Email)\w*\()")),
        "`{field}` is not a valid {wanted}",
        "{place} declares `{field}` as `{kind}`, and the input's value cannot be read as one.",
        "Choose the field class that fits the input; for a date, pass its `format=`.", is_settled=False),
    Meaning("default_renamed", r"__init__\(\) got an unexpected keyword argument 'missing'",
        (At(FAILING, r"\b(?P<at>missing)="),),
        "`missing` is now `load_default`", "{place} passes `missing`, which marshmallow 4 has removed.",
        "Write `load_default`.", write="load_default"),
    Meaning("hook_without_keywords", r"(?P<hook>\w+)\(\) got an unexpected keyword argument '(?P<name>many|partial"
        r"|data_key|unknown)'",
        (At(PY, r"@(?:\w+\.)?(?:(?:pre|post)_(?:load|dump)|validates\w*)\b.*\n\s*(?P<at>def {hook})\("
            + without(r"\*\*")),),
        "`{hook}` does not take `{name}`",
        "marshmallow passes keywords such as `{name}` to each hook, and `{hook}` at {place} does not accept them.",
        "Add `**kwargs` to its parameters."),
    Meaning("list_dumped_as_one", FAILED_CHECK,
        (At(REACHED, r"\b(?P<at>(?P<schema>\w+)(?:\(\))?)\.(?:dump|jsonify)\(" + _ONE
            + r"\s*(?P<value>[\w.]*[a-z](?<![suia])s(?=\))|[^\n]{1,120}\.all\(\))"),
         Given(PY, r"^{schema} = \w+Schema\(" + _ONE + r"|^class {schema}\(.*Schema\b", note="is for one object")),
        "`{schema}` dumps one object, not a list",
        "{place} passes `{value}` to a schema without `many=True`, which looks for its fields on the list itself and "
        "finds none.",
        "Pass `many=True`."),
)  # fmt: skip
