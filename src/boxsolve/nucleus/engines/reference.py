"""The `reference` engine: breadth-first search on the simulator."""

from collections.abc import Callable
from functools import cache
from operator import ne

from boxsolve.core.cells import Cell
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.nucleus.rules import aim, is_open, is_won, pulse


def solve(chamber: Chamber, settings: Settings) -> ChamberAnswer:
    """The shortest plan that comes first in the alphabet, and how many are as short."""
    allowance, successors = settings.allowance(), successors_in(chamber)
    plans, letters = {chamber.start: ""}, chamber.letters
    ways = {chamber.start: 1}  # the states at this depth, with the number of shortest ways to each
    depth = 0
    while ways and not any(is_won(chamber, state) for state in ways):
        deeper: dict[State, int] = {}
        for state, count in ways.items():
            try:
                allowance.check()
            except LimitReached as limit:
                return ChamberAnswer(
                    no_plan_within=depth, stopped=str(limit), statistics={"states": len(plans)}
                )
            for letter, after in zip(letters, successors(state), strict=True):
                if after not in plans:
                    plans[after] = plans[state] + letter
                    deeper[after] = 0
                if after in deeper:
                    deeper[after] += count
        ways, depth = deeper, depth + 1
    wins = [state for state in ways if is_won(chamber, state)]
    return ChamberAnswer(
        plans[wins[0]] if wins else None,
        complete=True,
        shortest_plans=sum(ways[state] for state in wins),
        statistics={"states": len(plans)},
    )


def successors_in(chamber: Chamber) -> Callable[[State], list[State]]:
    """A function for what `pulse` makes of a state, emitter by emitter.

    Particles seldom meet, and until they do each moves as it would alone, which is remembered.
    """
    charges, letters = [particle.charge for particle in chamber.particles], chamber.letters

    @cache
    def alone(cell: Cell, charge: str) -> list[Cell]:
        aims = [aim(cell, charge, emitter) for emitter in chamber.emitters]
        return [wanted if is_open(chamber, wanted) else cell for wanted in aims]

    def successors(state: State) -> list[State]:
        return [
            # They have not met if each that moved brought one more cell into use.
            after
            if len({*state, *after}) == sum(map(ne, state, after), len(state))
            else pulse(chamber, state, letter)
            for letter, after in zip(
                letters, zip(*map(alone, state, charges), strict=False), strict=False
            )
        ]

    return successors
