"""Beautiful Soup."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import ARGS, FAILING, FUNCTIONS, PATH, REACHED, SAME_FUNCTION, Q, without

LANGUAGE = "python"
PACKAGES = ("bs4",)
MEANINGS = (
    Meaning("list_for_one_element", r"ResultSet object has no attribute .(?P<name>\w+)|list indices must be integers "
        r"or slices, not str",
        (At(PATH, r"\.(?P<at>(?P<call>find_all|findAll|select))\(" + ARGS + r"\)(?![\[:])"),
         Unless(FAILING, r"\bfor \w+ in .*\.{call}\(")),
        "`{call}` returns a list of elements",
        "`{call}` at {place} gives every match, and the result is used as one element.",
        "Loop over it, or use `find` or `select_one` for the first match."),
    Meaning("selector_given_to_find", r"'NoneType' object|AssertionError|^E +assert |IndexError",
        (At(REACHED, rf"\.(?P<at>(?P<call>find(?:_all)?))\(\s*{Q}(?P<selector>\w*[.#][a-z][\w .#>-]+|\w+ > \w+){Q}"
            r"\s*\)"),
         Given(SAME_FUNCTION, r"(?i:soup)")),
        "`{call}` does not take a CSS selector",
        "`{call}` at {place} looks for a tag that is named `{selector}`, and finds none.",
        "Use `select_one` for one element, or `select` for all."),
    Meaning("class_selector_without_dot", r"'NoneType' object|AssertionError|^E +assert |IndexError",
        (At(REACHED, rf"\.select(?:_one)?\(\s*{Q}(?P<at>(?P<name>[\w-]+)){Q}"),
         Given("*.html *.py", rf"\bclass={Q}(?:[\w -]* )?{{name}}[\"' ]", note="has it as a class"),
         Unless("*.html *.py", r"<{name}[\s>]")),
        "`{name}` is a class, not a tag",
        "The selector at {place} asks for a `<{name}>` tag, and {other} has `{name}` as a class.", "Write `.{name}`.",
        write=".{name}"),
    Meaning("string_of_mixed_content", r"'NoneType' object has no attribute '(?:strip|split|replace|lower)'"
        r"|not 'NoneType'",
        (At(FAILING, r"\.(?P<at>string)\b(?!\()"),),
        "`.string` is None here", "`.string` at {place} is None unless the tag has exactly one child.",
        "Write `get_text()`.", write="get_text()"),
    Meaning("attribute_absent", r"KeyError: '(?P<name>href|src|alt|title|content|data-[\w-]+)'",
        (Given(FAILING, rf"\b(?P<tag>\w+)\[{Q}{{name}}{Q}\]", "use"),
         At(FUNCTIONS, r"\bfor {tag} in .*\.(?P<at>find_all)\(" + without("{name}"))),
        "a tag has no `{name}`", "`find_all` at {place} also gives tags without `{name}`, and {use} requires it.",
        "Ask only for tags that have it, with `attrs={'{name}': True}`."),
)  # fmt: skip
