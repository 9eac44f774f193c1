"""The `search` engine: compiled backtracking."""

from functools import partial
from math import comb

import numpy as np

from boxsolve.blackbox.engines import search_kernel
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Mark
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.solvers.fuel import UNLIMITED, fuelled

_WANTS: dict[Mark, int] = {
    HIT: search_kernel.WANTS_HIT,
    REFLECTION: search_kernel.WANTS_REFLECTION,
    None: search_kernel.UNFIRED,
}
_QUICK_NODES = 20_000

# The kernel finds solutions far faster than Python can replay and hold them, so it stops at more
# than a fast machine could replay within the limits.
_CELLS_REPLAYED_A_SECOND = 2_000_000
_BYTES_A_SOLUTION, _BYTES_AN_ATOM = 400, 400


def solve(box: Box, settings: Settings, most_nodes: int = UNLIMITED) -> BoxAnswer:
    """The box's solutions, within `most_nodes` guesses."""
    wanted = settings.limit or UNLIMITED
    limit = wanted if wanted <= 2 else min(wanted, _affordable(box, settings))
    (ending, nodes, found), stopped = _search(box, limit, most_nodes, settings)
    if ending == search_kernel.ENOUGH and limit < wanted:
        stopped = f"replaying more than {limit:,} solutions needs a higher time or memory limit"
    return BoxAnswer(
        _layouts(found.tolist()),
        complete=ending == search_kernel.EXHAUSTED,
        stopped=stopped,
        statistics={"nodes": nodes},
    )


def count(box: Box, settings: Settings) -> tuple[int, BoxAnswer]:
    """The number of solutions, which is only a lower bound if the answer says that it stopped."""
    (_, nodes, found), stopped = _search(box, search_kernel.COUNT, UNLIMITED, settings)
    total = 0
    for place in np.flatnonzero(found).tolist():
        unknown, placed = divmod(place, box.most_atoms + 1)
        more = range(max(box.least_atoms - placed, 0), box.most_atoms - placed + 1)
        total += int(found[place]) * sum(comb(unknown, atoms) for atoms in more)
    return total, BoxAnswer(complete=not stopped, stopped=stopped, statistics={"nodes": nodes})


def _search(
    box: Box, limit: int, most_nodes: int, settings: Settings
) -> tuple[tuple[int, int, search_kernel.Ints], str | None]:
    table = box.rows, box.cols, _wants(box), box.rules.reflection_first
    search = partial(search_kernel.search, *table, box.least_atoms, box.most_atoms, limit)
    return fuelled(search, _QUICK_NODES, most_nodes, settings)


def _wants(box: Box) -> search_kernel.Ints:
    marks = box.top + box.right + box.bottom + box.left
    wants = [_WANTS.get(mark, 0) for mark in marks]
    first_end: dict[int, int] = {}
    for port, mark in enumerate(marks):
        if isinstance(mark, int):
            other = first_end.setdefault(mark, port)
            wants[port], wants[other] = other, port
    return np.array(wants, np.int64)


def _affordable(box: Box, settings: Settings) -> int:
    allowance = settings.allowance()
    in_time = allowance.seconds_left * _CELLS_REPLAYED_A_SECOND / (box.rows * box.cols + 16)
    in_memory = allowance.bytes / (_BYTES_A_SOLUTION + _BYTES_AN_ATOM * box.most_atoms)
    return int(max(2, min(in_time, in_memory, UNLIMITED)))


def _layouts(numbers: list[int]) -> tuple[Layout, ...]:
    layouts, at = [], 0
    while at < len(numbers):
        end = at + 1 + 2 * numbers[at]
        layouts.append(
            tuple(zip(numbers[at + 1 : end : 2], numbers[at + 2 : end : 2], strict=True))
        )
        at = end
    return tuple(layouts)
