"""A chamber in pictures: its start, the particles' routes, and a plan pulse by pulse."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import ceil

from boxsolve.core.cells import Cell
from boxsolve.drawing.picture import Legend, Plate
from boxsolve.drawing.shapes import (
    BLUE,
    CREAM,
    GREEN,
    INK,
    RUST,
    SLATE,
    WHITE,
    Disc,
    Drawing,
    Element,
    Lines,
    arrowhead,
    centre,
    framed,
    grid,
    in_a_row,
    label,
    rounded,
    rulers,
    square,
    toward,
)
from boxsolve.nucleus.explain.steps import ParticleMove, PulseStep
from boxsolve.nucleus.puzzle import Chamber, Particle, State
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.rules import replay

LEAST_CELL = 15.0
RULES = (
    "Bring all the particles onto rings at the same time, any particle to any ring. A move, or "
    "pulse, is to fire one of the lettered emitters. Par is the fewest pulses that can win, and "
    "the budget is the most that you may use.",
    "At a pulse each particle tries to move one cell, in the order of their numbers: a − particle "
    "toward the fired emitter, a + particle away from it. It moves up or down if the emitter is "
    "more rows off than columns, and otherwise, ties included, left or right. On the fired "
    "emitter itself, it rests.",
    "A wall, the edge or another particle in the way keeps it where it is. A ring does not hold "
    "it. Unless a puzzle says otherwise, particles pass over emitters, and may take a cell that "
    "another has just left.",
)

_PARTICLE = 0.335
_COLOURS = {"-": BLUE, "+": RUST}
_LONGEST_TRAIL = 12
"""Over more pulses than this, routes double back too often to be followed."""
_LONGEST_UNSPACED = 7
_MOST_FRAMES = 200
_MOST_FRAME_CELLS = 12_000


def question(chamber: Chamber, result: ChamberResult | None = None) -> Plate:
    """The start, with par and the budget where they are known."""
    return Plate(_board(chamber, [chamber.start]), _facts(chamber, result), _options(chamber))


def answers(result: ChamberResult, brief: bool) -> list[Plate]:
    """Where the particles end, with the plan and, if it is short, their routes."""
    chamber, plan = result.puzzle, result.plan or ""
    states = replay(chamber, plan)
    board = _board(chamber, states if len(plan) <= _LONGEST_TRAIL else states[-1:])
    moves = _in_fives(plan) or "won at the start"
    return [Plate(board, _facts(chamber, result), () if brief else _options(chamber), moves)]


def storyboard(result: ChamberResult) -> list[Plate]:
    """A frame for each pulse, or for every few where there would be too many to take in."""
    chamber, plan = result.puzzle, result.plan or ""
    states = replay(chamber, plan)
    most = min(_MOST_FRAMES, _MOST_FRAME_CELLS // (chamber.rows * chamber.cols))
    stride = max(1, ceil(len(plan) / most))
    frames = []
    for first in range(0, len(plan), stride):
        letters = plan[first : first + stride]
        last = first + len(letters)
        if len(letters) == 1:
            frames.append(
                Plate(_board(chamber, states[first : last + 1], letters), f"{last}. Fire {letters}")
            )
        else:
            shown = states[first if stride <= _LONGEST_TRAIL else last : last + 1]
            frames.append(
                Plate(_board(chamber, shown), f"{first + 1}–{last}. Fire {_in_fives(letters)}")
            )
    return frames


def example() -> Plate:
    """One pulse, with a tie and a wall."""
    chamber = Chamber(
        rows=4,
        cols=4,
        walls=((4, 4),),
        emitters=((1, 1), (1, 4)),
        rings=((3, 2), (4, 1), (2, 4)),
        particles=(Particle((3, 3), "-"), Particle((3, 1), "+"), Particle((3, 4), "-")),
    )
    before, after = replay(chamber, "A")
    board = in_a_row([_board(chamber, [before]), _board(chamber, [before, after], "A")], 0.3)
    caption = (
        "Before and after firing A. Particle 1 is two rows and two columns from A, so it goes "
        "left. Particle 2 is pushed down. Particle 3 takes the cell that 1 has left."
    )
    return Plate(board, caption)


def key(solution: bool) -> Legend:
    """What stands in a chamber."""
    cell = (1, 1)
    symbols: dict[str, list[Element]] = {
        "pulled": _particle(cell, "-", 1),
        "pushed": _particle(cell, "+", 2),
        "ring": [_ring(cell)],
        "emitter": _emitter(cell, "A"),
        "wall": [Lines([square(cell, 0.8)], fill=SLATE)],
    }
    items = [(Drawing(1, 1, shapes), meaning) for meaning, shapes in symbols.items()]
    return [*items, (Drawing(0.01, 1, []), "Particles move in the order of their numbers.")]


def steps(chamber: Chamber, pulses: Sequence[PulseStep]) -> Iterator[Plate]:
    """The start, and the chamber after each pulse, with what moved and what was blocked."""
    start = _board(chamber, [chamber.start], ruled=True)
    facts = _facts(chamber, None)
    if pulses:
        facts += f", par {len(pulses)}, budget {chamber.budget(len(pulses))}"
    yield Plate(start, facts, _options(chamber))
    for step in pulses:
        stops = [shape for move in step.moves if move.blocked_by for shape in _stop(move)]
        board = _board(chamber, [step.before, step.after], step.letter, stops, ruled=True)
        yield Plate(board)


def step_key() -> Legend:
    """The symbols of a pulse."""
    *symbols, order = key(solution=True)
    blocked = ParticleMove(particle=1, before=(1, 0), aim=(1, 1), after=(1, 0))
    return [
        *symbols,
        (Drawing(1, 1, _emitter((1, 1), "A", fired=True)), "emitter fired"),
        (Drawing(1.3, 1, _trail([(1, 1), (1, 2)], BLUE, 0)), "moved"),
        (Drawing(0.3, 1, _stop(blocked)), "blocked"),
        order,
    ]


def _facts(chamber: Chamber, result: ChamberResult | None) -> str:
    size = f"{chamber.rows} × {chamber.cols}"
    if result is None or not result.answered:
        return size
    return f"{size}, par {result.par}, budget {result.budget}"


def _options(chamber: Chamber) -> tuple[str, ...]:
    notes = []
    if chamber.rules.emitters_block:
        notes.append("Emitters block particles.")
    if not chamber.rules.vacated_cells_free:
        notes.append("A cell just left stays closed for that pulse.")
    return (" ".join(notes),) if notes else ()


def _in_fives(plan: str) -> str:
    if len(plan) <= _LONGEST_UNSPACED:
        return plan
    return " ".join(plan[first : first + 5] for first in range(0, len(plan), 5))


def _board(
    chamber: Chamber,
    states: Sequence[State],
    fired: str = "",
    over: Iterable[Element] = (),
    ruled: bool = False,
) -> Drawing:
    """The last of `states`, with the routes that led there from the first."""
    rows, cols, now = chamber.rows, chamber.cols, states[-1]
    routes = [[cell for cell, _ in groupby(cells)] for cells in zip(*states, strict=True)]
    busy = {cell for route in routes for cell in route}
    shapes: list[Element] = [
        Lines([square(cell) for cell in chamber.emitters], fill=CREAM),
        Lines([square(cell) for cell in chamber.walls], fill=SLATE),
        *grid(rows, cols),
        *map(_ring, chamber.rings),
    ]
    for place, (route, particle) in enumerate(zip(routes, chamber.particles, strict=True)):
        # Routes that share a cell run side by side, rather than one over the other.
        shift = (place / (len(routes) - 1) - 0.5) * 0.24 if len(states) > 2 and routes[1:] else 0
        shapes += _trail(route, _COLOURS[particle.charge], shift)
    for number, (cell, particle) in enumerate(zip(now, chamber.particles, strict=True), 1):
        shapes += _particle(cell, particle.charge, number)
    for cell, letter in zip(chamber.emitters, chamber.letters, strict=True):
        shapes += _emitter(cell, letter, fired=letter == fired, aside=cell in busy)
    shapes += over
    if ruled:
        shapes += rulers(rows, cols, 0.32, 0.24)
    return framed(rows, cols, shapes, 0.12 if ruled else 0.05, 0.55 if ruled else 0)


def _ring(cell: Cell) -> Disc:
    return Disc(centre(cell), 0.42, None, GREEN, 0.095)


def _particle(cell: Cell, charge: str, number: int) -> list[Element]:
    """A negative particle is dark and a positive one light, so that grey print tells them apart."""
    at, colour = centre(cell), _COLOURS[charge]
    if charge == "-":
        return [Disc(at, _PARTICLE, colour), label(at, f"−{number}", 0.36, "sans-bold", WHITE)]
    disc = Disc(at, _PARTICLE - 0.015, WHITE, colour, 0.04)
    return [disc, label(at, f"+{number}", 0.36, "sans-bold")]


def _emitter(cell: Cell, letter: str, fired: bool = False, aside: bool = False) -> list[Element]:
    """A lettered diamond, which moves to a corner of its cell to make room for a particle."""
    x, y = centre(cell)
    reach, size = (0.25, 0.28) if aside else (0.38, 0.38)
    if aside:
        x, y = x - 0.32, y - 0.34
    corners = [(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)]
    return [
        Lines([corners], INK, 0.025, INK if fired else CREAM),
        label((x, y), letter, size, "sans-bold", WHITE if fired else INK),
    ]


def _trail(route: Sequence[Cell], colour: str, shift: float) -> list[Element]:
    if len(route) < 2:
        return []
    points = [(x + shift, y + shift) for x, y in map(centre, route)]
    end = points[-1]
    points[-1] = toward(end, points[-2], _PARTICLE + 0.15)
    return [
        Lines([rounded(points, 0.25)], colour, 0.06),
        Disc(points[0], 0.1, colour),
        arrowhead(points[-2], toward(end, points[-2], _PARTICLE), 0.24, colour),
    ]


def _stop(move: ParticleMove) -> list[Element]:
    """A bar across the side by which a particle could not leave."""
    x, y = toward(centre(move.before), centre(move.aim), 0.5)
    across, down = (move.aim[0] - move.before[0]) * 0.28, (move.aim[1] - move.before[1]) * 0.28
    runs = [[(x - across, y - down), (x + across, y + down)]]
    return [Lines(runs, WHITE, 0.21), Lines(runs, RUST, 0.12)]
