"""Which project function serves a URL, in the usual ways in which web frameworks declare routes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tracewhy.knowledge.calls import DECLARES_ROUTE, HTTP_METHODS
from tracewhy.model import Definition, DefinitionKind, Location
from tracewhy.semantics.bindings import sole_value
from tracewhy.semantics.symbols import Symbols
from tracewhy.syntax.body import Body, Expression, ExprKind
from tracewhy.syntax.languages import is_test

_DECLARATION = rf"""\b(?:{"|".join(DECLARES_ROUTE)})\(\s*r?["'`]"""
_MOUNT = re.compile(r"""(?:prefix=|\buse\(\s*|\bpath\()["']([\w/-]+)["'](?!, *\w+\.\w+[,)])""")
_MOUNTS = re.compile(r"\.(?:use|route|mount|register|include_router|register_blueprint)\((.{1,200})")
_SENDS = re.compile(rf"(?i){'|'.join(HTTP_METHODS)}|fetch|request|inject|send|call")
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

    def requested(self, call: Expression, scope: Definition) -> list[Route]:
        """The routes that best fit a call such as `client.post("/orders/1")` or `reverse("shop:order")`."""
        url = _url(call, self.symbols.workspace.body(scope))
        if url is None:
            return []
        if call.name in ("reverse", "url_for"):
            name = re.split("[:.]", url.name)[-1]
            named = [r for r in self.declared if (given := r.call.keyword("name")) and given.name == name]
            served = [r for r in self.declared if any(handler.name == name for handler in r.handlers)]
            view_sets = (r for r in self.declared if r.call.name == "register")
            return named or served or [r for r in view_sets if name.startswith(r.path.strip("/")[:-1])]
        path = re.sub(r"^(?:\{\}|https?://[^/]+)", "", url.name)
        if not path.startswith("/") or not _SENDS.search(call.name):
            return []
        method = _method(call)
        fits = {route: _fit(route, _segments(path.partition("?")[0])) for route in self.declared}
        others = set(HTTP_METHODS) - {method}
        fits = {route: fit for route, fit in fits.items() if fit and route.call.name not in others} or fits
        best = [route for route, fit in fits.items() if fit and fit == max(fits.values())]
        return [route for route in best if method in route.call.text.lower()] or best


def _method(call: Expression) -> str:
    """In the call's name, as in `postJson`, or else among its arguments."""
    named = (method for method in HTTP_METHODS if method in call.name.lower())
    passed = (method for method in HTTP_METHODS if re.search(rf"\b{method.upper()}\b", call.text))
    return next(named, "") or next(passed, "")


def _url(call: Expression, body: Body) -> Expression | None:
    """A test's helper may take the app or the method before it."""
    values = [a.parts[0] if a.is_keyword else a for a in call.arguments[:3]] if call.is_call else []
    values = [sole_value(body, value) or value for value in values] if _SENDS.search(call.name) else values
    strings = [value for n, value in enumerate(values) if value.is_string and (n == 0 or value.name.startswith("/"))]
    return next((value for value in strings if value.name.startswith("/")), next(iter(strings), None))


def _mounts(symbols: Symbols, files: Iterable[str]) -> dict[str, list[str]]:
    """For each file, the prefixes under which another one mounts its router."""
    found: dict[str, list[str]] = {}
    for file in files:
        for arguments in _MOUNTS.findall(symbols.workspace.text(file).text):
            names = re.findall(r"""(?<![\w./'"])\w+""", arguments)
            entries = filter(None, (symbols.import_of(name, file) for name in names))
            homes = (symbols.imports.submodule(file, e) or symbols.imports.module_file(file, e.module) for e in entries)
            for home in filter(None, homes):
                found.setdefault(home, []).extend(re.findall(r"[\"'](/[\w/-]+)[\"']", arguments)[:1])
    return found


def _declared(symbols: Symbols) -> Iterator[Route]:
    workspace, search = symbols.workspace, symbols.search
    words = ("route", "router", "Router", "urlpatterns", "app", "APIRouter", "Blueprint", "post")
    files = {path for word in words for path in search.rare(workspace.index.mentioning(word), 200) if not is_test(path)}
    declaring = sorted(path for path in files if re.search(_DECLARATION, workspace.text(path).text))
    mounting = sorted(path for path in files if _MOUNTS.search(workspace.text(path).text))
    mounts = _mounts(symbols, search.first(_ROUTE_FILES, "files that mount routes", mounting))
    for file in search.first(_ROUTE_FILES, "files that declare routes", declaring):
        outline = workspace.outline(file)
        prefixes = ("", *_MOUNT.findall(workspace.text(file).text), *mounts.get(file, ()))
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
            # `View.as_view()`, or an object of the class
            named = (argument.receiver or argument.parts[0]) if argument.is_call else argument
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
