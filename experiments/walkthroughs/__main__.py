"""How soon walkthroughs and hints reach an atom, and what they and grades cost, on classic boxes.

It uses only what boxsolve 0.1.0 has, so any release can be measured on the same boxes.
"""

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


def hint(box, atoms, empty=()):
    marks = [f"r{row}c{col}" for row, col in atoms] + [f"xr{row}c{col}" for row, col in empty]
    return boxsolve.hint(box, " ".join(marks))


def hints_to_an_atom(box, placed):
    """The hints that a player takes, marking what each says, until one gives an atom."""
    empty, taken = [], 1
    while not (step := hint(box, placed, empty).step).atoms:
        empty += step.empty
        taken += 1
    return taken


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
        "Cells cleared before the last step": [
            sum(len(step.empty) for step in steps[:-1]) for steps in proofs
        ],
        "Hints to the first atom, from a blank board": [hints_to_an_atom(box, ()) for box in boxes],
        "Hints to the last atom, with the other four placed": [
            hints_to_an_atom(box, sorted(set(box.atoms) - {last}))
            for box in boxes
            for last in box.atoms
        ],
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
