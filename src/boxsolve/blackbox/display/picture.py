"""A box in pictures: its table, its atoms with their rays, and the steps of a proof."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.blackbox.rules import INWARD, Ray, fire
from boxsolve.core.cells import Cell, all_cells, cell_names
from boxsolve.core.terminal import counted
from boxsolve.drawing.picture import Legend, Plate
from boxsolve.drawing.shapes import (
    BLUE,
    CREAM,
    GREY,
    INK,
    MIST,
    RUST,
    SILVER,
    SLATE,
    WHITE,
    Disc,
    Drawing,
    Element,
    Lines,
    Point,
    arrowhead,
    centre,
    framed,
    grid,
    label,
    rectangle,
    rounded,
    rulers,
    square,
    toward,
)

LEAST_CELL = 11.0
RULES = (
    "Atoms are hidden in the box, no more than one to a cell, and each puzzle says how many. "
    "Rays have been sent in along the rows and columns, and the mark where each went in tells "
    "what became of it. Find the atoms that account for every mark.",
    "A ray that runs straight at an atom stops there: a hit, marked H. Otherwise, an atom "
    "diagonally ahead turns the ray a quarter turn away before it draws level, and atoms on both "
    "diagonals send it back the way it came.",
    "A ray that comes back to where it went in is a reflection, marked R. So is one that cannot "
    "enter, because an atom lies on the edge next to its first cell. A ray that comes out "
    "elsewhere is a detour, and its two ends bear the same number. Where there is no mark, no ray "
    "was sent.",
)

_ATOM = 0.33
_MARGIN = 0.95
_LARGEST_NUMBER = 999
_RAY_STYLES = {
    HIT: Lines([], SLATE, 0.045, dashes=(0.13, 0.14)),
    REFLECTION: Lines([], RUST, 0.085, dashes=(0.005, 0.16)),
}
_DETOUR = Lines([], BLUE, 0.065)


def question(box: Box, result: BoxResult | None = None) -> Plate:
    """The empty box, with its marks round it."""
    return Plate(_board(box, grid(box.rows, box.cols)), _facts(box))


def answers(result: BoxResult, brief: bool) -> list[Plate]:
    """The atoms, with every fired ray or, in brief, with their cells' names.

    Where there are two answers, the cells in which they differ are marked.
    """
    box, layouts = result.puzzle, result.solutions[:2]
    plates = []
    for layout, other, which in zip(layouts, layouts[::-1], ("one", "another"), strict=False):
        facts = _facts(box) if layout == other else f"{_facts(box)}: {which} answer"
        board = _solved(box, layout, other, with_rays=not brief)
        plates.append(Plate(board, facts, moves=cell_names(layout) if brief else ""))
    return plates


def example() -> Plate:
    """A ray of each kind, and both ways to be reflected."""
    fired = [Port("left", 2), Port("top", 3), Port("right", 4), Port("bottom", 1), Port("left", 1)]
    atoms = (3, 3), (5, 3), (6, 2)
    box = Box.from_atoms(6, 6, atoms).with_ports(fired)
    caption = "Three atoms, with two detours, a hit and both kinds of reflection."
    return Plate(_solved(box, atoms, atoms), caption)


def key(solution: bool) -> Legend:
    """The marks of a puzzle speak for themselves, but the lines of an answer do not."""
    if not solution:
        return []
    styles = {"detour": _DETOUR, "hit": _RAY_STYLES[HIT], "reflection": _RAY_STYLES[REFLECTION]}
    return [
        (Drawing(1, 1, _atoms([(1, 1)])), "atom"),
        *[
            (Drawing(1.3, 1, [style._replace(runs=[[(0.05, 0.5), (1.25, 0.5)]])]), name)
            for name, style in styles.items()
        ],
    ]


def steps(box: Box, proof: Sequence[BoxStep]) -> Iterator[Plate]:
    """What is known after each step, with the ports that it used and the cells that it settled."""
    atoms: set[Cell] = set()
    unknown = set(all_cells(box.rows, box.cols))
    table = box.table
    yield Plate(_board(box, [_fog(unknown), *grid(box.rows, box.cols)], ruled=True), _facts(box))
    for step in proof:
        atoms.update(step.atoms)
        unknown.difference_update(step.atoms, step.empty)
        ends = [end for port in step.ports for end in (port, table[port]) if isinstance(end, Port)]
        shapes = [
            _fog(unknown),
            Lines([square(cell) for cell in step.atoms + step.empty], fill=CREAM),
            *grid(box.rows, box.cols),
            _crosses(step.empty),
            *_rays(box, atoms, ends, unknown),
            *_atoms(sorted(atoms), ringed=step.atoms),
        ]
        yield Plate(_board(box, shapes, ends, ruled=True), step.technique)


def step_key() -> Legend:
    """The symbols of a proof."""
    cell, frame = [(1, 1)], Lines([[*square((1, 1)), (0, 0)]], SLATE, 0.03)
    new = Lines([square((1, 1))], fill=CREAM)
    symbols: dict[str, list[Element]] = {
        "not yet known": [_fog(cell), frame],
        "empty": [frame],
        "just found empty": [new, frame, _crosses(cell)],
        "atom": [frame, *_atoms(cell)],
        "atom just found": [new, frame, *_atoms(cell, ringed=cell)],
        "port used": _mark((1, 1), "H", cited=True),
        "its ray, as far as it is certain": [_DETOUR._replace(runs=[[(0, 0.5), (1, 0.5)]])],
    }
    return [(Drawing(1, 1, shapes), meaning) for meaning, shapes in symbols.items()]


def _facts(box: Box) -> str:
    least, most = box.least_atoms, box.most_atoms
    count = counted(most, "atom") if least == most else f"{least} to {most} atoms"
    return f"{box.rows} × {box.cols}, {count}"


def _board(
    box: Box, inside: Iterable[Element], cited: Collection[Port] = (), ruled: bool = False
) -> Drawing:
    shapes = list(inside)
    cells = port_cells(box.rows, box.cols)
    if any(isinstance(mark, int) and mark > _LARGEST_NUMBER for mark in box.marks.values()):
        box = box.with_ports(box.table)  # which numbers the detours afresh, from 1
    for port, mark in box.marks.items():
        if mark is not None:
            shapes += _mark(cells[port], str(mark), port in cited)
    if ruled:
        shapes += rulers(box.rows, box.cols, 1.25, 0.3)
    return framed(box.rows, box.cols, shapes, _MARGIN, 0.75 if ruled else 0)


def _mark(cell: Cell, mark: str, cited: bool) -> list[Element]:
    size = min(0.54, 1.05 / len(mark))
    if cited:
        text = label(centre(cell), mark, size * 0.85, "sans-bold", WHITE)
        return [Lines([square(cell, 0.78)], fill=INK), text]
    return [label(centre(cell), mark, size, "sans" if mark.isalpha() else "sans-bold")]


def _solved(box: Box, atoms: Layout, rival: Layout, with_rays: bool = True) -> Drawing:
    shapes = [
        # Rays run along rows and columns, and in grey print would be lost in a darker grid.
        *grid(box.rows, box.cols, SILVER if with_rays else GREY),
        *_rays(box, set(atoms), box.table if with_rays else ()),
        *_atoms(atoms, ringed=set(atoms) - set(rival)),
        _crosses(sorted(set(rival) - set(atoms))),
    ]
    return _board(box, shapes)


def _atoms(cells: Iterable[Cell], ringed: Collection[Cell] = ()) -> list[Element]:
    rings = [Disc(centre(cell), _ATOM + 0.11, None, RUST, 0.07) for cell in sorted(ringed)]
    return [*[Disc(centre(cell), _ATOM, INK) for cell in cells], *rings]


def _crosses(cells: Iterable[Cell]) -> Lines:
    corners = [square(cell, 0.3) for cell in cells]
    return Lines([run for a, b, c, d in corners for run in ([a, c], [b, d])], RUST, 0.055)


def _fog(cells: Iterable[Cell]) -> Lines:
    """Shading in one strip for each run of cells, which keeps a large box's page small."""
    strips = []
    for _, run in groupby(enumerate(sorted(cells)), lambda it: (it[1][0], it[1][1] - it[0])):
        (_, (row, col)), *rest = run
        strips.append(rectangle(col - 1, row - 1, len(rest) + 1, 1))
    return Lines(strips, fill=MIST)


