"""Looks for input that crashes the parser, or whose time grows faster than its length.

    python benchmarks/fuzz_parsers.py [--seed 1] [--mutations 5000] [--growths 300]

Mutations splice, cut, garble and reshape the test samples. Growths repeat a fragment of a sample, in one line or in
many, and compare the time of a text with that of one eight times as long. Exits with 1 if anything was found.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import textwrap
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from tracewhy.parse import parse, unread_frames

SAMPLES = Path(__file__).parent.parent / "tests" / "parse" / "samples"
TOKENS = [
    *"\n\r\t\0\x1b \"'\\()[]{}<>|:@#^~+-_=.,/0│²٣\udc80",
    "\\n",
    "#012",
    "9" * 5000,
    "-1",
    "null",
    "[]",
    "{}",
    "\n\n",
]
RESHAPINGS: list[Callable[[str], str]] = [
    lambda text: "\n".join(f"09:26:53.{n:06} {line}" for n, line in reversed(list(enumerate(text.split("\n"))))),
    lambda text: "\n".join(reversed(text.split("\n"))),
    lambda text: f"level=error msg={json.dumps(text)} user=7",
    lambda text: f'level=error msg="{text}" user=7',
    lambda text: "\n".join(f"level=error msg={json.dumps(line)}" for line in text.split("\n")),
    lambda text: re.sub(r"(.{80})", "\\1\n", json.dumps({"level": "error", "stack": text})),
    lambda text: textwrap.fill(json.dumps({"level": "error", "stack": text}), 72),
    lambda text: re.sub(r"\b\w{1,40}\.py\b", r"[\g<0>](http://\g<0>/)", text),
    lambda text: f"**Error type:** KeyError\n**Message:** 1\n```\n{text}```",
]
SIZE = 20_000  # characters of the shorter text of a growth
FACTOR = 8
TOLERANCE = 2.5  # how far past linear the time may go before it is reported; a quadratic time goes 8 times past


def mutated(chance: random.Random, samples: list[str]) -> str:
    text = chance.choice(samples)
    for _ in range(chance.randint(1, 8)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 1, 3, 20, 200))
        lines = text.split("\n")
        match chance.randrange(7):
            case 0:
                text = text[:start] + text[end:]
            case 1:
                text = text[:start] + chance.choice(TOKENS) + text[end:]
            case 2:
                text = text[:start] + fragment(chance, samples) + text[end:]
            case 3:
                text = text[:start] if chance.random() < 0.5 else text[start:]
            case 4:
                text = "\n".join(line for line in lines if chance.random() < 0.8)
            case 5:
                text = chance.choice(RESHAPINGS)(text)
            case _:
                lines.insert(chance.randrange(len(lines)), chance.choice(chance.choice(samples).split("\n")))
                text = "\n".join(lines)
    return text


def fragment(chance: random.Random, samples: list[str]) -> str:
    text = chance.choice(samples)
    if chance.random() < 0.5:
        lines = text.splitlines(keepends=True)
        start = chance.randrange(len(lines))
        return "".join(lines[start : start + chance.choice((1, 1, 2, 3, 6))])
    start = chance.randrange(len(text))
    return text[start : start + chance.choice((1, 2, 4, 10, 30))]


def growth(chance: random.Random, samples: list[str]) -> tuple[str, Callable[[int], str]]:
    """A description, and a function that gives a text of about a given size."""
    sample = chance.choice(samples)
    if chance.random() < 0.3:
        sample = chance.choice(RESHAPINGS)(sample)
    cut = chance.randrange(len(sample))
    repeated = fragment(chance, chance.choice((samples, [sample])))
    return (
        f"{repeated[:200]!r} repeated after {sample[max(0, cut - 60) : cut]!r}",
        lambda size: sample[:cut] + repeated * (size // len(repeated)) + sample[cut:],
    )


def seconds(text: str) -> float:
    started = time.process_time()
    unread_frames(parse(text).prose)
    return time.process_time() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutations", type=int, default=5000)
    parser.add_argument("--growths", type=int, default=300)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    samples = [path.read_text("utf-8").partition("--- reads as\n")[0] for path in sorted(SAMPLES.glob("*.txt"))]

    crashes: set[str] = set()
    for _ in range(args.mutations):
        text = mutated(chance, samples)
        try:
            repr(parse(text)).encode()
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (crash := f"{place.filename}:{place.lineno}") not in crashes:
                crashes.add(crash)
                print(f"{crash}: {error!r:.200} on {text!r:.300}")

    superlinear = 0
    slowest = 0.0
    for _ in range(args.growths):
        description, text_of = growth(chance, samples)
        short, long = seconds(text_of(SIZE)), seconds(text_of(SIZE * FACTOR))
        slowest = max(slowest, long)
        if long > 0.2 and long > short * FACTOR * TOLERANCE:
            superlinear += 1
            print(f"{short:.2f} s, then {long:.2f} s for {FACTOR} times the text: {description}", flush=True)

    print(f"{args.mutations:,} mutations: {len(crashes)} places that crash")
    print(
        f"{args.growths:,} growths: {superlinear} superlinear; "
        f"the slowest took {slowest:.2f} s for {SIZE * FACTOR:,} characters"
    )
    return 1 if crashes or superlinear else 0


if __name__ == "__main__":
    sys.exit(main())
