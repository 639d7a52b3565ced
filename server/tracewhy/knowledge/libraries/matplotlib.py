"""Matplotlib."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Scope
from tracewhy.knowledge.python_patterns import ARGS, FAILING, PATH

LANGUAGE = "python"
PACKAGES = ("matplotlib",)
MEANINGS = (
    Meaning("array_of_axes",
        r"'numpy\.ndarray' object has no attribute '(?P<name>plot|bar\w?|hist|scatter|imshow|set_\w+)'",
        (At(FAILING, r"\b(?P<axes>\w+)(?:\[\w+\])?\.{name}\("),
         Given(PATH, r"\b{axes} = \w+\.subplots\(\s*(?:\w|nrows|ncols)", note="makes several axes")),
        "an array of axes is used as one",
        "`subplots` at {other} returns an array with one `Axes` for each panel, and {place} calls `{name}` on "
        "an array.",
        "Pick one panel, as in `{axes}.flat[0]`."),
    Meaning("array_of_axes_passed", r"'numpy\.ndarray' object has no attribute '(?P<name>plot|bar|hist|scatter|set_)",
        (Given(Scope.FUNCTIONS, r"\b(?P<axes>\w+) = \w+\.subplots\(\s*\w", note="makes several axes"),
         At(Scope.STACK, r"[(,=] ?(?P<at>{axes})[,)]")),
        "an array of axes is passed as one",
        "`subplots` at {other} returns an array with one `Axes` for each panel, and {place} passes on all of it.",
        "Pick one panel, as in `{axes}.flat[0]`."),
    Meaning("single_axes", r"TypeError: 'Axes(?:Subplot)?' object is not (?:subscriptable|iterable)",
        (At(PATH, r"\bsubplots\((?!" + ARGS + r"squeeze=False)"),),
        "`subplots` returns one `Axes`, not an array",
        "With a single panel, `subplots` at {place} returns the `Axes` itself, which cannot be indexed.",
        "Pass `squeeze=False` and index the result's `.flat`, or use the `Axes` directly.", is_settled=False),
    Meaning("figure_and_axes", r"AttributeError: 'tuple' object has no attribute '(?P<name>\w+)'",
        (Given(FAILING, r"\b(?P<value>\w+)\.{name}\b"), At(PATH, r"^ *(?P<at>{value}) = \w+\.subplots\(")),
        "`subplots` returns a figure and its axes",
        "{place} keeps both results of `subplots` in `{value}`, so it is a tuple at {other}.",
        "Unpack them: `fig, ax = plt.subplots()`."),
    Meaning("pyplot_name_on_axes",
        r"'Axes(?:Subplot)?' object has no attribute '(?P<name>[xy](?:label|lim|ticks|scale))'|'Text' object "
        r"is not callable",
        (At(FAILING, r"(?<!plt)\.(?P<at>(?P<call>[xy](?:label|lim|ticks|scale)|title))\("),),
        "on an `Axes`, the method is `set_{call}`", "{place} calls `{call}`, which is its name only in `pyplot`.",
        "Write `set_{call}`.", write="set_{call}"),
    Meaning("package_for_pyplot",
        r"module 'matplotlib' has no attribute '\w+'|TypeError: 'module' object is not callable",
        (Given(FAILING, r"\bplt\.\w+\("), At("*.py", r"^import (?P<at>matplotlib) as plt$")),
        "`plt` is the package, not `pyplot`",
        "{place} imports `matplotlib` itself as `plt`, and the function that {other} calls is in `matplotlib.pyplot`.",
        "Write `import matplotlib.pyplot as plt`.", write="matplotlib.pyplot"),
    Meaning("lengths_differ", r"x and y must have same first dimension, but have shapes \((?P<x>\d+),.*\((?P<y>\d+),",
        (At(FAILING, r"\.(?:plot|semilog[xy]|loglog|step)\((?!\s*[\w.]+\))"),),
        "x has {x} values and y has {y}",
        "{place} draws a point for each pair of x and y, so they must be equally long.",
        "Build x from the same data as y.", is_settled=False),
    Meaning("style_renamed",
        r"OSError: '(?P<old>seaborn(?P<rest>-(?!v0)[\w-]+|))' (?:is not a valid|not found in the style)",
        (At("*.py *.yaml *.yml *.toml", r"(?:[\"']|style: )(?P<at>{old})(?:[\"']|$)"),),
        "the style `{old}` has been renamed", "{place} asks for `{old}`, which Matplotlib 3.6 renamed.",
        "Write `seaborn-v0_8{rest}`.", write="seaborn-v0_8{rest}"),
)  # fmt: skip
