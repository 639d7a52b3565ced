import pytest
from lsp.driver import SHOP, Editor


@pytest.fixture
def shop(project):
    root = project(SHOP)
    return root.rename(root.with_name("my shöp (1)"))


@pytest.fixture
async def editor():
    editor = Editor()
    yield editor
    if not editor.client.stopped:
        await editor.client.shutdown_session()
    await editor.client.stop()
