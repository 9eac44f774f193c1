"""Compiled work on every layout of a shape: keys and twins for the census, tables for `probe`.

Cells count from 0 in reading order, and a layout's rank is its place in dictionary order, those
with fewer atoms first. Of a layout and its turned images only the first gets a key. From the top
bit down, a key holds a hash of the table that no turn changes, the rank, and one bit that is set
if the table may be symmetric. So sorting the keys brings possible twins together.

A lane is a row or column with a heading, and holds a bit for the atom at each position along it.
A spot is a lane times 64 plus a position, and position 0 is the port. An outcome is the port by
which a ray leaves, which for a reflection is its own, or the number of ports for a hit.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64 as u64
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Array = NDArray[Any]

LANES = 4 * 64
TURNS = 8


class Grid(NamedTuple):
    """What the kernels know of a shape."""

    entries: Array
    """[port]: the spot at which its ray starts."""
    exits: Array
    """[lane]: the port at its far end."""
    swerves: Array
    """[2 × spot + 1 if the atom is in the lane numbered one less]: the spot after turning away."""
    spots: Array
    """[cell, heading]"""
    ahead: Array
    """[spot]: the cells in front of it in its lane and the two beside, as bits, modulo 64."""
    passed: Array
    """[spot]: likewise the cells that a ray has seen by the time that it stands there."""
    turned_cells: Array
    """[cell, turn]. Turn 0 is the identity."""
    turned_outcomes: Array
    """[turn, outcome]"""
    unturned_ports: Array
    """[turn, port]: the port that the turn brings there."""
    hashes: Array
    """[port, outcome, turn]: a random number for what that ray becomes under that turn. A
    rectangle's four turns are there twice, as loops of a fixed length are much quicker."""
    ways: Array
    """[atoms, empty cells]: the layouts of so many of each."""
    firsts: Array
    """[atoms]: the rank of the first layout with that many."""
    hash_shift: int
    """The place in a key of the hash's lowest bit."""


class Scratch(NamedTuple):
    """A kernel's working space. `lanes` and `marks` start at zero."""

    lanes: Array
    marks: Array
    atoms: Array
    differences: Array
    table: Array
    last_cells: Array
    watchers: Array
    watcher_counts: Array
    sums: Array


@kernel(inline=True, allocates=False)
def _toggle(grid: Grid, lanes: Array, cell: int) -> None:
    for heading in range(4):
        spot = grid.spots[u64(cell), heading]
        lanes[spot >> u64(6)] ^= u64(1) << (spot & u64(63))


@kernel(inline=True, allocates=False)
def _trace(grid: Grid, lanes: Array, port: Any) -> tuple[Any, Any]:
    """A ray's outcome and the cells that it saw. It leaps from each swerve to the next."""
    spot, seen = u64(grid.entries[port]), u64(0)
    while True:
        lane, position = spot >> u64(6), spot & u64(63)
        lesser = lanes[lane - u64(1)] >> position >> u64(1)
        own = lanes[lane] >> position >> u64(1)
        greater = lanes[lane + u64(1)] >> position >> u64(1)
        near = lesser | own | greater
        if not near:
            return u64(grid.exits[lane]), seen | grid.ahead[spot]
        steps = trailing_zeros(near)
        seen |= grid.ahead[spot] & grid.passed[spot + steps]
        if own >> steps & u64(1):
            return u64(len(grid.entries)), seen
        # A ray that turns round goes back the way that it came.
        if ((lesser & greater) >> steps & u64(1)) | u64(position + steps == 0):
            return u64(port), seen
        spot = u64(grid.swerves[u64(2) * (spot + steps) + (lesser >> steps & u64(1))])


