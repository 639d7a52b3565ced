"""What the formats for people say first and leave out, and what the JSON keeps."""

import pytest

from tracewhy.model import Definition, DefinitionKind, Evidence, Report, Span, Suspect, Verdict
from tracewhy.render import json_report, markdown, quickfix, terminal


def suspect(file, confidence):
    definition = Definition(file, "start.<anonymous>", DefinitionKind.LAMBDA, 1, 1, 1)
    evidence = (Evidence("words", "It shares a word.", 1, is_for_people=False),)
    return Suspect(definition, 1, Span(1, 0, 1, 1), confidence, "raised here", evidence)


REPORT = Report(verdict=Verdict.SUSPECTS, suspects=(suspect("a.js", 0.6), suspect("b.js", 0.03), suspect("c.js", 0.02)))


@pytest.mark.parametrize("form", [terminal, markdown, quickfix])
def test_people_are_told_of_no_cause_and_spared_the_noise(form):
    shown = form.render(REPORT)
    assert shown.lower().index("no cause found") < shown.index("raised here" if form is not terminal else "Raised here")
    assert "b.js" in shown
    assert not [noise for noise in ("c.js", "shares a word", "anonymous", "more with") if noise in shown]


def test_the_json_keeps_everything():
    suspects = json_report.to_dict(REPORT)["suspects"]
    assert [(each["diagnosis"], len(each["evidence"])) for each in suspects] == [(None, 1)] * 3
