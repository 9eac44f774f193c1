"""The `reference` engine: try every layout on the simulator."""

from itertools import combinations

from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.blackbox.rules import fire
from boxsolve.core.cells import all_cells
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached


def solve(box: Box, settings: Settings) -> BoxAnswer:
    """The layouts that give the table, fewest atoms first."""
    allowance = settings.allowance()
    rows, cols, table = box.rows, box.cols, box.table
    found: list[Layout] = []
    statistics: dict[str, float] = {"layouts": 0}
    try:
        for count in range(box.least_atoms, box.most_atoms + 1):
            for layout in combinations(all_cells(rows, cols), count):
                if len(found) == settings.limit:
                    return BoxAnswer(tuple(found), complete=False, statistics=statistics)
                allowance.check()
                statistics["layouts"] += 1
                atoms = set(layout)
                if all(
                    fire(rows, cols, atoms, port, box.rules).outcome == table[port]
                    for port in table
                ):
                    found.append(layout)
    except LimitReached as limit:
        return BoxAnswer(tuple(found), complete=False, stopped=str(limit), statistics=statistics)
    return BoxAnswer(tuple(found), complete=True, statistics=statistics)
