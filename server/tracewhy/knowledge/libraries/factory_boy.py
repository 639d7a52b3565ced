"""factory_boy."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import PY, REACHED, SAME_CLASS, Q

LANGUAGE = "python"
PACKAGES = ("factory",)

_REPEATED = r"(?:UNIQUE constraint failed: (?P<table>\w+)\.|Key \()(?P<field>\w+)\b(?!,)"
_FACTORY = Given(SAME_CLASS, r"\Aclass (?P<factory>\w+)\(.*Factory\b", "declared")
MEANINGS = (
    Meaning("unique_field_is_constant", _REPEATED,
        (At(PY, r"^ {4}(?P<at>{field}) = (?!factory\.|Sequence|Faker|Lazy|Iterator|SubFactory|fuzzy|Fuzzy)"
            r"(?P<value>.+)"),
         _FACTORY, Unless(SAME_CLASS, "get_or_create")),
        "`{factory}` gives every object the same `{field}`",
        "`{field}` must be unique, but {place} works out `{value}` once, and each object from `{factory}` gets that "
        "value.",
        "Make a new value for each, with `factory.Sequence(lambda n: ...)`."),
    Meaning("sequence_ignores_its_number", _REPEATED,
        (At(PY, rf"^ {{4}}{{field}} = (?:factory\.)?Sequence\(lambda (?P<n>\w+): (?P<at>{Q}[^\"'\n]*{Q})\)"),),
        "the sequence for `{field}` never changes",
        "`{field}` must be unique, but the text at {place} is a plain string, so `{n}` is not put into it.",
        "Make it an f-string that holds `{n}`."),
    Meaning("related_factory_not_wrapped", r"Cannot assign \"<class|Database access not allowed|no such table"
        r"|FOREIGN KEY constraint|invalid foreign key",
        (At(PY, r"^ {4}\w+ = (?P<at>(?P<related>\w+Factory)(?:\(\)|\.create\(\))?)$"), _FACTORY),
        "`{related}` needs a `SubFactory`",
        "{place} is evaluated once, when `{factory}` is defined, so it does not make a related object for each new "
        "one.",
        "Write `factory.SubFactory({related})`.", write="factory.SubFactory({related})"),
    Meaning("lazy_function_takes_nothing", r"<lambda>\(\) missing 1 required positional argument",
        (At(PY, r"\b(?P<at>LazyFunction)\(lambda \w"),),
        "`LazyFunction` passes no argument",
        "The lambda at {place} takes the object, which only `LazyAttribute` passes.", "Write `LazyAttribute`.",
        write="LazyAttribute"),
    Meaning("objects_not_saved", r"unsaved related object|needs to have a (?:primary key|value)|must be saved"
        r"|DoesNotExist|AssertionError: 0 != |assert 0 == ",
        (At(PY, r"^class (?P<factory>\w+)\((?P<at>(?:factory\.)?Factory)\)"),
         Given(SAME_CLASS, r"\bmodel = (?:\w+\.)?(?P<model>\w+)", "meta"),
         Given(PY, r"^class {model}\(.*models\.Model", note="is a Django model"),
         Given(REACHED, r"(?<!class )\b{factory}[(.]", "use")),
        "`{factory}` does not save its objects",
        "A plain `Factory`, as at {place}, only builds a `{model}`, and never writes it to the database.",
        "Inherit from `factory.django.DjangoModelFactory`.", write="factory.django.DjangoModelFactory"),
)  # fmt: skip
