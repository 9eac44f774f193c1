"""How long the walkthroughs of classic boxes are, and what they and grades cost."""

import argparse
from itertools import count, islice, product
from random import Random
from statistics import fmean, median
from time import process_time

import boxsolve
from experiments import pages

SIDE, ATOMS = 8, 5


def classics(size):
    """The first unique boxes among uniformly random layouts, from seed 1."""
    rng, cells = Random(1), list(product(range(1, SIDE + 1), repeat=2))
    drawn = (boxsolve.Box.from_atoms(SIDE, SIDE, rng.sample(cells, ATOMS)) for _ in count())
    unique = (box for box in drawn if boxsolve.solve(box, engine="search").verdict == "unique")
    return list(islice(unique, size))


def milliseconds(work, boxes):
    """CPU time for each box, once the compiled kernels are loaded."""
    for box in boxes[:10]:
        work(box)
    for box in boxes:
        start = process_time()
        work(box)
        yield 1000 * (process_time() - start)


def main():
    parser = argparse.ArgumentParser(prog="python -m experiments.walkthroughs", description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=200, help="boxes")
    boxes = classics(parser.parse_args().size)
    proofs = [boxsolve.explain(box).steps for box in boxes]
    found = {
        "The step that finds the first atom": [
            [bool(step.atoms) for step in steps].index(True) + 1 for steps in proofs
        ],
        "Steps in all": [len(steps) for steps in proofs],
        "`explain`, CPU ms": list(milliseconds(boxsolve.explain, boxes)),
        "`grade`, CPU ms": list(milliseconds(boxsolve.grade, boxes)),
    }
    rows = [
        [name, f"{len(values):,}", *(f"{of(values):.3g}" for of in (median, fmean, max))]
        for name, values in found.items()
    ]
    print(pages.table(["", "Cases", "Median", "Mean", "Most"], rows))


if __name__ == "__main__":
    main()
