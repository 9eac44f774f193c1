"""From a grid's lines to its cells, where blanks, bullets and labels leave its edges in doubt."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.terminal import counted
from boxsolve.reading.grammar import SEVERAL, Sheet
from boxsolve.reading.lines import Line

EMPTY_MARKS = frozenset(".-_")

Table = list[list[str]]

_RULED_CELL = re.compile(r"(?<=\|)[^|]+(?=\|)")


def is_index(cells: Sequence[str]) -> bool:
    """Whether the marks count up from 0, 1 or a, as the labels of rows and columns do."""
    labels = [cell.lower() for cell in cells if cell not in ("", ".")]
    places = range(len(labels))
    return len(labels) > 1 and labels in (
        [str(place) for place in places],
        [str(place + 1) for place in places],
        [chr(ord("a") + place) for place in places],
    )


def by_position(lines: list[Line]) -> Table:
    """The lines' marks in columns, or no rows if they do not line up. A ruled blank becomes "."

    >>> from boxsolve.reading.lines import tokenise
    >>> by_position(tokenise("  910\\nH - - -"))
    [['', '9', '10', ''], ['H', '-', '-', '-']]
    """
    texts = [line.drawn for line in lines]
    ruled = all(len(cell.split()) < 2 for text in texts for cell in _RULED_CELL.findall(text))
    floor = sorted({mark.end() for text in texts for mark in re.finditer("[-._]", text)})
    spans: list[list[tuple[int, int]]] = []
    for text in texts:
        spans.append([])
        for mark in re.finditer(rf"{_RULED_CELL.pattern}|" * ruled + r"[0-9]+|[^\s|]", text):
            # Numbers that touch are right-aligned, so each ends over a mark of the floor.
            ends = floor[bisect(floor, mark.start()) : bisect(floor, mark.end())]
            spans[-1] += pairwise([mark.start(), *ends[:-1], mark.end()])
    starts, reach = [], 0
    for start, end in sorted(span for row in spans for span in row):
        if start >= reach:
            starts.append(start)
        reach = max(reach, end)
    table = [[""] * len(starts) for _ in texts]
    for text, row, cells in zip(texts, spans, table, strict=True):
        for start, end in row:
            if cells[column := bisect(starts, start) - 1]:
                return []
            cells[column] = text[start:end].strip() or "."
    return table


def tidied(sheet: Sheet, grid: list[Line], bullets: str = "-+•·") -> list[Line]:
    """The grid without a list's bullets or tabs that only line it up. Two abreast are refused."""
    rows = [line for line in grid if line.filled]
    if len(rows) > 120 or any(len(line.trimmed) > 120 for line in rows):
        raise rows[0].fault("the grid is far past the limits on its size")
    for gap, least in ((r"[|;]", 1), (r" {3,}", 2)):
        texts = [line._replace(raw=line.raw.replace("\t", "|").replace("\\", "")) for line in rows]
        runs = [[run.split() for run in re.split(gap, t.drawn) if run.strip()] for t in texts]
        even = len(rows) >= least and len(set(map(len, runs))) == 1 < len(runs[0])
        if even and not sheet.cols and all(len(run) > 1 for row in runs for run in row):
            raise rows[0].fault(
                f"several grids seem to stand side by side; {SEVERAL}, "
                "or if they are one, add a line such as `size: 3x6`"
            )
    typed = [line.raw.replace(">", " ").split() for line in rows]
    sign = typed[0][0] if rows else " "
    opens = sign in set(bullets) and all(row[0] == sign and row[1:] for row in typed)
    if opens and sheet.cols not in (len(rows[0].cells), len(rows[len(rows) // 2].cells)):
        floored = any(cell in EMPTY_MARKS for line in rows for cell in line.cells[1:])
        if all(sign not in row[1:] for row in typed) and (floored or sign == "+"):
            sheet.warn(f"the {sign} that opens each row was taken for a list's bullet")
            return [e._replace(cells=e.cells[1:], raw=e.raw.replace(sign, " ", 1)) for e in rows]
        if all(len(line.cells) == len(rows) + 1 for line in rows):
            sheet.warn(f"the {sign} that opens each row was taken for a cell, and not for a bullet")
    cells = Counter(cell for line in rows for cell in line.cells)
    if cells["."] + cells["_"] + cells["-"] * (cells["-"] > 8) <= len(grid):  # 8 may be particles
        return grid
    return [e._replace(cells=e.filled, delimited=False) if "\t" in e.raw else e for e in grid]


def rectangle(sheet: Sheet, grid: list[Line]) -> list[Line]:
    """A grid that has no ring round it, in rows of one length. An empty cell may be blank."""
    rows = [line for line in grid if line.filled]
    used = sorted({place for line in rows for place, cell in enumerate(line.cells) if cell})
    # Whoever marks every empty cell means nothing by a blank: it is a margin or a spacer. One
    # mark shows no such habit, since it may only pin a corner.
    marks = sum(cell in EMPTY_MARKS for line in rows for cell in line.cells)
    full = all(len(line.filled) == len(used) for line in rows)
    unbroken = all(line.cells == line.filled for line in grid)
    indented = len({len(e.filled) for e in rows}) == 1 and all(e.trimmed == e.filled for e in rows)
    marked = (unbroken and marks) or (full and marks > 1) or (indented and marks > len(rows))
    if marked or not all(line.delimited for line in rows):
        rows = _of_one_length([line._replace(cells=line.filled) for line in rows])
    else:
        rows = _with_blank_cells(sheet, grid, used)
    columns = list(zip(*(line.cells for line in rows), strict=True))
    for edge in () if sheet.rows else (rows[0].cells, rows[-1].cells, columns[0], columns[-1]):
        labels = edge[1:] if edge[0] in ("", ".") else edge
        if len(labels) > 2 and EMPTY_MARKS.isdisjoint(labels) and all(labels) and is_index(labels):
            raise rows[0].fault(
                f"{quoted(' '.join(labels))} along the edge could be labels or part of the puzzle; "
                f"remove labels, or else add the line `size: {len(rows)}x{len(columns)}`"
            )
    return rows


def uneven_gap(rows: list[Line]) -> Line | None:
    """The first row that stands further from the one above it than other rows do."""
    least = min((line.gap for line in rows[1:]), default=0)
    return next((line for line in rows[1:] if line.gap > least), None)


def _of_one_length(rows: list[Line]) -> list[Line]:
    lengths = Counter(len(line.cells) for line in rows)
    width = max(lengths, key=lambda length: (lengths[length], length))
    for line in rows:
        if len(line.cells) != width:
            raise line.fault(
                f"{line.quoted} has {counted(len(line.cells), 'cell')} where other rows "
                f"have {width}; if it is a note, start it with `note:`"
            )
    return rows


def _with_blank_cells(sheet: Sheet, grid: list[Line], used: Sequence[int]) -> list[Line]:
    """Blank rows and columns at the edge may be floor or margin, and that changes the puzzle."""
    # A stray tab above or below the grid is too short to be one of its rows.
    least = min(used[-1] + 1, *(len(line.cells) for line in grid if line.filled))
    grid = [line for line in grid if line.filled or 2 * len(line.cells) > least]
    for line in () if sheet.rows else sheet.lines:
        if line.number in (grid[0].number - 1, grid[-1].number + 1) and line.raw[0] in ",;\t":
            raise line.fault(
                f"{line.quoted} may be a note or a damaged row of the grid; "
                "mend it, remove it, or add a line such as `size: 4x5`"
            )
    if (gap := uneven_gap(grid)) and not sheet.rows:
        # Whatever fills out every row with commas would have filled out an empty one too.
        if len({len(line.cells) for line in grid}) > 1 or "\t" in grid[0].raw:
            raise gap.fault("the blank line above may be an empty row; remove it, or put . in it")
        sheet.warn(f"the blank line above line {gap.number} was not taken for a row")
    rows = [at for at, line in enumerate(grid) if line.filled]
    height, width = len(grid), max(len(line.cells) for line in grid)
    inner = rows[-1] + 1 - rows[0], used[-1] + 1 - used[0]
    if inner != (height, width) and not (sheet.rows or sheet.cols):
        # A sheet with a title or settings may well have a blank row that only parts them off.
        parted = (rows[0] and grid[0].number > sheet.whole[0].number) or (
            rows[-1] + 1 < height and grid[-1].number < sheet.whole[-1].number
        )
        square = height == width and (inner[0] != inner[1] or grid[-1].cells[-1] == ".")
        if not square and (parted or max(inner) <= min(height, width)):
            raise InvalidInput(
                f"the grid is {height}x{width} with its blank outer rows and columns, and "
                f"{inner[0]}x{inner[1]} without, which is another puzzle; put . in every empty "
                f"cell, or add a line such as `size: {inner[0]}x{inner[1]}`"
            )
        sheet.warn(f"blank outer rows and columns count, so the grid is {height}x{width}")
    down = _span(rows[0], inner[0], height, sheet.rows, "rows")
    across = _span(used[0], inner[1], width, sheet.cols, "columns")
    if not sheet.cols and (short := [e for e in grid[down] if len(e.cells) < across.stop]):
        sheet.warn(f"line {short[0].number} is short, and was filled out with empty cells")
    return [line._replace(cells=(line.cells + ("",) * width)[across]) for line in grid[down]]


def _span(start: int, filled: int, whole: int, stated: int | None, what: str) -> slice:
    """Which rows or columns make up the stated number."""
    if stated is None or not filled <= stated <= whole:
        return slice(0, whole)  # a wrong size is refused once the grid is read
    first, last = max(0, start + filled - stated), min(start, whole - stated)
    if first != last:
        raise InvalidInput(
            f"which blank {what} belong to the grid is unclear; put . in its corners"
        )
    return slice(first, first + stated)
