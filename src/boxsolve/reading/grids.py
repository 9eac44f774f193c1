"""Telling a grid from the prose round it, and finding where a grid of blank cells ends."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.terminal import counted
from boxsolve.reading.decoding import plain
from boxsolve.reading.settings import PuzzleLines
from boxsolve.reading.tokens import FORMULA_ERROR, REMARK, IsCell, Line

EMPTY_MARKS = frozenset(".-_")

_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_\x00-\x7f]")
_PROSE = re.compile(r"(?i:note:)|#+ [A-Z][a-z]{2}[^#.]*$")  # a note, or a Markdown heading
_MOST_MEANINGFUL_DASHES = 8  # so few may be particles


class _Style:
    """How a grid is drawn, as shown by the lines that can be nothing but its rows."""

    def __init__(self, lines: list[Line], is_cell: IsCell) -> None:
        sure = [line for line in lines if line.filled and all(map(is_cell, line.filled))]
        self.is_cell = is_cell
        self.width = Counter(len(line.cells) for line in sure).most_common(1)[0][0] if sure else 0
        self.height = sum(len(line.cells) == self.width or line.delimited for line in sure)
        self.marks = EMPTY_MARKS & {cell for line in sure for cell in line.cells}
        self.dotted = sum(cell in EMPTY_MARKS for line in sure for cell in line.cells) > 1
        tabled = [line.cells for line in sure if line.delimited]
        self.columns = max((at for row in tabled for at, c in enumerate(row, 1) if c), default=0)
        self.unspaced = any(
            len(line.raw.strip("> ").split()) == 1 < len(line.cells) and not line.delimited
            for line in sure
        )

    def is_rule(self, line: Line) -> bool:
        """An underline, unless it could be a row of empty cells typed without spaces."""
        ruled = re.fullmatch(r"-{2,}|_{3,}", line.words)
        return bool(ruled) and not (line.words[0] in self.marks and len(line.words) == self.width)

    def before_remark(self, line: Line) -> list[str]:
        """A spreadsheet row's cells, blank ones too, if words stand to the right of the grid."""
        fields = [field.strip(" \"'") for field in re.split(r"[\t;,|]", plain(line.raw))]
        cells = list(takewhile(lambda field: not field or self.is_cell(field), fields))
        return cells if 1 < self.columns <= len(cells) < len(fields) else []

    def may_be_row(self, line: Line) -> bool:
        """Whether a line is a row, whole or damaged, rather than prose."""
        filled, width, is_cell = line.filled, self.width, self.is_cell
        if any(self.before_remark(line)):
            return True
        if not filled or _PROSE.match(line.words) or self.is_rule(line):
            return False
        good = sum(bool(is_cell(token)) for token in filled)
        if good == len(filled) or _has_floor(filled) or any(map(FORMULA_ERROR.search, filled)):
            return True
        if len(filled) == 1 and self._may_be_unspaced_row(filled[0]):
            return True
        if not _WORD.search(line.words):
            return good > 0 or line.delimited or len(line.cells) == width > 1
        if re.match(r"[^:=]++[:=]", line.words):
            return False
        # Words for cells, as in "wall wall . ring", give themselves away by a dot or by repeating.
        repeats = len(filled) == width >= 2 * len(set(filled))
        if len(line.cells) == width and ("." in filled or repeats):
            return True
        if line.delimited and len(line.cells) == width:
            return good > 1 or not line.cells[0] or bool(is_cell(line.cells[0]))
        mostly = 2 * good > len(filled) or all(map(is_cell, filled[:2]))
        return good >= max(width - 1, 2) and mostly

    def _may_be_unspaced_row(self, token: str) -> bool:
        """Such a row has marks for its empty cells, and is no word, link or date."""
        if re.search(r"[:/@]|^\d+([-.])\d+\1\d+$|^[A-Z][a-z]{3,}\.*$", token):
            return False
        if self.unspaced and not self.marks.isdisjoint(token):
            return True
        return _has_floor(token) and not re.search(r"[^\W_]{4}", token)


