"""Two players of Black Box who share no code with `grade`, and never see the answer.

Each plays until its atoms give the whole table, and returns its *trouble*: how many guesses it took
back on the way. A cell is the complex number row + column·i, so a heading is a number to add.
"""

from itertools import product
from random import Random
from statistics import fmean

import boxsolve

INWARD = {"top": 1, "right": -1j, "bottom": -1, "left": 1j}
HIT = "H"
MOST_TROUBLE = 50
MOST_NEW_ATOMS = 3
GAMES = 2


def players(trial):
    """A box's grade and score, and each player's mean trouble with it."""
    box, rng = trial.puzzle, Random(trial.seed)
    if wanted := trial.options["draw_until"]:
        shape = {"size": (box.rows, box.cols), "atoms": box.most_atoms}
        [box] = boxsolve.generate(
            "blackbox", grade=wanted, uniform=True, seed=rng.getrandbits(63), **shape
        )
    grading = boxsolve.grade(box)
    found = {"grade": grading.grade, "score": grading.score, "played": str(box.atoms)}
    found["unfired"] = int(len(box.table) < 2 * (box.rows + box.cols))
    for player in (router, counter):
        found[player.__name__] = fmean(player(box.without_key(), rng) for _ in range(GAMES))
    return found


class Table:
    """What a player is shown. A ray is its port's cell, its heading, and its exit or `HIT`."""

    def __init__(self, box):
        def outside(port):
            line = port.number
            row, col = {
                "top": (0, line),
                "right": (line, box.cols + 1),
                "bottom": (box.rows + 1, line),
                "left": (line, 0),
            }[port.side]
            return complex(row, col)

        grid = product(range(1, box.rows + 1), range(1, box.cols + 1))
        self.cells = dict.fromkeys(complex(*cell) for cell in grid)
        self.atoms = box.most_atoms
        self.rays = []
        for port, shown in box.table.items():
            end = HIT if shown == "H" else outside(port if shown == "R" else shown)
            if isinstance(shown, str) or port < shown:
                self.rays.append((outside(port), INWARD[port.side], end))


def router(box, rng):
    """Takes the rays in turn, supposes the simplest route for each, and backs up when stuck.

    As the guides advise, it first clears the cells in front of the ports, and takes the rays that
    come out straight across, then the other detours and the reflections, and the hits last.
    """
    table, trouble = Table(box), 0

    def turn(ray):
        port, heading, end = ray
        return 2 if end == HIT else 0 if ((end - port) / heading).imag == 0 and end != port else 1

    rays = sorted(rng.sample(table.rays, len(table.rays)), key=turn)

    def finishes(marks, left):
        nonlocal trouble
        ends = [_ending(table, marks, ray) for ray in rays]
        if any(end not in (None, ray[2]) for end, ray in zip(ends, rays, strict=True)):
            return False
        if None not in ends:
            return left <= len(table.cells) - len(marks)
        port, heading, end = rays[ends.index(None)]
        for atoms in range(min(left, MOST_NEW_ATOMS) + 1):
            routes = list(_routes(table, dict(marks), port, end, port, heading, atoms))
            for route in sorted(rng.sample(routes, len(routes)), key=len):
                if finishes(route, left - atoms):
                    return True
                trouble += 1
                if trouble >= MOST_TROUBLE:
                    return False
        return False

    return trouble if finishes(_cleared(table), table.atoms) else MOST_TROUBLE


def _cleared(table):
    cleared = set()
    for port, heading, end in table.rays:
        if end == port:
            cleared.add(port + heading)
        elif end != HIT:
            around = product((port, end), (-1, 0, 1), (-1j, 0, 1j))
            cleared.update(map(sum, around))
    return dict.fromkeys(cleared & table.cells.keys(), False)


def _advance(table, marks, port, at, heading):
    """Lead a ray over the marks: its ending, or None and the cell in doubt; and where it is."""
    while (ahead := at + heading) in table.cells:
        if marks.get(ahead):
            return HIT, None, at, heading
        left, right = ahead + heading * 1j, ahead - heading * 1j
        for cell in (ahead, left, right):
            if cell not in marks and cell in table.cells:
                return None, cell, at, heading
        on_left, on_right = marks.get(left), marks.get(right)
        if not (on_left or on_right):
            at = ahead
        elif at == port or (on_left and on_right):
            return port, None, at, heading
        else:
            heading *= -1j if on_left else 1j
    return ahead, None, at, heading


def _ending(table, marks, ray):
    return _advance(table, marks, ray[0], ray[0], ray[1])[0]


def _routes(table, marks, port, end, at, heading, atoms):
    """Every way to mark the cells that a ray looks at, with so many atoms, so it ends right."""
    ending, cell, at, heading = _advance(table, marks, port, at, heading)
    if ending is None:
        for is_atom in (False, True)[: 1 + (atoms > 0)]:
            marks[cell] = is_atom
            yield from _routes(table, marks, port, end, at, heading, atoms - is_atom)
        del marks[cell]
    elif ending == end and atoms == 0:
        yield dict(marks)


def counter(box, rng):
    """Knows no pattern and no route, and only counts the rays that come out right.

    It puts each atom where the count is then highest. When all are down and some ray is wrong, it
    lifts the one that the count misses least. It never returns to a layout if it has a choice.
    """
    table, atoms, seen, trouble = Table(box), frozenset(), set(), 0
    while trouble < MOST_TROUBLE:
        seen.add(atoms)
        if len(atoms) < table.atoms:
            counts = _counts_with_one_more(table, atoms)
        elif _count(table, atoms) == len(table.rays):
            break
        else:
            counts = {atoms - {atom}: _count(table, atoms - {atom}) for atom in atoms}
            trouble += 1
        atoms = max(counts, key=lambda each: (each not in seen, counts[each], rng.random()))
    return trouble


def _count(table, atoms):
    return sum(_fire(table, atoms, ray, []) for ray in table.rays)


def _counts_with_one_more(table, atoms):
    layouts = {cell: atoms | {cell} for cell in table.cells if cell not in atoms}
    gains, count = dict.fromkeys(layouts, 0), 0
    for ray in table.rays:
        looked_at = []
        count += (right := _fire(table, atoms, ray, looked_at))
        for cell in layouts.keys() & looked_at:
            gains[cell] += _fire(table, layouts[cell], ray, []) - right
    return {layouts[cell]: count + gain for cell, gain in gains.items()}


def _fire(table, atoms, ray, looked_at):
    """Whether a ray ends as the table says."""
    port, heading, end = ray
    at = port
    while (ahead := at + heading) in table.cells:
        if ahead in atoms:
            return end == HIT
        left, right = ahead + heading * 1j, ahead - heading * 1j
        looked_at += ahead, left, right
        if left not in atoms and right not in atoms:
            at = ahead
        elif at == port or (left in atoms and right in atoms):
            return end == port
        else:
            heading *= -1j if left in atoms else 1j
    return end == ahead


boxsolve.register_task("box_players", players, options={"draw_until": ""})
