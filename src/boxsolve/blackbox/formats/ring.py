"""A box as it is drawn: a ring of results round a floor, on which a key or guesses may stand."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from boxsolve.blackbox.formats.port_results import LETTER
from boxsolve.blackbox.ports import SIDES, Port
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.terminal import counted
from boxsolve.reading.grammar import Sheet
from boxsolve.reading.grids import EMPTY_MARKS, Table, by_position, is_index
from boxsolve.reading.lines import Line

ATOMS = frozenset("Oo●○Aa")
GUESSES = frozenset("XxGg")
FLOOR = EMPTY_MARKS | {""}
INSIDE = ATOMS | GUESSES | FLOOR
_CORNERS = FLOOR | set("+*/\\X")
_PORT = re.compile(rf"[0-9]+|[?#]|{LETTER.pattern}")
_TOUCHING = re.compile(r"[-HROox][0-9]+")  # Emacs leaves no space before a number of two digits
LEGEND = (
    "a result is H, R, a detour's number or letter, or ? for an unfired port, "
    "and inside a box, . is empty and O an atom"
)

Sides = dict[str, list[str]]


class Ring(NamedTuple):
    """The results as typed, the cells inside, and what was assumed in finding them."""

    sides: Sides
    inside: list[Line]
    blanks: int = 0
    """How many ports were blank, and so read as unfired."""
    labelled: bool = False

    @property
    def numbering(self) -> dict[int, Port] | None:
        """The port of each number, if the ring holds 1 to the number of its ports, once each."""
        ports = {
            int(mark): Port(side, place)
            for side, marks in self.sides.items()
            for place, mark in enumerate(marks, 1)
            if mark.isdecimal() and len(mark) < 4
        }
        every = range(1, sum(map(len, self.sides.values())) + 1)
        return ports if sorted(ports) == list(every) else None

    @property
    def is_paired(self) -> bool:
        """Whether every mark that must be a detour stands at two ports."""
        uses = Counter(mark.upper() for side in self.sides.values() for mark in side)
        return all(times == 2 or mark in "HRA?#" for mark, times in uses.items())


def is_cell(token: str) -> bool:
    """Whether a token can stand anywhere in a drawn box."""
    known = token in INSIDE or token in _CORNERS
    return known or bool(_PORT.fullmatch(token) or _TOUCHING.fullmatch(token))


def read_ring(sheet: Sheet, grid: list[Line], whole: bool) -> Ring:
    """The ring of a grid: by counting its cells, or else by where they stand.

    `whole` says that a program printed it, so that a short line has lost nothing.
    """
    rings, fault = [], None
    try:
        rings.append(_counted([line for line in grid if line.filled]))
    except InvalidInput as error:
        fault = error
    if rings and rings[0].numbering:
        return rings[0]
    # Ports cannot count up along both the top and the left, but labels do.
    if rings and is_index(rings[0].sides["top"]) and is_index(rings[0].sides["left"]):
        rings[:0] = [ring for ring in _placed(sheet, grid, whole) if ring.is_paired][:1]
    elif not rings or not rings[0].is_paired:
        rings += _placed(sheet, grid, whole)
    if fault and not rings:
        raise fault
    ring = next((ring for ring in rings if ring.is_paired or ring.numbering), rings[0])
    if ring.labelled:
        sheet.warn("the marks that count up along the edge were read as labels, and not as results")
    rows, cols = len(ring.inside), len(ring.sides["top"])
    kept = [line.number for line in ring.inside]
    filled = [line.number for line in grid if line.filled]
    for line in grid:
        stray = not line.filled and line.number not in kept and len(line.cells) > cols
        if stray and filled[0] < line.number < filled[-1] and sheet.rows is None:
            if rows != cols:
                raise line.fault("this blank row may belong to the box; remove it, or end it in ?")
            sheet.warn(f"the blank row on line {line.number} was left out of the box")
    return ring


def _counted(rows: list[Line]) -> Ring:
    """A ring with a mark at every port, however it is spaced."""
    if len(rows) < 3:
        raise rows[-1].fault("a box needs a line of results above and below its rows")
    top, *middle, bottom = rows
    # A ring round nothing but spaces. Only in a square do the sides vouch for each other.
    side = len(middle)
    if (
        all(len(row.cells) == 2 for row in middle)
        and len(top.cells) == len(bottom.cells) == side > 2
    ):
        middle = [row._replace(cells=(row.cells[0], *"." * side, row.cells[1])) for row in middle]
    lengths = Counter(len(line.trimmed) for line in middle)
    width = max(lengths, key=lambda length: (lengths[length], length)) - 2
    sides: Sides = {side: [] for side in SIDES}
    for line in middle:
        cells = line.trimmed
        if len(cells) != width + 2 or width < 1:
            raise line.fault(
                f"{line.quoted} has {counted(len(cells), 'cell')}, but a row has "
                f"{max(width, 1)} and a result at each end; write ? for an unfired port"
            )
        sides["left"].append(_port(line, 1, cells[0]))
        sides["right"].append(_port(line, len(cells), cells[-1]))
        require_signs(line, cells[1:-1], INSIDE, first=2)
    sides["top"], sides["bottom"] = _end(top, "top", width), _end(bottom, "bottom", width)
    return Ring(sides, [line._replace(cells=line.trimmed[1:-1]) for line in middle])


def _end(line: Line, side: str, width: int) -> list[str]:
    cells = line.trimmed
    if len(cells) == width + 2:
        if {cells[0], cells[-1]} <= _CORNERS:
            cells = cells[1:-1]
        elif set(cells[1:-1]) <= INSIDE:
            where = "above" if side == "top" else "below"
            raise line.fault(f"the {side} results are missing {where} this row")
    if len(cells) != width:
        raise line.fault(
            f"the {side} side, {line.quoted}, has {len(cells)} results, "
            f"but the box has {width} columns; write ? for an unfired port"
        )
    return [_port(line, place, cell) for place, cell in enumerate(cells, 1)]


def _port(line: Line, place: int, cell: str) -> str:
    if not _PORT.fullmatch(cell):
        raise line.fault(f"cannot read {quoted(cell)}: {LEGEND}", place)
    return cell


def require_signs(line: Line, cells: tuple[str, ...], signs: frozenset[str], first: int) -> None:
    """Refuse any other sign inside the box. `first` is the place of the first cell in its line."""
    for place, cell in enumerate(cells, first):
        if cell not in signs:
            raise line.fault(f"cannot read {quoted(cell)}: {LEGEND}", place)


def _placed(sheet: Sheet, grid: list[Line], whole: bool) -> Iterator[Ring]:
    """Each way to read a table with blank ports or labels, the likeliest first."""
    lines = [line for line in grid if line.filled or "|" in line.drawn]
    tables = [(lines, by_position(lines), False)]
    if all(line.delimited for line in lines):
        width = max(len(line.cells) for line in grid)
        # A row may be blank because both of its ports are, if the size needs it.
        for rows in (lines, grid):
            tables.append((rows, [[*row.cells, *[""] * width][:width] for row in rows], True))
    for rows, table, parted in tables:
        for labels in ("top left", "top", "left", "", "top left bottom right"):
            ring = _framed(rows, _without_labels(table, labels), parted)
            if ring is None:
                continue
            height, width = len(ring.inside), len(ring.sides["top"])
            if parted and any(not line.filled for line in grid[1:-1] if line not in rows):
                if height + 1 <= (sheet.rows or width) <= len(grid) - 2:
                    continue
            elif not (parted or whole or "|" in rows[1 % len(rows)].drawn):
                layout = labels and ring.blanks == 2 * (height + width)
                if not (layout or _blanks_are_meant(ring)):
                    continue
            sides = {side: [mark or "?" for mark in marks] for side, marks in ring.sides.items()}
            yield ring._replace(sides=sides, labelled=bool(labels))


def _without_labels(table: Table, sides: str) -> Table:
    """The table with these outer lines blank, or no rows if any of them is not an index."""
    filled = [(r, c) for r, row in enumerate(table) for c, cell in enumerate(row) if cell]
    table = [list(row) for row in table]
    for side in sides.split() if filled else ():
        axis, pick = side in ("left", "right"), min if side in ("top", "left") else max
        edge = pick(at[axis] for at in filled)
        line = [at for at in filled if at[axis] == edge]
        if not is_index([table[r][c] for r, c in line]):
            return []
        for r, c in line:
            table[r][c] = ""
    return table


def _framed(lines: list[Line], table: Table, parted: bool) -> Ring | None:
    """The ring round a marked floor, or else along the table's edge. A blank port is ""."""
    marks = {(r, c): cell for r, row in enumerate(table) for c, cell in enumerate(row) if cell}
    floor = [at for at, cell in marks.items() if cell in EMPTY_MARKS]
    for cells, margin in ((floor, 1), (list(marks), 0)):
        if not cells:
            continue
        top, left = (min(axis) - margin for axis in zip(*cells, strict=True))
        bottom, right = (max(axis) + margin for axis in zip(*cells, strict=True))
        down, across = range(top + 1, bottom), range(left + 1, right)
        inside = [[marks.get((r, c), "") for c in across] for r in down]
        sides = {
            side: ["" if (mark := marks.get(at, "")) in FLOOR else mark for at in places]
            for side, places in (
                ("top", [(top, c) for c in across]),
                ("right", [(r, right) for r in down]),
                ("bottom", [(bottom, c) for c in across]),
                ("left", [(r, left) for r in down]),
            )
        }
        ports = [mark for side in sides.values() for mark in side]
        corners = {marks.get((r, c), "") for r in (top, bottom) for c in (left, right)}
        signs = {cell for row in inside for cell in row}
        if (
            signs
            and signs <= (INSIDE if parted and not margin else INSIDE - {""})
            and all(top <= r <= bottom and left <= c <= right for r, c in marks)
            and all(map(_PORT.fullmatch, filter(None, ports)))
            and len(corners) == 1
            # With marks in its corners too, one result could be a slip in a layout.
            and corners <= (_CORNERS if len(ports) - ports.count("") > 1 else {""})
        ):
            rows = [lines[r]._replace(cells=tuple(inside[at])) for at, r in enumerate(down)]
            return Ring(sides, rows, ports.count(""))
    return None


def _blanks_are_meant(ring: Ring) -> bool:
    """Whether blank ports are a habit, and not one short line or a text that is cut off."""
    top, right, bottom, left = ring.sides.values()
    lines = [top, *zip(left, right, strict=True), bottom]
    drawn = "\n".join("".join(mark[:1] or " " for mark in line) for line in lines)
    lost = re.fullmatch(r"[^ ]* +(?:\n[^ ]*|\s*)", drawn)
    return not ring.blanks or not (lost or "?" in drawn)
