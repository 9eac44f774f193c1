"""Each tip's record on a box: the cases to which it applies, and those in which it is wrong."""

from itertools import product
from random import Random

import boxsolve
from boxsolve.blackbox.grade.tips import TipTally, tip_records


def tips(trial):
    """The columns TIP_applies and TIP_misleads."""
    box = trial.puzzle
    records = tip_records(box.rows, box.cols, box.atoms)
    records["confirmed"] = confirmations(box, Random(trial.seed))
    return {tip: record._asdict() for tip, record in records.items()}


def confirmations(box, rng):
    """A player has all atoms but one, supposes the last in a wrong cell, and tests it on a ray.

    A port is a test if the supposed atom changes its result, and misleads if the table agrees.
    """
    known = rng.sample(box.atoms, len(box.atoms) - 1)
    cells = product(range(1, box.rows + 1), range(1, box.cols + 1))
    supposed = rng.choice([cell for cell in cells if cell not in box.atoms])
    without = boxsolve.Box.from_atoms(box.rows, box.cols, known).table
    predicted = boxsolve.Box.from_atoms(box.rows, box.cols, [*known, supposed]).table
    tests = [port for port, end in predicted.items() if end != without[port]]
    return TipTally(len(tests), sum(predicted[port] == box.table[port] for port in tests))


boxsolve.register_task("tips", tips)
