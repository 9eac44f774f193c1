"""Why no plan wins: the smallest set of particles or rings that are never seated together."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.puzzle import Chamber, Particle, State
from boxsolve.nucleus.rules import aim, is_open, pulse

_MOST_PULSES = 60_000


def why_no_plan(chamber: Chamber, allowance: Allowance) -> str | None:
    """For a chamber that is proved impossible, the cause in words.

    Most causes show in where each particle could go alone. The rest take a walk through every
    state, so there is no answer where the states are many, or where time runs out.
    """
    rings = set(chamber.rings)
    alone = [rings & _reach(chamber, particle) for particle in chamber.particles]
    seated = {frozenset(number for number, reach in enumerate(alone) if reach)}
    if cause := _smallest(chamber, seated, {frozenset().union(*alone)}, most=1):
        return cause
    with suppress(LimitReached):
        seated, filled = set(), set()
        for state, _ in states_by_depth(chamber, allowance):
            seated.add(frozenset(number for number, at in enumerate(state) if at in rings))
            filled.add(frozenset(rings.intersection(state)))
        return _smallest(chamber, seated, filled, most=len(chamber.particles))
    return None


def states_by_depth(chamber: Chamber, allowance: Allowance) -> Iterator[tuple[State, int]]:
    """Each state that pulses lead to, and how few do. Too many raise `LimitReached`."""
    queue, seen = [(chamber.start, 0)], {chamber.start}
    for done, (state, depth) in enumerate(queue):
        yield state, depth
        allowance.check()
        if done * len(chamber.emitters) > _MOST_PULSES:
            raise LimitReached("the chamber has too many states to go through")
        for letter in chamber.letters:
            if (after := pulse(chamber, state, letter)) not in seen:
                seen.add(after)
                queue.append((after, depth + 1))


def _reach(chamber: Chamber, particle: Particle) -> set[Cell]:
    """Where a particle can go alone. Others can only hold it still, so it never goes further."""
    queue, seen = [particle.at], {particle.at}
    for at in queue:
        for emitter in chamber.emitters:
            if (to := aim(at, particle.charge, emitter)) not in seen and is_open(chamber, to):
                seen.add(to)
                queue.append(to)
    return seen


def _smallest(
    chamber: Chamber, seated: set[frozenset[int]], filled: set[frozenset[Cell]], most: int
) -> str | None:
    count = len(chamber.particles)
    # Where there are rings to spare, an empty one is no obstacle.
    needed = chamber.rings if len(chamber.rings) == count else ()
    for size in range(1, most + 1):
        for numbers in combinations(range(count), size):
            if not any(each.issuperset(numbers) for each in seated):
                return _of_particles(chamber, numbers)
        for cells in combinations(needed, size):
            if not any(each.issuperset(cells) for each in filled):
                return _of_rings(cells)
    return None


def _of_particles(chamber: Chamber, numbers: Sequence[int]) -> str:
    names = _listed(f"{number + 1} (from {cell_name(chamber.start[number])})" for number in numbers)
    if len(numbers) == 1:
        return f"particle {names} can never reach a ring"
    fewer = "each can reach a ring" if len(numbers) == 2 else f"any {len(numbers) - 1} of them can"
    return f"particles {names} can never be on rings at the same time, though {fewer}"


def _of_rings(cells: Sequence[Cell]) -> str:
    names = _listed(map(cell_name, cells))
    if len(cells) == 1:
        return f"no particle can ever reach the ring at {names}"
    fewer = "each can be reached" if len(cells) == 2 else f"any {len(cells) - 1} of them can"
    return f"the rings at {names} can never be filled at the same time, though {fewer}"


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
