"""The `search` engine: compiled breadth-first search."""

from functools import partial
from itertools import product
from operator import itemgetter

import numpy as np

from boxsolve.core.cells import all_cells
from boxsolve.core.engine import Settings
from boxsolve.core.limits import GIGABYTE
from boxsolve.nucleus.engines import search_kernel
from boxsolve.nucleus.puzzle import EMITTER_LETTERS, Chamber
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.solvers.fuel import UNLIMITED, fuelled

_QUICK_STATES = 20_000
_MOST_STATES = 2**30  # the kernel's table holds 32-bit numbers
_CHARGE = itemgetter(1)
_BYTE = np.dtype(np.uint8)
_STANDARD = np.empty((0, 0, 0), np.int16)


def solve(chamber: Chamber, settings: Settings, most_expanded: int = UNLIMITED) -> ChamberAnswer:
    """A shortest plan and their number, firing the emitters in at most `most_expanded` states."""
    memory = (settings.memory_limit or UNLIMITED) * GIGABYTE
    most_states = int(min(memory / search_kernel.BYTES_A_STATE, _MOST_STATES))
    aims = _STANDARD if chamber.rules.variant is None else _aims(chamber)
    search = partial(
        search_kernel.search, _board(chamber), aims, chamber.rules.vacated_cells_free, most_states
    )
    outcome, stopped = fuelled(search, _QUICK_STATES, most_expanded, settings)
    ending, depth, states, plans, emitters = outcome
    statistics: dict[str, float] = {"states": states}
    if ending == search_kernel.NO_PLAN:
        return ChamberAnswer(None, complete=True, shortest_plans=0, statistics=statistics)
    if ending == search_kernel.WON:
        plan = "" if emitters is None else "".join([EMITTER_LETTERS[n] for n in emitters.tolist()])
        counted = plans if plans < search_kernel.TOO_MANY else None
        return ChamberAnswer(plan, complete=True, shortest_plans=counted, statistics=statistics)
    reason = stopped or f"the memory limit of {settings.memory_limit:g} GB was reached"
    return ChamberAnswer(no_plan_within=depth, stopped=reason, statistics=statistics)


def _board(chamber: Chamber) -> search_kernel.Bytes:
    walls, emitters = len(chamber.walls), len(chamber.emitters)
    solid = walls + emitters if chamber.rules.emitters_block else walls
    sizes = chamber.rows, chamber.cols, walls, solid, emitters, len(chamber.particles)
    charges = "".join(map(_CHARGE, chamber.particles)).encode()
    return np.frombuffer(
        bytearray(sizes) + charges + chamber.packed_cells.replace(b"\0", b""), _BYTE
    )


def _aims(chamber: Chamber) -> search_kernel.Moves:
    cells, aims = all_cells(chamber.rows, chamber.cols), chamber.variant_aims or {}
    number = {cell: n for n, cell in enumerate(cells)}
    tried = map(aims.__getitem__, product(cells, "-+", chamber.emitters))
    numbers = [number.get(cell, search_kernel.OFF_GRID) for cell in tried]
    return np.array(numbers, np.int16).reshape(len(cells), 2, -1)
