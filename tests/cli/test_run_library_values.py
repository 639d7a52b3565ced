"""What `run` sees of arrays, tables and responses. A library that is not installed is skipped."""

from importlib.util import find_spec

import pytest
from cli_support import PYTHON, tracewhy

TRAP = "type('Trap', (numpy.ndarray,), {'shape': property(lambda _: open('ran', 'w'))})"
STREAM = "(open('ran', 'w') for _ in 'a')"


@pytest.mark.parametrize(
    ("module", "value", "shown"),
    [
        ("numpy", f"numpy.zeros((10, 2)).view({TRAP})", "ndarray(shape=(10, 2), dtype=float64)"),
        ("pandas", "pandas.DataFrame({' price': [1.5, 2]})", "DataFrame(2 rows; columns: ' price': float64)"),
        ("pandas", "pandas.Series([True])", "Series(1 row, dtype=bool)"),
        ("werkzeug", "werkzeug.Response('no sku', 422)", "Response(422, 'no sku')"),
        ("werkzeug", "werkzeug.Response('private', 200)", "Response(200)"),
        ("werkzeug", f"werkzeug.Response({STREAM}, 500)", "Response(500)"),
        ("starlette.responses", "starlette.responses.JSONResponse([1], 400)", "Response(400, '[1]')"),
    ],
)
def test_the_failing_line_shows_what_it_held(tmp_path, module, value, shown):
    if not find_spec(module.partition(".")[0]):
        pytest.skip(f"{module} is not installed")
    (tmp_path / "tracewhy.toml").touch()
    (tmp_path / "main.py").write_text(f"import {module}\nheld, unused = {value}, 7\nheld.missing\n")
    report = tracewhy("run", "--", PYTHON, "main.py", cwd=tmp_path).stderr
    assert f"held = {shown}\n" in report
    assert "unused = 7" not in report
    assert not (tmp_path / "ran").exists()
