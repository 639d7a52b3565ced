"""Say what to do next. Every sentence is about this failure, with its names and lines; otherwise there is none."""

from __future__ import annotations

from dataclasses import replace

from tracewhy.advise.breakpoints import breakpoints
from tracewhy.advise.diffs import unified_diff
from tracewhy.advise.hypotheses import hypotheses
from tracewhy.advise.related import related_code
from tracewhy.advise.remedies import remedy
from tracewhy.advise.rerun import rerun_command
from tracewhy.advise.starter import regression_starter
from tracewhy.localize.inquiry import Inquiry
from tracewhy.model import Advice, Report, Suspect, Verdict


def advise(inquiry: Inquiry, report: Report) -> Report:
    """`inquiry` is the one that the report's first suspect came from."""
    asked = inquiry.failure
    own = next((f.suspects for f in report.failures if asked and f.errors is asked.errors), report.suspects)
    remedies = {suspect.evidence: remedy(inquiry, suspect) for suspect in own if suspect.evidence and not suspect.fix}

    def with_fixes(suspects: tuple[Suspect, ...]) -> tuple[Suspect, ...]:
        fixes = (suspect.fix or remedies.get(suspect.evidence) for suspect in suspects)
        return tuple(
            replace(suspect, fix=replace(fix, diff=unified_diff(inquiry.workspace, fix.edits))) if fix else suspect
            for suspect, fix in zip(suspects, fixes, strict=True)
        )

    suspects = with_fixes(report.suspects)
    failures = tuple(replace(failure, suspects=with_fixes(failure.suspects)) for failure in report.failures)
    advice = Advice(rerun=rerun_command(inquiry))
    if report.verdict is Verdict.SUSPECTS and own and own[0].definition == suspects[0].definition:
        advice = replace(
            advice,
            hypotheses=hypotheses(inquiry, own),
            breakpoints=breakpoints(inquiry, own[0]),
            test_starter=regression_starter(inquiry, own[0]),
            related=related_code(inquiry, own[0]),
        )
    return replace(report, failures=failures, suspects=suspects, advice=advice)
