"""Mistakes with JavaScript's operators, strings, dates and objects that give a wrong result."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    CODE,
    DECLARE,
    INSIDE,
    PARAMETERS,
    TYPE,
    VALUE,
    WRONG_VALUE,
    without,
)
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless

_FALLBACK = (
    r"\)?\s*(?P<at>\|\|)\s*(?P<default>[1-9][\d._]*|0\.\d+|true\b|[A-Z][A-Z_]+\b[\w.]*|(?:default|config"
    r"|settings)[\w.]*)"
)
# Each argument before the one of interest leaves its comma as a fact, so that the parameter in its position is found.
_ARGUMENTS_BEFORE = "".join("(?:" + VALUE + rf"(?P<{comma}>,)\s*)?" for comma in ("one", "two", "three"))
_PARAMETERS_BEFORE = "".join(r"(?:[^(),]{1,60}(?=,))?" + comma for comma in ("{one}", "{two}", "{three}"))
_KEPT_FALSY = "Write `??`, which falls back only for `null` and `undefined`."

LANGUAGE = "javascript"
PACKAGES = ()
MEANINGS = (
    Meaning(
        "falsy_option_replaced", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\b(?P<key>\w+)\s*:\s*(?P<falsy>0|false)\s*[,}]", "test", "sets `{key}`"),
         At(Scope.REACHED, r"(?:[=:(]|\breturn)\s*(?:[\w?]+\.){0,3}{key}" + _FALLBACK)),
        "`||` replaces `{falsy}` with the default",
        "{test} has `{falsy}` for `{key}`. That is falsy, so `||` at {place} takes `{default}` instead.",
        _KEPT_FALSY, write="??", is_settled=False,
    ),
    Meaning(
        "falsy_argument_replaced", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\b(?P<callee>(?!to[A-Z])\w+)\(" + _ARGUMENTS_BEFORE + r"(?P<falsy>0|false)\s*[,)]",
               "test", "passes `{falsy}`"),
         At(CODE, r"\b{callee}\b[ =]{0,3}\(" + _PARAMETERS_BEFORE + r"\s*(?P<name>\w+)\b"
            r"(?=[^()]{0,100}\)[^;\n]{0,40}(?:\{|=>))"
            + INSIDE + r"{0,600}?(?<![.\w])(?P=name)" + _FALLBACK)),
        "`||` replaces `{falsy}` with the default",
        "{test} passes `{falsy}` to `{callee}`. That is falsy, so `{name} || {default}` at {place} gives the default.",
        _KEPT_FALSY, write="??",
    ),
    Meaning(
        "only_first_replaced", ASSERTION,
        (At(Scope.REACHED, r"\.(?P<at>replace)\([\"'](?P<sign>[^\w\"'\\])[\"'],"),
         Given(Scope.FUNCTIONS, r"(?<!\bit)(?<!\btest)(?<!describe)(?:\(|[:=] )(?P<quote>[\"'])"
               r"(?:[^\"'\n]{0,60}?{sign}){2}[^\"'\n]{0,60}(?P=quote)", "test", "has `{sign}` more than once")),
        "`replace` changes only the first match",
        "Given a string, `replace` at {place} changes only the first `\"{sign}\"`, and the text at {test} has more.",
        "Write `replaceAll`.", write="replaceAll", is_settled=False,
    ),
    Meaning(
        "fixed_is_text", r"expected '-?\d+\.\d+' to \w+ (?:\w+ )?-?\d|Expected: -?[\d.]+\s+Received: \"-?\d+\.\d+\""
        r"|^-\s+(\"\w+\": )-?[\d.]+,\n(?:.*\n){0,4}?\+\s+\1\"-?\d+\.\d+\"|^'-?\d+\.\d+' !== -?\d|\d\.\d\d\d+\.\d\d\b",
        (At(Scope.REACHED, r"(?:\breturn|=>|[\w\]]:| \+?=) (?P<at>(?P<call>(?!Number|parse)(?:[\w.]|\(" + ARGUMENTS
            + r"\)){1,80}\.toFixed\(\w+\)))"),),
        "`toFixed` gives a string",
        "`toFixed` at {place} returns text, and a number is expected.",
        "Convert it back with `Number(...)`.", write="Number({call})",
    ),
    Meaning(
        "template_in_quotes", r"(?:AssertionError|Received|^\+ )[^`\n]{0,200}?\$\{(?P<inner>[\w.]+)\}",
        (At(Scope.REACHED, r"^[^`\n]{0,120}?(?P<at>(?P<quote>[\"'])"
            r"(?P<text>[^\"'`\n]{0,80}\$\{{inner}\}[^\"'`\n]{0,80})"
            r"(?P=quote))"),
         Given(Scope.SAME_FUNCTION, r"(?<!\$\{)\b{inner:first}\b"), Unless(Scope.SAME_FUNCTION, r"`|\bexpect\(")),
        "`${{inner}}` is not filled in",
        "Only a template literal fills in `${...}`, and the text at {place} is in ordinary quotes.",
        "Put the text in backticks.", write="`{text}`", is_settled=False,
    ),
    Meaning(
        "compared_with_new_value", ASSERTION,
        (At(Scope.REACHED, r"(?P<value>[\w.]+) (?P<at>[=!]==? (?P<other_side>NaN\b|\[\]|\{\}|new Date\())"),),
        "the comparison with `{other_side}` always has one result",
        "`NaN` and a newly made object are equal to nothing, so the comparison of `{value}` at {place} always has the "
        "same result.",
        "Use `Number.isNaN` for `NaN`, the `length` for an array or an object's keys, and `getTime()` for a date.",
    ),
    Meaning(
        "assignment_for_comparison", ASSERTION,
        (At(Scope.REACHED, r"(?:\bif \(|\.(?:find|findIndex|filter|some|every)\(\(?\w+\)? => \(?)(?P<target>[\w.]+) "
            r"(?P<at>=) (?P<value>[\w.]+|[\"'][^\"'\n]{0,40}[\"'])\)"),),
        "`=` assigns, and does not compare",
        "The condition at {place} sets `{target}` to `{value}`, and then tests that value.",
        "Write `===`.", write="===",
    ),
    Meaning(
        "collection_has_size", r"\bNaN\b|" + WRONG_VALUE,
        (Given(Scope.REACHED, r"(?P<name>(?:this\.)?\w+)" + TYPE + r" = new (?P<kind>Set|Map)\b", "source"),
         At(Scope.SAME_FILE, r"(?<![\w.]){name}\.(?P<at>length)\b"), Unless(Scope.SAME_FILE,
            r"\b{name}\b.{0,40} = (?!new [SM])")),
        "a {kind} has `size`, not `length`",
        "{source} makes `{name}` a {kind}, so `{name}.length` at {place} is `undefined`.",
        "Write `size`.", write="size",
    ),
    Meaning(
        "map_taken_for_object", WRONG_VALUE,
        (Given(Scope.REACHED, r"(?P<name>(?:this\.)?\w+)" + TYPE + r" = new Map\b", "source"),
         At(Scope.SAME_FUNCTION, r"(?<![\w.]){name}\[|\b(?:Object\.(?:keys|values|entries)|JSON\.stringify"
            r"|res\.json)\({name}\)")),
        "`{name}` is a Map, not a plain object",
        "{source} makes `{name}` a Map. Its entries are not properties, so {place} does not see them.",
        "Use the Map's own methods, such as `get` and `set`, or convert it with `Object.fromEntries({name})`.",
    ),
    Meaning(
        "then_returns_nothing", WRONG_VALUE,
        (At(Scope.REACHED, r"(?P<at>\.then\()\s*(?:async )?" + PARAMETERS + r"\s*=>\s*\{" + without(r"\breturn\b")
            + r"\)\s*\.then\(\s*(?:async )?\(?(?P<value>[a-z]\w*)\)?\s*=>"),),
        "the `then` callback returns nothing",
        "The callback at {place} has a body in braces and no `return`, so `{value}` in the next `then` is `undefined`.",
        "Return the value from that callback.",
    ),
    Meaning(
        "weekday_for_day", r"(?:" + ASSERTION + r")[\s\S]{0,200}?\d",
        (At(Scope.REACHED, r"(?:\bset(?:UTC)?Date\(|\$\{|String\(|pad\w*\()[\w.]+\.(?P<at>get(?P<zone>UTC|)Day)\(\)"
            r"(?=[})]| \+ \w+\))"),
         Given(Scope.SAME_FUNCTION, r"\.(?:get(?:UTC)?Month|set(?:UTC)?Date)\(")),
        "`get{zone}Day` gives the day of the week",
        "`get{zone}Day` at {place} counts from 0 for Sunday to 6, but it is used as the day of the month.",
        "Write `get{zone}Date`.", write="get{zone}Date",
    ),
    Meaning(
        "month_counts_from_zero", r"(?:AssertionError|Expected)[\s\S]{0,200}?(?:\d{4}-\d\d?\b|\b\d\d?/\d{4})",
        (At(Scope.REACHED, r"(?:\$\{|String\(|pad\w*\()\s*(?P<at>(?P<call>[\w.]+\.get(?:UTC)?Month\(\)))\s*[})]"),),
        "months are counted from 0",
        "`{call}` gives 0 for January, and {place} prints it as it is, so the month is one too low.",
        "Write `{call} + 1`.", write="{call} + 1",
    ),
    Meaning(
        "month_given_from_one", FAILED_CHECK,
        (Given(Scope.REACHED, r"\[\w+,\s*(?P<month>m|mm|month)\b[\w\s,]{0,40}\]\s*=.{0,80}\.(?:split|match)\(",
               "source"),
         Unless(Scope.SAME_FUNCTION, r"\b{month}\)? ?(?:-=? ?1|--)"),
         At(Scope.SAME_FUNCTION, r"\b(?:new Date|Date\.UTC)\([^,\n]{1,30},\s*(?P<at>(?P<value>"
            r"(?:Number\(|\+)?{month}\)?)),"
            r"(?!\s*0\))")),
        "months are counted from 0",
        "{source} reads `{month}` from text, where January is 1, but {place} passes it to `Date`, where January is 0.",
        "Write `{value} - 1`.", write="{value} - 1",
    ),
    Meaning(
        "pattern_not_global", FAILED_CHECK,
        (At(Scope.REACHED, r"\.replace\((?P<at>(?P<pattern>/(?:\\[sWD]|\[\^(?:[^\]\n]){1,30}\])\+?/i?)),"),),
        "the pattern has no `g` flag",
        "Without `g`, `replace` at {place} changes only the first match.",
        "Write `{pattern}g`.", write="{pattern}g",
    ),
    Meaning(
        "global_pattern_tested", FAILED_CHECK,
        (Given(Scope.REACHED, r"(?<![.\w])(?P<name>\w+)\.test\(", "use", "calls `{name}.test`"),
         At(Scope.SAME_FILE, r"^(?:export )?const {name} = /.{1,200}/[imsu]{0,3}(?P<at>g)[imsu]{0,3};?$"),
         Unless(Scope.SAME_FILE, r"\b{name}\.lastIndex|\({name}[,)]")),
        "`{name}` remembers its last match",
        "With the `g` flag at {place}, `{name}.test` at {use} starts from `lastIndex`, where the previous match ended, "
        "so it misses after a hit.",
        "Drop the `g` flag.", write="",
    ),
    Meaning(
        "case_falls_through", FAILED_CHECK,
        (At(Scope.REACHED, r"(?P<at>\bcase (?P<label>[^:\n]{1,40}):)\s*(?P<target>[\w.]+) = [^;\n]{1,120};?\s*"
            r"(?:case [^:\n]{1,40}:\s*|default:\s*){1,4}(?P=target) = "),),
        "`case {label}` falls through",
        "`case {label}` at {place} has no `break`, so the next case runs too and overwrites `{target}`.",
        "End the case with `break`.",
    ),
    Meaning(
        "defaults_spread_last", FAILED_CHECK,
        (At(Scope.REACHED, r"\{\s*(?P<at>\.\.\.(?P<given>(?![\w.]*(?i:default))\w*(?i:options|opts|overrides"
            r"|config|settings))"
            r",\s*\.\.\.(?P<defaults>\w*(?i:default)\w*))\s*,?\s*\}"),),
        "`{defaults}` overwrites `{given}`",
        "The later spread wins, so at {place} `{defaults}` replaces what `{given}` sets.",
        "Spread `{defaults}` first.", write="...{defaults}, ...{given}",
    ),
    Meaning(
        "defaults_overwritten", FAILED_CHECK,
        (At(Scope.REACHED, r"(?:=|\breturn|=>) Object\.assign\((?P<at>(?P<defaults>\w*(?i:default)\w*)),"),
         Given(Scope.SAME_FILE, r"^(?:export )?const {defaults}\b", "shared", "is shared by all calls")),
        "`Object.assign` changes `{defaults}`",
        "`Object.assign` writes into its first argument, so {place} mutates the shared `{defaults}` ({shared}) for "
        "every later call.",
        "Write `Object.assign({}, {defaults}, ...)`.", write="{}, {defaults}",
    ),
    Meaning(
        "shallow_copy_changed", FAILED_CHECK,
        (At(Scope.REACHED, DECLARE + r"(?P<copy>\w+)" + TYPE + r" = [\[{] ?\.\.\.(?P<source>[\w.]+) ?[\]}];?$"
            r"(?:(?!^\}|\b(?P=copy)(?:\.\w+|\[\w+\]) = )[\s\S]){0,400}?(?P<at>(?P<part>(?P=copy)(?:\.\w+|\[\w+\])))"
            r"(?:\.(?:push|splice|sort)\(|\.\w+ [-+]?= )"),),
        "the copy of `{source}` is shallow",
        "Spread syntax copies one level, so `{part}` is still shared with `{source}`, and {place} mutates both.",
        "Copy that part too, or use `structuredClone({source})`.",
    ),
    Meaning(
        "date_argument_changed", FAILED_CHECK,
        (At(Scope.REACHED, r"\A[^\n(]{0,60}\((?P<date>\w+)\b[^\n]{0,120}\n(?:\s*const (?P<alias>\w+) = "
            r"(?P=date);\n)?\s*"
            r"(?P<at>(?:(?P=date)|(?P=alias))\.(?P<setter>set(?:UTC)?(?:Date|Month|FullYear|Hours|Minutes)))\("),),
        "`{setter}` changes the caller's date",
        "A Date is changed in place, and {place} calls `{setter}` on the argument `{date}` itself, not on a copy.",
        "Work on `new Date({date})`.",
    ),
    Meaning(
        "body_passed_unawaited", WRONG_VALUE + r"|Promise|is not (?:iterable|a function)",
        (At(Scope.REACHED, r"\w\((?:[\w.]+, *)?(?P<at>(?:\w+\.)?(?:req|request|res|response)"
            r"\.(?:json|text|formData)\(\))(?!\s*\.then)"),
         Unless(Scope.SAME_FUNCTION, r"Promise\.all|\bexpect\({at}"), Given(Scope.SAME_FUNCTION, r"\basync\b")),
        "`{at}` is not awaited",
        "`{at}` at {place} gives a promise, and that is used in place of the body.",
        "Write `await {at}`.", write="await {at}",
    ),
    Meaning(
        "next_not_awaited", ASSERTION + r"|await next\(\)",
        (At(CODE, r"\basync (?:function \w*)?\((?:c|ctx|context)\b[^,()]{0,40}, next\b[^()]{0,40}\)" + INSIDE
            + r"{0,600}?^ +(?P<at>next\(\));?$"),),
        "`next()` is not awaited",
        "The middleware at {place} does not wait for `next()`, so the response is finished before the handler has run.",
        "Write `await next()`.", write="await next()",
    ),
)  # fmt: skip
