"""Where Black Box's grade boundaries come from, and each grade's share of several shapes.

    python experiments/calibration/blackbox.py [BOXES]

The sample is the first BOXES (2,000) unique boxes among uniformly random layouts of 8x8 with 5
atoms, from seed 1. The boundaries are its 30th, 60th and 85th percentiles, to the nearest half
point. Each other shape gets a tenth as many boxes.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import median, quantiles

from boxsolve.blackbox.grade.difficulty import BOUNDARIES, grade
from boxsolve.blackbox.shapes import random_puzzle, shape
from boxsolve.core.engine import Settings
from boxsolve.core.grading import GRADES, Grading

PERCENTILES = (30, 60, 85)
CLASSIC = (8, 5)
OTHERS = ((5, 3), (8, 3), (8, 4), (8, 6), (10, 5), (10, 8), (12, 6))


def graded(side: int, atoms: int) -> Iterator[Grading]:
    """Random unique boxes of one shape, for ever."""
    rng, boxes = Random(1), shape({"size": side, "atoms": atoms})
    while True:
        grading = grade(random_puzzle(boxes, rng), Settings())
        if grading.grade is not None:
            yield grading


def row(side: int, atoms: int, sample: list[Grading]) -> str:
    """A line of the table of shares."""
    counts = Counter(grading.grade for grading in sample)
    cells = [f"{side}×{side}, {atoms} atoms", f"{len(sample):,}"]
    cells += [f"{median(grading.score for grading in sample):.1f}"]
    cells += [f"{counts[name] / len(sample):.0%}" for name in GRADES]
    return f"| {' | '.join(cells)} |"


def main(boxes: int = 2000) -> None:
    """Print the boundaries that the sample gives, and the shares under those in use."""
    sample = list(islice(graded(*CLASSIC), boxes))
    cuts = quantiles([grading.score for grading in sample], n=100)
    found = tuple(round(2 * cuts[percent - 1]) / 2 for percent in PERCENTILES)
    print(f"Boundaries from the sample: {found}. In use: {BOUNDARIES}.\n")
    lengths = [grading.measures["proof_steps"] for grading in sample]
    usual = sum(10 <= length <= 30 for length in lengths) / len(lengths)
    print(f"Proofs take {min(lengths)} to {max(lengths)} steps, and {usual:.1%} take 10 to 30.\n")
    print("| Measure | 5% | Median | 95% |\n|---|---|---|---|")
    for name in sample[0].measures:
        twentieths = quantiles([grading.measures[name] for grading in sample], n=20)
        print(f"| {name} | {' | '.join(f'{twentieths[at]:.3g}' for at in (0, 9, 18))} |")
    print(f"\n| Shape | Boxes | Median score | {' | '.join(GRADES)} |\n{'|---' * 7}|")
    print(row(*CLASSIC, sample))
    for other in OTHERS:
        print(row(*other, list(islice(graded(*other), max(boxes // 10, 1)))), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