def _rays(
    box: Box, atoms: Collection[Cell], ports: Iterable[Port], unknown: Collection[Cell] = ()
) -> list[Element]:
    """The rays from some ports, each as far as no unknown cell could change its course."""
    shapes: list[Element] = []
    table, drawn = box.table, set()
    for port in ports:
        if port in drawn:
            continue
        ray = fire(box.rows, box.cols, atoms, port)
        path, whole = certain_part(ray, port, unknown)
        if whole:
            drawn.add(ray.outcome)
        outcome = table[port]
        style = _RAY_STYLES[outcome] if isinstance(outcome, str) else _DETOUR
        shapes += _ray(Ray(ray.outcome, path), port, whole, style)
    return shapes


def certain_part(ray: Ray, port: Port, unknown: Collection[Cell]) -> tuple[tuple[Cell, ...], bool]:
    """The cells that a ray must visit whatever `unknown` holds, and whether that is all of them."""
    path, heading = ray.path, INWARD[port.side]
    if len(path) == 1:
        return path, _in_front(path[0], heading)[1] not in unknown
    for count, (here, there) in enumerate(pairwise(path), 1):
        leaving = there[0] - here[0], there[1] - here[1]
        seen = set(_in_front(here, heading)) if leaving != heading else set()
        if ray.outcome != HIT or count < len(path) - 1:  # a hit is a hit, whatever lies beside it
            seen.update(_in_front(here, leaving))
        if any(cell in unknown for cell in seen):
            return path[:count], False
        heading = leaving
    return path, True


