"""Each grade's share of some shapes, the length of walkthroughs, and the chambers' boundaries.

A shape's sample is its first fit puzzles among uniformly random ones, from seed 1. The boundaries
are the 30th, 60th and 85th percentiles of the Medium chambers' scores, to the nearest half point.
"""

import argparse
from itertools import count, islice
from random import Random
from statistics import median

import boxsolve
from boxsolve.games import game_named
from boxsolve.nucleus.grade.difficulty import BOUNDARIES
from experiments import pages

PERCENTILES = (0.3, 0.6, 0.85)
WALKTHROUGHS = 200
BOXES = ((8, 5), (5, 3), (8, 6))
SHAPES = {
    "blackbox": {f"{n}×{n}, {atoms} atoms": {"size": n, "atoms": atoms} for n, atoms in BOXES}
    | {"8×8, 6 atoms, 16 rays": {"size": 8, "atoms": 6, "rays": 16}},
    "nucleus": {preset: {"preset": preset} for preset in ("medium", "small", "large")},
}
FEWER = {"blackbox": 10, "nucleus": 4}
"""How many times smaller the sample of each other shape is."""


def fit_puzzles(game, options, size):
    """The first fit puzzles of one shape."""
    rng, shapes = Random(1), game_named(game).shapes
    shape = shapes.shape(options)
    drawn = (shapes.random_puzzle(shape, rng) for _ in count())
    fit = (puzzle for puzzle in drawn if boxsolve.solve(puzzle, engine="search").verdict.fit)
    return list(islice(fit, max(size, 1)))


def main():
    parser = argparse.ArgumentParser(prog="python -m experiments.calibration", description=__doc__)
    parser.add_argument("game", choices=list(SHAPES))
    parser.add_argument("size", type=int, nargs="?", default=2000, help="of the first sample")
    given = parser.parse_args()
    drawn = {
        name: fit_puzzles(given.game, options, given.size // (FEWER[given.game] if place else 1))
        for place, (name, options) in enumerate(SHAPES[given.game].items())
    }
    samples = {name: boxsolve.grade_table(puzzles) for name, puzzles in drawn.items()}
    main_shape, first = next(iter(samples.items()))
    if given.game == "nucleus":
        found = tuple(round(2 * cut) / 2 for cut in first["score"].quantile(PERCENTILES))
        print(f"Boundaries from the sample: {found}. In use: {BOUNDARIES}.\n")
    else:
        steps = [len(boxsolve.explain(box).steps) for box in drawn[main_shape][:WALKTHROUGHS]]
        print(f"Steps in {len(steps)} walkthroughs: median {median(steps):g}, most {max(steps)}.\n")
    rows = [
        [name, f"{len(sample):,}", f"{sample['score'].median():.1f}"]
        + [f"{share:.1%}" for share in sample["grade"].value_counts(True, sort=False)]
        for name, sample in samples.items()
    ]
    print(pages.table(["Shape", "Puzzles", "Median score", *first["grade"].cat.categories], rows))


if __name__ == "__main__":
    main()
