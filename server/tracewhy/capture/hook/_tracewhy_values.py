"""Describe a value.

Nothing of the program's is called: no `__repr__`, `__str__`, `__eq__`, property, iterator or metaclass, any of which
could run a query, hang or count its calls. Values are read through the descriptors of the built-in types.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# By depth of nesting. A dict shows more keys than values, because its keys are the evidence.
_KEYS = (60, 20)
_ITEMS = (10, 4)
_CHARACTERS = (160, 60, 30)
_ROOM_FOR_VALUES = 600

_SEPARATOR = os.sep
# Types are known by their ids, since comparing them would ask their metaclass.
_TEXT = frozenset(map(id, (bytes, type(b"".decode()), bytearray)))
_PLAIN = frozenset(map(id, (type(None), bool, float, complex, type(Ellipsis), range)))
_MODULE, FUNCTION = type(os), type(lambda: None)  # type: tuple[Any, Any]
METHOD = type((lambda: None).__get__(0))
CODE = (type, _MODULE, FUNCTION, type(len))
_WRITTEN_IN_C, _SLOT, _GETTER = type(object.__repr__), type(vars(FUNCTION)["__globals__"]), type(vars(type)["__name__"])
_NAMESPACE = type(getattr(sys, "implementation", None))

_NUMBERS = {"f": "float", "i": "int", "u": "uint", "c": "complex"}
_DTYPES = {"b": "bool", "O": "object", "M": "datetime64", "m": "timedelta64"}
# Where each response keeps its status, and its body once that has been read.
_RESPONSES = {
    "requests.Response": ("status_code", "_content"),
    "httpx.Response": ("status_code", "_content"),
    "django.HttpResponseBase": ("status_code", "_container"),
    "werkzeug.Response": ("_status_code", "response"),
    "starlette.Response": ("status_code", "body"),
}


def field(base, name, value):
    # type: (Any, str, object) -> Any
    """An attribute as the built-in type stores it, whatever a subclass has put in its place."""
    return vars(base)[name].__get__(value)


def type_name(value):
    # type: (object) -> str
    return str(field(type, "__name__", type(value)))


def _classes(value):
    # type: (object) -> list[dict[str, Any]]
    """What the value's class and its bases define, nearest first."""
    return [field(type, "__dict__", base) for base in field(type, "__mro__", type(value))]


def is_written_in_c(value, method):
    # type: (object, str) -> bool
    return type(next(members[method] for members in _classes(value) if method in members)) is _WRITTEN_IN_C


def first(number, items):
    # type: (int, Iterable[Any]) -> list[Any]
    return [item for _, item in zip(range(number), items)]


def entries(mapping):
    # type: (Any) -> dict[str, object]
    pairs = list(dict.items(mapping)) if issubclass(type(mapping), dict) else []
    return {name: value for name, value in pairs if type(name) is str}


def attributes_of(value):
    # type: (object) -> dict[str, Any]
    is_namespace = value is not None and issubclass(type(value), _NAMESPACE)
    attributes = entries(field(_NAMESPACE, "__dict__", value)) if is_namespace else {}  # type: dict[str, Any]
    for members in _classes(value):
        for name, member in list(members.items()) if "__module__" in members else ():
            try:
                if type(member) is _SLOT:
                    attributes[name] = member.__get__(value)
                # A proxy written in C has a `__dict__` of its own making, which asks the object behind it.
                elif type(member) is _GETTER and (member.__doc__ or "").startswith("dictionary for instance"):
                    attributes.update(entries(member.__get__(value)))
            except (AttributeError, TypeError):
                pass  # an empty slot
    return attributes


def describe(value, depth=0):
    # type: (Any, int) -> str
    kind = type(value)
    if id(kind) in _PLAIN:
        return repr(value)[: _CHARACTERS[0]]
    if kind is int or kind is type(1 << 64):
        return repr(value) if value.bit_length() < 256 else "<int of %d bits>" % value.bit_length()
    if id(kind) in _TEXT:
        return _describe_text(value, _CHARACTERS[depth])
    for base in (dict, list, tuple, set, frozenset):
        if issubclass(kind, base):
            text = _describe_dict(value, depth) if base is dict else _describe_items(value, base, depth)
            return text if kind is base else "%s(%s)" % (type_name(value), text)
    if issubclass(kind, type):
        return "<class %s>" % field(type, "__name__", value)
    if issubclass(kind, _MODULE):
        return "<module %s>" % describe(entries(field(_MODULE, "__dict__", value)).get("__name__"), 1).strip("'")
    if issubclass(kind, CODE):
        return "<%s %s>" % (type_name(value), value.__name__)
    try:
        known = _describe_library(value, depth)
    except Exception:
        known = ""  # half built, or of a version that stores it in another way
    return known or _describe_standard(value)[: _CHARACTERS[0]] or "<%s object>" % type_name(value)