def _in_front(cell: Cell, heading: tuple[int, int]) -> list[Cell]:
    down, across = heading
    return [(cell[0] + down + side * across, cell[1] + across + side * down) for side in (-1, 0, 1)]


def _ray(ray: Ray, port: Port, whole: bool, style: Lines) -> list[Element]:
    points = [centre(cell) for cell in ray.path]
    colour = style.stroke or INK
    if len(points) == 1:
        (x, y), (down, across) = points[0], INWARD[port.side]
        return [_bar((x, y), (x + across * 0.6, y + down * 0.6), colour)] if whole else []
    points[0] = toward(points[0], points[1], 0.5)
    ending: list[Element] = []
    if not whole:
        ending = [arrowhead(points[-2], toward(points[-1], points[-2], 0.15), 0.22, colour)]
        points[-1] = toward(points[-1], points[-2], 0.33)
    elif ray.outcome == HIT:
        tip = toward(points[-1], points[-2], _ATOM)
        ending = [arrowhead(points[-2], tip, 0.2, colour)]
        points[-1] = toward(points[-1], points[-2], _ATOM + 0.1)
    elif ray.outcome == REFLECTION:
        # The way back is the way in, and drawing both would fill in the gaps between the dots.
        points = points[: len(points) // 2 + 1]
        ending = [_bar(points[-2], points[-1], colour)]
    else:
        points[-1] = toward(points[-1], points[-2], 0.5)
    return [style._replace(runs=[rounded(points, 0.35)]), *ending]


def _bar(before: Point, at: Point, colour: str) -> Lines:
    """The mirror at which a ray turns round."""
    x, y = toward(at, before, 0.22)
    across, down = y - at[1], x - at[0]
    return Lines([[(at[0] - across, at[1] - down), (at[0] + across, at[1] + down)]], colour, 0.09)
