"""Compiled reasoning about the routes that rays could take over a partly marked box.

A *grid* is the box with a border, row by row, so that a heading is a number to add. A *ray* is the
row (port's place, heading, goal, reflection first), where the goal is the place by which it must
leave, or `STOPPED`, and the last is 1 if a reflection at the port outranks a hit.
*Rules* are (width, most atoms, most empty cells). A *route* is a way to mark the cells that a ray
looks at, so that it reaches its goal and the atom count can still be met.

Effort is counted in *stretches*: straight runs on which the ray could do more than one thing. A
person takes in such a run at a glance, however long it is. *Bends* are the other runs that have to
be traced: those that end at an atom with no choice on the way.
"""

import numpy as np
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Grid = NDArray[np.int8]
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

UNKNOWN, EMPTY, ATOM, OUTSIDE = 0, 1, 2, 3
STOPPED = -1
UNPROVED = 1 << 40
"""The cost of a cell that was not settled, and a budget that is never spent."""

OPEN, RIGHT, WRONG = 0, 1, 2

_FIRST_ROUTE = 200
"""The stretches that `survey` spends on a first route, which only spares it work."""

_GRID, _RAYS, _RULES = "int8[::1]", "int64[:, ::1]", "int64[::1]"


@kernel(f"UniTuple(int64, 2)({_GRID}, {_RULES})")
def spare(grid: Grid, rules: Numbers) -> tuple[int, int]:
    """How many more atoms, and how many more empty cells, the atom count allows."""
    atoms, empty = rules[1], rules[2]
    for mark in grid:
        atoms -= mark == ATOM
        empty -= mark == EMPTY
    return atoms, empty


@kernel(
    f"UniTuple(int64, 3)({_GRID}, {_GRID}, {_RAYS}, int64, int64, int64, int64, int64,"
    f" int8[:, ::1], {_RAYS})",
    allocates=False,
)
def explore(
    grid: Grid,
    guide: Grid,
    rays: Numbers,
    width: int,
    atoms: int,
    empty: int,
    most_unused: int,
    budget: int,
    found: Grid,
    stack: Numbers,
) -> tuple[int, int, int]:
    """Fill `found` with grids that route all of `rays`. Return how many, the stretches and bends.

    A route marks up to `atoms` atoms and `empty` empty cells, and counts if it leaves at most
    `most_unused` of those atoms. The search stops when `found` is full or the stretches pass
    `budget`. At a fork the mark in `guide` is tried first, which changes only the order.
    """
    count = stretches = bends = depth = ray = 0
    at, step, forked = rays[0, 0], rays[0, 1], 0
    while True:
        port, goal = rays[ray, 0], rays[ray, 2]
        ahead, side = at + step, width + 1 - abs(step)
        cell, must_be_empty, end = -1, False, 0
        sides_first = at == port and rays[ray, 3] == 1
        if sides_first and (grid[ahead - side] == ATOM or grid[ahead + side] == ATOM):
            end = port
        elif sides_first and (grid[ahead - side] == UNKNOWN or grid[ahead + side] == UNKNOWN):
            cell = ahead - side if grid[ahead - side] == UNKNOWN else ahead + side
            must_be_empty = goal != port
        elif grid[ahead] == UNKNOWN:
            cell, must_be_empty = ahead, goal != STOPPED
        elif grid[ahead] == ATOM:
            end = STOPPED
        elif grid[ahead] == OUTSIDE:
            end = ahead
        elif grid[ahead - side] == UNKNOWN or grid[ahead + side] == UNKNOWN:
            cell = ahead - side if grid[ahead - side] == UNKNOWN else ahead + side
            must_be_empty = at == port and goal != port
        else:
            one, other = grid[ahead - side] == ATOM, grid[ahead + side] == ATOM
            if not (one or other):
                at = ahead
                continue
            if at != port and not (one and other):
                bends += 1 - forked
                step, forked = side if one else -side, 0
                continue
            # A ray that turns round retraces its path, so it too leaves by its own port.
            end = port

        if cell >= 0:
            may_be_atom = atoms > 0 and not must_be_empty
            if may_be_atom or empty > 0:
                fork = may_be_atom and empty > 0
                if fork and not forked:
                    stretches, forked = stretches + 1, 1
                mark = ATOM if may_be_atom and (guide[cell] == ATOM or not fork) else EMPTY
                grid[cell] = mark
                atoms -= mark == ATOM
                empty -= mark == EMPTY
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = cell, fork, ray
                stack[depth, 3], stack[depth, 4] = at, step
                depth += 1
                if stretches <= budget:
                    continue
        elif end == goal and ray + 1 < len(rays):
            ray += 1
            at, step, forked = rays[ray, 0], rays[ray, 1], 0
            continue
        elif end == goal and atoms <= most_unused:
            for place in range(len(grid)):
                found[count, place] = grid[place]
            count += 1

        finished = count == len(found) or stretches > budget
        while depth > 0 and (finished or not stack[depth - 1, 1]):
            depth -= 1
            atoms += grid[stack[depth, 0]] == ATOM
            empty += grid[stack[depth, 0]] == EMPTY
            grid[stack[depth, 0]] = UNKNOWN
        if depth == 0:
            return count, stretches, bends
        cell, ray = stack[depth - 1, 0], stack[depth - 1, 2]
        at, step, forked = stack[depth - 1, 3], stack[depth - 1, 4], 1
        stack[depth - 1, 1] = False
        change = 1 if grid[cell] == ATOM else -1
        atoms, empty = atoms + change, empty - change
        grid[cell] = ATOM + EMPTY - grid[cell]


