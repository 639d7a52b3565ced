"""The errors that the JavaScript language raises."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    BLOCK,
    CALLEE,
    CODE,
    DECLARE,
    INSIDE,
    TYPE,
    UNDEFINED,
    WRONG_VALUE,
    without,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_RETURNS = r"(?:(?!^\})[\s\S]){0,3000}?^(?: {2}| {4}|\t)return\s*"
_DATE_METHOD = r"(?P<method>get(?:Time|FullYear|Month|Date|Day|Hours|UTC\w+)|to(?:ISO|Date|LocaleDate|UTC)String)"
_NOT_A_DATE = r"(?<![\w.$])(?P<value>[\w.$]+)\." + _DATE_METHOD + " is not a function"

LANGUAGE = "javascript"
PACKAGES = ()
MEANINGS = (
    Meaning(
        "timestamp_for_date", _NOT_A_DATE,
        (At(Scope.PATH, r"\b{value:last}\s*[:=]\s*(?P<at>Date\.now\(\))(?=\s*(?:[,;}]|$))"),),
        "`{value}` is a number, not a Date",
        "`Date.now()` at {place} gives a number of milliseconds, which has no `{method}`.",
        "Write `new Date()`.", write="new Date()",
    ),
    Meaning(
        "date_from_json", _NOT_A_DATE,
        (Given(CODE, r"\bJSON\.parse\(|\.json\(\)|\breq\.body\b|\.json[\"']"),
         Unless(Scope.REACHED, r"\b{value:last}\s*[:=]\s*Date\.now\(\)"),
         At(Scope.FAILING, r"(?P<at>{value})\.{method}\(")),
        "`{value}` is not a Date",
        "`{value}` at {place} has no `{method}`, so it is not a `Date`. If it comes from JSON, which has no dates, it "
        "is a string, whatever its declared type.",
        "Convert it with `new Date({value})`, best where it is made or read.", is_settled=False,
    ),
    Meaning(
        "invalid_date", r"RangeError: Invalid time value",
        (At(Scope.PATH, r"\bnew Date\(\s*(?P<value>(?!\d)[\w.$]+)\s*\)"),),
        "`new Date({value})` is an invalid date",
        "`new Date` does not throw when it cannot read its argument. It gives an Invalid Date, which fails only when "
        "it is formatted.",
        "Make `{value}` a timestamp or an ISO date such as `2025-01-31`.", is_settled=False,
    ),
    Meaning(
        "this_in_callback", UNDEFINED,
        (Given(Scope.FAILING, r"\bthis\.{property}\b", "use"),
         At(Scope.SAME_CLASS, r"\.(?:map|forEach|filter|find|some|every|reduce|sort|then|catch)\(\s*(?:async )?"
            r"(?P<at>function)\s*\([^()]{0,80}\)\s*\{(?=[^}]{0,600}\bthis\.{property}\b)" + BLOCK
            + r"\}(?!\s*(?:,\s*this|\.bind))")),
        "a `function` callback loses `this`",
        "The callback at {place} is a plain `function`, which has a `this` of its own, so `this.{property}` is read "
        "from `undefined`.",
        "Make it an arrow function.",
    ),
    Meaning(
        "method_loses_this", UNDEFINED + r"|\bthis\.\w+ is not a function",
        (Given(Scope.FAILING, r"\bthis\.(?:\w+\.)?{property}", "use", "needs `this`"),
         Given(Scope.SAME_FUNCTION, r"\A\s*(?:(?:public|private|protected|static|async)\s+)*(?P<method>\w+)\s*\("),
         Unless(CODE, r"\.{method}\.bind\(|\bautoBind\(|\bbindAll\("),
         At(CODE, r"(?:(?<!expect)\(|,|[^=!]=\{?|:)\s*(?P<at>(?P<owner>\w+(?:\.\w+){0,3})(?<!prototype)\.{method})"
            r"(?=[ \t]*(?:[);}]|,(?!\s*(?:this|(?P=owner))\b)|$))")),
        "`{method}` is passed without its `this`",
        "{place} passes `{owner}.{method}` unbound, so it is called without its object, which {use} needs as `this`.",
        "Write `{owner}.{method}.bind({owner})`, or wrap the call in an arrow function.",
        write="{owner}.{method}.bind({owner})",
    ),
    Meaning(
        "object_destructured_as_array", r"is not iterable",
        (At(Scope.FAILING, DECLARE + r"(?P<at>\[\s*(?P<names>[\w\s,]{1,100}?)\s*\])\s*=\s*"
            r"(?:await )?(?P<callee>\w+)\("),
         Given(CODE, CALLEE + _RETURNS + r"\{", "source", "defines `{callee}`, which returns an object")),
        "an object is destructured as an array",
        "`{callee}` ({source}) returns an object, but {place} takes it apart with square brackets, as for an array.",
        "Destructure with braces and the object's own property names, as in `{ {names} }`.",
    ),
    Meaning(
        "array_destructured_as_object", WRONG_VALUE + "|is not a function",
        (At(Scope.FUNCTIONS, DECLARE + r"(?P<at>\{\s*(?!length\b)(?P<names>[A-Za-z][\w\s,]{0,100}?)\s*\})\s*=\s*"
            r"(?:await )?(?P<callee>\w+)\(" + ARGUMENTS + r"\);?$"),
         Given(CODE, CALLEE + _RETURNS + r"\[[^\[\]]{1,200}\](?: as const)?;?\s*\}", "source",
               "defines `{callee}`, which returns an array"),
         Unless(CODE, CALLEE + _RETURNS + r"[^\s\[]")),
        "an array is destructured as an object",
        "`{callee}` ({source}) returns an array, but {place} takes it apart with braces, which gives `undefined`.",
        "Destructure with square brackets, in the array's order: `[{names}]`.",
    ),
    Meaning(
        "object_iterated",
        r"(?<![\w.$])(?P<value>[\w.$]+)(?:\.(?:map|forEach|filter|reduce|find) is not a func| is not iterable)",
        (Given(Scope.PATH, r"\b{value:last}(?:\s*:\s*Record<.{1,80}>)?\s*=\s*(?:\{|Object\.fromEntries\()", "source",
               "makes `{value}` a plain object"),
         Unless(Scope.SAME_FILE, r"Symbol\.iterator|\b{value:last}\s*=\s*\["),
         At(Scope.FAILING, r"(?<![\w.$]){value}\b(?=\.(?:map|forEach|filter|reduce|find)\(|\s*\))")),
        "`{value}` is an object, not an array",
        "{source} makes `{value}` a plain object, which cannot be iterated and has no array methods.",
        "Go through `Object.entries({value})` or `Object.values({value})`.",
    ),
    Meaning(
        "reduce_of_empty_array", r"Reduce of empty array with no initial value",
        (At(Scope.FAILING, r"\.reduce(?:Right)?\("),),
        "`reduce` has no initial value",
        "Without an initial value `reduce` starts from the first element, and the array at {place} is empty.",
        "Pass the initial value as the second argument, such as `0` for a sum.",
    ),
    Meaning(
        "constant_reassigned", r"Assignment to constant variable",
        (Given(Scope.FAILING, r"(?<![.\w])(?<!const )(?P<name>\w+)\s*(?:[-+*/]?=(?![=>])|\+\+|--)", "change",
               "assigns to it"),
         At(Scope.SAME_FUNCTION, r"\b(?P<at>const) {name}\b")),
        "`{name}` is a constant",
        "{place} declares `{name}` with `const`, but {change} assigns to it.",
        "Declare it with `let`.", write="let",
    ),
    Meaning(
        "used_before_declaration", r"Cannot access '(?P<name>\w+)' before initialization",
        (Unless(Scope.SAME_FILE, r"\b(?:vi|jest)\.mock\("),
         At(Scope.SAME_FUNCTION, r"(?<![.\w])(?P<at>{name})\b(?!:)(?=" + INSIDE
            + r"{0,3000}?\b(?:const|let|class) {name}\b)"),
         Given(Scope.SAME_FUNCTION, r"\b(?:const|let|class) {name}\b", "declared", "declares `{name}`")),
        "`{name}` is used before its declaration",
        "`{name}` has no value until {declared} has run, and {place} uses it earlier.",
        "Move the declaration of `{name}` above that use.", is_settled=False,
    ),
    Meaning(
        "class_called", r"Class constructor (?P<name>\w+) cannot be invoked without 'new'",
        (At(Scope.FAILING, r"(?<!new )(?<![.\w])(?P<at>(?P<callee>(?:\w+\.)?{name}))\("),),
        "`{name}` is called without `new`",
        "`{name}` is a class, and {place} calls it as a function.",
        "Write `new {callee}(...)`.", write="new {callee}",
    ),
    Meaning(
        "collection_taken_for_array",
        r"(?<![\w.$])(?P<value>[\w.$]+)\.(?P<method>map|filter|find|reduce|some|every|sort|join|slice|includes"
        r"|push) is not a f",
        (Given(Scope.PATH, r"\b{value:last}" + TYPE + r"\s*=\s*(?P<maker>new (?:Set|Map)|[\w.]+\."
               r"(?:querySelectorAll|matchAll))\b",
               "source", "makes `{value}`"),
         At(Scope.FAILING, r"(?P<at>{value})\.{method}\(")),
        "`{value}` is not an array",
        "`{value}` comes from `{maker}` at {source}. It can be iterated, but it has no `{method}`.",
        "Make an array of it with `[...{value}]`, or use its own methods.",
    ),
    Meaning(
        "reducer_drops_accumulator", UNDEFINED + r"|Cannot set properties of undefined|is not a function",
        (At(Scope.FUNCTIONS, r"(?P<at>\.reduce\()\s*\((?P<sum>\w+)[^()]{1,80}\)\s*=>\s*\{" + without(r"\breturn\b")),),
        "the `reduce` callback does not return `{sum}`",
        "`reduce` passes on what its callback returns, and the one at {place} has no `return`, so `{sum}` is "
        "`undefined` from the second element on.",
        "End the callback with `return {sum}`.",
    ),
    Meaning(
        "big_integer_in_json", r"Do not know how to serialize a BigInt",
        (At(Scope.PATH, r"\bBigInt\(|\b\d+n\b|\.bigint\(\)"),),
        "JSON has no BigInt",
        "{place} makes a BigInt, which `JSON.stringify` refuses.",
        "Convert it with `String(...)` or `Number(...)` before it is serialized.", is_settled=False,
    ),
    Meaning(
        "keys_of_nothing", r"Cannot convert undefined or null to object",
        (At(Scope.FAILING, r"\bObject\.(?P<method>keys|values|entries)\((?P<at>(?P<value>[\w.?]+))\)"),),
        "`{value}` is `undefined` or `null`",
        "`Object.{method}` at {place} needs an object, and `{value}` has no value.",
        "Give `{value}` a value, or write `{value} ?? {}` if it may be missing.", is_settled=False,
    ),
    Meaning(
        "optional_property_read", UNDEFINED,
        (At(Scope.FAILING, r"(?P<value>[\w.]+\.(?P<key>\w+))(?P<at>!?\.){property}\b"),
         Given("*.ts *.tsx", r"(?<![\w.]){key}\?:", "declared", "declares `{key}` as optional"),
         Unless(Scope.FUNCTIONS, r"{value}\s*(?:&&|\?(?!\.)|\))")),
        "`{value}` is optional, and here undefined",
        "{declared} declares `{key}` as optional, but {place} reads `{property}` from it without a test.",
        "Write `{value}?.{property}`, or see to it that `{key}` is there.", is_settled=False,
    ),
    Meaning(
        "envelope_for_list", r"\.(?P<method>map|filter|forEach|reduce|find|slice) is not a function|is not iterable",
        (Given(CODE + " *.json", r"\bjson\(\s*\{(?:\s*\w+: \d+,)*\s*(?P<key>\w+)(?:: \[|\s*\})", "body",
               "puts the list under `{key}`"),
         Unless(CODE, r"(?:body|data|json|json\(\)\))\.{key}\b|\{ {key} \} = "),
         At(CODE, r"\b(?P<value>\w+) = await \w+\.json\(\);?\s+return (?P<at>(?P=value))(?=;|\s)")),
        "the whole body is returned, not its `{key}`",
        "{body} answers with an object that has the list under `{key}`, and {place} returns that object as it is.",
        "Return `{value}.{key}`.", write="{value}.{key}", is_settled=False,
    ),
)  # fmt: skip
