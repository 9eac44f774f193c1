"""Solving boards of any size. Rings at random are seldom reachable once particles are many."""

from dataclasses import replace
from random import Random

import boxsolve


def planted(trial):
    """Solve the board. With `pulses`, a chamber's rings first go where that many pulses end."""
    puzzle = trial.puzzle
    if pulses := trial.options["pulses"]:
        plan = "".join(Random(trial.seed).choices(puzzle.letters, k=pulses))
        puzzle = replace(puzzle, rings=boxsolve.replay(puzzle, plan)[-1])
    return trial.solve(puzzle)


boxsolve.register_task("planted", planted, options={"pulses": 0})
