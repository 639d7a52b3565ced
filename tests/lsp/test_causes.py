"""With several failures, the editor shows one cause at a time and keeps the others at hand."""

from pathlib import Path

from lsp.driver import crash, line_of, shell, text_at, until, uri
from lsprotocol import types
from pygls.uris import to_fs_path


def said(editor):
    return " ".join(mark.message for mark in editor.marks())


async def test_a_test_run_is_listed_by_cause_and_only_the_chosen_one_is_marked(editor, tested_shop):
    await editor.start(tested_shop, options={"view": True})
    await editor.explain_run(shell(tested_shop, "pytest"))

    [entry] = editor.recent
    assert entry.title == "3 failures, 2 causes"
    key, keyword = sorted(await editor.nodes(), key=lambda node: node["label"])
    rows = [[row["label"] for row in cause["children"] if row["kind"] == "test"] for cause in (key, keyword)]
    assert rows == [["test_total", "test_two"], ["test_label"]]
    assert [cause["children"][0]["label"] for cause in (key, keyword)] == ["1. orders.py:4", "1. labels.py:6"]

    await editor.request("tracewhy/internal/select", {"id": entry.id, "cause": key["cause"], "go": True})
    assert await editor.went_to() == "orders.py"
    assert "for KeyError" in said(editor)
    assert [word for word in ("TypeError", "`") if word in said(editor)] == []
    assert await editor.lenses(tested_shop / "labels.py") == []
    for _ in range(len(editor.marks()) + 1):
        await editor.run("tracewhy.nextSuspect")
        assert await editor.went_to() != "labels.py"

    await editor.run("tracewhy.nextCause")
    assert await editor.went_to() == "labels.py"
    assert "for TypeError" in said(editor)
    assert "KeyError" not in said(editor)


async def test_a_failed_line_is_a_link_that_chooses_its_cause_and_keeps_the_others(editor, tested_shop):
    await editor.start(tested_shop, options={"view": True})
    ended = shell(tested_shop, "pytest")
    labels = tested_shop / "labels.py"
    scan = await editor.request("tracewhy/internal/scan", {"text": ended["text"]})
    assert sum(text_at(ended["text"], link).startswith("FAILED test_shop.py::") for link in scan.errors) == 3

    for test, file in (("test_label", "labels.py"), ("test_two", "orders.py"), ("test_label", "labels.py")):
        line = line_of(ended["text"], f"FAILED test_shop.py::{test}")
        await editor.run("tracewhy.explain", {"text": ended["text"], "run": ended["run"], "line": line})
        assert await editor.went_to() == file
        assert [entry.title for entry in editor.recent] == ["3 failures, 2 causes"]
        editor.open(labels, labels.read_text().replace("widht", "width"))
    assert "Stale, the line has changed. Suspect 1" in said(editor)


async def test_in_a_log_the_traceback_under_the_cursor_is_explained(editor, tested_shop, tmp_path):
    other = shell(tested_shop, """python -c 'import labels; labels.shelf_label("ink")'""")["text"]
    log = tmp_path / "server.log"
    await editor.start(tested_shop)
    text = editor.open(log, "serving\n".join([crash(tested_shop), other, crash(tested_shop)]), "log")

    for under_cursor, file in (("widht=30", "labels.py"), ("in calculate_total", "orders.py")):
        cursor = types.Position(line_of(text, under_cursor), 0)
        action = (await editor.actions(log, types.Range(cursor, cursor)))[0]
        await editor.run(action.command.command, *action.command.arguments)
        assert await editor.went_to() == file


async def test_an_open_report_follows_what_is_shown(editor, shop):
    await editor.start(shop)
    await editor.explain(crash(shop))
    await editor.run("tracewhy.showReport")
    assert await editor.went_to() == "report.md"
    report = Path(to_fs_path(editor.client.shown_documents[-1].uri))
    assert not uri(report).startswith(uri(shop))

    await editor.explain(crash(shop).replace("KeyError", "LookupError"))
    await until(lambda: "LookupError" in report.read_text("utf-8"))
    await editor.run("tracewhy.clear")
    await until(lambda: report.read_text("utf-8").startswith("No failure is shown"))
