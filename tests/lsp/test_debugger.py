"""Stops of the real debugpy."""

from lsp.debugger import stop_of
from lsp.driver import rewrite

CHAINED = """
    try:
        print(calculate_total(items))
    except KeyError as error:
        try:
            raise ValueError("no total") from error
        except ValueError:
            report()


def report():
    raise RuntimeError("no total")
"""


async def test_chained_exceptions_are_errors_of_their_own_and_values_stand_beside_the_line(editor, shop):
    rewrite(shop / "main.py", "\n    print(calculate_total(items))\n", CHAINED)
    await editor.start(shop)

    report = await editor.run("tracewhy.explain", {"stop": stop_of(shop / "main.py")})

    chain = [
        (error["type"], error["relation"], [f["printed"]["function"] for f in error["frames"] if f["location"]])
        for error in report["failures"][0]["errors"]
    ]
    assert chain == [
        ("RuntimeError", None, ["report", "main", "<module>"]),
        ("ValueError", "context", ["main"]),
        ("KeyError", "cause", ["calculate_total", "main"]),
    ]
    billing = shop / "billing.py"
    [hint] = await editor.inlays(billing)
    assert hint.position.line == 3
    assert "'Price': 6" in hint.label

    editor.open(billing, billing.read_text("utf-8").replace('"price"', '"Price"'))
    assert await editor.inlays(billing) == []
