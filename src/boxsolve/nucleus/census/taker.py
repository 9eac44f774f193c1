"""Taking a census, checking its total, and laying it out for a terminal."""

from math import comb

from boxsolve.core.census import CensusOptions, figures, histogram, share
from boxsolve.core.errors import Disagreement
from boxsolve.core.terminal import paint
from boxsolve.nucleus.census.space import MOST, ChamberCensus, free_cells, nanoseconds, population
from boxsolve.nucleus.shapes import Shape

__all__ = ["MOST", "NOUN", "describe", "nanoseconds", "population", "take"]

NOUN = "boards"

_SHAPE = ("rows", "cols", "particles", "emitters", "walls", "rules")


def take(shape: Shape, request: CensusOptions) -> ChamberCensus:
    """Find the par of every board."""
    from boxsolve.nucleus.census.counting import count_pars

    par_counts, examples = count_pars(shape, request)
    # A board is won at the start just when its rings are the cells of its particles.
    won = population(shape) // comb(free_cells(shape), shape.particles)
    if par_counts[0] != won:
        raise Disagreement(f"the census found {par_counts[0]:,} boards of par 0, not {won:,}")
    counts = {name: getattr(shape, name) for name in _SHAPE}
    return ChamberCensus(
        **counts, boards=population(shape), par_counts=par_counts, examples=examples
    )


def describe(census: ChamberCensus) -> str:
    """The counts, laid out for a terminal."""
    shape = Shape(*(getattr(census, name) for name in _SHAPE))
    lines = [
        ("boards", census.boards, ""),
        ("solvable", census.solvable, share(census.solvable, census.boards)),
        ("fair", census.fair, share(census.fair, census.boards)),
        ("greatest par", census.max_par, ""),
    ]
    pars = histogram("par", "boards", census.par_counts)
    return f"{paint(shape.summary, 'bold')}\n{figures(lines)}\n\n{pars}"
