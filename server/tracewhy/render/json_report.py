"""The report as JSON data. Every field is a promise, so each is named here and in `report.schema.json`."""

from __future__ import annotations

from typing import Any

from tracewhy.model import (
    Advice,
    Cause,
    Definition,
    Error,
    Experiment,
    Failure,
    Fix,
    Frame,
    Location,
    Report,
    Span,
    Step,
    Suspect,
)
from tracewhy.text.masking import mask_value

SCHEMA_VERSION = "1"

Json = dict[str, Any]


def to_dict(report: Report) -> Json:
    return {
        "schema_version": SCHEMA_VERSION,
        "verdict": report.verdict.value,
        "summary": report.summary,
        "incomplete": report.incomplete,
        "failures": [_failure(failure) for failure in report.failures],
        "failures_omitted": report.failures_omitted,
        "suspects": [_suspect(suspect) for suspect in report.suspects],
        "advice": _advice(report.advice),
        "causes": [_cause(cause) for cause in report.causes],
        "frameworks": [{"name": detected.name, "evidence": detected.evidence} for detected in report.frameworks],
        "experiment": report.experiment and _experiment(report.experiment),
        "notices": list(report.notices),
        "omitted": [{"limit": limit, "count": number} for limit, number in report.omitted],
    }


def _experiment(made: Experiment) -> Json:
    counts = {"tried": made.tried, "untried": made.untried, "stopped": made.stopped, "seconds": made.seconds}
    return {"summary": made.summary, "finding": made.finding or None, **counts}


def _cause(cause: Cause) -> Json:
    return {
        "failures": list(cause.failures),
        "verdict": cause.verdict.value,
        "summary": cause.summary,
        "suspects": [_suspect(suspect) for suspect in cause.suspects],
        "advice": _advice(cause.advice),
    }


def _failure(failure: Failure) -> Json:
    test = failure.test
    return {
        "runtime": failure.runtime,
        "occurrences": failure.occurrences,
        "fingerprint": failure.fingerprint,
        "test": test and {"runner": test.runner, "name": test.name, "expected": test.expected, "actual": test.actual},
        "errors": [_error(error) for error in failure.errors],
        "suspects": [_suspect(suspect) for suspect in failure.suspects],
    }


def _error(error: Error) -> Json:
    return {
        "type": error.type,
        "message": error.message,
        "relation": error.relation and error.relation.value,
        "parent": error.parent,
        "notes": list(error.notes),
        "frames": [_frame(frame) for frame in error.frames],
        "frames_omitted": error.frames_omitted,
    }


def _frame(frame: Frame) -> Json:
    printed = frame.printed
    return {
        "printed": {
            "file": printed.file,
            "line": printed.line,
            "column": printed.column,
            "function": printed.function,
            "module": printed.module,
            "source": printed.source,
            "values": [{"name": name, "value": mask_value(name, value)} for name, value in printed.values],
            "repeats": printed.repeats,
        },
        "location": frame.location and _location(frame.location),
        "definition": frame.definition and _definition(frame.definition),
        "origin": frame.origin.value,
        "resolution": frame.resolution.value,
        "reason": frame.reason,
        "moved": frame.moved,
        "generated": frame.generated,
        "candidates": [_definition(candidate) for candidate in frame.candidates],
        "candidates_omitted": frame.candidates_omitted,
    }


def _suspect(suspect: Suspect) -> Json:
    commit, snippet, diagnosis = suspect.last_commit, suspect.snippet, suspect.diagnosis
    return {
        "file": suspect.file,
        "line": suspect.line,
        "function": suspect.function,
        "confidence": int(suspect.confidence * 10_000 + 1e-6) / 10_000,  # rounded down, to stay within its band
        "band": suspect.band.value,
        "summary": suspect.summary,
        "diagnosis": diagnosis and {"rule": diagnosis.rule, "settled": diagnosis.is_settled},
        "span": _span(suspect.span),
        "on_stack": suspect.on_stack,
        "evidence": [
            {"kind": item.kind, "text": item.text, "weight": round(item.weight, 3), "path": _steps(item.path)}
            for item in suspect.evidence
        ],
        "snippet": snippet and {"first_line": snippet.first_line, "lines": list(snippet.lines)},
        "fix": suspect.fix and _fix(suspect.fix),
        "last_commit": commit
        and {"id": commit.id, "author": commit.author, "date": commit.date, "subject": commit.subject},
    }


def _fix(fix: Fix) -> Json:
    edits = [
        {"file": edit.file, "span": _span(edit.span), "old_text": edit.old_text, "new_text": edit.new_text}
        for edit in fix.edits
    ]
    return {"title": fix.title, "edits": edits, "diff": fix.diff, "verified": fix.verified or None}


def _advice(advice: Advice) -> Json:
    return {
        "hypotheses": [
            {**_location(guess.location), "claim": guess.claim, "check": guess.check} for guess in advice.hypotheses
        ],
        "breakpoints": [
            {**_location(stop.location), "reason": stop.reason, "watch": list(stop.watch)}
            for stop in advice.breakpoints
        ],
        "rerun": advice.rerun,
        "test_starter": advice.test_starter,
        "related": _steps(advice.related),
        "meaning": advice.meaning,
    }


def _steps(steps: tuple[Step, ...]) -> list[Json]:
    return [{**_location(step.location), "text": step.text} for step in steps]


def _location(location: Location) -> Json:
    return {"file": location.file, "line": location.line}


def _definition(definition: Definition) -> Json:
    return {
        "file": definition.file,
        "line": definition.line,
        "name": definition.qualified_name,
        "kind": definition.kind.value,
    }


def _span(span: Span) -> Json:
    return {"line": span.line, "column": span.column, "end_line": span.end_line, "end_column": span.end_column}
