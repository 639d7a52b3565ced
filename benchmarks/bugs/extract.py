"""Run the real pipeline up to the point where weights come in, and keep the signals."""

from __future__ import annotations

import gc
import pickle
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bugs.apps import APPS, open_app
from benchmarks.bugs.cases import Bug, open_repository
from tracewhy.analysis import chosen_failures
from tracewhy.capture.recording import read_recording
from tracewhy.diagnose.case import Case, open_case
from tracewhy.guard import Guard
from tracewhy.mistakes import diagnose
from tracewhy.model import Definition, Report
from tracewhy.pipeline import locate
from tracewhy.rank.candidates import collect, strengths
from tracewhy.rank.lines import describe_lines
from tracewhy.rank.scoring import Features, abstain_features, calibration_features, kind_of
from tracewhy.rank.verdict import is_unrelated
from tracewhy.recording import Recording
from tracewhy.recording.coverage import load
from tracewhy.recording.variables import with_variables
from tracewhy.semantics.search import unit_at
from tracewhy.workspace import Workspace


@dataclass(frozen=True)
class Candidate:
    name: str
    features: Features
    is_fixed: bool
    lines: list[tuple[Features, bool]]  # of a fixed function: each line, and whether the fix touched it


@dataclass(frozen=True)
class Diagnosed:
    name: str  # of the candidate; empty for a cause outside the project
    kind: str
    claim: str
    is_fixed: bool
    is_line_fixed: bool


@dataclass(frozen=True)
class Question:
    """One ranking. A case whose text holds several failures has several."""

    kind: str
    candidates: list[Candidate]
    diagnoses: list[Diagnosed]
    abstain: Features
    circumstances: Features


@dataclass(frozen=True)
class Example:
    case: Bug
    questions: list[Question]
    are_tests: bool
    stack_rank: int | None  # of the first fixed function, when frames are read innermost first
    seconds: float


def extract_all(cases: list[Bug], clones: Path, work: Path, environments: Path | None, jobs: int) -> None:
    by_repo: dict[str, list[Bug]] = defaultdict(list)
    for case in cases:
        by_repo[case.repo].append(case)
    (work / "signals").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(jobs) as pool:
        largest_first = sorted(by_repo.values(), key=len, reverse=True)
        for job in [
            pool.submit(_extract_repository, its_cases, clones, work, environments) for its_cases in largest_first
        ]:
            job.result()


def load_examples(work: Path) -> list[Example]:
    return [
        example for file in sorted((work / "signals").glob("*.pickle")) for example in pickle.loads(file.read_bytes())
    ]


def _extract_repository(cases: list[Bug], clones: Path, work: Path, environments: Path | None) -> None:
    gc.set_threshold(200_000)
    by_set: dict[str, list[Example]] = defaultdict(list)
    if cases[0].set == APPS:
        for case in cases:
            with open_app(case, environments) as workspace:
                by_set[case.set].append(_extract(case, workspace))
    else:
        with open_repository(cases[0].repo, clones, work) as repository:
            for case in cases:
                by_set[case.set].append(_extract(case, repository.workspace(case)))
    for name, examples in by_set.items():
        (work / "signals" / f"{name} {cases[0].repo.replace('/', '+')}.pickle").write_bytes(pickle.dumps(examples))


def _extract(bug: Bug, workspace: Workspace) -> Example:
    recording = read_recording(bug.coverage, with_lines=True) if bug.coverage else Recording()
    return extract(bug, bug.text, workspace, recording)


def extract(bug: Bug, source: str | Report, workspace: Workspace, recording: Recording) -> Example:
    started, guard = time.process_time(), Guard()
    report = with_variables(locate(source, workspace), recording.errors)
    coverage = load(workspace, recording.lines) if recording.lines else None
    failures = chosen_failures(report).values()
    asked = [_question(bug, open_case(workspace, f, report, guard, coverage, None, recording), guard) for f in failures]
    if guard.skipped:
        print(bug.id, *guard.skipped, flush=True)
    frames = [frame for failure in report.failures for error in failure.errors for frame in error.frames]
    places = {frame.definition or frame.location: frame.location for frame in frames if frame.location}
    hits = (n for n, at in enumerate(places.values(), 1) if bug.is_in_fixed_function(at.file, at.line))
    are_tests = any(failure and failure.test for failure in failures)
    return Example(bug, list(filter(None, asked)), are_tests, next(hits, None), time.process_time() - started)


def _question(bug: Bug, case: Case, guard: Guard) -> Question | None:
    found, diagnoses = collect(case, guard), diagnose(case, guard)
    if is_unrelated(case, found, diagnoses):
        return None
    candidates, diagnosed = [], []
    for definition, observations in found.items():
        # A `def` line near a change outside any function is no hit unless every line that we might choose is one.
        ends = (
            (definition.line, definition.last_line)
            if definition.is_callable
            else describe_lines(case, definition, observations)
        )
        is_fixed = all(bug.is_in_fixed_function(definition.file, line) for line in ends)
        lines = describe_lines(case, definition, observations) if is_fixed else {}
        labelled = [(described, bug.is_on_fixed_line(definition.file, n)) for n, described in lines.items()]
        features = {signal.name: strength for signal, strength in strengths(observations).items()}
        candidates.append(Candidate(_name(definition), features, is_fixed, labelled))
    for each in diagnoses:
        at = (each.file or "", each.span.line)
        name = _name(unit_at(case.workspace, *at)) if each.file else ""
        hits = (bug.is_in_fixed_function(*at), bug.is_on_fixed_line(*at)) if name else (not bug.record["gold"],) * 2
        diagnosed.append(Diagnosed(name, kind_of(each), each.claim, *hits))
    abstain = {signal.name: strength for signal, strength in abstain_features(case).items()}
    return Question(case.kind.value, candidates, diagnosed, abstain, calibration_features(case))


def _name(definition: Definition) -> str:
    return f"{definition.file}:{definition.line} {definition.qualified_name}"
