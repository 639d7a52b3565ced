"""Mistakes with JavaScript's arrays and loops that give a wrong result."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    CALLEE,
    CHAIN,
    CODE,
    DECLARE,
    IN_BLOCK,
    INSIDE,
    PARAMETERS,
    TYPE,
    WRONG_VALUE,
    without,
)
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless

_NUMBERS = r"expected .{0,80}\d.{0,80} to .{0,80}\d|^[-+] .{0,60}?-?\d[\d.]*,?$|^-?[\d.]+ !== -?\d|^Received: \[?-?\d"
_NUMERIC = (
    r"(?:(?i:price|amount|score|total|duration|rating|cost|salary|weight|distance|minutes|seconds|cents|pence|points"
    r"|quantit|latenc|temperature|number)|\b(?:count|age|year|num|size|length)s?\b|parse(?:Int|Float)|getTime)"
)
_BARE_SORT = r"(?P<at>\.(?P<method>sort|toSorted)\(\))"
_NOT_A_CHECK = r"^(?![^\n]*(?:\bexpect\(|\bassert\b|\.keys\(|\.to[BEMS]\w+\((?<!toSorted\()))"
_AS_TEXT = (
    "`{method}()` compares numbers as text",
    "Without a comparator, `{method}` at {place} orders the elements as strings, so 10 comes before 9.",
    "Write `.{method}((a, b) => a - b)`.",
)
_PAIR = (
    r"\.(?:sort|toSorted)\(\s*\((?P<first>\w+)[^(),]{0,30},\s*(?P<second>\w+)[^(),]{0,30}\)\s*=>\s*(?:\{\s*return\s+)?"
)

LANGUAGE = "javascript"
PACKAGES = ()
MEANINGS = (
    Meaning(
        "reduce_starts_from_object", r"\[object Object\]\d|\bNaN\b",
        (At(Scope.REACHED, r"(?P<at>\.reduce\()\s*\((?P<sum>\w+)[^(),]{0,20},\s*(?P<item>\w+)[^(),]{0,30}\)\s*=>\s*"
            r"(?P=sum)\s*\+\s*(?=[^\n]{0,80}\b(?P=item)\.\w)(?:[^(),]|\([^()]{0,80}\)){0,120}\)"),),
        "`reduce` has no initial value",
        "Without an initial value, `{sum}` at {place} starts as the whole first element, and not as a number.",
        "Pass `0` as the second argument of `reduce`.",
    ),
    Meaning(
        "callback_without_return", WRONG_VALUE,
        (At(Scope.REACHED, r"(?:[=:({]|\breturn|=>)\s*[\w.$?]+(?:\([^()]{0,60}\))?\s*"
            r"(?:\.\w+\((?:[^()]|\([^()]{0,80}\)){0,200}\)\s*){0,3}?"
            r"(?P<at>\.(?P<method>map|flatMap|filter|find|findIndex|some|every|reduce|sort)\(\s*" + PARAMETERS
            + r"\s*=>\s*\{)(?:(?!\breturn\b|\bthrow\b|\bexpect\b)(?:[^{}]|\{[^{}]{0,200}\}(?<!;\})(?<!\s\s\})))"
            r"{1,400}\}\s*[,)]"),
         Unless(Scope.SAME_FUNCTION, r"\.{method}\(\s*" + PARAMETERS + r"\s*=>\s*\{[^}]{0,400}\breturn\b")),
        "the `{method}` callback returns nothing",
        "The arrow function at {place} has a body in braces and no `return`, so `{method}` gets `undefined` from it "
        "for every element.",
        "Add `return`, or drop the braces. An object literal needs parentheses around it: `=> ({ ... })`.",
    ),
    Meaning(
        "async_map_not_awaited", r"Promise ?[{\]]|" + WRONG_VALUE,
        (At(Scope.REACHED, DECLARE + r"(?P<name>\w+)" + TYPE + r"\s*=\s*(?:await )?[\w.$]+\s*"
            r"(?P<at>\.map\(\s*async\b)"),
         Unless(Scope.SAME_FUNCTION, r"\bPromise\.(?:all|race|any)|\bfor await\b|\bawait {name}\[|\bof {name}\b")),
        "`{name}` is an array of promises",
        "An async callback returns a promise, so `map` at {place} gives an array of promises, which nothing awaits.",
        "Wrap the call in `await Promise.all(...)`.",
    ),
    Meaning(
        "async_predicate", ASSERTION,
        (At(Scope.REACHED, r"\.(?P<method>filter|find|some|every)\(\s*async\b"),
         Unless(Scope.SAME_FUNCTION, r"\bawait\s[^;]{0,80}\.{method}\(\s*async\b")),
        "`{method}` is given an async callback",
        "The async callback at {place} returns a promise, which is always truthy, so every element passes.",
        "Await the answers first, with `Promise.all` and `map`, and then call `{method}` on those.",
    ),
    Meaning(
        "async_for_each", ASSERTION + "|[Tt]ransaction (?:query )?already|Transaction is closed",
        (At(Scope.REACHED, r"(?P<at>\.forEach\(\s*async\b)"),),
        "`forEach` does not wait for its async callback",
        "`forEach` at {place} drops the promises that its async callback returns, so the code after it runs before "
        "they have finished.",
        "Use a `for...of` loop with `await`, or `await Promise.all(...)` with `map`.",
    ),
    Meaning(
        "map_parse_int", r"\bNaN\b",
        (At(Scope.REACHED, r"\.map\(\s*(?P<at>(?:Number\.)?parseInt)\s*\)"),),
        "`parseInt` takes the index for its radix",
        "`map` at {place} passes each element's index as a second argument, which `parseInt` reads as the radix.",
        "Write `(text) => parseInt(text, 10)`.", write="(text) => parseInt(text, 10)",
    ),
    Meaning(
        "numbers_sorted_as_text", _NUMBERS,
        (At(Scope.REACHED, _NOT_A_CHECK + r"(?P<line>[^\n]{0,160}?)" + _BARE_SORT),
         Given(Scope.SAME_FUNCTION, r":\s*(?:readonly )?number\[\][^;]{0,200}?{line}\.{method}\(\)|" + _NUMERIC
               + r"[^;]{0,200}?\.{method}\(\)|(?i:median|percentile)")),
        *_AS_TEXT, write=".{method}((a, b) => a - b)",
    ),
    Meaning(
        "test_numbers_sorted_as_text", _NUMBERS,
        (Given(Scope.FUNCTIONS, r"\b(?P<callee>(?!to[A-Z])\w+)\(\[\s*-?[\d.]+,\s*-?\d", "test", "passes numbers"),
         At(CODE, CALLEE + INSIDE + r"{0,900}?(?<!keys\(\w\))" + _BARE_SORT)),
        *_AS_TEXT, write=".{method}((a, b) => a - b)",
    ),
    Meaning(
        "comparator_gives_boolean", ASSERTION,
        (At(Scope.REACHED, _PAIR + r"\(?(?P<at>(?P<left>[\w.]+) [<>]=? (?P<right>[\w.]+))\)?;?\s*[)}](?!\s*[-?])"),),
        "the comparator gives a boolean",
        "A comparator must give a negative number to put `{first}` first. The one at {place} gives only `true` or "
        "`false`, so the order is not changed reliably.",
        "Subtract numbers, as in `{left} - {right}`, or use `localeCompare` for text.",
    ),
    Meaning(
        "comparator_subtracts_text", ASSERTION,
        (At(Scope.REACHED, _PAIR + r"(?P<at>(?P<left>\w+\.(?P<field>\w+)) - (?P<right>\w+\.(?P=field)))\b(?![.(])"),
         Given(CODE + " *.json", r"\b{field}\"?\??:\s*(?:string\b|[\"'](?![\d.]+[\"']))", "text",
               "makes `{field}` text"),
         Unless(CODE + " *.json", r"\b{field}\"?\??:\s*(?:number\b|Date\b|-?\d|new Date)")),
        "the comparator subtracts strings",
        "`{field}` is text ({text}), so the subtraction at {place} gives `NaN` and nothing is reordered.",
        "Write `{left}.localeCompare({right})`.", write="{left}.localeCompare({right})",
    ),
    Meaning(
        "for_in_gives_keys", r"is not a function|\bNaN\b|" + WRONG_VALUE,
        (At(Scope.REACHED, r"\bfor \((?:const|let|var) (?P<item>\w+) (?P<at>in) (?P<list>[\w.]+)\)\s*"
            r"(?![\s\S]{0,600}?\[(?P=item)\]\s*[^\s=])(?=(?:\{" + IN_BLOCK + r"|.{0,80}?)(?:(?<![.\w])(?P=item)\."
            r"(?!length|starts|ends|to[ULS]|index|slice|sub|split|replace|match|includes|char|trim|pad)\w|\+= "
            r"(?P=item);))"),),
        "`for...in` gives the indexes of `{list}`",
        "`for...in` at {place} goes through keys, so `{item}` is a string such as `\"0\"`, but the loop uses it as an "
        "element.",
        "Write `for...of`.", write="of",
    ),
    Meaning(
        "for_each_result_used", WRONG_VALUE,
        (At(Scope.REACHED, r"(?:" + DECLARE + r"\w+" + TYPE + r"\s*=\s*|^\s*\{|>\{)[\w.]+" + CHAIN
            + r"\.(?P<at>forEach)\("),),
        "`forEach` returns nothing",
        "{place} uses the result of `forEach`, which is always `undefined`.",
        "Write `map`, which collects what the callback returns.", write="map",
    ),
    Meaning(
        "push_result_used", r"is not a function|is not iterable|" + ASSERTION,
        (At(Scope.REACHED, r"(?:(?<![\w.])(?P<target>[\w.]+) = (?=(?P=target)\.)"
            r"|\.reduce\(\((?P<sum>\w+),[^()]{1,60}\) => "
            r"(?=(?P=sum)\.)|\b\w+: (?=state\.))(?P<at>(?P<list>[\w.]+)\.push\((?P<item>" + ARGUMENTS + r")\))"),),
        "`push` returns the length",
        "`push` gives the array's new length, and {place} keeps that number in place of `{list}`.",
        "Write `[...{list}, {item}]`.", write="[...{list}, {item}]",
    ),
    Meaning(
        "filter_for_find", WRONG_VALUE,
        (At(Scope.REACHED, DECLARE + r"(?P<name>\w+)\s*=\s*[\w.]+\.(?P<at>filter)\(" + ARGUMENTS + r"\);?$(?=" + INSIDE
            + r"{0,500}?(?:\bif \(!(?P=name)\)|(?<![.\w])(?P=name)\.(?!length\b)\w++(?![(<])))"),),
        "`{name}` is an array, not one element",
        "`filter` at {place} always gives an array, even an empty one, but `{name}` is used as a single element.",
        "Write `find`.", write="find",
    ),
    Meaning(
        "index_taken_for_truth", ASSERTION,
        (At(Scope.REACHED, r"(?:\bif \(|=> |&& |\|\| )!?(?P<at>[\w.]+(?:\(\))?\.(?P<method>indexOf|findIndex)\("
            + ARGUMENTS + r"\))(?=\)\s*(?:\{|return|throw|continue)| &&| \?)|" + DECLARE + r"(?P<index>\w+) = [\w.]+\."
            r"(?P<stored>indexOf|findIndex)\(.*\);?\n\s*if \((?:!?(?P=index)|(?P=index) > 0)\)"),
         Unless(Scope.SAME_FUNCTION, r"\b{index} (?:[=!]==? -1|< 0|>= 0)")),
        "the index from `{method}{stored}` is taken for yes or no",
        "`{method}{stored}` gives 0 for the first element and -1 for none, so the test of its result at {place} is "
        "wrong for the first element.",
        "Compare the index with `-1`.", is_settled=False,
    ),
    Meaning(
        "filled_with_one_object", ASSERTION,
        (At(Scope.REACHED, r"(?P<at>\.fill\()\s*(?:[\[{]|(?:new )?Array\(|new [A-Z])" + ARGUMENTS
            + r"\)(?!\s*\.map)"),),
        "`fill` puts the same object in every slot",
        "`fill` at {place} evaluates its argument once, so all elements are one shared object, and a change to one "
        "shows in all.",
        "Make each element apart, with `Array.from({ length }, () => ...)`.", is_settled=False,
    ),
    Meaning(
        "holes_mapped", WRONG_VALUE,
        (At(Scope.REACHED, r"(?P<at>(?:new )?\bArray\((?P<size>[\w. +-]{1,40})\))\.(?P<method>map|forEach)\("),),
        "`{method}` skips empty slots",
        "`Array({size})` at {place} has a length and no elements, so `{method}` never calls its callback.",
        "Write `Array.from({ length: {size} })`.", write="Array.from({ length: {size} })",
    ),
    Meaning(
        "array_given_to_math", r"\bNaN\b",
        (At(Scope.REACHED, r"\bMath\.(?P<method>max|min)\((?P<at>(?P<list>\w[\w.]*(?:\(" + ARGUMENTS + r"\))?))\)"),),
        "`Math.{method}` is given an array",
        "`Math.{method}` takes separate numbers, and gives `NaN` for the one argument at {place}.",
        "Spread it: `Math.{method}(...{list})`.", write="...{list}",
    ),
    Meaning(
        "removed_while_iterating", ASSERTION,
        (At(Scope.REACHED, r"(?:\b(?P<list>[\w.]+)\.forEach\(|\bfor \((?:let \w+ = 0; \w+ < |const \w+ of )"
            r"(?P<looped>[\w.]+?)"
            r"(?:\.length; \w+\+\+)?\))[^{}]{0,60}\{(?=" + without(r"--|-= 1|\bbreak\b|\breturn\b") + r")[\s\S]{0,400}?"
            r"(?P<at>(?:(?P=list)|(?P=looped))\.splice)\("),),
        "`{list}{looped}` shrinks while it is looped over",
        "`splice` at {place} moves the later elements down, so the loop skips the one after each that it removes.",
        "Build the result with `filter`, or loop from the end.",
    ),
    Meaning(
        "argument_reordered", FAILED_CHECK,
        (Given(Scope.FUNCTIONS, r"\b(?:it|test)\(.{0,120}(?i:mutat|original|unchanged|untouched|modif|alone|intact)"),
         At(Scope.REACHED, r"(?<![\w.\])])(?P<at>(?P<list>[\w.]+))\.(?P<method>sort|reverse|splice)\("),
         Unless(Scope.SAME_FUNCTION, DECLARE + r"{list}\b[^=\n]{0,60}=\s*(?![\w.]+;)|\bexpect\(")),
        "`{method}` changes `{list}` in place",
        "`{method}` at {place} does not make a copy, so the caller's array is mutated too.",
        "Work on a copy: `[...{list}].{method}(...)`.", write="[...{list}]",
    ),
    Meaning(
        "splice_without_count", FAILED_CHECK,
        (At(Scope.REACHED, r"^[ \t]*(?:if \(.{1,80}\) )?[\w.]+\.splice\((?P<at>(?P<index>i|idx|\w*[iI]ndex"
            r"|[\w.]+\.indexOf\(\w+\)))\)"),),
        "`splice` removes everything from `{index}` on",
        "Without a count, `splice` at {place} removes the element at `{index}` and all those after it.",
        "Write `splice({index}, 1)`.", write="{index}, 1",
    ),
    Meaning(
        "loop_variable_shared", FAILED_CHECK,
        (At(Scope.REACHED, r"\bfor \((?P<at>var) (?P<name>\w+)\b.{0,80}\)\s*\{[^{}]{0,200}?(?:\.push|setTimeout"
            r"|\.then|Listener)"
            r"\([^()]{0,30}(?:\(\w*\) =>|function ?\(\w*\))[^;]{0,160}?\b(?P=name)\b"),),
        "all the callbacks share one `{name}`",
        "`var` at {place} makes one `{name}` for the whole loop, so callbacks that run later see its last value.",
        "Write `let`.", write="let",
    ),
    Meaning(
        "extreme_by_text_order", ASSERTION,
        (At(Scope.REACHED, r"\.(?P<at>(?P<method>sort|toSorted)\(\))"
            r"(?:\.at\((?:-1|0)\)|\.pop\(\)|\.reverse\(\)|\[0\])"),
         Unless(Scope.SAME_FUNCTION, r"(?i:date|name|key|iso)|: string")),
        "`{method}` orders numbers as text",
        "Without a comparator, `{method}` at {place} orders the elements as strings, so 10 comes before 9.",
        "If they are numbers, write `{method}((a, b) => a - b)`.", write="{method}((a, b) => a - b)",
    ),
)  # fmt: skip