@kernel(f"UniTuple(int64, 3)({_GRID}, {_RULES}, int64)", allocates=False)
def walk(grid: Grid, ray: Numbers, width: int) -> tuple[int, int, int]:
    """Follow a ray over marked cells: whether it is `OPEN`, `RIGHT` or `WRONG`, and where it is."""
    port, step, goal = ray[0], ray[1], ray[2]
    at = port
    if ray[3] == 1:
        ahead, side = at + step, width + 1 - abs(step)
        if grid[ahead - side] == ATOM or grid[ahead + side] == ATOM:
            return RIGHT if goal == port else WRONG, at, step
        if grid[ahead - side] == UNKNOWN or grid[ahead + side] == UNKNOWN:
            return OPEN, at, step
    while True:
        ahead, side = at + step, width + 1 - abs(step)
        if grid[ahead] == ATOM or grid[ahead] == OUTSIDE:
            return RIGHT if goal == (STOPPED if grid[ahead] == ATOM else ahead) else WRONG, at, step
        one, other = grid[ahead - side], grid[ahead + side]
        if grid[ahead] == UNKNOWN:
            return OPEN, at, step
        if (one == ATOM and other == ATOM) or (at == port and (one == ATOM or other == ATOM)):
            return RIGHT if goal == port else WRONG, at, step
        if one == UNKNOWN or other == UNKNOWN:
            return OPEN, at, step
        if one == ATOM or other == ATOM:
            step = side if one == ATOM else -side
        else:
            at = ahead


@kernel(f"int64({_GRID}, {_RAYS}, int64)")
def first_open(grid: Grid, rays: Numbers, width: int) -> int:
    """The first ray that the marks leave open: `len(rays)` if none, and -1 if any ends wrongly."""
    first = len(rays)
    for ray in range(len(rays)):
        state = walk(grid, rays[ray], width)[0]
        if state == WRONG:
            return -1
        if state == OPEN:
            first = min(first, ray)
    return first


@kernel(f"boolean[::1]({_GRID}, {_RAYS}, int64)")
def are_open(grid: Grid, rays: Numbers, width: int) -> Flags:
    """For each ray, whether it still meets an unmarked cell."""
    is_open = np.empty(len(rays), np.bool_)
    for ray in range(len(rays)):
        is_open[ray] = walk(grid, rays[ray], width)[0] == OPEN
    return is_open


@kernel(f"int64[:, ::1]({_GRID}, {_GRID}, {_RAYS}, int64, boolean[:, ::1])")
def meetings(grid: Grid, answer: Grid, rays: Numbers, width: int, chosen: Flags) -> Numbers:
    """[ray, place]: when a ray comes to a place chosen for it, from 1, or 0 if it never does.

    Each such place gets the answer's mark as it is met, and so leads the ray on.
    """
    turns = np.zeros(chosen.shape, np.int64)
    for ray in range(len(rays)):
        marked, met, before = grid.copy(), 0, -1
        while before < met:
            before = met
            state, at, step = walk(marked, rays[ray], width)
            ahead, side = at + step, width + 1 - abs(step)
            for place in (ahead, ahead - side, ahead + side):
                if state == OPEN and marked[place] == UNKNOWN and chosen[ray, place]:
                    met += 1
                    marked[place], turns[ray, place] = answer[place], met
    return turns


