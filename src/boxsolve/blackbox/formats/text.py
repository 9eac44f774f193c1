"""Boxes as text: a ring round a grid, four lines of results, a list of rays, or a layout."""

import re
from functools import partial
from typing import Any

from boxsolve.blackbox.formats import ray_list
from boxsolve.blackbox.formats.json_form import (
    ATOM,
    NUMBER_WORDS,
    SPAN,
    TOPICS,
    from_json,
    parse_count,
)
from boxsolve.blackbox.formats.port_results import split_side
from boxsolve.blackbox.formats.ring import (
    ATOMS,
    FLOOR,
    GUESSES,
    INSIDE,
    LEGEND,
    Ring,
    Sides,
    is_cell,
    read_ring,
    require_signs,
)
from boxsolve.blackbox.ports import SIDES, Mark
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import aligned
from boxsolve.core.validation import as_truth
from boxsolve.reading.assumed import Assumed, Warn
from boxsolve.reading.fields import CELL, Keys, cells_in
from boxsolve.reading.grammar import SETTINGS, SEVERAL, Grammar, Sheet, heading
from boxsolve.reading.grids import rectangle, tidied, uneven_gap
from boxsolve.reading.lines import Line

_SIDE_NAME = f"(?:{'|'.join(SIDES)})"
SIGNS = re.compile(
    rf"(?im)(?<!\S)[hr?](?!\S)|^[hr](?=\.\.)|\b(?:{ATOM}|{_SIDE_NAME}|rays?)\b|->|\(\d"
)
"""What shows that a text which cannot be read was meant as a box."""

_SIDE = re.compile(rf"(?i)[-*+. ]*({_SIDE_NAME})\**(?P<colon> ?[:=]\**)?(?: |(?<=[:=]))(.+)")
_UNSPACED_ROW = re.compile(
    r"(?!No\. ?\d)([0-9]+|[?A-Za-z]) ?([-._Oo●○A][-._Oo●○A ]*?) ?([0-9]+|[?A-Za-z])"
)
_EMACS_FOOTER = re.compile(r"There (?:is|are) \d+ balls? in the box")


def _spaced_out(lines: list[Line]) -> list[Line]:
    """Lines typed without spaces, split into cells."""
    split: dict[int, tuple[str, ...]] = {}
    ringed = []
    for at, line in enumerate(lines):
        words = line.words
        if line.delimited and (len(line.filled) > 1 or len(words) == 1):
            continue
        if re.fullmatch(r"[-._Oo●○A]+", words) and words.strip("-_"):
            split[at] = tuple(words)
        elif (row := _UNSPACED_ROW.fullmatch(words)) and re.search(r"[-._]|^.O+.$", words):
            split[at] = (row[1], *row[2].replace(" ", ""), row[3])
            ringed.append(at)
    # Only its place tells "HRHHa" from a word, or an empty row of dashes from an underline.
    for at in (ringed[0] - 1, ringed[-1] + 1) if ringed and len(split[ringed[0]]) > 3 else ():
        if 0 <= at < len(lines) and len(lines[at].filled) == 1:
            split[at] = tuple(lines[at].words)
    empty = {mark * len(row) for row in split.values() for mark in set(row) & set("-_")}
    if not ringed:
        split |= {at: tuple(line.words) for at, line in enumerate(lines) if line.words in empty}
    return [
        line._replace(cells=split[at], delimited=False) if at in split else line
        for at, line in enumerate(lines)
    ]


GRAMMAR = Grammar(
    Keys(
        [*SETTINGS, "numbering", "atoms", "atom_count"],
        {"title": "name"}
        | dict.fromkeys(("atoms", "balls", "k", "number of atoms", "no of atoms"), "atom_count"),
        ["reflection_first"],
        TOPICS,
    ),
    {
        "atom_count": parse_count,
        "numbering": ray_list.numbering_of,
        "reflection_first": partial(as_truth, what="it"),
    },
    is_cell,
    _spaced_out,
    LEGEND,
    {
        rf"(?i)\b(?:answer|solution|key)\b.*(?:{CELL}|\b[a-z]\d\b)": "`key: r1c2 r3c4`",
        rf"(?i)\b{_SIDE_NAME} \w+ (?:is|should be) (?:an? )?(?:[hr]|hit|\d+)\b": "the ring",
    },
    {
        "atom_count": rf"(?:there (?:is|are) |find (?:the )?)?({SPAN}) (?:hidden )?(?:{ATOM})"
        r"(?: hidden)?(?: in the box)?!?",
        "key": r"atoms\W+(r(?:ow)? ?\d.*|(?:\d++\W*+){4,})",
    },
)


def is_clue(line: Line) -> bool:
    """Whether a line is a side, a ray or a list of atoms."""
    return bool(_SIDE.fullmatch(line.words) or ray_list.is_ray(line) or _listed_cells(line))


