"""Pillow."""

from tracewhy.knowledge.meanings import At, Given, Meaning, Unless
from tracewhy.knowledge.python_patterns import FAILING, PATH, REACHED, Q

LANGUAGE = "python"
PACKAGES = ("PIL",)
MEANINGS = (
    Meaning("mode_not_for_jpeg", r"cannot write mode (?P<mode>\w+) as JPEG",
        (At(FAILING, r"\b(?P<at>(?P<image>\w+))\.save\("),),
        "JPEG cannot hold an image in mode `{mode}`",
        "{place} saves `{image}` as JPEG while it is in mode `{mode}`. JPEG has neither transparency nor a palette.",
        'Convert it first, with `{image}.convert("RGB")`.', write='{image}.convert("RGB")'),
    Meaning("antialias_removed", r"module 'PIL\.Image' has no attribute 'ANTIALIAS'",
        (At(FAILING, r"\bANTIALIAS\b"),),
        "`ANTIALIAS` was removed in Pillow 10", "{place} uses `ANTIALIAS`, which was another name for `LANCZOS`.",
        "Write `LANCZOS`.", write="LANCZOS"),
    Meaning("changes_in_place", r"'NoneType' object has no attribute",
        (At(PATH, r"(?:= |\breturn )[\w.()]+\.(?P<at>(?P<call>thumbnail|paste|putalpha))\("),),
        "`{call}` returns None", "`{call}` changes the image in place, but {place} uses its result as the image.",
        "Call it as a statement of its own, and go on with the same image."),
    Meaning("size_not_whole", r"'float' object cannot be interpreted as an integer|integer argument expected, got "
        r"float",
        (Given(FAILING, r"\.(?P<call>resize|new|paste)\(", "use"), At(PATH, r"(?<!/)/(?!/)"),
         Unless(PATH, r"\b(?:int|round)\(.*/")),
        "`{call}` takes whole pixels", "`/` at {place} gives a float, and `{call}` at {use} takes only integers.",
        "Divide with `//`, or wrap the result in `round(...)`."),
    Meaning("buffer_without_format", r"ValueError: unknown file extension: ?$",
        (At(FAILING, r"\.save\(\s*(?P<target>\w+)\s*(?:\)|,\s*(?!format)\w+=)"),),
        "`save` cannot tell the format",
        "`save` at {place} takes the format from the file name's extension, and `{target}` has none.",
        'Name the format, as in `format="PNG"`.'),
    Meaning("format_named_jpg", r"KeyError: 'JPG'",
        (Given(FAILING, r"\.save\("), At(PATH, rf"{Q}(?P<at>(?i:jpg)){Q}")),
        "the format is named `JPEG`",
        "{place} gives `{at}` as the format, which Pillow knows only as a file extension.", "Write `JPEG`.",
        write="JPEG"),
    Meaning("bytes_opened_as_path", r"embedded null byte|UnicodeDecodeError|'bytes' object has no attribute '(?:seek"
        r"|read)'|(?:No such file or directory|File name too long): b['\"]",
        (At(FAILING, r"\bImage\.open\((?P<at>(?P<value>[\w.]+(?:\(\))?))\)"),),
        "`Image.open` is given the image's bytes",
        "`Image.open` at {place} takes bytes for a file name, so the data in `{value}` needs a file object around it.",
        "Write `io.BytesIO({value})`.", write="io.BytesIO({value})", needs="import io"),
    Meaning("buffer_not_rewound", r"UnidentifiedImageError|assert b'' |assert 0 [>=]",
        (At(REACHED, r"\.save\(\s*(?P<buffer>\w+)\b.*\n(?:(?!.*\.seek\().*\n){0,6}?.*?(?P<at>\b(?P=buffer)"
            r"\.read\(\))"),),
        "`{buffer}` is read from its end",
        "`save` leaves the position of `{buffer}` after the image, so `read()` at {place} gives no bytes.",
        "Write `{buffer}.getvalue()`.", write="{buffer}.getvalue()"),
)  # fmt: skip
