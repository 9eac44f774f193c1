"""A box in pictures: its table, its atoms with their rays, and the steps of a proof."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from boxsolve.blackbox.display.rays import certain_part, clearest, fired, untangled
from boxsolve.blackbox.display.terminal import atom_count
from boxsolve.blackbox.explain.steps import TAGS, BoxStep
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Outcome, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.blackbox.rules import INWARD, Ray, fire
from boxsolve.core.cells import Cell, all_cells, cell_names
from boxsolve.drawing.diagrams import Diagram, Guide, Legend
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

_RULES = (
    "Atoms are hidden in the box, no more than one to a cell, and each puzzle says how many. "
    "Rays have been sent in from the ports, at the ends of the rows and columns: “top c3” is the "
    "port above column 3. The mark at a port tells what became of its ray. Find the atoms that "
    "account for every mark.",
    "A ray that runs straight at an atom stops there: a hit, marked H. Otherwise, an atom "
    "diagonally ahead turns the ray a quarter turn away before it draws level, and atoms on both "
    "diagonals send it back the way it came.",
    "A ray that comes back to where it went in is a reflection, marked R. So is one that cannot "
    "enter, because an atom lies on the edge next to its first cell. A ray that comes out "
    "elsewhere is a detour, and its two ends bear the same number. Where there is no mark, no ray "
    "was sent.",
)
_TIPS = (
    "Begin with the numbers. A detour got in, so the cell in front of each of its ends is empty, "
    "and so are the edge cells on either side of that one.",
    "An atom on the edge gives an H at its own port. Each port next to that one shows R, or H if "
    "it has an atom of its own. But an R can also come from deep inside, where a ray meets two "
    "atoms with one cell between them.",
    "The simplest route is only a guess. A ray that comes out opposite may have bent on the way, "
    "and a hit may have turned before it struck.",
    "Suppose an atom, and follow the rays near it. If one of them cannot give its mark, wherever "
    "the other atoms are, the cell is empty. A mark that fits proves nothing by itself.",
    "Cross out the cells that must be empty. If only as many are left as there must be atoms, "
    "those are the atoms.",
    "Before you turn to the answer, check every mark, and count your atoms.",
)
_REFLECTION_FIRST = (
    "Reflection first: a ray with an atom next to its first cell, on the edge, is reflected even "
    "if that cell holds an atom too."
)

_WORKED = Box.from_atoms(4, 4, [(2, 3), (4, 1)])
_WORKED_STEPS = (
    BoxStep(
        text="Two atoms are hidden here. Every numbered ray got in, so the cells in front of its "
        "ends are empty, and so are the edge cells next to those. They are crossed out, and "
        "the rest are shaded while they are unknown.",
        technique="entry",
        ports=(Port("top", 2), Port("top", 4), Port("right", 3)),
        atoms=(),
        empty=((1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (2, 4), (3, 4), (4, 3), (4, 4)),
    ),
    BoxStep(
        text="Ray 2 enters at top c4 and leaves at right r1, so it turns in its very first cell. "
        "Only an atom at r2c3 can turn it there.",
        technique="follow",
        ports=(Port("top", 4),),
        atoms=((2, 3),),
        empty=(),
    ),
    BoxStep(
        text="The same atom turns rays 1 and 3. An atom at r2c2 or r3c3 would have stopped one of "
        "them first, so both cells are empty.",
        technique="follow",
        ports=(Port("top", 2), Port("right", 3)),
        atoms=(),
        empty=((2, 2), (3, 3)),
    ),
    BoxStep(
        text="One atom is left. At r3c2 or r4c2 it would make bottom c2 a hit, and at r3c1 it "
        "would make left r3 one. Both ports show R, so it is at r4c1.",
        technique="count",
        ports=(Port("bottom", 2), Port("left", 3)),
        atoms=((4, 1),),
        empty=((3, 1), (3, 2), (4, 2)),
    ),
)

_ATOM = 0.33
_MARK = 0.58
_RULER = 0.46
_LONGEST_PLAIN_SIDE = 22
_STAGGERED_MARK = 0.95
"""A longer box has small cells on any paper, so its marks are larger and stand in two rows."""
_MARGIN = 0.95
_LARGEST_NUMBER = 999
_KINDS = {
    "detour": Lines([], BLUE, 0.065),
    "hit": Lines([], SLATE, 0.055, dashes=(0.16, 0.16)),
    "reflection": Lines([], RUST, 0.1, dashes=(0.005, 0.2)),
}


@cache
def guide() -> Guide:
    """The rules and symbols, for a book or a walkthrough."""
    # In black ink a tint on the cells just settled could not be told from the unknown ones.
    _, *diagrams = steps(_WORKED, _WORKED_STEPS, tint=WHITE)
    worked = [
        diagram._replace(facts=f"{number}. {step.text}")
        for number, (diagram, step) in enumerate(zip(diagrams, _WORKED_STEPS, strict=True), 1)
    ]
    tags = {str(tag): meaning for tag, meaning in TAGS.items()}
    # The marks of a puzzle speak for themselves, so only an answer has a key.
    return Guide("Black Box", _RULES, _example(), worked, _TIPS, [], _key(), _step_key(), tags)


def question(box: Box, ruled: bool = False) -> Diagram:
    """The empty box, with its marks round it."""
    return _diagram(box, grid(box.rows, box.cols), ruled=ruled)


def answers(result: BoxResult, brief: bool) -> list[Diagram]:
    """The atoms with their cells' names, and a few rays that show them at work.

    Where there are two answers, the cells in which they differ are marked.
    """
    box, layouts = result.puzzle, result.solutions[:2]
    diagrams = []
    for layout, other, which in zip(layouts, layouts[::-1], ("one", "another"), strict=False):
        diagram = _diagram(box, _solved(box, layout, other, clearest(box, layout)))
        facts = ["" if brief else diagram.facts, "" if layout == other else f"{which} answer"]
        diagram = diagram._replace(facts=": ".join(filter(None, facts)), moves=cell_names(layout))
        diagrams.append(diagram._replace(notes=()) if brief else diagram)
    return diagrams


def storyboard(result: BoxResult) -> list[Diagram]:
    """The answer, then every ray: a kind at a time, and no more at once than can be followed."""
    box, atoms = result.puzzle, result.solutions[0]
    diagrams, rays = answers(result, brief=False), fired(box, atoms)
    if len(diagrams) > 1:
        return diagrams[:1]
    for name, style in _KINDS.items():
        of_a_kind = {port: ray for port, ray in rays.items() if _style(ray.outcome) is style}
        for number, group in enumerate(untangled(of_a_kind)):
            frame = _diagram(box, _solved(box, atoms, atoms, group), _ends(box, group))
            diagrams.append(frame._replace(facts=f"{'More ' * bool(number)}{name}s".capitalize()))
    return diagrams


def _example() -> Diagram:
    """A ray of each kind, and both ways to be reflected."""
    ports = [Port("left", 2), Port("top", 3), Port("right", 4), Port("bottom", 1), Port("left", 1)]
    atoms = (3, 3), (5, 3), (6, 2)
    box = Box.from_atoms(6, 6, atoms).with_ports(ports)
    caption = "Three atoms, with two detours, a hit and both kinds of reflection."
    return _diagram(box, _solved(box, atoms, atoms, box.table))._replace(facts=caption)


def _key() -> Legend:
    line: list[Point] = [(0.1, 0.5), (1.3, 0.5)]
    endings = {
        "hit": [arrowhead(line[0], (1.45, 0.5), 0.26, SLATE)],
        "reflection": [_bar(line[0], line[1], RUST)],
    }
    return [
        (Drawing(1, 1, _atoms([(1, 1)])), "atom"),
        *[
            (Drawing(1.5, 1, [style._replace(runs=[line]), *endings.get(name, [])]), name)
            for name, style in _KINDS.items()
        ],
    ]


def steps(box: Box, proof: Sequence[BoxStep], tint: str = CREAM) -> Iterator[Diagram]:
    """What is known after each step, with the ports that it used and the cells that it settled."""
    atoms: set[Cell] = set()
    unknown = set(all_cells(box.rows, box.cols))
    yield _step(box, [_shading(unknown), *grid(box.rows, box.cols)], (), _facts(box))
    for step in proof:
        atoms.update(step.atoms)
        unknown.difference_update(step.atoms, step.empty)
        cited = _ends(box, step.ports + step.pattern_ports)
        # Once the last atom is placed, no cell can change a ray's course.
        doubtful = unknown if len(atoms) < box.most_atoms else ()
        shapes = [
            _shading(unknown),
            Lines([square(cell) for cell in step.atoms + step.empty], fill=tint),
            *grid(box.rows, box.cols),
            _crosses(step.empty),
            *_rays(box, atoms, cited, doubtful, supposing=bool(step.atoms or step.pattern)),
            *_atoms(sorted(atoms), ringed=step.atoms),
        ]
        yield _step(box, shapes, cited, step.tag)


def _step_key() -> Legend:
    """The symbols of a proof."""
    cell, frame = [(1, 1)], Lines([[*square((1, 1)), (0, 0)]], SLATE, 0.03)
    new, middle = Lines([square((1, 1))], fill=CREAM), centre((1, 1))
    symbols: dict[str, list[Element]] = {
        "not yet known": [_shading(cell), frame],
        "empty": [frame],
        "atom": [frame, *_atoms(cell)],
        "atom just found": [new, frame, *_atoms(cell, ringed=cell)],
        "just found empty, leaving out any that no later step needs": [new, frame, _crosses(cell)],
        "a hit": _mark(middle, HIT),
        "a reflection": _mark(middle, REFLECTION),
        "one end of a detour; the number only pairs it with the other end": _mark(middle, "5"),
        "a column or row: “top c3” is the port above column 3, and r1c4 the cell in row 1 and "
        "column 4": [label(middle, "c3", _MARK, "serif-italic", SLATE)],
        "a port that the step uses": _mark(middle, HIT, cited=True),
        "a ray that stops at an arrow in an empty cell is certain only that far": [
            *_ray(Ray(HIT, ((1, 0), (1, 1))), Port("left", 1), False, _KINDS["detour"])
        ],
        "a ray that crosses shading shows how the atoms so far would give its mark": [
            _shading(cell),
            frame,
            _KINDS["detour"]._replace(runs=[[(0, 0.5), (1, 0.5)]]),
        ],
    }
    _, *rays = _key()
    return [
        *[(Drawing(1, 1, shapes), meaning) for meaning, shapes in symbols.items()],
        *[(symbol, f"the ray of a {name}") for symbol, name in rays],
    ]


def _facts(box: Box) -> str:
    return f"{box.rows} × {box.cols}, {atom_count(box)}"


def _notes(box: Box) -> tuple[str, ...]:
    return (_REFLECTION_FIRST,) if box.rules.reflection_first else ()


def _ends(box: Box, ports: Iterable[Port]) -> list[Port]:
    table = box.table
    return [end for port in ports for end in (port, table[port]) if isinstance(end, Port)]


def _marks(box: Box) -> dict[Port, str]:
    if any(isinstance(mark, int) and mark > _LARGEST_NUMBER for mark in box.marks.values()):
        box = box.with_ports(box.table)  # which numbers the detours afresh, from 1
    return {port: str(mark) for port, mark in box.marks.items() if mark is not None}


def _diagram(
    box: Box, inside: Iterable[Element], only: Collection[Port] | None = None, ruled: bool = False
) -> Diagram:
    """The box with its marks, or `only` with some of them."""
    staggered = max(box.rows, box.cols) > _LONGEST_PLAIN_SIDE
    size, margin = (_STAGGERED_MARK, 2.1) if staggered else (_MARK, _MARGIN)
    shapes, cells = list(inside), port_cells(box.rows, box.cols)
    for port, mark in _marks(box).items():
        (x, y), (down, across) = centre(cells[port]), INWARD[port.side]
        out = 0.0 if not staggered else 0.6 if across else 1.1 if port.number % 2 == 0 else 0.1
        if only is None or port in only:
            shapes += _mark((x - across * out, y - down * out), mark, size)
            if down and out > 1:
                shapes.append(Lines([[(x, y + down / 2), (x, y - down / 2)]], GREY, 0.02))
    if ruled:
        shapes += rulers(box.rows, box.cols, margin + size * 0.6, _RULER * size / _MARK)
    board = framed(box.rows, box.cols, shapes, margin, size * 1.6 * ruled)
    return Diagram(board, size, _facts(box), _notes(box))


def _step(box: Box, inside: Iterable[Element], cited: Collection[Port], facts: str) -> Diagram:
    """The box with the name of its row or column beside every port."""
    shapes, cells = list(inside), port_cells(box.rows, box.cols)
    for port, mark in _marks(box).items():
        shapes += _mark(centre(cells[port]), mark, cited=port in cited)
    shapes += rulers(box.rows, box.cols, 1.25, _RULER, all_round=True)
    return Diagram(framed(box.rows, box.cols, shapes, 1.75), _MARK, facts, _notes(box))


def _mark(at: Point, mark: str, size: float = _MARK, cited: bool = False) -> list[Element]:
    size *= min(1, 2 / len(mark))
    if cited:
        badge = Lines([rectangle(at[0] - 0.41, at[1] - 0.41, 0.82, 0.82)], fill=INK)
        return [badge, label(at, mark, size * 0.85, "sans-bold", WHITE)]
    return [label(at, mark, size, "sans" if mark.isalpha() else "sans-bold")]


def _solved(box: Box, atoms: Layout, rival: Layout, ports: Iterable[Port]) -> list[Element]:
    return [
        # Rays run along rows and columns, and in grey print would be lost in a darker grid.
        *grid(box.rows, box.cols, SILVER),
        *_rays(box, set(atoms), ports),
        *_atoms(atoms, ringed=set(atoms) - set(rival)),
        _crosses(sorted(set(rival) - set(atoms))),
    ]


def _style(outcome: Outcome) -> Lines:
    return _KINDS["hit" if outcome == HIT else "reflection" if outcome == REFLECTION else "detour"]


def _atoms(cells: Iterable[Cell], ringed: Collection[Cell] = ()) -> list[Element]:
    rings = [Disc(centre(cell), _ATOM + 0.11, None, RUST, 0.07) for cell in sorted(ringed)]
    return [*[Disc(centre(cell), _ATOM, INK) for cell in cells], *rings]


def _crosses(cells: Iterable[Cell]) -> Lines:
    corners = [square(cell, 0.3) for cell in cells]
    return Lines([run for a, b, c, d in corners for run in ([a, c], [b, d])], RUST, 0.055)


def _shading(cells: Iterable[Cell]) -> Lines:
    """Shading in one strip for each run of cells, which keeps a large box's page small."""
    strips = []
    for _, run in groupby(enumerate(sorted(cells)), lambda it: (it[1][0], it[1][1] - it[0])):
        (_, (row, col)), *rest = run
        strips.append(rectangle(col - 1, row - 1, len(rest) + 1, 1))
    return Lines(strips, fill=MIST)


