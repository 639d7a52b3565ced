"""React, with Testing Library and React Router."""

from tracewhy.knowledge.libraries.node import (
    ARGUMENTS,
    ASSERTION,
    BLOCK,
    CODE,
    DECLARE,
    UNDEFINED,
    Q,
    import_mistakes,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_JSX = "*.[jt]sx *.js"
_TESTS = "*.test.* *.spec.* __tests__/*"
_NOT_FOUND = r"Unable to find (?:an? |role=)"
_WRONG_VIEW = _NOT_FOUND + r"|expect\(element\)|" + ASSERTION
_CHILD = r"Objects are not valid as a React child \(found: "
_KEYS = _CHILD + r"object with keys \{(?P<keys>(?P<key>\w+)[^}]{0,200})\}"
_SHOWN = r"(?:(?<!=)>|^)[^<>{}=\n]{0,60}(?:\{[^{}\n]{0,60}\}[^<>{}=\n]{0,30})?\{(?P<at>(?P<value>[\w.?]+))\}"
_STATE = r"\[(?P<state>\w+),\s*(?P<setter>\w+)\]\s*=\s*(?:React\.)?useState"
_EFFECT = r"\buse(?:Layout)?Effect\(\s*\(\)\s*=>\s*\{"
_HOOK = r"(?P<at>\b(?P<hook>use[A-Z]\w*))(?:<.{1,60}>)?\("
_HOOK_ORDER = r"Rendered (?:more|fewer) hooks than|change in the order of Hooks"
_COMPONENT = r"(?:\bfunction\s+(?P<component>[A-Z]\w*)\s*|\bconst\s+(?P<arrow>[A-Z]\w*)[^=\n]{0,60}=\s*)\("
_ROUTER = r"<(?:Browser|Hash|Memory)?Router\b"
_CALLED = r"\b(?P<event>on[A-Z]\w+)=\{(?P<at>(?P<call>(?P<callee>[\w.]+)\((?:[^()]|\([^()]{0,80}\)){0,160}\)))\}"
_NO_CONTEXT = r"Cannot destructure|properties of (?:null|undefined)|in(?:side)? (?:an? )?<?\w*Provider"

PACKAGES = ("react",)
MEANINGS = (
    *import_mistakes(r"Element type is invalid.*got: undefined", Given(_JSX, r"<(?P<name>[A-Z]\w*)")),
    Meaning(
        "props_not_destructured", _KEYS,
        (At(_JSX, _COMPONENT + r"(?P<at>(?!props\b)(?P<name>\w+))(?:: \w+)?\)(?=[\s\S]{0,900}?[^=]\{(?P=name)\})"),
         Given(_JSX, r"<{component}{arrow}\s[^<>]{0,300}\b{name}=", "caller", "passes `{name}` as a prop")),
        "`{name}` is the whole props object",
        "A component gets all its props in one object. {place} calls that object `{name}`, and then renders it.",
        "Destructure it: `({ {name} })`.", write="{ {name} }",
    ),
    Meaning(
        "object_as_child", _KEYS,
        (At(_JSX, _SHOWN),
         Given(CODE + " *.json", r"\b{value:last}\"?(?:\??\.{key}\b|\??\s*[:=]\s*\{\s*\"?{key}\b"
               r"|,\s*\w+\]\s*=\s*useState\(\{\s*{key}\b)", "shape", "shows that it is an object")),
        "the object `{value}` is rendered",
        "`{value}` is an object with the keys `{keys}`, and {place} puts it in the JSX, where React needs text or "
        "elements.",
        "Render one of its properties, such as `{value}.{key}`.",
    ),
    Meaning(
        "date_as_child", _CHILD + r"(?:\[object Date\]|\w{3} \w{3} \d\d \d{4})",
        (At(_JSX, _SHOWN), Given(CODE, r"\b{value:last}\??\s*[:=]\s*(?:new Date\(|Date\b|z\.(?:coerce\.)?date\()",
                                 "source", "makes it a Date")),
        "the Date `{value}` is rendered",
        "{source} makes `{value:last}` a Date, and React does not turn a Date into text at {place}.",
        "Format it, as with `{value}.toLocaleDateString()`.",
    ),
    Meaning(
        "handler_called_in_render", r"Too many re-renders|Maximum update depth|Cannot update a component",
        (At(_JSX, _CALLED),
         Given(Scope.SAME_FILE, r",\s*{callee}\]\s*=|\b{callee}\s*(?:=\s*(?:async )?)?\([^()]{0,80}\)\s*(?:=>\s*)?"
               r"(?:\{(?:(?!\breturn\b)[^{}]){0,300}?)?\b(?:set[A-Z]\w*|dispatch)\(|[{,]\s*{callee}\s*[,}]")),
        "`{callee}` is called while rendering",
        "`{event}` at {place} is given the result of `{call}`, so that call runs on every render, and the state that "
        "it sets starts another render.",
        "Pass a function: `{event}={() => {call}}`.", write="() => {call}",
    ),
    Meaning(
        "state_set_in_render", r"Too many re-renders",
        (Given(_JSX, r"^(?P<indent> +)const " + _STATE),
         At(Scope.SAME_FUNCTION, r"^{indent}(?:if \(.{1,80}\) )?(?P<at>{setter})\(")),
        "`{setter}` is called while rendering",
        "{place} calls `{setter}` in the component's body, so each render asks for another one.",
        "Compute `{state}` from what it depends on, or set it in an effect or an event handler.",
    ),
    Meaning(
        "effect_without_dependencies", r"Maximum update depth exceeded",
        (At(_JSX, r"(?P<at>" + _EFFECT + r")(?=[\s\S]{0,600}?\b(?P<setter>set(?!Timeout|Interval)[A-Z]\w*)\b)"
            + BLOCK + r"\}\s*\)"),),
        "the effect has no dependency array",
        "With no dependency array the effect at {place} runs after every render, and `{setter}` starts the next.",
        "Pass an array of the values that it reads as the second argument, or `[]` to run it once.",
    ),
    Meaning(
        "effect_sets_its_dependency", r"Maximum update depth exceeded",
        (Given(_JSX, _STATE),
         At(Scope.SAME_FUNCTION, _EFFECT + r"(?=(?:(?!\},\s*\[)[\s\S]){0,900}?\b{setter}\b)" + BLOCK
            + r"\},\s*\[[^\]]{0,200}?\b(?P<at>{state})\b")),
        "the effect changes its own dependency `{state}`",
        "The effect calls `{setter}` and lists `{state}` as a dependency at {place}, so each run causes the next.",
        "Take `{state}` out of the dependencies, and use the form `{setter}((previous) => ...)`.",
    ),
    Meaning(
        "hook_in_condition", _HOOK_ORDER,
        (At(_JSX, r"\bif \(.{1,120}\)(?: \{[^{}]{0,300}?| )" + _HOOK),),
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
        "router_missing",
        r"may be used only in the context of a <Router>|'basename' of .*useContext.* as it is null",
        (At(_TESTS + " main.[jt]sx index.[jt]sx",
            r"(?P<at>\brender\(\s*(?:<(?:React\.)?StrictMode>\s*)?<(?P<component>\w+))"
            r"(?![\s\S]*\brender\(\s*<(?P=component)\b)"),
         Unless(Scope.SAME_FUNCTION, _ROUTER + r"|\bwrapper\b"),
         Given(_JSX, r"(?:function|const) {component}\b(?:(?!^\}|" + _ROUTER + r")[\s\S]){0,3000}?"
               r"(?:<(?:Link|NavLink|Routes|Navigate)\b|\buse(?:Navigate|Location|SearchParams)\()", "user",
               "needs a router")),
        "`{component}` is rendered outside a router",
        "`{component}` ({user}) uses React Router, and {place} renders it with no router around it.",
        "Wrap it in `<MemoryRouter>` in a test, or in `<BrowserRouter>` in the app.",
    ),
    Meaning(
        "router_nested", r"You cannot render a <Router> inside another <Router>",
        (At(_JSX, r"(?P<at>" + _ROUTER + r")[^<>]{0,200}>\s*<(?P<component>[A-Z]\w*)"),
         Given(_JSX, r"(?:function|const) {component}\b(?:(?!^\})[\s\S]){0,2000}?" + _ROUTER, "inner",
               "has a router of its own")),
        "one router is inside another",
        "`{component}` ({inner}) renders its own router, and {place} wraps it in a second one.",
        "Keep only one of the two, best the outer one.",
    ),
    Meaning(
        "provider_missing", _NO_CONTEXT,
        (Given(Scope.REACHED, r"\buseContext\((?P<context>\w+)\)", "reader", "reads `{context}`"),
         Given(CODE, r"\b{context}\s*=\s*(?:React\.)?createContext(?:<.{1,80}>)?\((?:null|undefined)?\)"),
         Given(Scope.SAME_FILE, r"(?:function|const) (?P<provider>\w*Provider)\b"),
         Given(Scope.FUNCTIONS, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)"),
         At(_TESTS, r"\brender\(\s*<{component}\b(?![\s\S]*\brender\(\s*<{component}\b)"),
         Unless(Scope.SAME_FUNCTION, r"\b{provider}\b|<{context}\b|\bwrapper\b"),
         Unless(_JSX, r"(?:function|const) {component}\b(?:(?!^\})[\s\S]){0,2000}?<{provider}\b")),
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
         Given(_JSX, r"<(?P<provider>{subject}(?:Provider|Context\.Provider))\b(?![^<>]{0,200}>\s*\{children)", "wrap"),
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
        "state_destructured_as_object", r"is not a function|" + UNDEFINED + "|" + _WRONG_VIEW,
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
         At(_JSX, r"(?P<at><{component}{arrow})\b(?:(?!\b{prop}\b(?![.}])|\{\.\.\.)"
            r"(?:[^<>{}]|\{" + BLOCK + r"\})){0,600}>")),
        "`{component}{arrow}` is not given `{prop}`",
        "`{component}{arrow}` takes a prop `{prop}` ({declared}) and uses it at {use}, but {place} passes none of "
        "that name.",
        "Pass it as `{prop}`, or give the prop a default.",
    ),
    Meaning(
        "route_parameter_differs", UNDEFINED + "|" + _WRONG_VIEW,
        (At(Scope.REACHED, r"\{\s*(?P<at>(?P<name>\w+))\s*\}\s*=\s*useParams\b"),
         Given(Scope.SAME_FUNCTION, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)"),
         Given(_JSX, r"\bpath[=:] ?" + Q + r"(?P<path>[\w/-]*:(?P<key>\w+))" + Q
               + r",?\s*element[=:] ?\{?<{component}\b",
               "route", "names the parameter `{key}`"),
         Unless(CODE, r"[/\"']:{name}\b")),
        "the route has no parameter `{name}`",
        "The route `{path}` at {route} names its parameter `{key}`, so `{name}` from `useParams` at {place} is "
        "`undefined`.",
        "Write `{ {key}: {name} }`, or call it `:{name}` in the route.", write="{key}: {name}",
    ),
    Meaning(
        "label_not_associated", r"Found a label with the text of: /?(?P<text>[\w ]+).*however no form control",
        (At(_JSX, r"(?i)(?P<at><label\b)[^<>]{0,200}>\s*{text}"),),
        "the label `{text}` belongs to no control",
        "The label at {place} neither contains its control nor names that control's `id` in `htmlFor`.",
        "Give the label an `htmlFor` that equals the control's `id`.",
    ),
    Meaning(
        "get_for_absence", _NOT_FOUND,
        (At(Scope.FAILING, r"\bexpect\(\s*(?:\w+\.)?(?P<at>get(?P<by>By\w+))\(" + ARGUMENTS
            + r"\),?\s*\)\s*\.(?:not\.toBeInTheDocument|toBeNull)"),),
        "`get{by}` throws when nothing matches",
        "{place} checks that an element is absent, but `get{by}` throws before `expect` sees anything.",
        "Write `query{by}`, which gives `null`.", write="query{by}",
    ),
    Meaning(
        "no_cleanup", r"Found multiple elements",
        (Given(Scope.SAME_FILE, r"from " + Q + r"vitest[\s\S]*\brender\([\s\S]*\brender\("),
         Unless(CODE + " package.json", r"\bcleanup\b|\bglobals\W+true|--globals|testing-library/react/vitest"),
         At(Scope.SAME_FILE, r"^import .*@testing-library/react\b.*")),
        "the DOM is not cleaned between tests",
        "Testing Library cleans up by itself only when `afterEach` is a global. Vitest's `globals` is off and nothing "
        "calls `cleanup`, so what earlier tests rendered is still in the document.",
        "Add `afterEach(cleanup)` here or in a setup file, or set `globals: true`.",
    ),
    Meaning(
        "user_event_not_awaited", _WRONG_VIEW,
        (At(Scope.FUNCTIONS, r"^[ \t]*(?P<at>(?P<call>user(?:Event)?\.(?:click|type|keyboard|selectOptions|clear)))\("),
         Unless("package.json", r'user-event":\s*"\W?1[0-3]\.'), Given(Scope.SAME_FILE, "user-event")),
        "`{call}` is not awaited",
        "`{call}` at {place} is asynchronous, so the test goes on before the event has happened.",
        "Write `await {call}(...)`, in an async test.",
    ),
    Meaning(
        "state_mutated", _WRONG_VIEW,
        (Given(Scope.REACHED, _STATE),
         Given(Scope.SAME_FILE, r"\b{setter}\({state}\)", "call", "passes the same object again"),
         At(Scope.SAME_FILE, r"(?<![.\w]){state}(?:\.(?:push|splice|sort|reverse|unshift|pop|shift|add|delete|set)\("
            r"|(?:\.\w+|\[[\w.]+\]){1,3} [-+]?= )")),
        "the state `{state}` is mutated in place",
        "{place} changes `{state}` in place and {call} passes the same object to `{setter}`, so React sees no change "
        "and does not render again.",
        "Give `{setter}` a new array or object, made with spread syntax.",
    ),
    Meaning(
        "reducer_mutates", _WRONG_VIEW,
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
        "handler_result_passed", _WRONG_VIEW,
        (At(Scope.REACHED, _CALLED), Given(Scope.SAME_FUNCTION, r"\b(?={callee}\b)(?:props\.)?on[A-Z]|,\s*{callee}\]")),
        "`{callee}` is called while rendering",
        "`{event}` at {place} is given the result of `{call}`, so that call runs during the render and not on the "
        "event.",
        "Pass a function: `{event}={() => {call}}`.", write="() => {call}",
    ),
    Meaning(
        "stale_state", _WRONG_VIEW,
        (Given(Scope.REACHED, _STATE),
         At(Scope.SAME_FILE, r"(?P<at>\b{setter}\({state} [-+] \w+\));?\s*{setter}\({state}\b")),
        "`{state}` keeps its old value until the next render",
        "`{setter}` does not change `{state}` in the running code, so the calls at {place} all start from the same "
        "value.",
        "Use the updater form in each: `{setter}((previous) => ...)`.",
    ),
    Meaning(
        "input_without_handler", _WRONG_VIEW,
        (Given(Scope.FUNCTIONS, r"\.(?:type|change)\("),
         At(Scope.REACHED, r"(?P<at><(?P<tag>input|textarea|select))\b(?=[^<>]{0,300}\bvalue=\{(?P<value>[\w.]+)\})"
            r"(?:(?!on(?:Change|Input)|readOnly|disabled|hidden|\{\.\.\.)(?:[^<>{}]|\{" + BLOCK + r"\})){0,600}>")),
        "the controlled `{tag}` has no `onChange`",
        "{place} fixes the field's value to `{value}` and has no `onChange`, so what is typed is thrown away.",
        "Add an `onChange` that stores `event.target.value`.",
    ),
    Meaning(
        "get_before_loaded", _NOT_FOUND,
        (At(Scope.FAILING, r"\b(?P<at>get(?P<by>(?:All)?By\w+))\("),
         Unless(Scope.SAME_FUNCTION, r"\bawait\b|\bfireEvent\b"),
         Given(Scope.REACHED, _EFFECT + r"[\s\S]{0,400}?(?:\.then\(|\bawait\b)", "effect", "loads asynchronously")),
        "`get{by}` does not wait for the data",
        "The effect at {effect} finishes after the first render, but `get{by}` at {place} looks at once.",
        "Write `await screen.find{by}(...)`, in an async test.",
    ),
)  # fmt: skip