def _lineage(value):
    # type: (object) -> dict[str, Any]
    """The value's class and its bases, by package and name."""
    bases = [(field(type, "__module__", base), base) for base in field(type, "__mro__", type(value))]
    return {
        module.partition(".")[0] + "." + field(type, "__name__", base): base
        for module, base in bases
        if type(module) is str
    }


def _stored(value, name):
    # type: (object, str) -> Any
    """What the instance or its class holds under a name, or a field of a compiled class of NumPy or pandas."""
    for label, base in _lineage(value).items():
        if label.startswith(("numpy.", "pandas.")) and type(vars(base).get(name)) in (_GETTER, _SLOT):
            return field(base, name, value)
    return attributes_of(value).get(name, next((each[name] for each in _classes(value) if name in each), None))


def _describe_library(value, depth):
    # type: (object, int) -> str
    lineage = _lineage(value)
    if "numpy.ndarray" in lineage:
        return "ndarray(shape=%r, dtype=%s)" % (field(lineage["numpy.ndarray"], "shape", value), _dtype(value))
    if "pandas.DataFrame" in lineage or "pandas.Series" in lineage:
        manager = _stored(value, "_mgr")
        axes, blocks = list.copy(_stored(manager, "axes")), list(tuple.__iter__(_stored(manager, "blocks")))
        size = len(_storage(axes[-1]))
        rows = "%d row%s" % (size, "s" * (size != 1))
        if "pandas.Series" in lineage:
            return "Series(%s, dtype=%s)" % (rows, _dtype(_stored(blocks[0], "values")))
        columns = _columns(axes[0], blocks, _KEYS[depth]) if depth < len(_KEYS) else "..."
        return "DataFrame(%s; columns: %s)" % (rows, columns or "none")
    for label, (status, body) in _RESPONSES.items():
        if label in lineage:
            code = int.__add__(_stored(value, status), 0)  # it may be an `HTTPStatus`
            start = _start_of_body(_stored(value, body)) if code >= 400 else ""
            return "Response(%d%s)" % (code, start and ", " + _describe_text(start, _CHARACTERS[depth]))
    return ""


def _start_of_body(body):
    # type: (Any) -> str
    """A body that is still a stream is left unread."""
    chunks = body[: _CHARACTERS[0]] if type(body) is list or type(body) is tuple else [body]
    if not all(type(chunk) is bytes for chunk in chunks):
        return ""
    return b"".join(chunk[: 4 * _CHARACTERS[0] + 4] for chunk in chunks).decode("utf-8", "replace")


def _dtype(array):
    # type: (object) -> str
    """`dtype.name` is computed in Python, so the name is put together from the fields."""
    lineage = _lineage(array)
    if "numpy.ndarray" in lineage:
        dtype = field(lineage["numpy.ndarray"], "dtype", array)
        if dtype.kind in _NUMBERS:
            return "%s%d" % (_NUMBERS[dtype.kind], 8 * dtype.itemsize)
        unit = "".join(dtype.str.partition("[")[1:])
        return _DTYPES[dtype.kind] + unit if dtype.kind in _DTYPES else str(dtype.str)
    if "pandas.BaseMaskedArray" in lineage:
        return _dtype(_stored(array, "_data")).capitalize().replace("Ui", "UI").replace("Bool", "boolean")
    dtype = _stored(array, "_dtype")
    if "numpy.dtype" in _lineage(dtype):
        return _dtype(_stored(array, "_ndarray"))
    if "pandas.StringDtype" in _lineage(dtype):
        return "str" if type(_stored(dtype, "_na_value")) is float else "string"
    return "category" if "pandas.Categorical" in lineage else type_name(array if dtype is None else dtype)


