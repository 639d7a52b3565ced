"""The errors that React raises."""

from tracewhy.knowledge.libraries.node import (
    ASSERTION,
    BLOCK,
    CODE,
    DECLARE,
    IN_TAG,
    INSIDE,
    JSX,
    TESTS,
    TYPE,
    UNDEFINED,
    WRONG_VALUE,
    import_mistakes,
    without,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_CHILD = r"Objects are not valid as a React child \(found: "
_KEYS = _CHILD + r"object with keys \{(?P<keys>(?P<key>\w+)[^}]{0,200})\}"
_SHOWN = r"(?:(?<!=)>|^)[^<>{}=\n]{0,60}(?:\{[^{}\n]{0,60}\}[^<>{}=\n]{0,30})?\{(?P<at>(?P<value>[\w.?]+))\}"
STATE = r"\[(?P<state>\w+),\s*(?P<setter>\w+)\]\s*=\s*(?:React\.)?useState"
EFFECT = r"\buse(?:Layout)?Effect\(\s*\(\)\s*=>\s*\{"
_HOOK = r"(?P<at>\b(?P<hook>use[A-Z]\w*))(?:<.{1,60}>)?\("
_HOOK_ORDER = r"Rendered (?:more|fewer) hooks than|change in the order of Hooks"
_COMPONENT = r"(?:\bfunction\s+(?P<component>[A-Z]\w*)\s*|\bconst\s+(?P<arrow>[A-Z]\w*)[^=\n]{0,60}=\s*)\("
CALLED = r"\b(?P<event>on[A-Z]\w+)=\{(?P<at>(?P<call>(?P<callee>[\w.]+)\((?:[^()]|\([^()]{0,80}\)){0,160}\)))\}"
_NO_CONTEXT = r"Cannot destructure|properties of (?:null|undefined)|in(?:side)? (?:an? )?<?\w*Provider"

LANGUAGE = "javascript"
PACKAGES = ("react",)
MEANINGS = (
    *import_mistakes(r"Element type is invalid.*got: undefined", Given(JSX, r"<(?P<name>[A-Z]\w*)")),
    Meaning(
        "props_not_destructured", _KEYS,
        (At(JSX, _COMPONENT + r"(?P<at>(?!props\b)(?P<name>\w+))(?:: \w+)?\)(?=[\s\S]{0,900}?[^=]\{(?P=name)\})"),
         Given(JSX, r"<{component}{arrow}\s[^<>]{0,300}\b{name}=", "caller", "passes `{name}` as a prop")),
        "`{name}` is the whole props object",
        "A component gets all its props in one object. {place} calls that object `{name}`, and then renders it.",
        "Destructure it: `({ {name} })`.", write="{ {name} }",
    ),
    Meaning(
        "object_as_child", _KEYS,
        (At(JSX, _SHOWN),
         Given(CODE + " *.json", r"\b{value:last}\"?(?:\??\.{key}\b|\??\s*[:=]\s*\{\s*\"?{key}\b"
               r"|,\s*\w+\]\s*=\s*useState\(\{\s*{key}\b)", "shape", "shows that it is an object")),
        "the object `{value}` is rendered",
        "`{value}` is an object with the keys `{keys}`, and {place} puts it in the JSX, where React needs text or "
        "elements.",
        "Render one of its properties, such as `{value}.{key}`.",
    ),
    Meaning(
        "date_as_child", _CHILD + r"(?:\[object Date\]|\w{3} \w{3} \d\d \d{4})",
        (At(JSX, _SHOWN), Given(CODE, r"\b{value:last}\??\s*[:=]\s*(?:new Date\(|Date\b|z\.(?:coerce\.)?date\()",
                                 "source", "makes it a Date")),
        "the Date `{value}` is rendered",
        "{source} makes `{value:last}` a Date, and React does not turn a Date into text at {place}.",
        "Format it, as with `{value}.toLocaleDateString()`.",
    ),
    Meaning(
        "handler_called_in_render", r"Too many re-renders|Maximum update depth|Cannot update a component",
        (At(JSX, CALLED),
         Given(Scope.SAME_FILE, r",\s*{callee}\]\s*=|\b{callee}\s*(?:=\s*(?:async )?)?\([^()]{0,80}\)\s*(?:=>\s*)?"
               r"(?:\{(?:(?!\breturn\b)[^{}]){0,300}?)?\b(?:set[A-Z]\w*|dispatch)\(|[{,]\s*{callee}\s*[,}]")),
        "`{callee}` is called while rendering",
        "`{event}` at {place} is given the result of `{call}`, so that call runs on every render, and the state that "
        "it sets starts another render.",
        "Pass a function: `{event}={() => {call}}`.", write="() => {call}",
    ),
    Meaning(
        "state_set_in_render", r"Too many re-renders",
        (Given(JSX, r"^(?P<indent> +)const " + STATE),
         At(Scope.SAME_FUNCTION, r"^{indent}(?:if \(.{1,80}\) )?(?P<at>{setter})\(")),
        "`{setter}` is called while rendering",
        "{place} calls `{setter}` in the component's body, so each render asks for another one.",
        "Compute `{state}` from what it depends on, or set it in an effect or an event handler.",
    ),
    Meaning(
        "effect_without_dependencies", r"Maximum update depth exceeded",
        (At(JSX, r"(?P<at>" + EFFECT + r")(?=[\s\S]{0,600}?\b(?P<setter>set(?!Timeout|Interval)[A-Z]\w*)\b)"
            + BLOCK + r"\}\s*\)"),),
        "the effect has no dependency array",
        "With no dependency array the effect at {place} runs after every render, and `{setter}` starts the next.",
        "Pass an array of the values that it reads as the second argument, or `[]` to run it once.",
    ),
    Meaning(
        "effect_sets_its_dependency", r"Maximum update depth exceeded",
        (Given(JSX, STATE),
         At(Scope.SAME_FUNCTION, EFFECT + r"(?=(?:(?!\},\s*\[)[\s\S]){0,900}?\b{setter}\b)" + BLOCK
            + r"\},\s*\[[^\]]{0,200}?\b(?P<at>{state})\b")),
        "the effect changes its own dependency `{state}`",
        "The effect calls `{setter}` and lists `{state}` as a dependency at {place}, so each run causes the next.",
        "Take `{state}` out of the dependencies, and use the form `{setter}((previous) => ...)`.",
    ),
    Meaning(
        "hook_in_condition", _HOOK_ORDER,
        (At(JSX, r"\bif \(.{1,120}\)(?: \{[^{}]{0,300}?| )" + _HOOK),),
        "`{hook}` is called conditionally",
        "React tells hooks apart by their order, and `{hook}` at {place} is called in only some renders.",
        "Call `{hook}` at the top level of the component, and put the condition inside or after it.",
    ),
    Meaning(
        "hook_after_return", _HOOK_ORDER,
        (At(CODE, r"^(?P<indent> +)if \((?P<condition>.{1,120}?)\)\s*\{?\s*return\b(?:(?!^\S)[\s\S]){0,1500}?"
            r"^(?P=indent)(?:const .{1,80}= )?(?:React\.)?" + _HOOK),),
        "`{hook}` comes after an early return",
        "When `{condition}` holds, the component returns before `{hook}` at {place}. React needs the same hooks in "
        "every render.",
        "Move `{hook}` above that `return`.",
    ),
    Meaning(
        "hook_outside_component", r"Invalid hook call|Cannot read properties of null \(reading 'use[A-Z]",
        (At(Scope.STACK, r"^(?:(?:export )?const .{1,80}= | {4,}(?:const .{1,80}= )?)?(?:React\.)?" + _HOOK),),
        "`{hook}` is called outside a render",
        "Hooks work only while React renders a component, and no render is under way when {place} calls `{hook}`.",
        "Call `{hook}` at the top level of a component or of a custom hook.", is_settled=False,
    ),
    Meaning(
        "async_effect", r"destroy\w* is not a function|must not return anything besides a function",
        (At(CODE, r"\buse(?:Layout)?Effect\(\s*(?P<at>async)\b"),),
        "the effect's callback is `async`",
        "The async callback at {place} returns a promise, which React then calls as the cleanup function.",
        "Define an async function inside a plain callback, and call it there.",
    ),
    Meaning(
        "provider_missing", _NO_CONTEXT,
        (Given(Scope.REACHED, r"\buseContext\((?P<context>\w+)\)", "reader", "reads `{context}`"),
         Given(CODE, r"\b{context}\s*=\s*(?:React\.)?createContext(?:<.{1,80}>)?\((?:null|undefined)?\)"),
         Given(Scope.SAME_FILE, r"(?:function|const) (?P<provider>\w*Provider)\b"),
         Given(Scope.FUNCTIONS, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)"),
         At(TESTS, r"\brender\(\s*<{component}\b(?![\s\S]*\brender\(\s*<{component}\b)"
            r"|\b(?P<element>\w+) = \(?\s*<{component}\b[\s\S]{0,400}?(?P<at>\brender\((?P=element)\))"),
         Unless(Scope.SAME_FUNCTION, r"\b{provider}\b|<{context}\b|\bwrapper\b"),
         Unless(JSX, r"(?:function|const) {component}\b(?:(?!^\})[\s\S]){0,2000}?<{provider}\b")),
        "`{component}` is rendered without `{provider}`",
        "{place} renders `{component}` with no `{provider}` around it, so `useContext({context})` at {reader} gives "
        "the context's empty default.",
        "Wrap it in `<{provider}>`.",
    ),
    Meaning(
        "outside_provider", _NO_CONTEXT,
        (Given(Scope.FUNCTIONS, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)(?=[\s\S]{0,900}?"
               r"\buse(?:Context\()?(?P<subject>[A-Z]\w*?)(?:Context)?[()])", "reader", "uses the context"),
         Given(CODE, r"\b{subject}(?:Context)?\s*=\s*(?:React\.)?createContext(?:<.{1,80}>)?\((?:null|undefined)?\)"),
         Given(JSX, r"<(?P<provider>{subject}(?:Provider|Context\.Provider))\b(?![^<>]{0,200}>\s*\{children)", "wrap"),
         Unless(Scope.SAME_FUNCTION, r"<{provider}\b[\s\S]{0,2000}?<{component}\b[\s\S]{0,2000}?</{provider}>"),
         At(Scope.SAME_FUNCTION, r"<{component}\b|\A.{0,30}\b(?:function|const) {component}\b")),
        "`{component}` is outside `{provider}`",
        "`{component}` reads the context that `{provider}` ({wrap}) supplies only to what is inside it, and at "
        "{place} it is not inside.",
        "Move `<{provider}>` up so that it wraps `{component}`.",
    ),
    Meaning(
        "state_starts_empty", r"Cannot read properties of (?P<empty>undefined|null) \(reading '(?P<property>\w+)'",
        (Given(Scope.FAILING, r"(?<![.\w])(?P<state>\w+)!?\.{property}\b", "use", "reads `{state}.{property}`"),
         Unless(Scope.SAME_FUNCTION, r"\bif \(!{state}\b|\b{state} (?:&&|\?)"),
         At(Scope.FUNCTIONS, r"\[{state},\s*\w+\]\s*=\s*(?:React\.)?(?P<at>useState(?:<.{1,80}>)?"
            r"\((?:{empty})?\))")),
        "`{state}` starts as `{empty}`",
        "`useState` at {place} starts `{state}` as `{empty}`, and {use} reads `{state}.{property}` while it has "
        "no value.",
        "Give `useState` an initial value, such as `[]` for a list, or return early while `{state}` is not set.",
    ),
    Meaning(
        "state_destructured_as_object", r"is not a function|" + UNDEFINED + "|" + ASSERTION,
        (At(Scope.REACHED, DECLARE + r"(?P<at>\{\s*(?P<names>\w+,\s*\w+)\s*\})\s*=\s*"
            r"(?:React\.)?use(?:State|Reducer)\b"),),
        "the hook's array is destructured as an object",
        "The hook at {place} returns an array, so both names in the braces are `undefined`.",
        "Write `[{names}]`.", write="[{names}]",
    ),
    Meaning(
        "prop_not_passed", r"is not a function|properties of undefined",
        (Given(Scope.FAILING, r"(?<![.\w])(?P<prop>[a-z]\w*)[.(]", "use", "uses `{prop}`"),
         Given(Scope.SAME_FILE, _COMPONENT + r"\{(?:[^{}]{0,300}[\s,])?{prop}\s*[,}]", "declared"),
         Unless(Scope.SAME_FUNCTION, r"\b{prop} (?:&&|\?)|\b{prop}\?\.|\bif \(!?{prop}\)"),
         At(JSX, r"(?P<at><{component}{arrow})\b(?:(?!\b{prop}\b(?![.}])|\{\.\.\.)"
            r"(?:[^<>{}]|\{" + BLOCK + r"\})){0,600}>")),
        "`{component}{arrow}` is not given `{prop}`",
        "`{component}{arrow}` takes a prop `{prop}` ({declared}) and uses it at {use}, but {place} passes none of "
        "that name.",
        "Pass it as `{prop}`, or give the prop a default.",
    ),
    Meaning(
        "unstable_dependency", r"Maximum update depth exceeded",
        (At(JSX + " *.ts", r"^ +(?P<at>(?:const (?P<name>\w+)" + TYPE + r" = (?:[\[{]|(?:async )?\(.{0,80}\) =>|new "
            r"|[\w.]+\.(?:map|filter)\()))(?=" + INSIDE + r"{0,1500}?" + EFFECT
            + r"(?=[\s\S]{0,600}?\b(?:set[A-Z]|(?P=name)\())"
            + BLOCK + r"\},\s*\[[^\]]{0,200}?\b(?P=name)\b(?!\.))"),),
        "`{name}` is new in every render",
        "{place} makes `{name}` anew in each render, and an effect that sets state depends on it, so each run causes "
        "the next.",
        "Make `{name}` inside the effect, or keep it stable with `useMemo` or `useCallback`.",
    ),
    Meaning(
        "async_component", r"async Client Component|\[object Promise\]|suspended inside an `act` scope",
        (At(JSX, r"(?P<at>\basync) function (?P<component>[A-Z]\w*)|\bconst (?P<arrow>[A-Z]\w*) = async\b"),
         Unless("package.json", r'"next"')),
        "the component `{component}{arrow}` is `async`",
        "`{component}{arrow}` at {place} returns a promise, and a component that runs in the browser must return its "
        "elements at once.",
        "Drop `async`, load the data in an effect, and keep it in state.",
    ),
    Meaning(
        "style_as_text", r"The `style` prop expects a mapping",
        (At(JSX, r"\s(?P<at>style=\{?[\"'`])"),),
        "`style` is given a string",
        "In JSX, `style` takes an object of camel-case properties, and {place} gives it CSS text.",
        "Write an object, as in `style={{ marginTop: 8 }}`.",
    ),
    Meaning(
        "void_element_with_children", r"(?P<tag>\w+) is a (?:void element|self-closing) tag and must neither",
        (At(JSX, r"(?P<at><{tag})\b" + IN_TAG + r"{0,400}(?<!/)>(?!</)"),),
        "`<{tag}>` cannot have children",
        "`{tag}` is a void element, and {place} puts content between its tags.",
        "Close it with `/>`, and put the content beside it.",
    ),
    Meaning(
        "ref_read_in_render", r"Cannot read properties of (?:null|undefined) \(reading '(?P<property>\w+)'",
        (Given(Scope.FAILING, r"\b(?P<ref>\w+)\.current!?\.{property}\b", "use"),
         Given(Scope.SAME_FILE, r"^(?P<indent> +)const {ref} = (?:React\.)?useRef(?:<.{1,80}>)?\((?:null)?\)"),
         At(Scope.SAME_FUNCTION, r"^{indent}(?:const \w+ = )?(?P<at>{ref}\.current)!?\.{property}\b")),
        "`{ref}.current` is empty during the first render",
        "React fills a ref after it has rendered, and {place} reads `{ref}.current` in the component's body.",
        "Read it in an effect or an event handler.",
    ),
    Meaning(
        "ref_not_attached", r"Cannot read properties of (?:null|undefined) \(reading '(?P<property>\w+)'",
        (Given(Scope.FAILING, r"\b(?P<ref>\w+)\.current!?\.{property}\b", "use", "reads `{ref}.current`"),
         Unless(Scope.SAME_FILE, r"\b{ref}\.current\s*(?:\?\?|\|\|)?=[^=]|\b{ref}\b(?!\.current| = )"),
         At(Scope.SAME_FILE, r"\bconst (?P<at>{ref}) = (?:React\.)?useRef(?:<.{1,80}>)?\((?:null)?\)")),
        "`{ref}` is attached to nothing",
        "No element has `ref={{ref}}` and nothing assigns to the ref made at {place}, so it is still empty at {use}.",
        "Add `ref={{ref}}` to the element that it stands for.",
    ),
    Meaning(
        "props_taken_for_prop", r"(?P<name>\w+)\.\w+ is not a function|(?P<called>\w+) is not a function|"
        + WRONG_VALUE,
        (At(Scope.REACHED, r"\A.{0,30}" + _COMPONENT + r"(?P<at>(?P<first>(?!props\b)[a-z]\w*)(?P<more>(?:, \w+)*))\)"),
         Given(JSX, r"<{component}{arrow}\s" + IN_TAG + r"{0,300}?(?<![\w-]){first}=", "caller", "passes `{first}`"),
         Unless(JSX, r"\b{first}\.{first}\b|\}\s*=\s*{first}\b")),
        "`{first}` is the whole props object",
        "A component gets all its props in one object. {caller} passes `{first}` as a prop, but {place} takes the "
        "whole object for it.",
        "Destructure it: `({ {first}{more} })`.", write="{ {first}{more} }",
    ),
    Meaning(
        "context_key_missing", r"is not a function|properties of undefined",
        (Given(Scope.FAILING, r"(?<![.\w])(?P<name>[a-z]\w*)[.(]", "use", "uses `{name}`"),
         Given(Scope.SAME_FILE, r"[{,]\s*{name}\s*(?:,[\w\s,]{0,200})?\}\s*=\s*use(?:Context\()?(?P<subject>[A-Z]\w*?)"
               r"(?:Context)?[()]", "reader", "takes it from the context"),
         At(JSX, r"<{subject}(?:Context)?(?:\.Provider)?\s+(?P<at>value)=\{\{" + without(r"\b{name}\b|\.\.\."))),
        "the context has no `{name}`",
        "{reader} takes `{name}` from the context, but the value that {place} provides has no such property.",
        "Add `{name}` to the provider's `value`.",
    ),
)  # fmt: skip
