"""A hint: the player's first wrong mark and its reason, or else the way to their next atom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from boxsolve.blackbox.explain.marked_grid import MarkedGrid, with_mark
from boxsolve.blackbox.explain.names import (
    are_empty,
    cell_list,
    left_open,
    port_list,
)
from boxsolve.blackbox.explain.player_marks import read_progress
from boxsolve.blackbox.explain.proof import PLAIN_STRETCHES, Prover
from boxsolve.blackbox.explain.ray_sentences import RayWords
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Grid
from boxsolve.blackbox.explain.sat_queries import Oracle
from boxsolve.blackbox.explain.solutions import IMPOSSIBLE, solved
from boxsolve.blackbox.explain.step_sentences import Writer
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.explain.twin_proof import TwinProof
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.engine import Settings
from boxsolve.core.explaining import Hint, sentence
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

_MOST_NAMED = 3


def hint(box: Box, progress: str, settings: Settings) -> Hint:
    """The first wrong mark, or else the way from the marks to one more atom."""
    marks = read_progress(box, progress)
    allowance, sheet = settings.allowance(), MarkedGrid(box)
    result = solved(box, settings)
    findings: dict[str, object] = {"wrong": [], "open": []}
    if not result.solutions:
        return Hint(puzzle=box, kind="stuck", text=IMPOSSIBLE, findings=findings)
    unique = result.verdict is Verdict.UNIQUE
    with Oracle(sheet, allowance) as oracle:
        layout, wrong = _judged(oracle, marks, result.solutions[0], unique)
        if wrong:
            text, nudges = _mistake(oracle, marks, wrong, layout, unique=unique)
            findings["wrong"] = [list(cell) for cell in wrong]
            return Hint(puzzle=box, kind="mistake", text=text, nudges=nudges, findings=findings)
    if fits(box, tuple(sorted(cell for cell in marks if marks[cell]))):
        text = f"Solved: your atoms fit every port.{'' if unique else ' Other layouts do too.'}"
        return Hint(puzzle=box, kind="solved", text=text, findings=findings)
    grid = sheet.marked(marks)
    if steps := TwinProof(sheet, layout, marks, allowance).next_stage():
        step, nudges = _way_on(sheet, grid, steps)
        return Hint(
            puzzle=box, kind="step", text=step.text, nudges=nudges, step=step, findings=findings
        )
    unsettled = sheet.cells(grid == UNKNOWN)
    findings["open"] = [list(cell) for cell in unsettled]
    text = f"Nothing more can be deduced, as more than one layout fits. {left_open(unsettled)}"
    return Hint(puzzle=box, kind="stuck", text=text, findings=findings)


def _way_on(
    sheet: MarkedGrid, grid: Grid, steps: Sequence[BoxStep]
) -> tuple[BoxStep, tuple[str, ...]]:
    """A stage as one step, which starts from a ray that the player's atoms leave unexplained."""
    voice, last = RayWords(sheet), steps[-1]
    rays = [sheet.number[port] for step in steps for port in step.ports]
    rays = list({min(ray, sheet.partner[ray]): ray for ray in rays}.values())
    deciding = [sheet.number[port] for port in last.ports]
    faults = ((ray, voice.unexplained(grid, ray)) for ray in (*deciding, *rays, *sheet.distinct))
    focus, fault = next((each for each in faults if each[1]), (0, None))
    step = reduce(BoxStep.then, steps)
    if fault:
        shows = sentence(fault)
        if focus not in rays and sheet.partner[focus] not in rays:
            rays, step = [focus, *rays], replace(step, text=f"{shows} {step.text}")
        others = [ray for ray in rays if ray not in (focus, sheet.partner[focus])]
        look = f"Look at {voice.name(focus)}{_also(voice, others)}."
    else:
        look = "Count your atoms."
        shows = "Every ray comes out right, so what is missing lies where it changes none of them."
    step, atoms = replace(step, ports=tuple(sheet.ports[ray] for ray in rays)), step.atoms
    if not atoms:
        return step, (look, shows, sentence(are_empty(step.empty)))
    move = f"Put {'atoms' if atoms[1:] else 'an atom'} at {cell_list(atoms)}."
    return step, (look, f"{shows} {_whereabouts(sheet, last)}", move)


