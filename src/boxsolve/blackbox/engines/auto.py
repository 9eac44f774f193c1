"""The `auto` engine: the compiled search while it promises to be quick, and then CaDiCaL."""

from boxsolve.blackbox.engines import search
from boxsolve.blackbox.engines.constraints import solve_on
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.solvers import sat  # noqa: F401  (loading stays out of timings)

# About as long as CaDiCaL needs to build and solve a box of that area. Counting guesses rather than
# seconds makes the choice, and so the answer, the same on every run.
_NODES_A_CELL = 200


def solve(box: Box, settings: Settings) -> BoxAnswer:
    """The box's solutions, from whichever engine suits it."""
    allowance = settings.allowance()
    nodes = _NODES_A_CELL * box.rows * box.cols
    answer = search.solve(box, settings, nodes)
    # One solution costs CaDiCaL hundreds of guesses, so a search that is finding them carries on.
    while not answer.complete and len(answer.solutions) > max(nodes // 1000, 2):
        if len(answer.solutions) == settings.limit or answer.statistics["nodes"] < nodes:
            break
        nodes *= 8
        answer = search.solve(box, settings.within(allowance), nodes)
    answer.engine = "search"
    if answer.statistics["nodes"] >= nodes and answer.stopped and allowance.seconds_left > 0:
        answer = solve_on("sat", box, settings.within(allowance))
        answer.engine = "sat"
    return answer
