"""The reference pulse simulator. Every plan from every engine is replayed on it."""

from boxsolve.core.cells import Cell
from boxsolve.nucleus.puzzle import Chamber, State


def aim(at: Cell, charge: str, emitter: Cell) -> Cell:
    """The cell that a particle tries to enter. On the emitter itself, that is its own.

    >>> aim((3, 4), "-", emitter=(1, 2))
    (3, 3)
    """
    row, col = at
    down, across = emitter[0] - row, emitter[1] - col
    toward = 1 if charge == "-" else -1
    if abs(down) > abs(across):
        return row + toward * _sign(down), col
    return row, col + toward * _sign(across)


def aim_in(chamber: Chamber, at: Cell, charge: str, emitter: Cell) -> Cell:
    """`aim`, or the cell that the chamber's variant gives in its place."""
    if chamber.variant_aims is None:
        return aim(at, charge, emitter)
    return chamber.variant_aims[at, charge, emitter]


def is_open(chamber: Chamber, cell: Cell) -> bool:
    """Whether a particle may enter a cell, if no other is in the way."""
    inside = 1 <= cell[0] <= chamber.rows and 1 <= cell[1] <= chamber.cols
    if chamber.rules.emitters_block and cell in chamber.emitters:
        return False
    return inside and cell not in chamber.walls


def pulse(chamber: Chamber, state: State, letter: str) -> State:
    """Fire the emitter called `letter`: every particle tries one step, in list order."""
    emitter = chamber.emitters[chamber.letters.index(letter)]
    now = list(state)
    for place, particle in enumerate(chamber.particles):
        wanted = aim_in(chamber, state[place], particle.charge, emitter)
        taken = wanted in now or (not chamber.rules.vacated_cells_free and wanted in state)
        if not taken and is_open(chamber, wanted):
            now[place] = wanted
    return tuple(now)


def is_won(chamber: Chamber, state: State) -> bool:
    """Whether every particle is on a ring."""
    return all(map(chamber.rings.__contains__, state))


def replay(chamber: Chamber, plan: str) -> list[State]:
    """The start, and the state after each pulse. The game ends at a win, and so does the list."""
    states = [chamber.start]
    for letter in plan:
        if is_won(chamber, states[-1]):
            break
        states.append(pulse(chamber, states[-1], letter))
    return states


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