def _has_floor(signs: Sequence[str]) -> bool:
    """Whether there are more marks for empty cells than punctuation would account for."""
    return signs.count(".") > 1 or signs.count("_") > 1 or signs.count("-") > 2


def take_grid(sheet: PuzzleLines, bullets: str = "-+*•·") -> list[Line]:
    """Remove the grid's lines from a sheet, with any blank rows that touch it.

    Whatever may be a row counts as one, so that a damaged row is refused and never dropped.
    """
    style = _Style(sheet.lines, sheet.is_cell)
    comments = [
        line for line in sheet.lines if line.words[:1] == "#" and not style.may_be_row(line)
    ]
    if sheet.remove(comments):
        sheet.warn(REMARK)
    lines = sheet.lines
    places = [at for at, line in enumerate(lines) if style.may_be_row(line)]
    if not places:
        return []
    first, last = places[0], places[-1]
    grid = [line for line in lines[first : last + 1] if not style.is_rule(line)]
    for line in grid:
        if line.filled and not style.may_be_row(line):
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
        squares = line.delimited and len(line.cells) == style.width == len(grid) + 1 > style.height
        doubtful = squares or (style.before_remark(line) and not style.dotted)
        if touches and doubtful and sheet.stated_rows is None and ":" not in line.words:
            raise line.fault(
                f"{quoted(line.words)} may be a note or a damaged row of the grid; "
                "mend it, remove it, or add a line such as `size: 4x5`"
            )
    sheet.lines = lines[:first] + lines[last + 1 :]
    if sheet.stated_cols is None:
        _require_one_grid(grid)
    return _tabs_as_spaces(_without_bullets(sheet, grid, bullets))


def _require_one_grid(grid: list[Line]) -> None:
    """Refuse rows that a bar or a wide gap parts into the same number of runs of cells."""
    rows = [line for line in grid if line.filled]
    for gap, least in ((r"[|;\t]", 1), (r" {3,}", 2)):
        runs = [
            [run.split() for run in re.split(gap, _gapped(line)) if run.strip()] for line in rows
        ]
        even = len({len(row) for row in runs}) == 1 < len(runs[0])
        if even and len(rows) >= least and all(len(run) > 1 for row in runs for run in row):
            raise rows[0].fault(
                "several grids seem to stand side by side; put each below the last, after a "
                "`game:` line, or if they are one, add a line such as `size: 3x6`"
            )


def _gapped(line: Line) -> str:
    return line._replace(raw=line.raw.replace("\t", "|").replace("\\", "")).drawn


