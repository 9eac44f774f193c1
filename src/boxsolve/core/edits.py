"""Edits to a draft, and the order in which sets of them are tried."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Protocol, TypeVar

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle

T = TypeVar("T")


@dataclass(frozen=True)
class Edit:
    """One change to a draft. As text, it is an instruction that an editor can pass on."""

    action: str
    """One of "change", "show", "move", "add" and "remove"."""
    thing: str
    """Such as "port", "atom", "wall" or "key"."""
    at: Any
    """The port, or the cell where the thing was or is added. None where it has no place."""
    to: Any
    """The port's new result, the thing's new cell, or the new key. Otherwise None."""
    text: str

    def __str__(self) -> str:
        return self.text


class Candidate(NamedTuple):
    """A draft after some edits, which is yet to be judged."""

    edits: tuple[Edit, ...]
    puzzle: Puzzle


class Mender(Protocol):
    """Proposes one kind of edit to one draft."""

    most: int
    """The most edits that `of_size` is worth asking for."""
    proves: int
    """The most edits for which `of_size` leaves out no fit puzzle."""

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        """Candidates of exactly `size` edits, the slightest first."""

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        """Likely candidates of any size, for when `of_size` has found nothing."""


def placing(thing: str, at: Cell | None, to: Cell | None, called: str | None = None) -> Edit:
    """Move a thing between cells. With no `at` it is added, and with no `to` removed.

    >>> print(placing("wall", (1, 2), (2, 2)))
    move the wall at r1c2 to r2c2
    """
    if at is None:
        called = called or f"{'an' if thing[0] in 'aeiou' else 'a'} {thing}"
        return Edit("add", thing, to, None, f"add {called} at {cell_name(to or (0, 0))}")
    it = f"{called or 'the ' + thing} at {cell_name(at)}"
    if to is None:
        return Edit("remove", thing, at, None, f"remove {it}")
    return Edit("move", thing, at, to, f"move {it} to {cell_name(to)}")


def cells_away(at: Cell, steps: int, rows: int, cols: int) -> list[Cell]:
    """The cells of a grid that are exactly so many steps along rows and columns from one."""
    return [
        (row, col)
        for row in range(max(at[0] - steps, 1), min(at[0] + steps, rows) + 1)
        for col in sorted({at[1] + side * (steps - abs(row - at[0])) for side in (-1, 1)})
        if 0 < col <= cols
    ]


def widening(items: Iterable[T], size: int) -> Iterator[tuple[T, ...]]:
    """Every set of `size` items, those of the earliest items first. Items are read as needed.

    >>> ["".join(pair) for pair in widening("abcd", 2)]
    ['ab', 'ac', 'bc', 'ad', 'bd', 'cd']
    """
    earlier: list[T] = []
    for item in items:
        for others in combinations(earlier, size - 1):
            yield (*others, item)
        if size > 1:
            earlier.append(item)
