"""A box as a list of rays, such as `top 4 -> right 1`, in the spellings of people and programs."""

import re
from typing import NamedTuple

from boxsolve.blackbox.formats.ring import Sides
from boxsolve.blackbox.ports import HIT, REFLECTION, SIDES, Outcome, Port, clockwise, port_cells
from boxsolve.blackbox.puzzle import MAX_SIDE, Box
from boxsolve.core.errors import InvalidInput
from boxsolve.core.validation import whole_number
from boxsolve.reading.assumed import REMARK
from boxsolve.reading.decoding import plain
from boxsolve.reading.grammar import SEVERAL, Sheet
from boxsolve.reading.lines import Line

_SIDE_NAMED = {
    name: side
    for side, compass in zip(SIDES, ("north", "east", "south", "west"), strict=True)
    for name in (side, side[0], compass, compass[0])
}
_SIDE = "|".join(name for name in _SIDE_NAMED if len(name) > 1)
_PORT = rf"\b({_SIDE}|[trblnesw](?=-?\d))[\s,;:_#(-]*+(?:(?:row|col|column) )?(\d{{1,4}})\b"
_THREE_PORTS = r"[\W\d]*" + " (?:and )?".join([_PORT] * 3)
_LEAVES = r"->|=>|→|\b(?:to|out|exit\w*|emerg\w*|leaves)\b"
_PART = re.compile(
    rf"{_PORT}|\b(?P<number>\d{{1,4}})\b"
    r"|\b(?:(?P<H>hits?|absor\w+|h|a(?! [a-z]{3}))|(?P<R>reflect\w*|return\w*|bounce\w*|r))\b"
    rf"|{_LEAVES}|\b(?:ray|beam|shot|laser|port|fire|enter|path|detour|deflect|c[oa]me)\w*"
    r"|\b(?:from|at|in|is|was|a|the|and|back)\b"
    r"|(?P<other>[\w#~≠]|!=|(?<=\w)\?\W*$)"  # a ray that is struck out, denied or doubted is none
)
# Creative Computing's Blackbox, which is always 8×8, asks for each ray so. Ray 0 ends its game.
_PROMPT = re.compile(r"(?i)ray ?\? ?(\d+)")
_HEADING = re.compile(r"(?i)\W*(?:puzzle|box|board|problem|game|no)\W+(?:\d+|[a-z])\W*$")
_CORNERS = {"top left": "tl", "top right": "rt", "bottom right": "br", "bottom left": "lb"}

Part = Port | int | str
"""A port by its side or by its number round the ring, or H or R."""


class Numbering(NamedTuple):
    """How ports are numbered round the ring."""

    start: Port | str
    """The first port, or the side whose first port it is."""
    clockwise: bool
    first: int = 1

    def ports(self, rows: int, cols: int) -> dict[int, Port]:
        """The port of each number."""
        ring = clockwise(rows, cols)[:: 1 if self.clockwise else -1]
        at = next((at for at, port in enumerate(ring) if self.start in (port, port.side)), None)
        if at is None:
            raise InvalidInput(f"the numbering starts at {self.start}, which is no port of the box")
        return dict(enumerate(ring[at:] + ring[:at], self.first))


def numbering_of(value: str) -> Numbering:
    """From "clockwise from top 1", or "anticlockwise from the top left, counting from 0"."""
    text = value.lower().replace("-", " ")
    way = re.search(r"(anti|counter)? ?clockwise", text)
    port = re.search(_PORT, text)
    corner = next((sides for name, sides in _CORNERS.items() if name in text), None)
    start = _SIDE_NAMED[corner[bool(way[1])]] if way and corner else port and _port(port)
    if not way or not start:
        raise InvalidInput("a numbering gives its way and its start, as in `clockwise from top 1`")
    return Numbering(start, not way[1], 0 if re.search(r"\b0\b", text) else 1)


def is_ray(line: Line) -> bool:
    """Whether a line holds rays or a part of one, and could be no part of a drawn box."""
    parts = _parts(line) if re.search(r"(?i)[a-z]{2}|[>→:=]", line.words) else []
    legend = len(parts) > 1 and all(isinstance(part, str) for part in parts)  # H = hit
    return bool(parts) and not legend


def take_rays(sheet: Sheet) -> list[Line]:
    """Take out the lines of a list of rays, if there is one."""
    for at, line in enumerate(sheet.lines):
        if (prompt := _PROMPT.match(line.words)) and not int(prompt[1]):
            if again := [each for each in sheet.lines[at + 1 :] if _PROMPT.match(each.words)]:
                raise again[0].fault(f"a second game starts here; {SEVERAL}")
            sheet.remove(sheet.lines[at:])  # what follows is the player's guess
            sheet.warn(REMARK)
            break
    # Where nothing is drawn, `7 H` and `3 - 12` are rays as well.
    bare = [e for e in sheet.lines if e.filled and not re.search(r"[^\W\d]{2}", e.words)]
    terse = {line.number for line in bare} if all(map(_is_terse_ray, bare)) else set()
    lines = [line for line in sheet.lines if line.number in terse or is_ray(line)]
    entries = [line for line in lines if not isinstance(_parts(line)[0], str)]
    whole = any(len(_parts(line)) > 1 or _PROMPT.match(line.words) for line in entries)
    return sheet.remove(lines if whole or (entries and len(lines) > 1) else [])


