"""Write down the variables of an exception's frames, one Python literal a line, for `tracewhy run` to read.

Values are described without calling their own `__repr__`, properties or iterators, which could run a query or hang.
"""

import os
import sys
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType, TracebackType
    from typing import Any

_RECORDS = 300
_RECORDS_OF_ONE_STACK = 3
_FILE_BYTES = 16 << 20
_LINKED_ERRORS = 8
_INNERMOST_FRAMES = 8
_FRAMES = 30
_VALUES = 40
# By depth of nesting. A dict shows more keys than values, because its keys are the evidence.
_KEYS = (60, 20)
_ITEMS = (10, 4)
_CHARACTERS = (160, 60, 30)
_ROOM_FOR_VALUES = 600

_TEXT = (bytes, type(b"".decode()), bytearray)
_PLAIN = (type(None), bool, float, complex, type(Ellipsis), range)
_PLAIN_MODULES = ("datetime", "decimal", "fractions", "pathlib", "pathlib._local", "uuid")
_CODE = (type, type(os), type(lambda: None), type(len))
_LIBRARY = os.path.dirname(os.__file__)

_seen = {}  # type: dict[object, int]


def record(path, error, traceback, test):
    # type: (str, Any, TracebackType | None, str | None) -> None
    pending = [(error, traceback)]
    for error, traceback in islice(pending, _LINKED_ERRORS):
        _record_one(path, error, traceback, test)
        linked = [getattr(error, "__cause__", None) or getattr(error, "__context__", None)]
        if type(error).__name__.endswith("ExceptionGroup"):
            linked.extend(error.exceptions[:_LINKED_ERRORS])
        pending.extend((link, link.__traceback__) for link in linked if link is not None)


def _record_one(path, error, traceback, test):
    # type: (str, Any, TracebackType | None, str | None) -> None
    calls = []
    while traceback is not None:
        calls.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    calls.reverse()
    calls = calls[:_INNERMOST_FRAMES] + [call for call in calls[_INNERMOST_FRAMES:] if not _in_library(call[0])]
    calls = calls[:_FRAMES]
    stack = (type(error).__name__, test, tuple((frame.f_code.co_filename, line) for frame, line in calls))
    if not calls or len(_seen) >= _RECORDS or _seen.get(stack, 0) >= _RECORDS_OF_ONE_STACK:
        return
    _seen[stack] = _seen.get(stack, 0) + 1
    frames = [(frame.f_code.co_filename, line, list(islice(_variables(frame), _VALUES))) for frame, line in calls]
    line = repr((type(error).__name__, _message(error), test, frames)) + "\n"
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        if os.fstat(descriptor).st_size < _FILE_BYTES:
            os.write(descriptor, line if isinstance(line, bytes) else line.encode("utf-8"))
    finally:
        os.close(descriptor)


def _message(error):
    # type: (BaseException) -> str
    try:
        return str(error)[:200].split("\n")[0]
    except Exception:
        return ""


def _in_library(frame):
    # type: (FrameType) -> bool
    file = frame.f_code.co_filename
    return file.startswith((_LIBRARY, "<frozen")) or "site-packages" in file or "dist-packages" in file


def _variables(frame):
    # type: (FrameType) -> Iterator[tuple[str, str]]
    """The frame's locals, then the globals and the attributes that its code names."""
    names = frame.f_code.co_names
    local = {} if frame.f_locals is frame.f_globals else frame.f_locals
    found = [(name, value) for name, value in list(local.items()) if _is_variable(name)]
    shared = [(name, frame.f_globals[name]) for name in names if name in frame.f_globals and name not in local]
    found += [(name, value) for name, value in shared if _is_variable(name) and not issubclass(type(value), _CODE)]
    for name, value in found:  # grows, so that attributes follow the variables
        yield name, describe(value)
        if name.count(".") < 2:
            attributes = _attributes(value)
            found.extend((name + "." + key, attributes[key]) for key in names if key in attributes)


def _is_variable(name):
    # type: (object) -> bool
    return isinstance(name, str) and not name.startswith(("__", "@", "."))


def _attributes(value):
    # type: (object) -> dict[str, object]
    kind = type(value)
    if issubclass(kind, _CODE):
        return {}
    attributes = {}  # type: dict[str, object]
    for owner in getattr(kind, "__mro__", ()):
        for name, member in list(vars(owner).items()):
            is_storage = type(member).__name__ == ("getset_descriptor" if name == "__dict__" else "member_descriptor")
            if is_storage and owner.__module__ not in ("builtins", "__builtin__"):
                try:
                    stored = member.__get__(value, kind)
                    attributes.update(stored if name == "__dict__" else {name: stored})
                except (AttributeError, TypeError):
                    pass  # an empty slot
    return attributes


def describe(value, depth=0):
    # type: (Any, int) -> str
    kind = type(value)
    if kind in _PLAIN or (kind.__module__ in _PLAIN_MODULES and kind.__module__ in sys.modules):
        return repr(value)[: _CHARACTERS[0]]
    if kind is int or kind is type(1 << 64):
        return repr(value) if value.bit_length() < 256 else "<int of %d bits>" % value.bit_length()
    if kind in _TEXT:
        return _describe_text(value, _CHARACTERS[depth])
    for base in (dict, list, tuple, set, frozenset):
        if issubclass(kind, base):
            text = _describe_dict(value, depth) if base is dict else _describe_items(value, base, depth)
            return text if kind is base else "%s(%s)" % (kind.__name__, text)
    if issubclass(kind, _CODE):
        return "<%s %s>" % ("class" if issubclass(kind, type) else kind.__name__, value.__name__)
    return "<%s object>" % kind.__name__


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
    entries, room = [], _ROOM_FOR_VALUES >> 2 * depth
    for key, value in list(islice(dict.items(mapping), _KEYS[depth])):
        shown = describe(value, depth + 1) if room > 0 else "..."
        room -= len(shown)
        entries.append("%s: %s" % (describe(key, 1 if type(key) in _TEXT else 2), shown))
    return "{%s}" % ", ".join(entries + ["..."] * (size > len(entries)))


def _describe_items(items, base, depth):
    # type: (Any, Any, int) -> str
    size = base.__len__(items)
    if not size:
        return repr(base())
    shown = list(islice(base.__iter__(items), _ITEMS[depth])) if depth < len(_ITEMS) else []
    text = ", ".join([describe(item, depth + 1) for item in shown] + ["..."] * (size > len(shown)))
    if base is tuple:
        return "(%s%s)" % (text, "," * (size == len(shown) == 1))
    return "[%s]" % text if base is list else "{%s}" % text
