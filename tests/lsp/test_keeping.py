"""A new server shows what the last one did, from a file that is safe to leave on disk."""

import pytest
from lsp.driver import crash, line_of, rewrite, shell, until


@pytest.fixture
def store(tmp_path):
    return tmp_path / "storage" / "explanations.json"


def keeping_in(store):
    return {"view": True, "store": str(store)}


async def test_every_cause_comes_back_and_a_mended_line_is_stale(editor, next_editor, tested_shop, store):
    await editor.start(tested_shop, options=keeping_in(store))
    await editor.explain(crash(tested_shop), label="pasted")
    ended = shell(tested_shop, "pytest")
    await editor.explain_run(ended, line=line_of(ended["text"], "FAILED test_shop.py::test_label"))
    await editor.stop()
    labels = tested_shop / "labels.py"
    rewrite(labels, "widht", "width")
    rewrite(labels, "def label", "# Labels\ndef label")

    await next_editor.start(tested_shop, options=keeping_in(store))

    await until(lambda: next_editor.recent)
    assert [(e.title, e.shown) for e in next_editor.recent] == [(e.title, e.shown) for e in editor.recent]
    [mark] = [mark for mark in next_editor.marks(labels) if "Suspect 1" in mark.message]
    assert (mark.message[:5], mark.range.start.line) == ("Stale", 6)
    assert await next_editor.actions(labels, mark.range, ["quickfix"]) == []
    await next_editor.run("tracewhy.nextCause")
    [mark] = next_editor.marks(tested_shop / "orders.py")
    assert mark.message.startswith("Suspect 1")
    assert await next_editor.actions(tested_shop / "orders.py", mark.range, ["quickfix"])

    await next_editor.run("tracewhy.clear")
    await until(lambda: not store.exists())


async def test_no_value_or_secret_is_written(editor, project, store):
    root = project("""
        --- mail.py
        PASSWORD = "plum-orchard-4471"

        def domain(user, link):
            return user["mail"] + link

        def test_domain():
            domain({"name": "ada lovelace".title()}, f"postgres://app:{PASSWORD}@db")
    """)
    await editor.start(root, options=keeping_in(store))
    ended = shell(root, "API_TOKEN=ghp_0123456789abcdefghijABCDEFGHIJ012345 pytest -l mail.py")
    private = ("Ada Lovelace", "plum-orchard", "ghp_0123")
    assert [word for word in private if word not in str(ended)] == []
    await editor.explain_run(ended, label=ended["run"]["line"])
    assert "Ada Lovelace" in (await editor.inlays(root / "mail.py"))[0].label
    await editor.stop()

    kept = store.read_text()
    assert "KeyError" in kept
    assert [word for word in private if word in kept] == []
    assert store.stat().st_mode & 0o077 == 0


async def test_a_damaged_file_costs_only_what_it_held(editor, shop, store):
    store.parent.mkdir()
    store.write_text('{"0.1.0": [{"key"')
    await editor.start(shop, options=keeping_in(store))
    await editor.explain(crash(shop))
    assert [entry.title for entry in editor.recent] == ["KeyError: 'price'"]
