"""`register_variant`."""

from collections.abc import Callable

from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput
from boxsolve.core.plugins import carried
from boxsolve.games import game_named
from boxsolve.nucleus import variants
from boxsolve.nucleus.puzzle import Chamber


@carried
def register_variant(game: str, name: str, aim: Callable[[Chamber, Cell, str, Cell], Cell]) -> None:
    """Make `aim(chamber, cell, charge, emitter)` the rule of chambers that name this variant.

    It returns the cell that a particle at `cell`, with the charge "-" or "+", tries to enter when
    the emitter at the cell `emitter` is fired. Blocking and winning stay as they are.
    """
    if game_named(game).name != "nucleus":
        raise InvalidInput("only Nucleus has variants; a box has the option reflection_first")
    variants.register(name, aim)
