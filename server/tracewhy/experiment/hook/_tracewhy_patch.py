"""Give the functions that are already in memory the code of an edited text."""

from __future__ import annotations

from _tracewhy_trace import project_path
from _tracewhy_values import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

_LAZY_ANNOTATIONS = 0x1000000


class Functions:
    """Those of the project, wherever a decorator, a table or another module keeps them."""

    def __init__(self) -> None:
        import gc

        self._by_place: dict[tuple[str, int, str], list[Any]] = {}
        for function in (each for each in gc.get_objects() if type(each) is FUNCTION):
            code = function.__code__
            if path := project_path(code.co_filename):
                self._by_place.setdefault((path, code.co_firstlineno, code.co_name), []).append(function)

    def patch(self, file: str, text: str, chain: list[tuple[int, str]]) -> bool:
        """`chain` has the first line and the name of each function around the edit, outermost first."""
        if not (outermost := self._by_place.get((file, *chain[0]))):
            return False
        old = outermost[0].__code__
        try:
            module = compile(text, old.co_filename, "exec", old.co_flags & _LAZY_ANNOTATIONS, dont_inherit=True)
            codes = {(code.co_firstlineno, code.co_name): code for code in _within(module)}
            for line, name in chain:
                for function in self._by_place.get((file, line, name), ()):
                    function.__code__ = codes[line, name]
        except (SyntaxError, KeyError, ValueError):  # the last: the edit changed what a closure holds
            return False
        return True


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield constant
            yield from _within(constant)
