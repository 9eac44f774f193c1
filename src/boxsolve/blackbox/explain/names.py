"""Cells and ports as they read in a sentence."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from boxsolve.blackbox.ports import SIDES, Port
from boxsolve.core.cells import Cell, cell_name

_SHORTEST_RUN = 3


def joined(items: Sequence[str], word: str = "and") -> str:
    """Items with commas between them, and `word` before the last.

    >>> joined(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def cell_list(cells: Iterable[Cell], word: str = "and") -> str:
    """Cells, with each run or block of them named by its corners.

    >>> cell_list([(1, 2), (1, 3), (1, 4), (5, 5), (7, 1), (7, 2), (8, 1), (8, 2)])
    'r1c2-r1c4, r5c5 and r7c1-r8c2'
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
    return joined(parts, word)


def port_list(ports: Iterable[Port], word: str = "and") -> str:
    """Ports, with each run of them named by its ends.

    >>> port_list([Port("left", 3), Port("top", 8), Port("left", 1), Port("left", 2)], "or")
    'top 8 or left 1-3'
    """
    ordered = sorted(ports, key=lambda port: (SIDES.index(port.side), port.number))
    parts: list[str] = []
    for _, items in groupby(
        enumerate(ordered), lambda item: (item[1].side, item[1].number - item[0])
    ):
        run = [port for _, port in items]
        parts += [f"{run[0]}-{run[-1].number}"] if len(run) >= _SHORTEST_RUN else map(str, run)
    return joined(parts, word)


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


def sentence(text: str) -> str:
    """Text with a capital and a full stop. A cell keeps its small r."""
    return f"{text if text[1].isdigit() else text[0].upper() + text[1:]}."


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