@kernel(allocates=False)
def _first_difference(turned: Array, turn: int, atoms: Array, marks: Array) -> int:
    """The first cell that is in a layout and not in its image, or the number of cells for none.

    It is -1 where the image comes first, by having an earlier cell that the layout lacks.
    """
    for cell in atoms:
        marks[cell] += 1
        marks[turned[cell, turn]] += 2
    own = other = len(marks)
    for cell in atoms:
        if marks[cell] == 1:
            own = min(own, cell)
        if marks[turned[cell, turn]] == 2:
            other = min(other, turned[cell, turn])
    for cell in atoms:
        marks[cell] = marks[turned[cell, turn]] = 0
    return -1 if other < own else own


@kernel(inline=True, allocates=False)
def _comes_first(grid: Grid, atoms: Array, depth: int, differences: Array, marks: Array) -> bool:
    """Whether the atoms up to `depth` come before all their images, as those before it do.

    Taking away the last atom of such a layout leaves another, so no other is worth extending.
    `differences[depth, turn]` is their `_first_difference`, or the number of cells for none.
    """
    cell = atoms[depth]
    for turn in range(1, grid.turned_cells.shape[1]):
        image, difference = grid.turned_cells[u64(cell), turn], differences[depth, turn]
        if difference == len(marks):
            if image != cell:
                difference = cell if cell < image else -1
        elif image < difference:
            return False
        elif image == difference:
            difference = _first_difference(grid.turned_cells, turn, atoms[: depth + 1], marks)
        if difference < 0:
            return False
        differences[depth + 1, turn] = difference
    return True


@kernel(inline=True, allocates=False)
def _key(grid: Grid, sums: Array, rank: int) -> int:
    """The key of a layout, from the hashes of its table's images."""
    least, ties = sums[0], 1
    for turn in range(1, TURNS):
        least = min(least, sums[turn])
        ties += sums[turn] == sums[0]
    symmetric = ties * len(grid.unturned_ports) > TURNS
    # The least of eight numbers is usually small, and multiplying spreads it out again.
    spread = np.int64(least * u64(0x9E3779B97F4A7C15) >> u64(1))
    return int(spread >> grid.hash_shift << grid.hash_shift | rank << 1 | symmetric)


@kernel(allocates=False)
def _finish(grid: Grid, work: Scratch, depth: int, first_cell: int, rank: int, keys: Array) -> int:
    """Key every layout that adds one last atom, retracing only the rays that would see it."""
    lanes, table = work.lanes, work.table
    watchers, watcher_counts = work.watchers, work.watcher_counts
    count, wanted = 0, u64(0)
    for cell in range(first_cell, len(grid.spots)):
        work.atoms[depth] = cell
        if _comes_first(grid, work.atoms, depth, work.differences, work.marks):
            work.last_cells[count] = cell
            watcher_counts[cell & 63] = 0
            wanted |= u64(1) << u64(cell & 63)
            count += 1
    if not count:
        return 0
    common, sums = work.sums[0], work.sums[1]
    for turn in range(TURNS):
        common[turn] = 0
    for port in range(len(table)):
        outcome, seen = _trace(grid, lanes, port)
        table[port] = outcome
        for turn in range(TURNS):
            common[turn] += grid.hashes[port, outcome, turn]
        seen &= wanted
        while seen:
            bit = trailing_zeros(seen)
            watchers[bit, watcher_counts[bit]] = port
            watcher_counts[bit] += 1
            seen &= seen - u64(1)
    for place in range(count):
        cell = work.last_cells[place]
        for turn in range(TURNS):
            sums[turn] = common[turn]
        _toggle(grid, lanes, cell)
        for watcher in range(watcher_counts[cell & 63]):
            port = watchers[cell & 63, watcher]
            new, old = _trace(grid, lanes, port)[0], table[port]
            for turn in range(TURNS):
                sums[turn] += grid.hashes[port, new, turn] - grid.hashes[port, old, turn]
        _toggle(grid, lanes, cell)
        keys[place] = _key(grid, sums, rank + cell - first_cell)
    return count


