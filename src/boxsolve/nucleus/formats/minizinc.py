"""A chamber as data for the MiniZinc model that stands beside this file."""

from collections.abc import Iterable

from boxsolve.core.cells import Cell
from boxsolve.nucleus.puzzle import Chamber


def data(chamber: Chamber, horizon: int) -> dict[str, object]:
    """The model's parameters."""

    def numbered(cells: Iterable[Cell]) -> list[int]:
        return [(row - 1) * chamber.cols + col for row, col in cells]

    return {
        "rows": chamber.rows,
        "cols": chamber.cols,
        "horizon": horizon,
        "emitters_block": chamber.rules.emitters_block,
        "vacated_cells_free": chamber.rules.vacated_cells_free,
        "walls": set(numbered(chamber.walls)),
        "rings": set(numbered(chamber.rings)),
        "emitter": numbered(chamber.emitters),
        "start": numbered(chamber.start),
        "charge": [-1 if particle.charge == "-" else 1 for particle in chamber.particles],
    }
