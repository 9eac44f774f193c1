"""The ports round a box, and what a ray fired from one can do."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Final, Literal, NamedTuple

from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import listed

SIDES = ("top", "right", "bottom", "left")

HIT: Final = "H"
REFLECTION: Final = "R"


class Port(NamedTuple):
    """One end of a row or column. `number` is that row or column."""

    side: str
    number: int

    def __str__(self) -> str:
        return f"{self.side} {self.number}"


Outcome = Literal["H", "R"] | Port
"""What a ray did: a hit, a reflection, or a detour to another port."""

Mark = Literal["H", "R"] | int | None
"""What is printed at a port: H, R, a detour's number, or nothing for an unfired port."""

Layout = tuple[Cell, ...]
"""The cells that hold atoms, in reading order."""


@lru_cache(maxsize=64)
def port_cells(rows: int, cols: int) -> dict[Port, Cell]:
    """Every port in the order top, right, bottom, left, with its cell just outside the box."""
    down, across = range(1, rows + 1), range(1, cols + 1)
    return {
        **{Port("top", col): (0, col) for col in across},
        **{Port("right", row): (row, cols + 1) for row in down},
        **{Port("bottom", col): (rows + 1, col) for col in across},
        **{Port("left", row): (row, 0) for row in down},
    }


@lru_cache(maxsize=64)
def ports_by_cell(rows: int, cols: int) -> dict[Cell, Port]:
    """The port that stands on each cell just outside the box."""
    return {cell: port for port, cell in port_cells(rows, cols).items()}


def clockwise(rows: int, cols: int) -> list[Port]:
    """Every port in turn round the box, from the left end of the top."""
    top, right, bottom, left = (
        [port for port in port_cells(rows, cols) if port.side == side] for side in SIDES
    )
    return top + right + bottom[::-1] + left[::-1]


def port_named(rows: int, cols: int, given: object) -> Port:
    """The port that a user's side and number name."""
    pair = listed(given, "a port")
    if pair not in tuple(port_cells(rows, cols)):
        raise InvalidInput(f"{quoted(given)} is no port of a {rows}x{cols} box")
    return Port(pair[0], int(pair[1]))


@dataclass(frozen=True, kw_only=True)
class BoxRules:
    """The one point on which programs that play Black Box differ."""

    reflection_first: bool = False
    """Whether a ray at its port, with atoms ahead and on a front diagonal, is reflected."""

    def __post_init__(self) -> None:
        if not isinstance(given := self.reflection_first, bool):
            raise InvalidInput(f"reflection_first must be true or false, not {quoted(given)}")


STANDARD_RULES = BoxRules()
