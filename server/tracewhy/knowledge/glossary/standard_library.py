"""Errors of Python's standard library: dates, numbers, files, regular expressions and the rest."""

GLOSSES = {
    r"can't (?:compare|subtract) offset-naive and offset-aware":
        "One value has a time zone and the other has none, as `datetime.now()` and `utcnow()` do not. Use "
        "`datetime.now(timezone.utc)`, and attach the zone to stored values with `replace(tzinfo=...)`.",
    r"can't compare datetime\.datetime to datetime\.date":
        "A moment and a calendar day have no order between them. Take `.date()` of the `datetime`, or make the day "
        "into one with `datetime.combine`.",
    r"unconverted data remains":
        "The format matched the start of the text, but has to cover all of it. Add the missing parts, such as the "
        "time, `.%f` or `%z`, or use `fromisoformat` for ISO text.",
    r"time data '.{0,80}' does not match format":
        "`strptime` needs the text to follow the format exactly, separators and order included. `%Y` is a four-digit "
        "year and `%y` two; `%m` is the month and `%M` the minute.",
    r"Invalid isoformat string":
        "`fromisoformat` reads only ISO forms such as `2024-05-31T10:00`, and a final `Z` only from Python 3.11 on. "
        "Any other layout needs `strptime` with its format.",
    r"module 'datetime' has no attribute '(?P<name>now|utcnow|today|strptime|fromisoformat|fromtimestamp|combine)'":
        "`datetime` is the module here, and `{name}` belongs to the class of the same name inside it. Use `from "
        "datetime import datetime`.",
    r"type object 'datetime\.datetime' has no attribute '(?P<name>timedelta|datetime|timezone|UTC)'":
        "`datetime` is the class here, and `{name}` belongs to the module of the same name. Use `from datetime import "
        "{name}`, and drop the prefix.",
    r"(?:day is out of range for month|day \d+ must be in range)":
        "That month has no such day, which usually comes of changing a date's day, month or year by hand. Add a "
        "`timedelta` for days, or dateutil's `relativedelta` for months.",
    r"year (?:\d{5} is out of range|must be in 1\.\.9999, not \d{5}\b)":
        "A year this large usually comes from a timestamp in milliseconds, where Python expects seconds. Divide it by "
        "1000.",
    r"for [-+]=?: 'datetime\.date(?:time)?' and '(?:int|float)'":
        "A bare number has no unit, so it cannot move a date. Use a `timedelta`, such as `timedelta(days=n)`.",
    r"for [-+]=?: 'datetime\.time' and":
        "A time of day supports no arithmetic, since it has no date to roll over into. Join it to one with "
        "`datetime.combine` first.",
    r"'datetime\.timedelta' object has no attribute '(?:hours?|minutes?)'":
        "A `timedelta` keeps only days, seconds and microseconds. Divide `total_seconds()` by 3600 for hours, or by "
        "60 for minutes.",
    r"strptime\(\) argument 1 must be str, not (?:datetime|Timestamp)":
        "The value is a date already, and `strptime` only parses text. Use it as it is, or call `strftime` to turn it "
        "into text.",
    r"No time zone found with key":
        "`ZoneInfo` takes IANA names such as `Europe/Paris`. If the name is one, the system has no time zone "
        "database, as on Windows and slim images: install `tzdata`.",
    r"for [-+*/]=?: '(?:decimal\.Decimal' and 'float|float' and 'decimal\.Decimal)'":
        "`Decimal` refuses arithmetic with floats, which would bring their rounding errors in. Write constants as "
        '`Decimal("0.2")`, and convert others with `Decimal(str(x))`.',
    r"decimal\.ConversionSyntax":
        "`Decimal` was given text that is not a plain number, such as an empty string or one with a comma or a "
        "currency sign. Clean the text before converting it.",
    r"ValueError: math domain error":
        "A `math` function got a value for which it is undefined, usually `sqrt` of a negative number or `log` of "
        "zero or less. Rounding can push a value just over the edge, so clamp it if so.",
    r"Sample larger than population":
        "`random.sample` never picks an item twice, so the count has to lie between 0 and the number of items. Cap it "
        "with `min(k, len(items))`, or allow repeats with `random.choices`.",
    r"cannot use a string pattern on a bytes-like object":
        "The pattern is text and the data is bytes, as from a subprocess, a socket or a binary file. Call `.decode()` "
        'on the data, or write the pattern as `rb"..."`.',
    r"(?:nothing to repeat|unterminated subpattern|unterminated character set) at position":
        "In a regular expression `*`, `+`, `?`, `(` and `[` are operators, and one stands where it cannot work. Put a "
        "backslash before a literal one, and pass inserted text through `re.escape`.",
    r"bad escape \\\w at position":
        "`re` rejects a backslash before a letter that it gives no meaning, in the replacement as well as in the "
        "pattern. Use `re.escape` for literal text in a pattern, and a function as a literal replacement.",
    r"look-behind requires fixed-width pattern":
        "`re` can look back only by a known number of characters, which rules out `*`, `+` and alternatives of "
        "different lengths. Match the prefix normally, and capture what follows in a group.",
    r"No such file or directory: '~":
        "Only a shell expands `~`; to Python it is a folder of that name. Use `Path(...).expanduser()`.",
    r"FileNotFoundError: \[Errno 2\] No such file or directory: '[\w.-]+/":
        "This relative path is looked up from the folder where the program was started, not from the source file; "
        "`Path(__file__).parent` anchors it. Writing a file does not create its folders.",
    r"expected str, bytes or os\.PathLike object, not NoneType":
        "A path is `None`, usually from an environment variable or an option that was not set. Give it a default, or "
        "require it where it is read.",
    r"I/O operation on closed file":
        "The file is used after it was closed, usually by the end of its `with` block. Readers and generators read "
        "lazily, so consume them inside the block.",
    r"UnsupportedOperation: not writable":
        'The file was opened for reading, which is what `open` does by default. Pass `"w"` to replace its contents, '
        'or `"a"` to add to them.',
    r"\] Directory not empty":
        "`rmdir` removes only an empty folder, and a rename cannot replace a full one. `shutil.rmtree` deletes a "
        "folder with everything in it.",
    r"\] Too many open files":
        "The process has reached its limit of open files, and sockets count too. Usually they are opened in a loop "
        "and never closed: use `with`, and share one client.",
    r"is not in the subpath of":
        "`relative_to` only strips a matching prefix, without looking at the disk. Call `.resolve()` on both paths "
        "first, or use `os.path.relpath`, which can add `..`.",
    r"(?:Strings|Unicode-objects) must be encoded before hashing":
        "Hashes are computed over bytes, not text. Pass `text.encode()`.",
    r"returned non-zero exit status 127":
        "Status 127 is how a shell says that it could not find a command. Check that the program is installed and on "
        "the `PATH` that this process has.",
    r"returned non-zero exit status \d":
        "The other program ran and reported failure; the reason is in its own output, not in this trace. If that was "
        "captured, read the exception's `stderr`.",
    r"'%' must be followed by '%' or '\('":
        "`configparser` takes `%` as the start of a reference to another setting. Double it as `%%`, or create the "
        "parser with `interpolation=None`.",
    r"NoSectionError: No section":
        "`ConfigParser.read` silently skips a file that it cannot open, so this often means that the path was wrong. "
        "It returns the files it did read; section names are case-sensitive.",
    r"Unknown level: '(?P<name>debug|info|warning|error|critical)'":
        'The names of logging levels are upper case. Use `"{name:upper}"`, or call `.upper()` on the setting.',
    r"mutable default <class '[\w.]+'> for field (?P<name>\w+)":
        "One default object would be shared by every instance of the dataclass. Declare `{name}` with "
        "`field(default_factory=...)`, which makes a new one each time.",
    r"non-default argument '(?P<name>\w+)' follows default argument":
        "A dataclass's fields become parameters in order, inherited ones first, so `{name}` cannot be required after "
        "an optional one. Move it up, or use `@dataclass(kw_only=True)`.",
    r"FrozenInstanceError":
        "The class is frozen, so its instances cannot be changed. Make a changed copy with `dataclasses.replace`, or "
        "`attrs.evolve` for an attrs class.",
}  # fmt: skip
