"""A proof in words. It is planned on the canonical twin, so that all eight get the same one."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from boxsolve.blackbox.explain.marked_grid import MarkedGrid, canonical
from boxsolve.blackbox.explain.proof import Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.explain.sat_queries import Oracle
from boxsolve.blackbox.explain.stages import Planner
from boxsolve.blackbox.explain.step_sentences import Writer
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.ports import Layout, port_cells, ports_by_cell
from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance


class TwinProof:
    """The steps from some right marks, on a box of which `layout` is a solution."""

    def __init__(
        self, sheet: MarkedGrid, layout: Layout, marks: Mapping[Cell, bool], allowance: Allowance
    ) -> None:
        self.sheet, self.allowance = sheet, allowance
        self.answer, self.grid = sheet.grid(layout, EMPTY), sheet.marked(marks)
        twin, back = canonical(sheet.box)
        self.turned = turned = MarkedGrid(twin)
        rows, cols = twin.rows, twin.cols
        home = {cell: back.cell(cell, rows, cols) for cell in all_cells(rows, cols)}
        port_at, outside = ports_by_cell(sheet.box.rows, sheet.box.cols), port_cells(rows, cols)
        self._place = {turned.place(cell): sheet.place(home[cell]) for cell in home}
        self._ray = [sheet.number[port_at[back.cell(outside[p], rows, cols)]] for p in turned.ports]
        self._answer = turned.grid([cell for cell in home if home[cell] in layout], EMPTY)
        self._start = turned.marked({c: marks[home[c]] for c in home if home[c] in marks})

    def whole(self) -> Iterator[BoxStep]:
        """A stage for each atom that can be proved, and then whatever else can be settled."""
        with Oracle(self.turned, self.allowance) as oracle:
            planner, grid = Planner(oracle, self._answer), self._start
            steps: list[Deduction] = []
            try:
                while stage := planner.stage(grid):
                    steps += stage
                    grid = planner.after(grid, stage)
                steps = planner.trimmed(self._start, steps)
            except LimitReached:
                yield from self._worded(steps)
                raise
            yield from self._worded(steps)
            grid = planner.after(self._start, steps)
            for step in Prover(oracle, self._answer, grid, self.turned.distinct).steps():
                yield from self._worded([step])

    def next_stage(self) -> list[BoxStep]:
        """The steps to one more atom. Where none can be proved, any one step that is left."""
        with Oracle(self.turned, self.allowance) as oracle:
            planner = Planner(oracle, self._answer)
            if stage := planner.stage(self._start):
                return self._worded(planner.trimmed(self._start, stage))
            prover = Prover(oracle, self._answer, self._start, self.turned.distinct)
            return self._worded(islice(prover.steps(), 1))

    def _worded(self, steps: Iterable[Deduction]) -> list[BoxStep]:
        """Steps in words. Those that lead one ray on, one after another, become one."""
        worded: list[BoxStep] = []
        for step in steps:
            places = [self._place[place] for place in step.places]
            rays = tuple(self._ray[ray] for ray in step.rays)
            goes_on = (
                step.technique == "follow"
                and step.pattern is None
                and bool(worded)
                and (worded[-1].tag, worded[-1].ports) == ("follow", (self.sheet.ports[rays[0]],))
            )
            at_home = step._replace(rays=rays, places=tuple(places))
            new = Writer(self.sheet, self.grid).step(at_home, self.answer, goes_on=goes_on)
            worded.append(worded.pop().then(new) if goes_on else new)
            self.grid[places] = self.answer[places]
        return worded
