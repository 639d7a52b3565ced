"""unittest.mock."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, FUNCTIONS, Q

_PATCH = r"@(?:\w+\.){0,2}patch(?:\.object)?\("

LANGUAGE = "python"
PACKAGES = ("mock", "pytest", "unittest")
MEANINGS = (
    Meaning("await_of_plain_mock",
        r"object (?P<kind>(?:Magic)?Mock) can't be used in 'await'|Mock' object can't be awaited",
        (Given(FAILING, r"\bawait [\w.]*?(?P<name>\w+)\("), At(FUNCTIONS, r"\b(?P<at>(?:Magic)?Mock)\(")),
        "a plain mock cannot be awaited",
        "{other} awaits the result of `{name}`, and the mock from {place} returns one that is not awaitable.",
        "Use `AsyncMock`."),
    Meaning("patch_without_parameter",
        r"(?P<test>test\w*)\(\) takes \d+ positional arguments? but \d+ (?:was|were) given",
        (At("*.py", _PATCH + ARGS + r"\)\n(?: *@.*\n){0,5} *(?:async )?(?P<at>def {test})\((?:self)?\)"),),
        "`{test}` has no parameter for its mock",
        "`@patch` passes the mock that it makes as an argument, and `{test}` at {place} does not take it.",
        "Add a parameter for each `@patch`, the lowest decorator first."),
    Meaning("patches_in_other_order", r"AssertionError|Mock\b|^E +assert ",
        (At(FUNCTIONS, _PATCH + rf".*?(?P<top>\w+){Q}[^\"'\n]*\)\n *" + _PATCH + rf".*?(?P<low>\w+){Q}[^\"'\n]*\)\n *"
            r"(?:async )?def \w+\(\s*(?:self,\s*)?(?P<at>(?P<a>(?:\w+_)?(?P=top)(?:_mock)?),\s*"
            r"(?P<b>(?:\w+_)?(?P=low)(?:_mock)?))\b"),
         Unless(Scope.SAME_FUNCTION, rf"{{top}}{Q}.*\n.*patch.*\b{{top}}{Q}")),
        "the mocks arrive in the other order",
        "`@patch` decorators apply from the bottom up, so at {place} `{a}` is the mock of `{low}`, and `{b}` that of "
        "`{top}`.", "Write `{b}, {a}`.", write="{b}, {a}"),
    Meaning("side_effects_used_up", r"^(?:\w+\.)?Stop(?:Async)?Iteration\b|coroutine raised StopIteration",
        (Unless(FAILING, r"\bnext\("), At(FUNCTIONS, r"\bside_effect ?= ?\[")),
        "the mock is called more often than `side_effect` allows",
        "The list at {place} holds one result for each call, and the mock was called again after the last.",
        "Add a result for each further call, or use `return_value`.", is_settled=False),
    Meaning("assertion_without_prefix", r"AttributeError: .*?'(?P<name>(?:called_|not_called|any_call|has_calls)\w*)'",
        (At(FAILING, r"(?:\bassert )?(?P<mock>[\w.]+)\.{name}\b"),),
        "`{name}` is not an assertion",
        "{place} calls `{name}`, which checks nothing. A mock's assertions start with `assert_`.",
        "Write `{mock}.assert_{name}(...)`, as a statement of its own."),
    Meaning("target_without_module", r"Need a valid target to patch\. You supplied: '(?P<name>\w+)'",
        (At("*.py", rf"\bpatch\(\s*{Q}(?P<at>{{name}}){Q}"),),
        "the target `{name}` lacks its module",
        "`patch` at {place} imports its target, so it needs the dotted path to `{name}`.",
        "Write `module.{name}`, with the module that uses it."),
    Meaning("attribute_for_result", r"TypeError: '(?:dict|list|str|int)' object is not callable",
        (Given(FAILING, r"\.(?P<name>\w+)\("), Given(FUNCTIONS, r"Mock\(|\bpatch\b", "mock"),
         At(Scope.SAME_FUNCTION, r"(?<!\bself)\.(?P<at>{name}) = (?=[\[{\"'\d])")),
        "the mock's method `{name}` is replaced with a value",
        "{place} sets `{name}` itself to the result, and {other} calls it.",
        "Set `{name}.return_value`.", write="{name}.return_value"),
    Meaning("result_not_set",
        r"'(?:Magic)?Mock' object is not (?:subscriptable|iterable)|TypeError: .*(?:'|not |type )(?:Magic)?Mock\b",
        (At(FUNCTIONS, r"^ *(?P<mock>\w+)\.(?P<at>(?P<name>(?!return_value|side_effect)\w+))(?:\.return_value)? = "),
         Given(Scope.SAME_FUNCTION, _PATCH + r"[\s\S]{0,400}def \w+\([^()]*\b{mock}\b|\bpatch\b.* as {mock}:", "patch"),
         Unless(Scope.SAME_FUNCTION, r"\b{mock}\.return_value"), Given(Scope.PATH, r"\w\.{name}\b", "use"),
         Given(Scope.SAME_FUNCTION, r"\b(?P<result>\w+) = [\w.]+\(.*\n[\s\S]{0,600}\b(?P=result)\.{name}\b", "call")),
        "`{name}` is set on the mock, not on its result",
        "{place} configures `{mock}.{name}`, but {use} reads `{name}` from the result of a call, which is "
        "another mock.",
        "Write `{mock}.return_value.{name}`.", write="return_value.{name}"),
    Meaning("exception_as_return_value", r"DID NOT RAISE|\w+ not raised",
        (At(FUNCTIONS, r"\b(?P<at>return_value) ?= ?(?P<kind>[\w.]*(?:Error|Exception|Timeout))\b"),),
        "the mock returns `{kind}` instead of raising it",
        "{place} makes `{kind}` the mock's result. A mock raises only what is in its `side_effect`.",
        "Write `side_effect`.", write="side_effect"),
)  # fmt: skip
