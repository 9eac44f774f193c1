"""A chamber as data for the MiniZinc model that stands beside this file."""

from collections.abc import Iterable

from boxsolve.core.cells import Cell, all_cells
from boxsolve.nucleus.puzzle import Chamber


def data(chamber: Chamber, horizon: int) -> dict[str, object]:
    """The model's parameters."""
    number = {cell: n for n, cell in enumerate(all_cells(chamber.rows, chamber.cols), 1)}

    def numbered(cells: Iterable[Cell]) -> list[int]:
        return [number.get(cell, 0) for cell in cells]

    aims = chamber.variant_aims
    tried = (
        [aims[at, q, e] for q in "-+" for e in chamber.emitters for at in number] if aims else []
    )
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
        "variant": numbered(tried),
    }
