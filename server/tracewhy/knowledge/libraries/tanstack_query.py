"""TanStack Query."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, ASSERTION, CALLEE, CODE, PARAMETERS, TESTS, UNDEFINED, without
from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Scope, Unless

_NO_DATA = r"Query data cannot be undefined.*query key: \[\"(?P<key>[\w/-]+)"
_NO_RETURN = r"(?=" + without(r"\breturn\s+[^\s;]") + ")"
_RETURN = "Return the data from it."

LANGUAGE = "javascript"
PACKAGES = ("tanstack", "@tanstack/react-query")
MEANINGS = (
    Meaning(
        "query_returns_nothing", _NO_DATA,
        (At(CODE, r"(?P<at>\bqueryFn)(?::\s*(?:async\s*)?" + PARAMETERS + r"\s*=>|\(\))\s*\{" + _NO_RETURN),),
        "the `queryFn` returns nothing",
        "The `queryFn` at {place} has a body in braces and no `return`, so the query `{key}` gets `undefined` and "
        "ends in an error.",
        _RETURN,
    ),
    Meaning(
        "loader_returns_nothing", _NO_DATA,
        (Given(CODE, r"\bqueryFn:\s*(?:\(\)\s*=>\s*)?(?:\w+\.)?(?P<callee>(?!async)\w+)", "query", "uses `{callee}`"),
         At(CODE, CALLEE + _NO_RETURN)),
        "`{callee}` returns nothing",
        "{query} takes its data from `{callee}`, which has no `return` at {place}, so the query `{key}` gets "
        "`undefined` and ends in an error.",
        _RETURN,
    ),
    Meaning(
        "function_called", r"queryFn|mutationFn|" + ASSERTION,
        (At(Scope.REACHED, r"\b(?P<option>queryFn|mutationFn):\s*(?P<at>(?P<call>(?P<callee>(?!async|function)[\w.]+)\("
            + ARGUMENTS + r"\)))\s*[,}]"),
         Given(CODE, r"\basync (?:function )?{callee:last}\b|\b{callee:last}\s*[:=]\s*(?:async\b|\([^()]{0,80}\)"
               r"\s*=>\s*"
               r"(?:fetch|axios|api|http|client)\b)")),
        "`{option}` is given a promise",
        "`{option}` takes a function, but {place} calls `{callee}` at once and passes its promise.",
        "Write `() => {call}`.", write="() => {call}",
    ),
    Meaning(
        "key_lacks_input", ASSERTION,
        (Given(Scope.REACHED, r"\bqueryFn:\s*(?:async )?\(\)\s*=>[^\n]{0,100}?(?:\(\{? ?|\$\{|, )"
               r"(?P<name>[a-z]\w*) ?[,)}]",
               "reader", "loads by `{name}`"),
         Given(Scope.SAME_FUNCTION, r"\[{name}, set|\A[^\n]{0,120}[({,]\s*{name}\b|\b{name}\b.*= use(?:Params"
               r"|Selector)"),
         Unless(Scope.SAME_FUNCTION, r"\bqueryKey:[^\n]{0,200}?\b{name}\b(?![\"'])(?=[^\n\[]*\])|\bqueryKey:\s*\w"),
         At(Scope.SAME_FUNCTION, r"\bqueryKey:\s*(?P<at>\[(?P<parts>[^\]\n]{1,120})\])")),
        "`{name}` is missing from the `queryKey`",
        "The query function at {reader} depends on `{name}`, but the key at {place} does not, so the cached data is "
        "shown when `{name}` changes.",
        "Write `[{parts}, {name}]`.", write="[{parts}, {name}]", is_settled=False,
    ),
    Meaning(
        "data_before_loaded", UNDEFINED,
        (At(Scope.FAILING, r"(?<![.\w])(?P<at>(?P<name>\w+))!?\.{property}\b"),
         Given(Scope.SAME_FUNCTION, r"\{[\w\s,:]{0,120}?\b(?:data:\s*{name}|(?={name}\b)data)\s*(?:,[\w\s,:]{0,120})?\}"
               r"\s*=\s*use\w+", "query", "takes `{name}` from a query"),
         Unless(Scope.SAME_FUNCTION, r"\bif \([^()]{0,80}(?:[lL]oading|[pP]ending|!{name}\b)|\b{name} &&")),
        "`{name}` is `undefined` while the query loads",
        "A query has no data in the first render. {query} takes `{name}` from one, and {place} reads "
        "`{name}.{property}` without waiting.",
        "Return early while `isPending` is true, or give `{name}` a default.",
    ),
    Meaning(
        "provider_missing", r"No QueryClient set",
        (At(TESTS + " main.[jt]sx index.[jt]sx", r"\brender(?:Hook)?\("),
         Unless(Scope.SAME_FILE, r"<QueryClientProvider\b|\bwrapper\b")),
        "there is no `<QueryClientProvider>`",
        "A query takes its client from a `<QueryClientProvider>`, and {place} renders without one.",
        "Wrap what is rendered in `<QueryClientProvider client={new QueryClient()}>`.",
    ),
    Meaning(
        "positional_arguments", r"Bad argument type. Starting with v5",
        (At(Scope.STACK, r"\b(?P<at>(?P<hook>use(?:Infinite)?Query))(?:<.{1,60}>)?\(\s*[\[\"']"),),
        "`{hook}` takes one object",
        "Since version 5, `{hook}` takes only an options object, and {place} passes the key and the function apart.",
        "Write `{hook}({ queryKey: [...], queryFn })`.",
    ),
    Meaning(
        "cache_not_refreshed", FAILED_CHECK,
        (Given(Scope.FUNCTIONS, r"\.(?:click|submit)\("), At(Scope.REACHED, r"\b(?P<at>useMutation)[<(]"),
         Unless(Scope.SAME_FILE, r"invalidate|setQuer(?:y|ies)Data|refetch|resetQueries|\bon(?:Success|Settled)\b"),
         Given(Scope.SAME_FILE, r"\buseQuery[<(]", "query", "caches its data")),
        "the mutation does not refresh the query",
        "Nothing invalidates a query after the mutation at {place}, so {query} goes on showing its cached data.",
        "Call `queryClient.invalidateQueries({ queryKey })` in the mutation's `onSuccess`.",
    ),
)  # fmt: skip
