"""Celery."""

from tracewhy.knowledge.meanings import At, Given, Meaning
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH, PY, REACHED

LANGUAGE = "python"
PACKAGES = ("celery",)

_TASK = r"@(?:[\w.]+\.task|shared_task)\b"
_THEN_DEF = r"(?:\(" + ARGS + r"\))?\s*(?:@.*\s*){0,4}def "
_CALLED = r"TypeError: (?P<task>\w+)\(\) "
MEANINGS = (
    Meaning("task_not_bound", _CALLED + r"missing \d+ required positional",
        (At(PY, f"(?P<at>{_TASK})" + r"(?!\(" + ARGS + "bind=True)" + _THEN_DEF + r"{task}\(\s*self\b"),),
        "`{task}` takes `self`, but is not bound",
        "Celery passes the task as `self` only with `bind=True`, which {place} does not set. So the first argument "
        "lands in `self`.",
        "Pass `bind=True` to the decorator."),
    Meaning("bound_task_without_self", _CALLED + r"(?:takes \d+ positional|got multiple values)",
        (At(PY, _TASK + r"(?=\(" + ARGS + "bind=True)" + _THEN_DEF + r"(?P<at>{task})\((?!\s*(?:self|task)\b)"),),
        "`{task}` is bound, but does not take `self`",
        "With `bind=True`, Celery passes the task itself first, and `{task}` at {place} has no parameter for it.",
        "Add `self` as its first parameter."),
    Meaning("object_as_argument", r"EncodeError: Object of type (?P<kind>\w+) is not JSON serializable",
        (At(FAILING, r"\b(?P<task>\w+)\.(?:delay|apply_async)\((?!\s*\w+\.(?:id|pk)\))"),
         Given(PY, _TASK + _THEN_DEF + r"{task}\(", note="is the task")),
        "a task's argument cannot be a `{kind}`",
        "Celery sends a task's arguments as JSON, and {place} passes `{task}` a `{kind}`.",
        "Pass its id or plain values, and load the object inside the task."),
    Meaning("arguments_not_in_a_tuple", r"task args must be a list or tuple|argument after \* must be"
        r"|TypeError: \w+\(\) takes \d+ positional|has no len\(\)",
        (At(FAILING, r"\.apply_async\(\s*(?:args=)?(?P<at>\((?P<inner>[\w.\"']+)\)|(?!args\b)(?P<bare>[\w.\"']+))"
            r"\s*[,)]"),),
        "`apply_async` takes its arguments in a tuple",
        "{place} passes `{inner}{bare}` itself as the whole list of the task's arguments.", "Write `({inner}{bare},)`.",
        write="({inner}{bare},)"),
    Meaning("option_given_to_delay", _CALLED + r"got an unexpected keyword argument '(?P<name>countdown|eta|queue"
        r"|expires|priority|args)'",
        (At(FAILING, r"\.(?P<at>delay)\(" + ARGS + r"\b{name}="),),
        "`delay` takes no options",
        "`delay` at {place} passes every keyword on to `{task}`, so `{name}` does not reach Celery.",
        "Call `apply_async(args=[...], {name}=...)`."),
    Meaning("function_is_not_a_task", r"'function' object has no attribute '(?P<name>delay|apply_async|si?)'",
        (Given(FAILING, r"\b(?P<task>\w+)\.{name}\(", "use"), At(PY, r"(?:\A|^(?!@|\)).*\n)(?P<at>def {task})\(")),
        "`{task}` is not a task", "{use} calls `{task}.{name}`, but {place} defines `{task}` with no task decorator.",
        "Decorate it with `@shared_task` or the app's `task`."),
    Meaning("result_not_fetched", r"'(?:Eager|Async)Result' (?:object|and)|and '(?:Eager|Async)Result'|assert <(?:Eager"
        r"|Async)Result",
        (At(PATH, r"\.(?P<at>(?P<call>delay|apply_async))\(" + ARGS + r"\)(?!\.get)"),),
        "`{call}` returns a handle, not the task's result",
        "`{call}` at {place} gives a result object, and the value that the task returned is inside it.",
        "Call `.get()` on it, or call the task as a plain function."),
    Meaning("chained_task_gets_result", _CALLED + r"takes \d+ positional arguments? but",
        (At(REACHED, r"(?:\| *|\bchain\(" + ARGS + r",\s*)(?:\w+\.)?{task}\.(?P<at>s)\("),),
        "`{task}` is passed the result of the task before it",
        "In a chain, the signature from `.s` at {place} gets the previous result as an extra first argument.",
        "Write `.si`, which takes only the arguments given.", write="si"),
)  # fmt: skip
