"""A proof of a box that a person can follow."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice

from boxsolve.blackbox.explain.board import Board, canonical
from boxsolve.blackbox.explain.names import hold_atoms, left_open
from boxsolve.blackbox.explain.proof import PLAIN_STRETCHES, Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY, Grid
from boxsolve.blackbox.explain.solutions import IMPOSSIBLE, WRONG_KEY, Oracle, against_key, solved
from boxsolve.blackbox.explain.stages import Planner
from boxsolve.blackbox.explain.step_sentences import Writer
from boxsolve.blackbox.explain.steps import MOST_WORK, BoxStep
from boxsolve.blackbox.ports import Layout, port_cells, ports_by_cell
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.explaining import Explanation, sentence
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict


def explain(box: Box, settings: Settings) -> Explanation:
    """The steps that settle every cell that can be settled, or that lead to a contradiction."""
    allowance, board = settings.allowance(), Board(box)
    steps: list[BoxStep] = []
    try:
        result = solved(box, settings)
        verdict = result.verdict
        if result.solutions:
            # One at a time, so that the steps made before a limit are kept.
            for step in TwinProof(board, result.solutions[0], {}, allowance).whole():
                steps.append(step)
        else:
            steps += _disproof(board, allowance)
    except LimitReached as limit:
        verdict, stopped = Verdict.UNKNOWN, limit
    atoms = sorted(cell for step in steps for cell in step.atoms)
    settled = {cell for step in steps for cell in step.atoms + step.empty}
    unsettled = [cell for cell in all_cells(box.rows, box.cols) if cell not in settled]
    if verdict is Verdict.UNKNOWN:
        summary = f"The proof stops after {counted(len(steps), 'step')}: {stopped}."
    elif verdict is Verdict.IMPOSSIBLE:
        summary, unsettled = IMPOSSIBLE, []
    elif (verdict is Verdict.AMBIGUOUS) != bool(unsettled):
        raise Disagreement(
            f"the box is {verdict}, but the proof leaves {len(unsettled)} cells open"
        )
    elif unsettled:
        found = f" In all of them {hold_atoms(atoms)}." if atoms else ""
        summary = f"More than one layout fits.{found} {left_open(unsettled)}"
    else:
        summary = f"The one solution is {cell_names(atoms) or 'an empty box'}."
    if against_key(box, verdict) is Verdict.MISLABELLED:
        summary += f" {WRONG_KEY}"
    return Explanation(
        puzzle=box,
        verdict=against_key(box, verdict),
        steps=tuple(steps),
        complete=verdict is Verdict.UNIQUE,
        summary=summary,
        findings={"atoms": list(map(list, atoms)), "open": list(map(list, unsettled))},
    )


def _disproof(board: Board, allowance: Allowance) -> list[BoxStep]:
    """Steps from all but one ray of a conflict, until the marks leave no room for the rest."""
    with Oracle(board, allowance) as oracle:
        clash = oracle.clashing(board.grid(), board.distinct)
        if clash is None:
            raise Disagreement("the proof finds a solution to a box that was judged impossible")
        conflict = oracle.needed(board.grid(), clash)
        attempts = [_until_stuck(oracle, conflict, last) for last in conflict]
        steps, grid, rays = min(attempts, key=lambda tried: (len(tried[2]), len(tried[0])))
        rays = oracle.needed(grid, rays)
    ending = BoxStep(
        text=sentence(Writer(board, grid).failure(rays)),
        technique="contradiction",
        ports=tuple(board.ports[ray] for ray in rays),
        atoms=(),
        empty=(),
        work=min(2 if len(rays) == 1 else 10 * len(rays), MOST_WORK),
    )
    return [*steps, ending]


def _until_stuck(
    oracle: Oracle, conflict: list[int], last: int
) -> tuple[list[BoxStep], Grid, list[int]]:
    """Plain steps from the other rays, the marks they reach, and rays that do not fit those."""
    board, others = oracle.board, [ray for ray in conflict if ray != last]
    grid = board.grid()
    steps: list[BoxStep] = []
    answer = oracle.layout(grid, others)
    assert answer is not None, "the conflict is minimal"
    proof = Prover(oracle, answer, grid, others).steps(plain_only=True)
    while True:
        for end in (last, board.partner[last]):
            if board.is_refuted(grid, [end], PLAIN_STRETCHES):
                return steps, grid, [end]
        if (found := next(proof, None)) is None:
            return steps, grid, conflict
        steps.append(Writer(board, grid).step(found, answer))
        grid[list(found.places)] = answer[list(found.places)]


class TwinProof:
    """The steps from some right marks, on a box of which `layout` is a solution.

    They are planned on the canonical twin, so that all eight twins get the same proof.
    """

    def __init__(
        self, board: Board, layout: Layout, marks: Mapping[Cell, bool], allowance: Allowance
    ) -> None:
        self.board, self.allowance = board, allowance
        self.answer, self.grid = board.grid(layout, EMPTY), board.marked(marks)
        twin, back = canonical(board.box)
        self.turned = turned = Board(twin)
        rows, cols = twin.rows, twin.cols
        home = {cell: back.cell(cell, rows, cols) for cell in all_cells(rows, cols)}
        port_at, outside = ports_by_cell(board.box.rows, board.box.cols), port_cells(rows, cols)
        self._place = {turned.place(cell): board.place(home[cell]) for cell in home}
        self._ray = [board.number[port_at[back.cell(outside[p], rows, cols)]] for p in turned.ports]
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
                yield from map(self._worded, steps)
                raise
            rest = Prover(oracle, self._answer, planner.after(self._start, steps)).steps()
            yield from map(self._worded, chain(steps, rest))

    def next_stage(self) -> list[BoxStep]:
        """The steps to one more atom. Where none can be proved, any one step that is left."""
        with Oracle(self.turned, self.allowance) as oracle:
            planner = Planner(oracle, self._answer)
            stage = planner.trimmed(self._start, planner.stage(self._start))
            rest = Prover(oracle, self._answer, self._start).steps()
            return [self._worded(step) for step in stage or islice(rest, 1)]

    def _worded(self, step: Deduction) -> BoxStep:
        """The next step, turned back and put into words."""
        places = [self._place[place] for place in step.places]
        step = step._replace(rays=tuple(self._ray[ray] for ray in step.rays), places=tuple(places))
        worded = Writer(self.board, self.grid).step(step, self.answer)
        self.grid[places] = self.answer[places]
        return worded