def from_text(lines: list[Line], assumed: Assumed, warn: Warn) -> Box:
    """The box that a text draws or lists."""
    sheet = Sheet(lines, GRAMMAR, warn)
    numbering = sheet.values.pop("numbering", None)
    sides = _listed_sides(sheet)
    listed = sheet.remove([] if numbering else list(filter(_listed_cells, sheet.lines)))
    rays = ray_list.take_rays(sheet)
    grid = tidied(sheet, sheet.take_grid())
    ring = _ring(sheet, grid)
    frame = ring.numbering if ring else None
    inside = ring.inside if ring else _layout(sheet, grid) if grid else []
    size = _size(sheet, inside, sides)
    atoms = _drawn_atoms(sheet, inside, ring, GUESSES if frame and not rays else frozenset())
    # A ring of nothing but blanks is only the margin of a layout, unless Emacs drew it.
    if ring and not frame and (not atoms or _is_emacs(sheet) or ring.blanks < 2 * sum(size or ())):
        if sides:
            raise grid[0].fault("the results are given twice: as a ring, and side by side")
        sides = ring.sides
        if ring.blanks and atoms and not _is_emacs(sheet):
            _require_more_than_initials(ring, grid)
        if ring.blanks:
            warn(f"{ring.blanks} blank ports were read as unfired; write ? to say so")
    if sides and (extras := rays or listed):
        raise extras[0].fault(
            f"{extras[0].quoted} is not applied to a box whose sides are given; put results "
            "on the sides, give the key as in `key: r1c2 r3c4`, or start the line with `note:`"
        )
    if not sides and (rays or not grid):
        ray_list.require_no_damaged_ray(sheet)
    if rays:
        sides = ray_list.read_rays(sheet, rays, frame or numbering, size)
        size = len(sides["left"]), len(sides["top"])
    if size is None:
        raise InvalidInput(
            "a list of atoms does not show the size; add a line such as `size: 8x8`"
            if listed
            else "no line is a row of the box, a side such as `top: H R 1`, or a ray such as "
            "`top 4 -> right 1`; for a box with no ray fired, give its `size:`"
        )
    sheet.check_size(*size)
    if listed and atoms:
        raise listed[0].fault(
            f"{listed[0].quoted} is not added to the atoms that are drawn; "
            "draw it as O, or start the line with `note:`"
        )
    if listed:
        atoms = [cell for line in listed for cell in _listed_cells(line)]
        if "r" not in listed[0].words.lower():
            warn(f"the pairs on line {listed[0].number} were read as (row, column), counted from 1")
    _settle_count(sheet, assumed)
    data: dict[str, Any] = {**sheet.finish(), "rows": size[0], "cols": size[1], **sides}
    if atoms or (grid and not sides and data.get("atom_count") == 0):
        data["atoms"] = atoms
    elif not sides and data.keys().isdisjoint({"key", "solution", "answer"}):
        if grid:
            warn("the grid has neither results round it nor an atom, O, in it, so no ray is fired")
        data |= {side: [None] * size[side in ("top", "bottom")] for side in SIDES}
    return from_json(data, assumed, warn)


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
            *(["reflection_first: yes"] if box.rules.reflection_first else []),
            *(["key: no atoms"] if box.atoms == () else []),
            aligned([["", *written(box.top)], *middle, ["", *written(box.bottom)]]),
        ]
    )


def _settle_count(sheet: Sheet, assumed: Assumed) -> None:
    """Where prose speaks of a count, a setting must allow it, or --atoms overrule it."""
    stated = sheet.values.get("atom_count")
    for line in sheet.lines:
        text, fault = line.words.lower(), f"{line.quoted} is not applied"
        if stated is not None:
            said = re.findall(rf"\b(?:\d{{1,3}}|{NUMBER_WORDS})(?= (?:hidden )?(?:{ATOM})\b)", text)
            least, most = stated if isinstance(stated, tuple) else (stated, stated)
            if not all(least <= parse_count(each) <= most for each in said):
                raise line.fault(
                    f"{fault}, and gives another count; say it as in `atoms: 3-5`, "
                    "or start the line with `note:`"
                )
        elif re.search(rf"\b(?:{ATOM}|k ?=)", text) and re.search(
            rf"\d|\b(?:{NUMBER_WORDS})\b", text
        ):
            if assumed.atoms is None:
                raise line.fault(
                    f"the atom count is missing, since {fault}; "
                    "add a line such as `atoms: 4` or `atoms: 3-5`, or give --atoms"
                )
            sheet.values["atom_count"] = assumed.atoms


def _listed_cells(line: Line) -> list[Cell]:
    """The cells of a line that lists them and no more. Bare numbers may be a row of results."""
    return (re.search(r"(?i)[r(\[]", line.words) and cells_in(line.drawn)) or []


