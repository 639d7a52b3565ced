"""Uses of Python's standard library that raise nothing, and are nearly never what was meant."""

from tracewhy.knowledge.meanings import FAILED_CHECK, At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import ARGS, FUNCTIONS, PY, REACHED, SAME_FILE, SAME_FUNCTION, Q

PACKAGES = ()
MEANINGS = (
    Meaning("date_format_mixes_month_and_minute", FAILED_CHECK,
        (At(REACHED, r"%[Yyd][-/.](?P<at>%M)[-/.]%[dYy]"),),
        "`%M` is the minute", "The date format at {place} has `%M` where the month belongs.", "Write `%m`.",
        write="%m"),
    Meaning("seconds_without_days", FAILED_CHECK,
        (At(REACHED, r"\([\w.()]+ - [\w.()]+\)\.(?P<at>seconds)\b"), Unless(SAME_FUNCTION, r"\.days\b")),
        "`.seconds` leaves out the days",
        "`.seconds` at {place} is only the part of the duration that is less than a day.", "Write `total_seconds()`.",
        write="total_seconds()"),
    Meaning("strip_takes_characters", FAILED_CHECK,
        (At(REACHED, rf"\.(?P<at>(?P<call>[lr]?strip))\({Q}(?P<text>\.[a-z]{{2,}}|[A-Za-z]{{3,12}}(?:[ _.:-]"
            rf"|://)){Q}\)"),),
        "`{call}` removes characters, not a word",
        "`{call}` at {place} goes on removing any of the characters in `{text}`, so it can take part of the rest too.",
        "Use `removeprefix` or `removesuffix`."),
    Meaning("flags_taken_for_count", FAILED_CHECK,
        (At(REACHED, r"\bre\.sub\((?:[^,\n]+,){3} *(?P<at>(?P<flag>re\.[A-Z]+))\)"),),
        "`{flag}` is taken as the count", "The fourth argument of `re.sub` at {place} is the number of replacements.",
        "Write `flags={flag}`.", write="flags={flag}"),
    Meaning("groups_of_unsorted", FAILED_CHECK,
        (At(REACHED, r"(?:(?<![\w.])|itertools\.)(?P<at>groupby)\(\s*(?P<value>[\w.]+)\s*,"),
         Unless(REACHED, r"\bsorted\(" + ARGS + r"key=|\.sort\(|(?i:order.by)"),
         Given(SAME_FUNCTION, r"\{[^{}]*: .*\bfor\b.*groupby\(|^ +\w+\[\w+\] = ", "use")),
        "`groupby` is given unsorted items",
        "`groupby` at {place} starts a new group whenever the key changes, and nothing sorts `{value}` by it, so a "
        "later group replaces an earlier one.",
        "Sort `{value}` by the same key first."),
    Meaning("suffix_without_dot", FAILED_CHECK,
        (At(REACHED, rf"\.suffix(?:\.lower\(\))? (?:[=!]= |(?:not )?in [\[({{]){Q}(?P<at>(?P<name>[a-z]\w*)){Q}"),
         Given(SAME_FILE, r"\bpathlib\b")),
        "a path's suffix starts with a dot", "{place} compares `suffix` with `{name}`, which it never equals.",
        "Write `.{name}`.", write=".{name}"),
    Meaning("text_as_boolean", FAILED_CHECK,
        (At(PY, rf"\badd_argument\(\s*{Q}-*(?P<name>[\w-]+){Q}{ARGS}(?P<at>type=bool)\b"),
         Given(FUNCTIONS, r"-{name}\b.*(?:[Ff]alse|\bno\b|\b0\b)", "use")),
        "`type=bool` makes any text true",
        "{place} calls `bool` on the option's text, so the value given at {use} becomes True.",
        'Use `action="store_true"` or `argparse.BooleanOptionalAction`.'),
)  # fmt: skip
