"""A ladder of four players of rising skill, who look for the atoms and prove nothing.

They play in rounds. Each rung gives every cell a *support*: the number of rays, among those that
the atoms so far do not explain, that speak for an atom there. The weakest rung whose best-supported
cell holds an atom plays the round, and places each atom that has more support than any empty cell.
The answer only says when a player has been misled, which they would find out later.

Nothing here depends on the order of rays or cells, so twins are played alike.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.blackbox.explain.marked_grid import MarkedGrid
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Flags, Grid, Numbers
from boxsolve.blackbox.ports import HIT, REFLECTION, clockwise
from boxsolve.core.limits import Allowance

Support = Numbers | NDArray[np.float64]

_FAINT = 0.5
"""The support of each atom in a row on the edge: one ray, and read after every other pattern."""


class Rung(IntEnum):
    """What a player can do, besides all that the rungs below can."""

    RING = 1
    """Read single bends, R-H-R and R-H-H-R off the ring, with no atom yet placed."""
    FOLLOW = 2
    """Follow a ray round the atoms found, to the one cell where a new atom would explain it."""
    COMBINE = 3
    """Find the cell that explains the most rays at once, or the one left for the last atom."""
    SUPPOSE = 4
    """Try cells, the most promising first, and back up."""


class Round(NamedTuple):
    """The atoms placed at one look over the box."""

    rung: Rung
    supports: list[float]
    """For each atom, the rays that speak for it."""
    decoys: list[int]
    """The empty places that a pattern or a single ray pointed at, no less than at some atom."""
    failed: float = 0.0
    """The suppositions that one expects to fail first."""


def climb(sheet: MarkedGrid, answer: Grid, allowance: Allowance) -> Iterator[Round]:
    """The rounds in which the table is reproduced, on a box whose one solution is `answer`."""
    is_atom, grid = answer == ATOM, sheet.grid(rest=EMPTY)
    free = sheet.after_entry() == UNKNOWN
    while (missing := is_atom & free).any():
        allowance.check()
        decoys: list[int] = []
        for rung, support in _supports(sheet, grid, free):
            if rung <= Rung.FOLLOW:
                # A player who takes the best-supported cells first never comes to a weaker decoy.
                tempting = support >= max(support[missing].min(), _FAINT)
                decoys += np.flatnonzero(tempting & ~is_atom).tolist()
            if (placed := missing & (support > support[~is_atom].max())).any():
                yield Round(rung, support[placed].tolist(), decoys)
                break
        else:
            placed, failed = _supposed(sheet, grid, free, missing)
            yield Round(Rung.SUPPOSE, [1.0] * int(placed.sum()), decoys, failed)
        grid[placed], free[placed] = ATOM, False


def _supports(sheet: MarkedGrid, grid: Grid, free: Flags) -> Iterator[tuple[Rung, Support]]:
    explained, after = sheet.explained(grid)
    is_detour = np.array([sheet.partner[ray] != ray for ray in sheet.distinct], np.bool_)
    # Players take a detour that comes out right to have clear lanes, which is not always so.
    likely = free & after[:, explained & is_detour].all(axis=1)
    mends = after[:, ~explained] & likely[:, None]
    if not (grid == ATOM).any():
        yield Rung.RING, _ring(sheet, after, likely)
    yield Rung.FOLLOW, _pointed_at(mends)
    if sheet.spare(grid)[0] == 1:
        yield Rung.COMBINE, (free & after.all(axis=1)) * max(mends.shape[1], 1)
    else:
        yield Rung.COMBINE, np.where((crossing := mends.sum(axis=1)) > 1, crossing, 0)


def _pointed_at(mends: Flags) -> Numbers:
    """For each place, the rays that an atom there, and nowhere else, would explain."""
    return np.asarray(mends[:, mends.sum(axis=0) == 1].sum(axis=1))


def _ring(sheet: MarkedGrid, after: Flags, likely: Flags) -> Support:
    """The support of patterns. An atom on the edge must also give the ports that it touches."""
    port, step, goal = sheet.rays[sheet.distinct].T
    ahead, side, rays = port + step, sheet.width + 1 - abs(step), np.arange(len(port))
    rows = [row for row in _rows_on_the_edge(sheet) if likely[row].all()]
    likely = likely.copy()
    for places in (ahead - side, ahead, ahead + side):
        likely[places[~after[places, rays]]] = False
    is_hit = goal < 0
    mends = after[:, ~after[0] & ~is_hit] & likely[:, None]
    support, first = _pointed_at(mends).astype(float), ahead[is_hit]
    # A hit could be anywhere on its line, so it speaks only for a cell that suits other rays.
    np.add.at(support, first[mends[first].any(axis=1) | after[first].all(axis=1)], 1)
    for row in rows:
        support[row] = _FAINT
    return support


def _rows_on_the_edge(sheet: MarkedGrid) -> Iterator[list[int]]:
    """The places behind several hits between two reflections."""
    ring = clockwise(sheet.box.rows, sheet.box.cols)
    runs = [(shown, list(ports)) for shown, ports in groupby(ring * 2, sheet.table.get)]
    for (before, _), (shown, ports), (behind, _) in zip(runs, runs[1:], runs[2:], strict=False):
        if (before, shown, behind) == (REFLECTION, HIT, REFLECTION):
            row = {int(sheet.rays[sheet.number[port], :2].sum()) for port in ports}
            if 1 < len(row) <= sheet.box.most_atoms:
                yield list(row)


def _supposed(sheet: MarkedGrid, grid: Grid, free: Flags, missing: Flags) -> tuple[Flags, float]:
    """The missing atoms that explain most rays, and the empty cells tried before one of them."""
    promise = sheet.explained(grid)[1].sum(axis=1)
    best = promise[missing].max()
    placed, rivals = missing & (promise == best), promise[free & ~missing]
    return placed, float((rivals > best).sum() + (rivals == best).sum() / (placed.sum() + 1))
