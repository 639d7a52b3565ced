"""A suspect in a file that is not code, through every door."""

import json

import pytest
from cli_support import json_report, tracewhy
from lsp.driver import crash, text_at, uri

SECRET = "plumorchard"
READERS = {
    "app.json": ('{\n  "host": "db",\n  "timeuot": 5\n}', "json.load(open('app.json'))"),
    "app.toml": ('host = "db"\ntimeuot = 5', "tomllib.load(open('app.toml', 'rb'))"),
    "app.csv": ("host,timeuot\ndb,5", "next(csv.DictReader(open('app.csv')))"),
    ".env": (f'HOST="a\n{SECRET}=\n"\nTIMEUOT={SECRET}', "os.environ"),
}


@pytest.fixture(params=READERS)
def broken(request, tmp_path, monkeypatch):
    text, reader = READERS[request.param]
    key = "TIMEOUT" if request.param == ".env" else "timeout"
    root = tmp_path / "app"
    root.mkdir()
    monkeypatch.chdir(root)
    (root / request.param).write_text(text + "\n")
    (root / "tracewhy.toml").touch()
    (root / "main.py").write_text(f"import csv, json, os, tomllib\n\nsettings = {reader}\nprint(settings['{key}'])\n")
    return root, request.param, crash(root)


def test_each_format_names_the_file_and_no_placeholder_or_secret(broken):
    root, file, trace = broken
    report = json_report("explain", cwd=root, input=trace)
    assert report["suspects"][0]["file"] == file
    assert report["suspects"][0]["diagnosis"]["rule"]
    assert SECRET not in json.dumps(report)
    for words in (["explain"], ["explain", "--format=markdown"], ["explain", "--format=quickfix"], ["context"]):
        shown = tracewhy(*words, cwd=root, input=trace).stdout
        assert f"{file}:{report['suspects'][0]['line']}" in shown
        assert not [word for word in ("<text>", "<module>", SECRET) if word in shown]
    assert "host" in shown.partition("## Code")[2].lower()


async def test_the_editor_marks_it_and_offers_the_edit(editor, broken):
    root, file, trace = broken
    await editor.start(root)
    await editor.explain(trace)
    path = root / file
    [mark], [lens] = editor.marks(path), await editor.lenses(path)
    assert text_at(path.read_text(), mark.range).lower() == "timeuot"
    shown = mark.message + lens.command.title + await editor.hover(path, mark.range.start)
    assert "timeout" in shown.lower()
    assert not [word for word in ("<text", "<module", SECRET) if word in shown]
    [fix] = await editor.actions(path, mark.range, ["quickfix"])
    assert [edit.new_text.lower() for edit in fix.edit.changes[uri(path)]] == ["timeout"]


async def test_a_trace_from_elsewhere_sets_no_mark_and_makes_no_jump(editor, shop):
    await editor.start(shop)
    trace = 'Traceback (most recent call last):\n  File "/x/kiln.py", line 3, in fire\nOSError: too hot\n'
    report = await editor.run("tracewhy.explain", trace)
    assert (report["verdict"], editor.marks(), editor.client.shown_documents) == ("cannot_tell", [], [])
