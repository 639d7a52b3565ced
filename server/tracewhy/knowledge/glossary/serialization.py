"""Errors in reading and writing JSON, YAML, XML, spreadsheets, images and encoded text from Python."""

GLOSSES = {
    r"Object of type (?:date|datetime|time|Timestamp) is not JSON":
        "JSON has no type for dates and times. Convert the value with `.isoformat()`, or pass `default=str` to "
        '`json.dumps`; a Pydantic model has `model_dump(mode="json")`.',
    r"Object of type Decimal is not JSON":
        "`json` does not choose between a number and text for a `Decimal`. Convert it with `str(...)` to keep every "
        "digit, or with `float(...)` if rounding is acceptable.",
    r"Object of type (?P<type>UUID|ObjectId|PosixPath|WindowsPath) is not JSON":
        "JSON has no `{type}` type, so the value has to travel as text. Convert it with `str(...)`, or pass "
        "`default=str` to `json.dumps`.",
    r"Object of type (?P<type>set|frozenset|dict_keys|dict_values|generator|map) is not JSON":
        "`json` writes only lists and tuples as arrays, not a `{type}`. Convert it with `list(...)` or `sorted(...)`.",
    r"Object of type bytes is not JSON":
        "JSON holds text, not bytes. Use `.decode()` if they are text, and `base64.b64encode(data).decode()` if they "
        "are binary.",
    r"Object of type (?:u?int\d+|float(?:16|32)|bool_?|ndarray) is not JSON":
        "This is a NumPy value, which `json` does not take for a built-in one. `.tolist()` converts both arrays and "
        "single numbers.",
    r"Object of type (?:DataFrame|Series) is not JSON":
        '`json` knows nothing of tables. In pandas, convert with `.to_dict()`, using `orient="records"` for one dict '
        "per row, or write the text with `.to_json()`.",
    r"Object of type QuerySet is not JSON":
        "A QuerySet is a lazy query, not a list. Use `list(queryset.values(...))`, or a serializer with `many=True`.",
    r"Object of type Row is not JSON":
        "A database row is neither a dict nor a tuple to `json`. Convert it with `row._asdict()` in SQLAlchemy, or "
        "`dict(row)` in `sqlite3`.",
    r"Object of type (?:function|method) is not JSON":
        "The data holds a function and not its result. Usually the `()` of a call is missing.",
    r"Object of type (?:Magic|Async)?Mock is not JSON":
        "A mock reached the data, because every call or attribute that is not configured gives another mock. Set its "
        "`return_value` or that attribute to real data.",
    r"Object of type Undefined is not JSON":
        "A template gave `tojson` a variable or attribute that does not exist, which Jinja represents as `Undefined`. "
        "Pass it to the template, or put `|default(none)` first.",
    r"Object of type (?P<type>\w+) is not JSON serializable":
        "`json` writes only dicts, lists, strings, numbers, booleans and `None`. Turn the `{type}` into those first, "
        "or give `json.dumps` a `default=` function that does.",
    r"keys must be str, int, float, bool or None":
        "The keys of a JSON object are text, and `default=` is not applied to keys. Convert them before writing, as "
        "in `{str(k): v for k, v in d.items()}`.",
    r"Out of range float values are not JSON compliant":
        "The data holds `NaN` or infinity, which JSON cannot express; missing values from pandas are the usual "
        "source. Replace them with `None` first.",
    r"the JSON object must be str, bytes or bytearray, not (?:dict|list)":
        "`json.loads` parses text, and this value has been parsed already. Use it as it is, or call `json.dumps` if "
        "text is the aim.",
    r"the JSON object must be str, bytes or bytearray, not (?:TextIOWrapper|BufferedReader)":
        "`json.loads` takes text, and was given an open file. `json.load`, without the `s`, reads from a file.",
    r"Expecting value: line 1 column 1 \(char 0\)":
        "The text is not JSON from its very first character: usually it is empty or an HTML error page. Look at the "
        "raw text, and at a response's status, before parsing.",
    r"JSONDecodeError: Extra data":
        "One JSON value ended and more text follows, usually because the file has one value per line. Parse each line "
        "on its own with `json.loads`.",
    r"Expecting property name enclosed in double quotes":
        "JSON allows neither single quotes, bare keys, comments nor a comma before `}`. If the text came from "
        "`str(a_dict)`, write it with `json.dumps` instead.",
    r"JSONDecodeError: Invalid control character":
        "A JSON string holds a raw line break, tab or similar, which has to be escaped, as `\\n`. Write the text with "
        "`json.dumps`, or read it with `strict=False`.",
    r"JSONDecodeError: Invalid \\escape":
        "In JSON a backslash starts an escape, so one in a Windows path or a regular expression has to be doubled. "
        "`json.dumps` does that when it writes the text.",
    r"JSONDecodeError: Unterminated string":
        "The text ends in the middle of a string, so the JSON was usually cut short by a size limit or a partial read "
        "or write. The position is where that string starts.",
    r"'utf-8' codec can't decode byte 0x(?:ff|fe) in position 0":
        "The data is not UTF-8: this first byte usually marks UTF-16 text or a binary file such as a JPEG. Read it "
        'with `encoding="utf-16"`, or in mode `"rb"` if it is binary.',
    r"'utf-8' codec can't decode byte":
        "The data is not UTF-8. Text exported on Windows is usually `cp1252`, which has to be named in `encoding=`; a "
        "binary or compressed file has to be read as bytes.",
    r"'(?:charmap|ascii)' codec can't decode byte":
        "The text is read in a narrow encoding, usually the system's default, while it is most often UTF-8. Pass "
        '`encoding="utf-8"` where it is opened.',
    r"'(?:charmap|ascii)' codec can't encode character":
        "The text is written in a narrow encoding, usually the system's default, which lacks this character. Open "
        'files with `encoding="utf-8"`, or set `PYTHONUTF8=1`.',
    r"binascii\.Error: Incorrect padding":
        "Base64 comes in groups of four characters, and this text falls short. Tokens and URLs usually drop the final "
        '`=`: add `"=="` and use `urlsafe_b64decode`.',
    r"dict contains fields not in fieldnames":
        "`DictWriter` refuses a row with keys that are not among its columns. Add them to `fieldnames`, or pass "
        '`extrasaction="ignore"` to leave them out.',
    r"field larger than field limit":
        "One CSV field is over the reader's limit, often because an unclosed quote swallowed the lines after it. If "
        "it really is that long, raise `csv.field_size_limit`.",
    r"File is not a zip file":
        "The file lacks the index that ends every zip archive, so it is incomplete or in another format. An `.xlsx` "
        "file is a zip too, which a renamed `.csv` or `.xls` is not.",
    r"EOFError: Ran out of input":
        '`pickle` found nothing left to read. Usually the file is empty, because opening it with `"wb"` erased it or '
        "the write never finished.",
    r"UnpicklingError: invalid load key":
        "The data is not a plain pickle: it is compressed, in another format, or a placeholder such as a Git LFS "
        "pointer. Load it with the library that saved it.",
    r"mapping values are not allowed (?:here|in this context)":
        "YAML met a `: ` where no key can start. Quote a value that contains a colon and a space, and check that the "
        "line is indented like its siblings.",
    r"found character '\\t' that cannot start any token":
        "YAML forbids tabs in indentation. Replace them with spaces.",
    r"expected a single document in the stream":
        "The YAML holds several documents, separated by `---`. Read them with `yaml.safe_load_all`.",
    r"could not determine a constructor for the tag 'tag:yaml.org,2002:python/":
        "The YAML was written by `yaml.dump` with tags for Python objects, which the safe loader refuses. Write plain "
        "data with `yaml.safe_dump`.",
    r"Unicode strings with encoding declaration are not supported":
        "lxml wants to decode a document that declares its encoding itself. Give it the bytes, such as "
        "`response.content` and not `response.text`.",
    r"XPathEvalError: Undefined namespace prefix":
        "XPath does not inherit the document's prefixes. Pass them with the query, as `namespaces={\"prefix\": "
        '"uri"}`.',
    r"not well-formed \(invalid token\)":
        "The text breaks XML's rules at that position, most often with a bare `&` or `<`, which must be `&amp;` or "
        "`&lt;`. HTML needs an HTML parser.",
    r"Couldn't find a tree builder with the features":
        "Beautiful Soup leaves parsing to another package, and the one named is not available. Install it (`lxml` for "
        'XML), or use the built-in `"html.parser"`.',
    r"'MergedCell' object attribute 'value' is read-only":
        "Only the top-left cell of a merged range holds a value. Write to that cell, or call `unmerge_cells` first.",
    r"Row or column values must be at least 1":
        "openpyxl counts rows and columns from 1, as Excel does. Use `enumerate(..., start=1)`.",
    r"cannot write mode (?:RGBA|LA|P) as JPEG":
        'JPEG stores neither transparency nor a palette. Call `image.convert("RGB")` before saving, or save as PNG.',
    r"cannot identify image file":
        "Pillow recognises formats by their first bytes, and these match none that it can read. Usually the data is "
        "empty, an error page, or a format such as SVG or HEIC.",
}  # fmt: skip
