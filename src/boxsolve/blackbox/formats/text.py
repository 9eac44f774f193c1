"""Boxes as text: a ring of results round a grid, four lines of results, or a bare layout."""

import re
from collections import Counter

from boxsolve.blackbox.formats.atom_counts import (
    count_in_text,
    is_only_a_count,
    mentioned_counts,
    missing_count,
    parse_count,
)
from boxsolve.blackbox.formats.port_results import LETTER, box_as_typed, split_side
from boxsolve.blackbox.ports import SIDES, Mark
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.terminal import aligned, counted
from boxsolve.formats.fields import KnownKeys
from boxsolve.formats.grids import EMPTY_MARKS, rectangle, take_grid, uneven_gap
from boxsolve.formats.tokens import (
    SHARED_SETTINGS,
    Line,
    PuzzleLines,
    Setting,
    Warn,
    unreadable_cell,
    written_name,
)

_KEYS = KnownKeys(
    [*SHARED_SETTINGS, "atoms", *SIDES],
    synonyms={
        "title": "name",
        **dict.fromkeys(("atom_count", "number of atoms", "balls", "k"), "atoms"),
    },
)
_ATOMS = frozenset("Oo●○")
_INSIDE = _ATOMS | EMPTY_MARKS | {""}
_CORNERS = EMPTY_MARKS | set("+*/\\") | {""}
_PORT = re.compile(rf"[0-9]+(?:\.00?)?|\?|{LETTER.pattern}")
_UNSPACED_ROW = re.compile(r"([0-9]+|[?A-Za-z]) ?([-._Oo●○][-._Oo●○ ]*?) ?([0-9]+|[?A-Za-z])")

Sides = dict[str, list[str]]


def resemblance(lines: list[Line]) -> int:
    """How many signs of a box a text shows."""
    cells = Counter(cell.upper() for line in _spaced_out(lines) for cell in line.cells)
    labels = sum(cells[label] for side in SIDES for label in (side.upper(), f"{side.upper()}:"))
    layout = not any(cells[sign] for sign in ("A", "#")) and cells["O"] > 0
    stated = cells["ATOMS:"] + bool(mentioned_counts(lines))
    return max(cells["H"] - 1, 0) + cells["R"] + cells["?"] + labels + 3 * stated + layout


def from_text(lines: list[Line], atoms: str | None, warn: Warn) -> Box:
    """The box that a text draws. `atoms` stands in for a missing count."""
    rest = [line for line in lines if not re.fullmatch("key:? no atoms", line.words.lower())]
    sheet = PuzzleLines(rest or lines, _KEYS, warn)
    stated = sheet.take("atoms", lambda found: parse_count(_without_remark(found.value)))
    sides = _listed_sides(sheet)
    counts = list(filter(is_only_a_count, sheet.lines))
    sheet.lines = _spaced_out([line for line in sheet.lines if line not in counts])
    grid = take_grid(sheet, _is_cell)
    count = count_in_text(stated, sorted(counts + sheet.lines), atoms, warn)
    key: list[Cell] = []
    if _has_ring(grid):
        if sides:
            raise grid[0].fault("the results are given twice: as a ring, and side by side")
        sides, key = _ring(sheet, grid)
    elif grid:
        rows, cols, key = _layout(sheet, grid)
        if not sides:
            if not key and count != 0:
                raise InvalidInput("the grid has neither results round it nor an atom, O, in it")
            sheet.check_size(rows, cols)
            return Box.from_atoms(rows, cols, key, atom_count=count, name=sheet.name)
        if (rows, cols) != (len(sides["left"]), len(sides["top"])):
            raise grid[0].fault(f"the grid is {rows}x{cols}, which the four sides do not fit")
    elif not sides:
        raise InvalidInput("there is no grid, and no `top:` `right:` `bottom:` `left:` lines")
    rows, cols = len(sides["left"]), len(sides["top"])
    sheet.check_size(rows, cols)
    if count is None:
        count = missing_count(atoms, key or None, warn)
    claimed = tuple(key) if key or len(rest) < len(lines) else None
    shape = {"rows": rows, "cols": cols, "atom_count": count}
    return box_as_typed(sides, warn, **shape, atoms=claimed, name=sheet.name)


