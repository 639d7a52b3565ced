"""Errors of the Python language and of its built-in types."""

GLOSSES = {
    r"'str' object has no attribute '(?P<name>mkdir|exists|(?:read|write)_(?:text|bytes)|is_file|is_dir|"
    r"iterdir|r?glob|with_suffix|joinpath|unlink)'":
        "`{name}` is a method of `pathlib.Path`, and this value is plain text, as paths from arguments, settings and "
        "`os.path` are. Wrap it in `Path(...)` where it comes in.",
    r"'(?:Posix|Windows)Path' object has no attribute '(?P<name>endswith|startswith|split|lower|r?strip)'":
        "A `Path` is not a string, so it has no `{name}`. Use its own `.name`, `.suffix` and `.parts`, or convert it "
        "with `str(path)`.",
    r"'str' object has no attribute '(?P<name>strftime|isoformat|year|month|weekday|tzinfo|utcoffset|astimezone)'":
        "`{name}` belongs to dates, and this value is still text, as dates from JSON, CSV and forms are. Parse it "
        "first, with `datetime.fromisoformat` or `datetime.strptime`.",
    r"'str' object has no attribute '(?:items|keys|values|get)'":
        "A string stands where a dict is expected. Usually it is JSON that still needs `json.loads`, or a key from a "
        "loop over a dict, which yields only keys unless it uses `.items()`.",
    r"'str' object has no attribute '(?:read|write|readlines?|seek)'":
        "A string stands where an open file is expected. Open a file name with `open` first; for contents, use "
        "`io.StringIO` or the function's text variant, such as `json.loads`.",
    r"'str' object has no attribute 'decode'":
        "The value is text already: only `bytes` are decoded. Drop the `.decode()`, which is usually left over from a "
        "version of Python or of a library that returned bytes.",
    r"'bytes' object has no attribute 'encode'":
        "The value has been encoded already: `encode` turns text into bytes. Use it as it is, or call `.decode()` if "
        "text is what is needed.",
    r"'list' object has no attribute '(?:items|keys|values|get)'":
        "A list stands where a dict is expected, usually because the data is a list of records and not one record. "
        "Loop over it or pick an element first.",
    r"'list' object has no attribute '(?P<name>split|strip|lower|upper|replace|startswith|endswith)'":
        "`{name}` works on one string, and this is a whole list, such as `split` and `readlines` return. Apply it to "
        "each element, in a loop or a comprehension.",
    r"'list' object has no attribute 'join'":
        'In Python `join` is a method of the separator, not of the list: write `", ".join(items)`.',
    r"'dict' object has no attribute 'append'":
        "A dict has no end to append to: entries are set by key, as `d[key] = value`. If a list was meant, it has to "
        "start as `[]`, not `{}`.",
    r"'dict' object has no attribute '(?:iter(?:items|keys|values)|has_key)'":
        "This method existed only in Python 2. Use `items()`, `keys()` and `values()`, and `key in d` for `has_key`.",
    r"'dict' object has no attribute '(?:status_code|headers)'":
        "A plain dict stands where an HTTP request or response object is expected. Usually a view returned its data "
        "without wrapping it, as in `JsonResponse(data)`, or the body was taken for the response.",
    r"'dict' object has no attribute '(?P<name>[a-z]\w*)'":
        'The value is a plain dict, whose entries are not attributes. If `{name}` is a key, read it as `["{name}"]`; '
        "otherwise the expected object has to be built from the dict first.",
    r"'tuple' object (?:has no attribute '(?:append|extend|sort|remove|pop)'|does not support item assignment)":
        "A tuple cannot be changed once it is made. Convert it with `list(...)` or build a new one; a stray comma "
        "after a value also makes a tuple.",
    r"'tuple' object has no attribute '[a-z]":
        "The value is a plain tuple, which has no named fields. Usually a function returned several values that were "
        "not unpacked (`a, b = ...`), or a trailing comma wrapped the value.",
    r"'float' object has no attribute '(?:lower|upper|strip|split|replace|startswith)'":
        "A number stands where text is expected. In data from pandas it is usually an empty cell, which is the float "
        '`NaN`: use `fillna("")` first, or the `.str` methods, which skip it.',
    r"'NoneType' object has no attribute '(?:group|groups|groupdict)'":
        "Usually a regular expression did not match, so `re.match` or `re.search` returned `None`. Test the result "
        "before using it; `re.match` looks only at the start of the text.",
    r"'dict_(?P<name>keys|values|items)' object is not subscriptable":
        "`.{name}()` returns a view of the dict, which has no positions. Use `list(d.{name}())` to index it, or "
        "`next(iter(...))` for the first.",
    r"(?:'(?:map|filter|zip|generator)' object is not subscriptable|object of type '(?:map|filter|zip|"
    r"generator)' has no len)":
        "This is a lazy iterator: it makes its items one at a time, so it has neither length nor positions. Collect "
        "it with `list(...)` first.",
    r"'set' object is not subscriptable":
        "A set has no order and no keys, so it cannot be indexed; `sorted(...)` gives a list. Braces without colons, "
        'as in `{"a", 1}`, make a set and not a dict.',
    r"'(?:function|method|builtin_function_or_method)' object is not subscriptable":
        "Square brackets were applied to a function itself. Either the call is missing, as in `f()[0]`, or the "
        "brackets should be parentheses, as in `d.get(key)`.",
    r"'(?:function|method|builtin_function_or_method)' object is not iterable":
        "The loop runs over a function, not over its result: the `()` is missing. In a Jinja template `x.items` finds "
        "the dict's method before a key of that name, so write `x[\"items\"]`.",
    r"'(?P<type>list|dict)' object is not callable":
        "Parentheses were put after a `{type}`, whose items are read with `[...]`. If the call is `{type}(...)` "
        "itself, a variable named `{type}` is hiding the built-in.",
    r"'(?P<type>str|int|float|bool)' object is not callable":
        "A plain `{type}` value is called like a function. Usually it is a property or attribute that takes no `()`, "
        "or a variable that has taken over the name of a function.",
    r"'module' object is not callable":
        "The name refers to a module, not to the function or class inside it, which often has the same name. Import "
        "that with `from module import name`.",
    r"'(?:int|float)' object is not iterable":
        "A single number stands where a collection is expected. To repeat something, loop over `range(n)`; to pass "
        "one item, wrap it as `[n]`.",
    r"string indices must be integers":
        "A string is indexed as if it were a dict. Usually it is JSON that still needs `json.loads`, or a key from a "
        "loop over a dict, which yields only keys unless it uses `.items()`.",
    r"byte indices must be integers or slices, not str":
        "Raw bytes, such as the body of a request or response, are indexed as if they were a dict. Parse them first, "
        "with `json.loads` for JSON.",
    r"list indices must be integers or slices, not str":
        "A list is indexed as if it were a dict, usually because the data is a list of records and not one record. "
        "Loop over it or pick an element first; a position held as text needs `int(...)`.",
    r"tuple indices must be integers or slices, not str":
        "A tuple has only positions, and is read here by name. Database rows are the usual case: set `row_factory = "
        "sqlite3.Row`, or use `.mappings()` on a SQLAlchemy result.",
    r"indices must be integers or slices, not float":
        "A position has to be an `int`, and `/` gives a float even when the division is exact. Divide with `//`, or "
        "convert with `int(...)`.",
    r"list indices must be integers or slices, not tuple":
        "A list takes one index at a time: `rows[i][j]`, since `rows[i, j]` works only on NumPy arrays. A comma "
        "missing between two nested lists has the same effect.",
    r"'float' object cannot be interpreted as an integer":
        "A count or size has to be an `int`, and even `2.0` is refused. `/` always gives a float: divide with `//`, "
        "or convert with `round(...)`.",
    r"'str' object does not support item assignment":
        "Strings cannot be changed in place: build a new one with slices or `replace`. If a dict was expected here, "
        "the value is still unparsed text.",
    r"unhashable type: '(?P<type>list|dict|set)'":
        "A `{type}` can change, so it cannot be a dict key, a member of a set or an argument of a cached function. "
        "Use something fixed in its place: a `tuple`, a `frozenset` or an id.",
    r'can only concatenate str \(not "(?:int|float)"\) to str':
        "`+` does not convert between text and numbers. To build text, use an f-string; to add, convert the text with "
        "`int(...)` or `float(...)` first.",
    r'can only concatenate list \(not "\w+"\) to list':
        "`+` joins a list only to another list. Add one item with `append(item)` or `+ [item]`, and another "
        "collection with `extend`.",
    r"can't multiply sequence by non-int":
        "One side of `*` is a string or a list, for which `*` means repetition. Usually it is a number still held as "
        "text, which needs `float(...)`; to scale a list, multiply each of its items.",
    r"(?:not supported between instances of|unsupported operand type\(s\) for [-+/]=?:) '(?:str' and '(?:int|"
    r"float)|(?:int|float)' and 'str)'":
        "One side is text, which Python never treats as a number. Values from input, files, forms and the environment "
        "arrive as text: convert them with `int(...)` or `float(...)` where they come in.",
    r"'[<>]' not supported between instances of 'dict' and 'dict'":
        "Dicts have no order, so sorting needs `key=` to say which entry to compare. In a heap or a list of tuples, "
        "this appears only when the earlier items tie.",
    r"cannot unpack non-iterable NoneType object":
        "The right side of `a, b = ...` is `None`. Usually a function reached its end without a `return` on this "
        "path, or a lookup found nothing.",
    r"too many values to unpack":
        "The value has more items than there are names to take them. Collect the rest with `*rest` or limit `split` "
        "with `maxsplit`; a loop over a dict's pairs needs `.items()`.",
    r"invalid literal for int\(\) with base 10: '-?\d+\.\d+'":
        '`int` does not parse text with a decimal point, even `"1.0"`. Use `float(text)`, and round that if a whole '
        "number is needed.",
    r"(?:invalid literal for int\(\) with base 10|could not convert string to float): ''$":
        "The text is empty, as a blank line, cell or form field is, and empty text does not count as zero. Skip it or "
        "give it a default before converting.",
    r"could not convert string to float: '-?\d+(?:\.\d+)?,\d":
        "`float` accepts no commas, whether they group thousands or mark decimals. Remove or replace them first; "
        "`pandas.read_csv` has `thousands=` and `decimal=` for this.",
    r"cannot convert float NaN to integer":
        "`NaN` marks a missing or undefined number, and no integer stands for it. Test with `math.isnan`, or fill or "
        "drop the missing values, before converting.",
    r"(?P<name>max|min)\(\) (?:arg is an empty sequence|iterable argument is empty)":
        "`{name}` has no answer for an empty collection, such as a filter that matched nothing. Pass `default=` to "
        "say what it should give then.",
    r"(?:dictionary|Set) changed size during iteration":
        "Entries were added or removed while a loop was running over the same collection. Loop over a copy, "
        "`list(...)`, or build a new collection.",
    r"generator raised StopIteration":
        "Inside a generator, `StopIteration` becomes an error and does not end it; usually `next()` met an exhausted "
        "iterator. Give `next` a default, or end the generator with `return`.",
    r"UnboundLocalError: .{0,20}local variable '(?P<name>\w+)'":
        "Assigning to `{name}` anywhere in a function makes it local throughout, and on this path it is read while it "
        "has no value. Set it on every path, or declare it `global` or `nonlocal` if the outer one is meant.",
    r"maximum recursion depth exceeded":
        "Calls nested past Python's limit, usually because a function reaches itself with no case that stops it, as a "
        "property that reads its own name does. The frames that repeat in the trace are the loop.",
    r"Can't instantiate abstract class (?P<name>\w+)":
        "`{name}` still has methods marked `@abstractmethod`. Define each in the subclass under exactly the same "
        "name, or create a subclass that does.",
    r"property '(?P<name>\w+)' of '[\w.]+' object has no setter":
        "`{name}` is a read-only `@property`. Assign to the attribute that it is computed from, or add a method under "
        "`@{name}.setter`.",
    r"missing 1 required positional argument: 'self'":
        "A method was called on the class and not on an instance. Usually the `()` that creates the instance is "
        "missing.",
    r"\w\.(?P<name>\w+)\(\) takes 0 positional arguments but 1 was given":
        "`{name}` is defined without parameters, and a method is always passed its instance. If it is one, add `self` "
        "to its definition or mark it `@staticmethod`.",
    r"\(\) got multiple values for argument '(?P<name>\w+)'":
        "A positional argument has already filled `{name}`, and it is passed by keyword too. Usually the arguments "
        "are one place off from the definition, as when a method lacks `self`.",
    r"TypeError: (?P<name>[A-Z]\w*)\(\) takes no arguments":
        "`{name}` has no `__init__` to receive the arguments. Check its spelling, with two underscores on each side, "
        "or add `@dataclass` if the class only lists fields.",
    r"Cannot create a consistent method resolution":
        "The base classes are in an order that contradicts their own inheritance. List each subclass or mixin before "
        "the class it derives from, or drop the redundant base.",
    r"metaclass conflict:":
        "Two base classes have unrelated metaclasses, as an `ABC` and an ORM model may. Drop one base, or define a "
        "metaclass that inherits from both and pass it as `metaclass=`.",
    r"module(?:\.__init__)?\(\) takes at most 2 arguments":
        "A class inherits from a module, not from the class inside it. Import the class itself, with `from module "
        "import Name`.",
    r"argument 2 cannot be a parameterized generic":
        "The item types in `list[int]` and the like are not checked at run time. Test against the bare type, `list`, "
        "and check the items separately.",
    r"unsupported operand type\(s\) for \|: '(?:str|type)' and '(?:NoneType|type)'":
        "In an annotation, `X | Y` is evaluated like any expression: it needs Python 3.10, and neither side may be a "
        "quoted name. Quote the whole annotation, or use `Optional` or `Union`.",
    r"exceptions must derive from BaseException":
        "`raise` was given something that is not an exception, such as a string or `None`. Wrap a message, as in "
        '`ValueError("...")`, and let error classes inherit from `Exception`.',
    r"catching classes that do not inherit from BaseException":
        "An `except` clause names something other than an exception class or a tuple of them, such as a list, a "
        "module or a mock. It is checked only when an error reaches it, so that error is the earlier problem.",
    r"cannot import name '(?P<name>\w+)' from partially initialized module":
        "Modules import each other, and this one has not yet run as far as `{name}`. Move what they share to a third "
        "module, or import it inside the function that uses it.",
    r"partially initialized module '(?P<name>[\w.]+)'.{0,200}? has no attribute":
        "`{name}` is used while it is still being imported. Either modules import each other, or a file of the "
        "project has the name of a library and is imported in its place.",
    r"cannot import name '(?P<name>(?:Mutable)?(?:Mapping|Sequence|Set)|Iterable|Callable)' from 'collections'":
        "Since Python 3.10 `{name}` exists only in `collections.abc`. Import it from there, or upgrade the package "
        "that has this import.",
    r"No module named '[\w.]+'; '(?P<name>[\w.]+)' is not a package":
        "`{name}` resolved to a single file, which cannot have submodules. Usually a file named `{name:last}.py` "
        "comes earlier on the path and hides the package: rename it.",
    r"attempted relative import with no known parent package":
        "The file was run as a script or imported as a top-level module, so it has no package for `.` to refer to. "
        "Run it as `python -m package.module` from the folder above the package.",
    r"attempted relative import beyond top-level package":
        "The dots climb the module's dotted name, not the folders on disk, and there are more of them than it has "
        "parents. Use an absolute import, or start from the folder above the outermost package.",
    r"a bytes-like object is required, not 'str'":
        "Text was given to something that works on bytes, such as a binary file, a socket or a method of `bytes`. Use "
        "`.encode()` on the text, or `.decode()` the bytes and work in text.",
    r"write\(\) argument must be str, not bytes":
        'The file is open in text mode and is given binary data. Open it with `"wb"`.',
    r"Unknown format code '[fdeg%]' for object of type 'str'":
        "A number format is applied to text, even if the text holds digits. Convert it with `float(...)` or "
        "`int(...)` before formatting.",
    r"unsupported format string passed to NoneType":
        "The value to format is `None`, which accepts no format such as `:.2f` or `:>10`. Handle the missing value "
        "before formatting.",
    r"sequence item \d+: expected str instance":
        '`join` accepts only strings and converts nothing. Convert the items first, as in `", ".join(map(str, '
        "items))`.",
    r"not all arguments converted during string formatting":
        "`%` got more values than the text has `%s` placeholders; `{}` and `?` do not count. Logging calls and many "
        "database drivers format this way, and so does `%` on a number still held as text.",
    r"Replacement index \d+ out of range":
        "The text has more `{}` fields than `format` got arguments. A list counts as one unless it is spread with "
        "`*`, and literal braces are written `{{` and `}}`.",
    r"'unicodeescape' codec can't decode bytes":
        "A backslash in a string literal starts an escape, as the `\\U` of a Windows path does. Write a raw string, "
        '`r"..."`, or use forward slashes.',
    r"invalid non-printable character U\+(?:00A0|200B|FEFF)":
        "The line holds an invisible character, usually pasted from a web page or a document. Delete the blank at the "
        "marked place and type it again.",
}  # fmt: skip
