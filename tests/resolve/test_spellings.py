"""Windows ignores letter case, and macOS also the form of accented letters."""

import unicodedata

import pytest

CODE = "def load(x):\n    return x[0]\n"
DECOMPOSED = unicodedata.normalize("NFD", "café/résumé.py")


def placed(explained, files, printed, function="load", more=""):
    trace = f'Traceback (most recent call last):\n  File "{printed}", line 2, in {function}\nKeyError: 0\n'
    report = explained("".join(f"--- {file}\n{CODE}" for file in files) + f"{more}--- trace\n{trace}")
    location = report.failures[0].errors[0].frames[0].location
    return location and location.file


@pytest.mark.parametrize(
    ("files", "printed", "expected"),
    [
        (["shop/Cart.py"], r"c:\app\SHOP\cart.py", "shop/Cart.py"),
        (["shop/Cart.py"], "/Users/ada/app/shop/cart.py", "shop/Cart.py"),
        ([DECOMPOSED], "/srv/café/résumé.py", DECOMPOSED),
        (["café/résumé.py"], f"/srv/{DECOMPOSED}", "café/résumé.py"),
        (["a/Cart.py", "b/cart.py"], r"C:\app\cart.py", "b/cart.py"),
        (["a/Cart.py", "b/cart.py"], r"C:\app\Cart.py", "a/Cart.py"),
    ],
)
def test_another_spelling_is_found_and_the_exact_one_wins(explained, files, printed, expected):
    assert placed(explained, files, printed) == expected


def test_outside_windows_another_case_needs_the_code_to_agree(explained):
    assert placed(explained, ["shop/Cart.py"], "/srv/shop/cart.py", function="save") is None


def test_a_path_mapping_holds_for_either_case_of_the_drive(explained):
    settings = "--- tracewhy.toml\n[path-mappings]\n'C:\\App' = 'two'\n"
    assert placed(explained, ["one/cart.py", "two/cart.py"], r"c:\app\cart.py", more=settings) == "two/cart.py"
