"""Telling a grid from the prose round it, and finding where a grid of blank cells ends."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.terminal import counted
from boxsolve.core.tokens import Line, Sheet

EMPTY_MARKS = frozenset(".-_")

IsCell = Callable[[str], object]
"""Whether a token can stand in a game's grid."""

_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_\x00-\x7f]")
_MOST_MEANINGFUL_DASHES = 8  # so few may be particles
_SETTLE_SIZE = "put . in every empty cell, or add a line such as `size: 5x5`"


def take_grid(sheet: Sheet, is_cell: IsCell) -> list[Line]:
    """Remove the grid's lines from a sheet, with any blank rows that touch it.

    Whatever may be a row counts as one, so that a damaged row is refused and never dropped.
    """
    lines = sheet.lines
    sure = [line for line in lines if line.filled and all(map(is_cell, line.filled))]
    width = Counter(len(line.cells) for line in sure).most_common(1)[0][0] if sure else 0
    height = sum(len(line.cells) == width or line.delimited for line in sure)
    dashed = any("-" in line.cells for line in sure)
    places = [at for at, line in enumerate(lines) if _may_be_row(line, is_cell, width, dashed)]
    if not places:
        return []
    first, last = places[0], places[-1]
    grid = [line for line in lines[first : last + 1] if not _is_rule(line, width, dashed)]
    for line in grid:
        if line.filled and not _may_be_row(line, is_cell, width, dashed):
            raise line.fault(
                f"{quoted(line.words)} stands between rows of the grid; a file of several "
                "puzzles starts each one with a `game:` line"
            )
    while first and not lines[first - 1].filled:
        first -= 1
        grid.insert(0, lines[first])
    while last + 1 < len(lines) and not lines[last + 1].filled:
        last += 1
        grid.append(lines[last])
    for line in lines[max(first - 1, 0) : first] + lines[last + 1 : last + 2]:
        touches = line.number in (grid[0].number - 1, grid[-1].number + 1)
        squares = line.delimited and len(line.cells) == width == len(grid) + 1 > height
        if touches and squares and sheet.stated_rows is None and ":" not in line.words:
            raise line.fault(
                f"{quoted(line.words)} may be a note or a damaged row of the grid; "
                "mend it, remove it, or add a line such as `size: 4x5`"
            )
    sheet.lines = lines[:first] + lines[last + 1 :]
    return _tabs_as_spaces(grid)


def _tabs_as_spaces(grid: list[Line]) -> list[Line]:
    """Where empty cells are marked throughout, tabs only line them up, however many there are."""
    cells = Counter(cell for line in grid for cell in line.cells)
    dashes = cells["-"] if cells["-"] > _MOST_MEANINGFUL_DASHES else 0
    if cells["."] + cells["_"] + dashes <= len(grid):
        return grid
    return [
        line._replace(cells=line.filled, delimited=False) if "\t" in line.raw else line
        for line in grid
    ]


def _is_rule(line: Line, width: int, dashed: bool) -> bool:
    """An underline, unless it could be a row of empty cells typed without spaces."""
    ruled = re.fullmatch(r"-{2,}|_{3,}", line.words)
    return bool(ruled) and not (dashed and len(line.words) == width)


def _may_be_row(line: Line, is_cell: IsCell, width: int, dashed: bool) -> bool:
    filled = line.filled
    if not filled or _is_rule(line, width, dashed):
        return False
    good = sum(bool(is_cell(token)) for token in filled)
    if good == len(filled) or filled.count(".") > 1 or filled.count("-") > 2:
        return True
    # A row that lost its spaces has marks for its empty cells, and is no word, link or date.
    marks = filled[0].count(".") > 1 or filled[0].count("-") > 2
    if len(filled) == 1 and marks and not re.search(r"\w{4}|^\d+\.\d+\.\d+$", filled[0]):
        return True
    if not _WORD.search(line.words):
        return good > 0 or line.delimited or len(line.cells) == width > 1
    if re.match(r"[^:=]++[:=]", line.words):
        return False
    if line.delimited and len(line.cells) == width:
        return good > 1 or not line.cells[0] or bool(is_cell(line.cells[0]))
    return good >= max(width - 1, 2) and (2 * good > len(filled) or all(map(is_cell, filled[:2])))


