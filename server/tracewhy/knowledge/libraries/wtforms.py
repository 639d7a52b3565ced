"""WTForms."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import (
    ARGS,
    FUNCTIONS,
    PY,
    REACHED,
    SAME_CLASS,
    SAME_FILE,
    Q,
    got_instead,
    without,
)

LANGUAGE = "python"
PACKAGES = ("wtforms", "flask_wtf")

_FIELD = r"^[ \t]+(?P<at>(?P<field>\w+)) = (?:\w+\.)?"
_REFUSED = got_instead("(?:200|400|422)", "(?:30[23]|20[01])") + r"|^AssertionError|assert False"
MEANINGS = (
    Meaning("choice_stays_text", r"KeyError: '\d+'|TypeError: .*\bstr\b|Not a valid choice|assert '\d+' == \d|"
        + got_instead("200", "30[23]"),
        (At(PY, _FIELD + r"(?P<kind>Select\w*Field|RadioField)\(" + without("coerce")),
         Given(SAME_FILE, r"\b{field} = \S*{kind}\(" + ARGS + r"choices=\[\s*\(\d|\A(?![\s\S]*\b{field} = \S*{kind}\("
            + ARGS + rf"choices=\[\s*\(?{Q})", "declared"),
         Given(REACHED, r"\.{field}\.data\b", "use"), Unless(REACHED, r"\bint\(\w+\.{field}\.data"),
         Given(PY, r"\b{field} = \S*{kind}\(" + ARGS
            + r"choices=\[\s*\(\d|\.{field}\.choices = .*\(\w+\.id,|\b{field}(?:: Mapped\[int| = .*Integer)",
            note="has numbers for it")),
        "`{field}` gives its choice as text",
        "The `{kind}` at {place} has no `coerce`, so `{field}.data` at {use} is a string, though {other} uses numbers "
        "for it.",
        "Pass `coerce=int`.", is_settled=False),
    Meaning("validator_not_called", r"is not a valid validator because it is a class",
        (At(PY, r"\bvalidators=\[(?:[^\]\n]*, )?(?P<at>(?P<validator>(?:\w+\.)?[A-Z]\w+))\s*[,\]]"),),
        "`{validator}` is not called",
        "A field takes instances of validators, and {place} lists the class `{validator}` itself.",
        "Write `{validator}()`.", write="{validator}()"),
    Meaning("choices_not_set", r"TypeError: Choices cannot be None",
        (At(PY, _FIELD + r"(?:Select\w*|Radio)Field\(" + without("choices")),
         Unless(REACHED, r"\.{field}\.choices = [\s\S]*\.validate")),
        "`{field}` has no choices",
        "{place} declares `{field}` without `choices`, and nothing sets them before the form is validated.",
        "Set `form.{field}.choices` before validating, on a POST too."),
    Meaning("zero_counts_as_missing", _REFUSED,
        (Given(FUNCTIONS, rf"{Q}(?P<field>\w+){Q}: {Q}?0{Q}?\s*[,}}]", "sent", "sends 0"),
         At(PY, r"^[ \t]+{field} = (?:\w+\.)?(?:Integer|Float|Decimal)Field\(" + ARGS + r"\b(?P<at>DataRequired)\(")),
        "`DataRequired` refuses 0",
        "{sent} sends 0 for `{field}`, and `DataRequired` at {place} takes any false value for a missing one.",
        "Use `InputRequired`."),
    Meaning("inline_validator_misnamed", FAILED_CHECK,
        (At(PY, r"^ {4}def (?P<at>validate_(?!on_submit)(?P<name>\w+))\(self, \w+\)"),
         Given(SAME_CLASS, r"\Aclass \w+\((?:\w+\.)?(?:Flask)?Form\)", "form"),
         Unless(SAME_CLASS, r"^ +{name} = |[.\[ ]validate_{name}\b(?!\(self)")),
        "`validate_{name}` is never run",
        "WTForms runs `validate_<field>` for each of its fields, and the form at {form} has no field `{name}`.",
        "Name the method after the field that it checks."),
)  # fmt: skip
