"""React Router."""

from tracewhy.knowledge.libraries.node import (
    ASSERTION,
    BLOCK,
    CODE,
    IN_TAG,
    INSIDE,
    JSX,
    NUMERIC_IDS,
    TESTS,
    UNDEFINED,
    WRONG_VALUE,
    Q,
)
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_ROUTER = r"<(?:Browser|Hash|Memory)?Router\b"
_FROM_PARAMS = r"\b(?P<name>\w+)\b(?=[\w\s,]{0,80}\}\s*=\s*useParams\b|\s*=\s*useParams\(\)\.\w+;?$)"
_ID = r"\.(?:id|\w+Id)"

LANGUAGE = "javascript"
PACKAGES = ("react",)
MEANINGS = (
    Meaning(
        "router_missing",
        r"may be used only in the context of a <Router>|'basename' of .*useContext.* as it is null",
        (At(TESTS + " main.[jt]sx index.[jt]sx",
            r"(?P<at>\brender\(\s*(?:<(?:React\.)?StrictMode>\s*)?<(?P<component>\w+))"
            r"(?![\s\S]*\brender\(\s*<(?P=component)\b)"),
         Unless(Scope.SAME_FUNCTION, _ROUTER + r"|\bwrapper\b"),
         Given(JSX, r"(?:function|const) {component}\b(?:(?!^\}|" + _ROUTER + r")[\s\S]){0,3000}?"
               r"(?:<(?:Link|NavLink|Routes|Navigate)\b|\buse(?:Navigate|Location|SearchParams)\()", "user",
               "needs a router")),
        "`{component}` is rendered outside a router",
        "`{component}` ({user}) uses React Router, and {place} renders it with no router around it.",
        "Wrap it in `<MemoryRouter>` in a test, or in `<BrowserRouter>` in the app.",
    ),
    Meaning(
        "router_nested", r"You cannot render a <Router> inside another <Router>",
        (At(JSX, r"(?P<at>" + _ROUTER + r")[^<>]{0,200}>\s*<(?P<component>[A-Z]\w*)"),
         Given(JSX, r"(?:function|const) {component}\b(?:(?!^\})[\s\S]){0,2000}?" + _ROUTER, "inner",
               "has a router of its own")),
        "one router is inside another",
        "`{component}` ({inner}) renders its own router, and {place} wraps it in a second one.",
        "Keep only one of the two, best the outer one.",
    ),
    Meaning(
        "route_parameter_differs", UNDEFINED + "|" + ASSERTION,
        (At(Scope.REACHED, r"\{\s*(?P<at>(?P<name>\w+))\s*\}\s*=\s*useParams\b"),
         Given(Scope.SAME_FUNCTION, r"\A.{0,30}\b(?:function|const) (?P<component>[A-Z]\w*)"),
         Given(JSX, r"\bpath[=:] ?" + Q + r"(?P<path>[\w/-]*:(?P<key>\w+))" + Q
               + r",?\s*element[=:] ?\{?<{component}\b",
               "route", "names the parameter `{key}`"),
         Unless(CODE, r"[/\"']:{name}\b")),
        "the route has no parameter `{name}`",
        "The route `{path}` at {route} names its parameter `{key}`, so `{name}` from `useParams` at {place} is "
        "`undefined`.",
        "Write `{ {key}: {name} }`, or call it `:{name}` in the route.", write="{key}: {name}",
    ),
    Meaning(
        "parameter_is_text", WRONG_VALUE,
        (Given(Scope.REACHED, _FROM_PARAMS, "source", "takes `{name}` from the URL"),
         At(Scope.SAME_FUNCTION, r"(?:" + _ID + r"\s*[=!]==\s*|(?<![.\w])(?={name}\s*[=!]==\s*\w+" + _ID
            + r"\b))(?P<at>{name})(?![.\w])"),
         *NUMERIC_IDS),
        "`{name}` is a string",
        "`useParams` at {source} gives strings, and ids are numbers at {ids}, so the strict comparison with `{name}` "
        "at {place} never finds them equal.",
        "Write `Number({name})`.", write="Number({name})",
    ),
    Meaning(
        "parameters_without_route", WRONG_VALUE,
        (At(TESTS, r"<MemoryRouter\b" + IN_TAG + r"{0,200}>\s*(?P<at><(?P<component>(?!Route)[A-Z]\w*))"),
         Given(Scope.REACHED, r"\A.{0,30}\b(?:function|const) {component}\b" + INSIDE + r"{0,600}?\buseParams\b",
               "reader",
               "calls `useParams`"),
         Unless(TESTS, r"\buseParams\b")),
        "`{component}` is rendered outside a route",
        "`useParams` in `{component}` ({reader}) takes its values from the `<Route>` that matched, and {place} renders "
        "it under none, so they are `undefined`.",
        "Render it as the `element` of a `<Route>` whose `path` has the parameter, inside `<Routes>`.",
    ),
    Meaning(
        "outlet_missing", ASSERTION,
        (Given(JSX, r"<Route\b" + IN_TAG + r"{0,200}?element=\{<(?P<layout>\w+)\s*/>\}" + IN_TAG
               + r"{0,200}(?<!/)>\s*<Route\b"
               r"|\belement:\s*<(?P<listed>\w+)\s*/>,[^{}\[]{0,200}\bchildren:", "route", "nests routes in it"),
         At(JSX, r"\b(?:function|const) (?P<at>{layout}{listed})\b"), Unless(CODE, r"<Outlet\b|\buseOutlet\(")),
        "`{layout}{listed}` has no `<Outlet />`",
        "{route} nests routes in `{layout}{listed}`. They appear only where it renders an `<Outlet />`, and {place} "
        "renders none.",
        "Render `<Outlet />` in `{layout}{listed}`, where the nested page belongs.",
    ),
    Meaning(
        "element_is_component", ASSERTION + "|Functions are not valid as a React child",
        (At(JSX, r"<Route\b" + IN_TAG + r"{0,200}?\s(?P<at>(?P<prop>element|component)=\{(?P<page>[A-Z]\w*)\})"),
         Given(JSX, r"<Routes\b|createRoutesFromElements")),
        "the route is not given an element",
        "A route renders the JSX in its `element` prop, and {place} has `{prop}={{page}}`, so `{page}` never appears.",
        "Write `element={<{page} />}`.", write="element={<{page} />}",
    ),
    Meaning(
        "route_outside_routes", r"A <Route> is only ever to be used as the child of <Routes>",
        (At(JSX, r"\A(?:(?!<Routes\b|createRoutesFromElements)[\s\S]){0,9000}?(?P<at><Route)\b"),),
        "`<Route>` is outside `<Routes>`",
        "A `<Route>` only describes a route for `<Routes>` to read, and {place} renders one by itself.",
        "Wrap the routes in `<Routes>`.",
    ),
    Meaning(
        "stranger_in_routes", r"\[(?P<tag>\w+)\] is not a <Route> component",
        (At(JSX, r"<Routes>(?:(?!</Routes>)(?:[^{}]|\{" + BLOCK + r"\})){0,3000}?(?P<at><{tag})\b"),),
        "`<{tag}>` is a child of `<Routes>`",
        "`<Routes>` accepts only `<Route>` elements and fragments as children, and {place} puts `<{tag}>` there.",
        "Move `<{tag}>` into a route's `element`, or out of `<Routes>`.",
    ),
    Meaning(
        "data_router_needed", r"(?P<hook>use\w+) must be used within a data router",
        (At(TESTS + " " + JSX, _ROUTER), Unless(Scope.SAME_FILE, r"<RouterProvider\b")),
        "`{hook}` needs a data router",
        "`{hook}` works only under a `<RouterProvider>`, and the router at {place} is a plain one.",
        "Make the router with `createBrowserRouter`, or `createMemoryRouter` in a test, and render it with "
        "`<RouterProvider>`.",
    ),
    Meaning(
        "history_removed", r"useHistory\W{0,2} is not a function|export named 'useHistory'",
        (At(JSX, r"=\s*(?P<at>useHistory)\(\)"),),
        "`useHistory` no longer exists",
        "React Router 6 removed `useHistory`, which {place} calls.",
        "Take `navigate` from `useNavigate()`, and write `navigate(path)` for `history.push(path)`.",
    ),
    Meaning(
        "search_parameters_not_destructured", r"(?P<name>\w+)\.get is not a function",
        (At(JSX + " *.ts", r"\bconst (?P<at>{name}) = useSearchParams\(\)"), Unless("package.json", r'"next"')),
        "`useSearchParams` returns a pair",
        "`useSearchParams` gives the parameters and a setter in an array, and {place} takes that array for `{name}`.",
        "Write `const [{name}] = useSearchParams()`.", write="[{name}]",
    ),
)  # fmt: skip
