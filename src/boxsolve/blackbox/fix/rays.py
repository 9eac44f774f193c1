"""Mending a partial table with several solutions, by showing further rays."""

from collections.abc import Iterator, Sequence
from random import Random

from boxsolve.blackbox.fix.retyping import Typed
from boxsolve.blackbox.generate.thinning import Rays, Rivals
from boxsolve.blackbox.ports import Layout, Mark, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import table_of
from boxsolve.core.edits import Candidate, Edit
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.sat import Sat


class RayMender:
    """Shows the rays of one of `layouts`, so that they rule out every other solution."""

    def __init__(self, box: Box, layouts: Sequence[Layout], all_layouts: bool) -> None:
        self._box = box
        self._met: dict[Layout, list[Rays]] = {layout: [] for layout in layouts}
        self.most = len(box.marks) - len(box.table)
        self.proves = self.most if all_layouts else 0

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        """Pick rays that expose every rival met so far, and look for a rival that they miss."""
        for layout, met in self._met.items():
            rivals, shown = _rivals(self._box, layout, allowance)
            rivals.met, formula = met, Formula()
            fired = {ray: formula.variable() for ray in rivals.rays if ray not in shown}
            formula.count_between(fired.values(), size, size)
            for exposing in met:
                formula.add(*(fired[ray] for ray in sorted(exposing)))
            with rivals.solver, Sat(formula) as picker:
                while picker.solve(allowance):
                    chosen = [ray for ray, variable in fired.items() if picker.holds(variable)]
                    if (missed := rivals.exposing_one_that_fits([*shown, *chosen])) is None:
                        yield _showing(self._box, layout, chosen)
                        picker.add([-fired[ray] for ray in chosen])
                    elif missed:
                        picker.add([fired[ray] for ray in sorted(missed)])
                    else:  # a rival that no ray exposes
                        break

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        """Rays that are all needed, though fewer may do."""
        for layout in self._met:
            yield from with_rays_enough(self._box, layout, allowance)


def with_rays_enough(box: Box, layout: Layout, allowance: Allowance) -> Iterator[Candidate]:
    """The box with further rays that single out one of its solutions, if any do."""
    rivals, shown = _rivals(box, layout, allowance)
    with rivals.solver:
        if rivals.exposing_one_that_fits(rivals.rays) is None:
            chosen = rivals.completed(shown, Random(0))[len(shown) :]
            for ray in list(chosen):
                rest = [other for other in chosen if other != ray]
                if rivals.exposing_one_that_fits([*shown, *rest]) is None:
                    chosen = rest
            yield _showing(box, layout, chosen)


def _rivals(box: Box, layout: Layout, allowance: Allowance) -> tuple[Rivals, list[Port]]:
    allowance.check()
    full = Box.from_atoms(box.rows, box.cols, layout, atom_count=box.atom_count, rules=box.rules)
    rivals, table = Rivals(full, layout, allowance), box.table
    return rivals, [ray for ray in rivals.rays if ray in table]


def _showing(box: Box, layout: Layout, rays: list[Port]) -> Candidate:
    table, marks, edits = table_of(box.rows, box.cols, layout, box.rules), box.marks, []
    typed = Typed.of(box)
    numbers = typed.fresh_numbers()
    for ray in rays:
        end = table[ray]
        mark: Mark = end if isinstance(end, str) else next(numbers)
        ports = [ray] if isinstance(end, str) else [ray, end]
        marks |= dict.fromkeys(ports, mark)
        text = f"show {typed.written(mark)} at {' and '.join(map(str, ports))}"
        edits.append(Edit("show", "ray", ray, mark, text))
    return Candidate(tuple(edits), typed.box(marks, layout))
