"""Run the real pipeline up to the point where weights come in, and keep the signals."""

from __future__ import annotations

import gc
import pickle
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bugs.cases import Case, open_repository
from tracewhy.localize import open_inquiries
from tracewhy.localize.gather import Findings, gather
from tracewhy.localize.lines import anchor_line, describe_lines
from tracewhy.localize.scoring import describe_circumstances, describe_nobody, feature_names
from tracewhy.localize.verdict import is_unrelated
from tracewhy.pipeline import locate
from tracewhy.recording.coverage import load
from tracewhy.workspace import Workspace

Features = dict[str, float]


@dataclass(frozen=True)
class Candidate:
    name: str
    features: Features
    is_fixed: bool
    lines: list[tuple[Features, bool]]  # of a fixed function: each line, and whether the fix touched it


@dataclass(frozen=True)
class Question:
    """One ranking. A case whose text holds several failures has several."""

    kind: str
    candidates: list[Candidate]
    nobody: Features
    circumstances: Features


@dataclass(frozen=True)
class Example:
    case: Case
    questions: list[Question]
    are_tests: bool
    stack_rank: int | None  # of the first fixed function, when frames are read innermost first
    seconds: float


def extract_all(cases: list[Case], clones: Path, work: Path, jobs: int) -> None:
    by_repo: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        by_repo[case.repo].append(case)
    (work / "signals").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(jobs) as pool:
        largest_first = sorted(by_repo.values(), key=len, reverse=True)
        for job in [pool.submit(_extract_repository, its_cases, clones, work) for its_cases in largest_first]:
            job.result()


def load_examples(work: Path) -> list[Example]:
    return [
        example for file in sorted((work / "signals").glob("*.pickle")) for example in pickle.loads(file.read_bytes())
    ]


def _extract_repository(cases: list[Case], clones: Path, work: Path) -> None:
    gc.set_threshold(200_000)
    by_set: dict[str, list[Example]] = defaultdict(list)
    with open_repository(cases[0].repo, clones, work) as repository:
        for case in cases:
            by_set[case.set].append(_extract(case, repository.workspace(case)))
    for name, examples in by_set.items():
        (work / "signals" / f"{name} {cases[0].repo.replace('/', '+')}.pickle").write_bytes(pickle.dumps(examples))


def _extract(case: Case, workspace: Workspace) -> Example:
    started = time.process_time()
    report = locate(case.text, workspace)
    coverage = load(workspace, case.coverage) if case.coverage else None
    inquiries = open_inquiries(report, workspace)
    found = [gather(inquiry, None, coverage) for inquiry in inquiries.values()]
    assert not any(inquiry.skipped for inquiry in inquiries.values()), (
        case.id,
        [i.skipped for i in inquiries.values()],
    )
    seconds = time.process_time() - started
    questions = [_question(case, findings) for findings in found if not is_unrelated(findings.inquiry)]
    frames = [frame for failure in report.failures for error in failure.errors for frame in error.frames]
    places = {frame.definition or frame.location: frame.location for frame in frames if frame.location}
    hits = (n for n, at in enumerate(places.values(), 1) if case.is_in_fixed_function(at.file, at.line))
    are_tests = all(inquiry.failure and inquiry.failure.test for inquiry in inquiries.values())
    return Example(case, questions, are_tests, next(hits, None), seconds)


def _question(case: Case, findings: Findings) -> Question:
    inquiry = findings.inquiry
    candidates = []
    for definition in inquiry.board.clues:
        features = {
            name: clue.strength
            for signal, clue in inquiry.board.strongest(definition).items()
            for name in feature_names(signal, inquiry.symptom.fault)
        }
        line = definition.line if definition.is_callable else anchor_line(findings, definition)
        is_fixed = case.is_in_fixed_function(definition.file, line)
        if is_fixed and definition.is_callable:
            # A `def` line near a change outside any function is no hit unless every line that we might choose is one.
            is_fixed = case.is_in_fixed_function(definition.file, definition.last_line)
        lines = describe_lines(findings, definition) if is_fixed else {}
        labelled = [(described, case.is_on_fixed_line(definition.file, n)) for n, described in lines.items()]
        name = f"{definition.file}:{definition.line} {definition.qualified_name}"
        candidates.append(Candidate(name, features, is_fixed, labelled))
    return Question(inquiry.kind.value, candidates, describe_nobody(inquiry), describe_circumstances(inquiry))
