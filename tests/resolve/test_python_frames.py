import subprocess
import sys

import pytest

from tracewhy.parse import parse
from tracewhy.resolve import resolve, settle_ties
from tracewhy.workspace import Project

CART = """
    --- src/shop/__init__.py
    --- src/shop/cart.py
    import functools


    class Cart:
        @functools.cache
        def total(self):
            def price(item):
                return item["price"]

            return sum(map(lambda item: price(item), [{}]))
    --- src/shop/api.py
    def get(url):
        return request("get", url)
    --- main.py
    from shop.cart import Cart

    Cart().total()
"""


def traceback(*calls):
    """Calls are (file, line, function, echo), outermost first."""
    lines = [f'  File "{f}", line {n}, in {name}' + (f"\n    {echo}" if echo else "") for f, n, name, echo in calls]
    return "\n".join(["Traceback (most recent call last):", *lines, "KeyError: 'price'", ""])


@pytest.fixture
def place(project, frames_in):
    return lambda *call, files=CART: frames_in(project(files), traceback(call))[0]


def test_every_kind_of_definition_of_a_real_crash(project, frames_in):
    root = project(CART)
    done = subprocess.run(
        [sys.executable, "-B", "main.py"], cwd=root, env={"PYTHONPATH": "src"}, capture_output=True, text=True
    )
    assert [(str(f.location), f.definition.qualified_name, f.moved) for f in frames_in(root, done.stderr)] == [
        ("src/shop/cart.py:8", "Cart.total.price", False),
        ("src/shop/cart.py:10", "Cart.total.<lambda>", False),
        ("src/shop/cart.py:10", "Cart.total", False),
        ("main.py:3", "<module>", False),
    ]


@pytest.mark.parametrize(
    "printed",
    [
        "/srv/app/src/shop/cart.py",
        "/app/shop/cart.py",
        "/app/cart.py",
        "shop/cart.py",
        "../src/./shop/cart.py",
        ".../shop/cart.py",
        r"C:\Users\Ana María\My Shop\SRC\Shop\cart.py",
        "/usr/lib/python3.12/site-packages/shop/cart.py",
        "/usr/lib/python3/dist-packages/shop/cart.pyc",
        "/venv/lib/python3.8/site-packages/shop-1.0-py3.8.egg/shop/cart.py",
        "build/bdist.linux-x86_64/egg/shop/cart.py",
        "/tmp/x/build/lib/shop/__pycache__/cart.cpython-311.pyc",
    ],
)
def test_paths_of_other_machines(place, printed):
    frame = place(printed, 8, "price", 'return item["price"]')
    assert (frame.origin, frame.resolution, str(frame.location)) == ("in_project", "resolved", "src/shop/cart.py:8")


@pytest.mark.parametrize(
    "printed",
    [
        "/venv/lib/python3.12/site-packages/requests/api.py",
        "/venv/lib/python3.12/site-packages/api.py",
        "/venv/lib/python3.12/site-packages/other/shop/api.py",
        "/usr/lib/python3.12/shop/api.py",
        r"C:\Users\ana\Anaconda3\lib\json\api.py",
        "<frozen importlib._bootstrap>",
    ],
)
def test_a_library_is_never_the_project_however_alike(place, printed):
    frame = place(printed, 2, "get", 'return request("get", url)')
    assert (frame.origin, frame.location) == ("dependency", None)
    assert frame.reason


@pytest.mark.parametrize("printed", ["/home/ana/tools/api.py", "/home/ana/main.py", "<stdin>", "/etc/passwd"])
def test_a_name_alone_is_too_weak(place, printed):
    frame = place(printed, 2, "fetch_all", "return session.send(prepared)")
    assert (frame.origin, frame.resolution, frame.location) == ("out_of_corpus", "not_attempted", None)


def test_a_file_gone_from_the_installed_package_is_still_the_projects(place):
    frame = place("/venv/lib/python3.12/site-packages/shop/old.py", 2, "run", "")
    assert (frame.origin, frame.resolution, frame.location) == ("in_project", "not_found", None)


def test_a_package_installed_under_another_name_than_its_folder(place):
    files = '--- setup.py\nsetup(package_dir={"shop": "src"})\n--- src/db/rows.py\ndef eval(row):\n    return row[0]\n'
    frame = place("/venv/lib/python3.12/site-packages/shop/db/rows.py", 9, "eval", "return row[1]", files=files)
    assert str(frame.location) == "src/db/rows.py:2"


def test_boilerplate_does_not_make_a_users_script_the_projects_fixture(place):
    files = "--- tests/site/manage.py\nexecute_from_command_line(sys.argv)\n"
    frame = place("./manage.py", 16, "<module>", "execute_from_command_line(sys.argv)", files=files)
    assert frame.origin == "out_of_corpus"


