"""Where Nucleus's grade boundaries come from, and each grade's share of the presets.

    python experiments/calibration/nucleus.py [BOARDS]

The sample is the first BOARDS (2,000) fair boards among uniformly random Medium ones, under the
default rules, from seed 1. The boundaries are its 30th, 60th and 85th percentiles, to the nearest
half point. Each other preset gets a quarter as many boards.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import median, quantiles

from boxsolve import grade, solve
from boxsolve.workflows.grading import table_of
from boxsolve.core.grading import GRADES, Grading
from boxsolve.nucleus.grade.difficulty import BOUNDARIES
from boxsolve.nucleus.shapes import random_puzzle, shape

PERCENTILES = (30, 60, 85)


def graded(preset: str) -> Iterator[Grading]:
    """Random fair boards of one preset, for ever."""
    rng, boards = Random(1), shape({"preset": preset})
    while True:
        chamber = random_puzzle(boards, rng)
        if solve(chamber, engine="search").verdict.fit:
            yield grade(chamber)


def row(preset: str, sample: list[Grading]) -> str:
    """A line of the table of shares."""
    counts = Counter(grading.grade for grading in sample)
    cells = [preset, f"{len(sample):,}", f"{median(grading.score for grading in sample):.1f}"]
    cells += [f"{counts[name] / len(sample):.0%}" for name in GRADES]
    return f"| {' | '.join(cells)} |"


def main(boards: int = 2000) -> None:
    """Print the boundaries that the sample gives, and the shares under those in use."""
    sample = list(islice(graded("medium"), boards))
    cuts = quantiles([grading.score for grading in sample], n=100)
    found = tuple(round(2 * cuts[percent - 1]) / 2 for percent in PERCENTILES)
    print(f"Boundaries from the sample: {found}. In use: {BOUNDARIES}.\n")
    numbers = table_of(sample).select_dtypes("number").astype(float)
    print(f"| Measure | 5% | Median | 95% | Rank correlation with the score |\n{'|---' * 5}|")
    for name, values in numbers.items():
        spread = " | ".join(f"{value:.4g}" for value in values.quantile([0.05, 0.5, 0.95]))
        print(f"| {name} | {spread} | {values.corr(numbers['score'], method='spearman'):+.2f} |")
    print(f"\n| Preset | Boards | Median score | {' | '.join(GRADES)} |\n{'|---' * 7}|")
    print(row("medium", sample))
    for preset in ("small", "large"):
        print(row(preset, list(islice(graded(preset), max(boards // 4, 1)))), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