@kernel(f"boolean[:, ::1]({_GRID}, {_RAYS}, int64)")
def with_one_more(grid: Grid, rays: Numbers, width: int) -> Flags:
    """[place, ray]: whether the ray ends rightly once an atom is added there to a full grid.

    Nothing is added at a place that is not empty, such as 0.
    """
    right = np.empty((len(grid), len(rays)), np.bool_)
    for place in range(len(grid)):
        mark = grid[place]
        grid[place] = ATOM if mark == EMPTY else mark
        for ray in range(len(rays)):
            if place == 0 or mark == EMPTY:
                right[place, ray] = walk(grid, rays[ray], width)[0] == RIGHT
            else:
                right[place, ray] = right[0, ray]
        grid[place] = mark
    return right


@kernel(f"int64[:, ::1]({_GRID}, {_GRID}, int64[:, :, ::1], {_RULES}, int64, {_RULES})")
def survey(
    grid: Grid, answer: Grid, groups: Numbers, rules: Numbers, budget: int, cells: Numbers
) -> Numbers:
    """For each group of rays and each of `cells`, the stretches and bends to refute its wrong mark.

    `answer` has the marks to be proved. Those of a solution save trying to prove what is false.
    """
    costs = np.full((len(groups), len(grid)), UNPROVED, np.int64)
    found = np.empty((1, len(grid)), np.int8)
    stack = np.empty((len(grid), 5), np.int64)
    escapes = np.empty(len(grid), np.bool_)
    atoms, empty = spare(grid, rules)
    for group in range(len(groups)):
        rays = groups[group]
        escapes[:] = False
        count, _, _ = explore(
            grid, answer, rays, rules[0], atoms, empty, atoms, _FIRST_ROUTE, found, stack
        )
        for cell in cells:
            if count:
                # One route clears many cells of suspicion: all those that it lets be wrong.
                count = 0
                more_atoms, more_empty = spare(found[0], rules)
                for other in cells:
                    if found[0, other] == UNKNOWN:
                        escapes[other] |= (more_empty if answer[other] == ATOM else more_atoms) > 0
                    else:
                        escapes[other] |= found[0, other] != answer[other]
            if escapes[cell]:
                continue
            grid[cell] = ATOM + EMPTY - answer[cell]
            left, room = atoms - (grid[cell] == ATOM), empty - (grid[cell] == EMPTY)
            count, stretches, bends = explore(
                grid, answer, rays, rules[0], left, room, left, budget, found, stack
            )
            grid[cell] = UNKNOWN
            if count == 0 and stretches <= budget:
                costs[group, cell] = stretches + bends
    return costs


@kernel(f"int64({_GRID}, {_RAYS}, {_RULES}, int64, {_RAYS})")
def chain(grid: Grid, rays: Numbers, rules: Numbers, budget: int, links: Numbers) -> int:
    """Mark on `grid` what each ray in turn forces just ahead of it, until one has no route.

    `links` gets a row (ray, cell) for each mark, and (ray, -1) for the ray that fails. The result
    is the number of rows, or 0 if no ray fails.
    """
    found = np.empty((1, len(grid)), np.int8)
    stack = np.empty((len(grid), 5), np.int64)
    atoms, empty = spare(grid, rules)
    width, length, before = rules[0], 0, -1
    while before < length:
        before = length
        for ray in range(len(rays)):
            alone, marked = rays[ray : ray + 1], True
            while marked:
                marked = False
                state, at, step = walk(grid, rays[ray], width)
                if state == RIGHT:
                    break
                count, stretches, _ = explore(
                    grid, grid, alone, width, atoms, empty, atoms, budget, found, stack
                )
                if count == 0 and stretches <= budget:
                    links[length, 0], links[length, 1] = ray, -1
                    return length + 1
                side = width + 1 - abs(step)
                for choice in range(6):
                    cell = at + step + (0, -side, side)[choice // 2]
                    wrong = ATOM if choice % 2 == 0 else EMPTY
                    left, room = atoms - (wrong == ATOM), empty - (wrong == EMPTY)
                    if grid[cell] != UNKNOWN or min(atoms, empty) == 0:
                        continue
                    grid[cell] = wrong
                    count, stretches, _ = explore(
                        grid, grid, alone, width, left, room, left, budget, found, stack
                    )
                    grid[cell] = UNKNOWN
                    if count == 0 and stretches <= budget:
                        grid[cell] = ATOM + EMPTY - wrong
                        atoms, empty = atoms - (wrong == EMPTY), empty - (wrong == ATOM)
                        links[length, 0], links[length, 1] = ray, cell
                        length, marked = length + 1, True
    return 0