def _is_terse_ray(line: Line) -> bool:
    """Whether a line is a port and a result, with no floor between them."""
    parts, floor = _parts(line), re.search(r"(?<!\d)\.|[_?]|-.*-", line.words)
    return len(parts) == 2 and not isinstance(parts[0], str) and bool(line.cells[0]) and not floor


def require_no_damaged_ray(sheet: Sheet) -> None:
    """Refuse prose that names a port, since to skip a ray would make another puzzle."""
    for line in sheet.lines:
        if re.search(rf"(?i){_PORT}|->|→|^\W*\d+\W+\w+\W*$", line.words):
            raise _unreadable(line)


def read_rays(
    sheet: Sheet,
    lines: list[Line],
    numbering: Numbering | dict[int, Port] | None,
    size: tuple[int, int] | None,
) -> Sides:
    """The results on each side. `size` is the one that the text states or draws."""
    # Two boxes' rays need not contradict each other, so only the lines between can part them.
    for line in sheet.settings + sheet.lines:
        if lines[0].number < line.number < lines[-1].number and line.filled:
            if line in sheet.settings or _HEADING.match(line.words):
                raise line.fault(f"{line.quoted} stands between rays; {SEVERAL}")
            sheet.warn(f"the rays above and below line {line.number} were read as one box")
    if any(_PROMPT.match(line.words) for line in lines):
        size, numbering = size or (8, 8), numbering or Numbering("left", clockwise=False)
    if size is None:
        raise lines[0].fault("a list of rays does not show the size; add a line like `size: 8x8`")
    whole_number(max(size), "the size", 1, MAX_SIDE)
    numbered = numbering.ports(*size) if isinstance(numbering, Numbering) else numbering or {}
    ports: dict[Part, Port] = {port: port for port in port_cells(*size)}
    ports.update(numbered.items())

    def port(line: Line, part: Part) -> Port:
        if isinstance(part, int) and not numbering:
            raise line.fault(
                f"port {part} could be counted from any corner, either way round; "
                "add a line such as `numbering: clockwise from top 1`"
            )
        if part not in ports:
            raise line.fault(f"{part} is no port of this {size[0]}x{size[1]} box")
        return ports[part]

    known: dict[Port, tuple[Outcome, Line]] = {}
    for line, entry, result in _pairs(lines):
        start = port(line, entry)
        ends: dict[Port, Outcome] = {start: HIT if result == HIT else REFLECTION}
        if not isinstance(result, str) and (other := port(line, result)) != start:
            ends = {start: other, other: start}
        for at, outcome in ends.items():
            was, where = known.setdefault(at, (outcome, line))
            if was != outcome:
                raise line.fault(
                    f"two rays contradict each other: {at} gives {outcome} here, "
                    f"and {was} on line {where.number}"
                )
    box = Box.from_table(*size, 0, {at: outcome for at, (outcome, _) in known.items()})
    return {side: [str(mark or "?") for mark in getattr(box, side)] for side in SIDES}


def _pairs(lines: list[Line]) -> list[tuple[Line, Part, Part]]:
    """Each ray's entry and result. A log may give the result on the next line."""
    pairs: list[tuple[Line, Part, Part]] = []
    rest = iter(lines)
    for line in rest:
        parts = _parts(line)
        if len(parts) == 1 and (below := next(rest, None)):
            result = _parts(below)
            if result in ([HIT], [REFLECTION]) or re.search(_LEAVES, below.words.lower()):
                parts += result if len(result) == 1 else []
        listed = re.match(_THREE_PORTS, line.words.lower())  # they may share one result
        if listed or len(parts) % 2 or any(isinstance(entry, str) for entry in parts[::2]):
            raise _unreadable(line)
        pairs += [(line, *ray) for ray in zip(parts[::2], parts[1::2], strict=True)]
    return pairs


def _unreadable(line: Line) -> InvalidInput:
    return line.fault(
        f"cannot read {line.quoted}: a ray is a port and its result, such as "
        "`top 4 -> right 1`, `left 2 -> hit` or `bottom 3 -> reflection`"
    )


def _parts(line: Line) -> list[Part]:
    """The ports and results that a line names, or none if it says anything else."""
    parts: list[Part] = []
    text = re.sub(r"^\W*\d+[.)]\s|\s(?:#\s|//).*", "", plain(line.raw).lower())
    for match in _PART.finditer(text):
        if match["other"]:
            return []
        if match[1]:
            parts.append(_port(match))
        elif match.lastgroup:
            parts.append(int(match[0]) if match["number"] else match.lastgroup)
    # As in "Ray 1: top 4 -> H", where the number counts the rays.
    counted = len(parts) == 3 and type(parts[0]) is int
    if counted and (isinstance(parts[1], Port) or re.match(r"\D*\d+ ?:", text)):
        return parts[1:]
    return parts


def _port(match: re.Match[str]) -> Port:
    return Port(_SIDE_NAMED[match[1]], int(match[2]))
