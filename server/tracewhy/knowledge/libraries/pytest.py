"""pytest."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, Q

_TESTS = "test*.py *_test.py conftest.py"
_NO_FIXTURE = r"fixture '(?P<name>\w+)' not found"
_FIXTURE = r"^ *@(?:pytest\w*\.)?fixture\b.*\n *(?:async )?def "

LANGUAGE = "python"
PACKAGES = ("pytest",)
MEANINGS = (
    Meaning("fixture_not_marked", _NO_FIXTURE,
        (Unless("*.py", _FIXTURE + r"{name}\("), At(_TESTS, r"(?:\A|^(?!@).*\n)(?P<at>def {name})\(")),
        "`{name}` is not marked as a fixture",
        "{place} defines `{name}` as a plain function, so pytest does not offer it to the tests that ask for it.",
        "Put `@pytest.fixture` above it."),
    Meaning("fixture_in_other_module", _NO_FIXTURE,
        (Unless("conftest.py", r"\b{name}\b"), At("test*.py *_test.py", _FIXTURE + r"(?P<at>{name})\(")),
        "the fixture `{name}` is out of the test's reach",
        "{place} defines `{name}` in a test module, where only the tests of that module or class can use it.",
        "Move it to a `conftest.py`."),
    Meaning("fixture_called", r'Fixture "(?P<name>\w+)" called directly',
        (At(_TESTS, r"(?<!def )(?<![\w.]){name}\("),),
        "the fixture `{name}` is called directly",
        "{place} calls `{name}`, but only pytest may run a fixture, for a test that names it as a parameter.",
        "Add `{name}` to the function's parameters, and use it without calling it."),
    Meaning("fixture_not_requested",
        r"'(?:FixtureFunctionDefinition|function)' object (?:has no attribute|is not (?:subscriptable|iterable))|"
        r"<pytest_fixture\(",
        (Given(FAILING, r"(?<![\w.])(?P<name>[a-z_]\w*)\b(?!\()", "use"),
         Given(_TESTS, _FIXTURE + r"(?P<at>{name})\(", note="defines the fixture"),
         At(Scope.FUNCTIONS, r"\bdef (?P<test>test\w*)\((?![^()]*\b{name}\b)"),
         Given(Scope.SAME_FUNCTION, r"\b{name}\b", "use")),
        "`{test}` does not ask for the fixture `{name}`",
        "`{name}` is not a parameter of `{test}`, so at {use} it is the fixture's function from {other}, not "
        "its value.",
        "Add `{name}` to the parameters of `{test}`."),
    Meaning("scope_mismatch",
        r"ScopeMismatch: You tried to access the '?(?P<narrow>\w+)'? scoped fixture '?(?P<name>\w+)'? with a "
        r"'?(?P<wide>\w+)'? scoped",
        (At("*.py", rf"fixture\([^()]*(?P<at>scope={Q}{{wide}}{Q}).*\n *(?:async )?def "
            rf"(?P<user>\w+)\([^()]*\b{{name}}\b"),),
        "`{user}` outlives the fixture `{name}` that it uses",
        "{place} gives `{user}` the scope `{wide}`, but it asks for `{name}`, which is made anew for each {narrow}.",
        "Give `{user}` the scope `{narrow}`, or use a fixture of its own scope, as `tmp_path_factory` is for "
        "`tmp_path`."),
    Meaning("parameter_not_taken", r"""In \S*?(?P<test>\w+): function uses no argument '(?P<name>\w+)'""",
        (Given(_TESTS, r"\bdef {test}\((?![^()]*\b{name}\b)(?P<taken>[^()]*)\)", note="takes `{taken}`"),
         At(Scope.SAME_FUNCTION, rf"parametrize\(\s*[\[(]?{Q}[\w, \"']*?\b(?P<at>{{name}})\b")),
        "`{test}` has no parameter `{name}`",
        "`parametrize` at {place} supplies `{name}`, but {other} declares `{test}({taken})`.",
        "Use the same names in `parametrize` and in the function."),
    Meaning("parameter_count",
        r"""(?P<test>\w+): in "parametrize" the number of names \((?P<names>\d+)\):[\s\S]{0,300}?number of values """
        r"\((?P<values>\d+)\):\s+(?:E\s+)?(?P<row>.+)",
        (Given(_TESTS, r"\bdef {test}\("), At(Scope.SAME_FUNCTION, r"\bparametrize\(")),
        "a row of `parametrize` has the wrong length",
        "`parametrize` at {place} names {names} parameters, but the row `{row}` has {values} values.",
        "Give every row one value for each name.", is_settled=False),
    Meaning("async_test_without_plugin", r"async def functions are not natively supported",
        (At(_TESTS, r"(?:\A|^(?! *@.*(?:asyncio|anyio|trio)).*\n) *(?P<at>async def (?P<test>test\w*))"),
         Unless(Scope.SAME_FILE, r"^pytestmark")),
        "nothing runs the async test `{test}`",
        "`{test}` at {place} is a coroutine, and pytest runs one only when a plugin takes charge of it.",
        "Mark it `@pytest.mark.asyncio`, with pytest-asyncio installed, or call the code through `asyncio.run`."),
    Meaning("floats_compared_exactly",
        r"assert (?P<long>-?\d+\.\d*?(?:0{9}|9{9})\d{1,5}) == (?P<short>-?\d+(?:\.\d{1,4})?)$",
        (At(FAILING, r"\bassert .* == (?P<at>{short})$"),),
        "floats are compared exactly",
        "{place} expects exactly {short}, and floating-point arithmetic gives {long}.",
        "If that is close enough, compare with `pytest.approx({short})`; otherwise correct or round the result.",
        is_settled=False),
    Meaning("match_is_a_pattern", r"Regex pattern did not match[\s\S]{0,600}Did you mean to `re\.escape\(\)`",
        (At(Scope.FUNCTIONS, r"\braises\(" + ARGS + rf"match=(?P<at>(?P<text>[rf]?(?P<quote>{Q}).*?(?P=quote)))"),),
        "`match` is a regular expression",
        "The message equals the text at {place}, but `match` reads characters such as `(`, `[` and `$` as syntax.",
        "Wrap it in `re.escape(...)`.", write="re.escape({text})", needs="import re"),
    Meaning("exception_info_for_exception", r"'ExceptionInfo' object has no attribute '(?P<name>\w+)'",
        (At(FAILING, r"\b(?P<info>\w+)\.(?P<at>{name})\b(?<!value\.{name})"), Unless(FAILING, r"\.value\.{name}")),
        "`{info}` wraps the exception",
        "`pytest.raises` gives an `ExceptionInfo`, and the exception with `{name}` is its `value`.",
        "Write `{info}.value.{name}`.", write="value.{name}"),
)  # fmt: skip