@kernel(allocates=False)
def list_keys(grid: Grid, work: Scratch, count: int, first: int, stop: int, keys: Array) -> int:
    """Key the layouts of `count` atoms from rank `first` to `stop`. Returns how many keys.

    Layouts that differ in their last atom alone go with the first of them, so `keys` needs room
    for a box's worth more than the ranks.
    """
    atoms, cells = work.atoms, len(grid.spots)
    rank, depth, made = grid.firsts[count], 0, 0
    cell = cells - cells  # numba would compile `_finish` a second time for a literal 0
    for turn in range(TURNS):
        work.differences[0, turn] = cells
    while rank < stop:
        left = count - depth - 1
        if left and cell + left < cells:
            atoms[depth] = cell
            layouts = grid.ways[left, cells - cell - 1 - left]
            if rank + layouts > first and _comes_first(
                grid, atoms, depth, work.differences, work.marks
            ):
                _toggle(grid, work.lanes, cell)
                depth += 1
            else:
                rank += layouts
            cell += 1
            continue
        if not left:
            if rank >= first:
                made += _finish(grid, work, count - 1, cell, rank, keys[made:])
            rank += cells - cell
        if not depth:
            break
        depth -= 1
        _toggle(grid, work.lanes, atoms[depth])
        cell = atoms[depth] + 1
    return made


@kernel(inline=True, allocates=False)
def lay_out(grid: Grid, work: Scratch, rank: int) -> int:
    """Put the layout of a rank in `work.atoms`, and its outcomes in `work.table`.

    Returns its number of atoms.
    """
    count = len(grid.firsts) - 1
    while grid.firsts[count] > rank:
        count -= 1
    rank -= grid.firsts[count]
    cells, cell = len(grid.spots), 0
    for depth in range(count):
        left = count - depth - 1
        while left and rank >= grid.ways[left, cells - cell - 1 - left]:
            rank -= grid.ways[left, cells - cell - 1 - left]
            cell += 1
        work.atoms[depth] = cell if left else cell + rank
        _toggle(grid, work.lanes, work.atoms[depth])
        cell += 1
    for port in range(len(work.table)):
        work.table[port] = _trace(grid, work.lanes, port)[0]
    for depth in range(count):
        _toggle(grid, work.lanes, work.atoms[depth])
    return count


@kernel(inline=True, allocates=False)
def _layout_images(grid: Grid, atoms: Array, marks: Array) -> int:
    """The number of different layouts that the turns make of one."""
    turns, keeping = grid.turned_cells.shape[1], 1
    for turn in range(1, turns):
        keeping += _first_difference(grid.turned_cells, turn, atoms, marks) == len(marks)
    return turns // keeping  # type: ignore[no-any-return]


@kernel(inline=True, allocates=False)
def _least_image(grid: Grid, table: Array, least: Array) -> int:
    """Put the least of a table's images in `least`, and return the number of different images."""
    outcomes, ports = grid.turned_outcomes, grid.unturned_ports
    best, keeping = 0, 1
    for turn in range(1, len(ports)):
        for port in range(len(table)):
            ours = outcomes[turn, table[ports[turn, port]]]
            theirs = outcomes[best, table[ports[best, port]]]
            if ours != theirs:
                if ours < theirs:
                    best, keeping = turn, 1
                break
        else:
            keeping += 1
    for port in range(len(table)):
        least[port] = outcomes[best, table[ports[best, port]]]
    return len(ports) // keeping


@kernel(inline=True, allocates=False)
def _slot(table: Array, slots: int) -> int:
    mixed = 0
    for outcome in table:
        mixed = mixed * 31 + outcome
    return (mixed & 2**62 - 1) % slots


@kernel(inline=True, allocates=False)
def _same(table: Array, other: Array) -> bool:
    differences = 0
    for port in range(len(table)):
        differences |= table[port] ^ other[port]
    return not differences


