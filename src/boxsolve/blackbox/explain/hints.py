"""Hints: a player's first wrong mark or the way to their next atom, and a box's hardest step."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from boxsolve.blackbox.explain.board import Board, with_mark
from boxsolve.blackbox.explain.names import are_empty, atoms_at, cell_list, left_open
from boxsolve.blackbox.explain.proof import PLAIN_STRETCHES, Prover
from boxsolve.blackbox.explain.ray_sentences import RayWords
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Grid
from boxsolve.blackbox.explain.solutions import IMPOSSIBLE, Oracle, solved
from boxsolve.blackbox.explain.step_sentences import BY_SEARCH, Writer
from boxsolve.blackbox.explain.steps import MOST_WORK, BoxStep
from boxsolve.blackbox.explain.walkthrough import TwinProof
from boxsolve.blackbox.formats.json_form import read_answer
from boxsolve.blackbox.grade.difficulty import climbed
from boxsolve.blackbox.grade.ladder import Climb, Rung
from boxsolve.blackbox.grade.tips import turning_atoms
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.explaining import Hint, joined, sentence
from boxsolve.core.terminal import counted
from boxsolve.core.validation import grid_cells
from boxsolve.core.verdict import Verdict
from boxsolve.reading.decoding import plain

_PLACE = "the marks"
_CELL = r"r(\d{1,6})c(\d{1,6})"
_TOKEN = re.compile(
    rf"(?P<word>atoms?|empty)\b ?[:=]?|(?P<sign>[-x!+o]?){_CELL}(?:-{_CELL})?(?![^\s,;])"
    r"|(?P<stray>[^\s,;]+)",
    re.ASCII,
)
_MOST_NAMED = 3


def hint(box: Box, so_far: str, settings: Settings) -> Hint:
    """The first wrong mark, or else the way from the marks to one more atom."""
    marks = read_marks(box, so_far)
    allowance, board = settings.allowance(), Board(box)
    result = solved(box, settings)
    findings: dict[str, object] = {"wrong": [], "open": []}
    if not result.solutions:
        return Hint(puzzle=box, kind="stuck", text=IMPOSSIBLE, findings=findings)
    unique = result.verdict is Verdict.UNIQUE
    with Oracle(board, allowance) as oracle:
        layout, wrong = _judged(oracle, marks, result.solutions[0], unique)
        if wrong:
            text, nudges = _mistake(oracle, marks, wrong, layout, unique=unique)
            findings["wrong"] = [list(cell) for cell in wrong]
            return Hint(puzzle=box, kind="mistake", text=text, nudges=nudges, findings=findings)
    if fits(box, tuple(sorted(cell for cell in marks if marks[cell]))):
        text = f"Solved: your atoms fit every port.{'' if unique else ' Other layouts do too.'}"
        return Hint(puzzle=box, kind="solved", text=text, findings=findings)
    grid = board.marked(marks)
    if steps := TwinProof(board, layout, marks, allowance).next_stage():
        step, nudges = _way_on(board, grid, steps, layout)
        # Pages of steps help nobody if the one that they lead up to cannot be followed.
        text = " ".join(nudges) if step.atoms and _is_unargued(step) else step.text
        return Hint(puzzle=box, kind="step", text=text, nudges=nudges, step=step, findings=findings)
    unsettled = board.cells(grid == UNKNOWN)
    findings["open"] = [list(cell) for cell in unsettled]
    text = f"Nothing more can be deduced, as more than one layout fits. {left_open(unsettled)}"
    return Hint(puzzle=box, kind="stuck", text=text, findings=findings)


def printed_hints(box: Box, settings: Settings) -> tuple[str, ...]:
    """Three hints toward the atom that is hardest to find, for a reader who has the easier ones."""
    result, board = solved(box, settings), Board(box)
    if result.verdict is not Verdict.UNIQUE or not (layout := result.solutions[0]):
        return ()
    climb = climbed(board, settings.allowance(), layout)
    rung, place, easier = _hardest(climb)
    atom, known = board.cell(place), [board.cell(each) for each in easier]
    words, grid = RayWords(board), board.grid(known)
    rays = _affected(board, grid, layout, [atom], board.distinct)
    with_it = board.grid([*known, atom])
    mended = [
        ray for ray in rays if words.unexplained(grid, ray) and not words.unexplained(with_it, ray)
    ]
    # A detour says most about where an atom is, and a hit least.
    rays = (
        sorted(mended, key=lambda ray: (board.partner[ray] == ray, board.rays[ray, 2] < 0)) or rays
    )
    named = rays[: _MOST_NAMED if mended and rung is Rung.COMBINE else 1]
    look = f"look at {words.names(named)}" if rays else "count the cells that no ray rules out"
    if rung is Rung.PATTERNS:
        look = f"simple patterns show every atom. For the one that is easiest to miss, {look}"
    elif known:
        atoms = counted(len(known), "atom")
        if easier == set(climb.shown):
            atoms = f"the {atoms if known[1:] else 'atom'} that simple patterns show"
        look = f"once you have {atoms}, {look}"
    shows = []
    if climb.decoys and climb.rung > Rung.PATTERNS:
        false = cell_list(map(board.cell, climb.decoys)).removeprefix("all of ")
        those = "those cells are" if climb.decoys[1:] else "that cell is"
        shows.append(f"patterns suggest {false}, but {those} empty")
    if rays:
        shows.append(_astray(words, grid, rays[0]))
    line = _line_of(board, atom, rays)
    if mended:
        them = "that" if len(named) == 1 else "both rays" if len(named) == 2 else "all three rays"
        shows.append(f"one atom in {line} puts {them} right")
    elif rays:
        shows.append(f"one of the atoms that it meets lies in {line}")
    else:
        shows.append(f"an atom that changes no ray's result lies in {line}")
    unreasoned = "Simple reasoning does not finish this box" if rung is Rung.SUPPOSE else ""
    return _nudges(sentence(look), " ".join(map(sentence, shows)), [atom], unreasoned)


def _nudges(look: str, shows: str, atoms: Sequence[Cell], unreasoned: str) -> tuple[str, ...]:
    """The three texts. `unreasoned` says why no argument for the atoms is given, if none is."""
    if not unreasoned:
        return look, shows, f"Put {atoms_at(atoms)}."
    shows += f" {unreasoned}, so this atom is taken from the answer."
    return look, shows, f"The answer has {atoms_at(atoms)}."


def _hardest(climb: Climb) -> tuple[Rung, int, set[int]]:
    """The rung and place of the hardest atom, and those of the atoms that it is found from."""
    found = [
        (each.rung, each.failed, -support, -turn, place)
        for turn, each in enumerate(climb.rounds)
        for place, support in each.supports.items()
    ]
    rung, _, _, when, place = max(found)
    easier = {other for *_, turn, other in found if turn > when}.union(climb.shown)
    return rung, place, set() if rung is Rung.PATTERNS else easier - {place}


def _astray(words: RayWords, grid: Grid, ray: int) -> str:
    """What a ray does among the easier atoms. It names those that it meets, and no others."""
    board = words.board
    if not (fate := words.as_it_stands(ray, grid)):
        return f"{words.name(ray)} looks right already, but it takes another route"
    turns = turning_atoms(board.fire(board.cells(grid == ATOM), ray))
    if turns:
        way = f"turned only by {joined([cell_name(cell) for cell in dict.fromkeys(turns)])}"
        return f"{words.must(ray)}, but if it were {way}, it {fate}"
    return f"{words.must(ray)}, but if nothing turned it, it {fate}"


def _way_on(
    board: Board, grid: Grid, steps: Sequence[BoxStep], layout: Layout
) -> tuple[BoxStep, tuple[str, ...]]:
    """A stage as one step, and nudges that name only rays which its atoms affect."""
    words, last, text = RayWords(board), steps[-1], " ".join(step.text for step in steps)
    atoms = tuple(sorted(cell for step in steps for cell in step.atoms))
    rays = _each_once(board, [board.number[port] for step in steps for port in step.ports])
    deciding = [board.number[port] for port in last.ports]
    in_order = _each_once(board, [*deciding, *rays, *board.distinct])
    pointers = _affected(board, grid, layout, atoms, in_order) if atoms else rays
    if pointers:
        focus, cited = pointers[0], {*rays, *(board.partner[ray] for ray in rays)}
        fault = words.unexplained(grid, focus)
        if fault and focus not in cited:
            rays, text = [focus, *rays], f"{sentence(fault)} {text}"
        others = [ray for ray in pointers[1:] if ray in cited][:_MOST_NAMED]
        look = f"Look at {words.name(focus)}{f', with {words.names(others)}' if others else ''}."
        shows = sentence(fault or f"{words.must(focus)}, which limits where the next atom can be")
    else:
        look, shows = "Count your atoms.", "What is missing lies where it changes no ray's result."
    step = replace(
        last,
        text=text,
        ports=tuple(board.ports[ray] for ray in rays),
        atoms=atoms,
        empty=tuple(sorted(cell for step in steps for cell in step.empty)),
        work=min(sum(step.work for step in steps), MOST_WORK),
    )
    if not atoms:
        return step, (look, shows, sentence(are_empty(step.empty)))
    if last.pattern == "single bend" and pointers[:1] == deciding:
        where = "One bend does it: find the atom that turns it."
    elif last.pattern == "R-H-R":
        where = "A hit between reflections points to an atom on the edge."
    else:
        which = "The last" if last.pattern == "last atom" else "A missing"
        where = f"{which} atom lies in {_line_of(board, atoms[0], pointers)}."
    unreasoned = "The argument is too long to print" if _is_unargued(step) else ""
    return step, _nudges(look, f"{shows} {where}", atoms, unreasoned)


def _is_unargued(step: BoxStep) -> bool:
    return BY_SEARCH in step.text.lower()


def _each_once(board: Board, rays: Sequence[int]) -> list[int]:
    """Rays, with each detour taken from the end that comes first."""
    once: dict[int, int] = {}
    for ray in rays:
        once.setdefault(min(ray, board.partner[ray]), ray)
    return list(once.values())


def _affected(
    board: Board, grid: Grid, layout: Layout, atoms: Sequence[Cell], rays: Sequence[int]
) -> list[int]:
    """The rays whose result depends on some atoms. Those that the marks get wrong come first."""
    words, without = RayWords(board), set(layout).difference(atoms)
    changed = [
        ray for ray in rays if board.fire(without, ray).outcome != board.table[board.ports[ray]]
    ]
    return sorted(changed, key=lambda ray: not words.unexplained(grid, ray))


def _line_of(board: Board, atom: Cell, rays: Sequence[int]) -> str:
    """The line across the first ray's way in, which tells a player more than the line along it."""
    along_row = bool(rays) and abs(board.rays[rays[0], 1]) == 1
    return f"column {atom[1]}" if along_row else f"row {atom[0]}"


