"""The `auto` engine: the compiled search, with turns for CaDiCaL where the states are very many."""

from boxsolve.core.engine import Settings
from boxsolve.nucleus.engines import search
from boxsolve.nucleus.engines.constraints import solve_on
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.solvers import sat  # noqa: F401  (loading stays out of timings)
from boxsolve.solvers.fuel import OUT_OF_FUEL

_FIRST_STATES = 100_000
_GROWTH = 4
_EFFORT_A_STATE = 3e-6  # a little more than a state costs, as a turn that fails is wasted whole


def solve(chamber: Chamber, settings: Settings) -> ChamberAnswer:
    """A shortest plan, from whichever engine suits the chamber.

    Search alone can prove that there is no plan, but many particles and emitters drown it in states
    where a model finds a short plan at once. So they take turns, each longer than the last.
    """
    allowance = settings.allowance()
    states = _FIRST_STATES
    answer = search.solve(chamber, settings, states)
    answer.engine = "search"
    bound = 0
    while not answer.complete and allowance.seconds_left > 0:
        bound = max(bound, answer.no_plan_within or 0)
        search_is_spent = answer.stopped != OUT_OF_FUEL
        effort = None if search_is_spent else _EFFORT_A_STATE * states
        answer = solve_on("sat", chamber, settings.within(allowance), effort)
        answer.engine = "sat"
        bound = max(bound, answer.no_plan_within or 0)
        if answer.complete or search_is_spent:
            break
        states *= _GROWTH
        answer = search.solve(chamber, settings.within(allowance), states)
        answer.engine = "search"
    if not answer.complete:
        answer.no_plan_within = max(bound, answer.no_plan_within or 0)
        if allowance.seconds_left <= 0:
            answer.stopped = "the time limit was reached"
    return answer