def to_text(box: Box) -> str:
    """The whole box, with its name and key if it has them."""

    def written(marks: tuple[Mark, ...]) -> list[str]:
        return ["?" if mark is None else str(mark) for mark in marks]

    key, least, most = set(box.atoms or ()), box.least_atoms, box.most_atoms
    middle = [
        [left, *("O" if (row, col) in key else "." for col in range(1, box.cols + 1)), right]
        for row, (left, right) in enumerate(
            zip(written(box.left), written(box.right), strict=True), 1
        )
    ]
    return "\n".join(
        [
            f"game: {box.game}",
            *([] if box.name is None else [written_name(box.name)]),
            f"atoms: {least}" if least == most else f"atoms: {least}-{most}",
            *(["key: no atoms"] if box.atoms == () else []),
            aligned([["", *written(box.top)], *middle, ["", *written(box.bottom)]]),
        ]
    )


def _without_remark(value: str) -> str:
    return re.sub(r" (?:\([^\d()]*\)|#.*|//.*)$", "", value)


def _is_cell(token: str) -> bool:
    return token in _INSIDE or token in _CORNERS or bool(_PORT.fullmatch(token))


def _listed_sides(sheet: PuzzleLines) -> Sides:
    """The four lines `top: H R 1`, or none of them."""

    def results(found: Setting) -> list[str]:
        if found.line.trimmed != found.line.filled:
            raise InvalidInput("a result is blank; write ? for an unfired port")
        length = sheet.stated_cols if found.key in ("top", "bottom") else sheet.stated_rows
        tokens = split_side(found.value, length)
        if not found.marked and (" " not in found.value or not all(map(_is_cell, tokens))):
            raise InvalidInput("these are no results")
        return tokens

    sides = {side: tokens for side in SIDES if (tokens := sheet.take(side, results))}
    if missing := [side for side in SIDES if sides and side not in sides]:
        raise InvalidInput(f"the line `{missing[0]}:` is missing; write ? for each unfired port")
    return sides


def _spaced_out(lines: list[Line]) -> list[Line]:
    """Lines typed without spaces, split into cells."""
    spaced, widths = list(lines), {}
    for at, line in enumerate(lines):
        words = line.words
        if line.delimited and (len(line.filled) > 1 or len(words) == 1):
            continue
        if re.fullmatch(r"[-._Oo●○]+", words) and len(set(words) - set("-_")) > 0:
            spaced[at] = line._replace(cells=tuple(words), delimited=False)
        elif (row := _UNSPACED_ROW.fullmatch(words)) and _has_floor(row[2]):
            cells = (row[1], *row[2].replace(" ", ""), row[3])
            spaced[at], widths[at] = line._replace(cells=cells, delimited=False), len(cells) - 2
    if widths:
        # Only its place tells "HRHHa" from a word: it is next to the rows.
        for at, beside in ((min(widths) - 1, min(widths)), (max(widths) + 1, max(widths))):
            if 0 <= at < len(lines) and len(lines[at].filled) == 1 < widths[beside]:
                spaced[at] = lines[at]._replace(cells=tuple(lines[at].words), delimited=False)
    elif any(len(new.cells) > len(old.cells) for new, old in zip(spaced, lines, strict=True)):
        used = {cell for new in spaced for cell in new.cells}
        for at, line in enumerate(lines):
            if re.fullmatch("-+|_+", line.words) and line.words[0] in used:
                spaced[at] = line._replace(cells=tuple(line.words))
    return spaced


def _has_floor(inside: str) -> bool:
    """Whether the middle of a line is cells, rather than of a word such as "Book"."""
    return not EMPTY_MARKS.isdisjoint(inside) or inside.isupper()


def _has_ring(grid: list[Line]) -> bool:
    """A few stray signs are a damaged layout, and more than that a ring."""
    ports = sum(cell not in _INSIDE for line in grid for cell in line.cells)
    return ports > 1


