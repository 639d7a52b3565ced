"""Extract signals, fit the weights and print held-out figures.

python -m benchmarks.bugs --cases DIR --clones DIR --work DIR [--coverage DIR] [--write]
"""

from __future__ import annotations

import argparse
import json
import pickle
from pathlib import Path

from benchmarks.bugs.apps import load_apps
from benchmarks.bugs.cases import SETS, load_cases
from benchmarks.bugs.extract import Example, extract_all, load_examples
from benchmarks.bugs.figures import groups, share, table
from benchmarks.bugs.fit import FOLDS, Fitter, save
from tracewhy.rank.scoring import WEIGHTS_FILE

# These sum up the other signals, and would bring a family back in by the side door.
_SUMMARIES = ("place.best_off_stack", "place.suspect_")
_FAMILIES: dict[str, tuple[str, ...]] = {
    "the summaries alone": (),
    "stack": ("stack.",),
    "value flow": ("flow.", "origin."),
    "missing names": ("missing.",),
    "call graph": ("calls.",),
    "named in the text": ("named.",),
    "shared words": ("words.", "quoted.", "line.words"),
    "history": ("history.",),
    "size and place": ("shape.", "place."),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, required=True, help="the folder of .jsonl files")
    parser.add_argument("--clones", type=Path, required=True, help="holds OWNER/NAME or OWNER+NAME[/repo]")
    parser.add_argument("--work", type=Path, required=True, help="keeps indexes, signals and held-out weights")
    parser.add_argument(
        "--coverage", type=Path, help="holds a recording, in the folder ID, for some of the failing tests"
    )
    parser.add_argument("--apps", type=Path, nargs="*", default=[], help="folders of application cases")
    parser.add_argument("--environments", type=Path, help="holds each app's installed libraries")
    parser.add_argument("--extract", nargs="*", choices=SETS, default=list(SETS), help="others keep their last signals")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--ablate", action="store_true", help="also score without each family of signals")
    parser.add_argument("--write", action="store_true", help="fit on everything, and replace the shipped weights")
    args = parser.parse_args()

    cases = [case for name in args.extract for case in load_cases(args.cases, name, args.coverage)]
    cases += [case for folder in args.apps for case in load_apps(folder)]
    extract_all(cases, args.clones, args.work, args.environments, args.jobs)
    examples = load_examples(args.work)
    fitter = Fitter(examples)
    outcomes = []
    for fold in range(FOLDS):
        fitted, held_out = fitter.fit(without=fold)
        outcomes += held_out
        for repo in (repo for repo, its_fold in fitter.folds.items() if its_fold == fold):
            save(fitted, args.work / "held-out" / f"{repo}.json")
    print(table(outcomes))
    (args.work / "outcomes.pickle").write_bytes(pickle.dumps(outcomes))
    if args.write:
        # The weights of an experiment are fitted by `benchmarks.experiments`.
        save(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")) | fitter.fit()[0], WEIGHTS_FILE)
    if args.ablate:
        _ablate(examples)


def _ablate(examples: list[Example]) -> None:
    for family, prefixes in _FAMILIES.items():
        fitter = Fitter(examples, prefixes + _SUMMARIES)
        outcomes = [outcome for fold in range(FOLDS) for outcome in fitter.fit(without=fold, calibrate=False)[1]]
        ranks = {name: [outcome.rank for outcome in held] for name, held in groups(outcomes).items()}
        print(
            f"without {family}:",
            *(f"{name} {share(its, 1)}/{share(its, 5)};" for name, its in ranks.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
