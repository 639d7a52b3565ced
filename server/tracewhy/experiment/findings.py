"""What an experiment has found so far. It is kept up to date, since the time can run out at any step."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from tracewhy.experiment.lab import Json, Lab
from tracewhy.model import Experiment, Location
from tracewhy.recording import Recording
from tracewhy.recording.coverage_formats import Measurement
from tracewhy.recording.trials import Call, Change, Course, Trial
from tracewhy.text.masking import Secrets, mask_value
from tracewhy.text.sentences import count

_STOPS = {
    "stopped": "for touching a file, program or connection that the unedited run did not",
    "late": "for taking too long",
    "memory": "for taking too much memory",
}


@dataclass(slots=True)
class Findings:
    secrets: Secrets
    subject: str = "the command"  # what was rerun
    finding: str = ""  # why the failure is not what it seemed
    notes: list[str] = field(default_factory=list)
    lines: Measurement | None = None
    courses: dict[str, Course] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    possible: int = 0
    endings: Counter[str] = field(default_factory=Counter)

    def course(self, recorded: Json) -> Course:
        calls = []
        for file, line, arguments, result in recorded["calls"]:
            for name, value in (*arguments, result):  # a result goes by the name of its function
                self.secrets.read_variable(name, value)
            calls.append(
                Call(Location(file, line), tuple(mask_value(*pair) for pair in arguments), mask_value(*result))
            )
        return Course({Location(file, line): runs for file, line, runs in recorded["lines"]}, tuple(calls))

    def may_edit(self, lab: Lab) -> bool:
        """Arm the guard, or say why no edit will be tried."""
        lab.arm()
        reason = (
            lab.service or "" if lab.is_guarded else "runs neither Python 3.8 or later nor Node, so it has no guard"
        )
        if reason and not lab.request.allow_services:
            self.notes.append(f"No edit was tried, since {self.subject} {reason}; `--allow-services` permits that.")
            return False
        return True

    def added_to(self, recording: Recording) -> Recording:
        return replace(recording, lines=self.lines or recording.lines, courses=self.courses, trials=tuple(self.trials))

    def summary(self, seconds: float) -> Experiment:
        tried, stopped = len(self.trials), sum(self.endings[ending] for ending in _STOPS)
        untried = max(self.possible - tried, 0)
        sentences = [f"The experiment reran {self.subject} and tried {count(tried, 'edit')} in {seconds:.1f} seconds."]
        offered = [trial for trial in self.trials if trial.change is Change.OFFERED and trial.effects]
        if withdrawn := sum(not any(map(trial.cures, trial.effects)) for trial in offered):
            sentences.append(f"It withdrew {count(withdrawn, 'suggested edit')} that did not make the failure pass.")
        sentences += [f"It left {count(untried, 'edit')} untried."] * bool(untried)
        sentences += [
            f"It stopped {count(self.endings[e], 'run')} {why}." for e, why in _STOPS.items() if self.endings[e]
        ]
        text = " ".join([*sentences * bool(tried or self.courses or self.finding), *self.notes])
        observed = {part for course in self.courses.values() for call in course.calls for part in call.quoted}
        return Experiment(text, self.finding, tried, untried, stopped, round(seconds, 1), tuple(sorted(observed)))