def _ring(sheet: PuzzleLines, grid: list[Line]) -> tuple[Sides, list[Cell]]:
    rows = _unfired_marked(sheet, [line for line in grid if line.filled])
    if len(rows) < 3:
        raise rows[-1].fault("a box needs a line of results above and below its rows")
    rows = _floor_marked(rows)
    lengths = Counter(len(line.trimmed) for line in rows[1:-1])
    width = max(lengths, key=lambda length: (lengths[length], length)) - 2
    sides: Sides = {side: [] for side in SIDES}
    key = []
    for row, line in enumerate(rows[1:-1], 1):
        cells = line.trimmed
        if len(cells) != width + 2 or width < 1:
            raise line.fault(
                f"{quoted(line.words)} has {counted(len(cells), 'cell')}, but a row has "
                f"{max(width, 1)} and a result at each end; write ? for an unfired port"
            )
        sides["left"].append(_port(line, 1, cells[0]))
        sides["right"].append(_port(line, len(cells), cells[-1]))
        key += _atoms_of(line, row, cells[1:-1], first=2)
    sides["top"], sides["bottom"] = _end(rows[0], "top", width), _end(rows[-1], "bottom", width)
    blank = [line for line in grid if rows[0].number < line.number < rows[-1].number]
    blank = [line for line in blank if not line.filled and len(line.cells) > width]
    if blank and sheet.stated_rows is None:
        if len(rows) - 2 != width:
            raise blank[0].fault("this blank row may belong to the box; remove it, or end it in ?")
        sheet.warn(f"the blank row on line {blank[0].number} was left out of the box")
    return sides, key


def _unfired_marked(sheet: PuzzleLines, rows: list[Line]) -> list[Line]:
    """A spreadsheet's ring with ? at each blank port, if its four blank corners show the frame."""
    used = [at for line in rows for at, cell in enumerate(line.cells) if cell]
    first, last = min(used), max(used)
    table = [[*line.cells, *[""] * last][first : last + 1] for line in rows]
    corners = table[0][0], table[0][-1], table[-1][0], table[-1][-1]
    ends_are_ports = all(
        not cells[end] or cells[end] not in EMPTY_MARKS for cells in table for end in (0, -1)
    )
    inside = {cell for cells in table[1:-1] for cell in cells[1:-1]}
    if not all(line.delimited for line in rows) or any(corners) or not ends_are_ports:
        return rows
    if not inside <= _INSIDE:
        return rows
    blanks = 0
    for row, cells in enumerate(table):
        for col, cell in enumerate(cells):
            if not cell and (row in (0, len(table) - 1)) != (col in (0, len(cells) - 1)):
                cells[col], blanks = "?", blanks + 1
    if blanks:
        sheet.warn(f"blank ports were read as unfired ({blanks} of them); write ? to say so")
    return [line._replace(cells=tuple(cells)) for line, cells in zip(rows, table, strict=True)]


def _floor_marked(rows: list[Line]) -> list[Line]:
    """A ring typed round nothing but spaces. Only in a square do the sides vouch for each other."""
    top, *middle, bottom = rows
    side = len(middle)
    hollow = all(len(line.cells) == 2 for line in middle)
    if not (hollow and len(top.cells) == len(bottom.cells) == side > 2):
        return rows
    floored = [row._replace(cells=(row.cells[0], *"." * side, row.cells[1])) for row in middle]
    return [top, *floored, bottom]


def _end(line: Line, side: str, width: int) -> list[str]:
    cells = line.trimmed
    if len(cells) == width + 2:
        if {cells[0], cells[-1]} <= _CORNERS:
            cells = cells[1:-1]
        elif set(cells[1:-1]) <= _INSIDE:
            where = "above" if side == "top" else "below"
            raise line.fault(f"the {side} results are missing {where} this row")
    if len(cells) != width:
        raise line.fault(
            f"the {side} side, {quoted(line.words)}, has {len(cells)} results, "
            f"but the box has {width} columns"
        )
    return [_port(line, place, cell) for place, cell in enumerate(cells, 1)]


def _port(line: Line, place: int, cell: str) -> str:
    if not _PORT.fullmatch(cell):
        legend = "a result is H, R, a detour's number or letter, or ? for an unfired port"
        raise unreadable_cell(line, place, cell, legend)
    return cell


def _atoms_of(line: Line, row: int, cells: tuple[str, ...], first: int) -> list[Cell]:
    for place, cell in enumerate(cells, first):
        if cell not in _INSIDE:
            raise unreadable_cell(line, place, cell, "inside a box, . is empty and O an atom")
    return [(row, col) for col, cell in enumerate(cells, 1) if cell in _ATOMS]


def _layout(sheet: PuzzleLines, grid: list[Line]) -> tuple[int, int, list[Cell]]:
    rows = rectangle(sheet, grid)
    if (gap := uneven_gap(rows)) and len(rows) not in (len(rows[0].cells), sheet.stated_rows):
        raise gap.fault(
            "the blank line above may part two layouts; remove it, or start each with `game:`"
        )
    key = [at for row, line in enumerate(rows, 1) for at in _atoms_of(line, row, line.cells, 1)]
    return len(rows), len(rows[0].cells), key