def _rays(
    box: Box,
    atoms: Collection[Cell],
    ports: Iterable[Port],
    unknown: Collection[Cell] = (),
    supposing: bool = False,
) -> list[Element]:
    """The rays from some ports, each as far as no unknown cell could change its course.

    When `supposing`, a ray to which these atoms alone give its mark is drawn to its end.
    """
    shapes: list[Element] = []
    table, drawn = box.table, set()
    for port in dict.fromkeys(ports):
        if port in drawn:
            continue
        ray = fire(box.rows, box.cols, atoms, port, box.rules)
        explained = supposing and ray.outcome == table[port]
        path, whole = certain_part(ray, port, () if explained else unknown, box.rules)
        if whole:
            drawn.add(ray.outcome)
        shapes += _ray(Ray(ray.outcome, path), port, whole, _style(table[port]))
    return shapes


def _ray(ray: Ray, port: Port, whole: bool, style: Lines) -> list[Element]:
    points = [centre(cell) for cell in ray.path]
    colour = style.stroke or INK
    if len(points) == 1:
        (x, y), (down, across) = points[0], INWARD[port.side]
        return [_bar((x, y), (x + across * 0.68, y + down * 0.68), colour)] if whole else []
    points[0] = toward(points[0], points[1], 0.5)
    ending: list[Element] = []
    if not whole:
        ending = [arrowhead(points[-2], toward(points[-1], points[-2], 0.15), 0.22, colour)]
        points[-1] = toward(points[-1], points[-2], 0.33)
    elif ray.outcome == HIT:
        tip = toward(points[-1], points[-2], _ATOM)
        ending = [arrowhead(points[-2], tip, 0.26, colour)]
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
