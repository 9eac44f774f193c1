"""A player's marks, as typed after `--next`."""

import re
from contextlib import suppress
from itertools import product

from boxsolve.blackbox.formats.json_form import read_answer
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import grid_cells
from boxsolve.reading.decoding import plain

_PLACE = "the marks"
_CELL = r"r(\d{1,6})c(\d{1,6})"
_TOKEN = re.compile(
    rf"(?P<word>atoms?|empty)\b ?[:=]?|(?P<sign>[-x!+o]?){_CELL}(?:-{_CELL})?(?![^\s,;])"
    r"|(?P<stray>[^\s,;]+)",
    re.ASCII,
)


def read_progress(box: Box, text: str) -> dict[Cell, bool]:
    """Each cell marked, in the order typed, with whether it is marked as an atom.

    >>> box = Box.from_atoms(5, 5, [])
    >>> read_progress(box, "r1c1 xr2c2-r2c3"), read_progress(box, "empty: r2c2 atoms: r1c1")
    ({(1, 1): True, (2, 2): False, (2, 3): False}, {(2, 2): False, (1, 1): True})
    """
    # Atoms alone may be written in any way that `check` takes, such as "1,1 2,4".
    if not re.search(r"[-x×!+]|empty", plain(text).lower()):
        with suppress(InvalidInput):
            return dict.fromkeys(
                grid_cells(read_answer(box, text), _PLACE, box.rows, box.cols), True
            )
    marks: dict[Cell, bool] = {}
    unsigned_is_atom = True
    for token in _TOKEN.finditer(plain(text).lower().replace("×", "x")):
        if token["stray"]:
            advice = "write r2c4 for an atom, xr2c4 for an empty cell, and xr1c1-r1c8 for several"
            raise InvalidInput(f"{quoted(token['stray'])} is not a mark; {advice}", _PLACE)
        if token["word"]:
            unsigned_is_atom = token["word"] != "empty"
            continue
        is_atom = token["sign"] in "+o" if token["sign"] else unsigned_is_atom
        corners = {(int(row), int(col)) for row, col in re.findall(_CELL, token[0])}
        rows, cols = zip(*grid_cells(sorted(corners), _PLACE, box.rows, box.cols), strict=True)
        for cell in product(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1)):
            if marks.setdefault(cell, is_atom) != is_atom:
                raise InvalidInput(f"{cell_name(cell)} is marked both atom and empty", _PLACE)
    return marks
