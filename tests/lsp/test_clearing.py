"""A failure goes when a command shows that it is mended, and stays when the command shows nothing of the kind."""

from lsp.driver import rewrite, shell, uri

FINISHED = "tracewhy/internal/finished"


async def test_a_crash_stays_whatever_status_a_pipe_gives_it(editor, shop):
    await editor.start(shop, options={"view": True})
    await editor.explain_run(shell(shop, "python main.py"))

    again = shell(shop, "python main.py | tee log")
    assert again["status"] == 0
    outcome = await editor.request(FINISHED, again)
    assert (outcome.title, outcome.passed) == ("KeyError", False)
    assert not (await editor.request(FINISHED, {**again, "text": ""})).passed
    for line in ("python main.py 2>&1 | head -0", "python main.py 2>log | cat", "python orders.py", "true"):
        await editor.request(FINISHED, shell(shop, line))
        assert editor.marks(), line

    rewrite(shop / "orders.py", '"Price"', '"price"')
    outcome = await editor.request(FINISHED, shell(shop, "python -u ./main.py 2>&1 | tee log"))
    assert (outcome.title, outcome.passed, outcome.isOfferMoot) == (None, True, True)
    assert (editor.recent, editor.marks()) == ([], [])


async def test_each_test_goes_when_it_passes_and_not_when_it_is_left_out(editor, tested_shop):
    async def after(line):
        await editor.request(FINISHED, shell(tested_shop, line))
        return [f"{entry.title} {entry.label}" for entry in editor.recent]

    await editor.start(tested_shop, options={"view": True})
    await editor.explain_run(shell(tested_shop, "pytest"))
    rewrite(tested_shop / "labels.py", "widht", "width")

    for line in ("pytest --collect-only", "pytest -x", "pytest --version", "pytest -q -k 'total or two'"):
        assert await after(line) == ["3 failures, 2 causes "], line
    assert await after("pytest test_shop.py::test_label") == ["KeyError: 'price' 2 failures, 1 cause"]

    rewrite(tested_shop / "orders.py", '"Price"', '"price"')
    assert await after("pytest -q -k label") == ["KeyError: 'price' 2 failures, 1 cause"]
    assert await after("python -m pytest -q") == []


async def test_a_unittest_goes_while_another_still_fails_but_not_when_its_file_breaks(editor, tested_shop):
    tests = tested_shop / "test_shop.py"
    rewrite(tests, "def test_", "def check_")
    cases = "".join(f"    def test_{name}(self): check_{name}()\n" for name in ("total", "label"))
    tests.write_text(f"{tests.read_text()}import unittest\nclass Shop(unittest.TestCase):\n{cases}")
    await editor.start(tested_shop, options={"view": True})
    await editor.explain_run(shell(tested_shop, "python -m unittest"))

    rewrite(tested_shop / "labels.py", "widht=30)", "width=30")
    await editor.request(FINISHED, shell(tested_shop, "python -m unittest"))
    assert editor.recent[0].title == "2 failures, 2 causes"
    rewrite(tested_shop / "labels.py", "width=30", "width=30)")
    await editor.request(FINISHED, shell(tested_shop, "python -m unittest"))
    assert editor.recent[0].title == "KeyError: 'price'"


async def test_a_vitest_test_goes_while_another_still_fails(editor, project):
    def ended(*failing):
        told = "".join(
            f" FAIL  a.test.js > {name}\nTypeError: {name} is not a function\n ❯ a.test.js:{line}:1\n\n"
            for line, name in failing
        )
        text = f"{told} Test Files  1 failed (1)\n      Tests  {len(failing)} failed (2)\n"
        return {"run": {"line": "npx vitest run", "cwd": uri(root)}, "status": 1, "text": text}

    root = project("--- a.test.js\ntest('add', () => add());\ntest('sum', () => sum());\n")
    await editor.start(root, options={"view": True})
    await editor.explain_run(ended((1, "add"), (2, "sum")))
    assert "2 failures" in editor.recent[0].title + editor.recent[0].label
    await editor.request(FINISHED, ended((2, "sum")))
    assert (editor.recent[0].title, editor.recent[0].label) == ("TypeError: sum is not a function", "")


async def test_a_traceback_that_a_command_only_showed_is_not_offered(editor, shop):
    (shop / "old.log").write_text(
        'Traceback (most recent call last):\n  File "/x/kiln.py", line 3, in f\nOSError: hot\n'
    )
    await editor.start(shop, options={"view": True})
    assert (await editor.request(FINISHED, shell(shop, "cat old.log"))).title is None
