"""Boxes as text: a ring round a grid, four lines of results, a list of rays, or a layout."""

import re
from collections import Counter
from typing import Any

from boxsolve.blackbox.formats.atom_counts import (
    count_in_text,
    is_only_a_count,
    mentioned_counts,
    missing_count,
    parse_count,
    without_count,
)
from boxsolve.blackbox.formats.port_results import box_as_typed, split_side
from boxsolve.blackbox.formats.ray_list import (
    is_ray,
    numbering_of,
    ray_lines,
    read_rays,
    resembles_ray,
    unreadable_ray,
)
from boxsolve.blackbox.formats.ring import (
    ATOMS,
    FLOOR,
    INSIDE,
    Sides,
    is_cell,
    read_ring,
    require_signs,
)
from boxsolve.blackbox.ports import SIDES, Mark, Outcome, Port
from boxsolve.blackbox.puzzle import MAX_SIDE, Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import aligned
from boxsolve.core.validation import whole_number
from boxsolve.reading.fields import KnownKeys, cells_in
from boxsolve.reading.grids import EMPTY_MARKS, rectangle, take_grid, uneven_gap
from boxsolve.reading.settings import SHARED_SETTINGS, PuzzleLines, Setting, heading
from boxsolve.reading.tokens import Line, Warn

TERMS = "atom|ball|marble|ray|port|detour|reflection|hit|key|guess|cell|rule|" + "|".join(SIDES)

_KEYS = KnownKeys(
    [*SHARED_SETTINGS, "atoms", "numbering", *SIDES],
    synonyms={
        "title": "name",
        **dict.fromkeys(("atom_count", "number of atoms", "no of atoms", "balls", "k"), "atoms"),
    },
)
_KEY_LINE = re.compile(r"(?i)(?:[*\s\"]*(key|solution|answer|atoms)[*\s\"]*[:=,;\s])?(.*)")
_UNSPACED_ROW = re.compile(r"([0-9]+|[?A-Za-z]) ?([-._Oo●○A][-._Oo●○A ]*?) ?([0-9]+|[?A-Za-z])")
_EMACS_FOOTER = re.compile(r"There (?:is|are) \d+ balls? in the box")


def resemblance(lines: list[Line]) -> int:
    """How many signs of a box a text shows."""
    cells = Counter(cell.upper() for line in _spaced_out(lines) for cell in line.cells)
    labels = sum(cells[label] for side in SIDES for label in (side.upper(), f"{side.upper()}:"))
    layout = not any(cells[sign] for sign in ("A", "#")) and cells["O"] > 0
    stated = cells["ATOMS:"] + bool(mentioned_counts(lines))
    listed = sum(is_ray(line) or _cells_of(line) is not None for line in lines)
    listed = listed or any(map(resembles_ray, lines))
    return max(cells["H"] - 1, 0) + cells["R"] + cells["?"] + labels + 3 * stated + layout + listed


def is_clue(line: Line) -> bool:
    """Whether a line is a side, a ray or a list of atoms."""
    side = line.words.lower().startswith(SIDES)
    return side or is_ray(line) or _cells_of(line) is not None


