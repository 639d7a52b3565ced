"""Each gloss, on a message that the real library printed. `glossary.txt` has one `module.Type: message` a line."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from tracewhy.diagnose.known_errors import read_gloss
from tracewhy.knowledge import glossary
from tracewhy.model import Error
from tracewhy.text.templates import fill

MODULES = sorted(module.name for module in pkgutil.iter_modules(glossary.__path__))
GLOSSES = [entry for name in MODULES for entry in import_module(f"{glossary.__name__}.{name}").GLOSSES.items()]
MESSAGES = Path(__file__).with_name("glossary.txt").read_text(encoding="utf-8").splitlines()
GENERAL = [
    "KeyError: 'name'",
    "AssertionError: assert 1 == 2",
    "IndexError: list index out of range",
    "ZeroDivisionError: division by zero",
    "NameError: name 'total' is not defined",
    "ModuleNotFoundError: No module named 'shop'",
    "AttributeError: 'NoneType' object has no attribute 'name'",
    "AttributeError: 'Order' object has no attribute 'total'",
    "TypeError: 'NoneType' object is not subscriptable",
    "TypeError: send() got an unexpected keyword argument 'to'",
    "TypeError: send() missing 1 required positional argument: 'to'",
    "TypeError: Cannot read properties of undefined (reading 'map')",
    "TypeError: Cannot read properties of null (reading 'name')",
    "TypeError: save is not a function",
    "ReferenceError: total is not defined",
    "Error: request failed",
]


def gloss_of(said):
    kind, _, message = said.partition(":")
    return read_gloss([Error(kind, message)])


def test_every_gloss_is_the_one_chosen_for_a_real_message():
    patterns = [(re.compile(pattern), gloss) for pattern, gloss in GLOSSES]
    chosen = set()
    for said in MESSAGES:
        found, gloss = next(((found, gloss) for its, gloss in patterns if (found := its.search(said))), (None, ""))
        assert found, said
        assert gloss_of(said) == fill(gloss, found.groupdict()), said
        chosen.add(found.re.pattern)
    assert [pattern for pattern, _ in GLOSSES if pattern not in chosen] == []
    assert len(chosen) == len(GLOSSES), "a pattern stands in two modules"


def test_no_hole_is_left_unfilled():
    for said in MESSAGES:
        assert not re.search(r"\{[a-z_]\w*(?::\w+)?\}|``", gloss_of(said)), said


def test_glosses_are_short_and_close_their_code():
    assert [gloss for _, gloss in GLOSSES if len(gloss) > 235 or gloss.count("`") % 2] == []


@pytest.mark.parametrize("said", GENERAL)
def test_a_general_message_has_no_gloss(said):
    assert gloss_of(said) == ""
