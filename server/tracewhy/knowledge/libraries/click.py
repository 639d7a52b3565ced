"""click."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, FUNCTIONS, PATH, PY, SAME_FUNCTION, Q, without

# A test that uses `CliRunner` shows the error inside its result, as `<Result TypeError("...")>`.
_TYPE_ERROR = r"""TypeError(?:: |\(["'])(?:[\w.<>]+\.)?(?P<command>\w+)\(\) """
_DECORATORS = r"(?:\s*@[\w.]+(?:\(" + ARGS + r"\))?){0,20}\s*(?:async )?"

LANGUAGE = "python"
PACKAGES = ("click",)
MEANINGS = (
    Meaning("option_not_taken", _TYPE_ERROR + r"got an unexpected keyword argument \\?'(?P<name>(?P<head>[a-z0-9]+)_?"
        r"(?P<middle>[a-z0-9]*)_?(?P<tail>\w*))",
        (At("*.py", r"\b(?P<at>def {command})\((?![^()]*\b{name}\b)(?P<taken>[^()]*)\)"),
         Given(Scope.SAME_FUNCTION, r"@(?:click\.)?(?P<kind>option|argument)\(" + ARGS + Q
            + r"(?P<flag>-*(?i:{head}[-_]?{middle}[-_]?{tail}))[\"'/]", note="declares `{flag}`")),
        "`{command}` has no parameter `{name}`",
        "click passes the {kind} `{flag}` from {other} as `{name}`, but {place} declares `{command}({taken})`.",
        "Name a parameter `{name}`, or give the {kind} the name of the parameter that is meant."),
    Meaning("context_not_passed",
        _TYPE_ERROR + r"missing \d+ required positional arguments?: \\?'(?P<name>ctx|context|obj)\b",
        (At("*.py", r"\b(?P<at>def {command})\(\s*{name}\b"),
         Given(Scope.SAME_FUNCTION, r"@[\w.]+\.(?:command|group)\b"),
         Unless(Scope.SAME_FUNCTION, r"@[\w.]*pass_")),
        "nothing passes `{name}` to `{command}`",
        "`{command}` at {place} takes `{name}`, which click supplies only when a decorator asks for it.",
        "Add `@click.pass_context`, or `@click.pass_obj` for the context's object."),
    Meaning("object_not_passed", _TYPE_ERROR + r"missing 1 required positional argument: \\?'(?P<name>\w+)",
        (At(PY, r"\b(?P<at>def {command})\(\s*{name}\b"),
         Given(SAME_FUNCTION, r"@[\w.]+\.(?:command|group)\b", "declared"),
         Unless(SAME_FUNCTION, rf"@[\w.]*pass_|{Q}-*{{name}}{Q}"),
         Given(PY, r"@(?P<passer>[\w.]*pass_\w+)\n(?:@.*\n)*def \w+\(\s*{name}\b", note="gets `{name}` that way")),
        "nothing passes `{name}` to `{command}`",
        "`{command}` at {place} takes `{name}`, but lacks the `@{passer}` that supplies it at {other}.",
        "Add `@{passer}`."),
    Meaning("parameter_without_option", _TYPE_ERROR + r"missing \d+ required positional arguments?: \\?'(?P<name>\w+)",
        (At("*.py", r"\bdef {command}\([^()]*\b(?P<at>{name})\b"),
         Given(Scope.SAME_FUNCTION, r"@[\w.]+\.(?:command|group)\b"),
         Unless(Scope.SAME_FUNCTION, rf"{Q}-*{{name}}{Q}")),
        "no option or argument supplies `{name}`",
        "`{command}` at {place} takes `{name}`, but click passes only what the command's decorators declare.",
        "Declare it with `@click.option` or `@click.argument`, or remove the parameter.", is_settled=False),
    Meaning("context_object_not_set", r"'NoneType' object (?:does not support item assignment|is not subscriptable)",
        (At(FAILING, r"\b(?P<context>ctx|context)\.obj\["), Unless("*.py", r"ensure_object\(|\bobj ?= ?[^=\s]")),
        "`{context}.obj` is never created",
        "{place} uses `{context}.obj` as a dict, but it is None until the project sets it.",
        "Call `{context}.ensure_object(dict)` at the start of the group's function."),
    Meaning("command_called_directly",
        r"(?:Context\.)?__init__\(\) got an unexpected keyword argument|TypeError: '\w+' object is not iterable",
        (At(FAILING, r"(?<![\w.])(?P<name>\w+)\((?!\))"),
         Given("*.py", r"@[\w.]+\.command\(" + ARGS + r"\)" + _DECORATORS + r"(?P<at>def {name})\(",
            note="is the command")),
        "`{name}` is a click command, not a function",
        "The decorator turns `{name}` ({other}) into a command, so the call at {place} starts parsing a command line.",
        "Use `ctx.invoke({name}, ...)`, or move the work into a plain function that both call."),
    Meaning("command_not_registered", r"No such command \\?'(?P<name>(?P<head>[a-z0-9]+)[-_]?(?P<tail>\w*))\\?'",
        (At("*.py", r"(?P<at>@click\.command)\([^()]*\)" + _DECORATORS + r"def (?P<function>{head}_?{tail})\("),
         Unless("*.py", r"add_command\(\s*[\w.]*\b{function}\b|commands=")),
        "`{function}` is not added to a group",
        "`@click.command` at {place} makes a command that stands alone, and nothing passes it to `add_command`.",
        "Decorate it with the group's own `command`, or call the group's `add_command({function})`."),
    Meaning("command_name_has_dashes", r"No such command \\?'(?P<name>(?P<head>[a-z0-9]+)_(?P<tail>[a-z0-9]+))\\?'",
        (Given("*.py", r"@\w+\.command\(\)" + _DECORATORS + r"(?P<at>def {name})\(", note="defines it"),
         At("*.py", rf"\binvoke\([^()]*{Q}(?P<at>{{name}}){Q}")),
        "the command is named `{head}-{tail}`",
        "click names a command after its function ({other}), with dashes for underscores.",
        "Write `{head}-{tail}`.", write="{head}-{tail}"),
    Meaning("path_is_text",
        r"'str' object has no attribute \\?'(?:exists|read_\w+|write_\w+|mkdir|suffix|stem|parent|name|"
        r"open|glob|is_\w+)|unsupported operand type\(s\) for /: 'str' and 'str'",
        (Given(FAILING, r"(?<![\w.])(?P<name>(?P<head>[a-z]+)_?(?P<tail>\w*))(?:\.\w| / )"),
         At(FUNCTIONS, rf"{Q}-*{{head}}[-_]?{{tail}}{Q}" + ARGS + r"(?P<at>click\.Path)\(" + without("path_type"))),
        "`click.Path` gives `{name}` as a string",
        "`click.Path` at {place} checks the path but passes it on as text, and {other} uses it as a `pathlib.Path`.",
        "Pass `path_type=Path`."),
    Meaning("option_without_type",
        r"TypeError.*(?:'str' and '(?:int|float)'|'(?:int|float)' and 'str'|slice indices must be|'str' object "
        r"cannot be)",
        (Given(PATH, r"(?<![\w.\"'])(?P<name>(?P<head>[a-z]+)_?(?P<tail>\w*))\b(?![(.])", "use"),
         At(FUNCTIONS,
            r"@click\.(?P<kind>option|argument)\(" + without(r"type=|is_flag|count=|default=[^\"'N]|callback")
            + ARGS + Q + r"-*{head}[-_]?{tail}" + Q), Given(FAILING, r"\b{name}\b")),
        "the {kind} `{name}` arrives as text",
        "{place} gives `{name}` no `type`, so click passes a string, and {other} uses it with numbers.",
        "Add `type=int`, or `type=float`.", is_settled=False),
)  # fmt: skip
