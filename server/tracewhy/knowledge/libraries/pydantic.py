"""pydantic and pydantic-settings."""

from tracewhy.knowledge.meanings import FAILED_CHECK, Alike, At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, PY, REACHED, SAME_CLASS, Q, without

BODY = r".*\n(?:(?:[ \t].*)?\n){0,120}?[ \t]+"  # from a class's first line to one of its members
INVALID = r"validation errors? for (?P<model>\w+)\s(?:.*\n){0,30}?[ \tE]*(?P<field>\w+)\n.*"
MISSING = INVALID + r"(?:\[type=missing|type=value_error\.missing)"
MODEL = Given(PY, r"^class {model}\((?:\w+\.)?(?P<base>\w+)", "declared")
SETTINGS = Given(PY, r"^class {model}\(.*\bBaseSettings\b", "declared")
IN_MODEL = r"^class (?:{model}|{base})\(" + BODY
FIELD = IN_MODEL + r"(?P<at>{field}: (?P<type>[^=\n#]*[^=\n# ]))"
BUILDS = r"(?<!class )\b{model}(?:\.(?:model_validate\w*|parse_obj))?\("
NOT_A_DICT = r"validation errors? for (?P<model>\w+)\s.*\[type=model_type, .*input_type="
IS_MODEL = Given(PY, r"^class {model}\(.*\b(?:BaseModel|BaseSettings|\w+Base)\b", note="declares `{model}`")
VALIDATOR = rf"@(?:\w+\.)?(?:field_)?validator\({ARGS}"
DICT_FOR_MODEL = (  # a dict with another of the model's fields, but without the missing one
    MODEL,
    Given(PY, FIELD, note="requires `{field}`"),
    Given(Scope.SAME_CLASS, r"^    (?P<sibling>\w+):", "next"),
    Given(Scope.REACHED, f"{Q}{{sibling}}{Q}:", "data"),
    Unless(Scope.SAME_FUNCTION, f"{Q}{{field}}{Q}"),
)

