"""Solving boards of any size. Rings at random are seldom reachable once particles are many."""

from dataclasses import replace
from random import Random

import boxsolve
from boxsolve.nucleus.rules import pulse


def planted(trial):
    """Solve the board. With `pulses`, a chamber's rings first go where that many pulses end."""
    puzzle = trial.puzzle
    if pulses := trial.options["pulses"]:
        state = puzzle.start
        for letter in Random(trial.seed).choices(puzzle.letters, k=pulses):
            state = pulse(puzzle, state, letter)
        puzzle = replace(puzzle, rings=state)
    return trial.solve(puzzle)


boxsolve.register_task("planted", planted, options={"pulses": 0})
