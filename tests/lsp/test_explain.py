import asyncio
import re

import pytest
from lsp.driver import crash, links_in, text_at, until, uri
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

import tracewhy
from tracewhy.render import json_report

Severity = types.DiagnosticSeverity


async def test_a_trace_becomes_marks_lenses_and_a_hover_until_cleared(editor, shop, git):
    git(shop, "init")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Total the cart")
    await editor.start(shop)
    trace, orders = crash(shop), shop / "orders.py"

    report = await editor.explain(trace)

    expected = json_report.to_dict(tracewhy.explain(trace, root=shop))["suspects"]
    assert [(each.file, each.line, each.confidence) for each in report.suspects] == [
        (each["file"], each["line"], each["confidence"]) for each in expected
    ]
    assert len(editor.marks()) == sum(each.confidence >= 0.03 for each in report.suspects) < len(report.suspects)

    mark = editor.marks(orders)[0]
    assert text_at(orders.read_text("utf-8"), mark.range) == "Price"
    chain = [(each.message, each.location.range.start.line) for each in mark.related_information]
    assert chain[-3:] == [("KeyError in calculate_total", 3), ("called from main", 6), ("called from main.py", 9)]

    lens = (await editor.lenses(orders))[0]
    assert re.fullmatch(r"Suspect 1 · <?\d+% · .+", lens.command.title)
    assert lens.command.command == "tracewhy.showReport"

    async with asyncio.timeout(30):
        while "Total the cart" not in (hover := await editor.hover(orders, mark.range.start)):
            await asyncio.sleep(0.02)
    assert "`load_items`" in hover
    assert uri(shop / "billing.py") + "#L4" in links_in(hover)
    assert await editor.hover(orders, types.Position(4, 6)) is None

    await editor.run("tracewhy.clear")
    assert editor.marks() == []
    assert await editor.lenses(orders) == []


async def test_an_editor_with_no_extension_gets_there_by_code_actions(editor, shop, tmp_path):
    await editor.start(shop)
    log = tmp_path / "server.log"
    text = editor.open(log, "starting\n" + crash(shop) * 2, "log")

    links = await editor.client.text_document_document_link_async(
        types.DocumentLinkParams(types.TextDocumentIdentifier(uri(log)))
    )
    assert len(links) == 6
    assert text_at(text, links[-1].range) == '"/srv/app/billing.py", line 4'
    assert links[-1].target == uri(shop / "billing.py") + "#L4"

    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    (action,) = await editor.actions(log, top)
    await editor.run(action.command.command, *action.command.arguments)
    await editor.run("tracewhy.showReport")

    visit, opened = editor.client.shown_documents
    assert (visit.uri, visit.selection.start.line) == (uri(shop / "orders.py"), 3)
    assert opened.uri.endswith(".md")
    assert not opened.uri.startswith(uri(shop))
    assert (await editor.run("tracewhy.report")).startswith("# Bug Localization Report")
    assert "def load_items" in await editor.run("tracewhy.context")


async def test_the_suspects_of_a_failure_with_no_diagnosis_are_stepped_through(editor, shop):
    await editor.start(shop)
    report = await editor.run("tracewhy.explain", crash(shop).replace("KeyError: 'price'", "RuntimeError: no total"))
    for command in ("nextSuspect", "previousSuspect", "previousSuspect"):
        await editor.run(f"tracewhy.{command}")

    places = [(uri(shop / each["file"]), each["line"]) for each in report["suspects"] if each["confidence"] >= 0.03]
    visits = [(each.uri, each.selection.start.line + 1) for each in editor.client.shown_documents]
    assert visits == [places[i] for i in (0, 1, 0, -1)]
    by_rank = sorted(editor.marks(), key=lambda mark: int(mark.message.split()[1]))
    assert [mark.severity == Severity.Hint for mark in by_rank] == [rank >= 3 for rank in range(len(places))]


async def test_a_quick_fix_mends_the_program_even_after_the_line_has_moved(editor, shop):
    await editor.start(shop)
    report = await editor.explain(crash(shop))
    file = shop / report.suspects[0].file
    text = "# a new first line\n" + editor.open(file)
    editor.change(file, text)
    line = types.Position(report.suspects[0].line, 0)

    (fix,) = await editor.actions(file, types.Range(line, line), [types.CodeActionKind.QuickFix])

    ((target, (edit,)),) = fix.edit.changes.items()
    assert target == uri(file)
    file.write_text(text.replace(text_at(text, edit.range), edit.new_text), "utf-8")
    with pytest.raises(AssertionError):
        crash(shop)
    editor.change(file, file.read_text("utf-8"))
    assert await editor.actions(file, types.Range(line, line), [types.CodeActionKind.QuickFix]) == []


async def test_marks_follow_unsaved_text_and_turn_stale(editor, shop):
    await editor.start(shop, watching=True)
    orders = shop / "orders.py"
    saved = orders.read_text("utf-8")
    unsaved = editor.open(orders, "# form feed \f and \u2028 end no line\n" + saved)
    await editor.explain(crash(shop))

    def is_at(line, stale=False):
        mark = editor.marks(orders)[0]
        return mark.range.start.line == line and mark.message.startswith("Stale") == stale

    assert is_at(4)
    editor.change(orders, "\r\n\r\n" + unsaved)
    await until(lambda: is_at(6))
    editor.change(orders, unsaved.replace('"Price"', '"cost"'))
    await until(lambda: is_at(4, stale=True))
    assert "stale" in (await editor.lenses(orders))[0].command.title
    editor.close(orders)
    await until(lambda: is_at(3))
    orders.write_text("\n" * 9 + saved, "utf-8")
    editor.tell_file_changed(orders, types.FileChangeType.Changed)
    await until(lambda: is_at(12))


