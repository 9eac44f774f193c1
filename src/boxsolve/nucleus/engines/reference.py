"""The `reference` engine: breadth-first search on the simulator."""

from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.nucleus.rules import is_won, pulse


def solve(chamber: Chamber, settings: Settings) -> ChamberAnswer:
    """The shortest plan that comes first in the alphabet, and how many are as short."""
    allowance = settings.allowance()
    plans = {chamber.start: ""}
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
            for letter in chamber.letters:
                after = pulse(chamber, state, letter)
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
