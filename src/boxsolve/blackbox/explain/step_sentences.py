"""Putting a step of a proof into sentences.

Each reason given is found again here, by tracing the ray, so the words hold for the marks at hand.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from boxsolve.blackbox.explain.board import Board, denying, with_mark
from boxsolve.blackbox.explain.names import (
    are_empty,
    atoms_at,
    cell_list,
    hold_atoms,
    port_list,
    port_name,
)
from boxsolve.blackbox.explain.patterns import rays_of_edge_pattern
from boxsolve.blackbox.explain.proof import CHAIN_BUDGETS, Deduction
from boxsolve.blackbox.explain.ray_sentences import RayWords, turned
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNPROVED, Grid, Numbers
from boxsolve.blackbox.explain.steps import MOST_WORK, BoxStep
from boxsolve.blackbox.ports import REFLECTION, Layout, Port
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.explaining import sentence
from boxsolve.core.terminal import counted

BY_SEARCH = "a search too long to print finds that"
"""How a step says that it is proved, but gives no argument that a reader could follow."""

_MOST_ROUTES = 200
_MOST_LISTED = 3


class Writer:
    """Words the steps that can be made from one set of marks."""

    def __init__(self, board: Board, grid: Grid) -> None:
        self.board, self.grid, self.words = board, grid, RayWords(board)
        self.atoms_left = board.spare(grid)[0]

    def step(self, deduction: Deduction, answer: Grid) -> BoxStep:
        """A deduction, with its reasons."""
        marks = {place: int(answer[place]) for place in deduction.places}
        technique, rays, pattern = deduction.technique, deduction.rays, deduction.pattern
        if technique == "entry":
            parts = self._entry(rays[0], marks)
        elif technique == "count":
            parts = self._count(marks)
        elif pattern == "last atom":
            parts = self._last_atom(rays, marks)
        elif technique == "follow" and not pattern and self._in_one_run(rays[0], answer, marks):
            parts = [*self._follow(rays[0], answer, marks), self._conclusion(marks)]
        elif len(rays) == 1:
            parts = self._routes(rays[0], marks)
        else:
            parts = self._together(rays, marks)
        atoms, shown = self._marked(marks, ATOM), list[Port]()
        if pattern == "R-H-R":
            edge = rays_of_edge_pattern(self.board, self.board.place(atoms[0]))
            shown = [self.board.ports[ray] for ray in edge]
            ports = port_list(shown).removeprefix("all of ")
            parts.insert(0, f"R-H-R: {atoms_at(atoms)} would explain {ports}, and nothing else can")
        elif pattern == "single bend":
            parts[0] = f"single bend: {parts[0]}, as it does if {cell_list(atoms)} turns it"
        elif pattern == "straight across":
            parts[0] = f"straight across: {parts[0]}"
        return BoxStep(
            text=" ".join(map(sentence, parts)),
            technique=technique,
            pattern=pattern,
            pattern_ports=tuple(shown),
            ports=tuple(self.board.ports[ray] for ray in rays),
            atoms=atoms,
            empty=self._marked(marks, EMPTY),
            work=deduction.work,
        )

    def failure(self, rays: Sequence[int]) -> str:
        """Why rays do not fit the marks, as a clause."""
        if len(rays) > 1:
            faults = (self.words.unexplained(self.grid, ray) for ray in rays)
            clash = f"no way to place {self._left()} satisfies {self.words.names(rays)} together"
            return "; ".join([*islice(filter(None, faults), 1), f"{BY_SEARCH} {clash}"])
        ray = rays[0]
        if endings := self.words.endings(self.grid, ray):
            return f"{self.words.must(ray)}, but it {self.words.fate(ray, endings)}"
        return f"{self.words.must(ray)}, but {self._no_route([self.grid], ray)}"

    def _entry(self, ray: int, marks: dict[int, int]) -> list[str]:
        port, cleared = self.board.ports[ray], self._marked(marks, EMPTY)
        name, outcome, empty = port_name(port), self.board.table[port], are_empty(cleared)
        if isinstance(outcome, Port):
            return [
                f"{name} and {port_name(outcome)} are the ends of a detour, "
                "so neither has an atom straight or diagonally in front of it",
                f"that clears {cell_list(cleared)}",
            ]
        first = cell_name(self.board.cell(self.board.rays[ray, :2].sum()))
        if self.board.box.rules.reflection_first:
            if outcome == REFLECTION:
                why = f"no atom is beside {first}, so one in it would be hit"
                return [f"{name} is a reflection", why, f"so {empty}"]
            why = f"an atom beside {first} would have reflected it, as a reflection comes first"
            return [f"{name} is a hit", why, f"so {empty}"]
        if outcome == REFLECTION:
            return [f"{name} is a reflection, not a hit, so {empty}"]
        return [
            f"{name} is a hit and {first} is empty, so the ray got into the box",
            f"an atom beside {first} would have reflected it, so {empty}",
        ]

    def _last_atom(self, rays: Sequence[int], marks: dict[int, int]) -> list[str]:
        """The cells that suit each ray in turn, of those that suited the rays before."""
        board, fault = self.board, self.words.unexplained(self.grid, rays[0])
        parts = [f"{'at most ' * (board.box.least_atoms < board.box.most_atoms)}one atom is left"]
        parts += [fault] if fault else []
        before = set(board.last_places(self.grid, ()))
        for count, ray in enumerate(rays, 1):
            left = set(board.last_places(self.grid, rays[:count]))
            if count == 1 and fault:
                where = cell_list(map(board.cell, left), "one")
                parts.append(f"to put that right, the last atom must be at {where}")
            else:
                gone = sorted(before - left)
                spoilt = (with_mark(self.grid, at, ATOM) if at else self.grid for at in gone)
                where = cell_list((board.cell(at) for at in gone if at), "any")
                cases = [f"with that atom at {where}"] * bool(where) + ["without it"] * (0 in gone)
                fate = self.words.as_it_stands(ray, *spoilt)
                parts.append(f"{self.words.must(ray)}, but {' or '.join(cases)} it {fate}")
            before = left
        # Where one ray leaves one cell, the last sentence has named the atom already.
        return parts if fault and len(rays) == 1 else [*parts, self._conclusion(marks)]

    def _in_one_run(self, ray: int, answer: Grid, marks: dict[int, int]) -> bool:
        """Whether a ray comes to all the marks with no unmarked cell on the way."""
        return len(self._met(ray, answer, marks)) == len(marks)

    def _met(self, ray: int, answer: Grid, marks: dict[int, int]) -> list[int]:
        chosen = np.zeros(len(self.grid), np.bool_)
        chosen[list(marks)] = True
        return self.board.in_ray_order(self.grid, ray, answer, chosen)

    def _count(self, marks: dict[int, int]) -> list[str]:
        box = self.board.box
        if self.atoms_left == 0:
            found = {0: "the box has no atoms", 1: "the one atom is found"}.get(
                box.most_atoms, f"all {box.most_atoms} atoms are found"
            )
            return [f"{found}, so every unmarked cell is empty"]
        needed = f"{'at least ' * (box.least_atoms < box.most_atoms)}{counted(len(marks), 'atom')}"
        return [
            f"{needed} must still be placed, with only {counted(len(marks), 'cell')} unmarked",
            self._conclusion(marks),
        ]

    def _follow(self, ray: int, answer: Grid, marks: dict[int, int]) -> list[str]:
        """Walk with the ray, and say what the other mark would do at each cell that it meets."""
        grid, parts = self.grid.copy(), [self.words.must(ray), *self.words.way_in(self.grid, ray)]
        ahead: list[Cell] = []
        beside: dict[Cell, Grid] = {}

        def sum_up() -> None:
            clauses = [f"an atom at {cell_list(ahead, 'any')} would stop it"] if ahead else []
            if beside:
                fate = self.words.at_best(ray, *beside.values())
                clauses.append(
                    f"with {'one' if ahead else 'an atom'} at {cell_list(beside, 'any')} it {fate}"
                )
            parts.extend([", and ".join(clauses)] if clauses else [])
            ahead.clear()
            beside.clear()

        heading, told = self.words.heading(grid, ray), len(self.words.turns(grid, ray))
        for place in self._met(ray, answer, marks):
            if heading != (heading := self.words.heading(grid, ray)):
                sum_up()
                turns = self.words.turns(grid, ray)
                parts.append(f"then {turned(turns[told:], heading)}")
                told = len(turns)
            cell = self.board.cell(place)
            denied = denying(grid, place, marks[place])
            if marks[place] == ATOM:
                sum_up()
                fate = self.words.at_best(ray, denied)
                parts.append(f"without an atom at {cell_name(cell)} it {fate}")
            elif self.words.endings(denied, ray) == [cell]:
                ahead.append(cell)
            else:
                beside[cell] = denied
            grid[place] = marks[place]
        sum_up()
        return parts

    def _routes(self, ray: int, marks: dict[int, int]) -> list[str]:
        parts = [self.words.must(ray), *self.words.way_in(self.grid, ray)]
        faults, traced = [], True
        for lead, denied in self._denials(marks):
            endings = [self.words.endings(grid, ray) for grid in denied]
            if all(endings):
                faults.append(f"{lead} it {self.words.fate(ray, *filter(None, endings))}")
            else:
                faults.append(f"{lead} {self._no_route(denied, ray)}")
                traced = False
        listing = None if traced else self._listing([ray], marks)
        return parts + (listing or [*faults, self._conclusion(marks)])

    def _together(self, rays: Sequence[int], marks: dict[int, int]) -> list[str]:
        """Refute each other mark by a chain of consequences, or else list the rays' routes."""
        denied = {place: denying(self.grid, place, mark) for place, mark in marks.items()}
        chains = {place: self._chain(grid, rays) for place, grid in denied.items()}
        is_brief = len(marks) == 1 and all(chains.values())
        if not is_brief and (listing := self._listing(rays, marks)):
            return [f"take {self.words.names(rays)} together", *listing]
        parts = []
        for place, mark in marks.items():
            supposed = (are_empty if mark == ATOM else hold_atoms)([self.board.cell(place)])
            reasons = chains[place] or Writer(self.board, denied[place])._cases(rays)
            parts += [f"suppose that {supposed}", *reasons, self._conclusion({place: mark})]
        return parts

    def _denials(self, marks: dict[int, int]) -> Iterator[tuple[str, list[Grid]]]:
        """For the empty cells and then the atoms: the wrong marks in words, and on a grid each."""
        for mark, lead in ((EMPTY, "with an atom at"), (ATOM, "without an atom at")):
            denied = [denying(self.grid, at, mark) for at in marks if marks[at] == mark]
            if denied:
                yield f"{lead} {cell_list(self._marked(marks, mark), 'any')}", denied

    def _chain(self, grid: Grid, rays: Sequence[int]) -> list[str]:
        """The consequences of a wrong mark, ray by ray, leaving out those that lead nowhere."""
        board = self.board
        for budget in CHAIN_BUDGETS:
            after = grid.copy()
            if links := board.chain(after, board.both_ends(rays), budget):
                break
        else:
            return []
        last = links.pop()[0]

        def holds(chosen: list[tuple[int, int]]) -> bool:
            marked = grid.copy()
            for ray, place in chosen:
                if not board.is_refuted(denying(marked, place, after[place]), [ray], budget):
                    return False
                marked[place] = after[place]
            return board.is_refuted(marked, [last], budget)

        for link in links[::-1]:
            if holds(rest := [other for other in links if other != link]):
                links = rest
        needs, marked = [], grid.copy()
        for ray, run in groupby(links, lambda link: link[0]):
            marks, shows = {place: int(after[place]) for _, place in run}, "shows"
            for place, mark in marks.items():
                if self._needs_count(denying(marked, place, mark), [ray]):
                    shows = "and the atom count show"
                marked[place] = mark
            needs.append(self._conclusion(marks, f"{self.words.name(ray)} {shows} that"))
        parts = [f"{'next,' if turn else 'then'} {need}" for turn, need in enumerate(needs)]
        return [*parts, f"now {Writer(board, marked).failure([last])}"]

    def _cases(self, rays: Sequence[int]) -> list[str]:
        """Why rays do not fit the marks, where no chain of consequences shows it."""
        each = [self._placings([ray]) for ray in rays] if self.atoms_left == 1 else []
        if each and all(placings and placings[0] for placings in each):
            places = [{atoms[0] for atoms in placings} for placings in each]
            if not set.intersection(*places):
                needs = [
                    f"{self.words.name(ray)} needs it at {cell_list(cells, 'one')}"
                    for ray, cells in zip(rays, places, strict=True)
                ]
                return ["that leaves one atom to place", ", but ".join(needs)]
        return [f"then {self.failure(rays)}"]

    def _placings(self, rays: Sequence[int], rules: Numbers | None = None) -> list[Layout]:
        """The new atoms of every route, fewest first. There are none if there are too many."""
        found, stretches = self.board.routes(self.grid, rays, _MOST_ROUTES, MOST_WORK, rules=rules)
        if len(found) == _MOST_ROUTES or stretches > MOST_WORK:
            return []
        placings = {self.board.cells((route == ATOM) & (self.grid != ATOM)) for route in found}
        return sorted(placings, key=lambda atoms: (len(atoms), atoms))

    def _listing(self, rays: Sequence[int], marks: dict[int, int]) -> list[str] | None:
        """The routes themselves and what they settle, if they are few or alike enough to list."""
        placings, atoms = self._placings(rays), self._marked(marks, ATOM)
        if not placings or any(atom not in placing for placing in placings for atom in atoms):
            return None
        places = {cell for placing in placings for cell in placing}
        takes_all = len(placings[0]) == self.atoms_left and len(placings) > 1
        if takes_all and not atoms and (self.atoms_left == 1 or len(placings) > _MOST_LISTED):
            where = cell_list(places, "one" if self.atoms_left == 1 else "all")
            serve = f"only {where.replace('all of', 'cells among')} could serve"
            return [f"that takes {self._left()}, and {serve}", self._conclusion(marks)]
        if len(placings) > _MOST_LISTED:
            return None
        # The count may shorten the list, or clear the cells that a route on it never looks at.
        counts = placings != self._placings(rays, self.board.uncounted) or any(
            self._needs_count(grid, rays) for _, denied in self._denials(marks) for grid in denied
        )
        given = f"with {self._left()} to place, " if counts else ""
        ways = [f"with {atoms_at(placing)}" for placing in placings]
        if len(ways) == 1:
            return [f"{given}that can be done in only one way, {ways[0]}", self._conclusion(marks)]
        return [
            f"{given}that can be done in {len(ways)} ways: {'; '.join(ways[:-1])}; or {ways[-1]}",
            self._conclusion(marks, "either way," if len(ways) == 2 else "in each of them,"),
        ]

    def _needs_count(self, grid: Grid, rays: Sequence[int]) -> bool:
        """Whether it takes the atom count to show that rays do not fit some marks."""
        return not self.board.is_refuted(grid, rays, MOST_WORK, self.board.uncounted)

    def _no_route(self, grids: list[Grid], ray: int) -> str:
        board = self.board

        def fails(rules: Numbers) -> bool:
            return all(board.is_refuted(grid, [ray], MOST_WORK, rules) for grid in grids)

        if fails(board.uncounted):
            return f"it {self.words.at_best(ray, *grids)}"
        if not (fate := self.words.as_it_stands(ray, *grids)):
            return "it comes out right only by routes that the atom count rules out"
        if not fails(np.array([board.width, board.box.most_atoms, UNPROVED])):
            cost = "takes too many atoms, or leaves too few cells for them"
            return f"it {fate}, and each route that puts that right {cost}"
        if all(board.spare(grid)[0] == 0 for grid in grids):
            return f"it {fate}, and no atom is left to change that"
        return f"it {fate}, and to put that right would take more atoms than are left"

    def _left(self) -> str:
        """The atoms not yet placed."""
        box, most = self.board.box, self.atoms_left
        least = max(most - (box.most_atoms - box.least_atoms), 0)
        if least < most:
            return (
                f"the {least} to {most} atoms left"
                if least
                else f"at most {counted(most, 'more atom')}"
            )
        return {0: "no atom left", 1: "the last atom"}.get(most, f"the {most} atoms left")

    def _conclusion(self, marks: dict[int, int], lead: str = "so") -> str:
        atoms, empty = self._marked(marks, ATOM), self._marked(marks, EMPTY)
        facts = [hold_atoms(atoms)] * bool(atoms) + [are_empty(empty)] * bool(empty)
        return f"{lead} {', and '.join(facts)}"

    def _marked(self, marks: dict[int, int], mark: int) -> tuple[Cell, ...]:
        return tuple(self.board.cell(place) for place in sorted(marks) if marks[place] == mark)
