"""attrs."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import FAILING, MEMBER, PY, REACHED, SAME_CLASS, SAME_FILE

LANGUAGE = "python"
PACKAGES = ("attrs", "attr")

_CLASS = r"^@(?:attrs?\.)?(?:define|frozen|mutable)\b"
_USES_ATTRS = Given(SAME_FILE, r"^(?:from|import) attrs?\b", "imports")
MEANINGS = (
    Meaning("frozen_instance_changed", r"attrs?\.exceptions\.FrozenInstanceError",
        (At(FAILING, r"(?<![\w.])(?P<value>[\w.]+)\.(?P<name>\w+) *[-+*/]?=(?!=)"),),
        "`{value}` is frozen", "{place} assigns to `{name}`, but the class of `{value}` is declared frozen.",
        "Make a changed copy with `attrs.evolve({value}, {name}=...)`."),
    Meaning("mandatory_after_default", r"No mandatory attributes allowed after .*?Attribute\(name='(?P<name>\w+)'",
        (At(SAME_FILE, r"^ +\w+: [^=\n]+=.*\n(?:[ \t]*\n)* +(?P<at>{name}): (?!.*(?:default|factory|= "
            r"(?!\S*field\()))"),),
        "`{name}` has no default, but follows an attribute with one",
        "attrs makes `__init__` take the attributes in order, so `{name}` at {place} cannot come after an optional "
        "one.",
        "Move `{name}` up, or give it a default."),
    Meaning("attribute_not_declared", r"'(?P<kind>\w+)' object has no attribute '(?P<name>\w+)'",
        (At(FAILING, r"\.(?P<at>{name})(?:: [^=\n]+)? = "),
         Given(PY, _CLASS + r"(?!.*slots=False).*\nclass {kind}\b", note="declares `{kind}`"),
         Unless(SAME_CLASS, r"^ {4}{name}:")),
        "`{kind}` has no slot for `{name}`",
        "attrs gives `{kind}` ({other}) slots for its declared attributes only, so {place} cannot add `{name}`.",
        "Declare `{name}` in the class, with `field(init=False)` if callers do not pass it."),
    Meaning("private_name_in_init", r"(?P<kind>\w+)\.__init__\(\) got an unexpected keyword argument '_(?P<name>\w+)'",
        (Given(PY, _CLASS + r".*\nclass {kind}" + MEMBER + "_{name}:"), At(FAILING, r"\b(?P<at>_{name})=")),
        "`_{name}` is passed as `{name}`",
        "attrs takes the leading underscore off an attribute's name in `__init__`, but {place} keeps it.",
        "Write `{name}`.", write="{name}"),
    Meaning("default_is_shared", FAILED_CHECK,
        (At(PY, _CLASS + r".*\nclass (?P<kind>\w+)" + MEMBER
            + r"(?P<name>\w+): [^=\n]+= (?:[\w.]*field\(default=)?(?P<at>\[\]|\{\}|set\(\))"),
         _USES_ATTRS,
         Given(REACHED, r"\.{name}(?:\.(?:append|add|extend|update|setdefault)\(|\[.*\] [+]?= )", note="changes it")),
        "every `{kind}` shares one `{name}`",
        "attrs uses the default at {place} as it is for each instance, so the change at {other} shows in all of them.",
        "Use `field(factory=...)`, with `list`, `dict` or `set`."),
)  # fmt: skip
