"""A chamber in pictures: its start, the particles' routes, and a plan pulse by pulse."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from inspect import getdoc, isfunction
from itertools import groupby
from math import ceil, dist

from boxsolve.core.cells import Cell
from boxsolve.core.terminal import harmless
from boxsolve.drawing.diagrams import Diagram, Guide, Legend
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
    Placed,
    Point,
    arrowhead,
    centre,
    framed,
    grid,
    in_a_row,
    label,
    rectangle,
    rounded,
    rulers,
    square,
    toward,
)
from boxsolve.nucleus.explain.steps import ParticleMove, PulseStep
from boxsolve.nucleus.puzzle import Chamber, Particle, State, unusual
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.rules import replay
from boxsolve.nucleus.variants import variant_named

_RULES = (
    "Bring all the particles onto rings at the same time, any particle to any ring. A move, or "
    "pulse, is to fire one of the lettered emitters. Par is the fewest pulses that can win, and "
    "the budget is the most that you may use.",
    "At a pulse each particle tries to move one cell, in the order of the numbers on their tags. "
    "A minus is pulled toward the fired emitter, and a plus is pushed away from it. It moves up or "
    "down if the emitter is more rows off than columns, and otherwise, ties included, left or "
    "right. On the fired emitter itself, it rests.",
    "A wall, the edge or another particle in the way keeps it where it is. A ring does not hold "
    "it. Unless a puzzle says otherwise, particles pass over emitters, and may take a cell that "
    "another has just left.",
)
_TIPS = (
    "A blocked particle stays where it is while the others move. So park one against a wall, the "
    "edge or another particle, and steer the rest.",
    "A particle moves one cell a pulse at most. If it is four steps from the nearest ring, you "
    "need at least four more pulses.",
    "Work back from the end. The last pulse must leave every particle on a ring, so one that is "
    "already there must be blocked, rest, or step onto another ring.",
    "Mind the order. A particle is blocked by one whose turn has not yet come, even if that one "
    "is about to move away.",
    "If a whole position comes round again, the pulses in between were wasted.",
    "Where a puzzle has boxes below it, write a letter in each for a pulse. The solid boxes make "
    "par, and the dashed ones the rest of the budget.",
)

_WORKED = Chamber(
    rows=4,
    cols=4,
    walls=((1, 3),),
    emitters=((2, 4), (4, 1)),
    rings=((2, 1), (2, 2)),
    particles=(Particle((1, 1), "-"), Particle((3, 3), "+")),
)
_WORKED_PLAN = "AAB"
_WORKED_WORDS = (
    "Par is 3. Think of the last pulse first. B can pull particle 1 down and push particle 2 up, "
    "so bring 1 above one ring, and 2 below the other.",
    "1. Fire A. Particle 1 is pulled right. Particle 2 is one row and one column from A, which is "
    "a tie, so it is pushed left.",
    "2. Fire A again. The wall holds particle 1 where it is, while particle 2 is pushed on.",
    "3. Fire B. Both particles step onto rings, so the answer is AAB.",
)

_LABEL = 0.42
_PARTICLE = 0.335
_COLOURS = {"-": BLUE, "+": RUST}
_LONGEST_TRAIL = 12
_LONGEST_UNSPACED = 7
_MOST_FRAMES = 200
_MOST_FRAME_CELLS = 12_000


@cache
def guide() -> Guide:
    """The rules and symbols, for a book or a walkthrough."""
    states = replay(_WORKED, _WORKED_PLAN)
    boards = [_board(_WORKED, states[:1])]
    boards += [_board(_WORKED, states[n : n + 2], fired) for n, fired in enumerate(_WORKED_PLAN)]
    worked = [
        Diagram(board, _LABEL, text) for board, text in zip(boards, _WORKED_WORDS, strict=True)
    ]
    keys = _key(solution=False), _key(solution=True), _step_key()
    return Guide("Nucleus", _RULES, _example(), worked, _TIPS, *keys, tags={})


def question(chamber: Chamber, result: ChamberResult | None = None, ruled: bool = False) -> Diagram:
    """The start, with par and the budget where they are known."""
    board = _board(chamber, [chamber.start], ruled=ruled)
    blanks = (result.par or 0, result.budget or 0) if result else (0, 0)
    return Diagram(board, _LABEL, _facts(chamber, result), _options(chamber), blanks=blanks)


def answers(result: ChamberResult, brief: bool) -> list[Diagram]:
    """Where the particles end, with the plan and, if they can be followed, their routes."""
    chamber, plan, count = result.puzzle, result.plan or "", result.shortest_plans
    states = replay(chamber, plan)
    board = _board(chamber, states if _can_be_followed(states) else states[-1:])
    facts = f"par {len(plan)}" if brief else _facts(chamber, result)
    if count is None:
        facts += "; other plans may be as short"
    elif count > 1:
        facts += f"; one of {f'{count:,}' if count < 10**6 else 'many'} shortest plans"
    moves = _in_fives(plan) or "won at the start"
    return [Diagram(board, _LABEL, facts, () if brief else _options(chamber), moves)]


def storyboard(result: ChamberResult) -> list[Diagram]:
    """The start, and a frame for each pulse, or for every few where they would be too many."""
    chamber, plan = result.puzzle, result.plan or ""
    states = replay(chamber, plan)
    most = min(_MOST_FRAMES, _MOST_FRAME_CELLS // (chamber.rows * chamber.cols))
    stride = max(1, ceil(len(plan) / most))
    [answer] = answers(result, brief=False)
    diagrams = [answer._replace(board=_board(chamber, states[:1]))]
    for first in range(0, len(plan), stride):
        letters = plan[first : first + stride]
        last = first + len(letters)
        shown = states[first : last + 1]
        board = _board(chamber, shown if _can_be_followed(shown) else shown[-1:], letters)
        span = f"{first + 1}–{last}" if letters[1:] else last
        diagrams.append(Diagram(board, _LABEL, f"{span}. Fire {_in_fives(letters)}"))
    return diagrams


def _example() -> Diagram:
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
    return Diagram(board, _LABEL, caption)


def _key(solution: bool) -> Legend:
    """What stands in a chamber."""
    cell = (1, 1)
    symbols: dict[str, list[Element]] = {
        "pulled": _particle(cell, "-"),
        "pushed": _particle(cell, "+"),
        "place in the order": _tag(centre(cell), 1),
        "ring": [_ring(cell)],
        "emitter": _emitter(cell, "A"),
        "wall": [Lines([square(cell, 0.8)], fill=SLATE)],
    }
    items = [(Drawing(1, 1, shapes), meaning) for meaning, shapes in symbols.items()]
    route = Drawing(1.3, 1, _trail([(1, 1), (1, 2)], BLUE, 0))
    return [*items, (route, "route")] if solution else items


def steps(chamber: Chamber, pulses: Sequence[PulseStep]) -> Iterator[Diagram]:
    """The start, and the chamber after each pulse, with what moved and what was blocked."""
    start = _board(chamber, [chamber.start], ruled=True, all_round=True)
    facts = _facts(chamber, None)
    if pulses:
        facts += f", par {len(pulses)}, budget {chamber.budget(len(pulses))}"
    yield Diagram(start, _LABEL, facts, _options(chamber))
    for step in pulses:
        stops = [
            shape
            for move in step.moves
            if move.blocked_by and move.aim != move.before
            for shape in _stop(move)
        ]
        states = [step.before, step.after]
        yield Diagram(
            _board(chamber, states, step.letter, stops, ruled=True, all_round=True), _LABEL
        )


def _step_key() -> Legend:
    """The symbols of a pulse."""
    blocked = ParticleMove(particle=1, before=(1, 0), aim=(1, 1), after=(1, 0))
    column = label(centre((1, 1)), "c3", 0.55, "serif-italic", SLATE)
    return [
        *_key(solution=False),
        (Drawing(1, 1, _emitter((1, 1), "A", fired=True)), "emitter fired"),
        *[
            (Drawing(1.3, 1, _trail([(1, 1), (1, 2)], _COLOURS[charge], 0)), meaning)
            for charge, meaning in (("-", "was pulled"), ("+", "was pushed"))
        ],
        (Drawing(0.5, 1, [Placed(Drawing(0, 1, _stop(blocked)), (0.25, 0))]), "blocked"),
        (Drawing(1, 1, [column]), "a column or row: r1c4 is the cell in row 1 and column 4"),
    ]


def _can_be_followed(states: Sequence[State]) -> bool:
    """Whether the routes are short, and do not run over themselves or each other."""
    cells = [cell for route in _routes(states) for cell in route]
    apart = len(cells) - len(set(cells)) <= 1
    return len(states) <= 2 or (len(states) <= _LONGEST_TRAIL + 1 and apart)


def _routes(states: Sequence[State]) -> list[list[Cell]]:
    return [[cell for cell, _ in groupby(cells)] for cells in zip(*states, strict=True)]


def _facts(chamber: Chamber, result: ChamberResult | None) -> str:
    size = f"{chamber.rows} × {chamber.cols}"
    if result is None or not result.answered:
        return size
    return f"{size}, par {result.par}, budget {result.budget}"


def _options(chamber: Chamber) -> tuple[str, ...]:
    notes = [option.note for option in unusual(chamber.rules).values()]
    if (variant := chamber.rules.variant) is not None:
        aim = variant_named(variant)
        told = isfunction(aim) and " ".join((getdoc(aim) or "").split("\n\n")[0].split())
        notes.append(harmless(f"Variant {variant}: {told or 'particles step by other rules.'}"))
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
    all_round: bool = False,
) -> Drawing:
    """The last of `states`, with the routes that led there from the first."""
    rows, cols, now = chamber.rows, chamber.cols, states[-1]
    routes = _routes(states)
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
    for cell, particle in zip(now, chamber.particles, strict=True):
        shapes += _particle(cell, particle.charge)
    for cell, letter in zip(chamber.emitters, chamber.letters, strict=True):
        shapes += _emitter(cell, letter, fired=letter == fired, aside=cell in busy)
    shapes += over
    for number, (x, y) in enumerate(map(centre, now), 1):
        shapes += _tag((x + 0.32, y + 0.29), number)
    if ruled:
        shapes += rulers(rows, cols, 0.4, 0.36, all_round)
    margins = (0.75, 0) if all_round else (0.15, 0.6 * ruled)
    return framed(rows, cols, shapes, *margins)


def _ring(cell: Cell) -> Disc:
    return Disc(centre(cell), 0.42, None, GREEN, 0.095)


def _particle(cell: Cell, charge: str) -> list[Element]:
    """A negative particle is dark and a positive one light, so that grey print tells them apart."""
    (x, y), colour = centre(cell), _COLOURS[charge]
    bar = [(x - 0.14, y), (x + 0.14, y)]
    if charge == "-":
        return [Disc((x, y), _PARTICLE, colour), Lines([bar], WHITE, 0.085)]
    disc = Disc((x, y), _PARTICLE - 0.015, WHITE, colour, 0.04)
    return [disc, Lines([bar, [(x, y - 0.14), (x, y + 0.14)]], colour, 0.085)]


def _tag(at: Point, number: int) -> list[Element]:
    """A particle's place in the order, kept apart from its sign lest the two read as one number."""
    card = Lines([rectangle(at[0] - 0.18, at[1] - 0.21, 0.36, 0.42)], INK, 0.02, WHITE)
    return [card, label(at, str(number), _LABEL)]


def _emitter(cell: Cell, letter: str, fired: bool = False, aside: bool = False) -> list[Element]:
    """A lettered diamond, which moves to a corner of its cell to make room for a particle."""
    x, y = centre(cell)
    reach, size = (0.32, 0.34) if aside else (0.41, _LABEL)
    if aside:
        x, y = x - 0.31, y - 0.32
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
    # A variant may aim further than the next cell.
    half = 0.28 / dist(move.before, move.aim)
    across, down = (move.aim[0] - move.before[0]) * half, (move.aim[1] - move.before[1]) * half
    runs = [[(x - across, y - down), (x + across, y + down)]]
    return [Lines(runs, WHITE, 0.21), Lines(runs, RUST, 0.12)]
