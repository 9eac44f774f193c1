"""Random chambers of one shape, fair or not. Only a draw by par loads the kernels."""

from random import Random

from boxsolve.core.cells import all_cells
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.puzzle import Chamber, Particle
from boxsolve.nucleus.shapes import Shape

_EFFORT_A_PAR, _A_BOARD = 10.0, 1e-6


def random_puzzle(shape: Shape, rng: Random, allowance: Allowance | None = None) -> Chamber:
    """Any board of the shape, fair or not, each as likely as the next.

    Rings and particles stand on neither walls nor emitters. A particle may start on a ring.
    """
    if shape.par:
        return _with_par(shape, *shape.par, rng, allowance or Allowance(None, None))
    cells = all_cells(shape.rows, shape.cols)
    rng.shuffle(cells)
    fixed = shape.walls + shape.emitters
    free = cells[fixed:]
    return Chamber(
        rows=shape.rows,
        cols=shape.cols,
        walls=tuple(cells[: shape.walls]),
        emitters=tuple(sorted(cells[shape.walls : fixed])),
        rings=tuple(rng.sample(free, shape.particles)),
        particles=tuple(
            Particle(at, "+" if rng.getrandbits(1) else "-")
            for at in rng.sample(free, shape.particles)
        ),
        rules=shape.rules,
    )


def _with_par(
    shape: Shape, least: int, most: int | None, rng: Random, allowance: Allowance
) -> Chamber:
    """Draw until a board has the par. The work is counted, so every machine gives up alike."""
    from boxsolve.nucleus.generate.boards import Boards
    from boxsolve.nucleus.generate.kernel import ANY_PAR

    kernels, drawn = Boards(shape, rng), 0
    while kernels.effort + _A_BOARD * drawn < _EFFORT_A_PAR:
        allowance.check()
        boards, findings = kernels.sift(ANY_PAR if most is None else most)
        drawn += len(findings)
        for place, (par, _) in enumerate(findings):
            if par >= least:
                return kernels.chamber(boards[place], par)
    raise LimitReached(f"none of {drawn:,} random boards had the par ({shape.summary})")
