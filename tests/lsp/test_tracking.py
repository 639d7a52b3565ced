import pygls.uris
from hypothesis import given, settings
from hypothesis import strategies as st

from tracewhy.lsp.state.documents import spelled_path
from tracewhy.lsp.state.tracking import TrackedFile
from tracewhy.model import Span

LINES = st.lists(st.sampled_from(["", "pass", "    pass", "x = 1", "return x"]), max_size=12)
SEEDED = settings(derandomize=True, max_examples=200, deadline=None)


@SEEDED
@given(LINES, LINES, st.integers(1, 14))
def test_a_mark_stays_in_the_file_and_is_fresh_only_on_its_own_text(before, after, line):
    tracked = TrackedFile("\n".join(before))
    span = tracked.whole_line(line)
    marked = tracked.lines[span.line - 1][span.column : span.end_column]
    tracked.update("\n".join(after))

    now, stale = tracked.follow(span)

    assert 1 <= now.line <= len(tracked.lines)
    assert stale == (tracked.lines[now.line - 1][now.column : now.end_column] != marked)
    tracked.update("\n".join(before))
    assert tracked.follow(span) == (span, False)


def test_a_mark_follows_edits_on_both_sides_and_a_new_indentation():
    tracked = TrackedFile("a = 1\nb = f(a)\nc = 3\n")
    tracked.update("a = 2\ntry:\n    b = f(a)\nfinally:\n    c = 4\n")
    assert tracked.follow(Span(2, 4, 2, 8)) == (Span(3, 8, 3, 12), False)


def test_each_spelling_of_a_windows_uri_is_the_same_file(monkeypatch):
    monkeypatch.setattr(pygls.uris, "IS_WIN", True)
    spellings = ["file:///c%3A/my%20sh%C3%B6p/a.py", "file:///C:/my%20shöp/a.py"]
    assert {str(spelled_path(uri)) for uri in spellings} == {"c:\\my shöp\\a.py"}
