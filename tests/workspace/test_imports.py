import pytest

from tracewhy.semantics.imports import ImportGraph
from tracewhy.workspace import Project


@pytest.fixture
def graph(project):
    return lambda files: ImportGraph(Project(project(files), cache=False).snapshot())


PYTHON = """
    --- main.py
    import json
    from shop import cart, VERSION
    --- src/shop/__init__.py
    --- src/shop/cart.py
    from .pricing.rules import rate
    def broken(:
    --- src/shop/pricing/__init__.py
    --- src/shop/pricing/rules.py
    from .. import cart
    plugin = importlib.import_module("shop.plugin")
    # importlib.import_module("shop.unused")
    --- src/shop/plugin.py
    --- src/shop/unused.py
"""


def test_python_is_walked_breadth_first_through_cycles_and_syntax_errors(graph):
    assert [(file, degree) for file, degree, _ in graph(PYTHON).walk(["main.py"])] == [
        ("src/shop/cart.py", 1),
        ("src/shop/__init__.py", 1),
        ("src/shop/pricing/rules.py", 2),
        ("src/shop/plugin.py", 3),
    ]


@pytest.mark.parametrize(("depth", "count"), [(0, 0), (1, 2), (2, 3)])
def test_depth_bounds_the_walk(graph, depth, count):
    assert len(list(graph(PYTHON).walk(["main.py"], depth))) == count


def test_typescript(graph):
    imported = [
        "web/src/cart.ts",
        "web/src/ui/index.tsx",
        "shared/money.ts",
        "packages/log/src/index.ts",
        "web/src/types.ts",
        "web/src/old.cjs",
        "web/src/lazy.js",
    ]
    files = """\
--- tsconfig.base.json
{"compilerOptions": {"paths": {"@shared/*": ["./shared/*"], /* the last */ }}}
--- web/tsconfig.json
{"extends": "../tsconfig.base"} // a comment
--- packages/log/package.json
{"name": "@acme/log", "main": "dist/index.js"}
--- web/src/unused.ts
--- web/src/main.ts
import { total } from "./cart.js";
import * as ui from "./ui";
import money from "@shared/money";
import "@acme/log";
import React from "react";
export * from "./types";
const old = require("./old.cjs");
// import "./unused";
const lazy = () => import(`./lazy`);
function broken( {
"""
    assert graph(files + "".join(f"--- {path}\n" for path in imported)).imported_by("web/src/main.ts") == imported
