"""django-filter."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning
from tracewhy.knowledge.python_patterns import FUNCTIONS, HANDLER, PY, without

LANGUAGE = "python"
PACKAGES = ("django_filters",)

_BOUND = r"(?:(?:%s)_\w+|\w+_(?:%s))"
_FILTER = r" = (?:\w+\.)*\w+Filter\("
MEANINGS = (
    Meaning("field_name_missing", r"Cannot resolve keyword '(?P<name>\w+)' into field",
        (At(PY, r"^ {4}(?P<at>{name})" + _FILTER + without("field_name|method")),),
        "the filter `{name}` names no field of the model",
        "Without `field_name`, the filter at {place} queries a field with its own name, and the model has no `{name}`.",
        "Pass the model's field as `field_name=`."),
    Meaning("lower_bound_not_applied", FAILED_CHECK,
        (At(PY, r"^ {4}(?P<at>(?P<name>" + _BOUND % ("min|from", "min|from|after|since|gte") + "))" + _FILTER
            + without(r"method|exclude|gte?\b")),
         Given(FUNCTIONS, r"[\"'?&]{name}\b", "request")),
        "`{name}` is not a lower bound",
        "{request} filters by `{name}`, but the filter at {place} does not compare with `gte`. Its `lookup_expr` is "
        "`exact` unless it is set.",
        'Pass `lookup_expr="gte"`.'),
    Meaning("upper_bound_not_applied", FAILED_CHECK,
        (At(PY, r"^ {4}(?P<at>(?P<name>" + _BOUND % ("max", "max|to|before|until|lte")
            + r")) = (?:\w+\.)*(?:Number|\w*Date\w*)Filter\(" + without(r"method|exclude|lte?\b")),
         Given(FUNCTIONS, r"[\"'?&]{name}\b", "request")),
        "`{name}` is not an upper bound",
        "{request} filters by `{name}`, but the filter at {place} does not compare with `lte`. Its `lookup_expr` is "
        "`exact` unless it is set.",
        'Pass `lookup_expr="lte"`.'),
    Meaning("option_renamed", FAILED_CHECK,
        (At(HANDLER, r"^ {4}(?P<at>filter_(?P<option>fields|class)) = "),),
        "`filter_{option}` is now `filterset_{option}`",
        "django-filter no longer reads `filter_{option}`, so the view at {place} filters nothing.",
        "Write `filterset_{option}`.", write="filterset_{option}"),
)  # fmt: skip