def _listed_sides(sheet: Sheet) -> Sides:
    """The four lines `top: H R 1`, or none. With no colon, `top 4 H` may also be a ray."""
    found = [
        (line, match)
        for line in sheet.lines
        if (match := _SIDE.fullmatch(re.sub(" (?:#|//) .*", "", line.words)))
        and (match["colon"] or all(map(is_cell, match[3].split())))
    ]
    if not any(match["colon"] for _, match in found):
        rays = all(len(match[3].split()) == 2 for _, match in found) and sheet.cols not in (None, 2)
        if rays or sorted(match[1].lower() for _, match in found) != sorted(SIDES):
            return {}
    sides: Sides = {}
    for line, match in found:
        side = match[1].lower()
        if line.trimmed != line.filled:
            raise line.fault("a result is blank; write ? for an unfired port")
        marks = split_side(match[3], sheet.cols if side in ("top", "bottom") else sheet.rows)
        if sides.setdefault(side, marks) != marks:
            raise line.fault(f"{side} is given twice; {SEVERAL}")
    if missing := [side for side in SIDES if side not in sides]:
        raise InvalidInput(f"the line `{missing[0]}:` is missing; write ? for each unfired port")
    sheet.remove([line for line, _ in found])
    return sides


def _is_emacs(sheet: Sheet) -> bool:
    return any(_EMACS_FOOTER.fullmatch(line.words) for line in sheet.settings)


def _ring(sheet: Sheet, grid: list[Line]) -> Ring | None:
    """The ring round a grid, or None for a layout."""
    results = sum(cell not in INSIDE for line in grid for cell in line.cells)
    ragged = len({len(line.cells) for line in grid}) > 1 and any("A" in e.cells for e in grid)
    if results or ragged or (grid and _is_emacs(sheet) and re.match(r"   \S", grid[0].raw)):
        try:
            return read_ring(sheet, grid, whole=_is_emacs(sheet))
        except InvalidInput:
            if results > 1:  # one stray sign is a damaged layout
                raise
    return None


def _require_more_than_initials(ring: Ring, grid: list[Line]) -> None:
    """A signature under a layout, such as "H", must not become the only result of a table."""
    fired = [side for side, marks in ring.sides.items() if set(marks) != {"?"}]
    if fired in (["top"], ["bottom"]):
        line = grid[0 if fired == ["top"] else -1]
        raise line.fault(
            f"{line.quoted} could be results or a note beside a layout; "
            "write ? at each unfired port, or start the line with `note:`"
        )


def _layout(sheet: Sheet, grid: list[Line]) -> list[Line]:
    rows = rectangle(sheet, grid)
    if (gap := uneven_gap(rows)) and len(rows) not in (len(rows[0].cells), sheet.rows):
        raise gap.fault(f"the gap above may part two layouts; remove it, or note that {SEVERAL}")
    # Beside any other sign, an A is more likely a chamber's emitter.
    signs = {cell for line in rows for cell in line.cells} - set("Aa")
    lettered = signs and signs <= FLOOR and len(signs - {""}) < 2
    for line in rows:
        require_signs(line, line.cells, FLOOR | (ATOMS if lettered else ATOMS - set("Aa")), first=1)
    if [cell for line in rows for cell in line.cells if cell not in FLOOR] in (["A"], ["a"]):
        sheet.warn("A was read as an atom, and not as a chamber's emitter; write O to say so")
    return rows


def _size(sheet: Sheet, inside: list[Line], sides: Sides) -> tuple[int, int] | None:
    listed = (len(sides["left"]), len(sides["top"])) if sides else None
    if not inside:
        return listed or ((sheet.rows, sheet.cols) if sheet.rows and sheet.cols else None)
    rows, cols = len(inside), len(inside[0].cells)
    if listed not in (None, (rows, cols)):
        raise inside[0].fault(f"the grid is {rows}x{cols}, which the four sides do not fit")
    return rows, cols


def _drawn_atoms(
    sheet: Sheet, inside: list[Line], ring: Ring | None, also: frozenset[str]
) -> list[Cell]:
    """The key that the grid shows. `also` are signs that stand for atoms here, and not guesses."""
    cells = {(r, c): sign for r, e in enumerate(inside, 1) for c, sign in enumerate(e.cells, 1)}
    signs = set(cells.values())
    atoms = signs & ATOMS or signs & also
    # In Emacs O is a guess, until the game ends and o and x show the misses.
    emacs = ring and max(cells) == (8, 8) and "-" in signs and (_is_emacs(sheet) or ring.blanks)
    if emacs and atoms == {"O"} and "x" not in signs:
        atoms = set()
    if guesses := sorted(signs - atoms - FLOOR):
        sheet.warn(f"{guesses[0]} was read as a player's guess; give any key as `key: r1c2 r3c4`")
    return [cell for cell, sign in cells.items() if sign in atoms]
