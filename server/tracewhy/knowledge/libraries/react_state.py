"""Mistakes with React's state, hooks and events that raise nothing and leave the wrong view."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    BLOCK,
    CODE,
    DECLARE,
    IN_BLOCK,
    IN_TAG,
    INSIDE,
    JSX,
    VALUE,
    WRONG_VALUE,
    without,
)
from tracewhy.knowledge.libraries.react import CALLED, EFFECT, STATE
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless

# A prop of a component, or a parameter of a hook, other than a callback or a starting value.
_INPUT = (
    Given(Scope.REACHED, r"\A(?=[\s\S]*?\buse(?:Memo|Callback|(?:Layout)?Effect)\b)"),
    Given(Scope.SAME_FUNCTION, r"[({,]\s*(?P<name>(?!on[A-Z]|set[A-Z]|initial|default)[a-z]\w*)(?=\s*[,})=:])"),
    Given(Scope.SAME_FUNCTION, r"\A.{0,30}\b(?:function|const) (?:[A-Z]|use)\w*[^(\n]{0,60}\([^()}]{0,300}\b{name}\b"),
)
_SETS = r"\b{setter}\(\s*"
_CALLBACK = r"\b(?P<hook>use(?:Memo|Callback|Effect|LayoutEffect))(?:<.{1,60}>)?\((?=\s*(?:async\s*)?\()"
_CHANGES = (
    r"\.(?:push|splice|sort|reverse|unshift|pop|shift|add|delete|set)\(|(?:\.\w+|\[[\w.]+\]){1,3}(?: [-+]?= |\+\+|--)"
)


def _unlisted(name: str) -> str:
    """A hook whose callback reads this name, and whose dependency array does not have it."""
    before = r"(?:(?!,\s*\[[\w\s,.?]{0,200}\],?\s*\))[\s\S]){0,1500}?"
    reads = rf"(?={before}(?:(?<![.\w\"'/-])|(?<=\.\.\.)){name}\b(?![:\"']|\s*=[^=]))"
    shadows = rf"(?!{before}\b{name}\b[\w, ]{{0,40}}\)?\s*=>)"
    array = rf",\s*(?P<at>\[(?![^\]]{{0,200}}\b{name}\b)[\w\s,.?]{{0,200}}\]),?\s*\)"
    return _CALLBACK + reads + shadows + VALUE + array


LANGUAGE = "javascript"
PACKAGES = ("react",)
MEANINGS = (
    Meaning(
        "state_mutated", ASSERTION,
        (Given(Scope.REACHED, STATE),
         Given(Scope.SAME_FILE, r"\b{setter}\({state}\)", "call", "passes the same object again"),
         At(Scope.SAME_FILE, r"(?<![.\w]){state}(?:\.(?:push|splice|sort|reverse|unshift|pop|shift|add|delete|set)\("
            r"|(?:\.\w+|\[[\w.]+\]){1,3} [-+]?= )")),
        "the state `{state}` is mutated in place",
        "{place} changes `{state}` in place and {call} passes the same object to `{setter}`, so React sees no change "
        "and does not render again.",
        "Give `{setter}` a new array or object, made with spread syntax.",
    ),
    Meaning(
        "reducer_mutates", ASSERTION,
        (Given(CODE, r"\buseReducer(?:<.{1,80}>)?\(\s*(?P<reducer>\w+)"),
         At(CODE, r"\b(?:function|const) {reducer}\b[^(\n]{0,60}\(\s*(?P<state>\w+)(?:(?!^\})[\s\S]){0,3000}?"
            r"^[ \t]*(?P<at>[\w.]+\.(?:push|splice|unshift)\(.*|\w+[.\[].{0,160}(?:(?: [-+]?= ).*|\+\+;?|--;?))\n"
            r"(?:[ \t]*\}\n)?\s*return (?P=state);?$")),
        "`{reducer}` mutates its state",
        "{place} changes the state in place and `{reducer}` then returns the same `{state}`, so React sees no change "
        "and does not render again.",
        "Return a new array or object, made with `map` or spread syntax.",
    ),
    Meaning(
        "handler_result_passed", ASSERTION,
        (At(Scope.REACHED, CALLED), Given(Scope.SAME_FUNCTION, r"\b(?={callee}\b)(?:props\.)?on[A-Z]|,\s*{callee}\]")),
        "`{callee}` is called while rendering",
        "`{event}` at {place} is given the result of `{call}`, so that call runs during the render and not on the "
        "event.",
        "Pass a function: `{event}={() => {call}}`.", write="() => {call}",
    ),
    Meaning(
        "stale_state", ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, r"(?P<at>\b{setter}\({state} [-+] \w+\));?\s*{setter}\({state}\b")),
        "`{state}` keeps its old value until the next render",
        "`{setter}` does not change `{state}` in the running code, so the calls at {place} all start from the same "
        "value.",
        "Use the updater form in each: `{setter}((previous) => ...)`.",
    ),
    Meaning(
        "input_without_handler", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\.(?:type|change)\("),
         At(Scope.REACHED, r"(?P<at><(?P<tag>input|textarea|select))\b(?=[^<>]{0,300}\bvalue=\{(?P<value>[\w.]+)\})"
            r"(?:(?!on(?:Change|Input)|readOnly|disabled|hidden|\{\.\.\.)(?:[^<>{}]|\{" + BLOCK + r"\})){0,600}>")),
        "the controlled `{tag}` has no `onChange`",
        "{place} fixes the field's value to `{value}` and has no `onChange`, so what is typed is thrown away.",
        "Add an `onChange` that stores `event.target.value`.",
    ),
    Meaning(
        "alias_mutated", ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, DECLARE + r"(?P<alias>\w+)\s*=\s*(?P<at>{state})(?:;|$|\.(?:sort|reverse)\()"
            r"(?=[\s\S]{0,600}?" + _SETS + r"(?P=alias)\))")),
        "`{alias}` is the state itself, not a copy",
        "{place} gives `{state}` a second name, so `{setter}({alias})` passes the same object and React does not "
        "render again.",
        "Copy it first, with spread syntax.",
    ),
    Meaning(
        "state_changed_in_setter", r"is not a function|is not iterable|" + ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, _SETS + r"(?:\(?(?P<old>\w+)\)?\s*=>\s*)?(?P<at>(?:{state}|(?P=old))"
            r"\.(?P<method>push|unshift|splice|pop|shift)\()")),
        "`{setter}` is given the result of `{method}`",
        "`{method}` changes the array in place and does not return it, so {place} does not store the new list in "
        "`{state}`.",
        "Make a new array, as with `[...{state}, item]` or `{state}.filter(...)`.",
    ),
    Meaning(
        "state_sorted_in_place", ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, _SETS + r"(?:\(?(?P<old>\w+)\)?\s*=>\s*)?(?P<at>(?P<list>{state}|(?P=old)))"
            r"\.(?P<method>sort|reverse)\(")),
        "`{method}` returns the same array",
        "`{method}` reorders `{state}` in place, so {place} passes the array that React has already, and it does not "
        "render again.",
        "Reorder a copy: `[...{list}].{method}(...)`.", write="[...{list}]",
    ),
    Meaning(
        "updater_mutates", ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, _SETS + r"\(?(?P<old>\w+)\)?\s*=>\s*\{[^{}]{0,200}?(?<![.\w])(?P<at>(?P=old)(?:" + _CHANGES
            + r"))" + IN_BLOCK + r"\breturn (?P=old);?\s*\}")),
        "the updater mutates `{state}`",
        "{place} changes `{old}` in place, and the updater returns that same object, so React does not render again.",
        "Return a new array or object, made with spread syntax.",
    ),
    Meaning(
        "state_replaced", WRONG_VALUE + "|controlled input to be uncontrolled",
        (Given(Scope.REACHED, STATE + r"(?:<.{1,80}>)?\(\s*(?:\{\s*\w+:" + VALUE
               + r",\s*\w|(?!null|undefined|true|false)"
               r"[A-Za-z_]\w*\s*\))", "start"),
         At(Scope.SAME_FILE, _SETS + r"(?:\(?\w*\)?\s*=>\s*\(\s*)?(?P<at>\{)\s*(?P<key>\[[^\]]{1,60}\]|\w+)"
            r"(?:\s*:" + VALUE + r")?,?\s*\}"),
         Given(Scope.SAME_FILE, r"\b{state}\.(?!{key}\b)\w|\}\s*=\s*{state}\b")),
        "`{setter}` replaces the whole of `{state}`",
        "A state setter does not merge. {place} passes an object with only `{key}`, so the other fields of `{state}` "
        "are lost.",
        "Spread the old state first: `{ ...{state}, {key}: ... }`.", is_settled=False,
    ),
    Meaning(
        "stale_in_timer", ASSERTION,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, EFFECT + r"(?=" + IN_BLOCK + r"\}\s*,\s*\[(?![^\]]{0,200}\b{state}\b))"
            r"(?:(?!\},\s*\[)[\s\S]){0,600}?\b(?:setInterval|addEventListener|subscribe|on)\("
            r"(?:(?!\},\s*\[)[\s\S]){0,600}?(?P<at>" + _SETS + r"(?:[\[{]\s*(?:\w+,\s*)?\.\.\.|!)?{state}\b(?!"
            r"\s*=>))")),
        "the callback keeps the first value of `{state}`",
        "The effect does not list `{state}` as a dependency, so the callback at {place} is a stale closure: each call "
        "starts from the same old `{state}`.",
        "Use the updater form: `{setter}((previous) => ...)`.",
    ),
    Meaning(
        "memo_lacks_state", ASSERTION,
        (Given(Scope.REACHED, STATE, "source", "makes `{state}` state"),
         At(Scope.SAME_FUNCTION, r"(?!use(?:Layout)?Effect)" + _unlisted("{state}"))),
        "`{state}` is missing from the dependencies of `{hook}`",
        "The callback of `{hook}` reads `{state}`, but the dependency array at {place} does not list it, so React "
        "keeps the old result when `{state}` changes.",
        "Add `{state}` to the dependency array.", is_settled=False,
    ),
    Meaning(
        "key_not_computed", ASSERTION,
        (At(Scope.REACHED, r"\{\s*\.\.\.\w+,\s*(?P<at>(?P<key>name|field|key|id))\s*:\s*(?:\w+\.target\.)?value\s*\}"),
         Given(Scope.SAME_FUNCTION, r"\{\s*{key},\s*value\b[\w\s,]{0,40}\}\s*=\s*\w+\.(?:currentT|t)arget"
               r"|\({key},\s*value\)")),
        "the field's name is not used as the key",
        "{place} sets a property that is literally called `{key}`, whichever field has changed.",
        "Write `[{key}]`, which uses the variable's value as the key.", write="[{key}]",
    ),
    Meaning(
        "checkbox_value", ASSERTION,
        (At(Scope.REACHED, r"<input\b(?=" + IN_TAG + r"{0,400}?type=.checkbox)(?!" + IN_TAG + r"{0,400}?\bvalue=)"
            + IN_TAG + r"{0,400}?onChange=\{[^{}]{0,120}?(?:\{[^{}]{0,120}?)?\.(?:currentT|t)arget\.(?P<at>value)\b"),),
        "a checkbox's state is in `checked`",
        "{place} reads the `value` of a checkbox, which is `\"on\"` whether it is ticked or not.",
        "Read `checked`.", write="checked",
    ),
    Meaning(
        "input_value_is_text", r"toFixed is not a function|" + ASSERTION,
        (Given(Scope.REACHED, STATE + r"(?:<number>)?\(-?\d+\)", "start", "starts `{state}` as a number"),
         Given(Scope.SAME_FILE, r"(?<![.\w]){state}(?: \+ [\w(]|\.toFixed\(| === \w+\.\w)|[\w)] (?:\+"
               r"|===) {state}\b(?! [*/])",
               "use", "needs a number"),
         At(Scope.SAME_FILE, _SETS + r"(?P<at>(?P<value>\w+\.(?:currentT|t)arget\.value))\s*\)")),
        "`{state}` becomes a string",
        "A field's `value` is always a string. {place} stores it in `{state}`, which {use} uses as a number.",
        "Write `Number({value})`.", write="Number({value})",
    ),
    Meaning(
        "event_stored", WRONG_VALUE + "|is not a function|not valid as a React child",
        (Given(Scope.REACHED, STATE + r"(?:<string>)?\((?:\"\"|'')\)"),
         At(Scope.SAME_FILE, r"<(?:input|textarea|select)\b" + IN_TAG + r"{0,400}?onChange=\{(?P<at>{setter}"
            r"|\(?(?P<event>\w+)\)? => {setter}\((?P=event)(?:\.target)?\))\}")),
        "`{setter}` is not given the field's text",
        "`onChange` passes an event, and {place} stores that, or its element, in `{state}` in place of the text.",
        "Write `(event) => {setter}(event.target.value)`.", write="(event) => {setter}(event.target.value)",
    ),
    Meaning(
        "handler_never_called", ASSERTION,
        (At(Scope.REACHED, r"\b(?P<event>on[A-Z]\w+)=\{(?P<at>\(\w*\)\s*=>\s*(?P<handler>(?:props\.)?"
            r"(?:handle|on|toggle|set)\w*))\s*\}"),),
        "`{handler}` is never called",
        "The arrow function at {place} returns `{handler}` without calling it, so `{event}` does nothing.",
        "Call it inside the arrow function, or pass it directly: `{event}={{handler}}`.", write="{handler}",
    ),
    Meaning(
        "event_in_lower_case", ASSERTION,
        (At(Scope.REACHED, r"\s(?P<at>on(?P<first>[cskbfi])(?P<rest>lick|hange|ubmit|lur|ocus|nput))=\{"),),
        "React does not know `on{first}{rest}`",
        "React's event props are in camel case, so the handler at {place} is never attached.",
        "Write `on{first:upper}{rest}`.", write="on{first:upper}{rest}",
    ),
    Meaning(
        "component_in_lower_case", ASSERTION,
        (At(Scope.REACHED, r"(?<![\w.])<(?P<at>(?P<tag>[a-z]+[A-Z]\w*))[\s/>]"),
         Given(Scope.SAME_FILE, r"\b(?:function|const|import) (?:\{ ?)?{tag}\b", "source", "defines `{tag}`")),
        "`<{tag}>` is taken for an HTML tag",
        "JSX treats a name that starts in lower case as a DOM element, so {place} never calls `{tag}` ({source}).",
        "Start the component's name with a capital letter.",
    ),
    Meaning(
        "component_returns_nothing", r"Nothing was returned from render|" + ASSERTION,
        (At(Scope.REACHED, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)(?:(?!^(?: {2}| {4}|\t)return [\w(<])"
            + r"(?!=>\s*[(<]\s*<)[\s\S]){0,3000}?[{;}]\n\s*?^(?: {2}|\t)(?P<at>(?:return\s+)?(?<!return )\(?"
            r"\s*<[A-Za-z>])"),),
        "`{component}` does not return its JSX",
        "No `return` stands on the line where the JSX at {place} starts, so `{component}` gives `undefined` and "
        "renders nothing.",
        "Write `return (` before the JSX, with the parenthesis on the same line as `return`.",
    ),
    Meaning(
        "zero_rendered", r"(?s:(?:" + ASSERTION + r").*?)(?:^\s*|[\"'>]|[a-z])0(?:$|[\"'<])",
        (At(Scope.REACHED, r"\{\s*(?:[\w.!]+ && )?(?P<at>(?P<count>[\w.?]+\.(?:length|size)|[\w.]*(?:[cC]ount"
            r"|[tT]otal)))"
            r"\s*&&\s*\(?\s*<"),),
        "`{count} && ...` renders a 0",
        "When `{count}` is 0, `&&` at {place} gives that 0, and React prints numbers.",
        "Write `{count} > 0`.", write="{count} > 0", is_settled=False,
    ),
    Meaning(
        "effect_lacks_input", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\brerender\(", "again", "renders it again"),
         *_INPUT,
         At(Scope.SAME_FUNCTION, _unlisted("{name}"))),
        "`{name}` is missing from the dependencies of `{hook}`",
        "The callback of `{hook}` reads `{name}`, but the dependency array at {place} does not list it, so React does "
        "not use the new `{name}` when {again} renders again.",
        "Add `{name}` to the dependency array.", is_settled=False,
    ),
    Meaning(
        "prop_copied_to_state", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\brerender\(\s*<(?P<component>\w+)[^<>]{0,200}?\s(?P<prop>(?!initial|default)\w+)=",
               "again", "passes a new `{prop}`"),
         At(JSX, r"\b(?:function|const) {component}\b" + INSIDE + r"{0,900}?" + STATE
            + r"(?:<.{1,80}>)?\((?P<at>(?:props\.)?{prop}\b)"),
         Unless(Scope.SAME_FUNCTION, _SETS + r"(?:props\.)?{prop}\b")),
        "`{state}` does not follow the prop `{prop}`",
        "`useState` uses its argument only in the first render, so `{state}` at {place} keeps the old value when "
        "{again} passes a new `{prop}`.",
        "Use `{prop}` directly, or give `{component}` a `key` that changes with it.", is_settled=False,
    ),
    Meaning(
        "cleanup_missing", ASSERTION,
        (Given(Scope.FUNCTIONS, r"\bunmount\(\)", "end", "unmounts it"),
         At(Scope.REACHED, EFFECT + r"(?=" + without(r"\breturn\s+[^\s;]") + r")[\s\S]{0,600}?"
            r"\b(?P<at>(?P<start>setInterval|setTimeout|addEventListener|subscribe))\(")),
        "the effect has no cleanup",
        "The effect calls `{start}` at {place} and returns no function that undoes it, so it is still active after "
        "{end} unmounts the component.",
        "Return a cleanup function from the effect that undoes `{start}`.",
    ),
    Meaning(
        "read_after_set", FAILED_CHECK,
        (Given(Scope.REACHED, STATE),
         At(Scope.SAME_FILE, r"^(?P<indent> +)" + _SETS + ARGUMENTS
            + r"\);?\n(?:(?P=indent)set\w+\(.*\n){0,3}?(?P=indent)"
            r"(?!console|{setter}\b|return\b|(?:const|let) \w+ = (?:old|prev))[^\s}](?:(?!=>).){0,120}?"
            r"(?<![.\w\"'])(?P<at>{state})"
            r"\b(?![\"':]|\s*[-+] ?\d)")),
        "`{state}` still has its old value",
        "`{setter}` changes `{state}` only for the next render, so {place}, just after that call, reads the old value.",
        "Put the new value in a variable, and use that both for `{setter}` and here.",
    ),
    Meaning(
        "effect_lacks_state", FAILED_CHECK,
        (Given(Scope.REACHED, STATE + r"|" + DECLARE + r"\{\s*(?P<parameter>\w+)\s*\}\s*=\s*useParams\b"),
         At(Scope.SAME_FUNCTION, _unlisted("{state}{parameter}"))),
        "`{state}{parameter}` is missing from the dependencies of `{hook}`",
        "The callback of `{hook}` reads `{state}{parameter}`, but the dependency array at {place} does not list it, so "
        "it does not run again when `{state}{parameter}` changes.",
        "Add `{state}{parameter}` to the dependency array.",
    ),
    Meaning(
        "hook_lacks_prop", FAILED_CHECK,
        (*_INPUT, At(Scope.SAME_FUNCTION, _unlisted("{name}")),
         Given(Scope.SAME_FUNCTION, r"\b(?={hook}\b)use(?:Memo|Callback)|\b(?={name}\b)\w*"
               r"(?i:id|slug|query|page|search|term|filter|url|key|value)\b"),
         Unless(Scope.SAME_FUNCTION, r"\b(?:const|let) {name}\b")),
        "`{name}` is missing from the dependencies of `{hook}`",
        "The callback of `{hook}` reads `{name}`, but the dependency array at {place} does not list it, so React goes "
        "on with the old `{name}` when it changes.",
        "Add `{name}` to the dependency array.",
    ),
    Meaning(
        "index_as_key", FAILED_CHECK,
        (Given(Scope.FUNCTIONS, r"(?i:remove|delete|reorder|sort|move)"),
         At(Scope.REACHED, r"\.map\(\(\w+,\s*(?P<index>\w+)\)\s*=>[\s({]{1,40}(?:return[\s(]{1,30})?<(?P<row>\w+)\s"
            + IN_TAG + r"{0,200}?(?P<at>key=\{(?P=index)\})"),
         Given(JSX, r"\b(?:function|const) {row}\b" + INSIDE + r"{0,900}?(?:\buseState\b|\bdefault(?:Value|Checked)=)"
               r"|<{row} key=\{{index}\}>[\s\S]{0,200}?\bdefault(?:Value|Checked)=", "own", "keeps state in each row")),
        "the rows are keyed by their index",
        "Each `{row}` has state of its own ({own}), and {place} ties it to a position, so when the list changes the "
        "state stays behind with the wrong item.",
        "Use a stable id of the item as the `key`.",
    ),
    Meaning(
        "component_in_component", FAILED_CHECK,
        (Given(Scope.FUNCTIONS, r"\.(?:type|keyboard)\(|toHaveFocus"),
         At(Scope.REACHED, r"^ +(?P<at>(?:function|const) (?P<inner>[A-Z][a-z]\w*))\s*(?:=\s*)?\([\s\S]{0,500}?"
            r"<(?:input|textarea)\b(?=[\s\S]{0,2000}?<(?P=inner)\b)"),
         Given(Scope.SAME_FILE, STATE)),
        "`{inner}` is defined inside another component",
        "{place} makes a new `{inner}` in every render, so React remounts its field after each key and the focus is "
        "lost.",
        "Define `{inner}` at the top level of the file, and pass it what it needs as props.",
    ),
    Meaning(
        "text_state_passed_on", r"\.toFixed is not a function",
        (Given(JSX, STATE + r"(?:<string>)?\([\"']{2}\)"
               r"(?=[\s\S]*type=.number.[^<>]*\bvalue=\{(?P=state)\})", "start"),
         Unless(Scope.SAME_FILE, r"(?:Number|parse\w+)\({state}\b|\+{state}\b|valueAsNumber"),
         At(Scope.SAME_FILE, r"\bon[A-Z]\w*\([^()]{0,120}?\b(?P<at>{state})\b(?!:)")),
        "`{state}` is passed on as text",
        "A field's `value` is a string even with `type=\"number\"`. {place} passes `{state}` on without converting it.",
        "Convert it with `Number({state})`.", is_settled=False,
    ),
)  # fmt: skip