def _without_bullets(sheet: PuzzleLines, grid: list[Line], bullets: str) -> list[Line]:
    """A sign that opens every row and stands nowhere else is a list's bullet, and no column."""
    rows = [line for line in grid if line.filled]
    typed = [line.raw.replace(">", " ").split() for line in rows]
    sign = typed[0][0]
    if sign not in set(bullets) or any(row[0] != sign or len(row) < 2 for row in typed):
        return grid
    if sheet.stated_cols in (len(rows[0].cells), len(rows[len(rows) // 2].cells)):
        return grid
    floored = any(cell in EMPTY_MARKS for line in rows for cell in line.cells[1:])
    if all(sign not in row[1:] for row in typed) and (floored or sign in "+*"):
        sheet.warn(f"the {sign} that opens each row was taken for a list's bullet")
        return [
            line._replace(cells=line.cells[1:], raw=line.raw.replace(sign, " ", 1)) for line in rows
        ]
    if all(len(line.cells) == len(rows) + 1 for line in rows):
        sheet.warn(f"the {sign} that opens each row was taken for a cell, and not for a bullet")
    return grid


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


def rectangle(sheet: PuzzleLines, grid: list[Line]) -> list[Line]:
    """A grid that has no frame, in rows of one length. An empty cell may be blank."""
    rows = [line for line in grid if line.filled]
    _refuse_remarks(rows, sheet.is_cell)
    _refuse_labels(rows)
    used = sorted({place for line in rows for place, cell in enumerate(line.cells) if cell})
    packed = [
        line._replace(cells=tuple(line.cells[at] for at in used if at < len(line.cells)))
        for line in rows
    ]
    # Whoever marks every empty cell means nothing by a blank: it is a margin or a spacer. One
    # mark shows no such habit, since it may only pin a corner.
    marks = sum(cell in EMPTY_MARKS for line in rows for cell in line.cells)
    full = all(len(line.filled) == len(used) for line in rows)
    solid = all(line.trimmed == line.filled for line in packed)
    even = len({len(line.filled) for line in rows}) == 1
    unbroken = all(line.cells == line.filled for line in grid)
    marked = (unbroken and marks) or (full and marks > 1) or (solid and even and marks > len(rows))
    if marked or not all(line.delimited for line in rows):
        return _of_one_length([line._replace(cells=line.filled) for line in rows])
    # A stray tab above or below the grid is too short to be one of its rows.
    outer = [line for line in grid if not rows[0].number <= line.number <= rows[-1].number]
    shortest = min(len(line.cells) for line in rows)
    stray = [line for line in outer if 2 * len(line.cells) <= min(shortest, used[-1] + 1)]
    return _with_blank_cells(
        sheet, [row for row in grid if row.delimited and row not in stray], used
    )


def _refuse_remarks(rows: list[Line], is_cell: IsCell) -> None:
    """Words to the right of a row. They are not skipped, since `a` or `do` may also be a cell."""
    whole = [line for line in rows if all(map(is_cell, line.filled))]
    width = min((len(line.filled) for line in whole), default=2)
    for line in rows:
        cells = len(list(takewhile(is_cell, line.filled)))
        rest = line.filled[cells:]
        remark = " ".join(rest)
        beside = cells >= width or len(rest) > 2
        worded = re.search(r"[^\W\d]{3}", remark) and not FORMULA_ERROR.search(remark)
        if cells and beside and worded and EMPTY_MARKS.isdisjoint(rest):
            raise line.fault(
                f"cannot read {quoted(remark)}, which stands beside the grid; "
                "put a remark on a line of its own, after `note:`"
            )


def _refuse_labels(rows: list[Line]) -> None:
    """Rows that are numbered from 1, under a heading or not, which would pass for particles."""
    firsts = [line.filled[0] for line in rows]
    for labels in (firsts, firsts[1:]):
        counts_up = len(labels) > 1 and labels == [str(n) for n in range(1, len(labels) + 1)]
        if counts_up and any(re.search(r"[+-][12]", line.words) for line in rows):
            raise rows[0].fault("the rows seem to be numbered; remove the labels round the grid")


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


def _with_blank_cells(sheet: PuzzleLines, grid: list[Line], used: Sequence[int]) -> list[Line]:
    """Blank rows and columns at the edge may be floor or margin, and that changes the puzzle."""
    # Whatever fills out every row with commas would have filled out an empty one too. Editors strip
    # tabs, though.
    padded = len({len(line.cells) for line in grid}) == 1 and "\t" not in grid[0].raw
    if (gap := uneven_gap(grid)) and sheet.stated_rows is None:
        if not padded:
            raise gap.fault(
                "the blank line above may be an empty row or nothing; remove it, or put . in it"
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
                f"{least[0]}x{least[1]} without, which is another puzzle; put . in every empty "
                f"cell, or add a line such as `size: {least[0]}x{least[1]}`"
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
    steps = [(row.number - above.number - row.skipped, row) for above, row in pairwise(grid)]
    least = min((step for step, _ in steps), default=1)
    return next((line for step, line in steps if step > least), None)
