"""Errors of databases and of the libraries that talk to them."""

GLOSSES = {
    r"SQLite (?P<type>DateTime|Date|Time) type only accepts Python":
        "A `{type}` column was given a value that is not a `{type:lower}` object. Text has to be parsed first, with "
        "`{type:lower}.fromisoformat`.",
}  # fmt: skip
