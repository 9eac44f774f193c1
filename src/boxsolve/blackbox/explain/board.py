"""A box laid out for the kernels in `route_kernel`, and the marks made on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from boxsolve.blackbox.explain.route_kernel import (
    ATOM,
    EMPTY,
    OPEN,
    OUTSIDE,
    STOPPED,
    UNKNOWN,
    UNPROVED,
    Flags,
    Grid,
    Numbers,
    are_open,
    chain,
    explore,
    first_open,
    meetings,
    spare,
    survey,
    walk,
    with_one_more,
)
from boxsolve.blackbox.ports import HIT, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import INWARD, Ray, fire
from boxsolve.core.cells import SYMMETRIES, Cell, Symmetry
from boxsolve.core.limits import Allowance

_KERNEL_SLICE = 500_000


class Board:
    """A box's fired ports as numbered rays. A *grid* holds a mark at the *place* of each cell."""

    def __init__(self, box: Box) -> None:
        self.box, self.table = box, box.table
        self.width = width = box.cols + 2
        self.rules = np.array([width, box.most_atoms, box.rows * box.cols - box.least_atoms])
        self.uncounted = np.array([width, UNPROVED, UNPROVED])
        """The rules, but for the atom count."""
        self.ports = list(self.table)
        self.number = {port: ray for ray, port in enumerate(self.ports)}
        place = {port: self.place(cell) for port, cell in port_cells(box.rows, box.cols).items()}
        rays = []
        for port, outcome in self.table.items():
            down, across = INWARD[port.side]
            way_out = outcome if isinstance(outcome, Port) else port
            goal = STOPPED if outcome == HIT else place[way_out]
            rays.append((place[port], down * width + across, goal, box.rules.reflection_first))
        self.rays = np.array(rays, np.int64).reshape(-1, 4)
        self.partner = [
            self.number[outcome] if isinstance(outcome, Port) else ray
            for ray, outcome in enumerate(self.table.values())
        ]
        """The other end of each detour. Any other ray is its own partner."""
        self.distinct = [ray for ray, partner in enumerate(self.partner) if ray <= partner]
        """Every ray, with each detour taken from one end."""
        self._entries = [self._entry(*ray) for ray in rays]
        self._stack = np.empty(((box.rows + 2) * width, 5), np.int64)

    def place(self, cell: Cell) -> int:
        """Where a cell is in a grid."""
        return cell[0] * self.width + cell[1]

    def cell(self, place: int) -> Cell:
        """The cell at a place."""
        return divmod(int(place), self.width)

    def cells(self, chosen: Flags) -> tuple[Cell, ...]:
        """The cells at the places chosen, in reading order."""
        return tuple(self.cell(place) for place in np.flatnonzero(chosen).tolist())

    def grid(self, atoms: Iterable[Cell] = (), rest: int = UNKNOWN) -> Grid:
        """A grid with these atoms, and one mark on all other cells."""
        grid = np.full((self.box.rows + 2, self.width), OUTSIDE, np.int8)
        grid[1:-1, 1:-1] = rest
        for cell in atoms:
            grid[cell] = ATOM
        return grid.ravel()

    def marked(self, marks: Mapping[Cell, bool]) -> Grid:
        """A grid with a player's marks, of which the true ones are atoms."""
        grid = self.grid()
        for cell, is_atom in marks.items():
            grid[self.place(cell)] = ATOM if is_atom else EMPTY
        return grid

    def spare(self, grid: Grid) -> tuple[int, int]:
        """How many more atoms, and how many more empty cells, the atom count allows."""
        return spare(grid, self.rules)

    def cleared_at_entry(self, grid: Grid | bytearray, ray: int) -> list[int]:
        """The places, not yet marked empty, that the rules for a ray at its port show to be so."""
        first, places = self._entries[ray]
        for place in first:
            if grid[place] in (UNKNOWN, ATOM):
                return []
        return [place for place in places if grid[place] == UNKNOWN]

    def cleared_at_ends(self, grid: Grid, ray: int) -> tuple[int, ...]:
        """The same, at both ends of a detour."""
        places = self.cleared_at_entry(grid, ray)
        if (far := self.partner[ray]) != ray:
            places += self.cleared_at_entry(grid, far)
        return tuple(sorted(set(places))) if places else ()

    def _entry(
        self, port: int, step: int, goal: int, reflection_first: bool
    ) -> tuple[list[int], list[int]]:
        """The places that must be empty first, and those that the port then clears."""
        side = self.width + 1 - abs(step)
        ahead, beside = [port + step], [port + step - side, port + step + side]
        if goal == STOPPED:
            return [] if reflection_first else ahead, beside
        if goal == port:
            return beside if reflection_first else [], ahead
        return [], ahead + beside

    def fire(self, atoms: Collection[Cell], ray: int) -> Ray:
        """What a ray does on the simulator, with these atoms and no others."""
        return fire(self.box.rows, self.box.cols, atoms, self.ports[ray], self.box.rules)

    def is_across(self, ray: int) -> bool:
        """Whether a ray comes out directly opposite its port."""
        far = self.partner[ray]
        in_line = self.ports[ray].number == self.ports[far].number
        return in_line and bool(self.rays[ray, 1] == -self.rays[far, 1])

    def both_ends(self, rays: Iterable[int]) -> list[int]:
        """Rays, with the other end of each detour."""
        return list(dict.fromkeys(end for ray in rays for end in (ray, self.partner[ray])))

    def after_entry(self) -> Grid:
        """A grid with all the marks that the rules at the ports give."""
        grid, before = bytearray(self.grid().tobytes()), b""  # far quicker than an array
        # A hit at a port says more once its neighbours have cleared its first cell.
        while grid != before:
            before = bytes(grid)
            for ray in range(len(self.ports)):
                for place in self.cleared_at_entry(grid, ray):
                    grid[place] = EMPTY
        return np.array(grid, np.int8)

    def explained(self, grid: Grid, rays: Sequence[int]) -> Flags:
        """[place, ray]: whether a grid's atoms and one more there explain it. Place 0 adds none."""
        alone = np.where(grid == UNKNOWN, np.int8(EMPTY), grid)
        return with_one_more(alone, self.rays[list(rays)], self.width)

    def fits(self, grid: Grid) -> bool:
        """Whether the marks lead every ray to its right end."""
        return first_open(grid, self.rays, self.width) == len(self.rays)

    def last_places(self, grid: Grid, rays: Sequence[int]) -> list[int]:
        """Where the last atom could be, by some rays. 0 is nowhere, which a range may allow."""
        possible = grid == UNKNOWN
        possible[0] = np.count_nonzero(grid == ATOM) >= self.box.least_atoms
        places: list[int] = np.flatnonzero(possible & self.explained(grid, rays).all(1)).tolist()
        return places

    def open_rays(self, grid: Grid, among: Iterable[int] | None = None) -> list[int]:
        """The rays that still meet an unmarked cell."""
        rays = range(len(self.rays)) if among is None else among
        is_open = are_open(grid, self.rays, self.width).tolist()
        return [ray for ray in rays if is_open[ray]]

    def facing(self, grid: Grid, ray: int) -> list[int]:
        """The unmarked places that a ray faces where the marks stop leading it, ahead first."""
        state, at, step = walk(grid, self.rays[ray], self.width)
        ahead, side = at + step, self.width + 1 - abs(step)
        places = (ahead, ahead - side, ahead + side) if state == OPEN else ()
        return [place for place in places if grid[place] == UNKNOWN]

    def true_route(self, grid: Grid, ray: int, answer: Grid) -> Grid:
        """The grid with the answer's marks on every cell that a ray looks at."""
        found = np.empty((1, len(grid)), np.int8)
        chosen, free = self.rays[ray : ray + 1], UNPROVED
        explore(grid, answer, chosen, self.width, free, free, free, free, found, self._stack)
        route: Grid = found[0]
        return route

    def in_ray_order(self, grid: Grid, ray: int, answer: Grid, chosen: Flags) -> list[int]:
        """The chosen places that a ray comes to, if each is marked as it is met."""
        (turns,) = meetings(grid, answer, self.rays[ray : ray + 1], self.width, chosen[None])
        return sorted(np.flatnonzero(turns).tolist(), key=turns.item)

    def routes(
        self,
        grid: Grid,
        rays: Sequence[int],
        limit: int,
        budget: int,
        *,
        rules: Numbers | None = None,
        exactly: int | None = None,
    ) -> tuple[Grid, int]:
        """Up to `limit` grids that route `rays`, and the stretches spent, which may pass `budget`.

        A route adds `exactly` so many atoms, or by default any number that the rules allow.
        """
        atoms, empty = spare(grid, self.rules if rules is None else rules)
        atoms, unused = (atoms, atoms) if exactly is None else (exactly, 0)
        found = np.empty((limit, len(grid)), np.int8)
        if min(atoms, empty) < 0:
            return found[:0], 0
        if not rays:
            found[0] = grid
            return found[:1], 0
        chosen = self.rays.take(rays, 0)
        count, stretches, _ = explore(
            grid, grid, chosen, self.width, atoms, empty, unused, budget, found, self._stack
        )
        return found[:count], stretches

    def is_refuted(
        self, grid: Grid, rays: Sequence[int], budget: int, rules: Numbers | None = None
    ) -> bool:
        """Whether `budget` stretches show that one or more rays have no route."""
        return self.cost(grid, rays, budget, rules) is not None

    def cost(
        self, grid: Grid, rays: Sequence[int], budget: int, rules: Numbers | None = None
    ) -> tuple[int, int] | None:
        """The stretches and bends that show that rays have no route, if `budget` stretches do."""
        atoms, empty = spare(grid, self.rules if rules is None else rules)
        if min(atoms, empty) < 0:
            return 0, 0
        found, chosen = np.empty((1, len(grid)), np.int8), self.rays.take(rays, 0)
        count, stretches, bends = explore(
            grid, grid, chosen, self.width, atoms, empty, atoms, budget, found, self._stack
        )
        return None if count or stretches > budget else (stretches, bends)

    def survey(
        self,
        grid: Grid,
        answer: Grid,
        groups: Sequence[tuple[int, ...]],
        budget: int,
        allowance: Allowance,
        rules: Numbers | None = None,
        places: Numbers | None = None,
    ) -> Numbers:
        """[group, place]: what it costs those rays to prove the answer's mark there."""
        places = np.flatnonzero(grid == UNKNOWN) if places is None else places
        rules = self.rules if rules is None else rules
        # Each cell may cost the budget, and a pass over the grid, which is worth `width` stretches.
        size = max(_KERNEL_SLICE // ((budget + self.width) * len(grid)), 1)
        parts = [np.empty((0, len(grid)), np.int64)]
        for start in range(0, len(groups), size):
            allowance.check()
            rays = self.rays[np.array(groups[start : start + size])]
            parts.append(survey(grid, answer, rays, rules, budget, places))
        return np.concatenate(parts)

    def chain(
        self, grid: Grid, rays: Sequence[int], budget: int, rules: Numbers | None = None
    ) -> list[tuple[int, int]]:
        """Mark on `grid` what rays force, up to a contradiction: each ray with the place it marks.

        The last is the ray that fails. The list is empty if none does.
        """
        links = np.empty((len(grid), 2), np.int64)
        chosen = self.rays.take(np.array(rays, np.int64), 0)
        length = chain(grid, chosen, self.rules if rules is None else rules, budget, links)
        return [(rays[link], place) for link, place in links[:length].tolist()]


def canonical(box: Box) -> tuple[Box, Symmetry]:
    """The twin that stands for all eight, without a key, and the symmetry that turns it back.

    Ties between steps or guesses are broken by position, so twins agree only if they are turned
    the same way first.
    """
    blind = box.without_key()
    twin, turn = min(((blind.turned(turn), turn) for turn in SYMMETRIES), key=lambda t: t[0].id)
    return twin, Symmetry(True, turn.flip_cols, turn.flip_rows) if turn.transpose else turn


def with_mark(grid: Grid, place: int, mark: int) -> Grid:
    """A copy of a grid with one more mark."""
    marked = grid.copy()
    marked[place] = mark
    return marked


def denying(grid: Grid, place: int, mark: int) -> Grid:
    """A copy of a grid with the opposite of a mark."""
    return with_mark(grid, place, ATOM + EMPTY - mark)
