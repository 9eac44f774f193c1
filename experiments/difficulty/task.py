"""A puzzle's grade, and how it goes for players who share only the simulators with `grade`."""

from functools import cache
from itertools import permutations, product
from random import Random

import boxsolve

INWARD = {"top": (1, 0), "right": (0, -1), "bottom": (-1, 0), "left": (0, 1)}
MOST_MOVES = 1000
LOOK_AHEAD = 3
MOST_PULSES = 5000


def players(trial):
    """The measures, with a column for each player."""
    puzzle, rng, limit = trial.puzzle, Random(trial.seed), trial.settings.time_limit
    grading = boxsolve.grade(puzzle, time_limit=limit)
    if grading.grade is None:
        raise boxsolve.LimitReached(grading.reasons[0])
    found = {"verdict": grading.verdict, "grade": grading.grade, "score": grading.score}
    if puzzle.game == "blackbox":
        found["glance"] = int(glance(puzzle, corner="R") == set(puzzle.atoms))
        found["strict_glance"] = int(glance(puzzle, corner=None) == set(puzzle.atoms))
        found["tinkerer_moves"] = tinker(puzzle, rng)
    else:
        states = boxsolve.graph(puzzle, time_limit=limit)
        found["looks_ahead"] = int(looks_ahead(puzzle, states))
        found["backtracker_pulses"] = backtrack(puzzle, states, rng)
    return found | grading.measures


def glance(box, corner="R"):
    """The atoms that two patterns on the ring show, outside the cells that the ring clears.

    A hit at the end of a side has only one port beside it. `corner` is taken for the other.
    """
    table, cleared, shown = box.table, set(), set()
    for port, outcome in table.items():
        (row, col), (down, across) = outside(box, port), INWARD[port.side]
        first = row + down, col + across
        if outcome == "H":
            if all(table.get((port.side, port.number + by), corner) == "R" for by in (-1, 1)):
                shown.add(first)
        elif outcome == "R":
            cleared.add(first)
        else:
            far_down, far_across = INWARD[outcome.side]
            facing = (far_down, far_across) == (-down, -across)
            length = max(box.rows, box.cols) if facing and port.number == outcome.number else 1
            cleared |= {
                (row + far * down + by * across, col + far * across + by * down)
                for far in range(1, length + 1)
                for by in (-1, 0, 1)
            }
            if down and far_across:
                shown.add((outcome.number + down, col + far_across))
    return shown.intersection(cells(box)) - cleared


def tinker(box, rng):
    """The moves of one who scatters the atoms, and keeps a random move unless it fits worse."""
    everywhere, wanted = cells(box), box.table.items()

    def misfits(atoms):
        return len(wanted - boxsolve.Box.from_atoms(box.rows, box.cols, atoms).table.items())

    atoms = rng.sample(everywhere, box.most_atoms)
    wrong = misfits(atoms)
    for moves in range(MOST_MOVES):
        if not wrong:
            return moves
        tried = list(atoms)
        tried[rng.randrange(len(atoms))] = rng.choice([at for at in everywhere if at not in atoms])
        if (now := misfits(tried)) <= wrong:
            atoms, wrong = tried, now
    return MOST_MOVES


def looks_ahead(chamber, states):
    """Whether one wins who always makes for the best state within a few pulses."""

    @cache
    def prospect(state, depth):
        """The least distance from the rings within `depth` pulses, and how soon it comes."""
        here = min(
            sum(abs(a - c) + abs(b - d) for (a, b), (c, d) in zip(state, rings, strict=True))
            for rings in permutations(chamber.rings, len(state))
        )
        later = [prospect(after, depth - 1) for after in states[state]] if depth else []
        return min([(here, 0), *((distance, pulses + 1) for distance, pulses in later)])

    state = chamber.start
    for _ in range(states.graph["budget"]):
        moves = [after for after in states[state] if after != state]
        state = min(moves, key=lambda after: prospect(after, LOOK_AHEAD - 1), default=state)
    return states.nodes[state]["won"]


def backtrack(chamber, states, rng):
    """The pulses of one who has undo, and tries first whatever seats most particles."""
    rings, fired = set(chamber.rings), 0
    waiting, earliest = [(chamber.start, 0)], {}
    while waiting and fired < MOST_PULSES:
        state, used = waiting.pop()
        if states.nodes[state]["won"]:
            return fired
        if used < earliest.get(state, used + 1):
            earliest[state], fired = used, fired + 1
            if used < states.graph["budget"]:
                ahead = rng.sample(list(states[state]), len(states[state]))
                ahead.sort(key=lambda after: len(rings.intersection(after)))
                waiting += [(after, used + 1) for after in ahead]
    return MOST_PULSES


def cells(box):
    return list(product(range(1, box.rows + 1), range(1, box.cols + 1)))


def outside(box, port):
    """The cell on which a port stands."""
    down, across = INWARD[port.side]
    if down:
        return (0 if down > 0 else box.rows + 1), port.number
    return port.number, (0 if across > 0 else box.cols + 1)


boxsolve.register_task("players", players)
