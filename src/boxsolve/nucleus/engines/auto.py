"""The `auto` engine: the compiled search, with turns for CaDiCaL where the states are very many."""

from functools import partial

from boxsolve.core.engine import Settings
from boxsolve.nucleus.engines import search
from boxsolve.nucleus.engines.constraints import solve_on
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.solvers import sat  # noqa: F401  (loading stays out of timings)
from boxsolve.solvers.fuel import OUT_OF_FUEL

_FIRST_STATES = 64_000
_GROWTH = 16  # each turn starts again, so all but the last are wasted
_EFFORT_A_STATE = 2.5e-7


def solve(chamber: Chamber, settings: Settings) -> ChamberAnswer:
    """A shortest plan, from whichever engine suits the chamber.

    Search alone can prove that there is no plan, but many particles and emitters drown it in states
    where a model finds a short plan at once. So they take turns, each longer than the last.
    """
    allowance = settings.allowance()
    states, bound = _FIRST_STATES, 0
    answer = search.solve(chamber, settings, states)
    answer.engine = "search"
    while not answer.complete and allowance.seconds_left > 0:
        bound = max(bound, answer.no_plan_within or 0)
        worth = partial(_is_ahead_of, answer) if answer.stopped == OUT_OF_FUEL else None
        answer = solve_on("sat", chamber, settings.within(allowance), worth)
        answer.engine = "sat"
        if answer.complete or not worth:
            break
        states, bound = states * _GROWTH, max(bound, answer.no_plan_within or 0)
        answer = search.solve(chamber, settings.within(allowance), states)
        answer.engine = "search"
    if not answer.complete:
        answer.no_plan_within = max(bound, answer.no_plan_within or 0)
        if allowance.seconds_left <= 0:
            answer.stopped = "the time limit was reached"
    return answer


def _is_ahead_of(searched: ChamberAnswer, horizon: int, effort: float, spent: float) -> bool:
    """Whether a horizon cost CaDiCaL less than that depth costs the search, doubling each pulse.

    Both must reach par, so the one that is ahead at some depth is likely to get there first.
    CaDiCaL always gets a quarter of the search's last turn, and never more than its next.
    """
    turn = _EFFORT_A_STATE * searched.statistics["states"]
    searching = turn * 2.0 ** min(horizon - (searched.no_plan_within or 0), _GROWTH)
    return spent < turn / 4 or (effort < searching and spent < turn * _GROWTH)
