"""Why no plan wins: the smallest set of particles or rings that are never seated together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, count
from operator import getitem

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import LimitReached
from boxsolve.core.explaining import joined
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.nucleus.rules import aim_in, is_open

_MOST_PULSES = 60_000

Steps = dict[Cell, list[Cell]]
"""For each cell that one particle can reach alone, where each emitter would send it."""


def why_no_plan(chamber: Chamber, allowance: Allowance) -> str | None:
    """For a chamber that is proved impossible, the cause in words.

    Most causes show in where each particle could go alone. The rest take a walk through every
    state, so there is no answer where the states are many, or where time runs out.
    """
    rings = set(chamber.rings)
    alone = [rings.intersection(steps) for steps in _lone_steps(chamber)]
    seated = {frozenset(number for number, reach in enumerate(alone) if reach)}
    if cause := _smallest(chamber, seated, {frozenset().union(*alone)}, most=1):
        return cause
    with suppress(LimitReached):
        seatings = {
            tuple([at if at in rings else None for at in state])
            for state, _ in states_by_depth(chamber, allowance)
            if not rings.isdisjoint(state)
        }
        seated = {frozenset(n for n, at in enumerate(each) if at) for each in seatings}
        filled = {frozenset(filter(None, each)) for each in seatings}
        return _smallest(chamber, seated, filled, most=len(chamber.particles))
    return None


def states_by_depth(chamber: Chamber, allowance: Allowance) -> Iterator[tuple[State, int]]:
    """Each state that pulses lead to, and how few do. Too many raise `LimitReached`."""
    # The simulator's `pulse` would work out each step afresh, and so slow the verifying of a pack.
    steps, held = _lone_steps(chamber), not chamber.rules.vacated_cells_free
    layer, seen = [chamber.start], {chamber.start}
    for depth in count():
        deeper = []
        for state in layer:
            yield state, depth
            for aims in zip(*map(getitem, steps, state), strict=True):
                now = list(state)
                for number, to in enumerate(aims):
                    if to not in now and not (held and to in state):
                        now[number] = to
                if (after := tuple(now)) not in seen:
                    seen.add(after)
                    deeper.append(after)
            if len(seen) * len(chamber.emitters) > _MOST_PULSES:
                raise LimitReached("the chamber has too many states to go through")
        allowance.check()
        if not (layer := deeper):
            return


def _lone_steps(chamber: Chamber) -> list[Steps]:
    """Each particle's. Others can only hold a particle still, so it never goes anywhere else."""
    tables = []
    for start, charge in chamber.particles:
        steps: Steps = {}
        waiting = [start]
        while waiting:
            if (at := waiting.pop()) not in steps:
                aims = [aim_in(chamber, at, charge, emitter) for emitter in chamber.emitters]
                steps[at] = [to if is_open(chamber, to) else at for to in aims]
                waiting += steps[at]
        tables.append(steps)
    return tables


def _smallest(
    chamber: Chamber, seated: set[frozenset[int]], filled: set[frozenset[Cell]], most: int
) -> str | None:
    particles = len(chamber.particles)
    # Where there are rings to spare, an empty one is no obstacle.
    needed = chamber.rings if len(chamber.rings) == particles else ()
    for size in range(1, most + 1):
        for numbers in combinations(range(particles), size):
            if not any(each.issuperset(numbers) for each in seated):
                return _of_particles(chamber, numbers)
        for cells in combinations(needed, size):
            if not any(each.issuperset(cells) for each in filled):
                return _of_rings(cells)
    return None


def _of_particles(chamber: Chamber, numbers: Sequence[int]) -> str:
    names = joined([f"{n + 1} (from {cell_name(chamber.start[n])})" for n in numbers])
    if len(numbers) == 1:
        return f"particle {names} can never reach a ring"
    fewer = "each can reach a ring" if len(numbers) == 2 else f"any {len(numbers) - 1} of them can"
    return f"particles {names} can never be on rings at the same time, though {fewer}"


def _of_rings(cells: Sequence[Cell]) -> str:
    names = joined([cell_name(cell) for cell in cells])
    if len(cells) == 1:
        return f"no particle can ever reach the ring at {names}"
    fewer = "each can be reached" if len(cells) == 2 else f"any {len(cells) - 1} of them can"
    return f"the rings at {names} can never be filled at the same time, though {fewer}"
