"""Checks on the values that a puzzle is made from. Each returns the value in its stored form."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any
from unicodedata import normalize

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput, quoted

# A spreadsheet saves TRUE and FALSE in its own language.
TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1"), True),
    **dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0"), False),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), False),
}
_SIMPLE = frozenset({str, int, bool, type(None)})


def whole_number(value: object, what: str, least: int = 0, most: int = 10**9) -> int:
    """An integer from `least` to `most`. True and False are not numbers."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise InvalidInput(f"{what} must be a whole number, not {quoted(value)}")
        value = int(value)
    if value < least:
        raise InvalidInput(f"{what} must be at least {least}, not {quoted(value)}")
    if value > most:
        raise InvalidInput(f"{what} is {quoted(value)}, past the limit of {most}")
    return value


def listed(values: object, what: str) -> tuple[Any, ...]:
    """The items of a list. A string or a mapping would iterate too, into nonsense."""
    if type(values) is list or type(values) is tuple:
        return tuple(values)
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InvalidInput(f"{what} must be a list, not {quoted(values)}")
    return tuple(values)


def grid_cells(values: object, what: str, rows: int, cols: int) -> tuple[Cell, ...]:
    """Distinct cells of the grid, in the order given."""
    cells = []
    for value in values if type(values) is list else listed(values, what):
        if (type(value) is list or type(value) is tuple) and len(value) == 2:
            row, col = value
            if type(row) is int and type(col) is int and 0 < row <= rows and 0 < col <= cols:
                cells.append((row, col))
                continue
        cells.append(_unusual_cell(value, what, rows, cols))
    if len(set(cells)) < len(cells):
        repeated = Counter(cells).most_common(1)[0][0]
        raise InvalidInput(f"{cell_name(repeated)} is listed more than once", what)
    return tuple(cells)


def _unusual_cell(value: object, what: str, rows: int, cols: int) -> Cell:
    """The slow path of `grid_cells`: accept numpy's integers, or say what is wrong."""
    pair = tuple(value) if isinstance(value, Iterable) and not isinstance(value, bytes) else ()
    if len(pair) != 2 or any(isinstance(n, bool) or not isinstance(n, Integral) for n in pair):
        raise InvalidInput(f"a cell is [row, column], not {quoted(value)}", what)
    row, col = map(int, pair)
    if not (0 < row <= rows and 0 < col <= cols):
        raise InvalidInput(
            f"{quoted([row, col])} is outside the {rows}x{cols} grid, whose cells count from 1",
            what,
        )
    return row, col


def puzzle_name(value: object) -> str | None:
    """A name is any text that can be written out again."""
    if value is None:
        return None
    if not isinstance(value, str):
        raise InvalidInput(f"name must be text, not {quoted(value)}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InvalidInput(f"name holds half of a Unicode character: {quoted(value)}") from None
    return value


def extra_fields(extra: object) -> dict[str, Any]:
    """A copy of the owner's own fields, such as `author`, that JSON can hold."""
    if not isinstance(extra, dict | Mapping) or not all(isinstance(name, str) for name in extra):
        raise InvalidInput(f"extra must map names to values, not {quoted(extra)}")
    if _SIMPLE.issuperset(map(type, extra.values())):
        return dict(extra)
    try:
        # A data frame writes NaN for a missing value, which no browser would parse.
        return dict(json.loads(json.dumps(dict(extra)), parse_constant=lambda _: None))
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"extra holds something that JSON cannot: {error}") from None


def as_truth(value: object, what: str) -> bool:
    """True or false, from those words or from yes or no, on or off, 1 or 0."""
    readable = isinstance(value, str) or value in (0, 1)
    word = normalize("NFKC", str(value)).strip().lower() if readable else ""
    if word not in TRUTHS:
        raise InvalidInput(f"{what} must be true or false (yes or no), not {quoted(value)}")
    return TRUTHS[word]
