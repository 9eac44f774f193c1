"""Cells, grid sizes and the symmetries of a grid."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, quoted

Cell = tuple[int, int]
"""(row, column), counted from 1 at the top left."""


def all_cells(rows: int, cols: int) -> list[Cell]:
    """Every cell of a grid, in reading order."""
    return list(product(range(1, rows + 1), range(1, cols + 1)))


def cell_name(cell: Cell) -> str:
    """A cell as players write it.

    >>> cell_name((2, 4))
    'r2c4'
    """
    return f"r{cell[0]}c{cell[1]}"


def cell_names(cells: Iterable[Cell]) -> str:
    """Cells in the form that `--answer` takes."""
    return " ".join(map(cell_name, cells))


def parse_size(text: str) -> tuple[int, int]:
    """The rows and columns of a size. One number is a square.

    >>> parse_size("12x20"), parse_size("8")
    ((12, 20), (8, 8))
    """
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[xX×]\s*(\d{1,6})\s*)?", text)
    if not match or int(match[1]) < 1 or int(match[2] or 1) < 1:
        raise InvalidInput(f"a size is rows x columns, such as 8x8, not {quoted(text)}")
    return int(match[1]), int(match[2] or match[1])


class Symmetry(NamedTuple):
    """A way to turn a grid over: the flips come first, and then the transposition."""

    transpose: bool = False
    flip_rows: bool = False
    flip_cols: bool = False

    def shape(self, rows: int, cols: int) -> tuple[int, int]:
        """The rows and columns of the turned grid."""
        return (cols, rows) if self.transpose else (rows, cols)

    def cell(self, cell: Cell, rows: int, cols: int) -> Cell:
        """Where a cell of a rows × cols grid goes. Cells just outside the grid go with it."""
        row = rows + 1 - cell[0] if self.flip_rows else cell[0]
        col = cols + 1 - cell[1] if self.flip_cols else cell[1]
        return (col, row) if self.transpose else (row, col)


SYMMETRIES = tuple(Symmetry(*flags) for flags in product((False, True), repeat=3))
"""The eight symmetries of the square, the identity first."""

MIRRORS = tuple(symmetry for symmetry in SYMMETRIES if not symmetry.transpose)
"""The four that keep rows as rows."""
