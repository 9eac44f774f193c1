"""`fire` and `replay`: the reference simulators, with their arguments checked."""

from collections.abc import Iterable

from boxsolve.blackbox import rules as rays
from boxsolve.blackbox.ports import port_named
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import grid_cells
from boxsolve.nucleus import rules as pulses
from boxsolve.nucleus.puzzle import Chamber, State


def fire(box: Box, atoms: Iterable[Cell], port: tuple[str, int]) -> rays.Ray:
    """The outcome and path of the ray from `port`, were these the atoms in the box.

    >>> fire(Box.from_atoms(3, 3, []), [(2, 2)], ("left", 2))
    Ray(outcome='H', path=((2, 0), (2, 1), (2, 2)))
    """
    if not isinstance(box, Box):
        raise InvalidInput(f"rays are fired into a Box, not {quoted(box)}")
    known = port_named(box.rows, box.cols, port)
    return rays.fire(
        box.rows, box.cols, set(grid_cells(atoms, "atoms", box.rows, box.cols)), known, box.rules
    )


def replay(chamber: Chamber, plan: str) -> list[State]:
    """The particles' cells at the start and after each pulse. The list ends at a win."""
    if not isinstance(chamber, Chamber):
        raise InvalidInput(f"a plan is replayed in a Chamber, not {quoted(chamber)}")
    if not isinstance(plan, str):
        raise InvalidInput(f"a plan is a string of emitters' letters, not {quoted(plan)}")
    for letter in plan:
        if letter not in chamber.letters:
            raise not_one_of("emitter", letter, chamber.letters)
    return pulses.replay(chamber, plan)