def _judged(
    oracle: Oracle, marks: Mapping[Cell, bool], layout: Layout, unique: bool
) -> tuple[Layout, list[Cell]]:
    """A solution with the right marks, and the marks that none has beside the earlier ones."""
    board, wrong = oracle.board, []
    grid, answer = board.grid(), board.grid(layout, EMPTY)
    for cell, is_atom in marks.items():
        place = board.place(cell)
        grid[place] = ATOM if is_atom else EMPTY
        if answer[place] == grid[place]:
            continue
        if unique or (other := oracle.layout(grid, board.distinct)) is None:
            wrong.append(cell)
            grid[place] = UNKNOWN
        else:
            answer = other
    return board.cells(answer == ATOM), wrong


def _mistake(
    oracle: Oracle, marks: Mapping[Cell, bool], wrong: list[Cell], layout: Layout, *, unique: bool
) -> tuple[str, tuple[str, ...]]:
    """The first wrong mark with its reason, and the nudges toward it."""
    board, cell = oracle.board, wrong[0]
    is_atom, name = marks[cell], cell_name(cell)
    right = board.marked({other: marks[other] for other in marks.keys() - wrong})
    rays, reason = _reason(oracle, right, board.place(cell), board.grid(layout, EMPTY))
    truth = f"that cell {'is empty' if is_atom else 'holds an atom'}"
    given = "" if unique else "given your other marks, "
    text = f"Your mark at {name} is wrong: {given}{truth}. {reason}"
    if more := len(wrong) - 1:
        text += f" {f'{more} other marks are' if more > 1 else 'Another mark is'} wrong too."
    against = RayWords(board).names(rays) or "the number of atoms"
    kind = "One of your atoms" if is_atom else "A cell that you marked empty"
    return text, (
        f"{'Some marks are' if more else 'A mark is'} wrong. Check yours against {against}.",
        f"{kind} in row {cell[0]} does not fit {against}.",
        text,
    )


