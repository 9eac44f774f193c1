"""Variants: rules in which a particle picks the cell that it tries to enter in some other way.

A variant is one function, so every implementation of the rules takes the lone step from it.
Blocking and winning are still each implementation's own.
"""

from collections.abc import Callable, Iterable
from itertools import product
from operator import index
from typing import Any

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput, not_one_of, quoted

Aim = Callable[..., Cell]
"""`aim(chamber, cell, charge, emitter)` gives the cell that a particle tries to enter."""

Aims = dict[tuple[Cell, str, Cell], Cell]
"""An `Aim`'s answers for one chamber, by the particle's cell, its charge and the emitter's cell."""

_registered: dict[str, Aim] = {}


def register(name: str, aim: Aim) -> None:
    """Enter a variant. Registering a name again replaces it, unless it is one of ours."""
    if not isinstance(name, str) or not name.isprintable() or name.split() != [name]:
        raise InvalidInput(f"a variant's name is one word, such as my-rule, not {quoted(name)}")
    if name == "standard" or (name in _SHIPPED and name in _registered):
        raise InvalidInput(f"a variant needs a name of its own, not {quoted(name)}")
    if not callable(aim):
        raise InvalidInput(f"aim is a function of chamber, cell, charge and emitter: {quoted(aim)}")
    _registered[name] = aim


def variant_named(name: object) -> Aim:
    """A variant's function. An unknown name is refused."""
    if not isinstance(name, str) or name not in _registered:
        raise InvalidInput(
            f"{not_one_of('variant', name, _registered)} (--plugin FILE.py loads one of your own)"
        )
    return _registered[name]


def tabulate(name: str, chamber: object, cells: Iterable[Cell], emitters: Iterable[Cell]) -> Aims:
    """Ask a variant every question that a chamber can raise, once, so that all get one answer."""
    aim, aims = variant_named(name), {}
    for question in product(cells, "-+", emitters):
        try:
            row, col = aim(chamber, *question)
            aims[question] = index(row), index(col)
        except Exception as error:
            raise InvalidInput(
                f"variant {name!r} gave no (row, column) for a particle at "
                f"{cell_name(question[0])}: {type(error).__name__}: {error}"
            ) from error
    return aims


def _rings_hold(chamber: Any, cell: Cell, charge: str, emitter: Cell) -> Cell:
    """A particle that stands on a ring stays there."""
    down, across = emitter[0] - cell[0], emitter[1] - cell[1]
    return cell if cell in chamber.rings else _step(cell, charge, emitter, abs(down) > abs(across))


def _ties_by_column(chamber: object, cell: Cell, charge: str, emitter: Cell) -> Cell:
    """On a tie a particle moves along its column, so its row changes."""
    down, across = emitter[0] - cell[0], emitter[1] - cell[1]
    return _step(cell, charge, emitter, abs(down) >= abs(across))


def _step(cell: Cell, charge: str, emitter: Cell, along_column: bool) -> Cell:
    axis = 0 if along_column else 1
    toward = (emitter[axis] > cell[axis]) - (emitter[axis] < cell[axis])
    step = toward if charge == "-" else -toward
    return (cell[0] + step, cell[1]) if along_column else (cell[0], cell[1] + step)


_SHIPPED = ("rings-hold", "ties-by-column")
register("rings-hold", _rings_hold)
register("ties-by-column", _ties_by_column)
