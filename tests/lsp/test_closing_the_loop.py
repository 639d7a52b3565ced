"""From the hover to a fix, a rerun or an assistant."""

import asyncio
import json
import sys
from urllib.parse import unquote

import pytest
from lsp.driver import PATIENCE, crash, links_in, rewrite, shell, uri
from pygls.exceptions import JsonRpcInvalidParams

RERUN = "Apply the fix and rerun ‘python main.py’"


async def test_the_hover_links_to_the_fix_until_its_line_changes(editor, shop):
    await editor.start(shop, options={"view": True, "trusted": True})
    await editor.explain_run(shell(shop, "python main.py"))
    orders = shop / "orders.py"
    [mark] = editor.marks(orders)

    hover = await editor.hover(orders, mark.range.start)

    assert hover.index("billing.py:4") < hover.index("**Fix:**") < hover.index("**Back from the failure:**")
    assert [words for words in ("Suspect 1", "To confirm") if words in hover] == []
    commands = [link.partition("?")[2] for link in links_in(hover) if link.startswith("command:tracewhy.applyFix?")]
    [only_fix], [with_rerun] = (json.loads(unquote(each)) for each in commands)
    assert (await editor.request("tracewhy/internal/fix", only_fix)).rerun is None
    rerun = (await editor.request("tracewhy/internal/fix", with_rerun)).rerun
    assert (rerun.line, rerun.cwd) == ("python main.py", str(shop))

    editor.open(orders, orders.read_text("utf-8").replace('"Price"', '"cost"'))
    assert "command:" not in await editor.hover(orders, mark.range.start)
    with pytest.raises(JsonRpcInvalidParams, match="no longer fits"):
        await editor.request("tracewhy/internal/fix", with_rerun)


@pytest.mark.parametrize(("trusted", "vouched_for"), [(True, True), (False, True), (True, False)])
async def test_a_rerun_needs_trust_and_a_command_that_the_shell_vouches_for(editor, shop, trusted, vouched_for):
    await editor.start(shop, options={"view": True, "trusted": trusted})
    ended = shell(shop, "python main.py")
    ended["run"]["canRepeat"] = vouched_for
    await editor.explain_run(ended)

    [mark] = editor.marks(shop / "orders.py")
    titles = [action.title for action in await editor.actions(shop / "orders.py", mark.range, ["quickfix"])]
    asked = {"id": editor.recent[0].id, "cause": 0, "rank": 1, "rerun": True}
    rerun = (await editor.request("tracewhy/internal/fix", asked)).rerun
    assert (RERUN in titles) == (rerun is not None) == (trusted and vouched_for)
    assert "`" not in "".join(titles)


async def test_the_fix_of_one_cause_is_not_blamed_for_the_other(editor, tested_shop, git):
    for words in (["init"], ["add", "."], ["commit", "-m", "Open the shop"]):
        git(tested_shop, *words)
    await editor.start(tested_shop, options={"view": True})
    before = await editor.explain_run(shell(tested_shop, "pytest"))
    rewrite(tested_shop / "labels.py", "widht", "width")

    after = await editor.explain_run(shell(tested_shop, "pytest"))

    assert [cause["suspects"] for cause in after["causes"]] == [
        cause["suspects"] for cause in before["causes"] if len(cause["failures"]) == 2
    ]
    assert "labels.py" not in [suspect["file"] for suspect in after["suspects"]]

    orders = tested_shop / "orders.py"
    rewrite(orders, '"Price"', '"prize"')
    editor.open(orders)
    assert "prize" in (await editor.explain_run(shell(tested_shop, "pytest")))["summary"]


async def test_the_hover_links_to_what_the_line_uses_of_a_library(editor, project):
    root = project("""
        --- main.py
        from markdown_it import MarkdownIt

        MarkdownIt().render("text", evn={})
    """)
    await editor.start(root, options={"view": True, "python": sys.executable})
    await editor.explain(crash(root))
    [mark] = [mark for mark in editor.marks(root / "main.py") if mark.message.startswith("Suspect 1")]
    async with asyncio.timeout(PATIENCE):
        while "In the library" not in (hover := await editor.hover(root / "main.py", mark.range.start)):
            await asyncio.sleep(0.05)
    assert [link for link in links_in(hover) if "/markdown_it/main.py#L" in link and not link.startswith(uri(root))]


@pytest.mark.parametrize("form", ["report", "context"])
async def test_an_assistant_gets_masked_text_and_changes_nothing_on_screen(editor, shop, form):
    await editor.start(shop, options={"view": True})
    with pytest.raises(JsonRpcInvalidParams, match="No failure is shown"):
        await editor.request("tracewhy/internal/answer", {"form": form})

    text = crash(shop).replace("KeyError: 'price'", "KeyError: 'price'\nwhile using postgres://app:plum-4471@db")
    asked = await editor.request("tracewhy/internal/answer", {"form": form, "question": {"text": text}})
    assert (editor.recent, editor.marks()) == ([], [])
    await editor.explain(text)
    for answer in (asked, await editor.request("tracewhy/internal/answer", {"form": form})):
        assert "orders.py" in answer
        assert "app:[masked]@db" in answer
        assert "plum-4471" not in answer


async def test_the_view_offers_the_assistant_when_it_cannot_tell(editor, shop):
    await editor.start(shop, options={"view": True})
    await editor.explain('Traceback (most recent call last):\n  File "/x/kiln.py", line 3, in fire\nOSError: hot\n')
    assert "assistant" in [node["kind"] for node in await editor.nodes()]
    await editor.explain(crash(shop))
    assert "assistant" not in [node["kind"] for node in await editor.nodes()]