LANGUAGE = "python"
PACKAGES = ("pydantic", "pydantic_settings", "fastapi")
MEANINGS = (
    # Settings.
    Meaning(
        "setting_lacks_prefix", MISSING,
        (SETTINGS, At(Scope.SAME_CLASS, rf"env_prefix ?= ?{Q}(?P<prefix>\w+){Q}"),
         Unless(".env* *.env *.py", r"(?i:\b{prefix}{field}\b)"),
         Given(".env* *.env conftest.py", rf"(?:^|{Q})(?P<at>(?P<name>(?:\w+_)?{{field:upper}}))(?: *=|{Q})",
               note="sets `{name}`")),
        "`{model}` reads `{prefix:upper}{field:upper}`, which is not set",
        "`env_prefix` at {place} makes `{field}` come from `{prefix:upper}{field:upper}`, but {other} sets `{name}`.",
        "Make the prefix and the variable's name agree.",
    ),
    Meaning(
        "env_file_not_read", MISSING,
        (Given(".env", r"^(?:export )?(?P<at>(?i:{field})) *=", note="sets `{field:upper}`"),
         Unless(PY, r"env_file|load_dotenv"), At(PY, r"^class {model}\(.*\bBaseSettings\b")),
        "`{model}` does not read the `.env` file",
        "{other} sets `{field:upper}`, but `{model}` at {place} names no `env_file`, so it reads only the environment.",
        'Set `env_file=".env"` in its `SettingsConfigDict`.',
    ),
    Meaning(
        "setting_named_differently", MISSING,
        (SETTINGS, Unless(Scope.SAME_CLASS, "env_prefix"), Unless(".env", r"\b(?i:{field}) *="),
         Given(Scope.SAME_CLASS, r"^[ \t]+(?=(?P<head>[a-z]+)(?:\w*_(?P<tail>[a-z]+))?:)(?P<at>{field}):",
               note="requires `{field}`"),
         At(".env", r"^(?:export )?(?P<at>(?P<name>{head:upper}\w*|\w+_{tail:upper}))(?= *=)"),
         Unless(PY, r"\b(?i:{name})\b")),
        "`{field:upper}` is not set, and nothing reads `{name}`",
        "`{model}` requires `{field}` at {other}, but {place} sets `{name}`, which matches no field.",
        "Rename the variable to `{field:upper}`, or add that one.",
    ),
    Meaning(
        "setting_not_set", MISSING,
        (SETTINGS, At(Scope.SAME_CLASS, r"^[ \t]+(?P<at>{field}):")),
        "the setting `{field}` has no value",
        "`{field}` at {place} has no default, and `{model}` found no variable for it in the environment.",
        "Set its environment variable, or give `{field}` a default.",
    ),
    Meaning("setting_has_other_name", INVALID.replace(r"(?P<field>\w+)", r"(?P<field>\w*?_(?P<tail>[a-z0-9]+))")
        + r"\[type=extra_forbidden",
        (SETTINGS,
         Given(SAME_CLASS, r"^ {4}(?P<meant>(?P<head>[a-z0-9]+)_(?:\w+_)?{tail}):", "wanted", "declares `{meant}`"),
         Unless(".env* *.env", r"(?i:{meant}) *="),
         At(".env* *.env", r"^(?:export )?(?=(?i:\w*{head}_))(?P<at>(?i:\w*{field})) *=")),
        "`{at}` matches no field of `{model}`",
        "{place} sets `{at}`, which `{model}` refuses. Its field `{meant}` at {wanted} has a similar name, and the "
        "file does not set that.",
        "If that field is meant, name the variable after `{meant}`.", is_settled=False),
    Meaning(
        "setting_not_declared", INVALID + r"\[type=extra_forbidden",
        (SETTINGS, Given(".env* *.env", r"^(?:export )?(?P<at>(?i:\w*{field})) *=", note="sets `{field:upper}`"),
         At(PY, r"^class {model}\(" + BODY + r".*(?P<at>env_file)\b"), Unless(Scope.SAME_CLASS, "ignore|{field}:")),
        "`{model}` has no field for `{field:upper}`",
        "{other} sets `{field:upper}`, and `{model}` forbids entries of its env file ({place}) that match no field.",
        'Declare `{field}` as a field, or set `extra="ignore"` in the config.', is_settled=False,
    ),
    Meaning(
        "setting_not_json", r'error parsing value for field "(?P<field>\w+)" from source',
        (At(PY, r"^class \w+\(.*Settings\b" + BODY + r"(?P<at>{field}: (?!str\b)(?P<type>[^=\n#]*[^=\n# ]))"),),
        "the variable for `{field}` is not JSON",
        "`{field}` is declared `{type}` at {place}, and pydantic-settings parses the variable of such a field as JSON.",
        'Write the value as JSON, such as `["a", "b"]`, or declare the field as `str` and split it yourself.',
    ),
    Meaning(
        "settings_moved", r"`BaseSettings` has been moved to the `pydantic-settings` package",
        (At(Scope.FAILING, r"\bpydantic(?: import [^#]{0,300}?|\.)\b(?P<at>BaseSettings)\b"),),
        "`BaseSettings` is no longer in `pydantic`",
        "{place} takes `BaseSettings` from `pydantic`, but since version 2 it lives in the package "
        "`pydantic-settings`.",
        "Write `from pydantic_settings import BaseSettings`.",
    ),
    # Validation.
    Meaning(
        "optional_without_default", MISSING,
        (MODEL, At(PY, IN_MODEL + r"(?P<at>{field}: (?P<type>Optional\[[^=\n]*\]|[^=\n]*\| None))[ \t]*(?:#.*)?$")),
        "`{field}` is required, though it may be None",
        "`{field}: {type}` at {place} allows None but has no default, so `{model}` still requires it.",
        "Give it the default `= None`.", write="{field}: {type} = None",
    ),
    Meaning(
        "field_given_by_name", MISSING,
        (MODEL, Unless(Scope.SAME_FILE, r"(?:populate|validate)_by_name"),
         Given(PY, IN_MODEL + rf"(?P<at>(?P<name>\w+)): .*Field\({ARGS}alias={Q}{{field}}{Q}",
               note="gives `{name}` the alias `{field}`"),
         At(Scope.FAILING, r"\b(?P<at>{name})=")),
        "`{model}` takes `{name}` only as `{field}`",
        "{other} gives `{name}` the alias `{field}`, so the keyword `{name}` at {place} is ignored.",
        "Pass `{field}=`, or set `populate_by_name=True` in the model's config.", write="{field}",
    ),
    Meaning(
        "alias_not_in_input", MISSING,
        (MODEL, At(PY, IN_MODEL + rf"(?P<name>\w+): .*Field\({ARGS}(?P<at>alias={Q}{{field}}{Q})")),
        "the input has no key `{field}`",
        "The alias at {place} makes `{model}` read `{name}` from the key `{field}`, which the input does not have.",
        "Make the alias match the input's key, or set `populate_by_name=True` to accept `{name}` too.",
    ),
    Meaning(
        "key_spelt_differently", MISSING,
        (MODEL, Given(Scope.FUNCTIONS, rf"[{{,]\s*{Q}(?P<key>[\w-]+){Q}:", note="has the key `{key}`"),
         Alike("{key}", "{field}"), At(PY, FIELD), Unless(Scope.SAME_CLASS, r"alias|\b{key}:")),
        "the input says `{key}`, but the field is `{field}`",
        "`{model}` requires `{field}` at {place}, but the data at {other} spells it `{key}`.",
        'Use one spelling, or declare the field with `Field(alias="{key}")`.',
    ),
    Meaning(
        "field_not_passed", MISSING,
        (MODEL, Given(PY, FIELD, note="requires `{field}`"),
         At(Scope.FAILING, rf"\b(?P<at>{{model}})\((?!{ARGS}(?:\*\*|\b{{field}}=))")),
        "`{model}` is built without `{field}`",
        "`{model}` requires `{field}` at {other}, but {place} does not pass it.",
        "Pass `{field}=`, or give the field a default.",
    ),
    Meaning(
        "key_named_differently", MISSING,
        (*DICT_FOR_MODEL, At(Scope.SAME_FUNCTION, rf"{Q}(?P<at>(?P<key>\w+)){Q}:"), Unless(PY, IN_MODEL + "{key}:")),
        "the dict has `{key}`, but `{model}` needs `{field}`",
        "`{model}` requires `{field}` at {other}. The dict at {place} lacks it and has `{key}`, which is not a field.",
        "Rename the key to `{field}` if it holds that value, or add `{field}`.",
    ),
    Meaning(
        "key_left_out", MISSING, (*DICT_FOR_MODEL, At(Scope.SAME_FUNCTION, f"{Q}{{sibling}}{Q}:")),
        "the dict for `{model}` lacks `{field}`",
        "`{model}` requires `{field}` at {other}, but the dict at {place} has no such key.",
        "Add the key `{field}`, or give the field a default.", is_settled=False,
    ),
    Meaning(
        "json_text_given", NOT_A_DICT + r"(?:str|bytes)\]",
        (At(Scope.FAILING, r"\.(?P<at>model_validate)\("),
         Given(Scope.FUNCTIONS, rf"\.(?:text|content|read_text|read|body)\b|dumps?\(|dump_json|'\{{{Q}", "source")),
        "`model_validate` does not parse JSON",
        "{place} passes text to `model_validate`, which takes a dict or an object.",
        "Write `model_validate_json`.", write="model_validate_json",
    ),
    Meaning(
        "list_given", NOT_A_DICT + r"list\]", (At(Scope.FAILING, r"\.(?P<at>model_validate)\("),),
        "`{model}` is given a whole list", "`model_validate` at {place} builds one `{model}`, but its input is a list.",
        "Validate each item, or use `TypeAdapter(list[{model}]).validate_python(...)`.",
    ),
    Meaning(
        "orm_mode_renamed", NOT_A_DICT + r"(?P<type>[A-Z]\w+)\]|You must set the config attribute `from_attributes",
        (Given(Scope.FAILING, r"\b(?P<model>\w+)\.(?:model_validate|from_orm)\(", "use"), MODEL,
         At(PY, IN_MODEL + r".*\b(?P<at>orm_mode)\b")),
        "`orm_mode` is now `from_attributes`",
        "pydantic 2 ignores `orm_mode` at {place}, so `{model}` does not read the attributes of the object at {use}.",
        "Write `from_attributes`.", write="from_attributes",
    ),
    Meaning(
        "attributes_not_read", NOT_A_DICT + r"(?P<type>(?!NoneType)[A-Z]\w+)\]",
        (MODEL, Unless(PY, IN_MODEL + rf".*from_attributes{Q}? ?[=:] ?True"), At(PY, r"^class {model}\(")),
        "`{model}` does not read attributes",
        "`{model}` at {place} does not set `from_attributes`, so it accepts a dict but not an instance of `{type}`.",
        "Add `model_config = ConfigDict(from_attributes=True)` to `{model}`.",
    ),
    Meaning(
        "none_not_allowed", INVALID + r"\[type=\w+_type, input_value=None,",
        (MODEL, Given(PY, FIELD, note="declares `{field}: {type}`"),
         At(PY, IN_MODEL + r"(?P<at>{field}): (?!.*(?:\| None|Optional))"),
         Given(PY, r"\b{field}(?:: .*(?:None|Optional)|=None| = .*Column\((?!.*nullable=False))", "source")),
        "`{model}.{field}` does not allow None",
        "`{field}` is declared `{type}` at {place}, but the value given for it was None.",
        "Declare it `{type} | None`, or supply a value.",
    ),
    Meaning(
        "value_mistyped",
        INVALID + r"\[type=\w+_(?:type|parsing|from_float), input_value=(?P<value>.{1,60}), input_type="
            r"(?P<given>\w+)\]",
        (MODEL, Given(PY, FIELD, note="declares `{field}: {type}`"), At(Scope.FAILING, r"\b{field}=|" + BUILDS)),
        "`{model}.{field}` cannot take `{value}`",
        "`{field}` is declared `{type}` at {other}, but {place} gives it `{value}`, of type `{given}`.",
        "Convert the value first, or declare the type that the data has.", is_settled=False,
    ),
    Meaning(
        "extra_forbidden", INVALID + r"\[type=extra_forbidden",
        (MODEL, Given(PY, IN_MODEL + rf".*(?P<at>extra{Q}? ?[=:] ?{Q}forbid)", note="forbids other keys"),
         At(Scope.FAILING, r"\b{field}=|" + BUILDS)),
        "`{model}` has no field `{field}`",
        "{place} passes `{field}`, which `{model}` does not declare, and {other} forbids extra keys.",
        "Declare `{field}`, or leave it out of the input.", is_settled=False,
    ),
    # Validators.
    Meaning(
        "validator_returns_nothing", r"\bNone(?:Type)?\b",
        (At(PY, VALIDATOR + rf"{Q}(?P<field>\w+){Q}{ARGS}\)\s*(?:@classmethod\s*)?def (?P<name>\w+)\(cls, "
            rf"(?P<value>\w+).*\n"
            r"(?:(?: {8}.*)?\n){0,30}? {8}(?P<at>[^\n]*\S)(?=\s*\Z|\n+ {0,4}\S)"),
         Unless(Scope.SAME_FUNCTION, r"\breturn\b"),
         Given(Scope.REACHED, rf"\.{{field}}\b|\[{Q}{{field}}{Q}\]", "use")),
        "the validator `{name}` returns nothing",
        "pydantic stores what a validator returns, and `{name}` ends at {place} without a `return`, so `{field}` "
        "becomes None.",
        "End it with `return {value}`.",
    ),
    Meaning(
        "validator_for_unknown_field", r"(?:Decorators|Validators) defined with incorrect fields: \S*?(?P<name>\w+) \(",
        (At(PY, rf"@(?:\w+\.)?\w*(?:validator|serializer)\({ARGS}{Q}(?P<at>(?P<field>\w+)){Q}(?<!before.)(?<!after.)"
            rf"{ARGS}\)\s*(?:@classmethod\s*)?def {{name}}\("), Unless(Scope.SAME_CLASS, r"^    {field}:")),
        "the model has no field `{field}`",
        "The decorator of `{name}` at {place} names `{field}`, which is not a field of its model.",
        "Name one of the model's fields.",
    ),
    Meaning(
        "validator_reads_later_field", r"^KeyError: '(?P<name>\w+)'",
        (At(Scope.FAILING, rf"(?:\.data|\bvalues)\[{Q}{{name}}{Q}\]"),
         Given(Scope.SAME_FUNCTION, rf"validator\(\s*{Q}(?P<field>\w+)", "validator"),
         Given(Scope.SAME_CLASS, r"^    {field}:.*\n(?:.*\n){0,60}?    (?P<at>{name}):", note="declares `{name}`")),
        "`{name}` is not validated yet",
        "A field's validator sees only the fields declared before it, and `{name}` at {other} comes after `{field}`.",
        'Declare `{name}` above `{field}`, or compare them in a `model_validator(mode="after")`.',
    ),
    Meaning(
        "validation_info_as_dict", r"ValidationInfo' (?:object )?(?:is not (?:subscript|iter)|has no attribute 'get')",
        (Given(Scope.SAME_FUNCTION, r"def \w+\(\s*cls,[^,]+,\s*(?P<info>\w+)", "declared"),
         At(Scope.FAILING, r"\b(?P<at>{info})(?:\[|\.get\(|(?<=in {info})\b(?!\.))")),
        "`{info}` is not a dict of the other fields",
        "In pydantic 2 a field validator's third parameter is a `ValidationInfo`, but {place} uses `{info}` as a dict.",
        "Write `{info}.data`.", write="{info}.data",
    ),
    # Declaring and using models.
    Meaning(
        "field_not_annotated",
        r"(?:A non-annotated attribute was detected: `|Field ')(?P<field>\w+)(?: =|' requires a type)",
        (At(Scope.SAME_FILE, r"^    (?P<at>{field}) = "),),
        "`{field}` has no type annotation",
        "{place} assigns `{field}` in a pydantic model, where every attribute must be annotated.",
        "Annotate `{field}` with its type, or with `ClassVar[...]` if it is not a field.",
    ),
    Meaning(
        "type_without_schema", r"Unable to generate pydantic-core schema for <(?:class|module|built-in function) '?"
        r"(?P<type>[\w.]+)",
        (At(Scope.SAME_FILE, r"^    (?P<at>(?P<field>\w+): [^=\n]*\b{type:last}\b)(?![.\w]|.*,$)"),),
        "pydantic cannot validate `{type:last}`",
        "The field `{field}` at {place} is annotated with `{type:last}`, which is neither a pydantic model nor a type "
        "that pydantic knows.",
        "Use a pydantic model or a standard type, or set `arbitrary_types_allowed=True` in the config.",
    ),
    Meaning(
        "regex_renamed", r"`regex` is removed|constr\(\) got an unexpected keyword argument 'regex'",
        (At(Scope.FAILING, r"\b(?P<at>regex)="),),
        "`regex` is now `pattern`", "{place} passes `regex=`, which pydantic 2 renamed.", "Write `pattern`.",
        write="pattern",
    ),
    Meaning(
        "positional_arguments", r"BaseModel\.__init__\(\) takes 1 positional argument",
        (At(Scope.FAILING, r"\b(?P<at>(?P<model>[A-Z]\w+))\((?!\s*(?:\w+=|\*\*|\)))"), MODEL),
        "`{model}` takes only keywords",
        "{place} passes a positional argument to `{model}`, but a pydantic model takes its fields by name.",
        "Name each field, or call `{model}.model_validate(...)` on a dict.",
    ),
    Meaning(
        "model_subscripted", r"'(?P<model>[A-Z]\w+)' object (?:is not subscriptable|does not support item assignment)",
        (IS_MODEL, At(Scope.FAILING, rf"(?P<at>\[{Q}(?P<field>\w+){Q}\])"),
         Given(PY, r"^class \w+\(" + BODY + "{field}:", "member")),
        "`{model}` is a model, not a dict",
        "{place} subscripts an instance of `{model}`, but the fields of a pydantic model are attributes.",
        "Write `.{field}`.", write=".{field}",
    ),
    Meaning(
        "model_unpacked", r"argument after \*\* must be a mapping, not (?P<model>[A-Z]\w+)",
        (IS_MODEL, At(Scope.FAILING, r"\*\*(?P<at>(?P<name>[\w.]+))\s*[,)]")),
        "`{name}` is a model, not a dict", "{place} unpacks `{name}` with `**`, but `{model}` is not a mapping.",
        "Write `**{name}.model_dump()`.", write="{name}.model_dump()",
    ),
    Meaning(
        "dump_not_json",
        r"Object of type (?P<type>date|datetime|time|UUID|Decimal|set|\w*Url|\w*Path) is not JSON serial",
        (At(Scope.FUNCTIONS, r"\.(?P<at>model_dump)\((?![^)]*mode=)"),),
        "`model_dump()` keeps Python objects",
        "`model_dump` at {place} leaves `{type}` values as they are, and the JSON encoder cannot write them.",
        'Pass `mode="json"` to `model_dump`.',
    ),
    Meaning(
        "patch_overwrites_unset", r"\bNone\b|NOT NULL constraint",
        (Given(Scope.HANDLER, r"@\w+\.patch\(", "route"),
         At(Scope.REACHED, r"(?:\bin |update[=(])\w+\.(?P<at>(?:model_dump|dict))\(\)"),
         Given(Scope.SAME_FUNCTION, r"setattr\(|\bupdate\b", "use"), Unless(Scope.SAME_FUNCTION, r"is not None")),
        "fields that were not sent are overwritten",
        "The dump at {place} includes the default of every field that the request left out, so the partial update at "
        "{route} writes those too.",
        "Pass `exclude_unset=True`.",
    ),
    Meaning(
        "frozen_model_changed", INVALID + r"\[type=frozen_instance",
        (At(Scope.FAILING, r"\.{field} [-+*/]?="), MODEL),
        "`{model}` is frozen", "{place} assigns `{field}`, but `{model}` ({declared}) is frozen.",
        "Make a changed copy with `model_copy(update=...)`.",
    ),
    Meaning(
        "undeclared_field_assigned", r'"(?P<model>\w+)" object has no field "(?P<field>\w+)"',
        (At(Scope.FAILING, r"\.{field} =|\bsetattr\("), MODEL),
        "`{model}` has no field `{field}`",
        "{place} assigns `{field}`, but a pydantic model takes only the fields that its class ({declared}) declares.",
        "Declare `{field}` on `{model}`, or assign to a field that it has.", is_settled=False,
    ),
    Meaning("validator_under_classmethod", FAILED_CHECK,
        (At(PY, r"^ +(?P<at>@classmethod)\n +@(?:\w+\.)?(?P<kind>(?:field|model)_validator)\("),
         Given(SAME_CLASS, r"\Aclass (?P<model>\w+)", "declared"), Given(REACHED, r"\b{model}\b", "use")),
        "the validator of `{model}` is never run",
        "`@classmethod` at {place} is above `@{kind}`, which hides the validator from pydantic.",
        "Put `@{kind}` first."),
    Meaning("default_fixed_at_import", FAILED_CHECK,
        (At(PY, r"^ {4}(?P<field>\w+): [^=\n]+= (?:Field\((?:default=)?)?(?P<at>(?:str\()?(?P<call>[\w.]*(?:now|today"
            r"|uuid4))\()"),
         Given(SAME_CLASS, r"\A(?:@.*\n)*class (?P<model>\w+)", "declared"), Given(FAILING, r"\b{field}\b", "use")),
        "every `{model}` gets the same default `{field}`", "{place} calls `{call}` once, when the class is defined.",
        "Pass a function as `default_factory`."),
    Meaning("dumped_without_aliases", r"KeyError: '(?P<key>\w+)'",
        (Given(PY, rf"^ +(?P<field>\w+): .*\balias={Q}{{key}}{Q}|^ +(?P<named>\w+): .*_alias={Q}{{key}}{Q}",
            note="has the alias"),
         Unless(PY, "serialize_by_alias"), At(PATH, r"\.(?P<at>model_dump(?:_json)?)\(" + without("by_alias"))),
        "the dump has `{field}{named}`, not its alias `{key}`",
        "`{at}` at {place} names each field as the class does, unless it is asked for the aliases.",
        "Pass `by_alias=True`."),
)  # fmt: skip
