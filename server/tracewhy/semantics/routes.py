"""Which project function serves a URL, in the usual ways in which web frameworks declare routes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tracewhy.knowledge.calls import DECLARES_ROUTE, HTTP_METHODS
from tracewhy.model import Definition, DefinitionKind, Location
from tracewhy.semantics.symbols import Symbols
from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.syntax.languages import is_test

_DECLARATION = rf"""\b(?:{"|".join(DECLARES_ROUTE)})\(\s*r?["'`]"""
_MOUNT = re.compile(r"""(?:prefix=|\buse\(\s*|\bpath\()["']([\w/-]+)["'](?!, *\w+\.\w+[,)])""")
_ROUTE_FILES = 30


@dataclass(frozen=True, slots=True)
class Route:
    location: Location
    call: Expression  # that declares it
    handlers: tuple[Definition, ...]
    prefixes: tuple[str, ...]  # those that its file may put before its path

    @property
    def path(self) -> str:
        return self.call.arguments[0].name


class Routes:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols

    @cached_property
    def declared(self) -> list[Route]:
        return list(_declared(self.symbols))

    def requested(self, call: Expression) -> list[Route]:
        """The routes that best fit a call such as `client.post("/orders/1")` or `reverse("shop:order")`."""
        url = call.arguments[0] if call.is_call and call.arguments else None
        if url is None or not url.is_string:
            return []
        if call.name in ("reverse", "url_for"):
            name = re.split("[:.]", url.name)[-1]
            named = [r for r in self.declared if (given := r.call.keyword("name")) and given.name == name]
            served = [r for r in self.declared if any(handler.name == name for handler in r.handlers)]
            view_sets = (r for r in self.declared if r.call.name == "register")
            return named or served or [r for r in view_sets if name.startswith(r.path.strip("/")[:-1])]
        path = re.sub(r"^(?:\{\}|https?://[^/]+)", "", url.name)
        if call.name not in (*HTTP_METHODS, "fetch") or not path.startswith("/"):
            return []
        fits = {route: _fit(route, _segments(path.partition("?")[0])) for route in self.declared}
        best = [route for route, fit in fits.items() if fit and fit == max(fits.values())]
        return [route for route in best if call.name in route.call.text.lower()] or best


def _declared(symbols: Symbols) -> Iterator[Route]:
    workspace, search = symbols.workspace, symbols.search
    words = ("route", "router", "Router", "urlpatterns", "app", "APIRouter")
    files = {path for word in words for path in search.rare(workspace.index.mentioning(word), 200) if not is_test(path)}
    declaring = sorted(path for path in files if re.search(_DECLARATION, workspace.text(path).text))
    for file in search.first(_ROUTE_FILES, "files that declare routes", declaring):
        outline, prefixes = workspace.outline(file), ("", *_MOUNT.findall(workspace.text(file).text))
        for scope in (outline.module, *(d for d in outline.definitions if d.kind is DefinitionKind.FUNCTION)):
            body = workspace.body(scope)
            for call in (*body.decorators, *body.calls):
                if call.is_call and call.name in DECLARES_ROUTE and call.arguments and call.arguments[0].is_string:
                    handlers = (scope,) if call in body.decorators else tuple(_handlers(symbols, call, scope))
                    yield from [Route(Location(file, call.line), call, handlers, prefixes)] * bool(handlers)


def _handlers(symbols: Symbols, call: Expression, scope: Definition) -> Iterator[Definition]:
    for argument in call.arguments[1:]:
        if argument.kind is ExprKind.CLOSURE:
            yield symbols.workspace.outline(scope.file).at(argument.line)
        elif not argument.is_keyword:
            named = argument.receiver if argument.is_call and argument.receiver else argument  # `View.as_view()`
            yield from (d for d, _ in symbols.meanings(named, scope, guess=False) if d.is_callable or d.is_class)


def _segments(path: str) -> list[str]:
    return [segment for segment in path.strip("^$").split("/") if segment]


def _fit(route: Route, url: list[str]) -> float:
    """A router may be mounted anywhere, so its paths are compared from the right. Literal segments count most."""
    if route.call.name == "register":  # a view set serves everything below its prefix
        return 1.0 * (route.path.strip("/") in url)
    fits = [0.0]
    for own in (_segments(f"{prefix}/{route.path}") for prefix in route.prefixes):
        pairs = list(zip(reversed(own), reversed(url), strict=False))
        if len(own) <= len(url) and all(a == b or a[0] in "<{:(" for a, b in pairs):
            fits.append(
                sum(1 if a == b else 0.3 * (b == "{}" or not b.isalpha()) for a, b in pairs)
                + 0.1
                + 0.5 * (len(own) == len(url))
            )
    return max(fits)