@pytest.mark.parametrize("own", ["bin/shop", "scripts/shop.py"])
def test_an_installed_script(place, own):
    script = f"--- {own}\n#!/usr/bin/env python3\ndef main():\n    checkout(sys.argv)\n"
    frame = place("/usr/bin/shop", 3, "main", "checkout(sys.argv)", files=script)
    assert (str(frame.location), frame.definition.name) == (f"{own}:3", "main")


@pytest.mark.parametrize(
    ("line", "function", "echo", "expected"),
    [
        (80, "price", 'return item["price"]', (8, True, True)),
        (80, "price", "return  item['price']", (8, True, True)),
        (2, "price", 'return item["cost"]', (8, True, True)),
        (2, "old_name", "return sum(map(lambda item: price(item), [{}]))", (10, True, True)),
        (2, "price", "raise NotImplementedError", (7, True, False)),
        (80, "price", "", (7, True, False)),
        (8, "price", "raise NotImplementedError", (8, False, False)),
        (1, "price", "import functools", (7, True, False)),  # the echo is of a newer file than the one that ran
    ],
)
def test_moved_code_is_found_again(place, line, function, echo, expected):
    frame = place("/srv/src/shop/cart.py", line, function, echo)
    assert (frame.location.line, frame.moved, frame.line_is_certain) == expected


def test_deleted_code_gets_no_line(place):
    frame = place("/srv/src/shop/cart.py", 8, "discount", "rate = RATES[code]")
    assert (frame.origin, frame.resolution, frame.location) == ("in_project", "not_found", None)


def services(count):
    return "".join(f"--- service{n:02}/app/views.py\ndef show(request):\n    return {n}\n" for n in range(count))


@pytest.mark.parametrize("count", [2, 13, 40])
def test_a_tie_lists_ten_candidates_and_counts_the_rest(place, count):
    frame = place("/srv/app/views.py", 2, "show", "", files=services(count))
    assert (frame.resolution, frame.location) == ("ambiguous", None)
    assert [c.file for c in frame.candidates] == [f"service{n:02}/app/views.py" for n in range(min(count, 10))]
    assert frame.candidates_omitted == max(count - 10, 0)


def test_the_echo_settles_a_tie(place):
    frame = place("/srv/app/views.py", 2, "show", "return 2", files=services(4))
    assert str(frame.location) == "service02/app/views.py:2"


def test_the_other_frames_settle_a_tie(project, frames_in):
    root = project(services(40) + "--- service07/app/urls.py\ndef route():\n    show(None)\n")
    trace = traceback(("/srv/app/urls.py", 2, "route", ""), ("/srv/app/views.py", 2, "show", ""))
    assert str(frames_in(root, trace)[0].location) == "service07/app/views.py:2"


def test_the_callers_call_settles_a_tie(project):
    root = project(services(3) + "--- main.py\nfrom service01.app import views\nviews.show(None)\n")
    trace = traceback(("main.py", 2, "<module>", ""), ("/srv/app/views.py", 2, "show", ""))
    with Project(root) as opened:
        workspace = opened.snapshot()
        report = resolve(parse(trace), workspace)
        before, after = (r.failures[0].errors[0].frames[0] for r in (report, settle_ties(report, workspace)))
    assert (before.resolution, str(after.location)) == ("ambiguous", "service01/app/views.py:2")


def test_a_path_mapping_settles_a_tie(place):
    files = services(3) + '--- tracewhy.toml\npath-mappings = { "/srv" = "service01" }\n'
    assert str(place("/srv/app/views.py", 2, "show", "", files=files).location) == "service01/app/views.py:2"


def test_a_path_in_a_trace_is_never_opened(project, frames_in, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("def price():\n    pass\n")
    root = project(CART)
    frames = frames_in(root, traceback((outside, 2, "price", ""), (f"{root}/../outside.py", 2, "price", "")))
    assert [(frame.location, frame.definition) for frame in frames] == [(None, None)] * 2


def test_a_middleware_that_passes_the_request_on_is_plumbing(frames):
    placed = frames("""
        --- requirements.txt
        Django>=5
        --- site/middleware.py
        def timing(request):
            response = get_response(request)
        def audit(request):
            log(request)
        --- trace
        Traceback (most recent call last):
          File "/srv/site/middleware.py", line 4, in audit
          File "/srv/site/middleware.py", line 2, in timing
          File "/srv/site/middleware.py", line 2, in timing
        TypeError: 'NoneType' object is not callable
    """)
    assert [frame.plumbing for frame in placed] == [False, True, False]
