import re
from dataclasses import replace

import jsonschema
import pytest
from cli_support import SCHEMA, checked
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tracewhy import model as m
from tracewhy.render import json_report, markdown, quickfix, terminal

HOSTILE = [
    "[click](command:workbench.action.quit)",
    "![x](https://example.com/x.png)",
    "<img src=x>",
    "<https://example.com>",
    "\x1b]0;title\x07",
    "\x9b2J",
    "\u202e",
    "\ud800",
    "\n# heading\n",
    "\n```\n",
    "*bold*",
    "_it_",
    "&lt;",
    *("`", "``", "\\", "\r", " ", "a", "- ", "1. ", "---", "> ", "    "),
]
hostile = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=6).map("".join).filter(str.strip)
seeded = settings(derandomize=True, database=None, max_examples=120, deadline=None)


def report_saying(text):
    """A report with every field filled, and this text in each that takes any."""
    here = m.Location(f"a{text}.py", 2)
    definition = m.Definition(here.file, text, m.DefinitionKind.FUNCTION, 1, 1, 2)
    span, step = m.Span(2, 4, 2, 9), m.Step(here, text)
    suspect = m.Suspect(
        definition,
        2,
        span,
        0.62,
        text,
        evidence=(m.Evidence("kind", f"it reads `{text}` and {text}", 1, (step, step)), m.Evidence("kind", text, -1)),
        snippet=m.Snippet(1, ("def total():", "    price = " + text.replace("\n", ""))),
        fix=m.Fix(text, (m.Edit(here.file, span, text, text),), f"@@ -2 +2 @@\n-{text}\n+{text}\n"),
        last_commit=m.Commit("0" * 40, text, "2024-01-01T00:00:00+00:00", text),
    )
    printed = m.PrintedFrame(text, 1, text, values=((text, text),))
    frames = (
        m.Frame(printed, m.Origin.IN_PROJECT, m.Resolution.RESOLVED, text, here, definition, moved=True),
        m.Frame(m.PrintedFrame(f"site-packages/{text}/a.py"), m.Origin.DEPENDENCY),
        m.Frame(printed, reason=text, candidates=(definition,)),
    )
    error = m.Error(text, text, frames, notes=(text,))
    errors = (error, replace(error, relation=m.Relation.CAUSE, parent=0))
    failure = m.Failure("python", errors, 2, test=m.FailedTest("pytest", text, text, text), suspects=(suspect,))
    advice = m.Advice((m.Hypothesis(text, text, here),), (m.Breakpoint(here, text, (text,)),), text, text, (step,))
    return m.Report(
        (failure, failure),
        verdict=m.Verdict.SUSPECTS,
        summary=text,
        suspects=(suspect, suspect),
        advice=advice,
        frameworks=(m.Detected(text, text),),
        notices=(text,),
    )


def tokens(text):
    return [token for block in MarkdownIt().parse(text) for token in (block, *(block.children or ()))]


@seeded
@given(hostile)
@example("".join(HOSTILE))
def test_text_stays_text_in_markdown(text):
    def markup(report):
        kinds = [token.type for token in tokens(markdown.render(report))]
        assert not {"link_open", "image", "html_inline", "html_block", "em_open", "blockquote_open", "hr"} & set(kinds)
        return kinds.count("heading_open"), kinds.count("fence")

    assert markup(report_saying(text)) == markup(report_saying("plain"))


@seeded
@given(st.text("ab1 \\`*_[]()<>#|~&!$:/.-+=@;", min_size=1).map(str.strip).filter(bool))
def test_escaped_text_reads_back_as_itself(text):
    assert [(token.type, token.content) for token in tokens(markdown.escape(text))[2:-1]] == [("text", text)]


@seeded
@given(hostile)
@example("".join(HOSTILE))
@example(" ")
def test_no_control_character_reaches_a_terminal(text):
    report = report_saying(text)
    painted = re.sub(r"\x1b\[[\d;]+m", "", terminal.render(report, color=True, width=60))
    for output in (painted, terminal.render(report), quickfix.render(report), markdown.render(report)):
        assert output.replace("\n", "").replace("\t", "").isprintable()
    assert len(quickfix.render(report).splitlines()) == len(quickfix.render(report_saying("plain")).splitlines())


def test_the_schema_names_every_field():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    data = checked(json_report.to_dict(report_saying("plain")))
    del data["suspects"][0]["confidence"]
    with pytest.raises(jsonschema.ValidationError):
        checked(data)


def test_markdown_has_its_sections_in_order_and_leaves_out_the_empty():
    assert re.findall(r"^##? (.*)", markdown.render(report_saying("plain")), re.MULTILINE) == [
        "Bug Localization Report",
        "Summary",
        "Evidence",
        "Primary Suspect",
        "Secondary Suspects",
        "Investigation Steps",
        "Recommended Fix",
        "Related Code",
        "Notes",
    ]
    empty = markdown.render(m.Report(summary="no trace"))
    assert empty == "# Bug Localization Report\n\n## Summary\n\n**Cannot tell.** No trace\n"


def test_markdown_masks_secrets():
    assert "letmein" not in markdown.render(report_saying("postgres://app:letmein@db/shop"))


@pytest.mark.parametrize(
    ("verdict", "lead"),
    [(m.Verdict.CANNOT_TELL, "Cannot tell: "), (m.Verdict.OUTSIDE_CODE, "The cause seems to lie outside the code: ")],
)
def test_no_answer_is_said_first(verdict, lead):
    text = terminal.render(replace(report_saying("plain"), verdict=verdict, summary="the disk is full"))
    assert text.startswith(f"{lead}the disk is full\n")
    assert "Most likely" not in text


def test_carets_stand_under_the_expression_whatever_comes_before_it():
    report = report_saying("plain")
    snippet = m.Snippet(1, ("\tdef total():", "\t\t価格 = item[key]"))
    suspect = replace(report.suspects[0], snippet=snippet, span=m.Span(2, 7, 2, 16))
    text = terminal.render(replace(report, suspects=(suspect,)))
    assert "  > 2 |     価格 = item[key]\n      |            ^^^^^^^^^\n" in text


def test_a_long_stack_is_cut_and_counted():
    frames = tuple(m.Frame(m.PrintedFrame("a.py", line)) for line in range(1, 1001))
    report = m.Report((m.Failure("python", (m.Error("RecursionError", "", frames, frames_omitted=5),)),))
    assert "... 997 more frames" in terminal.render(report)
