import pytest
from lsp.driver import SHOP, SHOP_TESTS, Editor


@pytest.fixture
def shop(project):
    root = project(SHOP)
    return root.rename(root.with_name("my shöp (1)"))


@pytest.fixture
def tested_shop(project):
    project(SHOP)
    return project(SHOP_TESTS)


@pytest.fixture
async def editor():
    editor = Editor()
    yield editor
    await editor.stop()


@pytest.fixture
async def next_editor():
    """For what a second server makes of the first one's work."""
    editor = Editor()
    yield editor
    await editor.stop()