async def test_the_trace_picks_its_folder_and_new_files_are_seen(editor, shop, project):
    other = project("--- main.py\nprint()\n")
    await editor.start(other, shop, watching=True)
    await editor.explain(crash(shop))
    assert editor.marks(shop / "orders.py")
    assert editor.registrations[0].registrations[0].method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES

    (other / "late.py").write_text("1 / 0\n")
    editor.tell_file_changed(other / "late.py", types.FileChangeType.Created)
    await editor.explain(crash(other, "late.py"))
    assert editor.marks() == editor.marks(other / "late.py") != []


async def test_a_lone_file_needs_no_folder(editor, shop):
    await editor.start()
    with pytest.raises(JsonRpcInvalidParams, match="Open the project's folder"):
        await editor.explain(crash(shop))
    editor.open(shop / "main.py")
    await editor.explain(crash(shop))
    assert editor.marks(shop / "orders.py")


async def test_a_folder_opened_through_a_link_keeps_its_spelling(editor, shop, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(shop)
    await editor.start(link)
    await editor.explain(crash(shop))
    assert editor.marks(link / "orders.py")


async def test_text_from_a_trace_stays_text(editor, project, tmp_path):
    markup = "[run](command:workbench.action.quit) ` <img src=x> ![i](http://localhost/i) $(bug) \x1b[2J"
    root = project(f"--- main.py\ndef look(table):\n    return table[{markup!r}]\nlook({{{markup.upper()!r}: 1}})\n")
    (tmp_path / "private.py").write_text("outside_the_project = 1\n")
    outside = f'Traceback (most recent call last):\n  File "{tmp_path}/private.py", line 1, in <module>\n'
    await editor.start(root)

    await editor.explain(outside + crash(root).partition("\n")[2])

    marks = editor.marks(root / "main.py")
    hovers = [await editor.hover(root / "main.py", mark.range.start) for mark in marks]
    report = await editor.run("tracewhy.report")
    assert "workbench" in "".join(hovers)
    assert {link.partition("#")[0] for text in (*hovers, report) for link in links_in(text)} <= {uri(root / "main.py")}
    titles = "".join(lens.command.title for lens in await editor.lenses(root / "main.py"))
    assert "](" not in titles
    assert "$(" not in titles
    everything = "".join([*hovers, report, titles, *(mark.message for mark in marks)])
    assert "\x1b" not in everything
    assert "outside_the_project" not in everything


async def test_the_view_holds_recent_failures_from_text_and_from_a_debugger(editor, shop):
    await editor.start(shop, options={"view": True})
    await editor.explain(crash(shop), key="run", label="python main.py")
    frames = [
        {"name": "get", "file": "/usr/lib/python3.12/site-packages/cache/core.py", "line": 9},
        {"name": "load_items", "file": str(shop / "orders.py"), "line": 3, "values": [["rows", "None"]]},
    ]
    stop = {"type": "TypeError", "message": "'NoneType' object is not iterable", "frames": frames}
    await editor.request("tracewhy/explain", {"stop": stop})
    newer, older = editor.recent
    assert (newer.shown, older.shown, older.title, older.label) == (True, False, "KeyError: 'price'", "python main.py")

    nodes = await editor.request("tracewhy/internal/nodes", {"id": newer.id})
    stack = next(node for node in nodes if node["kind"] == "stack")
    assert [node["label"] for node in stack["children"]] == ["1 library frame", "orders.py:3"]

    await editor.request("tracewhy/internal/select", {"id": older.id})
    assert editor.recent[1].shown
    (walk,) = [mark for mark in editor.marks() if mark.related_information]
    assert (walk.message, walk.range.start.line) == ("KeyError: 'price'", 3)
    assert uri(shop / "orders.py") in [step.location.uri for step in walk.related_information]
    await editor.run("tracewhy.clear", "run")
    assert [each.id for each in editor.recent] == [newer.id]
    assert editor.marks() == []

    lone_frame = await editor.request(
        "tracewhy/internal/scan", {"text": '  File "/app/orders.py", line 3, in load_items'}
    )
    assert [(link.file, link.line) for link in lone_frame.frames] == [("orders.py", 3)]
    chatter = await editor.request("tracewhy/internal/scan", {"text": "3 passed, no errors"})
    assert (chatter.title, chatter.frames, chatter.errors) == (None, [], [])


async def test_suspects_are_shown_while_jedi_is_slow_and_then_refined(editor, project, tmp_path):
    root = project("""
        --- stores.py
        class Cold:
            def fetch(self):
                return None
        class Warm:
            def fetch(self):
                return None
        --- main.py
        from stores import Warm
        def main():
            stores = [Warm()]
            return stores[0].fetch().size
        main()
    """)
    (gate := tmp_path / "gate").touch()
    await editor.start(root, gate=gate, gated="jedi")
    answer = editor.explain(crash(root))
    await until(lambda: editor.marks(root / "stores.py"))
    assert not answer.done()
    gate.unlink()
    origins = [s.function for s in (await answer).suspects if any(e.kind == "value_origin" for e in s.evidence)]
    assert origins == ["Warm.fetch"]
