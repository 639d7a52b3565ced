"""Testing Library and its user-event."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, ASSERTION, CODE, IN_TAG, JSX, NO_ELEMENT, Q
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_QUERY = r"(?:\w+\.)?"

LANGUAGE = "javascript"
PACKAGES = (
    "react",
    "@testing-library/react",
    "@testing-library/dom",
    "@testing-library/vue",
    "@testing-library/svelte",
)
MEANINGS = (
    Meaning(
        "label_not_associated", r"Found a label with the text of: /?\^?(?P<text>[\w ]+).*however no form control",
        (At(JSX, r"(?i)(?P<at><label\b)[^<>]{0,200}>\s*{text}"),),
        "the label `{text}` belongs to no control",
        "The label at {place} neither contains its control nor names that control's `id` in `htmlFor`.",
        "Give the label an `htmlFor` that equals the control's `id`.",
    ),
    Meaning(
        "get_for_absence", NO_ELEMENT,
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
        "user_event_not_awaited", ASSERTION,
        (At(Scope.FUNCTIONS, r"^[ \t]*(?P<at>(?P<call>user(?:Event)?\.(?:click|type|keyboard|selectOptions|clear)))\("),
         Unless("package.json", r'user-event":\s*"\W?1[0-3]\.'), Given(Scope.SAME_FILE, "user-event")),
        "`{call}` is not awaited",
        "`{call}` at {place} is asynchronous, so the test goes on before the event has happened.",
        "Write `await {call}(...)`, in an async test.",
    ),
    Meaning(
        "get_before_loaded", NO_ELEMENT,
        (At(Scope.FAILING, r"\b(?P<at>get(?P<by>(?:All)?By\w+))\("),
         Given(Scope.SAME_FUNCTION, r"\A(?:(?!\bawait\b|\bfireEvent\b)[\s\S]){0,1500}?\bget{by}\("),
         Unless(Scope.SAME_FUNCTION, r"\A(?:(?!\bawait\b)[\s\S]){0,1500}?\bget{by}\([\s\S]*\bawait\b[\s\S]*"
                r"\bget{by}\("),
         Given(Scope.REACHED, r"\buse(?:Layout)?Effect\([\s\S]{0,400}?(?:\.then\(|\bawait\b|\b(?:fetch|load)\w*\()"
               r"|\buse(?:\w*Query|SWR|LoaderData)(?:<.{1,60}>)?\(|\blazy\(", "effect", "loads asynchronously")),
        "`get{by}` does not wait for the data",
        "The data that {effect} loads arrives after the first render, but `get{by}` at {place} looks at once.",
        "Write `await screen.find{by}(...)`, in an async test.", is_settled=False,
    ),
    Meaning(
        "find_not_awaited", r"Promise|must be an HTMLElement|" + ASSERTION,
        (At(Scope.FAILING, r"(?:\bexpect|\.click|\.type|\.change)\(\s*(?P<at>(?P<query>" + _QUERY
            + r"find(?:All)?By\w+))\("),
         Unless(Scope.FAILING, r"\.(?:resolves|rejects)\b")),
        "`{query}` is not awaited",
        "`{query}` returns a promise, and {place} uses that promise as the element.",
        "Write `await {query}(...)`, in an async test.",
    ),
    Meaning(
        "shared_label_not_associated", r"however no form control was found associated",
        (At(Scope.REACHED, r"(?P<at><label\b)(?:(?!htmlFor)" + IN_TAG + r"){0,200}>\s*\{[\w.]+\}[^<]{0,40}</label>"
            r"|<label\b[^<>]{0,200}\bhtmlFor=(?P<id>\{[\w.]+\})(?![\s\S]{0,900}?(?:\bid=(?P=id)|\{\.\.\.))"),),
        "the label belongs to no control",
        "The label at {place} neither contains its control nor names that control's `id` in `htmlFor`.",
        "Give the label an `htmlFor`, and the control the same `id`.",
    ),
    Meaning(
        "link_without_href", r"Unable to find (?:an accessible element with the role |role=)\"link\"",
        (At(Scope.REACHED, r"(?P<at><a)(?=[\s>])(?:(?!href|role|\{\.\.\.)" + IN_TAG + r"){0,400}>"),),
        "the `<a>` has no `href`",
        "An `<a>` has the role `link` only when it has an `href`, and the one at {place} has none.",
        "Give it an `href`, or make it a `<button>` and query that role.",
    ),
    Meaning(
        "click_target_has_no_role",
        r"Unable to find (?:an accessible element with the role |role=)\"button\" and name \W{1,2}(?P<text>\w[\w ]*)",
        (At(Scope.REACHED, r"(?P<at><(?P<tag>div|span|li|p))\b(?=" + IN_TAG + r"{0,300}?onClick)(?:(?!role=)" + IN_TAG
            + r"){0,400}>\s*(?i:{text})"),),
        "`{text}` is a `<{tag}>`, not a button",
        "An `onClick` does not give the `<{tag}>` at {place} the role `button`.",
        "Make it a `<button>`.",
    ),
    Meaning(
        "hook_result_kept", ASSERTION,
        (At(Scope.FUNCTIONS, r"\b(?P<name>\w+)\b(?=[\w\s,]{0,80}\}\s*=\s*result\.current;?$"
            r"[\s\S]{0,600}?\bact\([\s\S]{0,600}?\bexpect\((?P=name)\b)"),
         Given(Scope.FAILING, r"\bexpect\({name}\b", "check")),
        "`{name}` is from an earlier render",
        "{place} copies `{name}` out of `result.current` before the update, so {check} still sees the old value.",
        "Read `result.current.{name}` in the assertion.",
    ),
    Meaning(
        "update_outside_act", ASSERTION,
        (Given(Scope.FAILING, r"\bexpect\(result\.current\b"), Unless(Scope.SAME_FUNCTION, r"\bact\(|\bwaitFor\("),
         At(Scope.SAME_FUNCTION, r"^[ \t]*(?P<at>(?P<call>result\.current\.\w+\(" + ARGUMENTS + r"\)));?$")),
        "the update is not wrapped in `act`",
        "React renders an update later, so after `{call}` at {place} `result.current` still holds the old values.",
        "Write `act(() => {call})`.",
    ),
)  # fmt: skip
