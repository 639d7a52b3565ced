"""What a report says must be true of the code, and fit to share."""

import pytest

from tracewhy.render import markdown, terminal


def said(report):
    return " ".join(evidence.text for suspect in report.suspects for evidence in suspect.evidence)


@pytest.mark.parametrize(
    "program",
    [
        'DB = "postgres://admin:pgSecret99@db/x"\ndef connect():\n    raise OSError("no way to " + DB)\nconnect()',
        'def port():\n    url = "postgres://the_administrator_of_all_the_shops:pgSecret99andmore@db"\n'
        "    return url.port\nport()",
    ],
    ids=["a shared word", "a quotation that is cut"],
)
def test_evidence_gives_no_password_away(explained, program):
    report = explained(f"--- app.py\n{program}\n--- run\npython app.py\n")
    assert report.suspects
    assert "pgSecret" not in markdown.render(report)


def test_shared_words_alone_do_not_tie_a_trace_to_another_project(explained):
    report = explained(
        """
        --- app.js
        function main(user) {
          console.log(user.name);
        }
        --- trace
        Traceback (most recent call last):
          File "/srv/tool/cli.py", line 16, in main
            print(user["name"])
        TypeError: 'NoneType' object is not subscriptable
        """
    )
    assert report.summary == "Cannot tell: no frame of the trace lies in this project."


def test_a_cause_outside_the_code_is_said_once_and_its_place_is_no_weak_lead(explained):
    report = explained("--- app.py\nimport a_package_nobody_has\n--- run\npython app.py\n")
    for text in (terminal.render(report).lower(), markdown.render(report).lower()):
        assert text.count("outside the code") == 1
        assert "nearest code" in text


def test_nothing_reaches_an_item_of_none(explained):
    report = explained(
        """
        --- app.py
        def find(users, name):
            for user in users:
                if user["name"] == name:
                    return user
        def main():
            user = find([{"name": "a"}], "b")
            print(user["name"])
        main()
        --- run
        python app.py
        """
    )
    assert 'nothing tests for it before `user["name"]`' in said(report)
    assert 'reaches `user["name"]`' not in said(report)


def test_a_panic_is_not_a_call_that_the_line_made(explained):
    report = explained(
        """
        --- src/main.rs
        fn last(v: &[i32]) -> i32 {
            v[v.len()]
        }
        --- trace
        thread 'main' panicked at src/main.rs:2:5:
        index out of bounds: the len is 2 but the index is 2
        stack backtrace:
           0: core::panicking::panic_bounds_check
                     at /rustc/59807616/library/core/src/panicking.rs:271:5
           1: main::last
                     at ./src/main.rs:2:5
        """
    )
    assert "was raised at src/main.rs:2" in said(report)
    assert "panic_bounds_check" not in said(report)


def test_build_output_without_a_source_map_names_the_function(explained):
    report = explained(
        """
        --- src/cart.ts
        export function total(items: Item[]): number {
          let sum = 0;
          for (const item of items) sum += lineTotal(item);
          return sum;
        }
        export function lineTotal(item: Item): number {
          return item.price + item.meta!.tax;
        }
        --- trace
        TypeError: Cannot read properties of undefined (reading 'tax')
            at lineTotal (/srv/dist/cart.js:26:27)
            at total (/srv/dist/cart.js:21:36)
        """
    )
    assert (report.verdict, report.suspects[0].function) == ("suspects", "lineTotal")
    assert "no source map confirms the line" in said(report)


def test_a_crash_in_a_script_s_test_compares_no_values(explained):
    report = explained("""
        --- page.test.js
        require("node:test")("it renders", () => document.title);
        --- run
        node --test --test-reporter=spec
    """)
    assert [(failure.test.expected, failure.test.actual) for failure in report.failures] == [(None, None)]


def test_a_function_whose_call_did_not_fit_returned_nothing(explained):
    report = explained("""
        --- app.py
        import asyncio

        def fetch(url, retries):
            return url * retries

        async def main():
            return await asyncio.to_thread(fetch, "/")

        asyncio.run(main())
        --- run
        python app.py
    """)
    steps = [step.text for suspect in report.suspects for each in suspect.evidence for step in each.path]
    assert report.suspects
    assert not [text for text in steps if "`fetch` returns" in text]
