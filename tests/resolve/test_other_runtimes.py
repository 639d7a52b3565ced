import pytest

from tracewhy.resolve.names import read_name


def summary(frames):
    return [(str(f.location), f.definition.qualified_name) if f.location else f.origin for f in frames]


CART_JS = """
    --- package.json
    {"name": "@acme/shop"}
    --- src/cart.js
    function lineTotal(item) {
      return item.price;
    }
"""


@pytest.mark.parametrize(
    "printed",
    [
        "/srv/app/src/cart.js",
        "file:///srv/my%20app/src/cart.js",
        "http://localhost:5173/src/cart.js?t=17",
        "webpack:///./src/cart.js",
        "webpack-internal:///(rsc)/./src/cart.js",
        r"C:\app\src\cart.js",
        "/usr/lib/node_modules/@acme/shop/src/cart.js",
    ],
)
def test_javascript_paths(project, frames_in, printed):
    placed = frames_in(project(CART_JS), f"TypeError: x\n    at lineTotal ({printed}:2:15)\n")
    assert summary(placed) == [("src/cart.js:2", "lineTotal")]


@pytest.mark.parametrize(
    "printed",
    [
        "/srv/app/node_modules/other/src/cart.js",
        "/srv/node_modules/@acme/shop/node_modules/other/src/cart.js",
        "node:internal/src/cart",
    ],
)
def test_javascript_dependencies(project, frames_in, printed):
    assert summary(frames_in(project(CART_JS), f"TypeError: x\n    at lineTotal ({printed}:2:15)\n")) == ["dependency"]


def test_a_callback_named_after_its_caller(frames):
    assert summary(
        frames("""
        --- index.js
        function later() {
          setTimeout(() => {
            boom();
          });
        }
        --- trace
        ReferenceError: boom is not defined
            at Timeout._onTimeout (/srv/app/index.js:3:5)
        """)
    ) == [("index.js:3", "later.<anonymous>")]


def test_jvm_frames_map_through_their_package(frames):
    assert summary(
        frames("""
        --- core/src/main/java/com/acme/stock/List.java
        package com.acme.stock;
        class List {
            List() {
                items.forEach(item -> {
                    check(item);
                });
            }
            static class Row {
                void add() { fail(); }
            }
        }
        --- core/src/main/java/com/acme/web/List.java
        package com.acme.web;
        class List {}
        --- Route.kt
        package com.acme.routes
        fun plan() {
            List()
        }
        --- trace
        java.lang.IllegalStateException: full
        \tat com.acme.stock.List$Row.add(List.java:9)
        \tat com.acme.stock.List.lambda$new$0(List.java:5)
        \tat java.base/java.util.List.forEach(List.java:4)
        \tat com.acme.stock.List.<init>(List.java:4)
        \tat com.acme.stock.List$Row.add(Unknown Source)
        \tat com.acme.routes.RouteKt.plan(Route.kt:3)
        """)
    ) == [
        ("core/src/main/java/com/acme/stock/List.java:9", "List.Row.add"),
        ("core/src/main/java/com/acme/stock/List.java:5", "List.List.<anonymous>"),
        "dependency",
        ("core/src/main/java/com/acme/stock/List.java:4", "List.List"),
        ("core/src/main/java/com/acme/stock/List.java:9", "List.Row.add"),
        ("Route.kt:3", "plan"),
    ]


def test_go_frames_map_through_the_module(frames):
    assert summary(
        frames("""
        --- go.mod
        module example.com/depot/v2
        --- sync/map.go
        package sync
        func (m *Map) Load() {
        \tpanic(1)
        }
        --- trace
        panic: 1

        goroutine 1 [running]:
        example.com/depot/v2/sync.(*Map).Load(0x0)
        \t/go/pkg/mod/example.com/depot/v2@v2.1.0/sync/map.go:3 +0x1d
        sync.(*Map).Load(0x0)
        \t/opt/toolchain/src/sync/map.go:3 +0x1d
        example.com/other/sync.(*Map).Load(0x0)
        \t/go/pkg/mod/example.com/other@v1.0.0/sync/map.go:3 +0x1d
        """)
    ) == [("sync/map.go:3", "Map.Load"), "dependency", "dependency"]


def test_dotnet_without_debug_symbols_is_placed_by_its_class(frames):
    inner, outer = frames("""
        --- Shop/Cart.cs
        namespace Shop;
        class Cart {
            public int Total() {
                return items.First();
            }
        }
        --- trace
        Unhandled exception. System.InvalidOperationException: Sequence contains no elements
           at System.Linq.ThrowHelper.ThrowNoElementsException()
           at Shop.Cart.Total()
    """)
    assert summary([inner, outer]) == ["dependency", ("Shop/Cart.cs:3", "Cart.Total")]
    assert not outer.line_is_certain


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Cart.total(self, items)", "total"),
        ("Cart.total.<locals>.price", "price"),
        ("<genexpr>", None),
        ("Layer.handle [as handle_request]", "handle"),
        ("Object.<anonymous>", None),
        ("Cart.#price", "#price"),
        ("get total", "total"),
        ("render/<", "render"),
        ("com.acme.Cart.lambda$total$0", "total"),
        ("com.acme.Cart$Row.<init>", "Row"),
        ("Tally$$anonfun$main$1.apply", None),
        ("Tally$.$anonfun$main$1", "main"),
        ("example.com/a/b.(*Set[...]).Add.func1.2", "Add"),
        ("depot::main::{{closure}}", "main"),
        ("<depot::Crate as core::str::FromStr>::from_str::h0123456789abcdef", "from_str"),
        ("block (2 levels) in Manifest#valid?", "valid?"),
        ("Shop.Cart.<Total>d__3.MoveNext()", "Total"),
        (r"App\Truck->share", "share"),
    ],
)
def test_the_name_that_the_source_spells(printed, name):
    assert read_name(printed).simple == name
