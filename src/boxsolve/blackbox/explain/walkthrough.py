"""A proof of a box that a person can follow, and one step of it as a hint."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from boxsolve.blackbox.explain.marked_grid import MarkedGrid, canonical, with_mark
from boxsolve.blackbox.explain.names import cell_list, hold_atoms, sentence
from boxsolve.blackbox.explain.player_marks import read_progress
from boxsolve.blackbox.explain.proof import MOST_WORK, Prover
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Grid
from boxsolve.blackbox.explain.sat_queries import Oracle
from boxsolve.blackbox.explain.solutions import WRONG_KEY, against_key, solved
from boxsolve.blackbox.explain.step_sentences import Writer
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.ports import Layout, port_cells, ports_by_cell
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells, cell_name, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

_IMPOSSIBLE = "No layout fits this table, so a result or the atom count is wrong."
_PLAIN_STRETCHES = 16


def explain(box: Box, settings: Settings) -> Explanation:
    """The steps that settle every cell that can be settled, or that lead to a contradiction."""
    allowance, sheet = settings.allowance(), MarkedGrid(box)
    steps: list[BoxStep] = []
    try:
        result = solved(box, settings)
        verdict = result.verdict
        if result.solutions:
            # One at a time, so that the steps made before a limit are kept.
            for step in _proof(sheet, result.solutions[0], {}, allowance):
                steps.append(step)
        else:
            steps += _disproof(sheet, allowance)
    except LimitReached as limit:
        verdict, stopped = Verdict.UNKNOWN, limit
    atoms = sorted(cell for step in steps for cell in step.atoms)
    settled = {cell for step in steps for cell in step.atoms + step.empty}
    unsettled = [cell for cell in all_cells(box.rows, box.cols) if cell not in settled]
    if verdict is Verdict.UNKNOWN:
        summary = f"The proof stops after {counted(len(steps), 'step')}: {stopped}."
    elif verdict is Verdict.IMPOSSIBLE:
        summary, unsettled = _IMPOSSIBLE, []
    elif (verdict is Verdict.AMBIGUOUS) != bool(unsettled):
        raise Disagreement(
            f"the box is {verdict}, but the proof leaves {len(unsettled)} cells open"
        )
    elif unsettled:
        found = f" In all of them {hold_atoms(atoms)}." if atoms else ""
        summary = f"More than one layout fits.{found} {_open(unsettled)}"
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
        findings={"atoms": _plain(atoms), "open": _plain(unsettled)},
    )


def hint(box: Box, progress: str, settings: Settings) -> Hint:
    """The first wrong mark, or else the cheapest step from the marks."""
    marks = read_progress(box, progress)
    allowance, sheet = settings.allowance(), MarkedGrid(box)
    result = solved(box, settings)
    told = Hint(puzzle=box, kind="stuck", text=_IMPOSSIBLE, findings={"wrong": [], "open": []})
    if not result.solutions:
        return told
    unique = result.verdict is Verdict.UNIQUE
    with Oracle(sheet, allowance) as oracle:
        layout, wrong = _judged(oracle, marks, result.solutions[0], unique)
    if wrong:
        text = _mistake(sheet, marks, wrong, unique=unique)
        return replace(
            told,
            kind="mistake",
            text=text,
            nudges=(),
            findings={"wrong": _plain(wrong), "open": []},
        )
    if fits(box, tuple(sorted(cell for cell in marks if marks[cell]))):
        others = "" if unique else " Other layouts do too."
        return replace(
            told, kind="solved", nudges=(), text=f"Solved: your atoms fit every port.{others}"
        )
    if step := next(_proof(sheet, layout, marks, allowance), None):
        look = f"Look at {', '.join(map(str, step.ports)) or 'the atom count'}."
        return replace(
            told, kind="step", text=step.text, step=step, nudges=(look, step.text, step.text)
        )
    unsettled = [cell for cell in all_cells(box.rows, box.cols) if cell not in marks]
    text = f"Nothing more can be deduced, as more than one layout fits. {_open(unsettled)}"
    return replace(told, text=text, nudges=(), findings={"wrong": [], "open": _plain(unsettled)})


def _proof(
    sheet: MarkedGrid, layout: Layout, marks: Mapping[Cell, bool], allowance: Allowance
) -> Iterator[BoxStep]:
    """The steps from some right marks. They are found on the twin that `grade` measures."""
    box = sheet.box
    twin, back = canonical(box)
    turned = MarkedGrid(twin)
    home = {cell: back.cell(cell, twin.rows, twin.cols) for cell in all_cells(twin.rows, twin.cols)}
    port_at, outside = ports_by_cell(box.rows, box.cols), port_cells(twin.rows, twin.cols)
    ray_of = [
        sheet.number[port_at[back.cell(outside[port], twin.rows, twin.cols)]]
        for port in turned.ports
    ]
    answer, grid = sheet.grid(layout, EMPTY), _marked(sheet, marks)
    turned_answer = turned.grid([cell for cell in home if home[cell] in layout], EMPTY)
    start = _marked(turned, {cell: marks[home[cell]] for cell in home if home[cell] in marks})
    with Oracle(turned, allowance) as oracle:
        for found in Prover(oracle, turned_answer, start, turned.distinct).steps():
            places = [sheet.place(home[turned.cell(place)]) for place in found.places]
            rays = tuple(ray_of[ray] for ray in found.rays)
            yield Writer(sheet, grid).step(found._replace(rays=rays, places=tuple(places)), answer)
            grid[places] = answer[places]


def _disproof(sheet: MarkedGrid, allowance: Allowance) -> list[BoxStep]:
    """Steps from all but one ray of a conflict, until the marks leave no room for the rest."""
    with Oracle(sheet, allowance) as oracle:
        clash = oracle.clashing(sheet.grid(), sheet.distinct)
        if clash is None:
            raise Disagreement("the proof finds a solution to a box that was judged impossible")
        conflict = oracle.needed(sheet.grid(), clash)
        attempts = [_corner(oracle, conflict, last) for last in conflict]
        steps, grid, rays = min(attempts, key=lambda tried: (len(tried[2]), len(tried[0])))
        rays = oracle.needed(grid, rays)
    ending = BoxStep(
        text=sentence(Writer(sheet, grid).failure(rays)),
        technique="contradiction",
        ports=tuple(sheet.ports[ray] for ray in rays),
        atoms=(),
        empty=(),
        work=min(2 if len(rays) == 1 else 10 * len(rays), MOST_WORK),
    )
    return [*steps, ending]


def _corner(
    oracle: Oracle, conflict: list[int], last: int
) -> tuple[list[BoxStep], Grid, list[int]]:
    """Plain steps from the other rays, the marks they reach, and rays that do not fit those."""
    sheet, others = oracle.sheet, [ray for ray in conflict if ray != last]
    grid = sheet.grid()
    steps: list[BoxStep] = []
    answer = oracle.layout(grid, others)
    assert answer is not None, "the conflict is minimal"
    proof = Prover(oracle, answer, grid, others).steps(plain_only=True)
    while True:
        for end in (last, sheet.partner[last]):
            if sheet.is_refuted(grid, [end], _PLAIN_STRETCHES):
                return steps, grid, [end]
        if (found := next(proof, None)) is None:
            return steps, grid, conflict
        steps.append(Writer(sheet, grid).step(found, answer))
        grid[list(found.places)] = answer[list(found.places)]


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
    sheet: MarkedGrid, marks: Mapping[Cell, bool], wrong: list[Cell], *, unique: bool
) -> str:
    """Name the first wrong mark, and a ray that shows it up if one does."""
    cell = wrong[0]
    is_atom, name = marks[cell], cell_name(cell)
    truth = f"that cell {'is empty' if is_atom else 'holds an atom'}"
    given = "" if unique else "given your other marks, "
    parts = [f"your mark at {name} is wrong: {given}{truth}"]
    right = _marked(sheet, {other: marks[other] for other in marks.keys() - wrong})
    grid = with_mark(right, sheet.place(cell), ATOM if is_atom else EMPTY)
    if (spare := sheet.spare(grid))[0] < 0:
        parts.append(f"the box has at most {counted(sheet.box.most_atoms, 'atom')}")
    elif spare[1] < 0:
        parts.append("too few cells would be left for the atoms")
    else:
        rays = (
            ray
            for budget in (0, 1, _PLAIN_STRETCHES)
            for rules in (sheet.uncounted, sheet.rules)
            for ray in range(len(sheet.ports))
            if sheet.is_refuted(grid, [ray], budget, rules)
        )
        if (ray := next(rays, None)) is not None:
            mark = "an atom there" if is_atom else "it empty"
            parts.append(f"suppose {mark}: {Writer(sheet, grid).failure([ray])}")
    if more := len(wrong) - 1:
        parts.append(f"{f'{more} other marks are' if more > 1 else 'another mark is'} wrong too")
    return " ".join(map(sentence, parts))


def _marked(sheet: MarkedGrid, marks: Mapping[Cell, bool]) -> Grid:
    grid = sheet.grid()
    for cell, is_atom in marks.items():
        grid[sheet.place(cell)] = ATOM if is_atom else EMPTY
    return grid


def _open(cells: list[Cell]) -> str:
    return f"The table leaves {counted(len(cells), 'cell')} open: {cell_list(cells)}."


def _plain(cells: list[Cell]) -> list[list[int]]:
    return [list(cell) for cell in cells]