def rectangle(sheet: Sheet, grid: list[Line]) -> list[Line]:
    """A grid that has no frame, in rows of one length. An empty cell may be blank."""
    rows = [line for line in grid if line.filled]
    used = sorted({place for line in rows for place, cell in enumerate(line.cells) if cell})
    packed = [
        line._replace(cells=tuple(line.cells[at] for at in used if at < len(line.cells)))
        for line in rows
    ]
    # Whoever marks every empty cell means nothing by a blank: it is a margin or a spacer.
    marked = [line for line in rows if not EMPTY_MARKS.isdisjoint(line.cells)]
    solid = all(line.trimmed == line.filled for line in packed)
    even = len({len(line.filled) for line in rows}) == 1
    if not all(line.delimited for line in rows) or (
        solid and marked and (even or all(line.cells == line.filled for line in rows))
    ):
        return _of_one_length([line._replace(cells=line.filled) for line in rows])
    return _with_blank_cells(sheet, [line for line in grid if line.delimited], used)


def _of_one_length(rows: list[Line]) -> list[Line]:
    lengths = Counter(len(line.cells) for line in rows)
    width = max(lengths, key=lambda length: (lengths[length], length))
    for line in rows:
        if len(line.cells) != width:
            raise line.fault(
                f"{quoted(line.words)} has {counted(len(line.cells), 'cell')} "
                f"where other rows have {width}; "
                "if it is a note, start it with `note:`"
            )
    return rows


def _with_blank_cells(sheet: Sheet, grid: list[Line], used: Sequence[int]) -> list[Line]:
    """Blank rows and columns at the edge may be floor or margin, and that changes the puzzle."""
    # Whatever fills out every row with commas would have filled out an empty one too. Editors strip
    # tabs, though.
    padded = len({len(line.cells) for line in grid}) == 1 and "\t" not in grid[0].raw
    if (gap := uneven_gap(grid)) and sheet.stated_rows is None:
        if not (padded and len(grid) == len(grid[0].cells)):
            raise gap.fault(
                f"the blank line above may be an empty row or nothing; remove it, {_SETTLE_SIZE}"
            )
        sheet.warn(f"the blank line above line {gap.number} was not taken for a row")
    rows = [at for at, line in enumerate(grid) if line.filled]
    height, width = len(grid), max(len(line.cells) for line in grid)
    least = rows[-1] + 1 - rows[0], used[-1] + 1 - used[0]
    stated = sheet.stated_rows, sheet.stated_cols
    if least != (height, width) and stated == (None, None):
        # A sheet with a title or settings may well have a blank row that only parts them off.
        parted = (rows[0] and grid[0].number > sheet.first_line) or (
            rows[-1] + 1 < height and grid[-1].number < sheet.last_line
        )
        could_be_square = max(least) <= min(height, width)
        if height != width and (could_be_square or parted):
            raise InvalidInput(
                f"the grid is {height}x{width} with its blank outer rows and columns, and "
                f"{least[0]}x{least[1]} without; {_SETTLE_SIZE}"
            )
        sheet.warn(f"blank outer rows and columns count, so the grid is {height}x{width}")
    down = _span(rows[0], least[0], height, stated[0], "rows")
    across = _span(used[0], least[1], width, stated[1], "columns")
    short = [line for line in grid[down] if len(line.cells) < across.stop]
    if short and stated[1] is None:
        sheet.warn(f"line {short[0].number} is short, and was filled out with empty cells")
    return [line._replace(cells=(line.cells + ("",) * width)[across]) for line in grid[down]]


def _span(start: int, filled: int, whole: int, stated: int | None, what: str) -> slice:
    """Which rows or columns make up the stated number."""
    if stated is None or not filled <= stated <= whole:
        return slice(0, whole)  # a wrong size is refused once the grid is read
    first, last = max(0, start + filled - stated), min(start, whole - stated)
    if first != last:
        raise InvalidInput(
            f"there are blank {what} on both sides of the grid, so the size does not say which "
            "belong to it; remove those that do not"
        )
    return slice(first, first + stated)


def uneven_gap(grid: Sequence[Line]) -> Line | None:
    """The first row below a blank line, unless the whole grid is spaced out alike."""
    steps = [(after.number - before.number, after) for before, after in pairwise(grid)]
    least = min((step for step, _ in steps), default=1)
    return next((line for step, line in steps if step > least), None)