def from_text(lines: list[Line], atoms: str | None, warn: Warn) -> Box:
    """The box that a text draws or lists. `atoms` stands in for a missing count."""
    sheet = PuzzleLines(lines, _KEYS, is_cell, warn)
    listed = sheet.remove([line for line in sheet.lines if _cells_of(line) is not None])
    stated = sheet.take("atoms", lambda found: parse_count(re.sub(r" \(\D*\)$", "", found.value)))
    numbering = sheet.take("numbering", numbering_of)
    if numbering:  # pairs of numbers are then ports
        sheet.lines += [line for line in listed if not _is_labelled(line)]
        listed = list(filter(_is_labelled, listed))
    counts = sheet.remove(list(filter(is_only_a_count, sheet.lines)))
    rays = sheet.remove(ray_lines(sheet))
    sides = _listed_sides(sheet)
    sheet.lines = _spaced_out(sheet.lines)
    floored = any(sum(cell in FLOOR for cell in line.trimmed) > 1 for line in sheet.lines)
    grid = take_grid(sheet) if floored or not rays else []
    count = count_in_text(stated, sorted(counts + sheet.lines), atoms, warn)
    size, sides, key = _drawn(sheet, grid, sides)
    if grid or sides:
        sheet.lines += [line for line in listed if not _is_labelled(line)]
        listed = list(filter(_is_labelled, listed))
    key = _with_listed(key, listed, warn)
    table: dict[Port, Outcome] = {}
    if rays and not sides:
        *shape, table = read_rays(sheet, rays, numbering, size)
        size = shape[0], shape[1]
    else:
        sheet.lines += rays
    if not sides and (rays or not grid):
        for line in filter(resembles_ray, sheet.lines):
            raise unreadable_ray(line)
    if size is None:
        raise InvalidInput(
            "a list of atoms does not show the size; add a line such as `size: 8x8`"
            if listed
            else "no line is a row of the box, a side such as `top: H R 1`, or a ray such as "
            "`top 4 -> right 1`; for a box with no ray fired, give its `size:`"
        )
    sheet.check_size(*size)
    fields: dict[str, Any] = {"name": sheet.name, "extra": sheet.finish(TERMS, without_count)}
    if not sides and not rays and (key is not None or (grid and count == 0)):
        return Box.from_atoms(*size, key or (), atom_count=count, **fields)
    if count is None:
        count = missing_count(atoms, key, warn)
    if sides:
        fields |= {"rows": size[0], "cols": size[1], "atom_count": count, "atoms": key}
        return box_as_typed(sides, warn, **fields)
    if grid and not rays:
        warn("the grid has neither results round it nor an atom, O, in it, so no ray is fired")
    return Box.from_table(*size, count, table, atoms=None if key is None else tuple(key), **fields)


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
            *heading(box),
            f"atoms: {least}" if least == most else f"atoms: {least}-{most}",
            *(["key: no atoms"] if box.atoms == () else []),
            aligned([["", *written(box.top)], *middle, ["", *written(box.bottom)]]),
        ]
    )


def _is_labelled(line: Line) -> bool:
    return bool(re.match(r"(?i)\W*[ksa]", line.words))


def _cells_of(line: Line) -> list[Cell] | None:
    """The cells of a line such as `key: r1c2 r3c3`, or of one that lists cells and no more."""
    match = _KEY_LINE.fullmatch(line.drawn.strip(" ,;"))
    label, text = ((match[1] or "").lower(), match[2].strip("* ").lower()) if match else ("", "")
    if re.fullmatch("key:? no(?: atoms|ne)", line.words.lower()):
        return []
    cells = cells_in(text)
    # Bare numbers may be a row of results, and one pair after `atoms:` a range.
    clear = re.search(r"r(?:ow)? ?\d" if label == "atoms" else r"[r(\[]", text)
    several = label == "atoms" and len(cells or ()) > 1
    return cells if cells and (clear or several or label not in ("", "atoms")) else None


def _with_listed(drawn: list[Cell] | None, lines: list[Line], warn: Warn) -> list[Cell] | None:
    """The key, as it is drawn or as lines list it."""
    if not lines:
        return drawn
    cells = [cell for line in lines for cell in _cells_of(line) or ()]
    if drawn is not None and set(drawn) != set(cells):
        raise lines[0].fault("these are not the atoms that the grid shows")
    if cells and drawn is None and not re.search(r"(?i)\br(?:ow)? ?\d", lines[0].words):
        warn(f"the pairs on line {lines[0].number} were read as (row, column), counted from 1")
    return cells


