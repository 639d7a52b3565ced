"""Jinja."""

from tracewhy.knowledge.meanings import Alike, At, Given, Meaning, Scope, Unless
from tracewhy.knowledge.python_patterns import ARGS

LANGUAGE = "python"
PACKAGES = ("jinja2", "flask", "Jinja2Templates")

_TEMPLATES = "*.html *.j2 *.jinja *.jinja2 templates/*"
_IN_TAG = r"\{[{%][^}\n]{0,200}?"
_UNDEFINED = r"UndefinedError: '(?P<name>\w+)' is undefined"
_USE = _IN_TAG + r"""(?<![\w.'"|])(?P<at>{name})\b"""
_RENDERS = r"\b(?:render\w*|TemplateResponse)\("
_NO_FILTER = r"(?i:no filter named) '(?P<name>\w+)'"
_SYNTAX = r"TemplateSyntaxError: "

MEANINGS = (
    Meaning("python_builtin",
        r"UndefinedError: '(?P<name>len|str|int|float|round|sum|sorted|enumerate|zip|min|max)' is",
        (At(_TEMPLATES, _USE + r"\("),),
        "templates have no `{name}()`", "{place} calls Python's `{name}`, but Jinja does not provide the built-ins.",
        "Use Jinja's own form, such as `items|length`, `value|int` or `loop.index`, or work it out before rendering."),
    Meaning("macro_not_imported", _UNDEFINED,
        (Given(_TEMPLATES, r"\{%-? *macro {name}\(", "macro", "defines the macro"), At(Scope.FAILING, _USE + r"\("),
         Unless(Scope.SAME_FILE, r"\bimport [^%]*\b{name}\b|\bmacro {name}\(")),
        "the macro `{name}` is not imported",
        "`{name}` is defined at {macro}, and a template sees only what it imports.",
        'Add `{% from "..." import {name} %}` at the top of this template.'),
    Meaning("passed_under_another_name", _UNDEFINED,
        (Unless(Scope.STACK, _RENDERS + ARGS + r"""\b{name}(?:=|["']:)"""),
         At(Scope.STACK, _RENDERS + ARGS + r"\b(?P<at>\w+)={name}\s*[,)]"),
         Given(_TEMPLATES, _USE, "use", "uses `{name}`")),
        "`{name}` is passed under another name",
        "The template uses `{name}` at {use}, but {place} passes that value under a different keyword.",
        "Pass it as `{name}={name}`."),
    Meaning("variable_nearly_passed", _UNDEFINED,
        (Given(Scope.STACK, r"""[(,{]\s*["']?(?P<passed>\w+)(?:=|["']:)""", "call", "passes `{passed}`"),
         Alike("{name}", "{passed}"), At(_TEMPLATES, _USE),
         Unless(Scope.SAME_FILE, r"\b(?:for|set) [\w, ]*\b{name}\b")),
        "the template uses `{name}`, but is given `{passed}`", "{call} passes `{passed}`, and {place} reads `{name}`.",
        "Use the same name in both places."),
    Meaning("variable_not_passed", _UNDEFINED,
        (Given(_TEMPLATES, _USE, "use", "uses `{name}`"),
         Unless(Scope.SAME_FILE, r"\b(?:for|set|import) [\w, ]*\b{name}\b"),
         At(Scope.STACK, _RENDERS + "(?!" + ARGS + r"""(?:\b{name}(?:=|["']:)|\*\*))""")),
        "`{name}` is not passed to the template",
        "The template uses `{name}` at {use}, but {place} renders it without.",
        "Pass `{name}` in this call."),
    Meaning("attribute_of_none", r"UndefinedError: 'None' has no attribute '(?P<name>\w+)'",
        (At(Scope.FAILING, r"(?P<at>[\w.]+)\.{name}\b"), Unless(Scope.FAILING, r"\bif {at}\b")),
        "`{at}` is None", "{place} reads `.{name}` from `{at}`, which is None in this rendering.",
        "Guard it with `{% if {at} %}`, or pass a value.", is_settled=False),
    Meaning("dict_method_for_key", r"'builtin_function_or_method' object is not iterable",
        (At(_TEMPLATES, r"\{%-? *for \w+ in (?P<owner>[\w.]+)(?P<at>\.items)\s*-?%\}"),),
        "`{owner}.items` is the dict's method",
        "Jinja tries an attribute before a key, so {place} loops over `dict.items`.",
        'Write `{owner}["items"]`.', write='["items"]'),
    Meaning("dict_method_not_called", r"'builtin_function_or_method' object is not iterable",
        (At(_TEMPLATES, r"\{%-? *for [\w, ]+ in (?P<at>[\w.]+\.(?:items|keys|values))\s*-?%\}"),),
        "`{at}` is not called", "Jinja does not call a method by itself, so {place} loops over the method.",
        "Write `{at}()`.", write="{at}()"),
    Meaning("filter_named_otherwise", _NO_FILTER,
        (Given("*.py", r"""(?:template_filter\(\s*["']|filters\[["']|template_filter\(\)\s+def )(?P<meant>\w+)""",
               "filter", "registers `{meant}`"), Alike("{name}", "{meant}"), At(_TEMPLATES, r"\| *(?P<at>{name})\b")),
        "no filter is named `{name}`", "{place} uses `{name}`, but {filter} registers the filter as `{meant}`.",
        "Write `{meant}`.", write="{meant}"),
    Meaning("filter_not_registered", _NO_FILTER,
        (Unless("*.py", r"""(?:_filter\(.{0,60}|filters\[)["']{name}["']|_filter\(\)\s+def {name}\b"""),
         At(_TEMPLATES, r"\| *(?P<at>{name})\b")),
        "no filter is named `{name}`",
        "`{name}` at {place} is not a filter of Jinja's, and the project registers none by "
        "that name.", "Use a built-in filter, or register yours as `{name}` in the environment's `filters`."),
    Meaning("django_filter_argument", _SYNTAX + r"expected token '[^']+', got ':'",
        (At(_TEMPLATES, r"""\| *(?P<at>(?P<name>\w+):(?P<value>"[^"\n]*"|'[^'\n]*'|[\w.]+))"""),),
        "`{name}` is given its argument in Django's way",
        "Jinja passes a filter's arguments in parentheses, not after a colon.",
        "Write `{name}({value})`.", write="{name}({value})"),
    Meaning("nested_braces", _SYNTAX + r"expected token ':', got '\}'",
        (At(_TEMPLATES,
            r"""\{[{%](?:[^}%'"\n]|'[^'\n]*'|"[^"\n]*"){0,200}?(?P<at>\{\{ *(?P<value>[^{}\n]+?) *\}\})"""),),
        "`{{ }}` is used inside a tag", "Inside a tag, {place} is already an expression, where braces start a dict.",
        "Write `{value}` without the braces.", write="{value}"),
    Meaning("tag_not_closed",
        _SYNTAX + r"(?:Unexpected end of template|Encountered unknown tag 'end(?:if|for|block|macro)')"
        r".*needs to be closed is '(?P<tag>\w+)'",
        (At(_TEMPLATES, r"\{%-? *(?P<at>{tag})\b(?!(?:(?!\{%-? *{tag}\b)[\s\S]){0,9000}?\{%-? *end{tag}\b)"
            r"(?!(?:[\s\S]{0,9000}?\{%-? *end{tag}\b(?:(?!\{%-? *{tag}\b)[\s\S]){0,9000}?\{%-? *end{tag}\b))"),),
        "`{% {tag} %}` is never closed", "The `{% {tag} %}` at {place} has no `{% end{tag} %}`.",
        "Add `{% end{tag} %}` where the block ends."),
    Meaning("django_tag", r"Encountered unknown tag '(?P<tag>load|url|static|csrf_token|empty)'",
        (At(_TEMPLATES, r"\{%-? *(?P<at>{tag})\b"),),
        "`{% {tag} %}` is a Django tag", "The template at {place} is rendered by Jinja, which has no such tag.",
        "Use Jinja's form: a call such as `{{ url_for(...) }}`, `{% else %}` in a loop, and no `{% load %}`."),
    Meaning("tag_unknown", r"Encountered unknown tag '(?P<tag>\w+)'\. Jinja was looking for the following tags: "
        r"(?P<wanted>[^.]+)\.", (At(Scope.FAILING, r"\{%-? *(?P<at>{tag})\b"),),
        "`{% {tag} %}` does not belong here", "The block that is open at {place} goes on with {wanted}, not `{tag}`.",
        "Write one of those tags.", is_settled=False),
    Meaning("loop_over_keys", r"ValueError: (?:too many|not enough) values to unpack",
        (At(Scope.FAILING, r"\{%-? *for \w+, *\w+ in (?P<at>[\w.]+) *-?%\}"),),
        "the loop unpacks each item of `{at}`",
        "{place} takes two names from each item of `{at}`, and one is no pair. A loop over a dict gives only its keys.",
        "If it is a dict, write `{at}.items()`.", write="{at}.items()", is_settled=False),
)  # fmt: skip
