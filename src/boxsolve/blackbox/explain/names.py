"""Cells and ports as they read in a sentence."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Literal

from boxsolve.blackbox.ports import SIDES, Port
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.explaining import joined
from boxsolve.core.terminal import counted

_SHORTEST_RUN = 3


def cell_list(cells: Iterable[Cell], which: Literal["all", "any", "one"] = "all") -> str:
    """Cells, with each run or block named by its corners, and then `which` of them is meant.

    >>> cell_list([(1, 2), (1, 3), (1, 4), (5, 5), (7, 1), (7, 2), (8, 1), (8, 2)])
    'all of r1c2-r1c4, r7c1-r8c2 and r5c5'
    >>> cell_list([(1, 2), (1, 3), (1, 4)], "any"), cell_list([(1, 2), (5, 5)], "any")
    ('any of r1c2-r1c4', 'r1c2 or r5c5')
    """
    left = set(cells)
    parts = []
    for first in sorted(left):
        if first in left:
            block = _largest_block(first, left)
            if len(block) < _SHORTEST_RUN:
                block = [first]
            parts.append("-".join(map(cell_name, dict.fromkeys((first, block[-1])))))
            left.difference_update(block)
    return _quantified(parts, which)


def port_name(port: Port) -> str:
    """A port by its side and its line, since a bare number on the ring is a detour's.

    >>> port_name(Port("bottom", 5)), port_name(Port("left", 2))
    ('bottom c5', 'left r2')
    """
    return f"{port.side} {_line(port)}"


def port_list(ports: Iterable[Port], which: Literal["all", "one"] = "all") -> str:
    """Ports, with each run of them named by its ends.

    >>> port_list([Port("left", 3), Port("top", 8), Port("left", 1), Port("left", 2)], "one")
    'one of left r1-r3 or top c8'
    """
    ordered = sorted(ports, key=lambda port: (SIDES.index(port.side), port.number))
    parts: list[str] = []
    for _, items in groupby(
        enumerate(ordered), lambda item: (item[1].side, item[1].number - item[0])
    ):
        run = [port for _, port in items]
        short = len(run) < _SHORTEST_RUN
        parts += map(port_name, run) if short else [f"{port_name(run[0])}-{_line(run[-1])}"]
    return _quantified(parts, which)


def are_empty(cells: Collection[Cell]) -> str:
    """Such as "r1c1 is empty"."""
    return f"{cell_list(cells)} {'is' if len(cells) == 1 else 'are'} empty"


def hold_atoms(cells: Collection[Cell]) -> str:
    """Such as "r1c1 holds an atom"."""
    return f"{cell_list(cells)} {'holds an atom' if len(cells) == 1 else 'hold atoms'}"


def atoms_at(cells: Collection[Cell]) -> str:
    """Such as "atoms at r1c1 and r2c4"."""
    if not cells:
        return "no new atom"
    return f"{'an atom' if len(cells) == 1 else 'atoms'} at {cell_list(cells)}"


def left_open(cells: Collection[Cell]) -> str:
    """What an ambiguous table cannot settle."""
    return f"The table leaves {counted(len(cells), 'cell')} open: {cell_list(cells)}."


def _line(port: Port) -> str:
    return f"{'c' if port.side in ('top', 'bottom') else 'r'}{port.number}"


def _quantified(parts: list[str], which: str) -> str:
    parts = sorted(parts, key=lambda part: "-" not in part)
    lead = f"{which} of " if parts and "-" in parts[0] else ""
    return lead + joined(parts, "and" if which == "all" else "or")


def _largest_block(corner: Cell, cells: set[Cell]) -> list[Cell]:
    """The largest rectangle of `cells` that has this top left corner."""
    top, left = corner
    height, width, rows, widest = 1, 1, 0, len(cells)
    while (top + rows, left) in cells:
        cols = 1
        while cols < widest and (top + rows, left + cols) in cells:
            cols += 1
        rows, widest = rows + 1, cols
        if rows * cols > height * width:
            height, width = rows, cols
    return [(top + row, left + col) for row in range(height) for col in range(width)]
