"""PyYAML."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, PY, REACHED, SAME_FILE, Q

LANGUAGE = "python"
PACKAGES = ("yaml",)
MEANINGS = (
    Meaning("loader_missing", r"load\(\) missing 1 required positional argument: 'Loader'",
        (At(FAILING, r"\byaml\.(?P<at>load)\("),),
        "`yaml.load` needs a loader",
        "{place} passes no `Loader`, which PyYAML has required since 6.0. `safe_load` chooses the safe one.",
        "Write `yaml.safe_load`.", write="safe_load"),
    Meaning("exponent_is_text", r"TypeError.*\bstr\b|can't multiply sequence|Got '\d+[eE]-?\d+' instead",
        (At("*.yaml *.yml", r"^ *(?P<key>\w+): (?P<at>(?P<digits>\d+)[eE](?P<power>-\d+)) *(?:#.*)?$"),
         Given(REACHED, rf"{Q}{{key}}{Q}|\.{{key}}\b|\*\*\w", note="uses the setting"),
         Given(PATH, r"\b{key}\b|\.fit\(", "use"), Unless(REACHED, r"float\(.*\b{key}\b")),
        "`{key}` is read as text",
        "PyYAML reads an exponent as a float only if the number has a decimal point, so `{digits}e{power}` at {place} "
        "is a string.", "Write `{digits}.0e{power}`.", write="{digits}.0e{power}"),
    Meaning("file_is_empty",
        r"'NoneType' object (?:is not (?:subscriptable|iterable)|has no attribute '(?:get|items)')",
        (Given(FAILING, r"\b(?P<value>\w+)(?:\[|\.get\(|\.items\()"),
         At(PATH, r"\b{value} = (?P<at>yaml\.(?:safe_)?load\(" + ARGS + r"\))$"), Unless(FAILING, r"\]\[|\]\.")),
        "an empty YAML file loads as None",
        "{place} gets None from a document with no content, and {other} uses `{value}` as a dict.",
        "Add `or {}` after the call, or fill in the file.", is_settled=False),
    Meaning("several_documents", r"expected a single document in the stream",
        (At(FAILING, r"\byaml\.(?P<call>(?:safe_|full_)?load)\("),),
        "the file holds several YAML documents",
        "`{call}` at {place} reads one document, and a `---` line in the file starts another.",
        "Read them all with `{call}_all`, or remove the `---`.", is_settled=False),
    Meaning("python_tag", r"could not determine a constructor for the tag 'tag:yaml.org,2002:(?P<tag>python/[\w/]+)",
        (Given(FAILING, r"\bsafe_load\("), At("*.py", r"\byaml\.(?P<at>dump)\("),
         Unless(Scope.SAME_FUNCTION, "Dumper")),
        "`yaml.dump` writes tags that `safe_load` refuses",
        "`yaml.dump` at {place} marks Python's own types with tags such as `!!{tag}`, and {other} reads only "
        "plain data.",
        "Write plain lists, dicts and numbers with `yaml.safe_dump`, and save the file again."),
    Meaning("word_is_boolean", r"\b(?:True|False|bool)\b",
        (At("*.yaml *.yml", r"^ *(?:- +)?(?P<key>\w+): +(?P<at>(?P<word>(?i:on|off|yes|no))) *(?:#.*)?$"),
         Unless(SAME_FILE, r"^(?:jobs|services|repos):"), Given(PY, rf"{Q}{{word}}{Q}", note="has `{word}` as text"),
         Given(REACHED, rf"{Q}{{key}}{Q}|\.{{key}}\b", "use")),
        "`{word}` is read as a boolean",
        "PyYAML reads the bare word `{word}` at {place} as True or False, but {other} has it as text.",
        'Put it in quotes: `"{word}"`.', write='"{word}"', is_settled=False),
    Meaning("item_is_boolean", r"\A(?!Assertion).*\b(?:True|False|bool)\b",
        (At("*.yaml *.yml", r"(?:^ *- +|[\[,] *)(?P<at>(?P<word>(?i:on|off|yes|no))) *(?:$|[,\]])"),
         Given(SAME_FILE, r"(?:^ *- +|[\[,] *)(?!(?i:on|off|yes|no|true|false)\b)[A-Za-z]"),
         Unless(SAME_FILE, r"^(?:jobs|services|repos):")),
        "`{word}` is read as a boolean",
        "PyYAML reads the bare word `{word}` at {place} as True or False, and the error is about such a value.",
        'Put it in quotes: `"{word}"`.', write='"{word}"', is_settled=False),
)  # fmt: skip