def _storage(index):
    # type: (object) -> Any
    """The range, NumPy array or Arrow array behind an index of pandas, whose methods are all compiled."""
    if "pandas.RangeIndex" in _lineage(index):
        found = [_stored(index, "_range")]
    elif "pandas.MultiIndex" in _lineage(index):
        found = [list.__getitem__(_stored(index, "_codes"), 0)]
    else:
        data = _stored(index, "_data")
        found = [data] + [_stored(data, name) for name in ("_ndarray", "_pa_array", "_data")]
    kinds = ("builtins.range", "numpy.ndarray", "pyarrow.ChunkedArray")
    return next(each for each in found if any(_lineage(each).get(kind) is type(each) for kind in kinds))


def _columns(index, blocks, limit):
    # type: (object, list[Any], int) -> str
    lineage, stored = _lineage(index), _storage(index)
    if "pandas.RangeIndex" not in lineage and lineage["pandas.Index"] is not type(index):
        return "%d in a %s" % (len(stored), type_name(index))  # what it stores are codes, not labels
    head = stored[:limit]
    labels = list(head) if type(head) is range else head.tolist() if hasattr(head, "tolist") else head.to_pylist()
    dtypes = {}  # type: dict[int, str]
    for block in blocks:
        places = _stored(_stored(block, "_mgr_locs"), "as_array")
        dtypes.update(dict.fromkeys(places[places < limit].tolist(), _dtype(_stored(block, "values"))))
    pairs = ["%s: %s" % (describe(label, 1), dtypes[place]) for place, label in enumerate(labels)]
    return ", ".join(pairs + ["..."] * (len(stored) > limit))


def _describe_standard(value):
    # type: (Any) -> str
    """The standard library's value types. Those written in Python are read, since a test may patch their methods."""
    module = field(type, "__module__", type(value))
    module = module.partition(".")[0] if type(module) is str else ""
    if module in ("datetime", "decimal", "zoneinfo") and is_written_in_c(value, "__repr__"):
        zone = getattr(value, "tzinfo", None)
        return repr(value if zone is None or _describe_standard(zone) else value.replace(tzinfo=None))
    stored = attributes_of(value) if module in ("pathlib", "uuid", "fractions") else {}
    parts = stored.get("_raw_paths", stored.get("_parts"))
    if type(parts) is list and all(type(part) is str for part in parts):
        path = ""
        for part in parts:
            path = part if part.startswith(("/", _SEPARATOR)) or not path else path.rstrip("/\\") + "/" + part
        return "%s(%r)" % (type_name(value), path.replace(_SEPARATOR, "/") or ".")
    if type(stored.get("int")) is int:
        digits = "%032x" % stored["int"]
        return "UUID('%s')" % "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))
    if "_numerator" in stored:
        return "Fraction(%s, %s)" % (describe(stored["_numerator"], 2), describe(stored.get("_denominator"), 2))
    return ""


def _describe_text(text, limit):
    # type: (Any, int) -> str
    if len(text) <= limit:
        return repr(text)
    shown = repr(text[:limit])
    # Half a URL no longer looks like one, so its password would get past the masking.
    head, scheme, rest = shown[:-1].rpartition("://")
    kept = head + scheme if scheme and "@" not in rest else shown[:-1].rstrip(")'")
    return kept + "..." + ("'" if isinstance(text, bytearray) else shown[-1])


def _describe_dict(mapping, depth):
    # type: (dict[Any, Any], int) -> str
    size = dict.__len__(mapping)
    if depth >= len(_KEYS):
        return "{...}" if size else "{}"
    pairs, room = [], _ROOM_FOR_VALUES >> 2 * depth
    for key, value in first(_KEYS[depth], dict.items(mapping)):
        shown = describe(value, depth + 1) if room > 0 else "..."
        room -= len(shown)
        pairs.append("%s: %s" % (describe(key, 1 if id(type(key)) in _TEXT else 2), shown))
    return "{%s}" % ", ".join(pairs + ["..."] * (size > len(pairs)))


def _describe_items(items, base, depth):
    # type: (Any, Any, int) -> str
    size = base.__len__(items)
    if not size:
        return repr(base())
    shown = first(_ITEMS[depth], base.__iter__(items)) if depth < len(_ITEMS) else []
    text = ", ".join([describe(item, depth + 1) for item in shown] + ["..."] * (size > len(shown)))
    if base is tuple:
        return "(%s%s)" % (text, "," * (size == len(shown) == 1))
    return "[%s]" % text if base is list else "{%s}" % text
