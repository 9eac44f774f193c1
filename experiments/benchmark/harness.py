"""The benchmark's puzzles, and its ways of timing them and comparing their answers."""

import os
import subprocess
import sys
import time
from functools import cache
from random import Random
from typing import NamedTuple

import boxsolve
from boxsolve.games import game_named, shape_of
from experiments.pages import ROOT

SCRATCH = ROOT / "runs" / "benchmark"
QUICK = "--quick" in sys.argv
"""Whether this is only a check that the benchmark runs, whose figures mean nothing."""


def sized(full, least=1):
    """A sample's size."""
    return least if QUICK else full


class Process(NamedTuple):
    """What one command cost from start to exit, and what it printed."""

    seconds: float
    megabytes: float
    output: str


def random_puzzles(game, count, **options):
    """Any boards of a shape, without their keys."""
    shape, rng = shape_of(game, options), Random(1)
    return (game_named(game).shapes.random_puzzle(shape, rng).without_key() for _ in range(count))


@cache
def fit_puzzles(game, count, **options):
    """Unique boxes or fair chambers, without their keys."""
    made = boxsolve.generate(game, count=sized(count), seed=1, **options)
    return [each.without_key() for each in made]


def solved(puzzles, **options):
    """Each puzzle's result, once a first solve has warmed the engine."""
    boxsolve.solve(puzzles[0], **options | {"time_limit": 0.2})
    return [boxsolve.solve(puzzle, **options) for puzzle in puzzles]


def answer_of(result):
    """What any two right engines have in common."""
    if result.verdict == "unique":
        return result.solutions
    return result.verdict, getattr(result, "par", None)


def require_agreement(*runs):
    """Stop if, on some puzzle, the runs that finished give different answers."""
    for results in zip(*runs, strict=True):
        answers = {answer_of(result) for result in results if result.verdict != "unknown"}
        require(len(answers) <= 1, f"{results[0].puzzle.id}: {answers}")
        require(all(result.verdict != "disagreement" for result in results), results[0].notes)


def require(agreed, detail):
    """A time means nothing beside a wrong answer."""
    if not agreed:
        sys.exit(f"the answers differ: {detail}")


def boxsolve_process(*arguments, repeats=1, env=None):
    """The median of some runs of a command, whose output goes to a file as a user's would."""
    command = [sys.executable, "-m", "boxsolve", *map(str, arguments)]
    repeats = sized(repeats)
    return sorted(_process(command, env or {}) for _ in range(repeats))[repeats // 2]


def _process(command, env):
    # A child's peak memory starts from its parent's size, so a small go-between starts it.
    measure = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "status = subprocess.call(sys.argv[2:], stdout=open(sys.argv[1], 'w'));"
        "print(status, time.perf_counter() - began,"
        " resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = SCRATCH / "output"
    ran = subprocess.run(
        [sys.executable, "-c", measure, output, *command],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | env,
    )
    status, seconds, peak = map(float, ran.stdout.split())
    if status > 1:
        sys.exit(f"{' '.join(command)} failed: {ran.stderr}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Process(seconds, peak / unit, output.read_text("utf-8"))


def timed(work, *arguments, **options):
    """The seconds that a call takes, and its value."""
    began = time.perf_counter()
    value = work(*arguments, **options)
    return time.perf_counter() - began, value


def duration(seconds):
    """Three figures, in milliseconds or seconds."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio):
    """A ratio."""
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.{1 if ratio >= 1 else 2}f}×"


SCRATCH.mkdir(parents=True, exist_ok=True)