@kernel(allocates=False)
def merge_twins(
    grid: Grid,
    work: Scratch,
    keys: Array,
    carried: Array,
    tables: Array,
    slots: Array,
    found: Array,
) -> tuple[int, int]:
    """Compare, port by port, the tables of sorted keys that share a hash.

    Each table, with its images, gets a row of `found`: its first key, the layouts that give any of
    the images, and the number of images. A key with a hash of its own and no symmetry gets none, as
    each of its images is a unique layout. Returns the numbers of rows and of such keys.

    The last hash may go on in the next call, so it always gets rows. They are passed back in as
    `carried`, with their keys before the new ones. `slots` starts at -1 and outnumbers the keys.
    """
    shift = grid.hash_shift
    rows = first_row = lone = 0
    for place in range(len(keys)):
        key = keys[place]
        if not place or (key ^ keys[place - 1]) >> shift:
            first_row = rows
            inside = len(carried) <= place < len(keys) - 1
            if inside and not key & 1 and (key ^ keys[place + 1]) >> shift:
                lone += 1
                continue
        count = lay_out(grid, work, (key & (1 << shift) - 1) >> 1)
        table = tables[rows - first_row]
        found[rows, 0], found[rows, 1] = key, 0
        found[rows, 2] = layouts = _least_image(grid, work.table, table)
        if place < len(carried):
            layouts = carried[place, 1]
        elif layouts < len(grid.unturned_ports):  # only then can the layout be symmetric
            layouts = _layout_images(grid, work.atoms[:count], work.marks)
        # Rows of earlier hashes count as empty slots, so the slots never need clearing.
        slot = _slot(table, len(slots))
        while slots[slot] >= first_row and not _same(tables[slots[slot] - first_row], table):
            slot = (slot + 1) % len(slots)
        if slots[slot] < first_row:
            slots[slot] = rows
            rows += 1
        found[slots[slot], 1] += layouts
    return rows, lone


@kernel(allocates=False)
def trace_layouts(grid: Grid, lanes: Array, layouts: Array, ports: Array, outcomes: Array) -> None:
    """Fire some ports at each layout. A layout's spare places hold the number of cells."""
    for row in range(len(layouts)):
        for undoing in range(2):
            for cell in layouts[row]:
                if cell < len(grid.spots):
                    _toggle(grid, lanes, cell)
            for column in range(0 if undoing else len(ports)):
                outcomes[row, column] = _trace(grid, lanes, ports[column])[0]


@kernel(allocates=False)
def list_tables(
    grid: Grid, work: Scratch, stems: Array, wanted: Array, layouts: Array, tables: Array
) -> int:
    """List the layouts that add a last atom to a stem and fit `wanted`. Returns how many.

    `wanted` has an outcome for each fired port, and -1 for the others.
    """
    lanes, table, watchers, watcher_counts = (
        work.lanes,
        work.table,
        work.watchers,
        work.watcher_counts,
    )
    made, depth = 0, stems.shape[1]
    for stem in stems:
        for cell in stem:
            _toggle(grid, lanes, cell)
        watcher_counts[:] = 0
        # A ray that is wrong without the last atom must see that atom.
        possible = ~u64(0)
        for port in range(len(table)):
            table[port], seen = _trace(grid, lanes, port)
            if wanted[port] >= 0 and wanted[port] != table[port]:
                possible &= seen
            while seen:
                bit = trailing_zeros(seen)
                watchers[bit, watcher_counts[bit]] = port
                watcher_counts[bit] += 1
                seen &= seen - u64(1)
        for cell in range(stem[-1] + 1 if depth else 0, len(grid.spots)):
            if not possible >> u64(cell & 63) & u64(1):
                continue
            for port in range(len(table)):
                tables[made, port] = table[port]
            _toggle(grid, lanes, cell)
            fits = True
            for watcher in range(watcher_counts[cell & 63]):
                port = watchers[cell & 63, watcher]
                tables[made, port] = outcome = _trace(grid, lanes, port)[0]
                fits &= wanted[port] < 0 or wanted[port] == np.int64(outcome)
            _toggle(grid, lanes, cell)
            for place in range(depth):
                layouts[made, place] = stem[place]
            layouts[made, depth] = cell
            made += fits
        for cell in stem:
            _toggle(grid, lanes, cell)
    return made
