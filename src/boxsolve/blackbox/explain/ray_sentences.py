"""What one ray must do, and what it would do instead, in words."""

from collections.abc import Sequence

from boxsolve.blackbox.explain.board import Board, with_mark
from boxsolve.blackbox.explain.names import port_list, port_name
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, OPEN, OUTSIDE, RIGHT, Grid, walk
from boxsolve.blackbox.grade.tips import turning_atoms
from boxsolve.blackbox.ports import HIT, REFLECTION, Port, ports_by_cell
from boxsolve.blackbox.rules import Ray
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.explaining import joined

Endings = list[Cell | Port]
"""Atoms that a ray could hit, and ports by which it could leave. The first needs no new atom."""

_MOST_FORKS = 600
_LONGEST_EXITS = 48


def turned(atoms: Sequence[Cell], heading: str) -> str:
    """Such as "the atom at r1c9 turns it down column 10"."""
    if len(atoms) == 1:
        return f"the atom at {cell_name(atoms[0])} turns it {heading}"
    return f"it is turned by {', then '.join(map(cell_name, atoms))}, and heads {heading}"


class RayWords:
    """Phrases about the rays of one board."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def name(self, ray: int) -> str:
        """Such as "the hit at top c3"."""
        port = self.board.ports[ray]
        outcome = self.board.table[port]
        if isinstance(outcome, Port):
            return f"the detour from {port_name(port)} to {port_name(outcome)}"
        return f"the {'hit' if outcome == HIT else 'reflection'} at {port_name(port)}"

    def names(self, rays: Sequence[int]) -> str:
        """Several rays, with the hits named together, and the reflections."""
        board, parts = self.board, []
        for outcome, plural in ((HIT, "hits"), (REFLECTION, "reflections")):
            alike = [ray for ray in rays if board.table[board.ports[ray]] == outcome]
            if len(alike) > 1:
                parts.append(f"the {plural} at {port_list(board.ports[ray] for ray in alike)}")
            else:
                parts += map(self.name, alike)
        return joined([self.name(ray) for ray in rays if board.partner[ray] != ray] + parts)

    def must(self, ray: int) -> str:
        """What the table says of a ray."""
        port = self.board.ports[ray]
        outcome = self.board.table[port]
        if isinstance(outcome, Port):
            return f"the ray from {port_name(port)} must come out at {port_name(outcome)}"
        end = "hit an atom" if outcome == HIT else "come back"
        return f"the ray from {port_name(port)} must {end}"

    def way_in(self, grid: Grid, ray: int) -> list[str]:
        """How the atoms already found turn a ray before it meets an unmarked cell, if they do."""
        turns = self.turns(grid, ray)
        return [turned(turns, self.heading(grid, ray))] if turns else []

    def turns(self, grid: Grid, ray: int) -> list[Cell]:
        """The atoms that turn a ray, in order, before it meets an unmarked cell."""
        board = self.board
        _, at, step = walk(grid, board.rays[ray], board.width)
        if at == board.rays[ray, 0]:
            return []
        atoms = board.cells(grid == ATOM)
        path = board.fire(atoms, ray).path
        # A path may cross itself, so the stop is the visit on which the ray has this heading.
        places = [board.place(cell) for cell in path]
        stop = next(
            turn
            for turn in range(1, len(path))
            if places[turn] == at and step in (at - places[turn - 1], places[turn + 1] - at)
        )
        return turning_atoms(Ray(HIT, (*path[: stop + 1], board.cell(at + step))))

    def heading(self, grid: Grid, ray: int) -> str:
        """Where a ray is going when the marks stop leading it, such as "down column 3"."""
        _, at, step = walk(grid, self.board.rays[ray], self.board.width)
        row, col = self.board.cell(at)
        if abs(step) == 1:
            return f"{'right' if step > 0 else 'left'} along row {row}"
        return f"{'down' if step > 0 else 'up'} column {col}"

    def endings(self, grid: Grid, ray: int) -> Endings | None:
        """All the ways in which a ray could end, if they are few and none is right."""
        board, waiting = self.board, [grid]
        exits = ports_by_cell(board.box.rows, board.box.cols)
        endings: Endings = []
        for _ in range(_MOST_FORKS):
            if not waiting:
                return list(dict.fromkeys(endings))
            grid = waiting.pop()
            state, at, step = walk(grid, board.rays[ray], board.width)
            if state == RIGHT:
                break
            if state == OPEN:
                place = board.facing(grid, ray)[0]
                waiting += [with_mark(grid, place, mark) for mark in (ATOM, EMPTY)]
            elif grid[at + step] == ATOM and board.fire(board.cells(grid == ATOM), ray)[0] == HIT:
                endings.append(board.cell(at + step))
            else:
                out = grid[at + step] == OUTSIDE
                endings.append(exits[board.cell(at + step)] if out else board.ports[ray])
        return None

    def unexplained(self, grid: Grid, ray: int) -> str | None:
        """How a ray goes wrong with a grid's atoms and no others, if it does."""
        if not (fate := self.as_it_stands(ray, grid)):
            return None
        alone = "with only the atoms so far" if (grid == ATOM).any() else "in an empty box"
        return f"{self.must(ray)}, but {alone} it {fate}"

    def as_it_stands(self, ray: int, *grids: Grid) -> str | None:
        """What a ray would do with each grid's atoms and no others, if that is always wrong."""
        bare = (self.board.grid(self.board.cells(grid == ATOM), EMPTY) for grid in grids)
        cases = [self.endings(grid, ray) for grid in bare]
        return self.fate(ray, *filter(None, cases)) if all(cases) else None

    def at_best(self, ray: int, *grids: Grid) -> str:
        """What a ray would do on grids on which no number of new atoms could put it right."""
        cases = [self.endings(grid, ray) for grid in grids]
        if all(cases):
            return self.fate(ray, *filter(None, cases))
        return f"{self.as_it_stands(ray, *grids)}, and no further atoms could put that right"

    def fate(self, ray: int, *cases: Endings) -> str:
        """Wrong endings as a verb, such as "would come out at left r2"."""
        endings = list(dict.fromkeys(end for case in cases for end in case))
        own = self.board.ports[ray]
        exits = [end for end in endings if isinstance(end, Port) and end != own]
        hits = [end for end in endings if not isinstance(end, Port)]
        verbs = []
        if exits:
            if len(where := port_list(exits, "one")) > _LONGEST_EXITS:
                where = f"{port_name(exits[0])} (or {len(exits) - 1} other ports, all wrong)"
            verbs.append(f"come out at {where}")
        if own in endings:
            verbs.append("be reflected")
        if hits:
            verbs.append(f"hit {'an atom' if hits[1:] or verbs else cell_name(hits[0])}")
        certain = all(len(case) == 1 for case in cases)
        ways = ", ".join([*verbs[:-1], f"or {verbs[-1]}"]) if verbs[1:] else verbs[0]
        return f"{'would' if certain else 'could only'} {ways}"
