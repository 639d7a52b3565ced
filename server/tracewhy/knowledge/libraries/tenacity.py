"""tenacity."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import ARGS, REACHED, SAME_FUNCTION, without

LANGUAGE = "python"
PACKAGES = ("tenacity",)

_POLICY = r"(?P<at>@(?:tenacity\.)?retry|\b(?:Async)?Retrying)\("
MEANINGS = (
    Meaning("last_error_wrapped", r"RetryError\[<Future at \w+ state=finished raised (?P<kind>\w+)",
        (At(REACHED, _POLICY + without("reraise=True")), Unless(REACHED, r"(?:except|raises\() ?.*RetryError")),
        "the last `{kind}` is wrapped in a `RetryError`",
        "When the attempts run out, the policy at {place} raises `RetryError`, so a caller that catches `{kind}` does "
        "not see it.",
        "Pass `reraise=True`."),
    Meaning("number_for_strategy", r"'(?:int|float)' object is not callable",
        (At(REACHED, _POLICY.replace("P<at>", ":") + ARGS + r"\bstop=(?P<at>(?P<count>\d+))\b"),),
        "`stop` takes a strategy, not a number",
        "tenacity calls the value of `stop` after each failure, and {place} gives it {count}.",
        "Write `stop_after_attempt({count})`."),
    Meaning("exception_for_condition", r"RetryError|TypeError|AssertionError|^E +assert ",
        (At(REACHED, _POLICY.replace("P<at>", ":") + ARGS
            + r"\bretry=(?P<at>(?P<kind>[\w.]*(?:Error|Exception|Timeout)))\s*[,)]"),),
        "`retry` takes a condition, not an exception class",
        "tenacity calls `{kind}` at {place} as if it were a test, and the new exception counts as true, so even a "
        "success is retried.",
        "Write `retry_if_exception_type({kind})`."),
    Meaning("error_swallowed", FAILED_CHECK,
        (Given(REACHED, r"^ *@(?:tenacity\.)?retry\b(?![\s\S]*(?:retry_if_(?:not_)?result|\braise\b))", "policy"),
         At(SAME_FUNCTION, r"^ +(?P<at>except\b.*):")),
        "the error is caught before tenacity sees it",
        "The decorator at {policy} tries again only when the function raises, and {place} catches the error without "
        "raising it again.",
        "Let the error through, or end the `except` block with `raise`."),
)  # fmt: skip
