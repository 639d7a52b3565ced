"""How validators word what is wrong with a field, whichever library they belong to."""

# The field's name, and the quotes, brackets and small words that can stand between it and the complaint.
FIELD = r"""(?P<name>\b(?!(?i:field|value|this)\b)[A-Za-z_]\w+)[\\"'`:\[{( ]+(?:(?:This )?(?i:field|value) )?"""

# The complaint, what it means for the field, and the remedy.
COMPLAINTS = (
    (r"(?i:(?:may|must|can) ?not be (?:null|none)|null value not allowed|is not nullable)",
     "{} does not accept null", "If {} may have no value, allow null in this declaration; otherwise supply one."),
    (r"(?i:(?:is not allowed to|(?:may|must|can) ?not) be (?:empty|blank)|empty values not allowed)",
     "{} does not accept empty text", "If {} may be left empty, allow that in this declaration; otherwise fill it in."),
    (r"(?i:is (?:a )?required|missing data for required|required field)",
     "{} is required", "If {} may be left out, make it optional or give it a default; otherwise supply it."),
    (r"(?i:(?:must be (?:an?|of type)|not a valid|is not of type) `?\w+)",
     "{} is given another type than it declares", "Convert the value of {} first, or declare the type that it has."),
    (r"(?i:(?:length )?must be (?:less|greater|at least|at most|one of|between|shorter|longer)[\w \[\],]{0,40})",
     "{} is given a value outside its limits", "Widen the limits of {} if the value is sound; otherwise correct it."),
)  # fmt: skip
