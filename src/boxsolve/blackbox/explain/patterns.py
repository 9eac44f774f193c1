"""The steps that players know by name. A name is only ever given to a step that is proved."""

from collections.abc import Sequence

import numpy as np

from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.route_kernel import ATOM, Grid
from boxsolve.blackbox.explain.steps import Pattern
from boxsolve.blackbox.grade.tips import turning_atoms
from boxsolve.blackbox.ports import HIT, REFLECTION, Port


def pattern_of(
    board: Board, grid: Grid, rays: Sequence[int], places: Sequence[int], atoms: Sequence[int]
) -> Pattern | None:
    """The pattern by which rays settle some places, of which `atoms` are those that hold one."""
    if len(atoms) == 1 and rays_of_edge_pattern(board, atoms[0], rays):
        return "R-H-R"
    if len(rays) > 1:
        return None
    (port, step), (far, back) = board.rays[[rays[0], board.partner[rays[0]]], :2].tolist()
    (row, col), (far_row, far_col) = board.cell(port), board.cell(far)
    known = board.cells(grid == ATOM)
    if board.is_across(rays[0]) and not atoms:
        axis, line = (0, row) if abs(step) == 1 else (1, col)
        in_lanes = all(abs(board.cell(place)[axis] - line) <= 1 for place in places)
        if in_lanes and all(abs(cell[axis] - line) > 1 for cell in known):
            return "straight across"
    elif abs(step) != abs(back):
        corner = board.place((row, far_col) if abs(step) == 1 else (far_row, col))
        if list(atoms) == [corner + step + back]:
            # An atom already found may send the ray to that exit by a longer way.
            bend = board.cell(atoms[0])
            ray = board.fire({*known, bend}, rays[0])
            if turning_atoms(ray) == [bend] and ray.outcome != HIT:
                return "single bend"
    return None


def rays_of_edge_pattern(board: Board, place: int, among: Sequence[int] = ()) -> list[int]:
    """The rays of an R-H-R that points at a place, if there is one that has the rays `among`.

    At a corner, the second reflection is round the corner.
    """
    hits = np.flatnonzero(board.rays[:, :2].sum(axis=1) == place).tolist()
    box, (row, col) = board.box, board.cell(place)
    beside = [
        Port(side, number)
        for side, at_edge, middle, length in (
            ("top", row == 1, col, box.cols),
            ("right", col == box.cols, row, box.rows),
            ("bottom", row == box.rows, col, box.cols),
            ("left", col == 1, row, box.rows),
        )
        for number in (middle - 1, middle + 1)
        if at_edge and 1 <= number <= length
    ]
    shown = [board.table.get(port) for port in beside]
    if len(beside) < 2 or set(shown) != {REFLECTION}:
        return []
    if {board.table[board.ports[ray]] for ray in hits} != {HIT}:
        return []
    rays = [board.number[port] for port in beside] + hits
    return rays if set(among) <= set(rays) else []


def last_atom_rays(board: Board, grid: Grid) -> tuple[int, ...]:
    """A few rays that leave the last atom only one place, none of them spare. Or else none."""
    after = board.explained(grid, board.distinct)
    explained, suits = after[0], after[board.last_places(grid, ())]
    if suits.all(axis=1).sum() != 1 or len(suits) == 1:
        return ()
    # The rays that the atom puts right say where it is. The others only say where it is not.
    usable = ~explained if suits[:, ~explained].all(axis=1).sum() == 1 else explained | True
    choices = []
    for first in np.flatnonzero(~explained).tolist() or range(len(explained)):
        chosen, left = [first], suits[suits[:, first]]
        while len(left) > 1:
            chosen.append(int(np.where(usable, left.sum(axis=0), len(suits)).argmin()))
            left = left[left[:, chosen[-1]]]
        for ray in chosen[::-1]:
            if suits[:, [other for other in chosen if other != ray]].all(axis=1).sum() == 1:
                chosen.remove(ray)
        choices.append((len(chosen), int(suits[:, chosen[0]].sum()), chosen))
    return tuple(board.distinct[ray] for ray in min(choices)[2])
