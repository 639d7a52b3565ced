"""Write down the variables of an exception's frames, one Python literal a line, for `tracewhy run` to read."""

import os
import sys
from os import close, fstat, write
from os import open as open_descriptor
from sys import _getframe, getprofile, gettrace

from _tracewhy_values import (
    CODE,
    FUNCTION,
    METHOD,
    attributes_of,
    describe,
    entries,
    field,
    first,
    is_written_in_c,
    type_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

_RECORDS = 300
_RECORDS_OF_ONE_STACK = 3
_FILE_BYTES = 16 << 20
_LINKED_ERRORS = 8
_INNERMOST_FRAMES = 8
_FRAMES = 30
_VALUES = 40

_FILE = os.environ.get("TRACEWHY_LOCALS_FILE", "")
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_LIBRARY = os.path.dirname(os.__file__)
# Until 3.13, reading a function's `f_locals` copies its variables into a dict that the frame keeps.
_LOCALS_ARE_COPIED = sys.version_info < (3, 13)
_count_references = getattr(sys, "getrefcount", lambda value: 0)  # PyPy has none
_IS_FUNCTION = 1  # CO_OPTIMIZED


_seen = {}  # type: dict[object, int]


def record(error, traceback, test=None):
    # type: (Any, Any, str | None) -> None
    try:
        pending = [(error, traceback)] if issubclass(type(error), Exception) else []
        for error, traceback in pending:  # grows
            _record_one(error, traceback, test)
            if "__cause__" in vars(BaseException):
                links = _links(error)[: _LINKED_ERRORS - len(pending)]
                pending += [(link, field(BaseException, "__traceback__", link)) for link in links]
    except Exception:
        pass  # the printed trace is still there to explain


def _links(error):
    # type: (BaseException) -> list[BaseException]
    cause = field(BaseException, "__cause__", error)
    links = [field(BaseException, "__context__", error) if cause is None else cause]
    if type_name(error).endswith("ExceptionGroup"):  # the backport has no field for its members, so take the arguments
        for members in field(BaseException, "args", error):
            links += members[:_LINKED_ERRORS] if type(members) is list or type(members) is tuple else ()
    return [link for link in links if issubclass(type(link), BaseException)]


def _record_one(error, traceback, test):
    # type: (BaseException, Any, str | None) -> None
    calls = []
    while type_name(traceback) == "traceback" and is_written_in_c(traceback, "__getattribute__"):
        calls.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    calls.reverse()
    calls = calls[:_INNERMOST_FRAMES] + [call for call in calls[_INNERMOST_FRAMES:] if not _in_library(call[0])]
    calls = calls[:_FRAMES]
    stack = (type_name(error), test, tuple((frame.f_code.co_filename, line) for frame, line in calls))
    if not calls or len(_seen) >= _RECORDS or _seen.get(stack, 0) >= _RECORDS_OF_ONE_STACK:
        return
    _seen[stack] = _seen.get(stack, 0) + 1
    frames = [(frame.f_code.co_filename, line, first(_VALUES, _variables(frame))) for frame, line in calls]
    line = repr((type_name(error), _message(error), test, frames)) + "\n"
    descriptor = open_descriptor(_FILE, _APPEND, 0o600)
    try:
        if fstat(descriptor).st_size < _FILE_BYTES:
            write(descriptor, line if isinstance(line, bytes) else line.encode("utf-8"))
    finally:
        close(descriptor)


def _message(error):
    # type: (BaseException) -> str
    """It only tells apart the records of one stack, so it is left out if it would take the program's code to make."""
    parts = list(field(BaseException, "args", error))
    if issubclass(type(error), EnvironmentError):
        parts.append(field(EnvironmentError, "filename", error))
    is_plain = all(part is None or type(part) is str or type(part) is int for part in parts)
    return str(error)[:200].split("\n")[0] if is_plain and is_written_in_c(error, "__str__") else ""


def _in_library(frame):
    # type: (FrameType) -> bool
    file = frame.f_code.co_filename
    return file.startswith((_LIBRARY, "<frozen")) or "site-packages" in file or "dist-packages" in file


def _variables(frame):
    # type: (FrameType) -> Iterator[tuple[str, str]]
    """The frame's locals, then the globals and the attributes that its code names."""
    names, local = frame.f_code.co_names, _locals(frame)
    found = [(name, value) for name, value in local.items() if _is_variable(name)]
    for name in names:
        value = dict.get(frame.f_globals, name, len)  # a name that is missing is passed over, as a function is
        if name not in local and _is_variable(name) and not issubclass(type(value), CODE):
            found.append((name, value))
    for name, value in found:  # grows, so that attributes follow the variables
        yield name, describe(value)
        if name.count(".") < 2 and not issubclass(type(value), CODE):
            attributes = attributes_of(value)
            found.extend((name + "." + key, attributes[key]) for key in names if key in attributes)


def _locals(frame):
    # type: (FrameType) -> dict[str, object]
    code = frame.f_code
    if not code.co_flags & _IS_FUNCTION:  # a module, a class body or `exec`, whose namespace may be any mapping
        return {} if code.co_cellvars or frame.f_locals is frame.f_globals else entries(frame.f_locals)
    if not _LOCALS_ARE_COPIED:
        return entries(dict(frame.f_locals))
    callee = _callee(frame)
    # The copy is also what `locals()` returned, and what a debugger writes back into the frame when it is done.
    tools = [frame.f_trace, gettrace(), getprofile()]  # type: list[Any]
    tools = [tool.__func__ if type(tool) is METHOD else tool for tool in tools]
    if callee and ("locals" in code.co_names or "vars" in code.co_names):
        return {}
    if any(type(tool) is FUNCTION and tool.__code__ is callee for tool in tools):
        return {}
    copy = frame.f_locals
    found = entries(copy)
    if _count_references(copy) <= 3:  # the frame's, ours and the argument's, so nobody else is reading it
        for name in code.co_varnames + code.co_cellvars + code.co_freevars:
            copy.pop(name, None)  # or the frame would keep each value alive after the program has dropped it
    return found


def _callee(frame):
    # type: (FrameType) -> object
    """The code that the frame is calling, if it is still on this thread's stack."""
    inner = _getframe(1)  # type: Any
    while inner is not None and inner.f_back is not frame:
        inner = inner.f_back
    return inner and inner.f_code


def _is_variable(name):
    # type: (str) -> bool
    return not name.startswith(("__", "@", "."))
