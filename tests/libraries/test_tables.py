"""Each entry of a library's table, on what the real library printed. `library_cases.py` has the format."""

import pkgutil
from importlib import import_module

import pytest
from library_cases import libraries, load

from tracewhy.knowledge import libraries as tables

CASES = [case for library in libraries() for case in load(library)[1]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.library}.{case.title}")
def test_it_is_explained_and_stays_silent_once_it_is_fixed(case, tmp_path):
    case.write(tmp_path)
    report = case.explain(tmp_path)
    assert case.answer(report) == case.sections["answer"]
    if case.cure(tmp_path, report):
        assert not case.is_diagnosed(case.explain(tmp_path))
    else:
        assert report.outside, "a case with no offered edit needs a `fix` section"


@pytest.mark.parametrize("library", [module.name for module in pkgutil.iter_modules(tables.__path__)])
def test_every_entry_has_a_case(library):
    names = [meaning.name for meaning in import_module(f"{tables.__name__}.{library}").MEANINGS]
    assert len(set(names)) == len(names)
    assert set(names) <= {case.entry for case in CASES if case.library == library}