def _drawn(
    sheet: PuzzleLines, grid: list[Line], sides: Sides
) -> tuple[tuple[int, int] | None, Sides, list[Cell] | None]:
    """The size, the results and the key, so far as the grid and the listed sides give them."""
    size = (len(sides["left"]), len(sides["top"])) if sides else None
    if not grid:
        if not size and sheet.stated_rows and sheet.stated_cols:
            rows = whole_number(sheet.stated_rows, "rows", 1, MAX_SIDE)
            size = rows, whole_number(sheet.stated_cols, "cols", 1, MAX_SIDE)
        return size, sides, None
    results = sum(cell not in INSIDE for line in grid for cell in line.cells)
    footer = any(_EMACS_FOOTER.fullmatch(line.words) for line in sheet.lines)
    ring = None
    if results or (footer and re.match(r"   \S", grid[0].raw)) or _is_ragged(grid):
        try:
            ring = read_ring(sheet, grid, whole=footer)
        except InvalidInput:
            if results > 1:  # one stray sign is a damaged layout
                raise
    if ring is None:
        inside = _layout(sheet, grid)
    elif sides:
        raise grid[0].fault("the results are given twice: as a ring, and side by side")
    else:
        inside = ring.inside
    shape = len(inside), len(inside[0].cells)
    if size not in (None, shape):
        raise grid[0].fault(f"the grid is {shape[0]}x{shape[1]}, which the four sides do not fit")
    signs = {cell for line in inside for cell in line.cells}
    atoms = signs & ATOMS
    # In Emacs O is a guess, until the game ends and o and x show the misses.
    emacs = ring and shape == (8, 8) and "-" in signs and (footer or ring.blanks)
    if emacs and atoms == {"O"} and "x" not in signs:
        atoms = set()
    if guesses := sorted(signs - atoms - FLOOR):
        sheet.warn(f"{guesses[0]} was read as a player's guess; give any key as `key: r1c2 r3c4`")
    if ring and (footer or not atoms or ring.blanks < 2 * sum(shape)):
        sides = ring.sides
        if ring.blanks:
            sheet.warn(
                f"blank ports were read as unfired ({ring.blanks} of them, round a box of "
                f"{shape[0]}x{shape[1]}); write ? to say so"
            )
    if ring and ring.labelled:
        sheet.warn("the marks that count up along the edge were read as labels, and not as results")
    key = [
        (row, col)
        for row, line in enumerate(inside, 1)
        for col, cell in enumerate(line.cells, 1)
        if cell in atoms
    ]
    return shape, sides, key or None


def _is_ragged(grid: list[Line]) -> bool:
    """Whether marks stick out of a typed grid, as an A for a hit does."""
    return len({len(line.cells) for line in grid}) > 1 and any("A" in line.cells for line in grid)


def _listed_sides(sheet: PuzzleLines) -> Sides:
    """The four lines `top: H R 1`, or none of them."""

    def results(found: Setting) -> list[str]:
        if found.line.trimmed != found.line.filled:
            raise InvalidInput("a result is blank; write ? for an unfired port")
        length = sheet.stated_cols if found.key in ("top", "bottom") else sheet.stated_rows
        tokens = split_side(found.value, length)
        if not found.marked and (" " not in found.value or not all(map(is_cell, tokens))):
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
        if re.fullmatch(r"[-._Oo●○A]+", words) and len(set(words) - set("-_")) > 0:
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
    return not EMPTY_MARKS.isdisjoint(inside) or set(inside) == {"O"}


def _layout(sheet: PuzzleLines, grid: list[Line]) -> list[Line]:
    rows = rectangle(sheet, grid)
    if (gap := uneven_gap(rows)) and len(rows) not in (len(rows[0].cells), sheet.stated_rows):
        raise gap.fault(
            "the blank line above may part two layouts; remove it, or start each with `game:`"
        )
    # Beside any other sign, an A is more likely a chamber's emitter.
    signs = {cell for line in rows for cell in line.cells} - set("Aa")
    allowed = FLOOR | ATOMS
    if not signs <= FLOOR or not signs or len(signs - {""}) > 1:
        allowed -= set("Aa")
    for line in rows:
        require_signs(line, line.cells, allowed, first=1)
    if [cell for line in rows for cell in line.cells if cell not in FLOOR] in (["A"], ["a"]):
        sheet.warn("A was read as an atom, and not as a chamber's emitter; write O to say so")
    return rows
