import json
import os
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest
from cli_support import PYTHON, TRACEWHY, json_report, tracewhy

SHOP = """
--- Orders.py
def load():
    return {"mark": "✓", "Price": 3}
--- billing.py
from Orders import load
def total():
    return load()["price"]
total()
"""


@pytest.fixture
def shop(project):
    return project(SHOP).resolve()


@pytest.fixture
def trace(shop):
    return subprocess.run([PYTHON, "-B", "billing.py"], cwd=shop, capture_output=True, text=True).stderr


def test_redirected_markdown_is_utf_8(shop, trace):
    done = tracewhy("explain", "--format", "markdown", cwd=shop, input=trace.encode())
    assert '\n+    return {"mark": "✓", "price": 3}' in done.stdout.decode()


def test_no_program_of_the_project_is_started(shop, trace):
    # Started as git, this copy of Python would run the file that is named like git's first argument.
    shutil.copy(PYTHON, shop / "git.exe")
    (shop / "version").write_text("open('ran', 'w')")
    (shop / "pbpaste.bat").write_text("@echo x >ran\n")
    (shop / ".git").mkdir()
    variables = {"PATH": f".;{Path(PYTHON).parent}", "PYTHONHOME": str(Path(PYTHON).parent)}
    assert "git is not on the PATH" in json_report("explain", cwd=shop, input=trace, **variables)["notices"][0]
    assert "cannot read the clipboard" in tracewhy("explain", "--clipboard", cwd=shop, **variables).stderr
    assert not (shop / "ran").exists()


def test_a_closed_pipe_is_not_a_bug(shop, trace):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TRACEWHY, "explain"], cwd=shop, input=trace.encode(), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("respell", [str.lower, lambda path: path[0].lower() + path[1:]], ids=["all", "the drive"])
def test_letter_case_does_not_matter(shop, respell):
    (shop / "copy").mkdir()
    shutil.copy(shop / "Orders.py", shop / "copy")
    text = f'Traceback (most recent call last):\n  File "{respell(str(shop / "Orders.py"))}", line 2, in load\nKeyError: 1\n'
    report = json_report("explain", "--root", respell(str(shop)), cwd=shop, input=text)
    assert report["failures"][0]["errors"][0]["frames"][0]["location"] == {"file": "Orders.py", "line": 2}


def test_a_decomposed_name_is_found(shop):
    name = unicodedata.normalize("NFD", "résumé.py")
    (shop / name).write_text("def load():\n    return 1\n")
    text = 'Traceback (most recent call last):\n  File "D:\\app\\résumé.py", line 2, in load\nKeyError: 1\n'
    assert json_report("explain", cwd=shop, input=text.encode())["suspects"][0]["file"] == name


def test_coverage_on_a_unc_path(shop, trace):
    subprocess.run([PYTHON, "-B", "-m", "coverage", "run", "billing.py"], cwd=shop, capture_output=True)
    shared = Path(rf"\\localhost\{shop.drive[0]}$", *shop.parts[1:], ".coverage")
    report = json_report("explain", "--coverage", shared, cwd=shop, input=trace)
    assert report == json_report("explain", "--coverage", ".coverage", cwd=shop, input=trace)


def test_the_language_server_marks_a_buffer_under_the_editors_spelling(shop, trace):
    # VS Code writes the drive in lower case, and escapes its colon.
    root = f"file:///{shop.drive[0].lower()}%3A{shop.as_posix()[2:]}"
    text = "\n\n" + (shop / "Orders.py").read_text("utf-8")
    buffer = {"uri": f"{root}/Orders.py", "languageId": "python", "version": 1, "text": text}
    heard = []

    def send(method, params, **request):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        while request:
            length = int(server.stdout.readline().split()[1])
            while server.stdout.readline().strip():
                pass
            heard.append(json.loads(server.stdout.read(length)))
            if heard[-1].get("id") == request["id"] and "method" not in heard[-1]:
                return heard[-1]["result"]

    with subprocess.Popen([*TRACEWHY, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        send("initialize", {"processId": None, "rootUri": root, "capabilities": {}}, id=1)
        send("initialized", {})
        send("textDocument/didOpen", {"textDocument": buffer})
        best = send("tracewhy/explain", {"text": trace}, id=2)["suspects"][0]
        send("shutdown", None, id=3)
        send("exit", None)
    assert (server.returncode, best["file"], best["line"]) == (0, "Orders.py", 4)
    marked = [each["params"] for each in heard if each.get("method") == "textDocument/publishDiagnostics"]
    assert any(each["uri"] == buffer["uri"] and each["diagnostics"] for each in marked)
