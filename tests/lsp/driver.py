"""A real server process behind pytest-lsp, and the project that most tests explain."""

import asyncio
import os
import subprocess
import sys

from lsprotocol import types
from markdown_it import MarkdownIt
from pygls.uris import from_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

PATIENCE = 20  # seconds; only a hang takes this long

SHOP = """
    --- orders.py
    def load_items(rows):
        items = []
        for name, price in rows:
            items.append({"icon": "🛒", "name": name, "Price": price})
        return items
    --- billing.py
    def calculate_total(items):
        total = 0
        for item in items:
            total += len("🧾") * item["price"]
        return total
    --- main.py
    from billing import calculate_total
    from orders import load_items


    def main():
        items = load_items([("ink", 6)])
        print(calculate_total(items))


    main()
"""

# With SHOP: three failing tests of two causes.
SHOP_TESTS = """
    --- labels.py
    def label(name, width=20):
        return name.ljust(width)


    def shelf_label(name):
        return label(name, widht=30)
    --- test_shop.py
    from billing import calculate_total
    from labels import shelf_label
    from orders import load_items


    def test_total():
        assert calculate_total(load_items([("ink", 6)])) == 6


    def test_two():
        assert calculate_total(load_items([("ink", 6), ("pen", 2)])) == 8


    def test_label():
        assert len(shelf_label("ink")) == 30
"""

# The real server, except that one step cannot be interrupted while the file named by the first argument exists.
GATED_SERVER = """
import os, sys, time
from tracewhy import lsp, pipeline
from tracewhy.workspace.jedi.client import JediClient

owner, name = {"ranking": (pipeline, "rank"), "jedi": (JediClient, "ask")}[sys.argv[2]]

def gated(*args, real=getattr(owner, name), **options):
    while os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    return real(*args, **options)

setattr(owner, name, gated)
lsp.serve()
"""


def crash(root, script="main.py"):
    """What the program really prints, as if it had run in a container."""
    done = subprocess.run([sys.executable, "-B", str(root / script)], capture_output=True, encoding="utf-8")
    assert done.returncode
    return done.stderr.replace(str(root), "/srv/app")


def shell(root, line):
    """Run a command line. The result is what the extension tells the server when a command ends."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        line, shell=True, cwd=root, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    return {"run": {"line": line, "cwd": uri(root), "canRepeat": True}, "status": done.returncode, "text": done.stdout}


def rewrite(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def line_of(text, wanted):
    """The last that holds it, from 0."""
    return max(number for number, line in enumerate(text.split("\n")) if wanted in line)


def links_in(markdown):
    parser = MarkdownIt()
    parser.validateLink = lambda _: True
    tokens = [child for token in parser.parse(markdown) for child in (token, *(token.children or ()))]
    assert not [token for token in tokens if token.type.startswith("html") or token.type == "image"]
    return [token.attrs["href"] for token in tokens if token.type == "link_open"]


def uri(path):
    return from_fs_path(str(path))


def text_at(text, span):
    """The text of a one-line range, counted in UTF-16 units as an editor would."""
    units = text.split("\n")[span.start.line].encode("utf-16-le")
    return units[2 * span.start.character : 2 * span.end.character].decode("utf-16-le")


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


class Editor:
    def __init__(self):
        self.client = make_test_lsp_client()
        # lsprotocol takes any code action that has a command for a bare command.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda action, _: converter.structure(action, types.CodeAction)
        )
        self.registrations = []
        self.recent = []
        self.version = 0

    async def start(self, *folders, gate=None, gated="ranking", watching=False, options=None, markdown=True):
        command = ["-c", GATED_SERVER, str(gate), gated] if gate else ["-m", "tracewhy", "lsp"]
        capabilities = client_capabilities("visual-studio-code")
        capabilities.workspace.did_change_watched_files.dynamic_registration = watching
        if not markdown:
            capabilities.text_document.hover.content_format = [types.MarkupKind.PlainText]
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda asked: self.registrations.append(asked))
        self.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda _: None)
        self.client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda _: None)
        self.client.feature("tracewhy/internal/recent")(lambda told: setattr(self, "recent", told.recent))
        await self.client.start_io(sys.executable, *command)
        workspace = [types.WorkspaceFolder(uri(folder), folder.name) for folder in folders]
        params = types.InitializeParams(capabilities, workspace_folders=workspace, initialization_options=options)
        await self.client.initialize_session(params)

    def request(self, method, params, msg_id=None):
        """Send now, and answer with a future."""
        answer = asyncio.wrap_future(self.client.protocol.send_request(method, params, msg_id=msg_id))
        return asyncio.ensure_future(asyncio.wait_for(answer, PATIENCE))

    def explain(self, text, msg_id=None, **more):
        return self.request("tracewhy/explain", {"text": text, **more}, msg_id)

    async def run(self, command, *arguments):
        return await self.request(types.WORKSPACE_EXECUTE_COMMAND, types.ExecuteCommandParams(command, arguments))

    async def explain_run(self, ended, **more):
        """As a click on the offer that a failed command made."""
        await self.request("tracewhy/internal/finished", ended)
        return await self.run("tracewhy.explain", {"text": ended["text"], "run": ended["run"], **more})

    async def nodes(self):
        """The view's rows below the explanation that is shown."""
        return await self.request("tracewhy/internal/nodes", {"id": next(e.id for e in self.recent if e.shown)})

    async def went_to(self):
        """The file that the cursor was last sent to."""
        await self.request("tracewhy/internal/nodes", {"id": 0})  # its answer comes after any request to show one
        return self.client.shown_documents[-1].uri.rpartition("/")[2]

    async def stop(self):
        if not self.client.stopped:
            await self.client.shutdown_session()
        await self.client.stop()

    def open(self, path, text=None, language="python"):
        text = path.read_text(encoding="utf-8") if text is None else text
        item = types.TextDocumentItem(uri(path), language, 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return text

    def change(self, path, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, path):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri(path))))

    def tell_file_changed(self, path, kind):
        event = types.FileEvent(uri(path), kind)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    def marks(self, path=None):
        published = self.client.diagnostics
        return list(published.get(uri(path), ())) if path else [mark for marks in published.values() for mark in marks]

    async def hover(self, path, position):
        params = types.HoverParams(types.TextDocumentIdentifier(uri(path)), position)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def lenses(self, path):
        params = types.CodeLensParams(types.TextDocumentIdentifier(uri(path)))
        return list(await self.client.text_document_code_lens_async(params))

    async def actions(self, path, span, only=None):
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri(path)), span, types.CodeActionContext([], only)
        )
        return list(await self.client.text_document_code_action_async(params))

    async def inlays(self, path):
        whole = types.Range(types.Position(0, 0), types.Position(1000, 0))
        params = types.InlayHintParams(types.TextDocumentIdentifier(uri(path)), whole)
        return list(await self.client.text_document_inlay_hint_async(params))