def _reason(oracle: Oracle, right: Grid, place: int, answer: Grid) -> tuple[Sequence[int], str]:
    """The rays that rule out the wrong mark at a place, and how."""
    board, is_atom = oracle.board, answer[place] == EMPTY
    grid = with_mark(right, place, ATOM if is_atom else EMPTY)
    if (spare := board.spare(grid))[0] < 0:
        return (), f"The box has at most {counted(board.box.most_atoms, 'atom')}."
    if spare[1] < 0:
        return (), "Too few cells would be left for the atoms."
    for budget in (0, 1, PLAIN_STRETCHES):
        for rules in (board.uncounted, board.rules):
            for ray in range(len(board.ports)):
                if board.is_refuted(grid, [ray], budget, rules):
                    mark = "an atom there" if is_atom else "it empty"
                    return (ray,), f"Suppose {mark}: {Writer(board, grid).failure([ray])}."
    found = Prover(oracle, answer, right).refutation(place)
    return found.rays, Writer(board, right).step(found, answer).text


def read_marks(box: Box, text: str) -> dict[Cell, bool]:
    """Each cell marked, in the order typed, with whether it is marked as an atom.

    >>> box = Box.from_atoms(5, 5, [])
    >>> read_marks(box, "r1c1 xr2c2-r2c3"), read_marks(box, "empty: r2c2 atoms: r1c1")
    ({(1, 1): True, (2, 2): False, (2, 3): False}, {(2, 2): False, (1, 1): True})
    """
    # Atoms alone may be written in any way that `check` takes, such as "1,1 2,4".
    if not re.search(r"[-x×!+]|empty", plain(text).lower()):
        with suppress(InvalidInput):
            return dict.fromkeys(
                grid_cells(read_answer(box, text), _PLACE, box.rows, box.cols), True
            )
    marks: dict[Cell, bool] = {}
    unsigned_is_atom = True
    for token in _TOKEN.finditer(plain(text).lower().replace("×", "x")):
        if token["stray"]:
            advice = "write r2c4 for an atom, xr2c4 for an empty cell, and xr1c1-r1c8 for several"
            raise InvalidInput(f"{quoted(token['stray'])} is not a mark; {advice}", _PLACE)
        if token["word"]:
            unsigned_is_atom = token["word"] != "empty"
            continue
        is_atom = token["sign"] in "+o" if token["sign"] else unsigned_is_atom
        corners = {(int(row), int(col)) for row, col in re.findall(_CELL, token[0])}
        rows, cols = zip(*grid_cells(sorted(corners), _PLACE, box.rows, box.cols), strict=True)
        for cell in product(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1)):
            if marks.setdefault(cell, is_atom) != is_atom:
                raise InvalidInput(f"{cell_name(cell)} is marked both atom and empty", _PLACE)
    return marks