def _also(voice: RayWords, rays: Sequence[int]) -> str:
    if len(rays) > _MOST_NAMED:
        return f", with the rays from {port_list(voice.sheet.ports[ray] for ray in rays)}"
    return f", with {voice.names(rays)}" if rays else ""


def _whereabouts(sheet: MarkedGrid, step: BoxStep) -> str:
    """The kind of atom to look for, short of its cell."""
    if step.pattern == "single bend":
        return "One bend does it: find the atom that turns it."
    if step.pattern == "R-H-R":
        return "A hit between reflections points to an atom on the edge."
    (row, col), rays = step.atoms[0], [sheet.number[port] for port in step.ports]
    # The line across the ray's way in tells the player more than the line along it.
    along_row = bool(rays) and abs(sheet.rays[rays[0], 1]) == 1
    line = f"column {col}" if along_row else f"row {row}"
    return f"{'The last' if step.pattern == 'last atom' else 'A missing'} atom lies in {line}."


def _judged(
    oracle: Oracle, marks: Mapping[Cell, bool], layout: Layout, unique: bool
) -> tuple[Layout, list[Cell]]:
    """A solution with the right marks, and the marks that none has beside the earlier ones."""
    sheet, wrong = oracle.sheet, []
    grid, answer = sheet.grid(), sheet.grid(layout, EMPTY)
    for cell, is_atom in marks.items():
        place = sheet.place(cell)
        grid[place] = ATOM if is_atom else EMPTY
        if answer[place] == grid[place]:
            continue
        if unique or (other := oracle.layout(grid, sheet.distinct)) is None:
            wrong.append(cell)
            grid[place] = UNKNOWN
        else:
            answer = other
    return sheet.cells(answer == ATOM), wrong


def _mistake(
    oracle: Oracle, marks: Mapping[Cell, bool], wrong: list[Cell], layout: Layout, *, unique: bool
) -> tuple[str, tuple[str, ...]]:
    """The first wrong mark with its reason, and the nudges toward it."""
    sheet, cell = oracle.sheet, wrong[0]
    is_atom, name = marks[cell], cell_name(cell)
    right = sheet.marked({other: marks[other] for other in marks.keys() - wrong})
    rays, reason = _reason(oracle, right, sheet.place(cell), sheet.grid(layout, EMPTY))
    truth = f"that cell {'is empty' if is_atom else 'holds an atom'}"
    given = "" if unique else "given your other marks, "
    text = f"Your mark at {name} is wrong: {given}{truth}. {reason}"
    if more := len(wrong) - 1:
        text += f" {f'{more} other marks are' if more > 1 else 'Another mark is'} wrong too."
    against = RayWords(sheet).names(rays) or "the number of atoms"
    kind = "One of your atoms" if is_atom else "A cell that you marked empty"
    return text, (
        f"{'Some marks are' if more else 'A mark is'} wrong. Check yours against {against}.",
        f"{kind} in row {cell[0]} does not fit {against}.",
        text,
    )


def _reason(oracle: Oracle, right: Grid, place: int, answer: Grid) -> tuple[Sequence[int], str]:
    """The rays that rule out the wrong mark at a place, and how."""
    sheet, is_atom = oracle.sheet, answer[place] == EMPTY
    grid = with_mark(right, place, ATOM if is_atom else EMPTY)
    if (spare := sheet.spare(grid))[0] < 0:
        return (), f"The box has at most {counted(sheet.box.most_atoms, 'atom')}."
    if spare[1] < 0:
        return (), "Too few cells would be left for the atoms."
    for budget in (0, 1, PLAIN_STRETCHES):
        for rules in (sheet.uncounted, sheet.rules):
            for ray in range(len(sheet.ports)):
                if sheet.is_refuted(grid, [ray], budget, rules):
                    mark = "an atom there" if is_atom else "it empty"
                    return (ray,), f"Suppose {mark}: {Writer(sheet, grid).failure([ray])}."
    found = Prover(oracle, answer, right, sheet.distinct).refutation(place)
    return found.rays, Writer(sheet, right).step(found, answer).text
